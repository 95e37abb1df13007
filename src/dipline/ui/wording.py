"""How the window words the options and the depths that a message names."""

import re
from typing import Any

from dipline.image_log.option_table import LOG_OPTIONS
from dipline.option_names import respelled
from dipline.units import in_unit

_NUMBER = r"-?\d+(?:,\d{3})*(?:\.\d+)?"
# What is in quotes was typed or read from a file, and stays as it is. So does a length that is given both ways.
_QUOTED = r"(?<!\w)'[^']*'|“[^”]*”"
_LENGTH_OR_RANGE = rf"(?<![\w.,(-])(?:({_NUMBER})( to | and |–))?({_NUMBER}) m(?![\w/²³-]|\.\w| \({_NUMBER} ft)"
_METRES = re.compile(f"{_QUOTED}|{_LENGTH_OR_RANGE}")


def for_window(message: str, depth_unit: str = "m") -> str:
    """The message with each option named as its dialog names it, and lengths in metres given in `depth_unit`.

    >>> for_window("Give `north_rule='projected'`.")
    'Give “North in deviated hole: north, projected”.'
    >>> for_window("'5 m' is outside the log, which runs from 304.80 to 609.60 m.", "ft")
    "'5 m' is outside the log, which runs from 1000.00 to 2000.00 ft."
    """
    if depth_unit != "m":
        message = _METRES.sub(lambda found: _converted(found, depth_unit), message)
    return respelled(message, _in_words)


def for_open_log(note: str) -> str:
    """As `for_window`, for a note on a log that is open. If it names an option, it also says where that is."""
    text = for_window(note)
    return text if text == note else f"{text} See File ▸ Geometry."


def _in_words(keyword: str, value: Any) -> str:
    described = LOG_OPTIONS.get(keyword)
    title = described.title if described else keyword.removesuffix("_m").removesuffix("_deg").replace("_", " ")
    if value is None or value is True:
        return f"“{title}”"
    if isinstance(value, dict):
        value = ", ".join(f"{role} = {name}" for role, name in value.items())
    elif keyword.endswith("_m"):
        value = f"{value} m"
    elif described and isinstance(value, str):
        value = described.choices.get(value, value)
    return f"“{title}: {value}”"


def _converted(found: re.Match[str], unit: str) -> str:
    first, joint, last = found.groups()
    if last is None:
        return found[0]
    start = "" if first is None else _number_in(first, unit) + joint
    return f"{start}{_number_in(last, unit)} {unit}"


def _number_in(metres: str, unit: str) -> str:
    """A number of metres in another unit, with as many decimals, and at least one."""
    decimals = max(len(metres.partition(".")[2]), 1)
    return f"{in_unit(float(metres.replace(',', '')), unit):.{decimals}f}"
