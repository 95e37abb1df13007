"""Some rows of a log as the picker sees them: as brightness, with NaN wherever there is no rock."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache, partial
from weakref import WeakKeyDictionary

import numpy as np

from dipline.geometry.arrays import Bools, Floats
from dipline.image_log import ImageLog
from dipline.image_log.log import Values
from dipline.image_log.value_scale import ValueScale

_CHUNK_CELLS = 2**20
_BLOCK_ROWS, _CONTEXT_ROWS = 1024, 64
_MOST_CACHED_CELLS = 2**23
_FEWEST_COLUMNS = 180  # more than the network sees, and five or more for each sector of the refit
_FEWEST_LIVE_SHARE = 0.15
_FEWEST_STUCK_ROWS = 8
_RESISTIVITY = re.compile("ohm|Ω|mho|s/m", re.IGNORECASE)
_WIDEST_RATIO = 30  # values that are spread evenly from near 0 have been equalised, whatever their unit says


@dataclass
class Brightness:
    """How a log's values become brightness.

    `sign` is -1 where high values are dark. `floor` is where a logarithmic scale is cut off, or None for a linear one.
    """

    sign: float
    floor: float | None

    @classmethod
    def of(cls, log: ImageLog) -> "Brightness":
        """The scale of the whole log, so that every depth range gets the same one.

        Resistivity is logarithmic even where its range is narrow.
        """
        if log not in _BRIGHTNESS_OF:
            tones = ValueScale.of(log.values, may_be_logarithmic=log.colours is None)
            low, high = (tones.value_at(share) for share in tones.contrast)
            floor = None
            if tones.logarithmic:
                floor = tones.value_at(0) / 10
            elif _RESISTIVITY.search(log.unit) and 0 < high < _WIDEST_RATIO * low:
                floor = low / 10
            _BRIGHTNESS_OF[log] = cls(-1.0 if log.high_is == "dark" else 1.0, floor)
        return _BRIGHTNESS_OF[log]

    def apply(self, values: Values) -> Values:
        """The brightness of some whole rows, as a new array, with NaN in gaps and in rows that show no rock."""
        values = np.asarray(values, np.float32)
        live = np.isfinite(values)
        live[dead_rows(values, live)] = False
        bright = values if self.floor is None else np.log(np.fmax(values, np.float32(self.floor)))
        bright = bright * np.float32(self.sign)
        np.copyto(bright, np.nan, where=~live)
        return bright

    def of_rows(self, log: ImageLog, start: int, stop: int) -> Values:
        """The brightness of these rows of a log, as a new array."""
        return self.apply(log.values[start:stop])

    def columns(self, log: ImageLog) -> int:
        """The width of what `of_rows` returns."""
        return log.columns


class RunBrightness(Brightness):
    """One log's brightness for a run of the picker, which reads every row once for each scale.

    Recent blocks are kept, and the columns of a wide image are averaged in pairs while enough are left.
    """

    def __init__(self, log: ImageLog) -> None:
        whole = Brightness.of(log)
        super().__init__(whole.sign, whole.floor)
        self._columns = log.columns
        while self._columns % 2 == 0 and self._columns >= 2 * _FEWEST_COLUMNS:
            self._columns //= 2
        remembering = lru_cache(max(_MOST_CACHED_CELLS // (_BLOCK_ROWS * self._columns), 2))
        self._block = remembering(partial(_read_block, whole, self._columns))

    def of_rows(self, log: ImageLog, start: int, stop: int) -> Values:
        firsts = range(start - start % _BLOCK_ROWS, stop, _BLOCK_ROWS)
        return np.concatenate([self._block(log, first)[max(start - first, 0) : stop - first] for first in firsts])

    def columns(self, log: ImageLog) -> int:
        return self._columns


def _read_block(brightness: Brightness, columns: int, log: ImageLog, first: int) -> Values:
    """The brightness of the block of rows that starts at `first`, narrowed to `columns`."""
    # A run of stuck or filled rows is judged with the rows beside the block, since it may cross the block's edge.
    above = min(first, _CONTEXT_ROWS)
    values = np.asarray(log.values[first - above : first + _BLOCK_ROWS + _CONTEXT_ROWS], np.float32)
    while values.shape[1] > columns:
        left, right = values[:, ::2], values[:, 1::2]
        values = np.fmin(left, right) + np.fmax(left, right)  # beside a gap, twice the one that was measured
        values /= 2
    return brightness.apply(values)[above : above + _BLOCK_ROWS]


_BRIGHTNESS_OF: WeakKeyDictionary[ImageLog, Brightness] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Row i of `values` is the mean of `stride` rows of the log, from `first_row` + i·`stride`."""

    values: Values
    first_row: int
    stride: int

    def from_log(self, pixel_traces: Floats) -> Floats:
        """Pixel traces of the log, in the excerpt's rows."""
        return (pixel_traces - self._origin) / self.stride

    def to_log(self, traces: Floats) -> Floats:
        """Traces in the excerpt's rows, as pixel traces of the log."""
        return traces * self.stride + self._origin

    @property
    def _origin(self) -> Floats:
        return np.array([self.first_row + (self.stride - 1) / 2, 0, 0])


