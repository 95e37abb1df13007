"""Copies of an image with fewer rows, for drawing it zoomed out."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dipline.progress import Progress, no_progress

_FIRST_FACTOR = 4  # halving on demand is cheap, and storing it would double the pyramid
_LAST_FACTOR = 4096
_FEWEST_ROWS = 128


def level_rows(rows: int) -> dict[int, int]:
    """The rows of each level, keyed by how many image rows each of them stands for."""
    factors = (1 << power for power in range(_FIRST_FACTOR.bit_length() - 1, _LAST_FACTOR.bit_length()))
    return {factor: -(-rows // factor) for factor in factors if rows // factor >= _FEWEST_ROWS}


def build_pyramid(image: NDArray[Any]) -> dict[int, NDArray[Any]]:
    """The levels, in memory."""
    levels = {
        factor: np.empty((rows, *image.shape[1:]), image.dtype) for factor, rows in level_rows(len(image)).items()
    }
    for factor, first, rows in pyramid_pieces(image):
        levels[factor][first : first + len(rows)] = rows
    return levels


def pyramid_pieces(image: NDArray[Any], progress: Progress = no_progress) -> Iterator[tuple[int, int, NDArray[Any]]]:
    """The levels a few rows at a time: the factor, the index of the first row, and the rows."""
    factors = level_rows(len(image))
    for start in range(0, len(image) if factors else 0, _LAST_FACTOR):
        progress(start / len(image))
        summary, done = _Summary(image[start : start + _LAST_FACTOR]), 1
        for factor in factors:
            while done < factor:
                summary.halve()
                done *= 2
            yield factor, start // factor, np.ascontiguousarray(summary.rows(), image.dtype)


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
