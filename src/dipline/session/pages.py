"""Reviewing a page at a time: what accepting one takes in, and where the next begins."""

from dataclasses import replace

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import arcs, intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import basis
from dipline.picks import Picks, Status
from dipline.picks.placing import traces_of
from dipline.session.session import Session
from dipline.well import verdicts
from dipline.well.interval_edits import mark_interval


def waiting_between(session: Session, top_m: float, bottom_m: float) -> Picks:
    """The proposals on show there. A likely miss that is being visited is not one: it needs a verdict of its own."""
    rows = session.rows
    waiting = session.rows_between(top_m, bottom_m) & (rows.status == Status.PROPOSED)
    return rows.where(waiting & ((rows.id != session.revealed_id) | (rows.confidence >= session.shown_from)))


def features_waiting_between(session: Session, top_m: float, bottom_m: float) -> int:
    """How many proposed wall features reach between two depths. Marking those reviewed gives them no verdict."""
    waiting = [feature for feature in session.feature_rows if feature.status == Status.PROPOSED]
    return sum(feature.bottom_m > top_m and feature.top_m < bottom_m for feature in waiting)


def nearest_drawn_m(picks: Picks, depth_m: float) -> Floats:
    """For each pick, the depth nearest to `depth_m` at which its trace is drawn. A partial one may miss its centre."""
    azimuths_deg = np.arange(0.5, 360)
    drawn_m = traces_of(picks) @ basis(azimuths_deg)
    distances_m = np.abs(drawn_m - depth_m)
    for row, seen in enumerate(picks.arcs):
        if seen:
            distances_m[row, ~arcs.covers(seen, azimuths_deg)] = np.inf
    return np.asarray(drawn_m[np.arange(len(picks)), distances_m.argmin(1)])


def accept_page(session: Session, top_m: float, bottom_m: float) -> int:
    """Accept the proposals on show between two depths and mark those reviewed, as one edit. Returns their number.

    Blind intervals and poor image stay as they are. A proposal that the slider hides stops it with a DiplineError.
    """
    placed, waiting = session.placed, waiting_between(session, top_m, bottom_m)
    undecided = placed.undecided
    on_page = (undecided.depth_m >= top_m) & (undecided.depth_m <= bottom_m)
    if hidden := np.count_nonzero(on_page & ~np.isin(undecided.id, waiting.id)):
        raise DiplineError(
            f"The confidence slider hides proposals on this page: {hidden:,}. Lower it to {session.threshold:.2f}."
        )
    spans_m = intervals.intersect(intervals.union([top_m, bottom_m]), _reviewable_m(session))
    if len(waiting) or intervals.length_m(intervals.subtract(spans_m, placed.reviewed_m)) > intervals.SLIVER_M:
        marking = mark_interval(session.document.project, session.image, spans_m, "reviewed")
        acceptance = verdicts.accept(placed.in_pixels(waiting.id), session.proposals.in_pixels, in_bulk=True)
        session.do(replace(marking.with_picks(acceptance), label="Accept a page"))
    return len(waiting)


def next_page_top_m(session: Session, top_m: float, bottom_m: float) -> float | None:
    """Where to go on after the page between two depths, or None if all is reviewed.

    That is a short gap just above, as going from one proposal to the next leaves. Otherwise it is the first depth
    below that is still to do, or else the first of all.
    """
    to_do_m = intervals.subtract(_reviewable_m(session), intervals.widened(session.placed.reviewed_m))
    to_do_m = to_do_m[to_do_m[:, 1] - to_do_m[:, 0] > session.geometry.step_m]
    below_m = to_do_m[to_do_m[:, 0] > top_m - (bottom_m - top_m)]
    spans_m = below_m if len(below_m) else to_do_m
    # A little higher, so that rounding leaves no sliver between two pages.
    return float(spans_m[0, 0]) - 2 * intervals.SLIVER_M if len(spans_m) else None


def is_next_page(session: Session, top_m: float) -> bool:
    """Whether a page begins where reviewed depths end, as it does while the interpreter goes page by page."""
    return bool((np.abs(session.placed.reviewed_m[:, 1] - top_m) < session.geometry.step_m).any())


def _reviewable_m(session: Session) -> Floats:
    placed = session.placed
    return intervals.subtract(session.geometry.logged_m, intervals.union(placed.poor_m, placed.hidden_m))
