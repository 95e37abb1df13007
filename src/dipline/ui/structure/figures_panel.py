"""The panel that lists the figures by interval, and chooses what they are of."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QMenu, QTableView, QToolButton, QVBoxLayout, QWidget

from dipline.formats.tables.export_intervals import IntervalChoice
from dipline.geometry.arrays import Floats
from dipline.plotting.snapshot import WellSnapshot
from dipline.session.session import Change
from dipline.structure.counting import names_of_class
from dipline.structure.interval_figures import (
    COARSEST_FOR_RQD_M,
    INTACT_M,
    USUAL_LENGTH_M,
    IntervalFigures,
    interval_figures,
)
from dipline.ui.structure.figures_table import FiguresModel
from dipline.ui.tasks import Task
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import DropDown, button, label, menu_text, row
from dipline.units import format_length, parse_length_m

_PAUSE_MS = 150
_LENGTHS = {"m": ("0.5", "1", "1.5", "2", "3", "5", "10", "25", "50"), "ft": ("1", "2", "5", "10", "20", "50", "100")}


class _Result(NamedTuple):
    columns: dict[str, Floats]
    summary: str


def interval_choice(view_model: WellViewModel) -> IntervalChoice:
    """What the panel shows, less any class or set that the project no longer has."""
    stored, session = view_model.display.figures, view_model.session
    classes = tuple(name for name in stored.get("classes", ()) if names_of_class(name, session.classes))
    set_names = [each.name for each in session.interpretation.sets]
    set_name = stored["set_name"] if stored.get("set_name") in set_names else ""
    return IntervalChoice(stored.get("length_m") or USUAL_LENGTH_M[session.geometry.depth_unit], classes, set_name)


class FiguresPanel(QWidget):
    """`run` runs an action of `dipline.ui.actions` by its name. The figures are worked out only while it is seen."""

    def __init__(self, view_model: WellViewModel, run: Callable[[str], None]) -> None:
        super().__init__()
        self._view_model = view_model
        self.length = DropDown(chosen=lambda length_m: self.choose(length_m=length_m))
        self.length.setToolTip("The length of an interval")
        self.classes = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.classes.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.classes.setMenu(QMenu(self))
        self.classes.menu().aboutToShow.connect(self._list_classes)
        self.sets = DropDown(chosen=lambda name: self.choose(set_name=name)).narrow(6)
        self.model = FiguresModel(self)
        self.table = QTableView()
        self._set_up_table()
        self.summary = label(wrap=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(4)
        export = button("Export…", lambda: run("export_intervals"))
        layout.addLayout(row(self.length, self.classes, self.sets, None, export))
        layout.addWidget(self.table, 1)
        layout.addWidget(self.summary)

        self._task: Task | None = None
        self._stale = True
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._start)
        view_model.changed.connect(self._on_change)
        self._show_controls()

    @property
    def settled(self) -> bool:
        return not self._stale and self._task is None

    def choose(self, **values: Any) -> None:
        """Change `length_m`, `classes` or `set_name`."""
        self._view_model.change_display(figures=self._view_model.display.figures | values)
        self._show_controls()
        self._outdate(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        """A dock that comes out from behind another tab gets no show event, but it is painted."""
        if self._stale and not self._timer.isActive():
            self._timer.start(0)

    def _set_up_table(self) -> None:
        table = self.table
        table.setModel(self.model)
        table.setAccessibleName("Figures by interval")
        table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        table.setAlternatingRowColors(True)
        table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 4)
        table.verticalHeader().setResizeContentsPrecision(0)
        table.horizontalHeader().setDefaultSectionSize(table.fontMetrics().horizontalAdvance("Spacing") + 10)
        table.setColumnWidth(0, table.fontMetrics().horizontalAdvance("Reviewed") + 10)
        table.horizontalHeader().setHighlightSections(False)
        table.clicked.connect(self._go_to)

    def _show_controls(self) -> None:
        session, choice = self._view_model.session, interval_choice(self._view_model)
        unit = session.geometry.depth_unit
        lengths_m = sorted({round(parse_length_m(text, unit), 9) for text in _LENGTHS[unit]} | {choice.length_m})
        self.length.set_items((format_length(length_m, unit), length_m) for length_m in lengths_m)
        self.length.value = choice.length_m
        count = len(choice.classes)
        self.classes.setText({0: "All fractures  ", 1: "1 class  "}.get(count, f"{count} classes  "))
        self.sets.set_items([("All sets", ""), *((each.name, each.name) for each in session.interpretation.sets)])
        self.sets.value = choice.set_name
        self.sets.setVisible(bool(session.interpretation.sets))

    def _list_classes(self) -> None:
        menu, chosen = self.classes.menu(), interval_choice(self._view_model).classes
        menu.clear()
        entries: dict[str, tuple[bool, list[str]]] = {"All natural fractures": (not chosen, [])}
        for name in (each.name for each in self._view_model.session.classes):
            others = [each for each in chosen if each != name]
            entries[name] = (name in chosen, others if name in chosen else [*others, name])
        for title, (ticked, classes) in entries.items():
            action = menu.addAction(menu_text(title))
            action.setCheckable(True)
            action.setChecked(ticked)
            action.triggered.connect(lambda _, classes=classes: self.choose(classes=classes))
        menu.insertSeparator(menu.actions()[1])

    def _go_to(self, index: QModelIndex) -> None:
        top_m, bottom_m = self.model.span_m(index.row())
        self._view_model.viewport.centre_on((top_m + bottom_m) / 2)

    def _on_change(self, change: Change) -> None:
        if Change.SETUP in change:
            self._show_controls()
        if change & (Change.PICKS | Change.SETUP):
            self._outdate(_PAUSE_MS)

    def _outdate(self, wait_ms: int) -> None:
        self._stale = True
        if not self.visibleRegion().isEmpty():
            self._timer.start(wait_ms)

    def _start(self) -> None:
        if self._stale and (self._task is None or self._task.cancelled):
            self._stale = False
            well, choice = self._view_model.snapshot(), interval_choice(self._view_model)
            self._task = self._view_model.tasks.start("", lambda _: _work_out(well, choice), self._finish)

    def _finish(self, result: _Result) -> None:
        self._task = None
        self.model.show_columns(result.columns, self._view_model.session.geometry.depth_unit)
        self.summary.setText(result.summary)
        if not self._timer.isActive():
            self._start()


def _work_out(well: WellSnapshot, choice: IntervalChoice) -> _Result:
    figures = interval_figures(well.interpreted_well, choice.length_m, choice.classes, choice.set_name)
    if not (figures.reviewed_m > 0).any():
        needed = "reviewed depths with true dips" if choice.set_name else "reviewed depths"
        return _Result(figures.columns(), f"The figures need {needed}. Mark some from the Review menu.")
    counts = f"Open fractures: {np.nansum(figures.open_fractures):,.0f} of {np.nansum(figures.fractures):,.0f}."
    if np.isfinite(figures.tst_m).any():
        counts += f" Net TST: {well.length_text(np.nansum(figures.tst_m), 1)}."
    return _Result(figures.columns(), f"{_rqd_text(well, figures)}\n{counts}")


def _rqd_text(well: WellSnapshot, figures: IntervalFigures) -> str:
    has_rqd = np.isfinite(figures.rqd_percent)
    if not has_rqd.any():
        piece, detail = (well.length_text(length_m, 2) for length_m in (INTACT_M, COARSEST_FOR_RQD_M))
        return f"RQD needs {piece} reviewed, on an image that resolves {detail}."
    reviewed_m = figures.reviewed_m[has_rqd]
    rqd_percent = np.average(figures.rqd_percent[has_rqd], weights=reviewed_m)
    return f"Televiewer RQD {rqd_percent:.0f} % over {well.length_text(reviewed_m.sum(), 1)} reviewed."
