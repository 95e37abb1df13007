"""Sorting a file's rows into titles, header, data and footers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from dipline.errors import DiplineError
from dipline.formats.delimited import ColumnHeader, is_blank, looks_numeric, parse_number
from dipline.formats.delimited.header import count_numbers, is_rule
from dipline.formats.tables.names import has_role, is_known_name
from dipline.formats.tables.table import Row, Table, check_size, column_units, name_lines, unique_names
from dipline.formats.tables.titles import is_hole_code, title_text, well_in_title
from dipline.formats.text import WHITESPACE

_MEASUREMENTS = [
    "depth",
    "dip",
    "azimuth",
    "inclination",
    "strike",
    "alpha",
    "beta",
    "true_dip",
    "true_azimuth",
    "apparent_dip",
    "apparent_azimuth",
]
_MOST_TITLES = 400
_SUMMARIES = {"total", "totals", "subtotal", "grand total", "sum", "mean", "average", "median", "count"}
_LETTER_AFTER_NUMBER = re.compile(r"(?<=\d)\t([NSEW]{1,2})(?=\t|$)")


@dataclass
class _Body:
    """The rows under a header, and the text among them with the index of the row that follows each.

    `after_headers` has the index of each row that follows a repeat of the header. `depth_at` is the depths' column.
    """

    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    titles: list[tuple[int, str]] = field(default_factory=list)
    skipped_lines: list[int] = field(default_factory=list)
    after_headers: list[int] = field(default_factory=list)
    depth_at: int = 0


def from_grid(source: str, header: ColumnHeader, grid: Iterable[tuple[int, Sequence[str]]]) -> Table:
    """The table in a file's numbered rows of cells, from its first."""
    lines, rows = _filled_rows(source, grid)
    if not rows:
        raise DiplineError(f"{source} is empty.")
    if header.units_unplaced:
        raise DiplineError(f"{source}, line {header.data_start}: it is not clear which column each unit belongs to.")
    width = len(header.names) or max(map(len, rows))
    check_size(source, len(rows), width)
    header = replace(header, names=_fitted(header.names, width), units=_fitted(header.units, width))
    body = _body(header, lines, rows)
    notes = []
    if _starts_with_a_title(source, header, body.rows):
        notes.append(f"Took '{header.names[0]}' as a title, since every row is one cell short of the header.")
        body.titles.insert(0, (0, header.names[0]))
        header = replace(header, names=header.names[1:], units=header.units[1:])
    if body.skipped_lines:
        notes.append(f"Skipped text that is not part of the table ({name_lines(body.skipped_lines)}).")
    if short_lines := _fit_rows(source, header, body):
        notes.append(f"Took missing last cells as empty ({name_lines(short_lines)}).")
    return Table(
        source,
        unique_names(header.names),
        column_units(header.names, header.units),
        body.rows,
        body.lines,
        tuple(notes),
        titles=tuple(title for _, title in body.titles[:_MOST_TITLES]),
        blocks=_blocks(body),
    )


def _filled_rows(source: str, grid: Iterable[tuple[int, Sequence[str]]]) -> tuple[list[int], list[Row]]:
    lines: list[int] = []
    rows: list[Row] = []
    previous: Sequence[str] = ()
    row: Row = ()
    for line, cells in grid:
        check_size(source, line, len(cells))
        # Techlog writes each pick many times over; the copies share one tuple.
        if cells != previous:
            previous, row = cells, tuple(map(str.strip, cells))
        if any(row):
            lines.append(line)
            rows.append(row)
    return lines, rows


def _body(header: ColumnHeader, lines: list[int], rows: list[Row]) -> _Body:
    body = _Body()
    between = " " if header.delimiter == WHITESPACE else "\t"
    last_with_number = next((at for at in reversed(range(len(rows))) if count_numbers(rows[at])), len(rows))
    header_rows, title_rows = set(), set()
    width = len(header.names)
    body.depth_at = next((at for at, name in enumerate(header.names) if has_role(name, "depth", "top")), 0)
    for at, (line, row) in enumerate(zip(lines, rows, strict=True)):
        if line <= header.start:
            title_rows.add(row)
            body.titles.append((0, title_text(row, between)))
        elif line <= header.data_start:
            header_rows.add(row)
        elif len(row) == width and row[body.depth_at][:1].isdigit() and any(row[1:]) and not _is_label(row[0]):
            body.rows.append(row)  # Most rows end here, which keeps a long table quick.
            body.lines.append(line)
        elif row in header_rows:
            body.after_headers.append(len(body.rows))
        elif is_rule(row):
            continue
        elif row in title_rows or _is_remark(row, header, between) or (at > last_with_number and _is_words(row)):
            body.titles.append((len(body.rows), title_text(row, between)))
            body.skipped_lines.append(line)
        else:
            body.rows.append(row)
            body.lines.append(line)
    return body


def _is_remark(row: Row, header: ColumnHeader, between: str) -> bool:
    """Whether a row among the data is a comment, a label with its value, a total, a hole's title, or only words."""
    first = next(cell for cell in row if cell)
    width = len(header.names)
    spaced = header.delimiter == WHITESPACE
    if looks_numeric(first) and (len(row) == width or not spaced):
        return False
    if _is_label(first) or (first.startswith("#") and len(row) != width):
        return True
    if width == 1:
        return False
    if spaced and len(row) != width:
        numbers = count_numbers(row)
        return numbers < min(len(row), 3) and (numbers < 2 or not looks_numeric(first))
    if count_numbers(row) > 1:
        return False
    if sum(map(bool, row)) == 1:
        return parse_number(first) is None
    return _is_words(row) and bool(well_in_title(title_text(row, between)))


