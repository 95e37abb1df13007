"""A widget for each type of a track's setting. Each has `plain()`: its value as a template holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING
from typing import Any, get_args, get_origin

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import (
    QCheckBox,
    QColorDialog,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QWidget,
)

from dipline.errors import DiplineError
from dipline.layout.settings import LONGEST_TEXT, TrackSetting, settings_of
from dipline.plotting.snapshot import WellSnapshot
from dipline.ui.layout.choices import choices_for
from dipline.ui.widgets import DropDown, accepted, button, label, sign_icon, tooltip
from dipline.units import format_length, parse_length_m

_MOST_LISTED = 7


class SwitchEditor(QCheckBox):
    def __init__(self, value: bool) -> None:
        super().__init__()
        self.setChecked(value)

    def plain(self) -> bool:
        return self.isChecked()


class ChoiceEditor(DropDown):
    """A value that this well does not offer stays on the list, since the layout may be used on one that does."""

    def __init__(self, described: TrackSetting, choices: Mapping[Any, str], value: Any) -> None:
        offered = dict(choices)
        if described.empty or described.default is None:
            offered = {None if described.default is None else "": described.empty or "none", **offered}
        if value not in offered and (value or not offered):
            offered[value] = str(value or "none")
        super().__init__(((text, choice) for choice, text in offered.items()), focus=True)
        self.narrow(10)
        self.value = value if value in offered else next(iter(offered))

    def plain(self) -> Any:
        return self.value


class TickList(QListWidget):
    """Any number of some choices. Those that were ticked at first keep their order."""

    def __init__(self, choices: Mapping[Any, str], values: Sequence[Any]) -> None:
        super().__init__()
        self._choices = list(dict.fromkeys([*values, *choices]))
        for choice in self._choices:
            item = QListWidgetItem(choices.get(choice, str(choice)), self)
            item.setCheckState(Qt.CheckState.Checked if choice in values else Qt.CheckState.Unchecked)
        row_px = max(self.sizeHintForRow(0), self.fontMetrics().height())
        self.setFixedHeight(min(max(self.count(), 1), _MOST_LISTED) * row_px + 2 * self.frameWidth() + 4)

    def plain(self) -> list[Any]:
        return [each for row, each in enumerate(self._choices) if self.item(row).checkState() == Qt.CheckState.Checked]


class ColourEditor(QPushButton):
    def __init__(self, described: TrackSetting, value: str | None) -> None:
        super().__init__(autoDefault=False)
        self._described = described
        self._show(value)
        menu = QMenu(self)
        menu.addAction("Choose…").triggered.connect(self._choose)
        menu.addAction((described.empty or "automatic").capitalize()).triggered.connect(self._reset)
        self.setMenu(menu)

    def plain(self) -> str | None:
        return self._value

    def _choose(self) -> None:
        dialog = QColorDialog(QColor(self._value or "black"), self)
        if accepted(dialog):
            self._show(dialog.selectedColor().name())

    def _reset(self) -> None:
        self._show(self._described.default)

    def _show(self, value: str | None) -> None:
        self._value = value
        self.setText(value or self._described.empty or "automatic")
        self.setIcon(sign_icon("■", QColor(value)) if value else QIcon())


class TypedEditor(QLineEdit):
    """Text, a number or a length, or several with semicolons between them."""

    def __init__(self, described: TrackSetting, value: Any, depth_unit: str) -> None:
        super().__init__()
        self._described, self._depth_unit = described, depth_unit
        annotations = _annotations_in(described.annotation)
        self._is_list = any(get_origin(each) is tuple for each in annotations)
        self._type: type = next((each for each in (str, float, int) if each in annotations), str)
        parts = [] if value is None else value if self._is_list else [value]
        self.setMaxLength(max(LONGEST_TEXT, 8 * LONGEST_TEXT * self._is_list))
        self.setText("; ".join(map(self._text_of, parts)))
        self.setPlaceholderText(described.empty)
        # Text has fewer digits than a value, so a field that is left alone keeps the value that it started with.
        self._untouched = self.text(), value

    def plain(self) -> Any:
        text = self.text().strip()
        if self.text() == self._untouched[0]:
            return self._untouched[1]
        if not text and self._described.default is None:
            return None
        if self._is_list:
            return [self._parsed(part.strip()) for part in text.split(";") if part.strip()]
        return self._parsed(text)

    def _text_of(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        return format_length(round(value, 9), self._depth_unit) if self._is_length else f"{value:g}"

    @property
    def _is_length(self) -> bool:
        return self._described.name.endswith("_m") and not self._described.name.endswith("_per_m")

    def _parsed(self, text: str) -> Any:
        if self._type is str:
            return text
        if self._is_length:
            return parse_length_m(text, self._depth_unit)
        try:
            return self._type(text)
        except ValueError:
            wanted = "a whole number" if self._type is int else "a number, with a point before any decimals"
            raise DiplineError(f"'{text}' is not {wanted}.") from None


class RowsEditor(QWidget):
    """A tuple of small dataclasses, such as a track's curves: a row for each, and a column for each setting."""

    grew = Signal()

    def __init__(self, item_class: type, items: Sequence[Mapping[str, Any]], well: WellSnapshot) -> None:
        super().__init__()
        self._well = well
        self._columns = [each for each in settings_of(item_class) if each.in_dialog]
        self.rows: list[tuple[Mapping[str, Any], dict[str, Editor]]] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        for column, described in enumerate(self._columns):
            self._grid.addWidget(label(described.title, quiet=True), 0, column)
        self._grid.addWidget(button("Add", lambda: self.add_row({}), focus=True), 0, len(self._columns))
        for item in items:
            self.add_row(item)

    def add_row(self, item: Mapping[str, Any]) -> None:
        editors = {each.name: editor_for(each, item, self._well) for each in self._columns}
        entry = item, editors

        def remove() -> None:
            self.rows = [other for other in self.rows if other is not entry]
            for widget in widgets:
                widget.hide()

        widgets: list[QWidget] = [*editors.values(), button("Remove", remove, focus=True)]
        grid_row = self._grid.rowCount()
        for column, widget in enumerate(widgets):
            self._grid.addWidget(widget, grid_row, column)
            widget.show()
            if isinstance(widget, QLineEdit):
                widget.setMaximumWidth(11 * self.fontMetrics().averageCharWidth() + 12)
        self.rows.append(entry)
        self.grew.emit()

    def plain(self) -> list[dict[str, Any]]:
        return [{**item, **read_editors(self._columns, editors)} for item, editors in self.rows]


