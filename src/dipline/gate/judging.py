"""Picking the wells, and holding the scores to the requirements."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dipline.gate.file import Gate, Requirement
from dipline.gate.section import naming
from dipline.gate.wells import GateWell
from dipline.geometry import intervals
from dipline.picker import Model, pick
from dipline.picks import Picks, Status
from dipline.progress import Progress, no_progress, stage
from dipline.scoring import Counts, Metrics, Score, Tolerance, score
from dipline.scoring.tolerance import ROUNDING


@dataclass(frozen=True)
class Check:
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
class Result:
    """The scores hold a reading for each of the gate's rules. Only the first is judged."""

    well: GateWell
    score: Score
    old_score: Score | None
    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        return bool(self.checks) and all(check.passed for check in self.checks)

    def old_reading(self, place: int) -> Metrics | None:
        return None if self.old_score is None else self.old_score.rules[place]


@dataclass(frozen=True, eq=False)
class Verdict:
    gate: Gate
    model: Model
    old_model: Model | None
    results: tuple[Result, ...]

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)


def judge(
    gate: Gate,
    wells: Sequence[GateWell],
    model: Model,
    old_model: Model | None = None,
    progress: Progress = no_progress,
) -> Verdict:
    models = [model] if old_model is None else [model, old_model]
    lengths_m = np.repeat([intervals.length_m(well.spans_m) for well in wells], len(models))
    edges = np.append(0, np.cumsum(lengths_m)) / lengths_m.sum()
    stages = (stage(progress, *edges[done : done + 2]) for done in range(len(lengths_m)))
    results = []
    for well in wells:
        with naming(well.entry.name):
            new, *old = [_score(well, each, gate.rules, next(stages)) for each in models]
        checks = _checks(well.entry.requirements, gate.margin, new.rules[0], old[0].rules[0] if old else None)
        results.append(Result(well, new, old[0] if old else None, checks))
    return Verdict(gate, model, old_model, tuple(results))


def _checks(needs: Sequence[Requirement], margin: float, reading: Metrics, old: Metrics | None) -> tuple[Check, ...]:
    """Against an old model, F1 is compared overall and in each group that has a requirement."""
    made = [
        Check(f"{need.group} {need.figure}".strip(), figure(_part(reading, need.group), need.figure), need.least)
        for need in needs
    ]
    if old is not None:
        for group in dict.fromkeys(["", *(need.group for need in needs)]):
            f1, old_f1 = (_part(each, group).counts.f1 for each in (reading, old))
            least = None if old_f1 is None else old_f1 - margin
            made.append(Check(f"{group} f1 against the old model".strip(), f1, least, old_f1))
    return tuple(made)


def figure(reading: Metrics, name: str) -> float | None:
    """Lift is F1 less its chance level."""
    if name != "lift":
        return getattr(reading.counts, name)
    return None if reading.counts.f1 is None or reading.chance_f1 is None else reading.counts.f1 - reading.chance_f1


def total(readings: Sequence[Metrics]) -> Metrics:
    """Summed counts. A well's chance level weighs as its picks do in F1; errors and intervals are not pooled."""
    counts = Counts(*(sum(getattr(each.counts, name) for each in readings) for name in ("tp", "fp", "fn")))
    picked = [each for each in readings if each.counts.f1 is not None]
    chances = [each.chance_f1 for each in picked if each.chance_f1 is not None]
    weights = [2 * each.counts.tp + each.counts.fp + each.counts.fn for each in picked]
    chance_f1 = float(np.average(chances, weights=weights)) if 0 < len(chances) == len(picked) else None
    by_group = {group: total([each.by_group[group] for each in readings]) for group in readings[0].by_group}
    return Metrics(readings[0].tolerance, counts, chance_f1, None, None, None, None, None, None, None, by_group)


def _part(reading: Metrics, group: str) -> Metrics:
    return reading.by_group[group] if group else reading


def _score(well: GateWell, model: Model, rules: Sequence[Tolerance], progress: Progress) -> Score:
    edges = np.append(0, np.cumsum(np.diff(well.spans_m))) / intervals.length_m(well.spans_m)
    predictions = Picks.join(
        [
            pick(well.log, model, from_m=top_m, to_m=bottom_m, progress=stage(progress, *edges[done : done + 2]))
            for done, (top_m, bottom_m) in enumerate(well.spans_m.tolist())
        ]
    )
    predictions, theirs = (
        predictions.changed(id=np.arange(len(predictions))),
        Picks.join([well.picks, well.thinned.changed(status=Status.THINNED)]),
    )
    entry, spans_m = well.entry, None if well.kind == "reference" else well.spans_m
    return score(predictions, theirs, rules, angles=entry.angles, from_m=entry.from_m, to_m=entry.to_m, spans=spans_m)
