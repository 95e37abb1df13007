"""A row of cells with wrapped text. A paragraph, a list of facts and a table are all made of such rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.plotting.report.text import TextStyle, one_line
from dipline.plotting.wrapping import wrapped

_RULE_PX = 0.8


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
