"""Asks how a log is to be read, with a preview of its first rows under each answer."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from dipline.formats.logs.questions import ScanAnswer, ScanQuestion
from dipline.image_log import LogOptions
from dipline.ui.widgets import DropDown, accepted, dialog_buttons, label


class ScanQuestionDialog(QDialog):
    """No answer is chosen at first, so that Enter cannot guess one."""

    def __init__(self, parent: QWidget, question: ScanQuestion, remark: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle("How is this log to be read?")
        self.answer = DropDown([(answer.title, answer) for answer in question.answers], self._preview, focus=True)
        self.answer.setPlaceholderText("Choose…")
        self.answer.setCurrentIndex(-1)
        self.preview = QTableWidget()
        self.preview.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.preview.verticalHeader().hide()
        self.preview.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        buttons = dialog_buttons(self, "Continue")
        self._accept_button = buttons.button(QDialogButtonBox.StandardButton.Ok)
        self._accept_button.setEnabled(False)
        layout = QVBoxLayout(self)
        caption = label("The first rows, as they would be read:", quiet=True)
        for widget in (
            label(f"{question.problem} {remark}".strip(), wrap=True),
            self.answer,
            caption,
            self.preview,
            buttons,
        ):
            layout.addWidget(widget)
        self.resize(740, 345)

    def _preview(self, answer: ScanAnswer) -> None:
        self.preview.clear()
        self.preview.setRowCount(len(answer.rows))
        self.preview.setColumnCount(len(answer.headings))
        self.preview.setHorizontalHeaderLabels(list(answer.headings))
        for row, cells in enumerate(answer.rows):
            for column, text in enumerate(cells):
                self.preview.setItem(row, column, QTableWidgetItem(text))
        self._accept_button.setEnabled(True)


def scan_answer(parent: QWidget, question: ScanQuestion, remark: str = "") -> dict[str, Any] | None:
    """The user's answer as a keyword of LogOptions, or None if they cancel. `remark` follows the question."""
    dialog = ScanQuestionDialog(parent, question, remark)
    return {question.options[0]: dialog.answer.value.value} if accepted(dialog) else None


def ask_scan_question(parent: QWidget, question: ScanQuestion, options: LogOptions) -> LogOptions | None:
    """The options with the user's answer, or None if they cancel."""
    if (answer := scan_answer(parent, question)) is None:
        return None
    if "columns" in answer:  # the other roles are meant for a survey
        answer["columns"] = {**(options.columns or {}), **answer["columns"]}
    return replace(options, **answer)
