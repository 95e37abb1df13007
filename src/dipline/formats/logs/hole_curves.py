"""Bit size, caliper and the hole's direction, from the curves that were logged with an image."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dipline.formats.las_items import Item
from dipline.formats.logs.arrays import words
from dipline.formats.logs.channels import CurveChannel, ImageChannel
from dipline.geometry.arrays import Floats
from dipline.geometry.hole import Caliper
from dipline.geometry.sinusoid import wrap_deg
from dipline.geometry.survey import Survey
from dipline.units import metres_per

BIT_SIZE_NAMES = ("BS", "BIT", "BITSIZE", "BSZ")

_TOOL_ARMS = re.compile(r"C[1-4](_S|_13|_24)?|C13|C24|C14|C25|C36")
_RADII = re.compile(r"RAD(IUS)?_?[1-8]")
_OTHER_ARMS = re.compile(r"CAL[XY]|[XY]CAL|(CALI?|HD)_?[1-8]")
_ONE_CALIPER = re.compile(r"CALI?|CALIPER|[HLUA]CAL|ASSOC_CAL|HD|HDAR|CALI?_?(AVG?|MEAN)|RADIUS")
# A vendor's hole azimuth and the deviation from the same sensor. Two tools in one string each have their own pair.
_VENDOR_DEVIATIONS = {
    "IAZI": "ITLT",
    "SAZIMC": "SINCL",
    **{f"DAZ{tool}": f"DEV{tool}" for tool in ("CB", "EI", "GX", "ST", "W")},
}
_EXPORT_SUFFIX = re.compile(r"(_S|[._]H)$")
_INCLINATION = re.compile(r"DEVI?M?|[HS]DEVI?|INCL?|INCLINATION|DEVIATION|TILT")
_HOLE_AZIMUTH = re.compile(r"HAZI?M?|DAZ|HOLE_?AZI?(MUTH)?")
_ANY_AZIMUTH = re.compile(r"AZI?M?|AZIMUTH")
_OF_THE_HOLE = re.compile(r"\b(\w*hole|well(bore)?|drift|survey)\b")
_OF_THE_TOOL = re.compile(r"\b(pad|bearing|tool ?face|dip)\b")
_DEGREES_PER = {"": 1.0, "deg": 1.0, "dega": 1.0, "degree": 1.0, "degrees": 1.0, "rad": 180 / np.pi}
_CALIPER_SPACING_M = 0.02
_STATION_SPACING_M = 0.1
_LONGEST_BRIDGE_M = 0.7


@dataclass(frozen=True)
class CurveDepthScale:
    """Turns the file's depths into metres. Where the user moves or stretches the image, its curves go with it."""

    image_unit_m: float
    file_top: float
    top_m: float
    stretch: float

    def of(self, curve: CurveChannel) -> tuple[float, float] | None:
        """Metres per unit, and metres to add. None for a curve on a depth column whose unit is unknown."""
        unit_m = self.image_unit_m if curve.shares_image_depths else metres_per(curve.depth_unit)
        if unit_m is None:
            return None
        return unit_m * self.stretch, self.top_m - self.file_top * self.image_unit_m * self.stretch

    def sampled(self, curves: Sequence[CurveChannel], spacing_m: float) -> tuple[Floats, Floats]:
        """Depths and [curves, depths] values for curves on one depth column, thinned to about this spacing."""
        scale = self.of(curves[0])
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


@dataclass(frozen=True)
class MeasuredCaliper:
    """The mean diameter and the names of its curves, which `may_be_radii` if nothing calls them diameters."""

    caliper: Caliper
    names: str
    may_be_radii: bool


def find_bit_sizes(image: ImageChannel, depth_scale: CurveDepthScale) -> tuple[Caliper, str] | None:
    """The bit size over the image's depths, with no gaps, and the name of its curve."""
    for curve in _curves_with_depths(image, depth_scale):
        if curve.item.name.upper().replace("_", "") in BIT_SIZE_NAMES and (
            sizes := _diameters([curve], image, depth_scale)
        ):
            return _changes_only(sizes), curve.item.name
    return None


def find_caliper(image: ImageChannel, depth_scale: CurveDepthScale) -> MeasuredCaliper | None:
    """By preference the imaging tool's own arms, and failing all arms any one caliper."""
    lengths = [curve for curve in _curves_with_depths(image, depth_scale) if metres_per(curve.item.unit)]
    for pattern in (_TOOL_ARMS, _RADII, _OTHER_ARMS, _ONE_CALIPER):
        arms = [curve for curve in lengths if pattern.fullmatch(curve.item.name.upper())]
        arms = [arm for arm in arms if arm.depth is arms[0].depth]
        if pattern is _ONE_CALIPER:
            arms = arms[:1]
        if arms and (caliper := _diameters(arms, image, depth_scale)):
            names = ", ".join(arm.item.name for arm in arms)
            if _is_radius(arms[0].item):
                return MeasuredCaliper(caliper, f"{names} (radii, doubled)", may_be_radii=False)
            called_diameter = "diameter" in words(arms[0].item.description)
            return MeasuredCaliper(caliper, names, pattern is _OTHER_ARMS and len(arms) > 2 and not called_diameter)
    return None


