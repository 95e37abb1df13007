"""Ties as lines from the log to its reference, and as a table."""

from PySide6.QtCore import QItemSelectionModel, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from dipline.errors import DiplineError
from dipline.plotting.colours import REFERENCE, REVIEWED, WALL_FEATURE
from dipline.session.tie_draft import DraftTie, TieDraft
from dipline.ui.matching.side_by_side import SideBySide, draw_mark
from dipline.units import in_unit, parse_length_m

_LINK_PX = 56
_REACH_PX = 6
_CELL_MARGIN_PX = 20
_DEPTH_DECIMALS = 3


class TiesCanvas(SideBySide):
    """A click on the log and one on the reference make a tie. Either end can be dragged."""

    edited = Signal()
    chosen = Signal(object)

    def __init__(self, draft: TieDraft, depth_unit: str) -> None:
        super().__init__(depth_unit, _LINK_PX)
        self.selected: list[DraftTie] = []
        self.is_pressed = False
        self._draft = draft
        self._dragged: tuple[DraftTie, int] | None = None
        self._first_end: tuple[int, float] | None = None

    def paint_marks(self, painter: QPainter) -> None:
        own, reference = self.box(0), self.box(1)
        for tie in self._draft.ties:
            from_px, to_px = self.y_of(tie.from_m), self.y_of(tie.to_m)
            if max(from_px, to_px) < 0 or min(from_px, to_px) > self.height():
                continue
            # Far ends are brought nearer, or a dashed line would have millions of dashes.
            from_px, to_px = (min(max(y_px, -5000), 5000) for y_px in (from_px, to_px))
            corners = [
                (own.left(), from_px),
                (own.right(), from_px),
                (reference.left(), to_px),
                (reference.right(), to_px),
            ]
            colour = REFERENCE if tie in self.selected else REVIEWED.lighter(140) if tie.accepted else WALL_FEATURE
            draw_mark(painter, [QPointF(*corner) for corner in corners], colour, dashed=not tie.accepted)
        if self._first_end is not None:
            box, y_px = self.box(self._first_end[0]), self.y_of(self._first_end[1])
            draw_mark(painter, [QPointF(box.left(), y_px), QPointF(box.right(), y_px)], REFERENCE)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        lane, depth_m = self.lane_at(event.position()), self._depth_m(event)
        first_end, self._first_end, self.is_pressed = self._first_end, None, True
        if event.button() == Qt.MouseButton.LeftButton and lane in (0, 1):
            if first_end is not None and first_end[0] != lane:
                ends_m = (first_end[1], depth_m) if lane == 1 else (depth_m, first_end[1])
                tie = self._draft.add(*ends_m)
                self.edited.emit()
                self.chosen.emit(tie)
            elif (near := self._tie_near(event.position())) is not None:
                self._dragged = near, lane
                self.chosen.emit(near)
            else:
                self._first_end = lane, depth_m
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged is None:
            near = self._tie_near(event.position())
            self.setCursor(Qt.CursorShape.ArrowCursor if near is None else Qt.CursorShape.SizeVerCursor)
            return
        tie, lane = self._dragged
        depth_m = self._depth_m(event)
        self._draft.move(tie, *((depth_m, tie.to_m) if lane == 0 else (tie.from_m, depth_m)))
        self.edited.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragged, self.is_pressed = None, False

    def _depth_m(self, event: QMouseEvent) -> float:
        return round(self.depth_at(event.position().y()), _DEPTH_DECIMALS)

    def _tie_near(self, point: QPointF) -> DraftTie | None:
        lane = self.lane_at(point)

        def apart_px(tie: DraftTie) -> float:
            return abs(self.y_of(tie.to_m if lane else tie.from_m) - point.y())

        nearest = min(self._draft.ties, key=apart_px, default=None)
        return nearest if lane in (0, 1) and nearest is not None and apart_px(nearest) <= _REACH_PX else None


class TiesTable(QTableWidget):
    """One row a tie. Its depths can be typed, and its tick says whether it is used."""

    edited = Signal()
    refused = Signal(str)

    def __init__(self, draft: TieDraft, depth_unit: str) -> None:
        super().__init__(0, 4)
        self._draft, self._unit = draft, depth_unit
        self._shown: list[DraftTie] = []
        self.setHorizontalHeaderLabels([f"On image, {depth_unit}", f"Belongs at, {depth_unit}", "Shift", "Fit"])
        self.verticalHeader().hide()
        widest = "Belongs at, ft", "Belongs at, ft", "+00.000", "likely, r 0.00"
        for column, text in enumerate(widest):
            self.setColumnWidth(column, self.fontMetrics().horizontalAdvance(text) + _CELL_MARGIN_PX)
        self.setFixedWidth(self.horizontalHeader().length() + self.verticalScrollBar().sizeHint().width() + 4)
        self.horizontalHeader().setStretchLastSection(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.itemChanged.connect(self._take)

    @property
    def selected(self) -> list[DraftTie]:
        return [self._shown[index.row()] for index in self.selectionModel().selectedRows()]

    def select(self, tie: DraftTie) -> None:
        self.setCurrentCell(self._shown.index(tie), 1, _REPLACE_ROWS)

    def refresh(self) -> None:
        """Show the draft as it is now, with the same ties selected."""
        selected, self._shown = self.selected, list(self._draft.ties)
        self.blockSignals(True)
        self.clearSelection()
        self.setRowCount(len(self._shown))
        for row, tie in enumerate(self._shown):
            self._fill(row, tie)
            if tie in selected:
                self.selectionModel().select(self.model().index(row, 0), _ADD_ROWS)
        self.blockSignals(False)

    def _fill(self, row: int, tie: DraftTie) -> None:
        from_depth, to_depth = in_unit(tie.from_m, self._unit), in_unit(tie.to_m, self._unit)
        fit = "" if tie.suggestion is None else f"{tie.suggestion.sureness}, r {tie.suggestion.correlation:.2f}"
        for column, text in enumerate((f"{from_depth:.3f}", f"{to_depth:.3f}", f"{to_depth - from_depth:+.3f}", fit)):
            if (item := self.item(row, column)) is None:
                item = QTableWidgetItem()
                if column > 1:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                self.setItem(row, column, item)
            item.setText(text)
            if column == 0:
                item.setCheckState(Qt.CheckState.Checked if tie.accepted else Qt.CheckState.Unchecked)

    def _take(self, item: QTableWidgetItem) -> None:
        tie, is_ticked = self._shown[item.row()], item.checkState() == Qt.CheckState.Checked
        if item.column() == 0 and is_ticked != tie.accepted:
            tie.accepted = is_ticked
        else:
            try:
                depth_m = parse_length_m(item.text(), self._unit)
            except DiplineError as error:
                self.refresh()
                self.refused.emit(str(error))
                return
            self._draft.move(tie, *((depth_m, tie.to_m) if item.column() == 0 else (tie.from_m, depth_m)))
        self.edited.emit()


_ADD_ROWS = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
_REPLACE_ROWS = _ADD_ROWS | QItemSelectionModel.SelectionFlag.Clear
