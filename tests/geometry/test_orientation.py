import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from dipline.geometry.orientation import Orientation
from dipline.geometry.planes import pole, pole_angle_deg
from dipline.geometry.sinusoid import turn_deg
from dipline.geometry.survey import Survey

AT = np.array([50.0])
dips = st.floats(0, 89.9)
azimuths = st.floats(0, 360)


def straight(inclination, azimuth):
    return Survey(np.array([0.0, 100.0]), np.full(2, float(inclination)), np.full(2, float(azimuth)))


def true_plane(orientation, dip, azimuth):
    return [float(angle[0]) for angle in orientation.to_true(AT, np.array([dip]), np.array([azimuth]))]


def plane_through_wall_points(zero, along, dip, azimuth):
    """The normal of the plane through three points of the sinusoid, set on a cylinder in space."""
    points = [
        Rotation.from_rotvec(theta * along, degrees=True).apply(zero)
        + along * np.tan(np.radians(dip)) * np.cos(np.radians(theta - azimuth))
        for theta in (0, 120, 240)
    ]
    normal = np.cross(points[1] - points[0], points[2] - points[0])
    return normal / np.linalg.norm(normal)


@pytest.mark.parametrize(
    ("apparent", "hole", "true"),
    [((60.36961, 315.2664), (88.68559, 131.8563), (51.04794, 3.732219)), ((30, 90), (0, 40), (30, 130))],
)
def test_worked_examples(apparent, hole, true):
    assert true_plane(Orientation("high-side", survey=straight(*hole)), *apparent) == pytest.approx(true, abs=1e-3)


def test_all_true_dips_of_a_techlog_export(data):
    with (data / "lwd" / "48_19a-C2_picks.csv").open() as stream:
        rows = list({row["TDEP"]: row for row in list(csv.DictReader(stream))[1:]}.values())
    rows.sort(key=lambda row: float(row["TDEP"]))
    names = ["TDEP", "HDev", "HAzi", "RES_BD_IMG_DipPiking_JK_APP", "RES_BD_IMG_Azimuth", "DipPiking_JK_TRU", "Azimuth"]
    depth, deviation, hole_azimuth, *angles = np.array([[float(row[name]) for row in rows] for name in names])
    orientation = Orientation("high-side", survey=Survey(depth, deviation, hole_azimuth))
    assert len(rows) == 108
    assert np.abs(turn_deg(orientation.to_true(depth, *angles[:2]), angles[2:])).max() < 0.01
    assert np.abs(turn_deg(orientation.to_apparent(depth, *angles[2:]), angles[:2])).max() < 0.01


@pytest.mark.parametrize("reference", ["high-side", "projected", "turned-back"])
@given(dips, azimuths, st.floats(0, 80) | st.floats(100, 120), azimuths, st.floats(-30, 30))
def test_true_dip_against_a_cylinder_turned_in_space(reference, dip, azimuth, inclination, hole_azimuth, declination):
    # Tip a vertical hole about the level line across its azimuth. That carries north to "turned-back" north.
    heading = np.radians(hole_azimuth)
    tip = Rotation.from_rotvec(inclination * np.array([-np.sin(heading), np.cos(heading), 0]), degrees=True)
    along = tip.apply([0, 0, 1])
    north = Rotation.from_euler("z", declination, degrees=True).apply([1, 0, 0])
    across = north - (north @ along) * along
    zero = {
        "high-side": tip.apply([np.cos(heading), np.sin(heading), 0]),
        "projected": across / np.linalg.norm(across),
        "turned-back": tip.apply(north),
    }[reference]
    survey = straight(inclination, hole_azimuth)
    if reference == "high-side":
        orientation = Orientation("high-side", survey=survey)
    else:
        orientation = Orientation("north", "magnetic", declination, reference, survey)
    true = true_plane(orientation, dip, azimuth)
    assert pole_angle_deg(pole(*true), plane_through_wall_points(zero, along, dip, azimuth)) < 1e-5
    back = orientation.to_apparent(AT, np.array(true[:1]), np.array(true[1:]))
    assert pole_angle_deg(pole(*back), pole(dip, azimuth)) < 1e-5


