"""The window that holds the details, and keeps them in step with the live panel."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QGraphicsOpacityEffect, QProgressBar, QStackedLayout, QTabWidget, QVBoxLayout, QWidget

from dipline.errors import DiplineError
from dipline.evaluation.comparison import Comparison, what_counts
from dipline.geometry import intervals
from dipline.progress import stage
from dipline.scoring import Metrics
from dipline.ui.details.classes import Classes
from dipline.ui.details.figures import BY_LUCK, Figures, History, warning
from dipline.ui.details.findings import Curves, Findings, Question, find, trace_curves
from dipline.ui.details.plots import Plots
from dipline.ui.tasks import Task
from dipline.ui.well_view import WellView
from dipline.ui.widgets import button, label, row

_SIZE = QSize(1100, 650)
_QUIET_MS = 300
_WATCH_MS = 100
_FINDINGS_SHARE = 0.25


def show_details(well_view: WellView) -> "DetailsWindow":
    """Open the well_view's one details window, or bring it to the front."""
    window = well_view.findChild(DetailsWindow) or DetailsWindow(well_view)
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()
    return window


class DetailsWindow(QWidget):
    """The heading always names the figures under it. Those that an edit has overtaken are dimmed until replaced."""

    def __init__(self, well_view: WellView) -> None:
        super().__init__(well_view, Qt.WindowType.Window)
        self.setWindowTitle("Score details")
        self._well_view, self._score = well_view, well_view.view_model.score
        self._task: Task | None = None
        self.question: Question | None = None
        self.findings: Findings | None = None
        self.curves: Curves | None = None
        self._asked: object = None
        self.title, self.rule, self.caution = label(bold=True, size=1.25), label(quiet=True), warning()
        self.figures, self.plots, self.classes, self.history = Figures(), Plots(), Classes(well_view), History()
        self.message, self.tabs = label(wrap=True, quiet=True), QTabWidget()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(120, 8)
        self.stop, self.again = button("Stop", self._on_stop), button("Out of date: update", self._ask)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._ask)
        self._watch = QTimer(self, interval=_WATCH_MS)
        self._watch.timeout.connect(self._show_progress)
        self._lay_out()
        for keys in (QKeySequence.StandardKey.Cancel, QKeySequence.StandardKey.Close):
            QShortcut(keys, self, self.close)
        self._score.changed.connect(self._follow)
        well_view.score_panel.installEventFilter(self)
        self.resize(_SIZE.boundedTo(self.screen().availableSize() - QSize(20, 60)))

    @property
    def settled(self) -> bool:
        return self._task is None and not self._quiet.isActive()

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def hideEvent(self, event: QHideEvent) -> None:
        self._cancel()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.question and self.findings:
            self.plots.show_findings(self.question, self.findings)
            if self.curves:
                self.plots.show_curves(self.question, self.curves)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The live panel is hidden while a tolerance is being signed, so that no score shows. These are too."""
        if event.type() in (QEvent.Type.HideToParent, QEvent.Type.ShowToParent):
            self._content.setVisible(event.type() == QEvent.Type.ShowToParent)
        return False

    def _lay_out(self) -> None:
        for page, title in ((self.plots, "Plots"), (self.classes, "Classes"), (self.history, "Signed")):
            self.tabs.addTab(page, title)
        self.tabs.setDocumentMode(True)
        self._body, self._content, self._pages = QWidget(), QWidget(), QStackedLayout()
        self._dimming = QGraphicsOpacityEffect(self._body, opacity=0.4)
        self._body.setGraphicsEffect(self._dimming)
        body = QVBoxLayout(self._body)
        body.setContentsMargins(0, 0, 0, 0)
        body.setSpacing(8)
        body.addWidget(self.figures)
        body.addWidget(self.tabs, 1)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages.addWidget(self.message)
        self._pages.addWidget(self._body)
        self.title.setMinimumHeight(self.stop.sizeHint().height())
        heading = row(self.title, self.rule, None, self.bar, self.stop, self.again)
        heading.setSpacing(12)
        content = QVBoxLayout(self._content)
        content.setSpacing(4)
        content.addLayout(heading)
        content.addWidget(self.caution)
        content.addLayout(self._pages, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._content)

    def _follow(self) -> None:
        """The panel also changes when its own chance figures arrive, which asks nothing new."""
        live = self._score.live if self._score.settled else None
        if self.isVisible() and (live is None or live is not self._asked):
            self._asked = live
            self._cancel()
            self._dimming.setEnabled(True)
            self._quiet.start()

    def _ask(self) -> None:
        self._cancel()
        self._dimming.setEnabled(True)
        session, live = self._well_view.session, self._score.live
        if live is None or not self._score.settled:
            return
        self._asked = live
        signed_sides = what_counts(session.placed, live.scored.comparison, session.reference)
        question = Question(live.scored, live.tolerance, session.geometry.floor_m, session.agreement, signed_sides)
        if live.pairs is None:
            self._refuse(question, DiplineError(live.problem))
            return
        self._task = self._well_view.view_model.tasks.start(
            "",
            lambda progress: find(question, stage(progress, 0, _FINDINGS_SHARE)),
            lambda findings: self._show_findings(question, findings),
            lambda error: self._refuse(question, error),
        )
        self._watch.start()

    def _show_findings(self, question: Question, findings: Findings) -> None:
        last = self.question
        same_question = last is not None and (last.sides.comparison, last.tolerance) == (
            question.sides.comparison,
            question.tolerance,
        )
        self.question, self.findings, self.curves = question, findings, None
        self._show_heading(question, findings.reading)
        self.figures.show_findings(findings)
        for page in (self.plots, self.classes, self.history):
            page.show_findings(question, findings)
        self.plots.await_curves(keep=same_question)
        self.tabs.setTabVisible(self.tabs.indexOf(self.history), question.agreement is not None)
        self._dimming.setEnabled(False)
        self.message.setText("There is nothing to compare yet. Give some verdicts, or load a reference.")
        self._pages.setCurrentWidget(self.message if findings.reading.counts.f1 is None else self._body)
        self._task = self._well_view.view_model.tasks.start(
            "", lambda progress: trace_curves(question, stage(progress, _FINDINGS_SHARE, 1)), self._show_curves
        )

    def _show_curves(self, curves: Curves) -> None:
        assert self.question is not None
        self._cancel()
        self.curves = curves
        self.plots.show_curves(self.question, curves)

    def _refuse(self, question: Question, error: DiplineError) -> None:
        self._cancel()
        self.question, self.findings, self.curves = question, None, None
        self._show_heading(question, None)
        self.message.setText(str(error))
        self._pages.setCurrentWidget(self.message)

    def _show_heading(self, question: Question, reading: Metrics | None) -> None:
        length = self._well_view.view_model.depth_text(intervals.length_m(question.sides.spans_m), 1)
        self.title.setText(question.sides.comparison.value)
        self.rule.setText(f"{question.rule_text(question.tolerance)}  ·  apparent angles  ·  {length} scored")
        self.caution.setText(" ".join(_cautions(question, reading)))
        self.caution.setVisible(bool(self.caution.text()))

    def _show_progress(self) -> None:
        if self._task is None or self._task.cancelled:
            self._on_stop()
            return
        self.bar.setValue(round(100 * self._task.share))
        self.bar.show()
        self.stop.show()

    def _on_stop(self) -> None:
        self._cancel()
        self.again.show()

    def _cancel(self) -> None:
        if self._task is not None:
            self._task.cancel()
        self._task = None
        self._quiet.stop()
        self._watch.stop()
        for widget in (self.bar, self.stop, self.again):
            widget.hide()


def _cautions(question: Question, reading: Metrics | None) -> list[str]:
    cautions, agreement = [], question.agreement
    if question.sides.comparison is Comparison.ASSISTED:
        cautions.append("An accepted proposal matches by construction, so this score flatters the model.")
    if question.tolerance.is_below(question.floor_m):
        cautions.append(f"The depth window is below the sensor floor of {question.floor_m * 100:.3g} cm.")
    if agreement is not None and question.tolerance != agreement.tolerance:
        cautions.append("Not the signed tolerance.")
    if agreement is not None and (changes := [entry.change for entry in agreement.entries if entry.change]):
        cautions.append(f"The signed tolerance was {', then '.join(changes)}.")
    if reading is not None and reading.no_better_than_chance:
        cautions.append(f"{BY_LUCK.capitalize()}.")
    elif reading is not None:
        cautions += [
            f"{name.capitalize()}: {BY_LUCK}." for name, part in reading.by_group.items() if part.no_better_than_chance
        ]
    return cautions
