"""Cutting a log into the network's tiles at several vertical scales, and reading one tile's answer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from dipline.geometry import arcs
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.sinusoid import STEEPEST_DIP_DEG, amplitudes_m, basis, separation_m
from dipline.image_log import ImageLog
from dipline.image_log.log import Values
from dipline.picker.contract import KEEP_FROM, Description
from dipline.picker.model import Model
from dipline.picker.refit import FARTHEST_MOVE, Fit, refit
from dipline.picker.tool_marks import is_tool_mark
from dipline.picker.window import Tone, Window, read_window

_MARGIN = 1 / 8
_LEAST_SQUEEZED = 1 / 64
_FINE_PX_M = 0.003
_SAME_PX = 1.5
_SEAM_PX = 3.0  # two tiles may disagree this much on which side of their seam a feature lies
_SQUEEZES = (1, 4, 16)
_FEWEST_MEASURED_ROWS = 8
_LEAST_SUPPORT = 0.3
_MOST_WINDOW_ROWS_PER_PX = 16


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
        stray = _SEAM_PX * self.rows_per_px + FARTHEST_MOVE * self.unit_rows
        first, last = (math.floor((row + 0.5) / self.core_rows) for row in (top_row - stray, bottom_row + stray))
        return range(max(first, 0), min(last + 1, math.ceil(log_rows / self.core_rows)))


@dataclass(frozen=True, eq=False)
class Candidate:
    """One query's answer, with the model's confidence. The trace of its `fit` is a pixel trace of the log."""

    fit: Fit
    confidence: float
    class_name: str
    column_arcs: arcs.Arcs
    rows_per_px: float
    is_tool_mark: bool
    in_finer_reach: bool


def levels_for(geometry: LogGeometry, model: Description) -> list[Level]:
    """Finest first. In the finest a pixel is square, or doubled in height until it spans half a row of the log.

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
            levels.append(Level(finest * squeeze, model.rows, (least_px, most_px), reach_px * finer / squeeze))
    return levels


def pick_tile(log: ImageLog, tone: Tone, model: Model, level: Level, index: int) -> list[Candidate]:
    """What one tile proposes. It depends on no other tile, so tiles may run in any order."""
    scale, margin_px = level.rows_per_px, level.tile_px * _MARGIN
    top_row = index * level.core_rows - margin_px * scale - 0.5
    stride = max(1, int(scale / _MOST_WINDOW_ROWS_PER_PX))
    window = read_window(log, tone, top_row - 1, top_row + level.tile_px * scale + 1, stride)
    origin = np.array([top_row + scale / 2, 0, 0])
    value, measured = resample(window, origin[0], scale, (level.tile_px, model.description.columns))
    if measured.sum() < _FEWEST_MEASURED_ROWS * measured.shape[1] or (image := standardise(value, measured)) is None:
        return []
    curves, probability, visible = model.run(image)
    confidence = np.minimum(probability.sum(1), 1.0)
    least_px, most_px = level.amplitudes_px
    off_centre_px = np.abs(curves[:, 0] + 0.5 - level.tile_px / 2)
    wanted = (confidence >= KEEP_FROM) & (off_centre_px <= level.core_rows / scale / 2 + _SEAM_PX)
    wanted &= (amplitudes_m(curves) >= least_px) & (amplitudes_m(curves) < most_px)
    wanted[wanted] = _support(curves[wanted], measured) >= _LEAST_SUPPORT
    if not (pooled := dict(pool_twins(curves, np.where(wanted, confidence, 0)))):
        return []
    queries = list(pooled)
    seen = [partial_arcs(sectors) for sectors in _visible_in_tile(curves[queries], visible[queries], level.tile_px)]
    fits = refit(window, curves[queries] * scale + origin, level.unit_rows, seen)
    marks = [is_tool_mark(window.values, window.from_log(fit.trace), level.unit_rows / stride) for fit in fits]
    names = [model.classes[best] for best in probability[queries].argmax(1)]
    gentle = (amplitudes_m(curves[queries]) < level.finer_reach_px).tolist()
    return [
        Candidate(fit, sure, name, partial, scale, *flags)
        for fit, sure, name, partial, *flags in zip(fits, pooled.values(), names, seen, marks, gentle, strict=True)
    ]


