"""Planes and directions in space, in north-east-down axes. Vectors lie along the last axis."""

import numpy as np
from numpy.typing import ArrayLike

from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import wrap_deg


def direction(inclination_deg: ArrayLike, azimuth_deg: ArrayLike) -> Floats:
    """The unit vector at an inclination from straight down."""
    inclination, azimuth = np.broadcast_arrays(np.radians(inclination_deg), np.radians(azimuth_deg))
    across = np.sin(inclination)
    return np.stack([across * np.cos(azimuth), across * np.sin(azimuth), np.cos(inclination)], -1)


def pole(dip_deg: ArrayLike, azimuth_deg: ArrayLike) -> Floats:
    """A plane's downward normal."""
    return direction(np.negative(dip_deg), azimuth_deg)


def plane_angles(normal: Floats) -> tuple[Floats, Floats]:
    """Dip and dip azimuth of the plane with this normal, whichever way the normal points."""
    north, east, down = np.moveaxis(np.where(normal[..., 2:] < 0, -normal, normal), -1, 0)
    return np.degrees(np.arctan2(np.hypot(north, east), down)), wrap_deg(np.degrees(np.arctan2(-east, -north)))


def tilted(dip_deg: Floats, azimuth_deg: Floats, tilt_deg: Floats) -> tuple[Floats, Floats]:
    """Dip and azimuth of planes after the axis that they were measured from is tilted toward azimuth 0."""
    forward, right, down = np.moveaxis(pole(dip_deg, azimuth_deg), -1, 0)
    tilt = np.radians(tilt_deg)
    cos, sin = np.cos(tilt), np.sin(tilt)
    return plane_angles(
        np.stack(np.broadcast_arrays(forward * cos + down * sin, right, down * cos - forward * sin), -1)
    )


def pole_angle_deg(first: Floats, second: Floats) -> Floats:
    """The angle between planes, 0 to 90, from their poles."""
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(first, second), axis=-1), np.abs((first * second).sum(-1))))
