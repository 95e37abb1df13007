"""Picking the wells, and holding the scores to the requirements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from dipline.gate.error_context import naming
from dipline.gate.file import Gate, Requirement
from dipline.gate.wells import GateWell
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picker import Model, pick
from dipline.picks import Picks
from dipline.progress import Progress, no_progress, stage
from dipline.scoring import Metrics, Score, Tolerance, score
from dipline.scoring.tolerance import ROUNDING


@dataclass(frozen=True)
class RequirementCheck:
    """A figure and the least that it may be. `old_f1` is set where that follows from the old model's score."""

    name: str
    value: float | None
    least: float | None
    old_f1: float | None = None

    @property
    def passed(self) -> bool:
        """What is undefined never passes."""
        return self.value is not None and self.least is not None and self.value >= self.least - ROUNDING


@dataclass(frozen=True, eq=False)
class WellResult:
    """One well's scores under each of the gate's rules, and the checks of its score under the first."""

    well: GateWell
    score: Score
    old_score: Score | None
    checks: tuple[RequirementCheck, ...]

    @property
    def passed(self) -> bool:
        return bool(self.checks) and all(check.passed for check in self.checks)

    def old_metrics(self, rule_index: int) -> Metrics | None:
        """The old model's score under one of the gate's rules, if there is an old model."""
        return None if self.old_score is None else self.old_score.rules[rule_index]


@dataclass(frozen=True, eq=False)
class GateResult:
    """How a model did on every well of a gate."""

    gate: Gate
    model: Model
    old_model: Model | None
    wells: tuple[WellResult, ...]

    @property
    def passed(self) -> bool:
        return all(well.passed for well in self.wells)


def judge(
    gate: Gate,
    wells: Sequence[GateWell],
    model: Model,
    old_model: Model | None = None,
    progress: Progress = no_progress,
) -> GateResult:
    """Pick each well with the model, and with the old one if it is given, and check the well's requirements."""
    model_count = 1 if old_model is None else 2
    stages = _stages(progress, np.repeat([intervals.length_m(well.spans_m) for well in wells], model_count))
    results = []
    for well in wells:
        with naming(well.entry.name):
            new = _score(well, model, gate.rules, next(stages))
            old = None if old_model is None else _score(well, old_model, gate.rules, next(stages))
        requirements = well.entry.requirements
        checks = [_check(requirement, new.rules[0]) for requirement in requirements]
        if old is not None:
            checks += _checks_against_old(requirements, gate.margin, new.rules[0], old.rules[0])
        results.append(WellResult(well, new, old, tuple(checks)))
    return GateResult(gate, model, old_model, tuple(results))


def _check(requirement: Requirement, metrics: Metrics) -> RequirementCheck:
    metrics = _of_group(metrics, requirement.group)
    value = metrics.lift if requirement.figure == "lift" else getattr(metrics.counts, requirement.figure)
    return RequirementCheck(f"{requirement.group} {requirement.figure}".strip(), value, requirement.least)


def _checks_against_old(
    requirements: Sequence[Requirement], margin: float, new: Metrics, old: Metrics
) -> Iterator[RequirementCheck]:
    """F1 is compared for all picks, and in each group that has a requirement."""
    for group in dict.fromkeys(["", *(requirement.group for requirement in requirements)]):
        f1 = _of_group(new, group).counts.f1
        old_f1 = _of_group(old, group).counts.f1
        least = None if old_f1 is None else old_f1 - margin
        yield RequirementCheck(f"{group} f1 against the old model".strip(), f1, least, old_f1)


def _of_group(metrics: Metrics, group: str) -> Metrics:
    return metrics.by_group[group] if group else metrics


def _stages(progress: Progress, lengths_m: Floats) -> Iterator[Progress]:
    """A share of the progress for each length of hole."""
    edges = np.append(0, np.cumsum(lengths_m)) / lengths_m.sum()
    for start, end in pairwise(edges):
        yield stage(progress, start, end)


def _score(well: GateWell, model: Model, rules: Sequence[Tolerance], progress: Progress) -> Score:
    stages = _stages(progress, np.diff(well.spans_m).ravel())
    by_span = [
        pick(well.log, model, from_m=top_m, to_m=bottom_m, progress=next(stages))
        for top_m, bottom_m in well.spans_m.tolist()
    ]
    predictions = Picks.join(by_span)
    predictions = predictions.changed(id=np.arange(len(predictions)))
    reference = Picks.join([well.picks, well.thinned])
    # A log and its reference are scored as `dipline score` scores two tables, with no other limit than from and to.
    spans_m = None if well.kind == "reference" else well.spans_m
    entry = well.entry
    return score(
        predictions, reference, rules, angles=entry.angles, from_m=entry.from_m, to_m=entry.to_m, spans=spans_m
    )
