"""Parting lines of text into cells, at any usual separator."""

import csv
from collections import Counter
from collections.abc import Sequence

from dipline.errors import DiplineError

SEPARATORS = ("\t", ";", "|", ",")
WHITESPACE = " "
"""The separator of a file whose cells are parted by runs of spaces."""


def sniff_delimiter(lines: Sequence[str]) -> str:
    """The separator that parts most of these lines into equally many cells, or WHITESPACE.

    A comma comes last, because decimal commas also part every line evenly.
    """
    filled = [line for line in lines if line.strip()]
    agreeing = {separator: _agreeing_lines(filled, separator) for separator in SEPARATORS}
    most = max(agreeing.values())
    if not most or most < len(filled) / 4:
        return WHITESPACE
    return next(separator for separator in SEPARATORS if agreeing[separator] >= 0.8 * most)


def split_line(line: str, delimiter: str) -> list[str]:
    """One line's cells, without quotes or surrounding spaces."""
    text = line.strip().replace("\t", " ") if delimiter == WHITESPACE else line.rstrip("\r\n")
    try:
        return [cell.strip() for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error as error:
        raise DiplineError(f"A line cannot be parted into cells: {error}.") from error


def _agreeing_lines(lines: Sequence[str], separator: str) -> int:
    widths = Counter(len(split_line(line, separator)) for line in lines if separator in line)
    widths.pop(1, None)
    return max(widths.values(), default=0)
