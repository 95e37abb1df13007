"""Positions along a hole, against circles and straight lines worked out by hand."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from dipline.formats.tables.export import write_wells
from dipline.formats.tables.layouts.layout_input import ExportOptions
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.picks import Picks
from dipline.picks.interpreted_well import InterpretedWell
from dipline.structure.pooled.plan import CollarPlan
from dipline.structure.positions import position_notes, positions
from dipline.structure.section import SectionPath
from dipline.well_header import WellHeader

COLLAR = WellHeader("BH1", easting_m=5000.0, northing_m=7000.0, elevation_m=300.0)


def well_of(orientation, header=COLLAR):
    return InterpretedWell(header, Picks.of(), LogGeometry(0.0, 0.01, 100, Hole(0.1), orientation))


@pytest.mark.parametrize("seed", range(5))
def test_a_hole_that_builds_evenly_lies_on_a_circle(seed):
    random = np.random.default_rng(seed)
    radius_m, azimuth_deg = random.uniform(200, 900), random.uniform(0, 360)
    stations_m = np.append(0, np.sort(random.uniform(1, 1.9 * radius_m, 6)))
    survey = Survey(stations_m, np.degrees(stations_m / radius_m), np.full(7, azimuth_deg), north="grid")
    depth_m = random.uniform(0, stations_m[-1], 50)
    out_m, down_m = radius_m * (1 - np.cos(depth_m / radius_m)), radius_m * np.sin(depth_m / radius_m)
    azimuth = np.radians(azimuth_deg)
    expected = np.column_stack([5000 + out_m * np.sin(azimuth), 7000 + out_m * np.cos(azimuth), 300 - down_m])
    well = well_of(Orientation("high-side", survey=survey))
    assert positions(well, depth_m) == pytest.approx(expected, abs=1e-6)
    assert position_notes(well) == []


def test_magnetic_azimuths_place_nothing_until_the_declination_is_given():
    survey = Survey.straight(30, 80, "magnetic")
    well = well_of(Orientation("high-side", survey=survey))
    assert positions(well, [100.0])[0] == pytest.approx([np.nan, np.nan, 300 - 50 * 3**0.5], nan_ok=True)
    assert "declination" in position_notes(well)[0]
    corrected = well_of(Orientation("high-side", survey=survey, declination_deg=10.0))
    assert positions(corrected, [100.0])[0, :2] == pytest.approx([5050, 7000])


def test_true_north_needs_the_convergence_of_a_named_grid():
    orientation = Orientation("high-side", survey=Survey.straight(30, 100, "true"))
    header = replace(COLLAR, grid="mine grid")
    unplaced = well_of(orientation, header)
    assert positions(unplaced, [100.0])[0] == pytest.approx([np.nan, np.nan, 300 - 50 * 3**0.5], nan_ok=True)
    assert positions(unplaced, [0.0])[0] == pytest.approx([5000, 7000, 300])
    assert "convergence" in position_notes(unplaced)[0] and "convergence" in CollarPlan.of([unplaced]).cautions[0]
    # The grid's north lies at a true 10°, so a true 100° is the grid's east.
    placed = well_of(orientation, replace(header, convergence_deg=10.0))
    assert positions(placed, [100.0])[0, :2] == pytest.approx([5050, 7000])
    assert position_notes(placed) == [] and CollarPlan.of([placed]).notes == ()


def test_what_is_not_known_is_not_made_up():
    no_collar = well_of(Orientation("north", vertical=True), WellHeader(elevation_m=20.0))
    assert positions(no_collar, [5.0])[0] == pytest.approx([np.nan, np.nan, 15], nan_ok=True)
    assert position_notes(no_collar) == ["the collar has no easting or northing"]
    assert np.isnan(positions(well_of(Orientation("north")), [5.0])).all()
    deep = Survey(np.array([500.0, 600]), np.array([60.0, 60]), np.zeros(2)).tied_to(np.array([400.0, 450]))
    well = well_of(Orientation("high-side", survey=deep))
    assert positions(well, [550.0])[0] == pytest.approx([np.nan, np.nan, -125], nan_ok=True)
    assert position_notes(well) == ["the survey does not reach up to the collar"]


def deep_well(orientation):
    return InterpretedWell(COLLAR, Picks.of(), LogGeometry(4000.0, 0.1, 201, Hole(0.2), orientation))


def test_one_direction_does_not_place_a_deep_log_but_keeps_its_shape():
    well = deep_well(Orientation("high-side", survey=Survey.straight(60, 90, "grid")))
    assert np.isnan(positions(well, [4000.0, 4020])).all()
    assert position_notes(well) == ["without a survey, one direction places a hole only for its first 500 m"]
    assert CollarPlan.of([well]).holes[0].path_m.tolist() == [[5000, 7000]]
    path = SectionPath.of(well.geometry.orientation, 4000, 4020)
    assert not path.is_tied
    assert path.places_m(np.array([4020.0]))[0] == pytest.approx([10 * 3**0.5, 10])


def test_a_deep_log_is_placed_where_the_user_states_the_whole_path():
    assert positions(deep_well(Orientation("north", vertical=True)), [4000.0])[0].tolist() == [5000, 7000, -3700]
    both_ends = Survey(np.array([0.0, 4020]), np.full(2, 60.0), np.full(2, 90.0))
    assert positions(deep_well(Orientation("high-side", survey=both_ends)), [4000.0])[0, 2] == pytest.approx(-1700)


def test_one_direction_is_exported_only_along_a_deep_log(tmp_path):
    well = deep_well(Orientation("high-side", survey=Survey.straight(60, 90)))
    picks = Picks.of(depth_m=[4010.0], true_dip_deg=[10.0], true_azimuth_deg=[20.0])
    write_wells([replace(well, picks=picks)], tmp_path / "out.csv", ExportOptions("leapfrog"))
    with (tmp_path / "out-survey.csv").open() as file:
        assert [float(row["depth"]) for row in csv.DictReader(file)] == [4000, 4020]
