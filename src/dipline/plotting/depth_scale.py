"""The usual depth scales, and the round depths at which an axis is labelled."""

import math
from typing import NamedTuple

from dipline.units import in_unit

SCALES = (5, 10, 20, 40, 50, 100, 200, 500)
"""The N of 1:N."""


class DepthTick(NamedTuple):
    """`label` is in the log's depth unit, and is empty for a minor tick."""

    depth_m: float
    label: str


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is no less than `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(size * power for size in (1, 2, 5, 10) if size * power >= least)


def depth_ticks(top_m: float, bottom_m: float, least_label_spacing_m: float, unit: str) -> list[DepthTick]:
    """The ticks between two depths, with labels at round numbers of `unit`.

    >>> [tick.label for tick in depth_ticks(9.9, 11.2, 0.4, "m") if tick.label]
    ['10.0', '10.5', '11.0']
    """
    units_per_m = in_unit(1.0, unit)
    label_step = round_step(least_label_spacing_m * units_per_m)
    exponent = math.floor(math.log10(label_step) + 1e-9)
    decimals = max(0, -exponent)
    ticks_per_label = 4 if round(label_step / 10.0**exponent) == 2 else 5
    tick_step_m = label_step / ticks_per_label / units_per_m
    first = math.ceil(top_m / tick_step_m - 1e-6)
    last = math.floor(bottom_m / tick_step_m + 1e-6)
    ticks = []
    for number in range(first, last + 1):
        steps, beyond_label = divmod(number, ticks_per_label)
        label = "" if beyond_label else f"{steps * label_step:.{decimals}f}"
        ticks.append(DepthTick(number * tick_step_m, label))
    return ticks


def labelled_depths(top_m: float, bottom_m: float, most: float, unit: str) -> list[DepthTick]:
    """No more than about `most` round depths between two others."""
    spacing_m = max(bottom_m - top_m, 1e-3) / max(most, 1)
    return [tick for tick in depth_ticks(top_m, bottom_m, spacing_m, unit) if tick.label]
