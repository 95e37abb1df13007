"""What the window shows, worked out off the UI thread."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from dipline.errors import DiplineError
from dipline.evaluation.comparison import ScoredPicks
from dipline.progress import Progress, stage
from dipline.scoring import (
    DEPTH_PRESETS_M,
    DIP_PRESETS_DEG,
    Agreement,
    ConfusionCell,
    Metrics,
    Offsets,
    Residuals,
    ScoreCurve,
    Tolerance,
    compute_metrics,
    confidence_curve,
    confusion,
    depth_curve,
    f1_grid,
    offsets,
    residuals,
)
from dipline.scoring.curves import CURVE_DEPTHS_M

T = TypeVar("T")


ClassPair = tuple[str | None, str | None]
"""A candidate's class and its partner's in the truth. None stands for no partner."""


@dataclass(frozen=True, eq=False)
class DetailsRequest:
    """The live panel at one moment. `signed` is the same comparison as `scored`, within reviewed depths only."""

    scored: ScoredPicks
    tolerance: Tolerance
    floor_m: float
    agreement: Agreement | None
    signed: ScoredPicks

    def rule_text(self, rule: Tolerance) -> str:
        return f"{rule.label} (below the floor)" if rule.is_below(self.floor_m) else rule.label


@dataclass(frozen=True, eq=False)
class ScoreDetails:
    """All but the curves. `signed` has the score under each signed tolerance, or why that cannot be applied."""

    metrics: Metrics
    offsets: Offsets
    residuals: Residuals
    cells: dict[ClassPair, ConfusionCell]
    signed: dict[Tolerance, Metrics | str]


@dataclass(frozen=True, eq=False)
class DetailCurves:
    """The curves, which take longest. Text in place of one says why there is none."""

    by_depth: ScoreCurve | str
    grid: dict[float | None, ScoreCurve] | str
    by_confidence: ScoreCurve | str


def compute_details(request: DetailsRequest, progress: Progress) -> ScoreDetails:
    scored, rule = request.scored, request.tolerance
    candidates, truth = scored.unexcused(rule), scored.truth.planes
    candidate_classes = scored.candidates.picks.class_name[np.isin(scored.candidates.picks.id, candidates.id)]
    truth_classes = scored.truth.picks.class_name
    return ScoreDetails(
        metrics=compute_metrics(candidates, truth, rule, scored.spans_m, stage(progress, 0, 0.5)),
        offsets=offsets(candidates, truth),
        residuals=residuals(candidates, truth, rule, stage(progress, 0.5, 0.6)),
        cells=confusion(candidates, candidate_classes, truth, truth_classes, rule, stage(progress, 0.6, 0.7)),
        signed=_signed_scores(request, stage(progress, 0.7, 1)),
    )


def _signed_scores(request: DetailsRequest, progress: Progress) -> dict[Tolerance, Metrics | str]:
    rules = request.agreement.tolerances if request.agreement else ()
    scores = {}
    for done, rule in enumerate(rules):
        share = stage(progress, done / len(rules), (done + 1) / len(rules))
        scores[rule] = _result_or_problem(partial(request.signed.metrics, rule, share))
    return scores


def compute_curves(request: DetailsRequest, progress: Progress) -> DetailCurves:
    scored, rule, spans_m = request.scored, request.tolerance, request.scored.spans_m
    candidates, truth, thinned = scored.candidates.planes, scored.truth.planes, scored.thinned.planes
    # A coarse log needs wider windows than the presets, or every one would lie under its floor.
    scale = max(1, math.ceil(max(rule.depth_m, request.floor_m) / CURVE_DEPTHS_M[-2]))

    def by_depth() -> ScoreCurve:
        depths_m = _depth_windows(CURVE_DEPTHS_M, scale, rule)
        return depth_curve(candidates, truth, rule, spans_m, depths_m, stage(progress, 0, 0.2), thinned)

    def grid() -> dict[float | None, ScoreCurve]:
        depths_m = _depth_windows(DEPTH_PRESETS_M, scale, rule)
        dips_deg = [*sorted({dip_deg for dip_deg in (*DIP_PRESETS_DEG, rule.dip_deg) if dip_deg}), None]
        curves = f1_grid(candidates, truth, rule, spans_m, depths_m, dips_deg, stage(progress, 0.2, 0.7), thinned)
        return dict(zip(dips_deg, curves, strict=True))

    def by_confidence() -> ScoreCurve | str:
        if (every := scored.predictions) is None:
            return "This needs a model's predictions against picks made without them: a reference or a blind interval."
        confidence, share = every.picks.confidence, stage(progress, 0.7, 1)
        return confidence_curve(every.planes, confidence, truth, rule, spans_m, progress=share, thinned=thinned)

    return DetailCurves(_result_or_problem(by_depth), _result_or_problem(grid), _result_or_problem(by_confidence))


def _depth_windows(presets_m: Sequence[float], scale: int, rule: Tolerance) -> list[float]:
    """The scaled presets and the rule's own window, in order and each once."""
    scaled_m = (preset_m * scale for preset_m in presets_m)
    return sorted([rule.depth_m, *(depth_m for depth_m in scaled_m if abs(depth_m - rule.depth_m) > 1e-9)])


def _result_or_problem(work: Callable[[], T]) -> T | str:
    try:
        return work()
    except DiplineError as error:
        return str(error)
