"""Cutting a log into the network's tiles at several vertical scales."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from dipline.breakouts.hiding import hide_breakouts
from dipline.geometry.arrays import Bools
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.sinusoid import STEEPEST_DIP_DEG
from dipline.image_log import ImageLog
from dipline.image_log.log import Values
from dipline.picker.contract import Description
from dipline.picker.excerpt import Brightness, Excerpt, read_excerpt
from dipline.picker.facing import Facing
from dipline.picker.refit import FARTHEST_MOVE

_MARGIN = 1 / 8
_LEAST_SQUEEZED = 1 / 64
_FINE_PX_M = 0.003
SEAM_PX = 3.0  # two tiles may disagree this much on which side of their seam a feature lies
_SQUEEZES = (1, 4, 16)
_FEWEST_MEASURED_ROWS = 8
_MOST_EXCERPT_ROWS_PER_PX = 16


@dataclass(frozen=True)
class Level:
    """One vertical scale. Squeezing depth keeps a sinusoid a sinusoid, so one network reaches any dip.

    A tile answers for the middle three quarters of its rows, its core, and sees an eighth more on each side.
    The level before this one reaches amplitudes up to `finer_reach_px`.
    """

    rows_per_px: float
    tile_px: int
    amplitudes_px: tuple[float, float]
    finer_reach_px: float

    @property
    def core_rows(self) -> float:
        return self.rows_per_px * self.tile_px * (1 - 2 * _MARGIN)

    @property
    def unit_rows(self) -> float:
        """The finest detail that both the network and the log can show."""
        return max(self.rows_per_px, 1.0)

    def tiles_reaching(self, top_row: float, bottom_row: float, log_rows: int) -> range:
        """The tiles that can give a prediction between these rows."""
        stray = SEAM_PX * self.rows_per_px + FARTHEST_MOVE * self.unit_rows
        first, last = (math.floor((row + 0.5) / self.core_rows) for row in (top_row - stray, bottom_row + stray))
        return range(max(first, 0), min(last + 1, math.ceil(log_rows / self.core_rows)))


@dataclass(frozen=True, eq=False)
class Tile:
    """`image` is the network's input, [1, 2, rows, columns]. Its first row is centred on `first_row` of the log.

    The image is turned as `facing` says, and the excerpt is not.
    """

    level: Level
    excerpt: Excerpt
    first_row: float
    image: Values
    measured: Bools
    facing: Facing


def levels_for(geometry: LogGeometry, model: Description) -> list[Level]:
    """The levels, finest first. In that a pixel is square, or doubled in height until it spans half a row of the log.

    Pixels under _FINE_PX_M, as in a small hole, magnify the noise of a row too much, and must span most of one.
    """
    radius_rows = geometry.hole.imaged_diameter_m / 2 / geometry.step_m
    finest = 2 * math.pi * radius_rows / model.columns
    least_rows = min(max(_FINE_PX_M / geometry.step_m, 0.5), 0.7)
    finest *= 2 ** max(0, math.ceil(math.log2(least_rows / finest)))
    steepest_rows = radius_rows * math.tan(math.radians(STEEPEST_DIP_DEG))
    reach_px = model.rows / 4
    levels = []
    for finer, squeeze in pairwise((0, *_SQUEEZES)):
        # A squeezed level also finds gentler features that were too broad for the one before it.
        least_px = 0.0 if squeeze == _SQUEEZES[0] else model.rows * _LEAST_SQUEEZED
        most_px = min(math.inf if squeeze == _SQUEEZES[-1] else reach_px + 2, steepest_rows / (finest * squeeze))
        if least_px < most_px:
            levels.append(
                Level(
                    finest * squeeze,
                    model.rows,
                    (least_px, most_px),
                    reach_px * finer / squeeze,
                )
            )
    return levels


def excerpt_stride(rows_per_px: float) -> int:
    """How many rows of the log to average into one, so that a squeezed tile's excerpt stays small."""
    return math.ceil(rows_per_px / _MOST_EXCERPT_ROWS_PER_PX)


