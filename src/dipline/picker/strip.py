"""The image flattened along traces, and how much it looks like an edge or a line at each offset from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dipline.geometry import arcs
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.sinusoid import basis
from dipline.image_log.log import Values

STEPS_PER_UNIT = 3
# Each shape is a Gaussian edge or line of some width, in units. A wide line is more often a bed with two edges.
WIDTHS = np.array([0.7, 1.2, 2.0, 0.6, 0.9, 1.4, 2.2])
IS_LINE = np.array([False, False, False, True, True, True, True])
_FAVOUR = np.array([1.0, 1.0, 0.9, 1.0, 1.0, 1.0, 0.65])


@dataclass(frozen=True, eq=False)
class Strip:
    """`response` is [traces, shapes, offsets, sectors], positive for a bright line or an edge that is brighter below.

    Offsets are in units. `cover` is [traces, sectors], the share of each that holds data,
    and `basis` is [traces, 3, sectors], at the middle of that share.
    """

    response: Values
    offsets: Floats
    cover: Floats
    basis: Floats


def flatten(
    values: Values, traces: Floats, unit_rows: float, reach: int, seen: Sequence[arcs.Arcs], sectors: int = 32
) -> Strip:
    """The strips within `reach` units of some pixel traces, each on the arcs where it is seen."""
    filters = _filters(unit_rows, reach)
    length = filters.shape[-1]
    angle_deg, column_basis, firsts = _columns(values.shape[1], sectors)
    top = traces @ column_basis - length / 2
    start = np.floor(top).astype(int)
    # Differences down each column are blind to a pad's offset, and are simply absent in a gap.
    slope = np.diff(_gather(values, start, length + 2), axis=0)
    between = np.diff(slope, axis=0)
    between *= (top - start).astype(np.float32)
    slope = np.add(between, slope[:-1], out=between)
    gap = np.isnan(slope)
    live = ~gap[length // 2]
    for row, partial in zip(live, seen, strict=True):
        if partial:
            row &= arcs.covers(partial, angle_deg)
    gap |= ~live
    np.copyto(slope, 0, where=gap)
    count = np.add.reduceat(live.astype(np.float32), firsts, axis=1)
    share = 1 / np.maximum(count, 1)
    mean = (np.add.reduceat(slope, firsts, axis=2) * share).swapaxes(0, 1)
    middle = np.add.reduceat(column_basis * live[:, None], firsts, axis=2) * share[:, None]
    cover = count / np.diff(firsts, append=len(angle_deg))
    return Strip(filters @ np.ascontiguousarray(mean, np.float32)[:, None], _offsets(reach), cover, middle)


def _offsets(reach: int) -> Floats:
    return np.arange(-reach * STEPS_PER_UNIT, reach * STEPS_PER_UNIT + 1) / STEPS_PER_UNIT


def _gather(values: Values, start: Ints, length: int) -> Values:
    """[length, traces, columns]: each column from its own start, NaN beyond the image."""
    columns, down = values.shape[1], np.arange(length)[:, None, None]
    first_cells = start * columns + np.arange(columns)
    cells = np.empty((length, *start.shape), values.dtype)
    flat = values.ravel()
    # Row by row, since one array of all the indices would be twice the size of the cells.
    for row in cells:
        flat.take(first_cells, out=row, mode="clip")
        first_cells += columns
    if start.min() < 0 or start.max() + length > len(values):
        np.copyto(cells, np.nan, where=(down < -start) | (down >= len(values) - start))
    return cells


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
    shape = np.where(IS_LINE[:, None, None], -x * np.sqrt(2), 1) * np.exp(-x * x / 2)
    shape[np.abs(x) > 6] = 0  # subnormal numbers are slow
    return (shape * (_FAVOUR / np.sqrt(WIDTHS))[:, None, None]).astype(np.float32)
