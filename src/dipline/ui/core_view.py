"""The depths in view, wrapped on a core that is seen from outside and a little from above."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from dipline.geometry import arcs
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.sinusoid import amplitudes_m, basis
from dipline.image_log.render import DisplayStyle
from dipline.picks import Status
from dipline.plotting import colours
from dipline.plotting.display import ShownImage
from dipline.plotting.tracks.strokes import PROPOSED_DASHES, stroke, thick_stroke
from dipline.plotting.tracks.transform import quarter_names
from dipline.plotting.unrolled import Tiles, columns_at, opaque_tile, unrolled
from dipline.ui.tracks.base import DRAG_FROM_PX
from dipline.ui.view_model import WellViewModel

_TILT = math.radians(16)
_COLLAR = 1.5
"""How far a plane stands out of the core, in radii."""
_MOST_COLLARS = 12
_MOST_TRACES = 150
_CLICK_PX = 8
_SCROLL_PX_A_NOTCH = 60
# Angles from the side that faces the viewer.
_FRONT_DEG = np.linspace(-90, 90, 33)


@dataclass(frozen=True)
class Core:
    """Where the core lies on the screen. `top` is the centre of its upper end, and `facing_deg` the nearest azimuth."""

    top_m: float
    bottom_m: float
    top: QPointF
    radius_px: float
    px_per_m: float
    facing_deg: float

    def project(self, azimuth_deg: Floats, depth_m: Floats, radii: float = 1.0) -> tuple[Floats, Floats]:
        """The screen's x and y of places on the core. Seen from outside, azimuth grows to the left."""
        away = np.radians(azimuth_deg - self.facing_deg)
        x_px = self.top.x() - radii * self.radius_px * np.sin(away)
        y_px = self.top.y() + radii * self.radius_px * math.sin(_TILT) * np.cos(away)
        x_px, y_px = np.broadcast_arrays(x_px, y_px + (depth_m - self.top_m) * self.px_per_m)
        return x_px, y_px

    def holds(self, depth_m: Floats) -> Bools:
        return (depth_m >= self.top_m) & (depth_m <= self.bottom_m)


class _Press(NamedTuple):
    x_px: float
    facing_deg: float


