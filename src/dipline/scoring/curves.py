"""Scores over a range of tolerances or confidences, for choosing one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.progress import Progress, no_progress, stage
from dipline.scoring.chance import chance_f1
from dipline.scoring.matching import count
from dipline.scoring.planes import Planes
from dipline.scoring.tolerance import Counts, Tolerance

DEPTH_PRESETS_M = (0.02, 0.03, 0.04, 0.05, 0.06, 0.09)
DIP_PRESETS_DEG = (1.0, 3.0, 5.0, None)
CURVE_DEPTHS_M = tuple(centimetres / 100 for centimetres in range(1, 11))
THRESHOLDS = tuple(twentieths / 20 for twentieths in range(4, 20))


@dataclass(frozen=True, eq=False)
class Curve:
    """Ratios at each value of `x`, ready to plot: NaN where undefined."""

    x: Floats
    precision: Floats
    recall: Floats
    f1: Floats
    chance_f1: Floats


def depth_curve(
    candidates: Planes,
    references: Planes,
    tolerance: Tolerance,
    spans: Floats,
    depths_m: Sequence[float] = CURVE_DEPTHS_M,
    progress: Progress = no_progress,
) -> Curve:
    """Against the depth window, with the rest of the tolerance kept."""
    candidates, references = candidates.within(spans), references.within(spans)
    counts, chances = [], []
    for done, depth_m in enumerate(depths_m):
        rule, part = (
            replace(tolerance, depth_m=depth_m),
            stage(progress, done / len(depths_m), (done + 1) / len(depths_m)),
        )
        counts.append(count(candidates, references, rule))
        chances.append(chance_f1(candidates, references, rule, spans, part))
    return _curve(depths_m, counts, chances)


def confidence_curve(
    candidates: Planes,
    confidence: Floats,
    references: Planes,
    tolerance: Tolerance,
    spans: Floats,
    thresholds: Sequence[float] = THRESHOLDS,
    progress: Progress = no_progress,
) -> Curve:
    """Against the confidence at or above which a candidate is kept. One with no confidence is always kept."""
    references = references.within(spans)
    counts, chances = [], []
    for done, threshold in enumerate(thresholds):
        kept = candidates[~(confidence < threshold)].within(spans)
        part = stage(progress, done / len(thresholds), (done + 1) / len(thresholds))
        counts.append(count(kept, references, tolerance))
        chances.append(chance_f1(kept, references, tolerance, spans, part))
    return _curve(thresholds, counts, chances)


def f1_grid(
    candidates: Planes,
    references: Planes,
    tolerance: Tolerance,
    spans: Floats,
    depths_m: Sequence[float] = DEPTH_PRESETS_M,
    dips_deg: Sequence[float | None] = DIP_PRESETS_DEG,
    progress: Progress = no_progress,
) -> list[Curve]:
    """A depth curve for each dip tolerance, with the azimuth tolerance kept."""
    curves = []
    for done, dip_deg in enumerate(dips_deg):
        part = stage(progress, done / len(dips_deg), (done + 1) / len(dips_deg))
        curves.append(depth_curve(candidates, references, replace(tolerance, dip_deg=dip_deg), spans, depths_m, part))
    return curves


def _curve(x: Sequence[float], counts: list[Counts], chances: list[float | None]) -> Curve:
    ratios = np.array([(each.precision, each.recall, each.f1) for each in counts], float).reshape(-1, 3)
    return Curve(np.array(x, float), ratios[:, 0], ratios[:, 1], ratios[:, 2], np.array(chances, float))
