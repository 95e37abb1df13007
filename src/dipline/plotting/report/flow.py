"""Text, tables and drawings, one below another, from page to page.

Qt wraps the lines. The rows are stacked here, since QTextDocument takes a minute over a long table, and cannot be
stopped meanwhile.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

from dipline.plotting.colours import PAPER
from dipline.plotting.report.page import Draw, Page
from dipline.plotting.report.paper import MM, Paper
from dipline.plotting.report.rows import CellFormat, CellLines, RowFormat, wrap_rows
from dipline.plotting.report.tables import FilledColumn, TableColumn, TableLayout
from dipline.plotting.report.text import FINE, HEADING, NOTE, PLAIN, TextStyle
from dipline.progress import Progress, no_progress

FOOT_PX = 14 * MM
"""What is left empty at the bottom of a page, for its foot."""
GAP_PX = 2 * MM
TINT = "#eef0f3"
_FACT_NAME = TextStyle(colour=PAPER.quiet)
_FACT_NAME_PX = 42 * MM
_KEY_NAME = TextStyle(FINE.points, colour=PAPER.quiet)
_KEY_NAME_PX = 26 * MM
# A row of more lines than this may be split between pages.
_MOST_KEPT_LINES = 6
_FIRST_LINES, _TABLE_START_MM = 2, 24
_ROWS_AT_A_TIME = 2000


class Flow:
    """Add the parts in order, and then call `finish`. Each page's content begins `top_px` down it."""

    def __init__(self, paper: Paper, top_px: float) -> None:
        self.paper = paper
        self.width_px = paper.body_width_mm * MM
        self.pages: list[Page] = []
        self._top_px = self._y_px = top_px
        self._bottom_px = paper.height_mm * MM - FOOT_PX
        self.new_page()

    @property
    def room_px(self) -> float:
        """The height that is left on this page."""
        return self._bottom_px - self._y_px

    @property
    def page_room_px(self) -> float:
        """The height that an empty page has."""
        return self._bottom_px - self._top_px

    def new_page(self) -> None:
        self._trim()
        self.pages.append(Page(self.paper.width_mm * MM, self.paper.height_mm * MM))
        self._y_px = self._top_px

    def finish(self) -> list[Page]:
        self._trim()
        return self.pages

    def keep(self, height_px: float) -> None:
        """Begin a new page unless this much fits, or this one is empty."""
        if height_px > self.room_px + 1e-6 and self.pages[-1].blocks:
            self.new_page()

    def space(self, height_px: float) -> None:
        """Leave a gap, unless the page is empty."""
        if self.pages[-1].blocks:
            self._y_px = min(self._y_px + height_px, self._bottom_px)

    def drawing(self, height_px: float, draw: Draw) -> None:
        """Leave room across the page. `draw` is called with that room when its page is painted."""
        self.keep(height_px)
        self.pages[-1].add(self._y_px, height_px, draw)
        self._y_px += height_px

    def text(self, text: str, style: TextStyle = PLAIN) -> None:
        self.rows(RowFormat([CellFormat(self.width_px, style)]), [[text]])
        self.space(0.7 * GAP_PX)

    def heading(self, text: str, style: TextStyle = HEADING, keep_mm: float = 25) -> None:
        """Add a heading that stays on one page with `keep_mm` of what follows."""
        self.space(0.25 * style.points * MM)
        self.keep(style.line_px + (keep_mm + 2) * MM)
        self.text(text, style)

    def facts(self, facts: Sequence[tuple[str, str]]) -> None:
        """Add a list of names, each with its value beside it."""
        cells = [CellFormat(_FACT_NAME_PX, _FACT_NAME), CellFormat(self.width_px - _FACT_NAME_PX, PLAIN)]
        self.rows(RowFormat(cells, padding_px=0.4 * MM), facts)
        self.space(GAP_PX)

    def table(
        self,
        columns: Sequence[TableColumn],
        rows: Sequence[Sequence[str]],
        style: TextStyle = PLAIN,
        progress: Progress = no_progress,
        name: str = "",
    ) -> None:
        """Add a table whose `name` and titles repeat on each page. Its columns are as wide as they need."""
        if not rows:
            return
        layout = TableLayout.of(columns, rows, style, self.width_px)
        title_format, body_format = layout.titles_format(PAPER.quiet, TINT), layout.body_format(PAPER.grid)
        [titles] = wrap_rows(title_format, [[column.title for column in columns[: len(layout.cells)]]])
        titles = _lines_between(titles, 0, _MOST_KEPT_LINES)
        titles_px = title_format.height_px(_line_count(titles))

        def add_titles() -> None:
            self.drawing(titles_px, partial(title_format.draw, titles))

        def go_on() -> None:
            if name:
                self.text(f"{name}, continued", NOTE)
            add_titles()

        self.keep(titles_px + body_format.height_px(_FIRST_LINES))
        add_titles()
        for first in range(0, len(rows), _ROWS_AT_A_TIME):
            progress(first / len(rows))
            some = rows[first : first + _ROWS_AT_A_TIME]
            if layout.notes_below:
                self._rows_over_notes(layout, some, go_on)
            else:
                self.rows(body_format, some, go_on)
        self.space(GAP_PX)

    def keyed_table(
        self,
        name: str,
        key: Sequence[tuple[str, str]],
        columns: Sequence[FilledColumn],
        progress: Progress = no_progress,
        heading_style: TextStyle = HEADING,
    ) -> None:
        """Add a heading, a `key` to some columns, and a table of those columns that hold anything."""
        cells = [CellFormat(_KEY_NAME_PX, _KEY_NAME), CellFormat(self.width_px - _KEY_NAME_PX, FINE)]
        key_format = RowFormat(cells, padding_px=0.1 * MM, inset_px=MM)
        key_px = sum(key_format.height_px(_line_count(row)) for row in wrap_rows(key_format, key))
        self.heading(name, heading_style, keep_mm=key_px / MM + _TABLE_START_MM)
        self.rows(key_format, key)
        self.space(0.7 * GAP_PX)
        filled = [(column, cells) for column, cells in columns if any(cells)]
        rows = list(zip(*(cells for _, cells in filled), strict=True))
        self.table([column for column, _ in filled], rows, FINE, progress, name)

    def rows(
        self, row_format: RowFormat, rows: Sequence[Sequence[str]], on_new_page: Callable[[], None] = lambda: None
    ) -> None:
        """Add rows of cells. A short row stays on one page, and a long one goes on over as many as it needs."""
        for row in wrap_rows(row_format, rows):
            self._add_row(row_format, row, on_new_page)

    def _rows_over_notes(
        self, layout: TableLayout, rows: Sequence[Sequence[str]], on_new_page: Callable[[], None]
    ) -> None:
        """Add rows whose last cell, if it holds anything, goes under the others and starts on their page."""
        ruled, unruled = layout.body_format(PAPER.grid), layout.body_format("")
        note_format = layout.note_format(PAPER.grid)
        notes = wrap_rows(note_format, [row[-1:] for row in rows])
        for row, note in zip(wrap_rows(ruled, [row[:-1] for row in rows]), notes, strict=True):
            note_px = note_format.height_px(min(_line_count(note), _MOST_KEPT_LINES))
            if _line_count(note) and ruled.height_px(_line_count(row)) + note_px > self.room_px:
                self.new_page()
                on_new_page()
            self._add_row(unruled if _line_count(note) else ruled, row, on_new_page)
            self._add_row(note_format, note, on_new_page)

    def _add_row(self, row_format: RowFormat, row: Sequence[CellLines], on_new_page: Callable[[], None]) -> None:
        while line_count := _line_count(row):
            fitting = math.floor((self.room_px - row_format.height_px(0)) / row_format.line_px)
            if fitting < min(line_count, _MOST_KEPT_LINES):
                self.new_page()
                on_new_page()
                continue
            here = row if fitting >= line_count else _lines_between(row, 0, fitting)
            self.drawing(row_format.height_px(_line_count(here)), partial(row_format.draw, here))
            row = () if here is row else _lines_between(row, fitting, line_count)

    def _trim(self) -> None:
        if self.pages and self.paper.continuous:
            self.pages[-1].height_px = self._y_px + FOOT_PX


def _line_count(row: Sequence[CellLines]) -> int:
    return max((len(cell.lines) for cell in row), default=0)


def _lines_between(row: Sequence[CellLines], first: int, stop: int) -> tuple[CellLines, ...]:
    return tuple(cell._replace(lines=cell.lines[first:stop]) for cell in row)
