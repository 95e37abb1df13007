"""Data lines of LAS files that depart from the standard: another separator, nulls in letters, values run together."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from dipline.formats.text import WHITESPACE, split_line

_GAP = "NaN"
_OTHER_DELIMITERS = (WHITESPACE, ";", ",", "\t", "|")
# No decimal comma is followed by a space, or shares its number with a point or another comma.
_COMMA_AS_DELIMITER = re.compile(r"\d,(\s|$|[-+]|[\d.]*[,.])|\.\d+,")
_STARS = re.compile(r"\*+")
_MINUS_AFTER_DIGIT = re.compile(r"-(?<=[\d.]-)")
_BEFORE_MINUS = re.compile(r"(?<=[\d.])(?=-)")
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_SHORTEST_RUN_ON = len("-999")  # a value runs on by filling its column, which tells it from a part of a date


def fitting_delimiter(lines: Sequence[str], declared: str, width: int) -> str:
    """The delimiter that parts most of these rows into `width` cells. The declared one wins a tie."""

    def fitting_rows(delimiter: str) -> int:
        return sum(_fits(line, delimiter, width) for line in lines)

    if fitting_rows(declared) == len(lines):
        return declared
    return max([declared, *_OTHER_DELIMITERS], key=fitting_rows)


def wrapped_delimiter(lines: Sequence[str], declared: str) -> str:
    """The delimiter of wrapped lines, whose cells cannot be counted. A file that declares none may still use one."""
    if declared != WHITESPACE:
        return declared
    unquoted = "\n".join(line.partition('"')[0] for line in lines)
    if re.search(r"\d *;", unquoted):
        return ";"
    return "," if _COMMA_AS_DELIMITER.search(unquoted) else WHITESPACE


def has_run_on_minus(lines: Sequence[str]) -> bool:
    """A quick test of whether `part_at_minus_signs` may change any of these lines."""
    letters = np.frombuffer("\n".join(lines).encode(errors="replace"), np.uint8)
    before, after = letters[:-1], letters[1:]
    return bool(((after == ord("-")) & (before >= ord(".")) & (before <= ord("9"))).any())


def part_at_minus_signs(line: str) -> str:
    """The line with a space before each negative number that touches the one before, as in "228.0-999.25"."""
    if not _MINUS_AFTER_DIGIT.search(line):
        return line
    return " ".join(part for word in line.split(" ") for part in _numbers_in(word))


def part_run_on_values(lines: Sequence[str], width: int) -> list[str]:
    """The lines, with spaces put between values that touch. A line is changed only if it then has `width` cells."""
    model_line = next((line for line in lines if len(line.split()) == width), "")
    parted_lines = []
    for line in lines:
        if len(line.split()) < width:
            attempts = (part_at_minus_signs(line), part_at_minus_signs(_STARS.sub(r" \g<0> ", line)))
            parted = next((attempt for attempt in attempts if _fits(attempt, WHITESPACE, width)), None)
            line = parted or _part_like(model_line, line)
        parted_lines.append(line)
    return parted_lines


def with_null_as_gaps(lines: list[str], delimiter: str, null_text: str) -> list[str]:
    """The lines with NaN in each cell that holds `null_text`."""
    if not null_text:
        return lines
    null_cell = _whole_cell(re.escape(null_text), delimiter)
    return [null_cell.sub(_GAP, line) if null_text in line else line for line in lines]


def with_stars_as_gaps(lines: Sequence[str], delimiter: str) -> tuple[list[str], int]:
    """The lines with NaN in each cell that holds only stars, and the number of such cells.

    Fortran programs print stars for a value that does not fit its column.
    """
    star_cell = _whole_cell(_STARS.pattern, delimiter)
    changed_lines = []
    total = 0
    for line in lines:
        if "*" in line:
            line, count = star_cell.subn(_GAP, line)
            total += count
        changed_lines.append(line)
    return changed_lines, total


def _whole_cell(pattern: str, delimiter: str) -> re.Pattern[str]:
    in_cell = rf"[^\s{re.escape(delimiter)}]"
    return re.compile(rf"(?<!{in_cell}){pattern}(?!{in_cell})")


def _fits(line: str, delimiter: str, width: int) -> bool:
    """Whether the line has `width` cells, apart from empty ones at its end."""
    cells = split_line(line, delimiter)
    if len(cells) < width or any(cells[width:]):
        return False
    return delimiter != WHITESPACE or not cells[0].endswith((",", ";", "|"))


def _numbers_in(word: str) -> list[str]:
    """The numbers that run together in a word, or else the word itself."""
    parts = _BEFORE_MINUS.split(word)
    if all(_NUMBER.fullmatch(part.strip()) for part in parts) and all(len(p) >= _SHORTEST_RUN_ON for p in parts[1:]):
        return parts
    return [word]


def _part_like(model_line: str, line: str) -> str:
    """The line cut into the fixed columns of a whole row, if its decimal points line up. Otherwise it is unchanged."""
    if len(line.rstrip()) != len(model_line.rstrip()):
        return line
    ends = [0, *(word.end() for word in re.finditer(r"\S+", model_line))]
    cells = []
    for start, end in pairwise(ends):
        cell = line[start:end]
        point = model_line[start:end].find(".")
        lines_up = point >= 0 and cell[point] == "." and _NUMBER.fullmatch(cell.lstrip())
        if not (lines_up or _STARS.fullmatch(cell.lstrip())):
            return line
        cells.append(cell)
    return " ".join(cells)
