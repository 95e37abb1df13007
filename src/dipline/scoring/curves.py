"""Scores over a range of tolerances or confidences, for choosing one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.progress import Progress, no_progress, stage
from dipline.scoring.chance import chance_f1
from dipline.scoring.matching import count
from dipline.scoring.planes import Planes
from dipline.scoring.tolerance import Tolerance

DEPTH_PRESETS_M = (0.02, 0.03, 0.04, 0.05, 0.06, 0.09)
DIP_PRESETS_DEG = (1.0, 3.0, 5.0, None)
CURVE_DEPTHS_M = tuple(centimetres / 100 for centimetres in range(1, 11))
THRESHOLDS = tuple(twentieths / 20 for twentieths in range(4, 20))


@dataclass(frozen=True, eq=False)
class ScoreCurve:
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
) -> ScoreCurve:
    """Against the depth window, with the rest of the tolerance kept."""
    candidates, references = candidates.within(spans), references.within(spans)
    trials = ((candidates, replace(tolerance, depth_m=depth_m)) for depth_m in depths_m)
    return _curve(depths_m, trials, references, spans, progress)


def confidence_curve(
    candidates: Planes,
    confidence: Floats,
    references: Planes,
    tolerance: Tolerance,
    spans: Floats,
    thresholds: Sequence[float] = THRESHOLDS,
    progress: Progress = no_progress,
) -> ScoreCurve:
    """Against the confidence at or above which a candidate is kept. One with no confidence is always kept."""
    trials = ((candidates[~(confidence < threshold)].within(spans), tolerance) for threshold in thresholds)
    return _curve(thresholds, trials, references.within(spans), spans, progress)


def f1_grid(
    candidates: Planes,
    references: Planes,
    tolerance: Tolerance,
    spans: Floats,
    depths_m: Sequence[float] = DEPTH_PRESETS_M,
    dips_deg: Sequence[float | None] = DIP_PRESETS_DEG,
    progress: Progress = no_progress,
) -> list[ScoreCurve]:
    """A depth curve for each dip tolerance, with the azimuth tolerance kept."""
    curves = []
    for done, dip_deg in enumerate(dips_deg):
        part = stage(progress, done / len(dips_deg), (done + 1) / len(dips_deg))
        curves.append(depth_curve(candidates, references, replace(tolerance, dip_deg=dip_deg), spans, depths_m, part))
    return curves


def _curve(
    x: Sequence[float],
    trials: Iterable[tuple[Planes, Tolerance]],
    references: Planes,
    spans: Floats,
    progress: Progress,
) -> ScoreCurve:
    """`trials` holds the candidates and the rule at each value of `x`."""
    counts, chances = [], []
    for done, (candidates, rule) in enumerate(trials):
        counts.append(count(candidates, references, rule))
        chances.append(
            chance_f1(candidates, references, rule, spans, stage(progress, done / len(x), (done + 1) / len(x)))
        )
    ratios = np.array([(each.precision, each.recall, each.f1) for each in counts], float).reshape(-1, 3)
    return ScoreCurve(np.array(x, float), ratios[:, 0], ratios[:, 1], ratios[:, 2], np.array(chances, float))
