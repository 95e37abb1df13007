"""The delimiter and the header of a text file, from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from dipline.formats.delimited.cells import looks_numeric
from dipline.formats.delimited.header import (
    HEADER_WITHIN,
    Cells,
    ColumnHeader,
    NamesRow,
    NameTest,
    count_numbers,
    find_names_row,
    header_around,
    is_depth_or_well,
    is_rule,
)
from dipline.formats.delimited.names import is_depth_name, is_unit, plain_unit
from dipline.formats.text import SEPARATORS, WHITESPACE, sniff_delimiter, split_line
from dipline.units import degrees_per

_LINES_SEARCHED = 2 * HEADER_WITHIN
_NEARBY_LINES = 8
_LONGEST_NAME_WORDS = 4
_MOST_NAMES_JOINED = 100
_DECLARED_SEPARATOR = re.compile(r"sep=([,;|\t])\s*", re.IGNORECASE)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_WORD = re.compile(r'"[^"]*"|\([^()]*\)|\S+')
_WORD_WITH_BRACKETS = re.compile(r'"[^"]*"|\S+(?: ?[(\[][^()\[\]]*[)\]])*')
_PHRASE = re.compile(r"\S+(?: \S+)*")
_NAME_WITH_SPACED_BRACKETS = re.compile(r'"[^"]*"|[^\s(\[]+(?:\s*[(\[][^()\[\]]*[)\]])+\S*|\S+')


class _Span(NamedTuple):
    """Text, and where it starts and ends in its line."""

    text: str
    start: int
    end: int


class _Attempt(NamedTuple):
    """The lines as one delimiter parts them."""

    delimiter: str
    rows: list[list[str]]
    names_row: NamesRow | None


def find_text_header(lines: Sequence[str], is_known: NameTest = is_depth_or_well) -> ColumnHeader:
    """The header and delimiter of a text file. `lines` are its first few hundred, with or without their endings.

    `is_known` is as for `find_header`. The data are `lines[header.data_start:]` and the rest of the file.

    >>> header = find_text_header(["Run 2, main pass", "Depth;A1;A2", "m;dB;dB", "10,5;3,1;3,2"])
    >>> header.delimiter, header.names, header.units, header.data_start
    (';', ('Depth', 'A1', 'A2'), ('m', 'dB', 'dB'), 3)
    """
    lines = [line.rstrip("\r\n").lstrip("\ufeff") for line in lines[:_LINES_SEARCHED]]
    lines = [_TERMINAL_COLOUR.sub("", line) for line in lines]
    delimiter, rows, names_row = _best_attempt(lines, is_known)
    if names_row is None:
        return ColumnHeader(delimiter=delimiter)
    if delimiter == WHITESPACE:
        return _spaced_header(lines, rows, names_row.at, is_known)
    header = header_around(rows, names_row.at, is_known)
    # A quoted name may hold line ends, as a spreadsheet's wrapped cell does.
    line_ends = sum(cell.count("\n") for cell in rows[header.data_start - 1])
    names = tuple(" ".join(name.split()) for name in header.names)
    return replace(header, names=names, data_start=header.data_start + line_ends, delimiter=delimiter)


def _best_attempt(lines: list[str], is_known: NameTest) -> _Attempt:
    """The delimiter that Excel declares, else the one that makes the best header, else the most regular one."""
    declared = _DECLARED_SEPARATOR.fullmatch(lines[0]) if lines else None
    present = [separator for separator in SEPARATORS if any(separator in line for line in lines)]
    attempts: list[_Attempt] = []
    for delimiter in [declared[1]] if declared else [*present, WHITESPACE]:
        rows = _rows(lines, delimiter)
        attempt = _Attempt(delimiter, rows, find_names_row(rows, is_known))
        cuts_names = delimiter == WHITESPACE and any(
            _has_known_phrases(other, is_known) or _fits_its_rows(other) for other in attempts
        )
        if declared or (attempt.names_row and attempt.names_row.certain and not cuts_names):
            return attempt
        attempts.append(attempt)
    regular = sniff_delimiter([line for line in lines if not line.lstrip().startswith("#")])

    def merit(attempt: _Attempt) -> tuple[bool, bool]:
        if attempt.names_row is None:
            return False, attempt.delimiter == regular
        names_at, known_names, _ = attempt.names_row
        # Spaces also part the words of names that another delimiter parts from each other.
        splits_names = attempt.delimiter == WHITESPACE and any(mark in lines[names_at] for mark in SEPARATORS)
        return known_names >= 2 and not splits_names, attempt.delimiter == regular

    return max(attempts, key=merit)


def _has_known_phrases(attempt: _Attempt, is_known: NameTest) -> bool:
    """Whether the header has two known names with spaces in them, as "Depth from" and "Depth to"."""
    names = attempt.rows[attempt.names_row.at] if attempt.names_row else []
    return sum(" " in name and is_known(name) for name in names) >= 2


def _fits_its_rows(attempt: _Attempt) -> bool:
    """Whether the header has three known names, and every row of numbers under it has a cell for each name."""
    if attempt.names_row is None or attempt.names_row.known_names < 3:
        return False
    names, *below = attempt.rows[attempt.names_row.at :]
    return {len(row) for row in below if count_numbers(row) > 1} == {len(names)}


def _rows(lines: list[str], delimiter: str) -> list[list[str]]:
    """A row for each line. A row that runs over several lines is followed by empty ones."""
    if delimiter == WHITESPACE:
        return [[span.text for span in _spans(_WORD_WITH_BRACKETS, _without_comment_mark(line))] for line in lines]
    rows: list[list[str]] = []
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            rows.append([cell.strip(" \t\u00a0") for cell in cells])
            rows.extend([] for _ in range(reader.line_num - len(rows)))
    except csv.Error:
        rows.extend(split_line(line, delimiter) for line in lines[len(rows) :])
    return rows


def _spaced_header(lines: list[str], rows: list[list[str]], names_at: int, is_known: NameTest) -> ColumnHeader:
    """Where spaces part the cells, a name may be several words, and an empty cell shows only by position."""
    data = [row for row in rows[names_at + 1 :] if count_numbers(row) > 1][:20]
    names = _name_spans(lines[names_at], data, is_known)
    placed = list(rows)
    placed[names_at] = [span.text for span in names]
    unplaced = set()
    for at in range(max(0, names_at - 2), min(len(rows), names_at + _NEARBY_LINES)):
        if at == names_at or count_numbers(rows[at]) or is_rule(rows[at]):
            continue
        words = _spans(_WORD, _without_comment_mark(lines[at]))
        cells = _under_names(words, names) if "  " in lines[at] and "  " in lines[names_at] else None
        if len(words) == len(names) and (cells is None or not all(cells)):
            cells = [word.text for word in words]
        if cells is None and at > names_at and any(is_unit(word.text) for word in words):
            cells = [word.text for word in words]
            if not _is_depth_then_degrees(names, cells):
                unplaced.add(at)
        placed[at] = cells or []
    header = header_around(placed, names_at, is_known)
    return replace(header, delimiter=WHITESPACE, units_unplaced=any(at < header.data_start for at in unplaced))


def _name_spans(line: str, data: list[list[str]], is_known: NameTest) -> list[_Span]:
    """The way of parting a line into names that gives as many as the data have columns."""
    uncommented = _without_comment_mark(line)
    words = _spans(_NAME_WITH_SPACED_BRACKETS, uncommented)
    if not data:
        return words
    word_count = Counter(map(len, data)).most_common(1)[0][0]
    cell_count = Counter(map(_count_with_text_joined, data)).most_common(1)[0][0]
    phrases = _spans(_PHRASE, uncommented)
    if len(phrases) == cell_count:
        return phrases
    repeats_a_word = len({word.text for word in words}) < len(words)
    if len(words) == cell_count or (len(words) == word_count and not repeats_a_word):
        return words
    ways = [phrases, _known_names_joined(words, cell_count, is_known), _spans(_NAME_WITH_SPACED_BRACKETS, line)]
    return next((way for count in (cell_count, word_count) for way in ways if len(way) == count), words)


def _count_with_text_joined(row: Cells) -> int:
    return sum(len(list(run)) if numeric else 1 for numeric, run in groupby(row, looks_numeric))


def _known_names_joined(words: list[_Span], wanted: int, is_known: NameTest) -> list[_Span]:
    """Neighbouring words are joined where they make a known name, first those that mean nothing alone."""
    names = list(words)
    while len(names) > wanted:
        counts = Counter(name.text for name in names)
        runs = [
            (sum(is_known(word.text) and counts[word.text] == 1 for word in run) / length, at, length)
            for length in range(2, _LONGEST_NAME_WORDS + 1)
            for at in range(len(names) - length + 1)
            if is_known(_joined(run := names[at : at + length]).text)
        ]
        share_known_alone, at, length = min(runs, default=(1, 0, 0))
        if share_known_alone == 1 or len(names) > _MOST_NAMES_JOINED:
            break
        names[at : at + length] = [_joined(names[at : at + length])]
    return names


def _under_names(words: list[_Span], names: list[_Span]) -> list[str] | None:
    """For each name, the words in line with it. None unless each word is in line with exactly one."""
    cells = [""] * len(names)
    for word in words:
        columns = [at for at, name in enumerate(names) if word.start < name.end and name.start < word.end]
        if len(columns) != 1 or is_unit(cells[columns[0]]):
            return None
        cells[columns[0]] = f"{cells[columns[0]]} {word.text}".strip()
    return cells


def _is_depth_then_degrees(names: list[_Span], units: Cells) -> bool:
    """Such units mean the same whichever later columns they were meant for."""
    return is_depth_name(names[0].text) and all(degrees_per(plain_unit(unit)) == 1 for unit in units[1:])


def _joined(words: Sequence[_Span]) -> _Span:
    return _Span(" ".join(word.text for word in words), words[0].start, words[-1].end)


def _spans(pattern: re.Pattern[str], line: str) -> list[_Span]:
    return [_Span(found[0].strip('"'), *found.span()) for found in pattern.finditer(line.expandtabs())]


def _without_comment_mark(line: str) -> str:
    """The line with spaces for the marks, so that its words keep their positions."""
    return line.lstrip("# ").rjust(len(line))
