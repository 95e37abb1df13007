"""What the window shows, worked out off the UI thread."""

from collections.abc import Callable
from dataclasses import dataclass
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


@dataclass(frozen=True, eq=False)
class Question:
    """The live panel at one moment. `signed_sides` count the interpretation only where it is finished."""

    sides: ScoredPicks
    tolerance: Tolerance
    floor_m: float
    agreement: Agreement | None
    signed_sides: ScoredPicks

    def rule_text(self, rule: Tolerance) -> str:
        return rule.label + " (below the floor)" * rule.is_below(self.floor_m)


@dataclass(frozen=True, eq=False)
class Findings:
    """Text in place of a signed reading says why that rule cannot be applied."""

    reading: Metrics
    offsets: Offsets
    residuals: Residuals
    cells: dict[tuple[str | None, str | None], ConfusionCell]
    signed: dict[Tolerance, Metrics | str]


@dataclass(frozen=True, eq=False)
class Curves:
    """The slow part. Text in place of a curve says why there is none."""

    by_depth: ScoreCurve | str
    grid: dict[float | None, ScoreCurve] | str
    by_confidence: ScoreCurve | str


def find(question: Question, progress: Progress) -> Findings:
    sides, rule, signed = question.sides, question.tolerance, question.signed_sides
    candidates, references = sides.unexcused(rule), sides.truth.planes
    counted = np.isin(sides.candidates.picks.id, candidates.id)
    classes = sides.candidates.picks.class_name[counted], sides.truth.picks.class_name
    signed_rules = question.agreement.tolerances if question.agreement else ()

    def read_signed(done: int) -> Metrics | str:
        part = stage(stage(progress, 0.7, 1), done / len(signed_rules), (done + 1) / len(signed_rules))
        own = signed_rules[done]
        return _or_why(lambda: compute_metrics(signed.unexcused(own), signed.truth.planes, own, signed.spans_m, part))

    return Findings(
        compute_metrics(candidates, references, rule, sides.spans_m, stage(progress, 0, 0.5)),
        offsets(candidates, references),
        residuals(candidates, references, rule, stage(progress, 0.5, 0.6)),
        confusion(candidates, classes[0], references, classes[1], rule, stage(progress, 0.6, 0.7)),
        {signed_rule: read_signed(done) for done, signed_rule in enumerate(signed_rules)},
    )


def trace_curves(question: Question, progress: Progress) -> Curves:
    sides, rule = question.sides, question.tolerance
    given = sides.candidates.planes, sides.truth.planes, rule, sides.spans_m
    thinned = sides.thinned.planes
    # A coarse log needs wider windows than the presets, or every one would lie under its floor.
    scale = max(1, -int(-max(rule.depth_m, question.floor_m) // CURVE_DEPTHS_M[-2]))
    depths_m = _with([depth_m * scale for depth_m in CURVE_DEPTHS_M], rule.depth_m)
    columns_m = _with([depth_m * scale for depth_m in DEPTH_PRESETS_M], rule.depth_m)
    dips_deg = [*sorted({dip_deg for dip_deg in (*DIP_PRESETS_DEG, rule.dip_deg) if dip_deg}), None]

    def grid() -> dict[float | None, ScoreCurve]:
        return dict(
            zip(dips_deg, f1_grid(*given, columns_m, dips_deg, stage(progress, 0.2, 0.7), thinned), strict=True)
        )

    def by_confidence() -> ScoreCurve | str:
        if (every := sides.predictions) is None:
            return "This needs a model's predictions against picks made without them: a reference or a blind interval."
        return confidence_curve(
            every.planes, every.picks.confidence, *given[1:], progress=stage(progress, 0.7, 1), thinned=thinned
        )

    by_depth = _or_why(lambda: depth_curve(*given, depths_m, stage(progress, 0, 0.2), thinned))
    return Curves(by_depth, _or_why(grid), _or_why(by_confidence))


def _with(depths_m: list[float], own_m: float) -> list[float]:
    return sorted([own_m, *(depth_m for depth_m in depths_m if abs(depth_m - own_m) > 1e-9)])


def _or_why(work: Callable[[], T]) -> T | str:
    try:
        return work()
    except DiplineError as error:
        return str(error)
