"""The track of an unrolled image, on screen."""

import math
from dataclasses import replace
from typing import Self

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from dipline.image_log import ImageLog
from dipline.plotting import colours
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.transform import TrackTransform
from dipline.ui.tracks.painted import PaintedTrack
from dipline.ui.view_model import WellViewModel
from dipline.ui.viewport import Viewport

_LEAST_IMAGE_PX = 48


class ImageTrack(PaintedTrack[ImagePainter]):
    """It keeps the picture of the rock, so that a change to the picks over it is quick to show."""

    pointed = Signal(str)
    """Depth, azimuth and value under the cursor. The first column's track speaks for all."""

    may_stretch = False
    _last_under: Self

    def __init__(self: Self, view_model: WellViewModel, viewport: Viewport | None = None) -> None:
        super().__init__(view_model, viewport)
        self._last_under = self
        self._pointer: tuple[ImageTrack, QPointF] | None = None
        self._bare_painter = ImagePainter()
        self.host(view_model.layout.picks_number, view_model.layout.image_painter("picks"))
        self.setMouseTracking(True)

    def least_width_px(self) -> int:
        return _LEAST_IMAGE_PX

    def host(self, number: int, track_painter: ImagePainter) -> None:
        super().host(number, track_painter)
        bare = replace(track_painter, with_picks=False) if track_painter.with_picks else track_painter
        if bare != self._bare_painter:
            self._bare_painter = bare

    @property
    def image_id(self) -> int:
        return self.first._unscaled.image_of(self.view_model.snapshot()).id

    @property
    def transform(self) -> TrackTransform:
        width_px, seam_deg = max(self.width() - self.margin_px, 1), self.view_model.display.seam_deg
        return TrackTransform(width_px, self.height(), self.top_m, self.viewport.m_per_px, seam_deg, self.image_id)

    def draw(self, painter: QPainter) -> None:
        image = self.view_model.images.get(self.image_id)
        if image is None:
            painter.fillRect(self.rect(), colours.GAP)
        else:
            self.draw_kept(painter, self.first._bare_painter, True, image)

    def track_under(self, event: QMouseEvent) -> tuple[Self, QPointF]:
        """This track in the column where the pointer is, and the pointer's place in it.

        Qt gives all of a drag to the widget where it began. A drag changes column only over another column's image,
        so one that overshoots an edge stays at its depth.
        """
        for track in self.in_each_column[: self.viewport.columns]:
            if 0 <= track.mapFromGlobal(event.globalPosition()).x() < track.width():
                self._last_under = track
        track = self._last_under
        return track, event.position() if track is self else track.mapFromGlobal(event.globalPosition())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        track, point = self.track_under(event)
        self.first._pointer = track, point
        self.first.pointed.emit(track._describe(point))

    def leaveEvent(self, event: QEvent) -> None:
        self.first._pointer = None
        self.first.pointed.emit("")

    def settle(self) -> None:
        """Other rock may have scrolled under the pointer."""
        super().settle()
        if self._pointer is not None:
            track, point = self._pointer
            self.pointed.emit(track._describe(point))

    def _describe(self, point: QPointF) -> str:
        view_model = self.view_model
        depth_m, azimuth_deg = self.transform.depth_at(point), self.transform.azimuth_at(point)
        (tvd_m,) = view_model.session.geometry.orientation.tvd_m(np.array([depth_m]))
        parts = [view_model.depth_text(depth_m)]
        if math.isfinite(tvd_m):
            parts.append(f"TVD {view_model.depth_text(tvd_m, 2)}")
        parts.append(f"{azimuth_deg:.0f}°")
        image = view_model.images.get(self.image_id)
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
