"""Where the holes' names go on a plan, so that none is taken for a neighbour's."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from dipline.geometry.arrays import Floats

# On the device, where y grows downward: above first, and below last.
_DIRECTIONS = np.array([(0, -1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1), (0, 1)])
_GAPS_IN_LINES = (0.35, 1.3, 2.6)
_COLLAR_IN_LINES = 0.3


class NamePlace(NamedTuple):
    """`leader` joins the box to its collar where nearness alone would not tell which that is."""

    box: QRectF
    leader: QLineF | None


class NamePlacer:
    """Places names one by one. None covers a collar or an earlier name. `line` is the height of a line of text."""

    def __init__(self, collars: Floats, frame: QRectF, line: float) -> None:
        self._collars, self._frame, self._line = collars, frame, line
        self._taken = np.hstack([collars - _COLLAR_IN_LINES * line, collars + _COLLAR_IN_LINES * line])

    def place(self, index: int, width: float, clear: float, below_first: bool) -> NamePlace | None:
        """A place at least `clear` from the collar at `index`, or None if there is no room."""
        collar = self._collars[index]
        boxes = self._free(self._candidates(collar, width, clear, below_first))
        if not len(boxes):
            return None
        nearest_points = self._collars.clip(boxes[:, None, :2], boxes[:, None, 2:])
        distances = np.linalg.norm(nearest_points - self._collars, axis=2)
        own = distances[:, index]
        rival = np.delete(distances, index, axis=1).min(axis=1, initial=np.inf)
        is_plain = rival > 2 * own + self._line / 2
        is_by_its_own = rival > own
        # The first that is plainly this collar's, or else nearest to it, or else free.
        best = int(np.argmax(is_plain.astype(int) + is_by_its_own))
        self._taken = np.vstack([self._taken, boxes[best]])
        box = QRectF(QPointF(*boxes[best, :2]), QPointF(*boxes[best, 2:]))
        needs_leader = not is_plain[best] or own[best] > clear + self._line
        return NamePlace(box, QLineF(QPointF(*collar), QPointF(*nearest_points[best, index])) if needs_leader else None)

    def _candidates(self, collar: Floats, width: float, clear: float, below_first: bool) -> Floats:
        """[boxes, (left, top, right, bottom)] round a collar, the nearest first."""
        half = np.array([width, 0.9 * self._line]) / 2
        directions = _DIRECTIONS * (1, -1 if below_first else 1)
        units = directions / np.linalg.norm(directions, axis=1, keepdims=True)
        rings = [collar + directions * half + units * (clear + gap * self._line) for gap in _GAPS_IN_LINES]
        centres = np.vstack(rings)
        return np.hstack([centres - half, centres + half])

    def _free(self, boxes: Floats) -> Floats:
        frame, taken = self._frame, self._taken
        meet_by_axis = (boxes[:, None, :2] < taken[:, 2:]) & (boxes[:, None, 2:] > taken[:, :2])
        overlaps = np.any(meet_by_axis.all(axis=2), axis=1)
        inside = (boxes[:, :2] >= (frame.left(), frame.top())) & (boxes[:, 2:] <= (frame.right(), frame.bottom()))
        free: Floats = boxes[inside.all(axis=1) & ~overlaps]
        return free
