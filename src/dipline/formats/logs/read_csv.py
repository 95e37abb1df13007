"""Images in delimited text: one line per depth, as in WellCAD's arrays, or one per cell, as Techlog writes them."""

import re
from collections.abc import Iterator
from pathlib import Path

from dipline.errors import DiplineError
from dipline.formats.las import Block, Item, Lines
from dipline.formats.logs.arrays import find_arrays, is_depth, listing, words
from dipline.formats.logs.cells import RowParser
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.long import read_long
from dipline.formats.logs.wide import read_wide, watched, whole_rows
from dipline.formats.text import open_text, sniff_delimiter, split_line
from dipline.progress import Progress
from dipline.units import metres_per

_HEADER_WITHIN_LINES = 200
_SNIFFED_LINES = 20
_BRACKETED_UNIT = re.compile(r"(.+?)\s*[(\[]\s*(0?\.1 ?in|[^\d()\[\]]+)[)\]]")
_DEPTH_WITH_UNIT = re.compile(r"(.+)[ _./]([a-zA-Z]+)")
_NUMBER = re.compile(r"[-+]?[.,]?\d[-+\d.,eE ']*")
_COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]|N/A)")  # but a spreadsheet's #REF! stands for a depth
_WELL_LABELS = ("wellname", "well name", "well")
_RUN_LABELS = ("datasetname", "dataset name", "dataset")


def read_csv(path: Path, parsed: ParsedLog, progress: Progress) -> None:
    with open_text(path) as stream:
        lines = Lines(stream)
        columns, depth, delimiter = _read_header(lines)
        names = [column.name for column in columns]
        parsed.holdings.append(f"a table of {listing([name for name in names if name])}")
        labels = [i for i, name in enumerate(names) if words(name) in _WELL_LABELS + _RUN_LABELS]
        found = find_arrays(columns, path.stem)
        arrays = parsed.usable(found)
        parser = RowParser(names, delimiter, depth, arrays, labels)
        blocks = whole_rows(watched(_filled(lines, delimiter), stream, progress), lines, delimiter, len(names), parsed)
        if arrays:
            read_wide(parsed, "", columns, depth, columns[depth].unit, found, arrays, map(parser.parse, blocks), None)
        elif not found:
            read_long(parsed, columns, depth, labels, parser, blocks)
    parsed.well = next((parser.label(i) for i in labels if words(names[i]) in _WELL_LABELS), "")


def _read_header(lines: Lines) -> tuple[list[Item], int, str]:
    """The columns, which of them is depth, and the delimiter. `lines` is left at the first row."""
    block = next(lines, Block([], []))
    for index, line in enumerate(block.lines[:_HEADER_WITHIN_LINES]):
        below = block.lines[index + 1 : index + _SNIFFED_LINES]
        if not any(map(is_depth, words(line[:2000]).split())):
            continue
        delimiter = sniff_delimiter([line, *below])
        columns = [_column(cell) for cell in split_line(line.lstrip("# "), delimiter)]
        depth = next((i for i, column in enumerate(columns) if is_depth(column.name)), None)
        rows = [(i, cells) for i, text in enumerate(below) if any(cells := split_line(text, delimiter))]
        # A title can mention depth too, but it is not as wide as the rows under it.
        if depth is None or not rows or _filled_width(rows[-1][1]) > len(columns):
            continue
        if _filled_width([column.name for column in columns]) < _filled_width(rows[-1][1]) / 2:
            continue
        start, first = rows[0]
        if depth < len(first) and (metres_per(first[depth]) or not any(map(_NUMBER.fullmatch, first))):
            units = [*first, *[""] * len(columns)]
            columns = [c._replace(unit=unit.strip("()[]") or c.unit) for c, unit in zip(columns, units, strict=False)]
            start += 1
        lines.put_back(block, index + 1 + start)
        return (
            (columns + [Item("")] * len(rows[-1][1]))[: max(len(rows[-1][1]), _named_width(columns))],
            depth,
            delimiter,
        )
    raise DiplineError(
        "There is no borehole image in this file: no header line names a depth column (such as Depth, DEPT, TDEP or "
        "MD) with rows under it. Dipline opens DLIS, LAS, CSV, WellCAD text arrays, PNG, TIFF and JPEG."
    )


def _column(cell: str) -> Item:
    """A unit after a bare number, as in "4.00 (us)", is that of the label. It is kept as the item's value."""
    if found := _BRACKETED_UNIT.fullmatch(cell[:200]):
        return Item(found[1], value=found[2]) if _NUMBER.fullmatch(found[1]) else Item(found[1], found[2].strip())
    found = _DEPTH_WITH_UNIT.fullmatch(cell[:200])
    return Item(found[1], found[2]) if found and is_depth(found[1]) and metres_per(found[2]) else Item(cell)


def _filled_width(cells: list[str]) -> int:
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def _named_width(columns: list[Item]) -> int:
    return _filled_width([column.name for column in columns])


def _filled(lines: Lines, delimiter: str) -> Iterator[Block]:
    """Without comments, or the rows of nothing but delimiters that spreadsheets leave."""
    nothing = f'{delimiter} \t"'
    for block in lines:
        kept = [i for i, line in enumerate(block.lines) if line.strip(nothing) and not _COMMENT.match(line)]
        if kept:
            yield Block([block.lines[i] for i in kept], [block.numbers[i] for i in kept])