class CoreView(QWidget):
    """Drag to turn it, and click a trace to select its pick. It works only when painted, so never while hidden."""

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__()
        self.view_model = view_model
        self.facing_deg = 180.0
        self._pressed: _Press | None = None
        self._tiles = lru_cache(12)(opaque_tile)
        self._skin, self._skin_key = QImage(), object()
        self.true_shape = QCheckBox("True shape", self)
        self.true_shape.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.true_shape.setToolTip("Show only as much of the middle of the view as fits without flattening the planes")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 2, 6, 2)
        layout.addWidget(self.true_shape, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        self.setMinimumSize(220, 200)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setAccessibleName("Core view")
        for signal in (
            view_model.changed,
            view_model.display_changed,
            view_model.viewport.changed,
            self.true_shape.toggled,
        ):
            signal.connect(self._redraw)

    @property
    def core(self) -> Core:
        viewport, geometry = self.view_model.viewport, self.view_model.session.geometry
        line_px = self.fontMetrics().height()
        radius_px = min(0.2 * self.width(), 0.16 * self.height())
        end_px = radius_px * math.sin(_TILT)
        length_px = self.height() - 2 * end_px - 4.5 * line_px
        true_px_per_m = 2 * radius_px / geometry.hole.imaged_diameter_m * math.cos(_TILT)
        length_m = min(viewport.length_m, length_px / true_px_per_m if self.true_shape.isChecked() else math.inf)
        px_per_m = min(true_px_per_m, length_px / length_m)
        top_m, bottom_m = np.clip(
            [viewport.centre_m - length_m / 2, viewport.centre_m + length_m / 2], geometry.top_m, geometry.bottom_m
        ).tolist()
        top_px = 2 * line_px + end_px + (length_px - (bottom_m - top_m) * px_per_m) / 2
        return Core(top_m, bottom_m, QPointF(self.width() / 2, top_px), radius_px, px_per_m, self.facing_deg)

    def paintEvent(self, event: QPaintEvent) -> None:
        core, session = self.core, self.view_model.session
        rows = self._rows_on(core)
        selected = rows[np.isin(session.rows.id[rows], session.selected)]
        collared = selected if len(selected) else rows
        if len(collared) > _MOST_COLLARS:
            collared = rows[:0]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_collars(painter, core, collared, 180 + _FRONT_DEG)
            self._draw_body(painter, core)
            if len(rows) <= _MOST_TRACES:
                self._draw_collars(painter, core, collared, _FRONT_DEG)
                self._draw_traces(painter, core, rows)
            if 0 < len(selected) <= _MOST_COLLARS:
                path = self._traces_path(core, selected)
                thick_stroke(painter, path, QColor("black"), 2.2)
                thick_stroke(painter, path, colours.SELECTED, 1.2)
            elif len(selected) <= _MOST_TRACES:
                stroke(painter, self._traces_path(core, selected), colours.SELECTED, weight="faint")
            self._draw_labels(painter, core, len(rows))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = _Press(event.position().x(), self.facing_deg)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None:
            from_px, from_deg = self._pressed
            moved_px = event.position().x() - from_px
            if abs(moved_px) > DRAG_FROM_PX or self.facing_deg != from_deg:
                self.facing_deg = (from_deg + math.degrees(moved_px / self.core.radius_px)) % 360
                self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        core, session, point = self.core, self.view_model.session, event.position()
        if pressed is None or pressed.facing_deg != self.facing_deg:
            return  # the core was turned, not clicked
        rows = self._rows_on(core)
        if not 0 < len(rows) <= _MOST_TRACES:
            return
        azimuth_deg = core.facing_deg + np.linspace(-90, 90, 181)
        x_px, y_px = core.project(azimuth_deg, session.traces[rows] @ basis(azimuth_deg))
        distance_px = np.hypot(x_px - point.x(), y_px - point.y()).min(1)
        if distance_px.min() <= _CLICK_PX:
            session.select([session.rows.id[rows[distance_px.argmin()]]])

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.view_model.viewport.scroll_by(-event.angleDelta().y() / 120 * _SCROLL_PX_A_NOTCH)

    def _redraw(self) -> None:
        self.update()

    def _rows_on(self, core: Core) -> Ints:
        if self.view_model.picks_hidden:
            return np.empty(0, np.int64)
        session = self.view_model.session
        reach_m = (core.bottom_m - core.top_m) / 2 + amplitudes_m(session.traces)
        crossing = np.abs(session.rows.depth_m - (core.top_m + core.bottom_m) / 2) <= reach_m
        return np.flatnonzero(crossing & session.standing)

    def _colour(self, row: int) -> QColor:
        session = self.view_model.session
        return QColor(session.pick_class(session.rows.class_name[row]).colour)

    def _draw_body(self, painter: QPainter, core: Core) -> None:
        image = self.view_model.image_in("picks")
        style = self.view_model.display.looks["picks"]
        ratio = self.devicePixelRatioF()
        if (key := (image, style, core, ratio)) != self._skin_key:
            self._skin, self._skin_key = _skin(core, image, style, ratio, self._tiles), key
        painter.drawImage(QPointF(core.top.x() - core.radius_px, core.top.y()), self._skin)
        painter.setPen(self.palette().placeholderText().color())
        painter.setBrush(self.palette().mid())
        painter.drawEllipse(core.top, core.radius_px, core.radius_px * math.sin(_TILT))

    def _draw_collars(self, painter: QPainter, core: Core, rows: Ints, away_deg: Floats) -> None:
        """Half of the ring in which each plane stands out of the core."""
        session, azimuth_deg = self.view_model.session, core.facing_deg + away_deg
        for row in rows[::-1].tolist():
            inner_m, outer_m = (session.traces[row] * [1, r, r] @ basis(azimuth_deg) for r in (1, _COLLAR))
            inner, outer = core.project(azimuth_deg, inner_m), core.project(azimuth_deg, outer_m, _COLLAR)
            x_px, y_px = np.hstack([inner, np.fliplr(outer)])
            on_core = core.holds(inner_m)
            chosen, colour = session.rows.id[row] in session.selected, self._colour(row)
            # The part on the core is one run of points, or two that meet at the trace's crest or trough.
            for part in _runs(on_core):
                ring = np.append(part, 2 * len(azimuth_deg) - 1 - part[::-1])
                path = arrayToQPath(x_px[ring], y_px[ring], "all", False)
                painter.fillPath(path, colours.translucent(colour, 150 if chosen else 45))
                painter.strokePath(arrayToQPath(outer[0][part], outer[1][part], "all", False), QPen(colour, 0))

    def _draw_traces(self, painter: QPainter, core: Core, rows: Ints) -> None:
        picks = self.view_model.session.rows
        proposed = picks.status[rows] == Status.PROPOSED
        for name in dict.fromkeys(picks.class_name[rows]):
            own = picks.class_name[rows] == name
            for chosen, dashes in ((own & proposed, PROPOSED_DASHES), (own & ~proposed, ())):
                if chosen.any():
                    path = self._traces_path(core, rows[chosen])
                    stroke(painter, path, self._colour(rows[chosen][0]), dashes, "bold" if len(rows) <= 40 else "faint")

    def _traces_path(self, core: Core, rows: Ints) -> QPainterPath:
        if not len(rows):
            return QPainterPath()
        session, azimuth_deg = self.view_model.session, core.facing_deg + _FRONT_DEG
        depth_m = session.traces[rows] @ basis(azimuth_deg)
        seen = core.holds(depth_m) & np.array([arcs.covers(own, azimuth_deg) for own in session.rows.arcs[rows]])
        onward = np.pad(seen[:, :-1] & seen[:, 1:], ((0, 0), (0, 1)))
        x_px, y_px = core.project(azimuth_deg, depth_m)
        return arrayToQPath(x_px.ravel(), y_px.ravel(), onward.ravel(), False)

    def _draw_labels(self, painter: QPainter, core: Core, count: int) -> None:
        view_model, line_px = self.view_model, self.fontMetrics().height()
        geometry = view_model.session.geometry
        painter.setPen(self.palette().text().color())
        names = quarter_names(geometry)
        for name, x_px, y_px in zip(
            names, *core.project(np.linspace(0, 270, 4), np.array(core.top_m), 0.72), strict=True
        ):
            painter.drawText(QRectF(x_px - 40, y_px - line_px / 2, 80, line_px), Qt.AlignmentFlag.AlignCenter, name)
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for depth_m in (core.top_m, core.bottom_m):
            y_px = core.top.y() + (depth_m - core.top_m) * core.px_per_m - line_px / 2
            painter.drawText(
                QRectF(0, y_px, core.top.x() - core.radius_px - 8, line_px), right, view_model.depth_text(depth_m, 2)
            )
        widened = 2 * core.radius_px / geometry.hole.imaged_diameter_m * math.cos(_TILT) / core.px_per_m
        lines = [f"Seen from outside, facing its {core.facing_deg:.0f}° side"]
        if count > _MOST_TRACES:
            lines.append(f"Zoom in to see its {count:,} planes")
        elif widened > 1.05:
            lines.append(f"Widened ×{widened:.1f}, so planes look flatter than they are")
        painter.setPen(self.palette().placeholderText().color())
        box = QRectF(0, self.height() - 2 * line_px - 2, self.width(), 2 * line_px)
        painter.drawText(box, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, "\n".join(lines))


def _runs(chosen: Bools) -> list[Ints]:
    """The indices of each unbroken run of True."""
    ends = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2)
    return [np.arange(first, last) for first, last in ends.tolist()]


