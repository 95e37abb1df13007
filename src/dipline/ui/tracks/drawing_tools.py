"""The tools that put something new on the image: planes and their arcs."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from dipline.geometry.arrays import Floats
from dipline.picker.snapping import class_by_look
from dipline.plotting import colours
from dipline.plotting.tracks.transform import TrackTransform
from dipline.session.class_choice import likely_class
from dipline.session.drawing import NewPick, WallPoint, copy_of_nearest_plane, trace_through, with_arc
from dipline.ui.tracks.tools import BoxTool, MouseTool
from dipline.ui.view_model import WellViewModel


class PointsTool(MouseTool):
    hint = "Click three or more points on a feature, then Enter or right-click. Backspace takes one back; Esc stops."

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self._points: list[WallPoint] = []
        self._look: str | None = None

    @property
    def unfinished(self) -> bool:
        return bool(self._points)

    def release(self, transform: TrackTransform) -> None:
        if self.pointer is not None:
            self._points.append(self.pointer)
            self._read_look(transform)

    def finish(self, transform: TrackTransform) -> None:
        if (trace := self._fit(transform, self._points)) is None:
            self.view_model.say("A plane needs three or more points, spread round the hole.")
            return
        self._read_look(transform)
        self._points = []
        self.view_model.review.add_pick(self._with_class(transform, trace, self._look), self._image(transform))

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
            # The image is read only for a trace that keeps still, and then once.
            look = self._look if len(self._points) > 2 else None
            self._draw_new_pick(painter, transform, self._with_class(transform, trace, look))
        self._draw_points(painter, transform, self._points)

    def _with_class(self, transform: TrackTransform, trace: Floats, look: str | None) -> NewPick:
        return NewPick(trace, likely_class(self.view_model.review, self._image(transform), trace, look))

    def _read_look(self, transform: TrackTransform) -> None:
        trace, shown = self._fit(transform, self._points), self.view_model.images.get(transform.image_id)
        self._look = None if trace is None or shown is None else class_by_look(shown.log, trace)

    def _fit(self, transform: TrackTransform, points: list[WallPoint]) -> Floats | None:
        return trace_through(points, self._image(transform).frame.hole.imaged_diameter_m)


class CopyTool(MouseTool):
    hint = "Click to lay the nearest pick's plane through the cursor. Esc stops."

    def release(self, transform: TrackTransform) -> None:
        if (copy := self._copy(transform)) is None:
            self.view_model.say("There is no pick to copy. In a blind interval, only those you drew can be.")
            return
        self.view_model.review.add_pick(copy, self._image(transform))

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        if (copy := self._copy(transform)) is not None:
            self._draw_new_pick(painter, transform, copy)

    def _copy(self, transform: TrackTransform) -> NewPick | None:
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
