"""Two or three logs side by side on one depth axis, which scrolls and zooms."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from dipline.geometry.arrays import Floats
from dipline.plotting.colours import SHADOW, ColourScheme
from dipline.plotting.depth_scale import depth_ticks
from dipline.ui.matching.lanes import Lane

_AXIS_PX = 64
_HEADING_PX = 24
_GAP_PX = 10
_LABEL_SPACING_PX = 50
_DASHES_PX = (10, 7)
_SHOWN_M = (0.2, 20_000.0)
_SCROLL_STEP_M = 0.01


class TitledLane(NamedTuple):
    """`own_depths_m` takes depths on the axis to those of the lane's log."""

    title: str
    lane: Lane | None = None
    own_depths_m: Callable[[Floats], Floats] = np.asarray


class SideBySide(QWidget):
    """`link_px` is the room between the first two lanes. Put `scroll_bar` beside the widget."""

    def __init__(self, depth_unit: str, link_px: int = _GAP_PX) -> None:
        super().__init__()
        self.setMinimumSize(480, 260)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.lanes = [TitledLane("")] * 3
        self.middle_m, self.shown_m = 0.0, 6.0
        self._depth_unit, self._link_px = depth_unit, link_px
        self._ends_m = 0.0, 0.0
        self.scroll_bar = QScrollBar()
        self.scroll_bar.actionTriggered.connect(self._follow_scroll_bar)

    def set_lanes(self, *lanes: TitledLane) -> None:
        self.lanes = list(lanes)
        if ends_m := [depth_m for each in lanes if each.lane for depth_m in each.lane.ends_m]:
            self._ends_m = min(ends_m), max(ends_m)
        self.show_depth(self.middle_m)

    def show_depth(self, middle_m: float, shown_m: float | None = None) -> None:
        """Put a depth in the middle, with `shown_m` from the top to the bottom."""
        self.shown_m = float(np.clip(shown_m or self.shown_m, *_SHOWN_M))
        self.middle_m = float(np.clip(middle_m, *self._middles_m)) if self._ends_m[1] > self._ends_m[0] else middle_m
        self.scroll_bar.setRange(0, round((self._middles_m[1] - self._middles_m[0]) / _SCROLL_STEP_M))
        self.scroll_bar.setPageStep(round(self.shown_m / _SCROLL_STEP_M))
        self.scroll_bar.setSingleStep(round(self.shown_m / 10 / _SCROLL_STEP_M))
        self.scroll_bar.setValue(round((self.middle_m - self._middles_m[0]) / _SCROLL_STEP_M))
        self.update()

    def box(self, index: int) -> QRect:
        """Where a lane is drawn."""
        width_px = (self.width() - _AXIS_PX - self._link_px - _GAP_PX - 2) // len(self.lanes)
        left_px = _AXIS_PX + index * width_px + (0, self._link_px, self._link_px + _GAP_PX)[index]
        return QRect(left_px, _HEADING_PX, width_px, self.height() - _HEADING_PX)

    def lane_at(self, point: QPointF) -> int | None:
        return next((index for index in range(len(self.lanes)) if self.box(index).contains(point.toPoint())), None)

    def depth_at(self, y_px: float) -> float:
        return self.middle_m + ((y_px - _HEADING_PX) / self.box(0).height() - 0.5) * self.shown_m

    def y_of(self, depth_m: float) -> float:
        return _HEADING_PX + ((depth_m - self.middle_m) / self.shown_m + 0.5) * self.box(0).height()

    def paint_marks(self, painter: QPainter) -> None:
        """Draw what lies over the lanes."""

    def paintEvent(self, event: QPaintEvent) -> None:
        scheme, painter = ColourScheme.of(self.palette()), QPainter(self)
        painter.fillRect(self.rect(), QColor(scheme.background))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        depth_m = np.linspace(
            self.depth_at(_HEADING_PX + 0.5), self.depth_at(self.height() - 0.5), self.box(0).height()
        )
        for index, (title, lane, own_depths_m) in enumerate(self.lanes):
            box = self.box(index)
            painter.setPen(QColor(scheme.grid))
            painter.drawRect(box)
            if lane is not None:
                lane.paint(painter, box, own_depths_m(depth_m), QColor(scheme.text))
            painter.setPen(QColor(scheme.text))
            fitted = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, box.width())
            painter.drawText(QRect(box.left(), 0, box.width(), _HEADING_PX), Qt.AlignmentFlag.AlignCenter, fitted)
        painter.drawText(QRect(0, 0, _AXIS_PX, _HEADING_PX), Qt.AlignmentFlag.AlignCenter, f"MD, {self._depth_unit}")
        painter.setClipRect(0, _HEADING_PX, self.width(), self.height())
        self._paint_axis(painter)
        self.paint_marks(painter)
        painter.end()

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = event.angleDelta().y() / 120
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            under_m, zoom = self.depth_at(event.position().y()), 0.8**notches
            self.show_depth(under_m + (self.middle_m - under_m) * zoom, self.shown_m * zoom)
        else:
            self.show_depth(self.middle_m - notches * self.shown_m / 8)

    @property
    def _middles_m(self) -> tuple[float, float]:
        """The shallowest and the deepest middle of the view, which leave only a little room beyond the logs."""
        top_m, bottom_m = self._ends_m
        reach_m = min(0.45 * self.shown_m, (bottom_m - top_m) / 2)
        return top_m + reach_m, bottom_m - reach_m

    def _follow_scroll_bar(self) -> None:
        self.middle_m = self._middles_m[0] + self.scroll_bar.sliderPosition() * _SCROLL_STEP_M
        self.update()

    def _paint_axis(self, painter: QPainter) -> None:
        top_m, bottom_m = self.depth_at(_HEADING_PX), self.depth_at(self.height())
        spacing_m = self.shown_m * _LABEL_SPACING_PX / self.box(0).height()
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for tick in depth_ticks(top_m, bottom_m, spacing_m, self._depth_unit):
            y_px = round(self.y_of(tick.depth_m))
            painter.drawLine(QPointF(_AXIS_PX - (6 if tick.label else 3), y_px + 0.5), QPointF(_AXIS_PX, y_px + 0.5))
            painter.drawText(QRect(0, y_px - 10, _AXIS_PX - 9, 20), right, tick.label)


def draw_mark(painter: QPainter, points: list[QPointF], colour: QColor, dashed: bool = False) -> None:
    """A line that stands out on any rock."""
    for pen in (QPen(SHADOW, 3.5), QPen(colour, 2)):
        if dashed:
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            pen.setDashPattern([length_px / pen.widthF() for length_px in _DASHES_PX])
        painter.setPen(pen)
        painter.drawPolyline(points)