def _skin(core: Core, image: ShownImage | None, style: DisplayStyle, ratio: float, tiles: Tiles) -> QImage:
    """The near half of the wall, from the core's left edge and the centre of its upper end."""
    end_px = core.radius_px * math.sin(_TILT)
    length_px = (core.bottom_m - core.top_m) * core.px_per_m
    across = (np.arange(math.floor(2 * core.radius_px * ratio)) + 0.5) / (core.radius_px * ratio) - 1
    nearness = np.sqrt(1 - across**2)
    down_px = (np.arange(math.ceil((length_px + end_px) * ratio)) + 0.5) / ratio
    below_top_m = ((down_px[:, None] - end_px * nearness) / core.px_per_m).astype(np.float32)
    pixels = np.empty((*below_top_m.shape, 4), np.uint8)
    pixels[:] = colours.GAP.red(), colours.GAP.green(), colours.GAP.blue(), 255
    words = pixels.view(np.uint32)[..., 0]
    if image is not None:
        wall, top_m, row_m = unrolled(image, style, core.top_m, core.bottom_m, 0.7 / core.px_per_m / ratio, tiles)
        rows = np.floor((below_top_m + (core.top_m - top_m)) / row_m).astype(np.intp)
        columns = columns_at(image.log.geometry, image.log.columns, core.facing_deg - np.degrees(np.arcsin(across)))
        if len(wall):
            cells = wall.view(np.uint32).take(rows * image.log.columns + columns, mode="clip")
            np.copyto(words, cells, where=(rows >= 0) & (rows < len(wall)))
    light = np.repeat(150 + 106 * nearness, 4).astype(np.uint16)
    light[3::4] = 256
    lines = pixels.reshape(len(pixels), -1)
    lines[:] = lines * light >> 8
    words[(below_top_m < 0) | (below_top_m > core.bottom_m - core.top_m)] = 0
    skin = QImage(pixels.data, pixels.shape[1], len(pixels), QImage.Format.Format_RGBA8888_Premultiplied).copy()
    skin.setDevicePixelRatio(ratio)
    return skin
