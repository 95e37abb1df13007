"""Finding the bands of one colour that run along a picture, with straight and parallel edges.

A *run* is a stretch of that colour in one row. A *band* is a chain of runs in successive rows whose edges nearly meet.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from dipline.geometry.arrays import Bools, Floats, Ints

Distances = NDArray[np.float32]
"""[rows, columns]: how far each pixel's brightness is from the paint's, from 0 to 1. NaN where it is transparent."""

_EDGE_STEP = 2  # columns from one row to the next
_FEWEST_ROWS = 8
_LONG_ROWS = 128
_WIDEST_SHARE = 0.3
_MOST_WIDTH_CHANGE = 0.7  # columns a row, on average
_RULED_WIDTH_CHANGE = 0.1
_MOST_OWN_DRIFT = 0.25  # columns a row, beyond the drift that all the bands share
# Saturated rock fades out. Beside paint, the rock is at least this share as far from it as rock usually is.
_LEAST_CONTRAST_SHARE = 0.4
_BEYOND_BLUR = 3  # columns
_TELLING_ROWS = 32
_TELLING_WIDTH_CHANGE = 0.35
_TELLING_CONTRAST_SHARE = 0.6


class Runs(NamedTuple):
    """Runs in reading order. One that crosses the picture's right edge has `left + width` beyond its columns."""

    row: Ints
    left: Ints
    width: Ints

    @classmethod
    def of(cls, mask: Bools) -> "Runs":
        """The runs of True, with the picture wrapped round the hole. A row that is all True has none."""
        columns = mask.shape[1]
        row, left = np.divmod(np.flatnonzero(mask & ~np.roll(mask, 1, axis=1)), columns)
        ends = np.flatnonzero(~mask & np.roll(mask, 1, axis=1))
        following = np.searchsorted(ends, row * columns + left)
        wraps = following == np.searchsorted(ends, (row + 1) * columns)
        following[wraps] = np.searchsorted(ends, row[wraps] * columns)
        return cls(row, left, (ends[following] - left) % columns)

    def where(self, kept: Bools) -> "Runs":
        return Runs(self.row[kept], self.left[kept], self.width[kept])

    def mask(self, shape: tuple[int, ...]) -> Bools:
        """[rows, columns]: the pixels in these runs."""
        along = np.arange(self.width.sum()) - np.repeat(np.cumsum(self.width) - self.width, self.width)
        mask = np.zeros(shape, bool)
        mask[np.repeat(self.row, self.width), (np.repeat(self.left, self.width) + along) % shape[1]] = True
        return mask

    def beside(self, image: NDArray[np.generic], offset: int) -> np.ndarray:
        """[2, runs]: the image `offset` columns outside each run, on its left and on its right."""
        columns = np.stack([self.left - offset, self.left + self.width - 1 + offset])
        return image[self.row, columns % image.shape[1]]


def banded_runs(distances: Distances, tolerance: float) -> tuple[Runs, Bools, Ints]:
    """The runs within `tolerance` of the paint in bands like a pad gap's, which are *telling*, and their bands.

    A telling band is so long, even and sharp that rock seldom makes one.
    """
    painted, columns = distances <= tolerance, distances.shape[1]
    runs = Runs.of(painted)
    runs = runs.where(runs.width <= _WIDEST_SHARE * columns)
    rock = distances[distances > tolerance]
    if not len(runs.row) or not len(rock):
        return runs.where(np.zeros(len(runs.row), bool)), np.zeros(0, bool), np.zeros(0, int)
    lower, upper = _links(runs, columns)
    graph = coo_array((np.ones(len(lower), bool), (lower, upper)), shape=(len(runs.row),) * 2)
    count, band = connected_components(graph, directed=False)
    rows = np.bincount(band)

    def band_mean(of_runs: Ints, values: Floats) -> Floats:
        return np.bincount(band[of_runs], values, count) / np.maximum(np.bincount(band[of_runs], minlength=count), 1)

    widening = runs.width[lower] - runs.width[upper]
    width_change = band_mean(lower, np.abs(widening))
    kept = (rows >= _FEWEST_ROWS) & (width_change <= _MOST_WIDTH_CHANGE)
    every = np.arange(len(band))
    outside = np.nan_to_num(np.fmax(runs.beside(distances, 2), runs.beside(distances, _BEYOND_BLUR)))
    contrast = np.minimum(band_mean(every, outside[0]), band_mean(every, outside[1]))
    contrast /= np.median(rock[:: 1 + len(rock) // 10_000])
    is_ruled = (rows >= _TELLING_ROWS) & (width_change <= _RULED_WIDTH_CHANGE)
    kept &= (contrast >= _LEAST_CONTRAST_SHARE) | is_ruled
    # The tool turns as a whole, so a band that drifts alone is a steep fracture.
    drift = _wrapped(runs.left[lower] - runs.left[upper], columns) + widening / 2
    counted, row = kept[band[lower]], runs.row[lower]
    shared_drift = np.bincount(row, drift * counted) / np.maximum(np.bincount(row, counted), 1)
    is_parallel = np.abs(band_mean(lower, drift - shared_drift[row])) <= _MOST_OWN_DRIFT
    # Two gaps and the saturated pad between them make one run too, which parts where that bed ends.
    parts = np.bincount(band, _parts_nearby(runs, painted), count) > 0
    kept &= (is_parallel & ~parts) | (rows >= _LONG_ROWS)
    telling = (rows >= _TELLING_ROWS) & (width_change <= _TELLING_WIDTH_CHANGE) & (contrast >= _TELLING_CONTRAST_SHARE)
    return runs.where(kept[band]), telling[band[kept[band]]], band[kept[band]]


def _links(runs: Runs, columns: int) -> tuple[Ints, Ints]:
    """The indices of runs, and of the runs in the row above that they continue."""
    keys = runs.row * columns + runs.left
    upper = np.full(len(keys), -1)
    for step in sorted(range(-_EDGE_STEP, _EDGE_STEP + 1), key=abs, reverse=True):
        wanted = (runs.row - 1) * columns + (runs.left + step) % columns
        found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        continues = (keys[found] == wanted) & (np.abs(step + runs.width[found] - runs.width) <= _EDGE_STEP)
        upper[continues] = found[continues]
    lower = np.flatnonzero(upper >= 0)
    return lower, upper[lower]


def _parts_nearby(runs: Runs, painted: Bools) -> Bools:
    """Whether, in the row above or below, each run's ends are painted but some rock lies between them."""
    rows, columns = painted.shape
    rock_before = np.cumsum(~np.tile(painted, 2), axis=1, dtype=np.int32)
    first, last = runs.left + 1, runs.left + runs.width - 2
    parts = np.zeros(len(first), bool)
    for row in (np.maximum(runs.row - 1, 0), np.minimum(runs.row + 1, rows - 1)):
        ends_painted = painted[row, first % columns] & painted[row, last % columns]
        parts |= ends_painted & (rock_before[row, last] > rock_before[row, first])
    return parts & (first < last)


def _wrapped(steps: Ints, columns: int) -> Ints:
    return (steps + columns // 2) % columns - columns // 2
