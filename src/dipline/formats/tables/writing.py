"""A grid of text, written as CSV or as a workbook."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from dipline.files import replacing


def write_grid(
    path: Path, header: Sequence[Sequence[str]], rows: Iterable[Sequence[str]], numeric: Sequence[bool]
) -> None:
    """A workbook if the name ends in .xlsx, where `numeric` columns hold numbers. Text must come guarded."""
    with replacing(path) as scratch:
        if path.suffix.lower() == ".xlsx":
            _write_workbook(scratch, header, rows, numeric)
            return
        with scratch.open("w", encoding="utf-8", errors="replace", newline="") as stream:
            writer = csv.writer(stream)
            writer.writerows(header)
            writer.writerows(rows)


def _write_workbook(
    path: Path, header: Sequence[Sequence[str]], rows: Iterable[Sequence[str]], numeric: Sequence[bool]
) -> None:
    import openpyxl  # slow to load, and most tables are text
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    def value(cell: str, is_number: bool) -> float | str | None:
        return None if not cell else float(cell) if is_number else ILLEGAL_CHARACTERS_RE.sub(" ", cell)

    with path.open("wb") as stream:
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet("Dipline")
        for row in header:
            sheet.append(list(row))
        for row in rows:
            sheet.append(list(map(value, row, numeric)))
        book.save(stream)
