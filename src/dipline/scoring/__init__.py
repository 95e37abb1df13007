"""The tolerance matcher, and what can be read from its pairs."""

from dipline.scoring.chance import chance_f1
from dipline.scoring.live import LiveMatch
from dipline.scoring.matching import count, match
from dipline.scoring.planes import Planes, choose_angles
from dipline.scoring.residuals import Residuals, residuals
from dipline.scoring.tolerance import DEFAULT_RULES, Counts, Tolerance

__all__ = [
    "DEFAULT_RULES",
    "Counts",
    "LiveMatch",
    "Planes",
    "Residuals",
    "Tolerance",
    "chance_f1",
    "choose_angles",
    "count",
    "match",
    "residuals",
]
