"""Choosing among several projects of one log."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from dipline.project.store import ProjectSummary
from dipline.ui.widgets import accepted, dialog_buttons, label, tooltip

_WIDTH_PX = 720


class ProjectChoiceDialog(QDialog):
    """Lists the projects with their last edits. The first is chosen to begin with."""

    def __init__(self, parent: QWidget, log: Path, projects: Sequence[ProjectSummary]) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Projects of {log.name}")
        self._projects = projects
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setStyleSheet("QTreeView::item { padding: 3px 14px 3px 0; }")
        self.list.setHeaderLabels(["Project", "Last edited", "Picks and verdicts", "Folder"])
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for project in projects:
            edited = f"{project.last_edited.astimezone():%Y-%m-%d %H:%M:%S}"
            path = project.path.absolute()
            item = QTreeWidgetItem([path.name, edited, f"{project.pick_count:,}", str(path.parent)])
            item.setToolTip(3, tooltip(str(path)))
            self.list.addTopLevelItem(item)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self.list.itemDoubleClicked.connect(self.accept)
        layout = QVBoxLayout(self)
        layout.addWidget(
            label(f"{log.name} has {len(projects)} projects. Which one do you want to work in?", wrap=True)
        )
        layout.addWidget(self.list)
        layout.addWidget(dialog_buttons(self, "Open"))
        self.resize(_WIDTH_PX, 260)

    def run(self) -> Path | None:
        """The chosen project, or None if the user cancels."""
        return self._projects[self.list.currentIndex().row()].path if accepted(self) else None
