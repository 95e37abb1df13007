"""Collar tables as people save them."""

import pytest

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.dates import iso_date
from dipline.formats.tables.collars import read_collar_table, read_collars
from dipline.well_header import WellHeader


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "collars.csv"
        path.write_text(text, encoding="utf-8")
        return path

    return save


def asked(path, **keywords):
    with pytest.raises(MissingInformationError) as question:
        read_collar_table(path, **keywords)
    return question.value.options


@pytest.mark.parametrize(
    "text",
    [
        "HoleID,X,Y,Z,Max_Depth\nBH1,512300.5,6100200,87.2,120\n007,512400,6100250,,60\n",
        "Site collars\n\nHole ID;Northing;Easting;RL;EOH\n;m;m;m;m\n"
        "BH1;6100200;512300,5;87,2;120\n\n007;6100250;512400;;60\n",
        "BHID\tXCOLLAR\tYCOLLAR\tZCOLLAR\tDEPTH\nBH1\t512,300.5\t6,100,200\t87.2\t120\n007\t512,400.0\t6,100,250\t-999\t60\n",
        "Borehole,East_MGA94,North_MGA94,Elevation (mAHD),Length (m)\n"
        "BH1,512300.5,6100200,87.2,120\n007,512400,6100250,,60\n",
    ],
)
def test_every_spelling_gives_the_same_collars(saved, text):
    assert read_collars(saved(text), depth_unit="m") == {
        "BH1": WellHeader("BH1", easting_m=512300.5, northing_m=6100200, elevation_m=87.2, total_depth_m=120),
        "007": WellHeader("007", easting_m=512400, northing_m=6100250, total_depth_m=60),
    }


def test_spaces_in_names_do_not_part_the_cells_of_a_table_with_tabs(saved):
    names = "HoleID,Easting,Northing,RL,Max Depth (m),Dip,Azimuth,Date drilled,Site"
    rows = [f"BH{number},512300.5,6100200.25,87.2,120.5,-60,135,31/03/2026,Pit" for number in (1, 2)]
    header = read_collars(saved("\n".join([names, *rows]).replace(",", "\t")))["BH2"]
    assert (header.total_depth_m, header.drilled, header.site) == (120.5, "2026-03-31", "Pit")


def test_no_unit_is_guessed_and_feet_do_not_carry_over_to_the_map(saved):
    path = saved("Hole,Easting,Northing,Depth\nA1,1000,2000,100\n")
    assert asked(path) == ("depth_unit",)
    assert asked(path, depth_unit="ft") == ("coordinate_unit",)
    header = read_collars(path, depth_unit="ft", coordinate_unit="m")["A1"]
    assert (header.easting_m, header.total_depth_m) == (1000, pytest.approx(30.48))


def test_a_straight_holes_direction_is_read_or_asked_for(saved):
    rows = "Hole,X (m),Y (m),{},Grid azimuth\nA1,1000,2000,{}60,135\nA2,1100,2000,{}90,\nA3,1200,2000,,\n"
    surveys = read_collar_table(saved(rows.format("Dip", "-", "-"))).surveys
    assert {name: (each.inclination_deg[0], each.azimuth_deg[0], each.north) for name, each in surveys.items()} == {
        "A1": (30, 135, "grid"),
        "A2": (0, 0, "grid"),
    }
    for name in ("Dip", "Inclination"):
        path = saved(rows.format(name, "", ""))
        assert "down_is" in asked(path)
        assert read_collar_table(path, down_is="positive").surveys["A1"].inclination_deg[0] == 30


def test_doubtful_tables_are_refused(saved):
    with pytest.raises(DiplineError, match="lines 2 and 3: two different rows for a1"):
        read_collars(saved("Hole,X (m),Y (m)\nA1,1000,2000\na1,1001,2000\n"))
    assert asked(saved("Hole,X,Y\nA1,-1.5012,53.2011\nA2,-1.5034,53.2019\n"), depth_unit="m") == ("columns",)
    assert asked(saved("Hole,Local East,UTM East,Local North,UTM North\nA1,1,2,3,4\n"), depth_unit="m") == ("columns",)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2026-03-31T10:00:00", "2026-03-31"),
        ("2026/3/4", "2026-03-04"),
        ("03/31/2026", "2026-03-31"),
        ("4-Sept-2026", "2026-09-04"),
        ("1 August 2026", "2026-08-01"),
        ("August 1, 2026", "2026-08-01"),
        ("04.04.2026", "2026-04-04"),
        *((text, text) for text in ("01/02/2024", "13/12/86", "31/02/2026", "spring 2026", "")),
    ],
)
def test_a_date_is_rewritten_only_if_it_has_one_reading(text, expected):
    assert iso_date(text) == expected
