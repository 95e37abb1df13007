"""Holes drilled through a fracture network. Nothing here uses Dipline's geometry: axes are (east, north, up)."""

from typing import NamedTuple

import numpy as np

from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.picks import Picks
from dipline.picks.groupings import FractureSet
from dipline.picks.interpreted_well import InterpretedWell
from dipline.well_header import WellHeader


class Family(NamedTuple):
    dip_deg: float
    azimuth_deg: float
    kappa: float
    spacing_m: float

    def as_set(self, name="Set", colour="#56b4e9", cone_deg=35.0):
        return FractureSet(name, colour, self.dip_deg, self.azimuth_deg, cone_deg)


def upward_normal(dip_deg, azimuth_deg):
    dip, azimuth = np.radians(dip_deg), np.radians(azimuth_deg)
    return np.array([np.sin(dip) * np.sin(azimuth), np.sin(dip) * np.cos(azimuth), np.cos(dip)])


def angle_between_deg(first, second):
    """The angle between two planes, each of which has `dip_deg` and `azimuth_deg`."""
    normals = [upward_normal(plane.dip_deg, plane.azimuth_deg) for plane in (first, second)]
    return np.degrees(np.arccos(min(abs(normals[0] @ normals[1]), 1)))


def network(families, radius_m, rng):
    """The unit normals of endless planes that cross a ball about the origin, and their distances from it.

    Such planes, 1/s of them for each metre along their normals, have an area of 1/s in each cubic metre.
    """
    normals = []
    for family in families:
        count = rng.poisson(2 * radius_m / family.spacing_m)
        cosines, turns = 1 + np.log(rng.random(count)) / family.kappa, rng.uniform(0, 2 * np.pi, count)
        mean = upward_normal(family.dip_deg, family.azimuth_deg)
        _, _, (_, first, second) = np.linalg.svd(mean[None])
        across = np.outer(np.cos(turns), first) + np.outer(np.sin(turns), second)
        normals.append(np.outer(cosines, mean) + np.sqrt(1 - cosines**2)[:, None] * across)
    normals = np.concatenate(normals)
    return normals, rng.uniform(-radius_m, radius_m, len(normals))


def drill(planes, name, inclination_deg, azimuth_deg, length_m, collar_m=(0, 0, 0), build_deg=0.0, north="true"):
    """A fully reviewed hole, whose inclination grows evenly by `build_deg`, with a pick at each plane that it cuts."""
    normals, distances_m = planes
    stations_m = np.linspace(0, length_m, 41 if build_deg else 2)
    inclinations_deg = inclination_deg + build_deg * stations_m / length_m
    along = np.array([upward_normal(each, azimuth_deg) for each in (inclinations_deg[:-1] + inclinations_deg[1:]) / 2])
    along[:, 2] *= -1
    points_m = collar_m + np.vstack([np.zeros(3), np.cumsum(along * stations_m[1], axis=0)])
    heights_m = points_m @ normals.T - distances_m
    piece, plane = np.nonzero(heights_m[:-1] * heights_m[1:] < 0)
    before_m, after_m = heights_m[piece, plane], heights_m[piece + 1, plane]
    east, north_part, up = (normals[plane] * np.sign(normals[plane, 2:])).T
    picks = Picks.of(
        stations_m[piece] + stations_m[1] * before_m / (before_m - after_m),
        true_dip_deg=np.degrees(np.arccos(up)),
        true_azimuth_deg=np.degrees(np.arctan2(east, north_part)) % 360,
        apparent_dip_deg=np.degrees(np.arccos(np.abs((normals[plane] * along[piece]).sum(1)))),
        class_name="conductive fracture",
        group="fracture",
    ).by_depth()
    survey = Survey(stations_m, inclinations_deg, np.full(len(stations_m), float(azimuth_deg)), north=north)
    geometry = LogGeometry(0.0, 0.01, round(length_m * 100) + 1, Hole(0.1), Orientation("high-side", survey=survey))
    easting_m, northing_m, elevation_m = map(float, collar_m)
    header = WellHeader(
        name, easting_m=easting_m, northing_m=northing_m, elevation_m=elevation_m, grid="Mine", convergence_deg=0.0
    )
    return InterpretedWell(header, picks, geometry, reviewed_m=np.array([[0.0, length_m]]))
