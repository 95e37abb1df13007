"""Comparing the old model with the new one on held-out depths, through the whole picker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picker import KEEP_FROM, Model, pick
from dipline.picks import Origin, Picks
from dipline.progress import Progress, stage
from dipline.scoring import DEFAULT_RULES, Metrics, Planes, Tolerance, compute_metrics, count
from dipline.scoring.curves import THRESHOLDS
from dipline.scoring.thinned import without_thinned
from dipline.training.holdout import Split
from dipline.training.wells import ReviewedWell

Basis = Literal["blind", "adopted reference", "assisted"]
Part = Literal["tune_m", "test_m"]

_WELL_SPACING_M = 1e5  # wells are laid end to end, this far apart, to be scored as one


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

    old_tune = _predict(splits, "tune_m", old, tolerance, next(stages))
    new_tunes = [_predict(splits, "tune_m", model, tolerance, next(stages)) for model in new]
    chosen = choose_model(new_tunes)
    old_test = _predict(splits, "test_m", old, tolerance, next(stages))
    new_test = _predict(splits, "test_m", new[chosen], tolerance, next(stages))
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
    splits: Sequence[Split], part: Part, model: Model, tolerance: Tolerance, progress: Progress
) -> PredictionSet:
    """Run the picker on one part of every split."""
    spans = [(number, span_m) for number, split in enumerate(splits) for span_m in getattr(split, part)]
    predictions: list[list[Picks]] = [[] for _ in splits]
    for done, (number, (top_m, bottom_m)) in enumerate(spans):
        own_progress = stage(progress, done / len(spans), (done + 1) / len(spans))
        log = splits[number].well.log
        found = pick(log, model, threshold=KEEP_FROM, from_m=top_m, to_m=bottom_m, progress=own_progress)
        predictions[number].append(found)
    wells = [
        (split.well, getattr(split, part), Picks.join(own)) for split, own in zip(splits, predictions, strict=True)
    ]
    return prediction_set(wells, tolerance)


def prediction_set(wells: Sequence[tuple[ReviewedWell, Floats, Picks]], tolerance: Tolerance) -> PredictionSet:
    """What counts, given some depths of each well and a model's predictions there."""
    predictions, truth, thinned, spans_m = [], [], [], []
    for number, (well, wanted_m, found) in enumerate(wells):
        offset_m, scored_m = number * _WELL_SPACING_M, intervals.intersect(well.scored_m, wanted_m)
        predictions.append(_shifted(found, scored_m, offset_m))
        truth.append(_shifted(well.truth[well.truth.interpreted], scored_m, offset_m))
        thinned.append(_shifted(well.truth[~well.truth.interpreted], scored_m, offset_m))
        spans_m.append(scored_m + offset_m)
    truth_planes, thinned_planes = (Planes.of(Picks.join(tables), "apparent") for tables in (truth, thinned))
    return PredictionSet(Picks.join(predictions), truth_planes, thinned_planes, intervals.union(*spans_m), tolerance)


def _shifted(picks: Picks, spans_m: Floats, offset_m: float) -> Picks:
    """The picks within some depths, moved down by an offset."""
    within = picks[intervals.contains(spans_m, picks.depth_m)]
    return within.changed(depth_m=within.depth_m + offset_m)


def basis_of(splits: Sequence[Split]) -> Basis:
    """How the test picks were made. They are "assisted" if any were made with proposals on show."""
    if all(_lies_within(each.test_m, each.well.blind_m) for each in splits):
        return "blind"
    return "adopted reference" if all(_is_adopted(each.well, each.test_m) for each in splits) else "assisted"


def _is_adopted(well: ReviewedWell, spans_m: Floats) -> bool:
    """Whether these depths were adopted from a reference, and no pick there has been added or moved since."""
    picks = well.picks[intervals.contains(spans_m, well.picks.depth_m)]
    return _lies_within(spans_m, well.adopted_m) and bool((picks.origin == Origin.ADOPTED).all())


def _lies_within(spans_m: Floats, others_m: Floats) -> bool:
    return intervals.length_m(intervals.subtract(spans_m, others_m)) < intervals.SLIVER_M
