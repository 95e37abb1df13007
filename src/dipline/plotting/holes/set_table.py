"""The table of sets across holes."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from dipline.plotting.colours import ColourScheme
from dipline.plotting.figures.figure import ClickRegion, box_path
from dipline.plotting.figures.set_table import COLUMNS, draw_set_rows, fisher_cells, spacing_text
from dipline.structure.pooled.sets import PooledSet

BLIND_SIGN = "*"
SET_COLUMNS = {**COLUMNS, "n": "000,000", "95 % interval": " 0.000–0.000*"}
"""Each column's title, and a text as wide as it must be."""


def set_cells(one: PooledSet, unit: str) -> list[str]:
    """The text under each of SET_COLUMNS."""
    interval = "–"
    if not math.isnan(one.spacing_m):
        ends = (spacing_text(end_m, unit).removesuffix(f" {unit}") for end_m in (one.spacing_low_m, one.spacing_high_m))
        interval = "–".join(ends)
    if one.in_blind_zone:
        interval += BLIND_SIGN
    return [*fisher_cells(one), spacing_text(one.spacing_m, unit), interval]


def draw_pooled_set_table(
    painter: QPainter, rect: QRectF, sets: Sequence[PooledSet], unit: str, scheme: ColourScheme
) -> list[ClickRegion]:
    """Draw a row for each set. Returns the rows as regions that choose their sets."""
    rows = [(one.fracture_set, set_cells(one, unit)) for one in sets]
    boxes = draw_set_rows(painter, rect, SET_COLUMNS, rows, scheme)
    no_ids = np.empty(0, np.int64)
    return [ClickRegion(box_path(box), no_ids, one.fracture_set) for box, one in zip(boxes, sets, strict=True)]
