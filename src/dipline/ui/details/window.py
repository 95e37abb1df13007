"""The window that holds the details, and keeps them in step with the live panel."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QGraphicsOpacityEffect, QProgressBar, QStackedLayout, QTabWidget, QVBoxLayout, QWidget

from dipline.errors import DiplineError
from dipline.evaluation.comparison import Comparison, what_counts
from dipline.geometry import intervals
from dipline.progress import stage
from dipline.scoring import Metrics
from dipline.scoring.table import NO_BETTER_THAN_CHANCE, bulk_phrase
from dipline.ui.details.classes import ClassConfusion
from dipline.ui.details.computing import DetailCurves, DetailsRequest, ScoreDetails, compute_curves, compute_details
from dipline.ui.details.figures import FiguresTable, SignedHistory, warning
from dipline.ui.tasks import Task
from dipline.ui.well_view import WellView
from dipline.ui.widgets import button, label, row

_SIZE = QSize(1100, 650)
_QUIET_MS = 300
_WATCH_MS = 100
_DETAILS_SHARE = 0.25


def show_details(well_view: WellView) -> "DetailsWindow":
    """Open the well's one details window, or bring it to the front."""
    window = well_view.findChild(DetailsWindow) or DetailsWindow(well_view)
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()
    return window


class DetailsWindow(QWidget):
    """The live score in full. After an edit the old figures stay under their own heading, dimmed, until replaced."""

    def __init__(self, well_view: WellView) -> None:
        from dipline.ui.details.plots import ScorePlots  # pyqtgraph is slow to load

        super().__init__(well_view, Qt.WindowType.Window)
        self.setWindowTitle("Score details")
        self._well_view, self._score = well_view, well_view.view_model.score
        self._task: Task | None = None
        self.request: DetailsRequest | None = None
        self.details: ScoreDetails | None = None
        self.curves: DetailCurves | None = None
        self._computed_for: object = None
        self.title = label(bold=True, size=1.25)
        self.rule = label(quiet=True)
        self.caution = warning()
        self.figures = FiguresTable()
        self.plots = ScorePlots()
        self.classes = ClassConfusion(well_view)
        self.history = SignedHistory()
        self.message = label(wrap=True, quiet=True)
        self.tabs = QTabWidget()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(120, 8)
        self.stop = button("Stop", self._on_stop)
        self.again = button("Out of date: update", self._compute)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._compute)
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
        self._compute()

    def hideEvent(self, event: QHideEvent) -> None:
        self._cancel()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.request and self.details:
            self.plots.show_details(self.request, self.details)
            if self.curves:
                self.plots.show_curves(self.request, self.curves)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Hide the details along with the live panel, so that no score shows while a tolerance is being signed."""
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
        """Start afresh soon, unless the live score is the one shown: the panel also changes when its chance arrives."""
        live = self._score.live if self._score.settled else None
        if self.isVisible() and (live is None or live is not self._computed_for):
            self._computed_for = live
            self._cancel()
            self._dimming.setEnabled(True)
            self._quiet.start()

    def _compute(self) -> None:
        self._cancel()
        self._dimming.setEnabled(True)
        session, live = self._well_view.session, self._score.live
        if live is None or not self._score.settled:
            return
        self._computed_for = live
        signed = what_counts(session.placed, live.scored.comparison, session.reference)
        request = DetailsRequest(live.scored, live.tolerance, session.geometry.floor_m, session.agreement, signed)
        if live.pairs is None:
            self._refuse(request, DiplineError(live.problem))
            return
        self._task = self._well_view.view_model.tasks.start(
            "",
            lambda progress: compute_details(request, stage(progress, 0, _DETAILS_SHARE)),
            lambda details: self._show_details(request, details),
            lambda error: self._refuse(request, error),
        )
        self._watch.start()

    def _show_details(self, request: DetailsRequest, details: ScoreDetails) -> None:
        last = self.request
        same_request = (
            last is not None
            and last.scored.comparison is request.scored.comparison
            and last.tolerance == request.tolerance
        )
        self.request, self.details, self.curves = request, details, None
        self._show_heading(request, details.metrics)
        self.figures.show_details(details)
        for page in (self.plots, self.classes, self.history):
            page.show_details(request, details)
        self.plots.await_curves(keep=same_request)
        self.tabs.setTabVisible(self.tabs.indexOf(self.history), request.agreement is not None)
        self._dimming.setEnabled(False)
        self.message.setText("There is nothing to compare yet. Give some verdicts, or load a reference.")
        self._pages.setCurrentWidget(self.message if details.metrics.counts.f1 is None else self._body)
        self._task = self._well_view.view_model.tasks.start(
            "", lambda progress: compute_curves(request, stage(progress, _DETAILS_SHARE, 1)), self._show_curves
        )

    def _show_curves(self, curves: DetailCurves) -> None:
        assert self.request is not None
        self._cancel()
        self.curves = curves
        self.plots.show_curves(self.request, curves)

    def _refuse(self, request: DetailsRequest, error: DiplineError) -> None:
        self._cancel()
        self.request, self.details, self.curves = request, None, None
        self._show_heading(request, None)
        self.message.setText(str(error))
        self._pages.setCurrentWidget(self.message)

    def _show_heading(self, request: DetailsRequest, metrics: Metrics | None) -> None:
        length = self._well_view.view_model.depth_text(intervals.length_m(request.scored.spans_m), 1)
        self.title.setText(request.scored.comparison.value)
        self.rule.setText(f"{request.rule_text(request.tolerance)}  ·  apparent angles  ·  {length} scored")
        self.caution.setText(" ".join(_cautions(request, metrics)))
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


def _cautions(request: DetailsRequest, metrics: Metrics | None) -> list[str]:
    cautions, agreement = [], request.agreement
    if request.scored.comparison is Comparison.ASSISTED:
        cautions.append("An accepted proposal matches by construction, so this score flatters the model.")
        cautions.append(f"{bulk_phrase(request.scored.accepted_in_bulk or 0).capitalize()}.")
    if request.tolerance.is_below(request.floor_m):
        cautions.append(f"The depth window is below the sensor floor of {request.floor_m * 100:.3g} cm.")
    if agreement is not None and request.tolerance != agreement.tolerance:
        cautions.append("Not the signed tolerance.")
    if agreement is not None and (changes := [entry.change for entry in agreement.entries if entry.change]):
        cautions.append(f"The signed tolerance was {', then '.join(changes)}.")
    if metrics is not None and metrics.no_better_than_chance:
        cautions.append(f"{NO_BETTER_THAN_CHANCE.capitalize()}.")
    elif metrics is not None:
        cautions += [
            f"{name.capitalize()}: {NO_BETTER_THAN_CHANCE}."
            for name, part in metrics.by_group.items()
            if part.no_better_than_chance
        ]
    return cautions
