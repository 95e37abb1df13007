"""The track of an unrolled image, on screen."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter

from dipline.image_log import ImageLog
from dipline.plotting import colours
from dipline.plotting.display import Slot
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.transform import TrackTransform
from dipline.ui.tracks.painted import PaintedTrack
from dipline.ui.view_model import WellViewModel
from dipline.ui.viewport import Viewport

# Smooth scaling reads every row up to this many rows a pixel, so no thin fracture falls between them.
# The two tracks differ, so that a zoom step does not have to draw a new level for both.
_MOST_ROWS_PER_PX = {"picks": 1.25, "clean": 1.7}


class ImageTrack(PaintedTrack[ImagePainter]):
    """It keeps the picture of the rock, so that a change to the picks over it is quick to show."""

    pointed = Signal(str)
    """Depth, azimuth and value under the cursor."""

    margin_px = 0
    """How much of the widget's width is left free, to the right of the image."""

    def __init__(self, view_model: WellViewModel, slot: Slot, viewport: Viewport | None = None) -> None:
        super().__init__(view_model, viewport)
        self.slot = slot
        self._picture = QImage()
        self._picture_key: object = None
        self.setMinimumWidth(140)
        self.setMouseTracking(True)

    def make_painter(self) -> ImagePainter:
        view_model, slot = self.view_model, self.slot
        return ImagePainter(view_model.image_id_in(slot), view_model.display.looks[slot], _MOST_ROWS_PER_PX[slot])

    @property
    def transform(self) -> TrackTransform:
        image_id, viewport = self.view_model.image_id_in(self.slot), self.viewport
        width_px, seam_deg = self.width() - self.margin_px, self.view_model.display.seam_deg
        return TrackTransform(width_px, self.height(), viewport.top_m, viewport.m_per_px, seam_deg, image_id)

    def draw(self, painter: QPainter) -> None:
        image = self.view_model.image_in(self.slot)
        if image is None:
            painter.fillRect(self.rect(), colours.GAP)
            return
        key = (image, self.track_painter, self.transform, self.devicePixelRatioF(), self.palette().cacheKey())
        if key != self._picture_key:
            self._picture, self._picture_key = self._draw_picture(), key
        painter.drawImage(0, 0, self._picture)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.pointed.emit(self._describe(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit("")

    def _draw_picture(self) -> QImage:
        transform, pixel_ratio = self.transform, self.devicePixelRatioF()
        picture = QImage((transform.rect.size() * pixel_ratio).toSize(), QImage.Format.Format_RGB32)
        picture.setDevicePixelRatio(pixel_ratio)
        picture.fill(self.palette().base().color())
        with QPainter(picture) as painter:
            self.track_painter.paint(painter, self.view_model.snapshot(), transform, self.track_style)
        return picture

    def _describe(self, point: QPointF) -> str:
        view_model = self.view_model
        depth_m, azimuth_deg = self.transform.depth_at(point), self.transform.azimuth_at(point)
        (tvd_m,) = view_model.session.geometry.orientation.tvd_m(np.array([depth_m]))
        parts = [view_model.depth_text(depth_m)]
        if math.isfinite(tvd_m):
            parts.append(f"TVD {view_model.depth_text(tvd_m, 2)}")
        parts.append(f"{azimuth_deg:.0f}°")
        image = view_model.image_in(self.slot)
        if image is not None and (value := _value_text(image.log, depth_m, azimuth_deg)):
            parts.append(value)
        return "   ".join(parts)


def _value_text(log: ImageLog, depth_m: float, azimuth_deg: float) -> str:
    """The image's value at a place with its unit, or "" beyond the image's ends."""
    row = round(log.geometry.row_at(depth_m))
    if not 0 <= row < len(log.values):
        return ""
    column = int(log.geometry.column_angle_at(azimuth_deg) / 360 * log.columns) % log.columns
    value = log.values[row, column]
    return "gap" if np.isnan(value) else f"{value:.5g} {log.unit}".strip()
