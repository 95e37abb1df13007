"""What an image's header has that other tables' do not: numbers for names, one name over many columns, or no names."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dipline.formats.delimited import ColumnHeader, is_depth_name, is_unit, looks_numeric, plain_unit, split_name
from dipline.formats.delimited.header import count_numbers, header_around, is_depth_or_well
from dipline.formats.las_items import Item
from dipline.formats.logs.arrays import find_arrays
from dipline.formats.logs.families import without_pandas_suffixes
from dipline.formats.logs.limits import FEWEST_COLUMNS

Rows = Sequence[Sequence[str]]

_SAMPLE_ROWS = 20
_LONGEST_NAME = 200
_BRACKETED_UNIT = re.compile(r"(.+?)\s*[(\[]\s*([^\d()\[\]]+|[a-zA-Z]+[/^][^()\[\]]+)[)\]]")
_TRAILING_NUMBER = re.compile(r"[\W_]*\d+\W*$")
_PANDAS_UNNAMED = re.compile(r"unnamed: \d+", re.IGNORECASE)


def image_header(header: ColumnHeader, rows: Rows) -> ColumnHeader:
    """The header that was found among `rows`, with one name and one unit for each column of the data.

    Where there is none, the columns are numbered from 0, and the header starts where the data do.
    """
    if not header.names:
        header = _header_of_numbers(rows)
    header = _with_label_row(header, rows)
    data = [row for row in rows[header.data_start :] if count_numbers(row) > 1][:_SAMPLE_ROWS]
    names = ["" if _PANDAS_UNNAMED.fullmatch(name) else name for name in header.names]
    units = list(header.units)
    if _lacks_name_for_row_labels(names, data):
        names, units = ["", *names], ["", *units]
    # Rows may be narrower than the header, but one that is wider than most is a fault, to be named when it is read.
    width = max(_filled_width(names), min(map(len, data), default=0))
    names, units = _fitted(names, width), _fitted(units, width)
    names = _spread_merged_names(names, max([_filled_width(units), *map(_filled_width, data)]))
    return replace(header, names=tuple(without_pandas_suffixes(names)), units=tuple(units))


def header_columns(header: ColumnHeader) -> list[Item]:
    """Each column's name and unit."""
    columns = []
    for name, unit in zip(header.names, header.units, strict=True):
        column = _column(name)
        if looks_numeric(column.name) and is_unit(unit):
            column = column._replace(value=unit)
        elif unit:
            column = column._replace(unit=unit)
        columns.append(column)
    return columns


def _with_label_row(header: ColumnHeader, rows: Rows) -> ColumnHeader:
    """Join to the names a row of azimuths or column numbers: that of the units, or the one below or above the names."""
    depth = next((index for index, name in enumerate(header.names) if is_depth_name(name)), None)
    if depth is None:
        return header
    width = len(header.names)
    units, data_start = list(header.units), header.data_start
    below = _fitted(rows[data_start] if data_start < len(rows) else [], width)
    above = _fitted(rows[header.start - 1] if header.start else [], width)
    if _labels_columns(units):
        labels = units
        units = ["" if _is_label(unit) else unit for unit in units]
    elif not _is_label(below[depth]) and _labels_columns(below):
        labels = below
        data_start += 1
        following = _fitted(rows[data_start] if data_start < len(rows) else [], width)
        if is_unit(following[depth]):
            units = [plain_unit(cell) for cell in following]
            data_start += 1
    elif not _is_label(above[depth]) and _labels_columns(above) and not any(map(_is_label, header.names)):
        labels = above
    else:
        return header
    names = _spread_merged_names(list(header.names), _filled_width(labels))
    for index, label in enumerate(labels):
        if index != depth and _is_label(label):
            names[index] = f"{_TRAILING_NUMBER.sub('', names[index][:_LONGEST_NAME])} {label}".strip()
    return replace(header, names=tuple(names), units=tuple(units), data_start=data_start)


def _is_label(cell: str) -> bool:
    return looks_numeric(cell.removesuffix("deg").rstrip())


def _column(name: str) -> Item:
    """A unit after a bare number, as in "4.00 (us)", is that of the label. It is kept as the item's value."""
    if is_depth_name(name):
        return Item(name, split_name(name).unit)
    found = _BRACKETED_UNIT.fullmatch(name[:_LONGEST_NAME])
    if not found:
        return Item(name)
    if looks_numeric(found[1]):
        return Item(found[1], value=found[2])
    return Item(found[1], plain_unit(found[2]))


def _header_of_numbers(rows: Rows) -> ColumnHeader:
    """The first wide row of numbers is a header if it counts the columns or gives their azimuths."""
    at = next((at for at, row in enumerate(rows) if count_numbers(row) >= FEWEST_COLUMNS), None)
    if at is None:
        return ColumnHeader()
    width = len(rows[at])
    above = rows[at - 1] if at else []
    has_names_above = any(is_depth_name(cell) and not cell.endswith(":") for cell in above) and not count_numbers(above)
    if has_names_above:
        return header_around([*rows[: at - 1], _fitted(above, width), *rows[at:]], at - 1, is_depth_or_well)
    if _labels_columns(rows[at]):
        return header_around(rows, at, is_depth_or_well)
    filled_width = max(map(_filled_width, rows[at : at + _SAMPLE_ROWS]))
    return ColumnHeader(tuple(map(str, range(filled_width))), ("",) * filled_width, at, at)


def _labels_columns(row: Sequence[str]) -> bool:
    """Whether a row's numbers count the columns of one image or several alike, or give their azimuths."""
    labels = [cell for cell in row if _is_label(cell)]
    distinct = list(dict.fromkeys(labels))
    if len(distinct) < FEWEST_COLUMNS or len(labels) % len(distinct) > 1:
        return False
    arrays = find_arrays([Item(label) for label in distinct], "")
    return any(array.problem is None and len(distinct) - 1 <= array.columns <= len(distinct) for array in arrays)


def _lacks_name_for_row_labels(names: Sequence[str], data: Rows) -> bool:
    """Whether each row starts with a label that has no cell in the header, as R writes tables."""
    if not data or not names or {len(row) for row in data} != {len(names) + 1} or not any(row[-1] for row in data):
        return False
    if not any(map(is_depth_name, names)):
        return True
    labels = [row[0] for row in data]
    counts_rows = labels in ([str(start + row) for row in range(len(data))] for start in (0, 1))
    return counts_rows and is_depth_name(names[0])


def _spread_merged_names(names: list[str], filled_width: int) -> list[str]:
    """A name with no number in it, over many filled columns that have no name of their own, is theirs too."""
    named = [index for index, name in enumerate(names) if name]
    for start, end in zip(named, [*named[1:], min(filled_width, len(names))], strict=False):
        name = names[start]
        if end - start >= FEWEST_COLUMNS and not is_depth_name(name) and not any(map(str.isdigit, name)):
            names[start:end] = [name] * (end - start)
    return names


def _filled_width(cells: Sequence[str]) -> int:
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def _fitted(cells: Sequence[str], width: int) -> list[str]:
    return [*cells, *[""] * width][:width]
