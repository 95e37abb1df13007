"""The symbol and the line of each class, by which classes can be told apart without colour."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from dipline.geometry.arrays import Floats
from dipline.picks import Picks, Status
from dipline.picks.classes import PickClass
from dipline.plotting.colours import PAPER, ColourScheme
from dipline.plotting.figures.drawing import draw_symbols
from dipline.plotting.tracks.painter import LegendLine

# Dashes and gaps in line widths, for the standard classes in their order and then for two more.
_DASHES = ((7, 2.5), (), (7, 2, 1.5, 2), (16, 2, 4, 2), (3, 2.5), (7, 2, 1.5, 2, 1.5, 2), (16, 4), (3, 2, 3, 6))
_PROPOSAL_DOTS = (1, 2)
_CASING = QColor("#ffffff")
_CASING_WIDTHS = 1.9
_INK_GREY = 60


class PrintedLine(NamedTuple):
    """A dark line in a white casing. One of the two stands out on any rock, in colour and in grey."""

    colour: QColor
    dashes: tuple[float, ...]

    @classmethod
    def of(cls, class_number: int, colour: QColor, proposed: bool) -> "PrintedLine":
        grey = 0.299 * colour.red() + 0.587 * colour.green() + 0.114 * colour.blue()
        ink = colour.darker(max(round(100 * grey / _INK_GREY), 100))
        return cls(ink, _PROPOSAL_DOTS if proposed else _DASHES[class_number % len(_DASHES)])

    def pen(self, width_px: float) -> QPen:
        pen = QPen(self.colour, width_px, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
        if self.dashes:
            pen.setDashPattern(self.dashes)
        return pen

    def draw_sample(self, painter: QPainter, box: QRectF) -> None:
        path = QPainterPath()
        path.moveTo(box.left(), box.center().y())
        path.lineTo(box.right(), box.center().y())
        # Fine enough for the longest pattern to show whole.
        painter.strokePath(path, self.pen(min(box.height() / 6, box.width() / 28)))


def casing_pen(line_px: float) -> QPen:
    """What goes under a PrintedLine of this width."""
    return QPen(_CASING, _CASING_WIDTHS * line_px, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)


def outline_colour(pick_class: PickClass, scheme: ColourScheme) -> QColor:
    return QColor(pick_class.colour).darker(165) if scheme.is_light else QColor(pick_class.colour)


def draw_class_symbols(
    painter: QPainter, places_px: Floats, number: int, fill: QColor, outline: QPen, radius_px: float
) -> None:
    """Draw the symbol of the class at this place in the well's list, which it has on the stereonet too."""
    painter.setPen(outline)
    painter.setBrush(fill)
    draw_symbols(painter, places_px, number, radius_px)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def symbols_legend(picks: Picks, classes: Sequence[PickClass]) -> LegendLine:
    """The symbols of the classes that some picks have. Every track with symbols gives this one line."""
    names = set(picks.class_name.tolist())
    shown = [(number, each) for number, each in enumerate(classes) if each.name in names]
    entries = [(each.name, QColor(each.colour)) for _, each in shown]
    samples = [partial(_draw_symbol_sample, number, each, QColor(each.colour)) for number, each in shown]
    if shown and (picks.status == Status.PROPOSED).any():
        entries.append(("hollow: proposed", QColor(PAPER.background)))
        samples.append(partial(_draw_symbol_sample, 0, PickClass("", "", PAPER.quiet), QColor(PAPER.background)))
    return LegendLine("Symbols", entries, samples)


def _draw_symbol_sample(number: int, pick_class: PickClass, fill: QColor, painter: QPainter, box: QRectF) -> None:
    outline = QPen(outline_colour(pick_class, PAPER), box.height() / 14)
    draw_class_symbols(painter, np.array([box.center().toTuple()]), number, fill, outline, 0.4 * box.height())
