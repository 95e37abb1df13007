"""What a score of a project counts. The panel, the report, `score`, the gate and training all ask `what_counts`."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats
from dipline.picks import Picks, Status
from dipline.picks.classes import NEUTRAL_NAMES, own_names, renamed
from dipline.progress import Progress, no_progress
from dipline.scoring import Metrics, Planes, Tolerance, compute_metrics
from dipline.scoring.result import count_in_bulk
from dipline.scoring.thinned import without_thinned
from dipline.well import PlacedProject, WellImage
from dipline.well.references import PlacedReference

# A verdict shows that the interpreter has looked about this far up and down the hole.
_LOOKED_AT_M = 0.5


class Comparison(Enum):
    ASSISTED = "Model against me (assisted)"
    BLIND = "Model against me (blind)"
    ME_REFERENCE = "Me against the reference"
    MODEL_REFERENCE = "Model against the reference"


@dataclass(frozen=True, eq=False)
class CountedPicks:
    """A table in order of depth, and which of its rows count."""

    table: Picks
    counted: Bools

    @classmethod
    def whole(cls, table: Picks) -> "CountedPicks":
        return cls(table, np.ones(len(table), bool))

    @cached_property
    def picks(self) -> Picks:
        return self.table.where(self.counted)

    @cached_property
    def planes(self) -> Planes:
        return Planes.of(self.table, "apparent")[np.flatnonzero(self.counted)]

    def only(self, rows: Bools) -> "CountedPicks":
        """The same table, in which no other rows than these count."""
        return CountedPicks(self.table, self.counted & rows)

    def within(self, spans_m: Floats) -> "CountedPicks":
        return self.only(intervals.contains_sorted(spans_m, self.table.depth_m))


@dataclass(frozen=True, eq=False)
class ScoredPicks:
    """A comparison at one moment. It never changes, so another thread may work on it.

    `candidates` are scored against `truth`. One that misses the truth but pairs with a `thinned` bed is excused.
    All lie within `allowed_m`, and the truth is complete within `complete_m`.
    `predictions` are the candidates at every confidence, where they are a run's and all of them count.
    """

    comparison: Comparison
    candidates: CountedPicks
    truth: CountedPicks
    thinned: CountedPicks
    allowed_m: Floats
    complete_m: Floats
    predictions: CountedPicks | None = None

    @cached_property
    def spans_m(self) -> Floats:
        """The scored depths, along which chance is measured."""
        depth_m = np.concatenate([self.candidates.planes.depth_m, self.truth.planes.depth_m])
        looked_at_m = depth_m[:, None] + np.array([-_LOOKED_AT_M, _LOOKED_AT_M])
        return intervals.intersect(intervals.union(self.complete_m, looked_at_m), self.allowed_m)

    @property
    def truth_and_thinned(self) -> Picks:
        """The reference table for `dipline.score`, which knows thinned beds by their status."""
        return Picks.join([self.truth.picks, self.thinned.picks])

    @cached_property
    def accepted_in_bulk(self) -> int | None:
        """How many picks of the truth were accepted in bulk, or None if their origins are not known."""
        return count_in_bulk(self.truth.table.origin[self.truth.counted])

    def unexcused(self, rule: Tolerance) -> Planes:
        """The candidates that count under a hit rule."""
        return without_thinned(self.candidates.planes, self.truth.planes, self.thinned.planes, rule)

    def metrics(self, rule: Tolerance, progress: Progress = no_progress) -> Metrics:
        """The score under a hit rule."""
        metrics = compute_metrics(self.unexcused(rule), self.truth.planes, rule, self.spans_m, progress)
        return replace(metrics, accepted_in_bulk=self.accepted_in_bulk)

    def within(self, spans_m: Floats) -> "ScoredPicks":
        """The same comparison, over those of its depths that are in `spans_m`."""
        allowed_m = intervals.intersect(self.allowed_m, spans_m)
        return replace(
            self,
            candidates=self.candidates.within(allowed_m),
            truth=self.truth.within(allowed_m),
            thinned=self.thinned.within(allowed_m),
            allowed_m=allowed_m,
            predictions=None if self.predictions is None else self.predictions.within(allowed_m),
        )


def available(placed: PlacedProject, reference: PlacedReference | None) -> list[Comparison]:
    """The comparisons that a project has both sides for."""
    comparisons = [Comparison.ASSISTED]
    if len(placed.blind_m):
        comparisons.append(Comparison.BLIND)
    if reference is not None:
        comparisons += [Comparison.ME_REFERENCE, Comparison.MODEL_REFERENCE]
    return comparisons


def what_counts(
    placed: PlacedProject,
    comparison: Comparison,
    reference: PlacedReference | None = None,
    *,
    candidates: Picks | None = None,
    on: WellImage | None = None,
    while_reviewing: bool = False,
) -> ScoredPicks:
    """The candidates, the truth, the excused beds and the depths of a comparison.

    The interpretation counts only where it is marked as reviewed. `while_reviewing` it counts everywhere, and a
    proposal counts once it has a verdict. Other `candidates`, such as a new model's picks, may stand in for the
    project's runs. If those or the reference are not on the project's first image, `on` says which they are on.
    """
    if candidates is None:
        candidate_side = CountedPicks(placed.proposals.current, placed.proposals.above_threshold)
        run_m = placed.proposals.untrained_m
    else:
        by_depth = candidates.by_depth()
        candidate_side = CountedPicks(by_depth, by_depth.standing)
        run_m = intervals.EVERYWHERE
    finished_m = intervals.EVERYWHERE if while_reviewing else placed.reviewed_m

    if comparison is Comparison.BLIND:
        # Only what was fixed before the reveal counts, so that no later edit or poor-image mark can move the score.
        picks, blind_m = _fixed_at_reveal(placed)
        truth, thinned = _interpreted_and_thinned(placed, _in_own_names(placed, picks), on)
        allowed_m = complete_m = intervals.intersect(blind_m, run_m)
    elif comparison is Comparison.ASSISTED:
        truth, thinned = _interpreted_and_thinned(placed, placed.picks, on)
        if while_reviewing:
            candidate_side = candidate_side.only(placed.proposals.has_verdict)
        allowed_m = _without(intervals.intersect(finished_m, run_m), placed.poor_m, placed.blind_m)
        complete_m = placed.reviewed_m
    else:
        assert reference is not None
        truth = CountedPicks.whole(_in_own_names(placed, reference.picks))
        thinned = CountedPicks.whole(reference.thinned)
        if comparison is Comparison.ME_REFERENCE:
            candidate_side, _ = _interpreted_and_thinned(placed, placed.picks, on)
            # Where a reference was adopted, the interpretation would be scored against itself.
            own_m = _without(finished_m, placed.adopted_m)
        else:
            own_m = run_m
        shared_m = intervals.intersect(reference.spans_m, own_m)
        allowed_m = complete_m = _without(shared_m, placed.poor_m, placed.hidden_m)

    every_confidence = comparison in (Comparison.BLIND, Comparison.MODEL_REFERENCE)
    predictions = CountedPicks.whole(candidate_side.table) if every_confidence else None
    scored = ScoredPicks(comparison, candidate_side, truth, thinned, intervals.EVERYWHERE, complete_m, predictions)
    return scored.within(allowed_m)


def _in_own_names(placed: PlacedProject, picks: Picks) -> Picks:
    """Picks that a renaming of standard classes did not reach, under the names that those now have."""
    names = own_names(placed.project.interpretation.classes)
    names |= {neutral: names[name] for name, neutral in NEUTRAL_NAMES.items() if name in names}
    return picks.changed(class_name=renamed(picks.class_name, names)) if names else picks


def _without(spans_m: Floats, *left_out_m: Floats) -> Floats:
    """The spans less some intervals and their very edges. A proposal on such an edge is hidden, as one inside is."""
    return intervals.subtract(spans_m, intervals.widened(intervals.union(*left_out_m)))


def _fixed_at_reveal(placed: PlacedProject) -> tuple[Picks, Floats]:
    """The picks of the finished blind intervals by depth, and the depths in which they are complete."""
    frames = placed.frames
    picks, scored_m = [], intervals.union()
    for finished in placed.project.finished_blind:
        own = frames.place(finished.picks, frames.first)
        # A pick on the edge between two intervals was fixed with both.
        picks.append(own.where(~intervals.contains(scored_m, own.depth_m)))
        # The edge of poor image counts here: picks on it were fixed, and a prediction needs no verdict.
        own_m = intervals.subtract(frames.depths_m(finished.spans), frames.depths_m(finished.poor))
        scored_m = intervals.union(scored_m, own_m)
    return Picks.join(picks).by_depth(), scored_m


def _interpreted_and_thinned(
    placed: PlacedProject, picks: Picks, on: WellImage | None
) -> tuple[CountedPicks, CountedPicks]:
    """Those of the project's picks that stand and those that were thinned out, as the image `on` shows them."""
    first = placed.frames.first
    picks = placed.frames.carry(picks, first, on or first)
    return CountedPicks(picks, picks.interpreted), CountedPicks(picks, picks.status == Status.THINNED.value)
