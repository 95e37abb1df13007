"""A widget that shows a figure, which is worked out and drawn in the background."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget
from shiboken6 import isValid

from dipline.plotting.colours import ColourScheme
from dipline.plotting.figures.figure import ClickRegion, ClickTargets, StructureFigure
from dipline.plotting.figures.render_target import RenderedFigure, RenderTarget
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import tooltip

_REACH_PX = 7
_DRAG_PX = 5


class HolesCanvas(QWidget):
    """The last picture stays until the next is ready. Only one is drawn at a time, and only on screen."""

    clicked = Signal(QPointF)
    double_clicked = Signal(QPointF)
    dragged = Signal(QPointF)
    """By how far, since the last such signal."""
    drag_ended = Signal()
    wheeled = Signal(QWheelEvent)

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self.make_figure: Callable[[], StructureFigure] = lambda: StructureFigure("", "")
        self.describe: Callable[[QPointF], str] = lambda _: ""
        """Gives the tooltip for a point."""
        self.draw_over: Callable[[QPainter], None] = lambda _: None
        self.drag_px: list[QPointF] = []
        """The way that the mouse has gone since it was pressed."""
        self._rendered: RenderedFigure | None = None
        self._stale, self._drawing, self._dragging = True, False, False
        self._clicks_are_stale = False
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.92)
        self.setFont(font)
        self.setMinimumSize(420, 280)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def target(self) -> RenderTarget:
        return RenderTarget(self.size(), self.devicePixelRatioF(), self.font(), ColourScheme.of(self.palette()))

    @property
    def figure(self) -> StructureFigure:
        return self._rendered.figure if self._rendered else StructureFigure("", "")

    @property
    def clickable(self) -> ClickTargets:
        return self._rendered.clickable if self._rendered and not self._clicks_are_stale else ClickTargets()

    @property
    def settled(self) -> bool:
        """Whether the picture is that of the latest figure."""
        return not self._stale and not self._drawing

    def show_figure(self, make_figure: Callable[[], StructureFigure]) -> None:
        """Show what `make_figure` gives. It is called on another thread."""
        self.make_figure, self._stale = make_figure, True
        self._start()

    def forget_clicks(self) -> None:
        """Let nothing be clicked until the next figure is shown, since the ids in this one mean something else now."""
        self._clicks_are_stale = True

    def nearest(self, point: QPointF, reach_px: float = _REACH_PX) -> int | None:
        """The index of the click target nearest to a point, if one is in reach."""
        clickable = self.clickable
        x, y = clickable.places.T
        squared_px = (x - point.x()) ** 2 + (y - point.y()) ** 2
        if not clickable.places_select or squared_px.min(initial=np.inf) > reach_px**2:
            return None
        return int(squared_px.argmin())

    def region_at(self, point: QPointF) -> ClickRegion | None:
        return next((region for region in self.clickable.regions if region.shape.contains(point)), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        target = self.target
        if self._rendered is not None and self._rendered.target != target:
            self._stale = True
        self._start()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(target.scheme.background))
            if self._rendered is not None:
                painter.drawImage(0, 0, self._rendered.image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw_over(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.drag_px, self._dragging = [event.position()], False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.drag_px:
            return
        step = event.position() - self.drag_px[-1]
        if self._dragging or step.manhattanLength() >= _DRAG_PX:
            self._dragging = True
            self.drag_px.append(event.position())
            self.dragged.emit(step)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self.drag_px:
            return
        if self._dragging:
            self.drag_ended.emit()
        self.drag_px = []
        self.update()
        if not self._dragging:
            self.clicked.emit(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit(event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.wheeled.emit(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.describe(QPointF(event.pos())), wrap=False), self)
            return True
        return super().event(event)

    def _start(self) -> None:
        if not self._stale or self._drawing or not self.isVisible():
            return
        self._stale, self._drawing = False, True
        make_figure, target = self.make_figure, self.target

        def finish(rendered: RenderedFigure) -> None:
            self._rendered, self._drawing = rendered, False
            if make_figure is self.make_figure:
                self._clicks_are_stale = False
            if isValid(self):
                self.setAccessibleName(rendered.figure.title)
                self.update()  # which starts the next picture, if one is due

        self._tasks.start("", lambda _: target.render(make_figure()), finish, dropped=finish)
