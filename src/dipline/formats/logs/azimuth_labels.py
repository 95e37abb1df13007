"""Columns that are labelled with the azimuths of their centres."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dipline.formats.logs.limits import FEWEST_COLUMNS, MOST_COLUMNS
from dipline.geometry.arrays import Floats

_ROUNDING_COLUMNS = 0.26  # how far a rounded label may lie from its column's centre
_LEAST_LABELLED_SHARE = 0.5
_WIDEST_HOLE_DEG = 90


class ColumnCircle(NamedTuple):
    """`columns` equal columns round the hole. `places` gives the column of each label, in the labels' order.

    A last label that closes the circle, as 360 does after 0, has no place.
    """

    columns: int
    places: list[int]
    left_edge_deg: float


def column_circle(labels_deg: Sequence[float]) -> ColumnCircle | None:
    """The columns that these rising labels stand for, or None if they do not go once round the hole in even steps.

    Some may be missing, as they are where an export leaves out the gaps between pads.
    """
    turned_deg = np.subtract(labels_deg, labels_deg[0])
    if len(turned_deg) < FEWEST_COLUMNS or not np.isfinite(turned_deg).all():
        return None
    if abs(turned_deg[-1] - 360) <= _ROUNDING_COLUMNS * 360 / len(turned_deg):
        # An even number of labels at an odd step, such as 360/191, was spread over the columns from edge to edge.
        count = len(turned_deg)
        evenly_spread = np.abs(turned_deg - np.linspace(0, 360, count)).max() <= _ROUNDING_COLUMNS * 360 / count
        if evenly_spread and count % 2 == 0 and 36_000 % (count - 1):
            return ColumnCircle(count, list(range(count)), labels_deg[0] % 360)
        turned_deg = turned_deg[:-1]
    count = len(turned_deg)
    # Labels in whole degrees may be half a degree off, which is much of a narrow column.
    slack_deg = max(_ROUNDING_COLUMNS * 360 / count, 0 if (turned_deg % 1).any() or count > 340 else 0.5)
    if count >= FEWEST_COLUMNS and np.abs(turned_deg - np.arange(count) * 360 / count).max() <= slack_deg:
        return _circle(count, range(count), labels_deg[0])
    columns = _columns_by_usual_step(turned_deg)
    if columns < FEWEST_COLUMNS:
        return None
    positions = turned_deg * columns / 360
    places = np.rint(positions)
    on_centres = np.abs(positions - places).max() <= _ROUNDING_COLUMNS
    if on_centres and places[-1] < columns and np.diff(places).all():
        return _circle(columns, places.astype(int).tolist(), labels_deg[0])
    return None


def _circle(columns: int, places: Sequence[int], first_label_deg: float) -> ColumnCircle:
    return ColumnCircle(columns, list(places), round(first_label_deg % 360 - 180 / columns, 6))


def _columns_by_usual_step(turned_deg: Floats) -> int:
    """How many columns the usual step makes in a full turn, or 0 if too much of the turn has no label."""
    steps_deg = np.diff(turned_deg, append=360)
    typical_deg = np.quantile(steps_deg, 0.5, method="lower")
    if steps_deg.min() <= 0 or steps_deg.max() > _WIDEST_HOLE_DEG or typical_deg < 360 / MOST_COLUMNS:
        return 0
    if steps_deg[:-1].max() < 1.55 * typical_deg:  # an unbroken run that stops short may not be azimuths at all
        return 0
    usual_deg = steps_deg[np.abs(steps_deg - typical_deg) <= 0.55 * typical_deg].mean()
    columns = round(360 / usual_deg)
    return columns if len(turned_deg) >= _LEAST_LABELLED_SHARE * columns else 0
