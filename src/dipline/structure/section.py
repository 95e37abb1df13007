"""A vertical section that follows the hole: its path, the beds' dips in that section, and which way it cuts them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import PROJECTION_M

HIGH_ANGLE_DEG = 30.0
"""A hole that leans this far from the vertical has a section worth drawing."""
_SAMPLES = 1000


@dataclass(frozen=True, eq=False)
class SectionPath:
    """The hole at evenly spaced measured depths. `along_m` is the horizontal distance that it has run from the first.

    `vertical_m` is true vertical depth if `is_tied`, and else counts from the first depth.
    """

    depth_m: Floats
    along_m: Floats
    vertical_m: Floats
    inclination_deg: Floats
    azimuth_deg: Floats
    is_tied: bool

    @classmethod
    def of(cls, orientation: Orientation, top_m: float, bottom_m: float) -> Self | None:
        """The path between two depths as far as the survey reaches, or None if it reaches none of them."""
        survey = orientation.survey
        if survey is None or orientation.vertical:
            return None
        if not survey.is_straight:
            top_m = max(top_m, survey.depth_m[0] - PROJECTION_M)
            bottom_m = min(bottom_m, survey.depth_m[-1] + PROJECTION_M)
        if bottom_m - top_m < intervals.SLIVER_M:
            return None
        depth_m = np.linspace(top_m, bottom_m, _SAMPLES + 1)
        north_m, east_m, down_m = survey.offsets_m(depth_m, top_m).T
        along_m = np.append(0.0, np.hypot(np.diff(north_m), np.diff(east_m)).cumsum())
        end_tvds_m = survey.tvd_m(depth_m[[0, -1]])
        is_tied = bool(np.isfinite(end_tvds_m).all())
        vertical_m = down_m + end_tvds_m[0] if is_tied else down_m
        return cls(depth_m, along_m, vertical_m, *orientation.hole_direction(depth_m), is_tied)

    @property
    def is_high_angle(self) -> bool:
        return bool(self.inclination_deg.max() >= HIGH_ANGLE_DEG)

    def places_m(self, depth_m: Floats) -> Floats:
        """[depths, (along_m, vertical_m)]."""
        return np.column_stack([np.interp(depth_m, self.depth_m, each) for each in (self.along_m, self.vertical_m)])


def section_slopes(dip_deg: Floats, azimuth_deg: Floats, hole_azimuth_deg: Floats) -> Floats:
    """How far planes fall for each metre toward the hole's azimuth: the tangents of their dips in the section.

    >>> section_slopes(np.array([45.0, 45.0]), np.array([60.0, 180.0]), np.zeros(2)).round(3).tolist()
    [0.5, -1.0]
    """
    return np.tan(np.radians(dip_deg)) * np.cos(np.radians(azimuth_deg - hole_azimuth_deg))
