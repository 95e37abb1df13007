"""The project file: what is saved, how it is saved without loss, and how older formats are read."""

from dipline.project.store import ProjectFile, create_project, read_project

__all__ = ["ProjectFile", "create_project", "read_project"]
