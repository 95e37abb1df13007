"""Finding breakouts and drilling-induced fractures on an image, by rules.

`grid` shrinks a block of the image to cells. `spalling` and `induced` look there for dark strips that face each other
across the hole, with the help of `pairs`. `strips` turns those into wall features, and `detector` does it for a log.
"""

from dipline.breakouts.detector import DETECTOR, find_wall_features
from dipline.breakouts.pairs import KEEP_FROM, THRESHOLD

__all__ = ["DETECTOR", "KEEP_FROM", "THRESHOLD", "find_wall_features"]
