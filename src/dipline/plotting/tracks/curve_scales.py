"""The scale of a curve: its ends, and where a value lies between them."""

import math
from typing import NamedTuple

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.plotting.depth_scale import round_step

_HELD_PERCENTILES = 0.5, 99.5
_MOST_STEPS = 5
_MOST_DECADES = 6
_MOST_DECADES_WITH_FINE_LINES = 4


class CurveScale(NamedTuple):
    """The values at a track's left and right edges. They differ, and on a logarithmic scale both are positive."""

    left: float
    right: float
    logarithmic: bool = False

    @classmethod
    def holding(cls, values: Floats, logarithmic: bool) -> "CurveScale":
        """A rising scale with round ends that holds all but the rarest extremes.

        >>> CurveScale.holding(np.array([6.2, 8.4, 310.0]), logarithmic=True)
        CurveScale(left=1.0, right=1000.0, logarithmic=True)
        """
        values = values[np.isfinite(values) & (values > 0 if logarithmic else True)]
        if not len(values):
            return cls(1.0, 10.0, True) if logarithmic else cls(0.0, 1.0)
        low, high = np.percentile(values, _HELD_PERCENTILES).tolist()
        if logarithmic and 1.0001 * low < high < 10 * low:  # whole decades would flatten it
            return cls(1 / round_step(1 / low), round_step(high), True)
        if logarithmic:
            last = math.ceil(math.log10(high))
            first = min(max(math.floor(math.log10(low)), last - _MOST_DECADES), last - 1)
            return cls(10.0**first, 10.0**last, True)
        if high - low <= 1e-6 * abs(high):
            margin = abs(high) / 20 or 1.0
            low, high = low - margin, high + margin
        step = round_step((high - low) / _MOST_STEPS)
        return cls(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step)

    def shares(self, values: Floats) -> Floats:
        """How far across the track each value lies, from 0 to 1. Those beyond the scale lie at its ends."""
        left, right = self.left, self.right
        if self.logarithmic:
            values, left, right = np.log(np.maximum(values, min(left, right))), math.log(left), math.log(right)
        return np.clip((values - left) / (right - left), 0, 1)

    def grid(self) -> tuple[Floats, Floats]:
        """The values of the strong and the fine grid lines: decades and their multiples, or the half and quarters."""
        low, high = sorted((self.left, self.right))
        if not self.logarithmic:
            return np.array([(low + high) / 2]), low + (high - low) * np.array([0.25, 0.75])
        decades = np.power(10.0, np.arange(math.floor(math.log10(low)), math.ceil(math.log10(high))), dtype=np.float64)
        multiples = np.outer(
            decades, np.arange(2.0, 10 if len(decades) <= _MOST_DECADES_WITH_FINE_LINES else 0)
        ).ravel()
        return decades[(decades > low) & (decades < high)], multiples[(multiples > low) & (multiples < high)]


def value_text(value: float, digits: int = 6) -> str:
    """A value on a scale, with no more digits than it needs. Whole numbers up to a million are written in full.

    >>> value_text(0.30000000000000004), value_text(12345.6, 3), value_text(1.23456, 3)
    ('0.3', '12300', '1.23')
    """
    return f"{float(f'{value:.{digits}g}') + 0.0:.7g}"
