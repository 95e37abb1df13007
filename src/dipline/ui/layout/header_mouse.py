"""What the mouse does on the tracks' headers: a click opens the menu, and a drag moves, removes or resizes."""

from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QMouseEvent

from dipline.layout import LogTemplate, edits
from dipline.ui.layout import editing
from dipline.ui.layout.dropping import DropMarks
from dipline.ui.layout.header_menu import show_header_menu
from dipline.ui.tracks.area import TrackArea
from dipline.ui.tracks.base import DRAG_FROM_PX
from dipline.ui.tracks.headers import PaintedHeader
from dipline.ui.view_model import WellViewModel

_EDGE_PX = 7


class _Side(NamedTuple):
    """A track on one side of the edge that is being dragged, as it was at first."""

    number: int
    width_px: int
    least_px: int


def _side_of(header: PaintedHeader) -> _Side:
    return _Side(header.track.number, round(header.track.transform.width_px), header.track.least_width_px())


@dataclass
class _Drag:
    """`sides` are those of the edge that was pressed, if one was."""

    number: int
    pressed: QPoint
    template: LogTemplate
    sides: tuple[_Side, _Side] | None
    has_moved: bool = False


class HeaderMouse(QObject):
    """A drag is dropped if the layout changes under it, as it does on undo, or if the other button is pressed."""

    def __init__(self, tracks: TrackArea, view_model: WellViewModel) -> None:
        super().__init__(tracks)
        self._tracks, self._view_model = tracks, view_model
        self.marks = DropMarks(tracks)
        self._drag: _Drag | None = None
        self._shown: LogTemplate | None = None
        self._at_press: list[_Side] = []
        tracks.watch_headers(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or not isinstance(watched, PaintedHeader):
            return False
        at = event.globalPosition().toPoint()
        if self._drag is not None and self._view_model.layout.template != self._shown:
            self.abandon()
        if event.type() == QEvent.Type.MouseMove:
            self._move(watched, event, at)
        elif event.type() != QEvent.Type.MouseButtonRelease:
            self._press(watched, event, at)
        elif self._drag is not None:
            self._release(self._drag, at)
        return True

    def abandon(self) -> bool:
        """Drop the drag, and return whether there was one."""
        drag, self._drag = self._drag, None
        if drag is not None:
            self.marks.hide()
            self._view_model.preview_layout(None)
        return drag is not None

    def _press(self, header: PaintedHeader, event: QMouseEvent, at: QPoint) -> None:
        if self.abandon():
            return
        if event.button() == Qt.MouseButton.LeftButton:
            self._shown = self._view_model.layout.template
            self._at_press = [_side_of(each) for each in self._tracks.headers]
            self._drag = _Drag(header.track.number, at, self._shown, self._sides_at(header, event))
        elif event.button() == Qt.MouseButton.RightButton:
            show_header_menu(self._tracks, self._view_model, header.track.number, at)

    def _move(self, header: PaintedHeader, event: QMouseEvent, at: QPoint) -> None:
        drag, view_model = self._drag, self._view_model
        if drag is None:
            on_edge = self._sides_at(header, event) is not None
            header.setCursor(Qt.CursorShape.SplitHCursor if on_edge else Qt.CursorShape.PointingHandCursor)
            return
        drag.has_moved |= (at - drag.pressed).manhattanLength() > DRAG_FROM_PX
        if not drag.has_moved:
            return
        if drag.sides is not None:
            view_model.preview_layout(self._resized(drag.template, drag.sides, at.x() - drag.pressed.x()))
            self._shown = view_model.layout.template
        elif self.marks.place_at(at) is not None:
            self.marks.show(at, editing.track_title(view_model, drag.number))
        elif editing.can_remove(view_model, [drag.number]):
            self.marks.show(at, "Let go to remove the track")
        else:
            self.marks.show(at, "Picks are edited on this track, so it stays")

    def _release(self, drag: _Drag, at: QPoint) -> None:
        view_model, self._drag = self._view_model, None
        self.marks.hide()
        if not drag.has_moved:
            if drag.sides is None:
                show_header_menu(self._tracks, view_model, drag.number, at)
        elif drag.sides is not None:
            editing.resize_tracks(view_model, view_model.layout.template)
        elif (before := self.marks.place_at(at)) is not None:
            editing.move_track(view_model, drag.number, before)
        elif editing.can_remove(view_model, [drag.number]):
            editing.remove_tracks(view_model, [drag.number])

    def _sides_at(self, header: PaintedHeader, event: QMouseEvent) -> tuple[_Side, _Side] | None:
        """The tracks on each side of the edge under the pointer. Wrapped columns set their own widths."""
        headers, x_px = self._tracks.headers, event.position().x()
        if (
            self._view_model.viewport.columns > 1
            or header not in headers
            or _EDGE_PX <= x_px < header.width() - _EDGE_PX
        ):
            return None
        place = headers.index(header) - (x_px < _EDGE_PX)
        if not 0 <= place < len(headers) - 1:
            return None
        left, right = (_side_of(each) for each in headers[place : place + 2])
        return left, right

    def _resized(self, template: LogTemplate, sides: tuple[_Side, _Side], by_px: int) -> LogTemplate:
        """The layout with one edge moved and the others where they were. The two tracks trade their width."""
        left, right = sides
        by_px = min(max(by_px, min(left.least_px - left.width_px, 0)), max(right.width_px - right.least_px, 0))
        # A track that is held at its least width has more pixels for each millimetre than the others.
        mm_per_px = max(template.tracks[each.number].width_mm / each.width_px for each in self._at_press)
        template = edits.with_track_width(template, left.number, (left.width_px + by_px) * mm_per_px)
        return edits.with_track_width(template, right.number, (right.width_px - by_px) * mm_per_px)