Editor = SwitchEditor | ChoiceEditor | TickList | ColourEditor | TypedEditor | RowsEditor


def editor_for(described: TrackSetting, settings: Mapping[str, Any], well: WellSnapshot) -> Editor:
    """The widget for one setting. It starts at its value among `settings`, or else at its default."""
    value = settings.get(described.name, described.plain_default)
    value = None if value is MISSING else value
    choices = choices_for(described, well)
    editor: Editor
    if described.item_class is not None:
        editor = RowsEditor(described.item_class, value or (), well)
    elif described.annotation is bool:
        editor = SwitchEditor(bool(value))
    elif described.annotation == bool | None:
        editor = ChoiceEditor(described, {True: "yes", False: "no"}, value)
    elif choices is not None and get_origin(described.annotation) is tuple:
        editor = TickList(choices, value or ())
    elif choices is not None:
        editor = ChoiceEditor(described, choices, value)
    elif described.names == "colour":
        editor = ColourEditor(described, value)
    else:
        editor = TypedEditor(described, value, well.geometry.depth_unit)
    editor.setAccessibleName(described.title)
    editor.setToolTip(tooltip(described.help))
    return editor


def read_editors(settings: Sequence[TrackSetting], editors: Mapping[str, Editor]) -> dict[str, Any]:
    """What the editors say. Raises DiplineError, naming the field as the dialog does, if a value is not allowed."""
    plain = {}
    for described in settings:
        try:
            plain[described.name] = editors[described.name].plain()
            described.from_plain(plain[described.name])
        except DiplineError as error:
            raise DiplineError(f"{described.title}: {str(error).removeprefix(f'{described.name} ')}") from None
    return plain


def _annotations_in(annotation: Any) -> list[Any]:
    """A type, and all those that it is made of."""
    return [annotation, *(inner for part in get_args(annotation) for inner in _annotations_in(part))]
