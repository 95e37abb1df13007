"""The dialogs that share a hole's settings with its campaign, and apply the campaign's to its holes."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from dipline.campaign.differences import Difference, SharedPart
from dipline.campaign.holes import HoleSummary
from dipline.campaign.sharing import PART_TITLES
from dipline.errors import DiplineError
from dipline.ui.dialogs.form import Form
from dipline.ui.widgets import button, dialog_buttons, label, row, tooltip
from dipline.wording import counted

_MOST_UNFOLDED = 12


def ask_parts_to_share(
    parent: QWidget, offered: Sequence[SharedPart], ticked: Collection[SharedPart]
) -> list[SharedPart] | None:
    """The parts that the user chose, or None if they cancel."""
    explanation = "New holes start with what is shared. Holes that exist change only if you apply it to them next."
    form = Form(parent, "Share with the campaign", explanation)
    boxes = {part: QCheckBox(f"This hole's {PART_TITLES[part]}") for part in offered}
    for part, box in boxes.items():
        box.setChecked(part in ticked)
        form.rows.addRow(box)

    def chosen() -> list[SharedPart]:
        if not (parts := [part for part, box in boxes.items() if box.isChecked()]):
            raise DiplineError("Tick what is to be shared.")
        return parts

    return form.run("Share", chosen)


class DifferencesDialog(QDialog):
    """What differs in each hole, with a tick for each hole to change. A finished hole is not ticked at first."""

    def __init__(self, parent: QWidget, differences: Mapping[HoleSummary, Sequence[Difference]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Apply the campaign's settings")
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setWordWrap(True)
        self.items: dict[Path, QTreeWidgetItem] = {}
        """Those of the holes in which something can be applied."""
        for hole, own in differences.items():
            self._add(hole, own, unfolded=len(differences) <= _MOST_UNFOLDED or not self.items)
        explanation = "These holes differ from what is shared. To take a change back, open the hole and choose Undo."
        if any(each.part == "agreement" and each.applies for own in differences.values() for each in own):
            explanation += " A signed tolerance, once in force, stays."
        tick_buttons = button("Tick all", lambda: self._tick(True)), button("Tick none", lambda: self._tick(False))
        column = QVBoxLayout(self)
        column.addWidget(label(explanation, wrap=True))
        column.addWidget(self.tree, 1)
        column.addLayout(row(*tick_buttons, None, dialog_buttons(self, "Apply to the ticked holes")))
        self.resize(760, 440)

    @property
    def ticked(self) -> list[Path]:
        return [path for path, item in self.items.items() if item.checkState(0) == Qt.CheckState.Checked]

    def _add(self, hole: HoleSummary, differences: Sequence[Difference], unfolded: bool) -> None:
        state = "" if hole.has_work else ", finished"
        item = QTreeWidgetItem(self.tree, [f"{hole.name}{state}: {counted(len(differences), 'difference')}"])
        for difference in differences:
            line = QTreeWidgetItem(item, [difference.text])
            line.setToolTip(0, tooltip(difference.text))
            if not difference.applies:
                line.setForeground(0, self.palette().placeholderText())
        if any(each.applies for each in differences):
            item.setCheckState(0, Qt.CheckState.Checked if hole.has_work else Qt.CheckState.Unchecked)
            self.items[hole.path] = item
        item.setExpanded(unfolded)

    def _tick(self, ticked: bool) -> None:
        for item in self.items.values():
            item.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
