"""The score of a comparison after each edit, and which picks made it."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Ints
from dipline.scoring import DEFAULT_RULES, Counts, LiveMatch, Planes, Tolerance
from dipline.session.comparison import Comparison, Sides
from dipline.session.session import Session

DEPTH_RULES = DEFAULT_RULES[:2]
STARTING_TOLERANCE = DEFAULT_RULES[2]


class Outcome(IntEnum):
    UNSCORED = 0
    HIT = 1
    FALSE = 2
    MISS = 3


@dataclass(frozen=True, eq=False)
class LiveScore:
    """`counts` holds the dials' rule and the two depth rules, less any that `problem` says cannot be applied."""

    sides: Sides
    tolerance: Tolerance
    counts: dict[Tolerance, Counts]
    pairs: tuple[Ints, Ints] | None
    problem: str = ""

    def planes_of(self, outcome: Outcome) -> Planes:
        """Hits and false picks are candidates; misses are on the reference side."""
        return self._by_outcome[outcome]

    @cached_property
    def _by_outcome(self) -> dict[Outcome, Planes]:
        candidates, references = self.sides.candidates.planes, self.sides.references.planes
        if self.pairs is None:
            return dict.fromkeys(Outcome, candidates[:0])
        hit, found = np.isin(candidates.id, self.pairs[0]), np.isin(references.id, self.pairs[1])
        return {Outcome.HIT: candidates[hit], Outcome.FALSE: candidates[~hit], Outcome.MISS: references[~found]}

    def row_outcomes(self, session: Session) -> Ints:
        """How each of the session's rows came out. A pick dragged out of tolerance shows as the miss that it is."""
        by_id = np.zeros(session.document.records.next_id, np.int8)
        if self.pairs is not None:
            comparison = self.sides.comparison
            by_id[self.sides.candidates.planes.id], by_id[self.pairs[0]] = Outcome.FALSE, Outcome.HIT
            if comparison is not Comparison.ME_REFERENCE:
                pick_ids, prediction_ids = session.proposals.answers
                of_twin = by_id[prediction_ids]
                for outcome in (Outcome.FALSE, Outcome.HIT):
                    by_id[pick_ids[of_twin == outcome.value]] = outcome
            if comparison in (Comparison.ASSISTED, Comparison.BLIND):
                by_id[self.sides.references.planes.id], by_id[self.pairs[1]] = Outcome.MISS, Outcome.HIT
        return by_id[session.rows.id].astype(np.int64)


class Scorer:
    """Keeps a live match for each rule in use. Call it from one thread at a time."""

    def __init__(self) -> None:
        self._matches: dict[Tolerance, LiveMatch] = {}

    def score(self, sides: Sides, tolerance: Tolerance) -> LiveScore:
        self._matches = {rule: self._matches.get(rule) or LiveMatch(rule) for rule in (tolerance, *DEPTH_RULES)}
        counts, problem = {}, ""
        for rule, live in self._matches.items():
            try:
                live.update(sides.candidates.planes, sides.references.planes)
            except DiplineError as error:
                problem = problem or _in_window_words(error, sides, rule)
            else:
                counts[rule] = live.counts
        pairs = self._matches[tolerance].pairs if tolerance in counts else None
        return LiveScore(sides, tolerance, counts, pairs, problem)


def _in_window_words(error: DiplineError, sides: Sides, rule: Tolerance) -> str:
    if unknown := int(sides.references.planes.unjudgeable(rule).sum()):
        return (
            f"{unknown:,} reference picks have no apparent dip. Give the log's orientation under File ▸ Geometry, "
            "or turn off the dip and azimuth dials."
        )
    return str(error)
