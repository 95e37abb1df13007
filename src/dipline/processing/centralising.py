"""Steps that use the hole's shape: centralising an image, and a caliper for its dips."""

from dataclasses import dataclass, replace

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.hole import Caliper
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.recentring import Recentring
from dipline.image_log import Curve
from dipline.option_names import option
from dipline.processing.chain import digest
from dipline.processing.hole_shape import HoleStations, centred, centred_radii, hole_stations
from dipline.processing.lazy_image import LazyImage, RowBlock
from dipline.processing.parameters import parameter
from dipline.processing.step import StepInputs
from dipline.processing.travel_time import RADIUS_UNIT, TravelTimeStep
from dipline.processing.wall_fit import Circles

_METRES_PER_RADIUS_UNIT = 0.001
_OFFSET, _AZIMUTH = "PROBE_OFFSET", "PROBE_AZIMUTH"
# The project stores where the probe was, for picks to follow: this often, and to this many decimals of a radius.
_STORED_EVERY_M, _STORED_DECIMALS = 0.04, 3
_MOST_OFFSET_RADII = 0.9


@dataclass(frozen=True, kw_only=True)
class _HoleShapeStep(TravelTimeStep):
    travel_time: str | None = parameter(
        "image", "Travel time", "the image of travel times or radii; by default this one", default=None
    )

    def measured(self, image: LazyImage, inputs: StepInputs) -> tuple[LazyImage, HoleStations]:
        """The radii, and the hole's shape along them."""
        times = image if self.travel_time is None else inputs.image(self.travel_time)
        ours, theirs = image.geometry, times.geometry
        if _placing(ours) != _placing(theirs):
            raise DiplineError(
                f"{image.name} and {times.name} have been cropped, turned or depth-matched differently. "
                "Put this step before those, or give both images the same ones."
            )
        if ours.top_m > theirs.bottom_m or theirs.top_m > ours.bottom_m:
            raise DiplineError(f"{times.name} lies at other depths than {image.name}.")
        radii = self.radii(times)
        stations = hole_stations(radii, inputs)
        _check_fits_hole(stations, image)
        return radii, stations


@dataclass(frozen=True, kw_only=True)
class Centralise(_HoleShapeStep):
    """Redraw the image as a probe in the middle of the hole would have seen it. Travel times become radii."""

    name = "centralise"
    title = "Centralise"

    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        if _probe_curves(image):
            raise DiplineError(f"{image.name} has been centralised already.")
        radii, stations = self.measured(image, inputs)
        ours, theirs = image.geometry, radii.geometry
        if {ours.orientation.oriented_to, theirs.orientation.oriented_to} == {"north", "high-side"}:
            raise DiplineError(f"Of {image.name} and {radii.name}, one is oriented to north and one to high side.")
        known = np.isfinite(stations.circles.radius)
        depth_m, (x, y, radius) = stations.depth_m[known], (each[known] for each in stations.circles)
        offset, to_centre_deg = np.hypot(x, y), theirs.azimuth_at(np.degrees(np.arctan2(y, x)))
        if earlier := _probe_curves(radii):
            # Radii that are centralised no longer show where the probe was, but their curves do.
            offset, probe_deg = (curve.values[_nearest(curve.depth_m, depth_m)] for curve in earlier)
            to_centre_deg = probe_deg + 180
        to_centre = np.radians(ours.column_angle_at(to_centre_deg))
        own = Circles(offset * np.cos(to_centre), offset * np.sin(to_centre), radius)

        def circles_at(rows: Floats) -> Circles:
            at_m = ours.depth_at(rows)
            x, y, radius = (np.interp(at_m, depth_m, each) for each in own)
            is_measured = (at_m > theirs.top_m - theirs.step_m) & (at_m < theirs.bottom_m + theirs.step_m)
            return Circles(x * is_measured, y * is_measured, radius)

        def read(top: int, bottom: int) -> RowBlock:
            circles = circles_at(np.arange(top, bottom, dtype=float))
            if self.travel_time is None:
                return RowBlock(centred_radii(radii.read(top, bottom).values, circles))
            return centred(image.read(top, bottom), circles)

        curves = (
            Curve(_OFFSET, RADIUS_UNIT, depth_m, offset),
            Curve(_AZIMUTH, "deg", depth_m, (to_centre_deg + 180) % 360),
        )
        unit = radii.unit if self.travel_time is None else image.unit
        note = f"The probe was {np.median(offset):.1f} mm off centre, and at most {offset.max():.1f} mm."
        stored_rows = np.arange(0, image.rows, max(1, round(_STORED_EVERY_M / ours.step_m)), dtype=float)
        geometry = ours.moved(_recentring(stored_rows, circles_at(stored_rows)))
        centralised = replace(image, geometry=geometry, read=read, unit=unit, curves=(*image.curves, *curves))
        return centralised.noting(*radii.notes, note)


