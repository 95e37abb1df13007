"""Columns of numbers and text, written as CSV, a workbook or LAS."""

import csv
import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from dipline.errors import DiplineError
from dipline.files import PROJECT_SUFFIX, replacing
from dipline.formats import las_writer
from dipline.formats.las_writer import LasItem, LasOutputHeader
from dipline.formats.tables.cells import number_text, unguarded
from dipline.geometry.arrays import Floats
from dipline.well_header import WellHeader

SHEET_NAME = "Dipline"

# What a file of this name is taken for, by Dipline and by other programs.
_OTHER_FORMATS = {
    **dict.fromkeys((".las", ".dlis", ".dls", ".lis", ".wcl", ".tfd", ".npy", ".npz"), "a log"),
    **dict.fromkeys((".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp"), "a picture"),
    ".onnx": "a model",
    ".pdf": "a PDF",
    PROJECT_SUFFIX: "a project",
}


@dataclass(frozen=True)
class OutputColumn:
    """Numbers, or text that has been through `guarded`. Only LAS has a place for the `description`."""

    name: str
    unit: str
    values: Floats | list[str]
    description: str = ""

    @property
    def is_numeric(self) -> bool:
        return not isinstance(self.values, list)

    def cells(self, null: str) -> list[str]:
        if isinstance(self.values, list):
            return self.values
        return [number_text(value, null) for value in self.values.tolist()]


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def check_table_name(path: Path, own_suffixes: Sequence[str]) -> None:
    """Refuse to put a table in a file that is named like a log or another format, directly or through a link."""
    for named in (path, path.resolve()):
        suffix = named.suffix.lower()
        if suffix not in own_suffixes and suffix in _OTHER_FORMATS:
            raise DiplineError(
                f"Cannot write {path}: a name that ends in {named.suffix} is that of {_OTHER_FORMATS[suffix]}. "
                f"Give this table a name that ends in {' or '.join(own_suffixes)}."
            )


def write_grid(path: Path, columns: Sequence[OutputColumn], *, for_vendor: bool = False, null: str = "") -> None:
    """Write CSV in UTF-8, or a workbook if the name ends in .xlsx.

    A table `for_vendor` has a row of units under the names. If its CSV is not all ASCII, it starts with a
    byte-order mark, without which Excel garbles accents.
    """
    header = [[column.name for column in columns]]
    if for_vendor:
        header.append([column.unit for column in columns])
    rows = _rows(columns, null)
    with replacing(path) as scratch:
        if is_workbook(path):
            _write_workbook(scratch, header, rows, [column.is_numeric for column in columns])
        else:
            needs_mark = for_vendor and not all("".join(row).isascii() for row in rows)
            encoding = "utf-8-sig" if needs_mark else "utf-8"
            with scratch.open("w", encoding=encoding, errors="replace", newline="") as stream:
                csv.writer(stream).writerows([*header, *rows])


def write_las_table(
    path: Path, columns: Sequence[OutputColumn], well: WellHeader, parameters: Sequence[LasItem]
) -> None:
    """Write LAS with uneven depths, which are the first column."""
    rows = _rows(columns, las_writer.NULL)
    start, stop = (rows[0][0], rows[-1][0]) if rows else (las_writer.NULL, las_writer.NULL)
    curves = [LasItem(column.name, column.unit, "", column.description or column.name.title()) for column in columns]
    lines = las_writer.table_lines(rows, [column.is_numeric for column in columns])
    las_writer.write_las(path, LasOutputHeader(well, start, stop, "0", curves, parameters), lines)


def _rows(columns: Sequence[OutputColumn], null: str) -> list[tuple[str, ...]]:
    return list(zip(*(column.cells(null) for column in columns), strict=True))


def _write_workbook(
    path: Path, header: Sequence[Sequence[str]], rows: Sequence[Sequence[str]], numeric: Sequence[bool]
) -> None:
    import openpyxl  # slow to load, and most tables are text
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    def value(cell: str, is_number: bool) -> object:
        if not cell:
            return None
        if is_number:
            return float(cell)
        # A workbook can say that a cell is text, so a formula needs no apostrophe to show.
        bare = unguarded(cell)
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", bare if bare.startswith("=") else cell))
        text.data_type = "s"
        if bare.startswith("="):
            text.quotePrefix = True
        return text

    # What openpyxl leaves open after a failure prints tracebacks when it is collected.
    # So the archive is made in memory, and the sheet, which goes through a temporary file, is closed here.
    archive = io.BytesIO()
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(SHEET_NAME)
    try:
        for row in header:
            sheet.append(list(row))
        for row in rows:
            sheet.append(list(map(value, row, numeric)))
        sheet.close()
    except BaseException as error:
        with suppress(Exception):
            sheet.close()
        # Where lxml is installed, openpyxl writes through it, and it has errors of its own.
        if isinstance(error, OSError) or type(error).__module__ == "lxml.etree":
            reason = getattr(error, "strerror", None) or error
            raise OSError(f"there is a problem with the folder for temporary files ({reason})") from error
        raise
    book.save(archive)
    path.write_bytes(archive.getbuffer())
