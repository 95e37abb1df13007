"""What the window shows of a campaign: its list of holes, and the plots across them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QPalette, QShowEvent
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QVBoxLayout, QWidget

from dipline.campaign.folder import Campaign
from dipline.campaign.holes import HoleSummary
from dipline.campaign.import_record import ImportRecord, read_import_record
from dipline.campaign.importing import ImportReport
from dipline.picks.groupings import FractureSet
from dipline.plotting.report.campaign_report import campaign_inputs
from dipline.structure.pooled.norths import NorthChoice
from dipline.ui.campaign.contents import CampaignContents
from dipline.ui.campaign.hole_buttons import HoleButtons
from dipline.ui.campaign.hole_list import HoleList
from dipline.ui.campaign.import_run import ImportRun
from dipline.ui.campaign.sharing import CampaignSharing
from dipline.ui.holes import HolesPlan, HolesSideBySide, HolesStereonet
from dipline.ui.tasks import Tasks
from dipline.ui.well_view import WellView
from dipline.ui.widgets import ask, button, label, row, tooltip, warn
from dipline.ui.wording import for_window

_REFRESH_AFTER_MS = 400
_BUTTONS = {
    "next_hole": "Next hole with work (F3)",
    "add_logs": "Add logs…",
    "apply_shared": "Apply settings…",
    "export_campaign": "Export…",
    "report_campaign": "Report…",
}


class CampaignPage(QWidget):
    """It has its own `tasks`, which go on while holes are opened and closed. `run` runs an action by its name."""

    hole_wanted = Signal(object, object)
    """A project's path, and the id of a pick to show there or None."""
    said = Signal(str)

    def __init__(
        self, campaign: Campaign, run: Callable[[str], None], well_view: Callable[[], WellView | None]
    ) -> None:
        super().__init__()
        self.campaign, self._well_view = campaign, well_view
        self.tasks = Tasks(self)
        self.tasks.failed.connect(lambda text: warn(self.window(), text))
        self.contents = CampaignContents(self, campaign, self.tasks)
        self.importing = ImportRun(self, campaign.folder, self.tasks, self._open_path)
        self.sharing = CampaignSharing(self, campaign, self.tasks, lambda: self.open_hole)
        self.list = HoleList()
        self.hole_buttons = HoleButtons(run)
        """The window shows them while one of the holes is open."""
        self.stereonet, self.plan = HolesStereonet(self.tasks), HolesPlan(self.tasks)
        self.side_by_side = HolesSideBySide(self.tasks)
        self._plots = {"Stereonet": self.stereonet, "Plan": self.plan, "Side by side": self.side_by_side}
        self.import_notes = QPlainTextEdit(readOnly=True)
        self.problem = label(wrap=True)
        self.resume = button("Go on with the import", self.importing.start)
        self.tabs = QTabWidget()
        self._refresh_soon = QTimer(self, singleShot=True)
        self._was_importing = False
        self._noted: set[str] = set()
        self._lay_out(run)
        self._connect()

    @property
    def open_hole(self) -> WellView | None:
        """The project on screen, if it is one of this campaign's."""
        well_view = self._well_view()
        is_ours = well_view is not None and well_view.view_model.project_path.parent == self.campaign.folder
        return well_view if is_ours else None

    @property
    def settled(self) -> bool:
        """Whether nothing is being read or written, or is about to be."""
        return self.tasks.idle and not self._refresh_soon.isActive()

    def follow(self, well_view: WellView) -> None:
        """Take note of one of the holes, which has just opened."""
        self.list.choose(well_view.view_model.project_path)
        self.sharing.follow(well_view)
        self._tell_of_questions()
        self._tell_if_model_is_to_come(well_view)
        self.importing.go_on()

    def refresh(self) -> None:
        """Read the folder again, unless the page is out of sight: that would only slow the hole in hand."""
        if self.isVisible():
            self.contents.refresh()
            self.importing.go_on()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_soon.start(0)  # not yet, since the page shows for an instant between two holes
        self.tabs.currentWidget().setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self.contents.stop()

    def _open_path(self) -> Path | None:
        return self.open_hole.view_model.project_path if self.open_hole else None

    def _tell_of_questions(self) -> None:
        if (well_view := self.open_hole) is not None and self.importing.has_questions:
            buttons = {
                "Answer (F2)": lambda: well_view.run_action("holes"),
                "Close": lambda: well_view.notice("questions", ""),
            }
            well_view.notice("questions", "The import has questions about other files, which wait.", **buttons)

    def _tell_if_model_is_to_come(self, well_view: WellView) -> None:
        if well_view.session.document.project.runs:
            return
        name = well_view.view_model.project_path.name
        close = partial(well_view.notice, "import", "")

        def tell(record: ImportRecord) -> None:
            if well_view is self.open_hole and name in record.projects and record.projects[name].model_pending:
                text = "The import's model has not reached this hole yet."
                if self.importing.running:
                    text += " Its proposals come after you leave it."
                run_now = {"Run the model now": lambda: well_view.run_action("pick")}
                well_view.notice("import", text, **run_now, Close=close)
                well_view.model_run.changed.connect(close)

        # A fault in the record is told on the list of holes.
        self.tasks.start("", lambda _: read_import_record(self.campaign.folder), tell, lambda _: None)

    def _lay_out(self, run: Callable[[str], None]) -> None:
        title = label(self.campaign.name, bold=True, size=1.4)
        title.setToolTip(tooltip(str(self.campaign.folder)))
        buttons = [button(text, partial(run, name)) for name, text in _BUTTONS.items()]
        self.problem.setForegroundRole(QPalette.ColorRole.BrightText)
        for name, tab in {"Holes": self.list, **self._plots, "Import notes": self.import_notes}.items():
            self.tabs.addTab(tab, name)
        self.tabs.setTabVisible(self.tabs.indexOf(self.import_notes), False)
        column = QVBoxLayout(self)
        column.addLayout(row(title, None, self.resume, *buttons))
        column.addWidget(self.problem)
        column.addWidget(self.tabs, 1)
        self.problem.hide()
        self.resume.hide()

    def _connect(self) -> None:
        self.contents.holes_read.connect(self._show_holes)
        self.contents.scores_read.connect(self._show_holes)
        self.contents.wells_read.connect(self._show_wells)
        self.list.hole_chosen.connect(self._open_row)
        for plot in self._plots.values():
            plot.pick_chosen.connect(self._open_well)
            plot.hole_chosen.connect(self._open_well)
            plot.said.connect(self.said)
            plot.inputs = partial(campaign_inputs, self.campaign)
        self.stereonet.sets_changed.connect(self._share_sets)
        self.stereonet.north_changed.connect(self._share_north)
        self.importing.reported.connect(self._note)
        self.importing.questions_put_off.connect(self._tell_of_questions)
        self.importing.finished.connect(self.said)
        self.sharing.said.connect(self.said)
        self.sharing.changed.connect(self.refresh)
        self.tasks.changed.connect(self._follow_import)
        self._refresh_soon.timeout.connect(self.refresh)

    def _show_holes(self) -> None:
        contents = self.contents
        self.list.show_holes(contents.holes, contents.score)
        self.problem.setText(for_window(contents.problem, "m"))
        self.problem.setVisible(bool(contents.problem))
        kinds = {each.kind for hole in contents.holes for each in hole.attention}
        self.resume.setVisible("unfinished import" in kinds and not self.importing.busy)

    def _show_wells(self) -> None:
        self.stereonet.set_north(self.contents.shared.north)
        for plot in self._plots.values():
            plot.set_wells(list(self.contents.wells.values()), self.contents.shared.sets)

    def _open_well(self, index: int, pick_id: int | None = None) -> None:
        self.hole_wanted.emit(list(self.contents.wells)[index], pick_id)

    def _open_row(self, hole: HoleSummary) -> None:
        if not hole.problem:
            self.hole_wanted.emit(hole.path, None)
        elif any(each.kind == "damaged project" for each in hole.attention):
            warn(self, hole.problem)
        elif self.importing.running:  # a dialog now would end up beneath the import's questions
            self.said.emit(f"{hole.name}: {hole.problem}")
        else:
            self._settle_import_of(hole.path, hole.problem)

    def _settle_import_of(self, log: Path, problem: str) -> None:
        answer = ask(self, problem, "Try again", "Take it off the list")
        if answer == "Try again":
            self.importing.start([log])
        elif answer is not None:
            self.tasks.start("", lambda _: self.importing.importing.forget([log]), lambda _: self.refresh())

    def _share_sets(self, sets: tuple[FractureSet, ...]) -> None:
        saved = "The sets are saved with the campaign. Apply settings gives them to its holes."
        self.sharing.change(lambda shared: replace(shared, sets=sets), lambda: self.said.emit(saved))

    def _share_north(self, north: NorthChoice) -> None:
        saved = "The choice of north is saved with the campaign."
        self.sharing.change(lambda shared: replace(shared, north=north), lambda: self.said.emit(saved))

    def _note(self, report: ImportReport) -> None:
        notes = " ".join(for_window(note, "m") for note in report.notes)
        sources = f" from {', '.join(path.name for path in report.files)}" if report.outcome == "made" else ""
        line = f"{report.name}: {report.outcome}{sources}. {notes}".strip()
        if line not in self._noted:  # a table is read again after each round of questions
            self._noted.add(line)
            self.import_notes.appendPlainText(line)
        self.tabs.setTabVisible(self.tabs.indexOf(self.import_notes), True)
        if not self._refresh_soon.isActive():
            self._refresh_soon.start(_REFRESH_AFTER_MS)

    def _follow_import(self) -> None:
        """However a step of the import has ended, the list is then out of date."""
        if self.importing.running:
            self.resume.hide()
        elif self._was_importing:
            self._refresh_soon.start(_REFRESH_AFTER_MS)
        self._was_importing = self.importing.running
