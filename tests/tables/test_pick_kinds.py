"""Pick tables as mining and engineering programs write them, and the columns that could be mistaken for a plane."""

import numpy as np
import pytest

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.tables import read_pick_table, read_picks
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey

PLANES = [[10, 35, 110], [20, 62, 245]]
WRITTEN_OTHERWISE = {
    "strike and quadrant": "Depth (m),Strike,Dip,Dip Direction\n10,200,35,E\n20,155,62,SW\n",
    "quadrant after the dip": "Depth (m),Strike,Dip\n10,N20E,35 SE\n20,N25W,62SW\n",
    "left-hand rule": "Depth (m),Strike (LHR),Dip\n10,200,35\n20,335,62\n",
    "rule in a title": "Strikes follow the right-hand rule\nDepth (m),Strike,Dip\n10,20,35\n20,155,62\n",
    "strike beside its dip direction": "Depth (m),Strike,Dip,Azimuth\n10,200,35,110\n20,155,62,245\n",
    "azimuth in its quadrant": "Depth (m),Azimuth,Dip,Quadrant\n10,110,35,SE\n20,245,62,W\n",
    "the hole's direction beside": "Depth (m),Dip,Azimuth,Struct Dip,Struct Azi\n10,-60,5,35,110\n20,-60,5,62,245\n",
    "the hole's azimuth beside": "Depth (m),Tilt,Azimuth,Dip,Dip Dir\n10,30,5,35,110\n20,30,5,62,245\n",
    "worked out from alpha and beta": "Depth (m),Alpha,Beta,Dip,DipDir\n10,50,10,35,110\n20,20,200,62,245\n",
    "from and to": "HoleID,From (m),To (m),Dip,Dip_Dir\nD1,9.9,10.1,35,110\nD1,20,20,62,245\n",
    "raw and corrected": "Depth (m),Raw Dip,Raw Azimuth,Dip (corr.),Azimuth (corr.)\n10,1,2,35,110\n20,3,4,62,245\n",
    "magnetic beside": "Depth (m),Dip,Azimuth (mag),Azimuth\n10,35,1,110\n20,62,2,245\n",
    "true north beside": "Depth (m),Dip,Dip Direction,Dip Direction (True North)\n10,35,1,110\n20,62,2,245\n",
    "corrected azimuth alone": "Depth (m),Dip,Azimuth,Corrected Azimuth\n10,35,1,110\n20,62,2,245\n",
    "more than a unit": "Depth (m bgl),Dip (deg from horizontal),Dip Direction (deg N)\n10,35,110\n20,62,245\n",
    "second halves below": "Depth,Dip,Dip\n(m),Angle,Direction\n10,35,110\n20,62,245\n",
    "spanning names": ",Apparent,,True,\nDepth (m),Dip,Azimuth,Dip,Azimuth\n10,1,2,35,110\n20,3,4,62,245\n",
    "two-word names and spaces": "Depth (m) Dip Dip Direction Type\n10 35 110 Open joint\n20 62 245 Open fault\n",
    "IODP": "Exp,Site,Hole,Depth CSF-A (m),Dip,Dip azimuth\n360,U1473,A,10,35,110\n360,U1473,A,20,62,245\n",
    "a title in the header, saved again": "Well 7/11-A,MD (m),Dip,Azimuth\n10,35,110,\n20,62,245,\n",
}
SEVERAL_HOLES = {
    "column": "DHID,Depth (m),Dip,Azimuth\nA-2,5,1,1\nA-1,10,35,110\na-1,20,62,245\n",
    "merged cells": "Borehole No.,Depth (m),Dip,Azimuth\nA-1,10,35,110\n,20,62,245\nA-2,5,1,1\n",
    "site and letter": "Site,Hole,Depth (m),Dip,Azimuth\nA,1,10,35,110\nA,1,20,62,245\nA,2,5,1,1\nB,1,5,1,1\n",
    "labelled blocks": "Hole ID:,A-2\nDepth (m),Dip,Azimuth\n5,1,1\nHole ID:,A-1\nDate:,2020\n10,35,110\n20,62,245\n",
    "sentences": "Structures in hole A-1\nDepth (m),Dip,Azimuth\n10,35,110\n20,62,245\nEnd of hole A-1\n"
    "Structures in hole A-2\n5,1,1\n",
    "pages": "Well: A-1 Page 1\nMD(m) Dip Azimuth\n10 35 110\nWell: A-1 Page 2\n20 62 245\nWell: A-2 Page 3\n5 1 1\n",
    "bare codes": "Depth (m),Dip,Azimuth\nA-1,,\n10,35,110\n20,62,245\nA-2,,\n5,1,1\n",
    "comments": "# WELL NAME: A-1\nDepth(m) Dip Azimuth\n10 35 110\n20 62 245\n# WELL NAME: A-2\n5 1 1\n",
}


def planes(path, **keywords):
    picks = read_picks(path, angles="true", **keywords)
    return np.column_stack([picks.depth_m, *picks.angles("true")]).tolist()


def question(path, **keywords):
    with pytest.raises(MissingInformationError) as asked:
        read_picks(path, **keywords)
    return asked.value


@pytest.mark.parametrize("form", WRITTEN_OTHERWISE)
def test_two_planes_written_in_many_ways(saved, form):
    assert planes(saved(WRITTEN_OTHERWISE[form])) == PLANES


@pytest.mark.parametrize("form", SEVERAL_HOLES)
def test_one_hole_is_taken_from_several(saved, form):
    path = saved(SEVERAL_HOLES[form])
    assert question(path).options[0] == "well"
    assert "has no hole 'Z-9'" in str(question(path, well="Z-9"))
    assert planes(path, well="A-1") == PLANES


