"""A log's options as the fields of a dialog."""

import math
from collections.abc import Callable
from typing import Any

from dipline.errors import DiplineError
from dipline.image_log.option_table import LogOption
from dipline.ui.widgets import DropDown
from dipline.units import format_length, in_unit, parse_length_m

# The choices that may be left open, and what that is called.
_OPEN_CHOICES = {
    "oriented_to": "not known",
    "north": "as logged",
    "hole_north": "not known",
    "north_rule": "not known",
    "negative_depths": "not said",
    "painted_gaps": "recognise them",
}


def option_choice(described: LogOption, chosen: Callable[[Any], object] | None = None) -> DropDown:
    """A drop-down list of the option's values."""
    choices = [(text, value) for value, text in described.choices.items()]
    if described.keyword in _OPEN_CHOICES:
        choices.insert(0, (_OPEN_CHOICES[described.keyword], None))
    return DropDown(choices, chosen, focus=True)


def parse_value(described: LogOption, text: str, default_unit: str | None = None) -> Any:
    """The value that was typed, or None for an empty field. Raises DiplineError for text that is no such value."""
    text = text.strip()
    if not text or described.kind == "text":
        return text or None
    if described.kind == "length":
        return parse_length_m(text, default_unit)
    try:
        number = float(text.removesuffix("°").replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise DiplineError(f"'{text}' is not {'an angle in degrees' if described.kind == 'angle' else 'a number'}.")
    return number


def value_text(described: LogOption, value: Any, depth_unit: str) -> str:
    """Text that `parse_value` reads back."""
    if value is None or described.kind == "text":
        return value or ""
    if described.kind == "angle":
        return f"{value:g}°"
    if described.kind == "number":
        return f"{value:.12g}"
    if described.keyword == "top_m":
        return format_length(value, depth_unit)
    # Bits and tools come in round inches or round millimetres, whatever the depths are in.
    units = ("in", "mm") if depth_unit == "ft" else ("mm", "in")
    return min((f"{in_unit(value, unit):.6g} {unit}" for unit in units), key=len)
