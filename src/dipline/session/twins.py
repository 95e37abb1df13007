"""When two traces are one feature, whatever tolerance the score uses."""

import numpy as np

from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.sinusoid import separation_m

NO_TWIN = -1
# Two traces are one feature within the largest of: this distance, some rows of the log, a share of their amplitude.
_TWIN_M = 0.025
_TWIN_ROWS = 2.0
_TWIN_SHARE = 0.15


def nearest_twins(traces: Floats, others: Floats, step_m: float) -> Ints:
    """For each trace, the row of the nearest of `others` if that is its twin, else NO_TWIN. `others` are by depth."""
    reach_m = _reach_m(traces, step_m)
    starts, counts = _within(traces[:, 0], reach_m, others[:, 0])
    own = np.repeat(np.arange(len(traces)), counts)
    other = np.arange(len(own)) + np.repeat(starts - (np.cumsum(counts) - counts), counts)
    distance_m = separation_m(traces[own], others[other])
    close = np.flatnonzero(distance_m <= reach_m[own])
    close = close[np.lexsort((distance_m[close], own[close]))]
    nearest = close[np.diff(own[close], prepend=-1) > 0]
    twins = np.full(len(traces), NO_TWIN)
    twins[own[nearest]] = other[nearest]
    return twins


def may_have_twin(traces: Floats, sorted_m: Floats, step_m: float) -> Bools:
    """Which traces lie near enough to one of these depths to have a twin there."""
    return _within(traces[:, 0], _reach_m(traces, step_m), sorted_m)[1] > 0


def _reach_m(traces: Floats, step_m: float) -> Floats:
    amplitude_m = np.sqrt(traces[:, 1] ** 2 + traces[:, 2] ** 2)  # several times quicker than hypot
    return np.maximum(max(_TWIN_M, _TWIN_ROWS * step_m), _TWIN_SHARE * amplitude_m)


def _within(depth_m: Floats, reach_m: Floats, sorted_m: Floats) -> tuple[Ints, Ints]:
    """The first row of `sorted_m` within reach of each depth, and how many are."""
    starts = np.searchsorted(sorted_m, depth_m - reach_m, "left")
    return starts, np.searchsorted(sorted_m, depth_m + reach_m, "right") - starts
