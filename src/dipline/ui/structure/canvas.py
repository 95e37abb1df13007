"""The widget that shows a figure, marks the selection on it, and selects from it."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPaintEngine, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from dipline.geometry.arrays import Bools, Floats
from dipline.picks.groupings import DipZone, FractureSet
from dipline.plotting.colours import translucent
from dipline.plotting.figures.drawing import ColourScheme, draw_dots, line_height, pen, polygon
from dipline.plotting.figures.figure import ClickRegion, ClickTargets, StructureFigure, plane_text
from dipline.plotting.figures.render_target import RenderedFigure, RenderTarget
from dipline.plotting.figures.scope import FigureScope, Switches
from dipline.session.session import Change
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import tooltip

_REACH_PX = 7
_DRAG_PX = 5
_MOST_RINGS = 100
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class FigureCanvas(QWidget):
    """A change of selection repaints only the kept picture and the rings on it."""

    chosen_changed = Signal()
    opened = Signal()

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self.chosen: FractureSet | DipZone | None = None
        """The set or zone that was clicked, until the selection moves on."""
        self._trail: list[tuple[float, float]] = []
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.92)
        self.setFont(font)
        self.setMinimumSize(200, 140)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._print: RenderedFigure | None = None
        view_model.changed.connect(self._follow)

    @property
    def target(self) -> RenderTarget:
        return RenderTarget(self.size(), self.devicePixelRatioF(), self.font(), ColourScheme.of(self.palette()))

    @property
    def figure(self) -> StructureFigure:
        return self._print.figure if self._print else StructureFigure("", "")

    @property
    def hits(self) -> ClickTargets:
        return self._print.hits if self._print else ClickTargets()

    def scope(self, switches: Switches) -> FigureScope:
        view_model = self._view_model
        view_m = view_model.viewport.top_m, view_model.viewport.bottom_m
        return FigureScope.of(view_model.session, switches, view_m, view_model.display.remove_dip)

    def show_rendered(self, made: RenderedFigure) -> None:
        self._print = made
        self.setAccessibleName(made.figure.title)
        self.update()

    def choose(self, grouping: FractureSet | DipZone | None) -> None:
        if grouping != self.chosen:
            self.chosen = grouping
            self.chosen_changed.emit()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        target = self.target
        if self._print is None or self._print.target != target:
            self._print = target.render(self.figure)
        with QPainter(self) as painter:
            raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
            if raster and painter.deviceTransform().m11() == target.pixel_ratio:
                painter.drawImage(0, 0, self._print.image)
            else:
                # An export: lines stay lines, at its own resolution.
                self.figure.draw(painter, QRectF(self.rect()), target.ink)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_selection(painter, target.ink)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._trail = [(event.position().x(), event.position().y())]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._trail:
            self._trail.append((event.position().x(), event.position().y()))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self._trail:
            return
        trail, self._trail = np.array(self._trail), []
        adding = bool(event.modifiers() & _ADDING)
        if np.ptp(trail, axis=0).max() < _DRAG_PX:
            self._click(event.position(), adding)
        elif (axis := self.hits.depth_axis) is not None:
            top_m, bottom_m = sorted(axis.depth_at(y) for y in trail[[0, -1], 1])
            if bottom_m > top_m:
                self._view_model.session.select_span(top_m, bottom_m)
        elif self._can_lasso:
            caught = self.hits.ids[encloses(trail, self.hits.places)]
            self._view_model.session.select(np.union1d(caught, self._view_model.session.selected) if adding else caught)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.chosen is not None:
            self.opened.emit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.describe(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def describe(self, at: QPointF) -> str:
        view_model, hits, rows = self._view_model, self.hits, self._view_model.session.rows
        if (nearest := self._nearest(at)) is None:
            region = self._region(at)
            if region is None or region.grouping is None:
                return f"{len(region.ids):,} picks" if region else ""
            own = region.grouping
            name = own.name if isinstance(own, FractureSet) else view_model.span_text(own.top_m, own.bottom_m)
            return f"{name}: {plane_text(own.dip_deg, own.azimuth_deg)}. Double-click to edit."
        if hits.marks:
            mark = hits.marks[nearest]
            return f"{mark.kind.capitalize()}, {view_model.span_text(mark.top_m, mark.bottom_m)}"
        return "".join(
            f"{rows.class_name[row].capitalize()}, {view_model.depth_text(rows.depth_m[row])}"
            for row in np.flatnonzero(rows.id == nearest)
        )

    @property
    def _can_lasso(self) -> bool:
        return self.hits.pointable and not self.hits.marks and len(self.hits.ids) > 0

    def _nearest(self, at: QPointF) -> int | None:
        distance = np.hypot(*(self.hits.places - (at.x(), at.y())).T)
        within = self.hits.pointable and distance.min(initial=np.inf) <= _REACH_PX
        return int(self.hits.ids[distance.argmin()]) if within else None

    def _region(self, at: QPointF) -> ClickRegion | None:
        return next((region for region in self.hits.regions if region.shape.contains(at)), None)

    def _click(self, at: QPointF, adding: bool) -> None:
        session, nearest, region = self._view_model.session, self._nearest(at), self._region(at)
        if nearest is not None and self.hits.marks:
            if (mark := self.hits.marks[nearest]) in session.wall_features:
                session.select(feature=mark)
                self._view_model.viewport.centre_on((mark.top_m + mark.bottom_m) / 2)
        elif nearest is not None and adding:
            session.select(np.setxor1d(session.selected, [nearest]))
        elif nearest is not None:
            session.select([nearest])
            self._view_model.centre_selection()
        elif region is not None:
            session.select(np.union1d(region.ids, session.selected) if adding else region.ids)
            self.choose(region.grouping)
        elif not adding:
            session.select()

    def _follow(self, change: Change) -> None:
        self.choose(None)

    def _draw_selection(self, painter: QPainter, ink: ColourScheme) -> None:
        session, hits, accent = self._view_model.session, self.hits, self.palette().link().color()
        painter.setPen(pen(painter, accent))
        painter.setBrush(translucent(accent, 40))
        for region in hits.regions:
            if self.chosen is not None and region.grouping == self.chosen:
                painter.drawPath(region.shape)
        if (axis := hits.depth_axis) is not None:
            dragged_m = sorted(axis.depth_at(y) for _, y in self._trail[:1] + self._trail[-1:])
            if span_m := dragged_m or session.selected_span_m:
                painter.drawRect(axis.band(*span_m))
        elif len(self._trail) > 2 and self._can_lasso:
            painter.drawPolygon(polygon(np.array(self._trail)))
        selected = [index for index, mark in enumerate(hits.marks) if mark == session.selected_feature]
        places = hits.places[np.isin(hits.ids, selected if hits.marks else session.selected)]
        if len(places) > _MOST_RINGS:
            draw_dots(painter, places, QColor(ink.text), 3)
            return
        painter.setBrush(Qt.BrushStyle.NoBrush)
        radius = line_height(painter) * (0.45 if len(places) < 5 else 0.3)
        for colour, width in ((ink.paper, 4), (ink.text, 2)) if len(places) < 5 else ((ink.text, 1),):
            painter.setPen(pen(painter, colour, width))
            for x, y in places.tolist():
                painter.drawEllipse(QPointF(x, y), radius, radius)


def encloses(outline: Floats, points: Floats) -> Bools:
    """By winding number, so that a lasso drawn on past its start keeps what it went round twice."""
    winding, (x, y) = np.zeros(len(points), int), points.T
    for (x0, y0), (x1, y1) in zip(outline.tolist(), np.roll(outline, -1, 0).tolist(), strict=True):
        crossing = np.flatnonzero((y0 <= y) != (y1 <= y))
        left = x[crossing] < x0 + (y[crossing] - y0) * (x1 - x0) / ((y1 - y0) or 1)
        winding[crossing[left]] += 1 if y1 > y0 else -1
    return winding != 0
