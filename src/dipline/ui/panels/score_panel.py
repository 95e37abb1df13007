"""The live score: what is compared, under which tolerance, and who signed it."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QVBoxLayout, QWidget

from dipline.evaluation.comparison import Comparison
from dipline.evaluation.live import DEPTH_RULES, Outcome
from dipline.geometry import intervals
from dipline.plotting import colours
from dipline.scoring import Metrics, Signature, Tolerance
from dipline.scoring.table import CHANCE, F1, FN, FP, RATIO_COLUMNS, TP, bulk_phrase, f1_phrase
from dipline.ui.live_score import SlowScores
from dipline.ui.panels.dials import Dials
from dipline.ui.settings import settings
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import DropDown, OneLine, button, label, row, sign_icon, tooltip
from dipline.ui.wording import for_window

_COUNTS = {Outcome.HIT: TP, Outcome.FALSE: FP, Outcome.MISS: FN}
_TITLES = ("Hit rule", *(column.title for column in RATIO_COLUMNS))
_MEANINGS = {
    Comparison.ASSISTED: "An accepted proposal matches by construction, so this score flatters the model.",
    Comparison.BLIND: "Only the blind intervals that you have finished, as you left them before seeing any proposal.",
    Comparison.ME_REFERENCE: "Your accepted, edited and manual picks, over the depths that the reference covers.",
    Comparison.MODEL_REFERENCE: "The predictions at the run's threshold, over the depths that the reference covers.",
}
WAITING = "…"


class ScorePanel(QWidget):
    """Folded, it is a few lines. Unfolded, it has the dials, every figure of each rule, and signing."""

    outcome_clicked = Signal(Outcome)

    def __init__(self, view_model: WellViewModel, sign: Callable[[], object], details: Callable[[], object]) -> None:
        super().__init__()
        self._view_model = view_model
        self._slow, self._slow_for = SlowScores({}, {}), view_model.score.comparison
        self.comparison = DropDown(chosen=view_model.score.compare).narrow(12)
        self.dials = Dials()
        self.dials.turned.connect(view_model.score.set_dials)
        self.dials.refused.connect(view_model.say)
        self.cells = {outcome: button("", self._clicker(outcome)) for outcome in _COUNTS}
        for outcome, cell in self.cells.items():
            cell.setIcon(sign_icon(colours.OUTCOME_SIGNS[outcome], colours.OUTCOME_COLOURS[outcome]))
            cell.setToolTip(f"{_COUNTS[outcome].meaning}. Click to list them.")
            # With a fixed size, a new count does not make the window lay itself out again.
            cell.setFixedSize(self.fontMetrics().horizontalAdvance("TP 00,000") + 28, self.fontMetrics().height() + 8)
        self.figures = [[label(bold=line == 0) for _ in _TITLES] for line in range(1 + len(DEPTH_RULES))]
        self.headline, self.depth_rules = OneLine(bold=True), OneLine(quiet=True)
        self.in_bulk = OneLine()
        self.unfold = button("Tolerance", self._fold_or_unfold)
        self.unfold.setCheckable(True)
        self.unfold.setChecked(settings().value("score_unfolded", False, bool) is True)
        self.unfold.setToolTip("Show the dials, precision and recall, and sign a tolerance")
        self._tolerance_part = QWidget()
        self._fitted_to: object = None
        self.caution = label(wrap=True)
        self.caution.setForegroundRole(QPalette.ColorRole.BrightText)
        self.signature = label(wrap=True, quiet=True)
        self.unsigned = label("No tolerance is signed.", quiet=True)
        self.explore = QCheckBox("Explore")
        self.explore.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.explore.setToolTip("Try other tolerances. The signed one stays in force.")
        self.explore.clicked.connect(view_model.score.explore)
        self.sign = button("", sign)
        self._lay_out(button("Details…", details))
        self._show_parts()
        view_model.score.changed.connect(self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Take the height that the wrapped labels need, which a dock does not give by itself."""
        height_px = self.heightForWidth(self.width()) if self.hasHeightForWidth() else self.sizeHint().height()
        if height_px != self.maximumHeight():
            self.setFixedHeight(height_px)

    def _fold_or_unfold(self) -> None:
        settings().setValue("score_unfolded", self.unfold.isChecked())
        self._show_parts()
        self._refresh()

    def _show_parts(self) -> None:
        self._tolerance_part.setVisible(self.unfold.isChecked())
        for line in (self.headline, self.depth_rules):
            line.setVisible(not self.unfold.isChecked())

    def _clicker(self, outcome: Outcome) -> Callable[[], None]:
        return lambda: self.outcome_clicked.emit(outcome)

    def _lay_out(self, details: QWidget) -> None:
        grid = QGridLayout()
        grid.setVerticalSpacing(1)
        grid.setColumnStretch(0, 1)
        titles = [label(title, quiet=True) for title in _TITLES]
        for line, cells in enumerate([titles, *self.figures]):
            for column, cell in enumerate(cells):
                if column:
                    cell.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                    cell.setMinimumWidth(self.fontMetrics().horizontalAdvance("00.00"))
                grid.addWidget(cell, line, column)
        unfolded = QVBoxLayout(self._tolerance_part)
        unfolded.setContentsMargins(0, 0, 0, 0)
        unfolded.setSpacing(4)
        unfolded.addLayout(grid)
        unfolded.addWidget(self.dials)
        unfolded.addLayout(row(self.unsigned, self.explore, None, self.sign))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 0)
        layout.setSpacing(3)
        layout.addLayout(row(self.comparison, self.unfold, details, grow=0))
        layout.addLayout(row(*self.cells.values(), None))
        for part in (self.headline, self.depth_rules, self._tolerance_part, self.in_bulk, self.caution, self.signature):
            layout.addWidget(part)

    def _refresh(self) -> None:
        session, score = self._view_model.session, self._view_model.score
        # The last figures stay up while the next are worked out, or the panel would jump at every key.
        if score.slow is not None or score.comparison != self._slow_for:
            self._slow, self._slow_for = score.slow or SlowScores({}, {}), score.comparison
        self.comparison.set_items((comparison.value, comparison) for comparison in self._view_model.score.comparisons)
        self.comparison.value = score.comparison
        self.comparison.setToolTip(tooltip(_MEANINGS[score.comparison]))
        counts = score.live.counts if score.live and score.settled else {}
        by_rule = {rule: Metrics.of_counts(rule, own_counts) for rule, own_counts in counts.items()}
        own = by_rule.get(score.tolerance)
        for outcome, cell in self.cells.items():
            column = _COUNTS[outcome]
            cell.setText(f"{column.title} {column.text(own) if score.settled else WAITING}")
        if self.unfold.isChecked():
            self._show_tolerance(by_rule)
        else:
            self._show_headline(by_rule)
        self.in_bulk.setVisible(score.comparison is Comparison.ASSISTED)
        if score.live is not None:
            self.in_bulk.setText(f"Assisted, with {bulk_phrase(score.live.scored.accepted_in_bulk or 0)}")
        self._show_signature()
        cautions = self._cautions()
        self.caution.setText(" ".join(cautions))
        self.caution.setVisible(bool(cautions))
        if (shape := (cautions, self.signature.text(), self.unfold.isChecked(), score.comparison)) != self._fitted_to:
            self._fitted_to = shape
            self._fit()
        if own is not None and own.counts.f1 is not None and not session.document.record.scores_seen:
            session.document.set_record(scores_seen=True)

    def _show_headline(self, by_rule: dict[Tolerance, Metrics]) -> None:
        score = self._view_model.score
        phrases = [
            f"{self._rule_text(rule)}: F1 {F1.text(by_rule.get(rule))}, chance {self._chance_text(rule)}"
            for rule in (score.tolerance, *DEPTH_RULES)
        ]
        self.headline.setText(phrases[0] if score.agreement else f"{phrases[0]} (unsigned)")
        self.depth_rules.setText(" · ".join(phrases[1:]))

    def _show_tolerance(self, by_rule: dict[Tolerance, Metrics]) -> None:
        score = self._view_model.score
        self.dials.show_tolerance(score.tolerance, self._view_model.session.geometry.floor_m)
        self.dials.setEnabled(score.agreement is None or score.exploring)
        for (name, *ratios), rule in zip(self.figures, (score.tolerance, *DEPTH_RULES), strict=True):
            name.setText(self._rule_text(rule))
            for cell, column in zip(ratios, RATIO_COLUMNS, strict=True):
                cell.setText(self._chance_text(rule) if column is CHANCE else column.text(by_rule.get(rule)))

    def _rule_text(self, rule: Tolerance) -> str:
        return f"{rule.label} *" if rule.is_below(self._view_model.session.geometry.floor_m) else rule.label

    def _chance_text(self, rule: Tolerance) -> str:
        """A rule's chance level, which comes later than its other figures."""
        slow = self._view_model.score.slow
        return WAITING if slow is None else CHANCE.text(slow.live.get(rule))

    def _cautions(self) -> list[str]:
        session, score = self._view_model.session, self._view_model.score
        cautions = [session.agreement_problem, score.live.problem if score.live and score.settled else ""]
        if score.agreement is not None and score.tolerance != score.agreement.tolerance:
            cautions.append("Not the signed tolerance.")
        if any(rule.is_below(session.geometry.floor_m) for rule in (score.tolerance, *DEPTH_RULES)):
            cautions.append("* Below the sensor floor.")
        trained_m = intervals.length_m(session.proposals.trained_m)
        if trained_m and score.comparison is not Comparison.ME_REFERENCE:
            cautions.append(f"Leaves out {self._view_model.depth_text(trained_m, 1)} that the model was trained on.")
        adopted_m = intervals.length_m(session.placed.adopted_m)
        if adopted_m and score.comparison is Comparison.ME_REFERENCE:
            cautions.append(f"Leaves out {self._view_model.depth_text(adopted_m, 1)} adopted from a reference.")
        if lucky := [rule.label for rule, metrics in self._slow.live.items() if metrics.no_better_than_chance]:
            cautions.append(f"No better than chance at {' and at '.join(lucky)}.")
        return [for_window(caution, session.geometry.depth_unit) for caution in cautions if caution]

    def _show_signature(self) -> None:
        score, agreement = self._view_model.score, self._view_model.score.agreement
        self.sign.setText("Sign…" if agreement is None else "Amend…")
        self.explore.setVisible(agreement is not None)
        self.explore.setChecked(score.exploring)
        self.unsigned.setVisible(agreement is None)
        self.signature.setVisible(agreement is not None)
        if agreement is None:
            return
        lines = [self._signed_line(entry) for entry in agreement.entries]
        if len(lines) > 3:
            # The first signature always shows, so that a run of amendments cannot push it out of sight.
            lines = [lines[0], f"… {len(lines) - 2} more", lines[-1]]
        self.signature.setText("\n".join(lines))
        history = " ".join(agreement.describe())
        self.signature.setToolTip(tooltip(f"Signed scores count reviewed depths only. {history}"))

    def _signed_line(self, entry: Signature) -> str:
        metrics = self._slow.signed.get(entry.tolerance)
        if metrics is None:
            figures = WAITING
        elif metrics.counts.f1 is None:
            figures = "no score yet"
        else:
            figures = f1_phrase(metrics)
        verb = f"{entry.change.capitalize()} to" if entry.change else "Signed at"
        return f"{verb} {entry.tolerance.label} by {entry.name}: {figures}"
