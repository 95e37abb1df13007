"""What a score of a project counts. The panel, the report, `score`, the gate and training all ask `what_counts`."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats
from dipline.picks import Picks, Status
from dipline.scoring import Planes, Tolerance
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
class Side:
    """The rows that count, of a table that is in order of depth."""

    table: Picks
    counted: Bools

    @classmethod
    def whole(cls, table: Picks) -> "Side":
        return cls(table, np.ones(len(table), bool))

    @cached_property
    def picks(self) -> Picks:
        return self.table.where(self.counted)

    @cached_property
    def planes(self) -> Planes:
        return Planes.of(self.table, "apparent")[np.flatnonzero(self.counted)]

    def within(self, spans_m: Floats) -> "Side":
        return Side(self.table, self.counted & intervals.contains_sorted(spans_m, self.table.depth_m))


@dataclass(frozen=True, eq=False)
class ScoredPicks:
    """A comparison at one moment. It never changes, so another thread may work on it.

    `candidates` are scored against `truth`. One that misses the truth but pairs with a `thinned` bed is excused.
    All lie within `allowed_m`, and the truth is complete within `complete_m`.
    `predictions` are the candidates at every confidence, where they are a run's and all of them count.
    """

    comparison: Comparison
    candidates: Side
    truth: Side
    thinned: Side
    allowed_m: Floats
    complete_m: Floats
    predictions: Side | None = None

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

    def unexcused(self, rule: Tolerance) -> Planes:
        """The candidates that count under a hit rule."""
        return without_thinned(self.candidates.planes, self.truth.planes, self.thinned.planes, rule)

    def within(self, spans_m: Floats) -> "ScoredPicks":
        """The same comparison, over those of its depths that are in `spans_m`."""
        allowed_m = intervals.intersect(self.allowed_m, spans_m)
        sides = {name: side.within(allowed_m) for name, side in vars(self).items() if isinstance(side, Side)}
        return replace(self, allowed_m=allowed_m, **sides)  # type: ignore[arg-type]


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
    proposals = placed.proposals
    if candidates is None:
        model, run_m = Side(proposals.current, proposals.strong), proposals.fair_m
    else:
        model, run_m = Side.whole(candidates.by_depth()), intervals.EVERYWHERE
    finished_m = intervals.subtract(intervals.EVERYWHERE, placed.poor_m) if while_reviewing else placed.reviewed_m

    if comparison is Comparison.BLIND:
        # Only what was fixed before the reveal counts, so that no later edit or poor-image mark can move the score.
        picks, blind_m = _fixed_at_reveal(placed)
        truth, thinned = _interpreted_and_thinned(placed, picks, on)
        allowed_m = complete_m = intervals.intersect(blind_m, run_m)
    elif comparison is Comparison.ASSISTED:
        truth, thinned = _interpreted_and_thinned(placed, placed.picks, on)
        if while_reviewing:
            model = Side(model.table, model.counted & proposals.reviewed)
        # A pick on the very edge of a blind interval was made blind.
        assisted_m = intervals.subtract(finished_m, intervals.widened(placed.blind_m))
        allowed_m, complete_m = intervals.intersect(assisted_m, run_m), placed.reviewed_m
    else:
        assert reference is not None
        truth, thinned = Side.whole(reference.picks), Side.whole(reference.thinned)
        if comparison is Comparison.ME_REFERENCE:
            model, _ = _interpreted_and_thinned(placed, placed.picks, on)
            # Where a reference was adopted, the interpretation would be scored against itself.
            own_m = intervals.subtract(finished_m, intervals.widened(placed.adopted_m))
        else:
            own_m = intervals.subtract(run_m, placed.poor_m)
        allowed_m = complete_m = intervals.intersect(reference.spans_m, own_m)

    every_confidence = comparison in (Comparison.BLIND, Comparison.MODEL_REFERENCE)
    predictions = Side.whole(model.table) if every_confidence else None
    scored = ScoredPicks(comparison, model, truth, thinned, intervals.EVERYWHERE, complete_m, predictions)
    return scored.within(allowed_m)


def _fixed_at_reveal(placed: PlacedProject) -> tuple[Picks, Floats]:
    """The picks of the finished blind intervals by depth, and the depths that they speak for."""
    frames, finished = placed.frames, placed.project.finished_blind
    picks = Picks.join([frames.place(done.picks, frames.first) for done in finished])
    scored_m = (intervals.subtract(frames.depths_m(done.spans), frames.depths_m(done.poor)) for done in finished)
    return picks.by_depth(), intervals.union(*scored_m)


def _interpreted_and_thinned(placed: PlacedProject, picks: Picks, on: WellImage | None) -> tuple[Side, Side]:
    first = placed.frames.first
    picks = placed.frames.carry(picks, first, on or first)
    return Side(picks, picks.interpreted), Side(picks, picks.status == Status.THINNED.value)
