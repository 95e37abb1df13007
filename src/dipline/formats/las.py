"""The sections of a LAS 1.2, 2 or 3 file: header items, and each data section paired with its own definition."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from dipline.errors import DiplineError
from dipline.formats import las_rows
from dipline.formats.las_items import Item, as_curve, parse_item, with_value_last
from dipline.formats.text import WHITESPACE, split_line
from dipline.text_files import open_text

_BLOCK_CHARACTERS = 1 << 19  # parsed in a few milliseconds, so other threads keep running
_LONGEST_LINE = 1 << 21
_MOST_HEADER_ITEMS = 100_000
_SAMPLE_LINES = 20
_DELIMITERS = {"COMMA": ",", "TAB": "\t", "SEMICOLON": ";"}


class LineBlock(NamedTuple):
    """Lines without their endings, and the number of each in the file."""

    lines: list[str]
    numbers: Sequence[int]


@dataclass
class LasHeader:
    """`items` are those of the version, well and parameter sections that have been read so far."""

    items: list[Item] = field(default_factory=list)

    def find(self, name: str) -> Item:
        return next((item for item in reversed(self.items) if item.name.upper() == name), Item(name))

    @property
    def null(self) -> float | None:
        """The declared null, if it is a number."""
        try:
            return float(self._declared_null().replace(",", "."))
        except ValueError:
            return None

    @property
    def null_text(self) -> str:
        """The declared null if it is no number, such as "****". Otherwise empty."""
        return self._declared_null() if self.null is None else ""

    def _declared_null(self) -> str:
        # With no space after "NULL.", the value stands in the place of the unit.
        item = self.find("NULL")
        return item.value or item.unit


@dataclass(frozen=True)
class DataSection:
    """`blocks` gives one line per row, also in a wrapped file. It is valid until the next section is asked for."""

    name: str
    curves: tuple[Item, ...]
    delimiter: str
    null_text: str
    blocks: Iterator[LineBlock]

    def mended(self, block: LineBlock) -> LineBlock:
        """The block with run-on values parted, and NaN for a declared null that is no number."""
        lines = block.lines
        if self.delimiter == WHITESPACE:
            lines = las_rows.part_run_on_values(lines, len(self.curves))
        return LineBlock(las_rows.with_null_as_gaps(lines, self.delimiter, self.null_text), block.numbers)


@dataclass(frozen=True)
class LasTable:
    """A whole data section as text. `line_numbers` says where each row starts."""

    name: str
    names: tuple[str, ...]
    units: tuple[str, ...]
    descriptions: tuple[str, ...]
    rows: list[list[str]]
    null: float | None
    line_numbers: list[int]
    parameters: tuple[Item, ...]


class Lines:
    """A text stream in blocks of whole lines, with a way to put some back."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._next_number = 1
        self._waiting: list[LineBlock] = []
        self.unended_line: int | None = None
        """The number of the last line, once it has been read, if it has no line ending."""

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> LineBlock:
        if self._waiting:
            return self._waiting.pop()
        text = self._stream.read(_BLOCK_CHARACTERS)
        rest = self._stream.readline(_LONGEST_LINE)
        if len(rest) == _LONGEST_LINE:
            raise DiplineError(f"A line is longer than {_LONGEST_LINE:,} characters.")
        # Old programs end a file with Ctrl+Z, and broken copies with zeros.
        text = (text + rest).rstrip("\x1a\x00")
        if not text:
            raise StopIteration
        lines = text.removesuffix("\n").split("\n")
        first, self._next_number = self._next_number, self._next_number + len(lines)
        if not text.endswith("\n"):
            self.unended_line = self._next_number - 1
        return LineBlock(lines, range(first, self._next_number))

    def put_back(self, block: LineBlock, start: int = 0) -> None:
        if start < len(block.lines):
            self._waiting.append(LineBlock(block.lines[start:], block.numbers[start:]))


def read_las_tables(path: Path) -> list[LasTable]:
    """Every data section of a small file, such as a survey or a table of dips."""
    header, tables = LasHeader(), []
    with open_text(path) as stream:
        try:
            for section in read_sections(Lines(stream), header):
                rows, numbers = [], []
                for block in section.blocks:
                    for line, number in zip(*section.mended(block), strict=True):
                        rows.append(row_cells(line, number, section.delimiter, len(section.curves)))
                        numbers.append(number)
                names, units, _, descriptions = zip(*section.curves, strict=True)
                items = tuple(header.items)
                tables.append(LasTable(section.name, names, units, descriptions, rows, header.null, numbers, items))
        except DiplineError as error:
            raise DiplineError(f"{path.name}: {error}") from error
    return tables


