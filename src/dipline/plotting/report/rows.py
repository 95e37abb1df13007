"""A row of cells with wrapped text. A paragraph, a list of facts and a table are all made of such rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.plotting.report.paper import MM
from dipline.plotting.report.text import TextStyle, one_line
from dipline.plotting.wrapping import wrapped

CELL_GAP_PX = 2 * MM
_RULE_PX = 0.8
# Qt breaks a line whose last letter's ink reaches past its advance.
_OVERHANG_PX = 1.0
_WRAPS_BEYOND_SHARE = 0.25


class TableColumn(NamedTuple):
    """Numbers are set to the right."""

    title: str
    to_right: bool = False


FilledColumn = tuple[TableColumn, Sequence[str]]
"""A column with its cells."""


def table_columns(titles: Sequence[str], text_columns: int = 1) -> list[TableColumn]:
    """Columns of which the first `text_columns` hold text, and the others numbers."""
    return [TableColumn(title, place >= text_columns) for place, title in enumerate(titles)]


def number_cells(values: ArrayLike, decimals: int) -> list[str]:
    """The numbers as a table prints them, with nothing for NaN."""
    return ["" if math.isnan(value) else f"{value:z.{decimals}f}" for value in np.asarray(values, float).tolist()]


def azimuth_cells(azimuth_deg: ArrayLike) -> list[str]:
    """Azimuths from "000" to "359", with nothing for NaN."""
    return ["" if math.isnan(value) else f"{round(value) % 360:03d}" for value in np.asarray(azimuth_deg).tolist()]


class CellFormat(NamedTuple):
    width_px: float
    style: TextStyle
    to_right: bool = False
    indent_px: float = 0


class CellLines(NamedTuple):
    """A cell's text as it wraps, and the width of its line if it has just one."""

    lines: Sequence[str]
    width_px: float = 0


@dataclass(frozen=True)
class RowFormat:
    """`padding_px` is left above and below the text, and `inset_px` at each side of it, within each cell.

    `rule` is the colour of a line under the row, and `fill` that of its ground. With `cells_to_a_box`, the line goes
    round each group of that many cells instead.
    """

    cells: Sequence[CellFormat]
    padding_px: float = 0
    inset_px: float = 0
    rule: str = ""
    fill: str = ""
    cells_to_a_box: int = 0

    @property
    def line_px(self) -> float:
        return max(cell.style.line_px for cell in self.cells)

    def height_px(self, line_count: int) -> float:
        return line_count * self.line_px + 2 * self.padding_px

    def draw(self, row: Sequence[CellLines], painter: QPainter, box: QRectF) -> None:
        lefts_px = list(accumulate((cell.width_px for cell in self.cells), initial=box.left()))
        if self.fill:
            painter.fillRect(box, QColor(self.fill))
        if self.rule:
            painter.setPen(QPen(QColor(self.rule), _RULE_PX))
            if self.cells_to_a_box:
                for left_px, right_px in pairwise(lefts_px[:: self.cells_to_a_box]):
                    painter.drawRect(QRectF(left_px, box.top(), right_px - left_px, box.height()))
            else:
                painter.drawLine(QLineF(box.bottomLeft(), box.bottomRight()))
        line_px, style = self.line_px, None
        first_baseline_px = box.top() + self.padding_px + 0.78 * line_px
        for cell, left_px, text in zip(self.cells, lefts_px, row, strict=False):
            if cell.style is not style:
                style = cell.style
                style.give_to(painter)
            for number, line in enumerate(text.lines):
                x_px = left_px + self.inset_px + cell.indent_px
                if cell.to_right:
                    width_px = text.width_px or style.metrics().horizontalAdvance(line)
                    x_px = left_px + cell.width_px - self.inset_px - width_px
                painter.drawText(QPointF(x_px, first_baseline_px + number * line_px), line)


def wrap_rows(row_format: RowFormat, rows: Sequence[Sequence[str]]) -> list[tuple[CellLines, ...]]:
    """Each row's cells as they wrap. A text that recurs in a column is measured once."""
    if not rows:
        return []
    columns = []
    for cell, texts in zip(row_format.cells, zip(*rows, strict=True), strict=True):
        font, metrics = cell.style.font(), cell.style.metrics()
        room_px = cell.width_px - cell.indent_px - 2 * row_format.inset_px
        wraps = {}
        for text in set(texts):
            line = one_line(text)
            width_px = metrics.horizontalAdvance(line)
            if not line:
                wraps[text] = CellLines(())
            elif width_px <= room_px + 0.01:
                wraps[text] = CellLines((line,), width_px)
            else:
                wraps[text] = CellLines(wrapped(line, font, room_px + 0.01))
        columns.append([wraps[text] for text in texts])
    return list(zip(*columns, strict=True))


def table_cells(
    columns: Sequence[TableColumn],
    rows: Sequence[Sequence[str]],
    style: TextStyle,
    title_style: TextStyle,
    total_px: float,
) -> list[CellFormat]:
    """Cells that fill `total_px`. For want of room, titles and long notes wrap first, then the widest columns."""
    metrics, title_metrics = style.metrics(), title_style.metrics()
    # Text that follows a number needs more air, since the two are set toward each other.
    indents_px = [
        0.0,
        *(1.5 * MM if left.to_right and not right.to_right else 0.0 for left, right in pairwise(columns)),
    ]
    needed_px, wanted_px = [], []
    for column, indent_px, texts in zip(columns, indents_px, zip(*rows, strict=True), strict=True):
        text_px = max(metrics.horizontalAdvance(one_line(text)) for text in set(texts))
        word_px = max(map(title_metrics.horizontalAdvance, column.title.split()), default=0)
        margins_px = CELL_GAP_PX + indent_px + _OVERHANG_PX
        needed_px.append(max(min(text_px, _WRAPS_BEYOND_SHARE * total_px), word_px) + margins_px)
        wanted_px.append(max(text_px, title_metrics.horizontalAdvance(one_line(column.title))) + margins_px)
    widths_px = _filling(total_px, needed_px, wanted_px)
    return [
        CellFormat(width_px, style, column.to_right, indent_px)
        for width_px, column, indent_px in zip(widths_px, columns, indents_px, strict=True)
    ]


def _filling(total_px: float, needed_px: Sequence[float], wanted_px: Sequence[float]) -> list[float]:
    """Widths that add up to `total_px`, and lie between those needed and those wanted if they can."""
    if total_px >= sum(wanted_px):
        return [width_px + (total_px - sum(wanted_px)) / len(wanted_px) for width_px in wanted_px]
    if total_px < sum(needed_px):
        widest_px = _widest_that_fits_px(needed_px, total_px)
        return [min(width_px, widest_px) for width_px in needed_px]
    share = (total_px - sum(needed_px)) / (sum(wanted_px) - sum(needed_px))
    return [least + share * (most - least) for least, most in zip(needed_px, wanted_px, strict=True)]


def _widest_that_fits_px(widths_px: Sequence[float], total_px: float) -> float:
    """The width to which the widest columns must be cut, for all of them to add up to `total_px`."""
    left_px, remaining = total_px, len(widths_px)
    for width_px in sorted(widths_px)[:-1]:
        if width_px > left_px / remaining:
            break
        left_px -= width_px
        remaining -= 1
    return left_px / remaining
