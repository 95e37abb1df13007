"""The sections of a campaign's report that are of all its holes: the front one, and the closing one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from dipline.campaign.folder import Campaign
from dipline.campaign.holes import HoleSummary
from dipline.campaign.scores import COMPARISONS, CampaignScorer
from dipline.campaign.shared import SharedSettings
from dipline.layout.report_options import ReportOptions
from dipline.picks.interpreted_well import InterpretedWell
from dipline.plotting.holes.plan import plan_figure
from dipline.plotting.holes.stereonet import pooled_net_figure
from dipline.plotting.report.agreement import SCORE_KEY, SCORE_TITLES, write_score_table
from dipline.plotting.report.figures import write_figure
from dipline.plotting.report.flow import Flow
from dipline.plotting.report.margins import SYNTHETIC, add_foot, made_text
from dipline.plotting.report.paper import MM, PAPERS
from dipline.plotting.report.plan import ReportPlan
from dipline.plotting.report.provenance import percent_of, planes_sentence, proposals_sentence, share_text
from dipline.plotting.report.tables import FilledColumn, TableColumn, number_cells
from dipline.plotting.report.text import CAUTION, NOTE, SMALL, SUBHEADING
from dipline.plotting.report.title_block import CONTENT_TOP_PX, TitleBlock
from dipline.progress import Progress
from dipline.structure.pooled.plan import CollarPlan
from dipline.structure.pooled.planes import PooledPlanes
from dipline.structure.pooled.selection import PooledSelection
from dipline.units import format_length
from dipline.well_header import WellHeader
from dipline.wording import counted

_LEAST_PLAN_MM, _NET_MM, _HEADING_MM = 65, 85, 13
# What a client must know of a hole. The other kinds of attention are the interpreter's own business.
_REMARKS = {
    "missing log": "image missing",
    "no survey": "no survey, so no true dips",
    "no true dips": "no true dips",
    "unknown north": "north as logged",
    "flagged dips": "some dips flagged",
}


def plan_front(
    campaign: Campaign, holes: Sequence[HoleSummary], options: ReportOptions, progress: Progress
) -> ReportPlan:
    """The title block, the list of holes, and the plots of them all. These are of whole holes, and load no image."""
    wells = campaign.wells_by_path(progress=progress, on_problem=lambda path, error: None)  # `holes` has the problems
    block = _title_block(campaign, holes, list(wells.values()), options.include_proposed)
    flow = Flow(PAPERS[options.paper], CONTENT_TOP_PX)
    block.write(flow, "title" in options.parts)
    flow.keyed_table("Holes", (), _list_of_holes(holes, wells))
    _write_plots(flow, list(wells.values()), campaign.shared, options)
    return _finished(flow, block, "title" in options.parts, holes)


def plan_closing(
    campaign: Campaign,
    holes: Sequence[HoleSummary],
    unreported: Sequence[tuple[str, str]],
    with_scores: bool,
    options: ReportOptions,
    progress: Progress,
) -> ReportPlan:
    """The `unreported` holes, each with the reason, and the appendix of scores. With neither, there are no pages."""
    if not unreported and not with_scores:
        return ReportPlan(campaign.name, [])
    flow = Flow(PAPERS[options.paper], CONTENT_TOP_PX)
    if unreported:
        flow.heading("Holes left out of this report")
        flow.table([TableColumn("Hole"), TableColumn("Reason")], unreported, SMALL)
    if with_scores:
        _write_scores(flow, campaign, progress)
    return _finished(flow, TitleBlock(campaign.name, "", "Appendix", "", (), ()), in_full=False, holes=holes)


def _finished(flow: Flow, block: TitleBlock, in_full: bool, holes: Sequence[HoleSummary]) -> ReportPlan:
    caution = SYNTHETIC if any(hole.synthetic for hole in holes) else ""
    pages, foot = flow.finish(), made_text()
    block.add_to_sheets(pages, in_full, {})
    for page in pages:
        add_foot(page, foot, caution, CAUTION)
    return ReportPlan(block.title, pages)


def _title_block(
    campaign: Campaign, holes: Sequence[HoleSummary], wells: Sequence[InterpretedWell], include_proposed: bool
) -> TitleBlock:
    def values_of(name: str) -> list[str]:
        """The text that each hole has in a field of its header, or else the campaign's."""
        return [getattr(well.header, name) or getattr(campaign.shared.header, name) for well in wells]

    def field_text(name: str) -> str:
        """What only some holes say, as one log's header may, is not given as true of them all."""
        counts = Counter(filter(None, values_of(name)))
        text = "; ".join(counts)
        return f"{text} ({counts.total():,} of {len(wells):,} holes)" if 0 < counts.total() < len(wells) else text

    names = ("client", "site", "contractor", "tool", "interpreter", "grid")
    fields = [(name.capitalize(), field_text(name)) for name in names]
    logged_m, reviewed_m = sum(hole.logged_m for hole in holes), sum(hole.reviewed_m for hole in holes)
    origins = Counter(origin for well in wells for origin in well.picks.origin.tolist())
    reviewed = share_text(lambda length_m, decimals: format_length(length_m, "m", decimals), reviewed_m, logged_m)
    proposals = proposals_sentence(sum(hole.waiting_planes for hole in holes), include_proposed)
    line = " ".join(filter(None, [planes_sentence(origins), proposals, f"Reviewed: {reviewed}."]))
    subject = f"Borehole image logs of {counted(len(wells), 'hole')}"
    logo_png = next(filter(None, values_of("logo_png")), "")
    return TitleBlock(campaign.name, subject, field_text("client"), "", fields, [("Picks", line)], logo_png)


