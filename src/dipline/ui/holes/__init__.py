"""The widgets that show several holes: `HolesStereonet`, `HolesPlan` and `HolesSideBySide`.

Each takes its wells through `set_wells`, and does its work in the background once it is on screen.
"""

from dipline.ui.holes.plan import HolesPlan
from dipline.ui.holes.side_by_side import HolesSideBySide
from dipline.ui.holes.stereonet import HolesStereonet

__all__ = ["HolesPlan", "HolesSideBySide", "HolesStereonet"]
