"""What a table of structures says of each pick beyond its plane: its set, alpha and beta, and its dip as laid down."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from dipline.geometry.arrays import Bools, Floats, Objects
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import HIGH_SIDE_NEEDS_DEG, BetaFrom, Orientation
from dipline.geometry.sinusoid import wrap_deg
from dipline.picks import Picks
from dipline.picks.groupings import DipZone, FractureSet
from dipline.picks.interpreted_well import InterpretedWell
from dipline.picks.placing import NO_BEARING_FLAG, OTHER_NORTH_FLAG, TWISTED_FLAG
from dipline.structure.sets import set_members
from dipline.structure.zones import NO_ZONE, without_structural_dip, zone_members

USUAL_BETA_FROM: Final = "bottom"


@dataclass(frozen=True, eq=False)
class StructureColumns:
    """One value for each pick, with "" or NaN where there is none.

    `set` is the name of a fracture's set. `alpha_deg` is the angle between the plane and the hole. `beta_deg` runs
    clockwise, looking down the hole, from the line `beta_from` to the trace's deepest point; a vertical hole has none.
    `removed_dip_deg` and `removed_azimuth_deg` are the true plane with its zone's structural dip removed.
    """

    set: Objects
    alpha_deg: Floats
    beta_deg: Floats
    removed_dip_deg: Floats
    removed_azimuth_deg: Floats
    beta_from: BetaFrom


def structure_columns(well: InterpretedWell, beta_from: BetaFrom = USUAL_BETA_FROM) -> StructureColumns:
    """The columns for `well.picks`, in their order."""
    beta_deg = beta_on_own_images(well.picks, well.geometry, well.geometry_by_image, beta_from)
    names, removed_deg = set_names(well.picks, well.sets), with_structure_removed_deg(well.picks, well.zones)
    return StructureColumns(names, alpha_deg(well.picks), beta_deg, *removed_deg, beta_from)


def alpha_deg(picks: Picks) -> Floats:
    """The angle between each plane and the hole."""
    return 90 - picks.apparent_dip_deg


def set_names(picks: Picks, sets: Sequence[FractureSet]) -> Objects:
    """The name of each pick's set, or ""."""
    names = np.array([*(each.name for each in sets), ""], object)  # NO_SET picks the last
    return names[set_members(_from_own_north(picks), sets)]


def with_structure_removed_deg(picks: Picks, zones: Sequence[DipZone]) -> tuple[Floats, Floats]:
    """Each pick's true dip and azimuth once its zone's structural dip is removed. Outside the zones they are NaN."""
    angles = without_structural_dip(_from_own_north(picks), zones).angles("true")
    dip_deg, azimuth_deg = np.where(zone_members(picks.depth_m, zones) == NO_ZONE, np.nan, angles)
    return dip_deg, azimuth_deg


def beta_on_own_images(
    picks: Picks, geometry: LogGeometry, geometry_by_image: Mapping[str, LogGeometry], beta_from: BetaFrom
) -> Floats:
    """Beta of picks that each have the apparent azimuth of their own image. `geometry` serves for any other."""
    beta_deg = np.full(len(picks), np.nan)
    for image in set(picks.image.tolist()):
        on_image = picks.image == image
        orientation = geometry_by_image.get(image, geometry).orientation
        beta_deg[on_image] = _beta_deg(picks.where(on_image), orientation, beta_from)
    return beta_deg


def _from_own_north(picks: Picks) -> Picks:
    """Sets and zones count from the well's own north, so a pick from another north has no true dip for them."""
    return picks.changed(true_dip_deg=np.where(_flagged(picks, OTHER_NORTH_FLAG), np.nan, picks.true_dip_deg))


def _beta_deg(picks: Picks, orientation: Orientation, beta_from: BetaFrom) -> Floats:
    if orientation.oriented_to == "high-side":
        has_line = ~_flagged(picks, NO_BEARING_FLAG, TWISTED_FLAG)
    else:
        has_line = np.isfinite(picks.true_dip_deg) & (orientation.lacks is None)
    inclination_deg, _ = orientation.hole_direction(picks.depth_m)
    is_vertical = np.minimum(inclination_deg, 180 - inclination_deg) < HIGH_SIDE_NEEDS_DEG
    from_top_deg = picks.apparent_azimuth_deg + orientation.zero_from_high_side_deg(picks.depth_m)
    beta_deg = wrap_deg(from_top_deg + 180 if beta_from == "bottom" else from_top_deg)
    return np.where(has_line & ~is_vertical, beta_deg, np.nan)


def _flagged(picks: Picks, *warnings: str) -> Bools:
    """The picks whose flag holds any of these warnings."""
    flags = picks.flag.tolist()
    found = {flag for flag in set(flags) for warning in warnings if warning in flag}
    return np.array([flag in found for flag in flags], bool)
