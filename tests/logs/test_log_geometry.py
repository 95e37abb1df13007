"""What is read beside the image, and what is asked for."""

import json
from dataclasses import fields

import numpy as np
import pytest
from logs.texts import IMAGE, las, lines, noted, opened, saved

from dipline.cli import main
from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs import open_log, resolve_options, scan_log
from dipline.geometry.survey import Survey
from dipline.image_log import LogOptions
from dipline.image_log.option_table import LOG_OPTIONS
from dipline.picks.placing import from_traces

DEPTHS = 100 + np.arange(20) / 10
INCH = 0.0254
DEVIATED = {"DEVI.deg :": 30, "HAZI.deg :": 350}


def log_with(folder, curves=None, parameters=(), image=IMAGE):
    curves = curves or {}
    return las(folder, lines(DEPTHS, None, *curves.values()), [*image, *curves], parameters=parameters)


def values_of(path, **given):
    return resolve_options(scan_log(path).images[0], LogOptions(**given))


def diameters_m(log, *depths_m):
    return log.geometry.hole.imaged_at(np.array(depths_m), np.full(len(depths_m), 0.05))[0]


def test_a_full_header_needs_no_options(tmp_path):
    items = ["BS.in 8.5 :", "DOI.mm 10 :", "ORIENT. NORTH :", "NORTH. GRID :", "NORTHRULE. TURNED-BACK :"]
    path = log_with(tmp_path, DEVIATED, [*items, "HIGHIS. DARK :", "SYNTHETIC. YES :", "MDEC.deg 4 :"])
    log = open_log(path)
    orientation = log.geometry.orientation
    assert (orientation.north, orientation.north_rule, orientation.lacks) == ("grid", "turned-back", None)
    assert (log.high_is, log.synthetic, orientation.declination_deg) == ("dark", True, None)
    assert log.geometry.hole.imaged_diameter_m == pytest.approx(0.2359)
    values = values_of(path, top_m=5.0)
    assert set(values) == {field.name for field in fields(LogOptions)} == set(LOG_OPTIONS) == set(log.sources)
    assert (values["diameter_m"].source, values["top_m"].source) == ("parameter BS, 8.5 in", "given")


@pytest.mark.parametrize(
    "items", [["BS.MM 215.9 :"], ["BIT.in 8,5 :"], ["BS. 8.5 in :"], ["BS.in 8.5 :", "BS.mm 216 :"]]
)
def test_bit_size(tmp_path, items):
    assert values_of(log_with(tmp_path, parameters=items))["diameter_m"].value == pytest.approx(0.2159)


@pytest.mark.parametrize(
    ("items", "reason"),
    [
        (["BS.in -999.25 :"], "does not say"),
        (["BS. 8.5 :"], "has no unit"),
        (["BS.m 8.5 :"], "not believable"),
        (["BS.in 8.5 :", "BS.in 12.25 :"], "gives several"),
    ],
)
def test_a_doubtful_bit_size_is_asked_for(tmp_path, items, reason):
    with pytest.raises(
        MissingInformationError, match=f"diameter.*{reason}.*`diameter_m=`.*`investigation_m=`"
    ) as raised:
        open_log(log_with(tmp_path, parameters=items))
    assert raised.value.options == ("diameter_m", "investigation_m")


@pytest.mark.parametrize(
    "curves",
    [
        {"CALI.in :": 9},
        {"C1.in :": 8.5, "C2.mm :": 9.5 * 25.4, "HCAL.in :": 11},
        {f"RAD{arm}.in :": radius for arm, radius in enumerate((4, 5, 4.25, 4.75), 1)},
        {"CAL1.cm : Arm radius": 4.5 * 2.54},
        {"C1.ppm : Methane": 8, "CALI.in :": 9},
    ],
)
@pytest.mark.parametrize("parameters", [["BS.in 8.5 :"], []])
def test_caliper_arms(tmp_path, curves, parameters):
    path = log_with(tmp_path, curves, parameters)
    assert diameters_m(open_log(path, investigation_m=0.01), 101) == pytest.approx(9 * INCH + 0.02)
    assert diameters_m(opened(path), 101) == pytest.approx(0.2)


def test_a_slow_caliper_is_bridged_but_a_missing_one_is_not(tmp_path):
    rows = np.arange(20)
    caliper = np.where((rows % 3 == 0) & ((rows < 7) | (rows > 17)), 9.5, -999.25)
    log = open_log(log_with(tmp_path, {"CALI.in :": caliper}, ["BS.in 8.5 :"]), investigation_m=0)
    assert diameters_m(log, 100.15, 101.2) == pytest.approx([9.5 * INCH, 8.5 * INCH])


def test_arms_that_could_be_radii_are_not_guessed_at(tmp_path):
    arms = {f"CAL{arm}.in :": 4.25 for arm in range(1, 7)}
    assert values_of(log_with(tmp_path, arms))["diameter_m"].value is None
    log = open_log(log_with(tmp_path, arms, ["BS.in 8.5 :"]), investigation_m=0)
    assert log.geometry.hole.caliper is None and noted(log, "set aside")


