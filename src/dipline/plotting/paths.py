"""Arrays of points as Qt paths."""

import struct

import numpy as np
from PySide6.QtCore import QByteArray, QDataStream
from PySide6.QtGui import QPainterPath

from dipline.geometry.arrays import Bools, Floats

# Qt streams a path as the number of elements, the elements, the start of the last subpath and the fill rule.
_ELEMENT = np.dtype([("draws_line", ">i4"), ("x", ">f8"), ("y", ">f8")])
_ENDING = struct.pack(">ii", 0, 0)


def path_through(x_px: Floats, y_px: Floats, joins_next: Bools | bool = True) -> QPainterPath:
    """A path through finite points, whose arrays are broadcast and flattened. It breaks where `joins_next` is false.

    It is read from bytes, because a Python call for each point would be too slow for scrolling.
    """
    shape = np.broadcast(x_px, y_px, joins_next).shape
    points = np.empty(shape, _ELEMENT)
    points["x"], points["y"], points["draws_line"] = x_px, y_px, joins_next
    elements = points.ravel()
    path = QPainterPath()
    if len(elements):
        # Qt marks the end of a line, and not its start.
        elements["draws_line"][1:] = elements["draws_line"][:-1]
        elements["draws_line"][0] = False
        data = QByteArray(struct.pack(">i", len(elements)) + elements.tobytes() + _ENDING)
        QDataStream(data) >> path
    return path


def curve_path(x_px: Floats, y_px: Floats) -> QPainterPath:
    """The path of a log curve. It breaks where `x_px` is not known."""
    known = np.isfinite(x_px)
    return path_through(np.where(known, x_px, 0), y_px, known & np.roll(known, -1))
