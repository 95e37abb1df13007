"""One label of a pick: its class's symbol, and its lines of text."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPaintEngine, QPainter, QPen

from dipline.picks.classes import PickClass
from dipline.plotting.tracks.class_marks import draw_class_symbols, outline_colour
from dipline.plotting.tracks.painter import TrackStyle

SYMBOL_LINES = 0.95
"""The width that the symbol takes, in heights of a line."""
_KEPT_PICTURES = 400


class PickLabel(NamedTuple):
    lines: tuple[str, ...]
    class_number: int
    pick_class: PickClass
    proposed: bool


def draw_labels(
    painter: QPainter, labels: list[PickLabel], left_px: float, tops_px: list[float], style: TrackStyle
) -> None:
    """On a screen each label is kept as a picture, since writing them all for every frame takes too long."""
    if style.on_paper or painter.paintEngine().type() != QPaintEngine.Type.Raster or painter.transform().isScaling():
        for label, top_px in zip(labels, tops_px, strict=True):
            _draw(painter, label, QPointF(left_px, top_px), style)
        return
    font, pixel_ratio = painter.font(), painter.device().devicePixelRatioF()
    pictures = _pictures(font, pixel_ratio, style)
    for label, top_px in zip(labels, tops_px, strict=True):
        painter.drawImage(round(left_px), round(top_px), pictures(label))


@lru_cache(maxsize=2)
def _pictures(font: QFont, pixel_ratio: float, style: TrackStyle) -> Callable[[PickLabel], QImage]:
    """What gives a label's picture in this font and style."""
    metrics = QFontMetricsF(font)

    @lru_cache(maxsize=_KEPT_PICTURES)
    def picture_of(label: PickLabel) -> QImage:
        width_px = SYMBOL_LINES * metrics.height() + max(map(metrics.horizontalAdvance, label.lines)) + 1
        height_px = len(label.lines) * metrics.height()
        size = math.ceil(width_px * pixel_ratio), math.ceil(height_px * pixel_ratio)
        picture = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
        picture.setDevicePixelRatio(pixel_ratio)
        picture.fill(0)
        with QPainter(picture) as painter:
            painter.setFont(font)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _draw(painter, label, QPointF(0, 0), style)
        return picture

    return picture_of


def _draw(painter: QPainter, label: PickLabel, corner: QPointF, style: TrackStyle) -> None:
    metrics = QFontMetricsF(painter.font(), painter.device())
    line_px = metrics.height()
    fill = QColor(style.colours.background if label.proposed else label.pick_class.colour)
    outline = QPen(outline_colour(label.pick_class, style.colours), style.line_px)
    place_px = np.array([[corner.x() + 0.4 * SYMBOL_LINES * line_px, corner.y() + line_px / 2]])
    draw_class_symbols(painter, place_px, label.class_number, fill, outline, 0.24 * line_px)
    painter.setPen(QColor(style.colours.text))
    for number, line in enumerate(label.lines):
        painter.drawText(corner + QPointF(SYMBOL_LINES * line_px, number * line_px + metrics.ascent()), line)
