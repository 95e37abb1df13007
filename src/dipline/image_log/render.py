"""An image log as screen pixels, a tile at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dipline.geometry.arrays import Ints
from dipline.image_log.colour_maps import COLOUR_MAPS, DEFAULT_COLOUR_MAP
from dipline.image_log.log import Colours, ImageLog, Values, gaps_per_row, nearly_empty
from dipline.image_log.pyramid import reduce_rows
from dipline.image_log.value_scale import ValueScale, first_data_row

TILE_ROWS = 256

_FEWEST_WINDOW_ROWS = 32  # zoomed out, a window of a few screen rows would flatten the beds themselves
_NARROWEST_CONTRAST = 1e-3
_WIDEST_FILL_DEG = 90
_HATCH_ALPHAS = np.array([120, 120, 215, 215, 215, 215], np.uint8)
# True colour stops short of black and white, where it would have no hue.
_COLOUR_BRIGHTNESS = (20, 225)


@dataclass(frozen=True)
class DisplayStyle:
    """`contrast` is the darkest and brightest place on the histogram's axis, 0 to 1; None is automatic.

    A dynamic image is first brought, in a window of `window_m`, onto the automatic contrast.
    """

    dynamic: bool = False
    colour_map: str = DEFAULT_COLOUR_MAP
    contrast: tuple[float, float] | None = None
    window_m: float = 1.0
    fill_gaps: bool = False


class Renderer:
    """Reads only a sample of the log's rows to start with, and changes nothing afterwards, so threads may share it."""

    def __init__(self, log: ImageLog) -> None:
        self._log = log
        self._values = _levels(log.values, log.pyramid)
        self._colours = None if log.colours is None else _levels(log.colours, log.colour_pyramid)
        self._scale = ValueScale.of(self._values[1], may_be_logarithmic=log.colours is None)
        self.histogram: Ints = self._scale.histogram
        self.automatic_contrast = self._scale.contrast
        self.first_data_row = first_data_row(self._values[1])

    def value_at(self, share: float) -> float:
        """The log's value at a place on the histogram's axis, 0 to 1."""
        return self._scale.value_at(share)

    def tile(self, style: DisplayStyle, factor: int, index: int) -> NDArray[np.uint8]:
        """[rows, columns, RGBA] from row `index`·TILE_ROWS of the level whose rows each stand for `factor` image rows.

        The last tile is short, and those beyond it have no rows. Gaps are transparent; filled gaps are hatched.
        """
        values = _tile_rows(self._values, factor, index, self._scale.logarithmic)
        if not len(values):
            return np.empty((0, self._log.columns, 4), np.uint8)
        shades = self._shades(values, style, factor, index)
        filled = _gaps_to_fill(shades) if style.fill_gaps else None
        if filled:
            filled.interpolate(shades)
        if self._colours is None:
            pixels = _through_map(shades, style.colour_map)
        else:
            planes = np.moveaxis(_tile_rows(self._colours, factor, index), 2, 0).astype(np.float32, order="C")
            if filled:
                filled.interpolate(*planes)
            pixels = _relit(planes, shades)
        if filled:
            row, column = np.divmod(filled.cells, self._log.columns)
            pixels[row, column, 3] = _HATCH_ALPHAS[(index * TILE_ROWS + row + column) % len(_HATCH_ALPHAS)]
        return pixels

    def _shades(self, values: Values, style: DisplayStyle, factor: int, index: int) -> Values:
        """0 for darkest to 1 for brightest, and NaN in gaps."""
        shades = self._scale.shares(values)
        shades[nearly_empty(gaps_per_row(values), self._log.columns)] = np.nan
        low, high = style.contrast or self.automatic_contrast
        start: Any = low
        span: Any = max(high - low, _NARROWEST_CONTRAST)
        if style.dynamic:
            stored = _nearest_finer(self._values, factor)
            rows = (index * TILE_ROWS + np.arange(len(values)) + 0.5) * (factor // stored)
            window_rows = max(style.window_m / self._log.geometry.step_m, _FEWEST_WINDOW_ROWS * factor) / stored
            local_start, local_span = self._scale.local_contrast(self._values[stored], rows, window_rows)
            whole_start, whole_end = self.automatic_contrast
            scale = local_span / (whole_end - whole_start)
            start, span = local_start + (start - whole_start) * scale, span * scale
        if self._log.high_is == "dark":
            start, span = start + span, -span
        shades -= start
        shades *= 1 / span
        return np.clip(shades, 0, 1, out=shades)


def _levels(image: NDArray[Any], pyramid: Mapping[int, NDArray[Any]]) -> dict[int, NDArray[Any]]:
    return {factor: np.asarray(level) for factor, level in {1: image, **pyramid}.items()}


def _nearest_finer(levels: Mapping[int, NDArray[Any]], factor: int) -> int:
    return max(stored for stored in levels if stored <= factor)


def _tile_rows(levels: Mapping[int, NDArray[Any]], factor: int, index: int, logarithmic: bool = False) -> NDArray[Any]:
    stored = _nearest_finer(levels, factor)
    rows = TILE_ROWS * factor // stored
    return reduce_rows(levels[stored][index * rows : (index + 1) * rows], factor // stored, logarithmic)


@cache
def _packed(colour_map: str) -> NDArray[np.uint32]:
    """A transparent pixel and then the map's 256, each as one word."""
    pixels = np.zeros((257, 4), np.uint8)
    pixels[1:, :3], pixels[1:, 3] = COLOUR_MAPS[colour_map], 255
    return pixels.view(np.uint32).ravel()


def _through_map(shades: Values, colour_map: str) -> Colours:
    entries = np.fmax(shades * 255 + 1.5, 0).astype(np.intp)
    return _packed(colour_map).take(entries, mode="clip").view(np.uint8).reshape(*shades.shape, 4)


def _relit(planes: Values, shades: Values) -> Colours:
    """Red, green and blue planes at another brightness. Each pixel keeps its hue, and pales rather than clips."""
    darkest, brightest = _COLOUR_BRIGHTNESS
    wanted = np.fmax(shades, 0) * (brightest - darkest) + darkest
    brightness = 0.299 * planes[0] + 0.587 * planes[1] + 0.114 * planes[2]
    planes -= brightness
    # Dark pixels hold mostly colour noise, so the gain is bounded.
    gain = wanted / np.maximum(brightness, wanted / 2)
    planes *= np.minimum(gain, (255 - wanted) / np.maximum(planes.max(0), 1e-3))
    planes += wanted + 0.5
    pixels = np.empty((*shades.shape, 4), np.uint8)
    for channel, plane in enumerate(planes):
        pixels[..., channel] = plane
    pixels[..., 3] = ~np.isnan(shades) * np.uint8(255)
    return pixels


@dataclass(frozen=True, eq=False)
class _Fill:
    """Flat indices of gap cells and of the measured cells on either side, and how far across its gap each cell is."""

    cells: Ints
    left: Ints
    right: Ints
    share: NDArray[np.float64]

    def interpolate(self, *planes: Values) -> None:
        for plane in planes:
            left = plane.take(self.left)
            plane.put(self.cells, left + self.share * (plane.take(self.right) - left))


def _gaps_to_fill(shades: Values) -> _Fill:
    """The gaps that are narrow enough to bridge round the hole. Nothing is made up along it."""
    columns = shades.shape[1]
    gap = np.isnan(shades)
    row, first = np.divmod(np.flatnonzero(gap & ~np.roll(gap, 1, 1)), columns)
    after = np.flatnonzero(~gap & np.roll(gap, 1, 1))
    # A gap ends at the next such cell in its row or, through the seam, at the row's first.
    end = np.searchsorted(after, row * columns + first)
    through_seam = end == np.searchsorted(after, (row + 1) * columns)
    end[through_seam] = np.searchsorted(after, row[through_seam] * columns)
    width = (after[end] - first) % columns
    counts = np.where(width * 360 <= _WIDEST_FILL_DEG * columns, width, 0)
    across = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return _Fill(
        cells=np.repeat(row * columns, counts) + (np.repeat(first, counts) + across) % columns,
        left=np.repeat(row * columns + (first - 1) % columns, counts),
        right=np.repeat(after[end], counts),
        share=(across + 1) / np.repeat(width + 1, counts),
    )
