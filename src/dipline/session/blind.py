"""Blind intervals: depths that the interpreter picks before seeing what the model or a reference says there.

Here they are reserved and finished. `well.proposals` and `well.references` hide what lies in them meanwhile.
"""

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picks import Status
from dipline.session.session import Session
from dipline.well import FinishedBlind, PixelPicks
from dipline.well.frames import with_depths

_RANDOM_COUNT = 3
_RANDOM_SHARE = 0.15
_SHORTEST_RANDOM_M, _LONGEST_RANDOM_M = 1.0, 5.0
_ROUNDING_M = 1e-5


def unseen_m(session: Session) -> Floats:
    """The depths that can still be reserved."""
    seen_m = session.placed.frames.depths_m(session.document.record.seen)
    return intervals.subtract(session.geometry.logged_m, intervals.union(seen_m, session.placed.blind_m))


def suggest(session: Session, first_data_m: float, random: np.random.Generator) -> Floats:
    """A few unseen intervals, one at random in each equal part of the log's data. A short log gets fewer, or none."""
    bottom_m = session.geometry.bottom_m
    share_m = _RANDOM_SHARE * (bottom_m - first_data_m)
    count = min(_RANDOM_COUNT, int(share_m / _SHORTEST_RANDOM_M))
    if count < 1:
        return intervals.union()
    edges_m = np.linspace(first_data_m, bottom_m, count + 1)
    length_m = min(_LONGEST_RANDOM_M, share_m / count)
    tops_m = random.uniform(edges_m[:-1], edges_m[1:] - length_m)
    free_m = intervals.subtract(unseen_m(session), session.placed.poor_m)
    return intervals.intersect(np.column_stack([tops_m, tops_m + length_m]), free_m)


def would_end_chance(session: Session, shown_m: Floats) -> bool:
    """Whether showing a model's or a reference's picks at these depths uses up some that could still become blind."""
    return intervals.length_m(intervals.intersect(unseen_m(session), shown_m)) > _ROUNDING_M


def withhold(session: Session, is_withheld: bool) -> None:
    """Hide every proposal and reference while blind intervals are on offer, or show them at last. It is not saved."""
    session.placed.is_withheld = is_withheld
    session.record_changed()
    session.note_seen()


def reserve(session: Session, spans_m: Floats) -> None:
    """Hide proposals and references at these depths, until the interpreter has picked there. It cannot be undone."""
    if intervals.length_m(intervals.subtract(spans_m, unseen_m(session))) > _ROUNDING_M:
        raise DiplineError(
            "These depths cannot become blind: proposals or a reference have been shown there, or they are blind "
            "already or outside the log."
        )
    session.document.set_record(blind=with_depths(session.document.record.blind, session.image, spans_m))
    session.record_changed()


def unfinished_at(session: Session, top_m: float, bottom_m: float) -> Floats | None:
    """The unfinished blind interval that most overlaps these depths, as [top, bottom]."""
    if session.placed.is_withheld:
        raise DiplineError("No blind interval is reserved yet. Answer the offer over the log first.")
    hidden_m = session.placed.hidden_m
    overlap_m = np.minimum(hidden_m[:, 1], bottom_m) - np.maximum(hidden_m[:, 0], top_m)
    return hidden_m[overlap_m.argmax()] if (overlap_m > 0).any() else None


def finish(session: Session, span_m: Floats) -> None:
    """Fix the interpreter's work there for the blind score, and reveal the proposals. This cannot be undone."""
    document, placed, spans_m = session.document, session.placed, intervals.union(span_m)
    if not len(spans_m) or intervals.length_m(intervals.subtract(spans_m, placed.hidden_m)) > _ROUNDING_M:
        raise DiplineError("These depths are not an unfinished blind interval.")
    # The finished part stays on the images where it was reserved, so that the two move together.
    spans = placed.frames.within_depths(document.record.blind, spans_m)
    poor = placed.frames.within_depths(spans, placed.poor_m)
    inside = intervals.contains(intervals.subtract(spans_m, placed.poor_m), placed.picks.depth_m)
    # A plane of the model's that was dragged or copied in here is not the interpreter's own reading.
    inside &= placed.picks.unaided
    picks = placed.in_pixels(placed.picks.id[inside & (placed.picks.status != Status.REJECTED)])
    with document.autosave.together():
        # A pick that was dragged here from a finished interval is in that one's score under its own id.
        ids = picks.id.copy()
        again = np.isin(ids, PixelPicks.join([done.picks for done in document.project.finished_blind]).id)
        ids[again] = document.new_ids(int(again.sum()))
        document.add_blind(FinishedBlind(document.new_id(), spans, poor, picks.changed(id=ids).sorted_by("id")))
        session.record_changed()
        session.note_seen()
