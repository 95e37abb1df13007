"""Keeps the score in step with the edits, without ever holding up a key."""

from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from dipline.errors import DiplineError
from dipline.evaluation.comparison import Comparison, ScoredPicks, available, what_counts
from dipline.evaluation.live import STARTING_TOLERANCE, LiveScore, Scorer
from dipline.geometry.arrays import Ints
from dipline.progress import Progress
from dipline.scoring import Agreement, Metrics, Tolerance, overall_metrics
from dipline.session.session import Session
from dipline.ui.tasks import Task, Tasks

# An ordinary edit is rescored well within this, and so shows in the same frame. A larger change shows when it is ready.
_PATIENCE_S = 0.02
_QUIET_MS = 400


@dataclass(frozen=True)
class SlowScores:
    """What may lag behind an edit: chance for each live rule, and the signed score under each signed tolerance."""

    live: dict[Tolerance, Metrics]
    signed: dict[Tolerance, Metrics]


class ScoreKeeper(QObject):
    changed = Signal()

    def __init__(self, session: Session, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._tasks = session, tasks
        self.comparison = Comparison.ASSISTED
        self.dials = STARTING_TOLERANCE
        self.exploring = False
        self.live: LiveScore | None = None
        self.slow: SlowScores | None = None
        self.row_outcomes: Ints = np.zeros(len(session.rows), np.int64)
        self._scorer = Scorer()
        self._thread = ThreadPoolExecutor(1, "score")
        self._latest: Future[LiveScore] | None = None
        self._slow_task: Task | None = None
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._start_slow)

    @property
    def agreement(self) -> Agreement | None:
        return self._session.agreement

    @property
    def tolerance(self) -> Tolerance:
        """Once a tolerance is signed, the dials are locked to it unless the user is exploring."""
        return self.dials if self.agreement is None or self.exploring else self.agreement.tolerance

    @property
    def comparisons(self) -> list[Comparison]:
        return available(self._session.placed, self._session.reference)

    @property
    def settled(self) -> bool:
        return self._latest is None

    def compare(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.refresh()

    def compare_with_reference(self) -> None:
        """Compare the reference with the model or, if there are picks but no run, with the interpreter."""
        session = self._session
        only_by_hand = session.rows.interpreted.any() and not session.proposals.runs
        self.compare(Comparison.ME_REFERENCE if only_by_hand else Comparison.MODEL_REFERENCE)

    def set_dials(self, tolerance: Tolerance) -> None:
        self.dials = tolerance
        self.refresh()

    def explore(self, exploring: bool) -> None:
        self.dials, self.exploring = self.tolerance, exploring
        self.refresh()

    def refresh(self) -> None:
        session = self._session
        if self.comparison not in self.comparisons:
            self.comparison = Comparison.ASSISTED
        self._stop_pending()
        scored = what_counts(session.placed, self.comparison, session.reference, while_reviewing=True)
        future = self._latest = self._thread.submit(self._scorer.score, scored, self.tolerance)
        if wait([future], _PATIENCE_S).done:
            self._publish(future)
            return
        self.row_outcomes = np.zeros(len(self._session.rows), np.int64)
        self.changed.emit()
        future.add_done_callback(lambda _: self._tasks.on_ui_thread(lambda: self._publish(future)))

    def close(self) -> None:
        self._stop_pending()
        self._thread.shutdown()

    def _stop_pending(self) -> None:
        self._quiet.stop()
        for pending in (self._latest, self._slow_task):
            if pending is not None:
                pending.cancel()
        self._latest = self._slow_task = self.slow = None

    def _publish(self, future: Future[LiveScore]) -> None:
        if future is self._latest:
            self._latest = None
            self.live = future.result()
            self.row_outcomes = self.live.outcomes_of(self._session.rows.id, self._session.placed)
            self._quiet.start()
            self.changed.emit()

    def _start_slow(self) -> None:
        live, agreement = self.live, self.agreement
        assert live is not None
        signed_rules = agreement.tolerances if agreement else ()
        signed = what_counts(self._session.placed, self.comparison, self._session.reference)

        def compute(progress: Progress) -> SlowScores:
            return SlowScores(
                _metrics_by_rule(live.scored, live.counts, progress), _metrics_by_rule(signed, signed_rules, progress)
            )

        self._slow_task = self._tasks.start_in_pauses(compute, self._publish_slow)

    def _publish_slow(self, slow: SlowScores) -> None:
        self.slow = slow
        self.changed.emit()


def _metrics_by_rule(scored: ScoredPicks, rules: Iterable[Tolerance], progress: Progress) -> dict[Tolerance, Metrics]:
    metrics = {}
    for rule in rules:
        with suppress(DiplineError):  # the panel already says why this rule cannot be applied
            metrics[rule] = overall_metrics(scored.unexcused(rule), scored.truth.planes, rule, scored.spans_m, progress)
    return metrics
