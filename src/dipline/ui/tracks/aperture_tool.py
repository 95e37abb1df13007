"""The tool that drags a fracture's walls."""

import math

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from dipline.geometry.sinusoid import basis
from dipline.plotting import colours
from dipline.plotting.tracks.apertures import draw_walls, half_separations_m, wall_traces
from dipline.plotting.tracks.transform import TrackTransform
from dipline.session.apertures import dragged_width
from dipline.session.drawing import WallPoint
from dipline.ui.tracks.tools import MouseTool

_GRIP_PX = 8
_GRIP_AZIMUTHS_DEG = (45.0, 135.0, 225.0, 315.0)


class ApertureTool(MouseTool):
    """Both walls move together, so the pick stays midway between them and keeps its depth and dip."""

    hint = "Click a fracture, then drag a wall, or drag out from its trace, to set its width. Esc puts the tool down."
    cursor = Qt.CursorShape.SizeVerCursor
    shows_walls = True

    def press(self, transform: TrackTransform, point: QPointF, adding: bool) -> bool:
        session = self.session
        if transform.image_id != session.image.id:
            return False
        if not self._is_on_a_wall(transform, point):
            if (pick_id := self._pick_at(transform, point)) is None:
                return False
            session.select([pick_id])
        return self._row is not None

    def release(self, transform: TrackTransform) -> None:
        if (row := self._row) is None or (half_m := self._dragged_half_m(row)) is None:
            return
        session, width_mm = self.session, self._width_mm(row, half_m)
        session.do(dragged_width(session.placed, session.selection, width_mm, session.proposals.in_pixels))
        self.view_model.say(f"Aperture: {width_mm:.1f} mm across the plane.")

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        if (row := self._row) is None or transform.image_id != self.session.image.id:
            return
        dragged_m, trace = self._dragged_half_m(row), self.session.traces[row]
        half_m = self._half_m(row) if dragged_m is None else dragged_m
        walls = wall_traces(trace[None], np.array([half_m]))
        draw_walls(painter, transform, walls, [self.session.rows.arcs[row]] * 2, colours.SELECTED)
        grips = [WallPoint(at, float(wall @ basis(at)[:, 0])) for wall in walls for at in _GRIP_AZIMUTHS_DEG]
        self._draw_points(painter, transform, grips)
        if dragged_m is not None:
            self._draw_caption(painter, transform, trace, f"aperture {self._width_mm(row, half_m):.1f} mm")

    @property
    def _row(self) -> int | None:
        """The row of the one selected pick, unless it has been set aside."""
        row = self.session.current_row
        return row if row is not None and self.session.standing[row] else None

    def _half_m(self, row: int) -> float:
        return float(np.nan_to_num(half_separations_m(self.session.rows[row : row + 1])[0]))

    def _dragged_half_m(self, row: int) -> float | None:
        if not self.dragging or self.pointer is None:
            return None
        on_trace_m = float(self.session.traces[row] @ basis(self.pointer.azimuth_deg)[:, 0])
        return abs(self.pointer.depth_m - on_trace_m)

    def _width_mm(self, row: int, half_m: float) -> float:
        return 2000 * half_m * math.cos(math.radians(self.session.rows.apparent_dip_deg[row]))

    def _is_on_a_wall(self, transform: TrackTransform, point: QPointF) -> bool:
        if (row := self._row) is None:
            return False
        walls = wall_traces(self.session.traces[row : row + 1], np.array([self._half_m(row)]))
        return bool(transform.distances_px(walls, point).min() <= _GRIP_PX)
