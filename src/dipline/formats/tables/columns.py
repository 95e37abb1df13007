"""A table's columns by role, as numbers in our units."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.delimited import Number, is_blank, parse_number
from dipline.formats.tables.cells import unguarded
from dipline.formats.tables.matching import ANGLE_PAIRS, choose_table, settled_columns
from dipline.formats.tables.names import Purpose
from dipline.formats.tables.sources import read_tables
from dipline.formats.tables.table import Table, name_lines
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.sinusoid import wrap_deg
from dipline.units import degrees_per, metres_per

DEPTH_ROLES = ("depth", "plane_depth", "top", "bottom")
_ANGLE_ROLES = ("inclination", *(role for pair in ANGLE_PAIRS.values() for role in pair))
_DEEPEST_M = 100_000
_MOST_NOTED = 40


class Columns:
    """The distinct rows of a file's table. `notes` gathers what the user should know about how they were read."""

    def __init__(
        self, path: str | Path, purpose: Purpose, depth_unit: str | None, columns: Mapping[str, str] | None
    ) -> None:
        if depth_unit is not None and metres_per(depth_unit) is None:
            raise DiplineError(f"'{depth_unit}' is not a depth unit. Use m or ft.")
        table, passed_over = choose_table(read_tables(Path(path)), purpose, columns or {})
        self._table, self._depth_unit = table, depth_unit
        self.source = table.source
        self.notes = [*passed_over, *table.notes]
        self.names = settled_columns(table, purpose, columns or {})
        kept = _distinct_rows(table)
        if repeats := len(table.rows) - len(kept):
            self.notes.append(f"Dropped {counted(repeats, 'repeated row')}.")
        self._rows = [table.rows[at] for at in kept]
        self.lines = np.array([table.lines[at] for at in kept], np.int64)
        self._parsed: dict[str, list[Number | None]] = {}
        wells = sorted({name.casefold(): name for name in self.texts("well") if name}.values())
        if len(wells) > 1:
            raise DiplineError(f"{self.source} mixes wells, such as {wells[0]} and {wells[1]}. Save each on its own.")

    def __len__(self) -> int:
        return len(self._rows)

    def cells(self, role: str) -> list[str]:
        if role not in self.names:
            return [""] * len(self)
        at = self._table.names.index(self.names[role])
        return [row[at] for row in self._rows]

    def texts(self, role: str) -> list[str]:
        cells = self.cells(role)
        text = {cell: "" if is_blank(cell) else unguarded(cell) for cell in set(cells)}
        return [text[cell] for cell in cells]

    def depths_m(self, role: str) -> Floats:
        """Without a unit of its own, a column takes that of the other depths, and then the one the user gave."""
        values = self._scaled(role, metres_per, stated_depth_unit(self._table, self.names, role) or self._depth_unit)
        if values is None:
            unit = self._unit(role)
            problem = f"gives '{unit}' as the unit of" if unit else "does not give the unit of"
            message = f"{self.source} {problem} '{self.names[role]}'. Add --depth-unit m or --depth-unit ft."
            raise MissingInformationError(message, ["depth_unit"])
        self.refuse(role, np.abs(values) > _DEEPEST_M, "is too large for a depth")
        return values

    def extra_depths_m(self, role: str) -> Floats:
        return self.extras(role, metres_per, stated_depth_unit(self._table, self.names) or self._depth_unit)

    def angles_deg(self, role: str, least: float, most: float) -> Floats:
        values = self._scaled(role, degrees_per, self._unit(role) or "deg")
        if values is None:
            raise DiplineError(f"{self.source}: '{self.names[role]}' must be in degrees, not '{self._unit(role)}'.")
        # An angle in radians may have been rounded just past its limit.
        self.refuse(role, (values < least) | (values > most + 0.005), f"is not between {least:g} and {most:g} degrees")
        return np.minimum(values, most)

    def azimuths_deg(self, role: str) -> Floats:
        values = self.angles_deg(role, -360, 720)
        if outside := int(((values < 0) | (values >= 360)).sum()):
            self.notes.append(f"Reduced {counted(outside, 'azimuth')} in '{self.names[role]}' to between 0 and 360°.")
        return wrap_deg(values)

    def extras(self, role: str, size_of: Callable[[str], float | None], default_unit: str | None = None) -> Floats:
        """Numbers that a pick can do without: a column that cannot be read is left out, with a note."""
        try:
            values = self._scaled(role, size_of, self._unit(role) or default_unit)
        except DiplineError as error:
            self.notes.append(f"Left out the column '{self.names[role]}'. {error}")
            return np.full(len(self), np.nan)
        if values is None:
            self.notes.append(f"Left out the column '{self.names[role]}', because its unit is not known.")
            return np.full(len(self), np.nan)
        return values

    def refuse(self, role: str, bad: Bools | list[bool], problem: str) -> None:
        """Stop at the first bad row, if there is one."""
        for at in np.flatnonzero(bad)[:1]:
            cell = self.cells(role)[at][:_MOST_NOTED]
            raise DiplineError(f"{self.source}, line {self.lines[at]}: '{cell}' under '{self.names[role]}' {problem}.")

    def skip(self, rows: Bools, reason: str) -> None:
        if rows.any():
            lines = self.lines[rows].tolist()
            self.notes.append(f"Skipped {counted(len(lines), 'row')} {reason} ({name_lines(lines)}).")

    def _unit(self, role: str) -> str:
        return _unit(self._table, self.names, role)

    def _scaled(self, role: str, size_of: Callable[[str], float | None], unit: str | None) -> Floats | None:
        """Each number times the size of the unit beside it, else of `unit`. None where that is needed and unknown."""
        if role not in self.names:
            return np.full(len(self), np.nan)
        self.refuse(role, [cell is None for cell in self._parse(role)], "is not a number")
        parsed = [cell for cell in self._parse(role) if cell is not None]
        if role in DEPTH_ROLES:
            self._refuse_doubtful_marks(role, parsed)
        sizes = {own: size_of(own or unit or "") for own in {number.unit for number in parsed}}
        self.refuse(role, [bool(n.unit) and sizes[n.unit] is None for n in parsed], "is not a number in a known unit")
        values = np.array([number.value for number in parsed], float)
        scales = np.array([sizes[number.unit] or np.nan for number in parsed], float)
        with np.errstate(over="ignore"):
            return None if (np.isnan(scales) & np.isfinite(values)).any() else values * scales

    def _parse(self, role: str) -> list[Number | None]:
        if role not in self._parsed:
            cells = self.cells(role)
            parsed = {cell: parse_number(cell) for cell in set(cells)}
            self._parsed[role] = [parsed[cell] for cell in cells]
        return self._parsed[role]

    def _refuse_doubtful_marks(self, role: str, numbers: list[Number]) -> None:
        """1,234 is a decimal only in a table of decimal commas, and 1.234 only in one that has none."""
        doubtful = {","} if self._decimal_marks <= {"."} else {"."} if self._decimal_marks == {","} else {",", "."}
        advice = "could have a thousands or a decimal mark. Save the table with one decimal mark and no thousands marks"
        self.refuse(role, [number.may_be_thousands and number.decimal_mark in doubtful for number in numbers], advice)

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks that are surely decimal. No angle runs to thousands."""
        in_depths = {n.decimal_mark for role in DEPTH_ROLES for n in self._parse(role) if n and not n.may_be_thousands}
        in_angles = {n.decimal_mark for role in _ANGLE_ROLES for n in self._parse(role) if n}
        return (in_depths | in_angles) & {".", ","}


def stated_depth_unit(table: Table, matched: Mapping[str, str], role: str | None = None) -> str | None:
    """The unit that the table gives for one of its depth columns, or for any."""
    own = _unit(table, matched, role) if role else ""
    units = [own] if own else [_unit(table, matched, each) for each in DEPTH_ROLES]
    return next((unit for unit in units if metres_per(unit)), None)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def _unit(table: Table, matched: Mapping[str, str], role: str) -> str:
    return table.units[table.names.index(matched[role])] if role in matched else ""


def _distinct_rows(table: Table) -> list[int]:
    """The first of each set of equal rows. Techlog repeats a pick for each element of its InfoArray."""
    rows = table.rows
    if (at := next((at for at, name in enumerate(table.names) if name.lower() == "infoarray"), None)) is not None:
        rows = [row[:at] + row[at + 1 :] for row in rows]
    first: dict[tuple[str, ...], int] = {}
    for at, row in enumerate(rows):
        first.setdefault(row, at)
    return list(first.values())
