"""The table of sets across holes."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from dipline.plotting.colours import ColourScheme
from dipline.plotting.figures.figure import ClickRegion, box_path
from dipline.plotting.figures.set_table import COLUMNS, draw_set_rows, fisher_cells
from dipline.structure.pooled.sets import PooledSet
from dipline.units import in_unit

BLIND_SIGN = "*"
SET_COLUMNS = {**COLUMNS, "n": "000,000", "95 % interval": "  0.000–0.000 *"}
"""Each column's title, and a text as wide as it must be."""


def set_cells(one: PooledSet, unit: str) -> list[str]:
    """The text under each of SET_COLUMNS."""
    spacing = interval = "–"
    if not math.isnan(one.spacing_m):
        low, high = in_unit(one.spacing_low_m, unit), in_unit(one.spacing_high_m, unit)
        decimals = 3 if low < 1 else 2 if low < 10 else 1
        spacing = f"{in_unit(one.spacing_m, unit):.{decimals}f} {unit}"
        interval = f"{low:.{decimals}f}–{high:.{decimals}f}"
    if one.in_blind_zone:
        interval += BLIND_SIGN
    return [*fisher_cells(one), spacing, interval]


def draw_pooled_set_table(
    painter: QPainter, rect: QRectF, sets: Sequence[PooledSet], unit: str, scheme: ColourScheme, with_symbols: bool
) -> list[ClickRegion]:
    """Draw a row for each set. Returns the rows as regions that choose their sets."""
    rows = [(one.fracture_set, set_cells(one, unit)) for one in sets]
    boxes = draw_set_rows(painter, rect, SET_COLUMNS, rows, scheme, with_symbols)
    no_ids = np.empty(0, np.int64)
    return [ClickRegion(box_path(box), no_ids, one.fracture_set) for box, one in zip(boxes, sets, strict=True)]
