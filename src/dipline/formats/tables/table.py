"""A grid of text, and how its header is told from titles, units and data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dipline.errors import DiplineError
from dipline.formats.delimited import ColumnHeader, looks_numeric, plain_unit, split_name
from dipline.formats.delimited.header import is_rule
from dipline.formats.text import WHITESPACE
from dipline.units import degrees_per, metres_per

MOST_ROWS = 1_000_000
MOST_COLUMNS = 1_000
MOST_CELLS = 25_000_000

Row = tuple[str, ...]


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


def from_grid(source: str, header: ColumnHeader, grid: Iterable[tuple[int, Sequence[str]]]) -> Table:
    """The table in a file's numbered rows of cells, from its first."""
    lines, rows = _filled_rows(source, grid)
    if not rows:
        raise DiplineError(f"{source} is empty.")
    start = sum(line <= header.data_start for line in lines[: header.data_start])
    header_rows = {row for line, row in zip(lines[:start], rows, strict=False) if line > header.start}
    aligned = header.delimiter != WHITESPACE
    width = len(header.names) or max(map(len, rows))
    check_size(source, len(rows), width)
    if header.units_unplaced:
        raise DiplineError(f"{source}, line {header.data_start}: it is not clear which column each unit belongs to.")

    kept_rows, kept_lines, remarks, short = [], [], [], []
    for line, row in zip(lines[start:], rows[start:], strict=True):
        if row in header_rows or (not row[0][:1].isdigit() and is_rule(row)):
            continue
        if _is_remark(row, width):
            remarks.append(line)
            continue
        if any(row[width:]) or (len(row) < width and not aligned):
            raise DiplineError(
                f"{source}, line {line}: {len(row)} cells under {width} column names. "
                "A cell may be missing, or a decimal comma or other separator may have split one."
            )
        if len(row) < width and any(header.names[len(row) :]):
            short.append(line)
        kept_rows.append(row if len(row) == width else _fitted(row, width))
        kept_lines.append(line)
    found = {"Skipped text that is not part of the table": remarks, "Took missing last cells as empty": short}
    notes = tuple(f"{what} ({name_lines(where)})." for what, where in found.items() if where)
    return with_header(source, _fitted(header.names, width), _fitted(header.units, width), kept_rows, kept_lines, notes)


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


def _is_remark(row: Row, width: int) -> bool:
    """A comment, or a line of words alone such as a footer."""
    first = row[0]
    if first.startswith(("# ", "//")) or (first.startswith("#") and len(row) != width):
        return True
    return bool(first) and not any(row[1:]) and width > 1 and not looks_numeric(first.split()[0])


def _fitted(row: Row, width: int) -> Row:
    return row[:width] + ("",) * (width - len(row))


def _unit(in_name: str, below: str) -> str:
    """Two units that disagree are kept together, which makes one that nobody knows."""
    if in_name and below and (metres_per(in_name), degrees_per(in_name)) != (metres_per(below), degrees_per(below)):
        return f"{in_name} or {below}"
    return below or in_name
