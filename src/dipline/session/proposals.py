"""Which predictions are on offer, and which the interpreter has already answered."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from dipline.edits import Edit
from dipline.edits.project_wide import in_classes
from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.picks import Picks, Status
from dipline.picks.placing import traces_of
from dipline.picks.table import NO_PREDICTION
from dipline.project import Contents, Run
from dipline.session.twins import NO_TWIN, may_have_twin, nearest_twins


class Proposals:
    """The runs of a project under its present geometry and classes.

    Make a new one when either of those changes, or a blind interval, or when a run begins.

    A prediction is `current` until a later run reaches its depth or predicts its twin. A pick answers the prediction
    it came from. It also answers its twin in a later run, so that no verdict is asked for twice.
    """

    current: Picks
    """By depth, without those in unfinished blind intervals."""
    traces: Floats
    strong: Bools
    """Which of the current predictions reach the threshold of their run."""
    trained_m: Floats
    """Where the current predictions come from a model that had learned those depths."""
    fair_m: Floats
    """The other depths that a model has run on. Only there is it scored."""

    def __init__(self, contents: Contents, runs: Sequence[Run] | None = None) -> None:
        """`runs` are the project's runs on its present geometry, if the caller has them already."""
        geometry = contents.work.geometry
        self._step_m = geometry.step_m
        self.blind_m = geometry.depth_at(contents.records.blind_rows)
        self.finished_blind = [snapshot.on(geometry) for snapshot in contents.blind]
        # Padded, so that rounding under a corrected geometry leaves no sliver of an interval hidden.
        finished_m = intervals.union(*(done.spans_m + np.array([-1e-6, 1e-6]) for done in self.finished_blind))
        self.hidden_m = intervals.subtract(self.blind_m, finished_m)

        self.runs = [run.on(geometry) for run in contents.runs] if runs is None else runs
        self.every = in_classes(Picks.join([run.picks for run in self.runs]), contents.work.classes)
        """The predictions of all runs, in order of id."""
        self._every_trace = traces_of(self.every)
        self._latest = np.ones(len(self.every), bool)
        first = 0
        for run in self.runs:
            self._supersede(first, run.spans_m, self._every_trace[first : first + len(run.picks)])
            first += len(run.picks)
        self._arrange()
        self._answers = self._link(contents.work.picks)

    def extended(self, contents: Contents, latest: Run) -> "Proposals":
        """After the latest run has grown. Only the picks near what is new look for their twins again."""
        had, grown = len(self.runs[-1].picks), copy(self)
        new = in_classes(latest.picks[had:], contents.work.classes)
        grown.runs = [*self.runs[:-1], latest]
        grown.every = Picks.join([self.every, new])
        grown._every_trace = np.concatenate([self._every_trace, traces_of(new)])
        grown._latest = np.append(self._latest, np.ones(len(new), bool))
        grown._supersede(len(self.every) - had, latest.spans_m, traces_of(new))
        grown._arrange()

        gone = self._latest & ~grown._latest[: len(self.every)]
        changed_m = np.sort(np.append(self.every.depth_m[gone], new.depth_m))
        picks = contents.work.picks
        origins = self.every.id[may_have_twin(self._every_trace, changed_m, self._step_m)]
        near = may_have_twin(traces_of(picks), changed_m, self._step_m) | np.isin(picks.prediction_id, origins)
        affected = picks[np.flatnonzero(near)]
        grown.update(Edit("", removed=affected, added=affected))
        return grown

    def update(self, change: Edit) -> Floats:
        """Follow a change of picks, and return the depths of the predictions that it touches."""
        stale, fresh = np.isin(self._answers[0], change.removed.id), self._link(change.added)
        touched = np.append(self._answers[1, stale], fresh[1])
        self._answers = np.hstack([self._answers.compress(~stale, 1) if stale.any() else self._answers, fresh])
        return self.every.depth_m[touched]

    @property
    def answers(self) -> tuple[Ints, Ints]:
        """The ids of picks, and beside each the id of a current prediction that it answers."""
        return self._answers[0], self.every.id[self._answers[1]]

    @property
    def answered(self) -> Bools:
        return self._among_current(self._answers[1])

    @property
    def judged(self) -> Bools:
        """Answered, and not by thinning out, which is no judgement of the model."""
        return self._among_current(self._answers[1][self._answers[2] != Status.THINNED.value])

    def answerers(self, prediction_ids: Ints) -> Ints:
        """The ids of the picks that answer any of these predictions."""
        pick_ids, answered_ids = self.answers
        return pick_ids[np.isin(answered_ids, prediction_ids)]

    def twins(self, picks: Picks) -> Ints:
        """The rows of the current predictions that are the same features as these picks."""
        rows = nearest_twins(traces_of(picks), self.traces, self._step_m)
        return rows[rows != NO_TWIN]

    def _supersede(self, count: int, spans_m: Floats, traces: Floats) -> None:
        """Retire those of the first `count` predictions that lie in a later run's spans, or have a twin in it."""
        self._latest[:count] &= ~intervals.contains(spans_m, self.every.depth_m[:count])
        rows = np.flatnonzero(self._latest[:count])
        twins = nearest_twins(self._every_trace[rows], traces[np.argsort(traces[:, 0])], self._step_m)
        self._latest[rows[twins != NO_TWIN]] = False

    def _arrange(self) -> None:
        depth_m = self.every.depth_m
        rows = np.flatnonzero(self._latest & ~intervals.contains(self.hidden_m, depth_m))
        self._current_rows = rows = rows[np.argsort(depth_m[rows], kind="stable")]
        self._current_row_of = np.full(len(self.every), -1)
        self._current_row_of[rows] = np.arange(len(rows))
        self.current, self.traces = self.every[rows], self._every_trace.take(rows, 0)
        thresholds = np.repeat([run.threshold for run in self.runs], [len(run.picks) for run in self.runs])
        self.strong = self.current.confidence >= thresholds[rows]
        self.covered_m = intervals.union(*(run.spans_m for run in self.runs))
        self.trained_m = intervals.union()
        for run in self.runs:
            learned_m = intervals.intersect(run.trained_m, run.spans_m)
            self.trained_m = intervals.union(intervals.subtract(self.trained_m, run.spans_m), learned_m)
        self.fair_m = intervals.subtract(self.covered_m, self.trained_m)

    def _among_current(self, every_rows: Ints) -> Bools:
        among = np.zeros(len(self.every), bool)
        among[every_rows] = True
        return among[self._current_rows]

    def _link(self, picks: Picks) -> Ints:
        """[3, answers]: the pick's id, the row in `every` of a current prediction, and the pick's status."""
        if not len(self.current) or not len(picks):
            return np.empty((3, 0), np.int64)
        from_model = picks.prediction_id != NO_PREDICTION
        origin = np.searchsorted(self.every.id, picks.prediction_id)
        own = from_model & (self._current_row_of[origin] >= 0)
        rows, predictions = np.flatnonzero(own), origin[own]
        if not own.all():
            # A corrected pick stands both for where it is now and for what the model had said.
            loose, superseded = np.flatnonzero(~own), np.flatnonzero(from_model & ~own)
            seekers = np.append(loose, superseded)
            shapes = np.concatenate([traces_of(picks[loose]), self._every_trace[origin[superseded]]])
            twins = nearest_twins(shapes, self.traces, self._step_m)
            # A pick made blind could not see the prediction, although that came first.
            blind = intervals.contains(self.blind_m, picks.depth_m[seekers])
            unseen = (twins != NO_TWIN) & (blind | (picks.id[seekers] < self.current.id[twins]))
            rows = np.append(rows, seekers[unseen])
            predictions = np.append(predictions, self._current_rows[twins[unseen]])
        return np.stack([picks.id[rows], predictions, picks.status[rows]])