@dataclass(frozen=True, kw_only=True)
class CaliperFromTravelTime(_HoleShapeStep):
    """Work out the well's dips with the diameter that travel times give, breakouts aside."""

    name = "caliper"
    title = "Caliper from travel time"

    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        radii, stations = self.measured(image, inputs)
        diameter = 2 * stations.circles.radius
        hole = replace(image.geometry.hole, caliper=Caliper(stations.depth_m, diameter * _METRES_PER_RADIUS_UNIT))
        widths = {"CALIPER": diameter, "CALIPER_MIN": stations.least_diameter, "CALIPER_MAX": stations.most_diameter}
        curves = [Curve(name, RADIUS_UNIT, stations.depth_m, values) for name, values in widths.items()]
        others = [curve for curve in image.curves if curve.name not in widths]
        note = f"Dips use the caliper from {radii.name}, whose median is {np.nanmedian(diameter):.1f} mm."
        measured = replace(image, geometry=replace(image.geometry, hole=hole), curves=(*others, *curves))
        return replace(measured, own_caliper=True).noting(*radii.notes, note)


def _placing(geometry: LogGeometry) -> str:
    """A name for the moves of an image's pixels, centralising aside."""
    return digest([move for move in geometry.moves if not isinstance(move, Recentring)])


def _recentring(rows: Floats, circles: Circles) -> Recentring:
    # A stray circle may leave the probe outside it.
    radius = np.maximum(circles.radius, np.hypot(circles.x, circles.y) / _MOST_OFFSET_RADII)
    return Recentring(rows, (circles.x / radius).round(_STORED_DECIMALS), (circles.y / radius).round(_STORED_DECIMALS))


def _probe_curves(image: LazyImage) -> list[Curve]:
    """The probe's offset and azimuth if the image has been centralised, and else nothing."""
    by_name = {curve.name: curve for curve in image.curves}
    return [by_name[_OFFSET], by_name[_AZIMUTH]] if {_OFFSET, _AZIMUTH} <= by_name.keys() else []


def _nearest(known_m: Floats, wanted_m: Floats) -> Ints:
    return np.searchsorted((known_m[:-1] + known_m[1:]) / 2, wanted_m)


def _check_fits_hole(stations: HoleStations, image: LazyImage) -> None:
    """Refuse radii that the dips would set aside for the most part. They come from a wrong unit or a wrong image."""
    diameter_m = 2 * stations.circles.radius * _METRES_PER_RADIUS_UNIT
    known = np.isfinite(diameter_m)
    hole = replace(image.geometry.hole, caliper=Caliper(stations.depth_m[known], diameter_m[known]))
    _, set_aside = hole.imaged_at(stations.depth_m[known], np.zeros(np.count_nonzero(known)))
    if set_aside.mean() > 0.5:
        raise DiplineError(
            f"The travel times give a diameter of {1000 * np.nanmedian(diameter_m):.4g} mm, in a hole of "
            f"{1000 * hole.diameter_m:.4g} mm. Check {option('travel_time')}, {option('time_unit')} and "
            f"{option('window_time_us')}, or correct the hole's diameter."
        )
