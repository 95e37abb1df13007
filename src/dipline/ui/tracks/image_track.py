"""The unrolled wall."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QTransform

from dipline.image_log.render import TILE_ROWS, DisplayStyle
from dipline.plotting import colours
from dipline.plotting.display import ShownImage, Slot
from dipline.plotting.tracks.transform import TrackTransform
from dipline.ui.tracks.base import TrackWidget
from dipline.ui.view_model import WellViewModel
from dipline.ui.viewport import Viewport

_CACHED_TILES = 48
# Smooth scaling reads every row up to this many rows a pixel, so no thin fracture falls between them.
# The two tracks differ, so that a zoom step does not have to draw a new level for both.
_MOST_ROWS_A_PIXEL = {"picks": 1.25, "clean": 1.7}


class ImageTrack(TrackWidget):
    pointed = Signal(str)
    """Depth, azimuth and value under the cursor."""

    margin_px = 0

    def __init__(self, view_model: WellViewModel, slot: Slot, viewport: Viewport | None = None) -> None:
        super().__init__(view_model, viewport)
        self.slot = slot
        self._tile = lru_cache(_CACHED_TILES)(_tile)
        self._picture = QImage()
        self._picture_key: object = None
        self.setMinimumWidth(140)
        self.setMouseTracking(True)

    @property
    def wall(self) -> TrackTransform:
        image_id, viewport = self.view_model.image_id_in(self.slot), self.viewport
        width_px, seam_deg = self.width() - self.margin_px, self.view_model.display.seam_deg
        return TrackTransform(width_px, self.height(), viewport.top_m, viewport.m_per_px, seam_deg, image_id)

    def draw(self, painter: QPainter) -> None:
        image, look, wall = self.view_model.image_in(self.slot), self.view_model.display.looks[self.slot], self.wall
        if image is None:
            painter.fillRect(self.rect(), colours.GAP)
            return
        ratio = self.devicePixelRatioF()
        key = (image, look, wall.top_m, wall.m_per_px, wall.seam_deg, self.size(), ratio, self.palette().cacheKey())
        if key != self._picture_key:
            self._picture, self._picture_key = self._draw_picture(image, look, wall, ratio), key
        painter.drawImage(0, 0, self._picture)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.pointed.emit(self._under(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit("")

    def _under(self, point: QPointF) -> str:
        wall, image = self.wall, self.view_model.image_in(self.slot)
        depth_m, azimuth_deg = wall.depth_at(point), wall.azimuth_at(point)
        parts = [self.view_model.depth_text(depth_m), f"{azimuth_deg:.0f}°"]
        if math.isfinite(tvd_m := self.view_model.session.geometry.orientation.tvd_m(np.array([depth_m]))[0]):
            parts.insert(1, f"TVD {self.view_model.depth_text(tvd_m, 2)}")
        if image is not None and 0 <= (row := round(image.log.geometry.row_at(depth_m))) < len(image.log.values):
            log = image.log
            value = log.values[row, int(log.geometry.column_angle_at(azimuth_deg) / 360 * log.columns) % log.columns]
            parts.append("gap" if np.isnan(value) else f"{value:.5g} {log.unit}".strip())
        return "   ".join(parts)

    def _draw_picture(self, image: ShownImage, look: DisplayStyle, wall: TrackTransform, ratio: float) -> QImage:
        picture = QImage(round(wall.width_px * ratio), round(wall.height_px * ratio), QImage.Format.Format_RGB32)
        picture.setDevicePixelRatio(ratio)
        picture.fill(self.palette().base().color())
        geometry, columns = image.log.geometry, image.log.columns
        rows_a_pixel = wall.m_per_px / ratio / geometry.step_m
        factor = 2 ** max(0, math.ceil(math.log2(rows_a_pixel / _MOST_ROWS_A_PIXEL[self.slot])))
        edge_m, row_m = geometry.top_m - geometry.step_m / 2, factor * geometry.step_m
        first = max(math.floor((wall.top_m - edge_m) / row_m) - 1, 0)
        last = math.ceil((wall.top_m + wall.height_px * wall.m_per_px - edge_m) / row_m) + 1
        last = min(last, math.ceil(geometry.rows / factor))
        if last <= first:
            return picture
        rows = self._joined_tiles(image, look, factor, first, last)
        sense = -1 if geometry.anticlockwise else 1
        left_px, top_px = wall.x_of(geometry.azimuth_offset_deg), wall.y_of(edge_m + first * row_m)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for turn in (0, -sense):
                scales = sense * wall.width_px / columns, 0, 0, row_m / wall.m_per_px
                painter.setTransform(QTransform(*scales, left_px + turn * wall.width_px, top_px))
                painter.drawImage(
                    QRectF(-0.5, 0, columns + 1, rows.height()), rows, QRectF(0.5, 0, columns + 1, rows.height())
                )
        return picture

    def _joined_tiles(self, image: ShownImage, look: DisplayStyle, factor: int, first: int, last: int) -> QImage:
        """One opaque image, with a wrapped column at each side, so that scaling it leaves no seams."""
        columns = image.log.columns
        rows = QImage(columns + 2, last - first, QImage.Format.Format_RGB32)
        with QPainter(rows) as painter:
            for index in range(first // TILE_ROWS, (last - 1) // TILE_ROWS + 1):
                for left in (1, 1 - columns, 1 + columns):
                    painter.drawImage(left, index * TILE_ROWS - first, self._tile(image, look, factor, index))
        return rows


def _tile(image: ShownImage, look: DisplayStyle, factor: int, index: int) -> QImage:
    pixels = image.renderer.tile(look, factor, index)
    height, width, _ = pixels.shape
    tile = QImage(width, height, QImage.Format.Format_RGB32)
    tile.fill(colours.GAP)
    with QPainter(tile) as painter:
        painter.drawImage(0, 0, QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888))
    return tile
