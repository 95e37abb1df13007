"""Some rows of a log as the picker sees them: as brightness, with NaN wherever there is no rock."""

import math
import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from dipline.geometry.arrays import Bools, Floats
from dipline.image_log import ImageLog
from dipline.image_log.log import Values
from dipline.image_log.value_scale import ValueScale

_CHUNK_ROWS = 4096
_FEWEST_LIVE_SHARE = 0.15
_FEWEST_STUCK_ROWS = 8
_RESISTIVITY = re.compile("ohm|Ω|mho|s/m", re.IGNORECASE)
_WIDEST_RATIO = 30  # values that are spread evenly from near 0 have been equalised, whatever their unit says


@dataclass(frozen=True)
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
        """The brightness of some values, as a new array. What it holds in the gaps is undefined."""
        if self.floor is None:
            return values * np.float32(self.sign)
        bright = np.fmax(values, np.float32(self.floor))  # also in gaps, since the logarithm of NaN is slow
        np.log(bright, out=bright)
        return np.negative(bright, out=bright) if self.sign < 0 else bright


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
    values = np.empty((count, log.columns), np.float32)
    chunks = math.ceil(count * stride / _CHUNK_ROWS)
    for chunk in range(chunks):
        start, stop = count * chunk // chunks, count * (chunk + 1) // chunks
        if start < stop:
            raw = np.asarray(log.values[first + start * stride : first + stop * stride], np.float32)
            live = np.isfinite(raw)
            live[dead_rows(raw, live)] = False
            bright = brightness.apply(raw)
            if stride == 1:
                np.copyto(bright, np.nan, where=~live)
                values[start:stop] = bright
            else:
                values[start:stop] = _means(bright, live, stride)
    return Excerpt(values, first, stride)


def _means(values: Values, live: Bools, stride: int) -> Values:
    """The mean of every `stride` rows, or NaN where at most half are live. It sets the other `values` to 0."""
    np.copyto(values, 0, where=~live)
    shape = (-1, stride, values.shape[1])
    count = live.reshape(shape).sum(1, dtype=np.float32)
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