def _visible_in_tile(curves: Floats, visible: Floats, rows: int) -> Floats:
    """Where a curve leaves the tile, the model cannot tell that its trace is missing."""
    row = curves @ basis((np.arange(visible.shape[1]) + 0.5) * 360 / visible.shape[1])
    return np.where((row < _SEAM_PX) | (row > rows - 1 - _SEAM_PX), 1.0, visible)


def pool_twins(curves: Floats, confidence: Floats) -> Iterator[tuple[int, float]]:
    """The strongest query on each feature, and the feature's confidence. Queries of confidence 0 are left out.

    Training lets only one query own a plane, so two that land on it together share its probability. Focal loss
    pulls scores towards a half, which a plain sum would count twice. Summing cubes allows for that:
    two at 0.5 make 0.63, and two at 0.3 make only 0.38.
    """
    left = confidence.copy()
    while left.any():
        query = int(left.argmax())
        apart_px = separation_m(curves, curves[query])
        yield query, min(1.0, float(np.cbrt((left[apart_px < _SAME_PX] ** 3).sum())))
        left[apart_px < _SAME_PX] = 0


def resample(window: Window, first_row: float, rows_per_px: float, shape: tuple[int, int]) -> tuple[Values, Bools]:
    """The means of the measured values in each pixel, and whether most of the pixel was measured."""
    first = window.from_log(np.array([first_row, 0, 0]))[0]
    down = _box_means(first, rows_per_px / window.stride, shape[0], len(window.values), periodic=False)
    around = _column_means(window.values.shape[1], shape[1])
    gap = np.isnan(window.values)
    filled = window.values.copy()
    np.copyto(filled, 0, where=gap)
    total, weight = (down @ each @ around for each in (filled, (~gap).astype(np.float32)))
    return total / np.maximum(weight, 1e-6), weight > 0.5


@lru_cache(maxsize=4)
def _column_means(columns: int, count: int) -> csr_array:
    return _box_means((columns / count - 1) / 2, columns / count, count, columns, periodic=True).T


def _box_means(first: float, spacing: float, count: int, samples: int, periodic: bool) -> csr_array:
    """[count, samples]: means over boxes centred `spacing` apart. Boxes under a sample wide interpolate linearly."""
    width = max(spacing, 1.0)
    start = first + spacing * np.arange(count)[:, None] - width / 2 + 0.5
    sample = np.floor(start).astype(int) + np.arange(math.ceil(width) + 1)
    share = (np.minimum(sample + 1, start + width) - np.maximum(sample, start)) / width
    if periodic:
        sample %= samples
    used = (share > 0) & (sample >= 0) & (sample < samples)
    return csr_array((share[used].astype(np.float32), (used.nonzero()[0], sample[used])), shape=(count, samples))


def standardise(value: Values, measured: Bools) -> Values | None:
    """The network's input, or None for a blank tile, whose rounding errors would be blown up into a picture."""
    count = np.count_nonzero(measured)
    mean = (value * measured).sum(dtype=float) / count
    centred = (value - mean) * measured
    spread = np.abs(centred).sum() / count
    if not spread > 1e-6 * abs(mean):
        return None
    return np.stack([np.arcsinh((centred / spread).astype(np.float32)), measured], dtype=np.float32)[None]


def _support(curves: Floats, measured: Bools) -> Floats:
    """The share of each curve that has logged rows just above and just below it. The edge of a gap has none."""
    rows = np.rint(curves @ basis(np.arange(0, 360, 10))).astype(int)
    logged = np.pad(measured.any(1), 1)
    above, below = (logged[np.clip(rows + 1 + side, 0, len(logged) - 1)] for side in (-2, 2))
    return (above & below).mean(1)


def partial_arcs(visible: Floats) -> arcs.Arcs:
    """Where the trace exists, if the model is sure that it is missing from an eighth of the wall or more."""
    sectors = len(visible)
    seen = visible >= 0.5
    if seen.all() or not seen.any():
        return ()
    # Label each stretch of unseen sectors; the one across the seam takes a single label.
    stretch = seen.cumsum() % seen.sum()
    absent = np.bincount(stretch, visible < 0.25)
    seen |= absent[stretch] < sectors / 8
    return arcs.from_sectors(seen) if seen.mean() >= 0.25 else ()
