"""A list of names to tick, each with its colour."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QToolButton, QVBoxLayout, QWidget

from dipline.ui.widgets import label, row, tooltip


class TickEntry(NamedTuple):
    """One with a `problem` is greyed, and its tooltip says why."""

    name: str
    colour: str
    problem: str = ""


class ColourKeyList(QWidget):
    """A double click ticks one name alone. A name keeps its tick when the list is filled again."""

    changed = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self._ticks: dict[str, bool] = {}
        """What the user has chosen, by name."""
        self.list = QListWidget()
        self.list.setIconSize(QSize(11, 11))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.itemChanged.connect(lambda _: self.tick_only(self.ticked_rows))
        self.list.itemDoubleClicked.connect(lambda item: self.tick_only([self.list.row(item)]))
        every, none = QToolButton(autoRaise=True), QToolButton(autoRaise=True)
        every.setText("All")
        none.setText("None")
        every.clicked.connect(lambda: self.tick_only(range(self.list.count())))
        none.clicked.connect(lambda: self.tick_only(()))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(row(label(title, bold=True), None, every, none))
        layout.addWidget(self.list)

    @property
    def ticked_rows(self) -> frozenset[int]:
        rows = range(self.list.count())
        return frozenset(index for index in rows if self.list.item(index).checkState() == Qt.CheckState.Checked)

    def fill(self, entries: Sequence[TickEntry], usually_ticked: Collection[str] | None = None) -> None:
        """List the entries. A new name is ticked if it is among `usually_ticked`, or if that is None."""
        self.list.clear()
        for name, colour, problem in entries:
            item = QListWidgetItem(name)
            item.setData(Qt.ItemDataRole.DecorationRole, QColor(colour))
            item.setToolTip(
                tooltip(f"{name} is left out: {problem}." if problem else f"{name}. Double-click for it alone.")
            )
            if problem:
                item.setForeground(self.palette().placeholderText())
            item.setCheckState(_state(self._ticks.get(name, usually_ticked is None or name in usually_ticked)))
            self.list.addItem(item)

    def tick_only(self, rows: Collection[int]) -> None:
        self.list.blockSignals(True)
        for index in range(self.list.count()):
            item = self.list.item(index)
            item.setCheckState(_state(index in rows))
            self._ticks[item.text()] = index in rows
        self.list.blockSignals(False)
        self.changed.emit()


def _state(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
