"""Which reviewed depths teach the model, which choose its threshold, and which test it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picker import Model
from dipline.picker.tiles import levels_for
from dipline.training.wells import ReviewedWell

FEWEST_PICKS = 5
"""In each of the three parts."""

_FAIR_TEST_PICKS = 20
_BLOCK_PATCHES = 1.05
_MOST_BLOCKS = 20
_WITH_TEST = ("test", "train", "tune", "train", "train")
_WITHOUT_TEST = ("train", "tune", "train", "train", "train")
_SLIVER_M = 1e-3


@dataclass(frozen=True, eq=False)
class Split:
    """One project's reviewed depths, in three parts. `unseen_m` is all that training must not see of its hole."""

    well: ReviewedWell
    train_m: Floats
    tune_m: Floats
    test_m: Floats
    unseen_m: Floats


def split(wells: Sequence[ReviewedWell], start: Model) -> list[Split]:
    """The last hole with enough picks is the test, whole. With one hole, its blind intervals or some blocks are.

    Depths that `start` has learned from can only teach.
    """
    holes = _holes(wells)
    fresh_m = [intervals.subtract(_reviewed_m(hole), _trained_m(hole, start)) for hole in holes]
    test_m = _test_depths(holes, fresh_m)
    pattern = _WITHOUT_TEST if any(len(spans_m) for spans_m in test_m) else _WITH_TEST
    splits = []
    for hole, fresh, test in zip(holes, fresh_m, test_m, strict=True):
        if len(holes) > 1 and len(test):
            splits += [
                _split_of(well, intervals.union(), test, intervals.complement(intervals.union())) for well in hole
            ]
            continue
        blocks = blocks_of(intervals.subtract(fresh, test), max(_block_m(well, start) for well in hole))
        roles = [pattern[number % len(pattern)] for number in range(len(blocks))]
        tune, in_blocks = (
            intervals.union(*(block for block, role in zip(blocks, roles, strict=True) if role == wanted))
            for wanted in ("tune", "test")
        )
        splits += [
            _split_of(well, tune, intervals.union(test, in_blocks), intervals.union(tune, test, in_blocks))
            for well in hole
        ]
    _check_enough(splits, start)
    return splits


def blocks_of(spans_m: Floats, least_m: float) -> list[Floats]:
    """The spans, joined end to end, cut into equal blocks of at least `least_m`."""
    lengths_m = spans_m[:, 1] - spans_m[:, 0]
    count = min(math.floor(lengths_m.sum() / least_m), _MOST_BLOCKS)
    along_m = np.linspace(0, lengths_m.sum(), count + 1)[1:-1]
    span = np.searchsorted(lengths_m.cumsum(), along_m)
    edges_m = [-np.inf, *(spans_m[span, 1] - (lengths_m.cumsum()[span] - along_m)), np.inf]
    return [intervals.intersect(spans_m, intervals.union(edges_m[number : number + 2])) for number in range(count)]


def _holes(wells: Sequence[ReviewedWell]) -> list[list[ReviewedWell]]:
    """Projects of one hole go together, or one would teach the rock on which another tests."""
    holes: list[list[ReviewedWell]] = []
    for well in wells:
        same = [hole for hole in holes if any(other.is_same_hole(well.name, well.fingerprint) for other in hole)]
        holes = [*(hole for hole in holes if hole not in same), [*(other for hole in same for other in hole), well]]
    return holes


def _test_depths(holes: list[list[ReviewedWell]], fresh_m: list[Floats]) -> list[Floats]:
    """For each hole. All are empty if no hole, nor its blind part, has the picks for a fair test."""
    tests_m = [intervals.union() for _ in holes]
    for number, hole in reversed(list(enumerate(holes))):
        blind_m = intervals.intersect(fresh_m[number], intervals.union(*(well.blind_m for well in hole)))
        for spans_m in (blind_m, fresh_m[number]) if len(holes) > 1 else (blind_m,):
            reviewed = sum(well.count_in(_reviewed_m(each)) for each in holes for well in each)
            held = sum(well.count_in(spans_m if len(holes) == 1 else _reviewed_m(hole)) for well in hole)
            if sum(well.count_in(spans_m) for well in hole) >= _FAIR_TEST_PICKS and reviewed - held >= _FAIR_TEST_PICKS:
                tests_m[number] = spans_m
                return tests_m
    return tests_m


def _split_of(well: ReviewedWell, tune_m: Floats, test_m: Floats, unseen_m: Floats) -> Split:
    train, tune, test = (
        spans_m[spans_m[:, 1] - spans_m[:, 0] > _SLIVER_M]
        for spans_m in (intervals.intersect(well.spans_m, m) for m in (intervals.complement(unseen_m), tune_m, test_m))
    )
    return Split(well, train, tune, test, unseen_m)


def _reviewed_m(hole: list[ReviewedWell]) -> Floats:
    return intervals.union(*(well.spans_m for well in hole))


def _trained_m(hole: list[ReviewedWell], model: Model) -> Floats:
    return intervals.union(*(well.trained_m(model) for well in hole))


def _block_m(well: ReviewedWell, model: Model) -> float:
    finest = levels_for(well.log.geometry, model.description)[0]
    return _BLOCK_PATCHES * model.description.rows * finest.rows_per_px * well.log.geometry.step_m


def _check_enough(splits: list[Split], start: Model) -> None:
    train, tune, test = (
        sum(each.well.count_in(getattr(each, part)) for each in splits) for part in ("train_m", "tune_m", "test_m")
    )
    if min(train, tune, test) < FEWEST_PICKS:
        shortest_m = 3 * min(_block_m(each.well, start) for each in splits)
        learned = " that the starting model has not learned from" * any(len(e.well.trained_m(start)) for e in splits)
        raise DiplineError(
            f"Too little has been reviewed. It gives {train} picks to learn from, {tune} to choose the threshold and "
            f"{test} to test on, and each part needs {FEWEST_PICKS}. Review more, and at least {shortest_m:.1f} m "
            f"of one well{learned}."
        )
