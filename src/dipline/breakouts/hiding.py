"""Hiding breakouts from the plane picker, which would take their tops and bottoms for beds."""

import threading
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from dipline.breakouts.detector import FEWEST_COLUMNS, LogBlocks
from dipline.breakouts.strips import FeatureStrip
from dipline.image_log import ImageLog
from dipline.image_log.log import Values

_MARGIN_DEG = 8.0
_MARGIN_CELLS = 3


class _Mask(NamedTuple):
    """The columns to hide in each cell from `first_cell` on, eight to a byte."""

    first_cell: int
    packed: NDArray[np.uint8]


_MASKS_BY_BLOCK: WeakKeyDictionary[ImageLog, dict[int, list[_Mask]]] = WeakKeyDictionary()
_LOCK = threading.Lock()


def hide_breakouts(log: ImageLog, values: Values, first_row: int, stride: int = 1) -> None:
    """Turn the breakouts in some rows of a log into gaps, in place. Beds that cross them still show on either side.

    Row i of `values` stands for `stride` rows of the log from `first_row` + i·`stride`, and a column may stand
    for several. What is hidden depends only on the log, and not on which rows are asked for.
    """
    if log.columns < FEWEST_COLUMNS or not len(values):
        return
    blocks = LogBlocks(log)
    cells = (first_row + stride // 2 + stride * np.arange(len(values))) // blocks.cell_rows
    top_cell, last_cell = int(cells[0]), int(cells[-1])
    first_block = max((top_cell - _MARGIN_CELLS) * blocks.cell_rows // blocks.rows, 0)
    last_block = min((last_cell + _MARGIN_CELLS) * blocks.cell_rows // blocks.rows, blocks.count - 1)
    for block in range(first_block, last_block + 1):
        for first_cell, packed in _masks_in(blocks, block):
            if first_cell <= last_cell and first_cell + len(packed) > top_cell:
                start, stop = cells.searchsorted([first_cell, first_cell + len(packed)])
                hidden = np.unpackbits(packed[cells[start:stop] - first_cell], axis=1, count=log.columns)
                hidden = hidden[:, :: log.columns // values.shape[1]]
                np.copyto(values[start:stop], np.nan, where=hidden.view(bool))


def _masks_in(blocks: LogBlocks, block: int) -> list[_Mask]:
    """The masks of a block's sure breakouts, which are found once for each log."""
    with _LOCK:
        known = _MASKS_BY_BLOCK.setdefault(blocks.log, {})
        if block not in known:
            known[block] = [_mask_of(strip, blocks.log.columns) for strip in blocks.breakouts(block)]
        return known[block]


def _mask_of(strip: FeatureStrip, columns: int) -> _Mask:
    packed = np.packbits(strip.covers((np.arange(columns) + 0.5) * 360 / columns, _MARGIN_DEG), axis=1)
    cells = np.arange(-_MARGIN_CELLS, len(packed) + _MARGIN_CELLS)
    return _Mask(strip.first_cell - _MARGIN_CELLS, packed.take(cells, 0, mode="clip"))
