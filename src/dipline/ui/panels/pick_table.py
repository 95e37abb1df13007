"""The pick table, in step with the image."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

import numpy as np
from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QLineEdit, QVBoxLayout, QWidget

from dipline.picks import Status
from dipline.session.scorer import Outcome
from dipline.session.session import Change
from dipline.ui import theme
from dipline.ui.bench import Bench
from dipline.ui.panels.inspector import Inspector
from dipline.ui.panels.pick_list import CLASS_COLUMN, COLUMNS, Listing, cell_texts
from dipline.ui.widgets import Choice, button, row

_PAD_PX = 4
_Align = Qt.AlignmentFlag
_FILTERS: list[tuple[str, object]] = [
    ("Any status", None),
    *((status.label.capitalize(), ("status", status)) for status in Status),
    ("Hits", ("outcome", Outcome.HIT)),
    ("False picks", ("outcome", Outcome.FALSE)),
    ("Misses", ("outcome", Outcome.MISS)),
]


class PickGrid(QAbstractScrollArea):
    """Drawn by hand: QTableView asks Python for seven roles a cell, which takes longer than an edit may."""

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.listing = Listing()
        self._anchor = 0
        self.line_px = self.fontMetrics().height() + 4
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setMinimumHeight(4 * self.line_px)
        self.setToolTip("Apparent dip and azimuth. Click a title to sort; Ctrl or Shift selects several.")

    @property
    def _lines(self) -> int:
        return max(self.viewport().height() // self.line_px - 1, 1)

    def relist(self) -> None:
        self.listing.update(self._bench)
        self.verticalScrollBar().setRange(0, max(len(self.listing.rows) - self._lines, 0))
        self.verticalScrollBar().setPageStep(self._lines)
        self.viewport().update()

    def show_selection(self) -> None:
        lines = np.flatnonzero(self._bench.session.selected_rows[self.listing.rows])
        first = self.verticalScrollBar().value()
        if len(lines) and not ((lines >= first) & (lines < first + self._lines)).any():
            self.verticalScrollBar().setValue(int(lines[0]) - self._lines // 3)
        self.viewport().update()

    def follow_view(self) -> None:
        """With nothing selected, the table keeps to the depths on screen."""
        if not len(self._bench.session.selected) and COLUMNS[self.listing.sort_column][2] == "depth_m":
            depths_m, viewport = self._bench.session.rows.depth_m[self.listing.rows], self._bench.viewport
            before = depths_m > viewport.bottom_m if self.listing.descending else depths_m < viewport.top_m
            self.verticalScrollBar().setValue(int(before.sum()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.relist()

    def paintEvent(self, event: QPaintEvent) -> None:
        bench, palette, first = self._bench, self.palette(), self.verticalScrollBar().value()
        rows = self.listing.rows[first : first + self._lines + 1]
        selected, edges = np.isin(bench.session.rows.id[rows], bench.session.selected), self._edges()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self._line_box(0), palette.button())
            painter.setPen(palette.placeholderText().color())
            self._draw_texts(painter, 0, [title for title, _, _ in COLUMNS], edges)
            for line, (own, chosen) in enumerate(zip(rows.tolist(), selected, strict=True), 1):
                if chosen or line % 2 == 0:
                    painter.fillRect(self._line_box(line), palette.highlight() if chosen else palette.alternateBase())
                sign, *texts = cell_texts(bench, own)
                swatch = QColor(bench.session.pick_class(bench.session.rows.class_name[own]).colour)
                painter.fillRect(edges[CLASS_COLUMN] + 2, line * self.line_px + 3, 3, self.line_px - 6, swatch)
                ink = palette.text() if bench.session.rows.status[own] < Status.REJECTED else palette.placeholderText()
                painter.setPen((palette.highlightedText() if chosen else ink).color())
                self._draw_texts(painter, line, ["", *texts], edges)
                if sign and not chosen:
                    painter.setPen(theme.OUTCOME_COLOURS[Outcome(bench.score.row_outcomes[own])])
                painter.drawText(QRect(0, line * self.line_px, edges[1], self.line_px), _Align.AlignCenter, sign)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session, listing = self._bench.session, self.listing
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
            self._bench.centre_selection()

    def _line_box(self, line: int) -> QRect:
        return QRect(0, line * self.line_px, self.viewport().width(), self.line_px)

    def _edges(self) -> list[int]:
        widths = [self.fontMetrics().horizontalAdvance(widest) + 2 * _PAD_PX for _, widest, _ in COLUMNS]
        widths[CLASS_COLUMN] += max(self.viewport().width() - sum(widths), 0)
        return [0, *accumulate(widths)]

    def _draw_texts(self, painter: QPainter, line: int, texts: list[str], edges: list[int]) -> None:
        for column, (text, (left, right)) in enumerate(zip(texts, pairwise(edges), strict=True)):
            box, align = QRect(left, line * self.line_px, right - left - _PAD_PX, self.line_px), _Align.AlignRight
            if column in (CLASS_COLUMN, len(COLUMNS) - 1):
                box, align = (
                    box.adjusted(_PAD_PX * (2 if column == CLASS_COLUMN else 1), 0, _PAD_PX, 0),
                    _Align.AlignLeft,
                )
                text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, align | _Align.AlignVCenter, text)


class PickPanel(QWidget):
    typed = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.grid = PickGrid(bench)
        self.inspector = Inspector(bench)
        self.inspector.typed.connect(self.typed)
        self.classes = Choice(chosen=lambda _: self._filter()).narrow(6)
        self.only = Choice(_FILTERS, lambda _: self._filter()).narrow(7)
        self.search = QLineEdit(placeholderText="Notes")
        self.search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self.typed)
        select = button("Select", self.select_listed)
        select.setToolTip("Select every pick that is listed (Ctrl+A)")
        select.setFixedWidth(self.fontMetrics().horizontalAdvance("Select") + 16)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 2)
        layout.setSpacing(4)
        layout.addLayout(row(self.classes, self.only, self.search, select, grow=2))
        layout.addWidget(self.grid, 1)
        layout.addWidget(self.inspector)
        self._list_classes()
        bench.changed.connect(self._follow)
        bench.score.changed.connect(self.grid.relist)
        bench.display_changed.connect(self._list_classes)
        bench.viewport.changed.connect(self.grid.follow_view)

    def list_outcome(self, outcome: Outcome) -> None:
        """A second click on the same cell lists everything again."""
        self.only.value = None if self.only.value == ("outcome", outcome) else ("outcome", outcome)
        self._filter()

    def list_ids(self, title: str, ids: Iterable[int]) -> None:
        chosen = "ids", frozenset(ids)
        self.only.set_items([*_FILTERS, (title, chosen)])
        self.only.value, self.classes.value = chosen, None
        self._filter()

    def select_listed(self) -> None:
        self._bench.session.select(self._bench.session.rows.id[self.grid.listing.rows])

    def _filter(self) -> None:
        listing = self.grid.listing
        listing.class_name, listing.text = self.classes.value, self.search.text().strip()
        listing.only = self.only.value and self.only.value[1]
        self.grid.relist()

    def _list_classes(self) -> None:
        names = [pick_class.name for pick_class in self._bench.session.work.classes]
        self.classes.set_items([("Any class", None), *((self._bench.class_text(name), name) for name in names)])
        self._filter()

    def _follow(self, change: Change) -> None:
        if Change.SETUP in change:
            self._list_classes()
        self.grid.show_selection()
