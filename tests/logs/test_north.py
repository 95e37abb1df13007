"""Which north a log's true azimuths count from, and a straight hole that is typed in."""

import json

import numpy as np
import pytest
from logs.texts import IMAGE, las, lines, noted, opened

from dipline.cli import main
from dipline.geometry.survey import Survey
from dipline.image_log import LogOptions

DEPTHS = 100 + np.arange(20) / 10
TO_NORTH, TO_HIGH_SIDE = "ORIENT. NORTH :", "ORIENT. HIGH-SIDE :"


def log_with(folder, *parameters):
    """A hole that leans 5° toward 040° by its own curves."""
    return las(folder, lines(DEPTHS, None, 5, 40), [*IMAGE, "DEVI.deg :", "HAZI.deg :"], parameters=parameters)


def azimuth_and_north(log, apparent_deg=40.0):
    """Of a steep plane that dips along the hole's own azimuth, so that the lean does not turn it."""
    orientation = log.geometry.orientation
    _, azimuth_deg = orientation.to_true(np.array([101.0]), np.array([60.0]), np.array([apparent_deg]))
    return round(float(azimuth_deg[0]), 6), orientation.true_azimuth_north


@pytest.mark.parametrize("name", ["NORTH", "NREF", "North_Ref"])
@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        (["MAG", "MN", "Magnetic N", "magnetic north", "Mag. North", "North (magnetic)", "M"], (55, "true")),
        (["TRUE", "TN", "True N", "Geographic north"], (40, "true")),
        (["GRID", "GN", "Grid North"], (40, "grid")),
        (["MINE", "not true", "N", "1"], (40, "as logged")),
    ],
)
def test_spellings_of_north(tmp_path, name, spellings, expected):
    for spelling in spellings:
        log = opened(log_with(tmp_path, TO_NORTH, f"{name}. {spelling} :", "MDEC.deg 15 :"))
        assert azimuth_and_north(log) == expected, spelling
        assert noted(log, "is not understood") == (expected[1] == "as logged")


@pytest.mark.parametrize("vertical", [True, None])
@pytest.mark.parametrize(
    ("parameters", "given", "expected"),
    [
        ([TO_NORTH], {}, (40, "as logged")),
        ([TO_NORTH], {"declination_deg": 15}, (55, "true")),
        ([TO_NORTH, "MDEC.deg 15 :"], {}, (40, "as logged")),
        ([TO_NORTH, "MDEC.deg 15 :"], {"north": "magnetic"}, (55, "true")),
        (["ORIENT. MN :"], {}, (40, "magnetic")),
        (["ORIENT. MN :", "MAG_DEC. 3,5 W :"], {}, (36.5, "true")),
        (["ORIENT. MN :", "MDEC.deg 15 : declination, west"], {}, (25, "true")),
        (["ORIENT. MN :", "MDEC.deg -15 : declination, west"], {}, (25, "true")),
        (["ORIENT. MN :", "MDEC.deg 15 : declination, west negative"], {}, (55, "true")),
        (["ORIENT. MN :", "MDEC.deg 15 : east (+) or west (-)"], {}, (55, "true")),
        (["ORIENT. MN :", "MDEC.rad 0.261799388 :"], {}, (55, "true")),
        (["ORIENT. MN :", "MDEC.mil 15 :"], {}, (40, "magnetic")),
        (["ORIENT. MN :", "MDEC.deg 15 :"], {"declination_deg": 10}, (50, "true")),
        (["ORIENT. MN :", "MDEC.deg 15 :"], {"north": "true"}, (40, "true")),
        (["ORIENT. MN :", "NORTH. TRUE :"], {}, (40, "as logged")),
    ],
)
def test_north_oriented_image(tmp_path, vertical, parameters, given, expected):
    assert azimuth_and_north(opened(log_with(tmp_path, *parameters), vertical=vertical, **given)) == expected


def test_a_declination_with_no_north_is_pointed_out(tmp_path):
    assert noted(opened(log_with(tmp_path, TO_NORTH, "MDEC.deg 15 :")), "`north='magnetic'`")
    assert noted(opened(log_with(tmp_path, "ORIENT. MN :", "MDEC. 15 30 00 W :")), "`declination_deg=`")


