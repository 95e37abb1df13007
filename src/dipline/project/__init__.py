"""The project file: what is saved, and how it is saved without loss."""

from dipline.project.contents import Contents, FinishedBlind, Records, Run, Snapshot
from dipline.project.store import Project, create_project, read_project

__all__ = ["Contents", "FinishedBlind", "Project", "Records", "Run", "Snapshot", "create_project", "read_project"]
