"""What the mouse does on the image. One tool is in hand at a time."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.geometry import arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import STEEPEST_DIP_DEG, amplitudes_m, basis, fit_trace, to_angles
from dipline.picks import Mark
from dipline.picks.marks import MarkKind
from dipline.ui import theme
from dipline.ui.bench import Bench
from dipline.ui.tracks import overlay
from dipline.ui.tracks.base import DRAG_FROM_PX
from dipline.ui.tracks.wall import Wall, stroke

_REACH_PX = 7
_HANDLE_PX = 5


class Tool:
    """`pressed` and `pointer` are (azimuth, depth), so that they stay on the rock if the view scrolls."""

    hint = ""
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, bench: Bench) -> None:
        self.bench, self.session = bench, bench.session
        self.pressed: tuple[float, float] | None = None
        self.pointer: tuple[float, float] | None = None
        self.dragging = False

    @property
    def unfinished(self) -> bool:
        """Whether a pick is being drawn."""
        return False

    def press(self, wall: Wall, point: QPointF, adding: bool) -> bool:
        """Whether the tool wants the drag that may follow."""
        return True

    def release(self, wall: Wall) -> None:
        """The left button came up after a press that the tool took."""

    def finish(self, wall: Wall) -> None:
        """Enter, or the right button."""

    def take_back(self) -> bool:
        """Drop the last step of unfinished work, if there is any."""
        return False

    def abandon(self) -> bool:
        """Drop all unfinished work, if there is any."""
        had, self.pressed, self.dragging = self.pressed is not None, None, False
        return had

    def preview(self, wall: Wall) -> Floats | None:
        """Where the selected pick would go if the button came up now."""
        return None

    def draw(self, painter: QPainter, wall: Wall) -> None:
        """Unfinished work."""

    def note_pointer(self, wall: Wall, point: QPointF) -> None:
        # Beyond the edges the azimuth would wrap round, and a drag would flip.
        inside = QPointF(min(max(point.x(), 0), wall.width_px - 0.01), point.y())
        self.pointer = wall.azimuth_at(inside), wall.depth_at(inside)
        if self.pressed is not None:
            self.dragging |= (wall.point_of(*self.pressed) - inside).manhattanLength() > DRAG_FROM_PX

    def _draw_new_trace(self, painter: QPainter, wall: Wall, trace: Floats, colour: str) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        stroke(painter, wall.path(trace[None]), QColor(colour))
        self._draw_angles(painter, wall, trace)

    def _draw_angles(self, painter: QPainter, wall: Wall, trace: Floats) -> None:
        if self.pointer is not None:
            diameter_m, _ = self.session.geometry.hole.imaged_at(trace[:1], amplitudes_m(trace[None]))
            dip_deg, azimuth_deg = to_angles(trace, diameter_m[0])
            at = wall.point_of(*self.pointer)
            corner = QPointF(min(at.x() + 14, wall.width_px - 150), at.y() + 14)
            overlay.draw_caption(painter, corner, f"apparent {dip_deg:.1f}° / {azimuth_deg:03.0f}°")


class SelectTool(Tool):
    """Click a trace to select it. Drag it or a square handle for depth, and a round handle for dip and azimuth."""

    cursor = Qt.CursorShape.ArrowCursor
    _grip = 0
    """+1 for the trough, −1 for the crest, 0 for depth."""

    def press(self, wall: Wall, point: QPointF, adding: bool) -> bool:
        session = self.session
        for grip, handle in self._handles(wall):
            if not adding and (handle - point).manhattanLength() <= 2 * _HANDLE_PX:
                self._grip = grip
                return True
        self._grip = 0
        if (pick_id := self._pick_at(wall, point)) is not None:
            session.select(np.setxor1d(session.selected, [pick_id]) if adding else [pick_id])
            return not adding
        if not adding:
            marks = (mark for mark in session.work.marks if any(_near(box, point) for box in wall.boxes(mark)))
            session.select(mark=next(marks, None))
        return session.selected_mark is not None

    def release(self, wall: Wall) -> None:
        if (trace := self.preview(wall)) is not None:
            self.bench.review.reshape(self.session.selection, trace[None])
        elif (moved := self._moved_mark()) is not None:
            self.bench.review.put_marks((moved,), instead_of=self.session.selected_mark)

    def preview(self, wall: Wall) -> Floats | None:
        row = self.session.current_row
        if row is None or not self.dragging or self.pressed is None or self.pointer is None:
            return None
        trace, (azimuth_deg, depth_m) = self.session.traces[row], self.pointer
        if not self._grip:
            return trace + np.array([depth_m - self.pressed[1], 0, 0])
        # The handle goes to the pointer and the centre stays, so the pick's depth does not change.
        tilt = (depth_m - trace[0]) * basis(azimuth_deg)[1:, 0]
        return np.array([trace[0], *tilt]) / wall.stretch

    def draw(self, painter: QPainter, wall: Wall) -> None:
        if (trace := self.preview(wall)) is not None:
            self._draw_angles(painter, wall, trace)
        elif (moved := self._moved_mark()) is not None:
            _draw_box(painter, wall, moved)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("black"), 1))
        painter.setBrush(theme.SELECTED)
        for grip, centre in self._handles(wall):
            box = QRectF(centre.x() - _HANDLE_PX, centre.y() - _HANDLE_PX, 2 * _HANDLE_PX, 2 * _HANDLE_PX)
            painter.drawEllipse(box) if grip else painter.drawRect(box.adjusted(1, 1, -1, -1))

    def _moved_mark(self) -> Mark | None:
        mark = self.session.selected_mark
        if mark is None or not self.dragging or self.pressed is None or self.pointer is None:
            return None
        turn_deg, down_m = np.subtract(self.pointer, self.pressed).tolist()
        azimuth_deg = (mark.azimuth_deg + turn_deg) % 360
        return replace(mark, top_m=mark.top_m + down_m, bottom_m=mark.bottom_m + down_m, azimuth_deg=azimuth_deg)

    def _handles(self, wall: Wall) -> list[tuple[int, QPointF]]:
        if (row := self.session.current_row) is None:
            return []
        trace = self.preview(wall)
        trace = (self.session.traces[row] if trace is None else trace) * wall.stretch
        azimuth_deg, amplitude_m = float(to_angles(trace, 1.0)[1]), float(amplitudes_m(trace))
        places = ((1, 0), (-1, 180), (0, 90), (0, 270))
        return [(grip, wall.point_of(azimuth_deg + turn, trace[0] + grip * amplitude_m)) for grip, turn in places]

    def _pick_at(self, wall: Wall, point: QPointF) -> int | None:
        session = self.session
        rows = np.flatnonzero(self.bench.drawn & wall.shows(session.traces))
        distances_px = wall.distances_px(session.traces[rows], point)
        azimuth_deg = np.array(wall.azimuth_at(point))
        for nearest in np.argsort(distances_px)[: int((distances_px <= _REACH_PX).sum())]:
            if arcs.covers(session.rows.arcs[rows[nearest]], azimuth_deg):
                return int(session.rows.id[rows[nearest]])
        return None


class PointsTool(Tool):
    hint = "Click three or more points on a feature, then Enter or right-click. Backspace takes one back; Esc stops."

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._points: list[tuple[float, float]] = []

    @property
    def unfinished(self) -> bool:
        return bool(self._points)

    def release(self, wall: Wall) -> None:
        if self.pointer is not None:
            self._points.append(self.pointer)

    def finish(self, wall: Wall) -> None:
        if (trace := self._fit(wall, self._points)) is None:
            self.bench.said.emit("A plane needs three or more points, spread round the hole.")
            return
        self._points = []
        self.bench.review.add(trace)

    def take_back(self) -> bool:
        return bool(self._points and self._points.pop())

    def abandon(self) -> bool:
        had, self._points = bool(self._points), []
        return super().abandon() or had

    def draw(self, painter: QPainter, wall: Wall) -> None:
        # The pointer stands in for the third point. After that the trace is exactly what Enter would add.
        points = [*self._points, self.pointer] if len(self._points) == 2 and self.pointer else self._points
        if (trace := self._fit(wall, points)) is not None:
            self._draw_new_trace(painter, wall, trace, self.bench.review.pen.colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("black"), 1))
        painter.setBrush(theme.SELECTED)
        for point in self._points:
            painter.drawEllipse(wall.point_of(*point), 3.5, 3.5)

    def _fit(self, wall: Wall, points: list[tuple[float, float]]) -> Floats | None:
        trace = fit_trace(*np.reshape(points, (-1, 2)).T)
        if trace is None or to_angles(trace, self.session.geometry.hole.imaged_diameter_m)[0] > STEEPEST_DIP_DEG:
            return None
        return trace / wall.stretch


class CopyTool(Tool):
    hint = "Click to lay the nearest pick's plane through the cursor. Esc stops."

    def release(self, wall: Wall) -> None:
        if (copy := self._copy(wall)) is None:
            self.bench.said.emit("There is no pick to copy yet.")
            return
        trace, class_name = copy
        self.bench.review.add(trace, self.session.pick_class(class_name))

    def draw(self, painter: QPainter, wall: Wall) -> None:
        if (copy := self._copy(wall)) is not None:
            self._draw_new_trace(painter, wall, copy[0], self.session.pick_class(copy[1]).colour)

    def _copy(self, wall: Wall) -> tuple[Floats, str] | None:
        rows = np.flatnonzero(self.session.standing)
        if self.pointer is None or not len(rows):
            return None
        azimuth_deg, depth_m = self.pointer
        down_m = depth_m - (self.session.traces[rows] * wall.stretch) @ basis(azimuth_deg)[:, 0]
        nearest = np.abs(down_m).argmin()
        trace = self.session.traces[rows[nearest]] + np.array([down_m[nearest], 0, 0])
        return trace, self.session.rows.class_name[rows[nearest]]


class _BoxTool(Tool):
    def _dragged(self, wall: Wall) -> tuple[float, float, float, float] | None:
        """The left edge's azimuth, the width in degrees, and the top and bottom of what is being dragged over."""
        if not self.dragging or self.pressed is None or self.pointer is None:
            return None
        left_deg, right_deg = sorted((self.pressed[0], self.pointer[0]), key=wall.x_of)
        top_m, bottom_m = sorted((self.pressed[1], self.pointer[1]))
        return left_deg, (right_deg - left_deg) % 360, top_m, bottom_m


