"""The widget that shows the plan of collars and hole paths."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QVBoxLayout

from dipline.plotting.holes.plan import PlanOptions, PlanTargets, plan_figure
from dipline.progress import Progress
from dipline.structure.pooled.plan import CollarPlan
from dipline.ui.holes.view import HolesView, offer_grids, tick_box
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import DropDown, label, row

_ZOOM_PER_NOTCH = 1.25
_ZOOM_RANGE = (0.25, 2000.0)
_REACH_PX = 16


class HolesPlan(HolesView):
    """A click on a collar or a rose sends `hole_chosen`."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(tasks, "plan")
        self.options = PlanOptions()
        self._plan: CollarPlan | None = None
        self.grid = DropDown(chosen=lambda _: self._work_again())
        self.grid.hide()
        ticks = [
            tick_box("Roses", True, lambda on: self.change(roses=on)),
            tick_box("Stress", True, lambda on: self.change(stress=on), "SHmax from breakouts and induced fractures"),
            tick_box("Names", True, lambda on: self.change(names=on)),
        ]
        fit = self._button("Fit", lambda: self.change(zoom=1.0, shift_m=(0.0, 0.0)))
        hint = label("Scroll to zoom, drag to move, click a hole to open it.", quiet=True)
        layout = QVBoxLayout(self)
        layout.addLayout(row(self.grid, *ticks, fit, hint, None, self.picture_button))
        layout.addWidget(self.canvas, 1)
        self.canvas.describe = self._describe
        self.canvas.clicked.connect(self._click)
        self.canvas.dragged.connect(self._drag)
        self.canvas.wheeled.connect(self._zoom)

    def change(self, **options: Any) -> None:
        """Draw again with other `PlanOptions`."""
        self.options = replace(self.options, **options)
        if self._plan is not None:
            self.canvas.show_figure(partial(plan_figure, self._plan, self.options))

    def _job(self) -> Callable[[Progress], CollarPlan]:
        return partial(CollarPlan.of, self._wells, self.grid.value)

    def _clear(self) -> None:
        self._plan = None

    def _show(self, result: CollarPlan) -> None:
        if self._plan is not None and self._plan.grid != result.grid:
            self.options = replace(self.options, zoom=1.0, shift_m=(0.0, 0.0))
        self._plan = result
        offer_grids(self.grid, result.grids, result.grid)
        self.change()

    def _hole_at(self, point: QPointF) -> int | None:
        nearest = self.canvas.nearest(point, _REACH_PX)
        return None if nearest is None else int(self.canvas.clickable.ids[nearest])

    def _describe(self, point: QPointF) -> str:
        well_index = self._hole_at(point)
        for hole in self._plan.holes if self._plan else ():
            if hole.well_index == well_index:
                east_m, north_m = hole.collar_m
                stress = f", SHmax {round(hole.shmax_deg) % 180:03d}°" if hole.shmax_deg >= 0 else ""
                return f"{hole.name}: {east_m:.1f} E, {north_m:.1f} N, {hole.fractures:,} fractures{stress}"
        return ""

    def _click(self, point: QPointF) -> None:
        if (well_index := self._hole_at(point)) is not None:
            self.hole_chosen.emit(well_index)

    def _shifted_m(self, right_px: float, down_px: float) -> tuple[float, float]:
        """The view's shift once it has moved so far across the screen."""
        east_m, north_m = self.options.shift_m
        targets = self.canvas.clickable
        if not isinstance(targets, PlanTargets):
            return east_m, north_m
        px_per_m = targets.fitted_px_per_m * self.options.zoom
        return east_m + right_px / px_per_m, north_m - down_px / px_per_m

    def _drag(self, step: QPointF) -> None:
        self.change(shift_m=self._shifted_m(-step.x(), -step.y()))

    def _zoom(self, event: QWheelEvent) -> None:
        """Zoom so that the place under the mouse stays there."""
        targets = self.canvas.clickable
        if not isinstance(targets, PlanTargets) or targets.frame is None:
            return
        least, most = _ZOOM_RANGE
        zoom = min(max(self.options.zoom * _ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), least), most)
        step = (event.position() - targets.frame.center()) * (1 - self.options.zoom / zoom)
        self.change(zoom=zoom, shift_m=self._shifted_m(step.x(), step.y()))
