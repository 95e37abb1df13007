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
    """`spacing_m` is measured across the planes, from `reviewed_count` of them. Under two, it is NaN."""

    fracture_set: FractureSet
    reviewed_count: int
    spacing_m: float


def set_members(picks: Picks, sets: Sequence[FractureSet]) -> Ints:
    """Each pick's place in `sets`, or NO_SET. Give it picks as they lie, with no structural dip removed."""
    if not sets:
        return np.full(len(picks), NO_SET)
    dip_deg, azimuth_deg, cone_deg = np.array([(s.dip_deg, s.azimuth_deg, s.cone_deg) for s in sets]).T
    nearness = np.abs(pole(*picks.angles("true")) @ pole(dip_deg, azimuth_deg).T)
    inside = (nearness >= np.cos(np.radians(cone_deg)) - 1e-12) & (picks.group == "fracture")[:, None]
    return np.where(inside.any(1), np.where(inside, nearness, -1).argmax(1), NO_SET)


def set_statistics(
    picks: Picks, sets: Sequence[FractureSet], reviewed_m: Floats, orientation: Orientation
) -> list[SetStatistics]:
    """One for each set. Spacing is reviewed length over the Terzaghi-weighted count of interpreted members in it."""
    if not sets:
        return []
    members, weights = set_members(picks, sets), terzaghi_weights(picks)
    reviewed = picks.interpreted & intervals.contains(reviewed_m, picks.depth_m)
    length_m = _oriented_length_m(reviewed_m, orientation)
    found = []
    for index, fracture_set in enumerate(sets):
        own = members == index
        counted = weights[own & reviewed]
        found.append(
            SetStatistics(
                **vars(fisher(picks.true_dip_deg[own], picks.true_azimuth_deg[own])),
                fracture_set=fracture_set,
                reviewed_count=len(counted),
                spacing_m=length_m / float(counted.sum()) if len(counted) > 1 else np.nan,
            )
        )
    return found


def _oriented_length_m(spans_m: Floats, orientation: Orientation) -> float:
    """Where true dips are unknown no fracture can join a set, so that length would widen every spacing."""
    if not len(spans_m):
        return 0.0
    ends_m = np.cumsum(spans_m[:, 1] - spans_m[:, 0])
    along_m = (np.arange(_ORIENTED_SAMPLES) + 0.5) * ends_m[-1] / _ORIENTED_SAMPLES
    span = np.searchsorted(ends_m, along_m)
    flat_deg = np.zeros(_ORIENTED_SAMPLES)
    dip_deg, _ = orientation.to_true(spans_m[span, 1] - ends_m[span] + along_m, flat_deg, flat_deg)
    return float(ends_m[-1] * np.isfinite(dip_deg).mean())
