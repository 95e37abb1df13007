"""Where a track that is being dragged would land, and the marks that show it."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from dipline.ui.tracks.area import TrackArea
from dipline.ui.tracks.column import TRACK_GAP_PX
from dipline.ui.widgets import label

_LINE_PX = 3


class DropMarks:
    """A line in the gap that the track would go into, and a tag by the pointer. Places are on the screen."""

    def __init__(self, tracks: TrackArea) -> None:
        self._tracks = tracks
        self.line, self.tag = QWidget(tracks), label()
        self.tag.setMargin(4)
        self.tag.setForegroundRole(QPalette.ColorRole.HighlightedText)
        for mark in (self.line, self.tag):
            mark.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            mark.setBackgroundRole(QPalette.ColorRole.Highlight)
            mark.setAutoFillBackground(True)
        self.tag.setParent(tracks)
        self.hide()

    def place_at(self, at: QPoint) -> int | None:
        """The number of the track before which a drop would go, or None if the place is off the log."""
        gap = self._nearest_gap(at)
        return None if gap is None else gap[0]

    def show(self, at: QPoint, text: str) -> None:
        tracks, gap = self._tracks, self._nearest_gap(at)
        self.line.setVisible(gap is not None)
        if gap is not None:
            self.line.setGeometry(min(gap[1], tracks.width() - _LINE_PX), 0, _LINE_PX, tracks.height())
        self.tag.setText(text)
        self.tag.adjustSize()
        inside = tracks.mapFromGlobal(at) + QPoint(12, 12)
        left_px = min(max(inside.x(), 0), tracks.width() - self.tag.width())
        self.tag.move(left_px, min(max(inside.y(), 0), tracks.height() - self.tag.height()))
        self.tag.show()
        for mark in (self.line, self.tag):
            mark.raise_()

    def hide(self) -> None:
        self.line.hide()
        self.tag.hide()

    def _nearest_gap(self, at: QPoint) -> tuple[int, int] | None:
        """The number of the track after the gap, and the gap's left edge in the area."""
        tracks = self._tracks
        inside = tracks.mapFromGlobal(at)
        if not tracks.rect().contains(inside):
            return None
        gaps = []
        for column in tracks.columns:
            if not column.isHidden():
                gaps += [(each.track.number, column.x() + each.x() - TRACK_GAP_PX) for each in column.headers]
                last = column.headers[-1]
                gaps.append((last.track.number + 1, column.x() + last.x() + last.track.width()))
        return min(gaps, key=lambda gap: abs(gap[1] - inside.x()))
