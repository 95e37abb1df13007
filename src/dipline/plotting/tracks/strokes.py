"""Lines that stand out on an image, and are quick to draw on a screen."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from dipline.geometry import arcs
from dipline.geometry.arrays import Floats
from dipline.plotting import colours
from dipline.plotting.tracks.painter import TrackStyle
from dipline.plotting.tracks.transform import TrackTransform

PROPOSED_DASHES = (7, 5)
REJECTED_DASHES = (2, 6)
RAILS_PX = 9
"""How far a rail is from its trace."""

Weight = Literal["bold", "plain", "faint"]


class _Hairline(NamedTuple):
    right_px: float
    down_px: float
    colour: QColor


def stroke(
    painter: QPainter, path: QPainterPath, colour: QColor, dashes: Sequence[float] = (), weight: Weight = "bold"
) -> None:
    """Draw a path with hairlines only, which Qt does many times faster than with wide pens."""
    pixel_ratio = painter.device().devicePixelRatioF()
    pen = QPen(colour, 0)
    if dashes:
        pen.setDashPattern([length * pixel_ratio for length in dashes])
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for hairline in _hairlines(colour, weight, pixel_ratio):
        pen.setColor(hairline.colour)
        painter.setPen(pen)
        painter.translate(hairline.right_px, hairline.down_px)
        painter.drawPath(path)
        painter.translate(-hairline.right_px, -hairline.down_px)


def thick_stroke(painter: QPainter, path: QPainterPath, colour: QColor, half_width_px: float) -> None:
    """Draw a path with a wide pen. It is slow, so it is for a few traces at a time."""
    painter.strokePath(path, QPen(colour, 2 * half_width_px, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.BevelJoin))


def draw_rails(painter: QPainter, transform: TrackTransform, trace: Floats, seen: arcs.Arcs, colour: QColor) -> None:
    """Draw a fine line on each side of a trace, well clear of its feature. A dark outer edge shows it on any rock."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for shade, offsets_px in ((colours.SHADOW, [RAILS_PX + 1.4]), (colour, [RAILS_PX, RAILS_PX + 0.5])):
        both_sides_px = np.outer((-1, 1), offsets_px).ravel()
        stroke(painter, transform.parallels(trace, seen, both_sides_px), shade, weight="faint")


def draw_grid(
    painter: QPainter, transform: TrackTransform, style: TrackStyle, strong_px: Floats, fine_px: Floats
) -> None:
    """Draw a track's upright grid lines at these distances from its left edge."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    strong = QColor(style.colours.grid).darker(115 if style.on_paper else 100)
    for colour, places_px in ((strong, strong_px), (colours.translucent(strong, 90), fine_px)):
        painter.setPen(QPen(colour, style.line_px))
        painter.drawLines([QLineF(x_px, 0, x_px, transform.height_px) for x_px in places_px.tolist()])


def _hairlines(colour: QColor, weight: Weight, pixel_ratio: float) -> list[_Hairline]:
    """What a line is made of, in drawing order. A bold or plain one has a shadow, to show on bright rock."""
    centre = _Hairline(0, 0, colour)
    if weight == "faint":
        return [centre]
    if weight == "plain":
        return [_Hairline(0, 1 / pixel_ratio, colours.SHADOW), centre]
    offsets_px = [0.8 * step / pixel_ratio for step in range(1, max(round(pixel_ratio), 1) + 1)]
    shadow = _Hairline(0, offsets_px[-1] + 1 / pixel_ratio, colours.SHADOW)
    below = [_Hairline(0, offset_px, colour) for offset_px in offsets_px]
    return [shadow, *below, centre, _Hairline(offsets_px[-1], 0, colour)]
