"""Tables of text with one line per depth, as in LAS files and wide CSV."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

import numpy as np

from dipline.formats.las import LineBlock, Lines
from dipline.formats.las_items import Item
from dipline.formats.logs.arrays import Array
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.text import split_line
from dipline.geometry.arrays import Floats
from dipline.progress import Progress


def read_wide(
    parsed: ParsedLog,
    name: str,
    columns: Sequence[Item],
    depth: int | None,
    depth_unit: str | None,
    found: Sequence[Array],
    arrays: Sequence[Array],
    blocks: Iterable[Floats],
    null: float | None,
) -> None:
    """Add a frame with `arrays`. Columns in none of the arrays that were `found` are its ordinary curves.

    Without a `depth` column, the rows are numbered from 0, as a picture's are.
    """
    taken = {depth} | {source for array in found for source in array.sources}
    curves = [index for index, column in enumerate(columns) if index not in taken and column.name]
    frame = parsed.add_frame(name, depth_unit, [columns[index] for index in curves], arrays, null)
    first_row = 0
    for rows in blocks:
        depths = np.arange(first_row, first_row + len(rows), dtype=float) if depth is None else rows[:, depth]
        frame.append(depths, rows[:, curves], [_gather(rows, array.sources) for array in arrays])
        first_row += len(rows)


def watched(blocks: Iterable[LineBlock], stream: TextIO, progress: Progress) -> Iterator[LineBlock]:
    """The same blocks, reporting how much of the file has been read."""
    size = os.fstat(stream.fileno()).st_size
    for block in blocks:
        progress(min(stream.buffer.tell() / size, 1))
        yield block


def whole_rows(
    blocks: Iterable[LineBlock], lines: Lines, delimiter: str, width: int, parsed: ParsedLog
) -> Iterator[LineBlock]:
    """Leave out the last line of a file that was cut off in the middle of it."""
    for block in blocks:
        if block.numbers[-1] == lines.unended_line and len(split_line(block.lines[-1], delimiter)) < width:
            note = f"The file is cut off in line {lines.unended_line}. The rows before it were read."
            if note not in parsed.notes:  # a table of several wells is read twice
                parsed.notes.append(note)
            block = LineBlock(block.lines[:-1], block.numbers[:-1])
        if block.lines:
            yield block


def _gather(rows: Floats, sources: list[int]) -> Floats:
    """These columns of the rows, with NaN for a source of -1."""
    if sources[0] >= 0 and sources == list(range(sources[0], sources[0] + len(sources))):
        return rows[:, sources[0] : sources[-1] + 1]
    return np.where(np.less(sources, 0), np.nan, rows[:, sources])
