"""Which fractures belong to which set, and what each set is like."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.orientation import Orientation
from dipline.geometry.planes import pole
from dipline.picks import Picks
from dipline.picks.groupings import FractureSet
from dipline.structure.statistics import FisherStatistics, fisher, terzaghi_weights

NO_SET = -1
_ORIENTED_SAMPLES = 2000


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
    dip_deg, azimuth_deg, cone_deg = np.array([(s.dip_deg, s.azimuth_deg, s.cone_deg) for s in sets]).T
    cosines = np.abs(pole(*picks.angles("true")) @ pole(dip_deg, azimuth_deg).T)
    is_fracture = picks.group == "fracture"
    in_cone = (cosines >= np.cos(np.radians(cone_deg)) - 1e-12) & is_fracture[:, None]
    nearest = np.where(in_cone, cosines, -1).argmax(1)
    return np.where(in_cone.any(1), nearest, NO_SET)


def set_statistics(
    picks: Picks, sets: Sequence[FractureSet], reviewed_m: Floats, orientation: Orientation
) -> list[SetStatistics]:
    """The statistics of each set. Spacing is the reviewed length over the Terzaghi-weighted count of members in it."""
    if not sets:
        return []
    members = set_members(picks, sets)
    weights = terzaghi_weights(picks)
    reviewed = picks.interpreted & intervals.contains(reviewed_m, picks.depth_m)
    length_m = _oriented_length_m(reviewed_m, orientation)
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


def _oriented_length_m(spans_m: Floats, orientation: Orientation) -> float:
    """The length of the spans in which true dips are known, estimated from evenly spread depths.

    Elsewhere no fracture can join a set, so counting that length would widen every spacing.
    """
    if not len(spans_m):
        return 0.0
    summed_lengths_m = np.cumsum(spans_m[:, 1] - spans_m[:, 0])
    total_m = summed_lengths_m[-1]
    along_m = (np.arange(_ORIENTED_SAMPLES) + 0.5) * total_m / _ORIENTED_SAMPLES
    span = np.searchsorted(summed_lengths_m, along_m)
    depth_m = spans_m[span, 1] - summed_lengths_m[span] + along_m
    flat_deg = np.zeros(_ORIENTED_SAMPLES)
    dip_deg, _ = orientation.to_true(depth_m, flat_deg, flat_deg)
    return float(total_m * np.isfinite(dip_deg).mean())
