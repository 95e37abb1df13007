"""What the mouse does on the image. One tool is in hand at a time."""

from dataclasses import replace
from enum import IntEnum

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.geometry import arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import amplitudes_m, basis, to_angles
from dipline.picks import WallFeature
from dipline.plotting import colours
from dipline.plotting.tracks import highlights
from dipline.plotting.tracks.strokes import stroke
from dipline.plotting.tracks.transform import TrackTransform
from dipline.session.drawing import WallPoint
from dipline.ui.tracks.base import DRAG_FROM_PX
from dipline.ui.view_model import WellViewModel
from dipline.well import WellImage

_REACH_PX = 7
_HANDLE_PX = 5


class _Grip(IntEnum):
    """The part of a trace that is dragged. The value is its depth below the centre, in amplitudes."""

    CREST = -1
    CENTRE = 0
    TROUGH = 1


# Where each handle lies, in degrees from the dip azimuth.
_HANDLES = ((_Grip.TROUGH, 0), (_Grip.CREST, 180), (_Grip.CENTRE, 90), (_Grip.CENTRE, 270))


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


class SelectTool(RangeTool):
    """Click a trace to select it. Drag it or a square handle for depth, and a round handle for dip and azimuth."""

    _grip = _Grip.CENTRE

    def press(self, transform: TrackTransform, point: QPointF, adding: bool) -> bool:
        session = self.session
        for grip, handle in self._handles(transform):
            if not adding and (handle - point).manhattanLength() <= 2 * _HANDLE_PX:
                self._grip = grip
                return True
        self._grip = _Grip.CENTRE
        if (pick_id := self._pick_at(transform, point)) is not None:
            session.select(np.setxor1d(session.selected, [pick_id]) if adding else [pick_id])
            return not adding and bool(session.standing[session.selected_rows].all())
        if not adding:
            session.select(feature=self._feature_at(transform, point))
        return session.selected_feature is not None

    def release(self, transform: TrackTransform) -> None:
        if (trace := self.preview(transform)) is not None:
            self.view_model.review.reshape(self.session.selection, trace[None])
        elif (moved := self._moved_feature()) is not None:
            self.view_model.review.change_feature(moved)

    def preview(self, transform: TrackTransform) -> Floats | None:
        row = self.session.current_row
        if row is None or not self.dragging or self.pressed is None or self.pointer is None:
            return None
        trace = self.session.traces[row]
        azimuth_deg, depth_m = self.pointer
        if self._grip is _Grip.CENTRE:
            return trace + np.array([depth_m - self.pressed.depth_m, 0, 0])
        # The handle goes to the pointer and the centre stays, so the pick's depth does not change.
        tilt = (depth_m - trace[0]) * basis(azimuth_deg)[1:, 0]
        return np.array([trace[0], *tilt])

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        if (trace := self.preview(transform)) is not None:
            self._draw_angles(painter, transform, trace)
        elif (moved := self._moved_feature()) is not None:
            draw_box(painter, transform, moved)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("black"), 1))
        painter.setBrush(colours.SELECTED)
        for grip, centre in self._handles(transform):
            box = QRectF(centre.x() - _HANDLE_PX, centre.y() - _HANDLE_PX, 2 * _HANDLE_PX, 2 * _HANDLE_PX)
            if grip is _Grip.CENTRE:
                painter.drawRect(box.adjusted(1, 1, -1, -1))
            else:
                painter.drawEllipse(box)

    def _moved_feature(self) -> WallFeature | None:
        feature = self.session.selected_feature
        if feature is None or not self.dragging or self.pressed is None or self.pointer is None:
            return None
        turn_deg, down_m = np.subtract(self.pointer, self.pressed).tolist()
        azimuth_deg = (feature.azimuth_deg + turn_deg) % 360
        return replace(
            feature, top_m=feature.top_m + down_m, bottom_m=feature.bottom_m + down_m, azimuth_deg=azimuth_deg
        )

    def _handles(self, transform: TrackTransform) -> list[tuple[_Grip, QPointF]]:
        if (row := self.session.current_row) is None or not self.session.standing[row]:
            return []
        trace = self.preview(transform)
        trace = self.session.traces[row] if trace is None else trace
        azimuth_deg, amplitude_m = float(to_angles(trace, 1.0)[1]), float(amplitudes_m(trace))
        return [
            (grip, transform.point_of(azimuth_deg + turn, trace[0] + grip * amplitude_m)) for grip, turn in _HANDLES
        ]

    def _feature_at(self, transform: TrackTransform, point: QPointF) -> WallFeature | None:
        for feature in self.session.wall_features:
            if any(_near(box, point) for box in transform.boxes(feature)):
                return feature
        return None

    def _pick_at(self, transform: TrackTransform, point: QPointF) -> int | None:
        session = self.session
        rows = np.flatnonzero(self.view_model.drawn & transform.shows(session.traces))
        distances_px = transform.distances_px(session.traces[rows], point)
        azimuth_deg = np.array(transform.azimuth_at(point))
        count_in_reach = np.count_nonzero(distances_px <= _REACH_PX)
        for nearest in np.argsort(distances_px)[:count_in_reach]:
            if arcs.covers(session.rows.arcs[rows[nearest]], azimuth_deg):
                return int(session.rows.id[rows[nearest]])
        return None


def _near(box: QRectF, point: QPointF) -> bool:
    return box.adjusted(-3, -3, 3, 3).contains(point)


def draw_box(painter: QPainter, transform: TrackTransform, feature: WallFeature) -> None:
    painter.setPen(QPen(colours.SELECTED, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects(transform.boxes(feature))