@pytest.mark.parametrize(
    ("parameters", "given", "expected"),
    [
        ([], {}, (40, "as logged")),
        (["NORTH. MAG :"], {}, (40, "magnetic")),
        (["NORTH. MAG :", "MDEC.deg 15 :"], {}, (55, "true")),
        (["NORTH. MAG :", "MDEC.deg 15 :"], {"survey": Survey.straight(5, 70)}, (70, "as logged")),
        (["NORTH. TRUE :"], {"survey": Survey.straight(5, 70, "grid")}, (70, "grid")),
        ([], {"inclination_deg": 5, "hole_azimuth_deg": 70, "north": "grid"}, (70, "grid")),
    ],
)
def test_a_given_declination_never_turns_a_high_side_image(tmp_path, parameters, given, expected):
    path = log_with(tmp_path, TO_HIGH_SIDE, *parameters)
    assert azimuth_and_north(opened(path, **given), 0.0) == expected
    log = opened(path, declination_deg=9, **given)
    assert azimuth_and_north(log, 0.0) == expected and noted(log, "is not used")


def test_the_files_declination_serves_a_magnetic_survey(tmp_path):
    path = log_with(tmp_path, "ORIENT. TRUE NORTH :", "MDEC.deg 15 :")
    assert azimuth_and_north(opened(path, survey=Survey.straight(5, 25, "magnetic"))) == (40, "true")


def test_a_straight_hole_has_true_dips_at_every_depth_and_tvd_near_its_collar(tmp_path):
    log = opened(log_with(tmp_path, TO_HIGH_SIDE), inclination_deg=25, hole_azimuth_deg=118, well="DH-7")
    orientation, depth_m = log.geometry.orientation, np.array([1.0, 4000])
    # A plane square to the hole dips by the inclination, back toward the collar.
    dip_deg, azimuth_deg = orientation.to_true(depth_m, np.zeros(2), np.zeros(2))
    assert (dip_deg, azimuth_deg) == (pytest.approx(25), pytest.approx(298))
    assert orientation.tvd_m(depth_m) == pytest.approx([np.cos(np.radians(25)), np.nan], nan_ok=True)
    assert orientation.cautions(depth_m).tolist() == ["", ""] and log.well == "DH-7"


def test_a_new_hole_direction_replaces_the_old_one():
    straight = LogOptions(vertical=True, top_m=3.0).corrected(inclination_deg=25, hole_azimuth_deg=118)
    assert straight == LogOptions(top_m=3.0, inclination_deg=25, hole_azimuth_deg=118)
    assert (
        straight.corrected(inclination_deg=30).hole_azimuth_deg == straight.corrected(top_m=4).hole_azimuth_deg == 118
    )
    assert straight.corrected(vertical=True) == LogOptions(top_m=3.0, vertical=True)


def test_info_shows_north_and_declination(tmp_path, capsys):
    def shown(*words):
        assert main(["info", *map(str, words)]) == 0
        return capsys.readouterr().out

    path = log_with(tmp_path, TO_NORTH, "NORTH. MAG :", "MDEC.deg 15 :")
    assert "magnetic (parameter NORTH, MAG)" in shown(path) and "15° (parameter MDEC" in shown(path)
    (image,) = json.loads(shown(path, "--json"))["images"]
    assert (image["north"], image["declination_deg"], image["true_azimuth_north"]) == ("magnetic", 15, "true")

    path = log_with(tmp_path, TO_NORTH)
    record = json.loads(shown(path, "--json", "--well", "DH-7"))
    assert (record["well"], record["images"][0]["north"]) == ("DH-7", "as logged")
    straight = shown(path, "--inclination", 25, "--hole-azimuth", 118)
    assert "25° from vertical toward 118°" in straight and "--north-rule projected" in straight
    assert main(["info", str(path), "--inclination", "25"]) == 2
    assert "--hole-azimuth" in capsys.readouterr().err


def test_a_straight_hole_from_the_televiewers_own_compass_needs_no_declination(tmp_path):
    path = log_with(tmp_path, "ORIENT. MN :")
    straight = {"inclination_deg": 5, "hole_azimuth_deg": 40}
    assert opened(path, **straight).geometry.orientation.lacks == "the magnetic declination"
    assert azimuth_and_north(opened(path, **straight, hole_north="magnetic")) == (40, "magnetic")
    assert azimuth_and_north(opened(path, **straight, hole_north="magnetic", declination_deg=15)) == (55, "true")
    assert noted(opened(path, hole_north="magnetic"), "is not used")
    assert LogOptions(**straight, hole_north="magnetic").corrected(vertical=True) == LogOptions(vertical=True)
