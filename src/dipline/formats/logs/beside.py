"""Bit size, caliper and the hole's direction, from the curves and parameters beside an image."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dipline.formats.las import Item
from dipline.formats.logs.arrays import words
from dipline.formats.logs.channels import CurveChannel, ImageChannel
from dipline.geometry.arrays import Floats
from dipline.geometry.hole import Caliper
from dipline.geometry.sinusoid import wrap_deg
from dipline.geometry.survey import Survey
from dipline.units import metres_per

BIT_SIZE_NAMES = ("BS", "BIT", "BITSIZE", "BIT_SIZE", "BSZ")

# By preference: the imaging tool's own arms, then any one caliper.
_CALIPERS = tuple(
    re.compile(pattern)
    for pattern in (
        r"C[1-4](_S|_13|_24)?|C13|C24|C14|C25|C36",
        r"RAD(IUS)?_?[1-8]",
        r"CAL[XY]|[XY]CAL|(CALI?|HD)_?[1-8]",
        r"CALI?|CALIPER|[HLUA]CAL|ASSOC_CAL|HD|HDAR|CALI?_?(AVG?|MEAN)|RADIUS",
    )
)
_INCLINATION = re.compile(r"(DEVI?M?|[HS]DEVI?|INCL?|INCLINATION|DEVIATION|TILT)(_S)?")
_HOLE_AZIMUTH = re.compile(r"(HAZI?M?|DAZ|HOLE_?AZI?(MUTH)?)(_S)?")
_ANY_AZIMUTH = re.compile(r"AZI?M?|AZIMUTH")
_OF_THE_HOLE = re.compile(r"\b(\w*hole|well(bore)?|drift|survey)\b")
_OF_THE_TOOL = re.compile(r"\b(pad|bearing|tool ?face|dip)\b")
_DEGREES_PER = {"": 1.0, "deg": 1.0, "dega": 1.0, "degree": 1.0, "degrees": 1.0, "rad": 180 / np.pi}
_CALIPER_SPACING_M = 0.02
_STATION_SPACING_M = 0.1
_LONGEST_BRIDGE_M = 0.7


@dataclass(frozen=True)
class Placing:
    """Turns the file's depths into metres. Where the user moves or stretches the image, its curves go with it."""

    image_unit_m: float
    file_top: float
    top_m: float
    stretch: float

    def scale(self, curve: CurveChannel) -> tuple[float, float] | None:
        """Metres per unit, and metres to add. None for a curve on a depth column whose unit is unknown."""
        unit_m = self.image_unit_m if curve.shares_image_depths else metres_per(curve.depth_unit)
        if unit_m is None:
            return None
        return unit_m * self.stretch, self.top_m - self.file_top * self.image_unit_m * self.stretch

    def sampled(self, curves: Sequence[CurveChannel], spacing_m: float) -> tuple[Floats, Floats]:
        """Depths and [curves, depths] values for curves on one depth column, thinned to about this spacing."""
        scale = self.scale(curves[0])
        assert scale is not None
        depth, (unit_m, shift_m) = curves[0].depth, scale
        measured = np.flatnonzero(np.isfinite(curves[0].values))
        stride = min(int(spacing_m / unit_m * (len(measured) - 1) / (depth[-1] - depth[0])), len(measured)) or 1
        # A slow curve has nulls between its readings. Only a long stretch of them is kept, as a gap.
        breaks = np.flatnonzero(np.diff(measured) > 1)
        breaks = breaks[(depth[measured[breaks + 1]] - depth[measured[breaks]]) * unit_m > _LONGEST_BRIDGE_M]
        edges = [measured[breaks], measured[breaks] + 1, measured[breaks + 1]]
        rows = np.sort(np.concatenate([measured[::stride], measured[-1:], *edges]))
        rows = rows[np.append(True, np.diff(depth[rows]) > 0)]
        return depth[rows] * unit_m + shift_m, np.array([curve.values[rows] for curve in curves])


def parameter(found: ImageChannel, names: Sequence[str]) -> list[Item]:
    """The different values that the file gives under any of these names."""
    items = {
        (item.value.upper(), item.unit.upper()): item
        for item in found.parameters
        if item.name.upper() in names and item.value and not re.fullmatch(r"-9999?([.,]\d*)?", item.value)
    }
    return list(items.values())


def find_bit_sizes(found: ImageChannel, placing: Placing) -> tuple[Caliper, str] | None:
    """A curve of bit size, over the image's depths."""
    for curve in _placed(found, placing):
        if curve.item.name.upper() in BIT_SIZE_NAMES and (sizes := _diameters([curve], found, placing)):
            return sizes, curve.item.name
    return None