def test_an_easterly_declination_adds_to_azimuths_in_a_vertical_hole():
    assert true_plane(Orientation("north", "magnetic", 12.0, vertical=True), 40, 355) == pytest.approx([40, 7])


@pytest.mark.parametrize(("inclination", "least", "most"), [(10, 0.4, 0.5), (60, 19, 19.5)])
def test_how_far_the_two_norths_part(inclination, least, most):
    apart = []
    for hole_azimuth in range(0, 90):
        both = [
            Orientation("north", north_rule=rule, survey=straight(inclination, hole_azimuth))
            for rule in ("projected", "turned-back")
        ]
        apart.append(pole_angle_deg(*(pole(*true_plane(orientation, 90, 0)) for orientation in both)))
    assert least < max(apart) < most


@pytest.mark.parametrize(
    ("orientation", "lacks"),
    [
        (Orientation(survey=straight(5, 0)), "north or to high side"),
        (Orientation("north"), "survey"),
        (Orientation("high-side", vertical=True), "high side means nothing"),
        (Orientation("north", "magnetic", survey=straight(5, 0)), "declination"),
        (Orientation("north", "magnetic", survey=Survey.straight(5, 0, "grid")), "declination"),
        (Orientation("north", "true", survey=Survey.straight(5, 0, "magnetic")), "declination"),
    ],
)
def test_true_dip_is_unknown_until_the_log_is_oriented(orientation, lacks):
    assert lacks in orientation.lacks
    assert np.isnan(true_plane(orientation, 30, 90)).all()


@pytest.mark.parametrize(
    ("orientation", "depth", "caution", "known"),
    [
        (Orientation("high-side", survey=straight(40, 0)), 50, "", True),
        (Orientation("high-side", survey=straight(40, 0)), 101, "survey projected", True),
        (Orientation("high-side", survey=straight(40, 0)), 110, "survey projected", True),
        (Orientation("high-side", survey=straight(40, 0)), 110.1, "beyond the survey", False),
        (
            Orientation("north", survey=straight(11, 0)),
            105,
            "north rule needed in deviated hole; survey projected",
            False,
        ),
        (Orientation("high-side", survey=Survey.straight(40, 0)), 5000, "", True),
        (
            Orientation("north", "true", None, "projected", Survey.straight(30, 90, "grid")),
            50,
            "grid and true north mixed",
            True,
        ),
        (Orientation("high-side", survey=straight(0.5, 0)), 50, "high side in near-vertical hole", True),
        (Orientation("north", survey=straight(9, 0)), 50, "", True),
        (Orientation("north", survey=straight(11, 0)), 50, "north rule needed in deviated hole", False),
        (Orientation("north", north_rule="projected", survey=straight(89, 90)), 50, "", True),
        (
            Orientation("north", north_rule="projected", survey=straight(89, 182)),
            50,
            "projected north in a hole along north",
            True,
        ),
    ],
)
def test_cautions(orientation, depth, caution, known):
    at = np.array([float(depth)])
    assert orientation.cautions(at).tolist() == [caution]
    assert np.isfinite(orientation.to_true(at, np.array([30.0]), np.array([0.0]))).all() == known


def test_survey_agrees_with_wellpathpy():
    """The expected angles are the tangents of wellpathpy 0.5.2's minimum-curvature path, resampled 1 mm either side."""
    survey = Survey(*np.array([[0, 500, 800, 1000, 1300], [0, 12, 45, 70, 92], [0, 20, 350, 300, 310]], float))
    inclination, azimuth = survey.at(np.array([250.0, 650, 925, 1200]))
    assert inclination == pytest.approx([6, 27.924881, 58.387206, 84.640865], abs=1e-5)
    assert azimuth == pytest.approx([20, 356.683314, 315.337526, 306.784595], abs=1e-5)


