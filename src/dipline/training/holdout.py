"""Which reviewed depths train the model, which choose its threshold, and which test it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, cycle

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picker import Model
from dipline.picker.contract import RowDepths
from dipline.picker.tiles import levels_for
from dipline.training.wells import ReviewedWell

_FEWEST_PICKS, _FAIR_PICKS = 5, 20
_BLOCK_PATCHES = 1.05
_MOST_BLOCKS = 20
_WITH_TEST = ("test", "train", "tune", "train", "train")
_WITHOUT_TEST = ("train", "tune", "train", "train", "train")
_SLIVER_M = 1e-3
_NOWHERE_M = intervals.union()

FOLDS = len(_WITH_TEST)


@dataclass(frozen=True, eq=False)
class Split:
    """One project's reviewed depths, in three parts. `unseen_m` is all that training must not see of its hole."""

    well: ReviewedWell
    train_m: Floats
    tune_m: Floats
    test_m: Floats
    unseen_m: Floats


def split(wells: Sequence[ReviewedWell], start: Model, fold: int = 0) -> list[Split]:
    """The last hole with enough picks is the test, whole. Where none will do, blocks of depth are.

    Blind intervals make the best test. Depths that `start` has learned from serve only for training.
    Where blocks are the test, the FOLDS values of `fold` test each block once.
    """
    _check_depths_agree(wells)
    holes = [_Hole.of(own, start) for own in _by_hole(wells)]
    for tested in reversed(holes):
        for test_m in (tested.blind_m, tested.fresh_m) if len(holes) > 1 else (tested.blind_m,):
            splits = [each for hole in holes for each in _around_test(hole, tested, test_m, alone=len(holes) == 1)]
            train, tune, test = _counts(splits)
            if min(train, test) >= _FAIR_PICKS and tune >= _FEWEST_PICKS:
                return splits
    pattern = _WITH_TEST[-fold:] + _WITH_TEST[:-fold]
    splits = [each for hole in holes for each in hole.in_blocks(pattern, _NOWHERE_M)]
    train, tune, test = _counts(splits)
    if min(train, tune, test) < _FEWEST_PICKS:
        some_were_learned = any(len(well.trained_m(start)) for well in wells)
        learned = " that the starting model has not learned from" if some_were_learned else ""
        raise DiplineError(
            f"Too little has been reviewed. It gives {train} picks to learn from, {tune} to choose the threshold and "
            f"{test} to test on, and each part needs {_FEWEST_PICKS}. Review more, and at least "
            f"{3 * min(hole.block_m for hole in holes):.1f} m of one well{learned}."
        )
    return splits


def split_by_hole(wells: Sequence[ReviewedWell], start: Model) -> list[Split]:
    """A campaign's holes, each held out whole or not at all: about a fifth for the test, and a fifth for the threshold.

    Holes that `start` has learned from only train. Where no hole can be spared for the threshold, blocks choose it.
    """
    _check_depths_agree(wells)
    holes = [_Hole.of(own, start) for own in _by_hole(wells)]
    fresh = [hole for hole in holes if not any(len(well.trained_m(start)) for well in hole.wells)]
    share = max(round(len(holes) / FOLDS), 1)
    # Those with blind intervals make the best test. Otherwise the choice is spread over the campaign.
    spread = [hole for first in range(FOLDS) for hole in fresh[::-1][first::FOLDS]]
    by_merit = sorted(spread, key=lambda hole: not len(hole.blind_m))
    tested = _enough(by_merit, share)
    blind_picks = sum(well.count_in(hole.blind_m) for hole in tested for well in hole.wells)
    for tuning in (_enough(by_merit[len(tested) :], share), []):
        splits = []
        for hole in holes:
            if hole in tested:
                splits += hole.held_out(_NOWHERE_M, hole.blind_m if blind_picks >= _FAIR_PICKS else hole.fresh_m)
            elif hole in tuning:
                splits += hole.held_out(hole.fresh_m, _NOWHERE_M)
            else:
                splits += hole.in_blocks(("train",) if tuning else _WITHOUT_TEST, _NOWHERE_M)
        train, tune, test = _counts(splits)
        if min(train, test) >= _FAIR_PICKS and tune >= _FEWEST_PICKS and (train >= tune or not tuning):
            return splits
    raise DiplineError(
        f"Too little has been reviewed to hold out whole holes. It takes {_FAIR_PICKS} reviewed picks in holes that "
        f"the starting model has not learned from, and {_FAIR_PICKS + _FEWEST_PICKS} in others. Review more, or give "
        "the projects themselves to hold out depths instead."
    )


def _enough(holes: Sequence["_Hole"], count: int) -> list["_Hole"]:
    """The first `count` holes, and as many more as it takes to have a fair number of picks."""
    picks = np.cumsum([sum(well.count_in(hole.fresh_m) for well in hole.wells) for hole in holes])
    return list(holes[: max(count, int(np.searchsorted(picks, _FAIR_PICKS)) + 1)])


