"""Copies of an image with fewer rows, for drawing it zoomed out.

Each copy is a *level*. Its *factor* is the number of image rows that one of its rows stands for.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dipline.image_log.value_scale import ValueScale
from dipline.progress import Progress, no_progress

_FIRST_FACTOR = 4  # halving on demand is cheap, and storing it would double the pyramid
_LAST_FACTOR = 4096
_FEWEST_ROWS = 128
_STRIP_ROWS = 256
_STRIP_LEVELS = 2


def level_rows(rows: int) -> dict[int, int]:
    """The number of rows in each level of an image this long, by factor."""
    rows_by_factor = {}
    factor = _FIRST_FACTOR
    while factor <= _LAST_FACTOR and rows // factor >= _FEWEST_ROWS:
        rows_by_factor[factor] = math.ceil(rows / factor)
        factor *= 2
    return rows_by_factor


def build_pyramid(image: NDArray[Any]) -> dict[int, NDArray[Any]]:
    """Every level of the image, by factor, held in memory."""
    levels = {
        factor: np.empty((rows, *image.shape[1:]), image.dtype) for factor, rows in level_rows(len(image)).items()
    }
    for factor, first, rows in pyramid_pieces(image):
        levels[factor][first : first + len(rows)] = rows
    return levels


def pyramid_pieces(image: NDArray[Any], progress: Progress = no_progress) -> Iterator[tuple[int, int, NDArray[Any]]]:
    """The levels a few rows at a time: the factor, the index of the first row, and the rows."""
    factors = list(level_rows(len(image)))
    if not factors:
        return
    is_grey = image.ndim == 2
    logarithmic = is_grey and ValueScale.of(image, may_be_logarithmic=True).logarithmic
    for start in range(0, len(image), _LAST_FACTOR):
        progress(start / len(image))
        # The first levels are most of the work, and go twice as fast on strips that fit the processor's cache.
        strips = []
        for top in range(start, min(start + _LAST_FACTOR, len(image)), _STRIP_ROWS):
            summary = _Summary.of(image[top : top + _STRIP_ROWS], _FIRST_FACTOR, logarithmic)
            for factor in factors[:_STRIP_LEVELS]:
                yield factor, top // factor, summary.rows(logarithmic).astype(image.dtype, copy=False)
                summary = summary.halved()
            strips.append(summary)
        summary = _Summary.joined(strips)
        for factor in factors[_STRIP_LEVELS:]:
            yield factor, start // factor, summary.rows(logarithmic).astype(image.dtype, copy=False)
            summary = summary.halved()


def reduce_rows(block: NDArray[Any], factor: int, logarithmic: bool = False) -> NDArray[Any]:
    """The block with one row for every `factor` rows, as in a pyramid level. `factor` is a power of two.

    Values that are drawn by their logarithm are summed up by it too, or bright noise would drown a dark line.
    """
    if factor == 1:
        return block
    return _Summary.of(block, factor, logarithmic).rows(logarithmic).astype(block.dtype)


class _Summary(NamedTuple):
    """Least, greatest, sum and count of the measured values in each group of rows."""

    least: NDArray[np.float32]
    most: NDArray[np.float32]
    total: NDArray[np.float32]
    measured: NDArray[np.int16]

    @classmethod
    def of(cls, block: NDArray[Any], factor: int, logarithmic: bool) -> "_Summary":
        values = np.array(block, np.float32, order="C")
        if logarithmic:
            np.log(np.maximum(values, np.finfo(np.float32).tiny, out=values), out=values)
        gaps = np.isnan(values)
        least, most = _combine_pairs(np.fmin, values), _combine_pairs(np.fmax, values)
        np.copyto(values, np.float32(0), where=gaps)
        total = _combine_pairs(np.add, values)
        measured = _combine_pairs(np.add, (~gaps).view(np.int8)).astype(np.int16)
        summary = cls(least, most, total, measured)
        further_halvings = int(math.log2(factor)) - 1
        for _ in range(further_halvings):
            summary = summary.halved()
        return summary

    @classmethod
    def joined(cls, strips: list["_Summary"]) -> "_Summary":
        """The summaries of consecutive strips as one."""
        return cls(*(np.concatenate(field) for field in zip(*strips, strict=True)))

    def halved(self) -> "_Summary":
        """The summary of groups of twice as many rows."""
        least, most = _combine_pairs(np.fmin, self.least), _combine_pairs(np.fmax, self.most)
        return _Summary(least, most, _combine_pairs(np.add, self.total), _combine_pairs(np.add, self.measured))

    def rows(self, logarithmic: bool) -> NDArray[np.float32]:
        """[groups, columns]: the value to draw for each group."""
        # The mean, moved by how lopsided the extremes are: even noise cancels, but a thin line keeps its contrast.
        with np.errstate(invalid="ignore"):
            rows = self.least + self.most - self.total / self.measured
        np.minimum(np.maximum(rows, self.least, out=rows), self.most, out=rows)
        return np.exp(rows, out=rows) if logarithmic else rows


def _combine_pairs(combine: np.ufunc, rows: NDArray[Any]) -> NDArray[Any]:
    """Each two neighbouring rows combined into one. An odd last row is kept as it is."""
    paired = combine(rows[0:-1:2], rows[1::2])
    return np.concatenate([paired, rows[-1:]]) if len(rows) % 2 else paired
