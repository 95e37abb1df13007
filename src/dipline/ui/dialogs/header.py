"""The dialog for a well's header."""

import base64
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPalette, QPixmap
from PySide6.QtWidgets import QFormLayout, QLabel, QLineEdit, QWidget

from dipline.errors import DiplineError
from dipline.formats.logo import LOGO_SUFFIXES, read_logo
from dipline.plotting.colours import PAPER
from dipline.ui.dialogs.form import Form, typed_length_m
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import button, choose_file, file_filter, row
from dipline.units import format_length
from dipline.well_header import DATE_FIELDS, HEADER_LABELS, LENGTH_FIELDS, WellHeader

_COLUMNS = (
    ("well", "client", "site", "contractor", "tool", "interpreter", *DATE_FIELDS),
    ("easting_m", "northing_m", "grid", "convergence_deg", "elevation_m", "datum", "total_depth_m"),
)
_HINTS = {
    **dict.fromkeys(DATE_FIELDS, "year-month-day"),
    "grid": "such as UTM 32N, or mine grid",
    "convergence_deg": "degrees east of true north",
    "datum": "such as ground level, or KB",
}
_LOGO_SIZE = QSize(200, 56)


class HeaderForm(Form):
    """`fields` are by the names of WellHeader's. A bare number is in metres, but the total depth is in `depth_unit`.

    `in_logs` is what the well's logs say, which a button offers for the fields that are empty.
    """

    def __init__(self, parent: QWidget, tasks: Tasks, header: WellHeader, depth_unit: str, in_logs: WellHeader) -> None:
        explanation = "It goes into every export and the report. The collar is where measured depth is 0."
        super().__init__(parent, "The well's header", explanation)
        self.setMinimumWidth(740)
        self._tasks, self._header = tasks, header
        self._units = dict.fromkeys(LENGTH_FIELDS, "m") | {"total_depth_m": depth_unit}
        self.fields = {name: QLineEdit(self._text_of(name, header)) for names in _COLUMNS for name in names}
        columns = [QFormLayout() for _ in _COLUMNS]
        for column, names in zip(columns, _COLUMNS, strict=True):
            for name in names:
                self.fields[name].setPlaceholderText(_HINTS.get(name) or self._units.get(name, ""))
                self.fields[name].setCursorPosition(0)
                column.addRow(HEADER_LABELS[name], self.fields[name])
        for name in LENGTH_FIELDS:
            self.fields[name].editingFinished.connect(partial(self._show_unit, name))
        self._logo = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self._logo.setFixedSize(_LOGO_SIZE)
        # As on paper, where a dark logo with a clear ground can be seen.
        self._logo.setPalette(QPalette(QColor(PAPER.background)))
        self._logo.setAutoFillBackground(True)
        self._remove = button("Remove", lambda: self._show_logo(""), focus=True)
        columns[1].addRow("Logo", self._logo)
        columns[1].addRow("", row(button("Choose…", self._choose_logo, focus=True), self._remove, None))
        both = row(*columns)
        both.setSpacing(24)
        for column in columns:
            column.setSpacing(self.rows.verticalSpacing())
        self.rows.addRow(both)
        self._offered = {name: text for name in self.fields if (text := self._text_of(name, in_logs))}
        if any(not self.fields[name].text() for name in self._offered):
            self.rows.addRow(row(button("Fill empty fields from the log", self._fill_from_log, focus=True), None))
        self._show_logo(header.logo_png)

    def header(self) -> WellHeader:
        """The header as it is typed. A field that was left alone keeps every digit."""
        changes: dict[str, Any] = {}
        for name, field in self.fields.items():
            if field.text() == self._text_of(name, self._header):
                continue
            try:
                changes[name] = self._typed(name)
            except DiplineError as error:
                field.setFocus()
                raise DiplineError(f"{HEADER_LABELS[name]}: {error}") from error
        return replace(self._header, **changes)

    def _typed(self, name: str) -> float | str | None:
        field = self.fields[name]
        if name in LENGTH_FIELDS:
            return typed_length_m(field, self._units[name])
        if name != "convergence_deg":
            return field.text()
        text = field.text().strip().removesuffix("°").replace(",", ".")
        try:
            return float(text) if text else None
        except ValueError:
            raise DiplineError("Give a number of degrees, such as -1.5.") from None

    def _show_unit(self, name: str) -> None:
        """Write the unit after a bare number, since typing has hidden the hint that gave it."""
        text = self.fields[name].text().strip()
        if text[-1:].isdigit():
            self.fields[name].setText(f"{text} {self._units[name]}")

    def _text_of(self, name: str, header: WellHeader) -> str:
        value = getattr(header, name)
        if name in LENGTH_FIELDS:
            return "" if value is None else format_length(value, self._units[name], 2)
        return "" if value is None else str(value)

    def _fill_from_log(self) -> None:
        for name, text in self._offered.items():
            if not self.fields[name].text():
                self.fields[name].setText(text)

    def _choose_logo(self) -> None:
        if path := choose_file(self, "Choose a logo", file_filter("Pictures", LOGO_SUFFIXES)):
            self.problem.clear()
            task = self._tasks.start(
                "", lambda _: read_logo(path), self._show_logo, lambda error: self.show_problem(str(error))
            )
            self.finished.connect(lambda _: task.cancel())

    def _show_logo(self, logo_png: str) -> None:
        self._header = replace(self._header, logo_png=logo_png)
        self._remove.setEnabled(bool(logo_png))
        pixmap = QPixmap()
        if logo_png and pixmap.loadFromData(base64.b64decode(logo_png)):
            smooth = Qt.TransformationMode.SmoothTransformation
            self._logo.setPixmap(pixmap.scaled(_LOGO_SIZE, Qt.AspectRatioMode.KeepAspectRatio, smooth))
        else:
            self._logo.setText("No logo")
