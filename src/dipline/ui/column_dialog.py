"""Asks what a table does not say: which column is which, the depth unit, and whether dips are true or apparent."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QGroupBox,
    QLabel,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from dipline.formats.tables import Table
from dipline.formats.tables.columns import counted, stated_depth_unit
from dipline.formats.tables.matching import lacking, match_columns
from dipline.formats.tables.names import ROLES, Purpose

_PREVIEW_ROWS = 6
_WIDEST_COLUMN_PX = 240
# The roles on offer, a row of the form each. Any others are matched by name alone.
_FORM: dict[Purpose, list[tuple[str, ...]]] = {
    "picks": [
        ("depth", "class"),
        ("dip", "azimuth"),
        ("apparent_dip", "apparent_azimuth"),
        ("true_dip", "true_azimuth"),
        ("aperture", "note"),
    ],
    "survey": [("depth",), ("inclination",), ("azimuth",)],
    "marks": [("top", "bottom"), ("depth", "length"), ("azimuth", "width"), ("class", "note")],
}
_HINTS: dict[Purpose, str] = {
    "picks": "A pick needs its depth, and one dip with its azimuth (the dip direction, not the strike).",
    "survey": "Depth is measured along the hole. Inclination is from vertical: 0° straight down, 90° horizontal.",
    "marks": "A mark needs its azimuth on the image, a class, and either its top and bottom or its middle depth.",
}


def ask_table_options(parent: QWidget | None, path: Path, table: Table, purpose: Purpose) -> dict[str, Any] | None:
    """Keyword arguments for `read_pick_table`, `read_survey` or `read_marks`; None if the user cancels."""
    dialog = ColumnDialog(parent, path, table, purpose)
    options = dialog.options() if dialog.exec() == QDialog.DialogCode.Accepted else None
    dialog.deleteLater()
    return options


class ColumnDialog(QDialog):
    def __init__(self, parent: QWidget | None, path: Path, table: Table, purpose: Purpose) -> None:
        super().__init__(parent)
        self._table, self._purpose = table, purpose
        self.setWindowTitle(f"Import {purpose} from {Path(path).name}")
        self.roles: dict[str, QComboBox] = {}
        self.depth_unit = _question({"Metres": "m", "Feet": "ft"})
        self.angles = _question({"True, from the horizontal": "true", "Apparent, as seen on the image": "apparent"})
        self.needed = _label("")
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.import_button = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.import_button.setText("Import")
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

        self._unsaid = QGroupBox("The table does not say")
        self._questions = QFormLayout(self._unsaid)
        self._questions.addRow("Depths are in", self.depth_unit)
        self._questions.addRow("Dips are", self.angles)
        layout = QVBoxLayout(self)
        layout.addWidget(_label(f"{table.source}: {counted(len(table.rows), 'row')}"))
        layout.addWidget(_preview(table), 1)
        for widget in (self._column_form(), self._unsaid, self.needed, self.buttons):
            layout.addWidget(widget)
        for box in (*self.roles.values(), self.depth_unit, self.angles):
            box.currentIndexChanged.connect(self._refresh)
        self._refresh()
        self.resize(720, self.sizeHint().height())

    def options(self) -> dict[str, Any]:
        answers = {name: box.currentData() for name, box in self._open_questions().items()}
        return {"columns": self._columns(), **answers}

    def _column_form(self) -> QGroupBox:
        matched = match_columns(self._table, self._purpose)
        form = QGroupBox("Columns")
        grid = QGridLayout(form)
        grid.addWidget(_label(_HINTS[self._purpose]), 0, 0, 1, -1)
        for row, roles in enumerate(_FORM[self._purpose], 1):
            for side, role in enumerate(roles):
                box = self.roles[role] = QComboBox()
                box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
                box.addItem("–", "")
                for name in self._table.names:
                    box.addItem(name, name)
                box.setCurrentIndex(box.findData(matched.get(role, "")))
                label = QLabel(ROLES[self._purpose][role].label)
                label.setBuddy(box)
                grid.addWidget(label, row, 2 * side)
                grid.addWidget(box, row, 2 * side + 1)
                grid.setColumnStretch(2 * side + 1, 1)
        return form

    def _columns(self) -> dict[str, str]:
        return {role: box.currentData() for role, box in self.roles.items()}

    def _open_questions(self) -> dict[str, QComboBox]:
        matched = match_columns(self._table, self._purpose, self._columns())
        questions = {} if stated_depth_unit(self._table, matched) else {"depth_unit": self.depth_unit}
        return questions | ({"angles": self.angles} if "dip" in matched else {})

    def _refresh(self) -> None:
        questions = self._open_questions().values()
        for box in (self.depth_unit, self.angles):
            self._questions.setRowVisible(box, box in questions)
        self._unsaid.setVisible(bool(questions))
        chosen = {role: name for role, name in self._columns().items() if name}
        needed = [ROLES[self._purpose][role].label.lower() for role in lacking(self._purpose, chosen)]
        words = {self.depth_unit: "the depth unit", self.angles: "true or apparent"}
        needed += [words[box] for box in questions if box.currentIndex() < 0]
        twice = [name for name in chosen.values() if list(chosen.values()).count(name) > 1]
        problem = f"'{twice[0]}' is chosen twice." if twice else f"Still to choose: {', '.join(needed)}."
        self.needed.setText(problem if needed or twice else "")
        self.import_button.setEnabled(not needed and not twice)


def _label(text: str) -> QLabel:
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    return label


def _question(answers: dict[str, str]) -> QComboBox:
    """It starts unanswered, because a default would be a guess."""
    box = QComboBox()
    box.setPlaceholderText("Choose…")
    for text, value in answers.items():
        box.addItem(text, value)
    box.setCurrentIndex(-1)
    return box


def _preview(table: Table) -> QTableWidget:
    rows = table.rows[:_PREVIEW_ROWS]
    view = QTableWidget(len(rows), len(table.names))
    headings = zip(table.names, table.units, strict=True)
    view.setHorizontalHeaderLabels([f"{name}\n{unit}" if any(table.units) else name for name, unit in headings])
    view.setVerticalHeaderLabels([str(line) for line in table.lines[: len(rows)]])
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            view.setItem(at, column, QTableWidgetItem(cell))
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.setAlternatingRowColors(True)
    view.setWordWrap(False)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 8)
    view.horizontalHeader().setMinimumSectionSize(80)
    view.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN_PX)
    view.resizeColumnsToContents()
    return view
