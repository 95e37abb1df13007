"""A block of an image as a coarse grid of brightness, whose cells scale with the hole."""

import math
from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Bools
from dipline.image_log import ImageLog
from dipline.image_log.log import Values

_MOST_ROWS_READ_PER_CELL = 3
_LEAST_MEASURED_SHARE = 0.3
_LARGEST_VALUE = 1e12  # no measurement is greater, and no sum of these overflows


@dataclass(frozen=True, eq=False)
class WallGrid:
    """`brightness` is [rows, sectors], with gaps filled from both sides. A row that shows too little wall is all 0.

    Row i covers `cell_rows` rows of the log, from (`first_cell` + i)·`cell_rows`. `per_diameter` rows span one hole
    diameter.
    """

    brightness: Values
    measured: Bools
    first_cell: int
    cell_rows: int
    per_diameter: float

    @property
    def sector_deg(self) -> float:
        return 360 / self.brightness.shape[1]

    def rows_in(self, diameters: float) -> int:
        """How many rows span this length. There is at least one."""
        return max(round(diameters * self.per_diameter), 1)

    def sectors_in(self, angle_deg: float) -> int:
        """How many sectors span this angle. There is at least one."""
        return max(round(angle_deg / self.sector_deg), 1)


def diameter_rows(log: ImageLog) -> float:
    return log.geometry.hole.imaged_diameter_m / log.geometry.step_m


def rows_per_cell(log: ImageLog, cell_diameters: float) -> int:
    """The most rows that span no more than this length, and at least one."""
    return max(int(cell_diameters * diameter_rows(log)), 1)


def read_grid(log: ImageLog, top_row: int, bottom_row: int, cell_rows: int, most_sectors: int) -> WallGrid:
    """The cells that lie over the log's rows from `top_row` up to `bottom_row`, or as many of them as exist."""
    first_cell = max(top_row, 0) // cell_rows
    cells = np.arange(first_cell, math.ceil(min(bottom_row, len(log.values)) / cell_rows))
    count = min(cell_rows, _MOST_ROWS_READ_PER_CELL)
    within_cell = ((np.arange(count) + 0.5) * cell_rows / count).astype(int)
    rows = np.minimum(cells * cell_rows + within_cell[:, None], len(log.values) - 1)
    values = np.asarray(log.values[rows.ravel()], np.float32).reshape(count, len(cells), -1)
    live = np.abs(values) < _LARGEST_VALUE
    np.copyto(values, 1, where=~live)
    if log.kind == "electrical" and values.min() > 0:
        np.log(values, out=values)
    values *= live
    sectors = min(log.columns, most_sectors)
    total = _into_sectors(values.sum(0), sectors)
    weight = _into_sectors(live.sum(0, dtype=np.float32), sectors)
    measured = weight > 0.25 * count
    measured[measured.mean(1) < _LEAST_MEASURED_SHARE] = False
    brightness = (total / np.maximum(weight, 1e-6)).astype(np.float32, copy=False)
    if log.high_is == "dark":
        brightness *= -1
    return WallGrid(_filled(brightness, measured), measured, first_cell, cell_rows, diameter_rows(log) / cell_rows)


def _into_sectors(values: Values, sectors: int) -> Values:
    """The mean of the columns in each sector, with a column that lies in two shared between them."""
    columns = values.shape[1]
    if columns == sectors:
        return values
    edges = np.arange(sectors + 1) * columns / sectors
    total = np.zeros((len(values), sectors), np.float32)
    for step in range(math.ceil(columns / sectors) + bool(columns % sectors)):
        column = edges[:-1].astype(int) + step
        share = np.clip(np.minimum(column + 1, edges[1:]) - np.maximum(column, edges[:-1]), 0, 1) * sectors / columns
        total += values.take(column, 1, mode="clip") * share.astype(np.float32)
    return total


def _filled(brightness: Values, measured: Bools) -> Values:
    """The brightness with each gap bridged by a straight line, so that no gap is darker than its rims."""
    if measured.all():
        return brightness
    sectors = brightness.shape[1]
    place = np.arange(sectors, dtype=np.int16)
    before = np.maximum.accumulate(np.where(measured, place, -sectors), axis=1)
    before = np.where(before < 0, before[:, -1:] - sectors, before)
    after = np.minimum.accumulate(np.where(measured, place, 2 * sectors)[:, ::-1], axis=1)[:, ::-1]
    after = np.where(after >= sectors, after[:, :1] + sectors, after)
    rows, gaps = np.nonzero(~measured)
    left, right = before[rows, gaps], after[rows, gaps]
    share = (gaps - left) / (right - left)
    brightness[rows, gaps] = (1 - share) * brightness[rows, left % sectors] + share * brightness[rows, right % sectors]
    brightness[~measured.any(1)] = 0
    return brightness
