"""Reading an image between its rows and between its columns. A gap stays a gap, and does not grow."""

from typing import Any

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.processing.lazy_image import LazyImage, RowBlock


def read_at_rows(image: LazyImage, rows: Floats) -> RowBlock:
    """The image at some rising rows, which need not be whole. More than half a row beyond its ends there are gaps."""
    above = np.floor(rows).astype(int)
    block = image.read_padded(above[0], above[-1] + 2)
    upper, lower = _taken(block, above - above[0]), _taken(block, above - above[0] + 1)
    return _blend(upper, lower, (rows - above)[:, None])


def rolled(block: RowBlock, by_deg: Floats) -> RowBlock:
    """The block with each row moved to higher column angles, by its own angle."""
    rows, columns = block.values.shape
    start = -by_deg / 360 * columns
    first = np.floor(start).astype(int)
    around = (first[:, None] % columns + np.arange(columns + 1)) % columns
    wrapped = _taken(block, (np.arange(rows)[:, None], around))
    return _blend(_taken(wrapped, np.s_[:, :-1]), _taken(wrapped, np.s_[:, 1:]), (start - first)[:, None])


def at_column_angles(block: RowBlock, angle_deg: Floats) -> RowBlock:
    """The block with one column for each of these column angles, which are [angles] or [rows, angles]."""
    rows, columns = block.values.shape
    position = angle_deg / 360 * columns - 0.5
    left = np.floor(position).astype(int)
    each_row = slice(None) if left.ndim == 1 else np.arange(rows)[:, None]
    sides = (_taken(block, (each_row, (left + side) % columns)) for side in (0, 1))
    return _blend(next(sides), next(sides), np.atleast_2d(position - left))


def _taken(block: RowBlock, index: Any) -> RowBlock:
    return RowBlock(block.values[index], None if block.colours is None else block.colours[index])


def _blend(first: RowBlock, second: RowBlock, share: Floats) -> RowBlock:
    """`share` of the way from one block to the other. Beside a gap, the nearer pixel is taken as it is."""
    weight = share.astype(np.float32)
    values = first.values + (second.values - first.values) * weight
    beside_gap = np.isnan(values)
    if beside_gap.any():
        np.copyto(values, np.where(weight < 0.5, first.values, second.values), where=beside_gap)
    if first.colours is None or second.colours is None:
        return RowBlock(values)
    weight = np.where(beside_gap, weight >= 0.5, weight)[..., None]
    colours = first.colours + (second.colours.astype(np.float32) - first.colours) * weight
    return RowBlock(values, np.rint(colours).astype(np.uint8))
