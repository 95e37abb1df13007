"""The hole's shape, and the probe's place in it, from an image of radii."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.geometry.medians import nan_median
from dipline.image_log.log import Values
from dipline.option_names import option
from dipline.processing.chain import digest
from dipline.processing.lazy_image import LazyImage, RowBlock
from dipline.processing.resampling import at_column_angles
from dipline.processing.step import StepInputs
from dipline.processing.wall_fit import Circles, column_angles, fit_circles
from dipline.units import format_length, metres_per

_STATION_SPACING_M = 0.02
_STATIONS_AT_ONCE = 256
_SMOOTHED = 5  # stations along the hole, or columns round it
_SECTION_LENGTH_M = 0.02


class HoleStations(NamedTuple):
    """The circle that fits the wall every few centimetres, and the hole's extreme widths, in the unit of the radii."""

    depth_m: Floats
    circles: Circles
    least_diameter: Floats
    most_diameter: Floats


@dataclass(frozen=True, eq=False)
class CrossSection:
    """The wall at one depth: `radius_m` from the hole's centre at each `azimuth_deg`, with NaN for a gap.

    `diameter_m` is that of the circle that fits it, breakouts aside. Azimuths are those of the image.
    The probe lay `probe_offset_m` from the centre, toward `probe_azimuth_deg`.
    """

    depth_m: float
    azimuth_deg: Floats
    radius_m: Floats
    diameter_m: float
    least_diameter_m: float
    most_diameter_m: float
    probe_offset_m: float
    probe_azimuth_deg: float


def hole_stations(radii: LazyImage, inputs: StepInputs) -> HoleStations:
    """The stations along an image of radii. Each is the median of five, so that a fracture does not move it."""
    every = max(1, round(_STATION_SPACING_M / radii.geometry.step_m))
    rows, size = np.arange(0, radii.rows, every), every * _STATIONS_AT_ONCE
    tops = range(0, radii.rows, size)
    blocks = (_measured(radii.read(top, min(top + size, radii.rows)).values[::every]) for top in tops)
    table = inputs.remembered(digest("stations", radii.key, every), (len(rows), 5), blocks)
    if np.isnan(table[:, 2]).all():
        raise DiplineError(f"{radii.name} has too few echoes to show the hole's shape.")
    padded = np.pad(table.astype(float), ((_SMOOTHED // 2,) * 2, (0, 0)), mode="edge")
    x, y, radius, least, most = nan_median(np.lib.stride_tricks.sliding_window_view(padded, _SMOOTHED, 0), 2).T
    return HoleStations(radii.geometry.depth_at(rows.astype(float)), Circles(x, y, radius), least, most)


def cross_section(radii: LazyImage, depth_m: float) -> CrossSection:
    """The section through an image of radii, from the median of the rows within a centimetre."""
    geometry, unit_m = radii.geometry, metres_per(radii.unit)
    if unit_m is None:
        raise DiplineError(f"{radii.name} is not an image of radii. Give its travel times the step 'radius' first.")
    if not -0.5 <= geometry.row_at(depth_m) <= radii.rows - 0.5:
        ends = " to ".join(format_length(m, geometry.depth_unit, 2) for m in (geometry.top_m, geometry.bottom_m))
        raise DiplineError(f"{option('depth_m', depth_m)} is not on {radii.name}, which runs from {ends}.")
    row, reach = round(geometry.row_at(depth_m)), int(_SECTION_LENGTH_M / 2 / geometry.step_m)
    wall = nan_median(radii.read_padded(row - reach, row + reach + 1).values, axis=0)[None] * np.float32(unit_m)
    circles = fit_circles(wall.astype(float))
    x, y, radius_m = (float(each[0]) for each in circles)
    if math.isnan(radius_m):
        raise DiplineError(f"{radii.name} has too few echoes at {format_length(depth_m, geometry.depth_unit, 2)}.")
    centred = centred_radii(wall, circles)
    least_m, most_m = (float(each[0]) for each in _extreme_diameters(centred))
    azimuth_deg = geometry.azimuth_at(np.degrees(column_angles(radii.columns)))
    probe = math.hypot(x, y), float(geometry.azimuth_at(math.degrees(math.atan2(-y, -x))))
    return CrossSection(depth_m, azimuth_deg, centred[0].astype(float), 2 * radius_m, least_m, most_m, *probe)


def centred(block: RowBlock, circles: Circles) -> RowBlock:
    """The block as a probe at the centre of each row's circle would have seen it."""
    x, y = circles.wall_from_probe(column_angles(block.values.shape[1]))
    return at_column_angles(block, np.degrees(np.nan_to_num(np.arctan2(y, x))))


def centred_radii(radii: Values, circles: Circles) -> Values:
    """[rows, columns] distances from the probe, as distances from the centre of each row's circle."""
    angle = column_angles(radii.shape[1])
    from_centre = np.hypot(radii * np.cos(angle) - circles.x[:, None], radii * np.sin(angle) - circles.y[:, None])
    return centred(RowBlock(from_centre.astype(np.float32)), circles).values


def _measured(radii: Values) -> Values:
    """[rows, 5]: each row's circle, and its least and greatest diameter."""
    circles = fit_circles(radii.astype(float))
    return np.column_stack([*circles, *_extreme_diameters(centred_radii(radii, circles))]).astype(np.float32)


def _extreme_diameters(radii: Values) -> tuple[Values, Values]:
    """For each row of centred radii, the least and the greatest sum of two opposite ones. Lone echoes do not count."""
    columns = radii.shape[1]
    reach = min(_SMOOTHED // 2, columns // 32)
    smooth = nan_median(np.stack([np.roll(radii, shift, axis=1) for shift in range(-reach, reach + 1)], -1), axis=2)
    diameters = smooth + np.roll(smooth, columns // 2, axis=1)
    return np.fmin.reduce(diameters, axis=1), np.fmax.reduce(diameters, axis=1)
