"""An image or a curve, reduced to what is needed to compare it with another."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import turn_deg
from dipline.image_log import Curve
from dipline.processing.lazy_image import LazyImage
from dipline.processing.levels import LevelScale
from dipline.progress import Progress, no_progress

_IMAGE_SPACING_M = 0.01
_BLOCK_CELLS = 1 << 21
_LONGEST_BRIDGE_M = 0.7
# In cells: what is broader than the first is a trend, and contrast is levelled over the second.
_TREND_CELLS = 10
_CONTRAST_CELLS = 25
_LEAST_COVER = 0.3


@dataclass(frozen=True, eq=False)
class DepthSignal:
    """`values[i]` holds from `edges_m[i]` to `edges_m[i + 1]`. It is [readings, sectors], with NaN for a gap.

    Sector k is centred on azimuth 360·k/sectors. A curve has one sector.
    """

    edges_m: Floats
    values: Floats

    @classmethod
    def of_curve(cls, curve: Curve) -> "DepthSignal":
        measured = np.isfinite(curve.values)
        depth_m, first = np.unique(curve.depth_m[measured], return_index=True)
        values = np.asarray(curve.values[measured][first], float)
        if len(depth_m) < 2:
            return cls(np.array([0.0, 1.0]), np.full((1, 1), np.nan))
        # A resistivity spans decades, and would be all peaks.
        if values.min() > 0:
            values = np.log(values)
        apart_m = np.diff(depth_m)
        usual_m = float(np.median(apart_m))
        edges_m = np.concatenate([[depth_m[0] - usual_m / 2], depth_m[:-1] + apart_m / 2, [depth_m[-1] + usual_m / 2]])
        values[np.diff(edges_m) > max(_LONGEST_BRIDGE_M, 3 * usual_m)] = np.nan
        return cls(edges_m, values[:, None])

    @classmethod
    def of_image(
        cls, image: LazyImage, sectors: int, within_m: Floats | None = None, progress: Progress = no_progress
    ) -> "DepthSignal":
        """The image's mean level in each sector, about every centimetre. `within_m` is [top, bottom]."""
        geometry, scale = image.geometry, LevelScale.of(image)
        ends = [0, image.rows] if within_m is None else np.rint(geometry.row_at(within_m))
        first, last = np.clip(ends, [0, 1], [image.rows - 1, image.rows]).astype(int).tolist()
        group = max(1, round(_IMAGE_SPACING_M / geometry.step_m))
        weights = _sector_weights(geometry.azimuth_at((np.arange(image.columns) + 0.5) * 360 / image.columns), sectors)
        block_rows = group * max(1, _BLOCK_CELLS // image.columns // group)
        parts = []
        for top in range(first, last, block_rows):
            progress((top - first) / (last - first))
            levels = scale.of_block(image.read(top, min(top + block_rows, last)))
            measured = np.isfinite(levels)
            starts = np.arange(0, len(levels), group)
            totals = np.add.reduceat(np.where(measured, levels, np.float32(0)) @ weights, starts)
            counts = np.add.reduceat(measured.astype(np.float32) @ weights, starts)
            parts.append(_ratio(totals, counts, _LEAST_COVER * group * weights.sum(axis=0)))
        edges = np.append(np.arange(first, last, group), last) - 0.5
        return cls(geometry.depth_at(edges), np.concatenate(parts))

    @property
    def spacing_m(self) -> float:
        return float(np.median(np.diff(self.edges_m)))

    @property
    def sectors(self) -> int:
        return self.values.shape[1]

    def round_the_hole(self) -> "DepthSignal":
        """The mean of the sectors."""
        measured = np.isfinite(self.values)
        totals = np.where(measured, self.values, 0).sum(axis=1, keepdims=True)
        return DepthSignal(self.edges_m, _ratio(totals, measured.sum(axis=1, keepdims=True), 0))

    def detail(self, top_m: float, cell_m: float, cells: int) -> Floats:
        """[cells, sectors] on an even grid from `top_m` down, without trends, and of like contrast everywhere.

        That keeps one strong feature, which any other would match, from outweighing all the rest.
        """
        edges_m = top_m + cell_m * np.arange(cells + 1)
        return np.column_stack([_detail(self._cell_means(column, edges_m)) for column in self.values.T])

    def _cell_means(self, values: Floats, edges_m: Floats) -> Floats:
        measured_m = np.isfinite(values) * np.diff(self.edges_m)
        running = (np.append(0, np.cumsum(each)) for each in (np.nan_to_num(values) * measured_m, measured_m))
        totals, lengths_m = (np.diff(np.interp(edges_m, self.edges_m, each)) for each in running)
        return _ratio(totals, lengths_m, _LEAST_COVER * (edges_m[1] - edges_m[0]))


def _sector_weights(azimuth_deg: Floats, sectors: int) -> np.ndarray:
    """[columns, sectors]: how much each column counts in each sector."""
    if sectors == 1:
        return np.ones((len(azimuth_deg), 1), np.float32)
    apart_deg = np.abs(turn_deg(azimuth_deg[:, None], np.arange(sectors) * 360 / sectors))
    reach_deg = 360 / min(sectors, len(azimuth_deg))
    return np.maximum(1 - apart_deg / reach_deg, 0).astype(np.float32)


def _detail(values: Floats) -> Floats:
    detail = values - _smoothed(values, _TREND_CELLS)
    # The floor keeps the rounding errors of a blank stretch from being raised to a signal.
    floor = 1e-5 * np.abs(np.nan_to_num(values)).max()
    return np.tanh(_ratio(detail, 2 * _smoothed(np.abs(detail), _CONTRAST_CELLS), floor)).astype(np.float32)


def _smoothed(values: Floats, cells: float) -> Floats:
    totals = gaussian_filter1d(np.nan_to_num(values), cells, mode="constant", truncate=3)
    return _ratio(totals, gaussian_filter1d(np.isfinite(values).astype(float), cells, mode="constant", truncate=3), 0)


def _ratio(above: np.ndarray, below: np.ndarray, least: float | np.ndarray) -> Floats:
    """`above` / `below`, or NaN where `below` is no more than `least`."""
    return np.divide(above, below, out=np.full(above.shape, np.nan, above.dtype), where=below > least)
