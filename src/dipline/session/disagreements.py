"""Visiting the false picks and misses of a live score, one after another."""

from typing import Literal, NamedTuple

import numpy as np

from dipline.evaluation.comparison import Comparison, CountedPicks
from dipline.evaluation.live import LiveScore, Outcome
from dipline.geometry.arrays import Floats
from dipline.picks.placing import traces_of
from dipline.scoring import why_unmatched
from dipline.session.session import Session


class DisagreementPlace(NamedTuple):
    """A false pick or a miss. These sort by depth, and at one depth the false picks come first."""

    depth_m: float
    outcome: Outcome = Outcome.UNSCORED
    pick_id: int = 0


def disagreements_by_depth(live: LiveScore) -> list[DisagreementPlace]:
    places = []
    for outcome in (Outcome.FALSE, Outcome.MISS):
        planes = live.planes_of(outcome)
        for depth_m, pick_id in zip(planes.depth_m.tolist(), planes.id.tolist(), strict=True):
            places.append(DisagreementPlace(depth_m, outcome, pick_id))
    return sorted(places)


def next_place(places: list[DisagreementPlace], last: DisagreementPlace, by: Literal[1, -1]) -> DisagreementPlace:
    """The place after `last`, or before it if `by` is -1. Past one end of the list, it starts again at the other."""
    if by > 0:
        return next((place for place in places if place > last), places[0])
    return next((place for place in reversed(places) if place < last), places[-1])


def why_it_disagrees(live: LiveScore, place: DisagreementPlace) -> str:
    """In words, why the pick has no partner on the other side."""
    assert live.pairs is not None
    hit_candidate_ids, hit_truth_ids = live.pairs
    if place.outcome is Outcome.MISS:
        others, taken_ids = live.candidates, hit_candidate_ids
    else:
        others, taken_ids = live.scored.truth, hit_truth_ids
    side, row = _locate(live, place)
    return why_unmatched(side.planes, row, others.planes, taken_ids, live.tolerance)


def select_disagreement(session: Session, live: LiveScore, place: DisagreementPlace) -> Floats | None:
    """Select the pick, or the correction of it. Returns its trace if that is not the one now selected."""
    against_reference = live.scored.comparison in (Comparison.ME_REFERENCE, Comparison.MODEL_REFERENCE)
    if place.outcome is Outcome.MISS and against_reference:
        session.select()
    elif place.pick_id in session.rows.id:
        session.select([place.pick_id])
    else:
        session.select(session.proposals.reviewers_of(np.array([place.pick_id]))[:1])
    side, row = _locate(live, place)
    trace: Floats = traces_of(session.on_image(side.picks[[row]]))[0]
    if not np.isfinite(trace).all():
        return None
    if session.current_row is not None and np.allclose(trace, session.traces[session.current_row], rtol=0, atol=1e-6):
        return None
    return trace


def _locate(live: LiveScore, place: DisagreementPlace) -> tuple[CountedPicks, int]:
    """The side of the comparison that has the pick, and its row there."""
    side = live.scored.truth if place.outcome is Outcome.MISS else live.candidates
    return side, int(np.flatnonzero(side.planes.id == place.pick_id)[0])
