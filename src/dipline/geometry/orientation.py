"""Between apparent dip, seen from the hole, and true dip."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dipline.geometry.arrays import Floats, Objects
from dipline.geometry.planes import direction, plane_angles, pole, pole_angle_deg
from dipline.geometry.survey import North, Survey

OrientedTo = Literal["north", "high-side"]
NorthRule = Literal["projected", "turned-back"]

# Up to this inclination the two meanings of "north" differ by under half a degree.
_NORTH_RULES_AGREE_DEG = 10.0
_HIGH_SIDE_NEEDS_DEG = 1.0
# This close to a level north-south line, half a degree of survey error turns projected north by six.
_PROJECTED_NORTH_NEEDS_DEG = 5.0


@dataclass(frozen=True)
class Orientation:
    """What azimuth 0 of an image points to, and where the hole goes. None means that nobody has said.

    `declination_deg` is the angle east from the survey's north to the image's. Magnetic north needs one.
    `north_rule` says what north means across a deviated hole: projected onto the plane across the hole,
    or high side turned back by the hole's azimuth.
    """

    oriented_to: OrientedTo | None = None
    north: North = "true"
    declination_deg: float | None = None
    north_rule: NorthRule | None = None
    survey: Survey | None = None
    vertical: bool = False

    @property
    def lacks(self) -> str | None:
        """What must still be said before there are true dips, or None."""
        if self.oriented_to is None:
            return "whether the image is oriented to north or to high side"
        if self.survey is None and not self.vertical:
            return "a survey, or that the hole is vertical"
        if self.oriented_to == "high-side" and self.vertical:
            return "a survey, since high side means nothing in a vertical hole"
        if self.oriented_to == "north" and self.north == "magnetic" and self.declination_deg is None:
            return "the magnetic declination"
        return None

    def hole_direction(self, depth_m: Floats) -> tuple[Floats, Floats]:
        """Inclination and azimuth of the hole, NaN where they are unknown."""
        if self.survey is not None and not self.vertical:
            return self.survey.at(depth_m)
        angle_deg = np.full(np.shape(depth_m), 0.0 if self.vertical else np.nan)
        return angle_deg, angle_deg

    def tvd_m(self, depth_m: Floats) -> Floats:
        """True vertical depth below measured depth 0, NaN where it cannot be known."""
        if self.survey is not None and not self.vertical:
            return self.survey.tvd_m(depth_m)
        return np.where(self.vertical, depth_m, np.nan)

    def to_true(self, depth_m: Floats, dip_deg: Floats, azimuth_deg: Floats) -> tuple[Floats, Floats]:
        """True dip and azimuth, NaN where they cannot be known."""
        return plane_angles(np.einsum("...i,...ij->...j", pole(dip_deg, azimuth_deg), self._axes(depth_m)))

    def to_apparent(self, depth_m: Floats, dip_deg: Floats, azimuth_deg: Floats) -> tuple[Floats, Floats]:
        return plane_angles(np.einsum("...j,...ij->...i", pole(dip_deg, azimuth_deg), self._axes(depth_m)))

    def cautions(self, depth_m: Floats) -> Objects:
        """Per depth, why a true dip is missing or doubtful although the log is oriented; else ""."""
        caution = np.full(np.shape(depth_m), "", object)
        if self.lacks is None:
            inclination_deg, azimuth_deg = self.hole_direction(depth_m)
            caution[np.isnan(inclination_deg)] = "beyond the survey"
            if self.oriented_to == "high-side":
                caution[inclination_deg < _HIGH_SIDE_NEEDS_DEG] = "high side in near-vertical hole"
            elif self.north_rule is None:
                caution[inclination_deg > _NORTH_RULES_AGREE_DEG] = "north rule needed in deviated hole"
            elif self.north_rule == "projected":
                north = direction(90.0, self.declination_deg or 0.0)
                off_north_deg = pole_angle_deg(direction(inclination_deg, azimuth_deg), north)
                caution[off_north_deg < _PROJECTED_NORTH_NEEDS_DEG] = "projected north in a hole along north"
        return caution

    def _axes(self, depth_m: Floats) -> Floats:
        """[..., 3, 3]: the image's azimuth 0, its azimuth 90 and the way down the hole, as rows."""
        if self.lacks is not None:
            return np.full((*np.shape(depth_m), 3, 3), np.nan)
        inclination_deg, hole_azimuth_deg = self.hole_direction(depth_m)
        along = direction(inclination_deg, hole_azimuth_deg)
        high = direction(inclination_deg + 90, hole_azimuth_deg)
        right = np.cross(along, high)
        if self.oriented_to == "high-side":
            return np.stack([high, right, along], -2)
        declination_deg = self.declination_deg or 0.0
        if self.north_rule == "projected":
            north = direction(90.0, declination_deg)
            from_high = np.arctan2(right @ north, high @ north)
        else:
            from_high = np.radians(declination_deg - hole_azimuth_deg)
        if self.north_rule is None:
            from_high = np.where(inclination_deg > _NORTH_RULES_AGREE_DEG, np.nan, from_high)
        zero = np.cos(from_high)[..., None] * high + np.sin(from_high)[..., None] * right
        return np.stack([zero, np.cross(along, zero), along], -2)
