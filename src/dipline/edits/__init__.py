"""The interpreter's work, and each change to it as a value that can be undone."""

from dipline.edits.work import Edit, Reference, Source, Work

__all__ = ["Edit", "Reference", "Source", "Work"]
