"""The list of a well's lithology, tops, comments and crushed zones."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QVBoxLayout, QWidget

from dipline.session.session import Change
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import button, label, row, tooltip
from dipline.well.logged_intervals import ListedInterval, listed_intervals

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_TOP, _BOTTOM, _KIND, _TEXT = range(4)
_ADVICE = (
    "Lithology, tops, comments and crushed zones are listed here. Drag a depth range on the log, then press Shift+I "
    "to describe it, or Shift+Q if it is crushed."
)


class _IntervalRows(QAbstractTableModel):
    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self._view_model = view_model
        self.rows: list[ListedInterval] = []

    def rowCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else _TEXT + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role != _Role.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        unit = self._view_model.session.geometry.depth_unit
        return (f"From, {unit}", f"To, {unit}", "Kind", "Text")[section]

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        listed, column = self.rows[index.row()], index.column()
        if role == _Role.DisplayRole:
            top, bottom = (self._view_model.depth_number(end_m, 2) for end_m in (listed.top_m, listed.bottom_m))
            return (top, bottom if listed.bottom_m > listed.top_m else "", listed.kind.split()[0], listed.text)[column]
        if role == _Role.TextAlignmentRole and column in (_TOP, _BOTTOM):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.DecorationRole and column == _TEXT and listed.logged and listed.logged.colour:
            return QColor(listed.logged.colour)
        return tooltip(listed.text) if role == _Role.ToolTipRole else None


class IntervalPanel(QWidget):
    """`run` runs an action by its name."""

    def __init__(self, view_model: WellViewModel, run: Callable[[str], None]) -> None:
        super().__init__()
        self._view_model = view_model
        self._model = _IntervalRows(view_model)
        self._advice = label(_ADVICE, wrap=True, quiet=True)
        self.table = self._table()
        self.table.clicked.connect(self._show_on_log)
        self.table.doubleClicked.connect(lambda _: run("edit_interval"))
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self._edit = button("Edit…", lambda: run("edit_interval"))
        self._remove = button("Remove", lambda: run("remove_intervals"))
        adding = button("Add…", lambda: run("add_interval")), button("Import…", lambda: run("import_intervals"))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 4)
        layout.addWidget(self._advice)
        layout.addWidget(self.table, 1)
        layout.addLayout(row(*adding, self._edit, self._remove))
        view_model.changed.connect(self._follow)
        self._follow(Change.SETUP)

    @property
    def chosen(self) -> list[ListedInterval]:
        """The rows that are selected in the list."""
        return [self._model.rows[index.row()] for index in self.table.selectionModel().selectedRows()]

    def _table(self) -> QTableView:
        table = QTableView(showGrid=False, wordWrap=False)
        table.setAlternatingRowColors(True)
        table.setModel(self._model)
        table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.verticalHeader().hide()
        table.verticalHeader().setMinimumSectionSize(0)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        header = table.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionResizeMode(_TEXT, QHeaderView.ResizeMode.Stretch)
        for column, widest_text in ((_TOP, "00000.00"), (_BOTTOM, "00000.00"), (_KIND, "comment")):
            header.resizeSection(column, self.fontMetrics().horizontalAdvance(widest_text) + 12)
        return table

    def _follow(self, change: Change) -> None:
        if Change.SETUP not in change:
            return
        session, model = self._view_model.session, self._model
        rows = listed_intervals(session.interpretation.intervals, session.placed.crushed_m)
        if rows != model.rows:
            place = self.table.verticalScrollBar().value()
            model.beginResetModel()
            model.rows = rows
            model.endResetModel()
            self.table.verticalScrollBar().setValue(place)
        self._advice.setVisible(not rows)
        self._enable()

    def _enable(self) -> None:
        count = len(self.table.selectionModel().selectedRows())
        self._edit.setEnabled(count == 1)
        self._remove.setEnabled(count > 0)

    def _show_on_log(self, index: QModelIndex) -> None:
        """Mark its depths but select no pick, so that Del, pressed for the interval, cannot take the picks in it."""
        listed, viewport = self._model.rows[index.row()], self._view_model.viewport
        has_length = listed.bottom_m > listed.top_m
        self._view_model.session.select(span_m=(listed.top_m, listed.bottom_m) if has_length else None)
        if not viewport.top_m < listed.top_m < viewport.bottom_m:
            viewport.centre_on(listed.top_m)
