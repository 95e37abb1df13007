"""Sets of depths, as arrays of [top_m, bottom_m] rows that are sorted and do not touch."""

import numpy as np
from numpy.typing import ArrayLike

from dipline.geometry.arrays import Bools, Floats

EVERYWHERE: Floats = np.array([[-np.inf, np.inf]])
SLIVER_M = 1e-6
"""Depths that only touch, or differ by rounding, overlap by less than this."""


def union(*spans: ArrayLike) -> Floats:
    rows = np.concatenate([np.empty((0, 2)), *(np.asarray(span, float).reshape(-1, 2) for span in spans)])
    rows = rows[rows[:, 1] > rows[:, 0]]
    if len(rows) < 2:
        return rows
    rows = rows[rows[:, 0].argsort()]
    reach_m = np.maximum.accumulate(rows[:, 1])
    apart = np.concatenate([[True], rows[1:, 0] > reach_m[:-1], [True]])
    return np.column_stack([rows[apart[:-1], 0], reach_m[apart[1:]]])


def complement(spans: Floats) -> Floats:
    return union(np.concatenate([[-np.inf], spans.ravel(), [np.inf]]))


def subtract(spans: Floats, removed: Floats) -> Floats:
    return complement(union(complement(spans), removed))


def intersect(first: Floats, second: Floats) -> Floats:
    return subtract(first, complement(second))


def contains(spans: Floats, depth_m: Floats) -> Bools:
    """Both ends of a span are in it."""
    return np.searchsorted(spans[:, 0], depth_m, "right") > np.searchsorted(spans[:, 1], depth_m, "left")


def contains_sorted(spans: Floats, sorted_m: Floats) -> Bools:
    """`contains` for rising depths, which need a search only for each end of a span."""
    starts, stops = sorted_m.searchsorted(spans[:, 0], "left"), sorted_m.searchsorted(spans[:, 1], "right")
    lengths = np.diff(np.column_stack([starts, stops]).ravel(), prepend=0, append=len(sorted_m))
    return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)


def widened(spans: Floats, margin_m: float = SLIVER_M) -> Floats:
    """The spans with a margin added above and below each."""
    return union(spans + np.array([-margin_m, margin_m]))


def length_m(spans: Floats) -> float:
    return float((spans[:, 1] - spans[:, 0]).sum())


def length_above_m(spans: Floats, depth_m: Floats) -> Floats:
    """How much of the spans, which must be finite, lies above each depth."""
    if not len(spans):
        return np.zeros(np.shape(depth_m))
    summed_lengths_m = np.append(0.0, np.diff(spans).cumsum())
    # A span's bottom and the next one's top have the same length of spans above them.
    return np.interp(depth_m, spans.ravel(), summed_lengths_m.repeat(2)[1:-1])
