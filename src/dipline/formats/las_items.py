"""One line of a LAS header: its name, unit, value and description. Other formats give their headers as these too."""

import re
from typing import NamedTuple

from dipline.units import metres_per

# A tenth of an inch is the one unit that is written with a space in it.
_UNIT = re.compile(r"0?\.1 in\b|[^\s:]*", re.IGNORECASE)
# Some programs put a point before the name as well as after it.
_POINT_BEFORE_NAME = re.compile(r"\A\.\s*(?=[A-Za-z_][^\s.:]*\s*\.)")
# Baker Hughes ends some names in ".H", as in "DEVST.H.deg".
_NAME = re.compile(r"(?:[^.]*\.H(?=\s*\.)|[^.]*)")
# LAS 3 follows a description with a format and associations. A date cannot be read without its format.
_AFTER_DESCRIPTION = re.compile(r"\{(?!DD|MM)|\|")
_VALUE_FIRST_IN_LAS_1 = ("STRT", "STOP", "STEP", "NULL")


class Item(NamedTuple):
    """A header line: a parameter, or the definition of a curve."""

    name: str
    unit: str = ""
    value: str = ""
    description: str = ""


def parse_item(line: str) -> Item:
    """A header line as an item. It never fails, since a line that the reader does not need may be anything."""
    line = _POINT_BEFORE_NAME.sub("", line.strip())
    name = _NAME.findall(line)[0]
    rest = line[len(name) + 1 :]
    if "." not in line or ":" in name:
        name, _, value = line.partition(":")
        return Item(name.strip(), value=value.strip())
    unit = _UNIT.findall(rest)[0]
    rest = rest[len(unit) :]
    # Times and descriptions hold colons too, so one with a space before it is the likelier divider.
    value, colon, description = rest.partition(" :") if " :" in rest else rest.rpartition(":")
    if not colon:
        value, description = rest, ""
    if unit.upper() == "1IN":  # ".1IN", sharing its point with the divider
        unit = ".1IN"
    return Item(name.strip(), unit, value.strip(), _AFTER_DESCRIPTION.split(description)[0].strip())


def as_curve(item: Item) -> Item:
    """The standard's own example writes "MD.  M", which puts the unit in the place of the value."""
    if not item.unit and metres_per(item.value):
        return item._replace(unit=item.value, value="")
    if not item.name and not metres_per(item.unit):  # ".AMP[0] :", with its only point before the name
        return item._replace(name=item.unit, unit="")
    return item


def with_value_last(item: Item) -> Item:
    """The item with its value and description exchanged, as the well section of LAS 1.2 has them."""
    if item.name.upper() in _VALUE_FIRST_IN_LAS_1:
        return item
    return item._replace(value=item.description, description=item.value)