@pytest.mark.parametrize("curve", ["CALI.in :", "BS.in :"])
def test_diameter_follows_its_curve_also_when_the_image_is_moved(tmp_path, curve):
    path = log_with(tmp_path, {curve: np.where(DEPTHS < 101, 12.25, 8.5)}, ["BS.in 8.5 :"])
    expected = [12.25 * INCH, 8.5 * INCH]
    assert diameters_m(open_log(path, investigation_m=0), 100.5, 101.5) == pytest.approx(expected)
    assert diameters_m(open_log(path, investigation_m=0, top_m=50, step_m=0.2), 51, 53) == pytest.approx(expected)


@pytest.mark.parametrize("change_m", [100.45, 101.45])
@pytest.mark.parametrize(
    ("upper_in", "caliper_in", "used_in"), [(12.25, 12.9, 12.9), (17.5, 18, 18), (12.25, 8.6, 12.25)]
)
def test_a_plane_above_a_change_of_bit_size_keeps_its_dip(tmp_path, change_m, upper_in, caliper_in, used_in):
    upper = change_m > DEPTHS
    curves = {"BS.in :": np.where(upper, upper_in, 8.5), "CALI.in :": np.where(upper, caliper_in, 8.7)}
    geometry = open_log(log_with(tmp_path, curves), investigation_m=0).geometry
    # A 45° plane's trace is as tall as the hole is wide.
    picks = from_traces(np.array([[100.1, used_in * INCH / 2, 0], [101.75, 8.7 * INCH / 2, 0]]), geometry)
    assert picks.apparent_dip_deg == pytest.approx([45, 45])
    assert picks.flag.tolist() == ["" if used_in == caliper_in else "bit size used for caliper", ""]


@pytest.mark.parametrize(
    ("curves", "azimuth_deg"),
    [
        ({"P1AZ.deg :": 10, "RB.deg :": 20, "HAZI.deg :": 400}, 40),
        ({"AZIM.deg : Borehole azimuth": 40}, 40),
        ({"HAZIM_S.rad :": np.pi}, 180),
        ({"AZIM.deg : Azimuth of pad 1": 10, "P1AZ.deg :": 10}, None),
        ({"AZIM.deg :": 10}, None),
        ({"HAZI.deg :": -999.25}, None),
    ],
)
def test_only_the_azimuth_of_the_hole_makes_a_survey(tmp_path, curves, azimuth_deg):
    survey = values_of(log_with(tmp_path, {"DEVI.deg :": 30} | curves))["survey"].value
    if azimuth_deg is None:
        assert survey is None
    else:
        assert np.ravel(survey.at(np.array([101.0]))) == pytest.approx([30, azimuth_deg])


VENDOR_PAIRS = [
    "ITLT IAZI",
    "DEVCB DAZCB",
    "DEVEI DAZEI",
    "DEVGX DAZGX",
    "DEVST.H DAZST.H",
    "DEVW DAZW",
    "SINCL SAZIMC",
]


@pytest.mark.parametrize("pair", [*VENDOR_PAIRS, "DEVGX_S DAZGX_S", "DEVI HAZI"])
def test_each_deviation_goes_with_its_own_azimuth(tmp_path, pair):
    deviation, azimuth = pair.split()
    others = [other.split()[0] for other in [*VENDOR_PAIRS, "DEVI HAZI"] if other[:5] != pair[:5]]
    curves = {f"{name}.deg :": 77 for name in others} | {f"{deviation}.deg :": 30, f"{azimuth}.deg :": 140}
    orientation = opened(log_with(tmp_path, curves)).geometry.orientation
    assert np.ravel(orientation.hole_direction(np.array([101.0]))) == pytest.approx([30, 140])


def test_magnetic_curves_are_turned_by_the_declination(tmp_path):
    path = log_with(tmp_path, DEVIATED, ["ORIENT. MAGNETIC NORTH :"])
    survey = opened(path).geometry.orientation.survey
    assert (survey.north, survey.azimuth_deg[0]) == ("magnetic", 350)
    assert opened(path, declination_deg=15).geometry.orientation.survey.azimuth_deg == pytest.approx(5)
    path = log_with(tmp_path, DEVIATED, ["NORTH. MAGNETIC :", "MDEC.deg -5 :"])
    assert opened(path).geometry.orientation.survey.azimuth_deg == pytest.approx(345)


def test_what_is_given_wins_over_the_curves(tmp_path):
    path = log_with(tmp_path, DEVIATED)
    survey = Survey(np.array([0.0, 200]), np.array([5.0, 5]), np.array([9.0, 9]))
    assert opened(path, survey=survey, declination_deg=3).geometry.orientation.survey is survey
    assert opened(path, vertical=True).geometry.orientation.survey is None
    stations = saved(tmp_path, "survey.csv", ["MD (m),Inclination,Azimuth", "0,7,9", "200,7,9"])
    assert opened(path, survey=str(stations)).geometry.orientation.survey.inclination_deg[0] == 7


