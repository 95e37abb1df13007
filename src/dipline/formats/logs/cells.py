"""Lines of text into rows of numbers: NumPy where the lines are clean, cell by cell where they are not."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dipline.errors import DiplineError
from dipline.formats.delimited import BLANKS
from dipline.formats.las import LineBlock, row_cells
from dipline.formats.logs.arrays import Array
from dipline.formats.logs.number_marks import MixedMarksError, NumberMarks
from dipline.formats.text import WHITESPACE, split_line
from dipline.geometry.arrays import Floats

_LINES_TO_LEARN_FROM = 3
_COLOUR = re.compile(r"(\d{1,3})\.(\d{1,3})\.(\d{1,3})", re.ASCII)
_POWERS_OF_TEN = np.array([10**power for power in range(19)], float)
_DTYPES = {"number": "f8", "colour": "S12", "text": "U48", "skipped": "U1"}


class RowParser:
    """Depths and array values must be numbers or blanks. Text in any other column is NaN.

    An R.G.B cell becomes the number 65536·R + 256·G + B, and marks its array as coloured.
    The `skipped` columns are NaN whatever they hold. With `thousands_marks`, 1,250.5 is a number.
    """

    def __init__(
        self,
        names: Sequence[str],
        delimiter: str,
        depth: int | None,
        arrays: Sequence[Array],
        skipped: Sequence[int] = (),
        thousands_marks: bool = False,
    ) -> None:
        self._names, self._delimiter, self._depth = names, delimiter, depth
        self._array_of = {source: array for array in arrays for source in array.sources if source >= 0}
        self._kinds = ["skipped" if column in skipped else "number" for column in range(len(names))]
        self._marks = NumberMarks(delimiter, thousands_marks)
        self._started = False
        self.first_text: dict[int, tuple[int, str]] = {}
        """For each column in which text was met: the line, and the text."""

    def parse(self, block: LineBlock) -> Floats:
        """The block's numbers, as [lines, columns]."""
        if not self._started:
            self._started = True
            for line in block.lines[:_LINES_TO_LEARN_FROM]:
                cells = zip(split_line(line, self._delimiter), self._kinds, strict=False)
                self._marks.learn(cell for cell, kind in cells if kind == "number" and not _COLOUR.fullmatch(cell))
            # The first line shows the kind of each column, which spares the rest a failed attempt.
            self._carefully(LineBlock(block.lines[:1], block.numbers[:1]))
        with suppress(ValueError):
            return self._quickly(block.lines)
        with suppress(ValueError):
            if self._delimiter != WHITESPACE:
                return self._quickly([self._with_blanks_filled(line) for line in block.lines])
        return self._carefully(block)

    def _with_blanks_filled(self, line: str) -> str:
        mark = self._delimiter
        padded = f"{mark}{line}{mark}".replace(f"{mark} {mark}", mark * 2).replace(f"{mark} {mark}", mark * 2)
        return padded.replace(mark * 2, f"{mark}nan{mark}").replace(mark * 2, f"{mark}nan{mark}")[1:-1]

    def _quickly(self, lines: list[str]) -> Floats:
        """Raises ValueError at anything unusual."""
        lines = self._marks.plain_lines(lines)
        delimiter = None if self._delimiter == WHITESPACE else self._delimiter
        rows = None
        if set(self._kinds) == {"number"}:
            with suppress(ValueError):
                rows = _plain_decimals(lines, delimiter, len(self._kinds))
        if rows is None:
            rows = self._by_kind(lines, delimiter)
        if not self._marks.decimal_mark and (rows[np.isfinite(rows)] % 1).any():
            self._marks.decimal_mark = "."
        return rows

    def _by_kind(self, lines: list[str], delimiter: str | None) -> Floats:
        runs = [(kind, len(list(run))) for kind, run in groupby(self._kinds)]
        dtype = np.dtype([(f"run{i}", _DTYPES[kind], (count,)) for i, (kind, count) in enumerate(runs)])
        table = np.loadtxt(lines, dtype, comments=None, delimiter=delimiter, quotechar='"', ndmin=1)
        if len(table) != len(lines):
            raise ValueError("a quotation runs over a line's end")
        parts = []
        for index, (kind, _) in enumerate(runs):
            cells = table[f"run{index}"]
            if kind == "skipped":
                cells = np.full(cells.shape, np.nan)
            elif kind == "text":
                cells = _numbers_among_text(cells)
            elif kind == "colour":
                cells = _packed_colours(cells)
            parts.append(cells)
        return np.hstack(parts)

    def _carefully(self, block: LineBlock) -> Floats:
        width = len(self._names)
        rows = [row_cells(line, number, self._delimiter, width) for line, number in zip(*block, strict=True)]
        return np.array(
            [
                [self._value(cell, column, number) for column, cell in enumerate(cells)]
                for cells, number in zip(rows, block.numbers, strict=True)
            ]
        )

    def _value(self, cell: str, column: int, line: int) -> float:
        if cell.lower() in BLANKS or self._kinds[column] == "skipped":
            return math.nan
        array = self._array_of.get(column)
        if array and (colour := _COLOUR.fullmatch(cell)) and self._marks.thousands_mark != ".":
            red, green, blue = map(int, colour.groups())
            if max(red, green, blue) > 255:
                raise self._fault(cell, column, line, "is not a colour: each part must be from 0 to 255")
            if not array.coloured:
                array.coloured = True
                self._kinds = ["colour" if self._array_of.get(i) is array else k for i, k in enumerate(self._kinds)]
            return red << 16 | green << 8 | blue
        try:
            value = self._marks.number(cell)
        except MixedMarksError:
            problem = "is written unlike the other numbers, so a comma or a point may mark thousands"
            raise self._fault(cell, column, line, f"{problem}. Save the file without thousands marks") from None
        if value is None:
            if array or column == self._depth:
                raise self._fault(cell, column, line, "is not a number")
            self._kinds[column] = "text"
            self.first_text.setdefault(column, (line, cell))
            return np.nan
        if array and array.coloured and value >= 0:
            raise self._fault(cell, column, line, "is not an R.G.B colour, as the other cells are")
        return value

    def _fault(self, cell: str, column: int, line: int, problem: str) -> DiplineError:
        return DiplineError(f"Line {line}, column {self._names[column]}: {cell[:40]!r} {problem}.")


