"""The pick table, its classes, and wall features that are not planes.

>>> picks = Picks.of([10.0, 12.5], status=[Status.ACCEPTED, Status.REJECTED])
>>> picks[picks.interpreted].depth_m.tolist()
[10.0]
"""

from dipline.picks.logged_intervals import LoggedInterval
from dipline.picks.status import Origin, Status
from dipline.picks.table import Angles, Pick, Picks
from dipline.picks.wall_features import WallFeature

__all__ = ["Angles", "LoggedInterval", "Origin", "Pick", "Picks", "Status", "WallFeature"]