@pytest.mark.parametrize(
    ("name", "unit", "description", "kind", "high_is", "investigation_m", "doubted"),
    [
        ("A", "OHMM", "", "electrical", "bright", None, False),
        ("A", "mS/m", "", "electrical", "dark", None, False),
        ("A", "", "Conductivity image", "electrical", "dark", None, False),
        ("A", "us", "", "acoustic", "dark", 0, False),
        ("AMP", "", "", "acoustic", "bright", 0, False),
        ("AMP", "dB", "Resistivity amplitude", "electrical", "bright", None, False),
        ("FMI_STAT", "", "", "electrical", "dark", 0.39 * INCH, True),
        ("FMI_STAT", "ohm.m", "", "electrical", "bright", 0.39 * INCH, False),
        ("FMI_DYN", "", "Button Resistivity profile corrected for gain", "electrical", "dark", 0.39 * INCH, True),
        ("FMI_DYN", "ohm.m", "Conductivity image", "electrical", "bright", 0.39 * INCH, False),
        ("FMI_RES", "", "", "electrical", "bright", 0.39 * INCH, False),
        ("A", "", "FMI resistivity image", "electrical", "dark", 0.39 * INCH, True),
        ("UBI_AMP", "", "Depth-matched to FMI", "acoustic", "bright", 0, False),
        ("BHTA", "", "Peak in the travel time window", "acoustic", "bright", 0, False),
        ("BHTT", "", "", "acoustic", "dark", 0, False),
        ("CMI_DYN", "", "", "electrical", "bright", None, True),
        ("RHOB", "g/cc", "", "other", "bright", None, True),
    ],
)
def test_tools(tmp_path, name, unit, description, kind, high_is, investigation_m, doubted):
    path = log_with(tmp_path, image=[f"{name}[{index}].{unit} : {description}" for index in range(8)])
    log = opened(path)
    assert (log.kind, log.high_is, noted(log, "`high_is=`")) == (kind, high_is, doubted)
    assert values_of(path)["investigation_m"].value == investigation_m
    assert log.high_is_known == (name not in ("CMI_DYN", "RHOB"))
    told = opened(path, high_is="dark")
    assert told.high_is_known and told.sources["high_is"] == "given" and not noted(told, "`high_is=`")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"step_m": 0}, "depth step"),
        ({"step_m": -0.1}, "depth step"),
        ({"step_m": float("nan")}, "`step_m=` must be a number"),
        ({"top_m": float("inf")}, "depth of first row"),
        ({"diameter_m": 8.5}, "diameter, 8.5 m"),
        ({"diameter_m": 0.0085}, "diameter"),
        ({"investigation_m": -0.01}, "investigation"),
        ({"inclination_deg": -60, "hole_azimuth_deg": 10}, "inclination, -60 degrees.*from straight down"),
        ({"inclination_deg": 25, "hole_azimuth_deg": 361}, "hole azimuth"),
        ({"inclination_deg": 25}, "needs both.*`hole_azimuth_deg=`"),
        ({"hole_azimuth_deg": 25}, "needs both.*`inclination_deg=`"),
        ({"hole_azimuth_deg": 25, "vertical": True}, "not both"),
        ({"inclination_deg": 5, "hole_azimuth_deg": 25, "survey": Survey.straight(5, 25)}, "not both"),
        ({"oriented_to": "highside"}, "`oriented_to=` must be 'north' or 'high-side'"),
        ({"oriented_to": "high-side", "vertical": True}, "High side means nothing"),
    ],
)
def test_what_cannot_be_right_is_refused(tmp_path, given, message):
    path = log_with(tmp_path, DEVIATED | {"CALI.in :": 9})
    assert values_of(path, **given)
    with pytest.raises(DiplineError, match=message):
        opened(path, **given)


def test_info_says_what_is_missing_and_succeeds(tmp_path, capsys):
    path = str(log_with(tmp_path))
    assert main(["info", path]) == 0
    assert "missing        hole diameter: give --diameter (as in --diameter 0.2159m)" in capsys.readouterr().out
    assert main(["info", path, "--json", "--diameter", "8.5in"]) == 0
    (image,) = json.loads(capsys.readouterr().out)["images"]
    expected = {"name": "IMG", "rows": 20, "columns": 8, "top_m": 100, "bottom_m": 101.9, "step_m": 0.1}
    expected |= {
        "diameter_m": pytest.approx(0.2159),
        "oriented_to": None,
        "minimum": 1,
        "maximum": 1908,
        "gap_fraction": 0,
    }
    assert {key: image[key] for key in expected} == expected and image["missing"] == ["investigation_m"]
    assert main(["info", path, "--image", "other"]) == main(["info", str(tmp_path)]) == main(["info", "none.las"]) == 2
