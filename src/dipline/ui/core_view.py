"""The panel that shows the depths in view wrapped on a core."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from dipline.geometry.arrays import Ints
from dipline.geometry.sinusoid import amplitudes_m, basis
from dipline.plotting import colours
from dipline.plotting.core import (
    BACK_DEG,
    FRONT_DEG,
    TILT,
    CoreTransform,
    core_surface,
    draw_collars,
    draw_core_traces,
    traces_path,
)
from dipline.plotting.tracks.strokes import stroke, thick_stroke
from dipline.plotting.tracks.transform import quarter_names
from dipline.plotting.unrolled import opaque_tile
from dipline.ui.tracks.base import DRAG_FROM_PX
from dipline.ui.view_model import WellViewModel

_MOST_COLLARS = 12
_MOST_TRACES = 150
_CLICK_PX = 8
_WHEEL_NOTCH = 120
_SCROLL_PX_PER_NOTCH = 60


class _Press(NamedTuple):
    x_px: float
    facing_deg: float


class CoreView(QWidget):
    """Drag to turn it, and click a trace to select its pick. It works only when painted, so never while hidden."""

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__()
        self.view_model = view_model
        self.facing_deg = 180.0
        self._press: _Press | None = None
        self._tiles = lru_cache(24)(opaque_tile)
        self._surface = QImage()
        self._surface_key: object = None
        self.true_shape = QCheckBox("True shape", self)
        self.true_shape.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.true_shape.setToolTip("Show only as much of the middle of the view as fits without flattening the planes")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 2, 6, 2)
        layout.addWidget(self.true_shape, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        self.setMinimumSize(220, 200)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setAccessibleName("Core view")
        for signal in (view_model.changed, view_model.display_changed, view_model.viewport.changed):
            signal.connect(self._redraw)
        self.true_shape.toggled.connect(self._redraw)

    @property
    def core(self) -> CoreTransform:
        """The core that fits the widget. It is squeezed along its length if the depths in view need that."""
        viewport, geometry = self.view_model.viewport, self.view_model.session.geometry
        line_px = self.fontMetrics().height()
        radius_px = min(0.2 * self.width(), 0.16 * self.height())
        end_px = radius_px * math.sin(TILT)
        room_px = self.height() - 2 * end_px - 4.5 * line_px
        true_px_per_m = self._true_px_per_m(radius_px)
        length_m = viewport.length_m
        if self.true_shape.isChecked():
            length_m = min(length_m, room_px / true_px_per_m)
        px_per_m = min(true_px_per_m, room_px / length_m)
        ends_m = viewport.centre_m + np.array([-length_m, length_m]) / 2
        top_m, bottom_m = ends_m.clip(geometry.top_m, geometry.bottom_m).tolist()
        spare_px = room_px - (bottom_m - top_m) * px_per_m
        top = QPointF(self.width() / 2, 2 * line_px + end_px + spare_px / 2)
        return CoreTransform(top_m, bottom_m, top, radius_px, px_per_m, self.facing_deg)

    def paintEvent(self, event: QPaintEvent) -> None:
        core, well, selected_ids = self.core, self.view_model.snapshot(), self.view_model.session.selected
        rows = self._rows_on(core)
        selected = rows[np.isin(well.rows.id[rows], selected_ids)]
        collared = selected if len(selected) else rows
        if len(collared) > _MOST_COLLARS:
            collared = rows[:0]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_collars(painter, core, well, collared, BACK_DEG, selected_ids)
            self._draw_body(painter, core)
            if len(rows) <= _MOST_TRACES:
                draw_collars(painter, core, well, collared, FRONT_DEG, selected_ids)
                draw_core_traces(painter, core, well, rows)
            if len(selected) <= _MOST_COLLARS:
                path = traces_path(core, well, selected)
                thick_stroke(painter, path, QColor("black"), 2.2)
                thick_stroke(painter, path, colours.SELECTED, 1.2)
            elif len(selected) <= _MOST_TRACES:
                stroke(painter, traces_path(core, well, selected), colours.SELECTED, weight="faint")
            self._draw_labels(painter, core)
            self._draw_caption(painter, core, len(rows))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press = _Press(event.position().x(), self.facing_deg)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (press := self._press) is None:
            return
        moved_px = event.position().x() - press.x_px
        if abs(moved_px) > DRAG_FROM_PX or self.facing_deg != press.facing_deg:
            self.facing_deg = (press.facing_deg + math.degrees(moved_px / self.core.radius_px)) % 360
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, self._press = self._press, None
        if press is not None and press.facing_deg == self.facing_deg:
            self._select_at(event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = event.angleDelta().y() / _WHEEL_NOTCH
        self.view_model.viewport.scroll_by(-notches * _SCROLL_PX_PER_NOTCH)

    def _redraw(self) -> None:
        self.update()

    def _true_px_per_m(self, radius_px: float) -> float:
        """The scale along the core at which its planes keep their true shape."""
        return 2 * radius_px / self.view_model.session.geometry.hole.imaged_diameter_m * math.cos(TILT)

    def _rows_on(self, core: CoreTransform) -> Ints:
        """The session's rows whose traces are drawn on the core."""
        if self.view_model.picks_hidden:
            return np.empty(0, np.intp)
        session = self.view_model.session
        middle_m = (core.top_m + core.bottom_m) / 2
        reach_m = (core.bottom_m - core.top_m) / 2 + amplitudes_m(session.traces)
        return np.flatnonzero(session.standing & (np.abs(session.rows.depth_m - middle_m) <= reach_m))

    def _select_at(self, point: QPointF) -> None:
        core, session = self.core, self.view_model.session
        rows = self._rows_on(core)
        if not 0 < len(rows) <= _MOST_TRACES:
            return
        azimuth_deg = core.facing_deg + np.linspace(-90, 90, 181)
        x_px, y_px = core.project(azimuth_deg, session.traces[rows] @ basis(azimuth_deg))
        distance_px = np.hypot(x_px - point.x(), y_px - point.y()).min(1)
        if distance_px.min() <= _CLICK_PX:
            nearest = rows[distance_px.argmin()]
            session.select([session.rows.id[nearest]])

    def _draw_body(self, painter: QPainter, core: CoreTransform) -> None:
        key = (
            core,
            self.view_model.image_in("picks"),
            self.view_model.image_style,
            self.devicePixelRatioF(),
        )
        if key != self._surface_key:
            self._surface, self._surface_key = core_surface(*key, self._tiles), key
        painter.drawImage(QPointF(core.top.x() - core.radius_px, core.top.y()), self._surface)
        painter.setPen(self.palette().placeholderText().color())
        painter.setBrush(self.palette().mid())
        painter.drawEllipse(core.top, core.radius_px, core.end_px)

    def _draw_labels(self, painter: QPainter, core: CoreTransform) -> None:
        """Name the four quarters on the core's upper end, and write the depth of each end."""
        line_px = self.fontMetrics().height()
        painter.setPen(self.palette().text().color())
        names = quarter_names(self.view_model.session.geometry)
        xs_px, ys_px = core.project(np.linspace(0, 270, 4), np.array(core.top_m), radii=0.72)
        for name, x_px, y_px in zip(names, xs_px, ys_px, strict=True):
            painter.drawText(QRectF(x_px - 40, y_px - line_px / 2, 80, line_px), Qt.AlignmentFlag.AlignCenter, name)
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for depth_m in (core.top_m, core.bottom_m):
            y_px = core.top.y() + (depth_m - core.top_m) * core.px_per_m
            box = QRectF(0, y_px - line_px / 2, core.top.x() - core.radius_px - 8, line_px)
            painter.drawText(box, right, self.view_model.depth_text(depth_m, 2))

    def _draw_caption(self, painter: QPainter, core: CoreTransform, plane_count: int) -> None:
        widened = self._true_px_per_m(core.radius_px) / core.px_per_m
        lines = [f"Seen from outside, facing its {core.facing_deg:.0f}° side"]
        if plane_count > _MOST_TRACES:
            lines.append(f"Zoom in to see its {plane_count:,} planes")
        elif widened > 1.05:
            lines.append(f"Widened ×{widened:.1f}, so planes look flatter than they are")
        painter.setPen(self.palette().placeholderText().color())
        at_foot = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
        painter.drawText(self.rect().adjusted(0, 0, 0, -2), at_foot, "\n".join(lines))
