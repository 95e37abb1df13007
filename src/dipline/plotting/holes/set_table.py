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
        spacing = f"{_spacing_text(in_unit(one.spacing_m, unit))} {unit}"
        interval = f"{_spacing_text(low)}–{_spacing_text(high)}"
    if one.in_blind_zone:
        interval += BLIND_SIGN
    return [*fisher_cells(one), spacing, interval]


def _spacing_text(spacing: float) -> str:
    """About three figures, so that a wide interval still fits its column.

    >>> [_spacing_text(each) for each in (0.0214, 1.653, 128.122)]
    ['0.021', '1.65', '128']
    """
    decimals = sum(spacing < limit for limit in (1, 10, 100))
    return f"{spacing:.{decimals}f}"


def draw_pooled_set_table(
    painter: QPainter, rect: QRectF, sets: Sequence[PooledSet], unit: str, scheme: ColourScheme, with_symbols: bool
) -> list[ClickRegion]:
    """Draw a row for each set. Returns the rows as regions that choose their sets."""
    rows = [(one.fracture_set, set_cells(one, unit)) for one in sets]
    boxes = draw_set_rows(painter, rect, SET_COLUMNS, rows, scheme, with_symbols)
    no_ids = np.empty(0, np.int64)
    return [ClickRegion(box_path(box), no_ids, one.fracture_set) for box, one in zip(boxes, sets, strict=True)]
