"""A table's columns, the text of its numbers, and how it is fitted to the page's width."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from dipline.plotting.report.paper import MM
from dipline.plotting.report.rows import CellFormat, RowFormat
from dipline.plotting.report.text import TextStyle, one_line

_INSET_PX = MM
# Text that follows a number needs more air, since the two are set toward each other.
_INDENT_PX = 1.5 * MM
_LARGEST_TITLE_POINTS, _LEAST_POINTS = 7.5, 6.0
# Qt breaks a line whose last letter's ink reaches past its advance.
_OVERHANG_PX = 1.0
_WRAPS_BEYOND_SHARE = 0.25


class TableColumn(NamedTuple):
    """Numbers are set to the right. A last column of `notes` goes under its rows if there is no room beside them."""

    title: str
    to_right: bool = False
    notes: bool = False


FilledColumn = tuple[TableColumn, Sequence[str]]
"""A column with its cells."""


def table_columns(titles: Sequence[str], text_columns: int = 1) -> list[TableColumn]:
    """Columns of which the first `text_columns` hold text, and the others numbers."""
    return [TableColumn(title, place >= text_columns) for place, title in enumerate(titles)]


def number_cells(values: ArrayLike, decimals: int) -> list[str]:
    """The numbers as a table prints them, with nothing for NaN."""
    return ["" if math.isnan(value) else f"{value:z.{decimals}f}" for value in np.asarray(values, float).tolist()]


def azimuth_cells(azimuth_deg: ArrayLike) -> list[str]:
    """Azimuths from "000" to "359", with nothing for NaN."""
    return ["" if math.isnan(value) else f"{round(value) % 360:03d}" for value in np.asarray(azimuth_deg).tolist()]


class _ColumnWidth(NamedTuple):
    """At `needed_px` only titles and long notes wrap, and at `wanted_px` nothing does."""

    indent_px: float
    needed_px: float
    wanted_px: float


@dataclass(frozen=True)
class TableLayout:
    """`cells` fill the page's width. With `notes_below`, the last column is not among them."""

    cells: Sequence[CellFormat]
    style: TextStyle
    notes_below: bool

    @classmethod
    def of(
        cls, columns: Sequence[TableColumn], rows: Sequence[Sequence[str]], style: TextStyle, total_px: float
    ) -> Self:
        """For want of room, notes go under their rows, then the text shrinks, and last the widest columns wrap."""
        texts = [{one_line(text) for text in set(column)} for column in zip(*rows, strict=True)]
        widths = _column_widths(columns, texts, style, total_px)
        notes_below = columns[-1].notes and sum(each.needed_px for each in widths) > total_px
        if notes_below:
            columns, texts, widths = columns[:-1], texts[:-1], widths[:-1]
        while sum(each.needed_px for each in widths) > total_px and style.points > _LEAST_POINTS:
            style = TextStyle(style.points - 0.5)
            widths = _column_widths(columns, texts, style, total_px)
        filled_px = _filling(total_px, [each.needed_px for each in widths], [each.wanted_px for each in widths])
        cells = [
            CellFormat(width_px, style, column.to_right, width.indent_px)
            for width_px, column, width in zip(filled_px, columns, widths, strict=True)
        ]
        return cls(cells, style, notes_below)

    def titles_format(self, rule: str, fill: str) -> RowFormat:
        cells = [cell._replace(style=_title_style(self.style)) for cell in self.cells]
        return RowFormat(cells, self._padding_px, _INSET_PX, rule, fill)

    def body_format(self, rule: str) -> RowFormat:
        return RowFormat(self.cells, self._padding_px, _INSET_PX, rule)

    def note_format(self, rule: str) -> RowFormat:
        """That of a note under its row, which starts where the second column does."""
        indent_px = self.cells[0].width_px + _INDENT_PX
        cell = CellFormat(sum(cell.width_px for cell in self.cells), self.style, indent_px=indent_px)
        return RowFormat([cell], self._padding_px / 2, _INSET_PX, rule)

    @property
    def _padding_px(self) -> float:
        return 0.07 * self.style.points * MM


def _title_style(style: TextStyle) -> TextStyle:
    return TextStyle(min(style.points, _LARGEST_TITLE_POINTS))


def _column_widths(
    columns: Sequence[TableColumn], texts: Sequence[set[str]], style: TextStyle, total_px: float
) -> list[_ColumnWidth]:
    metrics, title_metrics = style.metrics(), _title_style(style).metrics()
    follows_number = [False, *(left.to_right and not right.to_right for left, right in pairwise(columns))]
    widths = []
    for column, is_indented, own_texts in zip(columns, follows_number, texts, strict=True):
        text_px = max(map(metrics.horizontalAdvance, own_texts))
        title_px = title_metrics.horizontalAdvance(one_line(column.title))
        word_px = max(map(title_metrics.horizontalAdvance, one_line(column.title).split(" ")))
        indent_px = _INDENT_PX if is_indented else 0.0
        margins_px = 2 * _INSET_PX + indent_px + _OVERHANG_PX
        needed_px = max(min(text_px, _WRAPS_BEYOND_SHARE * total_px), word_px)
        widths.append(_ColumnWidth(indent_px, needed_px + margins_px, max(text_px, title_px) + margins_px))
    return widths


def _filling(total_px: float, needed_px: Sequence[float], wanted_px: Sequence[float]) -> list[float]:
    """Widths that add up to `total_px`, and lie between those needed and those wanted if they can."""
    if total_px >= sum(wanted_px):
        return [width_px + (total_px - sum(wanted_px)) / len(wanted_px) for width_px in wanted_px]
    if total_px < sum(needed_px):
        widest_px = _widest_that_fits_px(needed_px, total_px)
        return [min(width_px, widest_px) for width_px in needed_px]
    share = (total_px - sum(needed_px)) / (sum(wanted_px) - sum(needed_px))
    return [least + share * (most - least) for least, most in zip(needed_px, wanted_px, strict=True)]


def _widest_that_fits_px(widths_px: Sequence[float], total_px: float) -> float:
    """The width to which the widest columns must be cut, for all of them to add up to `total_px`."""
    left_px, remaining = total_px, len(widths_px)
    for width_px in sorted(widths_px)[:-1]:
        if width_px > left_px / remaining:
            break
        left_px -= width_px
        remaining -= 1
    return left_px / remaining
