"""A text file or a worksheet as lines of cells, which can be read more than once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dipline.formats.delimited import HEADER_WITHIN, ColumnHeader, Worksheet, find_header, find_text_header
from dipline.formats.las import LineBlock, Lines
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.image_header import image_header
from dipline.formats.logs.wide import watched, whole_rows
from dipline.formats.text import split_line
from dipline.progress import Progress
from dipline.text_files import open_text

_SAMPLE_ROWS = 50
_SHEET_BLOCK_CELLS = 1 << 16
_SPREADSHEET_ERRORS = ("#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#N/A")
_SHEET_MARKS_TO_SPACES = str.maketrans('\t\n\r"', "    ")


@dataclass(frozen=True)
class ImageTable:
    """`blocks` gives the lines under the header, afresh at each call. `sample` holds the cells of the first of them."""

    header: ColumnHeader
    delimiter: str
    sample: list[list[str]]
    blocks: Callable[[Progress], Iterator[LineBlock]]


def text_table(path: Path, parsed: ParsedLog) -> ImageTable:
    with open_text(path) as stream:
        head = next(Lines(stream), LineBlock([], [])).lines[: 2 * HEADER_WITHIN]
    header = find_text_header(head)
    delimiter = header.delimiter
    searched = head[: header.data_start + _SAMPLE_ROWS] if header.names else head
    rows = [split_line(line, delimiter) for line in searched]
    header = image_header(header, rows)
    sample = _sample(rows[header.data_start :])

    def blocks(progress: Progress) -> Iterator[LineBlock]:
        with open_text(path) as stream:
            lines = Lines(stream)
            lines.put_back(next(lines, LineBlock([], [])), header.data_start)
            data = watched(_data_lines(lines, delimiter), stream, progress)
            yield from whole_rows(data, lines, delimiter, len(header.names), parsed)

    return ImageTable(header, delimiter, sample, blocks)


def sheet_table(sheet: Worksheet) -> ImageTable:
    head = sheet.rows[: 2 * HEADER_WITHIN]
    header = image_header(find_header(head), head)
    block_rows = 1 + _SHEET_BLOCK_CELLS // len(head[0])

    def blocks(progress: Progress) -> Iterator[LineBlock]:
        for start in range(header.data_start, len(sheet.rows), block_rows):
            progress(start / len(sheet.rows))
            rows = sheet.rows[start : start + block_rows]
            lines = [_as_line(row, len(header.names)) for row in rows]
            yield from _data_lines([LineBlock(lines, range(start + 1, start + 1 + len(rows)))], "\t")

    return ImageTable(header, "\t", _sample(head[header.data_start :]), blocks)


def _as_line(cells: Sequence[str], width: int) -> str:
    """A sheet's row with tabs between its cells, and without the empty cells past the table's width."""
    if not any(cells[width:]):
        cells = cells[:width]
    line = "\t".join(cells)
    if line.count("\t") < len(cells) and '"' not in line and "\n" not in line and "\r" not in line:
        return line
    return "\t".join(cell.translate(_SHEET_MARKS_TO_SPACES) for cell in cells)


def _sample(rows: Iterable[list[str]]) -> list[list[str]]:
    return [row for row in rows if any(row) and not _is_comment(row[0])][:_SAMPLE_ROWS]


def _is_comment(text: str) -> bool:
    return text.lstrip().startswith("#") and not text.lstrip().startswith(_SPREADSHEET_ERRORS)


def _data_lines(blocks: Iterable[LineBlock], delimiter: str) -> Iterator[LineBlock]:
    """Without comments, or the rows of nothing but delimiters that spreadsheets leave."""
    nothing = f'{delimiter} \t"'
    for block in blocks:
        kept = [
            index
            for index, line in enumerate(block.lines)
            if line.strip(nothing) and not ("#" in line and _is_comment(line))
        ]
        if len(kept) == len(block.lines):
            yield block
        elif kept:
            yield LineBlock([block.lines[index] for index in kept], [block.numbers[index] for index in kept])
