"""The dialog that chooses a report, beside a preview that follows each choice."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QDialog, QFormLayout, QVBoxLayout, QWidget

from dipline.errors import DiplineError
from dipline.layout import LogTemplate
from dipline.layout.files import TEMPLATE_SUFFIX, read_template
from dipline.layout.report_options import PROJECT_TEMPLATE, ReportOptions
from dipline.plotting.report import ReportPlan, ReportRequest, WrittenReport
from dipline.plotting.tracks.kinds import check_template
from dipline.progress import Progress
from dipline.ui.panels.pick_columns import chosen_beta_from
from dipline.ui.report.fields import ReportFields
from dipline.ui.report.preview import ReportPreview
from dipline.ui.tasks import Task, Tasks
from dipline.ui.widgets import (
    DropDown,
    choose_file,
    choose_output,
    depth_unit_of,
    dialog_buttons,
    file_filter,
    label,
    row,
    warn,
)
from dipline.ui.wording import for_window
from dipline.wording import counted

Planner = Callable[[ReportRequest, Progress], ReportPlan]

SUMMARY = ""
"""Stands for a template's name, and means none."""
_FROM_FILE = object()
_TYPING_PAUSE_MS = 150
_SIDE_PX = 340


class ReportDialog(QDialog):
    """`sections` are what can be previewed, by name: a hole's report, or each of a campaign's.

    `remembered` is an earlier dialog's `choices`. `own_layout` is the layout on screen, or None for a campaign.
    Once the dialog is accepted, `request` is the report to write.
    """

    def __init__(
        self,
        parent: QWidget,
        tasks: Tasks,
        sections: Sequence[tuple[str, Planner]],
        remembered: Mapping[str, Any],
        own_layout: LogTemplate | None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Write the report")
        self._tasks, self._own_layout = tasks, own_layout
        self._task: Task | None = None
        self._template_name = SUMMARY
        self._template: LogTemplate | None = None
        self.request = ReportRequest()
        self.choices: dict[str, Any] = {}
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._plan)

        form = QFormLayout()
        self.template = DropDown(chosen=self._choose_template, focus=True).narrow(18)
        form.addRow("Template", self.template)
        self.fields = ReportFields(form, depth_unit_of(parent), self._follow)
        self.section = DropDown(sections, lambda _: self._follow(), focus=True).narrow(18)
        self.outcome, self.problem = label(wrap=True), label(wrap=True)
        self.problem.setForegroundRole(QPalette.ColorRole.BrightText)
        self.preview = ReportPreview(tasks)
        self._lay_out(form, len(sections) > 1)
        self._restore(remembered)
        self._plan()

    @property
    def is_settled(self) -> bool:
        """Whether the preview shows the choices as they stand."""
        return not self._pause.isActive() and self._task is None and self.preview.is_painted

    def accept(self) -> None:
        """Close, unless the choices are wrong or the preview has found that they give no report."""
        is_refused = bool(self.problem.text()) and self._task is None and not self._pause.isActive()
        if (self.section.count() > 1 or not is_refused) and self._read_choices():
            super().accept()

    def done(self, result: int) -> None:
        self._stop()
        self.preview.show_pages(())
        super().done(result)

    def _lay_out(self, form: QFormLayout, has_sections: bool) -> None:
        side = QWidget()
        side.setFixedWidth(max(_SIDE_PX, form.minimumSize().width()))
        choices = QVBoxLayout(side)
        choices.setContentsMargins(0, 0, 0, 0)
        choices.addLayout(form)
        choices.addStretch(1)
        choices.addWidget(dialog_buttons(self, "Write…"))
        shown = QVBoxLayout()
        if has_sections:
            shown.addLayout(row(label("Preview of"), self.section, grow=1))
        shown.addWidget(self.preview, 1)
        shown.addWidget(self.outcome)
        shown.addWidget(self.problem)
        self.setLayout(row(side, shown, grow=1))
        room = self.screen().availableSize()
        self.resize(min(1180, room.width() - 60), min(900, room.height() - 70))

    def _restore(self, remembered: Mapping[str, Any]) -> None:
        """Show what was chosen last. A template file that has gone gives way to a shipped template."""
        self._use_template("geotechnical")
        with suppress(DiplineError):
            self._use_template(remembered.get("template", "geotechnical"))
            if "options" in remembered:
                self.fields.show(ReportOptions.of(None, remembered["options"]))

    def _choose_template(self, name: object) -> None:
        if name is _FROM_FILE:
            name = choose_file(self, "Choose a template", file_filter("Templates", [TEMPLATE_SUFFIX]))
        self.template.value = self._template_name
        if name is None:
            return
        depths = {end: self.fields.lengths[end].text() for end in ("from_m", "to_m")}
        try:
            self._use_template(str(name))
        except DiplineError as error:
            warn(self, str(error))
            return
        for end, text in depths.items():
            if text:
                self.fields.lengths[end].setText(text)
        self._follow()

    def _use_template(self, name: str) -> None:
        """Take a template, and show its own options. Raises DiplineError, and changes nothing, if it is wrong."""
        if name in (SUMMARY, PROJECT_TEMPLATE):
            template = self._own_layout if name else None
        else:
            template = check_template(read_template(name))
        # Beta counts as in the pick table and the exports, unless the template has its own line.
        says_line = template is None or "beta_from" in template.report
        self.fields.show(ReportOptions.of(template, {} if says_line else {"beta_from": chosen_beta_from()}))
        self._template_name, self._template = name, template
        titles: dict[object, str] = {
            "geotechnical": "Geotechnical",
            "reservoir": "Reservoir",
            PROJECT_TEMPLATE: "Each hole's own layout" if self._own_layout is None else "The layout on screen",
            SUMMARY: "None: a summary with the scores",
        }
        titles.setdefault(name, Path(name).name)
        titles[_FROM_FILE] = "From a file…"
        self.template.set_items((title, value) for value, title in titles.items())
        self.template.value = name

    def _follow(self) -> None:
        self._stop()
        self._pause.start()

    def _stop(self) -> None:
        self._pause.stop()
        if self._task is not None:
            self._task.cancel()
        self._task = None

    def _read_choices(self) -> bool:
        """Set `request` and `choices` from the fields. Returns False, and says why, if they make no sense."""
        # The fields hold the template's options already, and one that was cleared must stay so.
        template = None if self._template is None else replace(self._template, report={})
        try:
            chosen = self.fields.chosen()
            if self._template_name == SUMMARY:
                del chosen["parts"]
            ReportOptions.of(template, chosen)
        except DiplineError as error:
            self._refuse(error)
            return False
        self.request = ReportRequest(template, chosen, template is None and self._template_name == PROJECT_TEMPLATE)
        self.choices = {"template": self._template_name, "options": chosen}
        return True

    def _plan(self) -> None:
        self.fields.enable(has_parts=self._template_name != SUMMARY)
        if self._read_choices():
            planner, request = self.section.value, self.request
            self._say("Laying out the pages…")
            self._task = self._tasks.start("", lambda progress: planner(request, progress), self._show, self._refuse)

    def _show(self, plan: ReportPlan) -> None:
        self._task = None
        self.preview.show_pages(plan.pages)
        scale = "" if plan.scale is None else f", with the log at 1:{plan.scale}"
        self._say(" ".join([f"{counted(len(plan.pages), 'sheet')}{scale}.", *plan.notes]))

    def _refuse(self, error: DiplineError) -> None:
        self._task = None
        self.preview.show_pages(())
        self._say(problem=for_window(str(error), depth_unit_of(self)))

    def _say(self, outcome: str = "", problem: str = "") -> None:
        for line, text in ((self.outcome, outcome), (self.problem, problem)):
            line.setText(text)
            line.setVisible(bool(text))


def choose_pdf(parent: QWidget, suggestion: Path) -> Path | None:
    return choose_output(parent, "Write the report", suggestion, file_filter("PDF", [".pdf"]))


def outcome_text(written: WrittenReport, path: Path) -> str:
    return f"Wrote the report, {counted(written.pages, 'page')}, to {path}."
