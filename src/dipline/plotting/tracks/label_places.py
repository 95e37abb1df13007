"""Where labels go so that none overlaps another, and which are left out when there are too many."""

import numpy as np
from scipy.optimize import isotonic_regression

from dipline.geometry.arrays import Floats, Ints


def spread_tops_px(wanted_px: Floats, heights_px: Floats, room_px: float) -> Floats:
    """The tops of labels, in order and between 0 and `room_px`, that are nearest to those wanted, by least squares.

    Together the labels must fit in the room.

    >>> spread_tops_px(np.array([50.0, 52.0, 99.0]), np.full(3, 10.0), 100).tolist()
    [46.0, 56.0, 90.0]
    """
    if not len(wanted_px):
        return wanted_px
    # With the heights of those above taken away, labels that do not overlap are a series that never falls.
    above_px = np.cumsum(heights_px) - heights_px
    slack_px = isotonic_regression(wanted_px - above_px).x
    return np.clip(slack_px, 0, room_px - heights_px.sum()) + above_px


def most_telling(depth_m: Floats, importance: Floats, line_m: float, count: int) -> Ints:
    """The rows, in order, of `count` labels: the most important within each line's depths, then the best of the rest.

    So a crowded zone does not take the labels of the quiet rock round it.
    """
    by_importance = np.argsort(-importance, kind="stable")
    _, firsts = np.unique(depth_m[by_importance] // line_m, return_index=True)
    runner_up = np.ones(len(depth_m), bool)
    runner_up[firsts] = False
    return np.sort(by_importance[np.argsort(runner_up, kind="stable")[:count]])
