"""The fields of one processing step, made from its parameters."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from dipline.errors import DiplineError
from dipline.option_names import option, respelled
from dipline.processing.parameters import StepParameter
from dipline.processing.registry import STEPS, make_step
from dipline.processing.step import Step
from dipline.processing.step_text import parameter_text, parse_parameter
from dipline.ui.widgets import DropDown, label, tooltip
from dipline.ui.wording import for_window
from dipline.units import format_length

_SMALL_LENGTH_M = 1.5  # a length that is never more than this is shown in millimetres
_NOT_GIVEN = {"image": "this image", "choice": "not said"}


class StepForm(QWidget):
    """`names` lists what may be chosen for an "image" and for a "curve". `step` gives the first values, if any."""

    changed = Signal()

    def __init__(
        self, step_class: type[Step], step: Step | None, names: Mapping[str, Sequence[str]], depth_unit: str
    ) -> None:
        super().__init__()
        self.step_class, self._names, self._depth_unit = step_class, names, depth_unit
        self.editors: dict[str, QLineEdit | QCheckBox | DropDown] = {}
        # Text has fewer digits than a value, so a field that is left alone keeps the value that it started with.
        self._untouched: dict[str, tuple[str, Any]] = {}
        rows = QFormLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.addRow(label(step_class.summary(), wrap=True, quiet=True))
        # The other image comes first, since the rest describes it.
        for each in sorted(step_class.parameters(), key=lambda each: each.kind != "image"):
            default = None if each.required else each.default
            editor = self._editor(each, default if step is None else getattr(step, each.keyword))
            editor.setToolTip(tooltip(each.help[:1].upper() + each.help[1:]))
            self.editors[each.keyword] = editor
            if isinstance(editor, QCheckBox):
                rows.addRow(editor)
            else:
                rows.addRow(label(each.title), editor)

    def step(self) -> Step:
        """The step as the fields describe it. Raises DiplineError if they do not."""
        values = {each.keyword: self._value(each) for each in self.step_class.parameters()}
        return make_step(self.step_class.name, {name: value for name, value in values.items() if value is not None})

    def _editor(self, described: StepParameter, value: Any) -> QLineEdit | QCheckBox | DropDown:
        if described.kind == "switch":
            box = QCheckBox(described.title)
            box.setChecked(bool(value))
            box.toggled.connect(self.changed)
            return box
        if described.kind in ("choice", "image", "curve"):
            choices = dict(described.choices) or {name: name for name in self._names[described.kind]}
            items: list[tuple[str, Any]] = [(text, choice) for choice, text in choices.items()]
            if value is not None and value not in choices:
                items.append((value, value))
            if described.required or described.default is None:
                items.insert(0, ("choose…" if described.required else _NOT_GIVEN.get(described.kind, "none"), None))
            drop_down = DropDown(items, lambda _: self.changed.emit(), focus=True).narrow(12)
            drop_down.value = value
            return drop_down
        field = QLineEdit("" if value is None else self._text(described, value))
        field.setCursorPosition(0)
        self._untouched[described.keyword] = field.text(), value
        field.textEdited.connect(self.changed)
        return field

    def _text(self, described: StepParameter, value: Any) -> str:
        if described.kind == "angle":
            return f"{value:g}°"
        if described.kind != "length":
            return parameter_text(described, value)
        is_small = described.plausible is not None and described.plausible[1] <= _SMALL_LENGTH_M
        return format_length(value, "mm" if is_small else self._depth_unit)

    def _value(self, described: StepParameter) -> Any:
        editor = self.editors[described.keyword]
        if isinstance(editor, QCheckBox):
            return editor.isChecked()
        if isinstance(editor, DropDown):
            return editor.value
        first_text, first_value = self._untouched[described.keyword]
        if editor.text() == first_text:
            return first_value
        try:
            return parse_parameter(described, editor.text().strip()) if editor.text().strip() else None
        except DiplineError as error:
            raise DiplineError(f"{described.title}: {error}") from None


def in_form_words(message: str) -> str:
    """The message with each step's option named as its field is."""
    fields = {f"{name}:{each.keyword}": each for name, step in STEPS.items() for each in step.parameters()}

    def spell(keyword: str, value: Any) -> str:
        if keyword not in fields:
            return for_window(option(keyword, value))
        field = fields[keyword]
        choice = dict(field.choices).get(value)
        return f"“{field.title}”" if choice is None else f"“{field.title}” as “{choice}”"

    return respelled(message, spell)
