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
    """How an image is drawn.

    `contrast` is the darkest and brightest place on the histogram's axis, 0 to 1; None is automatic.
    A `dynamic` image is first normalised to the automatic contrast in a sliding window of `window_m`.
    """

    dynamic: bool = False
    colour_map: str = DEFAULT_COLOUR_MAP
    contrast: tuple[float, float] | None = None
    window_m: float = 1.0
    fill_gaps: bool = False


class Renderer:
    """Turns a log into tiles of pixels.

    It reads only a sample of the rows to start with, and changes nothing afterwards, so threads may share it.
    """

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
            pixels = _colour_mapped(shades, style.colour_map)
        else:
            planes = np.moveaxis(_tile_rows(self._colours, factor, index), 2, 0).astype(np.float32, order="C")
            if filled:
                filled.interpolate(*planes)
            pixels = _with_brightness(planes, shades)
        if filled:
            row, column = np.divmod(filled.cells, self._log.columns)
            pixels[row, column, 3] = _HATCH_ALPHAS[(index * TILE_ROWS + row + column) % len(_HATCH_ALPHAS)]
        return pixels

    def _shades(self, values: Values, style: DisplayStyle, factor: int, index: int) -> Values:
        """[rows, columns] for a tile's values: 0 for darkest to 1 for brightest, and NaN in gaps."""
        shades = self._scale.shares(values)
        shades[nearly_empty(gaps_per_row(values), self._log.columns)] = np.nan
        low, high = style.contrast or self.automatic_contrast
        start: Any = low
        span: Any = max(high - low, _NARROWEST_CONTRAST)
        if style.dynamic:
            local_start, local_span = self._local_contrast(style.window_m, factor, index, len(values))
            whole_start, whole_end = self.automatic_contrast
            scale = local_span / (whole_end - whole_start)
            start = local_start + (start - whole_start) * scale
            span = span * scale
        if self._log.high_is == "dark":
            start, span = start + span, -span
        shades -= start
        shades *= 1 / span
        return np.clip(shades, 0, 1, out=shades)

    def _local_contrast(self, window_m: float, factor: int, index: int, row_count: int) -> tuple[Values, Values]:
        """The start and span of the contrast at each row of a tile, both [rows, 1]."""
        stored = _nearest_stored_factor(self._values, factor)
        stored_rows = (index * TILE_ROWS + np.arange(row_count) + 0.5) * (factor // stored)
        window_image_rows = max(window_m / self._log.geometry.step_m, _FEWEST_WINDOW_ROWS * factor)
        return self._scale.local_contrast(self._values[stored], stored_rows, window_image_rows / stored)


def _levels(image: NDArray[Any], pyramid: Mapping[int, NDArray[Any]]) -> dict[int, NDArray[Any]]:
    """The image, under factor 1, and its pyramid's levels."""
    return {factor: np.asarray(level) for factor, level in {1: image, **pyramid}.items()}


def _nearest_stored_factor(levels: Mapping[int, NDArray[Any]], factor: int) -> int:
    """The largest factor of a stored level that is at most `factor`."""
    return max(stored for stored in levels if stored <= factor)


def _tile_rows(levels: Mapping[int, NDArray[Any]], factor: int, index: int, logarithmic: bool = False) -> NDArray[Any]:
    """The rows of one tile, reduced from the nearest stored level."""
    stored = _nearest_stored_factor(levels, factor)
    rows = TILE_ROWS * factor // stored
    return reduce_rows(levels[stored][index * rows : (index + 1) * rows], factor // stored, logarithmic)


@cache
def _packed_colour_map(colour_map: str) -> NDArray[np.uint32]:
    """[257] RGBA pixels of 32 bits: a transparent one for gaps, and then the map's colours."""
    pixels = np.zeros((257, 4), np.uint8)
    pixels[1:, :3] = COLOUR_MAPS[colour_map]
    pixels[1:, 3] = 255
    return pixels.view(np.uint32).ravel()


def _colour_mapped(shades: Values, colour_map: str) -> Colours:
    """[rows, columns, RGBA] for shades from 0 to 1."""
    # fmax sends NaN to entry 0, which is transparent.
    entries = np.fmax(shades * 255 + 1.5, 0).astype(np.intp)
    return _packed_colour_map(colour_map).take(entries, mode="clip").view(np.uint8).reshape(*shades.shape, 4)


def _with_brightness(planes: Values, shades: Values) -> Colours:
    """[rows, columns, RGBA]: the colours of `planes` [RGB, rows, columns], made as bright as `shades` says.

    Each pixel keeps its hue, and pales rather than clips. `planes` is overwritten.
    """
    darkest, brightest = _COLOUR_BRIGHTNESS
    wanted = np.fmax(shades, 0) * (brightest - darkest) + darkest
    brightness = 0.299 * planes[0] + 0.587 * planes[1] + 0.114 * planes[2]
    planes -= brightness
    # Dark pixels hold mostly colour noise, so the gain is bounded.
    gain = wanted / np.maximum(brightness, wanted / 2)
    gain_before_clipping = (255 - wanted) / np.maximum(planes.max(0), 1e-3)
    planes *= np.minimum(gain, gain_before_clipping)
    planes += wanted + 0.5
    pixels = np.empty((*shades.shape, 4), np.uint8)
    for channel, plane in enumerate(planes):
        pixels[..., channel] = plane
    pixels[..., 3] = ~np.isnan(shades) * np.uint8(255)
    return pixels


@dataclass(frozen=True, eq=False)
class _GapFill:
    """Flat indices of gap cells and of the measured cells on either side, and how far across its gap each cell is."""

    cells: Ints
    left: Ints
    right: Ints
    share: NDArray[np.float64]

    def interpolate(self, *planes: Values) -> None:
        """Fills the gap cells of each [rows, columns] array in place."""
        for plane in planes:
            left = plane.take(self.left)
            plane.put(self.cells, left + self.share * (plane.take(self.right) - left))


def _gaps_to_fill(shades: Values) -> _GapFill:
    """The gaps that are narrow enough to bridge round the hole. Nothing is made up along it."""
    columns = shades.shape[1]
    gap = np.isnan(shades)
    gap_starts = np.flatnonzero(gap & ~np.roll(gap, 1, axis=1))
    cells_after_gaps = np.flatnonzero(~gap & np.roll(gap, 1, axis=1))
    row, first_column = np.divmod(gap_starts, columns)
    row_start = row * columns
    # A gap ends at the next such cell in its row or, through the seam, at the row's first.
    end = np.searchsorted(cells_after_gaps, gap_starts)
    through_seam = end == np.searchsorted(cells_after_gaps, row_start + columns)
    end[through_seam] = np.searchsorted(cells_after_gaps, row_start[through_seam])
    left = row_start + (first_column - 1) % columns
    right = cells_after_gaps[end]
    width = (right - first_column) % columns
    counts = np.where(width * 360 <= _WIDEST_FILL_DEG * columns, width, 0)
    # From here on there is one entry for each cell to fill.
    place_in_gap = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    column = (np.repeat(first_column, counts) + place_in_gap) % columns
    return _GapFill(
        cells=np.repeat(row_start, counts) + column,
        left=np.repeat(left, counts),
        right=np.repeat(right, counts),
        share=(place_in_gap + 1) / np.repeat(width + 1, counts),
    )
