"""Searching the image, with no model, for the curves on which the feature under a point goes on round the hole.

Lengths are in pixels of one level. Columns are counted from the point's, so a curve is (row, a, b) against the angle
from the point.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.ndimage import uniform_filter1d

from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.sinusoid import amplitudes_m, basis, separation_m
from dipline.image_log.log import Values

COLUMNS = 128
DARK_LINE, BRIGHT_LINE, BRIGHTER_BELOW, DARKER_BELOW = range(4)
"""The looks that a feature can have."""
LARGEST_AMPLITUDE_PX = 66.0

_BASIS = basis(np.arange(COLUMNS) * 360 / COLUMNS)
_LINE_WIDTHS_PX = (1, 3, 5, 9, 15)
_EDGE_WIDTHS_PX = (3, 7)
_EDGE_FAVOUR = 0.8  # each side of a line is also an edge
_AIM_PX = 2.0
_LEAST_CONTRAST = 0.3  # of the point's own, before a column counts for a curve
_SEEDS_PER_LOOK = 3
_TRACK_OFFSETS_PX = np.arange(-5, 6)
_TRACK_SPREADS_PX = (2.5, 2.0, 2.0)
_STAY_WEIGHT = 0.3  # in columns: holds a curve still where too little of it shows


def contrast_maps(value: Values, measured: Bools) -> Values:
    """[looks, rows, columns]: by how much brightness each pixel stands out in each way. It is NaN in a gap."""
    filled, weight = np.where(measured, value, 0), measured.astype(np.float32)

    def mean(width_px: int, shift_px: int) -> Values:
        total, share = (uniform_filter1d(each, width_px, axis=0, mode="constant") for each in (filled, weight))
        return np.roll(total / np.where(share > 0.5, share, np.nan), -shift_px, 0)

    maps = np.zeros((4, *value.shape), np.float32)
    for width_px in _LINE_WIDTHS_PX:
        side_px = max(width_px, 3)
        shift_px = (width_px + side_px) // 2 + 1
        middle, above, below = mean(width_px, 0), mean(side_px, -shift_px), mean(side_px, shift_px)
        maps[DARK_LINE] = np.fmax(maps[DARK_LINE], np.minimum(above, below) - middle)
        maps[BRIGHT_LINE] = np.fmax(maps[BRIGHT_LINE], middle - np.maximum(above, below))
    steps = [mean(width_px, width_px // 2 + 1) - mean(width_px, -(width_px // 2) - 1) for width_px in _EDGE_WIDTHS_PX]
    step = _EDGE_FAVOUR * np.mean(steps, 0)
    maps[BRIGHTER_BELOW], maps[DARKER_BELOW] = np.fmax(step, 0), np.fmax(-step, 0)
    maps[:, ~measured] = np.nan
    return maps


@dataclass(frozen=True, eq=False)
class FollowedCurves:
    """Curves that have been moved onto the image.

    `support` is about 1 where the point's feature shows all round the hole, and 0 where only texture does.
    `seen` is [curves, columns], the stretch of wall on which it shows.
    """

    curves: Floats
    looks: Ints
    support: Floats
    seen: Bools


class PointSearch:
    """The image round one point, as a gain for each pixel that a curve passes: above 0 where it is like the point."""

    def __init__(self, maps: Values, row: float, column: int) -> None:
        maps = np.roll(maps, -column, 2)
        self._measured = ~np.isnan(maps[0])
        self._contrast = np.fmax(maps, 0)
        rows = round(row) + np.arange(-4, 5)
        # The few nearest columns with data, so that a point in the gap between two pads still finds its feature.
        columns = np.flatnonzero(self._measured[round(row)])
        columns = columns[np.argsort(np.minimum(columns, COLUMNS - columns), kind="stable")[:5]]
        near = _thickened(self._contrast[:, rows][..., columns]).sum(2) / max(len(columns), 1)
        aimed = near * np.exp(-0.5 * ((rows - row) / (1.5 * _AIM_PX)) ** 2)
        self._rows = (rows[aimed.argmax(1)] + row) / 2
        self._full = np.maximum(aimed.max(1), 1e-30)[:, None, None]
        self._prominence = aimed.max(1) / self._full.max()
        likeness = np.minimum(_thickened(self._contrast) / self._full, 1)
        by_chance = likeness.sum((1, 2), keepdims=True) / max(self._measured.sum(), 1)
        least = by_chance + _LEAST_CONTRAST * (1 - by_chance)
        self._gain = ((likeness - least) * self._measured).astype(np.float32)
        self._most = (1 - _LEAST_CONTRAST) * max(self._measured.any(0).sum(), COLUMNS / 4)

    def seeds(self, least_amplitude_px: float, most_amplitude_px: float, allowed: Callable[[Floats], Bools]) -> Floats:
        """[curves, 3]: for each look, the few `allowed` curves through the point that gain most: a Hough transform."""
        tilts, cells = _tilt_grid(least_amplitude_px, most_amplitude_px)
        found = []
        for look in np.flatnonzero(self._prominence > 0.3):
            row = round(self._rows[look])
            curves = np.column_stack([row - tilts[:, 0], tilts])
            total = _best_total(self._gain[look].take(row * COLUMNS + cells, mode="clip")) * allowed(curves)
            for _ in range(_SEEDS_PER_LOOK):
                best = curves[total.argmax()]
                if total.max() > 0:
                    found.append(best)
                total[separation_m(curves, best) < 2.5 + 0.08 * amplitudes_m(best)] = 0
        return np.reshape(found, (-1, 3))

    def follow(self, curves: Floats) -> FollowedCurves:
        """Each curve, fitted to the feature beside it under the look that supports it best."""
        count = len(curves)
        looks = np.repeat(np.arange(4), count)
        curves = np.tile(curves, (4, 1))
        best = self._support(curves, looks)[0].reshape(4, count).argmax(0) * count + np.arange(count)
        curves, looks = curves[best], looks[best]
        for spread_px in _TRACK_SPREADS_PX:
            curves = curves + self._move(curves, looks, spread_px)
        return FollowedCurves(curves, looks, *self._support(curves, looks))

    def _along(self, maps: Values, looks: Ints, rows: Ints) -> Values:
        """The maps' values in rows [..., curves, columns]."""
        return maps[looks[:, None], rows.clip(0, maps.shape[1] - 1), np.arange(COLUMNS)]

    def _support(self, curves: Floats, looks: Ints) -> tuple[Floats, Bools]:
        gain = self._along(self._gain, looks, np.rint(curves @ _BASIS).astype(int))
        total, ahead, behind = _best_stretch(gain.T)
        column = np.arange(COLUMNS)
        seen = (column <= ahead[:, None]) | (column >= COLUMNS - behind[:, None])
        return np.sqrt(self._prominence[looks]) * np.maximum(total, 0) / self._most, seen

    def _move(self, curves: Floats, looks: Ints, spread_px: float) -> Floats:
        """The least-squares step towards the middle of the feature in each column where it is seen."""
        drawn = curves @ _BASIS
        rows = np.rint(drawn).astype(int) + _TRACK_OFFSETS_PX[:, None, None]
        offsets = rows - drawn
        likeness = np.minimum(self._along(self._contrast, looks, rows) / self._full[looks, 0], 1.5)
        pull = (likeness * np.exp(-0.5 * (offsets / (1.5 * spread_px)) ** 2)) ** 4
        target = (pull * offsets).sum(0) / np.maximum(pull.sum(0), 1e-12)
        weight = np.minimum(pull.max(0) ** 0.5, 0.6) * self._support(curves, looks)[1]
        weighted = weight[:, None] * _BASIS
        normal = weighted @ _BASIS.T + _STAY_WEIGHT * np.eye(3)
        return np.linalg.solve(normal, weighted @ target[..., None])[..., 0]


