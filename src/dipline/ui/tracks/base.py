"""What every track shares: the depth scale, scrolling, zooming and selecting a depth range."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from dipline.geometry.arrays import Floats
from dipline.plotting.colours import translucent
from dipline.ui.view_model import WellViewModel
from dipline.ui.viewport import Viewport

DRAG_FROM_PX = 4
_WHEEL_NOTCH = 120
_SCROLL_SHARE = 0.12
_ZOOM_PER_NOTCH = 1.25


class TrackWidget(QWidget):
    """A subclass draws in `draw`. Dragging with the left button selects depths, and with the middle one scrolls."""

    def __init__(self, view_model: WellViewModel, viewport: Viewport | None = None) -> None:
        super().__init__()
        self.view_model = view_model
        self.viewport = viewport or view_model.viewport
        self._pressed_m: float | None = None
        self._selecting = False
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for signal in (self.viewport.changed, view_model.display_changed):
            signal.connect(self.redraw)

    def redraw(self) -> None:
        self.update()

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def band(self, top_m: float, bottom_m: float, left_px: float = 0, width_px: float | None = None) -> QRectF:
        """The rectangle between two depths, cut to just beyond the screen."""
        top_px, bottom_px = (
            min(max(self.viewport.y_of(depth_m), -2), self.height() + 2) for depth_m in (top_m, bottom_m)
        )
        return QRectF(left_px, top_px, self.width() if width_px is None else width_px, bottom_px - top_px)

    def in_view(self, spans_m: Floats) -> Floats:
        return spans_m[(spans_m[:, 1] > self.viewport.top_m) & (spans_m[:, 0] < self.viewport.bottom_m)]

    def draw_selected_span(self, painter: QPainter) -> None:
        if span_m := self.view_model.session.selected_span_m:
            colour = self.palette().highlight().color()
            painter.setPen(colour)
            painter.setBrush(translucent(colour, 50))
            painter.drawRect(self.band(*span_m, -1, self.width() + 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = event.angleDelta().y() / _WHEEL_NOTCH
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.viewport.zoom_to(self.viewport.m_per_px / _ZOOM_PER_NOTCH**notches, event.position().y())
        elif event.phase() != Qt.ScrollPhase.NoScrollPhase and not event.pixelDelta().isNull():
            self.viewport.jump_to(self.viewport.depth_at(-event.pixelDelta().y()))
        else:
            self.viewport.scroll_by(-notches * _SCROLL_SHARE * self.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_m, self._selecting = self.viewport.depth_at(event.position().y()), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_m is None:
            return
        depth_m = self.viewport.depth_at(event.position().y())
        if event.buttons() & Qt.MouseButton.MiddleButton:
            self.viewport.jump_to(self.viewport.top_m + self._pressed_m - depth_m)
        elif event.buttons() & Qt.MouseButton.LeftButton:
            self._selecting |= abs(depth_m - self._pressed_m) > DRAG_FROM_PX * self.viewport.m_per_px
            if self._selecting:
                self.view_model.session.select_span(min(depth_m, self._pressed_m), max(depth_m, self._pressed_m))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed_m = None
