"""One cell of text, read as a number or a blank."""

import math
import re
from typing import NamedTuple

BLANKS = frozenset({"", "-", "--", "---", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"}) | {
    "-1.#ind",  # how old Windows programs print NaN
    "1.#qnan",
    "-1.#qnan",
}
"""The words, in lower case, that stand for no value."""

NULLS = (-999.25, -999.0, -999.99, -9999.0, -9999.25, -9999.99, -99999.0)
"""The numbers that stand for no value in any column."""

_LONGEST_NUMBER = 60
_USUAL = re.compile(r"\d{1,20}\.(?:\d{4,20}|\d\d?)", re.ASCII)  # most cells, which need none of the checks
_PLAIN = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'’ \u00a0\u202f])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", re.ASCII)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_WITH_UNIT = re.compile(r"(.*\d) ?([A-Za-z°º%]{1,8})")
_DIGITS = r"[.,]?\d[\d.,'’]*(?<!,)|[1-9]\d{0,2}(?:[ \u00a0\u202f]\d{3})+(?:[.,]\d+)?"
_UNDER_SIXTY = r"([0-5]?\d(?:[.,]\d+)?)"
_DEGREES_AND_MINUTES = re.compile(
    rf"([-+−]?)(\d{{1,3}}) ?[°º] ?{_UNDER_SIXTY} ?['′’](?: ?{_UNDER_SIXTY} ?(?:[\"″”]|''))?", re.ASCII
)
_NUMERIC = re.compile(rf"[-+−]?(?:{_DIGITS})(?:[eE][-+]?\d+)?(?: ?(?:[°º]|m|ft))?|{_DEGREES_AND_MINUTES.pattern}")


class Number(NamedTuple):
    """What a cell says. `value` is NaN for a blank or a null.

    `decimal_mark` is ".", "," or "", and `unit` is the text after the digits, as in "12.5 m".
    `may_be_thousands` is set for 1,234 and 1.234: the mark was read as decimal, and only other cells can confirm it.
    """

    value: float
    decimal_mark: str = ""
    unit: str = ""
    may_be_thousands: bool = False


def parse_number(cell: str) -> Number | None:
    """The number in a stripped cell, or None if it holds text.

    >>> parse_number("1,250.5 ft")
    Number(value=1250.5, decimal_mark='.', unit='ft', may_be_thousands=False)
    >>> parse_number("118°15'").value
    118.25
    """
    if _USUAL.fullmatch(cell):
        return Number(float(cell), ".")
    if cell.lower() in BLANKS:
        return Number(math.nan)
    if len(cell) > _LONGEST_NUMBER:
        return None
    text, unit = cell.replace("−", "-"), ""
    if not text[-1].isdigit() and (angle := _DEGREES_AND_MINUTES.fullmatch(text)):
        sign, *parts = angle.groups("0")
        degrees, minutes, seconds = (float(part.replace(",", ".")) for part in parts)
        angle_deg = degrees + minutes / 60 + seconds / 3600
        return Number(-angle_deg if sign == "-" else angle_deg, unit="°")
    if not text[-1].isdigit() and (with_unit := _WITH_UNIT.fullmatch(text)):
        text, unit = with_unit.groups()
    may_be_thousands = _EITHER_WAY.fullmatch(text) is not None
    if not _PLAIN.fullmatch(text):
        grouped = _GROUPED.fullmatch(text)
        if not grouped:
            return None
        text = text.replace(grouped[1], "")
    value = float(text.replace(",", "."))
    if not math.isfinite(value):
        return None
    if is_null(value):
        return Number(math.nan)
    decimal_mark = next((mark for mark in ",." if mark in text), "")
    return Number(value, decimal_mark, unit, may_be_thousands)


def is_null(value: float) -> bool:
    """Whether a number is one of `NULLS`, which are slightly off once they have been through float32."""
    return value < -998 and any(abs(value - null) < 0.01 for null in NULLS)


def is_blank(cell: str) -> bool:
    """Whether a cell is empty, or holds one of the words or numbers that stand for no value."""
    number = parse_number(cell)
    return number is not None and math.isnan(number.value)


def looks_numeric(cell: str) -> bool:
    """Whether a cell is written as a number, nulls included. This quick test tells rows of data from rows of names."""
    return _NUMERIC.fullmatch(cell) is not None
