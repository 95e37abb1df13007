"""A grid of text, and how its header is told from titles, units and data."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dipline.errors import DiplineError
from dipline.formats.tables.names import degrees_per, is_known_name, is_unit, plain_unit, split_name
from dipline.units import metres_per

MOST_ROWS = 1_000_000
MOST_COLUMNS = 1_000
MOST_CELLS = 25_000_000
HEADER_WITHIN = 200

Row = tuple[str, ...]
_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?")


@dataclass(frozen=True)
class Table:
    """Every row is as long as `names`, which are all different. `lines` are the rows' numbers in the file, from 1.

    `source` names the file, and the sheet or section where it has several. `notes` say what was left out.
    """

    source: str
    names: Row
    units: Row
    rows: Sequence[Row]
    lines: Sequence[int]
    notes: tuple[str, ...] = ()


def check_size(source: str, rows: int, columns: int = 0) -> None:
    if rows > MOST_ROWS:
        raise DiplineError(f"{source} has more than {MOST_ROWS:,} rows, the limit for a table.")
    if columns > MOST_COLUMNS:
        raise DiplineError(f"{source} has more than {MOST_COLUMNS:,} columns, the limit for a table.")
    if rows * columns > MOST_CELLS:
        raise DiplineError(f"{source} has more than {MOST_CELLS:,} cells, the limit for a table.")


def from_grid(source: str, grid: Iterable[tuple[int, Sequence[str]]], *, aligned: bool = True) -> Table:
    """The table in numbered rows of cells. Unless they are `aligned`, an empty cell leaves no trace in a row."""
    lines, rows = _filled_rows(source, grid)
    if not rows:
        raise DiplineError(f"{source} is empty.")
    at = _header_index(rows[:HEADER_WITHIN])
    header = () if at is None else rows[at]
    start = 0 if at is None else at + 1
    stated = rows[start] if header and start < len(rows) and _is_units_row(rows[start]) else ()
    start += bool(stated)
    width = len(header) or max(map(len, rows))
    check_size(source, len(rows), width)
    if not aligned and 0 < len(stated) < width and not _is_depth_then_degrees(header, stated):
        raise DiplineError(f"{source}, line {lines[start - 1]}: it is not clear which column each unit belongs to.")

    kept_rows, kept_lines, remarks, short = [], [], [], []
    for line, row in zip(lines[start:], rows[start:], strict=True):
        if row in (header, stated):
            continue
        if _is_remark(row, width):
            remarks.append(line)
            continue
        if any(row[width:]) or (len(row) < width and not aligned):
            raise DiplineError(
                f"{source}, line {line}: {len(row)} cells under {width} column names. "
                "A cell may be missing, or a decimal comma or other separator may have split one."
            )
        if len(row) < width and any(header[len(row) :]):
            short.append(line)
        kept_rows.append(row if len(row) == width else _fitted(row, width))
        kept_lines.append(line)
    found = {"Skipped text that is not part of the table": remarks, "Took missing last cells as empty": short}
    notes = tuple(f"{what} ({name_lines(where)})." for what, where in found.items() if where)
    return with_header(source, _fitted(header, width), _fitted(stated, width), kept_rows, kept_lines, notes)


def with_header(
    source: str, names: Row, units: Row, rows: Sequence[Row], lines: Sequence[int], notes: tuple[str, ...] = ()
) -> Table:
    """The table once each column has a name of its own, and the unit from its name or from under it."""
    names = tuple(" ".join(name.split()) or f"Column {number}" for number, name in enumerate(names, 1))
    merged = tuple(_unit(split_name(name)[1], plain_unit(unit)) for name, unit in zip(names, units, strict=True))
    unique: dict[str, None] = {}
    for name in names:
        while name in unique:
            name += "*"
        unique[name] = None
    return Table(source, tuple(unique), merged, rows, lines, notes)


def name_lines(lines: Sequence[int]) -> str:
    listed = ", ".join(map(str, lines[:5])) + (f" and {len(lines) - 5:,} more" if len(lines) > 5 else "")
    return f"line {listed}" if len(lines) == 1 else f"lines {listed}"


def _filled_rows(source: str, grid: Iterable[tuple[int, Sequence[str]]]) -> tuple[list[int], list[Row]]:
    lines: list[int] = []
    rows: list[Row] = []
    previous: Sequence[str] = ()
    row: Row = ()
    for line, cells in grid:
        check_size(source, line, len(cells))
        # Techlog writes each pick many times over; the copies share one tuple.
        if cells != previous:
            previous, row = cells, tuple(map(str.strip, cells))
        if any(row):
            lines.append(line)
            rows.append(row)
    return lines, rows


def _header_index(rows: Sequence[Row]) -> int | None:
    """The row with most names that we know, else the last row of names above the numbers. None if there is none."""
    numbers = [sum(_NUMERIC.fullmatch(cell) is not None for cell in row) for row in rows]
    known = [0 if count > 1 else sum(map(is_known_name, row)) for row, count in zip(rows, numbers, strict=True)]
    first = next((at for at, count in enumerate(known) if count >= 3), known.index(max(known)))
    if known[first] >= 2:
        return first
    data = next((at for at, count in enumerate(numbers) if count > 1), len(rows))
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    above = [at for at in range(data) if 2 * sum(map(bool, rows[at])) > usual and not _is_units_row(rows[at])]
    return next((at for at in reversed(above) if not numbers[at]), None)


def _is_units_row(row: Row) -> bool:
    return any(map(is_unit, row)) and not any(map(_NUMERIC.fullmatch, row))


def _is_depth_then_degrees(header: Row, stated: Row) -> bool:
    """Units like these mean the same whichever later columns they were meant for."""
    return split_name(header[0])[0] in ("depth", "md") and all(
        degrees_per(plain_unit(unit)) == 1 for unit in stated[1:]
    )


def _is_remark(row: Row, width: int) -> bool:
    """A comment, or a line of words alone such as a footer."""
    first = row[0]
    if first.startswith(("# ", "//")) or (first.startswith("#") and len(row) != width):
        return True
    return bool(first) and not any(row[1:]) and width > 1 and not _NUMERIC.match(first)


def _fitted(row: Row, width: int) -> Row:
    return row[:width] + ("",) * (width - len(row))


def _unit(in_name: str, below: str) -> str:
    """Two units that disagree are kept together, which makes one that nobody knows."""
    if in_name and below and (metres_per(in_name), degrees_per(in_name)) != (metres_per(below), degrees_per(below)):
        return f"{in_name} or {below}"
    return below or in_name
