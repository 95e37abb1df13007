"""The widget that shows one stereonet of several holes, and edits their sets."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QKeySequence, QPainter, QPolygonF
from PySide6.QtWidgets import QMenu, QToolButton, QVBoxLayout

from dipline.errors import DiplineError
from dipline.files import check_writable
from dipline.formats.tables.export_sets import write_pooled_sets
from dipline.geometry.arrays import Floats
from dipline.picks.groupings import FractureSet
from dipline.picks.interpreted_well import InterpretedWell, common_unit
from dipline.plotting.colours import translucent
from dipline.plotting.figures.drawing import scaled_pen
from dipline.plotting.figures.figure import plane_text
from dipline.plotting.holes.series import hole_colour
from dipline.plotting.holes.stereonet import NetOptions, pooled_net_figure
from dipline.progress import Progress
from dipline.structure.clusters import Cluster
from dipline.structure.new_sets import check_room_for_set, next_set, set_round, with_clusters
from dipline.structure.pooled.norths import NorthChoice
from dipline.structure.pooled.planes import PooledPlanes
from dipline.structure.pooled.selection import PooledSelection
from dipline.structure.pooled.sets import PooledSet, sets_across_holes, sets_by_hole, suggest_pooled_clusters
from dipline.ui.holes.dialogs import choose_north, show_sets_by_hole
from dipline.ui.holes.tick_list import ColourKeyList, TickEntry
from dipline.ui.holes.view import HolesView, tick_box
from dipline.ui.structure.canvas import encloses
from dipline.ui.structure.grouping import set_from_form
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import DropDown, ask, label, row, warn

_LAYERS = {
    "poles": "Poles",
    "contours": "Density contours",
    "sets": "Cones and means of sets",
    "holes": "Holes and blind zone",
    "equal_angle": "Equal-angle projection",
}
_MOST_LASSO_POINTS = 100


class HolesStereonet(HolesView):
    """A click on a pole sends `pick_chosen`. Drawing round poles makes a set."""

    sets_changed = Signal(object)
    """All the sets, as a tuple, after the user has changed them."""
    north_changed = Signal(object)
    """The user's new `NorthChoice`."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(tasks, "stereonet")
        self.sets: tuple[FractureSet, ...] = ()
        self.options = NetOptions()
        self.selection: PooledSelection | None = None
        self.chosen_set: FractureSet | None = None
        self._north = NorthChoice()
        self._earlier_sets: list[tuple[FractureSet, ...]] = []
        self.holes, self.classes = ColourKeyList("Holes"), ColourKeyList("Classes")
        colourings = [(f"Colour by {name}", name) for name in ("hole", "class", "set")]
        self.colour_by = DropDown(colourings, lambda name: self.change(colour_by=name))
        tip = "Weight contours and roses by how well all the ticked holes could meet each plane"
        self.corrected = tick_box("Correct bias", True, lambda on: self.change(corrected=on), tip)
        tip = "Take every logged depth as fully picked. There is then no spacing."
        self.unreviewed_too = tick_box("Count unreviewed", False, lambda _: self._work_again(), tip)
        runs = {
            "Norths…": self._choose_north,
            "Suggest": self._suggest,
            "Add…": self._add,
            "Edit…": self._edit,
            "Remove": self._remove,
            "Undo": self._undo,
            "By hole…": self._show_by_hole,
            "Save table…": self._choose_table,
        }
        self.buttons = {title: self._button(title, run) for title, run in runs.items()}
        self.buttons["Undo"].setShortcut(QKeySequence.StandardKey.Undo)
        self.buttons["Undo"].setToolTip("Take back the last change to the sets")
        self._lay_out()
        self.holes.changed.connect(self._filter)
        self.classes.changed.connect(self._filter)
        self.canvas.describe, self.canvas.draw_over = self._describe, self._draw_over
        self.canvas.clicked.connect(self._click)
        self.canvas.double_clicked.connect(self._double_click)
        self.canvas.dragged.connect(lambda _: self.canvas.update())
        self.canvas.drag_ended.connect(self._lasso)
        self.change()

    def set_wells(self, wells: Sequence[InterpretedWell], sets: tuple[FractureSet, ...] = ()) -> None:
        super().set_wells(wells)
        self.sets = tuple(sets)
        self.change()

    def set_north(self, choice: NorthChoice) -> None:
        """Pool in this north, with these angles for the others."""
        if choice != self._north:
            self._north = choice
            self._work_again()

    def change(self, **options: Any) -> None:
        """Draw again with other `NetOptions`."""
        self.options = replace(self.options, **options)
        self.colour_by.value = self.options.colour_by
        if self.chosen_set not in self.sets:
            self.chosen_set = None
        self._enable_buttons()
        if self.selection is not None:
            self.canvas.show_figure(partial(pooled_net_figure, self.selection, self.sets, self.options))

    def save_table(self, path: Path) -> None:
        """Start to save the sets of the ticked holes and classes, together and by hole, as CSV or a workbook."""
        selection, sets = self._ready_selection(), self.sets

        def write(progress: Progress) -> None:
            check_writable(path, self.inputs())
            write_pooled_sets(path, selection, sets, progress)

        self._tasks.start(f"Writing {path.name}", write, lambda _: self.said.emit(f"Saved the sets as {path}."))

    def _lay_out(self) -> None:
        layers = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        layers.setText("Show  ")
        layers.setMenu(QMenu(self))
        for name, title in _LAYERS.items():
            action = layers.menu().addAction(title)
            action.setCheckable(True)
            action.setChecked(getattr(self.options, name))
            action.triggered.connect(lambda ticked, name=name: self.change(**{name: ticked}))
        norths, *for_sets, save_table = self.buttons.values()
        lists = QVBoxLayout()
        for ticks, stretch in ((self.holes, 3), (self.classes, 1)):
            ticks.setFixedWidth(13 * self.fontMetrics().height())
            lists.addWidget(ticks, stretch)
        right = QVBoxLayout()
        right.addLayout(
            row(self.colour_by, self.corrected, self.unreviewed_too, layers, norths, None, self.picture_button)
        )
        right.addWidget(self.canvas, 1)
        hint = label("Draw round poles to make a set. Click a pole to open its pick.", quiet=True)
        hint.setMinimumWidth(1)
        right.addLayout(row(label("Sets", bold=True), *for_sets, hint, save_table, grow=len(for_sets) + 1))
        self.setLayout(row(lists, right, grow=1))

    def _enable_buttons(self) -> None:
        needs = {
            "Edit…": self.chosen_set,
            "Remove": self.chosen_set,
            "Undo": self._earlier_sets,
            "By hole…": self.sets,
            "Save table…": self.sets,
        }
        for title, each in self.buttons.items():
            each.setEnabled(self.selection is not None and bool(needs.get(title, True)))

    def _job(self) -> Callable[[Progress], PooledPlanes]:
        return partial(PooledPlanes.of, self._wells, self._north, self.unreviewed_too.isChecked())

    def _clear(self) -> None:
        self.selection = None

    def _show(self, result: PooledPlanes) -> None:
        holes = enumerate(result.holes)
        self.holes.fill([TickEntry(hole.well.name, hole_colour(index), hole.problem) for index, hole in holes])
        self.classes.fill([TickEntry(each.name, each.colour) for each in result.classes], result.usual_classes)
        self.canvas.forget_clicks()
        self.selection = PooledSelection(result)
        self._filter()

    def _filter(self) -> None:
        if self.selection is not None:
            pool = self.selection.pool
            names = frozenset(pool.classes[number].name for number in self.classes.ticked_rows)
            self.selection = PooledSelection(pool, self.holes.ticked_rows, names)
            self.change()

    def _ready_selection(self) -> PooledSelection:
        if self.selection is None:
            raise DiplineError("The holes are still being pooled. Try again in a moment.")
        return self.selection

    def _choose_north(self) -> None:
        if (choice := choose_north(self, self._ready_selection().pool)) is not None:
            self.set_north(choice)
            self.north_changed.emit(choice)

    def _change_sets(self, sets: tuple[FractureSet, ...]) -> None:
        if sets != self.sets:
            self._earlier_sets.append(self.sets)
            self._take_sets(sets)

    def _undo(self) -> None:
        self._take_sets(self._earlier_sets.pop())

    def _take_sets(self, sets: tuple[FractureSet, ...]) -> None:
        had_none, self.sets = not self.sets, sets
        self.change(colour_by="set" if had_none else self.options.colour_by)
        self.sets_changed.emit(sets)

    def _suggest(self) -> None:
        def add(clusters: list[Cluster]) -> None:
            sets = with_clusters(self.sets, clusters)
            if sets == self.sets:
                subject = "No further cluster" if clusters else "No cluster"
                warn(self, f"{subject} stands out among the counted fractures of the ticked holes and classes.")
            self._change_sets(sets)

        check_room_for_set(self.sets)
        self._tasks.start("Looking for fracture sets", partial(suggest_pooled_clusters, self._ready_selection()), add)

    def _add(self) -> None:
        check_room_for_set(self.sets)
        self._edit_set(next_set(self.sets, Cluster(45.0, 0.0, 20.0)))

    def _edit(self) -> None:
        if self.chosen_set is not None:
            self._edit_set(self.chosen_set)

    def _edit_set(self, old: FractureSet) -> None:
        """Let the user change a set, which may be a new one."""
        if (new := set_from_form(self, self.sets, old)) is not None:
            self.chosen_set = new
            changed = tuple(new if each == old else each for each in self.sets)
            self._change_sets(changed if old in self.sets else (*self.sets, new))

    def _remove(self) -> None:
        if (chosen := self.chosen_set) and ask(self, f"Remove the set {chosen.name}?", "Remove", risky=True):
            self._change_sets(tuple(each for each in self.sets if each != chosen))

    def _lasso(self) -> None:
        clickable, drag_px = self.canvas.clickable, self.canvas.drag_px
        if self.selection is None or not len(clickable.ids):
            return
        pool, step = self.selection.pool, 1 + len(drag_px) // _MOST_LASSO_POINTS
        outline = np.array([(point.x(), point.y()) for point in drag_px[::step]])

        def caught_poles(_: Progress) -> Floats:
            rows = clickable.ids[encloses(outline, clickable.places)]
            return pool.poles[rows[pool.is_fracture[rows]]]

        def offer(poles: Floats) -> None:
            if len(poles):
                check_room_for_set(self.sets)
                self._edit_set(set_round(self.sets, poles))

        self._tasks.start("", caught_poles, offer)

    def _show_by_hole(self) -> None:
        selection, sets = self._ready_selection(), self.sets

        def work(progress: Progress) -> tuple[list[PooledSet], list[PooledSet]]:
            return sets_across_holes(selection, sets), sets_by_hole(selection, sets, progress)

        unit = common_unit(self._wells)
        self._tasks.start(
            "Working out the sets by hole", work, lambda rows: show_sets_by_hole(self, rows[0], rows[1], unit)
        )

    def _choose_table(self) -> None:
        if path := self._choose_output("Save the table of sets", "sets.csv", "Tables (*.csv *.xlsx)"):
            self.save_table(path)

    def _pick_at(self, point: QPointF) -> tuple[int, int] | None:
        if self.selection is None or (nearest := self.canvas.nearest(point)) is None:
            return None
        pool, pool_row = self.selection.pool, self.canvas.clickable.ids[nearest]
        return int(pool.well_index[pool_row]), int(pool.pick_id[pool_row])

    def _set_at(self, point: QPointF) -> FractureSet | None:
        region = self.canvas.region_at(point)
        return next((each for each in self.sets if region is not None and each == region.grouping), None)

    def _describe(self, point: QPointF) -> str:
        if pick := self._pick_at(point):
            return self._pick_text(*pick)
        if one := self._set_at(point):
            centre = plane_text(one.dip_deg, one.azimuth_deg)
            return f"{one.name}: within {one.cone_deg:g}° of {centre}. Double-click to edit."
        return ""

    def _click(self, point: QPointF) -> None:
        self.chosen_set = self._set_at(point)
        self._enable_buttons()
        if pick := self._pick_at(point):
            self.pick_chosen.emit(*pick)

    def _double_click(self, point: QPointF) -> None:
        if one := self._set_at(point):
            self._edit_set(one)

    def _draw_over(self, painter: QPainter) -> None:
        """Tint the chosen set's row, and the lasso."""
        accent = self.palette().link().color()
        painter.setPen(scaled_pen(painter, accent))
        painter.setBrush(translucent(accent, 40))
        for region in self.canvas.clickable.regions:
            if region.grouping == self.chosen_set:
                painter.drawPath(region.shape)
        painter.drawPolygon(QPolygonF(self.canvas.drag_px))
