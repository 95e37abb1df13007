"""Which predictions are on offer, which a blind interval hides, and which already have a verdict."""

from copy import copy

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.picks import Picks
from dipline.picks.classes import renamed
from dipline.picks.placing import traces_of
from dipline.well.classes import in_classes, opposite_classes
from dipline.well.pixels import PixelPicks
from dipline.well.project import Project, Run
from dipline.well.same_feature import NO_ROW, reaches_any, same_feature_rows

_NO_IDS: Ints = np.empty(0, np.int64)


def predictions_of(project: Project, run: Run, first_row: int = 0) -> PixelPicks:
    """A run's predictions in the project's classes. Dark and bright change places if its image has been inverted."""
    predictions = in_classes(run.predictions.take(slice(first_row, None)), project.interpretation.classes)
    if run.high_is == project.frames[run.image_id].high_is:
        return predictions
    opposites = opposite_classes(project.interpretation.classes)
    return predictions.changed(class_name=renamed(predictions.class_name, opposites))


class Proposals:
    """The predictions of a project's runs, as its first image shows them.

    A prediction is current until a later run reaches its depth or predicts the same feature. It is reviewed by the
    pick that came from it, and by any other pick of the same feature, so that no verdict is asked for twice.
    Make a new one when an image, a class or a blind interval changes, and when a run begins.
    """

    in_pixels: PixelPicks
    """The predictions of all runs, in order of id."""
    all_predictions: Picks
    """The same predictions as planes."""
    current: Picks
    """By depth, without those in unfinished blind intervals."""
    above_threshold: Bools
    """Which of the current predictions reach the threshold of their run."""
    covered_m: Floats
    """The depths that a model has run on."""
    trained_m: Floats
    """Where the current predictions come from a model that had learned those depths."""
    untrained_m: Floats
    """The other covered depths. Only there is the model scored."""

    def __init__(self, project: Project, picks: Picks, hidden_m: Floats) -> None:
        """`picks` are the project's own, on its first image. `hidden_m` are the unfinished blind intervals."""
        self._frames, self._hidden_m = project.frames, hidden_m
        self.runs = project.runs_in_use
        self._step_m = max((self._frames[run.image_id].frame.step_m for run in self.runs), default=0.0)
        self.in_pixels = PixelPicks.join([predictions_of(project, run) for run in self.runs])
        self.all_predictions = self._frames.place(self.in_pixels, self._frames.first)
        self._all_traces = traces_of(self.all_predictions)
        self._latest = np.ones(len(self.all_predictions), bool)
        earlier = 0
        for run in self.runs:
            self._supersede(earlier, run, self._all_traces[earlier : earlier + len(run.predictions)])
            earlier += len(run.predictions)
        self._find_current()
        self._reviewer_ids, self._reviewed_rows = self._link(picks)

    def extended(self, project: Project, picks: Picks) -> "Proposals":
        """The proposals after the latest run has grown. Only the picks near what is new are linked again."""
        had, run = len(self.runs[-1].predictions), project.runs[-1]
        new_in_pixels = predictions_of(project, run, had)
        new = self._frames.place(new_in_pixels, self._frames.first)
        grown = copy(self)
        grown.runs = [*self.runs[:-1], run]
        grown.in_pixels = PixelPicks.join([self.in_pixels, new_in_pixels])
        grown.all_predictions = Picks.join([self.all_predictions, new])
        grown._all_traces = np.concatenate([self._all_traces, traces_of(new)])
        grown._latest = np.append(self._latest, np.ones(len(new), bool))
        grown._supersede(len(self.all_predictions) - had, run, traces_of(new))
        grown._find_current()

        gone = self._latest & ~grown._latest[: len(self.all_predictions)]
        changed_m = np.sort(np.append(self.all_predictions.depth_m[gone], new.depth_m))
        predicted_near = self.all_predictions.id[reaches_any(self._all_traces, changed_m, self._step_m)]
        near = reaches_any(traces_of(picks), changed_m, self._step_m) | np.isin(picks.id, predicted_near)
        grown.update(picks.id[near], picks.where(near))
        return grown

    def update(self, removed_ids: Ints, added: Picks) -> Floats:
        """Follow a change of picks, and return the depths of the predictions that it touches."""
        stale = np.isin(self._reviewer_ids, removed_ids)
        reviewer_ids, reviewed_rows = self._link(added)
        touched = np.append(self._reviewed_rows[stale], reviewed_rows)
        self._reviewer_ids = np.append(self._reviewer_ids[~stale], reviewer_ids)
        self._reviewed_rows = np.append(self._reviewed_rows[~stale], reviewed_rows)
        return self.all_predictions.depth_m[touched]

    @property
    def reviews(self) -> tuple[Ints, Ints]:
        """The ids of picks, and beside each the id of a current prediction that it reviews."""
        return self._reviewer_ids, self.all_predictions.id[self._reviewed_rows]

    @property
    def has_verdict(self) -> Bools:
        """Which of the current predictions a pick has reviewed."""
        reviewed = np.zeros(len(self.all_predictions), bool)
        reviewed[self._reviewed_rows] = True
        return reviewed[self._current_rows]

    def reviewers_of(self, prediction_ids: Ints) -> Ints:
        """The ids of the picks that review any of these predictions."""
        pick_ids, reviewed_ids = self.reviews
        return pick_ids[np.isin(reviewed_ids, prediction_ids)]

    def same_features(self, picks: Picks) -> Ints:
        """The ids of the current predictions that are the same features as these picks, on the first image."""
        rows = same_feature_rows(traces_of(picks), self._current_traces, self._step_m)
        return self.current.id[rows[rows != NO_ROW]]

    def _supersede(self, count: int, run: Run, traces: Floats) -> None:
        """Retire those of the first `count` predictions that a later run has covered, or has among its `traces`."""
        covered_m = self._frames.depths_m({run.image_id: run.rows})
        self._latest[:count] &= ~intervals.contains(covered_m, self.all_predictions.depth_m[:count])
        rows = np.flatnonzero(self._latest[:count])
        again = same_feature_rows(self._all_traces[rows], traces[np.argsort(traces[:, 0])], self._step_m)
        self._latest[rows[again != NO_ROW]] = False

    def _find_current(self) -> None:
        """Keep the latest predictions outside unfinished blind intervals, and work out the depths covered."""
        depth_m = self.all_predictions.depth_m
        rows = np.flatnonzero(self._latest & ~intervals.contains(self._hidden_m, depth_m))
        self._current_rows = rows = rows[np.argsort(depth_m[rows], kind="stable")]
        self._is_current = np.zeros(len(self.all_predictions), bool)
        self._is_current[rows] = True
        self.current, self._current_traces = self.all_predictions[rows], self._all_traces.take(rows, 0)
        thresholds = np.repeat([run.threshold for run in self.runs], [len(run.predictions) for run in self.runs])
        self.above_threshold = self.current.confidence >= thresholds[rows]
        self.covered_m = self.untrained_m = intervals.union()
        for run in self.runs:
            run_m = self._frames.depths_m({run.image_id: run.rows})
            new_m = intervals.subtract(run_m, self._frames.depths_m({run.image_id: run.trained_rows}))
            self.covered_m = intervals.union(self.covered_m, run_m)
            self.untrained_m = intervals.union(intervals.subtract(self.untrained_m, run_m), new_m)
        self.trained_m = intervals.subtract(self.covered_m, self.untrained_m)

    def _link(self, picks: Picks) -> tuple[Ints, Ints]:
        """The ids of picks, and beside each the row in `all_predictions` of a current prediction that it reviews."""
        if not len(self.current) or not len(picks):
            return _NO_IDS, _NO_IDS
        own_row = np.searchsorted(self.all_predictions.id, picks.id).clip(max=len(self.all_predictions) - 1)
        predicted = self.all_predictions.id[own_row] == picks.id
        is_current = predicted & self._is_current[own_row]
        if is_current.all():
            return picks.id, own_row
        # A pick whose prediction has been superseded stands both for where it is now and for what the model had said.
        others, superseded = ~is_current, predicted & ~is_current
        seeker_ids = np.append(picks.id[others], picks.id[superseded])
        traces = np.concatenate([traces_of(picks.where(others)), self._all_traces[own_row[superseded]]])
        rows = same_feature_rows(traces, self._current_traces, self._step_m)
        found = rows != NO_ROW
        reviewer_ids = np.append(picks.id[is_current], seeker_ids[found])
        return reviewer_ids, np.append(own_row[is_current], self._current_rows[rows[found]])
