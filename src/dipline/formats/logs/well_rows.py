"""The columns that name each row's well and logging run, and taking one well's rows from a table of several."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, repeat

from dipline.errors import DiplineError
from dipline.formats.delimited import BLANKS, is_well_name, parse_number, split_name
from dipline.formats.las import LineBlock
from dipline.formats.las_items import Item
from dipline.formats.logs.arrays import listing
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.image_table import ImageTable
from dipline.formats.logs.questions import PREVIEW_COLUMNS, PREVIEW_ROWS, ScanAnswer, ScanQuestion
from dipline.formats.text import WHITESPACE, split_line
from dipline.option_names import option
from dipline.progress import Progress, stage

_RUN_KEYS = ("dataset", "datasetname")
_MOST_WELLS = 1000
_LISTING_SHARE = 0.15


class WellRows:
    """`label_columns` are those that name the well and the run. `well` is known once `blocks` has started."""

    def __init__(self, table: ImageTable, columns: Sequence[Item]) -> None:
        self._table, self._columns = table, columns
        self._well_columns = [index for index, column in enumerate(columns) if self._names_wells(column, index)]
        self._run_columns = [index for index, name in enumerate(table.header.names) if _names_runs(name)]
        self.label_columns = sorted(self._well_columns + self._run_columns)
        self.well = ""

    def blocks(self, parsed: ParsedLog, progress: Progress) -> Iterator[LineBlock]:
        """The lines of the only well, or of the chosen one. Raises ScanQuestion if one must be chosen."""
        if not self.label_columns:
            yield from self._table.blocks(progress)
            return
        wanted = None
        if parsed.options.well is not None and self._well_columns:
            wanted = self._chosen_well(parsed, stage(progress, 0, _LISTING_SHARE))
            progress = stage(progress, _LISTING_SHARE, 1)
        first_labels: dict[int, str] = {}
        for labels, block in self._labelled(self._table.blocks(progress)):
            well = self._well_in(labels)
            if wanted is not None and _comparable(well) != _comparable(wanted):
                continue
            if self.well and _comparable(well) != _comparable(self.well):
                raise self._question(self._first_lines(progress), None)
            self.well = self.well or well
            self._check_labels(labels, first_labels, block.numbers[0])
            yield block

    def first_well_sample(self) -> list[list[str]]:
        """The rows of the table's sample, less those that name another well than its first row does."""
        sample = self._table.sample
        if not sample or not self._well_columns:
            return sample
        cell = slice(self._well_columns[0], self._well_columns[0] + 1)
        return [row for row in sample if row[cell] in (sample[0][cell], [""])]

    def _names_wells(self, column: Item, index: int) -> bool:
        """A column named "Hole" may hold its diameter."""
        if not is_well_name(column.name) or column.unit or split_name(column.name).unit:
            return False
        numbers = [parse_number(row[index]) for row in self._table.sample if index < len(row)]
        measured = all(numbers) and len({number.value for number in numbers if number and number.decimal_mark}) > 1
        return not measured

    def _well_in(self, labels: dict[int, str]) -> str:
        return labels[self._well_columns[0]] if self._well_columns else ""

    def _chosen_well(self, parsed: ParsedLog, progress: Progress) -> str | None:
        """The well whose rows to keep, or None where the table has no other."""
        first_lines = self._first_lines(progress)
        given = (parsed.options.well or "").strip()
        if len(first_lines) < 2:
            return None
        if _comparable(given) not in map(_comparable, first_lines):
            raise self._question(first_lines, given)
        parsed.decisive_options.add("well")
        return given

    def _first_lines(self, progress: Progress) -> dict[str, list[str]]:
        """Each well in the table, with its first few lines."""
        spellings: dict[str, str] = {}
        first_lines: dict[str, list[str]] = {}
        for labels, block in self._labelled(self._table.blocks(progress)):
            if well := self._well_in(labels):
                lines = first_lines.setdefault(spellings.setdefault(_comparable(well), well), [])
                lines += block.lines[: PREVIEW_ROWS - len(lines)]
            if len(first_lines) > _MOST_WELLS:
                name = self._columns[self._well_columns[0]].name
                raise DiplineError(f"Column {name} names more than {_MOST_WELLS:,} wells.")
        return first_lines

    def _labelled(self, blocks: Iterable[LineBlock]) -> Iterator[tuple[dict[int, str], LineBlock]]:
        """Runs of lines that have the same labels. A blank cell has the label above it."""
        labels = dict.fromkeys(self.label_columns, "")
        for block in blocks:
            start = 0
            for cells, length in self._runs(block.lines):
                filled = zip(self.label_columns, cells, strict=True)
                labels = labels | {column: cell for column, cell in filled if cell.lower() not in BLANKS}
                yield labels, LineBlock(block.lines[start : start + length], block.numbers[start : start + length])
                start += length

    def _runs(self, lines: list[str]) -> list[tuple[list[str], int]]:
        """The label cells of each run of lines in which they do not change, and the number of its lines."""
        delimiter = self._table.delimiter
        rest = lines[0].split(delimiter, self.label_columns[-1] + 1)[-1]
        prefix = lines[0].removesuffix(rest)
        # Labels usually come first and seldom change, and then no line need be split.
        holds_labels = len(split_line(prefix, delimiter)) > self.label_columns[-1] + 1 and prefix.count('"') % 2 == 0
        if holds_labels and all(map(str.startswith, lines, repeat(prefix))):
            return [(self._label_cells(lines[0]), len(lines))]
        return [(cells, len(list(run))) for cells, run in groupby(lines, self._label_cells)]

    def _label_cells(self, line: str) -> list[str]:
        delimiter = self._table.delimiter
        if '"' in line or delimiter == WHITESPACE:
            cells = split_line(line, delimiter)
        else:
            cells = line.split(delimiter, self.label_columns[-1] + 1)
        return [cells[column].strip() if column < len(cells) else "" for column in self.label_columns]

    def _check_labels(self, labels: dict[int, str], first_labels: dict[int, str], line: int) -> None:
        """Two runs or wellbores would be shuffled into one image."""
        for column, label in labels.items():
            if label and _comparable(label) != _comparable(first_labels.setdefault(column, label)):
                raise DiplineError(
                    f"Line {line}, column {self._columns[column].name}: {label[:40]!r} differs from "
                    f"{first_labels[column][:40]!r} above. Export one at a time."
                )

    def _question(self, first_lines: dict[str, list[str]], given: str | None) -> ScanQuestion:
        headings = self._table.header.names[:PREVIEW_COLUMNS]
        answers = []
        for well, lines in first_lines.items():
            rows = [split_line(line, self._table.delimiter)[: len(headings)] for line in lines]
            answers.append(ScanAnswer(well, well, headings, rows))
        wells = listing(list(first_lines))
        problem = f"The table holds several wells: {wells}."
        if given is not None:
            problem = f"The table has no well named '{given}'. It holds {wells}."
        return ScanQuestion(problem, ["well"], f"Choose one, as in {option('well', answers[0].value)}.", answers)


def _names_runs(name: str) -> bool:
    return split_name(name).key in _RUN_KEYS


def _comparable(label: str) -> str:
    """Without the differences of letter case, and of how an accent is stored."""
    return unicodedata.normalize("NFKC", label).casefold()
