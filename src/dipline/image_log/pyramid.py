"""Copies of an image with fewer rows, for drawing it zoomed out."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dipline.progress import Progress, no_progress

Allocate = Callable[[int, tuple[int, ...]], NDArray[Any]]
"""Makes the array, of the image's own type, for a factor and a shape."""

_FIRST_FACTOR = 4  # halving on demand is cheap, and storing it would double the pyramid
_LAST_FACTOR = 4096
_FEWEST_ROWS = 128


def build_pyramid(
    image: NDArray[Any], allocate: Allocate | None = None, progress: Progress = no_progress
) -> dict[int, NDArray[Any]]:
    """Levels keyed by how many image rows each of their rows stands for."""
    levels = {}
    factor = _FIRST_FACTOR
    while factor <= _LAST_FACTOR and len(image) // factor >= _FEWEST_ROWS:
        shape = (-(-len(image) // factor), *image.shape[1:])
        levels[factor] = allocate(factor, shape) if allocate else np.empty(shape, image.dtype)
        factor *= 2
    for start in range(0, len(image) if levels else 0, _LAST_FACTOR):
        progress(start / len(image))
        summary, done = _Summary(image[start : start + _LAST_FACTOR]), 1
        for factor, level in levels.items():
            while done < factor:
                summary.halve()
                done *= 2
            rows = summary.rows()
            level[start // factor : start // factor + len(rows)] = rows
    return levels


def reduce_rows(block: NDArray[Any], factor: int) -> NDArray[Any]:
    """What a pyramid level would hold for this block. `factor` is a power of two."""
    if factor == 1:
        return block
    summary = _Summary(block)
    for _ in range(factor.bit_length() - 1):
        summary.halve()
    return summary.rows().astype(block.dtype)


class _Summary:
    """Least, greatest, sum and count of the measured values in each group of rows."""

    def __init__(self, block: NDArray[Any]) -> None:
        self.least = self.most = np.asarray(block, np.float32)
        measured = ~np.isnan(self.least)
        self.total = np.where(measured, self.least, np.float32(0))
        self.count = measured.astype(np.int16)

    def halve(self) -> None:
        self.least, self.most = _pairs(np.fmin, self.least), _pairs(np.fmax, self.most)
        self.total, self.count = _pairs(np.add, self.total), _pairs(np.add, self.count)

    def rows(self) -> NDArray[np.float32]:
        # The mean, moved by how lopsided the extremes are: even noise cancels, but a thin line keeps its contrast.
        return np.clip(self.least + self.most - self.total / np.maximum(self.count, 1), self.least, self.most)


def _pairs(combine: np.ufunc, rows: NDArray[Any]) -> NDArray[Any]:
    paired = combine(rows[0:-1:2], rows[1::2])
    return np.concatenate([paired, rows[-1:]]) if len(rows) % 2 else paired
