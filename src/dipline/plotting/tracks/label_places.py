"""Where labels go so that none overlaps another, and which are left out when there are too many."""

import numpy as np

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
    slack_px = _never_falling(wanted_px - above_px)
    return np.clip(slack_px, 0, room_px - heights_px.sum()) + above_px


def _never_falling(values: Floats) -> Floats:
    """The isotonic regression of a series. Importing SciPy's would add a third of a second to every start."""
    means: list[float] = []
    counts: list[int] = []
    for mean in values.tolist():
        count = 1
        while means and means[-1] > mean:
            mean_above, count_above = means.pop(), counts.pop()
            mean = (mean_above * count_above + mean * count) / (count_above + count)
            count += count_above
        means.append(mean)
        counts.append(count)
    return np.repeat(means, counts)


def most_telling(depth_m: Floats, importance: Floats, line_m: float, count: int) -> Ints:
    """The rows, in order, of `count` labels: the most important within each line's depths, then the best of the rest.

    So a crowded zone does not take the labels of the quiet rock round it.
    """
    by_importance = np.argsort(-importance, kind="stable")
    _, firsts = np.unique(depth_m[by_importance] // line_m, return_index=True)
    runner_up = np.ones(len(depth_m), bool)
    runner_up[firsts] = False
    return np.sort(by_importance[np.argsort(runner_up, kind="stable")[:count]])
