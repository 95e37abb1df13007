"""Structural dip: zones of it, its removal, and the walkout plot that shows where it changes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.planes import direction, plane_angles, pole, pole_angle_deg
from dipline.picks import Picks
from dipline.picks.classes import CROSS_BED, PickClass, own_names
from dipline.picks.groupings import DipZone
from dipline.structure.statistics import mean_plane

NO_ZONE = -1
OUTDATED_ZONE_DEG = 5.0


def zone_members(depth_m: Floats, zones: Sequence[DipZone]) -> Ints:
    """[depths]: the index of each depth's zone, or NO_ZONE. Where two zones meet, the later one has it."""
    members = np.full(len(depth_m), NO_ZONE)
    for index, zone in enumerate(zones):
        members[(depth_m >= zone.top_m) & (depth_m <= zone.bottom_m)] = index
    return members


def untilted(vectors: Floats, depth_m: Floats, zones: Sequence[DipZone]) -> Floats:
    """[depths, 3]: `vectors` turned about the strike of their zone, by the angle that lays its structural dip flat."""
    # The last row, which NO_ZONE picks, turns nothing.
    planes = np.array([*((zone.dip_deg, zone.azimuth_deg) for zone in zones), (0.0, 0.0)])
    dip_deg, azimuth_deg = planes[zone_members(depth_m, zones)].T
    strike = direction(90.0, azimuth_deg + 90)
    angle = np.radians(dip_deg)[:, None]
    # Rodrigues' rotation formula.
    along = strike * (strike * vectors).sum(-1, keepdims=True)
    return along + (vectors - along) * np.cos(angle) + np.cross(strike, vectors) * np.sin(angle)


def without_structural_dip(picks: Picks, zones: Sequence[DipZone]) -> Picks:
    """The picks with their zone's dip taken out of their true angles, for display. Other picks stay as they are."""
    true_angles = picks.angles("true")
    untilted_angles = plane_angles(untilted(pole(*true_angles), picks.depth_m, zones))
    in_no_zone = zone_members(picks.depth_m, zones) == NO_ZONE
    dip_deg, azimuth_deg = np.where(in_no_zone, true_angles, untilted_angles)
    return picks.changed(true_dip_deg=dip_deg, true_azimuth_deg=azimuth_deg)


def fitted_zone(picks: Picks, top_m: float, bottom_m: float, classes: Sequence[PickClass] = ()) -> DipZone:
    """The zone whose dip is the mean of the structural beds between these depths."""
    beds = structural_beds(picks[(picks.depth_m >= top_m) & (picks.depth_m <= bottom_m)], classes)
    if not len(beds):
        raise DiplineError(
            "These depths hold no accepted or hand-made bed with a true dip to take the zone's dip from."
        )
    return DipZone(top_m, bottom_m, *mean_plane(*beds.angles("true")))


def outdated_zones(picks: Picks, zones: Sequence[DipZone], classes: Sequence[PickClass] = ()) -> list[DipZone]:
    """The zones whose dip is no longer that of their beds, as after more picking or a corrected orientation."""
    beds = structural_beds(picks, classes)
    members = zone_members(beds.depth_m, zones)
    dip_deg, azimuth_deg = beds.angles("true")
    outdated = []
    for index, zone in enumerate(zones):
        in_zone = members == index
        beds_pole = pole(*mean_plane(dip_deg[in_zone], azimuth_deg[in_zone]))
        if pole_angle_deg(beds_pole, pole(zone.dip_deg, zone.azimuth_deg)) > OUTDATED_ZONE_DEG:
            outdated.append(zone)
    return outdated


def structural_beds(picks: Picks, classes: Sequence[PickClass] = ()) -> Picks:
    """Interpreted beds with a true dip. Cross-beds were never level, so they say nothing of structural dip.

    A project's `classes` say what it calls them.
    """
    return picks[structural_bed_rows(picks, classes)]


def structural_bed_rows(picks: Picks, classes: Sequence[PickClass] = ()) -> Ints:
    """The rows of `structural_beds`."""
    cross_bed = own_names(classes).get(CROSS_BED, CROSS_BED)
    beds = picks.interpreted & (picks.group == "bedding") & (picks.class_name != cross_bed)
    return np.flatnonzero(beds & np.isfinite(picks.true_dip_deg))


def with_zone(zones: Sequence[DipZone], new: DipZone) -> tuple[DipZone, ...]:
    """The zones by depth, with the others cut back to make room for a new one."""
    above = [replace(zone, bottom_m=min(zone.bottom_m, new.top_m)) for zone in zones if zone.top_m < new.top_m]
    below = [replace(zone, top_m=max(zone.top_m, new.bottom_m)) for zone in zones if zone.bottom_m > new.bottom_m]
    return (*above, new, *below)


def walkout(azimuth_deg: Floats) -> Floats:
    """[beds + 1, 2] places, east and north, on a walk of one step along each azimuth in turn."""
    azimuth = np.radians(azimuth_deg)
    steps = np.column_stack([np.sin(azimuth), np.cos(azimuth)])
    return np.cumsum(np.vstack([[0.0, 0.0], steps]), axis=0)
