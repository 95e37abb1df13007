"""Pick tables as geologists type them: descriptions, two angles in a cell, and degrees with minutes."""

import random

import numpy as np
import pytest

import dipline
from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.attribute_lists import geotechnical_lists
from dipline.formats.tables import read_pick_table, read_survey
from dipline.picks.attributes import AttributeList, AttributeValue


def planes(path, **keywords):
    picks = dipline.read_picks(path, angles="true", **keywords)
    return np.column_stack([picks.true_dip_deg, picks.true_azimuth_deg]).tolist()


def test_the_usual_descriptions_are_attributes(saved):
    text = "Depth (m);Dip;Dip Dir;Joint Roughness;INFILL TYPE;Logger\n1,5;40;120;Rough;None;AB\n2,5;50;130;-;Cy;AB\n"
    picks = dipline.read_picks(saved(text))
    assert picks.attributes.tolist() == [(("infill", "None"), ("roughness", "Rough")), (("infill", "Cy"),)]


@pytest.mark.parametrize("shipped", geotechnical_lists(), ids=lambda each: each.name)
def test_each_shipped_list_is_known_by_its_name_and_its_ags_heading(saved, shipped):
    for title in (shipped.name.title(), shipped.ags_heading):
        picks = dipline.read_picks(saved(f"Depth (m),Dip,Azimuth,{title}\n1,40,120,x\n"))
        assert picks[0].attributes == ((shipped.name, "x"),)


def test_a_projects_own_lists_name_columns_too(saved):
    path = saved("Depth (m),Dip,Azimuth,Wall strength,Roughness\n1,40,120,R3,rough\n")
    lists = [AttributeList("wall_strength", ()), AttributeList("Rauheit", (AttributeValue("r"),), "DISC_RGH")]
    assert dipline.read_picks(path, attribute_lists=lists)[0].attributes == (
        ("Rauheit", "rough"),
        ("wall_strength", "R3"),
    )


def test_a_description_too_long_for_a_list_is_kept_in_the_note(saved):
    words = "soft grey clay with angular fragments of the wall rock"
    table = read_pick_table(saved(f"Depth (m),Dip,Azimuth,Infill,Note\n1,40,120,{words},wet\n2,40,120,clay,\n"))
    assert table.picks.note.tolist() == [f"wet; infill: {words}", ""]
    assert table.picks.attribute("infill").tolist() == ["", "clay"]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Dip/Dir", ("40/120", "05/010")),
        ("Dip / Dip Direction (°)", ("40° / 120°", "5° / 10°")),
        ("Dip Direction/Dip", ("120/40", "010/05")),
        ("True Dip/Azimuth", ("40,0/120,0", "5/10")),
        ("Strike/Dip", ("030/40 SE", "N80W/5N")),
    ],
)
def test_two_angles_in_a_cell_follow_the_order_of_the_name(saved, name, cells):
    text = f"Structures, March 2026\n\nHole;Depth (m);{name}\nBH1;10,5;{cells[0]}\nBH1;11,5;{cells[1]}\n"
    assert planes(saved(text)) == [[40, 120], [5, 10]]


@pytest.mark.parametrize("name", ["Orientation", "Dip", "Dip Direction"])
def test_a_name_that_gives_no_order_is_a_question(saved, name):
    path = saved(f"Depth (m),{name}\n10,40/060\n11,50/070\n")
    with pytest.raises(MissingInformationError, match=f"{name} first, {name} second"):
        planes(path)
    assert planes(path, columns={"dip": f"{name} second", "azimuth": f"{name} first"}) == [[60, 40], [70, 50]]


def test_a_cell_that_is_no_pair_gives_no_plane(saved):
    rows = "Depth (m),Dip/Dir\n10,40/120\n11,50/130\n12,{}\n"
    with pytest.warns(UserWarning, match="Skipped 1 row"):
        assert planes(saved(rows.format("45"))) == [[40, 120], [50, 130]]
    with pytest.raises(DiplineError, match="line 4: '12-Oct'"):
        planes(saved(rows.format("12-Oct")))


def test_degrees_minutes_and_seconds(saved):
    generator = random.Random(1)
    angles = [[generator.randrange(limit) for limit in (90, 60, 360, 60, 60)] for _ in range(30)]
    rows = [f"{row}\t{a}° {b}′\t{c}°{d:02}'{e:02}\"" for row, (a, b, c, d, e) in enumerate(angles, 1)]
    expected = [[a + b / 60, (3600 * c + 60 * d + e) / 3600] for a, b, c, d, e in angles]
    assert np.allclose(planes(saved("\n".join(["Depth (m)\tDip\tAzimuth", *rows]))), expected)
    assert planes(saved("Depth (m),Strike,Dip\n1,N20°30'E,40°15' SE\n")) == [[40.25, 110.5]]
    survey, _ = read_survey(saved("Depth (m),Dip,Azimuth\n0,-60°30',118°15'\n9,-60°30',118°15'\n"), down_is="negative")
    assert (survey.inclination_deg[0], survey.azimuth_deg[0]) == (29.5, 118.25)
    with pytest.raises(DiplineError, match="is not a number"):
        planes(saved("Depth (m),Dip,Azimuth\n1,40,118°75'\n"))


def test_a_separator_between_digits_tells_holes_apart(saved):
    path = saved("Hole,Depth (m),Dip,Azimuth\nBH12,1,40,120\nBH13,1,50,130\n")
    assert planes(path, well="bh-12") == [[40, 120]]
    with pytest.raises(MissingInformationError, match="has no hole 'BH1-2'"):
        planes(path, well="BH1-2")
