"""A log's options in rows, each with its value and where that came from."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSizePolicy

from dipline.formats.logs.resolving import ResolvedOptions
from dipline.image_log.option_table import LOG_OPTIONS, LogOption
from dipline.ui.dialogs.option_fields import option_choice, value_text
from dipline.ui.widgets import DropDown, label, tooltip

STRAIGHT_HOLE_HINTS = {
    "inclination_deg": "from straight down",
    "hole_azimuth_deg": "clockwise from north",
    "hole_north": "a televiewer's own compass gives magnetic north",
}
"""The rows of a straight hole, each with the hint beside it."""
_HOLE_DIRECTIONS = [
    ("as in the file", "file"),
    ("the hole is vertical", "vertical"),
    ("a straight, inclined hole", "straight"),
    ("from a survey file…", "survey"),
]


class OptionGrid(QGridLayout):
    """`editors` and `sources` are by the options' keywords.

    It calls `chosen` with a keyword and a list's value, which for "survey" is a kind of hole direction.
    It calls `typed` with a keyword and a field's text at each key, and `left` when the user leaves that field.
    """

    def __init__(
        self,
        names: Iterable[str],
        chosen: Callable[[str, Any], object],
        typed: Callable[[str, str], object],
        left: Callable[[], object],
    ) -> None:
        super().__init__()
        self._chosen, self._typed, self._left = chosen, typed, left
        self.editors = {name: self._editor(LOG_OPTIONS[name]) for name in names}
        self._titles = {name: label(LOG_OPTIONS[name].title) for name in self.editors}
        self.sources = {name: label(quiet=True) for name in self.editors}
        self.setVerticalSpacing(4)
        self.setColumnStretch(2, 1)
        self.setColumnMinimumWidth(2, 300)
        for column, title in enumerate(("", "Value", "Where it came from")):
            self.addWidget(label(title, bold=True), 0, column)
        for line, (name, editor) in enumerate(self.editors.items(), 1):
            self.sources[name].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            for column, widget in enumerate((self._titles[name], editor, self.sources[name])):
                self.addWidget(widget, line, column)

    def show_values(self, resolved: ResolvedOptions, keep_text: Iterable[str]) -> None:
        """Show each option as it stands, but for the text of the fields in `keep_text`."""
        kept, unit = set(keep_text), resolved.values["depth_unit"].value or "m"
        for name, editor in self.editors.items():
            each = resolved.values[name]
            self._show_source(name, STRAIGHT_HOLE_HINTS.get(name, each.source), each.required and each.value is None)
            if isinstance(editor, QLineEdit):
                if name not in kept:
                    editor.setText(value_text(LOG_OPTIONS[name], each.value, unit))
            elif name != "survey":
                editor.value = each.value

    def show_hole_direction(self, kind: str, survey_source: str) -> None:
        """Show the kind of hole direction, and the rows of a straight hole only if it is one."""
        if isinstance(editor := self.editors.get("survey"), DropDown):
            editor.value = kind
            if kind == "survey":
                self._show_source("survey", survey_source, is_needed=False)
        for name in self.editors.keys() & STRAIGHT_HOLE_HINTS.keys():
            for widget in (self._titles[name], self.editors[name], self.sources[name]):
                widget.setVisible(kind == "straight")

    def _show_source(self, name: str, source: str, is_needed: bool) -> None:
        shown, roles = self.sources[name], QPalette.ColorRole
        shown.setText(f"needed: {source}" if is_needed else source)
        shown.setToolTip(tooltip(source))
        shown.setForegroundRole(roles.BrightText if is_needed else roles.PlaceholderText)

    def _editor(self, described: LogOption) -> QLineEdit | DropDown:
        name = described.keyword
        if described.kind == "survey":
            return DropDown(_HOLE_DIRECTIONS, lambda kind: self._chosen(name, kind), focus=True)
        if described.choices:
            return option_choice(described, lambda value: self._chosen(name, value))
        editor = QLineEdit(placeholderText=f"such as {described.example}" if described.example else "not known")
        editor.setToolTip(tooltip(described.help))
        editor.textEdited.connect(lambda text: self._typed(name, text))
        editor.editingFinished.connect(self._left)
        return editor
