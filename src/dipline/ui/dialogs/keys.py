"""The list of keys."""

from collections.abc import Mapping

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QVBoxLayout, QWidget

from dipline.ui.widgets import label, row

_COLUMNS = (
    ("Picker", "Review", "Score", "Classes"),
    ("Picks", "Mouse", "Image", "Campaign", "Help"),
    ("View", "Layout", "Edit", "File"),
)


def native_key_text(keys: str) -> str:
    """A shortcut as this system writes it, such as ⌘Z for Ctrl+Z on a Mac."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


class KeysDialog(QDialog):
    """`sections` holds, under each heading, what can be done and with which key."""

    def __init__(self, parent: QWidget, sections: Mapping[str, list[tuple[str, str]]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        columns = []
        for titles in _COLUMNS:
            grid = QGridLayout()
            grid.setVerticalSpacing(1)
            grid.setHorizontalSpacing(14)
            for title in titles:
                heading = label(title, bold=True, size=1.1)
                heading.setContentsMargins(0, 8, 0, 2)
                grid.addWidget(heading, grid.rowCount(), 0, 1, 2)
                for purpose, keys in sections[title]:
                    line = grid.rowCount()
                    grid.addWidget(label(keys, bold=True), line, 0)
                    grid.addWidget(label(purpose), line, 1)
            grid.setRowStretch(grid.rowCount(), 1)
            columns.append(grid)
        side_by_side = row(*columns)
        side_by_side.setSpacing(28)
        QVBoxLayout(self).addLayout(side_by_side)
