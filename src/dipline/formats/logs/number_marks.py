"""Which marks a file uses for decimals and for thousands, as learnt from its cells."""

import math
import re
from collections.abc import Iterable

from dipline.formats.delimited import Number, parse_number

_GROUPING_MARK = re.compile(r"\d([.,'\u2019 \u00a0\u202f])\d{3}")
_INFINITE = re.compile(r"[-+]?(inf(inity)?|\d\.?\d*e\+?\d{3,})", re.IGNORECASE)
# A stray point then fails to parse, where it might have been a thousands mark.
_COMMA_TO_POINT = str.maketrans(",.", ".:")


class MixedMarksError(Exception):
    """A cell has a decimal comma among decimal points, or the reverse."""


class NumberMarks:
    """`decimal_mark` and `thousands_mark` are "" until a cell has shown them."""

    def __init__(self, delimiter: str, allow_thousands: bool) -> None:
        self._delimiter, self._allow_thousands = delimiter, allow_thousands
        self.decimal_mark = self.thousands_mark = ""

    def learn(self, cells: Iterable[str]) -> None:
        """Take the marks from those cells that can be read in only one way."""
        for cell in cells:
            number = _parse(cell)
            if number is not None and not number.may_be_thousands:
                self._learn_from(cell, number)

    def number(self, cell: str) -> float | None:
        """The value of a cell that is not blank, nulls included, or None if it holds text."""
        number = _parse(cell)
        if number is None:
            return math.inf if _INFINITE.fullmatch(cell) else None
        if number.may_be_thousands and self._marks_thousands(number.decimal_mark):
            self.thousands_mark = number.decimal_mark
            return round(number.value * 1000)
        self._learn_from(cell, number)
        if _thousands_mark(cell, number) not in ("", self.thousands_mark):
            return None
        if number.decimal_mark not in ("", self.decimal_mark) or number.decimal_mark == self.thousands_mark != "":
            raise MixedMarksError
        return number.value

    def plain_lines(self, lines: list[str]) -> list[str]:
        """The lines with decimal points, and without thousands marks."""
        if self.decimal_mark != "," and not self.thousands_mark:
            return lines
        if self._delimiter == ",":
            return [self._plain_within_quotes(line) for line in lines]
        return [self._plain(line) for line in lines]

    def _learn_from(self, cell: str, number: Number) -> None:
        self.decimal_mark = self.decimal_mark or number.decimal_mark
        if self._allow_thousands:
            self.thousands_mark = self.thousands_mark or _thousands_mark(cell, number)

    def _marks_thousands(self, mark: str) -> bool:
        """A spreadsheet that parts cells by commas writes decimal points, and quotes a number with a comma in it."""
        quoted_among_points = self._allow_thousands and self._delimiter == mark == "," and self.decimal_mark == "."
        return mark == self.thousands_mark or quoted_among_points

    def _plain_within_quotes(self, line: str) -> str:
        parts = line.split('"')
        parts[1::2] = map(self._plain, parts[1::2])
        return '"'.join(parts)

    def _plain(self, text: str) -> str:
        if mark := self.thousands_mark:
            grouped = rf"(?<![\d.,])[1-9]\d{{0,2}}(?:{re.escape(mark)}\d{{3}})+(?!\d)"
            # Where spaces part the cells, a space is within a number only inside quotes, which NumPy then refuses.
            if mark != self._delimiter or mark == ",":
                text = re.sub(grouped, lambda found: found[0].replace(mark, ""), text)
        return text.translate(_COMMA_TO_POINT) if self.decimal_mark == "," else text


def _parse(cell: str) -> Number | None:
    """As `parse_number`, but a null stays a number, to be counted later, and a cell with a unit is text."""
    negative = cell.startswith(("-", "\N{MINUS SIGN}"))
    digits = cell[1:] if negative else cell
    if negative and digits.startswith(("-", "+", "\N{MINUS SIGN}")):
        return None
    number = parse_number(digits)
    if number is None or number.unit or (math.isnan(number.value) and digits.lower() != "nan"):
        return None
    return number._replace(value=-number.value) if negative else number


def _thousands_mark(cell: str, number: Number) -> str:
    found = _GROUPING_MARK.search(cell)
    return found[1] if found and found[1] != number.decimal_mark else ""
