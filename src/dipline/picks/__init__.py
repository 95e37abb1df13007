"""The pick table, its classes, and marks that are not planes."""

from dipline.picks.marks import Mark
from dipline.picks.table import Angles, Picks, Status

__all__ = ["Angles", "Mark", "Picks", "Status"]
