"""Confusion between classes, and the picks behind each cell."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QTableWidget, QTableWidgetItem, QVBoxLayout, QWidget

from dipline.evaluation.comparison import Comparison, Side
from dipline.evaluation.live import Outcome
from dipline.picks import Picks
from dipline.picks.placing import traces_of
from dipline.plotting import colours
from dipline.scoring import ConfusionCell
from dipline.ui.details.findings import Findings, Question
from dipline.ui.view_model import WellViewModel
from dipline.ui.well_view import WellView
from dipline.ui.widgets import label, row

_SIDE_NAMES = {
    Comparison.ASSISTED: ("model", "me"),
    Comparison.BLIND: ("model", "me"),
    Comparison.ME_REFERENCE: ("me", "reference"),
    Comparison.MODEL_REFERENCE: ("model", "reference"),
}
_Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_Role = Qt.ItemDataRole
_Key = tuple[str | None, str | None]


class _Listed(QAbstractTableModel):
    """The picks of one cell from both sides, by depth. `whose` names each one's side."""

    _TITLES = ("Side", "Depth", "Dip", "Azimuth")

    def __init__(self, view_model: WellViewModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._view_model = view_model
        self.picks = Picks.of()
        self.whose: list[str] = []

    def fill(self, sides: dict[str, Picks]) -> None:
        picks, whose = Picks.join(list(sides.values())), np.repeat(list(sides), [len(side) for side in sides.values()])
        order = np.argsort(picks.depth_m, kind="stable")
        self.beginResetModel()
        self.picks, self.whose = picks[order], whose[order].tolist()
        self.endResetModel()

    def rowCount(self, parent: _Index = _TOP) -> int:
        return len(self.picks)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return len(self._TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return self._TITLES[section] if role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        if role != _Role.DisplayRole:
            return Qt.AlignmentFlag.AlignCenter if role == _Role.TextAlignmentRole else None
        picks, line = self.picks, index.row()
        angles_deg = picks.apparent_dip_deg[line], picks.apparent_azimuth_deg[line]
        angles = [f"{angle_deg:.1f}°" if np.isfinite(angle_deg) else "–" for angle_deg in angles_deg]
        return [self.whose[line], self._view_model.depth_text(picks.depth_m[line]), *angles][index.column()]


class Classes(QWidget):
    def __init__(self, well_view: WellView) -> None:
        super().__init__()
        self._well_view = well_view
        self._chosen: _Key | None = None
        self.axes, self.chosen_title = label(bold=True), label(bold=True, wrap=True)
        self.matrix, self.list, self.listed = QTableWidget(), QTableView(), _Listed(well_view.view_model, self)
        self.list.setModel(self.listed)
        self.list.verticalHeader().hide()
        self.list.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.list.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.list.setAlternatingRowColors(True)
        self.list.setShowGrid(False)
        self.matrix.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.matrix.verticalHeader().setHighlightSections(False)
        self.matrix.horizontalHeader().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("no partner "))
        for table in (self.matrix, self.list):
            table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            table.horizontalHeader().setHighlightSections(False)
            table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
            table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        for signal in (self.matrix.cellClicked, self.matrix.cellActivated):
            signal.connect(self._choose)
        for picked in (self.list.clicked, self.list.activated):
            picked.connect(self._go_to)
        left, right = QVBoxLayout(), QVBoxLayout()
        left.addLayout(row(self.axes, None, label("Click a cell to list its picks.", quiet=True)))
        left.addWidget(self.matrix)
        right.addWidget(self.chosen_title)
        right.addWidget(self.list)
        layout = row(left, right)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.setSpacing(10)
        layout.setStretch(0, 5)
        layout.setStretch(1, 3)
        self.setLayout(layout)

    def show_findings(self, question: Question, findings: Findings) -> None:
        self._sides, self._cells = question.sides, findings.cells
        self._names = _SIDE_NAMES[question.sides.comparison]
        self.axes.setText("Rows: {}. Columns: {}.".format(*self._names))
        self._rows, self._columns = self._axis(0), self._axis(1)
        self.matrix.clear()
        self.matrix.setRowCount(len(self._rows))
        self.matrix.setColumnCount(len(self._columns))
        self.matrix.setVerticalHeaderLabels([self._class_text(name) for name in self._rows])
        self.matrix.setHorizontalHeaderLabels([self._class_text(name) for name in self._columns])
        fullest = max(map(len, self._cells.values()), default=1)
        for key, cell in self._cells.items():
            self.matrix.setItem(*self._place(key), _item(key, len(cell), fullest))
        self._list(self._chosen)

    def _axis(self, side: int) -> list[str | None]:
        """One side's classes in the project's order, then "no partner"."""
        order = {pick_class.name: place for place, pick_class in enumerate(self._well_view.session.classes)}
        names = {name for key in self._cells if (name := key[side]) is not None}
        return [*sorted(names, key=lambda name: (order.get(name, len(order)), name)), None]

    def _place(self, key: _Key) -> tuple[int, int]:
        return self._rows.index(key[0]), self._columns.index(key[1])

    def _class_text(self, name: str | None) -> str:
        return "no partner" if name is None else name or "no class"

    def _list(self, key: _Key | None) -> None:
        self._chosen = key
        cell = self._cells.get(key, ConfusionCell()) if key else ConfusionCell()
        sides = _among(self._sides.candidates, cell.candidate_ids), _among(self._sides.truth, cell.reference_ids)
        self.listed.fill(dict(zip(self._names, sides, strict=True)))
        self.chosen_title.setText(" / ".join(map(self._class_text, key)) if key else "Picks")
        if key in self._cells:
            self.matrix.setCurrentCell(*self._place(key))

    def _choose(self, line: int, column: int) -> None:
        self._list((self._rows[line], self._columns[column]))
        if ids := self._row_ids(np.arange(len(self.listed.picks))):
            self._well_view.pick_panel.list_ids(self.chosen_title.text(), ids)

    def _row_ids(self, lines: Any) -> list[int]:
        """Our own rows for these listed picks. An imported reference has none, whatever its ids."""
        ids, whose = self.listed.picks.id[lines], np.array(self.listed.whose, object)[lines]
        answerers = self._well_view.session.proposals.reviewers_of(ids[whose == "model"])
        return np.intersect1d(
            np.union1d(ids[whose != "reference"], answerers), self._well_view.session.rows.id
        ).tolist()

    def _go_to(self, index: QModelIndex) -> None:
        view_model, pick = self._well_view.view_model, self.listed.picks[[index.row()]]
        view_model.session.select(ids := self._row_ids([index.row()]))
        if not ids and np.isfinite(trace := traces_of(view_model.session.on_image(pick))[0]).all():
            view_model.spotlight = trace
        view_model.viewport.centre_on(float(pick.depth_m[0]))


def _among(side: Side, ids: list[int]) -> Picks:
    return side.picks[np.isin(side.picks.id, ids)]


def _item(key: _Key, count: int, fullest: int) -> QTableWidgetItem:
    outcome = Outcome.MISS if key[0] is None else Outcome.FALSE if key[1] is None else Outcome.HIT
    confused = outcome is Outcome.HIT and key[0] != key[1] and "" not in key
    item = QTableWidgetItem(f"{'≠' if confused else colours.OUTCOME_SIGNS[outcome]} {count:,}")
    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
    colour = colours.TO_DO if confused else colours.OUTCOME_COLOURS[outcome]
    item.setBackground(colours.translucent(colour, int(30 + 110 * (count / fullest) ** 0.5)))
    return item
