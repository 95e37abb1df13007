"""What the track and the figure of a section along the hole share."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.geometry.arrays import Floats
from dipline.plotting.paths import path_through
from dipline.plotting.snapshot import WellSnapshot
from dipline.structure.section import HIGH_ANGLE_DEG, SectionPath

DOWN_SECTION = QColor("#0072b2")
UP_SECTION = QColor("#ffc94d")
"""It is far lighter than DOWN_SECTION, so the two differ in grey too."""
BED_STICK = "#00c08b"
_STICK_SPACING = 0.15

_cached_path = lru_cache(maxsize=4)(SectionPath.of)


def logged_path(well: WellSnapshot) -> SectionPath | None:
    """The hole's path over the whole log, or None if no survey reaches it."""
    return _cached_path(well.geometry.orientation, well.geometry.top_m, well.geometry.bottom_m)


def section_lacks(well: WellSnapshot) -> str:
    """Why the well has no section, or "" if it has one."""
    if well.geometry.orientation.lacks:
        return "The well has no true dips"
    path = logged_path(well)
    if path is None and not well.geometry.orientation.vertical:
        return "The survey does not reach the log"
    return "" if path is not None and path.is_high_angle else f"The hole leans less than {HIGH_ANGLE_DEG:.0f}°"


def draw_sticks(painter: QPainter, places: Floats, directions: Floats, length_px: float, pen: QPen) -> None:
    """Draw a line through each of [beds, (x, y)] along its direction. Of those that would merge, one is drawn."""
    cells = np.floor(places / (_STICK_SPACING * length_px))
    apart = np.append(True, np.diff(cells, axis=0).any(1))[: len(places)]
    places, directions = places[apart], directions[apart]
    halves = directions / np.hypot(*directions.T)[:, None] * length_px / 2
    ends = np.stack([places - halves, places + halves], 1)
    painter.strokePath(path_through(ends[..., 0], ends[..., 1], np.array([True, False])), pen)