def find_caliper(found: ImageChannel, placing: Placing) -> tuple[Caliper, str, bool] | None:
    """The mean diameter, the curves it came from, and whether they could as well be radii."""
    lengths = [curve for curve in _placed(found, placing) if metres_per(curve.item.unit)]
    for pattern in _CALIPERS:
        arms = [curve for curve in lengths if pattern.fullmatch(curve.item.name.upper())]
        arms = [arm for arm in arms if arm.depth is arms[0].depth]
        arms = arms[:1] if pattern is _CALIPERS[-1] else arms
        if arms and (caliper := _diameters(arms, found, placing)):
            said = _is_radius(arms[0].item) or "diameter" in words(arms[0].item.description)
            names = ", ".join(arm.item.name for arm in arms) + (" (radii, doubled)" if _is_radius(arms[0].item) else "")
            return caliper, names, pattern is _CALIPERS[2] and len(arms) > 2 and not said
    return None


def find_survey(found: ImageChannel, placing: Placing) -> tuple[Survey, str] | None:
    """The hole's direction, with azimuths to the log's own north."""
    angles = [curve for curve in _placed(found, placing) if words(curve.item.unit) in _DEGREES_PER]
    azimuths = sorted(filter(_is_hole_azimuth, angles), key=lambda c: not _HOLE_AZIMUTH.fullmatch(c.item.name.upper()))
    for azimuth in azimuths:
        for inclination in angles:
            if _INCLINATION.fullmatch(inclination.item.name.upper()) and inclination.depth is azimuth.depth:
                pair = [inclination, azimuth]
                depth_m, values = placing.sampled(pair, _STATION_SPACING_M)
                inclination_deg, azimuth_deg = values * [[_DEGREES_PER[words(curve.item.unit)]] for curve in pair]
                good = (inclination_deg >= 0) & (inclination_deg <= 180) & (np.abs(azimuth_deg) <= 720)
                if good.any():
                    survey = Survey(depth_m[good], inclination_deg[good], wrap_deg(azimuth_deg[good]))
                    survey = survey.tied_to(_stated_tvd_m(found, placing, survey.depth_m))
                    return survey, f"curves {inclination.item.name} and {azimuth.item.name}"
    return None


def _stated_tvd_m(found: ImageChannel, placing: Placing, depth_m: Floats) -> Floats:
    """The log's own TVD curve at these depths, or NaN."""
    for curve in _placed(found, placing):
        if (
            curve.item.name.upper() == "TVD"
            and (unit_m := metres_per(curve.item.unit))
            and np.isfinite(curve.values).any()
        ):
            own_m, (values,) = placing.sampled([curve], _STATION_SPACING_M)
            return np.interp(depth_m, own_m, values * unit_m, left=np.nan, right=np.nan)
    return np.full(len(depth_m), np.nan)


def turned(survey: Survey, by_deg: float) -> Survey:
    return replace(survey, azimuth_deg=wrap_deg(survey.azimuth_deg + by_deg))


def _placed(found: ImageChannel, placing: Placing) -> list[CurveChannel]:
    return [curve for curve in found.curves if placing.scale(curve)]


def _is_radius(item: Item) -> bool:
    return item.name.upper().startswith("RAD") or bool(re.search(r"\bradi(us|i)\b", words(item.description)))


def _is_hole_azimuth(curve: CurveChannel) -> bool:
    """Beside an image, a bare AZIM is often the azimuth of the tool's first pad."""
    name, description = curve.item.name.upper(), words(curve.item.description)
    if _OF_THE_TOOL.search(description):
        return False
    return bool(_HOLE_AZIMUTH.fullmatch(name) or (_ANY_AZIMUTH.fullmatch(name) and _OF_THE_HOLE.search(description)))


def _diameters(arms: Sequence[CurveChannel], found: ImageChannel, placing: Placing) -> Caliper | None:
    units_m = [metres_per(arm.item.unit) for arm in arms]
    if None in units_m:
        return None
    depth_m, values = placing.sampled(arms, _CALIPER_SPACING_M)
    scales = np.array(units_m) * [2 if _is_radius(arm.item) else 1 for arm in arms]
    diameter_m = (np.where(values > 0, values, np.nan) * scales[:, None]).mean(axis=0)
    bottom_m = placing.top_m + (found.rows - 1) * found.step * placing.image_unit_m * placing.stretch
    first, last = np.searchsorted(depth_m, [placing.top_m, bottom_m])
    over = slice(max(first - 1, 0), last + 1)
    if first == len(depth_m) or last == 0 or np.isnan(diameter_m[over]).all():
        return None
    return Caliper(depth_m[over], diameter_m[over])
