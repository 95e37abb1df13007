"""Between apparent dip, seen from the hole, and true dip."""

from dataclasses import dataclass
from typing import Final, Literal

import numpy as np

from dipline.geometry.arrays import Bools, Floats, Objects
from dipline.geometry.planes import tilted
from dipline.geometry.sinusoid import wrap_deg
from dipline.geometry.survey import North, Survey

OrientedTo = Literal["north", "high-side"]
NorthRule = Literal["projected", "turned-back"]
BetaFrom = Literal["top", "bottom"]
"""The line along the hole from which beta counts: its high side, or its low side."""
HoleDirection = tuple[Floats, Floats]
"""The inclination and the azimuth of the hole at some depths."""
AzimuthNorth = Literal["true", "grid", "magnetic", "as logged"]

AS_LOGGED: Final = "as logged"
PROJECTED_FLAG = "survey projected"

# Up to this inclination the two meanings of "north" differ by under half a degree.
_NORTH_RULES_AGREE_DEG = 10.0
HIGH_SIDE_NEEDS_DEG = 1.0
# This close to a level north-south line, half a degree of survey error turns projected north by six.
_PROJECTED_NORTH_NEEDS_DEG = 5.0


def north_name(north: str | None) -> str:
    """A north as it is called in a sentence: "grid north", or "north as logged" where it is not known."""
    return "north as logged" if north in (None, AS_LOGGED) else f"{north} north"


def north_label(north: AzimuthNorth | None) -> str:
    """A north as it is called where there is little room, such as on a track's scale."""
    return {"true": "True N", "grid": "Grid N", "magnetic": "Mag N"}.get(north or AS_LOGGED, "Logged N")


