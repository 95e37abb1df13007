"""What the mouse does on the image. One tool is in hand at a time."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.geometry import arcs, intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import amplitudes_m, basis, to_angles
from dipline.plotting import colours
from dipline.plotting.tracks.strokes import stroke
from dipline.plotting.tracks.transform import TrackTransform
from dipline.session.drawing import NewPick, WallPoint
from dipline.ui.tracks.base import DRAG_FROM_PX
from dipline.ui.tracks.overlay import kept_out_of_blind
from dipline.ui.view_model import WellViewModel
from dipline.well import WellImage

_REACH_PX = 7
_CAPTION_GAP_PX = 18
_CAPTION_PAD_PX = 4


class MouseTool:
    """The base of every tool. `pressed` and `pointer` are places on the wall, which stay put if the view scrolls."""

    hint = ""
    cursor = Qt.CursorShape.CrossCursor
    draws = True
    shows_walls = False
    """Whether it draws the selected pick itself, whose rails would be taken for walls."""

    def __init__(self, view_model: WellViewModel) -> None:
        self.view_model, self.session = view_model, view_model.session
        self.pressed: WallPoint | None = None
        self.pointer: WallPoint | None = None
        self.dragging = False
        self._transform: TrackTransform | None = None
        """That of the track which the pointer was last in."""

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
        """Enter was pressed."""

    def right_click(self, transform: TrackTransform, point: QPointF, on_screen: QPoint) -> None:
        """Finish the pick that is being drawn, or else open the menu for whatever is at the point."""
        session = self.session
        if self.unfinished:
            self.finish(transform)
        elif not self.let_go():
            pick_id, span_m = self._pick_at(transform, point), session.selected_span_m
            in_range = span_m is not None and span_m[0] <= transform.depth_at(point) <= span_m[1]
            if not in_range and pick_id is None:
                self._select_beside_picks(transform, point)
            elif not in_range and pick_id is not None and pick_id not in session.selected:
                session.select([pick_id])
            self.view_model.menu_wanted.emit(on_screen)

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
        self._transform = transform
        self.pointer = WallPoint(transform.azimuth_at(inside), transform.depth_at(inside))
        if self.pressed is not None:
            self.dragging |= (transform.point_of(*self.pressed) - inside).manhattanLength() > DRAG_FROM_PX

    def _select_beside_picks(self, transform: TrackTransform, point: QPointF) -> None:
        """Select whatever lies at a point that has no pick."""
        self.session.select()

    def _pick_at(self, transform: TrackTransform, point: QPointF, reach_px: float = _REACH_PX) -> int | None:
        """The id of the nearest pick or proposal that is drawn within reach of a point."""
        session = self.session
        if transform.image_id != session.image.id:
            return None
        drawn = self.view_model.drawn & transform.shows(session.traces)
        if intervals.contains(session.placed.hidden_m, np.array(transform.depth_at(point))):
            drawn &= session.rows.unaided & session.standing
        rows = np.flatnonzero(drawn)
        distances_px = transform.distances_px(session.traces[rows], point)
        azimuth_deg = np.array(transform.azimuth_at(point))
        count_in_reach = np.count_nonzero(distances_px <= reach_px)
        for nearest in np.argsort(distances_px)[:count_in_reach]:
            if arcs.covers(session.rows.arcs[rows[nearest]], azimuth_deg):
                return int(session.rows.id[rows[nearest]])
        return None

    def _image(self, transform: TrackTransform) -> WellImage:
        """The image on the track in use. The bare track may show another than the one being worked on."""
        return self.session.placed.frames[transform.image_id]

    def _draw_new_pick(self, painter: QPainter, transform: TrackTransform, new: NewPick) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        with kept_out_of_blind(painter, self.session, transform, new.model_aided):
            stroke(painter, transform.path(new.trace[None]), QColor(new.pick_class.colour))
        name = self._image(transform).class_name(new.pick_class.name)
        self._draw_caption(painter, transform, new.trace, name, self._angles_text(transform, new.trace))

    def _draw_points(self, painter: QPainter, transform: TrackTransform, points: list[WallPoint]) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("black"), 1))
        painter.setBrush(colours.SELECTED)
        for point in points:
            painter.drawEllipse(transform.point_of(*point), 3.5, 3.5)

    def _angles_text(self, transform: TrackTransform, trace: Floats) -> str:
        diameter_m, _ = self._image(transform).frame.hole.imaged_at(trace[:1], amplitudes_m(trace[None]))
        dip_deg, azimuth_deg = to_angles(trace, diameter_m[0])
        angles = f"{dip_deg:.1f}° / {round(float(azimuth_deg)) % 360:03d}°"
        return "apparent " + angles.replace(" ", "\N{NO-BREAK SPACE}")

    def _draw_caption(self, painter: QPainter, transform: TrackTransform, trace: Floats, *lines: str) -> None:
        """Write near the pointer, on the track that it is in, and clear of the trace if there is room."""
        if self.pointer is None or transform != self._transform:
            return
        at, metrics = transform.point_of(*self.pointer), painter.fontMetrics()
        text = "\n".join(line for line in lines if line)
        # A wrapped column is narrow, and an azimuth that lost its last digit would read as another.
        room = QRect(0, 0, int(transform.width_px) - 2 * _CAPTION_PAD_PX, 0)
        size = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text).size()
        width_px, height_px = size.width() + 2 * _CAPTION_PAD_PX, size.height() + 2 * _CAPTION_PAD_PX
        left_px = max(min(at.x() + _CAPTION_GAP_PX, transform.width_px - width_px), 0)
        beside_deg = [transform.azimuth_at(QPointF(x_px, 0)) for x_px in np.linspace(left_px, left_px + width_px, 9)]
        taken_px = np.append(transform.ys_of(trace @ basis(beside_deg)), at.y())
        below_px, above_px = taken_px.max() + _CAPTION_GAP_PX, taken_px.min() - _CAPTION_GAP_PX - height_px
        fitting_px = [top_px for top_px in (below_px, above_px) if 0 <= top_px <= transform.height_px - height_px]
        top_px = min(fitting_px, key=lambda each: abs(each + height_px / 2 - at.y()), default=0)
        box = QRect(round(left_px), round(top_px), width_px, height_px)
        painter.fillRect(box, colours.SHADOW)
        painter.setPen(colours.SELECTED)
        painter.drawText(box.adjusted(_CAPTION_PAD_PX, _CAPTION_PAD_PX, 0, 0), Qt.TextFlag.TextWordWrap, text)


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
