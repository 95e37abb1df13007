"""Small plots of an angle against depth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dipline.geometry.arrays import Floats
from dipline.plotting.figures.drawing import ColourScheme, draw_centred, line_height, pen
from dipline.units import in_unit


@dataclass(frozen=True)
class PlotDepthAxis:
    rect: QRectF
    top_m: float
    bottom_m: float

    def y_of(self, depth_m: Floats | float) -> Floats:
        share = (np.asarray(depth_m) - self.top_m) / (self.bottom_m - self.top_m)
        return self.rect.top() + share * self.rect.height()

    def depth_at(self, y: float) -> float:
        return float(np.interp(y, [self.rect.top(), self.rect.bottom()], [self.top_m, self.bottom_m]))

    def band(self, top_m: float, bottom_m: float) -> QRectF:
        top, bottom = float(self.y_of(top_m)), float(self.y_of(bottom_m))
        return QRectF(self.rect.left(), top, self.rect.width(), bottom - top).intersected(self.rect)


def round_depths(top: float, bottom: float, most: float) -> Floats:
    """No more than about `most` round numbers between two others."""
    rough = max(bottom - top, 1e-3) / max(most, 1)
    power = 10 ** np.floor(np.log10(rough))
    step = next(step * power for step in (1, 2, 5, 10) if step * power >= rough)
    return np.arange(np.ceil(top / step), np.floor(bottom / step) + 1) * step


def draw_depth_axis(
    painter: QPainter, rect: QRectF, span_m: tuple[float, float], unit: str, ink: ColourScheme
) -> PlotDepthAxis:
    """Depths down the left of `rect`. The axis spans the rest, less two lines above for the strips' scales."""
    height = line_height(painter)
    depths = round_depths(in_unit(span_m[0], unit), in_unit(span_m[1], unit), rect.height() / (2.2 * height))
    texts = [f"{depth:.7g}" for depth in depths]
    width = max(painter.fontMetrics().horizontalAdvance(text) for text in [unit, *texts])
    axis = PlotDepthAxis(rect.adjusted(width + 0.4 * height, 2 * height, 0, -0.4 * height), *span_m)
    painter.setPen(QColor(ink.quiet))
    draw_centred(painter, QPointF(rect.left() + width / 2, rect.top() + 0.5 * height), unit)
    for y, text in zip(axis.y_of(depths / in_unit(1, unit)).tolist(), texts, strict=True):
        draw_centred(painter, QPointF(rect.left() + width / 2, y), text)
        painter.drawLine(QLineF(axis.rect.left() - 0.2 * height, y, axis.rect.left(), y))
    return axis


def draw_strip(painter: QPainter, box: QRectF, title: str, scale: Sequence[str], ink: ColourScheme) -> None:
    """A frame with a title, and evenly spaced names for its scale from edge to edge."""
    height = line_height(painter)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QColor(ink.text))
    draw_centred(painter, QPointF(box.center().x(), box.top() - 1.45 * height), title)
    for x, name in zip(np.linspace(box.left(), box.right(), len(scale)).tolist(), scale, strict=True):
        painter.setPen(pen(painter, ink.grid))
        painter.drawLine(QLineF(x, box.top(), x, box.bottom()))
        painter.setPen(QColor(ink.quiet))
        half = painter.fontMetrics().horizontalAdvance(name) / 2
        draw_centred(painter, QPointF(min(max(x, box.left() + half), box.right() - half), box.top() - height / 2), name)
    painter.setPen(pen(painter, ink.grid))
    painter.drawRect(box)