def cut_tile(log: ImageLog, brightness: Brightness, level: Level, index: int, columns: int) -> Tile | None:
    """One tile of a level, or None if it is blank. It depends on no other, so tiles may be picked in any order."""
    rows_per_px = level.rows_per_px
    top_row = index * level.core_rows - level.tile_px * _MARGIN * rows_per_px - 0.5
    bottom_row = top_row + level.tile_px * rows_per_px
    stride = excerpt_stride(rows_per_px)
    excerpt = read_excerpt(log, brightness, top_row - 1, bottom_row + 1, stride)
    hide_breakouts(log, excerpt.values, excerpt.first_row, excerpt.stride)
    first_row = top_row + rows_per_px / 2
    total, weight = _row_means(excerpt, first_row, rows_per_px, level.tile_px)
    facing = _facing(total, weight)
    value, measured = _column_means(total, weight, columns, facing)
    if measured.sum() < _FEWEST_MEASURED_ROWS * columns:
        return None
    image = standardise(value, measured)
    return None if image is None else Tile(level, excerpt, first_row, image, measured, facing)


def resample(excerpt: Excerpt, first_row: float, rows_per_px: float, shape: tuple[int, int]) -> tuple[Values, Bools]:
    """The means of the measured values in each pixel, and whether most of the pixel was measured."""
    total, weight = _row_means(excerpt, first_row, rows_per_px, shape[0])
    return _column_means(total, weight, shape[1], Facing())


def _row_means(excerpt: Excerpt, first_row: float, rows_per_px: float, rows: int) -> tuple[Values, Values]:
    """[rows, the excerpt's columns], twice: the mean with gaps taken as 0, and the share that was measured."""
    first = excerpt.from_log(np.array([first_row, 0, 0]))[0]
    down = _box_means(first, rows_per_px / excerpt.stride, rows, len(excerpt.values), periodic=False)
    gap = np.isnan(excerpt.values)
    filled = excerpt.values.copy()
    np.copyto(filled, 0, where=gap)
    return down @ filled, down @ (~gap).astype(np.float32)


def _facing(total: Values, weight: Values) -> Facing:
    column_total, column_weight = total.sum(0, dtype=float), weight.sum(0, dtype=float)
    mean = column_total.sum() / max(column_weight.sum(), 1)
    return Facing.of(column_total - mean * column_weight)


def _column_means(total: Values, weight: Values, columns: int, facing: Facing) -> tuple[Values, Bools]:
    """What `resample` returns, from what `_row_means` does."""
    samples = total.shape[1]
    spacing = facing.sense * samples / columns
    first = facing.start_deg / 360 * samples + (spacing - 1) / 2
    around = _box_means(first, spacing, columns, samples, periodic=True).T
    total, weight = (np.ascontiguousarray(each @ around) for each in (total, weight))
    total /= np.maximum(weight, 1e-6)
    return total, weight > 0.5


def _box_means(first: float, spacing: float, count: int, samples: int, periodic: bool) -> csr_array:
    """[count, samples]: means over boxes centred `spacing` apart. Boxes under a sample wide interpolate linearly."""
    width = max(abs(spacing), 1.0)
    start = first + spacing * np.arange(count)[:, None] - width / 2 + 0.5
    sample = np.floor(start).astype(int) + np.arange(math.ceil(width) + 1)
    share = (np.minimum(sample + 1, start + width) - np.maximum(sample, start)) / width
    if periodic:
        sample %= samples
    used = (share > 0) & (sample >= 0) & (sample < samples)
    row_starts = np.append(0, used.sum(1).cumsum())
    means = csr_array((share[used].astype(np.float32), sample[used], row_starts), shape=(count, samples))
    means.sum_duplicates()
    return means


def standardise(value: Values, measured: Bools) -> Values | None:
    """The network's input, or None for a blank tile, whose rounding errors would be blown up into a picture."""
    count = np.count_nonzero(measured)
    mean = float((value * measured).sum(dtype=float) / count)
    centred = value - mean
    centred *= measured
    spread = float(np.abs(centred).sum(dtype=float) / count)
    if not spread > 1e-6 * abs(mean):
        return None
    centred /= spread
    return np.stack([np.arcsinh(centred, dtype=np.float32), measured], dtype=np.float32)[None]
