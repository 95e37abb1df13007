"""Which column of an image's table holds the depths."""

import math
from collections.abc import Sequence

import numpy as np

from dipline.formats.delimited import is_depth_name, parse_number, split_name
from dipline.formats.las_items import Item
from dipline.formats.logs.arrays import Array, words
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.limits import FEWEST_COLUMNS
from dipline.formats.logs.questions import PREVIEW_COLUMNS, PREVIEW_ROWS, ScanAnswer, ScanQuestion
from dipline.geometry.arrays import Floats
from dipline.option_names import option
from dipline.units import metres_per

NO_DEPTH_COLUMN = "none"
"""The name to give for the depth column of a table that has none."""

_SAME_DEPTH_M = 0.011
_ONE_WAY_SHARE = 0.8
_MOST_CHOICES = 12


def column_named(columns: Sequence[Item], outside_images: Sequence[int], given: str) -> int | None:
    """The index of the column that the user means: by its whole name, its place, or its name without a unit."""
    for index, column in enumerate(columns):
        if given.strip().casefold() in (column.name.casefold(), f"column {index + 1}"):
            return index
    key = split_name(given).key
    return next((index for index in outside_images if key and key == split_name(columns[index].name).key), None)


def depth_curve(parsed: ParsedLog, curves: Sequence[Item], arrays: Sequence[Array], usual: int) -> int:
    """The index of the curve that the user gave as the depth, or else `usual`, for formats that have a usual one.

    A name that is not there may be meant for another frame or for the survey, so it gives only a note.
    """
    given = parsed.options.depth_column
    if not given:
        return usual
    in_images = {source for array in arrays for source in array.sources}
    outside_images = [index for index in range(len(curves)) if index not in in_images]
    index = column_named(curves, outside_images, given)
    if index is not None and index not in in_images:
        return index
    if arrays:
        parsed.notes.append(
            f"{arrays[0].name} has no curve '{given}' beside it, so its depths are {curves[usual].name}."
        )
    return usual


