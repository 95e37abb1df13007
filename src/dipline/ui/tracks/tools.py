"""What the mouse does on the image. One tool is in hand at a time."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import amplitudes_m, to_angles
from dipline.plotting.tracks import highlights
from dipline.plotting.tracks.strokes import stroke
from dipline.plotting.tracks.transform import TrackTransform
from dipline.session.drawing import WallPoint
from dipline.ui.tracks.base import DRAG_FROM_PX
from dipline.ui.view_model import WellViewModel
from dipline.well import WellImage


class MouseTool:
    """The base of every tool. `pressed` and `pointer` are places on the wall, which stay put if the view scrolls."""

    hint = ""
    cursor = Qt.CursorShape.CrossCursor
    draws = True

    def __init__(self, view_model: WellViewModel) -> None:
        self.view_model, self.session = view_model, view_model.session
        self.pressed: WallPoint | None = None
        self.pointer: WallPoint | None = None
        self.dragging = False

    @property
    def unfinished(self) -> bool:
        """Whether a pick is being drawn."""
        return False

    def press(self, transform: TrackTransform, point: QPointF, adding: bool) -> bool:
        """Whether the tool wants the drag that may follow."""
        return True

    def release(self, transform: TrackTransform) -> None:
        """The left button came up after a press that the tool took."""

    def finish(self, transform: TrackTransform) -> None:
        """Enter or the right button was pressed."""

    def take_back(self) -> bool:
        """Drop the last step of what is being drawn. Returns whether there was one."""
        return self.let_go()

    def abandon(self) -> bool:
        """Drop all that is being drawn. Returns whether there was anything."""
        return self.let_go()

    def let_go(self) -> bool:
        """End a drag with nothing done. Returns whether there was one."""
        was_pressed = self.pressed is not None
        self.pressed = None
        self.dragging = False
        return was_pressed

    def preview(self, transform: TrackTransform) -> Floats | None:
        """Where the selected pick would go if the button came up now."""
        return None

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        """Paint what is being drawn or dragged."""

    def note_pointer(self, transform: TrackTransform, point: QPointF) -> None:
        # Beyond the edges the azimuth would wrap round, and a drag would flip.
        inside = QPointF(min(max(point.x(), 0), transform.width_px - 0.01), point.y())
        self.pointer = WallPoint(transform.azimuth_at(inside), transform.depth_at(inside))
        if self.pressed is not None:
            self.dragging |= (transform.point_of(*self.pressed) - inside).manhattanLength() > DRAG_FROM_PX

    def _image(self, transform: TrackTransform) -> WellImage:
        """The image on the track in use. The bare track may show another than the one being worked on."""
        return self.session.placed.frames[transform.image_id]

    def _draw_new_trace(self, painter: QPainter, transform: TrackTransform, trace: Floats, colour: str) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        stroke(painter, transform.path(trace[None]), QColor(colour))
        self._draw_angles(painter, transform, trace)

    def _draw_angles(self, painter: QPainter, transform: TrackTransform, trace: Floats) -> None:
        if self.pointer is not None:
            diameter_m, _ = self._image(transform).frame.hole.imaged_at(trace[:1], amplitudes_m(trace[None]))
            dip_deg, azimuth_deg = to_angles(trace, diameter_m[0])
            at = transform.point_of(*self.pointer)
            corner = QPointF(min(at.x() + 14, transform.width_px - 150), at.y() + 14)
            highlights.draw_caption(painter, corner, f"apparent {dip_deg:.1f}° / {azimuth_deg:03.0f}°")


class RangeTool(MouseTool):
    """Leaves the mouse to the track, where a drag selects a depth range."""

    cursor = Qt.CursorShape.ArrowCursor
    draws = False

    def press(self, transform: TrackTransform, point: QPointF, adding: bool) -> bool:
        return False


class DraggedBox(NamedTuple):
    left_deg: float
    width_deg: float
    top_m: float
    bottom_m: float


class BoxTool(MouseTool):
    def _dragged(self, transform: TrackTransform) -> DraggedBox | None:
        """The part of the wall that is being dragged over, or None if there is no drag."""
        if not self.dragging or self.pressed is None or self.pointer is None:
            return None
        left_deg, right_deg = sorted((self.pressed.azimuth_deg, self.pointer.azimuth_deg), key=transform.x_of)
        top_m, bottom_m = sorted((self.pressed.depth_m, self.pointer.depth_m))
        return DraggedBox(left_deg, (right_deg - left_deg) % 360, top_m, bottom_m)
