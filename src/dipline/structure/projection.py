"""The lower hemisphere on a disc of radius 1. A vector is (north, east, down), and a point is (east, north)."""

from typing import Literal

import numpy as np

from dipline.geometry.arrays import Floats

Projection = Literal["equal-area", "equal-angle"]
_CIRCLE_STEPS = 180


def project(axes: Floats, projection: Projection) -> Floats:
    """[..., 2]: the points of unit vectors [..., 3]. One that points up is reversed first."""
    north, east, down = np.moveaxis(axes, -1, 0)
    divisor = np.where(down < 0, -1, 1) * _divisor(np.abs(down), projection)
    return np.stack([east / divisor, north / divisor], -1)


def unproject(points: Floats, projection: Projection) -> Floats:
    """[..., 3]: the unit vectors of points [..., 2]. Points beyond the disc give vectors that point up."""
    squared = (points**2).sum(-1, keepdims=True)
    if projection == "equal-area":
        scale, down = np.sqrt(np.maximum(2 - squared, 0)), 1 - squared
    else:
        scale, down = 2 / (1 + squared), (1 - squared) / (1 + squared)
    return np.concatenate([points[..., ::-1] * scale, down], -1)


def circle(axis: Floats, angle_deg: float, projection: Projection) -> list[Floats]:
    """The arcs, each [points, 2], of the directions at an angle from either end of an axis.

    At 90° that is the great circle of the plane whose pole is the axis.
    """
    axis = -axis if axis[2] < 0 else axis
    heading = np.arctan2(axis[1], axis[0])
    # Two unit vectors at right angles to the axis.
    horizontal = np.array([-np.sin(heading), np.cos(heading), 0.0])
    steepest = np.cross(axis, horizontal)
    radius = np.sin(np.radians(angle_deg))
    is_great_circle = angle_deg == 90
    is_rim = is_great_circle and axis[2] > 1 - 1e-12
    arcs = []
    for end in [axis] if is_great_circle else [axis, -axis]:
        centre = end * np.sin(np.radians(90 - angle_deg))
        # The circle is under the horizon for this angle on either side of its deepest point.
        half_arc_cosine = -centre[2] / max(radius * steepest[2], 1e-12)
        half_arc_rad = np.pi if is_rim else np.arccos(np.clip(half_arc_cosine, -1, 1))
        if half_arc_rad > 0:
            turn = np.linspace(-half_arc_rad, half_arc_rad, _CIRCLE_STEPS + 1)[:, None]
            vectors = centre + radius * (np.cos(turn) * steepest + np.sin(turn) * horizontal)
            arcs.append(_project_downward(vectors, projection))
    return arcs


def _project_downward(vectors: Floats, projection: Projection) -> Floats:
    """Like `project`, but reverses nothing, so that an arc's ends stay on their own side of the rim."""
    return vectors[..., 1::-1] / _divisor(vectors[..., 2:], projection)


def _divisor(down: Floats, projection: Projection) -> Floats:
    return np.sqrt(1 + down) if projection == "equal-area" else 1 + down
