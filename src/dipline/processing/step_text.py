"""A step as it is typed in a command: `name`, or `name:key=value,key=value`."""

import math
import re
from collections.abc import Iterable
from typing import Any

from dipline.errors import DiplineError
from dipline.processing.parameters import StepParameter
from dipline.processing.registry import make_step, step_class
from dipline.processing.step import Step
from dipline.units import parse_length_m

_SWITCHES = {"": True, "yes": True, "no": False}
_EXAMPLE_TIES = "100m:100.2m+120m:120.1m"


def as_steps(steps: Iterable[Step | str]) -> tuple[Step, ...]:
    """The steps, with any that is text read by `parse_step`."""
    return tuple(parse_step(step) if isinstance(step, str) else step for step in steps)


def parse_step(text: str) -> Step:
    """The step in some text. A length carries its unit, and a switch needs no value.

    >>> parse_step("remove-stripes:window=250cm")
    RemoveStripes(window_m=2.5)
    """
    name, _, rest = (part.strip() for part in text.partition(":"))
    by_key = {each.key: each for each in step_class(name).parameters()}
    switches = "".join(f"|{each.key} *(?:,|$)" for each in by_key.values() if each.kind == "switch")
    values = {}
    # Any other comma is part of a name or a number.
    for setting in filter(None, re.split(rf", *(?=[\w-]+ *={switches})", rest)):
        key, _, written = (part.strip() for part in setting.partition("="))
        if key not in by_key:
            raise DiplineError(f"The step {name} has no '{key}'. It takes {', '.join(by_key)}.")
        if by_key[key].keyword in values:
            raise DiplineError(f"The step {name} is given '{key}' twice.")
        values[by_key[key].keyword] = parse_parameter(by_key[key], written)
    return make_step(name, values)


def step_text(step: Step) -> str:
    """Text that `parse_step` reads back. It leaves out the values that are the default."""
    given = [each for each in step.parameters() if getattr(step, each.keyword) != each.default]
    settings = ",".join(f"{each.key}={parameter_text(each, getattr(step, each.keyword))}" for each in given)
    return f"{step.name}:{settings}" if settings else step.name


def parse_parameter(described: StepParameter, text: str) -> Any:
    """The value in some text. Raises DiplineError for text that is no such value."""
    if described.kind == "length":
        return parse_length_m(text)
    if described.kind == "ties":
        return tuple(_parse_tie(tie) for tie in re.split(r"(?<![eE:])\+", text) if tie.strip())
    if described.kind == "switch":
        if text.lower() not in _SWITCHES:
            raise DiplineError(f"'{text}' is neither yes nor no.")
        return _SWITCHES[text.lower()]
    if described.kind in ("angle", "number", "integer"):
        return _parse_number(text, whole=described.kind == "integer")
    return text


def parameter_text(described: StepParameter, value: Any) -> str:
    """Text that `parse_parameter` reads back."""
    if described.kind == "ties":
        return "+".join(f"{from_m:.12g}m:{to_m:.12g}m" for from_m, to_m in value)
    if described.kind == "switch":
        return "yes" if value else "no"
    if described.kind in ("length", "angle", "number"):
        return f"{value:.12g}m" if described.kind == "length" else f"{value:.12g}"
    return str(value)


def _parse_tie(text: str) -> tuple[float, float]:
    if text.count(":") != 1:
        raise DiplineError(f"'{text}' is not a tie. Write ties as in {_EXAMPLE_TIES}.")
    from_text, to_text = text.split(":")
    return parse_length_m(from_text), parse_length_m(to_text)


def _parse_number(text: str, whole: bool) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise DiplineError(f"The comma in '{text}' could mark thousands or decimals. Leave it out, or use a point.")
    try:
        number = int(text) if whole else float(text.removesuffix("°").replace(",", "."))
    except ValueError:
        number = math.nan
    if not abs(number) < math.inf:
        raise DiplineError(f"'{text}' is not {'a whole number' if whole else 'a number'}.")
    return number
