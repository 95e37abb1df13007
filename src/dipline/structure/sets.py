"""Which fractures belong to which set, and what each set is like."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.orientation import Orientation
from dipline.geometry.planes import pole
from dipline.picks import Picks
from dipline.picks.groupings import FractureSet
from dipline.picks.interpreted_well import InterpretedWell
from dipline.structure.counting import natural_fractures, oriented_depths_m
from dipline.structure.statistics import FisherStatistics, fisher, terzaghi_weights

NO_SET = -1


@dataclass(frozen=True)
class SetStatistics(FisherStatistics):
    """A set's mean plane, scatter and spacing.

    `spacing_m` is measured across the planes, from the `reviewed_count` at reviewed depths. Under two, it is NaN.
    """

    fracture_set: FractureSet
    reviewed_count: int
    spacing_m: float


def set_members(picks: Picks, sets: Sequence[FractureSet]) -> Ints:
    """[picks]: the index of the nearest set whose cone holds each fracture, or NO_SET.

    Give it picks as they lie, with no structural dip removed.
    """
    if not sets:
        return np.full(len(picks), NO_SET)
    return np.where(picks.group == "fracture", nearest_sets(pole(*picks.angles("true")), sets), NO_SET)


def nearest_sets(poles: Floats, sets: Sequence[FractureSet]) -> Ints:
    """[poles]: the index of the nearest set whose cone holds each of `poles` [poles, 3], or NO_SET."""
    nearest, nearest_cosines = np.full(len(poles), NO_SET), np.full(len(poles), -1.0)
    for index, each in enumerate(sets):
        cosines = np.abs(poles @ pole(each.dip_deg, each.azimuth_deg))
        nearer = (cosines >= np.cos(np.radians(each.cone_deg)) - 1e-12) & (cosines > nearest_cosines)
        nearest[nearer], nearest_cosines[nearer] = index, cosines[nearer]
    return nearest


def members_of_set(well: InterpretedWell, set_name: str) -> Bools:
    """Which of the well's picks belong to the set of this name, in any letter case."""
    indices = [index for index, each in enumerate(well.sets) if each.name.casefold() == set_name.casefold()]
    return np.isin(set_members(well.picks, well.sets), indices)


def set_statistics(
    picks: Picks, sets: Sequence[FractureSet], reviewed_m: Floats, orientation: Orientation
) -> list[SetStatistics]:
    """The statistics of each set. Spacing is the reviewed length over the Terzaghi-weighted count of members in it."""
    if not sets:
        return []
    members = set_members(picks, sets)
    weights = terzaghi_weights(picks)
    reviewed = natural_fractures(picks) & intervals.contains(reviewed_m, picks.depth_m)
    # Where true dips are not known no fracture can join a set, so counting that length would widen every spacing.
    length_m = intervals.length_m(intervals.intersect(reviewed_m, oriented_depths_m(orientation)))
    statistics = []
    for index, fracture_set in enumerate(sets):
        in_set = members == index
        mean = fisher(picks.true_dip_deg[in_set], picks.true_azimuth_deg[in_set])
        reviewed_weights = weights[in_set & reviewed]
        count = len(reviewed_weights)
        spacing_m = length_m / float(reviewed_weights.sum()) if count > 1 else np.nan
        statistics.append(
            SetStatistics(**vars(mean), fracture_set=fracture_set, reviewed_count=count, spacing_m=spacing_m)
        )
    return statistics
