"""Lines over an image."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from dipline.geometry import arcs
from dipline.geometry.arrays import Bools, Floats
from dipline.plotting import colours
from dipline.plotting.tracks.transform import TrackTransform

PROPOSED_DASHES = (7, 5)
REJECTED_DASHES = (2, 6)
REFERENCE_DASHES = (12, 3, 2, 3)

Weight = Literal["bold", "plain", "faint"]


def polyline(x_px: Floats, y_px: Floats, known: Bools) -> QPainterPath:
    """A line that breaks at the points that are not known."""
    if len(x_px) < 2:
        return QPainterPath()
    return arrayToQPath(np.where(known, x_px, 0), y_px, known & np.roll(known, -1), False)


def stroke(
    painter: QPainter, path: QPainterPath, colour: QColor, dashes: Sequence[float] = (), weight: Weight = "bold"
) -> None:
    """Draw with hairlines only, which Qt does many times faster than with wide pens.

    A bold line is several hairlines side by side. It and a plain one have a shadow, to show on bright rock.
    """
    ratio = painter.device().devicePixelRatioF()
    pen = QPen(colour, 0)
    if dashes:
        pen.setDashPattern([length * ratio for length in dashes])
    passes = [(0.0, 0.0, colour)]
    if weight == "bold":
        steps = np.arange(1, round(ratio) + 1) * 0.8 / ratio
        passes = [(0.0, steps[-1] + 1 / ratio, colours.SHADOW), *((0.0, step, colour) for step in steps), *passes]
        passes.append((steps[-1], 0.0, colour))
    elif weight == "plain":
        passes.insert(0, (0.0, 1 / ratio, colours.SHADOW))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for right_px, down_px, shade in passes:
        pen.setColor(shade)
        painter.setPen(pen)
        painter.translate(right_px, down_px)
        painter.drawPath(path)
        painter.translate(-right_px, -down_px)


def draw_rails(painter: QPainter, wall: TrackTransform, trace: Floats, seen: arcs.Arcs, colour: QColor) -> None:
    """A line on each side of a trace, edged in black to stand out on any rock."""
    for shade, offsets_px in ((QColor("black"), (3.4, 6.2)), (colour, (4.3, 4.8, 5.3))):
        stroke(painter, wall.parallels(trace, seen, np.outer((-1, 1), offsets_px).ravel()), shade, weight="faint")


def thick_stroke(painter: QPainter, path: QPainterPath, colour: QColor, half_width_px: float) -> None:
    """A really wide line. It is slow, so it is for one trace at a time."""
    painter.strokePath(path, QPen(colour, 2 * half_width_px, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.BevelJoin))
