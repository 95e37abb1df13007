"""One report for a campaign: a front section, each hole's own report, and perhaps an appendix."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dipline.campaign.exported_wells import campaign_files
from dipline.campaign.folder import Campaign
from dipline.campaign.holes import HoleSummary
from dipline.errors import DiplineError
from dipline.layout.report_options import ReportOptions
from dipline.plotting.report.campaign_sections import plan_closing, plan_front
from dipline.plotting.report.fonts import check_fonts
from dipline.plotting.report.last_view import open_last_view
from dipline.plotting.report.plan import ReportPlan, ReportRequest, plan_report
from dipline.plotting.report.scope import ReportScope
from dipline.plotting.report.writing import PdfPages, WrittenReport, writing_pdf
from dipline.progress import Progress, no_progress, stage
from dipline.project import read_project
from dipline.project.log_paths import project_inputs


class _NoSuchDepthsError(DiplineError):
    """A hole lies outside the depths that were asked for, which is no fault of its own."""


def campaign_inputs(campaign: Campaign) -> list[Path]:
    """The files that a campaign's report reads, none of which it may replace."""
    inputs = campaign_files(campaign.folder)
    for path in campaign.project_paths:
        with suppress(DiplineError):  # the report names a damaged project
            inputs += project_inputs(path, read_project(path).record)
    return inputs


def write_campaign_report(
    path: Path, campaign: Campaign, request: ReportRequest, progress: Progress = no_progress
) -> WrittenReport:
    """Write the PDF, with one hole's images open at a time. A hole that cannot be reported stops only itself."""
    check_fonts()
    options = ReportOptions.of(request.template, request.chosen)
    holes = campaign.holes(stage(progress, 0, 0.03))
    readable = [hole for hole in holes if not hole.problem]
    if not readable:
        raise DiplineError(" ".join([f"{campaign.name} holds no project to report on.", *(h.problem for h in holes)]))
    notes = [f"{hole.name} is left out. {hole.problem}" for hole in holes if hole.problem]
    left_out = [hole.name for hole in holes if hole.problem]
    unreported: list[tuple[str, str]] = []
    holes_by_note: dict[str, list[str]] = {}
    with writing_pdf(path, campaign.name) as pdf:
        pdf.add(plan_front(campaign, holes, options, stage(progress, 0.03, 0.1)).pages)
        for done, hole in enumerate(readable if set(options.parts) != {"appendix"} else ()):
            share = stage(progress, 0.1 + 0.8 * done / len(readable), 0.1 + 0.8 * (done + 1) / len(readable))
            try:
                for note in _add_hole(pdf, hole, request, share):
                    holes_by_note.setdefault(note, []).append(hole.name)
            except DiplineError as error:
                unreported.append((hole.name, str(error)))
                notes.append(f"{hole.name} is left out. {error}")
                if not isinstance(error, _NoSuchDepthsError):
                    left_out.append(hole.name)
        with_scores = request.is_summary or "appendix" in options.parts
        pdf.add(plan_closing(campaign, holes, unreported, with_scores, options, stage(progress, 0.9, 1)).pages)
    notes += [f"{', '.join(names)}: {note}" for note, names in holes_by_note.items()]
    return WrittenReport(pdf.count, None, tuple(notes), tuple(left_out))


def plan_hole(hole: HoleSummary, request: ReportRequest, progress: Progress = no_progress) -> ReportPlan:
    """One hole's pages, as they are in its campaign's report. The campaign's appendix stands in for its own."""
    options = ReportOptions.of(request.template, request.chosen)
    if "appendix" in options.parts and not request.is_summary:
        parts = [part for part in options.parts if part != "appendix"] or ["title"]
        request = replace(request, chosen={**request.chosen, "parts": parts, "appendix": None})
    view = open_last_view(hole.path, read_project(hole.path), stage(progress, 0, 0.5), not request.is_summary)
    if not len(ReportScope(view.well, options.from_m, options.to_m).logged_m):
        raise _NoSuchDepthsError("Its log does not reach the depths of this report.")
    plan = plan_report(view.well, request, stage(progress, 0.5, 1), hole.name)
    return plan._replace(notes=(*view.notes, *plan.notes))


def _add_hole(pdf: PdfPages, hole: HoleSummary, request: ReportRequest, progress: Progress) -> Sequence[str]:
    """Returns the notes on it. Its images are let go on return."""
    plan = plan_hole(hole, request, stage(progress, 0, 0.3))
    pdf.add(plan.pages, stage(progress, 0.3, 1))
    return plan.notes
