"""Likely misses: predictions too weak to be proposed, on features that have no pick."""

import numpy as np

from dipline.geometry import intervals
from dipline.picks import Picks, Status
from dipline.picks.placing import traces_of
from dipline.session.session import Session
from dipline.well.same_feature import NO_ROW, same_feature_rows


def likely_misses(session: Session) -> Picks:
    """They come strongest first, on the image being worked on. None lies in poor image or in a blind interval."""
    proposals = session.proposals
    is_weak = ~proposals.above_threshold & ~proposals.has_verdict
    is_weak &= ~intervals.contains(session.placed.poor_m, proposals.current.depth_m)
    weak = session.on_image(proposals.current.where(is_weak))
    # A thinned bed was left out on purpose, so it is no miss either.
    picked = (session.rows.status != Status.REJECTED) & ~np.isin(session.rows.id, weak.id)
    unpicked = weak.where(same_feature_rows(traces_of(weak), session.traces[picked], session.geometry.step_m) == NO_ROW)
    return unpicked[np.argsort(-unpicked.confidence, kind="stable")]


class MissTour:
    """Shows the likely misses one at a time, each as a selected proposal."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._visited: list[int] = []

    def to_next(self) -> int:
        """Show the strongest that has not been visited. Returns how many there are, with that one.

        At 0 the tour is over, and the next one goes through those that were left without a verdict.
        """
        ids = likely_misses(self._session).id
        ids = ids[~np.isin(ids, self._visited)]
        if len(ids):
            self._visited.append(int(ids[0]))
            self._session.reveal(int(ids[0]))
        else:
            self._visited.clear()
            self._session.select()
        return len(ids)
