"""A small dialog of labelled fields, which stays open until they make sense."""

import math
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from dipline.errors import DiplineError
from dipline.ui.widgets import accepted, depth_unit_of, dialog_buttons, label
from dipline.ui.wording import for_window
from dipline.units import format_length, parse_length_m

T = TypeVar("T")


class Form(QDialog):
    def __init__(self, parent: QWidget, title: str, explanation: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self.rows = QFormLayout(self)
        if explanation:
            self.rows.addRow(label(explanation, wrap=True))
        self.problem = label(wrap=True)
        self.problem.setForegroundRole(QPalette.ColorRole.BrightText)
        self._attempt: Callable[[], object] = lambda: None

    def text_field(self, title: str, text: str = "") -> QLineEdit:
        field = QLineEdit(text)
        field.selectAll()
        self.rows.addRow(title, field)
        return field

    def length_field(self, title: str, length_m: float, unit: str) -> QLineEdit:
        return self.text_field(title, format_length(round(length_m, 9), unit))

    def run(self, accept_text: str, attempt: Callable[[], T], cancel_text: str = "Cancel") -> T | None:
        """What `attempt` returns once it raises no DiplineError, or None if the user cancels."""
        results: list[T] = []
        self._attempt = lambda: results.append(attempt())
        self.rows.addRow(self.problem)
        self.rows.addRow(dialog_buttons(self, accept_text, cancel_text))
        self.setMinimumWidth(max(self.minimumWidth(), self.sizeHint().width()))
        self._make_room()
        return results[0] if accepted(self) else None

    def show_problem(self, text: str) -> None:
        self.problem.setText(for_window(text, depth_unit_of(self)))
        self._make_room()

    def _make_room(self) -> None:
        """A form does not by itself make room for labels that wrap."""
        self.rows.invalidate()
        self.setMinimumHeight(max(self.rows.heightForWidth(self.minimumWidth()), self.rows.minimumSize().height()))

    def accept(self) -> None:
        try:
            self._attempt()
        except DiplineError as error:
            self.show_problem(str(error))
        else:
            super().accept()


def typed_length_m(field: QLineEdit, unit: str) -> float | None:
    """The length in a field, or None if it is empty. A bare number is in `unit`."""
    return parse_length_m(field.text(), unit) if field.text() else None


def typed_angle_deg(field: QLineEdit, name: str, least: int, most: int) -> float:
    """The angle in a field. Raises DiplineError unless it is a number from `least` to `most`."""
    try:
        angle_deg = float(field.text().strip().removesuffix("°").replace(",", "."))
    except ValueError:
        angle_deg = math.nan
    if not least <= angle_deg <= most:
        raise DiplineError(f"The {name} must be a number from {least} to {most}.")
    return angle_deg
