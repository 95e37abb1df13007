"""The rows of the pick table on screen."""

from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPalette, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from dipline.evaluation.live import Outcome
from dipline.picks import Status
from dipline.plotting import colours
from dipline.ui.panels.pick_list import (
    AZIMUTH_COLUMN,
    CLASS_COLUMN,
    COLUMNS,
    DEPTH_COLUMN,
    DIP_COLUMN,
    OUTCOME_COLUMN,
    STATUS_COLUMN,
    PickListing,
    cell_texts,
)
from dipline.ui.view_model import WellViewModel

_PAD_PX = 4
# The upper one says that the dip and azimuth are apparent.
_HEADER_LINES = 2
_CACHED_LINES = 200
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_Role = QPalette.ColorRole


class _Line(NamedTuple):
    texts: tuple[str, ...]
    background: QPalette.ColorRole
    foreground: QPalette.ColorRole
    swatch: str = ""
    outcome: Outcome = Outcome.UNSCORED


class _Surface(NamedTuple):
    """What a line's picture depends on, apart from its content."""

    width_px: int
    pixel_ratio: float
    palette_key: int


class PickGrid(QAbstractScrollArea):
    """Drawn by hand: QTableView asks Python for seven roles a cell, which takes longer than an edit may."""

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self._session = view_model.session
        self.listing = PickListing()
        self._anchor = 0
        self._picture = lru_cache(_CACHED_LINES)(self._draw_line)
        self.line_px = self.fontMetrics().height() + 4
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setMinimumHeight((_HEADER_LINES + 3) * self.line_px)
        self.setToolTip("Apparent dip and azimuth. Click a title to sort; Ctrl or Shift selects several.")

    @property
    def _lines(self) -> int:
        return max(self.viewport().height() // self.line_px - _HEADER_LINES, 1)

    def relist(self) -> None:
        self.listing.update(self._view_model)
        self.verticalScrollBar().setRange(0, max(len(self.listing.rows) - self._lines, 0))
        self.verticalScrollBar().setPageStep(self._lines)
        self.viewport().update()

    def show_selection(self) -> None:
        lines = np.flatnonzero(self._session.selected_rows[self.listing.rows])
        first = self.verticalScrollBar().value()
        if len(lines) and not ((lines >= first) & (lines < first + self._lines)).any():
            self.verticalScrollBar().setValue(int(lines[0]) - self._lines // 3)
        self.viewport().update()

    def follow_view(self) -> None:
        """With nothing selected, the table keeps to the depths on screen."""
        if not len(self._session.selected) and self.listing.sort_column == DEPTH_COLUMN:
            depths_m, viewport = self._session.rows.depth_m[self.listing.rows], self._view_model.viewport
            before = depths_m > viewport.bottom_m if self.listing.descending else depths_m < viewport.top_m
            self.verticalScrollBar().setValue(int(before.sum()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.relist()

    def paintEvent(self, event: QPaintEvent) -> None:
        session, first = self._session, self.verticalScrollBar().value()
        rows = self.listing.rows[first : first + self._lines + 1]
        selected = np.isin(session.rows.id[rows], session.selected).tolist()
        surface = _Surface(self.viewport().width(), self.devicePixelRatioF(), self.palette().cacheKey())
        lines = [
            _Line(("",) * len(COLUMNS), _Role.Button, _Role.PlaceholderText),
            _Line(tuple(column.title for column in COLUMNS), _Role.Button, _Role.PlaceholderText),
        ]
        for number, (row, is_selected) in enumerate(zip(rows.tolist(), selected, strict=True), first):
            lines.append(self._line_of(row, is_selected, is_shaded=number % 2 == 1))
        with QPainter(self.viewport()) as painter:
            for place, content in enumerate(lines):
                painter.drawPixmap(0, place * self.line_px, self._picture(content, surface))
            painter.setPen(self.palette().placeholderText().color())
            self._draw_apparent_title(painter)
            if not len(rows):
                advice = (
                    "No pick fits the filters." if len(session.rows) else "Ctrl+R runs the model.\nP picks by hand."
                )
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, advice)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session, listing = self._session, self.listing
        line = int(event.position().y()) // self.line_px - _HEADER_LINES
        if line < 0:
            column = min(int(np.searchsorted(self._edges(), event.position().x(), "right")) - 1, len(COLUMNS) - 1)
            listing.descending = column == listing.sort_column and not listing.descending
            listing.sort_column = column
            self.relist()
            return
        line += self.verticalScrollBar().value()
        if line >= len(listing.rows):
            return
        ids = session.rows.id[listing.rows]
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            session.select(ids[min(line, self._anchor) : max(line, self._anchor) + 1])
            return
        self._anchor = line
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            session.select(np.setxor1d(session.selected, ids[line]))
        else:
            session.select([ids[line]])
            self._view_model.centre_selection()

    def _line_of(self, row: int, is_selected: bool, is_shaded: bool) -> _Line:
        session = self._session
        texts = cell_texts(self._view_model, row)
        swatch = session.pick_class(session.rows.class_name[row]).colour
        if is_selected:
            return _Line(texts, _Role.Highlight, _Role.HighlightedText, swatch)
        background = _Role.AlternateBase if is_shaded else _Role.Base
        foreground = _Role.Text if session.rows.status[row] < Status.REJECTED else _Role.PlaceholderText
        return _Line(texts, background, foreground, swatch, Outcome(self._view_model.score.row_outcomes[row]))

    def _draw_apparent_title(self, painter: QPainter) -> None:
        """One title over the dip and azimuth columns, with a rule to show that it spans both."""
        edges = self._edges()
        left_px, right_px = edges[DIP_COLUMN] + _PAD_PX, edges[AZIMUTH_COLUMN + 1] - _PAD_PX
        box = QRect(left_px, 0, right_px - left_px, self.line_px)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, "Apparent")
        painter.drawLine(left_px, self.line_px, right_px, self.line_px)

    def _edges(self) -> list[int]:
        widths = [self.fontMetrics().horizontalAdvance(column.widest_text) + 2 * _PAD_PX for column in COLUMNS]
        widths[CLASS_COLUMN] += max(self.viewport().width() - sum(widths), 0)
        return [0, *accumulate(widths)]

    def _draw_line(self, line: _Line, surface: _Surface) -> QPixmap:
        palette, edges, ratio = self.palette(), self._edges(), surface.pixel_ratio
        picture = QPixmap(round(surface.width_px * ratio), round(self.line_px * ratio))
        picture.setDevicePixelRatio(ratio)
        picture.fill(palette.color(line.background))
        with QPainter(picture) as painter:
            painter.setFont(self.font())
            if line.swatch:
                painter.fillRect(edges[CLASS_COLUMN] + 2, 3, 3, self.line_px - 6, QColor(line.swatch))
            for column, (text, (left, right)) in enumerate(zip(line.texts, pairwise(edges), strict=True)):
                colour = palette.color(line.foreground)
                if column == OUTCOME_COLUMN:
                    colour = colours.OUTCOME_COLOURS.get(line.outcome, colour)
                painter.setPen(colour)
                box, align = QRect(left, 0, right - left - _PAD_PX, self.line_px), _RIGHT
                if column in (CLASS_COLUMN, STATUS_COLUMN):
                    indent_px = 2 * _PAD_PX if column == CLASS_COLUMN else _PAD_PX
                    box, align = box.adjusted(indent_px, 0, _PAD_PX, 0), _LEFT
                    text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
                painter.drawText(box, align, text)
        return picture
