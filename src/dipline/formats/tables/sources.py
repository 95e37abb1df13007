"""The tables in a text file, a workbook or a LAS file."""

import csv
import itertools
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from dipline.errors import DiplineError
from dipline.formats.las import LasTable, read_las_tables
from dipline.formats.tables.cells import is_null, parse_number
from dipline.formats.tables.names import is_known_name
from dipline.formats.tables.table import HEADER_WITHIN, Table, check_size, from_grid, with_header
from dipline.formats.text import SEPARATORS, WHITESPACE, open_text, sniff_delimiter

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".las")
MOST_BYTES = 128 << 20

_LONGEST_LINE = 200_000
_HEADER_CHARACTERS = 400
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_SPACED_UNIT = re.compile(r"(?<=[A-Za-z]) (?=[(\[]\w+[)\]])")
_DECLARED_SEPARATOR = re.compile(r"sep=([,;|\t])\s*", re.IGNORECASE)


def read_tables(path: Path) -> list[Table]:
    """At least one table. The content decides how a file is read, not its name."""
    try:
        _check_bytes(path, path.stat().st_size)
        with path.open("rb") as stream:
            signature = stream.read(4)
    except OSError as error:
        raise DiplineError(f"Cannot read {path}: {error.strerror or error}.") from error
    if signature == _OLD_EXCEL:
        raise DiplineError(f"{path.name} is an old or password-protected Excel file. Save it as plain .xlsx or CSV.")
    tables = _sheets(path) if signature == _ZIP else _text_tables(path)
    if not tables:
        raise DiplineError(f"{path.name} holds no table.")
    return tables


def _check_bytes(path: Path, size: int) -> None:
    if size > MOST_BYTES:
        raise DiplineError(f"{path.name} holds more than {MOST_BYTES >> 20} MB, the limit for a table.")


def _check_lines(path: Path) -> None:
    """A quick pass, so that a file past the limits is refused before any of it is parsed."""
    lines = 0
    with open_text(path) as stream:
        while block := stream.read(_LONGEST_LINE):
            lines += block.count("\n")
            check_size(path.name, lines)
            if len(block) == _LONGEST_LINE and "\n" not in block:
                raise DiplineError(
                    f"{path.name} has a line of over {_LONGEST_LINE:,} characters, the limit for a table."
                )


def _text_tables(path: Path) -> list[Table]:
    _check_lines(path)
    with open_text(path) as stream:
        head = list(itertools.islice(stream, 2 * HEADER_WITHIN))
        filled = [line for line in head if line.strip() and not line.lstrip().startswith("#")]
        if any("\0" in line for line in head):
            raise DiplineError(f"{path.name} has zero bytes in it. A table must be plain text, xlsx or LAS.")
        if filled and filled[0].lstrip().startswith("~"):
            return _las_tables(path)
        delimiter = _delimiter(filled)
        grid = _cells(path, itertools.chain(head, stream), delimiter)
        return [from_grid(path.name, grid, aligned=delimiter != WHITESPACE)]


def _delimiter(lines: Sequence[str]) -> str:
    """One that Excel declares, or the only one that makes a header, since titles and notes can outnumber the rows."""
    if lines and (declared := _DECLARED_SEPARATOR.fullmatch(lines[0])):
        return declared[1]
    starts = [line[:_HEADER_CHARACTERS] for line in lines]
    heading = [
        separator
        for separator in SEPARATORS
        if any(sum(map(is_known_name, line.split(separator))) >= 3 for line in starts if separator in line)
    ]
    return heading[0] if len(heading) == 1 else sniff_delimiter(lines)


def _cells(path: Path, lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, Sequence[str]]]:
    # DOS programs end a file with Ctrl+Z, and files that were joined have a byte-order mark in the middle.
    lines = (line.lstrip("\ufeff\x1a") for line in lines)
    if delimiter == WHITESPACE:
        lines = (_SPACED_UNIT.sub("", " ".join(line.split())) for line in lines)
    line = 1  # where the next row starts; a quotation mark in a comment there opens nothing
    lines = (text.replace('"', "") if at == line and text[:2] == "# " else text for at, text in enumerate(lines, 1))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise DiplineError(
            f"{path.name}, line {line}: a quotation mark is out of place, or a cell is too long."
        ) from error


def _las_tables(path: Path) -> list[Table]:
    sections = read_las_tables(path)
    tables = []
    for number, section in enumerate(sections, 1):
        source = path.name if len(sections) == 1 else f"{path.name}, table {number}"
        check_size(source, len(section.rows), len(section.names))
        tables.append(with_header(source, section.names, section.units, _without_nulls(section), section.line_numbers))
    return tables


def _without_nulls(section: LasTable) -> list[tuple[str, ...]]:
    """The usual nulls are known in every table, so only one of the file's own needs blanking."""
    null = section.null
    if null is None or is_null(null):
        return [tuple(row) for row in section.rows]
    cells = {cell for row in section.rows for cell in row}
    blank = {cell: "" for cell in cells if (parsed := parse_number(cell)) and abs(parsed[0] - null) <= 1e-6 * abs(null)}
    return [(row[0], *(blank.get(cell, cell) for cell in row[1:])) for row in section.rows]


def _sheets(path: Path) -> list[Table]:
    import openpyxl  # slow to load, and most tables are text

    try:
        with zipfile.ZipFile(path) as archive:
            _check_bytes(path, sum(member.file_size for member in archive.infolist()))
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            grids = {sheet.title: _sheet_cells(path, sheet) for sheet in book if sheet.sheet_state == "visible"}
    except DiplineError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise DiplineError(f"{path.name} is not an xlsx workbook, or it is damaged.") from error
    filled = {title: grid for title, grid in grids.items() if grid}
    return [
        from_grid(path.name if len(filled) == 1 else f"{path.name}, sheet '{title}'", grid)
        for title, grid in filled.items()
    ]


def _sheet_cells(path: Path, sheet: Any) -> list[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some writers state them wrongly
    grid, width = [], 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        width = max(width, len(values))
        check_size(path.name, line, width if values else 0)
        cells = ["" if value is None else str(value) for value in values]
        if any(map(str.strip, cells)):
            grid.append((line, cells))
    # Cells cannot slip sideways in a sheet, so one beside the table is only a column with no name.
    check_size(path.name, len(grid), width)
    return [(line, cells + [""] * (width - len(cells))) for line, cells in grid]
