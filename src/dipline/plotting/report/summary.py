"""The pages before the composite log: text, tables and figures, which QTextDocument flows from page to page.

Text goes in through a cursor, so what users have typed is never read as markup.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import (
    QColor,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
    QTextTableCell,
    QTextTableCellFormat,
    QTextTableFormat,
)

from dipline.plotting.colours import PAPER
from dipline.plotting.report.pages import BODY, HEADING, LEFT, MM, NOTE, PAGE, PLAIN, RIGHT, ReportPages, TextStyle

_GAP_PX = 2 * MM
_FACT_NAME = TextStyle(colour=PAPER.quiet)


class _Kept(NamedTuple):
    """The paragraph at `position` starts a new page unless there is `room_px` below its top."""

    position: int
    room_px: float


class _Drawing(NamedTuple):
    position: int
    height_px: float
    draw: Callable[[QRectF], None]


class Summary:
    """Add the parts in order, and then call `write`."""

    def __init__(self, pages: ReportPages) -> None:
        self.pages = pages
        self._document = _empty_document()
        self._cursor = QTextCursor(self._document)
        self._last_table: QTextTable | None = None
        """The table that was added last, unless a paragraph has followed it."""
        self._kept: list[_Kept] = []
        self._drawings: list[_Drawing] = []

    def text(self, text: str, style: TextStyle = PLAIN) -> None:
        self._begin_paragraph(0, 0.7 * _GAP_PX)
        _insert(self._cursor, text, style)

    def heading(self, text: str, style: TextStyle = HEADING, keep_mm: float = 25) -> None:
        """Add a heading that stays on one page with `keep_mm` of what follows."""
        self._begin_paragraph((0.25 * style.points + 1.4) * MM, 0.7 * _GAP_PX)
        self._kept.append(_Kept(self._cursor.position(), (keep_mm + 9) * MM))
        _insert(self._cursor, text, style)

    def facts(self, facts: Sequence[tuple[str, str]]) -> None:
        """Add a list of names, each with its value beside it."""
        table = self._add_table(len(facts), [42, 144], header_rows=0)
        cell_format = QTextTableCellFormat()
        cell_format.setBottomPadding(0.8 * MM)
        for row, (name, value) in enumerate(facts):
            _fill(table.cellAt(row, 0), name, _FACT_NAME, cell_format)
            _fill(table.cellAt(row, 1), value, PLAIN, cell_format)

    def table(
        self, titles: Sequence[str], shares: Sequence[float], rows: Sequence[Sequence[str]], text_columns: int = 1
    ) -> None:
        """Add a table whose titles repeat on a new page. `shares` are the columns' relative widths.

        The first `text_columns` are set to the left, and the others to the right.
        """
        if not rows:
            return
        table = self._add_table(len(rows) + 1, shares, header_rows=1)
        for row, cells in enumerate([titles, *rows]):
            style, cell_format = (PLAIN, _ruled(PAPER.grid)) if row else (NOTE, _ruled(PAPER.quiet))
            for column, text in enumerate(cells):
                _fill(table.cellAt(row, column), text, style, cell_format, to_right=column >= text_columns)

    def drawing(self, height_px: float, draw: Callable[[QRectF], None]) -> None:
        """Leave room across the page. `draw` is called with that room when its page is written."""
        self._begin_paragraph(0, _GAP_PX, least_height_px=height_px)
        self._kept.append(_Kept(self._cursor.position(), height_px))
        self._drawings.append(_Drawing(self._cursor.position(), height_px, draw))
        self._cursor.insertText("\N{NO-BREAK SPACE}")  # Qt gives no room to an empty paragraph beside a table

    def write(self) -> None:
        """Write it all, from the top of a new page."""
        self._break_pages()
        painter = self.pages.painter
        places = [(*self._place_of(drawing.position), drawing) for drawing in self._drawings]
        for page in range(self._document.pageCount()):
            self.pages.new_page()
            painter.save()
            painter.translate(0, -page * PAGE.height())
            self._document.drawContents(painter, PAGE.translated(0, page * PAGE.height()))
            painter.restore()
            for its_page, top_px, drawing in places:
                if its_page == page:
                    drawing.draw(QRectF(BODY.left(), top_px, BODY.width(), drawing.height_px))

    def _begin_paragraph(self, above_px: float, below_px: float, least_height_px: float = 0) -> None:
        paragraph = _paragraph_format()
        paragraph.setTopMargin(above_px)
        paragraph.setBottomMargin(below_px)
        if least_height_px:
            paragraph.setLineHeight(least_height_px, QTextBlockFormat.LineHeightTypes.MinimumHeight.value)
        if self._last_table is not None:
            # After a table Qt has a paragraph ready, but ignores its top margin.
            table_format = self._last_table.format()
            table_format.setBottomMargin(max(above_px, _GAP_PX))
            self._last_table.setFormat(table_format)
        if self._last_table is not None or self._document.isEmpty():
            self._cursor.setBlockFormat(paragraph)
        else:
            self._cursor.insertBlock(paragraph, QTextCharFormat())
        self._last_table = None

    def _add_table(self, rows: int, shares: Sequence[float], header_rows: int) -> QTextTable:
        widths = [QTextLength(QTextLength.Type.PercentageLength, 100 * share / sum(shares)) for share in shares]
        table_format = QTextTableFormat()
        table_format.setColumnWidthConstraints(widths)
        table_format.setHeaderRowCount(header_rows)
        table_format.setBorder(0)
        table_format.setBorderCollapse(True)
        table_format.setCellSpacing(0)
        table_format.setCellPadding(0)
        table_format.setTopMargin(0.5 * MM)
        table_format.setBottomMargin(_GAP_PX)
        self._last_table = self._cursor.insertTable(rows, len(shares), table_format)
        self._cursor.movePosition(QTextCursor.MoveOperation.End)
        return self._last_table

    def _break_pages(self) -> None:
        """Start a new page wherever too little room is left. Qt itself cannot keep a heading with what follows."""
        page_break = QTextBlockFormat()
        page_break.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
        page_break.setTopMargin(0)
        self._lay_out()
        for kept in self._kept:
            _, top_px = self._place_of(kept.position)
            if top_px + kept.room_px > BODY.bottom():
                self._document.setLayoutEnabled(False)
                self._cursor.setPosition(kept.position)
                self._cursor.mergeBlockFormat(page_break)
                self._lay_out()

    def _lay_out(self) -> None:
        """Lay out the whole document afresh. When Qt follows it edit by edit, it loses paragraphs between tables."""
        self._document.setLayoutEnabled(True)
        self._document.pageCount()  # makes it finish now

    def _place_of(self, position: int) -> tuple[int, float]:
        """The page, counted from 0, and the height on it of a paragraph's top."""
        top_px = self._document.documentLayout().blockBoundingRect(self._document.findBlock(position)).top()
        page, on_page_px = divmod(top_px, PAGE.height())
        return int(page), on_page_px


