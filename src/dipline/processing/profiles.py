"""Running medians along the hole, over windows too long to hold in memory."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from dipline.geometry.medians import nan_median
from dipline.image_log.log import Values
from dipline.processing.lazy_image import LazyImage, RowBlock

FAR_DEVIATIONS = 4.0
"""How many median deviations away a value is an outlier. That is 2.7 standard deviations of plain noise."""

_CELLS_PER_WINDOW = 9
_MOST_ROWS_PER_CELL = 256
_KEPT_CELLS = 256


class DepthProfile:
    """The running median of what `measure` gives for each row, which is [rows, any number].

    The hole is cut into cells at fixed rows, so the result does not depend on the block that is asked for.
    It is taken from the cells' own medians, and runs straight from one cell's middle to the next.
    `finish` turns each such median into what is wanted.
    """

    def __init__(
        self,
        image: LazyImage,
        window_m: float,
        measure: Callable[[RowBlock], Values],
        finish: Callable[[Values], Values] = np.asarray,
    ) -> None:
        self._image, self._measure, self._finish = image, measure, finish
        self._cell_rows = math.ceil(min(window_m / image.geometry.step_m, image.rows) / _CELLS_PER_WINDOW)
        self._cells = -(-image.rows // self._cell_rows)
        self._cell = lru_cache(_KEPT_CELLS)(self._cell_median)

    def at(self, top: int, bottom: int) -> Values:
        """[rows, any number]: the running median at these rows, or NaN where nothing near them was measured."""
        position = np.clip((np.arange(top, bottom) + 0.5) / self._cell_rows - 0.5, 0, self._cells - 1)
        above = position.astype(int)
        below = np.minimum(above + 1, self._cells - 1)
        medians = np.stack([self._window_median(cell) for cell in range(above[0], below[-1] + 1)])
        upper, lower = medians[above - above[0]], medians[below - above[0]]
        blend = upper + (lower - upper) * (position - above).astype(np.float32)[:, None]
        return np.where(np.isnan(blend), np.fmax(upper, lower), blend)

    def _window_median(self, middle: int) -> Values:
        # At an end the window keeps its length, or a bed there would pass for a stripe.
        first = max(0, min(middle - _CELLS_PER_WINDOW // 2, self._cells - _CELLS_PER_WINDOW))
        cells = range(first, min(first + _CELLS_PER_WINDOW, self._cells))
        return self._finish(_steady_median(np.stack([self._cell(cell) for cell in cells])))

    def _cell_median(self, cell: int) -> Values:
        top = cell * self._cell_rows
        block = self._image.read(top, min(top + self._cell_rows, self._image.rows))
        every = -(-self._cell_rows // _MOST_ROWS_PER_CELL)
        return nan_median(self._measure(RowBlock(block.values[::every])), axis=0)


def _steady_median(values: Values) -> Values:
    """The mean of the numbers near each column's median. It is less noisy, and as blind to a breakout."""
    median = nan_median(values, axis=0)
    deviation = np.abs(values - median)
    near = deviation <= FAR_DEVIATIONS * nan_median(deviation.ravel(), axis=0)
    total, count = np.where(near, values, 0).sum(axis=0), near.sum(axis=0)
    return np.where(count, total / np.maximum(count, 1), median).astype(np.float32)
