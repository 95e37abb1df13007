"""Columns of numbers and text, written as CSV, a workbook or LAS."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from dipline.errors import DiplineError
from dipline.files import PROJECT_SUFFIX, replacing
from dipline.formats import las_writer
from dipline.formats.las_writer import LasItem, LasOutputHeader
from dipline.formats.tables.cells import DECIMALS, guarded, number_text, unguarded
from dipline.geometry.arrays import Floats
from dipline.progress import Progress, no_progress
from dipline.well_header import HEADER_LABELS, LENGTH_FIELDS, WellHeader

SHEET_NAME = "Dipline"
HEADER_SHEET_NAME = "Header"

_BLOCK_ROWS = 1000
_MOST_SHEET_ROWS = 2**20
_LEAST_COLUMN_WIDTH = 12

# What a file of this name is taken for, by Dipline and by other programs.
_OTHER_FORMATS = {
    **dict.fromkeys((".las", ".dlis", ".dls", ".lis", ".wcl", ".tfd", ".npy", ".npz"), "a log"),
    **dict.fromkeys((".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp"), "a picture"),
    ".ags": "an AGS file",
    ".onnx": "a model",
    ".pdf": "a PDF",
    PROJECT_SUFFIX: "a project",
}


@dataclass(frozen=True)
class OutputColumn:
    """Numbers, or text that has been through `guarded`. Only LAS has a place for the `description`.

    `stacked` leaves out a column that is not `needed` by any of its tables.
    """

    name: str
    unit: str
    values: Floats | list[str]
    description: str = ""
    needed: bool = True
    decimals: int = DECIMALS

    @property
    def is_numeric(self) -> bool:
        return not isinstance(self.values, list)

    def only_if(self, needed: bool) -> "OutputColumn":
        return replace(self, needed=needed)

    def if_filled(self) -> "OutputColumn":
        """The column, needed only if some cell holds anything."""
        values = self.values
        return self.only_if(any(values) if isinstance(values, list) else bool(np.isfinite(values).any()))

    def cells(self, null: str, rows: slice) -> list[str]:
        if isinstance(self.values, list):
            return self.values[rows]
        return [number_text(value, null, self.decimals) for value in self.values[rows].tolist()]


@dataclass(frozen=True)
class OutputSheet:
    """A table to write. `null` stands for an unknown number, and `has_units` puts a row of units under the names."""

    title: str
    columns: Sequence[OutputColumn]
    null: str = ""
    has_units: bool = False

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def heading(self) -> list[list[str]]:
        names = [column.name for column in self.columns]
        return [names, [column.unit for column in self.columns]] if self.has_units else [names]

    def rows(self, progress: Progress = no_progress) -> Iterator[tuple[str, ...]]:
        """Each row's cells. They are made a block at a time, since text takes far more memory than numbers."""
        for start in range(0, len(self), _BLOCK_ROWS):
            progress(start / len(self))
            block = slice(start, start + _BLOCK_ROWS)
            yield from zip(*(column.cells(self.null, block) for column in self.columns), strict=True)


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


def stacked(tables: Sequence[Sequence[OutputColumn]]) -> list[OutputColumn]:
    """The rows of tables that have the same columns, one table after another, under the columns that any needs."""
    columns = []
    for parts in zip(*tables, strict=True):
        if any(part.needed for part in parts):
            if parts[0].is_numeric:
                columns.append(replace(parts[0], values=np.concatenate([part.values for part in parts]), needed=True))
            else:
                texts = [str(text) for part in parts for text in part.values]
                columns.append(replace(parts[0], values=texts, needed=True))
    return columns


def write_grid(path: Path, columns: Sequence[OutputColumn], headers: Sequence[WellHeader] = ()) -> None:
    """Write CSV in UTF-8, or a workbook if the name ends in .xlsx. That also gets a sheet for the wells' `headers`."""
    with replacing(path) as scratch:
        if is_workbook(path):
            save_workbook(scratch, [OutputSheet(SHEET_NAME, columns), *header_sheets(headers)])
        else:
            save_csv(scratch, OutputSheet(SHEET_NAME, columns))


