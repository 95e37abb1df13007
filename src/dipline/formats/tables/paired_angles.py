"""Columns that hold two angles in each cell, such as 40/120."""

import re
from dataclasses import replace
from itertools import islice

from dipline.formats.delimited import is_blank, split_name
from dipline.formats.tables.names import halves_of_name, has_role
from dipline.formats.tables.table import Row, Table, column_units, unique_names

_PAIR = re.compile(r"([^/\d]{0,2}\d[^/]{0,15}?) ?/ ?([^/\d]{0,2}\d[^/]{0,15})")
_ORIENTATION = re.compile(r".*(?:orientation|attitude)|plane")
_ROWS_SAMPLED = 200


def with_pairs_split(table: Table) -> Table:
    """The table with two columns in place of each column of pairs.

    A name such as "Dip/Direction" names the two. One such as "Orientation" does not say which angle comes first, so
    its columns are "Orientation first" and "Orientation second", and the user is asked for their roles.
    """
    for at in reversed(range(len(table.names))):
        if _holds_pairs(table, at):
            table = _split_column(table, at)
    return table


def _holds_pairs(table: Table, at: int) -> bool:
    name = table.names[at]
    is_of_planes = halves_of_name(name) or _ORIENTATION.fullmatch(split_name(name).key) or _is_dip(name)
    if not is_of_planes or name in table.attribute_titles:
        return False
    filled = (row[at] for row in table.rows if not is_blank(row[at]))
    sample = list(islice(filled, _ROWS_SAMPLED))
    return 2 * sum(_PAIR.fullmatch(cell) is not None for cell in sample) > len(sample)


def _is_dip(name: str) -> bool:
    return "dip" in name.lower() and has_role(name, "dip", "true_dip", "apparent_dip", "azimuth")


def _split_column(table: Table, at: int) -> Table:
    name = table.names[at]
    other_keys = {split_name(other).key for other in table.names if other != name}
    names = halves_of_name(name)
    if names is None or any(split_name(half).key in other_keys for half in names):
        names = f"{name} first", f"{name} second"
    units = column_units(names, [table.units[at]] * 2)

    def spliced(row: Row, halves: Row) -> Row:
        return row[:at] + halves + row[at + 1 :]

    return replace(
        table,
        names=unique_names(spliced(table.names, names)),
        units=spliced(table.units, units),
        rows=[spliced(row, _halves(row[at])) for row in table.rows],
    )


def _halves(cell: str) -> Row:
    """A cell that is no pair stays in the first column, where the reader skips or refuses it."""
    pair = _PAIR.fullmatch(cell)
    return pair.groups() if pair else (cell, "")
