"""A grid of text, written as CSV, a workbook or LAS 2.0."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from dipline.files import replacing
from dipline.formats.tables.cells import unguarded

_LAS_NULL = "-999.25"
_LAS_DESCRIPTIONS = {
    "DEPTH": "Measured depth of the plane on the hole's axis",
    "DPTR": "True dip",
    "DPAZ": "True dip azimuth",
    "ADIP": "Apparent dip",
    "AAZI": "Apparent dip azimuth",
    "DEVI": "Hole deviation",
    "HAZI": "Hole azimuth",
    "ACAL": "Hole diameter",
    "DIPQ": "Quality",
    "TVD": "True vertical depth below measured depth 0",
    "DIPT": "Class",
    "ARCS": "Visible arcs, each clockwise from a start to an end",
}


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def write_grid(
    path: Path, header: Sequence[Sequence[str]], rows: Iterable[Sequence[str]], numeric: Sequence[bool]
) -> None:
    """A workbook if the name ends in .xlsx, where `numeric` columns hold numbers. Text must come guarded."""
    with replacing(path) as scratch:
        if is_workbook(path):
            _write_workbook(scratch, header, rows, numeric)
            return
        with scratch.open("w", encoding="utf-8", errors="replace", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerows(header)
            writer.writerows(rows)


def write_las_table(
    path: Path,
    names: Sequence[str],
    units: Sequence[str],
    rows: Sequence[Sequence[str]],
    numeric: Sequence[bool],
    well: str,
) -> None:
    """The first column is depth. Text is quoted, on one line and with no double quotes of its own."""

    def value(cell: str, is_number: bool) -> str:
        text = " ".join(cell.replace('"', "'").split())
        return cell.rjust(12) if is_number else f'"{text or "NONE"}"'

    start, stop = (rows[0][0], rows[-1][0]) if rows else (_LAS_NULL, _LAS_NULL)
    header = [
        "~Version",
        "VERS. 2.0 : CWLS Log ASCII Standard",
        "WRAP. NO : One line for each pick",
        "~Well",
        f"STRT.{units[0]} {start} : First depth",
        f"STOP.{units[0]} {stop} : Last depth",
        f"STEP.{units[0]} 0 : Irregular",
        f"NULL. {_LAS_NULL} : Null value",
        f"WELL. {' '.join(well.replace(':', ' ').split())} : Well",
        *(f"{name}. : " for name in ("COMP", "FLD", "LOC", "CTRY", "SRVC", "DATE", "UWI")),
        "~Curve",
        *(
            f"{name}.{unit} : {_LAS_DESCRIPTIONS.get(name, name.title())}"
            for name, unit in zip(names, units, strict=True)
        ),
        "~ASCII",
    ]
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as stream:
        stream.writelines(f"{line}\n" for line in header)
        stream.writelines(" ".join(map(value, row, numeric)) + "\n" for row in rows)


def _write_workbook(
    path: Path, header: Sequence[Sequence[str]], rows: Iterable[Sequence[str]], numeric: Sequence[bool]
) -> None:
    import openpyxl  # slow to load, and most tables are text
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    def value(cell: str, is_number: bool) -> object:
        if not cell or is_number:
            return float(cell) if cell else None
        # A workbook can say that a cell is text, so a formula needs no apostrophe to show.
        bare = unguarded(cell)
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", bare if bare.startswith("=") else cell))
        text.data_type = "s"
        if bare.startswith("="):
            text.quotePrefix = True
        return text

    with path.open("wb") as stream:
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet("Dipline")
        for row in header:
            sheet.append(list(row))
        for row in rows:
            sheet.append(list(map(value, row, numeric)))
        book.save(stream)
