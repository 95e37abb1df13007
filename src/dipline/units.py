"""Lengths and angles as people and files write them."""

import math
import re

from dipline.errors import DiplineError

_SPELLINGS = {
    1.0: ("m", "metre", "metres", "meter", "meters", "mtr"),
    0.01: ("cm", "centimetre", "centimetres", "centimeter", "centimeters"),
    0.001: ("mm", "millimetre", "millimetres", "millimeter", "millimeters"),
    0.3048: ("ft", "f", "feet", "foot", "'"),
    1200 / 3937: ("usft", "ftus", "usfeet", "ussurveyfeet", "ussurveyfoot"),
    0.0254: ("in", "inch", "inches", "ins", '"'),
    0.00254: ("0.1in", ".1in", "0.1inch", ".1inch"),
}
_METRES = {spelling: metres for metres, spellings in _SPELLINGS.items() for spelling in spellings}
_DEGREES = dict.fromkeys(("°", "º", "deg", "degs", "dega", "degree", "degrees", "d"), 1.0)
_DEGREES |= dict.fromkeys(("rad", "radian", "radians"), 180 / math.pi)
# Not "grad", which is also the German for degrees.
_DEGREES |= dict.fromkeys(("gon", "gons", "gradian", "gradians"), 0.9)
_LENGTH = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)\s*(\D*)", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def metres_per(unit: str) -> float | None:
    """The size of a length unit in any usual spelling, or None if it is not one."""
    return _METRES.get("".join(unit.lower().split()).rstrip("."))


def degrees_per(unit: str) -> float | None:
    """The size of an angle unit in any usual spelling, or None if it is not one."""
    return _DEGREES.get(unit.lower().rstrip("."))


def parse_length_m(text: str, default_unit: str | None = None) -> float:
    """Metres from text such as "8.5in" or "2,1 mm". The unit is required unless a default is given."""
    found = _LENGTH.fullmatch(text.strip())
    scale = metres_per(found[2] or default_unit or "") if found else None
    if found is None or scale is None:
        raise DiplineError(f"'{text}' is not a length. Write a number and its unit (m, cm, mm, ft or in), as in 8.5in.")
    if _MAYBE_THOUSANDS.fullmatch(found[1]):
        raise DiplineError(f"The comma in '{text}' could mark thousands or decimals. Leave it out, or use a point.")
    length_m = float(found[1].replace(",", ".")) * scale
    if not math.isfinite(length_m):
        raise DiplineError(f"'{text}' is too large for a length.")
    return length_m


def in_unit(length_m: float, unit: str) -> float:
    return length_m / _METRES[unit]


def format_length(length_m: float, unit: str, decimals: int | None = None) -> str:
    """Text that `parse_length_m` reads back. With no `decimals`, as few digits as keep the value."""
    value = in_unit(length_m, unit)
    return f"{value:.9g} {unit}" if decimals is None else f"{value:.{decimals}f} {unit}"
