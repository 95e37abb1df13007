"""The image flattened along a trace, and how much it looks like an edge or a line at each offset from that trace."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dipline.geometry import arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import basis
from dipline.image_log.log import Values

STEPS_PER_UNIT = 3
# Each shape is a Gaussian edge or line of some width, in units.
WIDTHS = np.array([0.7, 1.2, 2.0, 0.8, 1.3, 2.0, 3.0])
IS_LINE = np.array([False, False, False, True, True, True, True])


@dataclass(frozen=True, eq=False)
class Strip:
    """`response` is [shapes, offsets, sectors], positive for a bright line or an edge that is brighter below.

    Offsets are in units. Only sectors that hold data are kept: `cover` is the share of each that does,
    and `basis` is [3, sectors], at the middle of that share.
    """

    response: Values
    offsets: Floats
    cover: Floats
    basis: Floats


def flatten(values: Values, trace: Floats, unit_rows: float, reach: int, seen: arcs.Arcs, sectors: int = 32) -> Strip:
    """The strip within `reach` units of a pixel trace, on the arcs where it is seen."""
    filters = _filters(unit_rows, reach)
    length = filters.shape[-1]
    angle_deg, column_basis, in_sector = _columns(values.shape[1], sectors)
    top = trace @ column_basis - length / 2
    start = np.floor(top).astype(int)
    # Differences down each column are blind to a pad's offset, and are simply absent in a gap.
    slope = np.diff(_gather(values, start, length + 2), axis=1)
    slope = slope[:, :-1] + (top - start).astype(np.float32)[:, None] * np.diff(slope, axis=1)
    gap = np.isnan(slope)
    slope[gap] = 0
    live = ~gap.all(1) if reach > 6 else ~gap[:, length // 2]
    if seen:
        live &= arcs.covers(seen, angle_deg)
    member = in_sector * live
    count = member.sum(1)
    used = count > 0
    mean = member[used] / count[used, None]
    response = filters @ np.ascontiguousarray((mean @ slope).T)
    offsets = np.arange(-reach * STEPS_PER_UNIT, reach * STEPS_PER_UNIT + 1) / STEPS_PER_UNIT
    return Strip(response, offsets, (count / in_sector.sum(1))[used].astype(float), column_basis @ mean.T)


def _gather(values: Values, start: np.ndarray, length: int) -> Values:
    """[columns, length]: each column from its own start, NaN beyond the image."""
    if start.min() >= 0 and start.max() + length <= len(values):
        return sliding_window_view(values, length, axis=0)[start, np.arange(len(start))]
    rows = start[:, None] + np.arange(length)
    inside = rows.clip(0, len(values) - 1)
    return np.where(inside == rows, values[inside, np.arange(len(start))[:, None]], np.nan)


@lru_cache(maxsize=8)
def _columns(columns: int, sectors: int) -> tuple[Floats, Floats, Values]:
    angle_deg = (np.arange(columns) + 0.5) * 360 / columns
    sectors = min(sectors, columns)
    in_sector = (angle_deg * sectors // 360) == np.arange(sectors)[:, None]
    return angle_deg, basis(angle_deg), in_sector.astype(np.float32)


@lru_cache(maxsize=16)
def _filters(unit_rows: float, reach: int) -> Values:
    """[shapes, offsets, rows], to apply to the image's slope. All have one energy, so the best match is the largest."""
    half = int((reach + 2.7 * WIDTHS.max()) * unit_rows) + 1
    offsets = np.arange(-reach * STEPS_PER_UNIT, reach * STEPS_PER_UNIT + 1) / STEPS_PER_UNIT
    x = (np.arange(-half, half + 1) / unit_rows - offsets[:, None]) / WIDTHS[:, None, None]
    shape = np.where(IS_LINE[:, None, None], -x * np.sqrt(2), 1) * np.exp(-x * x / 2)
    shape[np.abs(x) > 6] = 0  # subnormal numbers are slow
    return (shape / np.sqrt(WIDTHS)[:, None, None]).astype(np.float32)
