"""What the user says about a log."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from dipline.geometry.log_geometry import DepthUnit
from dipline.geometry.orientation import NorthRule, OrientedTo
from dipline.geometry.survey import North, Survey
from dipline.image_log.log import HighIs

NegativeDepths = Literal["below", "above"]
PaintedGaps = Literal["white", "black", "none"]

# The three ways to say where the hole goes. Each excludes the others.
_HOLE_DIRECTIONS = (("survey",), ("vertical",), ("inclination_deg", "hole_azimuth_deg", "hole_north"))


@dataclass(frozen=True)
class LogOptions:
    """Each value overrides the file's, except a depth unit that the file states. None leaves it to the file.

    A given diameter also sets aside the caliper. `inclination_deg` and `hole_azimuth_deg` describe a straight hole,
    and `hole_north` is the north that its azimuth counts from.
    `well`, `columns`, `null_value`, `negative_depths` and `painted_gaps` say how to parse the file, for `scan_log`.
    Each field is described for users in `option_table.LOG_OPTIONS`.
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
    painted_gaps: PaintedGaps | None = None
    hole_north: North | None = None

    def corrected(self, **changes: Any) -> "LogOptions":
        """These options with others laid over them. A new way to give the hole's direction replaces the old way."""
        replaced = [way for way in _HOLE_DIRECTIONS if all(changes.get(name) is None for name in way)]
        if len(replaced) < len(_HOLE_DIRECTIONS):
            changes = {name: None for way in replaced for name in way} | changes
        return replace(self, **changes)
