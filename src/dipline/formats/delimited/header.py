"""Telling a table's column names from the titles above them and the data below."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dipline.formats.delimited.cells import looks_numeric
from dipline.formats.delimited.names import is_depth_name, is_unit, is_well_name, plain_unit, split_name

HEADER_WITHIN = 200
"""How many rows may stand above the column names."""

Cells = Sequence[str]
NameTest = Callable[[str], bool]

_MOST_ROWS_TO_DATA = 6
_FEWEST_IMAGE_COLUMNS = 8
_RULE = re.compile(r"[#\s]*[-=_*~+|]{3}[-=_*~+|\s]*")
_SPANNING_WORDS = re.compile(r"true|apparent|corrected|uncorrected|raw|magnetic|grid|hole|borehole", re.IGNORECASE)


@dataclass(frozen=True)
class ColumnHeader:
    """A table's header, which may take several rows.

    `names` has the rows of a name joined, with any unit still in it (see `split_name`). It is empty for no header.
    `units` is as long as `names`. It holds a row of units as `plain_unit` gives them, and "" where there is none.
    The header starts at index `start` of the rows or lines that were searched, and the data at `data_start`.
    Titles stand before `start`. `delimiter` is what parts the cells of a text file.
    `units_unplaced` is set where spaces part the cells, and the row of units is too short to say whose each is.
    """

    names: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    start: int = 0
    data_start: int = 0
    delimiter: str = ""
    units_unplaced: bool = False


class NamesRow(NamedTuple):
    """The row that holds most of a header. It is `certain` if no later row could be a better one."""

    at: int
    known_names: int
    certain: bool


def is_depth_or_well(name: str) -> bool:
    return is_depth_name(name) or is_well_name(name)


def find_header(rows: Sequence[Cells], is_known: NameTest = is_depth_or_well) -> ColumnHeader:
    """The header among the first rows of a sheet, whose cells are stripped. Empty rows may be among them.

    `is_known` says whether the caller has a use for a column of that name. Such names mark the header.

    >>> header = find_header([["Hole 7", ""], ["Measured", ""], ["Depth", "Dip"], ["ft", "deg"], ["10", "35"]])
    >>> header.names, header.units, header.data_start
    (('Measured Depth', 'Dip'), ('ft', 'deg'), 4)
    """
    names_row = find_names_row(rows, is_known)
    return ColumnHeader() if names_row is None else header_around(rows, names_row.at, is_known)


def find_names_row(rows: Sequence[Cells], is_known: NameTest) -> NamesRow | None:
    """The first row that surely names the columns, else the one with most known names, else the last above numbers."""
    best = NamesRow(0, 0, certain=False)
    best_rank = (False, False, 0)
    for at, row in enumerate(rows[:HEADER_WITHIN]):
        known = _count_known(row, is_known)
        if not known:
            continue
        data_at = _first_data_row(rows, at)
        heads_depths = data_at is not None and _heads_depths(row, rows[data_at])
        if heads_depths and any(_count_known(lower, is_known) > known for lower in rows[at + 1 : data_at]):
            continue  # This is a title that mentions depth.
        if count_numbers(row) > 1 and not (heads_depths and len(row) > _FEWEST_IMAGE_COLUMNS):
            continue  # Only an image has numbers for names.
        if best.known_names and list(row) == list(rows[best.at]):
            return best._replace(certain=heads_depths)  # Each block or page repeats the header.
        # A report's first pages have small tables of one row, which may also name a depth.
        goes_on = data_at is not None and any(count_numbers(lower) > 1 for lower in rows[data_at + 1 : data_at + 2])
        if heads_depths and ((known >= 3 and goes_on) or sum(map(bool, row)) > _FEWEST_IMAGE_COLUMNS):
            return NamesRow(at, known, certain=True)
        rank = (known >= 3, heads_depths, known)
        if (heads_depths or known >= 2) and rank > best_rank:
            best, best_rank = NamesRow(at, known, certain=False), rank
    return best if best.known_names else _last_row_of_words(rows[:HEADER_WITHIN])


def header_around(rows: Sequence[Cells], names_at: int, is_known: NameTest) -> ColumnHeader:
    """The row of names, with the rows above and below it that continue the names or give their units."""
    names = [_uncommented(cell) for cell in rows[names_at]]
    units = [""] * len(names)
    data_start = names_at + 1
    for at in range(names_at + 1, min(len(rows), names_at + 1 + _MOST_ROWS_TO_DATA)):
        if not any(rows[at]) or is_rule(rows[at]):
            continue
        row = _fitted([_uncommented(cell) for cell in rows[at]], len(names))
        if _continues_names(names, row, is_known):
            units = [plain_unit(cell) if is_unit(cell) else unit for cell, unit in zip(row, units, strict=True)]
            names = [name if is_unit(cell) else _joined(name, cell) for name, cell in zip(names, row, strict=True)]
        elif not any(units) and _is_units_row(names, row):
            units = [plain_unit(cell) for cell in row]
        else:
            break
        data_start = at + 1
    start = names_at
    while start > max(0, names_at - 2) and (longer := _with_row_above(rows[start - 1], names, is_known)):
        names, start = longer, start - 1
    return ColumnHeader(tuple(names), tuple(_fitted(units, len(names))), start, data_start)


def is_rule(row: Cells) -> bool:
    """Whether a row is only a line drawn across the table."""
    return _RULE.fullmatch("".join(row)) is not None


def count_numbers(row: Cells) -> int:
    return sum(map(looks_numeric, row))


def _count_known(row: Cells, is_known: NameTest) -> int:
    return sum(is_known(cell) for cell in row if cell and not looks_numeric(cell))


def _first_data_row(rows: Sequence[Cells], names_at: int) -> int | None:
    """The index of the first row of numbers close under a row of names."""
    nearby = range(names_at + 1, min(len(rows), names_at + 1 + 3 * _MOST_ROWS_TO_DATA))
    filled = [at for at in nearby if any(rows[at])]
    return next((at for at in filled[:_MOST_ROWS_TO_DATA] if count_numbers(rows[at]) > 1), None)


def _heads_depths(row: Cells, data: Cells) -> bool:
    """Whether a row names a depth that has a number under it. A title may too, but it is narrower than the data."""
    if 2 * sum(map(bool, row)) <= sum(map(bool, data)):
        return False
    return any(looks_numeric(below) and is_depth_name(cell) for cell, below in zip(row, data, strict=False))


def _last_row_of_words(rows: Sequence[Cells]) -> NamesRow | None:
    widths = Counter(len(row) for row in rows if any(row))
    if not widths:
        return None
    usual_width = widths.most_common(1)[0][0]
    data_at = next((at for at, row in enumerate(rows) if count_numbers(row) > 1), len(rows))
    for at in reversed(range(data_at)):
        row = rows[at]
        is_wide = 2 * sum(map(bool, row)) > usual_width
        if is_wide and not count_numbers(row) and not any(map(is_unit, row)) and not is_rule(row):
            return NamesRow(at, 0, certain=False)
    return None


def _is_units_row(names: Cells, row: Cells) -> bool:
    # An image's row of units may hold the azimuths of its columns.
    if any(is_unit(cell) and is_depth_name(name) for name, cell in zip(names, row, strict=True)):
        return True
    return any(map(is_unit, row)) and not count_numbers(row)


def _continues_names(names: Cells, row: Cells, is_known: NameTest) -> bool:
    """Whether a row holds the second halves of names, as "Direction" under "Dip"."""
    if count_numbers(row) or list(row) == list(names):
        return False
    halves = [(name, cell) for name, cell in zip(names, row, strict=True) if split_name(cell).key and not is_unit(cell)]
    return any(is_known(_joined(name, cell)) for name, cell in halves)


def _with_row_above(above: Cells, names: Cells, is_known: NameTest) -> list[str] | None:
    """The names with their first halves from the row above, or None if that row is a title."""
    above = [_uncommented(cell) for cell in above]
    filled = [cell for cell in above if cell]
    if not filled or is_rule(above) or any(cell.endswith(":") or looks_numeric(cell) for cell in filled):
        return None
    if len(filled) <= 2 and is_well_name(filled[0]) and above[0] and any(names[:1]):
        return None
    width = max(len(above), len(names))
    repeated = {name for name, count in Counter(names).items() if name and count > 1}
    joined, spanning, makes_a_name = [], "", False
    for upper, name in zip(_fitted(above, width), _fitted(names, width), strict=True):
        spanning = upper or spanning
        # A merged cell has its text in its first column alone.
        spans = name in repeated or (_SPANNING_WORDS.fullmatch(spanning) and is_known(_joined(spanning, name)))
        first_half = spanning if name and spans else upper
        joined.append(_joined(first_half, name))
        if first_half and not is_well_name(name) and (is_known(joined[-1]) or (name in repeated and len(filled) > 1)):
            makes_a_name = True
    if len(names) > _FEWEST_IMAGE_COLUMNS and count_numbers(names) > 1:
        return None
    return joined if makes_a_name else None


def _joined(upper: str, lower: str) -> str:
    return f"{upper} {lower}".strip()


def _uncommented(cell: str) -> str:
    return cell.lstrip("# ") or cell


def _fitted(row: Cells, width: int) -> list[str]:
    return [*row[:width], *[""] * (width - len(row))]
