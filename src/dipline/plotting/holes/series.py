"""Pooled planes grouped by hole, class or set."""

from typing import Literal

import numpy as np
from PySide6.QtGui import QColor

from dipline.picks.groupings import FractureSet
from dipline.plotting.colours import POOR
from dipline.plotting.figures.series import PlaneSeries, set_symbol
from dipline.structure.new_sets import SET_COLOURS
from dipline.structure.pooled.planes import all_classes
from dipline.structure.pooled.selection import PooledSelection

ColourBy = Literal["hole", "class", "set"]
_GOLDEN_TURN = 0.381966


def hole_colour(well_index: int) -> str:
    """The colour of a hole in every figure. Beyond the first few, hues step round so that neighbours differ."""
    if well_index < len(SET_COLOURS):
        return SET_COLOURS[well_index]
    return QColor.fromHslF(well_index * _GOLDEN_TURN % 1, 0.65, (0.42, 0.52, 0.62)[well_index % 3]).name()


def pooled_series(selection: PooledSelection, colour_by: ColourBy, sets: tuple[FractureSet, ...]) -> list[PlaneSeries]:
    """A series for each hole, class or set that has planes. Its `rows` are those of the selection."""
    pool = selection.pool
    if colour_by == "hole":
        looks = [(hole.well.name, hole_colour(index), index) for index, hole in enumerate(pool.holes)]
        groups = pool.well_index
    elif colour_by == "class":
        names = [each.name for each in all_classes([hole.well for hole in pool.holes])]
        looks = [(each.name, each.colour, names.index(each.name)) for each in pool.classes]
        groups = pool.class_number
    else:
        looks = [(each.name, each.colour, set_symbol(number)) for number, each in enumerate(sets)]
        looks.append(("in no set", POOR.name(), 0))
        members = pool.members(sets)
        groups = np.where(members < 0, len(sets), members)
    # Small whole numbers are sorted in linear time.
    groups = groups.take(selection.rows).astype(np.min_scalar_type(len(looks)))
    ends = np.bincount(groups, minlength=len(looks)).cumsum()
    series = []
    for (name, colour, symbol), rows in zip(looks, np.split(groups.argsort(kind="stable"), ends), strict=False):
        if len(rows):
            in_pool = selection.rows.take(rows)
            dip_deg, azimuth_deg = pool.dip_deg.take(in_pool), pool.azimuth_deg.take(in_pool)
            proposed = pool.is_proposed.take(in_pool)
            series.append(PlaneSeries(name, colour, symbol, rows, dip_deg, azimuth_deg, proposed=proposed))
    return series
