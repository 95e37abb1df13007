"""A table as text: named columns and their rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from dipline.errors import DiplineError
from dipline.formats.delimited import plain_unit, split_name
from dipline.formats.tables.attribute_columns import attribute_titles
from dipline.units import degrees_per, metres_per
from dipline.wording import first_few

MOST_ROWS = 1_000_000
MOST_COLUMNS = 1_000
MOST_CELLS = 25_000_000

Row = tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """Every row is as long as `names`, which are all different. `lines` are the rows' numbers in the file, from 1.

    `source` names the file, and the sheet or section where it has several. `notes` say what was left out.
    `titles` are the lines of text round the rows. `blocks` has, for each title that names a hole, the index of the
    first row under it and that name. `sheet` is the title of a sheet that is one of several.
    """

    source: str
    names: Row
    units: Row
    rows: Sequence[Row]
    lines: Sequence[int]
    notes: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    blocks: tuple[tuple[int, str], ...] = ()
    sheet: str = ""

    def cells(self, name: str) -> list[str]:
        at = self.names.index(name)
        return [row[at] for row in self.rows]

    @property
    def attribute_titles(self) -> Sequence[str]:
        """The columns of one of our own tables that hold attributes, whatever their names look like."""
        return attribute_titles(self.names)

    def unit(self, name: str) -> str:
        return self.units[self.names.index(name)]


def check_size(source: str, rows: int, columns: int = 0) -> None:
    if rows > MOST_ROWS:
        raise DiplineError(f"{source} has more than {MOST_ROWS:,} rows, the limit for a table.")
    if columns > MOST_COLUMNS:
        raise DiplineError(f"{source} has more than {MOST_COLUMNS:,} columns, the limit for a table.")
    if rows * columns > MOST_CELLS:
        raise DiplineError(f"{source} has more than {MOST_CELLS:,} cells, the limit for a table.")


def unique_names(names: Sequence[str]) -> Row:
    """The names, with "Column 3" for a missing one and a star after a repeated one."""
    unique: dict[str, None] = {}
    for number, written in enumerate(names, 1):
        name = " ".join(written.split()) or f"Column {number}"
        while name in unique:
            name += "*"
        unique[name] = None
    return tuple(unique)


def column_units(names: Sequence[str], units_row: Sequence[str]) -> Row:
    """Each column's unit, from its name or from under it."""
    return tuple(_unit(split_name(name).unit, plain_unit(unit)) for name, unit in zip(names, units_row, strict=True))


def name_lines(lines: Sequence[int]) -> str:
    """Words such as "lines 2, 7"."""
    return f"line {lines[0]}" if len(lines) == 1 else f"lines {first_few(lines)}"


def _unit(in_name: str, below: str) -> str:
    """Two units that disagree are kept together, which makes one that nobody knows."""
    if in_name and below and (metres_per(in_name), degrees_per(in_name)) != (metres_per(below), degrees_per(below)):
        return f"{in_name} or {below}"
    return below or in_name