@dataclass(frozen=True, eq=False)
class _Hole:
    """`fresh_m` are its reviewed depths that the starting model has not learned from, and `blind_m` part of those."""

    wells: list[ReviewedWell]
    fresh_m: Floats
    blind_m: Floats
    block_m: float

    @classmethod
    def of(cls, wells: list[ReviewedWell], start: Model) -> "_Hole":
        trained_m = intervals.union(*(well.trained_m(start) for well in wells))
        fresh_m = intervals.subtract(intervals.union(*(well.spans_m for well in wells)), trained_m)
        blind_m = intervals.intersect(fresh_m, intervals.union(*(well.blind_m for well in wells)))
        return cls(wells, fresh_m, blind_m, _BLOCK_PATCHES * max(_patch_m(well, start) for well in wells))

    def held_out(self, tune_m: Floats, test_m: Floats) -> list[Split]:
        """Training sees none of the hole."""
        return [_split_of(well, tune_m, test_m, intervals.complement(_NOWHERE_M)) for well in self.wells]

    def in_blocks(self, pattern: tuple[str, ...], test_m: Floats) -> list[Split]:
        """The fresh depths outside `test_m` take the roles in `pattern`, block by block."""
        parts_m = {"train": _NOWHERE_M, "tune": _NOWHERE_M, "test": test_m}
        for block, role in zip(blocks_of(intervals.subtract(self.fresh_m, test_m), self.block_m), cycle(pattern)):
            parts_m[role] = intervals.union(parts_m[role], block)
        unseen_m = intervals.union(parts_m["tune"], parts_m["test"])
        return [_split_of(well, parts_m["tune"], parts_m["test"], unseen_m) for well in self.wells]


def _around_test(hole: _Hole, tested: _Hole, test_m: Floats, alone: bool) -> list[Split]:
    if hole is not tested:
        return hole.in_blocks(_WITHOUT_TEST, _NOWHERE_M)
    if alone:
        return hole.in_blocks(_WITHOUT_TEST, test_m)
    return hole.held_out(_NOWHERE_M, test_m)


def blocks_of(spans_m: Floats, least_m: float) -> list[Floats]:
    """The spans, joined end to end, cut into equal blocks of at least `least_m`."""
    lengths_m = spans_m[:, 1] - spans_m[:, 0]
    count = min(math.floor(lengths_m.sum() / least_m), _MOST_BLOCKS)
    along_m = np.linspace(0, lengths_m.sum(), count + 1)[1:-1]
    span = np.searchsorted(lengths_m.cumsum(), along_m)
    edges_m = [-np.inf, *(spans_m[span, 1] - (lengths_m.cumsum()[span] - along_m)), np.inf]
    return [intervals.intersect(spans_m, intervals.union(edges_m[number : number + 2])) for number in range(count)]


def _check_depths_agree(wells: Sequence[ReviewedWell]) -> None:
    """Rock is held out by depth, so a project that puts the same rows at other depths would train on the test."""
    for first, second in combinations(wells, 2):
        same_image = (first.fingerprint, first.log.name) == (second.fingerprint, second.log.name)
        if same_image and RowDepths.of(first.log.geometry) != RowDepths.of(second.log.geometry):
            raise DiplineError(
                f"{first.project.name} and {second.project.name} put the same log at different depths. "
                "Give both the same top and step, or leave one out."
            )


def _by_hole(wells: Sequence[ReviewedWell]) -> list[list[ReviewedWell]]:
    """Projects of one hole go together, or one would train on the rock on which another tests."""
    holes: list[list[ReviewedWell]] = []
    for well in wells:
        same = [hole for hole in holes if any(other.is_same_hole(well.name, well.fingerprint) for other in hole)]
        holes = [*(hole for hole in holes if hole not in same), [*(other for hole in same for other in hole), well]]
    return holes


def _split_of(well: ReviewedWell, tune_m: Floats, test_m: Floats, unseen_m: Floats) -> Split:
    train, tune, test = (
        spans_m[spans_m[:, 1] - spans_m[:, 0] > _SLIVER_M]
        for spans_m in (intervals.intersect(well.spans_m, m) for m in (intervals.complement(unseen_m), tune_m, test_m))
    )
    return Split(well, train, tune, test, unseen_m)


def _patch_m(well: ReviewedWell, model: Model) -> float:
    finest = levels_for(well.log.geometry, model.description)[0]
    return model.description.rows * finest.rows_per_px * well.log.geometry.step_m


def _counts(splits: list[Split]) -> list[int]:
    parts = ("train_m", "tune_m", "test_m")
    return [sum(each.well.count_in(getattr(each, part)) for each in splits) for part in parts]