class DepthColumnFinder:
    """Judges by a table's names, and by `sample`, the cells of its first rows. `arrays` are those among the columns."""

    def __init__(self, columns: Sequence[Item], arrays: Sequence[Array], sample: Sequence[Sequence[str]]) -> None:
        self._columns = columns
        self._sample = [[*row, *[""] * (len(columns) - len(row))] for row in sample]
        self._image_columns = sorted(source for array in arrays for source in array.sources if source >= 0)
        self._other_columns = sorted(set(range(len(columns))) - set(self._image_columns))

    def find(self, parsed: ParsedLog) -> int | None:
        """The depth column's index, or None if there is none. Raises ScanQuestion if the user must say."""
        given = parsed.options.depth_column
        if given is not None and (index := column_named(self._columns, self._other_columns, given)) is not None:
            return index
        if given is not None and words(given) == NO_DEPTH_COLUMN:
            return None
        if named := [index for index in self._other_columns if _is_measured_depth(self._columns[index])]:
            return self._among_named(named)
        candidates = [index for index in self._other_columns if self._may_be_depth(index)]
        if self._image_starts_with_index():
            candidates.append(self._image_columns[0])
        candidates = [index for index in candidates if index not in self.row_counters()]
        if not candidates:
            return None
        parsed.decisive_options.add("has_top_and_step")
        # A top and a step leave only the order of the rows in doubt, and rising values confirm it.
        if parsed.options.has_top_and_step and all(map(self._rises_beside_image, candidates)):
            return None
        problem = "No column is named as the depth" if given is None else f"No column is named '{given}'"
        raise self._question(f"{problem}. It could be {self._names(candidates)}.", candidates, offer_none=True)

    def row_counters(self) -> list[int]:
        """The columns, if any, that only number the rows: the first, or the first of an image."""
        suspects = {0} - set(self._image_columns)
        if self._image_starts_with_index():
            suspects.add(self._image_columns[0])
        return [index for index in suspects if index < len(self._columns) and self._counts_rows(index)]

    def _among_named(self, named: list[int]) -> int:
        filled = [index for index in named if np.isfinite(self._values(index)).any()] or named
        first, *others = filled
        rivals = [index for index in others if self._runs_one_way(index) and not self._same_depths(first, index)]
        if rivals and self._image_columns:
            problem = f"Several columns are named as the depth, and they differ: {self._names([first, *rivals])}."
            raise self._question(problem, [first, *rivals], offer_none=False)
        return first

    def _values(self, index: int) -> Floats:
        numbers = [parse_number(row[index]) for row in self._sample]
        return np.array([math.nan if number is None else number.value for number in numbers])

    def _steps(self, index: int) -> Floats:
        values = self._values(index)
        return np.diff(values[np.abs(values) < 1e12])

    def _runs_one_way(self, index: int) -> bool:
        """Whether nearly all its steps rise, or nearly all fall."""
        signs = np.sign(self._steps(index))
        return bool(signs.any() and abs(signs.sum()) >= _ONE_WAY_SHARE * np.count_nonzero(signs))

    def _rises_beside_image(self, index: int) -> bool:
        return index in self._other_columns and np.sign(self._steps(index)).sum() > 0

    def _may_be_depth(self, index: int) -> bool:
        if self._image_columns:
            return self._runs_one_way(index)
        # A table with a line for each cell repeats each depth.
        steps = self._steps(index)
        repeats = len(steps) >= FEWEST_COLUMNS and not steps[: FEWEST_COLUMNS - 1].any()
        return repeats and self._runs_one_way(index)

    def _image_starts_with_index(self) -> bool:
        """Whether the first of columns that are only numbered runs one way, and unlike the second."""
        if len(self._image_columns) <= FEWEST_COLUMNS or self._image_columns[0] != 0:
            return False
        only_numbered = self._columns[0].name.isdigit()
        return only_numbered and self._runs_one_way(0) and not np.array_equal(self._steps(0), self._steps(1))

    def _counts_rows(self, index: int) -> bool:
        cells = [row[index] for row in self._sample]
        if not cells or not all(cell.isdigit() for cell in cells) or (self._steps(index) != 1).any():
            return False
        column = self._columns[index]
        return not column.unit and (cells[0] in ("0", "1") or not column.name)

    def _same_depths(self, first: int, second: int) -> bool:
        units_m = [metres_per(self._columns[index].unit) for index in (first, second)]
        first_m, second_m = (unit_m if all(units_m) and unit_m else 1.0 for unit_m in units_m)
        return not (np.abs(self._values(first) * first_m - self._values(second) * second_m) > _SAME_DEPTH_M).any()

    def _name(self, index: int) -> str:
        """A name by which the option finds this column and no other."""
        name = self._columns[index].name
        if not name or name.isdigit() or column_named(self._columns, self._other_columns, name) != index:
            return f"column {index + 1}"
        return name

    def _names(self, indices: Sequence[int]) -> str:
        return " or ".join(self._name(index)[:60] for index in indices[:_MOST_CHOICES])

    def _question(self, problem: str, candidates: Sequence[int], offer_none: bool) -> ScanQuestion:
        answers = [self._answer(index) for index in candidates[:_MOST_CHOICES]]
        advice = f"Name it, as in {option('columns', answers[0].value)}."
        if offer_none and self._image_columns:
            answers.append(self._answer(None))
            advice += f" If there is none, give {option('columns', answers[-1].value)}."
        return ScanQuestion(problem, ["columns"], advice, answers)

    def _answer(self, depth: int | None) -> ScanAnswer:
        shown = [index for index in self._image_columns or self._other_columns if index != depth]
        shown = shown[: PREVIEW_COLUMNS - 1]
        headings = [self._columns[index].name for index in shown]
        sample = self._sample[:PREVIEW_ROWS]
        if depth is None:
            rows = [[str(number), *(row[index] for index in shown)] for number, row in enumerate(sample, 1)]
            title = "There are no depths, and the rows run from the top down"
            return ScanAnswer(title, {"depth": NO_DEPTH_COLUMN}, ["Row", *headings], rows)
        rows = [[row[index] for index in (depth, *shown)] for row in sample]
        name = self._name(depth)
        return ScanAnswer(f"The depth is {name}", {"depth": name}, ["Depth", *headings], rows)


def _is_measured_depth(column: Item) -> bool:
    return is_depth_name(column.name) and "tvd" not in column.unit.lower()
