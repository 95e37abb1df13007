"""What the live score compares: which picks stand on each side, and over what depths."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats
from dipline.picks import Picks
from dipline.scoring import Planes
from dipline.session.proposals import Proposals
from dipline.session.session import Session

# A verdict shows that the interpreter has looked about this far up and down the hole.
_LOOKED_AT_M = 0.5
_EVERYWHERE_M = intervals.complement(intervals.union())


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

    @cached_property
    def picks(self) -> Picks:
        return self.table[self.counted]

    @cached_property
    def planes(self) -> Planes:
        return Planes.of(self.table, "apparent")[np.flatnonzero(self.counted)]


@dataclass(frozen=True, eq=False)
class Sides:
    """A comparison at one moment, on apparent angles. It never changes, so another thread may work on it.

    `predictions` is the candidate side at every confidence, where the candidates are a model's and all of them count.
    """

    comparison: Comparison
    candidates: Side
    references: Side
    allowed_m: Floats
    complete_m: Floats
    predictions: Side | None = None

    @cached_property
    def spans_m(self) -> Floats:
        """The scored depths, along which chance is measured."""
        depth_m = np.concatenate([self.candidates.planes.depth_m, self.references.planes.depth_m])
        looked_at_m = depth_m[:, None] + np.array([-_LOOKED_AT_M, _LOOKED_AT_M])
        return intervals.intersect(intervals.union(self.complete_m, looked_at_m), self.allowed_m)


def available(session: Session) -> list[Comparison]:
    has = {
        Comparison.ASSISTED: True,
        Comparison.BLIND: len(session.proposals.blind_m) > 0,
        Comparison.ME_REFERENCE: session.reference is not None,
        Comparison.MODEL_REFERENCE: session.reference is not None,
    }
    return [comparison for comparison in Comparison if has[comparison]]


def sides_of(session: Session, comparison: Comparison, signed: bool = False) -> Sides:
    """A signed score counts the interpretation only where it is finished."""
    proposals, work = session.proposals, session.work
    model, mine = Side(proposals.current, proposals.strong), Side(session.rows, session.rows.interpreted)
    finished_m = work.reviewed_m if signed else _EVERYWHERE_M
    if comparison is Comparison.ASSISTED:
        allowed_m = intervals.subtract(intervals.intersect(proposals.fair_m, finished_m), proposals.blind_m)
        # Reviewed depths are complete, so what a later run adds there is false until the interpreter says otherwise.
        judged = Side(model.table, model.counted & (proposals.judged | (~proposals.answered & signed)))
        return _sides(comparison, judged, mine, intervals.subtract(allowed_m, work.poor_m), work.reviewed_m)
    if comparison is Comparison.BLIND:
        return _blind_sides(proposals)
    assert session.reference is not None
    references, allowed_m = _whole(session.reference.picks), intervals.subtract(session.reference.spans_m, work.poor_m)
    if comparison is Comparison.ME_REFERENCE:
        allowed_m = intervals.intersect(allowed_m, finished_m)
        return _sides(comparison, mine, references, allowed_m, allowed_m)
    allowed_m = intervals.intersect(allowed_m, proposals.fair_m)
    return _sides(comparison, model, references, allowed_m, allowed_m, _whole(model.table))


def _blind_sides(proposals: Proposals) -> Sides:
    """Only what was fixed before the reveal counts, so that no later edit or poor-image mark can move the score."""
    blind = Picks.join([done.picks for done in proposals.finished_blind]).by_depth()
    scored_m = intervals.union(*(done.scored_m for done in proposals.finished_blind))
    allowed_m = intervals.intersect(scored_m, proposals.fair_m)
    counted = np.ones(len(proposals.current), bool)
    counted[proposals.twins(Picks.join([done.thinned for done in proposals.finished_blind]))] = False
    counted[proposals.twins(blind)] = True
    model, every = Side(proposals.current, counted & proposals.strong), Side(proposals.current, counted)
    return _sides(Comparison.BLIND, model, _whole(blind), allowed_m, allowed_m, every)


def _whole(table: Picks) -> Side:
    return Side(table, np.ones(len(table), bool))


def _sides(
    comparison: Comparison,
    candidates: Side,
    references: Side,
    allowed_m: Floats,
    complete_m: Floats,
    predictions: Side | None = None,
) -> Sides:
    def within(side: Side) -> Side:
        return Side(side.table, side.counted & _contains(allowed_m, side.table.depth_m))

    every = None if predictions is None else within(predictions)
    return Sides(comparison, within(candidates), within(references), allowed_m, complete_m, every)


def _contains(spans_m: Floats, sorted_m: Floats) -> Bools:
    """`intervals.contains` for sorted depths, which need a search only for each end of a span."""
    ends = np.column_stack(
        [sorted_m.searchsorted(spans_m[:, 0], "left"), sorted_m.searchsorted(spans_m[:, 1], "right")]
    )
    lengths = np.diff(ends.ravel(), prepend=0, append=len(sorted_m))
    return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)
