"""The score of a comparison after each edit, and which picks made it."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from dipline.errors import DiplineError
from dipline.evaluation.comparison import Comparison, CountedPicks, ScoredPicks
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.scoring import DEFAULT_RULES, Counts, LiveMatch, Planes, Tolerance
from dipline.scoring.thinned import with_thinned
from dipline.well import PlacedProject

DEPTH_RULES = DEFAULT_RULES[:2]
STARTING_TOLERANCE = DEFAULT_RULES[2]


class Outcome(IntEnum):
    """How a pick came out in a score."""

    UNSCORED = 0
    HIT = 1
    FALSE = 2
    MISS = 3


@dataclass(frozen=True, eq=False)
class LiveScore:
    """`counts` holds the dials' rule and the two depth rules, less any that `problem` says cannot be applied.

    `pairs` are the candidate ids and the truth ids of the hits, and `excused_ids` the candidates that do not count.
    Both are under `tolerance`.
    """

    scored: ScoredPicks
    tolerance: Tolerance
    counts: dict[Tolerance, Counts]
    pairs: tuple[Ints, Ints] | None
    excused_ids: Ints
    problem: str = ""

    @cached_property
    def candidates(self) -> CountedPicks:
        """The candidates that count under `tolerance`."""
        every = self.scored.candidates
        if not len(self.excused_ids):
            return every
        return every.only(~np.isin(every.table.id, self.excused_ids))

    def planes_of(self, outcome: Outcome) -> Planes:
        """The hits or the false picks among the candidates, or the misses among the truth."""
        side, rows = self._by_outcome[outcome]
        return side[rows]

    def depths_of(self, outcome: Outcome) -> Floats:
        """The depths of `planes_of`, which rise. It is quick enough for every frame."""
        return self._depths_m[outcome]

    def ids_of(self, outcome: Outcome) -> Ints:
        side, rows = self._by_outcome[outcome]
        return side.id[rows]

    def outcomes_of(self, ids: Ints, placed: PlacedProject) -> Ints:
        """How each of these picks and proposals came out. A pick dragged out of tolerance shows as a miss."""
        by_id = np.zeros(placed.project.record.next_id, np.int8)
        if self.pairs is not None:
            comparison = self.scored.comparison
            hit_ids, found_ids = self.pairs
            by_id[self.candidates.planes.id] = Outcome.FALSE
            by_id[hit_ids] = Outcome.HIT
            if comparison is not Comparison.ME_REFERENCE:
                pick_ids, prediction_ids = placed.proposals.reviews
                of_prediction = by_id[prediction_ids]
                for outcome in (Outcome.FALSE, Outcome.HIT):
                    by_id[pick_ids[of_prediction == outcome.value]] = outcome
            if comparison in (Comparison.ASSISTED, Comparison.BLIND):
                by_id[self.scored.truth.planes.id] = Outcome.MISS
                by_id[found_ids] = Outcome.HIT
        return by_id[ids].astype(np.int64)

    @cached_property
    def _depths_m(self) -> dict[Outcome, Floats]:
        return {outcome: side.depth_m[rows] for outcome, (side, rows) in self._by_outcome.items()}

    @cached_property
    def _by_outcome(self) -> dict[Outcome, tuple[Planes, Ints]]:
        """The side that each outcome is on, and its rows there."""
        candidates, truth = self.candidates.planes, self.scored.truth.planes
        if self.pairs is None:
            return dict.fromkeys(Outcome, (candidates, np.empty(0, np.int64)))
        hit_ids, found_ids = self.pairs
        hit = np.isin(candidates.id, hit_ids)
        found = np.isin(truth.id, found_ids)
        return {
            Outcome.HIT: (candidates, np.flatnonzero(hit)),
            Outcome.FALSE: (candidates, np.flatnonzero(~hit)),
            Outcome.MISS: (truth, np.flatnonzero(~found)),
        }


class _RuleMatch:
    """The live match of the candidates with the truth and the thinned beds, under one rule."""

    def __init__(self, rule: Tolerance) -> None:
        self._match = LiveMatch(rule)
        self.excused_ids: Ints = np.empty(0, np.int64)
        self._excused: Bools | None = None

    @property
    def hits(self) -> tuple[Ints, Ints]:
        """The candidate ids and the truth ids of the pairs that are not with a thinned bed."""
        candidate_ids, partner_ids = self._match.pairs
        if self._excused is None:
            return candidate_ids, partner_ids
        return candidate_ids[~self._excused], partner_ids[~self._excused]

    def update(self, scored: ScoredPicks, partners: Planes) -> Counts:
        """`partners` are the truth with the thinned beds."""
        candidates = scored.candidates.planes
        self._match.update(candidates, partners)
        if not len(scored.thinned.planes):
            self._excused, self.excused_ids = None, candidates.id[:0]
            return self._match.counts
        candidate_ids, partner_ids = self._match.pairs
        self._excused = np.isin(partner_ids, scored.thinned.planes.id)
        self.excused_ids = candidate_ids[self._excused]
        hit_count = len(candidate_ids) - len(self.excused_ids)
        return Counts.of(hit_count, len(candidates) - len(self.excused_ids), len(scored.truth.planes))


class Scorer:
    """Keeps a live match for each rule in use. Call it from one thread at a time."""

    def __init__(self) -> None:
        self._matches: dict[Tolerance, _RuleMatch] = {}

    def score(self, scored: ScoredPicks, tolerance: Tolerance) -> LiveScore:
        """The score under this tolerance and the depth rules. It costs only as much as has changed since the last."""
        self._matches = {rule: self._matches.get(rule) or _RuleMatch(rule) for rule in (tolerance, *DEPTH_RULES)}
        partners = with_thinned(scored.truth.planes, scored.thinned.planes)
        counts, problem = {}, ""
        # The widest depth rule goes first, since the weights of its links mostly serve the others too.
        for rule, rule_match in reversed(self._matches.items()):
            try:
                counts[rule] = rule_match.update(scored, partners)
            except DiplineError as error:
                problem = _in_window_words(error, partners, rule)
        counts = dict(reversed(counts.items()))
        own = self._matches[tolerance]
        pairs = own.hits if tolerance in counts else None
        return LiveScore(scored, tolerance, counts, pairs, own.excused_ids, problem)


def _in_window_words(error: DiplineError, references: Planes, rule: Tolerance) -> str:
    """Why a rule cannot be applied, with advice that names the window's controls."""
    if unknown := int(references.unjudgeable(rule).sum()):
        return (
            f"{unknown:,} reference picks have no apparent dip. Give the log's orientation under File ▸ Geometry, "
            "or turn off the dip and azimuth dials."
        )
    return str(error)
