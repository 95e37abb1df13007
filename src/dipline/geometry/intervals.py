"""Sets of depths, as arrays of [top_m, bottom_m] rows that are sorted and do not touch."""

import numpy as np
from numpy.typing import ArrayLike

from dipline.geometry.arrays import Bools, Floats


def union(*spans: ArrayLike) -> Floats:
    rows = np.concatenate([np.empty((0, 2)), *(np.asarray(span, float).reshape(-1, 2) for span in spans)])
    rows = rows[rows[:, 1] > rows[:, 0]]
    if not len(rows):
        return rows
    rows = rows[rows[:, 0].argsort()]
    reach_m = np.maximum.accumulate(rows[:, 1])
    opens = np.append(True, rows[1:, 0] > reach_m[:-1])
    return np.column_stack([rows[opens, 0], reach_m[np.roll(opens, -1)]])


def complement(spans: Floats) -> Floats:
    return union(np.concatenate([[-np.inf], spans.ravel(), [np.inf]]))


def subtract(spans: Floats, removed: Floats) -> Floats:
    return complement(union(complement(spans), removed))


def intersect(first: Floats, second: Floats) -> Floats:
    return subtract(first, complement(second))


def contains(spans: Floats, depth_m: Floats) -> Bools:
    """Both ends of a span are in it."""
    return np.searchsorted(spans[:, 0], depth_m, "right") > np.searchsorted(spans[:, 1], depth_m, "left")


def length_m(spans: Floats) -> float:
    return float((spans[:, 1] - spans[:, 0]).sum())
