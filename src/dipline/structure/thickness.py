"""True stratigraphic thickness: how far the hole passes through the beds, measured across them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import Orientation
from dipline.geometry.planes import direction, pole, pole_angle_deg
from dipline.picks import Picks
from dipline.picks.interpreted_well import InterpretedWell
from dipline.structure.zones import structural_bed_rows, zone_members

BED_REACH_M = 30.0
"""How far along the hole a bed's dip is taken to hold, if no other bed is nearer."""
STRAY_DEG = 30.0
"""How far a bed lies off both its neighbours before it is doubted."""
_CURVED_STEP_M = 1.0


@dataclass(frozen=True, eq=False)
class BedCrossings:
    """Short steps along the hole within some spans, each with one dip of bedding and one direction of the hole.

    `thickness_m` is positive where the hole cuts down section, negative where it cuts up, and NaN where either the
    bedding or the hole's direction is not known. The beds are taken to be the right way up.
    """

    top_m: Floats
    bottom_m: Floats
    thickness_m: Floats
    dip_deg: Floats
    azimuth_deg: Floats

    @classmethod
    def of(cls, well: InterpretedWell, spans_m: Floats, cuts_m: ArrayLike = ()) -> Self:
        """The steps that fill `spans_m`. None of them crosses a depth in `cuts_m`.

        Bedding is that of the nearest structural bed within reach, or else that of the dip zone.
        """
        picks, orientation = well.picks, well.geometry.orientation
        beds = structural_bed_rows(picks, well.classes)
        bed_m = picks.depth_m[beds]
        halfway_m = (bed_m[:-1] + bed_m[1:]) / 2
        reached_m = intervals.union(bed_m[:, None] + np.array([-BED_REACH_M, BED_REACH_M]))
        zone_ends_m = [end_m for zone in well.zones for end_m in (zone.top_m, zone.bottom_m)]
        stations_m = _turning_depths_m(orientation, spans_m)
        edges_m = np.unique(np.r_[spans_m.ravel(), cuts_m, halfway_m, reached_m.ravel(), zone_ends_m, stations_m])
        middle_m = (edges_m[:-1] + edges_m[1:]) / 2
        kept = intervals.contains_sorted(spans_m, middle_m) & (np.diff(edges_m) > intervals.SLIVER_M)
        top_m, bottom_m, middle_m = edges_m[:-1][kept], edges_m[1:][kept], middle_m[kept]

        # The last row, which NO_ZONE picks, is not known.
        zone_planes = np.array([*((zone.dip_deg, zone.azimuth_deg) for zone in well.zones), (np.nan, np.nan)])
        dip_deg, azimuth_deg = zone_planes[zone_members(middle_m, well.zones)].T
        near_a_bed = intervals.contains_sorted(reached_m, middle_m)
        nearest = beds[halfway_m.searchsorted(middle_m[near_a_bed])]
        dip_deg[near_a_bed], azimuth_deg[near_a_bed] = picks.true_dip_deg[nearest], picks.true_azimuth_deg[nearest]
        across_beds = (direction(*orientation.hole_direction(middle_m)) * pole(dip_deg, azimuth_deg)).sum(-1)
        return cls(top_m, bottom_m, (bottom_m - top_m) * across_beds, dip_deg, azimuth_deg)

    @property
    def down_section_m(self) -> Floats:
        """[spans, (top_m, bottom_m)]: the depths at which the hole cuts down section."""
        return intervals.union(np.column_stack([self.top_m, self.bottom_m])[self.thickness_m >= 0])

    @property
    def up_section_m(self) -> Floats:
        return intervals.union(np.column_stack([self.top_m, self.bottom_m])[self.thickness_m < 0])

    @property
    def middle_m(self) -> Floats:
        return (self.top_m + self.bottom_m) / 2


def stray_beds(beds: Picks, steps: BedCrossings) -> list[tuple[float, float]]:
    """The depth of each bed that lies far off the two beside it, which agree, and the thickness that follows it.

    The nearest bed sets the thickness, so one fracture that is classed as a bed can add metres.
    """
    poles = pole(beds.true_dip_deg, beds.true_azimuth_deg)
    above, own, below = poles[:-2], poles[1:-1], poles[2:]
    is_off = np.minimum(pole_angle_deg(own, above), pole_angle_deg(own, below)) > STRAY_DEG
    rows = 1 + np.flatnonzero(is_off & (pole_angle_deg(above, below) < STRAY_DEG / 2))
    nearest = ((beds.depth_m[:-1] + beds.depth_m[1:]) / 2).searchsorted(steps.middle_m)
    thickness_m = np.bincount(nearest, np.abs(np.nan_to_num(steps.thickness_m)), len(beds))
    return list(zip(beds.depth_m[rows].tolist(), thickness_m[rows].tolist(), strict=True))


def _turning_depths_m(orientation: Orientation, spans_m: Floats) -> Floats:
    """Depths between which the hole is as good as straight. They are the same whichever spans hold them."""
    survey = orientation.survey
    if survey is None or survey.is_straight or not len(spans_m):
        return np.empty(0)
    top_m, bottom_m = max(spans_m[0, 0], survey.depth_m[0]), min(spans_m[-1, 1], survey.depth_m[-1])
    return np.arange(np.floor(top_m), bottom_m + _CURVED_STEP_M, _CURVED_STEP_M)