def read_sections(lines: Lines, header: LasHeader) -> Iterator[DataSection]:
    """The data sections in turn. Header items are added to `header` on the way."""
    definitions: dict[str, tuple[Item, ...]] = {}
    latest: tuple[Item, ...] = ()
    title = _next_title(lines)
    if title is None:
        raise DiplineError("This is not a LAS well log: no line starts with ~.")
    while title is not None:
        name, _, paired = ("".join(part.split()[:1]) for part in title.partition("|"))
        word = name.upper()
        is_parameters = "_PARAM" in word
        is_data = "_DATA" in word or ("_" not in word and word.startswith("A")) or (paired and not is_parameters)
        if is_data:
            own_definition = word.partition("_DATA")[0] + "_DEFINITION"
            curves = definitions.get(paired.upper()) or definitions.get(own_definition) or latest
            if curves:
                yield _data_section(name, curves, lines, header)
            elif next(_body(lines), None):
                raise DiplineError(f"The data section ~{name[:40]} has no list of curves before it.")
        elif "_DEFINITION" in word or (not is_parameters and word.startswith("C")):
            latest = definitions[word] = tuple(map(as_curve, _items(lines)))
        elif is_parameters or word.startswith(("V", "W", "P")):
            swapped = word.startswith("W") and header.find("VERS").value.startswith("1")
            header.items += [with_value_last(item) if swapped else item for item in _items(lines)]
        title = _next_title(lines)


def row_cells(line: str, number: int, delimiter: str, width: int) -> list[str]:
    """The cells of a row, which must be `width` but for empty ones at its end."""
    cells = split_line(line, delimiter)
    if len(cells) < width or any(cells[width:]):
        raise DiplineError(f"Line {number} has {len(cells)} values where {width} are expected.")
    return cells[:width]


def _without_comments(block: LineBlock) -> LineBlock:
    kept = [i for i, line in enumerate(block.lines) if line.lstrip()[:1] not in ("", "#")]
    if len(kept) == len(block.lines):
        return block
    return LineBlock([block.lines[i] for i in kept], [block.numbers[i] for i in kept])


def _data_section(name: str, curves: tuple[Item, ...], lines: Lines, header: LasHeader) -> DataSection:
    declared = _DELIMITERS.get(header.find("DLM").value.upper(), WHITESPACE)
    blocks = _body(lines)
    first_blocks = list(islice(blocks, 1))
    sample = first_blocks[0].lines[:_SAMPLE_LINES] if first_blocks else []
    blocks = chain(first_blocks, blocks)
    if header.find("WRAP").value.upper().startswith("Y"):
        delimiter = las_rows.wrapped_delimiter(sample, declared)
        blocks = _unwrapped(blocks, delimiter, len(curves))
    else:
        delimiter = las_rows.fitting_delimiter(sample, declared, len(curves))
        if delimiter == WHITESPACE:
            blocks = _with_unended_row_parted(blocks, lines, len(curves))
    return DataSection(name, curves, delimiter, header.null_text, blocks)


def _with_unended_row_parted(blocks: Iterator[LineBlock], lines: Lines, width: int) -> Iterator[LineBlock]:
    """Run-on values in a last line with no ending would make it look cut off, so they are parted at once."""
    for block in blocks:
        if block.numbers[-1] == lines.unended_line:
            block.lines[-1] = las_rows.part_run_on_values(block.lines[-_SAMPLE_LINES:], width)[-1]
        yield block


def _next_title(lines: Lines) -> str | None:
    for _ in _body(lines):
        pass
    block = next(lines, None)
    if block is None:
        return None
    lines.put_back(block, 1)
    return block.lines[0].strip()[1:]


def _body(lines: Lines) -> Iterator[LineBlock]:
    """What comes before the next title, less comments and empty lines."""
    for block in lines:
        end = next((i for i, line in enumerate(block.lines) if "~" in line and line.lstrip()[0] == "~"), None)
        if end is not None:
            lines.put_back(block, end)
        body = _without_comments(LineBlock(block.lines[:end], block.numbers[:end]))
        if body.lines:
            yield body
        if end is not None:
            return


def _items(lines: Lines) -> list[Item]:
    items: list[Item] = []
    for block in _body(lines):
        items += map(parse_item, block.lines)
        if len(items) > _MOST_HEADER_ITEMS:
            raise DiplineError(f"A header section has more than {_MOST_HEADER_ITEMS:,} lines.")
    return items


def _unwrapped(blocks: Iterator[LineBlock], delimiter: str, width: int) -> Iterator[LineBlock]:
    """Join lines until they hold a value for each curve."""
    parts: list[str] = []
    count = start = opening_count = 0
    for block in blocks:
        if delimiter == WHITESPACE and las_rows.has_run_on_minus(block.lines):
            block = LineBlock([las_rows.part_at_minus_signs(line) for line in block.lines], block.numbers)
        rows, starts = [], []
        for line, number in zip(*block, strict=True):
            part = line.strip().removesuffix(delimiter)
            plain = delimiter == WHITESPACE and '"' not in part
            count += len(part.split() if plain else split_line(part, delimiter))
            if not parts:
                # Where depths stand on lines of their own, a row that lacks a value swallows the next depth.
                if opening_count == 1 and count != 1:
                    raise DiplineError(f"The row that starts on line {start} does not have {width} values.")
                start, opening_count = number, count
            parts.append(part)
            if count > width:
                raise DiplineError(f"The row that starts on line {start} does not have {width} values.")
            if count == width:
                rows.append(delimiter.join(parts))
                starts.append(start)
                parts, count = [], 0
        if rows:
            yield LineBlock(rows, starts)
    if parts:
        raise DiplineError(f"The row that starts on line {start} has {count} values where {width} are expected.")
