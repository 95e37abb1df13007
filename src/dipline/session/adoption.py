"""Taking a reference as the interpretation, so that old wells can teach the model too."""

from dataclasses import replace

import numpy as np

from dipline.edits import Edit, verdicts
from dipline.edits.project_wide import in_classes, mark_interval
from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.sinusoid import amplitudes_m
from dipline.picks import Picks, Status
from dipline.picks.classes import GROUPS, guess_group
from dipline.picks.placing import as_reference, traces_of
from dipline.picks.table import NO_PREDICTION
from dipline.scoring import Planes, Tolerance, match
from dipline.session.review import Review
from dipline.session.session import Session

_UNCLASSED = "unclassed"
# A pick of the interpreter's this close to one of the reference's is the same feature.
_SAME_FEATURE = Tolerance(0.03, 10.0, 30.0)
# So is one within this share of the trace's amplitude: two people place a steep plane at very different depths.
_SAME_SHARE = 0.15


def adoption(session: Session, top_m: float, bottom_m: float) -> Edit:
    """The one edit that adopts the reference between two depths."""
    assert session.reference is not None
    work, span_m = session.work, intervals.union([top_m, bottom_m])
    if len(intervals.intersect(session.proposals.hidden_m, span_m)):
        raise DiplineError("These depths hold a blind interval. Finish it before adopting a reference there.")
    theirs = session.reference.picks
    theirs = theirs[intervals.contains(span_m, theirs.depth_m) & ~intervals.contains(work.poor_m, theirs.depth_m)]
    new = in_classes(_classed(_not_picked_yet(_with_planes(theirs), work.picks)), work.classes)
    # Like the interpreter's other picks, they owe their true dips to this log's survey.
    new = as_reference(new.changed(true_dip_deg=np.nan, true_azimuth_deg=np.nan, flag=""), session.geometry).changed(
        id=session.document.new_ids(len(new)), status=Status.MANUAL, prediction_id=NO_PREDICTION, confidence=np.nan
    )
    waiting = Review(session).undecided_between(top_m, bottom_m)
    rejection = verdicts.reject(waiting[~intervals.contains(work.poor_m, waiting.depth_m)])
    reviewed_m = intervals.subtract(mark_interval(work, top_m, bottom_m, "reviewed").after["reviewed_m"], work.poor_m)
    edit = work.changing("Adopt the reference", reviewed_m=reviewed_m)
    return replace(edit, added=Picks.join([rejection.added, new]))


def _with_planes(picks: Picks) -> Picks:
    """Leaving out a pick with no known plane would teach the model that nothing is there."""
    picks = picks.changed(apparent_azimuth_deg=np.where(picks.apparent_dip_deg == 0, 0.0, picks.apparent_azimuth_deg))
    if (unknown := ~np.isfinite(traces_of(picks)).all(1)).any():
        raise DiplineError(
            f"{int(unknown.sum()):,} of the reference's picks there have no apparent dip on this log, so they cannot "
            "be adopted. True dips need the log's orientation and a survey."
        )
    return picks


def _not_picked_yet(theirs: Picks, mine: Picks) -> Picks:
    """A bed that was thinned out stays so. A rejected pick does not stand in the way."""
    from scipy.spatial import KDTree

    mine = mine[mine.status != Status.REJECTED]
    paired = match(Planes.of(theirs, "apparent"), Planes.of(mine, "apparent"), _SAME_FEATURE)
    theirs, mine = (
        side[np.delete(np.arange(len(side)), rows)] for side, rows in zip((theirs, mine), paired, strict=True)
    )
    traces = traces_of(theirs)
    nearest_m, _ = KDTree(traces_of(mine)).query(traces)
    return theirs[nearest_m > _SAME_SHARE * amplitudes_m(traces)]


def _classed(picks: Picks) -> Picks:
    names = [name.strip() or _UNCLASSED for name in picks.class_name]
    groups = [group if group in GROUPS else guess_group(name) for name, group in zip(names, picks.group, strict=True)]
    return picks.changed(class_name=names, group=groups)
