"""The pick table, its classes, and wall features that are not planes."""

from dipline.picks.table import Angles, Origin, Pick, Picks, Status
from dipline.picks.wall_features import WallFeature

__all__ = ["Angles", "Origin", "Pick", "Picks", "Status", "WallFeature"]