def _empty_document() -> QTextDocument:
    document = QTextDocument()
    document.setLayoutEnabled(False)
    document.setUndoRedoEnabled(False)
    document.setUseDesignMetrics(True)
    document.setDefaultFont(PLAIN.font())
    margins = QTextFrameFormat()
    margins.setLeftMargin(BODY.left())
    margins.setTopMargin(BODY.top())
    margins.setRightMargin(PAGE.right() - BODY.right())
    margins.setBottomMargin(PAGE.bottom() - BODY.bottom())
    document.rootFrame().setFrameFormat(margins)
    document.setPageSize(PAGE.size())
    return document


def _paragraph_format() -> QTextBlockFormat:
    paragraph = QTextBlockFormat()
    paragraph.setLineHeight(104, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    return paragraph


def _ruled(colour: str) -> QTextTableCellFormat:
    """The format of a cell with a line under it."""
    cell_format = QTextTableCellFormat()
    cell_format.setTopPadding(0.6 * MM)
    cell_format.setBottomPadding(0.6 * MM)
    cell_format.setBottomBorder(0.8)
    cell_format.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    cell_format.setBottomBorderBrush(QColor(colour))
    return cell_format


def _fill(
    cell: QTextTableCell, text: str, style: TextStyle, cell_format: QTextTableCellFormat, to_right: bool = False
) -> None:
    cell.setFormat(cell_format)
    paragraph = _paragraph_format()
    paragraph.setAlignment(RIGHT if to_right else LEFT)
    paragraph.setRightMargin(0 if to_right else _GAP_PX)
    cursor = cell.firstCursorPosition()
    cursor.setBlockFormat(paragraph)
    _insert(cursor, text, style)


def _insert(cursor: QTextCursor, text: str, style: TextStyle) -> None:
    characters = QTextCharFormat()
    characters.setFont(style.font())
    characters.setForeground(QColor(style.colour))
    cursor.insertText(" ".join(text.split()), characters)
