"""A stretch of a log as the picker sees it: on an even scale, bright side up, and NaN wherever there is no rock."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from dipline.geometry.arrays import Bools, Floats
from dipline.image_log import ImageLog
from dipline.image_log.log import Values
from dipline.image_log.tones import Tones

_CHUNK_ROWS = 4096
_FEWEST_LIVE_SHARE = 0.15
_FEWEST_STUCK_ROWS = 8
_RESISTIVITY = re.compile("ohm|Ω|mho|s/m", re.IGNORECASE)
_WIDEST_RATIO = 30  # values that are spread evenly from near 0 have been equalised, whatever their unit says


@dataclass(frozen=True)
class Tone:
    """`floor` is where a log scale is cut off, or None for a linear scale."""

    sign: float
    floor: float | None

    @classmethod
    def of(cls, log: ImageLog) -> "Tone":
        """The whole log decides, so every range agrees. Resistivity goes by ratios even where its range is narrow."""
        if log not in _TONES:
            tones = Tones.of(log.values, may_be_logarithmic=log.colours is None)
            low, high = (tones.value_at(share) for share in tones.stretch)
            floor = None
            if tones.logarithmic:
                floor = tones.value_at(0) / 10
            elif _RESISTIVITY.search(log.unit) and 0 < high < _WIDEST_RATIO * low:
                floor = low / 10
            _TONES[log] = cls(-1.0 if log.high_is == "dark" else 1.0, floor)
        return _TONES[log]

    def apply(self, values: Values) -> Values:
        """A new array, with any value in the gaps."""
        if self.floor is None:
            return values * np.float32(self.sign)
        toned = np.fmax(values, np.float32(self.floor))  # also in gaps, since the logarithm of NaN is slow
        np.log(toned, out=toned)
        return np.negative(toned, out=toned) if self.sign < 0 else toned


_TONES: WeakKeyDictionary[ImageLog, Tone] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Window:
    """Row i of `values` is the mean of `stride` rows of the log, from `first_row` + i·`stride`."""

    values: Values
    first_row: int
    stride: int

    def from_log(self, pixel_traces: Floats) -> Floats:
        return (pixel_traces - self._origin) / self.stride

    def to_log(self, traces: Floats) -> Floats:
        return traces * self.stride + self._origin

    @property
    def _origin(self) -> Floats:
        return np.array([self.first_row + (self.stride - 1) / 2, 0, 0])


def read_window(log: ImageLog, tone: Tone, top_row: float, bottom_row: float, stride: int = 1) -> Window:
    """The log's rows from `top_row` to `bottom_row`, or as many of them as exist."""
    first = int(np.clip(np.floor(top_row), 0, len(log.values)))
    count = max(0, int(min(np.ceil(bottom_row) + 1, len(log.values)) - first) // stride)
    values = np.empty((count, log.columns), np.float32)
    chunks = -(-count * stride // _CHUNK_ROWS)
    for chunk in range(chunks):
        start, stop = count * chunk // chunks, count * (chunk + 1) // chunks
        if start < stop:
            raw = np.asarray(log.values[first + start * stride : first + stop * stride], np.float32)
            live = np.isfinite(raw)
            live[dead_rows(raw, live)] = False
            toned = tone.apply(raw)
            np.copyto(toned, np.nan if stride == 1 else 0, where=~live)
            values[start:stop] = toned if stride == 1 else _means(toned, live, stride)
    return Window(values, first, stride)


def _means(values: Values, live: Bools, stride: int) -> Values:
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
    run = np.append(0, ((values[1:] != values[:-1]) & live[1:]).any(1).cumsum())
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
    abrupt = above[((values[above] != values[above + 1]) & shared).sum(1) >= 0.75 * shared.sum(1)]
    return constant & np.isin(run, [run[abrupt], run[abrupt + 1]])