@dataclass(frozen=True)
class Orientation:
    """What azimuth 0 of an image points to, and where the hole goes. None means that nobody has said.

    `north` is the north that the log counts from. `declination_deg` is how far east of true north that lies, or east
    of grid north if the survey counts from grid north. `declination_from` overrules that, for a file's own declination.
    Where only the survey is magnetic, the declination is that of the survey. It never turns a high-side image.
    `north_rule` says what north means across a deviated hole: projected onto the plane across the hole,
    or high side turned back by the hole's azimuth.
    """

    oriented_to: OrientedTo | None = None
    north: North | None = None
    declination_deg: float | None = None
    north_rule: NorthRule | None = None
    survey: Survey | None = None
    vertical: bool = False
    declination_from: North | None = None

    @property
    def lacks(self) -> str | None:
        """What must still be said before there are true dips, or None."""
        if self.oriented_to is None:
            return "whether the image is oriented to north or to high side"
        if self.survey is None and not self.vertical:
            return "a survey, or that the hole is vertical"
        if self.oriented_to == "high-side" and self.vertical:
            return "a survey, since high side means nothing in a vertical hole"
        if self.declination_deg is None and self._only_one_is_magnetic:
            return "the magnetic declination"
        return None

    @property
    def true_azimuth_north(self) -> AzimuthNorth:
        """The north that true azimuths count from, or "as logged" where that is not known.

        >>> Orientation("north", "magnetic", vertical=True).true_azimuth_north
        'magnetic'
        >>> Orientation("north", "magnetic", 12.0, vertical=True).true_azimuth_north
        'true'
        """
        if self.oriented_to != "north":
            return self._survey_north or AS_LOGGED
        if self.declination_deg is None or self._only_the_survey_is_magnetic:
            return self.north or AS_LOGGED
        if self.declination_from is not None:
            return self.declination_from
        if self._survey_north == "grid":
            return "grid" if self.north != "grid" or self.declination_deg == 0 else AS_LOGGED
        if self.north == "true" and self.declination_deg != 0:
            return AS_LOGGED  # turned away from true north, to a north that nothing names
        return "true"

    def hole_direction(self, depth_m: Floats) -> HoleDirection:
        """Inclination and azimuth of the hole, NaN where they are unknown."""
        if self.survey is None or self.vertical:
            angle_deg = np.full(np.shape(depth_m), 0.0 if self.vertical else np.nan)
            return angle_deg, angle_deg
        inclination_deg, azimuth_deg = self.survey.at(depth_m)
        if self.oriented_to == "north" and self.survey.north == "magnetic" and self.declination_deg:
            azimuth_deg = wrap_deg(azimuth_deg + self.declination_deg)
        return inclination_deg, azimuth_deg

    def tvd_m(self, depth_m: Floats) -> Floats:
        """True vertical depth below measured depth 0, NaN where it cannot be known."""
        if self.survey is not None and not self.vertical:
            return self.survey.tvd_m(depth_m)
        return np.where(self.vertical, depth_m, np.nan)

    def to_true(
        self, depth_m: Floats, dip_deg: Floats, azimuth_deg: Floats, hole: HoleDirection | None = None
    ) -> tuple[Floats, Floats]:
        """True dip and azimuth, NaN where they cannot be known. `hole` saves finding `hole_direction` again."""
        inclination_deg, hole_azimuth_deg = hole or self.hole_direction(depth_m)
        from_high_side_deg = azimuth_deg + self._known_zero_deg(inclination_deg, hole_azimuth_deg)
        true_dip_deg, from_hole_azimuth_deg = tilted(dip_deg, from_high_side_deg, inclination_deg)
        return true_dip_deg, wrap_deg(from_hole_azimuth_deg + hole_azimuth_deg)

    def to_apparent(self, depth_m: Floats, dip_deg: Floats, azimuth_deg: Floats) -> tuple[Floats, Floats]:
        """Apparent dip and azimuth of true planes, NaN where they cannot be known."""
        inclination_deg, hole_azimuth_deg = self.hole_direction(depth_m)
        apparent_dip_deg, from_high_side_deg = tilted(dip_deg, azimuth_deg - hole_azimuth_deg, -inclination_deg)
        zero_deg = self._known_zero_deg(inclination_deg, hole_azimuth_deg)
        return np.where(np.isnan(zero_deg), np.nan, apparent_dip_deg), wrap_deg(from_high_side_deg - zero_deg)

    def zero_from_high_side_deg(self, depth_m: Floats) -> Floats:
        """Where the image's azimuth 0 lies at each depth, clockwise from high side. It serves to compare two images.

        It is never unknown: beyond a survey the end stations hold, and without one the hole is taken as vertical.
        """
        if self.oriented_to != "north":
            return np.zeros(np.shape(depth_m))
        if self.survey is not None:
            depth_m = np.clip(depth_m, self.survey.depth_m[0], self.survey.depth_m[-1])
        inclination_deg, hole_azimuth_deg = np.nan_to_num(self.hole_direction(depth_m))
        return self._north_from_high_side_deg(inclination_deg, hole_azimuth_deg)

    def cautions(self, depth_m: Floats, hole: HoleDirection | None = None) -> Objects:
        """Per depth, why a true dip is missing or doubtful although the log is oriented; else "".

        Several reasons are joined by "; ", and one that leaves the dip missing comes first.
        """
        cautions = np.full(np.shape(depth_m), "", object)
        if self.lacks is None:
            for reason, applies in self._reasons_for_caution(depth_m, hole or self.hole_direction(depth_m)).items():
                cautions[applies] = [f"{other}; {reason}" if other else reason for other in cautions[applies]]
        return cautions

    def needs_north_rule(self, depth_m: Floats) -> Bools:
        """Where the hole leans so far that there is no true dip until a north rule is given."""
        undecided = self.oriented_to == "north" and self.north_rule is None
        return undecided & (self.hole_direction(depth_m)[0] > _NORTH_RULES_AGREE_DEG)

    def _reasons_for_caution(self, depth_m: Floats, hole: HoleDirection) -> dict[str, Bools]:
        inclination_deg, azimuth_deg = hole
        deviated = inclination_deg > _NORTH_RULES_AGREE_DEG
        reasons = {"beyond the survey": np.isnan(inclination_deg)}
        if self.oriented_to == "high-side":
            reasons["high side in near-vertical hole"] = inclination_deg < HIGH_SIDE_NEEDS_DEG
        elif self.north_rule is None:
            reasons["north rule needed in deviated hole"] = deviated
        elif self.north_rule == "projected":
            along_north = np.sin(np.radians(inclination_deg)) * np.cos(np.radians(azimuth_deg - self._image_turn_deg))
            near_north = np.abs(along_north) > np.cos(np.radians(_PROJECTED_NORTH_NEEDS_DEG))
            reasons["projected north in a hole along north"] = near_north
        if {self.true_azimuth_north, self._survey_north} == {"true", "grid"}:
            reasons["grid and true north mixed"] = deviated
        if self.survey is not None and not self.vertical:
            reasons[PROJECTED_FLAG] = self.survey.is_projected(depth_m)
        return reasons

    @property
    def _survey_north(self) -> North | None:
        return None if self.survey is None or self.vertical else self.survey.north

    @property
    def _only_the_survey_is_magnetic(self) -> bool:
        return self._survey_north == "magnetic" and self.north in ("true", "grid")

    @property
    def _only_one_is_magnetic(self) -> bool:
        """Whether the image and a leaning hole count from norths that a declination must bring together."""
        if self.oriented_to != "north" or self.vertical or self.survey is None or not self.survey.inclination_deg.any():
            return False
        only_the_image = self.north == "magnetic" and self.survey.north != "magnetic"
        return only_the_image or self._only_the_survey_is_magnetic

    @property
    def _image_turn_deg(self) -> float:
        """The azimuth of the image's north, counted from `true_azimuth_north`."""
        if self.declination_deg is None or self._only_the_survey_is_magnetic:
            return 0.0
        return self.declination_deg

    def _north_from_high_side_deg(self, inclination_deg: Floats, hole_azimuth_deg: Floats) -> Floats:
        if self.north_rule != "projected":
            return self._image_turn_deg - hole_azimuth_deg
        to_north = np.radians(self._image_turn_deg - hole_azimuth_deg)
        toward_high_side = np.cos(np.radians(inclination_deg)) * np.cos(to_north)
        return np.degrees(np.arctan2(np.sin(to_north), toward_high_side))

    def _known_zero_deg(self, inclination_deg: Floats, hole_azimuth_deg: Floats) -> Floats:
        """Where the image's azimuth 0 lies, clockwise from high side. NaN where that is not known well enough."""
        if self.lacks is not None:
            return np.full(np.shape(inclination_deg), np.nan)
        if self.oriented_to == "high-side":
            return np.zeros(np.shape(inclination_deg))
        zero_deg = self._north_from_high_side_deg(inclination_deg, hole_azimuth_deg)
        return (
            np.where(inclination_deg > _NORTH_RULES_AGREE_DEG, np.nan, zero_deg)
            if self.north_rule is None
            else zero_deg
        )
