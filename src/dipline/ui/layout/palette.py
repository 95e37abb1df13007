"""The bar of every kind of track, from which one is dragged onto the log or added by a click."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from dipline.plotting.tracks.kinds import TRACK_KINDS
from dipline.ui.layout import editing
from dipline.ui.layout.dropping import DropMarks
from dipline.ui.layout.header_menu import or_warn
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import button, label, menu_text, row

_MOST_IN_A_ROW = 6
_HINT = "Drag a track onto the log, or click it. Drag a header to move its track, or off the log to remove it."


class TrackPalette(QWidget):
    def __init__(self, view_model: WellViewModel, marks: DropMarks) -> None:
        super().__init__()
        self.buttons = {kind: _KindButton(view_model, marks, kind) for kind in TRACK_KINDS}
        rows = QVBoxLayout(self)
        rows.setContentsMargins(6, 3, 6, 3)
        rows.setSpacing(3)
        hint = label(_HINT, quiet=True)
        hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        rows.addLayout(row(hint, button("Close", self.hide), grow=0))
        buttons = list(self.buttons.values())
        in_a_row = math.ceil(len(buttons) / math.ceil(len(buttons) / _MOST_IN_A_ROW))
        for first in range(0, len(buttons), in_a_row):
            rows.addLayout(line := QHBoxLayout())
            for each in buttons[first : first + in_a_row]:
                line.addWidget(each, each.sizeHint().width())


class _KindButton(QPushButton):
    def __init__(self, view_model: WellViewModel, marks: DropMarks, kind: str) -> None:
        super().__init__(menu_text(TRACK_KINDS[kind].title))
        self._view_model, self._marks, self._kind = view_model, marks, kind
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.clicked.connect(lambda: self._add(None))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        at = event.globalPosition().toPoint()
        if event.buttons() & Qt.MouseButton.LeftButton and self._marks.place_at(at) is not None:
            self._marks.show(at, TRACK_KINDS[self._kind].title)
        else:
            self._marks.hide()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._marks.hide()
        before = self._marks.place_at(event.globalPosition().toPoint())
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and before is not None:
            self._add(before)

    def _add(self, before: int | None) -> None:
        view_model = self._view_model
        or_warn(self, lambda: editing.add_track(view_model, editing.new_track(view_model, self._kind), before))
