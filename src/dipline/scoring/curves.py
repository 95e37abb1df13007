"""Scores over a range of tolerances or confidences, for choosing one. `thinned` beds excuse, as in any score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.progress import Progress, no_progress, stage
from dipline.scoring.chance import chance_f1
from dipline.scoring.matching import count
from dipline.scoring.planes import Planes
from dipline.scoring.thinned import without_thinned
from dipline.scoring.tolerance import Tolerance

DEPTH_PRESETS_M = (0.02, 0.03, 0.04, 0.05, 0.06, 0.09)
DIP_PRESETS_DEG = (1.0, 3.0, 5.0, None)
CURVE_DEPTHS_M = tuple(centimetres / 100 for centimetres in range(1, 11))
THRESHOLDS = tuple(twentieths / 20 for twentieths in range(4, 20))


@dataclass(frozen=True, eq=False)
class ScoreCurve:
    """Scores at each value of `x`, which is a depth window in metres or a confidence. NaN where undefined."""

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
    thinned: Planes | None = None,
) -> ScoreCurve:
    """The scores for each depth window, with the rest of the tolerance kept."""
    candidates, references = candidates.within(spans), references.within(spans)
    cases = ((candidates, replace(tolerance, depth_m=depth_m)) for depth_m in depths_m)
    return _curve(depths_m, cases, references, spans, progress, thinned)


def confidence_curve(
    candidates: Planes,
    confidence: Floats,
    references: Planes,
    tolerance: Tolerance,
    spans: Floats,
    thresholds: Sequence[float] = THRESHOLDS,
    progress: Progress = no_progress,
    thinned: Planes | None = None,
) -> ScoreCurve:
    """The scores for each confidence at or above which a candidate is kept. One with no confidence is always kept."""
    cases = ((candidates[~(confidence < threshold)].within(spans), tolerance) for threshold in thresholds)
    return _curve(thresholds, cases, references.within(spans), spans, progress, thinned)


def f1_grid(
    candidates: Planes,
    references: Planes,
    tolerance: Tolerance,
    spans: Floats,
    depths_m: Sequence[float] = DEPTH_PRESETS_M,
    dips_deg: Sequence[float | None] = DIP_PRESETS_DEG,
    progress: Progress = no_progress,
    thinned: Planes | None = None,
) -> list[ScoreCurve]:
    """A depth curve for each dip tolerance, with the azimuth tolerance kept."""
    curves = []
    for done, dip_deg in enumerate(dips_deg):
        part = stage(progress, done / len(dips_deg), (done + 1) / len(dips_deg))
        curves.append(
            depth_curve(candidates, references, replace(tolerance, dip_deg=dip_deg), spans, depths_m, part, thinned)
        )
    return curves


def _curve(
    x: Sequence[float],
    cases: Iterable[tuple[Planes, Tolerance]],
    references: Planes,
    spans: Floats,
    progress: Progress,
    thinned: Planes | None,
) -> ScoreCurve:
    """The curve of `cases`, which holds the candidates and the rule at each value of `x`."""
    counts, chances = [], []
    for done, (candidates, rule) in enumerate(cases):
        if thinned is not None:
            candidates = without_thinned(candidates, references, thinned, rule)
        counts.append(count(candidates, references, rule))
        part = stage(progress, done / len(x), (done + 1) / len(x))
        chances.append(chance_f1(candidates, references, rule, spans, part))
    precision = np.array([each.precision for each in counts], float)
    recall = np.array([each.recall for each in counts], float)
    f1 = np.array([each.f1 for each in counts], float)
    return ScoreCurve(np.array(x, float), precision, recall, f1, np.array(chances, float))
