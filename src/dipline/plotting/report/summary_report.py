"""The report without a template: a summary of the whole well with its scores, then a composite log."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from dipline.layout.report_options import ReportOptions
from dipline.plotting.display import Slot
from dipline.plotting.report.agreement import write_agreement, write_models
from dipline.plotting.report.composite import CompositeLog
from dipline.plotting.report.flow import Flow
from dipline.plotting.report.geology import write_bedding, write_sets, write_stereonets
from dipline.plotting.report.legend import LEGEND_LINE_PX, legend_rows, write_legend
from dipline.plotting.report.margins import SYNTHETIC, add_foot, add_head, made_text
from dipline.plotting.report.page import Page
from dipline.plotting.report.paging import IMAGE_WIDTH_MM, Paging
from dipline.plotting.report.paper import MM, PAPERS
from dipline.plotting.report.scope import ReportScope
from dipline.plotting.report.stress import write_stress_in_words
from dipline.plotting.report.text import CAUTION, RIGHT, SMALL, STRONG, draw_label
from dipline.plotting.report.well import write_counts, write_header
from dipline.plotting.shown_layout import ShownLayout
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.density import DensityPainter
from dipline.plotting.tracks.depth import DepthPainter, TvdPainter
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.layout import LayoutTrack, LogLayout
from dipline.plotting.tracks.tadpoles import TadpolePainter
from dipline.progress import Progress, stage

_TOP_PX = 17 * MM
_TITLE_PX = 4 * MM
_HEAD_PX = 15 * MM
"""The room for the tracks' headings. The title stands just above them, in the top margin if need be."""
_LEGEND_GAP_PX, _USUAL_LEGEND_PX = 1.5 * MM, 11 * MM
_MOST_LEGEND_ROWS = 20


def summary_pages(well: WellSnapshot, options: ReportOptions, progress: Progress) -> tuple[list[Page], Paging]:
    """The pages, and the depths and scale of their composite log. The images look as they do on screen."""
    geometry, half_row_m = well.geometry, well.geometry.step_m / 2
    paging = Paging.of(geometry, (geometry.top_m - half_row_m, geometry.bottom_m + half_row_m), options)
    flow, scope = Flow(PAPERS[options.paper], _TOP_PX), ReportScope(well)
    write_header(flow, well, options.include_proposed)
    write_counts(flow, well)
    progress(0.1)
    write_sets(flow, scope)
    write_bedding(flow, scope)
    write_stress_in_words(flow, scope)
    write_stereonets(flow, scope)
    write_agreement(flow, well, stage(progress, 0.2, 0.9))
    write_models(flow, well)
    _write_log(flow, CompositeLog(well, _layout(well, paging), paging, flow.width_px))
    pages, foot = flow.finish(), f"{made_text()} · {well.path.name}"
    for number, page in enumerate(pages, 1):
        add_head(page, well.name, SYNTHETIC if well.image.synthetic else "", CAUTION)
        add_foot(page, foot, f"Page {number}")
    return pages, paging


def _layout(well: WellSnapshot, paging: Paging) -> LogLayout:
    """Depth, TVD if it is known, the image bare and with its picks, tadpoles and fracture density."""
    shown = ShownLayout.of_well(well)

    def image_track(slot: Slot) -> LayoutTrack:
        on_screen = shown.image_painter(slot)
        image_style = on_screen.image_style
        if on_screen.image_of(well).id != well.image.id:
            image_style = replace(image_style, contrast=None)  # it was set for another image
        painter = ImagePainter(with_picks=slot == "picks", **vars(image_style))
        return LayoutTrack(painter, IMAGE_WIDTH_MM - 1, gap_mm=1)

    tvd_m = well.geometry.orientation.tvd_m(np.linspace(paging.top_m, paging.bottom_m, 2001))
    has_tvd = np.isfinite(tvd_m).any()
    tracks = [LayoutTrack(DepthPainter(), 19)]
    if has_tvd:
        tracks.append(LayoutTrack(TvdPainter(), 15))
    tracks += [
        image_track("clean"),
        image_track("picks"),
        LayoutTrack(TadpolePainter(), 38 if has_tvd else 53, gap_mm=1),
        LayoutTrack(DensityPainter(shown.density_window_m), 19),
    ]
    return LogLayout(tuple(tracks))


def _write_log(flow: Flow, log: CompositeLog) -> None:
    """Add the log in sheets of one length, each with its title and the legend."""
    legend = legend_rows(log.legend(), flow.width_px)[:_MOST_LEGEND_ROWS]
    legend_px = max(_LEGEND_GAP_PX + len(legend) * LEGEND_LINE_PX, _USUAL_LEGEND_PX)
    heading_px = min(log.heading_px, _HEAD_PX)
    spans_m = log.paging.even_spans_m(flow.page_room_px - _HEAD_PX - legend_px)
    for number, (span_m, (height_px, draw)) in enumerate(zip(spans_m, log.sheets(spans_m), strict=True), 1):
        if flow.paper.continuous:
            flow.space(2 * _TITLE_PX)
            flow.keep(_HEAD_PX + height_px + legend_px)
        else:
            flow.new_page()
        title = f"Composite log, {log.well.span_text(*span_m)}"
        scale = f"Scale 1:{log.paging.scale} on {flow.paper.title} at 100 % · sheet {number} of {len(spans_m)}"
        flow.drawing(_HEAD_PX - heading_px, partial(_draw_title, title, scale))
        flow.drawing(heading_px + height_px, draw)
        flow.space(_LEGEND_GAP_PX)
        write_legend(flow, legend)


def _draw_title(title: str, scale: str, painter: QPainter, box: QRectF) -> None:
    box = box.adjusted(0, box.height() - _TITLE_PX, 0, 0)
    draw_label(painter, box, title, STRONG)
    draw_label(painter, box, scale, SMALL, RIGHT)
