"""The tables in a text file, a workbook, a LAS file or an AGS file."""

import csv
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from dipline.errors import DiplineError
from dipline.formats.ags import is_ags
from dipline.formats.delimited import (
    HEADER_WITHIN,
    WORKBOOK_SUFFIXES,
    find_header,
    find_text_header,
    is_null,
    is_workbook_file,
    parse_number,
    read_worksheets,
)
from dipline.formats.las import LasTable, read_las_tables
from dipline.formats.tables.ags_tables import ags_tables
from dipline.formats.tables.grid import from_grid
from dipline.formats.tables.names import is_known_name
from dipline.formats.tables.paired_angles import with_pairs_split
from dipline.formats.tables.table import Table, check_size, column_units, unique_names
from dipline.formats.text import WHITESPACE
from dipline.text_files import open_text

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dev", ".las", ".ags", *WORKBOOK_SUFFIXES)
MOST_BYTES = 128 << 20

_LONGEST_LINE = 200_000
_HEAD_CHARACTERS = 1 << 19


def read_tables(path: Path) -> list[Table]:
    """At least one table. The content decides how a file is read, not its name."""
    try:
        _check_bytes(path, path.stat().st_size)
    except OSError as error:
        raise DiplineError(f"Cannot read {path}: {error.strerror or error}.") from error
    tables = _sheets(path) if is_workbook_file(path) else _text_tables(path)
    if not tables:
        raise DiplineError(f"{path.name} holds no table.")
    return [with_pairs_split(table) for table in tables]


def column_names(path: Path) -> list[str]:
    """The names of all the columns in a file, which may be an image log of any size. Empty if it has no table."""
    try:
        if is_workbook_file(path):
            return [name for table in _sheets(path) for name in table.names]
        with open_text(path) as stream:
            head = stream.read(_HEAD_CHARACTERS).split("\n")
        if _is_las(head):
            return [name for line in head if (name := line.partition(".")[0].strip())]
        return list(unique_names(find_text_header(head, is_known_name).names))
    except DiplineError:
        return []


def _is_las(head: Sequence[str]) -> bool:
    lines = (line.strip() for line in head)
    return next((line for line in lines if line and not line.startswith("#")), "").startswith("~")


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
        if any("\0" in line for line in head):
            raise DiplineError(f"{path.name} has zero bytes in it. A table must be plain text, a workbook or LAS.")
        if _is_las(head):
            return _las_tables(path)
        if is_ags(head):
            return ags_tables(path.name, itertools.chain(head, stream))
        header = find_text_header(head, is_known_name)
        return [from_grid(path.name, header, _cells(path, itertools.chain(head, stream), header.delimiter))]


def _cells(path: Path, lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, Sequence[str]]]:
    # DOS programs end a file with Ctrl+Z, and files that were joined have a byte-order mark in the middle.
    lines = (line.lstrip("\ufeff\x1a") for line in lines)
    if delimiter == WHITESPACE:
        lines = (" ".join(line.split()) for line in lines)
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
        titles = [f"{item.name}: {item.value}" for item in section.parameters]
        titles += section.descriptions
        names, units = unique_names(section.names), column_units(section.names, section.units)
        rows = _without_nulls(section)
        tables.append(Table(source, names, units, rows, section.line_numbers, titles=tuple(titles)))
    return tables


def _without_nulls(section: LasTable) -> list[tuple[str, ...]]:
    """The usual nulls are known in every table, so only one of the file's own needs blanking."""
    null = section.null
    if null is None or is_null(null):
        return [tuple(row) for row in section.rows]
    cells = {cell for row in section.rows for cell in row}
    blank = {
        cell: "" for cell in cells if (parsed := parse_number(cell)) and abs(parsed.value - null) <= 1e-6 * abs(null)
    }
    return [(row[0], *(blank.get(cell, cell) for cell in row[1:])) for row in section.rows]


def _sheets(path: Path) -> list[Table]:
    sheets = read_worksheets(path)
    tables = []
    for sheet in sheets:
        source = path.name if len(sheets) == 1 else f"{path.name}, sheet '{sheet.title}'"
        table = from_grid(source, find_header(sheet.rows, is_known_name), enumerate(sheet.rows, 1))
        tables.append(table if len(sheets) == 1 else replace(table, sheet=sheet.title))
    return tables
