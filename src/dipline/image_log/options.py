"""What the user says about a log."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from dipline.geometry.log_geometry import DepthUnit
from dipline.geometry.orientation import NorthRule, OrientedTo
from dipline.geometry.survey import North, Survey
from dipline.image_log.log import HighIs

NegativeDepths = Literal["below", "above"]


@dataclass(frozen=True)
class LogOptions:
    """Each value overrides the file's, except a depth unit that the file states. None leaves it to the file.

    A given diameter also sets aside the caliper. `inclination_deg` and `hole_azimuth_deg` describe a straight hole.
    `well`, `columns`, `null_value` and `negative_depths` say how to parse the file, so `scan_log` needs them too.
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
    inclination_deg: float | None = None
    hole_azimuth_deg: float | None = None
    well: str | None = None
    columns: Mapping[str, str] | None = None
    null_value: float | None = None
    negative_depths: NegativeDepths | None = None
