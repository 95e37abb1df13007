"""Matching picks to a reference within a tolerance, the metrics of a match, and the signed tolerance."""

from dipline.scoring.agreement import Agreement, Signature, sign, tolerance_change
from dipline.scoring.chance import chance_f1
from dipline.scoring.curves import DEPTH_PRESETS_M, DIP_PRESETS_DEG, ScoreCurve, confidence_curve, depth_curve, f1_grid
from dipline.scoring.disagreements import ConfusionCell, confusion, why_unmatched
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
    "ConfusionCell",
    "Counts",
    "LiveMatch",
    "Metrics",
    "Offsets",
    "Planes",
    "Residuals",
    "Score",
    "ScoreCurve",
    "Signature",
    "Tolerance",
    "chance_f1",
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
    "tolerance_change",
    "why_unmatched",
]
