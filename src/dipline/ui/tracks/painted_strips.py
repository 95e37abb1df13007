"""What has been painted of one track, kept so that scrolling and zooming need not paint it all in each frame."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from dipline.plotting.tracks.transform import TrackTransform

_MOST_KEPT_ROWS = 4000
"""Beyond what is asked for, on each side."""
_ZOOM_PAINTING_S = 0.003


class _Strip(NamedTuple):
    first_row: int
    picture: QImage

    @property
    def stop_row(self) -> int:
        return self.first_row + self.picture.height()

    def meets(self, rows: range) -> bool:
        return self.first_row < rows.stop and self.stop_row > rows.start

    def draw(self, painter: QPainter, rows: range) -> None:
        painter.drawImage(QPointF(0, (self.first_row - rows.start) / self.picture.devicePixelRatio()), self.picture)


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
            if strip.meets(rows):
                strip.draw(painter, rows)

    def _reaches(self, rows: range) -> bool:
        """Whether the rows overlap or adjoin what is kept. Wrapped columns may be a row apart, by rounding."""
        return rows.start <= self._strips[-1].stop_row + 1 and rows.stop >= self._strips[0].first_row - 1


class SlidingPicture:
    """For a track that arranges things to suit the depths in view, as labels are, and so cannot be painted in strips.

    While the view moves, one picture that reaches `step_rows` ahead of it slides along. When half of that lead is
    gone, it is painted again in the first frame for which `has_time`.
    """

    def __init__(self, step_rows: int, has_time: Callable[[], bool]) -> None:
        self._step_rows, self._has_time = step_rows, has_time
        self._strip: _Strip | None = None
        self._key: object = None
        self._rows = range(0)

    def draw(self, painter: QPainter, key: object, rows: range, paint: Callable[[int, int], QImage]) -> None:
        """As `PaintedStrips.draw`."""
        strip, moved_rows = self._strip, rows.start - self._rows.start
        if strip is None or key != self._key or len(rows) != len(self._rows) or abs(moved_rows) > self._step_rows:
            strip = _Strip(rows.start, paint(rows.start, rows.stop))
        elif moved_rows < 0 and self._is_short(rows.start - strip.first_row):
            strip = _Strip(rows.start - self._step_rows, paint(rows.start - self._step_rows, rows.stop))
        elif moved_rows > 0 and self._is_short(strip.stop_row - rows.stop):
            strip = _Strip(rows.start, paint(rows.start, rows.stop + self._step_rows))
        self._strip, self._key, self._rows = strip, key, rows
        strip.draw(painter, rows)

    def _is_short(self, lead_rows: int) -> bool:
        return lead_rows < 0 or (lead_rows < self._step_rows / 2 and self._has_time())

    def stop(self) -> bool:
        """Forget a picture that is not of just the rows in view, and return whether it was so."""
        if self._strip is None or range(self._strip.first_row, self._strip.stop_row) == self._rows:
            return False
        self._strip = None
        return True


class StretchedPicture:
    """A track's last whole picture. In a busy frame of a zoom it is stretched to the depths in view, for a new one."""

    def __init__(self, picture: QImage, top_m: float, m_per_px: float, key: object) -> None:
        self._picture, self._top_m, self._m_per_px, self._key = picture, top_m, m_per_px, key
        self.frames_behind = 0

    def stands_in(self, key: object, m_per_px: float, painting_s: float) -> bool:
        """Whether it is to be drawn in a frame that has spent `painting_s` on new pictures.

        The further it is behind, the busier a frame it may be painted in, so the tracks take turns.
        """
        has_time = painting_s < _ZOOM_PAINTING_S * (1 + self.frames_behind)
        return key == self._key and m_per_px != self._m_per_px and not has_time

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        self.frames_behind += 1
        size = self._picture.deviceIndependentSize()
        height_px = size.height() * self._m_per_px / transform.m_per_px
        painter.drawImage(QRectF(0, transform.y_of(self._top_m), size.width(), height_px), self._picture)
