"""Which predictions are on offer, and which the interpreter has already answered."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from dipline.edits import Edit
from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.sinusoid import amplitudes_m
from dipline.picks import Picks, Status
from dipline.picks.placing import traces_of
from dipline.picks.table import NO_PREDICTION
from dipline.project import Contents, Run

# Two traces are one feature within the largest of: this distance, some rows of the log, a share of their height.
_TWIN_M = 0.025
_TWIN_ROWS = 2.0
_TWIN_SHARE = 0.15
# Scales a trace so that plain distance is the root-mean-square depth between traces.
_RMS = np.array([1, 0.5**0.5, 0.5**0.5])


def spans_of_rows(row_spans: Floats, geometry: LogGeometry) -> Floats:
    return geometry.top_m + row_spans * geometry.step_m


def rows_of_spans(spans_m: Floats, geometry: LogGeometry) -> Floats:
    return (spans_m - geometry.top_m) / geometry.step_m


class Proposals:
    """The runs of a project under its present geometry. Make a new one when runs, geometry or blind intervals change.

    At each depth the latest run that reached it is `current`. A pick answers the prediction it came from. It also
    answers its twin in a later run, so that no verdict is asked for twice.
    """

    def __init__(self, contents: Contents, runs: Sequence[Run] | None = None) -> None:
        """`runs` are the project's runs on its present geometry, if the caller has them already."""
        geometry = contents.work.geometry
        self._step_m = geometry.step_m
        self.blind_m = spans_of_rows(contents.records.blind_rows, geometry)
        self.finished_blind = [snapshot.on(geometry) for snapshot in contents.blind]
        # Padded, so that rounding under a corrected geometry leaves no sliver of an interval hidden.
        finished_m = intervals.union(*(done.spans_m + np.array([-1e-6, 1e-6]) for done in self.finished_blind))
        self.hidden_m = intervals.subtract(self.blind_m, finished_m)

        self.runs = runs = [run.on(geometry) for run in contents.runs] if runs is None else runs
        self.every = Picks.join([run.picks for run in runs])
        """The predictions of all runs, in order of id."""
        sizes = [len(run.picks) for run in runs]
        self._run_of = np.repeat(np.arange(len(runs)), sizes)
        self.covered_m = intervals.union()
        offered = ~intervals.contains(self.hidden_m, self.every.depth_m)
        for index in reversed(range(len(runs))):
            own = self._run_of == index
            offered[own] &= ~intervals.contains(self.covered_m, self.every.depth_m[own])
            self.covered_m = intervals.union(self.covered_m, runs[index].spans_m)
        self._current_rows = np.flatnonzero(offered)[np.argsort(self.every.depth_m[offered], kind="stable")]
        self.current = self.every[self._current_rows]
        thresholds = np.repeat([run.threshold for run in runs], sizes)
        self.strong: Bools = self.current.confidence >= thresholds[self._current_rows]
        """Which of the current predictions reach the threshold of their run."""
        self._current_row_of = np.full(len(self.every), -1)
        self._current_row_of[self._current_rows] = np.arange(len(self.current))
        self._answers = self._link(contents.work.picks)

    def update(self, change: Edit) -> None:
        kept = self._answers[~np.isin(self._answers[:, 0], change.removed.id)]
        self._answers = np.concatenate([kept, self._link(change.added)])

    @property
    def answered(self) -> Bools:
        return self._among_current(self._answers)

    @property
    def judged(self) -> Bools:
        """Answered, and not by thinning out, which is no judgement of the model."""
        return self._among_current(self._answers[self._answers[:, 2] != Status.THINNED])

    def answered_by(self, pick_id: int) -> Ints:
        """The ids of the current predictions that a pick answers."""
        return self.current.id[self._answers[self._answers[:, 0] == pick_id, 1]]

    def answerers(self, prediction_ids: Ints) -> Ints:
        """The ids of the picks that answer any of these predictions."""
        return self._answers[np.isin(self.current.id[self._answers[:, 1]], prediction_ids), 0]

    @cached_property
    def traces(self) -> Floats:
        return traces_of(self.current)

    def _among_current(self, answers: Ints) -> Bools:
        among = np.zeros(len(self.current), bool)
        among[answers[:, 1]] = True
        return among

    def _link(self, picks: Picks) -> Ints:
        """Rows of (pick id, row of `current`, the pick's status)."""
        if not len(self.current) or not len(picks):
            return np.empty((0, 3), np.int64)
        from_model = picks.prediction_id != NO_PREDICTION
        origin = np.where(from_model, np.searchsorted(self.every.id, picks.prediction_id), -1)
        own = np.where(from_model, self._current_row_of[origin], -1)
        links = [(np.flatnonzero(own >= 0), own[own >= 0])]
        # A pick made blind could not see the prediction, although that came first.
        blind = intervals.contains(self.blind_m, picks.depth_m)
        loose = np.flatnonzero((own < 0) & (blind | (picks.id < self.every.id[-1])))
        superseded = loose[from_model[loose]]
        for rows, shapes in ((loose, picks[loose]), (superseded, self.every[origin[superseded]])):
            twin = self._twins(shapes)
            unseen = (twin >= 0) & (blind[rows] | (picks.id[rows] < self.current.id[twin]))
            links.append((rows[unseen], twin[unseen]))
        rows, predictions = (np.concatenate(side) for side in zip(*links, strict=True))
        return np.column_stack([picks.id[rows], predictions, picks.status[rows]])

    def _twins(self, picks: Picks) -> Ints:
        """For each pick, the row of the nearest current prediction if that is the same feature, else -1."""
        if not len(picks):
            return np.empty(0, np.int64)
        from scipy.spatial import KDTree

        traces = traces_of(picks)
        reach_m = np.maximum(max(_TWIN_M, _TWIN_ROWS * self._step_m), _TWIN_SHARE * amplitudes_m(traces))
        ends_m = [(picks.depth_m - reach_m).min(), (picks.depth_m + reach_m).max()]
        first, last = np.searchsorted(self.current.depth_m, ends_m)
        distance_m, nearest = KDTree(self.traces[first:last] * _RMS).query(traces * _RMS)
        return np.where(distance_m <= reach_m, first + nearest, -1)