def _is_label(cell: str) -> bool:
    """Whether a row's first cell starts a comment, names a value or heads a total."""
    return cell.startswith(("# ", "//")) or cell.endswith(":") or cell.lower() in _SUMMARIES


def _is_words(row: Row) -> bool:
    """Whether a row has text, and at most one cell that could be a measurement."""
    numbers = [cell for cell in row if parse_number(cell) is not None and not is_blank(cell)]
    return len(numbers) <= 1 and not all(map(is_blank, row))


def _starts_with_a_title(source: str, header: ColumnHeader, rows: list[Row]) -> bool:
    """Whether the header has a cell before its first name, so that each name stands one column too far right."""
    width = len(header.names)
    first, last = header.names[0], header.names[-1]
    if not rows or width < 3 or not last or any(any(row[width - 1 :]) for row in rows):
        return False
    is_short = all(len(row) == width - 1 for row in rows)
    last_is_needed = has_role(last, *_MEASUREMENTS)
    if well_in_title(first) or (is_hole_code(first) and not is_known_name(first)):
        return is_short or last_is_needed
    if not is_short or header.delimiter == WHITESPACE:
        return False
    first_has_no_cells = not is_known_name(first) or (has_role(first, "well") and looks_numeric(rows[0][0]))
    if last_is_needed and first_has_no_cells:
        return True
    if last_is_needed or (first_has_no_cells and is_known_name(last) and not has_role(last, "note", "class", "flag")):
        raise DiplineError(
            f"{source}: every row is one cell short of the header, so it is not clear which name has no column."
        )
    return False


def _fit_rows(source: str, header: ColumnHeader, body: _Body) -> list[int]:
    """Make every row as long as the header. Returns the lines that ended before a named column."""
    width = len(header.names)
    spaced = header.delimiter == WHITESPACE
    ends_with_notes = has_role(header.names[-1], "note")
    short_lines = []
    for at, (line, row) in enumerate(zip(body.lines, body.rows, strict=True)):
        if len(row) == width:
            continue
        fitted = _with_phrase_joined(row, width, ends_with_notes) if spaced and len(row) > width else row
        lacks_only_a_note = ends_with_notes and len(row) == width - 1 and looks_numeric(row[-1])
        if any(fitted[width:]) or (spaced and len(row) < width and not lacks_only_a_note):
            raise DiplineError(
                f"{source}, line {line}: {len(row)} cells under {width} column names. "
                "A cell may be missing, or a decimal comma or other separator may have split one."
            )
        if not spaced and any(header.names[len(row) :]):
            short_lines.append(line)
        body.rows[at] = _fitted(fitted, width)
    return short_lines


def _with_phrase_joined(row: Row, width: int, ends_with_notes: bool) -> Row:
    """A row that spaces have cut too often, as in "Open fracture", put right if there is only one way to."""
    runs = [(numeric, list(cells)) for numeric, cells in groupby(row, looks_numeric)]
    # Surveyors write an offset as "25.0 S".
    with_letters = _LETTER_AFTER_NUMBER.sub(r"\1", "\t".join(row)).split("\t")
    if len(with_letters) == width:
        return tuple(with_letters)
    phrases = [at for at, (numeric, cells) in enumerate(runs) if not numeric and len(cells) > 1]
    ways = [[at] for at in phrases if len(runs[at][1]) == len(row) - width + 1] or [phrases]
    joined: list[str] = []
    for at, (_, cells) in enumerate(runs):
        joined += [" ".join(cells)] if at in ways[0] else cells
    if len(ways) == 1 and len(joined) == width:
        return tuple(joined)
    if ends_with_notes and looks_numeric(row[width - 2]) and not looks_numeric(row[width - 1]):
        return (*row[: width - 1], " ".join(row[width - 1 :]))
    return row


def _blocks(body: _Body) -> tuple[tuple[int, str], ...]:
    """A bare code counts as a hole's name only where one stands between rows.

    Where nothing names the holes, a repeated header under which the depths start again may still begin another.
    """
    titles = [(at, title) for at, title in body.titles if at < len(body.rows)]
    named: dict[int, str] = {}
    for at, title in titles:
        if name := well_in_title(title):
            named.setdefault(at, name)
    codes = {at: title for at, title in titles if is_hole_code(title)}
    if any(at > 0 for at in codes):
        named = codes | named
    if not any(at > 0 for at in named) and (restarts := [at for at in body.after_headers if _starts_again(body, at)]):
        nearest = dict(titles)
        starts = sorted({0, *restarts})
        named = {at: nearest.get(at) or f"block {number}" for number, at in enumerate(starts, 1)}
    return tuple(sorted(named.items()))


def _starts_again(body: _Body, at: int) -> bool:
    """Whether new rows begin here, above the depth that those before had come down to."""
    if not 0 < at < len(body.rows) or body.rows[at] == body.rows[0]:
        return False
    first, last, new = (parse_number(body.rows[row][body.depth_at]) for row in (0, at - 1, at))
    return bool(first and last and new and first.value <= last.value and new.value < last.value)


def _fitted(row: Row, width: int) -> Row:
    return row[:width] + ("",) * (width - len(row))
