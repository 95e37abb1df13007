"""What the drawing tools make of the places that the user points at."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dipline.geometry import arcs, intervals
from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.sinusoid import STEEPEST_DIP_DEG, basis, fit_trace, to_angles
from dipline.picks.classes import PickClass
from dipline.picks.placing import traces_of
from dipline.session.session import Session
from dipline.well import WellImage


class WallPoint(NamedTuple):
    """A place on the borehole wall."""

    azimuth_deg: float
    depth_m: float


@dataclass(frozen=True, eq=False)
class NewPick:
    """A plane that a tool is about to add. It is `model_aided` if a model had a part in where it lies."""

    trace: Floats
    pick_class: PickClass
    seen: Arcs = ()
    model_aided: bool = False


def trace_through(points: Sequence[WallPoint], diameter_m: float) -> Floats | None:
    """The trace that best fits some points, or None if they define no plane or one too steep to pick."""
    azimuths_deg, depths_m = np.reshape(points, (-1, 2)).T
    trace = fit_trace(azimuths_deg, depths_m)
    if trace is None:
        return None
    dip_deg, _ = to_angles(trace, diameter_m)
    return None if dip_deg > STEEPEST_DIP_DEG else trace


def copy_of_nearest_plane(
    session: Session, image: WellImage, point: WallPoint, among: Bools | None = None
) -> NewPick | None:
    """The pick nearest a point on `image`, moved in depth to pass through it. None if there is no pick to copy.

    `among` limits the rows that are looked at.
    In a blind interval only hand-made picks are copied, since the model's plane would not be the interpreter's own.
    """
    may_be_copied = usable_at(session, point.depth_m)
    rows = np.flatnonzero(may_be_copied if among is None else may_be_copied & among)
    if not len(rows):
        return None
    traces = traces_on(session, image, rows)
    shifts_m = point.depth_m - traces @ basis(point.azimuth_deg)[:, 0]
    nearest = np.abs(shifts_m).argmin()
    copied = session.rows[rows[[nearest]]]
    trace = traces[nearest] + np.array([shifts_m[nearest], 0, 0])
    pick_class = session.pick_class(copied.class_name[0])
    return NewPick(trace, pick_class, model_aided=not copied.unaided[0])


def usable_at(session: Session, depth_m: float) -> Bools:
    """The rows that a tool may draw on at a depth: all that stand, but in a blind interval none of the model's."""
    is_blind = intervals.contains(session.placed.hidden_m, np.array(depth_m))
    return session.standing & session.rows.unaided if is_blind else session.standing


def traces_on(session: Session, image: WellImage, rows: Ints) -> Floats:
    """The traces of some of the session's rows on any of its images."""
    if image.id == session.image.id:
        return session.traces[rows]
    return traces_of(session.placed.frames.carry(session.rows[rows], session.image, image))


def with_arc(seen: Arcs, from_deg: float, width_deg: float) -> Arcs:
    """A pick's arcs with one more, to whole degrees. A pick that was whole is then seen on the new arc alone."""
    sector_centres_deg = np.linspace(0.5, 359.5, 360)
    covered = arcs.covers(((from_deg, from_deg + width_deg),), sector_centres_deg)
    if seen:
        covered |= arcs.covers(seen, sector_centres_deg)
    return arcs.from_sectors(covered)
