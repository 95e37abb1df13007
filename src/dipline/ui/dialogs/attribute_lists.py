"""The attribute lists: their names, values and order, and the file that they are shared in."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QFormLayout,
    QHBoxLayout,
    QHeaderView,
    QLineEdit,
    QListWidget,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from dipline.campaign.shared_file import SHARED_FILE
from dipline.errors import DiplineError
from dipline.files import check_writable
from dipline.formats.attribute_lists import (
    GEOTECHNICAL,
    LISTS_SUFFIX,
    check_attribute_lists,
    read_attribute_lists,
    write_attribute_lists,
)
from dipline.picks.attributes import AGS_HEADINGS, LONGEST_NAME
from dipline.session.describing import KEYS_PER_PAGE
from dipline.session.list_draft import DraftList, DraftValue, ListsDraft
from dipline.ui.dialogs.form import Form
from dipline.ui.widgets import DropDown, ask, button, choose_file, choose_output, file_filter, row
from dipline.well import Edit, Interpretation
from dipline.well.attribute_lists import loss_text

_EXPLANATION = (
    "Structures are described from these lists, in this order. A pick holds a value's code, which logs and tables "
    "print. Picks follow a list or a code that you rename."
)
_LIST_FILES = file_filter("Attribute lists", [LISTS_SUFFIX])
_KEY, _CODE, _MEANING, _PICKS = range(4)


class AttributeListsDialog(Form):
    """`names` has the lists, and `values` the values of the one that is chosen there."""

    def __init__(self, parent: QWidget, interpretation: Interpretation, project_path: Path) -> None:
        super().__init__(parent, "Attribute lists", _EXPLANATION)
        self.draft = ListsDraft(interpretation)
        self._project_path = project_path
        self.names = QListWidget()
        self.names.currentRowChanged.connect(lambda _: self._show_list())
        self.name = QLineEdit(maxLength=LONGEST_NAME)
        self.name.textEdited.connect(self._rename)
        headings = [("none", ""), *((f"{heading}: {purpose}", heading) for heading, purpose in AGS_HEADINGS.items())]
        self.heading = DropDown(headings, self._set_heading, focus=True)
        self.values = self._table()
        self._details = QWidget()
        self._lay_out()
        self._show_names(0)

    def edit(self) -> Edit:
        """The edit, once the user has agreed to any loss. Raises DiplineError if the lists cannot be kept."""
        self._finish_typing()
        edit = self.draft.edit()
        if lost := self.draft.lost():
            question = f"Picks will lose the values that you removed: {loss_text(lost)}."
            if not ask(self, question, "Take them from the picks", risky=True):
                raise DiplineError("Nothing has been changed yet. Cancel keeps the lists as they were.")
        return edit

    @property
    def _chosen(self) -> DraftList:
        """The list on show, or a spare one if there are none."""
        at = self.names.currentRow()
        return self.draft.lists[at] if 0 <= at < len(self.draft.lists) else DraftList()

    def _table(self) -> QTableWidget:
        table = QTableWidget(0, _PICKS + 1)
        table.setHorizontalHeaderLabels(["Key", "Code", "Meaning", "Picks"])
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setMinimumHeight(11 * table.verticalHeader().defaultSectionSize())
        table.horizontalHeader().setSectionResizeMode(_MEANING, QHeaderView.ResizeMode.Stretch)
        for column, widest_text in ((_KEY, "0 0 0"), (_CODE, "MMMMMM"), (_PICKS, "00,000")):
            table.setColumnWidth(column, self.fontMetrics().horizontalAdvance(widest_text) + 16)
        table.itemChanged.connect(self._set_text)
        return table

    def _lay_out(self) -> None:
        left = QVBoxLayout()
        left.addWidget(self.names)
        left.addLayout(_buttons("list", self._add_list, self._remove_list, self._move_list))
        right = QFormLayout(self._details)
        right.setContentsMargins(0, 0, 0, 0)
        right.addRow("Name", self.name)
        right.addRow("AGS heading", self.heading)
        right.addRow(self.values)
        right.addRow(_buttons("value", self._add_value, self._remove_value, self._move_value))
        sides = row(left, self._details, grow=1)
        sides.setSpacing(12)
        self.rows.addRow(sides)
        shipped = button("Add the geotechnical lists", lambda: self._load(GEOTECHNICAL), focus=True)
        load = button("Load from a file…", lambda: self._load(choose_file(self, "Load lists", _LIST_FILES)), focus=True)
        self.rows.addRow(row(shipped, load, button("Save to a file…", self._save, focus=True), None))
        self.setMinimumWidth(760)

    def _show_names(self, current: int) -> None:
        with QSignalBlocker(self.names):
            self.names.clear()
            self.names.addItems([each.name for each in self.draft.lists])
            self.names.setCurrentRow(min(current, len(self.draft.lists) - 1))
        self._show_list()

    def _show_list(self, current: int = -1) -> None:
        chosen = self._chosen
        self._details.setEnabled(bool(self.draft.lists))
        self.name.setText(chosen.name)
        self.heading.value = chosen.ags_heading
        with QSignalBlocker(self.values):
            self.values.setRowCount(0)
            self.values.setRowCount(len(chosen.values))
            for at, value in enumerate(chosen.values):
                page, place = divmod(at, KEYS_PER_PAGE)
                count = self.draft.pick_count(value)
                texts = "0 " * page + str(place + 1), value.code, value.meaning, f"{count:,}" if count else ""
                for column, text in enumerate(texts):
                    item = QTableWidgetItem(text)
                    if column in (_KEY, _PICKS):
                        item.setFlags(Qt.ItemFlag.NoItemFlags)
                        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                    self.values.setItem(at, column, item)
        self.values.setCurrentCell(min(current, len(chosen.values) - 1), _CODE)

    def _finish_typing(self) -> None:
        """A cell keeps what was typed in it when it loses the keyboard."""
        self.names.setFocus()

    def _rename(self, text: str) -> None:
        self._chosen.name = " ".join(text.split())
        self.names.currentItem().setText(self._chosen.name)

    def _set_heading(self, heading: str) -> None:
        self._chosen.ags_heading = heading

    def _set_text(self, item: QTableWidgetItem) -> None:
        value, text = self._chosen.values[item.row()], " ".join(item.text().split())
        if item.column() == _CODE:
            value.code = text
        else:
            value.meaning = text

    def _add_list(self) -> None:
        self.draft.lists.append(DraftList(values=[DraftValue()]))
        self._show_names(len(self.draft.lists))
        self.name.setFocus()

    def _remove_list(self) -> None:
        if (at := self.names.currentRow()) >= 0:
            del self.draft.lists[at]
            self._show_names(at)

    def _move_list(self, by: int) -> None:
        self._show_names(_moved(self.draft.lists, self.names.currentRow(), by))

    def _add_value(self) -> None:
        self._finish_typing()
        self._chosen.values.append(DraftValue())
        self._show_list(len(self._chosen.values))
        self.values.setFocus()
        self.values.edit(self.values.currentIndex())

    def _remove_value(self) -> None:
        self._finish_typing()
        if (at := self.values.currentRow()) >= 0:
            del self._chosen.values[at]
            self._show_list(at)

    def _move_value(self, by: int) -> None:
        self._finish_typing()
        self._show_list(_moved(self._chosen.values, self.values.currentRow(), by))

    def _load(self, name_or_path: str | Path | None) -> None:
        if name_or_path is None:
            return
        try:
            self.draft.load(read_attribute_lists(name_or_path))
        except DiplineError as error:
            self.show_problem(str(error))
        else:
            self.show_problem("")
            self._show_names(0)

    def _save(self) -> None:
        self._finish_typing()
        try:
            check_attribute_lists(lists := self.draft.finished())
            if not lists:
                raise DiplineError("There is no list to save.")
            suggestion = self._project_path.with_name(f"attributes{LISTS_SUFFIX}")
            if path := choose_output(self, "Save the lists", suggestion, _LIST_FILES):
                check_writable(path, [self._project_path.with_name(SHARED_FILE)])
                write_attribute_lists(path, lists)
        except DiplineError as error:
            self.show_problem(str(error))


def _buttons(
    noun: str, add: Callable[[], None], remove: Callable[[], None], move: Callable[[int], None]
) -> QHBoxLayout:
    made = [button(f"Add a {noun}", add, focus=True), button("Remove", remove, focus=True)]
    made[-1].setAccessibleName(f"Remove the {noun}")
    for sign, way, by in (("▲", "up", -1), ("▼", "down", 1)):
        made.append(button(sign, lambda by=by: move(by), focus=True))  # type: ignore[misc]
        made[-1].setAccessibleName(f"Move the {noun} {way}")
        made[-1].setToolTip(f"Move the {noun} {way}")
        made[-1].setFixedWidth(32)
    return row(*made, None)


def _moved(items: list[Any], at: int, by: int) -> int:
    """Swap an item with its neighbour, if it has one on that side. Returns where it now is."""
    if at < 0 or not 0 <= at + by < len(items):
        return at
    items[at], items[at + by] = items[at + by], items[at]
    return at + by
