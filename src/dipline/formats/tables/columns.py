"""One hole's rows of a table, by the role of each column, as numbers in our units."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.delimited import Number, is_blank, parse_number
from dipline.formats.tables.attribute_columns import is_our_table
from dipline.formats.tables.cells import unguarded
from dipline.formats.tables.compass import bearing_deg, split_dip
from dipline.formats.tables.holes import ask_if_codes_name_holes, choose_hole, find_hole, hole_of_each_row
from dipline.formats.tables.matching import PLANE_ROLES, choose_table, given_columns, settled_columns
from dipline.formats.tables.names import Purpose, has_role
from dipline.formats.tables.questions import TableQuestion
from dipline.formats.tables.table import Table, name_lines
from dipline.formats.tables.titles import depth_unit_in, is_hole_code
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.sinusoid import wrap_deg
from dipline.option_names import option
from dipline.units import degrees_per, metres_per
from dipline.wording import counted

DEPTH_ROLES = ("depth", "plane_depth", "top", "bottom")
COLLAR_LENGTH_ROLES = ("easting", "northing", "elevation", "total_depth")
_DIP_ROLES = tuple(dip for dip, _, _ in PLANE_ROLES.values())
_DIRECTION_ROLES = tuple(role for _, *directions in PLANE_ROLES.values() for role in directions)
_ANGLE_ROLES = ("inclination", "alpha", "beta", *_DIP_ROLES, *_DIRECTION_ROLES)
_DEEPEST_M = 100_000
_LONGEST_QUOTED = 40

UnitSize = Callable[[str], float | None]
SKIPPED = "Skipped"
"""The first word of a note on rows that were left out."""


class Columns:
    """The distinct rows of one hole in a file's table.

    `names` maps each role that the table fills to its column, and `given` holds those that the user chose.
    `notes` gathers what the user should know about how the rows were read.
    """

    def __init__(
        self,
        tables: Sequence[Table],
        purpose: Purpose,
        depth_unit: str | None,
        columns: Mapping[str, str] | None,
        well: str | None,
    ) -> None:
        if depth_unit is not None and metres_per(depth_unit) is None:
            raise DiplineError(
                f"'{depth_unit}' is not a depth unit. Give {option('depth_unit', 'm')} or {option('depth_unit', 'ft')}."
            )
        table, passed_over = choose_table(tables, purpose, columns or {}, well)
        self.table, self.source = table, table.source
        self.notes = [*passed_over, *table.notes]
        self.given = given_columns(table, purpose, columns or {})
        self.names = settled_columns(table, purpose, self.given)
        self._length_roles = (*COLLAR_LENGTH_ROLES, "top") if purpose == "collars" else DEPTH_ROLES
        self._purpose, self._given_depth_unit = purpose, depth_unit
        self._parsed: dict[str, list[Number | None]] = {}

        # A collar table has a row for each hole, and is read whole.
        holes = [""] * len(table.rows) if purpose == "collars" else hole_of_each_row(table, self.given)
        self.well = choose_hole(table, holes, well)
        if well and self.well and not find_hole([self.well, table.sheet], well):
            self.notes.append(f"{self.source} is of one hole, which it calls {self.well} and not {well}.")
        own_spellings = {hole for hole in set(holes) if hole.casefold() == self.well.casefold()}
        own_rows = [at for at, hole in enumerate(holes) if hole in own_spellings]
        kept = _distinct_rows(table, own_rows)
        if repeats := len(own_rows) - len(kept):
            self.notes.append(f"Dropped {counted(repeats, 'repeated row')}.")
        self._rows = [table.rows[at] for at in kept]
        self.lines = np.array([table.lines[at] for at in kept], np.int64)
        if len(own_rows) == len(holes) and "well" not in self.given and purpose != "collars" and not self.is_ours:
            self._ask_about_unnamed_holes()

    def __len__(self) -> int:
        return len(self._rows)

    def unused_names(self) -> list[str]:
        """The columns that have no role."""
        taken = {*self.names.values(), *self.table.attribute_titles}
        return [name for name in self.table.names if name not in taken]

    @property
    def is_ours(self) -> bool:
        """Whether Dipline wrote the picks, so that the columns mean what their names say."""
        return is_our_table(self.table.names)

    def stated(self, keyword: str) -> str | None:
        """The one word in a column that is named for a convention, as "down_is" is in the surveys that we write."""
        name = next((name for name in self.table.names if name.lower() == keyword), None)
        words = {cell.lower() for cell in self.cells_under(name)} if name else set()
        return words.pop() if len(words) == 1 else None

    def cells_under(self, name: str) -> list[str]:
        at = self.table.names.index(name)
        return [row[at] for row in self._rows]

    def cells(self, role: str) -> list[str]:
        """A role's cells as they are written, or empty ones if the table lacks the role."""
        return self.cells_under(self.names[role]) if role in self.names else [""] * len(self)

    def texts(self, role: str) -> list[str]:
        """A role's cells, with "" for a blank."""
        cells = self.cells(role)
        if role not in self.names:
            return cells
        text = {cell: "" if is_blank(cell) else unguarded(cell) for cell in set(cells)}
        return [text[cell] for cell in cells]

    def has_values(self, role: str) -> bool:
        """Whether the table has the role, and its column is not all blanks."""
        if role not in self.names:
            return False
        at = self.table.names.index(self.names[role])
        return not all(is_blank(row[at]) for row in self._rows)

    def depths_m(self, role: str) -> Floats:
        """Without a unit of its own, a column takes that of the other depths or a title, and then the user's."""
        values = self._scaled(role, metres_per, self._depth_unit(role))
        if values is None:
            unit = self.unit(role)
            problem = f"gives '{unit}' as the unit of" if unit else "does not give the unit of"
            answers = {"Metres": {"depth_unit": "m"}, "Feet": {"depth_unit": "ft"}}
            advice = f"Give {option('depth_unit', 'm')} or {option('depth_unit', 'ft')}."
            raise TableQuestion(f"{self.source} {problem} '{self.names[role]}'.", "Depths are in", answers, advice)
        self.refuse(role, np.abs(values) > _DEEPEST_M, "is too large for a depth")
        return values

    def scaled_m(self, role: str, default_unit: str | None) -> Floats | None:
        """Lengths in the column's own unit, or else in this one. None where a unit is needed and unknown."""
        return self._scaled(role, metres_per, self.unit(role) or default_unit)

    def extra_depths_m(self, role: str) -> Floats:
        """As `extras`, for lengths that share the unit of the depths unless they have their own."""
        return self.extras(role, metres_per, self._depth_unit())

    def lengths_m(self, role: str) -> Floats:
        """As `extra_depths_m`, but with no note: these serve only to check other columns."""
        return self._quietly(role, metres_per, self._depth_unit())

    def unchecked_deg(self, role: str) -> Floats:
        """Angles to compare with other columns. They are all NaN if they cannot be read."""
        return self._quietly(role, degrees_per, "deg")

    def angles_deg(self, role: str, least: float, most: float) -> Floats:
        values = self._scaled(role, degrees_per, self.unit(role) or "deg")
        if values is None:
            raise DiplineError(f"{self.source}: '{self.names[role]}' must be in degrees, not '{self.unit(role)}'.")
        # An angle in radians may have been rounded just past its limit.
        self.refuse(role, (values < least) | (values > most + 0.005), f"is not between {least:g} and {most:g} degrees")
        return np.minimum(values, most)

    def azimuths_deg(self, role: str) -> Floats:
        values = self.angles_deg(role, -360, 720)
        if outside := int(((values < 0) | (values >= 360)).sum()):
            self.notes.append(f"Reduced {counted(outside, 'azimuth')} in '{self.names[role]}' to between 0 and 360°.")
        return wrap_deg(values)

    def extras(self, role: str, size_of: UnitSize, default_unit: str | None = None) -> Floats:
        """Numbers that a pick can do without: a column that cannot be read is left out, with a note."""
        try:
            values = self._scaled(role, size_of, self.unit(role) or default_unit)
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
            raise DiplineError(f"{self.place(at)}: {self.quoted(role, at)} {problem}.")

    def place(self, row: int) -> str:
        """Words such as "picks.csv, line 3"."""
        return f"{self.source}, line {self.lines[row]}"

    def quoted(self, role: str, row: int) -> str:
        """Words such as "'20' under 'Strike'"."""
        return f"'{self.cells(role)[row][:_LONGEST_QUOTED]}' under '{self.names[role]}'"

    def skip(self, rows: Bools, reason: str) -> None:
        """Note that these rows are left out."""
        if rows.any():
            lines = self.lines[rows].tolist()
            self.notes.append(f"{SKIPPED} {counted(len(lines), 'row')} {reason} ({name_lines(lines)}).")

    def unit(self, role: str) -> str:
        """The unit that the header gives a role's column, or ""."""
        return self.table.unit(self.names[role]) if role in self.names else ""

    @cached_property
    def stated_length_unit(self) -> str | None:
        """The unit that a column or a title gives for all of the table's lengths."""
        return self.stated("length_unit") or depth_unit_in(self.table.titles)

    def _depth_unit(self, role: str = "") -> str | None:
        own = self.unit(role)
        stated = [own] if own else [*map(self.unit, DEPTH_ROLES), self.stated_length_unit or ""]
        return next((unit for unit in stated if metres_per(unit)), self._given_depth_unit)

    def _quietly(self, role: str, size_of: UnitSize, default_unit: str | None) -> Floats:
        try:
            values = self._scaled(role, size_of, self.unit(role) or default_unit)
        except DiplineError:
            values = None
        return np.full(len(self), np.nan) if values is None else np.where(np.abs(values) < 1e9, values, np.nan)

    def _scaled(self, role: str, size_of: UnitSize, unit: str | None) -> Floats | None:
        """Each number times the size of the unit beside it, else of `unit`. None where that is needed and unknown."""
        if role not in self.names:
            return np.full(len(self), np.nan)
        self.refuse(role, [number is None for number in self._parse(role)], "is not a number")
        numbers = [number for number in self._parse(role) if number is not None]
        if role in self._length_roles:
            self._refuse_doubtful_marks(role, numbers)
        own_units = [number.unit for number in numbers]
        sizes = {own: size_of(own or unit or "") for own in set(own_units)}
        self.refuse(role, [bool(own) and sizes[own] is None for own in own_units], "is not a number in a known unit")
        values = np.array([number.value for number in numbers], float)
        scales = np.array([sizes[own] or np.nan for own in own_units], float)
        with np.errstate(over="ignore"):
            return None if (np.isnan(scales) & np.isfinite(values)).any() else values * scales

    def _parse(self, role: str) -> list[Number | None]:
        if role not in self.names:
            return []
        name = self.names[role]
        if name not in self._parsed:
            parse = parse_number
            if role in _DIRECTION_ROLES:
                parse = _parse_direction
            elif role in _DIP_ROLES and self._purpose == "picks":
                parse = _parse_dip
            cells = self.cells(role)
            numbers = {cell: parse(cell) for cell in set(cells)}
            self._parsed[name] = [numbers[cell] for cell in cells]
        return self._parsed[name]

    def _refuse_doubtful_marks(self, role: str, numbers: list[Number]) -> None:
        """1,234 is a decimal only in a table of decimal commas, and 1.234 only in one that has none."""
        if not any(number.may_be_thousands for number in numbers):
            return
        doubtful_marks = {",", "."}
        if len(self._decimal_marks) < 2:
            doubtful_marks -= self._decimal_marks or {"."}
        doubtful = [number.may_be_thousands and number.decimal_mark in doubtful_marks for number in numbers]
        advice = "could have a thousands or a decimal mark. Save the table with one decimal mark and no thousands marks"
        self.refuse(role, doubtful, advice)

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks that are surely decimal. No angle runs to thousands."""
        depths = (number for role in self._length_roles for number in self._parse(role) if number)
        angles = (number for role in _ANGLE_ROLES for number in self._parse(role) if number)
        marks = {number.decimal_mark for number in depths if not number.may_be_thousands}
        return (marks | {number.decimal_mark for number in angles}) - {""}

    def _ask_about_unnamed_holes(self) -> None:
        """A column of codes may name holes whatever it is called."""
        for name in self.unused_names():
            at = self.table.names.index(name)
            if self._rows and is_hole_code(self._rows[0][at]) and not has_role(name, "class"):
                depths = [number.value if number else np.nan for number in self._parse("depth") or self._parse("top")]
                ask_if_codes_name_holes(self.source, name, self.cells_under(name), depths)


def _parse_direction(cell: str) -> Number | None:
    number = parse_number(cell)
    if number is None and (azimuth_deg := bearing_deg(cell)) is not None:
        return Number(azimuth_deg)
    return number


def _parse_dip(cell: str) -> Number | None:
    return parse_number(split_dip(cell)[0] if cell[-1:].isalpha() else cell)


def _distinct_rows(table: Table, among: list[int]) -> list[int]:
    """The first of each set of equal rows. Techlog repeats a pick for each element of its InfoArray."""
    info_at = next((at for at, name in enumerate(table.names) if name.lower() == "infoarray"), None)
    first: dict[tuple[str, ...], int] = {}
    for at in among:
        row = table.rows[at]
        first.setdefault(row if info_at is None else row[:info_at] + row[info_at + 1 :], at)
    return list(first.values())
