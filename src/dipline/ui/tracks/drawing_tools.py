"""The tools that put something new on the image: planes, arcs and marks."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.geometry import arcs, intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import STEEPEST_DIP_DEG, basis, fit_trace, to_angles
from dipline.picks import Status, WallFeature
from dipline.picks.placing import traces_of
from dipline.picks.wall_features import WallFeatureKind
from dipline.plotting import colours
from dipline.plotting.tracks.transform import TrackTransform
from dipline.ui.tracks.tools import MouseTool, draw_box
from dipline.ui.view_model import WellViewModel


class PointsTool(MouseTool):
    hint = "Click three or more points on a feature, then Enter or right-click. Backspace takes one back; Esc stops."

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self._points: list[tuple[float, float]] = []

    @property
    def unfinished(self) -> bool:
        return bool(self._points)

    def release(self, wall: TrackTransform) -> None:
        if self.pointer is not None:
            self._points.append(self.pointer)

    def finish(self, wall: TrackTransform) -> None:
        if (trace := self._fit(wall, self._points)) is None:
            self.view_model.say("A plane needs three or more points, spread round the hole.")
            return
        self._points = []
        self.view_model.review.add(trace, image=self._image(wall))

    def take_back(self) -> bool:
        return bool(self._points and self._points.pop())

    def abandon(self) -> bool:
        had, self._points = bool(self._points), []
        return super().abandon() or had

    def draw(self, painter: QPainter, wall: TrackTransform) -> None:
        # The pointer stands in for the third point. After that the trace is exactly what Enter would add.
        points = [*self._points, self.pointer] if len(self._points) == 2 and self.pointer else self._points
        if (trace := self._fit(wall, points)) is not None:
            self._draw_new_trace(painter, wall, trace, self.view_model.review.pen.colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("black"), 1))
        painter.setBrush(colours.SELECTED)
        for point in self._points:
            painter.drawEllipse(wall.point_of(*point), 3.5, 3.5)

    def _fit(self, wall: TrackTransform, points: list[tuple[float, float]]) -> Floats | None:
        trace = fit_trace(*np.reshape(points, (-1, 2)).T)
        if trace is None or to_angles(trace, self._image(wall).frame.hole.imaged_diameter_m)[0] > STEEPEST_DIP_DEG:
            return None
        return trace


class CopyTool(MouseTool):
    hint = "Click to lay the nearest pick's plane through the cursor. Esc stops."

    def release(self, wall: TrackTransform) -> None:
        if (copy := self._copy(wall)) is None:
            self.view_model.say("There is no pick to copy. In a blind interval, only those you drew can be.")
            return
        trace, class_name = copy
        self.view_model.review.add(trace, self.session.pick_class(class_name), self._image(wall))

    def draw(self, painter: QPainter, wall: TrackTransform) -> None:
        if (copy := self._copy(wall)) is not None:
            self._draw_new_trace(painter, wall, copy[0], self.session.pick_class(copy[1]).colour)

    def _copy(self, wall: TrackTransform) -> tuple[Floats, str] | None:
        if self.pointer is None:
            return None
        session, (azimuth_deg, depth_m) = self.session, self.pointer
        # In a blind interval, a copy of the model's plane would not be the interpreter's own.
        blind = intervals.contains(session.placed.hidden_m, np.array(depth_m))
        if not len(rows := np.flatnonzero(session.rows.status == Status.MANUAL if blind else session.standing)):
            return None
        traces = session.traces[rows]
        if wall.image_id != session.image.id:
            traces = traces_of(session.placed.frames.carry(session.rows[rows], session.image, self._image(wall)))
        down_m = depth_m - traces @ basis(azimuth_deg)[:, 0]
        nearest = np.abs(down_m).argmin()
        trace = traces[nearest] + np.array([down_m[nearest], 0, 0])
        return trace, self.session.rows.class_name[rows[nearest]]


class _BoxTool(MouseTool):
    def _dragged(self, wall: TrackTransform) -> tuple[float, float, float, float] | None:
        """The left edge's azimuth, the width in degrees, and the top and bottom of what is being dragged over."""
        if not self.dragging or self.pressed is None or self.pointer is None:
            return None
        left_deg, right_deg = sorted((self.pressed[0], self.pointer[0]), key=wall.x_of)
        top_m, bottom_m = sorted((self.pressed[1], self.pointer[1]))
        return left_deg, (right_deg - left_deg) % 360, top_m, bottom_m


class ArcTool(_BoxTool):
    hint = "Drag across each part of the wall where the selected pick is seen. Shift+V makes it whole; Esc stops."

    def release(self, wall: TrackTransform) -> None:
        if self.session.current_row is None:
            self.view_model.say("Select one pick first.")
        elif wall.image_id != self.session.image.id:
            self.view_model.say("Mark where a trace is seen on the image that shows the picks.")
        elif (dragged := self._dragged(wall)) is not None and dragged[1] > 0:
            pick, (left_deg, width_deg, _, _) = self.session.selection, dragged
            degrees = np.linspace(0.5, 359.5, 360)
            seen = arcs.covers(((left_deg, left_deg + width_deg),), degrees)
            if pick.arcs[0]:
                seen |= arcs.covers(pick.arcs[0], degrees)
            self.view_model.review.set_arcs(pick, arcs.from_sectors(seen))

    def draw(self, painter: QPainter, wall: TrackTransform) -> None:
        if (dragged := self._dragged(wall)) is not None:
            box = QRectF(wall.x_of(dragged[0]), 0, dragged[1] / 360 * wall.width_px, wall.height_px)
            painter.fillRect(box, colours.translucent(colours.SELECTED, 60))


class WallFeatureTool(_BoxTool):
    kind: WallFeatureKind

    def release(self, wall: TrackTransform) -> None:
        if (mark := self._mark(wall)) is not None:
            self.view_model.review.add_features([mark], self._image(wall))

    def draw(self, painter: QPainter, wall: TrackTransform) -> None:
        if (mark := self._mark(wall)) is not None:
            draw_box(painter, wall, mark)

    def _mark(self, wall: TrackTransform) -> WallFeature | None:
        if (dragged := self._dragged(wall)) is None or dragged[2] == dragged[3]:
            return None
        left_deg, width_deg, top_m, bottom_m = dragged
        return WallFeature(self.kind, top_m, bottom_m, (left_deg + width_deg / 2) % 360, width_deg)


class BreakoutTool(WallFeatureTool):
    kind = "breakout"
    hint = "Drag a box round each breakout. Esc stops."


class InducedTool(WallFeatureTool):
    kind = "induced fracture"
    hint = "Drag a box round each drilling-induced fracture. Esc stops."