def test_survey_turns_through_north_and_accepts_azimuths_past_360():
    for azimuths_deg in ([3.72, 338.78], [363.72, 338.78]):
        survey = Survey(np.array([0.0, 100]), np.array([20.0, 20]), np.array(azimuths_deg))
        assert survey.at(AT)[1] == pytest.approx([351.25])


def test_survey_gives_its_stations_and_runs_straight_on_for_ten_metres():
    survey = Survey(np.array([20.0, 30, 40]), np.array([1.0, 90.13, 91]), np.array([10.0, 40, 41]))
    depth = np.array([9.9, 10, 20, 30, 40, 50, 50.1, np.nan])
    inclination, azimuth = survey.at(depth)
    assert inclination == pytest.approx([np.nan, 1, 1, 90.13, 91, 91, np.nan, np.nan], nan_ok=True)
    assert azimuth == pytest.approx([np.nan, 10, 10, 40, 41, 41, np.nan, np.nan], nan_ok=True)
    assert depth[survey.is_projected(depth)].tolist() == [10, 50]


@pytest.mark.parametrize("rule", ["projected", "turned-back"])
@pytest.mark.parametrize("image_north", ["true", "magnetic"])
@pytest.mark.parametrize("survey_north", ["true", "magnetic"])
@given(st.floats(1, 89), azimuths, st.floats(0, 70), azimuths, st.floats(-30, 30))
def test_one_plane_in_one_hole_whichever_north_each_was_measured_from(
    rule, image_north, survey_north, dip, azimuth, inclination, hole_azimuth, declination
):
    # A compass reads `declination` less than the true azimuth, so the whole scene is turned by that much.
    less = {"true": 0, "magnetic": declination}
    as_imaged = Orientation("north", north_rule=rule, survey=straight(inclination, hole_azimuth - less[image_north]))
    apparent = as_imaged.to_apparent(AT, np.array([dip]), np.array([azimuth - less[image_north]]))
    survey = Survey.straight(inclination, hole_azimuth - less[survey_north], survey_north)
    needed = declination if "magnetic" in (image_north, survey_north) else None
    orientation = Orientation("north", image_north, needed, rule, survey)
    assert orientation.true_azimuth_north == "true"
    assert pole_angle_deg(pole(*orientation.to_true(AT, *apparent)), pole(dip, azimuth)) < 1e-4


@pytest.mark.parametrize(
    ("orientation", "north", "azimuth"),
    [
        (Orientation("north", vertical=True), "as logged", 40),
        (Orientation("north", "grid", vertical=True), "grid", 40),
        (Orientation("north", "magnetic", vertical=True), "magnetic", 40),
        (Orientation("north", "magnetic", 15.0, vertical=True), "true", 55),
        (Orientation("north", None, 15.0, vertical=True), "true", 55),
        (Orientation("north", "true", 2.0, vertical=True), "as logged", 42),
        (Orientation("north", "magnetic", survey=Survey.straight(0, 0)), "magnetic", 40),
        (Orientation("north", "magnetic", survey=Survey.straight(5, 40, "magnetic")), "magnetic", 40),
        (Orientation("north", None, survey=Survey.straight(5, 40, "true")), "as logged", 40),
        (Orientation("north", "magnetic", 15.0, survey=Survey.straight(5, 55, "grid")), "grid", 55),
        (Orientation("north", "magnetic", 15.0, None, Survey.straight(5, 55, "grid"), False, "true"), "true", 55),
        (Orientation("high-side", "true", survey=Survey.straight(5, 0)), "as logged", None),
        (Orientation("high-side", "magnetic", 15.0, survey=Survey.straight(5, 0, "magnetic")), "magnetic", None),
    ],
)
def test_the_north_that_true_azimuths_count_from(orientation, north, azimuth):
    assert orientation.true_azimuth_north == north
    if azimuth is None:
        assert true_plane(orientation, 40, 0) == pytest.approx([35, 0], abs=1e-6)
    else:
        assert true_plane(orientation, 40, 40)[1] == pytest.approx(azimuth)
