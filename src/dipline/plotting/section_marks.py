"""The marks of a section along the hole, which its track and its figure share."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from dipline.geometry.arrays import Floats
from dipline.plotting.colours import ColourScheme
from dipline.plotting.paths import path_through

DOWN_SECTION = QColor("#0072b2")
UP_SECTION = QColor("#f0b429")
"""It is far lighter than DOWN_SECTION, so the two differ in grey too."""
_STICK_SPACING = 0.3


def draw_sticks(painter: QPainter, places: Floats, directions: Floats, length_px: float, pen: QPen) -> None:
    """Draw a line through each of [beds, (x, y)] along its direction. Of those that would merge, one is drawn."""
    cells = np.floor(places / (_STICK_SPACING * length_px))
    apart = np.append(True, np.diff(cells, axis=0).any(1))[: len(places)]
    places, directions = places[apart], directions[apart]
    halves = directions / np.hypot(*directions.T)[:, None] * length_px / 2
    ends = np.stack([places - halves, places + halves], 1)
    painter.strokePath(path_through(ends[..., 0], ends[..., 1], np.array([True, False])), pen)


def draw_hole(
    painter: QPainter, places: Floats, thickness_m: Floats, width_px: float, scheme: ColourScheme
) -> None:
    """Draw the hole through [points, (x, y)]. `thickness_m` is what it cuts from each to the next, or NaN.

    It breaks at a place that is NaN.
    """
    known = np.isfinite(places).all(1)
    drawn = known[:-1] & known[1:]
    x_px, y_px = np.nan_to_num(places).T

    def path_of(steps: Floats) -> QPainterPath:
        return path_through(x_px, y_px, np.append(drawn & steps.astype(bool), False))

    def pen(colour: QColor | str, width: float) -> QPen:
        return QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin)

    painter.strokePath(path_of(np.isnan(thickness_m)), pen(scheme.quiet, width_px / 3))
    painter.strokePath(path_of(np.isfinite(thickness_m)), pen(scheme.text, width_px))
    painter.strokePath(path_of(thickness_m >= 0), pen(DOWN_SECTION, 0.6 * width_px))
    painter.strokePath(path_of(thickness_m < 0), pen(UP_SECTION, 0.6 * width_px))
