"""The list of keys, made from the table of actions and the project's classes."""

from collections.abc import Iterable

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QVBoxLayout, QWidget

from dipline.picks.classes import PickClass
from dipline.ui.actions import GESTURES, MENUS
from dipline.ui.widgets import label, row

_COLUMNS = (("Picker", "Review", "Score", "Classes"), ("Picks", "Mouse", "Help"), ("View", "Edit", "File"))


def key_sections(classes: Iterable[PickClass]) -> dict[str, list[tuple[str, str]]]:
    sections = {
        menu: [
            (action.title.rstrip("…"), QKeySequence(action.keys[0]).toString(QKeySequence.SequenceFormat.NativeText))
            for action in actions
            if action is not None and action.keys and action.title
        ]
        for menu, actions in MENUS.items()
    }
    keyed = [(pick_class.name.capitalize(), pick_class.key) for pick_class in classes if pick_class.key]
    return sections | {"Classes": keyed, "Mouse": list(GESTURES)}


class KeysDialog(QDialog):
    def __init__(self, parent: QWidget, classes: Iterable[PickClass]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        sections, columns = key_sections(classes), []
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
