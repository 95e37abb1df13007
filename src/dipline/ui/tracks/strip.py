"""The whole well at a glance: what is done, what is left and where the disagreements are."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter

from dipline.evaluation.live import Outcome
from dipline.geometry.arrays import Floats
from dipline.picks import Status
from dipline.plotting import colours
from dipline.plotting.tracks.depth import interval_states
from dipline.ui.tracks.base import TrackWidget
from dipline.ui.view_model import WellViewModel

_WIDTH_PX = 40
_RECOUNT_AFTER_MS = 80  # counting the whole well need not hold up the frame that shows an edit
_STATE = slice(0, 8)
_TO_DO = slice(9, 27)
_DISAGREEMENTS = {Outcome.FALSE: slice(28, 34), Outcome.MISS: slice(34, 40)}


class WellStrip(TrackWidget):
    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self.setFixedWidth(_WIDTH_PX)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(
            "The whole well. Click to go there.\n"
            "Left: reviewed (green), poor image (grey), blind (pink).\n"
            "Middle: proposals still to review (amber).\n"
            "Right: false picks (red) and misses (blue)."
        )
        self._bars: QImage | None = None
        self._soon = QTimer(self, singleShot=True, interval=_RECOUNT_AFTER_MS)
        self._soon.timeout.connect(self._recount)
        view_model.score.changed.connect(self._recount_soon)

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), self.palette().alternateBase())
        for _, spans_m, brush in interval_states(self.view_model.session.placed):
            for top_px, bottom_px in self._y_of(spans_m):
                painter.fillRect(QRectF(0, top_px, _STATE.stop, max(bottom_px - top_px, 1)), brush)
        if self._bars is None or self._bars.height() != self.height():
            self._bars = self._draw_bars()
        painter.drawImage(0, 0, self._bars)
        top_px, bottom_px = self._y_of(np.array([self.viewport.top_m, self.viewport.bottom_m])).clip(
            0, self.height() - 1
        )
        colour = self.palette().highlight().color()
        painter.setPen(colour)
        painter.setBrush(colours.translucent(colour, 45))
        painter.drawRect(QRectF(0, top_px, _WIDTH_PX - 1, max(bottom_px - top_px, 3)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        geometry = self.view_model.session.geometry
        depth_m = geometry.depth_at(event.position().y() / self.height() * geometry.rows)
        self.viewport.jump_to(self.viewport.top_centring(depth_m))

    def _recount_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _recount(self) -> None:
        self._bars = None
        self.update()

    def _y_of(self, depth_m: Floats) -> Floats:
        geometry = self.view_model.session.geometry
        return (depth_m - geometry.top_m) / (geometry.rows * geometry.step_m) * self.height()

    def _draw_bars(self) -> QImage:
        pixels = np.zeros((self.height(), _WIDTH_PX), np.uint32)

        def bars(depth_m: Floats, columns: slice, colour: QColor, in_proportion: bool) -> None:
            # Two pixels a bin, so that one pick can be seen.
            bins = self._y_of(depth_m).clip(0, self.height() - 1).astype(int) // 2
            counts = np.bincount(bins, minlength=self.height() // 2 + 1).repeat(2)[: self.height()]
            width_px = columns.stop - columns.start
            lengths = np.ceil(np.sqrt(counts / max(counts.max(), 2)) * width_px) if in_proportion else counts * width_px
            pixels[:, columns][np.arange(width_px) < lengths[:, None]] = colour.rgba()

        rows, live = self.view_model.session.rows, self.view_model.score.live
        bars(rows.depth_m[rows.status == Status.PROPOSED], _TO_DO, colours.TO_DO, in_proportion=True)
        if live is not None:
            for outcome, columns in _DISAGREEMENTS.items():
                bars(live.depths_of(outcome), columns, colours.OUTCOME_COLOURS[outcome], in_proportion=False)
        return QImage(pixels.data, _WIDTH_PX, self.height(), QImage.Format.Format_ARGB32).copy()
