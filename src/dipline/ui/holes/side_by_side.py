"""The widget that shows holes side by side."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QScrollBar, QVBoxLayout

from dipline.plotting.holes.side_by_side import AXIS_WIDTH_IN_LINES, ColumnsView, ColumnTargets, HoleColumns
from dipline.progress import Progress
from dipline.structure.pooled.levels import LevelledHoles
from dipline.ui.holes.view import HolesView, offer_grids
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import DropDown, label, row

_ZOOM_PER_NOTCH = 1.3
_SCROLL_PER_NOTCH = 0.12
_SHORTEST_VIEW_M = 1.0
_BAR_STEPS_PER_M = 100


class HolesSideBySide(HolesView):
    """A click on a tadpole sends `pick_chosen`, and one on a hole's name sends `hole_chosen`."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(tasks, "holes-side-by-side")
        self._drawing: HoleColumns | None = None
        self._levels_m: tuple[float, float] | None = None
        """The top and bottom of the view, or None while it holds everything."""
        self._columns_owed = 0.0
        self.axis = DropDown([("Measured depth", "depth"), ("Elevation", "elevation")], self._change_axis)
        orders = [("By name", "name"), ("West to east", "easting"), ("South to north", "northing")]
        self.order = DropDown(orders, lambda _: self._work_again())
        self.grid = DropDown(chosen=self._change_axis)
        self.grid.hide()
        # A column's least width, in lines of text.
        widths = [("Wide", 11.0), ("Narrow", 6.5), ("Every hole", 0.0)]
        self.column_width = DropDown(widths, lambda _: self._redraw())
        self.across = QScrollBar(Qt.Orientation.Horizontal)
        self.down = QScrollBar(Qt.Orientation.Vertical)
        self.across.valueChanged.connect(self._redraw)
        self.down.valueChanged.connect(self._follow_bar)
        self._lay_out()
        self.canvas.describe = self._describe
        self.canvas.clicked.connect(self._click)
        self.canvas.double_clicked.connect(self._fit_hole)
        self.canvas.dragged.connect(self._drag)
        self.canvas.wheeled.connect(self._wheel)

    @property
    def view(self) -> ColumnsView:
        """The holes and the levels that are on show."""
        if self._drawing is None:
            return ColumnsView(0, 0, 0.0, 1.0)
        shown, line = len(self._drawing.levelled.holes), self.canvas.fontMetrics().height()
        if self.column_width.value:
            room = self.canvas.width() / line - AXIS_WIDTH_IN_LINES
            shown = min(shown, max(int(room / self.column_width.value), 1))
        first = min(self.across.value(), len(self._drawing.levelled.holes) - shown)
        return ColumnsView(first, shown, *(self._levels_m or self._drawing.levelled.span_m))

    def show_levels(self, top_m: float, bottom_m: float) -> None:
        """Show these measured depths, or these elevations with their signs changed, as far as the holes reach."""
        if self._drawing is None:
            return
        highest_m, lowest_m = self._drawing.levelled.span_m
        length_m = min(max(bottom_m - top_m, _SHORTEST_VIEW_M), lowest_m - highest_m)
        top_m = min(max(top_m, highest_m), lowest_m - length_m)
        self._levels_m = top_m, top_m + length_m
        self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def _lay_out(self) -> None:
        zooms = [
            self._button("Zoom in", partial(self._zoom, 2, 0.5)),
            self._button("Zoom out", partial(self._zoom, 0.5, 0.5)),
            self._button("Fit", partial(self.show_levels, -1e9, 1e9)),
        ]
        hint = label("Double-click a column to fit it. Click a tadpole or a name to open it.", quiet=True)
        hint.setMinimumWidth(1)
        layout = QVBoxLayout(self)
        controls = (self.axis, self.grid, self.order, self.column_width, *zooms)
        layout.addLayout(row(*controls, hint, self.picture_button, grow=len(controls)))
        scrolled = QGridLayout()
        scrolled.setSpacing(0)
        scrolled.addWidget(self.canvas, 0, 0)
        scrolled.addWidget(self.down, 0, 1)
        scrolled.addWidget(self.across, 1, 0)
        layout.addLayout(scrolled, 1)

    def _job(self) -> Callable[[Progress], LevelledHoles]:
        return partial(LevelledHoles.of, self._wells, self.axis.value, self.order.value, self.grid.value)

    def _clear(self) -> None:
        self._drawing = None

    def _show(self, result: LevelledHoles) -> None:
        self._drawing = HoleColumns(result)
        offer_grids(self.grid, result.grids, result.grid)
        if self._levels_m is None:
            self._redraw()
        else:
            self.show_levels(*self._levels_m)

    def _change_axis(self, _: object) -> None:
        self._drawing, self._levels_m = None, None
        self._work_again()

    def _redraw(self) -> None:
        if self._drawing is None:
            return
        view, (highest_m, lowest_m) = self.view, self._drawing.levelled.span_m
        _set_bar(self.across, view.first, view.shown, len(self._drawing.levelled.holes), 1)
        place, page, whole = (
            round(length_m * _BAR_STEPS_PER_M)
            for length_m in (view.top_m - highest_m, view.bottom_m - view.top_m, lowest_m - highest_m)
        )
        _set_bar(self.down, place, page, whole, page // 10)
        self.canvas.show_figure(partial(self._drawing.figure, view))

    def _follow_bar(self, place: int) -> None:
        if self._drawing is not None:
            self._scroll(self._drawing.levelled.span_m[0] + place / _BAR_STEPS_PER_M - self.view.top_m)

    def _scroll(self, down_m: float) -> None:
        view = self.view
        self.show_levels(view.top_m + down_m, view.bottom_m + down_m)

    def _zoom(self, factor: float, fixed_share: float) -> None:
        """Zoom about the level that lies this share of the way down the view."""
        view = self.view
        length_m = view.bottom_m - view.top_m
        new_length_m = max(length_m / factor, _SHORTEST_VIEW_M)
        top_m = view.top_m + fixed_share * (length_m - new_length_m)
        self.show_levels(top_m, top_m + new_length_m)

    def _fit_hole(self, point: QPointF) -> None:
        """Show just the levels of the hole whose column holds a point."""
        if self._drawing is not None and (region := self.canvas.region_at(point)) is not None:
            [hole] = (each for each in self._drawing.levelled.holes if each.well_index == region.ids[0])
            self.show_levels(float(hole.level_m.min()), float(hole.level_m.max()))

    def _share_down(self, y_px: float) -> float:
        """How far down the view a height on the canvas lies, from 0 at its top to 1 at its bottom."""
        targets = self.canvas.clickable
        if not isinstance(targets, ColumnTargets) or targets.body is None:
            return 0.5
        return (y_px - targets.body.top()) / targets.body.height()

    def _wheel(self, event: QWheelEvent) -> None:
        right, up, view = event.angleDelta().x() / 120, event.angleDelta().y() / 120, self.view
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom(_ZOOM_PER_NOTCH**up, self._share_down(event.position().y()))
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(right) > abs(up):
            self._move_across(-(right or up))
        else:
            self._scroll(-up * _SCROLL_PER_NOTCH * (view.bottom_m - view.top_m))

    def _drag(self, step: QPointF) -> None:
        view = self.view
        self._scroll((self._share_down(0) - self._share_down(step.y())) * (view.bottom_m - view.top_m))
        self._move_across(-step.x() * view.shown / self.canvas.width())

    def _move_across(self, columns: float) -> None:
        """Move by whole columns, and keep the rest for the next move."""
        self._columns_owed += columns
        whole = int(self._columns_owed)
        self._columns_owed -= whole
        self.across.setValue(self.across.value() + whole)

    def _pick_at(self, point: QPointF) -> tuple[int, int] | None:
        if (nearest := self.canvas.nearest(point)) is None:
            return None
        well_index, pick_id = self.canvas.clickable.ids[nearest].tolist()
        return well_index, pick_id

    def _describe(self, point: QPointF) -> str:
        if pick := self._pick_at(point):
            return self._pick_text(*pick)
        region = self.canvas.region_at(point)
        return "" if region is None else self._wells[region.ids[0]].name

    def _click(self, point: QPointF) -> None:
        if pick := self._pick_at(point):
            self.pick_chosen.emit(*pick)
        elif (region := self.canvas.region_at(point)) and self._share_down(point.y()) < 0:
            self.hole_chosen.emit(int(region.ids[0]))


def _set_bar(bar: QScrollBar, place: int, page: int, whole: int, step: int) -> None:
    bar.blockSignals(True)
    bar.setRange(0, max(whole - page, 0))
    bar.setPageStep(page)
    bar.setSingleStep(max(step, 1))
    bar.setValue(place)
    bar.blockSignals(False)
