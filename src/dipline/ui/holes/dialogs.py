"""The dialogs of the stereonet across holes: the choice of north, and the sets in each hole."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHeaderView, QTableView, QVBoxLayout, QWidget

from dipline.geometry.orientation import north_name
from dipline.plotting.holes.set_table import BLIND_SIGN, SET_COLUMNS, set_cells
from dipline.structure.pooled.norths import NorthChoice
from dipline.structure.pooled.planes import PooledPlanes
from dipline.structure.pooled.selection import names_text
from dipline.structure.pooled.sets import PooledSet
from dipline.ui.dialogs.form import Form, typed_angle_deg
from dipline.ui.widgets import DropDown, accepted, label

_Index = QModelIndex | QPersistentModelIndex
_NO_PARENT = QModelIndex()


def choose_north(parent: QWidget, pool: PooledPlanes) -> NorthChoice | None:
    """The north and the angles that the user gives in a form, or None if they cancel."""
    north = pool.north
    advice = (
        "Holes are pooled in one north. For each other north, say how many degrees east of it that lies, or 0 if it is "
        "the same. Left empty, its holes stay out, unless their own declination turns them. No project is changed."
    )
    form = Form(parent, "Norths", advice)
    names = dict.fromkeys((north.north, *north.holes_by_north))
    chosen = DropDown(((_capitalised(north_name(name)), name) for name in names), focus=True)
    form.rows.addRow("Pool in", chosen)
    fields = {}
    for name, indices in north.holes_by_north.items():
        known = f"{north.turns_deg[name]:g}" if name in north.turns_deg else ""
        fields[name] = form.text_field(f"{_capitalised(north_name(name))}, ° east".replace("&", "&&"), known)
        form.rows.addRow(
            "", label(names_text([pool.holes[index].well.name for index in indices]), wrap=True, quiet=True)
        )

    def show_others() -> None:
        for name, field in fields.items():
            field.setEnabled(name != chosen.value)
            field.setPlaceholderText("leave out" if field.isEnabled() else "0")

    def forget_angles() -> None:
        for field in fields.values():
            field.clear()
        show_others()

    def read() -> NorthChoice:
        given = {name: field for name, field in fields.items() if field.isEnabled() and field.text().strip()}
        return NorthChoice(
            chosen.value, {name: typed_angle_deg(field, "angle", -180, 180) for name, field in given.items()}
        )

    chosen.currentIndexChanged.connect(forget_angles)
    show_others()
    return form.run("Pool", read)


def show_sets_by_hole(parent: QWidget, pooled: Sequence[PooledSet], by_hole: Sequence[PooledSet], unit: str) -> None:
    """Show each set in all the holes, and then in each."""
    rows = [row for whole in pooled for row in (whole, *by_hole) if row.fracture_set == whole.fracture_set]
    dialog = QDialog(parent)
    dialog.setWindowTitle("Sets by hole")
    dialog.resize(820, 520)
    table = QTableView()
    table.setAlternatingRowColors(True)
    table.setModel(_SetRows(dialog, rows, unit))
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    close.buttons()[0].setIcon(QIcon())
    close.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(table)
    note = f"Corrected for sampling bias. {BLIND_SIGN} The set lies along the hole, so its spacing may be closer."
    layout.addWidget(label(note, wrap=True, quiet=True))
    layout.addWidget(close)
    accepted(dialog)


class _SetRows(QAbstractTableModel):
    _TITLES = ("Set", "Hole", *SET_COLUMNS)

    def __init__(self, parent: QWidget, rows: Sequence[PooledSet], unit: str) -> None:
        super().__init__(parent)
        self._rows, self._unit = rows, unit

    def rowCount(self, parent: _Index = _NO_PARENT) -> int:
        return len(self._rows)

    def columnCount(self, parent: _Index = _NO_PARENT) -> int:
        return len(self._TITLES)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._TITLES[section] if is_title else None

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self._rows[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return (row.fracture_set.name, row.well or "All holes", *set_cells(row, self._unit))[index.column()]
        if role == Qt.ItemDataRole.TextAlignmentRole and index.column() > 1:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
