"""The lower hemisphere on a disc of radius 1. A point is (east, north)."""

from typing import Literal

import numpy as np

from dipline.geometry.arrays import Floats

Projection = Literal["equal-area", "equal-angle"]
_CIRCLE_STEPS = 180


def project(axes: Floats, projection: Projection) -> Floats:
    """Where axes meet the lower hemisphere."""
    return _flattened(np.where(axes[..., 2:] < 0, -axes, axes), projection)


def unproject(points: Floats, projection: Projection) -> Floats:
    """Unit vectors. Beyond the disc, out to its square's corners, they go on into the upper hemisphere."""
    squared = (points**2).sum(-1, keepdims=True)
    if projection == "equal-area":
        scale, down = np.sqrt(np.maximum(2 - squared, 0)), 1 - squared
    else:
        scale, down = 2 / (1 + squared), (1 - squared) / (1 + squared)
    return np.concatenate([points[..., ::-1] * scale, down], -1)


def circle(axis: Floats, angle_deg: float, projection: Projection) -> list[Floats]:
    """The arcs of the directions at an angle from an axis, either end of it. At 90° that is the plane across it."""
    axis = -axis if axis[2] < 0 else axis
    heading = np.arctan2(axis[1], axis[0])
    level = np.array([-np.sin(heading), np.cos(heading), 0.0])
    steepest = np.cross(axis, level)
    arcs = []
    for centre in (axis,) if angle_deg == 90 else (axis, -axis):
        middle, radius = centre * np.sin(np.radians(90 - angle_deg)), np.sin(np.radians(angle_deg))
        # The circle is under the horizon for as far as `reach` either side of its deepest point.
        reach = np.arccos(np.clip(-middle[2] / max(radius * steepest[2], 1e-12), -1, 1))
        if axis[2] > 1 - 1e-12 and angle_deg == 90:
            reach = np.pi
        if reach > 0:
            turn = np.linspace(-reach, reach, _CIRCLE_STEPS + 1)[:, None]
            arcs.append(_flattened(middle + radius * (np.cos(turn) * steepest + np.sin(turn) * level), projection))
    return arcs


def _flattened(vectors: Floats, projection: Projection) -> Floats:
    below = 1 + vectors[..., 2:]
    return vectors[..., 1::-1] / (np.sqrt(below) if projection == "equal-area" else below)
