"""What the drawing tools make of the places that the user points at."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dipline.geometry import arcs, intervals
from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import STEEPEST_DIP_DEG, basis, fit_trace, to_angles
from dipline.picks import Status
from dipline.picks.placing import traces_of
from dipline.session.session import Session
from dipline.well import WellImage


class WallPoint(NamedTuple):
    """A place on the borehole wall."""

    azimuth_deg: float
    depth_m: float


class CopiedPlane(NamedTuple):
    trace: Floats
    class_name: str


def trace_through(points: Sequence[WallPoint], diameter_m: float) -> Floats | None:
    """The trace that best fits some points, or None if they define no plane or one too steep to pick."""
    azimuths_deg, depths_m = np.reshape(points, (-1, 2)).T
    trace = fit_trace(azimuths_deg, depths_m)
    if trace is None:
        return None
    dip_deg, _ = to_angles(trace, diameter_m)
    return None if dip_deg > STEEPEST_DIP_DEG else trace


def copy_of_nearest_plane(session: Session, image: WellImage, point: WallPoint) -> CopiedPlane | None:
    """The pick nearest a point on `image`, moved in depth to pass through it. None if there is no pick to copy.

    In a blind interval only hand-made picks are copied, since the model's plane would not be the interpreter's own.
    """
    is_blind = intervals.contains(session.placed.hidden_m, np.array(point.depth_m))
    may_be_copied = session.rows.status == Status.MANUAL if is_blind else session.standing
    rows = np.flatnonzero(may_be_copied)
    if not len(rows):
        return None
    traces = session.traces[rows]
    if image.id != session.image.id:
        traces = traces_of(session.placed.frames.carry(session.rows[rows], session.image, image))
    shifts_m = point.depth_m - traces @ basis(point.azimuth_deg)[:, 0]
    nearest = np.abs(shifts_m).argmin()
    return CopiedPlane(traces[nearest] + np.array([shifts_m[nearest], 0, 0]), session.rows.class_name[rows[nearest]])


def with_arc(seen: Arcs, from_deg: float, width_deg: float) -> Arcs:
    """A pick's arcs with one more, to whole degrees. A pick that was whole is then seen on the new arc alone."""
    sector_centres_deg = np.linspace(0.5, 359.5, 360)
    covered = arcs.covers(((from_deg, from_deg + width_deg),), sector_centres_deg)
    if seen:
        covered |= arcs.covers(seen, sector_centres_deg)
    return arcs.from_sectors(covered)
