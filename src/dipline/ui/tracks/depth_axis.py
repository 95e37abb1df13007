"""The depth labels, with a bar that shows the state of each interval."""

import math

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter

from dipline.geometry.arrays import Floats
from dipline.plotting import colours
from dipline.session.session import Session
from dipline.ui.tracks.base import TrackWidget
from dipline.ui.view_model import WellViewModel
from dipline.units import in_unit

_LABEL_EVERY_PX = 44
_BAR_PX = 5


def interval_brushes(session: Session) -> list[tuple[Floats, QBrush]]:
    """Each kind of interval differs in pattern as well as in colour."""
    return [
        (session.placed.reviewed_m, QBrush(colours.REVIEWED)),
        (session.placed.poor_m, QBrush(colours.POOR, Qt.BrushStyle.Dense4Pattern)),
        (session.placed.hidden_m, QBrush(colours.BLIND, Qt.BrushStyle.Dense2Pattern)),
    ]


class DepthTrack(TrackWidget):
    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("00000.00") + 2 * _BAR_PX + 6)
        self.setToolTip("Drag to select a depth range")
        view_model.changed.connect(self.redraw)

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), self.palette().base())
        for spans_m, brush in interval_brushes(self.view_model.session):
            for top_m, bottom_m in self.in_view(spans_m):
                painter.fillRect(self.band(top_m, bottom_m, 0, _BAR_PX), brush)
        self.draw_selected_span(painter)
        per_m = in_unit(1.0, self.view_model.session.geometry.depth_unit)
        least = _LABEL_EVERY_PX * self.viewport.m_per_px * per_m
        power = math.floor(math.log10(least))
        every = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= least)
        decimals, ticks = max(0, -math.floor(math.log10(every) + 1e-9)), 4 if every == 2 * 10.0**power else 5
        tick_m = every / ticks / per_m
        painter.setPen(self.palette().text().color())
        right_px = self.width()
        for tick in range(math.floor(self.viewport.top_m / tick_m), math.ceil(self.viewport.bottom_m / tick_m) + 1):
            y_px = self.viewport.y_of(tick * tick_m)
            painter.drawLine(QLineF(right_px - (3 if tick % ticks else 6), y_px, right_px, y_px))
            if tick % ticks == 0 and 5 < y_px < self.height() - 5:
                box = QRectF(0, y_px - 10, right_px - 8, 20)
                align = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                painter.drawText(box, align, f"{tick // ticks * every:.{decimals}f}")