def _list_of_holes(holes: Sequence[HoleSummary], wells: Mapping[Path, InterpretedWell]) -> list[FilledColumn]:
    headers = [wells[hole.path].header if hole.path in wells else WellHeader() for hole in holes]

    def collar(title: str, name: str) -> FilledColumn:
        values_m = np.array([getattr(header, name) for header in headers], float)
        return TableColumn(f"{title} (m)", True), number_cells(values_m, 2)

    def figure(title: str, values: Sequence[float], decimals: int) -> FilledColumn:
        known = [np.nan if hole.problem else value for hole, value in zip(holes, values, strict=True)]
        return TableColumn(title, True), number_cells(known, decimals)

    return [
        (TableColumn("Hole"), [header.well or hole.name for hole, header in zip(holes, headers, strict=True)]),
        collar("Easting", "easting_m"),
        collar("Northing", "northing_m"),
        collar("Elevation", "elevation_m"),
        figure("Logged (m)", [hole.logged_m for hole in holes], 1),
        figure("Reviewed (m)", [hole.reviewed_m for hole in holes], 1),
        figure("Reviewed (%)", [percent_of(hole.reviewed_m, hole.logged_m) for hole in holes], 0),
        figure("Planes", [hole.picks for hole in holes], 0),
        (TableColumn("Remarks"), [_remarks(hole) for hole in holes]),
    ]


def _remarks(hole: HoleSummary) -> str:
    if hole.problem:
        return "left out: it could not be read"
    remarks = [_REMARKS[each.kind] for each in hole.attention if each.kind in _REMARKS]
    return "; ".join(["synthetic", *remarks] if hole.synthetic else remarks)


def _write_plots(flow: Flow, wells: Sequence[InterpretedWell], shared: SharedSettings, options: ReportOptions) -> None:
    """Add the plan if any hole has a collar, and the pooled stereonet with the sets that the holes share."""
    has_net = "stereonets" in options.parts and any(well.picks.has("true") for well in wells)
    if (plan := CollarPlan.of(wells)).holes:
        # The plan takes what the net leaves of the page, or else the rest of it.
        room_mm = flow.room_px / MM - _HEADING_MM
        beside_net_mm = room_mm - _HEADING_MM - _NET_MM
        height_mm = beside_net_mm if has_net and beside_net_mm >= _LEAST_PLAN_MM else room_mm
        height_mm = min(max(height_mm, _LEAST_PLAN_MM), flow.paper.body_width_mm)
        write_figure(flow, "Plan", plan_figure(plan), height_mm)
    if has_net:
        sets = shared.sets or (wells[0].sets if all(well.sets == wells[0].sets for well in wells) else ())
        figure = pooled_net_figure(PooledSelection(PooledPlanes.of(wells, shared.north)), sets)
        write_figure(flow, "Stereonet of all holes", figure, 1.35 * _NET_MM)


def _write_scores(flow: Flow, campaign: Campaign, progress: Progress) -> None:
    flow.heading("Agreement of model and interpreter, over whole holes")
    flow.text(SCORE_KEY, NOTE)
    scores = CampaignScorer(campaign).scores(progress=progress)
    for score in scores:
        for kind, comparison in COMPARISONS.items():
            title, meaning = SCORE_TITLES[comparison]
            table = score.table(kind)
            flow.heading(f"{title} at {score.tolerance.label} ({score.standing})", SUBHEADING)
            flow.text(meaning if table.rows else "No hole has such a score.", SMALL)
            write_score_table(flow, "Hole", table)
    for note in scores[0].notes:
        flow.text(note, CAUTION)
    if models := dict.fromkeys(model for hole in scores[0].holes for model in hole.models):
        flow.heading("Model", SUBHEADING, keep_mm=5)
        flow.text("; ".join(models), SMALL)
