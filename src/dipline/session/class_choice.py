"""The class that a new pick starts with, from the image, its neighbours and the latest verdicts."""

from collections import Counter

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.planes import pole, pole_angle_deg
from dipline.picks import Picks
from dipline.picks.classes import BEDDING, BRIGHT_FRACTURE, DARK_FRACTURE, PickClass
from dipline.picks.placing import from_traces
from dipline.session.review import Review
from dipline.well import WellImage

# What the look of a feature can tell apart. Any other class is the interpreter's own reading of it.
_PLAIN_CLASSES = (BEDDING, DARK_FRACTURE, BRIGHT_FRACTURE)
_PARALLEL_DEG = 12.0
_CUTTING_DEG = 30.0  # steeper to the beds than cross-bedding gets
_NEAR_M = 2.0
_FEWEST_BEDS = 3
_HABIT_VERDICTS = 3


def likely_class(
    review: Review, image: WellImage, trace: Floats, look: str | None, predicted: PickClass | None = None
) -> PickClass:
    """The class for a new pick along a trace on an image.

    `look` is the class that the feature's look suggests, if it has a clear one, and `predicted` the model's.
    In order, these decide: a class key just pressed, the interpreter's habit with such planes, the model,
    the planes nearby, the look, and the latest verdicts.
    """
    session = review.session
    if review.pen is not None:
        return session.pick_class(review.pen.name)
    plane = session.placed.frames.carry(from_traces(trace[None], image.frame), image, session.image)
    depth_m = plane.depth_m[0]
    latest = review.latest_verdicts
    near = session.rows.where(session.rows_between(depth_m - _NEAR_M, depth_m + _NEAR_M) & session.standing)
    if intervals.contains(session.placed.hidden_m, plane.depth_m)[0]:
        latest, near = latest.where(latest.unaided), near.where(near.unaided)

    habit = _majority(_parallel(latest, plane)[-_HABIT_VERDICTS:])
    if habit is not None and session.pick_class(habit).standard_name not in _PLAIN_CLASSES:
        return session.pick_class(habit)
    return predicted or session.pick_class(_from_evidence(plane, look, near, latest))


def _from_evidence(plane: Picks, look: str | None, near: Picks, latest: Picks) -> str:
    parallel = _parallel(Picks.join([near, latest]), plane)
    is_along_beds = 2 * np.count_nonzero(parallel.group == "bedding") > len(parallel)
    if is_along_beds and len(parallel) >= _FEWEST_BEDS:
        return _commonest(parallel) or BEDDING
    if look in (DARK_FRACTURE, BRIGHT_FRACTURE):
        return look
    if len(parallel):
        return _commonest(parallel) or BEDDING
    beds = near.where(near.group == "bedding")
    if len(beds) >= _FEWEST_BEDS and not len(_parallel(beds, plane, _CUTTING_DEG)):
        return _commonest(latest.where(latest.group != "bedding")) or DARK_FRACTURE
    return look or _commonest(latest) or BEDDING


def _parallel(picks: Picks, plane: Picks, within_deg: float = _PARALLEL_DEG) -> Picks:
    poles = (pole(each.apparent_dip_deg, each.apparent_azimuth_deg) for each in (picks, plane))
    return picks.where(pole_angle_deg(*poles) <= within_deg)


def _commonest(picks: Picks) -> str | None:
    """The commonest class, and of equals the last."""
    counts = Counter(picks.class_name[::-1].tolist())
    return max(counts, key=counts.__getitem__, default=None)


def _majority(picks: Picks) -> str | None:
    name = _commonest(picks)
    return name if 2 * np.count_nonzero(picks.class_name == name) > len(picks) else None
