"""The tolerance matcher, what can be read from its pairs, and the signed tolerance."""

from dipline.scoring.agreement import Agreement, Entry, change, sign
from dipline.scoring.chance import chance_f1
from dipline.scoring.curves import DEPTH_PRESETS_M, DIP_PRESETS_DEG, Curve, confidence_curve, depth_curve, f1_grid
from dipline.scoring.disagreements import Cell, confusion, why
from dipline.scoring.live import LiveMatch
from dipline.scoring.matching import count, match
from dipline.scoring.metrics import Metrics, compute_metrics, overall_metrics
from dipline.scoring.offsets import Offsets, offsets
from dipline.scoring.planes import Planes, choose_angles
from dipline.scoring.residuals import Residuals, residuals
from dipline.scoring.result import Score, score
from dipline.scoring.tolerance import DEFAULT_RULES, Counts, Tolerance

__all__ = [
    "DEFAULT_RULES",
    "DEPTH_PRESETS_M",
    "DIP_PRESETS_DEG",
    "Agreement",
    "Cell",
    "Counts",
    "Curve",
    "Entry",
    "LiveMatch",
    "Metrics",
    "Offsets",
    "Planes",
    "Residuals",
    "Score",
    "Tolerance",
    "chance_f1",
    "change",
    "choose_angles",
    "compute_metrics",
    "confidence_curve",
    "confusion",
    "count",
    "depth_curve",
    "f1_grid",
    "match",
    "offsets",
    "overall_metrics",
    "residuals",
    "score",
    "sign",
    "why",
]
