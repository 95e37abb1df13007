"""Small plots of an angle against depth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dipline.geometry.arrays import Floats
from dipline.plotting.colours import ColourScheme
from dipline.plotting.depth_scale import labelled_depths
from dipline.plotting.figures.drawing import draw_centred, line_height, scaled_pen


@dataclass(frozen=True)
class PlotDepthAxis:
    """The part of a figure that runs from one depth at its top to another at its bottom."""

    rect: QRectF
    top_m: float
    bottom_m: float

    def y_of(self, depth_m: Floats | float) -> Floats:
        share = (np.asarray(depth_m) - self.top_m) / (self.bottom_m - self.top_m)
        return self.rect.top() + share * self.rect.height()

    def depth_at(self, y: float) -> float:
        """The depth at a height, or that of the nearer end."""
        return float(np.interp(y, [self.rect.top(), self.rect.bottom()], [self.top_m, self.bottom_m]))

    def band(self, top_m: float, bottom_m: float) -> QRectF:
        """The part between two depths. It is empty if they lie outside."""
        top, bottom = float(self.y_of(top_m)), float(self.y_of(bottom_m))
        return QRectF(self.rect.left(), top, self.rect.width(), bottom - top).intersected(self.rect)


def draw_depth_axis(
    painter: QPainter, rect: QRectF, span_m: tuple[float, float], unit: str, scheme: ColourScheme
) -> PlotDepthAxis:
    """Write depths down the left of `rect`. Returns the axis of the rest, less two lines above for strips' scales."""
    height = line_height(painter)
    ticks = labelled_depths(*span_m, rect.height() / (2.2 * height), unit)
    texts = [unit, *(tick.label for tick in ticks)]
    width = max(painter.fontMetrics().horizontalAdvance(text) for text in texts)
    axis = PlotDepthAxis(rect.adjusted(width + 0.4 * height, 2 * height, 0, -0.4 * height), *span_m)
    middle = rect.left() + width / 2
    painter.setPen(QColor(scheme.quiet))
    draw_centred(painter, QPointF(middle, rect.top() + 0.5 * height), unit)
    for tick in ticks:
        y = float(axis.y_of(tick.depth_m))
        draw_centred(painter, QPointF(middle, y), tick.label)
        painter.drawLine(QLineF(axis.rect.left() - 0.2 * height, y, axis.rect.left(), y))
    return axis


def draw_strip(painter: QPainter, box: QRectF, title: str, scale: Sequence[str], scheme: ColourScheme) -> None:
    """Draw a frame with a title, and the labels of its scale evenly spaced from edge to edge."""
    height = line_height(painter)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QColor(scheme.text))
    draw_centred(painter, QPointF(box.center().x(), box.top() - 1.45 * height), title)
    for x, label in zip(np.linspace(box.left(), box.right(), len(scale)).tolist(), scale, strict=True):
        painter.setPen(scaled_pen(painter, scheme.grid))
        painter.drawLine(QLineF(x, box.top(), x, box.bottom()))
        half_width = painter.fontMetrics().horizontalAdvance(label) / 2
        label_x = min(max(x, box.left() + half_width), box.right() - half_width)
        painter.setPen(QColor(scheme.quiet))
        draw_centred(painter, QPointF(label_x, box.top() - height / 2), label)
    painter.setPen(scaled_pen(painter, scheme.grid))
    painter.drawRect(box)
