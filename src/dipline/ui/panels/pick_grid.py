"""The rows of the pick table on screen."""

from functools import lru_cache, partial
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QMenu

from dipline.geometry.arrays import Ints
from dipline.picks.status import is_standing
from dipline.ui.panels import pick_columns
from dipline.ui.panels.attribute_menus import add_values
from dipline.ui.panels.cell_editor import CellEditor
from dipline.ui.panels.pick_columns import ATTRIBUTES, BETA, CLASS, COLUMNS, DEPTH, NOTE, PickColumn
from dipline.ui.panels.pick_lines import PAD_PX, SWATCH_PX, LineLayout, TableLine, draw_line
from dipline.ui.panels.pick_list import PickListing
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import menu_text

_HEADER_LINES = 2
_CACHED_LINES = 200
_Role = QPalette.ColorRole
_HELP = "Double-click a cell to change it. Click a title to sort. Right-click to choose the columns."


class PickGrid(QAbstractScrollArea):
    """Drawn by hand: QTableView asks Python for seven roles a cell, which takes longer than an edit may."""

    typed = Signal()

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self._session = view_model.session
        self.listing = PickListing()
        self._anchor = 0
        self._choices = pick_columns.chosen_columns()
        self._is_describing = False
        self.line_px = self.fontMetrics().height() + 4
        self.editor = CellEditor(self.viewport(), view_model)
        self.editor.typed.connect(self.typed)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setMinimumHeight((_HEADER_LINES + 3) * self.line_px)
        self.setToolTip(_HELP)
        # Every pixel is painted, so Qt need not clear the panel behind it first.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.arrange_columns()

    @property
    def _lines(self) -> int:
        return max(self.viewport().height() // self.line_px - _HEADER_LINES, 1)

    def arrange_columns(self) -> None:
        """Lay out the chosen columns. Those of true angles are left out while the log can give none."""
        geometry, advance = self._session.geometry, self.fontMetrics().horizontalAdvance
        columns = self._chosen_columns()
        depth_px = max(advance(self._view_model.depth_number(end_m)) for end_m in (geometry.top_m, geometry.bottom_m))
        widths_px = [
            max(
                advance(column.widest_text),
                0 if column.is_words else advance(column.title),
                depth_px if column is DEPTH else 0,
            )
            + 2 * PAD_PX
            + (SWATCH_PX if column.is_words else 0)
            for column in columns
        ]
        spare_px = self.viewport().width() - sum(widths_px)
        growing = [at for at, column in enumerate(columns) if column is NOTE or column.choice == ATTRIBUTES]
        growing = growing or [columns.index(CLASS) if CLASS in columns else -1]
        for at, share_px in zip(
            growing, np.diff(np.linspace(0, max(spare_px, 0), len(growing) + 1).round()), strict=True
        ):
            widths_px[at] += int(share_px)
        self.horizontalScrollBar().setRange(0, max(-spare_px, 0))
        self.horizontalScrollBar().setPageStep(self.viewport().width())
        self.table_layout = LineLayout(columns, (0, *accumulate(widths_px)), self.line_px)
        self._picture = lru_cache(_CACHED_LINES)(partial(draw_line, self, self.table_layout))
        self._colours = {each.name: each.colour for each in self._session.classes}
        if self.listing.sort_column not in columns:
            self.listing.sort_column, self.listing.descending = DEPTH, False
        self.viewport().update()

    def show_describing(self, is_describing: bool) -> None:
        """While fractures are being described, their attributes take the place of the chosen columns."""
        self.editor.finish()
        self._is_describing = is_describing
        self.arrange_columns()
        self.relist()

    def columns_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        lacks_true_dips = self._session.geometry.orientation.lacks is not None
        for choice in pick_columns.CHOICES:
            is_empty = choice == "True angles" and lacks_true_dips
            action = menu.addAction(f"{choice} (unknown: see File ▸ Geometry)" if is_empty else choice)
            action.setCheckable(True)
            action.setChecked(choice in self._choices)
            action.toggled.connect(partial(self._choose, choice))
        return menu

    def cell_box(self, line: int, column: PickColumn) -> QRect:
        """Where a cell is in the viewport. `line` counts through the listing."""
        index = self.table_layout.columns.index(column)
        left_px, right_px = self.table_layout.edges_px[index : index + 2]
        top_px = (line - self.verticalScrollBar().value() + _HEADER_LINES) * self.line_px
        return QRect(left_px - self.horizontalScrollBar().value(), top_px, right_px - left_px, self.line_px)

    def relist(self) -> None:
        self.listing.update(self._view_model)
        self.verticalScrollBar().setRange(0, max(len(self.listing.rows) - self._lines, 0))
        self.verticalScrollBar().setPageStep(self._lines)
        self._repaint()

    def show_selection(self) -> None:
        lines = np.flatnonzero(self._session.selected_rows[self.listing.rows])
        first = self.verticalScrollBar().value()
        if len(lines) and not ((lines >= first) & (lines < first + self._lines)).any():
            self.verticalScrollBar().setValue(int(lines[0]) - self._lines // 3)
        self._repaint()

    def follow_view(self) -> None:
        """With nothing selected, the table keeps to the depths on screen."""
        if not len(self._session.selected) and self.listing.sort_column is DEPTH:
            depths_m, viewport = self._session.rows.depth_m[self.listing.rows], self._view_model.viewport
            before = depths_m > viewport.bottom_m if self.listing.descending else depths_m < viewport.top_m
            self.verticalScrollBar().setValue(int(before.sum()))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._repaint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange_columns()
        self.relist()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.DevicePixelRatioChange):
            self._picture.cache_clear()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        first = self.verticalScrollBar().value()
        rows = self.listing.rows[first : first + self._lines + 1]
        lines = [*self._header(), *self._lines_of(rows, first)]
        left_px = -self.horizontalScrollBar().value()
        with QPainter(self.viewport()) as painter:
            for place, line in enumerate(lines):
                painter.drawPixmap(left_px, place * self.line_px, self._picture(line))
            below = self.viewport().rect().adjusted(0, len(lines) * self.line_px, 0, 0)
            painter.fillRect(below if below.isValid() else QRect(), self.palette().base())
            if not len(rows):
                has_picks = len(self._session.rows) > 0
                advice = "No pick fits the filters." if has_picks else "Ctrl+R runs the model.\nO and P pick by hand."
                if self._session.placed.is_withheld and not has_picks:
                    advice = "The proposals are hidden until you\nanswer the question above the image."
                painter.setPen(self.palette().placeholderText().color())
                painter.drawText(below, Qt.AlignmentFlag.AlignCenter, advice)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self.editor.finish()
        session, listing = self._session, self.listing
        line, column = self._cell_at(event.position().toPoint())
        if line is None:
            listing.descending = column is listing.sort_column and not listing.descending
            listing.sort_column = column
            self.relist()
            return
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

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        line, column = self._cell_at(event.position().toPoint())
        if line is None or line >= len(self.listing.rows) or self._session.current_row != self.listing.rows[line]:
            return
        box = self.cell_box(line, column)
        if column is CLASS:
            self._class_menu().popup(self.viewport().mapToGlobal(box.bottomLeft()))
        elif column.choice == ATTRIBUTES:
            self._values_menu(column.name).popup(self.viewport().mapToGlobal(box.bottomLeft()))
        elif column.is_typed:
            (text,) = column.texts(self._view_model, self.listing.rows[[line]])
            self.editor.open(int(self._session.selected[0]), column, text, box)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.columns_menu().popup(event.globalPos())

    def _chosen_columns(self) -> tuple[PickColumn, ...]:
        lacks_true_dips = self._session.geometry.orientation.lacks is not None
        choices = {"", *self._choices} - ({"True angles"} if lacks_true_dips else set())
        if self._is_describing:
            choices = {"", "Apparent angles" if lacks_true_dips else "True angles", ATTRIBUTES}
        columns = [column for column in COLUMNS if column.choice in choices]
        if ATTRIBUTES in choices:
            at = columns.index(NOTE) if NOTE in columns else len(columns)
            columns[at:at] = map(pick_columns.attribute_column, self._session.interpretation.attribute_lists)
        return tuple(columns)

    def _values_menu(self, name: str) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        (listed,) = (each for each in self._session.interpretation.attribute_lists if each.name == name)
        add_values(menu, self._view_model, listed)
        return menu

    def _choose(self, choice: str, is_shown: bool) -> None:
        self.editor.finish()
        self._is_describing = False
        self._choices = [each for each in self._choices if each != choice] + ([choice] if is_shown else [])
        pick_columns.choose_columns(self._choices)
        self.arrange_columns()
        self.relist()

    def _class_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for each in self._session.classes:
            reclassify = partial(self._view_model.review.reclassify, self._session.pick_class(each.name))
            menu.addAction(menu_text(each.name)).triggered.connect(lambda _=False, run=reclassify: run())
        return menu

    def _cell_at(self, point: QPoint) -> tuple[int | None, PickColumn]:
        """The line of the listing, or None in the header, and the column."""
        line = point.y() // self.line_px - _HEADER_LINES
        x_px = point.x() + self.horizontalScrollBar().value()
        column = self.table_layout.columns[np.searchsorted(self.table_layout.edges_px[1:-1], x_px, "right")]
        return None if line < 0 else line + self.verticalScrollBar().value(), column

    def _repaint(self) -> None:
        """Paint again, and keep a field that is being typed in over its own pick."""
        self.viewport().update()
        if self.editor.cell is None:
            return
        pick_id, column = self.editor.cell
        lines = np.flatnonzero(self._session.rows.id[self.listing.rows] == pick_id)
        first = self.verticalScrollBar().value()
        if len(lines) and first <= lines[0] <= first + self._lines and column in self.table_layout.columns:
            self.editor.place(self.cell_box(int(lines[0]), column))
        else:
            # Not while a change is being announced.
            QTimer.singleShot(0, self, self.editor.finish)

    def _header(self) -> list[TableLine]:
        columns = self.table_layout.columns
        headings = [column.heading for column in columns]
        titles = [column.title for column in columns]
        headings[columns.index(DEPTH)], titles[columns.index(DEPTH)] = "Depth", self._session.geometry.depth_unit
        if BETA in columns:
            headings[columns.index(BETA)], titles[columns.index(BETA)] = "β from", pick_columns.chosen_beta_from()
        return [
            TableLine(tuple(headings), _Role.Button, _Role.PlaceholderText, spans=True),
            TableLine(tuple(titles), _Role.Button, _Role.PlaceholderText),
        ]

    def _lines_of(self, rows: Ints, first: int) -> list[TableLine]:
        picks, columns = self._session.rows, self.table_layout.columns
        texts = [column.texts(self._view_model, rows) for column in columns]
        flagged = texts[columns.index(CLASS if CLASS in columns else DEPTH)]
        for place in np.flatnonzero(picks.flag[rows] != ""):
            flagged[place] = f"⚠ {flagged[place]}"
        states = zip(
            zip(*texts, strict=True),
            picks.class_name[rows].tolist(),
            np.isin(picks.id[rows], self._session.selected).tolist(),
            is_standing(picks.status[rows]).tolist(),
            self._view_model.score.row_outcomes[rows].tolist(),
            strict=True,
        )
        lines = []
        for number, (cells, class_name, is_selected, stands, outcome) in enumerate(states, first):
            swatch = self._colours.get(class_name, "")
            if is_selected:
                lines.append(TableLine(cells, _Role.Highlight, _Role.HighlightedText, swatch))
            else:
                background = _Role.AlternateBase if number % 2 else _Role.Base
                lines.append(
                    TableLine(cells, background, _Role.Text if stands else _Role.PlaceholderText, swatch, outcome)
                )
        return lines
