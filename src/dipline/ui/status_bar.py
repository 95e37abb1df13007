"""The status bar: messages, the cursor's place, progress, and whether the work is on disk."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel, QProgressBar, QStatusBar

from dipline.ui.tasks import Task, Tasks
from dipline.ui.widgets import OneLine, button, depth_unit_of, label, tooltip
from dipline.ui.wording import for_window

if TYPE_CHECKING:
    from dipline.session.session import Change
    from dipline.ui.well_view import WellView

_READING_MS_PER_LETTER = 70


class StatusBar(QStatusBar):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self._campaign_tasks: Tasks | None = None
        self._well_view: WellView | None = None
        self.message = OneLine()
        self.pointer, self.task, self.reviewed, self.device, self.saved = (label() for _ in range(5))
        self.whole_message = label(wrap=True)
        """Lies over the foot of the window for a while, when a message is too long for the bar."""
        self.whole_message.setAutoFillBackground(True)
        self.whole_message.setBackgroundRole(QPalette.ColorRole.ToolTipBase)
        self.whole_message.setForegroundRole(QPalette.ColorRole.ToolTipText)
        self.whole_message.setContentsMargins(8, 4, 8, 4)
        self.whole_message.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._reading = QTimer(self, singleShot=True)
        self._reading.timeout.connect(self.whole_message.hide)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedSize(110, 12)
        self.cancel = button("Cancel", self._cancel)
        self.cancel.setFixedHeight(self.fontMetrics().height() + 4)
        _fix_size(self.saved, "NOT SAVED")
        self.setSizeGripEnabled(False)
        self.setMinimumHeight(self.cancel.height() + 6)
        self.addWidget(self.message, 1)
        for widget in (self.pointer, self.task, self.progress, self.cancel, self.reviewed, self.device, self.saved):
            self.addPermanentWidget(widget)
        for part in (self.message, self.pointer, self.reviewed, self.device, self.saved):
            part.setContentsMargins(6, 0, 6, 0)
        tasks.changed.connect(self._show_tasks)
        self._show_tasks()

    def follow(self, well_view: "WellView | None") -> None:
        self._well_view = well_view
        self.say("")
        for part in (self.pointer, self.reviewed, self.device, self.saved):
            part.clear()
        if well_view is not None:
            well_view.view_model.message.connect(self.say)
            well_view.tracks.picks.tool_changed.connect(lambda: self.say(well_view.tool.hint))
            well_view.tracks.picks.pointed.connect(self.pointer.setText)
            well_view.view_model.changed.connect(self._follow)
            well_view.model_run.changed.connect(self._show_review)
            well_view.view_model.saving_changed.connect(self._show_saving)
            self._show_review()

    def follow_campaign(self, tasks: Tasks | None) -> None:
        """Show a campaign's tasks too, whenever the window has none of its own."""
        self._campaign_tasks = tasks
        if tasks is not None:
            tasks.changed.connect(self._show_tasks)
        self._show_tasks()

    def say(self, text: str) -> None:
        self.message.setText(for_window(text, depth_unit_of(self._well_view)))
        if self.isVisible() and self.message.is_cut_short:
            self._show_whole_message()
        else:
            self.whole_message.hide()

    def _show_whole_message(self) -> None:
        whole, text = self.whole_message, self.message.text()
        whole.setParent(self.window())
        whole.setText(text)
        width_px = max(self.message.width(), self.width() // 2)
        height_px = max(whole.heightForWidth(width_px), self.height())
        whole.setGeometry(0, self.window().height() - height_px, width_px, height_px)
        whole.show()
        self._reading.start(_READING_MS_PER_LETTER * len(text))

    def _follow(self, change: "Change") -> None:
        if change is not change.SELECTION:
            self._show_review()

    def _show_review(self) -> None:
        if self._well_view is None:
            return
        session, model = self._well_view.session, self._well_view.model_run.model
        judged = int(session.proposals.has_verdict.sum())
        total = judged + len(session.rows) - len(session.interpretation.picks)
        self.reviewed.setText(f"{judged:,} of {total:,} reviewed" if total else "")
        # With a fixed size, a new count does not make the window lay itself out again.
        _fix_size(self.reviewed, f"{total:,} of {total:,} reviewed" if total else "")
        self.device.setText(model.device if model else "")
        self.device.setToolTip(tooltip(" ".join([f"{model.name} {model.version}.", *model.notes])) if model else "")
        self._show_saving()

    def _show_saving(self) -> None:
        if self._well_view is not None:
            document = self._well_view.session.document
            failed = document.autosave.failure is not None
            if failed:
                self.saved.setText("NOT SAVED")
            else:
                self.saved.setText("saved" if document.autosave.saved else "saving…")
            self.saved.setForegroundRole(QPalette.ColorRole.BrightText if failed else QPalette.ColorRole.WindowText)
            self.saved.setToolTip(tooltip(str(document.path)))

    @property
    def _shown_tasks(self) -> list[Task]:
        return [*(self._campaign_tasks.shown if self._campaign_tasks else ()), *self._tasks.shown]

    def _show_tasks(self) -> None:
        shown = self._shown_tasks
        for widget in (self.task, self.progress, self.cancel):
            widget.setVisible(bool(shown))
        if shown:
            self.task.setText(shown[-1].title)
            self.progress.setRange(0, 1000 if shown[-1].share else 0)
            self.progress.setValue(round(1000 * shown[-1].share))

    def _cancel(self) -> None:
        if shown := self._shown_tasks:
            shown[-1].cancel()
        self._show_tasks()


def _fix_size(part: QLabel, widest_text: str) -> None:
    metrics = part.fontMetrics()
    part.setFixedSize(metrics.horizontalAdvance(widest_text) + 16, metrics.height())
