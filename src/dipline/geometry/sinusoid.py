"""A plane on the unrolled wall.

A *trace* is the linear form (z0, a, b) in metres, along the last axis: z(θ) = z0 + a·cos θ + b·sin θ.
Fit, average and interpolate traces, never azimuths.
"""

import numpy as np
from numpy.typing import ArrayLike

from dipline.geometry.arrays import Floats

# A plane along the hole has no sinusoid, so drawing and editing stop just short of one.
STEEPEST_DIP_DEG = 89.9


def to_traces(depth_m: ArrayLike, dip_deg: ArrayLike, azimuth_deg: ArrayLike, diameter_m: ArrayLike) -> Floats:
    amplitude_m = np.asarray(diameter_m) / 2 * np.tan(np.radians(np.minimum(dip_deg, STEEPEST_DIP_DEG)))
    azimuth = np.radians(azimuth_deg)
    return np.stack(np.broadcast_arrays(depth_m, amplitude_m * np.cos(azimuth), amplitude_m * np.sin(azimuth)), -1)


def amplitudes_m(traces: Floats) -> Floats:
    """Half the height from crest to trough."""
    return np.hypot(traces[..., 1], traces[..., 2])


def to_angles(traces: Floats, diameter_m: ArrayLike) -> tuple[Floats, Floats]:
    """Apparent dip, and the azimuth of the deepest point, in degrees."""
    dip_deg = np.degrees(np.arctan2(amplitudes_m(traces), np.asarray(diameter_m) / 2))
    return dip_deg, wrap_deg(np.degrees(np.arctan2(traces[..., 2], traces[..., 1])))


def poles_of(traces: Floats, radius: float) -> Floats:
    """[traces, 3]: unit vectors that lie at the same angles to each other as the planes. `radius` is in their unit."""
    poles = np.column_stack([np.full(len(traces), radius), traces[:, 1:]])
    return poles / np.linalg.norm(poles, axis=1, keepdims=True)


def basis(azimuth_deg: ArrayLike) -> Floats:
    """[3, azimuths]: `traces @ basis` is each trace's depth at each azimuth."""
    theta = np.radians(np.atleast_1d(azimuth_deg))
    return np.stack([np.ones_like(theta), np.cos(theta), np.sin(theta)])


def fit_trace(azimuth_deg: ArrayLike, depth_m: ArrayLike) -> Floats | None:
    """The least-squares trace through points, or None where they do not fix one."""
    depths_m = np.asarray(depth_m, float)
    if len(depths_m) < 3:
        return None
    centre_m = depths_m.mean()
    trace, _, rank, _ = np.linalg.lstsq(basis(azimuth_deg).T, depths_m - centre_m, rcond=1e-3)
    return trace + np.array([centre_m, 0, 0]) if rank == 3 else None


def separation_m(first: Floats, second: Floats) -> Floats:
    """The root-mean-square depth between traces, round the hole."""
    delta = first - second
    return np.sqrt(delta[..., 0] ** 2 + (delta[..., 1] ** 2 + delta[..., 2] ** 2) / 2)


def wrap_deg(azimuth_deg: ArrayLike) -> Floats:
    """Into [0, 360)."""
    wrapped_deg = np.mod(azimuth_deg, 360.0)
    return wrapped_deg - 360.0 * (wrapped_deg == 360.0)  # a tiny negative angle rounds up to 360


def turn_deg(to_deg: ArrayLike, from_deg: ArrayLike) -> Floats:
    """The shortest signed turn between azimuths, in [-180, 180)."""
    return np.mod(np.subtract(to_deg, from_deg) + 180.0, 360.0) - 180.0
