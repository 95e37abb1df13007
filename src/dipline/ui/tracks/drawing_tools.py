"""The tools that put something new on the image: planes and their arcs."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.geometry.arrays import Floats
from dipline.plotting import colours
from dipline.plotting.tracks.transform import TrackTransform
from dipline.session.drawing import CopiedPlane, WallPoint, copy_of_nearest_plane, trace_through, with_arc
from dipline.ui.tracks.tools import BoxTool, MouseTool
from dipline.ui.view_model import WellViewModel


class PointsTool(MouseTool):
    hint = "Click three or more points on a feature, then Enter or right-click. Backspace takes one back; Esc stops."

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self._points: list[WallPoint] = []

    @property
    def unfinished(self) -> bool:
        return bool(self._points)

    def release(self, transform: TrackTransform) -> None:
        if self.pointer is not None:
            self._points.append(self.pointer)

    def finish(self, transform: TrackTransform) -> None:
        if (trace := self._fit(transform, self._points)) is None:
            self.view_model.say("A plane needs three or more points, spread round the hole.")
            return
        self._points = []
        self.view_model.review.add(trace, image=self._image(transform))

    def take_back(self) -> bool:
        if not self._points:
            return False
        self._points.pop()
        return True

    def abandon(self) -> bool:
        had_points = bool(self._points)
        self._points = []
        return super().abandon() or had_points

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        # The pointer stands in for the third point. After that the trace is exactly what Enter would add.
        points = [*self._points, self.pointer] if len(self._points) == 2 and self.pointer else self._points
        if (trace := self._fit(transform, points)) is not None:
            self._draw_new_trace(painter, transform, trace, self.view_model.review.pen.colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("black"), 1))
        painter.setBrush(colours.SELECTED)
        for point in self._points:
            painter.drawEllipse(transform.point_of(*point), 3.5, 3.5)

    def _fit(self, transform: TrackTransform, points: list[WallPoint]) -> Floats | None:
        return trace_through(points, self._image(transform).frame.hole.imaged_diameter_m)


class CopyTool(MouseTool):
    hint = "Click to lay the nearest pick's plane through the cursor. Esc stops."

    def release(self, transform: TrackTransform) -> None:
        if (copy := self._copy(transform)) is None:
            self.view_model.say("There is no pick to copy. In a blind interval, only those you drew can be.")
            return
        self.view_model.review.add(copy.trace, self.session.pick_class(copy.class_name), self._image(transform))

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        if (copy := self._copy(transform)) is not None:
            self._draw_new_trace(painter, transform, copy.trace, self.session.pick_class(copy.class_name).colour)

    def _copy(self, transform: TrackTransform) -> CopiedPlane | None:
        if self.pointer is None:
            return None
        return copy_of_nearest_plane(self.session, self._image(transform), self.pointer)


class ArcTool(BoxTool):
    hint = "Drag across each part of the transform where the selected pick is seen. Shift+V makes it whole; Esc stops."

    def release(self, transform: TrackTransform) -> None:
        if self.session.current_row is None:
            self.view_model.say("Select one pick first.")
        elif transform.image_id != self.session.image.id:
            self.view_model.say("Mark where a trace is seen on the image that shows the picks.")
        elif (box := self._dragged(transform)) is not None and box.width_deg > 0:
            pick = self.session.selection
            self.view_model.review.set_arcs(pick, with_arc(pick.arcs[0], box.left_deg, box.width_deg))

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        if (dragged := self._dragged(transform)) is not None:
            box = QRectF(
                transform.x_of(dragged.left_deg), 0, dragged.width_deg / 360 * transform.width_px, transform.height_px
            )
            painter.fillRect(box, colours.translucent(colours.SELECTED, 60))