def header_sheets(headers: Sequence[WellHeader]) -> list[OutputSheet]:
    """A sheet with a row for each well, which reads as a collar table. There is none if only their names are known."""
    if all(replace(header, well="", logo_png="") == WellHeader() for header in headers):
        return []
    columns = []
    for field, label in HEADER_LABELS.items():
        values = [getattr(header, field) for header in headers]
        if field in LENGTH_FIELDS:
            columns.append(OutputColumn(f"{label} (m)", "", np.array(values, float)))
        elif field == "convergence_deg":
            if any(value is not None for value in values):
                columns.append(OutputColumn(f"{label} (deg)", "", np.array(values, float)))
        else:
            columns.append(OutputColumn(label, "", list(map(guarded, values))))
    return [OutputSheet(HEADER_SHEET_NAME, columns)]


def save_csv(path: Path, sheet: OutputSheet, progress: Progress = no_progress, *, for_vendor: bool = False) -> None:
    """Write CSV in UTF-8, straight to `path`.

    One `for_vendor` that is not all ASCII starts with a byte-order mark, without which Excel garbles accents.
    """
    texts = [*sheet.heading(), *(column.values for column in sheet.columns if isinstance(column.values, list))]
    needs_mark = for_vendor and not all("".join(cells).isascii() for cells in texts)
    with path.open("w", encoding="utf-8-sig" if needs_mark else "utf-8", errors="replace", newline="") as stream:
        csv.writer(stream).writerows(chain(sheet.heading(), sheet.rows(progress)))


def save_las_table(
    path: Path, columns: Sequence[OutputColumn], well: WellHeader, parameters: Sequence[LasItem]
) -> None:
    """Write LAS straight to `path`, with uneven depths, which are the first column."""
    rows = list(OutputSheet("", columns, null=las_writer.NULL).rows())
    start, stop = (rows[0][0], rows[-1][0]) if rows else (las_writer.NULL, las_writer.NULL)
    curves = [LasItem(column.name, column.unit, "", column.description or column.name.title()) for column in columns]
    lines = las_writer.table_lines(rows, [column.is_numeric for column in columns])
    las_writer.save_las(path, LasOutputHeader(well, start, stop, "0", curves, parameters), lines)


def save_workbook(path: Path, sheets: Sequence[OutputSheet], progress: Progress = no_progress) -> None:
    """Write a workbook straight to `path`. The first sheet is the long one, which `progress` follows."""
    import openpyxl  # slow to load, and most tables are text

    if any(len(sheet) + len(sheet.heading()) > _MOST_SHEET_ROWS for sheet in sheets):
        raise DiplineError(f"A workbook's sheet holds at most {_MOST_SHEET_ROWS:,} rows. Write CSV instead.")
    # What openpyxl leaves open after a failure prints tracebacks when it is collected.
    # So the archive is made in memory, and each sheet, which goes through a temporary file, is closed here.
    archive = io.BytesIO()
    book = openpyxl.Workbook(write_only=True)
    for sheet in sheets:
        worksheet = book.create_sheet(sheet.title)
        try:
            _fill(worksheet, sheet, progress if sheet is sheets[0] else no_progress)
            worksheet.close()
        except BaseException as error:
            with suppress(Exception):
                worksheet.close()
            # Where lxml is installed, openpyxl writes through it, and it has errors of its own.
            if isinstance(error, OSError) or type(error).__module__ == "lxml.etree":
                reason = getattr(error, "strerror", None) or error
                raise OSError(f"there is a problem with the folder for temporary files ({reason})") from error
            raise
    book.save(archive)
    path.write_bytes(archive.getbuffer())


def _fill(worksheet: Any, sheet: OutputSheet, progress: Progress) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def value(cell: str, is_number: bool) -> object:
        if not cell:
            return None
        if is_number:
            return float(cell)
        if cell[0].isalnum() and cell.isprintable():  # openpyxl takes plain text far sooner than a cell
            return cell
        # A workbook can say that a cell is text, so a formula needs no apostrophe to show.
        bare = unguarded(cell)
        text = WriteOnlyCell(worksheet, ILLEGAL_CHARACTERS_RE.sub(" ", bare if bare.startswith("=") else cell))
        text.data_type = "s"
        if bare.startswith("="):
            text.quotePrefix = True
        return text

    for number, column in enumerate(sheet.columns, 1):
        worksheet.column_dimensions[get_column_letter(number)].width = max(len(column.name) + 2, _LEAST_COLUMN_WIDTH)
    for names in sheet.heading():
        worksheet.append([value(name, False) for name in names])
    numeric = [column.is_numeric for column in sheet.columns]
    for row in sheet.rows(progress):
        worksheet.append(list(map(value, row, numeric)))