def find_survey(image: ImageChannel, depth_scale: CurveDepthScale) -> tuple[Survey, str] | None:
    """The hole's direction, with azimuths to the log's own north, and the names of its two curves."""
    angles = [curve for curve in _curves_with_depths(image, depth_scale) if _angle_unit(curve) in _DEGREES_PER]
    for inclination, azimuth in _direction_pairs(angles):
        depth_m, (inclinations, azimuths) = depth_scale.sampled([inclination, azimuth], _STATION_SPACING_M)
        inclination_deg = inclinations * _DEGREES_PER[_angle_unit(inclination)]
        azimuth_deg = azimuths * _DEGREES_PER[_angle_unit(azimuth)]
        good = (inclination_deg >= 0) & (inclination_deg <= 180) & (np.abs(azimuth_deg) <= 720)
        if good.any():
            survey = Survey(depth_m[good], inclination_deg[good], wrap_deg(azimuth_deg[good]))
            survey = survey.tied_to(_stated_tvd_m(image, depth_scale, survey.depth_m))
            return survey, f"curves {inclination.item.name} and {azimuth.item.name}"
    return None


def _direction_pairs(angles: Sequence[CurveChannel]) -> Iterator[tuple[CurveChannel, CurveChannel]]:
    """Each deviation with a hole azimuth that belongs to it, the likeliest pair first."""
    azimuths = [curve for curve in angles if _is_hole_azimuth(curve)]
    azimuths.sort(key=lambda curve: bool(_ANY_AZIMUTH.fullmatch(_mnemonic(curve))))
    for azimuth in azimuths:
        for inclination in angles:
            if inclination.depth is azimuth.depth and _is_deviation_for(inclination, azimuth):
                yield inclination, azimuth


def _is_deviation_for(curve: CurveChannel, azimuth: CurveChannel) -> bool:
    if _mnemonic(azimuth) in _VENDOR_DEVIATIONS:
        return _mnemonic(curve) == _VENDOR_DEVIATIONS[_mnemonic(azimuth)]
    return bool(_INCLINATION.fullmatch(_mnemonic(curve)))


def _mnemonic(curve: CurveChannel) -> str:
    return _EXPORT_SUFFIX.sub("", curve.item.name.upper())


def _angle_unit(curve: CurveChannel) -> str:
    """A LAS name ends at its first point, so the H of a name such as DEVST.H arrives in front of the unit."""
    unit = words(curve.item.unit)
    return words(curve.item.value) if unit == "h" else unit.removeprefix("h ")


def _changes_only(sizes: Caliper) -> Caliper:
    """Only the first reading, and those on either side of each change."""
    read = np.isfinite(sizes.diameter_m)
    depth_m, diameter_m = sizes.depth_m[read], sizes.diameter_m[read]
    changes = np.flatnonzero(np.diff(diameter_m))
    kept = np.unique(np.concatenate([[0], changes, changes + 1]))
    return Caliper(depth_m[kept], diameter_m[kept])


def _stated_tvd_m(image: ImageChannel, depth_scale: CurveDepthScale, depth_m: Floats) -> Floats:
    """The log's own TVD curve at these depths, or NaN."""
    for curve in _curves_with_depths(image, depth_scale):
        if (
            curve.item.name.upper() == "TVD"
            and (unit_m := metres_per(curve.item.unit))
            and np.isfinite(curve.values).any()
        ):
            own_m, (values,) = depth_scale.sampled([curve], _STATION_SPACING_M)
            return np.interp(depth_m, own_m, values * unit_m, left=np.nan, right=np.nan)
    return np.full(len(depth_m), np.nan)


def _curves_with_depths(image: ImageChannel, depth_scale: CurveDepthScale) -> list[CurveChannel]:
    return [curve for curve in image.curves if depth_scale.of(curve)]


def _is_radius(item: Item) -> bool:
    return item.name.upper().startswith("RAD") or bool(re.search(r"\bradi(us|i)\b", words(item.description)))


def _is_hole_azimuth(curve: CurveChannel) -> bool:
    """Beside an image, a bare AZIM is often the azimuth of the tool's first pad."""
    name, description = _mnemonic(curve), words(curve.item.description)
    if _OF_THE_TOOL.search(description):
        return False
    if _ANY_AZIMUTH.fullmatch(name):
        return bool(_OF_THE_HOLE.search(description))
    return name in _VENDOR_DEVIATIONS or bool(_HOLE_AZIMUTH.fullmatch(name))


def _diameters(arms: Sequence[CurveChannel], image: ImageChannel, depth_scale: CurveDepthScale) -> Caliper | None:
    units_m = [metres_per(arm.item.unit) for arm in arms]
    if None in units_m:
        return None
    depth_m, values = depth_scale.sampled(arms, _CALIPER_SPACING_M)
    scales = np.array(units_m) * [2 if _is_radius(arm.item) else 1 for arm in arms]
    diameter_m = (np.where(values > 0, values, np.nan) * scales[:, None]).mean(axis=0)
    bottom_m = depth_scale.top_m + (image.rows - 1) * image.step * depth_scale.image_unit_m * depth_scale.stretch
    first, last = np.searchsorted(depth_m, [depth_scale.top_m, bottom_m])
    over = slice(max(first - 1, 0), last + 1)
    if first == len(depth_m) or last == 0 or np.isnan(diameter_m[over]).all():
        return None
    return Caliper(depth_m[over], diameter_m[over])
