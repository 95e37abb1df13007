"""Asks what a table leaves open, and shows its rows as they will be read."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QGroupBox,
    QHBoxLayout,
    QLabel,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from dipline.errors import MissingInformationError
from dipline.formats.delimited import looks_numeric, split_name
from dipline.formats.tables import Table
from dipline.formats.tables.matching import present_columns
from dipline.formats.tables.names import ROLES, Purpose
from dipline.formats.tables.preview import PREVIEW_ROWS, TablePreview, preview_table
from dipline.formats.tables.questions import Keywords, TableQuestion, without_advice
from dipline.ui.tasks import Task, Tasks
from dipline.wording import counted

_WIDEST_COLUMN_PX = 240
_MOST_NOTES = 4
_MOST_CELLS = 5_000
# The roles on offer, a row of the form each. Any others are matched by name alone.
_FORM: dict[Purpose, list[tuple[str, ...]]] = {
    "picks": [
        ("depth", "class"),
        ("dip", "azimuth"),
        ("strike", "quadrant"),
        ("apparent_dip", "apparent_azimuth"),
        ("true_dip", "true_azimuth"),
        ("alpha", "beta"),
        ("aperture", "note"),
        ("well",),
    ],
    "survey": [("depth", "azimuth"), ("inclination", "dip"), ("tvd", "well")],
    "marks": [("top", "bottom"), ("depth", "length"), ("azimuth", "width"), ("class", "note"), ("well",)],
    "intervals": [("top", "bottom"), ("depth", "well"), ("lithology", "formation"), ("description", "note")],
}
_HINTS: dict[Purpose, str] = {
    "picks": "A pick needs its depth, and a dip with its azimuth or strike, or else alpha and beta.",
    "survey": "Depth is along the hole. Inclination counts from the vertical, and dip from the horizontal.",
    "marks": "A wall feature needs its azimuth on the image, a class, and its top and bottom or its middle depth.",
    "intervals": "A row needs its depths along the hole, and its lithology, the formation that begins, or a comment.",
}


def ask_table_options(
    parent: QWidget | None, tasks: Tasks, path: Path, tables: Sequence[Table], purpose: Purpose, given: Keywords
) -> dict[str, Any] | None:
    """Keyword arguments for `read_pick_table`, `read_survey` or `read_wall_features`; None if the user cancels."""
    dialog = ColumnDialog(parent, tasks, path, tables, purpose, given)
    keywords = dialog.keywords() if dialog.exec() == QDialog.DialogCode.Accepted else None
    dialog.deleteLater()
    return keywords


class ColumnDialog(QDialog):
    """Each change reads the table again in the background. That gives its rows, or the next question.

    `roles` has the box that chooses each role's column, and `questions` the box that answers each topic so far.
    """

    def __init__(
        self,
        parent: QWidget | None,
        tasks: Tasks,
        path: Path,
        tables: Sequence[Table],
        purpose: Purpose,
        given: Keywords,
    ) -> None:
        super().__init__(parent)
        content = "wall features" if purpose == "marks" else purpose
        self.setWindowTitle(f"Import {content} from {path.name}")
        self._tasks = tasks
        self._tables = tables
        self._purpose = purpose
        self._given = given
        self._task: Task | None = None
        self._shown_table: Table | None = None
        self._chosen_columns: dict[str, str] = {}
        self._answers: dict[str, Mapping[str, Keywords]] = {}
        self.roles: dict[str, QComboBox] = {}
        self.questions: dict[str, QComboBox] = {}

        self.problem, self.notes = _label(), _label()
        self.problem.setStyleSheet("font-weight: bold")
        self._file_title, self.summary = _label(), _label()
        self._file_rows, self.rows = _grid(), _grid()
        self._question_group = QGroupBox("Questions")
        self._question_form = QFormLayout(self._question_group)
        self._question_group.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.import_button = buttons.button(QDialogButtonBox.StandardButton.Ok)
        self.import_button.setText("Import")
        self._lay_out(buttons)
        self._read_again()

    def keywords(self) -> dict[str, Any]:
        """What was given, then the answers, then the columns that the user chose. Later ones overrule."""
        keywords = dict(self._given)
        columns = dict(self._given.get("columns") or {})
        if self._shown_table is not None:
            # A given column that does not exist has been shown as the problem. From then on the form decides.
            present = present_columns(self._shown_table, columns)
            columns = {role: name for role, name in present.items() if role in ROLES[self._purpose]}
        for topic, box in self.questions.items():
            answer = self._answers[topic].get(box.currentText(), {})
            keywords |= answer
            columns |= answer.get("columns", {})
        taken = set(self._chosen_columns.values()) - {""}
        columns = {role: name for role, name in columns.items() if name not in taken}
        return keywords | {"columns": columns | self._chosen_columns}

    def done(self, result: int) -> None:
        if self._task is not None:
            self._task.cancel()
        super().done(result)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        choices = QVBoxLayout()
        choices.addWidget(self._question_group)
        choices.addWidget(self._column_form())
        choices.addStretch()
        rows = QVBoxLayout()
        rows.addWidget(self._file_title)
        rows.addWidget(self._file_rows, 1)
        rows.addWidget(self.summary)
        rows.addWidget(self.rows, 1)
        rows.addWidget(self.notes)
        sides = QHBoxLayout()
        sides.addLayout(choices, 4)
        sides.addLayout(rows, 5)
        layout = QVBoxLayout(self)
        layout.addWidget(self.problem)
        layout.addLayout(sides, 1)
        layout.addWidget(buttons)
        self.resize(1120, 560)

    def _column_form(self) -> QGroupBox:
        form = QGroupBox("Columns")
        grid = QGridLayout(form)
        grid.addWidget(_label(_HINTS[self._purpose]), 0, 0, 1, -1)
        for row, roles in enumerate(_FORM[self._purpose], 1):
            for side, role in enumerate(roles):
                box = self.roles[role] = _combo_box()
                box.currentIndexChanged.connect(lambda _, role=role: self._choose_column(role))
                label = QLabel(ROLES[self._purpose][role].label)
                label.setBuddy(box)
                grid.addWidget(label, row, 2 * side)
                grid.addWidget(box, row, 2 * side + 1)
                grid.setColumnStretch(2 * side + 1, 1)
        return form

    def _choose_column(self, role: str) -> None:
        """A column has one role, so it leaves the one that it had."""
        name = self.roles[role].currentData()
        others = {other: chosen for other, chosen in self._chosen_columns.items() if not name or chosen != name}
        self._chosen_columns = others | {role: name}
        self._read_again()

    def _read_again(self) -> None:
        if self._task is not None:
            self._task.cancel()
        self.import_button.setEnabled(False)
        tables, purpose, keywords = self._tables, self._purpose, self.keywords()
        self._task = self._tasks.start("", lambda _: preview_table(tables, purpose, keywords), self._show)

    def _show(self, preview: TablePreview) -> None:
        error = preview.error
        if preview.table is not self._shown_table:
            self._show_file(preview.table)
        for role, box in self.roles.items():
            with QSignalBlocker(box):
                box.setCurrentIndex(max(0, box.findData(preview.columns.get(role, ""))))
        if isinstance(error, TableQuestion):
            self._ask(error)
        if error is None:
            self.problem.setText("Check the rows as they will be read, then import them.")
        else:
            self.problem.setText(error.problem if isinstance(error, MissingInformationError) else str(error))
        rows = preview.rows
        self.summary.setText(f"As it will be read: {rows.summary or 'not yet known'}")
        _fill(self.rows, list(rows.cells), list(zip(*rows.cells.values(), strict=True)))
        self.notes.setText("\n".join(map(without_advice, rows.notes[:_MOST_NOTES])))
        self.notes.setVisible(bool(rows.notes))
        self.import_button.setEnabled(error is None)

    def _show_file(self, table: Table) -> None:
        self._shown_table = table
        self._file_title.setText(f"As it is in {table.source}: {counted(len(table.rows), 'row')}")
        headings = [
            f"{name}\n{unit}" if unit and not split_name(name).unit else name
            for name, unit in zip(table.names, table.units, strict=True)
        ]
        _fill(self._file_rows, headings, table.rows[: min(PREVIEW_ROWS, _MOST_CELLS // len(headings))])
        self._file_rows.setVerticalHeaderLabels([str(line) for line in table.lines[:PREVIEW_ROWS]])
        self._file_rows.verticalHeader().show()
        for box in self.roles.values():
            with QSignalBlocker(box):
                box.clear()
                box.addItem("–", "")
                for name in table.names:
                    box.addItem(name, name)

    def _ask(self, question: TableQuestion) -> None:
        """A question starts unanswered, because a default would be a guess. It stays, so the answer can be changed."""
        topic = question.topic
        if topic not in self.questions:
            box = self.questions[topic] = _combo_box()
            box.setPlaceholderText("Choose…")
            box.currentIndexChanged.connect(lambda _: self._answer(topic))
            label = _label(topic)
            label.setWordWrap(False)
            self._question_form.addRow(label, box)
            self._question_group.show()
        box = self.questions[topic]
        known = self._answers.get(topic, {})
        self._answers[topic] = {**known, **question.answers}
        with QSignalBlocker(box):
            box.addItems([words for words in question.answers if words not in known])
        box.setFocus()

    def _answer(self, topic: str) -> None:
        """An answer about columns overrules what the user chose for them before."""
        columns = self._answers[topic][self.questions[topic].currentText()].get("columns", {})
        self._chosen_columns = {
            role: name
            for role, name in self._chosen_columns.items()
            if role not in columns and (not name or name not in columns.values())
        }
        self._read_again()


def _label(text: str = "") -> QLabel:
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    return label


def _combo_box() -> QComboBox:
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(10)
    return box


def _grid() -> QTableWidget:
    view = QTableWidget()
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.setAlternatingRowColors(True)
    view.setWordWrap(False)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 8)
    view.horizontalHeader().setMinimumSectionSize(70)
    view.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN_PX)
    return view


def _fill(view: QTableWidget, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    view.setRowCount(len(rows))
    view.setColumnCount(len(headings))
    view.setHorizontalHeaderLabels(headings)
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            item = QTableWidgetItem(cell)
            if looks_numeric(cell):
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            view.setItem(at, column, item)
    view.resizeColumnsToContents()
