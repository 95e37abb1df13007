"""The report with a template: the sheets that go to a client."""

from dataclasses import replace

from dipline.layout.report_options import ReportOptions
from dipline.plotting.report.agreement import write_agreement, write_models
from dipline.plotting.report.composite import CompositeLog, write_composite
from dipline.plotting.report.figures import write_section
from dipline.plotting.report.flow import GAP_PX, Flow
from dipline.plotting.report.geology import write_bedding, write_sets, write_stereonets
from dipline.plotting.report.hole_title import hole_title_block
from dipline.plotting.report.interval_table import write_intervals
from dipline.plotting.report.legend import legend_rows, write_legend
from dipline.plotting.report.margins import SYNTHETIC, add_foot, made_text
from dipline.plotting.report.other_runs import other_run_cautions
from dipline.plotting.report.page import Page
from dipline.plotting.report.paging import IMAGE_WIDTH_MM, Paging
from dipline.plotting.report.paper import LONGEST_SHEET_MM, PAPERS, SIDE_MARGIN_MM, Paper
from dipline.plotting.report.scope import ReportScope
from dipline.plotting.report.stress import write_stress
from dipline.plotting.report.structures import key_to_codes, write_structures
from dipline.plotting.report.text import CAUTION, HEADING, TextStyle
from dipline.plotting.report.title_block import CONTENT_TOP_PX
from dipline.plotting.report.tops import write_tops
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.labels import LabelPainter
from dipline.plotting.tracks.layout import LogLayout
from dipline.progress import Progress, stage

_CODES = TextStyle(6.5)


def template_pages(
    well: WellSnapshot, title: str, layout: LogLayout, options: ReportOptions, progress: Progress
) -> tuple[list[Page], Paging]:
    """The pages of the chosen parts, and the depths and scale of their composite log."""
    parts, paper = options.parts, _paper_for(layout, options)
    paging = Paging.of(well.geometry, ReportScope(well).logged_span_m, options, _image_width_mm(layout, paper))
    flow, scope = Flow(paper, CONTENT_TOP_PX), ReportScope(well, options.from_m, options.to_m)
    scale = f"Scale 1:{paging.scale} on {paper.title}" if "log" in parts else ""
    cautions = _cautions(scope, layout) if "log" in parts else []
    block = hole_title_block(scope, title, scale, options.include_proposed, cautions)
    block.write(flow, "title" in parts)
    log = CompositeLog(well, layout, paging, flow.width_px)
    if "legend" in parts and "log" in parts:
        write_legend(flow, legend_rows(log.legend(), flow.width_px))
        _write_codes(flow, scope, layout)
        flow.space(GAP_PX)
    spans_by_page = write_composite(flow, log) if "log" in parts else {}
    _write_tables_and_figures(flow, scope, options, progress)
    pages, foot = flow.finish(), made_text()
    depths_by_page = {place: well.span_text(*span_m) for place, span_m in spans_by_page.items()}
    block.add_to_sheets(pages, "title" in parts, depths_by_page)
    for page in pages:
        add_foot(page, foot, SYNTHETIC if well.image.synthetic else "", CAUTION)
    return pages, paging


def _write_codes(flow: Flow, scope: ReportScope, layout: LogLayout) -> None:
    """Explain the codes in the log's labels, since its sheets are often read without the table of structures."""
    if not any(isinstance(track.painter, LabelPainter) and track.painter.with_attributes for track in layout.tracks):
        return
    if key := key_to_codes(scope.picks, scope.well.interpretation.attribute_lists):
        flow.space(0.3 * GAP_PX)
        flow.text(" ".join(f"{name} – {meanings}." for name, meanings in key), _CODES)


def _write_tables_and_figures(flow: Flow, scope: ReportScope, options: ReportOptions, progress: Progress) -> None:
    parts = options.parts
    if "structures" in parts:
        write_structures(flow, scope, options, stage(progress, 0.1, 0.5))
    if "intervals" in parts:
        write_tops(flow, scope, options)
        write_intervals(flow, scope, options, stage(progress, 0.5, 0.6))
    if "stereonets" in parts:
        write_sets(flow, scope, HEADING)
        write_bedding(flow, scope, HEADING)
        write_stereonets(flow, scope)
    progress(0.7)
    if "stress" in parts:
        write_stress(flow, scope)
    if "section" in parts:
        write_section(flow, scope)
    if "appendix" in parts:
        write_agreement(flow, scope.well, stage(progress, 0.7, 1), "Appendix: agreement, over the whole hole")
        write_models(flow, scope.well)


def _paper_for(layout: LogLayout, options: ReportOptions) -> Paper:
    """A continuous sheet is widened where the tracks need it, so that each has its own width."""
    paper = PAPERS[options.paper]
    if not paper.continuous:
        return paper
    needed_mm = sum(track.width_mm for track in layout.tracks) + 2 * SIDE_MARGIN_MM
    return replace(paper, width_mm=min(max(paper.width_mm, needed_mm), LONGEST_SHEET_MM))


def _image_width_mm(layout: LogLayout, paper: Paper) -> float:
    """How wide the widest image track is printed. A narrow one is no reason for a scale that crowds the picks."""
    widths_mm = [track.width_mm for track in layout.tracks if isinstance(track.painter, ImagePainter)]
    total_mm = sum(track.width_mm for track in layout.tracks)
    return max(max(widths_mm, default=0) * paper.body_width_mm / total_mm, IMAGE_WIDTH_MM)


def _cautions(scope: ReportScope, layout: LogLayout) -> list[str]:
    """A sentence for each image that the layout shows and that could not be opened, and for each run that it lacks."""
    well = scope.well
    images = [track.painter.image_of(well) for track in layout.tracks if isinstance(track.painter, ImagePainter)]
    missing = dict.fromkeys(image.label for image in images if image.id not in well.open_images)
    not_found = [f"The log of {label} was not found, so that image is missing here." for label in missing]
    return [*not_found, *other_run_cautions(scope, images)]
