"""When two traces are one feature, whatever tolerance the score uses."""

import numpy as np

from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.sinusoid import separation_m

NO_ROW = -1
# Two traces are one feature within the largest of: this distance, some rows of the log, a share of their amplitude.
_LEAST_REACH_M = 0.025
_REACH_ROWS = 2.0
_REACH_SHARE = 0.15
_LEAST_CLICK_REACH_M = 0.012


def feature_reach_m(traces: Floats, step_m: float) -> Floats:
    """How far another trace may lie from each of these, as root-mean-square depth, and be the same feature."""
    return _reach_m(traces, max(_LEAST_REACH_M, _REACH_ROWS * step_m))


def click_reach_m(traces: Floats, step_m: float) -> Floats:
    """As `feature_reach_m`, for planes under the pointer. It is shorter, so that a bed beside a pick can be picked."""
    return _reach_m(traces, max(_LEAST_CLICK_REACH_M, step_m))


def _reach_m(traces: Floats, least_m: float) -> Floats:
    amplitude_m = np.sqrt(traces[:, 1] ** 2 + traces[:, 2] ** 2)  # several times quicker than hypot
    return np.maximum(least_m, _REACH_SHARE * amplitude_m)


def close_pairs(traces: Floats, others: Floats, reach_m: Floats) -> tuple[Ints, Ints]:
    """The row in `traces` and the row in `others` of each pair within reach, with each trace's nearest first.

    `others` must be sorted by depth.
    """
    starts, counts = _rows_within(traces[:, 0], reach_m, others[:, 0])
    own = np.repeat(np.arange(len(traces)), counts)
    first_of_each = np.cumsum(counts) - counts
    other = np.arange(len(own)) + np.repeat(starts - first_of_each, counts)
    distance_m = separation_m(traces[own], others[other])
    close = np.flatnonzero(distance_m <= reach_m[own])
    close = close[np.lexsort((distance_m[close], own[close]))]
    return own[close], other[close]


def same_feature_rows(traces: Floats, others: Floats, step_m: float) -> Ints:
    """For each trace, the row of the nearest of `others` if that is the same feature, else NO_ROW.

    `others` must be sorted by depth.
    """
    own, other = close_pairs(traces, others, feature_reach_m(traces, step_m))
    nearest = np.diff(own, prepend=-1) > 0
    rows = np.full(len(traces), NO_ROW)
    rows[own[nearest]] = other[nearest]
    return rows


def reaches_any(traces: Floats, sorted_m: Floats, step_m: float) -> Bools:
    """Which traces lie near enough to one of these depths for a trace there to be the same feature."""
    _, counts = _rows_within(traces[:, 0], feature_reach_m(traces, step_m), sorted_m)
    return counts > 0


def _rows_within(depth_m: Floats, reach_m: Floats, sorted_m: Floats) -> tuple[Ints, Ints]:
    """The first row of `sorted_m` within reach of each depth, and how many are."""
    starts = np.searchsorted(sorted_m, depth_m - reach_m, "left")
    return starts, np.searchsorted(sorted_m, depth_m + reach_m, "right") - starts
