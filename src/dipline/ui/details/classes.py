"""Confusion between classes, and the picks behind each cell."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QTableWidget, QTableWidgetItem, QVBoxLayout, QWidget

from dipline.evaluation.comparison import Comparison, CountedPicks
from dipline.evaluation.live import Outcome
from dipline.picks import Picks
from dipline.picks.placing import traces_of
from dipline.plotting import colours
from dipline.scoring import ConfusionCell
from dipline.text_table import number_cell
from dipline.ui.details.computing import ClassPair, DetailsRequest, ScoreDetails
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


class _CellPicks(QAbstractTableModel):
    """The picks of one cell from both sides, by depth. `whose` names each one's side."""

    _TITLES = ("Side", "Depth", "Dip", "Azimuth")

    def __init__(self, view_model: WellViewModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._view_model = view_model
        self.picks = Picks.of()
        self.whose: list[str] = []

    def fill(self, by_side: dict[str, Picks]) -> None:
        picks = Picks.join(list(by_side.values()))
        whose = np.repeat(list(by_side), [len(own) for own in by_side.values()])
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
        cells = (
            self.whose[line],
            self._view_model.depth_text(picks.depth_m[line]),
            number_cell("{:.1f}°", picks.apparent_dip_deg[line]),
            number_cell("{:.1f}°", picks.apparent_azimuth_deg[line]),
        )
        return cells[index.column()]


class ClassConfusion(QWidget):
    """The confusion matrix, beside a list of the picks in its chosen cell."""

    def __init__(self, well_view: WellView) -> None:
        super().__init__()
        self._well_view = well_view
        self._chosen: ClassPair | None = None
        self.axes, self.chosen_title = label(bold=True), label(bold=True, wrap=True)
        self.matrix, self.list, self.listed = QTableWidget(), QTableView(), _CellPicks(well_view.view_model, self)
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

    def show_details(self, request: DetailsRequest, details: ScoreDetails) -> None:
        self._scored, self._cells = request.scored, details.cells
        self._names = _SIDE_NAMES[request.scored.comparison]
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

    def _place(self, key: ClassPair) -> tuple[int, int]:
        return self._rows.index(key[0]), self._columns.index(key[1])

    def _class_text(self, name: str | None) -> str:
        return "no partner" if name is None else name or "no class"

    def _list(self, key: ClassPair | None) -> None:
        self._chosen = key
        cell = self._cells.get(key, ConfusionCell()) if key else ConfusionCell()
        candidate_side, truth_side = self._names
        candidates = _among(self._scored.candidates, cell.candidate_ids)
        truth = _among(self._scored.truth, cell.reference_ids)
        self.listed.fill({candidate_side: candidates, truth_side: truth})
        self.chosen_title.setText(" / ".join(map(self._class_text, key)) if key else "Picks")
        if key in self._cells:
            self.matrix.setCurrentCell(*self._place(key))

    def _choose(self, line: int, column: int) -> None:
        self._list((self._rows[line], self._columns[column]))
        if ids := self._row_ids(np.arange(len(self.listed.picks))):
            self._well_view.pick_panel.list_ids(self.chosen_title.text(), ids)

    def _row_ids(self, lines: Any) -> list[int]:
        """The ids of the session's rows that stand for these lines of the list. An imported reference has none."""
        session = self._well_view.session
        ids = self.listed.picks.id[lines]
        whose = np.array(self.listed.whose, object)[lines]
        reviewer_ids = session.proposals.reviewers_of(ids[whose == "model"])
        own_ids = np.union1d(ids[whose != "reference"], reviewer_ids)
        return np.intersect1d(own_ids, session.rows.id).tolist()

    def _go_to(self, index: QModelIndex) -> None:
        view_model, pick = self._well_view.view_model, self.listed.picks[[index.row()]]
        ids = self._row_ids([index.row()])
        view_model.session.select(ids)
        (trace,) = traces_of(view_model.session.on_image(pick))
        if not ids and np.isfinite(trace).all():
            view_model.spotlight = trace
        view_model.viewport.centre_on(float(pick.depth_m[0]))


def _among(counted: CountedPicks, ids: list[int]) -> Picks:
    return counted.picks[np.isin(counted.picks.id, ids)]


def _item(key: ClassPair, count: int, fullest: int) -> QTableWidgetItem:
    candidate_class, truth_class = key
    if candidate_class is None:
        outcome = Outcome.MISS
    elif truth_class is None:
        outcome = Outcome.FALSE
    else:
        outcome = Outcome.HIT
    confused = outcome is Outcome.HIT and candidate_class != truth_class and "" not in key
    item = QTableWidgetItem(f"{'≠' if confused else colours.OUTCOME_SIGNS[outcome]} {count:,}")
    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
    colour = colours.TO_DO if confused else colours.OUTCOME_COLOURS[outcome]
    item.setBackground(colours.translucent(colour, int(30 + 110 * (count / fullest) ** 0.5)))
    return item
