"""What every track shares: the depth scale, scrolling, zooming and selecting a depth range."""

from typing import Self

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
    """A subclass draws in `draw`. Dragging with the left button selects depths, and with the middle one scrolls.

    A wrapped log has a widget for the track in each column. `top_m` to `bottom_m` is this one's part of the viewport.
    """

    in_each_column: list[Self]

    def __init__(self: Self, view_model: WellViewModel, viewport: Viewport | None = None) -> None:
        super().__init__()
        self.view_model = view_model
        self.viewport = viewport or view_model.viewport
        self.column = 0
        self.column_widget: QWidget | None = None
        self.in_each_column = [self]
        self._pressed_m: float | None = None
        self._selecting = False
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for signal in (self.viewport.changed, view_model.display_changed):
            signal.connect(self.redraw)

    @property
    def first(self) -> Self:
        """This track in the first column, which holds whatever the columns share."""
        return self.in_each_column[0]

    @property
    def top_m(self) -> float:
        """It is rounded to a whole pixel of the device, so that what was painted can be moved without blurring."""
        row_m = self.viewport.m_per_px / self.devicePixelRatioF()
        return round((self.viewport.top_m + self.column * self.viewport.column_length_m) / row_m) * row_m

    @property
    def bottom_m(self) -> float:
        return self.depth_at(self.height())

    def y_of(self, depth_m: float) -> float:
        return (depth_m - self.top_m) / self.viewport.m_per_px

    def depth_at(self, y_px: float) -> float:
        return self.top_m + y_px * self.viewport.m_per_px

    def continue_from(self, first: Self, column_widget: QWidget) -> None:
        """Become the next column of a track. `column_widget` holds all the tracks of that column."""
        self.column_widget = column_widget
        self.in_each_column = first.in_each_column
        self.column = len(self.in_each_column)
        self.in_each_column.append(self)

    def redraw(self) -> None:
        self.update()

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def band(self, top_m: float, bottom_m: float, left_px: float = 0, width_px: float | None = None) -> QRectF:
        """The rectangle between two depths, cut to just beyond the screen."""
        top_px, bottom_px = (min(max(self.y_of(depth_m), -2), self.height() + 2) for depth_m in (top_m, bottom_m))
        return QRectF(left_px, top_px, self.width() if width_px is None else width_px, bottom_px - top_px)

    def in_view(self, spans_m: Floats) -> Floats:
        return spans_m[(spans_m[:, 1] > self.top_m) & (spans_m[:, 0] < self.bottom_m)]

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
            about_y_px = self.column * self.viewport.column_height_px + event.position().y()
            self.viewport.zoom_by_wheel(_ZOOM_PER_NOTCH**-notches, about_y_px)
        elif event.phase() != Qt.ScrollPhase.NoScrollPhase and not event.pixelDelta().isNull():
            self.viewport.jump_to(self.viewport.depth_at(-event.pixelDelta().y()))
        else:
            self.viewport.scroll_by(-notches * _SCROLL_SHARE * self.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_m, self._selecting = self.depth_at(event.position().y()), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_m is None:
            return
        if event.buttons() & Qt.MouseButton.MiddleButton:
            self.viewport.jump_to(self.viewport.top_m + self._pressed_m - self.depth_at(event.position().y()))
        elif event.buttons() & Qt.MouseButton.LeftButton:
            depth_m = self._in_column_under(event).depth_at(event.position().y())
            self._selecting |= abs(depth_m - self._pressed_m) > DRAG_FROM_PX * self.viewport.m_per_px
            if self._selecting:
                self.view_model.session.select_span(min(depth_m, self._pressed_m), max(depth_m, self._pressed_m))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed_m = None

    def _in_column_under(self, event: QMouseEvent) -> Self:
        """This track in the column that a drag has reached. Beyond the outer columns, it is in the nearer of them."""
        reached = self.first
        for track in self.in_each_column[1 : self.viewport.columns]:
            column = track.column_widget
            if column is not None and column.mapFromGlobal(event.globalPosition()).x() >= 0:
                reached = track
        return reached
