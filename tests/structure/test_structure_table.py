"""Alpha, beta and dips with structure removed, against constructions in three dimensions (north, east, down)."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.picks import Picks
from dipline.picks.groupings import DipZone, FractureSet
from dipline.picks.interpreted_well import InterpretedWell
from dipline.picks.placing import NO_BEARING_FLAG, from_traces
from dipline.structure.structure_table import structure_columns
from dipline.well_header import WellHeader

DOWN, NORTH = np.array([0.0, 0, 1]), np.array([1.0, 0, 0])
RADIUS_M = 0.05
ROUND = np.radians(np.arange(0, 360, 0.02))


def unit(vector):
    return vector / np.linalg.norm(vector)


def line(plunge_deg, trend_deg):
    plunge, trend = np.radians([plunge_deg, trend_deg])
    return np.array([np.cos(plunge) * np.cos(trend), np.cos(plunge) * np.sin(trend), np.sin(plunge)])


def normal_of(dip_deg, azimuth_deg):
    """Across the line of strike and the line of dip, pointing down."""
    return np.cross(line(dip_deg, azimuth_deg), line(0, azimuth_deg + 90))


def across(vector, axis):
    return unit(vector - axis * (vector @ axis))


def wall_from(start, axis):
    """Points round the wall, clockwise looking down the hole."""
    return RADIUS_M * (np.outer(np.cos(ROUND), start) + np.outer(np.sin(ROUND), np.cross(axis, start)))


def cut_m(wall, normal, axis):
    """How far down the hole the plane cuts each line of the wall."""
    return -(wall @ normal) / (axis @ normal)


def geometry_of(inclination_deg, azimuth_deg, oriented_to="high-side", **orientation):
    survey = Survey(np.array([0.0, 100.0]), np.full(2, inclination_deg), np.full(2, azimuth_deg))
    return LogGeometry(0.0, 0.01, 10_001, Hole(2 * RADIUS_M), Orientation(oriented_to, survey=survey, **orientation))


def picked(normal, axis, start, geometry):
    """The pick that fits a plane's cut on an image that begins at `start`."""
    design = np.column_stack([np.ones_like(ROUND), np.cos(ROUND), np.sin(ROUND)])
    trace = np.linalg.lstsq(design, 50 + cut_m(wall_from(start, axis), normal, axis))[0]
    return from_traces(trace[None], geometry, group="fracture")


def turn_deg(first, second):
    return abs((first - second + 180) % 360 - 180)


@pytest.mark.parametrize("image", ["high side", "north", "magnetic north"])
def test_alpha_and_beta_are_those_measured_on_a_core(image):
    random = np.random.default_rng(5)
    for _ in range(40):
        inclination_deg, hole_azimuth_deg = random.uniform(3, 130), random.uniform(0, 360)
        axis = line(90 - inclination_deg, hole_azimuth_deg)
        normal = unit(random.normal(size=3))
        start, geometry = across(-DOWN, axis), geometry_of(inclination_deg, hole_azimuth_deg)
        if image != "high side":
            declination_deg = 14.0 if image == "magnetic north" else 0.0
            start = across(line(0, declination_deg), axis)
            north = {"north": "magnetic", "declination_deg": declination_deg} if declination_deg else {}
            geometry = geometry_of(inclination_deg, hole_azimuth_deg, "north", north_rule="projected", **north)
        well = InterpretedWell(WellHeader(), picked(normal, axis, start, geometry), geometry)
        for beta_from, reference in (("top", -DOWN), ("bottom", DOWN)):
            columns = structure_columns(well, beta_from)
            deepest = cut_m(wall_from(across(reference, axis), axis), normal, axis).argmax()
            assert turn_deg(columns.beta_deg[0], np.degrees(ROUND[deepest])) < 0.02
            assert columns.alpha_deg[0] == pytest.approx(np.degrees(np.arcsin(abs(normal @ axis))), abs=1e-6)


def test_a_plane_tilted_with_its_beds_comes_back_as_it_was_laid_down():
    random = np.random.default_rng(6)
    geometry = geometry_of(35.0, 200.0)
    axis = line(55, 200)
    for _ in range(60):
        zone = DipZone(40, 60, random.uniform(1, 85), random.uniform(0, 360))
        laid_down = random.uniform(2, 88), random.uniform(0, 360)
        # The least rotation that takes level beds to the zone's.
        tilting, _ = Rotation.align_vectors([normal_of(zone.dip_deg, zone.azimuth_deg)], [DOWN])
        pick = picked(tilting.apply(normal_of(*laid_down)), axis, across(-DOWN, axis), geometry)
        columns = structure_columns(InterpretedWell(WellHeader(), pick, geometry, zones=(zone,)))
        assert columns.removed_dip_deg[0] == pytest.approx(laid_down[0], abs=1e-5)
        assert turn_deg(columns.removed_azimuth_deg[0], laid_down[1]) < 1e-4


def test_what_cannot_be_known_is_left_empty():
    trace = np.array([[50, 0.05, 0]])

    def columns(geometry, **changed):
        picks = from_traces(trace, geometry, group="fracture").changed(**changed)
        return structure_columns(InterpretedWell(WellHeader(), picks, geometry, zones=(DipZone(0, 10, 20, 0),)))

    leaning = geometry_of(30.0, 90.0)
    vertical = replace(leaning, orientation=Orientation("north", vertical=True))
    unoriented = replace(leaning, orientation=Orientation())
    for geometry in (vertical, unoriented, geometry_of(0.4, 90.0), geometry_of(30.0, 90.0, "north")):
        assert np.isnan(columns(geometry).beta_deg[0])
        assert columns(geometry).alpha_deg[0] == pytest.approx(45)
    assert np.isnan(columns(leaning, flag=NO_BEARING_FLAG).beta_deg[0])
    assert np.isnan(columns(leaning).removed_dip_deg[0])
    # High side is the line itself, so it needs no survey.
    assert columns(replace(leaning, orientation=Orientation("high-side"))).beta_deg[0] == pytest.approx(180)


def test_only_fractures_from_the_wells_north_join_a_set():
    picks = Picks.of(
        [1, 2, 3, 4],
        true_dip_deg=[62, 62, 20, 62],
        true_azimuth_deg=95,
        group=["fracture", "bedding", "fracture", "fracture"],
        flag=["", "", "", "azimuth from magnetic north"],
    )
    well = InterpretedWell(
        WellHeader(), picks, geometry_of(30.0, 0.0), sets=(FractureSet("J1", "#000000", 60, 90, 15),)
    )
    assert structure_columns(well).set.tolist() == ["J1", "", "", ""]
