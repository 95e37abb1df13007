"""Which values are drawn darkest and brightest: over the whole log, and in a window that slides along it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from dipline.geometry.arrays import Bools, Ints
from dipline.image_log.log import Values

_SAMPLE_CELLS = 300_000
_BINS = 128
# No measurement lies beyond these, and within them no arithmetic on a tile overflows.
_SMALLEST, _LARGEST = 1e-12, 1e12
_CONTRAST_QUANTILES = (0.01, 0.99)
_AXIS_QUANTILES = (0.001, 0.999)
_AXIS_MARGIN = 0.05
_REPEAT_ROWS = 4  # a resampled log may hold a row two or three times; a stuck tool holds it for longer

_BLOCKS_PER_WINDOW = 8
_BLOCK_SAMPLES = 128
# The inner two, widened, reach as far into a bell curve as the outer two, but a few wild values cannot move them.
_LOCAL_QUANTILES = np.array([0.01, 0.08, 0.92, 0.99])
_LOCAL_WIDENING = 0.35


@dataclass(frozen=True, eq=False)
class ValueScale:
    """An even axis from `low` to `high`, in values or their logarithms, and how a log is spread along it.

    A *share* is a place on that axis, from 0 to 1. `contrast` holds the shares that are drawn darkest and brightest.
    A local contrast narrower than the share `least_span` would show only noise.
    """

    logarithmic: bool
    low: float
    high: float
    histogram: Ints
    contrast: tuple[float, float]
    least_span: float

    @classmethod
    def of(cls, values: Values, may_be_logarithmic: bool) -> "ValueScale":
        """The scale of an image [rows, columns], judged from a sample of its rows."""
        rows = _sample_rows(values)
        varying = _varying_rows(values, rows)
        sample = values[rows[varying] if varying.any() else rows].astype(np.float64)
        sample[np.abs(sample) > _LARGEST] = np.nan
        sample[np.abs(sample) < _SMALLEST] = 0
        if np.isnan(sample).all():
            return cls(False, 0.0, 1.0, np.zeros(_BINS, np.int64), (0.0, 1.0), 1.0)
        logarithmic = may_be_logarithmic and _suits_logarithm(sample[~np.isnan(sample)])
        if logarithmic:
            sample = np.log(np.maximum(sample, sample[sample > 0].min()))
        measured = np.sort(sample[~np.isnan(sample)])
        low, high = _distinct_quantiles(measured, _AXIS_QUANTILES)
        margin = _AXIS_MARGIN * (high - low)
        low, high = low - margin, high + margin
        darkest, brightest = _distinct_quantiles(measured, _CONTRAST_QUANTILES, otherwise=(low, high))
        start = (darkest - low) / (high - low)
        end = (brightest - low) / (high - low)
        row_ranges = np.diff(_row_quantiles(sample, np.array(_CONTRAST_QUANTILES)))
        usual_row_range = float(np.nanquantile(row_ranges, 0.75) / (high - low))
        least_span = max(usual_row_range / 3, (end - start) / 25)
        histogram, _ = np.histogram(measured, _BINS, (low, high))
        return cls(logarithmic, low, high, histogram, (start, end), least_span)

    def shares(self, values: Values) -> Values:
        """A new array with the share of each value. Shares may lie beyond 0 and 1."""
        if self.logarithmic:
            shares = np.clip(values, _SMALLEST, _LARGEST)
            np.log(shares, out=shares)
        else:
            shares = np.clip(values, -_LARGEST, _LARGEST)
        shares -= self.low
        shares *= 1 / (self.high - self.low)
        return shares

    def value_at(self, share: float) -> float:
        """The value at a share of the axis."""
        place = self.low + share * (self.high - self.low)
        return float(np.exp(place)) if self.logarithmic else place

    def local_contrast(self, values: Values, rows: NDArray[np.float64], window_rows: float) -> tuple[Values, Values]:
        """The start and span of the contrast in a window about each of `rows`, which rise. Both are shares, [rows, 1].

        Quantiles ignore a thin fracture, which would put a halo round itself in a mean and deviation. They come from
        fixed cells of fixed blocks, so a row gets the same answer whichever other rows are asked for.
        """
        block_rows = max(round(window_rows / _BLOCKS_PER_WINDOW), 1)
        # The contrast is worked out at the tops of these blocks, and interpolated between them.
        knots = np.arange(int(rows[0] // block_rows) - 1, int(rows[-1] // block_rows) + 3)
        windows = self._window_samples(values, knots, block_rows)
        least, low, high, most = _row_quantiles(windows, _LOCAL_QUANTILES).T
        widening = _LOCAL_WIDENING * (high - low)
        bounds = np.column_stack([np.maximum(low - widening, least), np.minimum(high + widening, most)])
        bounds = np.where(np.isnan(bounds), self.contrast, bounds)
        smoothed = (bounds[:-2] + bounds[1:-1] + bounds[2:]) / 3
        knot_rows = knots[1:-1] * block_rows
        low = np.interp(rows, knot_rows, smoothed[:, 0])[:, None]
        high = np.interp(rows, knot_rows, smoothed[:, 1])[:, None]
        span = np.maximum(high - low, self.least_span)
        start = (low + high - span) / 2
        return start.astype(np.float32), span.astype(np.float32)

    def _window_samples(self, values: Values, knots: Ints, block_rows: int) -> Values:
        """[knots, samples]: the shares of sampled cells in the window about each knot. NaN beyond the image."""
        half = _BLOCKS_PER_WINDOW // 2
        blocks = np.arange(knots[0] - half, knots[-1] + half)
        rows_in_block, columns = _sample_cells(block_rows, values.shape[1])
        rows = blocks[:, None] * block_rows + rows_in_block
        shares = self.shares(values[np.clip(rows, 0, len(values) - 1), columns])
        shares[(rows < 0) | (rows >= len(values))] = np.nan
        return sliding_window_view(shares.ravel(), _BLOCKS_PER_WINDOW * _BLOCK_SAMPLES)[::_BLOCK_SAMPLES]


def first_data_row(values: Values) -> int:
    """The first row past leading gaps and constant or repeated rows; 0 if there is none."""
    rows = _sample_rows(values)
    varying = np.flatnonzero(_varying_rows(values, rows))
    if not len(varying) or varying[0] == 0:
        return 0
    between = np.arange(rows[varying[0] - 1], rows[varying[0]] + 1)
    return int(between[_varying_rows(values, between).argmax()])


def _sample_rows(values: Values) -> Ints:
    """The indices of evenly spaced rows, enough to judge the whole image by."""
    count = min(len(values), max(_SAMPLE_CELLS // values.shape[1], 64))
    return np.linspace(0, len(values) - 1, count).round().astype(np.int64)


def _varying_rows(values: Values, rows: Ints) -> Bools:
    """Which rows vary round the hole and are not copies of a neighbour."""
    own = values[rows]
    varying = np.fmin.reduce(own, axis=1) < np.fmax.reduce(own, axis=1)
    for neighbours in (rows - _REPEAT_ROWS, rows + _REPEAT_ROWS):
        clipped = np.clip(neighbours, 0, len(values) - 1)
        beyond_image = clipped != neighbours
        other = values[clipped]
        differs = (own != other) & ~(np.isnan(own) & np.isnan(other))
        varying &= beyond_image | differs.any(1)
    return varying


def _suits_logarithm(measured: NDArray[np.float64]) -> bool:
    """Whether the values are positive, wide in range, and more evenly spread as logarithms."""
    low, middle, high = np.quantile(measured, [_CONTRAST_QUANTILES[0], 0.5, _CONTRAST_QUANTILES[1]])
    if low <= 0 or high < 3 * low:
        return False
    linear_median_share = (middle - low) / (high - low)
    logarithmic_median_share = np.log(middle / low) / np.log(high / low)
    return bool(abs(logarithmic_median_share - 0.5) < abs(linear_median_share - 0.5))


def _distinct_quantiles(
    ordered: NDArray[np.float64], shares: tuple[float, float], otherwise: tuple[float, float] | None = None
) -> tuple[float, float]:
    """Two quantiles of sorted values. If those are equal: `otherwise`, or else a range that holds all the values."""
    low, high = (float(ordered[round(share * (len(ordered) - 1))]) for share in shares)
    if low < high:
        return low, high
    if otherwise:
        return otherwise
    if ordered[0] < ordered[-1]:
        return float(ordered[0]), float(ordered[-1])
    return low - max(abs(low), 1) / 2, low + max(abs(low), 1) / 2


def _row_quantiles(rows: NDArray[np.floating], shares: NDArray[np.float64]) -> NDArray[np.floating]:
    """[rows, shares]: the quantiles of each row, leaving out NaN. np.nanquantile loops over the rows in Python."""
    ordered = np.sort(rows, axis=1)
    last = np.maximum(rows.shape[1] - 1 - np.count_nonzero(np.isnan(ordered), axis=1), 0)
    return np.take_along_axis(ordered, (last[:, None] * shares).round().astype(np.int64), 1)


@lru_cache(maxsize=64)
def _sample_cells(rows: int, columns: int) -> tuple[Ints, Ints]:
    """Rows and columns of cells spread over a block, on a golden-ratio lattice so that they line up with no pad."""
    count = np.arange(_BLOCK_SAMPLES)
    return count * rows // _BLOCK_SAMPLES, (count * 0.6180339887 % 1 * columns).astype(np.int64)
