import lasio
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from session.making import project_with

from dipline.formats.tables import read_survey
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.project import create_project, read_project

RADIUS_M = 600.0


def build_up(*depths_m):
    """Stations on a circle that leaves the vertical at the surface, so that TVD is R·sin(MD / R)."""
    depth_m = np.array(depths_m, float)
    return Survey(depth_m, np.degrees(depth_m / RADIUS_M), np.full(len(depth_m), 70.0))


def test_a_circular_hole_is_exact_between_stations_and_past_the_horizontal():
    depth_m = np.linspace(0, 1100, 23)
    tvd_m = Orientation(survey=build_up(0, 500, 1100)).tvd_m(depth_m)
    assert tvd_m == pytest.approx(RADIUS_M * np.sin(depth_m / RADIUS_M), abs=1e-6)


@given(st.integers(0, 10_000))
def test_tvd_is_the_integral_of_the_hole_direction(seed):
    random = np.random.default_rng(seed)
    stations_m = np.append(0, random.uniform(5, 60, 7).cumsum())
    survey = Survey(stations_m, random.uniform(0, 80, 8), random.uniform(0, 360, 8))
    edges_m = np.linspace(0, stations_m[-1], 8001)
    steps_m = np.cos(np.radians(survey.at((edges_m[1:] + edges_m[:-1]) / 2)[0])) * np.diff(edges_m)
    assert survey.tvd_m(edges_m[1:])[::97] == pytest.approx(steps_m.cumsum()[::97], abs=2e-3)


def test_tvd_is_unknown_without_a_path_from_the_surface():
    depth_m = np.array([300.0, 1200.0, np.nan])
    assert np.isnan(Orientation("north").tvd_m(depth_m)).all()
    assert np.isnan(Orientation(survey=build_up(100, 1100)).tvd_m(depth_m)).all()
    assert np.isnan(Orientation(survey=build_up(0, 1100)).tvd_m(depth_m)).tolist() == [False, True, True]
    assert Orientation(vertical=True).tvd_m(depth_m[:2]).tolist() == [300, 1200]


def test_tvd_of_a_straight_hole_and_past_the_ends_of_a_survey():
    assert Survey.straight(60, 118).tvd_m(np.array([0.0, 500])) == pytest.approx([0, 250])
    assert np.isnan(Survey.straight(60, 118).tvd_m(np.array([501.0, 3000]))).all()
    last_m = RADIUS_M * np.sin(1)
    assert build_up(0, RADIUS_M).tvd_m(np.array([RADIUS_M + 8])) == pytest.approx([last_m + 8 * np.cos(1)])
    from_6_m = Survey(np.array([6.0, 50]), np.full(2, 60.0), np.zeros(2))
    assert from_6_m.tvd_m(np.array([2.0, 40])) == pytest.approx([1, 20])


def test_a_tie_in_is_taken_only_if_it_can_be_right():
    survey, depth_m = build_up(400, 700, 1000), np.array([450.0, 1000])
    true_m = RADIUS_M * np.sin(survey.depth_m / RADIUS_M)
    for stated_m in (true_m.round(1), np.array([np.nan, true_m[1], np.nan])):
        assert survey.tied_to(stated_m).tvd_m(depth_m) == pytest.approx(RADIUS_M * np.sin(depth_m / RADIUS_M), abs=0.06)
    for stated_m in (true_m - true_m[0], true_m * 0.3048, true_m + 100, -true_m, true_m * np.nan):
        assert np.isnan(survey.tied_to(stated_m).tvd_m(depth_m)).all()


def test_tvd_agrees_with_the_curve_in_a_real_horizontal_well(data):
    survey, _ = read_survey(data / "las" / "P11-A-02_SURV.csv", depth_unit="m")
    las = lasio.read(data / "las" / "P11-A-02_2100-2400m.las")
    assert survey.tvd_m(las.index) == pytest.approx(las["TVD"], abs=0.02)


def test_a_project_keeps_the_tie_in(tmp_path):
    survey = Survey(np.array([1000.0, 1100]), np.full(2, 60.0), np.zeros(2)).tied_to(np.array([900.0, 950]))
    geometry = LogGeometry(1000, 0.01, 100, Hole(0.2), Orientation("high-side", survey=survey))
    create_project(tmp_path / "a.dipline", project_with(geometry))
    orientation = read_project(tmp_path / "a.dipline").picked_image.frame.orientation
    assert orientation.tvd_m(np.array([1050.0])) == pytest.approx([925])
