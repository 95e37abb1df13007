from dataclasses import astuple

import numpy as np
import pytest

from dipline.errors import DiplineError
from dipline.formats.tables import read_survey, read_wall_features, write_wall_features
from dipline.geometry.orientation import Orientation
from dipline.picks import WallFeature

HEAD = "MD (m),Inc,Azi\n"


def stations(survey):
    return np.column_stack([survey.depth_m, survey.inclination_deg, survey.azimuth_deg]).tolist()


def test_azimuths_are_reduced_after_nulls_are_removed(saved):
    survey, notes = read_survey(saved(HEAD + "0,0,\n10,5,365\n20,6,-999.25\n300,90.13,360\n"))
    assert stations(survey) == [[0, 0, 0], [10, 5, 5], [300, 90.13, 0]]
    assert "Reduced 2 azimuths" in notes[0] and "line 4" in notes[1]


def test_columns_go_by_name_and_stations_by_depth(saved):
    survey, notes = read_survey(
        saved("Azimuth,TVD,Inclination,Measured Depth\ndeg,ft,deg,ft\n9,199,8,200\n7,100,6,100\n9,199.1,8,200\n")
    )
    assert stations(survey) == [[30.48, 6, 7], [60.96, 8, 9]]
    assert "sorted" in notes[0] and notes[1] == "Dropped 1 repeated station."


@pytest.mark.parametrize(
    ("rows", "message"),
    [("10,5,20\n10,9,20\n", "lines 2 and 3"), ("10,-60,20\n20,95,20\n", "between 0 and 180"), ("", "no station")],
)
def test_bad_surveys_are_refused(saved, rows, message):
    with pytest.raises(DiplineError, match=message):
        read_survey(saved(HEAD + rows))


@pytest.mark.parametrize("name", ["marks.csv", "marks.xlsx"])
def test_marks_read_back(tmp_path, name):
    marks = (
        WallFeature("induced fracture", 12.123456, 13, 359.5, 0, "=1+1"),
        WallFeature("breakout", 1, 2.5, 105, 40, 'a, "b"'),
    )
    write_wall_features(marks, tmp_path / name)
    assert read_wall_features(tmp_path / name) == (marks[::-1], ())
    write_wall_features([], tmp_path / name)
    assert read_wall_features(tmp_path / name) == ((), ())


def test_wellcad_breakouts(saved):
    text = (
        "Depth,Azimuth,Tilt,Length,Opening,Type\nft,deg,deg,ft,deg,\n"
        "100,105,0,10,40,\n200,10,5,20,0,DITF_Axial\n1,2,3,4,5,Keyseat\n"
    )
    (breakout, induced), notes = read_wall_features(saved(text))
    assert astuple(breakout)[:5] == pytest.approx(("breakout", 95 * 0.3048, 105 * 0.3048, 105, 40))
    assert induced.kind == "induced fracture" and "line 5" in notes[0]


def test_planes_are_not_marks(saved):
    marks, notes = read_wall_features(saved("depth_m,dip,azimuth,class\n1,2,3,bedding\n"))
    assert marks == () and "Skipped 1 row" in notes[0]


@pytest.mark.parametrize(
    ("name", "stated", "tvd_m", "noted"),
    [
        ("TVD", (900, 950), 925, False),
        ("TVD (ft)", (2952.76, 3116.8), 925, False),
        ("TVD", (900, 954), np.nan, True),
        ("TVD", ("x", 950), np.nan, True),
        ("TVDSS", (870, 920), np.nan, False),
    ],
)
def test_a_tvd_column_ties_in_a_survey_that_starts_deep(saved, name, stated, tvd_m, noted):
    survey, notes = read_survey(saved(f"MD (m),Inc,Azi,{name}\n1000,60,10,{stated[0]}\n1100,60,10,{stated[1]}\n"))
    assert survey.tvd_m(np.array([1050.0])) == pytest.approx([tvd_m], abs=0.01, nan_ok=True)
    assert any("TVD" in note for note in notes) == noted


def test_wall_features_are_refused_on_an_image_that_counts_from_another_line(tmp_path):
    path = tmp_path / "breakouts.csv"
    path.write_text("kind,top_m,bottom_m,azimuth_deg,width_deg,oriented_to,north\nbreakout,1,2,40,30,north,magnetic\n")
    for image in (Orientation("high-side"), Orientation("north", "true")):
        with pytest.raises(DiplineError, match="count from"):
            read_wall_features(path, onto=image)
    for image in (Orientation(), Orientation("north"), Orientation("north", "magnetic", 12.0)):
        assert read_wall_features(path, onto=image)[0][0].azimuth_deg == 40
