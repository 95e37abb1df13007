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
from dipline.ui.panels.pick_list import CLASS_COLUMN, COLUMNS, PickListing, cell_texts
from dipline.ui.view_model import WellViewModel

_PAD_PX = 4
_CACHED_LINES = 200
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_Role = QPalette.ColorRole


class _Line(NamedTuple):
    texts: tuple[str, ...]
    paper: QPalette.ColorRole
    ink: QPalette.ColorRole
    swatch: str = ""
    outcome: Outcome = Outcome.UNSCORED


class PickGrid(QAbstractScrollArea):
    """Drawn by hand: QTableView asks Python for seven roles a cell, which takes longer than an edit may."""

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self.listing = PickListing()
        self._anchor = 0
        self._picture = lru_cache(_CACHED_LINES)(self._draw_line)
        self.line_px = self.fontMetrics().height() + 4
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setMinimumHeight(4 * self.line_px)
        self.setToolTip("Apparent dip and azimuth. Click a title to sort; Ctrl or Shift selects several.")

    @property
    def _lines(self) -> int:
        return max(self.viewport().height() // self.line_px - 1, 1)

    def relist(self) -> None:
        self.listing.update(self._view_model)
        self.verticalScrollBar().setRange(0, max(len(self.listing.rows) - self._lines, 0))
        self.verticalScrollBar().setPageStep(self._lines)
        self.viewport().update()

    def show_selection(self) -> None:
        lines = np.flatnonzero(self._view_model.session.selected_rows[self.listing.rows])
        first = self.verticalScrollBar().value()
        if len(lines) and not ((lines >= first) & (lines < first + self._lines)).any():
            self.verticalScrollBar().setValue(int(lines[0]) - self._lines // 3)
        self.viewport().update()

    def follow_view(self) -> None:
        """With nothing selected, the table keeps to the depths on screen."""
        if not len(self._view_model.session.selected) and COLUMNS[self.listing.sort_column][2] == "depth_m":
            depths_m, viewport = self._view_model.session.rows.depth_m[self.listing.rows], self._view_model.viewport
            before = depths_m > viewport.bottom_m if self.listing.descending else depths_m < viewport.top_m
            self.verticalScrollBar().setValue(int(before.sum()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.relist()

    def paintEvent(self, event: QPaintEvent) -> None:
        session, first = self._view_model.session, self.verticalScrollBar().value()
        rows = self.listing.rows[first : first + self._lines + 1]
        selected = np.isin(session.rows.id[rows], session.selected).tolist()
        surface = self.viewport().width(), self.devicePixelRatioF(), self.palette().cacheKey()
        lines = [_Line(tuple(title for title, _, _ in COLUMNS), _Role.Button, _Role.PlaceholderText)]
        for line, (own, chosen) in enumerate(zip(rows.tolist(), selected, strict=True), first):
            ink = _Role.Text if session.rows.status[own] < Status.REJECTED else _Role.PlaceholderText
            paper = _Role.AlternateBase if line % 2 else _Role.Base
            roles = (_Role.Highlight, _Role.HighlightedText) if chosen else (paper, ink)
            swatch, outcome = (
                session.pick_class(session.rows.class_name[own]).colour,
                self._view_model.score.row_outcomes[own],
            )
            lines.append(_Line(cell_texts(self._view_model, own), *roles, swatch, Outcome(0 if chosen else outcome)))
        with QPainter(self.viewport()) as painter:
            for place, content in enumerate(lines):
                painter.drawPixmap(0, place * self.line_px, self._picture(content, surface))
            if not len(rows):
                painter.setPen(self.palette().placeholderText().color())
                advice = (
                    "No pick fits the filters." if len(session.rows) else "Ctrl+R runs the model.\nP picks by hand."
                )
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, advice)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session, listing = self._view_model.session, self.listing
        line = int(event.position().y()) // self.line_px - 1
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

    def _edges(self) -> list[int]:
        widths = [self.fontMetrics().horizontalAdvance(widest) + 2 * _PAD_PX for _, widest, _ in COLUMNS]
        widths[CLASS_COLUMN] += max(self.viewport().width() - sum(widths), 0)
        return [0, *accumulate(widths)]

    def _draw_line(self, line: _Line, surface: tuple[int, float, int]) -> QPixmap:
        (width_px, ratio, _), palette, edges = surface, self.palette(), self._edges()
        picture = QPixmap(round(width_px * ratio), round(self.line_px * ratio))
        picture.setDevicePixelRatio(ratio)
        picture.fill(palette.color(line.paper))
        with QPainter(picture) as painter:
            painter.setFont(self.font())
            if line.swatch:
                painter.fillRect(edges[CLASS_COLUMN] + 2, 3, 3, self.line_px - 6, QColor(line.swatch))
            for column, (text, (left, right)) in enumerate(zip(line.texts, pairwise(edges), strict=True)):
                ink = palette.color(line.ink)
                painter.setPen(ink if column else colours.OUTCOME_COLOURS.get(line.outcome, ink))
                box, align = QRect(left, 0, right - left - _PAD_PX, self.line_px), _RIGHT
                if column in (CLASS_COLUMN, len(COLUMNS) - 1):
                    box, align = box.adjusted(_PAD_PX * (2 if column == CLASS_COLUMN else 1), 0, _PAD_PX, 0), _LEFT
                    text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
                painter.drawText(box, align, text)
        return picture
