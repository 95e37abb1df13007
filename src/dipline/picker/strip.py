"""The image flattened along a trace, and how much it looks like an edge or a line at each offset from that trace."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dipline.geometry import arcs
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.sinusoid import basis
from dipline.image_log.log import Values

STEPS_PER_UNIT = 3
# Each shape is a Gaussian edge or line of some width, in units. A wide line is more often a bed with two edges.
WIDTHS = np.array([0.7, 1.2, 2.0, 0.6, 0.9, 1.4, 2.2])
_IS_LINE = np.array([False, False, False, True, True, True, True])
_FAVOUR = np.array([1.0, 1.0, 0.9, 1.0, 1.0, 1.0, 0.65])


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
    angle_deg, column_basis, firsts = _columns(values.shape[1], sectors)
    top = trace @ column_basis - length / 2
    start = np.floor(top).astype(int)
    # Differences down each column are blind to a pad's offset, and are simply absent in a gap.
    slope = np.diff(_gather(values, start, length + 2), axis=1)
    slope = slope[:, :-1] + (top - start).astype(np.float32)[:, None] * np.diff(slope, axis=1)
    gap = np.isnan(slope)
    slope[gap] = 0
    live = ~gap[:, length // 2]
    if seen:
        live &= arcs.covers(seen, angle_deg)
    slope[~live] = 0
    count = np.add.reduceat(live.astype(np.float32), firsts)
    used = count > 0
    mean = np.add.reduceat(slope, firsts)[used] / count[used, None]
    middle = np.add.reduceat(column_basis * live, firsts, axis=1)[:, used] / count[used]
    cover = (count / np.diff(firsts, append=len(live)))[used]
    return Strip((filters @ mean.T).astype(np.float32), _offsets(reach), cover, middle)


def _offsets(reach: int) -> Floats:
    return np.arange(-reach * STEPS_PER_UNIT, reach * STEPS_PER_UNIT + 1) / STEPS_PER_UNIT


def _gather(values: Values, start: Ints, length: int) -> Values:
    """[columns, length]: each column from its own start, NaN beyond the image."""
    if start.min() >= 0 and start.max() + length <= len(values):
        return sliding_window_view(values, length, axis=0)[start, np.arange(len(start))]
    rows = start[:, None] + np.arange(length)
    inside = rows.clip(0, len(values) - 1)
    return np.where(inside == rows, values[inside, np.arange(len(start))[:, None]], np.nan)


@lru_cache(maxsize=8)
def _columns(columns: int, sectors: int) -> tuple[Floats, Floats, Ints]:
    """Each column's angle and basis, and each sector's first column."""
    angle_deg = (np.arange(columns) + 0.5) * 360 / columns
    return angle_deg, basis(angle_deg), np.unique(np.arange(sectors) * columns // sectors)


@lru_cache(maxsize=16)
def _filters(unit_rows: float, reach: int) -> Values:
    """[shapes, offsets, rows], to apply to the image's slope. The best match gives the largest response."""
    half = int((reach + 2.7 * WIDTHS.max()) * unit_rows) + 1
    x = (np.arange(-half, half + 1) / unit_rows - _offsets(reach)[:, None]) / WIDTHS[:, None, None]
    shape = np.where(_IS_LINE[:, None, None], -x * np.sqrt(2), 1) * np.exp(-x * x / 2)
    shape[np.abs(x) > 6] = 0  # subnormal numbers are slow
    return (shape * (_FAVOUR / np.sqrt(WIDTHS))[:, None, None]).astype(np.float32)
