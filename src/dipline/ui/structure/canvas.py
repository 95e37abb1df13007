"""The widget that shows a figure, marks the selection on it, and selects from it."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPaintEngine, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from dipline.geometry.arrays import Bools, Floats
from dipline.picks.groupings import DipZone, FractureSet
from dipline.plotting.colours import ColourScheme, translucent
from dipline.plotting.figures.drawing import draw_dots, line_height, polygon, scaled_pen
from dipline.plotting.figures.figure import ClickRegion, ClickTargets, StructureFigure, plane_text
from dipline.plotting.figures.render_target import RenderedFigure, RenderTarget
from dipline.plotting.figures.scope import FigureScope, Switches
from dipline.session.session import Change
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import tooltip

_REACH_PX = 7
_DRAG_PX = 5
_MOST_BOLD_RINGS = 4
_MOST_RINGS = 100
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class FigureCanvas(QWidget):
    """It keeps the figure as a picture, so a change of selection redraws only the rings over that."""

    chosen_changed = Signal()
    opened = Signal()
    """The chosen set or zone has been double-clicked."""

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self.chosen: FractureSet | DipZone | None = None
        """The set or zone that was clicked, until the selection moves on."""
        self._drag_px: list[tuple[float, float]] = []
        self._rendered: RenderedFigure | None = None
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.92)
        self.setFont(font)
        self.setMinimumSize(200, 140)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        view_model.changed.connect(self._forget_chosen)

    @property
    def target(self) -> RenderTarget:
        return RenderTarget(self.size(), self.devicePixelRatioF(), self.font(), ColourScheme.of(self.palette()))

    @property
    def figure(self) -> StructureFigure:
        return self._rendered.figure if self._rendered else StructureFigure("", "")

    @property
    def clickable(self) -> ClickTargets:
        return self._rendered.clickable if self._rendered else ClickTargets()

    def scope(self, switches: Switches) -> FigureScope:
        """What a figure drawn now with these switches would show."""
        view_model = self._view_model
        view_m = view_model.viewport.top_m, view_model.viewport.bottom_m
        return FigureScope(view_model.snapshot(), switches, view_m, view_model.removes_dip)

    def show_rendered(self, rendered: RenderedFigure) -> None:
        self._rendered = rendered
        self.setAccessibleName(rendered.figure.title)
        self.update()

    def choose(self, grouping: FractureSet | DipZone | None) -> None:
        if grouping != self.chosen:
            self.chosen = grouping
            self.chosen_changed.emit()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        target = self.target
        if self._rendered is None or self._rendered.target != target:
            self._rendered = target.render(self.figure)
        with QPainter(self) as painter:
            raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
            if raster and painter.deviceTransform().m11() == target.pixel_ratio:
                painter.drawImage(0, 0, self._rendered.image)
            else:
                # An export: lines stay lines, at its own resolution.
                self.figure.draw(painter, QRectF(self.rect()), target.scheme)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_selected_areas(painter)
            _draw_rings(painter, self._selected_places(), target.scheme)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._drag_px = [(event.position().x(), event.position().y())]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag_px:
            self._drag_px.append((event.position().x(), event.position().y()))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self._drag_px:
            return
        session, clickable = self._view_model.session, self.clickable
        drag_px, span_m = np.array(self._drag_px), self._dragged_span_m
        self._drag_px = []
        adding = bool(event.modifiers() & _ADDING)
        if np.ptp(drag_px, axis=0).max() < _DRAG_PX:
            self._click(event.position(), adding)
        elif span_m is not None:
            top_m, bottom_m = span_m
            if bottom_m > top_m:
                session.select_span(top_m, bottom_m)
        elif self._can_lasso:
            caught = clickable.ids[encloses(drag_px, clickable.places)]
            session.select(np.union1d(caught, session.selected) if adding else caught)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.chosen is not None:
            self.opened.emit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.describe(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def describe(self, point: QPointF) -> str:
        """The tooltip for what lies at a point, or ""."""
        view_model, nearest = self._view_model, self._nearest_id(point)
        if nearest is None:
            region = self._region_at(point)
            return "" if region is None else self._describe_region(region)
        if self.clickable.features:
            feature = self.clickable.features[nearest]
            return f"{feature.kind.capitalize()}, {view_model.span_text(feature.top_m, feature.bottom_m)}"
        rows = view_model.session.rows
        picks = rows.where(rows.id == nearest)
        if not len(picks):  # deleted since the figure was drawn
            return ""
        return f"{picks.class_name[0].capitalize()}, {view_model.depth_text(picks.depth_m[0])}"

    def _describe_region(self, region: ClickRegion) -> str:
        grouping = region.grouping
        if grouping is None:
            return f"{len(region.ids):,} picks"
        if isinstance(grouping, FractureSet):
            name = grouping.name
        else:
            name = self._view_model.span_text(grouping.top_m, grouping.bottom_m)
        return f"{name}: {plane_text(grouping.dip_deg, grouping.azimuth_deg)}. Double-click to edit."

    @property
    def _can_lasso(self) -> bool:
        clickable = self.clickable
        return clickable.places_select and not clickable.features and len(clickable.ids) > 0

    @property
    def _dragged_span_m(self) -> tuple[float, float] | None:
        """The depths between the ends of the drag, if there is one and the figure has a depth axis."""
        axis = self.clickable.depth_axis
        if axis is None or not self._drag_px:
            return None
        (_, from_px), (_, to_px) = self._drag_px[0], self._drag_px[-1]
        return axis.depth_at(min(from_px, to_px)), axis.depth_at(max(from_px, to_px))

    def _nearest_id(self, point: QPointF) -> int | None:
        clickable = self.clickable
        distance_px = np.linalg.norm(clickable.places - (point.x(), point.y()), axis=1)
        if not clickable.places_select or distance_px.min(initial=np.inf) > _REACH_PX:
            return None
        return int(clickable.ids[distance_px.argmin()])

    def _region_at(self, point: QPointF) -> ClickRegion | None:
        return next((region for region in self.clickable.regions if region.shape.contains(point)), None)

    def _click(self, point: QPointF, adding: bool) -> None:
        session, nearest, region = self._view_model.session, self._nearest_id(point), self._region_at(point)
        if nearest is not None and self.clickable.features:
            feature = self.clickable.features[nearest]
            if feature in session.wall_features:
                session.select(feature=feature)
                self._view_model.viewport.centre_on((feature.top_m + feature.bottom_m) / 2)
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

    def _forget_chosen(self, change: Change) -> None:
        self.choose(None)

    def _draw_selected_areas(self, painter: QPainter) -> None:
        """Tint the chosen set or zone, and the selected depths or the lasso."""
        clickable, accent = self.clickable, self.palette().link().color()
        painter.setPen(scaled_pen(painter, accent))
        painter.setBrush(translucent(accent, 40))
        for region in clickable.regions:
            if self.chosen is not None and region.grouping == self.chosen:
                painter.drawPath(region.shape)
        if clickable.depth_axis is not None:
            if span_m := self._dragged_span_m or self._view_model.session.selected_span_m:
                painter.drawRect(clickable.depth_axis.band(*span_m))
        elif len(self._drag_px) > 2 and self._can_lasso:
            painter.drawPolygon(polygon(np.array(self._drag_px)))

    def _selected_places(self) -> Floats:
        session, clickable = self._view_model.session, self.clickable
        ids = session.selected
        if clickable.features:
            ids = np.flatnonzero([feature == session.selected_feature for feature in clickable.features])
        return clickable.places[np.isin(clickable.ids, ids)]


def _draw_rings(painter: QPainter, places: Floats, scheme: ColourScheme) -> None:
    """Ring the places: boldly if they are few, and with dots in place of rings if they are very many."""
    if len(places) > _MOST_RINGS:
        draw_dots(painter, places, QColor(scheme.text), 3)
        return
    radius, pens = 0.3 * line_height(painter), [scaled_pen(painter, scheme.text)]
    if len(places) <= _MOST_BOLD_RINGS:
        radius = 0.45 * line_height(painter)
        pens = [scaled_pen(painter, scheme.background, 4), scaled_pen(painter, scheme.text, 2)]
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in pens:
        painter.setPen(pen)
        for x, y in places.tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)


def encloses(outline: Floats, points: Floats) -> Bools:
    """Which points an outline goes round. By winding number, so that a lasso keeps what it went round twice."""
    x, y = points.T
    winding = np.zeros(len(points), int)
    for (x0, y0), (x1, y1) in zip(outline.tolist(), np.roll(outline, -1, 0).tolist(), strict=True):
        if y0 == y1:
            continue
        level = np.flatnonzero((y0 <= y) != (y1 <= y))
        edge_x = x0 + (y[level] - y0) * (x1 - x0) / (y1 - y0)
        winding[level[x[level] < edge_x]] += 1 if y1 > y0 else -1
    return winding != 0
