"""An image log as screen pixels, a tile at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dipline.geometry.arrays import Ints
from dipline.image_log.colour_maps import COLOUR_MAPS, DEFAULT_COLOUR_MAP
from dipline.image_log.log import LUMA, Colours, ImageLog, Values, gaps_per_row, nearly_empty
from dipline.image_log.pyramid import reduce_rows
from dipline.image_log.value_scale import ValueScale, first_data_row

TILE_ROWS = 128

_TILES_PER_STRETCH = 4  # the dynamic contrast of these is found at once, for little more than that of one
_FEWEST_WINDOW_ROWS = 32  # zoomed out, a window of a few screen rows would flatten the beds themselves
_NARROWEST_CONTRAST = 1e-3
_WIDEST_FILL_DEG = 90
_HATCH_ALPHAS = np.array([120, 120, 215, 215, 215, 215], np.uint8)
# True colour stops short of black and white, where it would have no hue.
_COLOUR_BRIGHTNESS = (20, 225)
_OPAQUE = np.int32(-1 << 24)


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

    It reads only a sample of the rows to start with, and threads may share it.
    """

    def __init__(self, log: ImageLog) -> None:
        self._log = log
        self._values = _levels(log.values, log.pyramid)
        self._colours = None if log.colours is None else _levels(log.colours, log.colour_pyramid)
        self._scale = ValueScale.of(self._values[1], may_be_logarithmic=log.colours is None)
        self._latest_contrast: tuple[object, tuple[Values, Values] | None] = None, None
        self.histogram: Ints = self._scale.histogram
        self.automatic_contrast = self._scale.contrast
        self.is_logarithmic = self._scale.logarithmic
        self.first_data_row = first_data_row(self._values[1])

    def value_at(self, share: float) -> float:
        """The log's value at a place on the histogram's axis, 0 to 1."""
        return self._scale.value_at(share)

    def tile(self, style: DisplayStyle, factor: int, index: int, columns: int | None = None) -> NDArray[np.uint8]:
        """[rows, columns, RGBA] from row `index`·TILE_ROWS of the level whose rows each stand for `factor` image rows.

        The last tile is short, and those beyond it have no rows. Gaps are transparent; filled gaps are hatched.
        Fewer `columns` than the image has make a narrower tile, which is quicker. They still go once round the hole.
        """
        columns = columns or self._log.columns
        values = _tile_values(*_stored_rows(self._values, factor, index), columns, self._scale.logarithmic)
        if not len(values):
            return np.empty((0, columns, 4), np.uint8)
        shades = self._shades(values, style, factor, index)
        filled = _gaps_to_fill(shades) if style.fill_gaps else None
        if filled:
            filled.interpolate(shades)
        if self._colours is None:
            pixels = _colour_mapped(shades, style.colour_map)
        else:
            planes = _tile_planes(*_stored_rows(self._colours, factor, index), columns)
            if filled:
                filled.interpolate(*planes)
            pixels = _with_brightness(planes, shades)
        if filled:
            row, column = np.divmod(filled.cells, columns)
            pixels[row, column, 3] = _HATCH_ALPHAS[(index * TILE_ROWS + row + column) % len(_HATCH_ALPHAS)]
        return pixels

    def _shades(self, values: Values, style: DisplayStyle, factor: int, index: int) -> Values:
        """[rows, columns] for a tile's values: 0 for darkest to 1 for brightest, and NaN in gaps."""
        shades = self._scale.shares(values)
        shades[nearly_empty(gaps_per_row(values), values.shape[1])] = np.nan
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
        stretch, place = divmod(index, _TILES_PER_STRETCH)
        key, contrast = self._latest_contrast
        if contrast is None or key != (window_m, factor, stretch):
            contrast = self._contrast_of_stretch(window_m, factor, stretch)
            self._latest_contrast = (window_m, factor, stretch), contrast
        start, span = contrast
        rows = slice(place * TILE_ROWS, place * TILE_ROWS + row_count)
        return start[rows], span[rows]

    def _contrast_of_stretch(self, window_m: float, factor: int, stretch: int) -> tuple[Values, Values]:
        row_count = _TILES_PER_STRETCH * TILE_ROWS
        stored = _nearest_stored_factor(self._values, factor)
        stored_rows = (stretch * row_count + np.arange(row_count) + 0.5) * (factor // stored)
        window_image_rows = max(window_m / self._log.geometry.step_m, _FEWEST_WINDOW_ROWS * factor)
        return self._scale.local_contrast(self._values[stored], stored_rows, window_image_rows / stored)


def _levels(image: NDArray[Any], pyramid: Mapping[int, NDArray[Any]]) -> dict[int, NDArray[Any]]:
    """The image, under factor 1, and its pyramid's levels."""
    return {factor: np.asarray(level) for factor, level in {1: image, **pyramid}.items()}


def _nearest_stored_factor(levels: Mapping[int, NDArray[Any]], factor: int) -> int:
    """The largest factor of a stored level that is at most `factor`."""
    return max(stored for stored in levels if stored <= factor)


def _stored_rows(levels: Mapping[int, NDArray[Any]], factor: int, index: int) -> tuple[NDArray[Any], int]:
    """A tile's rows in the nearest stored level, and how many of them make one row of the tile."""
    stored = _nearest_stored_factor(levels, factor)
    rows = TILE_ROWS * factor // stored
    return levels[stored][index * rows : (index + 1) * rows], factor // stored


def _tile_values(stored: Values, rows_per_row: int, columns: int, logarithmic: bool) -> Values:
    """[rows, columns]. In a narrowed tile each column is the mean of two, from the middles of its two halves."""
    if columns != stored.shape[1]:
        left, right = (
            stored.take(_columns_at(share, columns, stored.shape[1]), 1, mode="clip") for share in (0.25, 0.75)
        )
        stored = _mean_of_two(left, right, logarithmic)
    if rows_per_row == 2 and len(stored) % 2 == 0:  # the usual case, and the same as `reduce_rows` but much quicker
        return _mean_of_two(stored[0::2], stored[1::2], logarithmic)
    return reduce_rows(stored, rows_per_row, logarithmic)


def _tile_planes(stored: Colours, rows_per_row: int, columns: int) -> Values:
    """[RGB, rows, columns]. They give only the hue, in which the eye sees no fine detail, so a sample is enough."""
    rows = stored[::2] if rows_per_row == 2 else reduce_rows(stored, rows_per_row)
    if columns != stored.shape[1]:
        places = 3 * _columns_at(0.5, columns, stored.shape[1]) + np.arange(3)[:, None]
        return rows.reshape(len(rows), -1).take(places, 1, mode="clip").swapaxes(0, 1).astype(np.float32, order="C")
    return np.moveaxis(rows, 2, 0).astype(np.float32, order="C")


@lru_cache(maxsize=16)
def _columns_at(share: float, columns: int, stored_columns: int) -> Ints:
    """The stored column that lies a share of the way across each of fewer `columns`."""
    return ((np.arange(columns) + share) * (stored_columns / columns)).astype(np.intp)


def _mean_of_two(first: Values, second: Values, logarithmic: bool) -> Values:
    """The mean of each pair of cells, or the measured one if the other is a gap. Geometric if `logarithmic`."""
    least, most = np.fmin(first, second), np.fmax(first, second)
    if logarithmic:
        for ends in (least, most):
            np.sqrt(np.maximum(ends, 0, out=ends), out=ends)
        return np.multiply(least, most, out=least)
    least *= 0.5
    most *= 0.5
    return np.add(least, most, out=least)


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
    gaps = np.isnan(shades)
    wanted = shades * (brightest - darkest)
    wanted[gaps] = 0
    wanted += darkest
    brightness = np.einsum("c,crw->rw", LUMA, planes)
    planes -= brightness
    # Dark pixels hold mostly colour noise, so the gain is bounded.
    gain = wanted / np.maximum(brightness, wanted * 0.5, out=brightness)
    gain_before_clipping = (255 - wanted) / (planes.max(0) + 1e-3)
    planes *= np.minimum(gain, gain_before_clipping, out=gain)
    planes += wanted + 0.5
    # Whole words are put together several times faster than every fourth byte is set.
    words, green, blue = planes.astype("<i4")
    words |= np.left_shift(green, 8, out=green)
    words |= np.left_shift(blue, 16, out=blue)
    words |= _OPAQUE
    words[gaps] = 0
    return words.view(np.uint8).reshape(*shades.shape, 4)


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
