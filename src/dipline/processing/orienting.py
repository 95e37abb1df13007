"""Steps that turn an image round the hole: by a bearing curve, or between north and high side."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from dipline.errors import DiplineError, MissingInformationError
from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import AS_LOGGED, NorthRule, Orientation, OrientedTo
from dipline.geometry.pixel_moves import CurveTurn, Turn, ZeroTurn
from dipline.image_log import Curve
from dipline.option_names import option
from dipline.processing.lazy_image import LazyImage, RowBlock
from dipline.processing.parameters import parameter
from dipline.processing.resampling import rolled
from dipline.processing.step import Step, StepInputs
from dipline.units import degrees_per, format_length

_ZEROS = {"north": "North", "high-side": "High side"}
_ZERO_OF_CURVE = {"RB": "high-side", "P1NO": "north", "P1AZ": "north"}
# Pad 1's azimuth is a horizontal bearing. Up to this inclination it is within half a degree of one round the hole.
_HORIZONTAL_BEARING_SERVES_DEG = 10.0
_LONGEST_BRIDGE_M = 1.0
# Across a longer turn between two readings, it is anyone's guess which way the tool went.
_WIDEST_BRIDGE_DEG = 90.0
# The project stores the bearing, so it is thinned to the readings that are needed to draw it this well.
_BEARING_GRAIN_DEG = 0.25


@dataclass(frozen=True, kw_only=True)
class OrientByBearing(Step):
    """Turn each row by the bearing that was logged with it, so that the image counts from north or high side."""

    name = "orient"
    title = "Orient by a bearing curve"

    curve: str = parameter("curve", "Bearing", "the curve that says where the image's azimuth 0 points")
    to: OrientedTo = parameter("choice", "Counts from", "what the bearing counts from", choices=_ZEROS)
    offset_deg: float = parameter(
        "angle", "Offset", "an angle to add to the bearing", default=0.0, plausible=(-360, 360)
    )
    reverse: bool = parameter("switch", "The bearing runs anticlockwise", "negate the bearing", default=False)
    unit: Literal["deg", "rad"] | None = parameter(
        "choice", "Unit", "the curve's unit, if it has none", default=None, choices={"deg": "Degrees", "rad": "Radians"}
    )
    again: bool = parameter(
        "switch", "The image is not oriented yet, though it says so", "orient it whatever it says", default=False
    )

    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        # A bearing from another run would be that of another tool, so only the image's own curves will do.
        geometry, curve = image.geometry, image.curve(self.curve)
        self._check_suits(image, curve)
        measured = np.isfinite(curve.values)
        depth_m, bearing_deg = curve.depth_m[measured], self._in_degrees(curve)[measured]
        bearing_deg = np.unwrap(-bearing_deg if self.reverse else bearing_deg, period=360) + self.offset_deg
        unoriented_m = intervals.intersect(_unknown_m(depth_m, bearing_deg), geometry.logged_m)
        if intervals.length_m(unoriented_m) >= intervals.length_m(geometry.logged_m):
            raise DiplineError(f"The curve {curve.name} gives no bearing at the depths of {image.name}.")

        needed = _needed_readings(depth_m, bearing_deg)
        turn = CurveTurn(geometry.row_at(depth_m[needed]), geometry.sense * bearing_deg[needed])
        orientation = replace(geometry.orientation, oriented_to=self.to)
        geometry = geometry.moved(turn, orientation=orientation).with_unoriented(unoriented_m)
        oriented = _turned(image, turn, geometry)
        if not len(unoriented_m):
            return oriented
        length = format_length(intervals.length_m(unoriented_m), geometry.depth_unit, 2)
        note = f"{curve.name} gives no bearing over {length}. The image is blank there, and picks have no true dip."
        return _blanked(oriented, unoriented_m).noting(note)

    def _check_suits(self, image: LazyImage, curve: Curve) -> None:
        orientation, mnemonic = image.geometry.orientation, curve.name.upper().removesuffix("_S")
        if orientation.oriented_to is not None and not self.again:
            problem = f"{image.name} is oriented to {_ZEROS[orientation.oriented_to].lower()} already."
            advice = f"A second turn would spoil every azimuth. If it is not really so, give {option('again', True)}."
            raise MissingInformationError(problem, ["again"], advice)
        if (zero := _ZERO_OF_CURVE.get(mnemonic, self.to)) != self.to:
            raise DiplineError(f"{curve.name} counts from {_ZEROS[zero].lower()}. Give {option('to', zero)}.")
        inclination_deg, _ = orientation.hole_direction(_depths_to_check_m(image.geometry))
        if mnemonic == "P1AZ" and (inclination_deg > _HORIZONTAL_BEARING_SERVES_DEG).any():
            raise DiplineError(
                f"{curve.name} is a horizontal bearing, which is not the angle round a hole that leans "
                f"{np.nanmax(inclination_deg):.0f}°. Orient the image by RB or P1NO."
            )

    def _in_degrees(self, curve: Curve) -> Floats:
        unit = self.unit or curve.unit.strip()
        largest = float(np.abs(curve.values[np.isfinite(curve.values)]).max(initial=0))
        if not unit and 0 < largest < 7:
            problem = f"The curve {curve.name} has no unit, and could be in degrees or in radians."
            advice = f"Give {option('unit', 'deg')} or {option('unit', 'rad')}."
            raise MissingInformationError(problem, ["unit"], advice)
        size_deg = degrees_per(unit or "deg")
        if size_deg is None:
            problem = f"The curve {curve.name} is in {unit}, which is not known as an angle."
            raise MissingInformationError(problem, ["unit"], f"If it is one, give {option('unit', 'deg')}.")
        return np.asarray(curve.values, float) * size_deg


@dataclass(frozen=True, kw_only=True)
class TurnTo(Step):
    """Turn an image from north to high side, or back, by the survey. True dips stay as they are."""

    name = "turn"
    title = "Turn to north or high side"

    to: OrientedTo = parameter("choice", "Turn to", "what the image is to count from", choices=_ZEROS)
    north_rule: NorthRule = parameter(
        "choice",
        "North is",
        "what north is to mean across a leaning hole",
        default="projected",
        choices={"projected": "Projected across the hole", "turned-back": "High side, less the hole's azimuth"},
    )

    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        geometry, before = image.geometry, image.geometry.orientation
        self._check_suits(image)
        after = counting_from(self.to, before, self.north_rule)
        turn = ZeroTurn(before, after, geometry.top_m, geometry.step_m, geometry.sense)
        return _turned(image, turn, geometry.moved(turn, orientation=after))

    def _check_suits(self, image: LazyImage) -> None:
        orientation, depth_m = image.geometry.orientation, _depths_to_check_m(image.geometry)
        if orientation.oriented_to == self.to:
            raise DiplineError(f"{image.name} is oriented to {_ZEROS[self.to].lower()} already.")
        if any(isinstance(move, ZeroTurn) for move in image.geometry.moves):
            raise DiplineError(f"{image.name} has been turned by an earlier step. Remove that step to turn it back.")
        if orientation.vertical:
            raise DiplineError(f"{image.name} cannot be turned: a vertical hole has no high side.")
        if orientation.lacks or orientation.survey is None:
            raise DiplineError(f"{image.name} cannot be turned until its geometry gives {orientation.lacks}.")
        if orientation.needs_north_rule(depth_m).any():
            raise DiplineError(f"{image.name} cannot be turned until its geometry gives its north rule.")
        if {orientation.true_azimuth_north, orientation.survey.north} == {"true", "grid"}:
            raise DiplineError(f"{image.name} cannot be turned while it and its survey mix grid and true north.")


def counting_from(zero: OrientedTo, before: Orientation, north_rule: NorthRule) -> Orientation:
    """The orientation with another azimuth 0, whose true azimuths count from the same north. It must have a survey."""
    assert before.survey is not None
    north = None if before.true_azimuth_north == AS_LOGGED else before.true_azimuth_north
    # A north-oriented image applies its declination to a magnetic survey, and one from high side does not.
    applies_declination = before.oriented_to == "north" and before.survey.north == "magnetic"
    survey = before.survey.turned((before.declination_deg or 0.0) if applies_declination else 0.0, north)
    return Orientation(zero, north, north_rule=north_rule if zero == "north" else None, survey=survey)


def _turned(image: LazyImage, turn: Turn, geometry: LogGeometry) -> LazyImage:
    def read(top: int, bottom: int) -> RowBlock:
        return rolled(image.read(top, bottom), turn.turn_deg(np.arange(top, bottom, dtype=float)))

    return replace(image, geometry=geometry, read=read)


def _blanked(image: LazyImage, spans_m: Floats) -> LazyImage:
    def read(top: int, bottom: int) -> RowBlock:
        block = image.read(top, bottom)
        blank = intervals.contains(spans_m, image.geometry.depth_at(np.arange(top, bottom, dtype=float)))
        return RowBlock(np.where(blank[:, None], np.float32(np.nan), block.values), block.colours)

    return replace(image, read=read)


def _unknown_m(depth_m: Floats, bearing_deg: Floats) -> Floats:
    """The depths that these readings of a bearing do not speak for."""
    if len(depth_m) < 2:
        return intervals.EVERYWHERE
    apart_m = np.diff(depth_m)
    usual_m = float(np.median(apart_m))
    too_wide = (np.abs(np.diff(bearing_deg)) > _WIDEST_BRIDGE_DEG) & (apart_m > 1.5 * usual_m)
    breaks = np.flatnonzero((apart_m > max(_LONGEST_BRIDGE_M, 1.5 * usual_m)) | too_wide)
    reach_m = min(usual_m, _LONGEST_BRIDGE_M)
    beyond_m = [[-np.inf, depth_m[0] - reach_m], [depth_m[-1] + reach_m, np.inf]]
    return intervals.union(beyond_m, np.column_stack([depth_m[breaks], depth_m[breaks + 1]]))


def _needed_readings(depth_m: Floats, bearing_deg: Floats) -> Bools:
    """Readings such that straight lines between them pass all the others within `_BEARING_GRAIN_DEG`."""
    rising = np.append(True, np.diff(depth_m) > 0)
    index = np.arange(len(depth_m))
    needed = (index == 0) | (index == np.flatnonzero(rising)[-1])
    for halvings in range(12, -1, -1):
        drawn_deg = np.interp(depth_m, depth_m[needed], bearing_deg[needed])
        piece = np.cumsum(needed)
        strays = np.bincount(piece, np.abs(drawn_deg - bearing_deg) > _BEARING_GRAIN_DEG) > 0
        needed |= strays[piece] & (index % 2**halvings == 0) & rising
    return needed


def _depths_to_check_m(geometry: LogGeometry) -> Floats:
    return np.linspace(geometry.top_m, geometry.bottom_m, 1000)
