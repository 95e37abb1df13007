"""Hiding breakouts from the plane picker, which would take their tops and bottoms for beds."""

import threading
from weakref import WeakKeyDictionary

import numpy as np

from dipline.breakouts.detector import FEWEST_COLUMNS, LogBlocks
from dipline.breakouts.strips import Strip
from dipline.image_log import ImageLog
from dipline.image_log.log import Values

_MARGIN_DEG = 8.0
_MARGIN_CELLS = 3

_STRIPS_BY_BLOCK: WeakKeyDictionary[ImageLog, dict[int, list[Strip]]] = WeakKeyDictionary()
_LOCK = threading.Lock()


def hide_breakouts(log: ImageLog, values: Values, first_row: int, stride: int = 1) -> None:
    """Turn the breakouts in some rows of a log into gaps, in place. Beds that cross them still show on either side.

    Row i of `values` stands for `stride` rows of the log from `first_row` + i·`stride`.
    What is hidden depends only on the log, and not on which rows are asked for.
    """
    if log.columns < FEWEST_COLUMNS or not len(values):
        return
    blocks = LogBlocks(log)
    cells = (first_row + stride // 2 + stride * np.arange(len(values))) // blocks.cell_rows
    first_block = max(int(cells[0] - _MARGIN_CELLS) * blocks.cell_rows // blocks.rows, 0)
    last_block = min(int(cells[-1] + _MARGIN_CELLS) * blocks.cell_rows // blocks.rows, blocks.count - 1)
    column_deg = (np.arange(log.columns) + 0.5) * 360 / log.columns
    for block in range(first_block, last_block + 1):
        for strip in _breakouts_in(blocks, block):
            start, stop = cells.searchsorted([strip.first_cell - _MARGIN_CELLS, strip.stop_cell + _MARGIN_CELLS])
            if start < stop:
                own_cells = (cells[start:stop] - strip.first_cell).clip(0, len(strip.column_deg) - 1)
                part = strip.between(strip.first_cell + own_cells[0], strip.first_cell + own_cells[-1] + 1)
                values[start:stop][part.covers(column_deg, _MARGIN_DEG)[own_cells - own_cells[0]]] = np.nan


def _breakouts_in(blocks: LogBlocks, block: int) -> list[Strip]:
    """The sure breakouts of a block, which are found once for each log."""
    with _LOCK:
        known = _STRIPS_BY_BLOCK.setdefault(blocks.log, {})
        if block not in known:
            known[block] = blocks.breakouts(block)
        return known[block]
