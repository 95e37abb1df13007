"""What has been painted of one track, kept so that scrolling paints only the depths that come into view."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

_MOST_KEPT_ROWS = 4000
"""Beyond what is asked for, on each side."""


class _Strip(NamedTuple):
    first_row: int
    picture: QImage

    @property
    def stop_row(self) -> int:
        return self.first_row + self.picture.height()


class PaintedStrips:
    """Pictures of a track that join end to end. A row is one of the device's pixels, counted from depth 0.

    `paint` gives the picture from one row up to another. At least `step_rows` are painted at a time. Tracks with
    different steps need new strips in different frames, so that no one frame has to paint them all.
    """

    def __init__(self, step_rows: int) -> None:
        self._step_rows = step_rows
        self._strips: list[_Strip] = []
        self._key: object = None

    def draw(self, painter: QPainter, key: object, rows: range, paint: Callable[[int, int], QImage]) -> None:
        """Draw these rows from the origin down. All that was painted under another `key` is forgotten."""
        if key != self._key or not self._reaches(rows):
            self._strips, self._key = [_Strip(rows.start, paint(rows.start, rows.stop))], key
        strips = self._strips
        if rows.start < strips[0].first_row:
            first_row = min(rows.start, strips[0].first_row - self._step_rows)
            strips.insert(0, _Strip(first_row, paint(first_row, strips[0].first_row)))
            while strips[-1].first_row > rows.stop + _MOST_KEPT_ROWS:
                strips.pop()
        if rows.stop > strips[-1].stop_row:
            first_row = strips[-1].stop_row
            strips.append(_Strip(first_row, paint(first_row, max(rows.stop, first_row + self._step_rows))))
            while strips[0].stop_row < rows.start - _MOST_KEPT_ROWS:
                strips.pop(0)
        for strip in strips:
            if strip.first_row < rows.stop and strip.stop_row > rows.start:
                top_px = (strip.first_row - rows.start) / strip.picture.devicePixelRatio()
                painter.drawImage(QPointF(0, top_px), strip.picture)

    def _reaches(self, rows: range) -> bool:
        """Whether the rows overlap or adjoin what is kept. Wrapped columns may be a row apart, by rounding."""
        return rows.start <= self._strips[-1].stop_row + 1 and rows.stop >= self._strips[0].first_row - 1
