"""How two runs fit where they overlap: in depth, in azimuth and in level."""

from dataclasses import dataclass

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.sinusoid import turn_deg
from dipline.image_log.value_scale import ValueScale
from dipline.option_names import option
from dipline.processing.lazy_image import LazyImage, RowBlock
from dipline.processing.levels import brightness

_WINDOW_M = 4.0
_SEARCH_M = 0.5
_CELL_M = 0.01
_FEWEST_CELLS = 16
_SECTORS = 90
_STRETCHES = np.array([0.99, 1.0, 1.01])
_MOST_CHANCE = 1e-3
_PERCENTILES = (10, 50, 90)


@dataclass(frozen=True)
class RunFit:
    """A run shows the same rock `deeper_m` deeper than an image, and fits it once `turn_deg` is added to azimuths."""

    deeper_m: float
    turn_deg: float
    correlation: float


def overlap_m(image: LogGeometry, run: LogGeometry) -> tuple[float, float]:
    """The top and the bottom of the depths that both have. The top is the deeper if there are none."""
    return max(image.top_m, run.top_m), min(image.bottom_m, run.bottom_m)


def fit_runs(image: LazyImage, run: LazyImage, near_m: float) -> RunFit | None:
    """How a run fits an image near a depth, or None if no pattern round the hole says so clearly."""
    from dipline.processing.correlation import fit_window  # SciPy is slow to load, and few projects splice

    top_m, bottom_m = _window_m(image, run, near_m)
    cell_m = max(_CELL_M, image.geometry.step_m, run.geometry.step_m)
    cells, reach = int((bottom_m - top_m) / cell_m), round(_SEARCH_M / cell_m) + 1
    if cells < _FEWEST_CELLS:
        return None
    window = _pattern(run, top_m, cell_m, cells)
    fit = fit_window(window, _pattern(image, top_m - reach * cell_m, cell_m, cells + 2 * reach), _STRETCHES)
    if fit is None or not fit.is_clear(_MOST_CHANCE):
        return None
    return RunFit(float(-fit.lag_cells * cell_m), round(float(turn_deg(fit.turn_deg, 0)), 1), fit.correlation)


@dataclass(frozen=True, eq=False)
class LevelMatch:
    """The gain and offset that give a run the median and the spread of an image: one pair, or one for each colour."""

    gain: Floats
    offset: Floats
    logarithmic: bool

    @classmethod
    def of(cls, image: LazyImage, run: LazyImage, near_m: float) -> "LevelMatch":
        """The match near a depth."""
        blocks = [_read_between(each, _window_m(image, run, near_m)) for each in (image, run)]
        if any(np.isnan(block.values).all() for block in blocks):
            raise DiplineError(
                f"A run is blank near the cut, so their levels cannot be matched. Cut elsewhere, or give "
                f"{option('keep_levels', True)}."
            )
        scales = [ValueScale.of(block.values, may_be_logarithmic=True) for block in blocks]
        logarithmic = not image.coloured and all(scale.logarithmic for scale in scales)
        samples = (_channels(block, logarithmic)[np.isfinite(block.values)] for block in blocks)
        (our_low, our_middle, our_high), (low, middle, high) = (np.percentile(s, _PERCENTILES, axis=0) for s in samples)
        spread = (high > low) & (our_high > our_low)
        gain = np.divide(our_high - our_low, high - low, out=np.ones_like(low), where=spread)
        return cls(gain, our_middle - gain * middle, logarithmic)

    def apply(self, block: RowBlock) -> RowBlock:
        """A block of the run, at the image's levels."""
        levels = _channels(block, self.logarithmic) * self.gain.astype(np.float32) + self.offset.astype(np.float32)
        if block.colours is None:
            return RowBlock(np.exp(levels[..., 0]) if self.logarithmic else levels[..., 0])
        colours = np.rint(levels).clip(0, 255).astype(np.uint8)
        return RowBlock(brightness(colours, np.isnan(block.values)), colours)


def _window_m(image: LazyImage, run: LazyImage, near_m: float) -> Floats:
    """[top, bottom] of the part of the overlap that is nearest to a depth."""
    top_m, bottom_m = overlap_m(image.geometry, run.geometry)
    start_m = max(top_m, min(near_m - _WINDOW_M / 2, bottom_m - _WINDOW_M))
    return np.array([start_m, min(start_m + _WINDOW_M, bottom_m)])


def _pattern(image: LazyImage, top_m: float, cell_m: float, cells: int) -> Floats:
    """[cells, sectors]: the detail less its mean round the hole, since flat beds fit at any turn."""
    from dipline.processing.depth_signals import DepthSignal  # SciPy is slow to load

    signal = DepthSignal.of_image(image, _SECTORS, np.array([top_m, top_m + cells * cell_m]))
    azimuthal = DepthSignal(signal.edges_m, signal.values - signal.round_the_hole().values)
    return azimuthal.detail(top_m, cell_m, cells)


def _read_between(image: LazyImage, ends_m: Floats) -> RowBlock:
    top, bottom = np.rint(image.geometry.row_at(ends_m)).astype(int).tolist()
    return image.read_padded(top, bottom + 1)


def _channels(block: RowBlock, logarithmic: bool) -> np.ndarray:
    """[rows, columns, 1 or 3]: what a gain and an offset apply to."""
    if block.colours is not None:
        return block.colours.astype(np.float32)
    values = np.log(np.maximum(block.values, np.finfo(np.float32).tiny)) if logarithmic else block.values
    return values[..., None]
