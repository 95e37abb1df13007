"""Real exports give their published values."""

import csv
from dataclasses import astuple

import numpy as np
import pytest

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.tables import read_pick_table, read_picks, read_survey, read_wall_features, write_picks
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Status
from dipline.picks.placing import as_reference


def planes(picks, which):
    return np.column_stack([picks.depth_m, *picks.angles(which)])


def test_wellcad(data):
    path = data / "picks" / "wellcad-sinusoids.csv"
    picks = read_picks(path)
    expected = [[807.417, 66.96, 16.97], [808.704, 26.16, 213.94], [809.184, 71.74, 23.93]]
    assert planes(picks, "unstated").tolist() == expected
    assert not picks.has("true") and not picks.has("apparent")
    assert picks.arcs.tolist() == [(), (), ((99, 309),)]
    assert picks.group.tolist() == ["fracture", "bedding", "fracture"]
    assert planes(read_picks(path, angles="true"), "true").tolist() == expected


def test_geolog(data):
    picks = read_picks(data / "picks" / "geolog-sinusoids.csv", angles="apparent")
    expected = np.array([[807.4175, 66.955, 16.9672], [808.7045, 26.1621, 213.936], [809.1844, 71.7439, 23.9305]])
    assert planes(picks, "true") == pytest.approx(expected, abs=1e-4)
    assert picks.apparent_dip_deg.tolist() == [67.2349, 25.8292, 72.0542]
    assert picks.apparent_azimuth_deg.tolist() == [17.0714, 213.572, 24]
    assert picks.arcs.tolist() == [(), (), ((99.0064, 308.997),)]
    assert picks.diameter_m[2] == pytest.approx(0.226898)


def test_geolog_sticks_are_marks_and_not_picks(data):
    path = data / "picks" / "geolog-sticks.csv"
    table = read_pick_table(path)
    assert len(table.picks) == 0 and "Skipped 3 rows" in table.notes[0] and "no dip" in table.notes[0]
    assert [mark.kind for mark in table.marks] == ["induced fracture", "breakout", "induced fracture"]
    assert astuple(table.marks[1])[1:5] == pytest.approx((808.360302, 808.665646, 150.165, 25.1775))
    assert table.marks[2].width_deg == pytest.approx(134.362 - 105.97)
    assert read_wall_features(path) == (table.marks, ())


def test_techlog(data):
    table = read_pick_table(data / "lwd" / "48_19a-C2_picks.csv")
    assert len(table.picks) == 108 and table.notes == ("Dropped 1,404 repeated rows.",)
    assert planes(table.picks, "apparent")[0] == pytest.approx([4078.35449, 60.36961, 315.2664], abs=1e-5)
    assert planes(table.picks, "true")[0, 1:].tolist() == [51.04794, 3.732219]
    assert set(table.picks.class_name) == {""} and set(table.picks.status) == {Status.MANUAL}


def test_a_survey_with_no_unit_is_a_question(data):
    path = data / "las" / "P11-A-02_SURV.csv"
    with pytest.raises(MissingInformationError, match="depth_unit='m'") as asked:
        read_survey(path)
    assert asked.value.options == ("depth_unit",)
    survey, notes = read_survey(path, depth_unit="m")
    assert (len(survey.depth_m), survey.depth_m[0], survey.depth_m[-1], notes) == (91, 0, 2691, ())
    assert np.ravel(survey.at(np.array([2225.0]))) == pytest.approx([89.68, 317.97], abs=0.005)
    assert survey.at(np.array([(1200.14 + 1229.43) / 2]))[1] == pytest.approx([351], abs=1)


def test_a_las_survey_with_azimuth_first_and_a_repeated_station(data):
    survey, notes = read_survey(data / "las" / "las3-several-tables.las")
    assert len(survey.depth_m) == 81 and "Dropped 1 repeated row." in notes
    assert survey.depth_m[[0, -1]] == pytest.approx([268 * 0.3048, 10631.1 * 0.3048])
    assert (survey.inclination_deg[-1], survey.azimuth_deg[-1]) == (50.1, 62.7)


def test_a_survey_among_many_las_sections(data):
    survey, _ = read_survey(data / "las" / "las3-comma-array.las")
    assert survey.depth_m.tolist() == [0, 100, 200, 300, 400, 500, 600]
    assert (survey.inclination_deg[-1], survey.azimuth_deg[-1]) == (7.41, 204.39)


@pytest.mark.parametrize(
    "name",
    [
        "las/P11-A-02_SURV.csv",
        "las/header-cp1252.las",
        "dlis/206_05a-3-no-image.dlis",
        "televiewer/acoustic-amplitude-106m.png",
    ],
)
def test_other_files_are_not_pick_tables(data, name):
    with pytest.raises(DiplineError):
        read_picks(data / name, depth_unit="m")


@pytest.mark.parametrize(
    ("name", "layout", "unit", "hole", "columns"),
    [
        (
            "picks/geolog-sinusoids.csv",
            "geolog",
            "m",
            Hole(0.226898, 0.01),
            "DEPTH DEPTH_PLANE HEIGHT AZI_START AZI_END DIP AZIM_APP",
        ),
        ("lwd/48_19a-C2_picks.csv", "techlog", "ft", Hole(0.2159, 0.0127), "TDEP AvgCali Azimuth RES_BD_IMG_DipHeight"),
    ],
)
def test_our_export_agrees_with_the_programs_own(data, tmp_path, name, layout, unit, hole, columns):
    def read(path):
        with path.open(encoding="utf-8-sig") as stream:
            units, *rows = csv.DictReader(line.replace("RES_BD_IMG", "IMAGE") for line in stream)
        names = columns.replace("RES_BD_IMG", "IMAGE").split()
        return [units[name] for name in names], np.unique(
            [[float(row[name]) for name in names] for row in rows], axis=0
        )

    geometry = LogGeometry(0, 0.01, 10, hole)
    ours = tmp_path / "out.csv"
    write_picks(as_reference(read_picks(data / name), geometry), ours, geometry, layout=layout, depth_unit=unit)
    (units, values), (their_units, their_values) = read(ours), read(data / name)
    assert units == their_units and values == pytest.approx(their_values, abs=1e-3)