def _thickened(maps: Values) -> Values:
    """Each pixel of the maps raised to the largest of itself and those above and below it."""
    thick = maps.copy()
    np.maximum(thick[:, 1:], maps[:, :-1], out=thick[:, 1:])
    np.maximum(thick[:, :-1], maps[:, 1:], out=thick[:, :-1])
    return thick


def _best_total(gain: Values) -> Values:
    """The sums of `_best_stretch` alone. For thousands of curves, going column by column is several times quicker."""
    ahead = gain[0].copy()
    best_ahead = ahead.copy()
    # A stretch is the whole circle less a gap, which opens where the sum ahead was best and closes at this column.
    best_gap = np.zeros_like(ahead)
    for column in gain[1:]:
        ahead += column
        np.maximum(best_ahead, ahead, out=best_ahead)
        np.maximum(best_gap, best_ahead - ahead, out=best_gap)
    return ahead + best_gap


def _best_stretch(gain: Values) -> tuple[Floats, Ints, Ints]:
    """For gains [columns, curves]: the largest sum over a stretch that holds column 0, and its reach each way."""
    ahead = gain.cumsum(0)
    behind = ahead[-1] - ahead[::-1]
    totals = ahead + np.maximum.accumulate(behind, 0)[::-1]
    last = totals.argmax(0)
    is_free = np.arange(len(gain))[:, None] < len(gain) - last
    return totals.max(0), last, np.where(is_free, behind, -np.inf).argmax(0)


@cache
def _tilt_grid(least_amplitude_px: float, most_amplitude_px: float) -> tuple[Floats, Ints]:
    """Tilts [tilts, 2], coarser as they steepen, and each one's cells in every second column, from the point's."""
    rings: list[Floats] = []
    amplitude_px = least_amplitude_px
    while not rings or amplitude_px <= most_amplitude_px:
        spacing_px = 1 + 0.04 * amplitude_px
        count = max(1, round(2 * np.pi * amplitude_px / spacing_px))
        rings.append(amplitude_px * basis(np.arange(count) * 360 / count)[1:].T)
        amplitude_px += spacing_px
    tilts = np.concatenate(rings)
    drops_px = np.rint(tilts @ _BASIS[1:, ::2] - tilts[:, :1]).astype(int)
    return tilts, (drops_px * COLUMNS + np.arange(0, COLUMNS, 2)).T.copy()
