"""Lines of text into rows of numbers: NumPy where the lines are clean, cell by cell where they are not."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dipline.errors import DiplineError
from dipline.formats.las import Block, row_cells
from dipline.formats.logs.arrays import Array
from dipline.formats.text import WHITESPACE, has_decimal_commas
from dipline.geometry.arrays import Floats

_BLANKS = {"", "-", "--", "na", "n/a", "#n/a", "null", "none", "-1.#ind", "1.#qnan", "-1.#qnan"}
_COLOUR = re.compile(r"(\d{1,3})\.(\d{1,3})\.(\d{1,3})", re.ASCII)
_POINTED = re.compile(r"[-+]?\d*\.\d+(?:[eE][-+]?\d+)?")
# A stray point then fails to parse, where it might have been a thousands mark.
_COMMA_TO_POINT = str.maketrans(",.", ".:")
_POWERS_OF_TEN = np.array([10**power for power in range(19)], float)
_DTYPES = {"number": "f8", "colour": "S12", "text": "U48"}


class RowParser:
    """Depths and array values must be numbers or blanks. Text in any other column is NaN.

    An R.G.B cell becomes the number 65536·R + 256·G + B, and marks its array as coloured.
    A column in `labels` names the well or the run, and must not change.
    """

    def __init__(
        self, names: Sequence[str], delimiter: str, depth: int, arrays: Sequence[Array], labels: Sequence[int] = ()
    ) -> None:
        self._names, self._delimiter, self._depth = names, delimiter, depth
        self._array_of = {source: array for array in arrays for source in array.sources if source >= 0}
        self._kinds = ["text" if column in labels else "number" for column in range(len(names))]
        self._labels: dict[int, str] = dict.fromkeys(labels, "")
        self._decimal_commas = self._decimal_points = False
        self._started = False
        self.first_text: dict[int, tuple[int, str]] = {}
        """For each column in which text was met: the line, and the text."""

    def label(self, column: int) -> str:
        return self._labels[column]

    def parse(self, block: Block) -> Floats:
        """[lines, columns]"""
        if not self._started:
            # The first line shows the kind of each column, which spares the rest a failed attempt.
            self._started = True
            self._carefully(Block(block.lines[:1], block.numbers[:1]))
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
        if self._decimal_commas and self._delimiter != ",":
            lines = [line.translate(_COMMA_TO_POINT) for line in lines]
        delimiter = None if self._delimiter == WHITESPACE else self._delimiter
        rows = None
        if set(self._kinds) == {"number"}:
            with suppress(ValueError):
                rows = _plain_decimals(lines, delimiter, len(self._kinds))
        if rows is None:
            rows = self._by_kind(lines, delimiter)
        if not self._decimal_commas and not self._decimal_points:
            self._decimal_points = bool((rows[np.isfinite(rows)] % 1).any())
        return rows

    def _by_kind(self, lines: list[str], delimiter: str | None) -> Floats:
        runs = [(kind, len(list(run))) for kind, run in groupby(self._kinds)]
        dtype = np.dtype([(f"run{i}", _DTYPES[kind], (count,)) for i, (kind, count) in enumerate(runs)])
        table = np.loadtxt(lines, dtype, comments=None, delimiter=delimiter, quotechar='"', ndmin=1)
        if len(table) != len(lines):
            raise ValueError("a quotation runs over a line's end")
        parts, start = [], 0
        for i, (kind, count) in enumerate(runs):
            cells = table[f"run{i}"]
            if kind == "text":
                cells = np.column_stack([self._text_column(cells[:, j], start + j) for j in range(count)])
            parts.append(_packed_colours(cells) if kind == "colour" else cells)
            start += count
        return np.hstack(parts)

    def _text_column(self, cells: NDArray[np.str_], column: int) -> Floats:
        if column in self._labels:
            label = self._labels[column]
            label = label.translate(_COMMA_TO_POINT) if self._decimal_commas and self._delimiter != "," else label
            if (cells != label).any() and (np.strings.strip(cells) != label).any():
                raise ValueError("another label")
            return np.full(len(cells), np.nan)
        texts, which = np.unique(cells, return_inverse=True)
        return np.array([_number_or_nan(text) for text in texts])[which]

    def _carefully(self, block: Block) -> Floats:
        width = len(self._names)
        rows = [row_cells(line, number, self._delimiter, width) for line, number in zip(*block, strict=True)]
        return np.array(
            [
                [self._value(cell, column, number) for column, cell in enumerate(cells)]
                for cells, number in zip(rows, block.numbers, strict=True)
            ]
        )

    def _value(self, cell: str, column: int, line: int) -> float:
        if cell.lower() in _BLANKS:
            return np.nan
        if column in self._labels:
            self._labels[column] = self._labels[column] or cell
            if cell != self._labels[column]:
                raise self._fault(
                    cell, column, line, f"differs from '{self._labels[column]}' above. Export one at a time"
                )
            return np.nan
        array = self._array_of.get(column)
        if array and (colour := _COLOUR.fullmatch(cell)):
            red, green, blue = map(int, colour.groups())
            if max(red, green, blue) > 255:
                raise self._fault(cell, column, line, "is not a colour: each part must be from 0 to 255")
            if not array.coloured:
                array.coloured = True
                self._kinds = ["colour" if self._array_of.get(i) is array else k for i, k in enumerate(self._kinds)]
            return red << 16 | green << 8 | blue
        try:
            value = self._number(cell, column, line)
        except ValueError:
            if array or column == self._depth:
                raise self._fault(cell, column, line, "is not a number") from None
            self._kinds[column] = "text"
            self.first_text.setdefault(column, (line, cell))
            return np.nan
        if array and array.coloured and value >= 0:
            raise self._fault(cell, column, line, "is not an R.G.B colour, as the other cells are")
        return value

    def _number(self, cell: str, column: int, line: int) -> float:
        if "_" in cell:  # which Python would skip
            raise ValueError(cell)
        if "," in cell and has_decimal_commas([cell]):
            self._decimal_commas, cell = True, cell.replace(",", ".")
        elif not self._decimal_points and _POINTED.fullmatch(cell):
            self._decimal_points = True
        if self._decimal_commas and self._decimal_points:
            raise DiplineError(
                f"Line {line}, column {self._names[column]}: numbers are written with both commas and points, so one "
                "of them may mark thousands. Save the file without thousands marks."
            )
        return float(cell)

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
