"""The pattern that a tool's arms leave round the hole: gaps of like width, evenly spaced.

Breakouts, induced fractures and keyseats can be as straight and as sharp as gaps, but they do not make that pattern.
"""

import numpy as np

from dipline.geometry.arrays import Bools, Floats, Ints

_SPACING_TURNS = (1 / 15, 3 / 8)
_SPACING_TOLERANCE = 0.15
_WIDTH_RATIO, _WIDTH_SLACK = 2, 3  # the slack is in columns
_MOST_RUNS_IN_A_ROW = 20
_EVERY_ROWS = 4
_LEAST_PATTERN_SHARE = 0.25
# What turns with the tool keeps its distance from a gap, to within so many columns, in this share of the rows.
_MOST_SHIFT, _LEAST_STEADY_SHARE = 1.5, 0.5


class PadPattern:
    """Which of some runs, in reading order, lie in a series of `length` gaps. That is 3 or 4, and may wrap round.

    Only every few rows are looked at.
    """

    def __init__(self, row: Ints, left: Ints, width: Ints, shape: tuple[int, ...], length: int) -> None:
        rows, self._columns = shape
        place = np.arange(len(row)) - np.searchsorted(row, row)
        seen = np.flatnonzero((row % _EVERY_ROWS == 0) & (place < _MOST_RUNS_IN_A_ROW))
        # [rows, places]: the index of each run, or -1.
        self._runs = np.full((-(-rows // _EVERY_ROWS), place[seen].max(initial=0) + 1), -1)
        self._runs[row[seen] // _EVERY_ROWS, place[seen]] = seen
        middles, widths = (np.append(each, np.nan)[self._runs] for each in (left + width / 2, width))
        self._apart = ((middles[:, None, :] - middles[:, :, None]) % self._columns).astype(np.float32)
        self._in_series = _in_series(self._apart / self._columns, widths, length)

    @property
    def row_share(self) -> float:
        """The share of the rows that have the pattern."""
        return float(self._in_series.any(axis=1).mean())

    def strays(self, band: Ints) -> Bools:
        """The runs of those bands that neither belong to the pattern nor turn with it, as a dead button does."""
        is_other_gap = self._in_series[:, :, None] & (self._apart > 0)
        from_gap = np.where(is_other_gap, self._apart, np.inf).min(axis=1)
        judged = (self._runs >= 0) & np.isfinite(from_gap)
        bands, own_from_gap, in_series = band[self._runs[judged]], from_gap[judged], self._in_series[judged]
        is_outside = np.bincount(bands, in_series) < _LEAST_PATTERN_SHARE * np.bincount(bands)
        from_gap = from_gap[judged.any(axis=1)]
        strays = []
        for each in np.flatnonzero(is_outside):
            is_there = np.abs(from_gap - np.median(own_from_gap[bands == each])) <= _MOST_SHIFT
            if is_there.any(axis=1).mean() < _LEAST_STEADY_SHARE:
                strays.append(each)
        return np.isin(band, strays)


def _in_series(apart_turns: np.ndarray, widths: Floats, length: int) -> Bools:
    """[rows, places], from how far clockwise each run is from each other one, which is [rows, from, to]."""
    is_narrow_enough = widths[:, :, None] <= _WIDTH_RATIO * widths[:, None, :] + _WIDTH_SLACK
    is_spaced = (apart_turns >= _SPACING_TURNS[0]) & (apart_turns <= _SPACING_TURNS[1])
    steps = np.where(is_spaced & is_narrow_enough & is_narrow_enough.swapaxes(1, 2), apart_turns, np.nan)
    first, second = steps[:, :, :, None], steps[:, None, :, :]
    triples = np.abs(first - second) <= _SPACING_TOLERANCE * np.maximum(first, second)
    if length > 3:
        is_led, is_followed = triples.any(axis=1), triples.any(axis=3)
        triples &= is_led[:, :, :, None] | is_followed[:, None, :, :]
    return np.asarray(triples.any(axis=(2, 3)) | triples.any(axis=(1, 3)) | triples.any(axis=(1, 2)))
