"""The cells of xls, xlsx and ods workbooks, as text."""

import re
import zipfile
from pathlib import Path
from typing import IO, NamedTuple

from dipline.errors import DiplineError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
MOST_WORKBOOK_BYTES = 128 << 20
MOST_SHEET_CELLS = 25_000_000

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_CELL_ADDRESS = re.compile(rb"""\br=["']([A-Za-z]{1,7})(\d{1,10})["']""")
_LONGEST_ADDRESS = 32


class Worksheet(NamedTuple):
    """A sheet's rows, from its first, as stripped text. All are equally long, and an empty cell is ""."""

    title: str
    rows: list[list[str]]


def is_workbook_file(path: Path) -> bool:
    """Whether a file starts as workbooks do. Its name does not matter."""
    try:
        with path.open("rb") as stream:
            return stream.read(4) in (_ZIP, _OLD_EXCEL)
    except OSError as error:
        raise DiplineError(f"Cannot read {path}: {error.strerror or error}.") from error


def read_worksheets(path: Path) -> list[Worksheet]:
    """The visible sheets that hold anything. A formula gives the value that was saved with it."""
    import python_calamine as calamine  # most tables are text

    try:
        _check_size(path)
        with path.open("rb") as stream, calamine.CalamineWorkbook.from_filelike(stream) as book:
            sheets = []
            for about in book.sheets_metadata:
                if about.visible != calamine.SheetVisibleEnum.Visible or about.typ != calamine.SheetTypeEnum.WorkSheet:
                    continue
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.end is not None:
                    _check_cells(path, sheet.end[0] + 1, sheet.end[1] + 1)
                    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                    sheets.append(Worksheet(about.name, [list(map(_cell_text, row)) for row in values]))
    except (DiplineError, KeyboardInterrupt, SystemExit):
        raise
    except calamine.PasswordError as error:
        raise DiplineError(f"{path.name} is protected by a password. Save it without one.") from error
    except BaseException as error:  # a panic in the library's Rust code is no Exception
        raise DiplineError(f"{path.name} is not an xlsx, xls or ods workbook, or it is damaged.") from error
    return [sheet for sheet in sheets if any(map(any, sheet.rows))]


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    # An error, such as #REF!, keeps its text in `value`.
    return str(getattr(value, "value", value)).strip()


def _check_size(path: Path) -> None:
    """The library sets memory aside for a sheet's whole rectangle, so one far cell must be found before it does."""
    _check_bytes(path, path.stat().st_size)
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        _check_bytes(path, sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if "worksheets/" in name.lower():
                with archive.open(name) as stream:
                    _check_cells(path, *_extent(stream))


def _extent(sheet_xml: IO[bytes]) -> tuple[int, int]:
    """The last row and column that an xlsx sheet has a cell in."""
    rows = columns = 0
    block = b""
    while more := sheet_xml.read(1 << 20):
        block = block[-_LONGEST_ADDRESS:] + more
        addresses = _CELL_ADDRESS.findall(block)
        rows = max([rows, *map(int, {row for _, row in addresses})])
        columns = max([columns, *map(_column_number, {letters for letters, _ in addresses})])
    return rows, columns


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def _check_bytes(path: Path, size: int) -> None:
    if size > MOST_WORKBOOK_BYTES:
        raise DiplineError(f"{path.name} holds more than {MOST_WORKBOOK_BYTES >> 20} MB, the limit for a workbook.")


def _check_cells(path: Path, rows: int, columns: int) -> None:
    if rows * columns > MOST_SHEET_CELLS:
        raise DiplineError(f"{path.name} has more than {MOST_SHEET_CELLS:,} cells, the limit for a sheet.")
