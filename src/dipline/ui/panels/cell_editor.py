"""The field that lies over a cell of the pick table while it is typed in."""

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from dipline.errors import DiplineError
from dipline.session.typed_values import LONGEST_NOTE, set_typed
from dipline.ui.panels.pick_columns import PickColumn
from dipline.ui.view_model import WellViewModel

_SPARE_PX = 8
# The field keeps a half-typed value while its own menu is open, or the user looks at another program.
_PASSING_REASONS = Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason


class CellEditor(QLineEdit):
    """Enter keeps what was typed, as does leaving the field. Esc drops it."""

    typed = Signal()

    def __init__(self, parent: QWidget, view_model: WellViewModel) -> None:
        super().__init__(parent, maxLength=LONGEST_NOTE)
        self._view_model = view_model
        self.cell: tuple[int, PickColumn] | None = None
        """The id of the pick that is being changed, and the column."""
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.hide()

    def open(self, pick_id: int, column: PickColumn, text: str, box: QRect) -> None:
        self.cell = pick_id, column
        self.setText(text)
        self.place(box)
        self.show()
        self.selectAll()
        self.setFocus()

    def place(self, cell_box: QRect) -> None:
        self.setGeometry(cell_box.adjusted(0, -2, _SPARE_PX, 2))

    def finish(self, keep: bool = True) -> None:
        if self.cell is None:
            return
        (pick_id, column), self.cell = self.cell, None
        if self.hasFocus():
            self.typed.emit()
        self.hide()
        rows = self._view_model.session.rows
        pick = rows.where(rows.id == pick_id)
        # A cell shows a rounded value, which must not replace the exact one unless it was typed.
        if keep and self.isModified() and len(pick):
            try:
                set_typed(self._view_model.review, pick, column.name, self.text())
            except DiplineError as error:
                self._view_model.say(str(error))

    def event(self, event: QEvent) -> bool:
        ending_keys = Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter
        if isinstance(event, QKeyEvent) and event.key() in ending_keys:
            if event.type() == QEvent.Type.KeyPress:
                self.finish(keep=event.key() != Qt.Key.Key_Escape)
            # Accepting it also keeps the key from the window's actions.
            event.accept()
            return True
        if isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() not in _PASSING_REASONS:
            self.finish()
        return super().event(event)
