"""Old model against new, on held-out depths, through the whole picker."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picker import KEEP_FROM, Model, pick
from dipline.picks import Picks
from dipline.progress import Progress, stage
from dipline.scoring import DEFAULT_RULES, Planes, Reading, Tolerance, count, read
from dipline.scoring.curves import THRESHOLDS
from dipline.scoring.thinned import without_thinned
from dipline.training.holdout import Split
from dipline.training.wells import ReviewedWell

Basis = Literal["blind", "adopted reference", "assisted"]
Part = Literal["tune_m", "test_m"]

_APART_M = 1e5  # wells are laid end to end, this far apart, to be scored as one
_UNCHANGED = Tolerance(1e-4, 0.01, 0.1)


@dataclass(frozen=True, eq=False)
class Marking:
    """A model's predictions at every confidence, and what they are scored against."""

    predictions: Picks
    picks: Planes
    thinned: Planes
    spans_m: Floats
    tolerance: Tolerance

    def candidates(self, threshold: float) -> Planes:
        """Without those that found a thinned bed, which count neither for nor against the model."""
        found = Planes.of(self.predictions, "apparent", self.predictions.confidence >= threshold)
        return without_thinned(found, self.picks, self.thinned, self.tolerance)

    def f1(self, threshold: float) -> float:
        return count(self.candidates(threshold), self.picks, self.tolerance).f1 or 0.0

    def best_threshold(self) -> float:
        """By F1 averaged with its neighbours', since few picks make a ragged curve. A tie goes towards a half."""
        f1 = [self.f1(each) for each in THRESHOLDS]
        smooth = np.convolve(np.pad(f1, 1, "edge"), [1, 2, 1], "valid").round(9)
        return max(zip(smooth, THRESHOLDS, strict=True), key=lambda each: (each[0], -abs(each[1] - 0.5)))[1]

    def reading(self, threshold: float) -> Reading:
        return read(self.candidates(threshold), self.picks, self.tolerance, self.spans_m)


@dataclass(frozen=True)
class Entry:
    title: str
    threshold: float
    reading: Reading


@dataclass(frozen=True)
class Trial:
    """`retuned` is the old model at a threshold chosen as the new one's was. It shows what the slider alone would give.

    `chosen` says which of the new models was tested.
    """

    tolerance: Tolerance
    signed: bool
    basis: Basis
    chosen: int
    old: Entry
    retuned: Entry
    new: Entry

    @property
    def new_wins(self) -> bool:
        """A higher F1 that only more picks and luck could explain is no win."""
        new, old = self.new.reading, self.old.reading
        return (new.counts.f1 or 0.0) > max(old.counts.f1 or 0.0, new.chance_f1 or 0.0)


def hold_trial(splits: Sequence[Split], old: Model, new: Sequence[Model], progress: Progress) -> Trial:
    """Of the new models, which come in order of preference, the threshold depths choose one to be tested.

    The tolerance is the one signed in the project that is tested on, or else in the last that has one.
    """
    by_priority = sorted(splits, key=lambda each: len(each.test_m) > 0)
    signed = next((each.well.signed for each in reversed(by_priority) if each.well.signed), None)
    tolerance, basis = signed or DEFAULT_RULES[-1], basis_of(splits)
    stages = (stage(progress, *shares) for shares in pairwise(np.linspace(0, 1, len(new) + 4).tolist()))
    old_tune, *new_tunes = (mark(splits, "tune_m", model, tolerance, False, next(stages)) for model in (old, *new))
    chosen = choose(new_tunes)
    old_test, new_test = (
        mark(splits, "test_m", model, tolerance, basis == "blind", next(stages)) for model in (old, new[chosen])
    )
    entries = (
        Entry(title, threshold, marking.reading(threshold))
        for title, marking, threshold in (
            ("Old model", old_test, old.threshold),
            ("Old model, threshold chosen again", old_test, old_tune.best_threshold()),
            ("New model", new_test, new_tunes[chosen].best_threshold()),
        )
    )
    return Trial(tolerance, signed is not None, basis, chosen, *entries)


def choose(markings: Sequence[Marking]) -> int:
    """The first whose best F1 is within a standard error of the best of all. Few picks often favour one by luck."""
    f1 = np.array([each.f1(each.best_threshold()) for each in markings])
    error = np.sqrt(f1.max() * (1 - f1.max()) / max(len(markings[0].picks), 1))
    return int((f1 >= f1.max() - error).argmax())


def mark(
    splits: Sequence[Split], part: Part, model: Model, tolerance: Tolerance, blind: bool, progress: Progress
) -> Marking:
    spans = [
        (number * _APART_M, each.well, span_m) for number, each in enumerate(splits) for span_m in getattr(each, part)
    ]
    predictions: list[Picks] = []
    picks: list[Picks] = []
    thinned: list[Picks] = []
    for done, (offset_m, well, (top_m, bottom_m)) in enumerate(spans):
        own = stage(progress, done / len(spans), (done + 1) / len(spans))
        found = pick(well.log, model, threshold=KEEP_FROM, from_m=top_m, to_m=bottom_m, progress=own)
        truth = (well.blind_picks, well.blind_thinned) if blind else (well.picks, well.thinned)
        for tables, table in zip((predictions, picks, thinned), (found, *truth), strict=True):
            within = table[(table.depth_m >= top_m) & (table.depth_m <= bottom_m)]
            tables.append(within.changed(depth_m=within.depth_m + offset_m))
    spans_m = intervals.union(*(span_m + offset_m for offset_m, _, span_m in spans))
    planes = (Planes.of(Picks.join(tables), "apparent") for tables in (picks, thinned))
    return Marking(Picks.join(predictions), next(planes), next(planes), spans_m, tolerance)


def basis_of(splits: Sequence[Split]) -> Basis:
    """Picks made with proposals on show flatter the model that proposed them. Any such test depth makes it assisted."""
    tested = [each for each in splits if len(each.test_m)]
    if all(intervals.length_m(intervals.subtract(each.test_m, each.well.blind_m)) < 1e-6 for each in tested):
        return "blind"
    return "adopted reference" if all(_is_adopted(each.well, each.test_m) for each in tested) else "assisted"


def _is_adopted(well: ReviewedWell, spans_m: Floats) -> bool:
    """Whether the interpretation there is one of the project's references, pick for pick."""
    mine = Planes.of(well.picks, "apparent").within(spans_m)
    tables = (Planes.of(table, "apparent").within(spans_m) for table in well.references)
    return any(len(theirs) == len(mine) == count(mine, theirs, _UNCHANGED).tp for theirs in tables)
