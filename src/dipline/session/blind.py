"""Blind intervals: depths that the interpreter picks before seeing what the model or a reference says there."""

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picks import Picks, Status
from dipline.project import FinishedBlind
from dipline.session.session import Session
from dipline.session.stored import frame_of

_RANDOM_COUNT = 3
_RANDOM_SHARE = 0.15
_SHORTEST_RANDOM_M, _LONGEST_RANDOM_M = 1.0, 5.0
_SLIVER_M = 1e-5


def unseen_m(session: Session) -> Floats:
    """The depths that can still be reserved."""
    geometry, records = session.geometry, session.document.records
    taken_m = geometry.depth_at(intervals.union(records.seen_rows, records.blind_rows))
    return intervals.subtract(geometry.logged_m, taken_m)


def suggest(session: Session, first_data_m: float, random: np.random.Generator) -> Floats:
    """A few unseen intervals, one at random in each equal part of the log's data. A short log gets fewer, or none."""
    bottom_m = session.geometry.bottom_m
    share_m = _RANDOM_SHARE * (bottom_m - first_data_m)
    if (count := min(_RANDOM_COUNT, int(share_m / _SHORTEST_RANDOM_M))) < 1:
        return intervals.union()
    edges_m, length_m = np.linspace(first_data_m, bottom_m, count + 1), min(_LONGEST_RANDOM_M, share_m / count)
    tops_m = random.uniform(edges_m[:-1], edges_m[1:] - length_m)
    free_m = intervals.subtract(unseen_m(session), session.work.poor_m)
    return intervals.intersect(np.column_stack([tops_m, tops_m + length_m]), free_m)


def reserve(session: Session, spans_m: Floats) -> None:
    if intervals.length_m(intervals.subtract(spans_m, unseen_m(session))) > _SLIVER_M:
        raise DiplineError(
            "These depths cannot become blind: proposals or a reference have been shown there, or they are blind "
            "already or outside the log."
        )
    blind_rows = intervals.union(session.document.records.blind_rows, session.geometry.row_at(spans_m))
    session.document.record(blind_rows=blind_rows)
    session.blind_changed()


def unfinished_at(session: Session, top_m: float, bottom_m: float) -> Floats | None:
    """The unfinished blind interval that most overlaps these depths, as [top, bottom]."""
    hidden_m = session.proposals.hidden_m
    overlap_m = np.minimum(hidden_m[:, 1], bottom_m) - np.maximum(hidden_m[:, 0], top_m)
    return hidden_m[overlap_m.argmax()] if (overlap_m > 0).any() else None


def finish(session: Session, span_m: Floats) -> None:
    """Fix the interpreter's work there for the blind score, and reveal the proposals. This cannot be undone."""
    document, work, spans_m = session.document, session.work, intervals.union(span_m)
    if not len(spans_m) or intervals.length_m(intervals.subtract(spans_m, session.proposals.hidden_m)) > _SLIVER_M:
        raise DiplineError("These depths are not an unfinished blind interval.")
    poor_m = intervals.intersect(spans_m, work.poor_m)
    inside = intervals.contains(intervals.subtract(spans_m, poor_m), work.picks.depth_m)
    picks, thinned = (
        work.picks[inside & kept] for kept in (work.picks.interpreted, work.picks.status == Status.THINNED)
    )
    with document.autosave.together():
        # A pick that was dragged here from a finished interval is in that one's score under its own id.
        ids = picks.id.copy()
        again = np.isin(ids, Picks.join([done.picks for done in document.contents.blind]).id)
        ids[again] = document.new_ids(int(again.sum()))
        key = int(document.new_ids(1)[0])
        document.add_blind(FinishedBlind(key, frame_of(work.geometry), spans_m, picks.changed(id=ids), poor_m, thinned))
        session.blind_changed()
        session.note_seen()