class ArcTool(_BoxTool):
    hint = "Drag across each part of the wall where the selected pick is seen. Shift+V makes it whole; Esc stops."

    def release(self, wall: Wall) -> None:
        if self.session.current_row is None:
            self.bench.said.emit("Select one pick first.")
        elif (dragged := self._dragged(wall)) is not None and dragged[1] > 0:
            pick, (left_deg, width_deg, _, _) = self.session.selection, dragged
            degrees = np.linspace(0.5, 359.5, 360)
            seen = arcs.covers(((left_deg, left_deg + width_deg),), degrees)
            if pick.arcs[0]:
                seen |= arcs.covers(pick.arcs[0], degrees)
            self.bench.review.annotate(pick, arcs=arcs.from_sectors(seen))

    def draw(self, painter: QPainter, wall: Wall) -> None:
        if (dragged := self._dragged(wall)) is not None:
            box = QRectF(wall.x_of(dragged[0]), 0, dragged[1] / 360 * wall.width_px, wall.height_px)
            painter.fillRect(box, theme.translucent(theme.SELECTED, 60))


class MarkTool(_BoxTool):
    kind: MarkKind

    def release(self, wall: Wall) -> None:
        if (mark := self._mark(wall)) is not None:
            self.bench.review.put_marks((mark,))

    def draw(self, painter: QPainter, wall: Wall) -> None:
        if (mark := self._mark(wall)) is not None:
            _draw_box(painter, wall, mark)

    def _mark(self, wall: Wall) -> Mark | None:
        if (dragged := self._dragged(wall)) is None or dragged[2] == dragged[3]:
            return None
        left_deg, width_deg, top_m, bottom_m = dragged
        return Mark(self.kind, top_m, bottom_m, (left_deg + width_deg / 2) % 360, width_deg)


class BreakoutTool(MarkTool):
    kind = "breakout"
    hint = "Drag a box round each breakout. Esc stops."


class InducedTool(MarkTool):
    kind = "induced fracture"
    hint = "Drag a box round each drilling-induced fracture. Esc stops."


def _near(box: QRectF, point: QPointF) -> bool:
    return box.adjusted(-3, -3, 3, 3).contains(point)


def _draw_box(painter: QPainter, wall: Wall, mark: Mark) -> None:
    painter.setPen(QPen(theme.SELECTED, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects(wall.boxes(mark))
