"""What the user says about a log."""

from dataclasses import dataclass

from dipline.geometry.log_geometry import DepthUnit
from dipline.geometry.orientation import North, NorthRule, OrientedTo
from dipline.geometry.survey import Survey
from dipline.image_log.log import HighIs


@dataclass(frozen=True)
class LogOptions:
    """Each value overrides the file's, except a depth unit that the file states. None leaves it to the file.

    A given diameter also sets aside the caliper.
    """

    image: str | None = None
    depth_unit: DepthUnit | None = None
    top_m: float | None = None
    step_m: float | None = None
    diameter_m: float | None = None
    investigation_m: float | None = None
    resolution_m: float | None = None
    high_is: HighIs | None = None
    oriented_to: OrientedTo | None = None
    north: North | None = None
    north_rule: NorthRule | None = None
    declination_deg: float | None = None
    azimuth_offset_deg: float | None = None
    anticlockwise: bool | None = None
    survey: Survey | None = None
    vertical: bool | None = None
