"""How the lines of the pick table are drawn."""

from itertools import groupby, pairwise
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QWidget

from dipline.evaluation.live import Outcome
from dipline.plotting import colours
from dipline.ui.panels.pick_columns import CLASS, OUTCOME, PickColumn

PAD_PX = 3
SWATCH_PX = 5
_UNCLIPPED = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine
_LEFT = int(_UNCLIPPED | Qt.AlignmentFlag.AlignLeft)
_RIGHT = int(_UNCLIPPED | Qt.AlignmentFlag.AlignRight)
_CENTRE = int(_UNCLIPPED | Qt.AlignmentFlag.AlignHCenter)


class TableLine(NamedTuple):
    """With `spans`, neighbouring cells of one text are drawn as one, over a rule."""

    texts: tuple[str, ...]
    background: QPalette.ColorRole
    foreground: QPalette.ColorRole
    swatch: str = ""
    outcome: int = Outcome.UNSCORED
    spans: bool = False


class LineLayout(NamedTuple):
    """The columns on show, the edges between them, and the height of a line."""

    columns: tuple[PickColumn, ...]
    edges_px: tuple[int, ...]
    line_px: int


def draw_line(widget: QWidget, layout: LineLayout, line: TableLine) -> QPixmap:
    """A picture of one line, in the widget's font and colours."""
    palette, ratio = widget.palette(), widget.devicePixelRatioF()
    picture = QPixmap(round(layout.edges_px[-1] * ratio), round(layout.line_px * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(palette.color(line.background))
    boxes = [
        QRect(left + PAD_PX, 0, right - left - 2 * PAD_PX, layout.line_px) for left, right in pairwise(layout.edges_px)
    ]
    with QPainter(picture) as painter:
        painter.setFont(widget.font())
        ink = palette.color(line.foreground)
        if line.spans:
            painter.setPen(ink)
            _draw_headings(painter, line.texts, boxes)
            return picture
        for column, text, box in zip(layout.columns, line.texts, boxes, strict=True):
            painter.setPen(colours.OUTCOME_COLOURS.get(Outcome(line.outcome), ink) if column is OUTCOME else ink)
            if column.is_words:
                if column is CLASS and line.swatch:
                    painter.fillRect(box.left(), 3, 3, layout.line_px - 6, QColor(line.swatch))
                box.setLeft(box.left() + SWATCH_PX)
                text = widget.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, _LEFT if column.is_words else _RIGHT, text)
    return picture


def _draw_headings(painter: QPainter, texts: tuple[str, ...], boxes: list[QRect]) -> None:
    for text, cells in groupby(zip(texts, boxes, strict=True), lambda cell: cell[0]):
        spanned = [box for _, box in cells]
        box = spanned[0].united(spanned[-1])
        if text:
            painter.drawText(box, _CENTRE if spanned[1:] else _RIGHT, text)
        if text and spanned[1:]:
            painter.drawLine(box.bottomLeft(), box.bottomRight())