def _plain_decimals(lines: list[str], delimiter: str | None, width: int) -> Floats:
    """Numbers with no exponent. NumPy reads whole numbers several times faster, so the points are put back after."""
    text = "\n".join([*lines, ""]).encode("ascii")
    pointless = text.translate(None, b".").decode().split("\n")
    if not pointless[0].strip():
        raise ValueError("no digits")
    digits = np.loadtxt(pointless, np.int64, comments=None, delimiter=delimiter, ndmin=2)
    letters = np.frombuffer(text, np.uint8)
    in_number = letters - np.uint8(ord("-")) <= ord("9") - ord("-")
    ends = np.flatnonzero(in_number[:-1] > in_number[1:])
    points = np.flatnonzero(letters == ord("."))
    if digits.shape != (len(lines), width) or len(ends) != digits.size or (letters[points + 1] == ord("-")).any():
        raise ValueError("not one number in each cell")
    if len(points) == len(ends) and (points <= ends).all() and (points[1:] > ends[:-1]).all():
        decimals = ends - points
    else:
        cells = np.searchsorted(ends, points)
        if not np.diff(cells).all():
            raise ValueError("two points in a number")
        decimals = np.zeros(len(ends), np.int64)
        decimals[cells] = ends[cells] - points
    if decimals.max() >= len(_POWERS_OF_TEN):
        raise ValueError("too many decimals")
    return digits / _POWERS_OF_TEN[decimals].reshape(digits.shape)


def _numbers_among_text(cells: NDArray[np.str_]) -> Floats:
    texts, which = np.unique(cells, return_inverse=True)
    return np.array([_number_or_nan(text) for text in texts])[which].reshape(cells.shape)


def _number_or_nan(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _packed_colours(cells: NDArray[Any]) -> Floats:
    """Reads all the cells at once, a character at a time. Negative numbers are nulls."""
    cells = np.strings.strip(cells).astype("S12")
    letters = np.moveaxis(cells.view(np.uint8).reshape(*cells.shape, -1), -1, 0).copy()
    packed, part, points = (np.zeros(cells.shape, np.int32) for _ in range(3))
    valid = letters[-1] == 0
    after_digit = np.zeros(cells.shape, bool)
    for letter in letters:
        digit, point = letter - np.uint8(ord("0")) < 10, letter == ord(".")
        valid &= digit | (point & after_digit) | (letter == 0)
        packed = np.where(point, (packed + part) << 8, packed)
        part = np.where(digit, part * 10 + (letter & 15), part * ~point)
        valid &= part < 256
        points += point
        after_digit = digit | (after_digit & (letter == 0))
    valid &= (points == 2) & after_digit
    values = (packed + part).astype(float)
    values[~valid] = cells[~valid].astype(float)
    if (values[~valid] >= 0).any():
        raise ValueError("a number among colours")
    return values
