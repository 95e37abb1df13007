"""Comparing the old model with the new one on held-out depths, through the whole picker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picker import KEEP_FROM, Model, pick
from dipline.picks import Picks
from dipline.progress import Progress, stage
from dipline.scoring import DEFAULT_RULES, Metrics, Planes, Tolerance, compute_metrics, count
from dipline.scoring.curves import THRESHOLDS
from dipline.scoring.thinned import without_thinned
from dipline.training.holdout import Split
from dipline.training.wells import ReviewedWell

Basis = Literal["blind", "adopted reference", "assisted"]
Part = Literal["tune_m", "test_m"]

_WELL_SPACING_M = 1e5  # wells are laid end to end, this far apart, to be scored as one
_UNCHANGED = Tolerance(1e-4, 0.01, 0.1)


@dataclass(frozen=True, eq=False)
class PredictionSet:
    """A model's predictions at every confidence, and what they are scored against."""

    predictions: Picks
    picks: Planes
    thinned: Planes
    spans_m: Floats
    tolerance: Tolerance

    def candidates(self, threshold: float) -> Planes:
        """The predictions at this threshold, less those on a thinned bed, which count neither way."""
        found = Planes.of(self.predictions, "apparent", self.predictions.confidence >= threshold)
        return without_thinned(found, self.picks, self.thinned, self.tolerance)

    def f1(self, threshold: float) -> float:
        return count(self.candidates(threshold), self.picks, self.tolerance).f1 or 0.0

    def best_threshold(self) -> float:
        """The threshold with the best F1, smoothed because few picks make a ragged curve. A tie goes towards 0.5."""
        f1 = [self.f1(threshold) for threshold in THRESHOLDS]
        smoothed = np.convolve(np.pad(f1, 1, "edge"), [1, 2, 1], "valid").round(9)
        best = [threshold for threshold, value in zip(THRESHOLDS, smoothed, strict=True) if value == smoothed.max()]
        return min(best, key=lambda threshold: abs(threshold - 0.5))

    def reading(self, threshold: float) -> Metrics:
        return compute_metrics(self.candidates(threshold), self.picks, self.tolerance, self.spans_m)


@dataclass(frozen=True)
class ModelScore:
    """One model's score on the test depths, at one threshold."""

    title: str
    threshold: float
    reading: Metrics


@dataclass(frozen=True)
class ModelComparison:
    """The old and the new model's scores on the test depths.

    `retuned` is the old model at a threshold chosen as the new one's was: what the slider alone would give.
    `chosen` is the index of the new model that was tested.
    """

    tolerance: Tolerance
    signed: bool
    basis: Basis
    chosen: int
    old: ModelScore
    retuned: ModelScore
    new: ModelScore

    @property
    def new_wins(self) -> bool:
        """Whether the new model's F1 is above both the old model's and its own chance level."""
        new, old = self.new.reading, self.old.reading
        return (new.counts.f1 or 0.0) > max(old.counts.f1 or 0.0, new.chance_f1 or 0.0)


def compare_models(splits: Sequence[Split], old: Model, new: Sequence[Model], progress: Progress) -> ModelComparison:
    """Choose one of the new models on the threshold depths, and score it beside the old one on the test depths.

    The new models come in order of preference.
    """
    signed = _signed_tolerance(splits)
    tolerance = signed or DEFAULT_RULES[-1]
    basis = basis_of(splits)
    runs = len(new) + 3
    stages = (stage(progress, run / runs, (run + 1) / runs) for run in range(runs))

    old_tune = _predict(splits, "tune_m", old, tolerance, False, next(stages))
    new_tunes = [_predict(splits, "tune_m", model, tolerance, False, next(stages)) for model in new]
    chosen = choose_model(new_tunes)
    old_test = _predict(splits, "test_m", old, tolerance, basis == "blind", next(stages))
    new_test = _predict(splits, "test_m", new[chosen], tolerance, basis == "blind", next(stages))
    return ModelComparison(
        tolerance,
        signed is not None,
        basis,
        chosen,
        old=_score("Old model", old_test, old.threshold),
        retuned=_score("Old model, threshold chosen again", old_test, old_tune.best_threshold()),
        new=_score("New model", new_test, new_tunes[chosen].best_threshold()),
    )


def _score(title: str, predictions: PredictionSet, threshold: float) -> ModelScore:
    return ModelScore(title, threshold, predictions.reading(threshold))


def _signed_tolerance(splits: Sequence[Split]) -> Tolerance | None:
    """The tolerance signed in a project that is tested on, or else in the last project that has one."""
    signed = [split for split in splits if split.well.signed]
    tested = [split for split in signed if len(split.test_m)]
    return (tested or signed)[-1].well.signed if signed else None


def choose_model(prediction_sets: Sequence[PredictionSet]) -> int:
    """The index of the first set whose best F1 is within a standard error of the best of all."""
    f1 = np.array([each.f1(each.best_threshold()) for each in prediction_sets])
    pick_count = max(len(prediction_sets[0].picks), 1)
    standard_error = np.sqrt(f1.max() * (1 - f1.max()) / pick_count)
    return int((f1 >= f1.max() - standard_error).argmax())


def _predict(
    splits: Sequence[Split], part: Part, model: Model, tolerance: Tolerance, blind: bool, progress: Progress
) -> PredictionSet:
    """Run the picker on one part of every split."""
    spans = [
        (number * _WELL_SPACING_M, split.well, span_m)
        for number, split in enumerate(splits)
        for span_m in getattr(split, part)
    ]
    predictions, picks, thinned = [], [], []
    for done, (offset_m, well, span_m) in enumerate(spans):
        own_progress = stage(progress, done / len(spans), (done + 1) / len(spans))
        found = pick(well.log, model, threshold=KEEP_FROM, from_m=span_m[0], to_m=span_m[1], progress=own_progress)
        predictions.append(_shifted(found, span_m, offset_m))
        picks.append(_shifted(well.blind_picks if blind else well.picks, span_m, offset_m))
        thinned.append(_shifted(well.blind_thinned if blind else well.thinned, span_m, offset_m))
    return PredictionSet(
        Picks.join(predictions),
        Planes.of(Picks.join(picks), "apparent"),
        Planes.of(Picks.join(thinned), "apparent"),
        intervals.union(*(span_m + offset_m for offset_m, _, span_m in spans)),
        tolerance,
    )


def _shifted(picks: Picks, span_m: Floats, offset_m: float) -> Picks:
    """The picks within a span, moved down by an offset."""
    top_m, bottom_m = span_m
    within = picks[(picks.depth_m >= top_m) & (picks.depth_m <= bottom_m)]
    return within.changed(depth_m=within.depth_m + offset_m)


def basis_of(splits: Sequence[Split]) -> Basis:
    """How the test picks were made. They are "assisted" if any were made with proposals on show."""
    tested = [each for each in splits if len(each.test_m)]
    if all(intervals.length_m(intervals.subtract(each.test_m, each.well.blind_m)) < 1e-6 for each in tested):
        return "blind"
    return "adopted reference" if all(_is_adopted(each.well, each.test_m) for each in tested) else "assisted"


def _is_adopted(well: ReviewedWell, spans_m: Floats) -> bool:
    """Whether the interpretation there is one of the project's references, pick for pick."""
    mine = Planes.of(well.picks, "apparent").within(spans_m)
    tables = (Planes.of(table, "apparent").within(spans_m) for table in well.references)
    return any(len(theirs) == len(mine) == count(mine, theirs, _UNCHANGED).tp for theirs in tables)
