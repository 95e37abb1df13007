"""What the window shows before a log is open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QIcon, QPaintEvent
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from dipline import resources
from dipline.files import PROJECT_SUFFIX
from dipline.ui.settings import recent_files
from dipline.ui.widgets import button, label, row, tooltip

_WIDTH_PX = 620


class StartPage(QWidget):
    painted = Signal()
    """It is on screen for the first time."""
    key_coming = Signal()
    """A key has gone down, and shortcuts are about to be looked up."""

    def __init__(self, run: Callable[[str], None], open_path: Callable[[Path], None]) -> None:
        super().__init__()
        self._painted = False
        icon = QLabel(pixmap=QIcon(str(resources.ICON)).pixmap(88, 88))
        titles = QVBoxLayout()
        titles.addWidget(label("Dipline", bold=True, size=2.6))
        titles.addWidget(label("Pick, review and score beds and fractures on borehole image logs.", quiet=True))
        self.open = button("Open a log or project…", partial(run, "open"), focus=True)
        self.example = button("Try the synthetic example", partial(run, "example"), focus=True)
        self.folder = button("Open a folder of holes…", partial(run, "open_folder"), focus=True)
        for choice in (self.open, self.folder, self.example):
            choice.setMinimumHeight(44)
            choice.setAutoDefault(True)
        self._recent_title = label("Recent", bold=True)
        self.recent = QListWidget()
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setSpacing(2)
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.setMaximumHeight(200)
        self.recent.itemActivated.connect(lambda item: open_path(Path(item.data(Qt.ItemDataRole.UserRole))))
        card = QWidget()
        card.setFixedWidth(_WIDTH_PX)
        column = QVBoxLayout(card)
        column.setSpacing(14)
        column.addStretch(2)
        column.addLayout(row(icon, titles, grow=1))
        column.addLayout(row(self.open, self.folder, self.example))
        kinds = "DLIS, LAS, CSV, WellCAD text, PNG, TIFF or JPEG"
        column.addWidget(label(f"Or drop a file or a folder here: {kinds}.", quiet=True))
        column.addWidget(self._recent_title)
        column.addWidget(self.recent)
        column.addStretch(3)
        self.setLayout(row(None, card, None))
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            self._painted = True
            QTimer.singleShot(0, self, self.painted.emit)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            self.key_coming.emit()
        return super().event(event)

    def refresh(self) -> None:
        self.recent.clear()
        for path in recent_files():
            item = QListWidgetItem(f"{path.name.removesuffix(PROJECT_SUFFIX)}    {path.parent}", self.recent)
            item.setData(Qt.ItemDataRole.UserRole, str(path))
            item.setToolTip(tooltip(str(path)))
        for widget in (self._recent_title, self.recent):
            widget.setVisible(self.recent.count() > 0)