def read_excerpt(log: ImageLog, brightness: Brightness, top_row: float, bottom_row: float, stride: int = 1) -> Excerpt:
    """The log's rows from `top_row` to `bottom_row`, or as many of them as exist."""
    first = int(np.clip(np.floor(top_row), 0, len(log.values)))
    count = max(0, int(min(np.ceil(bottom_row) + 1, len(log.values)) - first) // stride)
    values = np.empty((count, brightness.columns(log)), np.float32)
    chunks = min(math.ceil(count * stride * values.shape[1] / _CHUNK_CELLS), count)
    for chunk in range(chunks):
        start, stop = count * chunk // chunks, count * (chunk + 1) // chunks
        bright = brightness.of_rows(log, first + start * stride, first + stop * stride)
        values[start:stop] = bright if stride == 1 else _means(bright, stride)
    return Excerpt(values, first, stride)


def _means(values: Values, stride: int) -> Values:
    """The mean of every `stride` rows, or NaN where at most half are measured. It sets the gaps of `values` to 0."""
    gap = np.isnan(values)
    np.copyto(values, 0, where=gap)
    shape = (-1, stride, values.shape[1])
    count = stride - gap.reshape(shape).sum(1, dtype=np.float32)
    return values.reshape(shape).sum(1) / np.where(2 * count > stride, count, np.nan)


def dead_rows(values: Values, live: Bools) -> Bools:
    """Rows that show no rock, and whose borders would pass for flat beds."""
    sparse = np.count_nonzero(live, axis=1) < max(3, _FEWEST_LIVE_SHARE * values.shape[1])
    constant = np.fmax.reduce(values, 1) == np.fmin.reduce(values, 1)
    return sparse | _filled(values, live, constant) | (_stuck(values, live) & ~constant)


def _stuck(values: Values, live: Bools) -> Bools:
    """Long runs of one row. A log that was enlarged by repeating every row is not stuck."""
    differs_from_above = ((values[1:] != values[:-1]) & live[1:]).any(1)
    run = np.append(0, differs_from_above.cumsum())
    lengths = np.bincount(run)
    usual = np.quantile(lengths, 0.5, method="lower") if len(lengths) > 1 else 1
    return lengths[run] >= max(_FEWEST_STUCK_ROWS, 4 * usual)


def _filled(values: Values, live: Bools, constant: Bools) -> Bools:
    """Runs of constant rows that start or end all round the hole at once. A bed that saturates the tool does not."""
    if constant.all():
        return constant
    changes = constant[1:] != constant[:-1]
    run = np.append(0, changes.cumsum())
    above = np.flatnonzero(changes)
    shared = live[above] & live[above + 1]
    changed = (values[above] != values[above + 1]) & shared
    abrupt = above[changed.sum(1) >= 0.75 * shared.sum(1)]
    return constant & np.isin(run, [run[abrupt], run[abrupt + 1]])