def test_a_table_of_one_hole_is_read_whatever_the_well_is_called(saved):
    table = read_pick_table(saved("Hole,Depth (m),Dip,Azimuth\nC2,10,35,110\n"), well="48/19a-C2")
    assert len(table.picks) == 1 and table.well == "C2" and "not 48/19a-C2" in table.notes[0]
    assert read_pick_table(saved("Depth (m),Dip,Azimuth\n10,35,110\n"), well="C2").notes == ()


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Depth (m),Dip,Azimuth\n10,35,110\n20,62,245\n\nDepth (m),Dip,Azimuth\n5,1,1\n", {"well": "block 1"}),
        ("Depth (m),Dip,Azimuth\n10,35,110\n20,62,245\nAdit\nDepth (m),Dip,Azimuth\n5,1,1\n", {"well": "block 1"}),
        (
            "Depth (m),Dip,Azi,Dip corrected for deviation,Azi corrected for deviation\n10,1,2,35,110\n20,3,4,62,245\n",
            {"columns": {"dip": "Dip corrected for deviation", "azimuth": "Azi corrected for deviation"}},
        ),
        ("Depth (m),Strike,Dip\n10,20,35\n20,155,62\n", {"strike_rule": "right-hand"}),
        ("Depth (m),Strike,Dip\n10,200,35\n20,335,62\n", {"strike_rule": "left-hand"}),
        ("Depth (m),Strike RHR,Dip,Azimuth\n10,20,35,118\n20,155,62,118\n", {"columns": {"strike": "Strike RHR"}}),
        ("Depth (m),Strike RHR,Dip,Quad\n10,200,35,E\n20,155,62,SW\n", {"columns": {"quadrant": "Quad"}}),
        ("Depth (m),Dip Dir,Dip,Quad\n10,110,35,W\n20,245,62,SW\n", {"columns": {"azimuth": "Dip Dir"}}),
        (
            "Depth (m),Dip,Azimuth,Azimuth rotated\n10,35,1,110\n20,62,2,245\n",
            {"columns": {"azimuth": "Azimuth rotated"}},
        ),
        (
            "Depth (m),Dip,Azimuth,Inclination,Trend\n10,35,5,30,110\n20,62,5,30,245\n",
            {"columns": {"azimuth": "Trend"}},
        ),
    ],
)
def test_a_doubt_is_a_question_that_offers_the_right_answer(saved, text, answer):
    path = saved(text)
    assert answer in question(path).answers.values()
    assert planes(path, **answer) == PLANES


def test_one_row_cannot_show_whose_direction_stands_beside_alpha_and_beta(saved):
    assert question(saved("Depth (m),Azimuth,Dip,Alpha,Beta\n10,118,65,55,130\n")).options == ("columns",)


def test_alpha_and_beta_become_true_dips_on_an_image_oriented_to_north(saved):
    # In a level hole toward the east, a plane square to the hole is vertical and strikes north.
    # One at alpha 30 whose lowest point along the hole is on top rises ahead, so it dips 30° back to the west.
    table = read_pick_table(saved("Depth (m),Alpha,Beta (BOH)\n10,90,\n20,30,180\n"))
    picks = table.picks_on(Orientation("north", "true", survey=Survey.straight(90, 90)))
    assert picks.true_dip_deg == pytest.approx([90, 30]) and picks.true_azimuth_deg[1] == pytest.approx(270)
    assert not picks.has("apparent")
    assert table.picks_on(Orientation("high-side")).apparent_azimuth_deg[1] == 0
    with pytest.raises(DiplineError, match="survey"):
        table.picks_on(Orientation("north"))


def test_classes_are_found_by_their_words_or_else_noted(saved):
    head = "Depth (m),Dip,Azimuth,Befund\n"
    assert read_picks(saved(head + "1,2,3,Open joint\n4,5,6,Induced\n")).class_name.tolist() == ["Open joint"]
    assert "'class': 'Befund'" in read_pick_table(saved(head + "1,2,3,Kluft\n")).notes[0]
    in_comments = saved("Depth (m),Dip,Azimuth,Comments\n1,2,3,Joint\n4,5,6,Drilling induced\n")
    assert read_picks(in_comments).class_name.tolist() == ["Joint"]
    two = saved("Depth (m),Dip,Azimuth,A,B\n1,2,3,Joint,Vein\n")
    assert question(two).options == ("columns",)


@pytest.mark.parametrize(("cell", "group"), [("fracture", "fracture"), ("none", "")])
def test_a_whole_plane_with_a_group_is_a_plane(saved, cell, group):
    picks = read_picks(saved(f"Depth (m),Dip,Azimuth,Type,GROUP\n1,2,3,breakout zone,{cell}\n"))
    assert (picks.class_name.tolist(), picks.group.tolist()) == (["breakout zone"], [group])


def test_a_header_with_a_name_too_many_is_refused_where_it_is_not_clear_which(saved):
    with pytest.raises(DiplineError, match="every row is one cell short"):
        read_picks(saved("Depth (m),Dip,Azimuth\n1,2\n3,4\n"))


def test_python_is_warned_of_rows_that_are_skipped(tmp_path):
    (tmp_path / "a.csv").write_text("Depth (m),True dip,True azimuth\n10,30,120\n11,,\n")
    with pytest.warns(UserWarning, match="a.csv: Skipped 1 row") as caught:
        assert len(read_picks(tmp_path / "a.csv")) == 1
    assert caught[0].filename == __file__
