"""The way from an open hole to the rest of its campaign."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from dipline.ui.widgets import row

_TITLES = {"holes": "All holes (F2)", "next_hole": "Next hole with work (F3)"}


class HoleButtons(QWidget):
    """Flat buttons for the free end of the menu bar. `run` runs an action by its name."""

    def __init__(self, run: Callable[[str], None]) -> None:
        super().__init__()
        layout = row()
        layout.setContentsMargins(0, 0, 0, 0)
        for name, title in _TITLES.items():
            flat = QToolButton(autoRaise=True)
            flat.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            flat.setText(title)
            flat.clicked.connect(lambda _=False, name=name: run(name))
            layout.addWidget(flat)
        self.setLayout(layout)
        self.setFixedHeight(self.fontMetrics().height() + 2)  # any higher would make the menu bar grow
