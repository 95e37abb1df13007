"""Writing a campaign's report from the window."""

import json
from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path

from PySide6.QtWidgets import QWidget

from dipline.campaign.folder import Campaign, open_campaign
from dipline.campaign.holes import HoleSummary
from dipline.files import check_writable
from dipline.layout.report_options import ReportOptions
from dipline.plotting.report import ReportPlan, ReportRequest, WrittenReport
from dipline.plotting.report.campaign_report import campaign_inputs, plan_hole, write_campaign_report
from dipline.plotting.report.campaign_sections import plan_closing, plan_front
from dipline.progress import Progress
from dipline.ui.report.dialog import Planner, ReportDialog, choose_pdf, outcome_text
from dipline.ui.settings import settings
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import accepted, warn

_MOST_NOTES = 12


def report_campaign(parent: QWidget, tasks: Tasks, folder: Path) -> None:
    """Ask what the campaign's report is to hold and where it goes, and write it in the background."""
    campaign = open_campaign(folder)
    tasks.start("Reading the holes", campaign.holes, partial(_choose_and_write, parent, tasks, campaign))


def _choose_and_write(parent: QWidget, tasks: Tasks, campaign: Campaign, holes: Sequence[HoleSummary]) -> None:
    key = f"campaign_reports/{sha256(bytes(campaign.folder)).hexdigest()[:16]}"
    remembered = json.loads(str(settings().value(key, "{}")))
    dialog = ReportDialog(parent, tasks, _sections(campaign, holes), remembered, None)
    if not accepted(dialog):
        return
    request = dialog.request
    settings().setValue(key, json.dumps(dialog.choices))
    if (path := choose_pdf(parent, campaign.folder / f"{campaign.name}-report.pdf")) is None:
        return

    def write(progress: Progress) -> WrittenReport:
        check_writable(path, campaign_inputs(campaign))
        return write_campaign_report(path, campaign, request, progress)

    def tell(written: WrittenReport) -> None:
        notes = list(written.notes[:_MOST_NOTES])
        if more := len(written.notes) - len(notes):
            notes.append(f"There are {more:,} more such notes.")
        warn(parent, "\n".join([outcome_text(written, path), *notes]))

    tasks.start(f"Writing {path.name}", write, tell)


def _sections(campaign: Campaign, holes: Sequence[HoleSummary]) -> list[tuple[str, Planner]]:
    def front(request: ReportRequest, progress: Progress) -> ReportPlan:
        return plan_front(campaign, holes, ReportOptions.of(request.template, request.chosen), progress)

    def appendix(request: ReportRequest, progress: Progress) -> ReportPlan:
        options = ReportOptions.of(request.template, request.chosen)
        with_scores = request.is_summary or "appendix" in options.parts
        return plan_closing(campaign, holes, (), with_scores, options, progress)

    own = [(hole.name, partial(plan_hole, hole)) for hole in holes if not hole.problem]
    return [("The front section", front), *own, ("The appendix", appendix)]
