"""What an export says about its picks, and whether other programs can read its text."""

import codecs
import csv
from pathlib import Path

import lasio
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from outputs.projects import SURVEY_TO_120_M, SURVEYED, VENDOR_TABLES, run, write_project

import dipline
from dipline.formats.las_writer import LasItem, write_curves
from dipline.formats.tables import read_pick_table
from dipline.geometry.orientation import Orientation
from dipline.picks import Picks
from dipline.well_header import WellHeader

vendor_layouts = pytest.mark.parametrize("layout", VENDOR_TABLES)


def columns_of(path, units_row=False):
    """The columns by their names in lower case, as another program reads them."""
    if Path(path).suffix == ".las":
        return {curve.mnemonic.lower(): curve.data.tolist() for curve in lasio.read(path).curves}
    with Path(path).open(encoding="utf-8-sig", newline="") as stream:
        names, *rows = csv.reader(stream)
    return {name.lower(): [row[index] for row in rows[units_row:]] for index, name in enumerate(names)}


def export(layout, options=""):
    assert run(f"export a.dipline -o {VENDOR_TABLES[layout]} --layout {layout} {options}") == 0
    return columns_of(VENDOR_TABLES[layout], units_row=True)


@vendor_layouts
def test_picks_just_beyond_the_survey_are_exported_with_their_flag(capsys, layout):
    write_project("a.dipline", SURVEYED, depths_m=(110, 120.2, 129.9))
    flags = export(layout)["flag"]
    assert flags[0] in ("", "NONE") and flags[1:] == ["survey projected"] * 2
    assert "2 picks flagged: survey projected (2)." in capsys.readouterr().err


@vendor_layouts
def test_picks_far_beyond_the_survey_are_left_out_on_request_and_counted(capsys, layout):
    write_project("a.dipline", SURVEYED, depths_m=(110, 131, 140))
    assert run(f"export a.dipline -o {VENDOR_TABLES[layout]} --layout {layout}") == 2
    message = capsys.readouterr().err
    assert "2 of 3 picks, first at 131.00 m: beyond the survey" in message and "--only-true-dips" in message
    assert not Path(VENDOR_TABLES[layout]).exists()
    assert "flag" not in export(layout, "--only-true-dips")
    assert "Left out 2 picks" in capsys.readouterr().err
    assert dipline.read_picks(VENDOR_TABLES[layout], angles="true").depth_m.tolist() == [110]


def test_leaving_out_every_pick_is_no_export(capsys):
    write_project("a.dipline", Orientation("north"))
    assert run("export a.dipline -o out.csv --layout techlog --only-true-dips") == 2
    assert "Give a survey" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("orientation", "of_the_image", "of_true_azimuths"),
    [
        (Orientation("north", vertical=True), "as logged", "as logged"),
        (Orientation("north", "true", vertical=True), "true", "true"),
        (Orientation("north", "grid", vertical=True), "grid", "grid"),
        (Orientation("north", "magnetic", vertical=True), "magnetic", "magnetic"),
        (Orientation("north", "magnetic", 15.0, vertical=True), "magnetic", "true"),
    ],
)
def test_every_table_says_which_north(capsys, orientation, of_the_image, of_true_azimuths):
    write_project("a.dipline", orientation)
    for layout in VENDOR_TABLES:
        assert export(layout, "--overwrite")["north"] == [of_true_azimuths] * 2
        assert of_true_azimuths in f"true {capsys.readouterr().err}"
    assert lasio.read("out.las").params.NORTH.value == of_true_azimuths.upper()
    assert run("export a.dipline -o ours.csv") == run("export a.dipline -o marks.csv --marks") == 0
    ours = columns_of("ours.csv")
    assert (ours["north"], ours["true_azimuth_north"]) == ([of_the_image] * 2, [of_true_azimuths] * 2)
    assert columns_of("marks.csv")["north"] == [of_the_image]
    for name in ("ours.csv", "out.csv", "out.las"):
        assert (read_pick_table(name).north or "as logged") == of_true_azimuths, name


def test_marks_on_a_high_side_image_claim_no_north():
    write_project("a.dipline", Orientation("high-side", "true", survey=SURVEY_TO_120_M))
    assert run("export a.dipline -o marks.csv --marks") == 0
    marks = columns_of("marks.csv")
    assert (marks["oriented_to"], marks["north"]) == (["high-side"], [""])


def test_pick_names_the_well_and_counts_flags(capsys):
    assert run("simulate -o a.las --length 0.6m --tool lwd --seed 3") == 0
    Path("survey.csv").write_text("MD (m),Inclination,Azimuth\n0,2,0\n1499,2,0\n")
    assert run("pick a.las --survey survey.csv -o out.csv") == 0
    wells = columns_of("out.csv")["well"]
    assert set(wells) == {"Synthetic lwd 3"}
    assert f"flagged: survey projected ({len(wells)})" in capsys.readouterr().err


def test_las_is_ascii_and_keeps_classes_apart():
    classes = {"Kluft öffen": "fracture", "Kluft offen": "fracture", "Kluft øffen": "", "трещина": "fracture"}
    write_project("a.dipline", depths_m=(101, 102, 103, 104), classes=classes, well="Brønn: Łódź")
    assert export("las")["dipt"] == ["Kluft offen (2)", "Kluft offen", "Kluft offen (3)", "treshchina"]
    write_curves(
        Path("curves.las"), WellHeader("Brønn: Łódź"), {LasItem("DEPT", "m", "", "Dybde på"): np.arange(3.0)}, 1, []
    )
    for name in ("out.las", "curves.las"):
        assert Path(name).read_bytes().isascii() and lasio.read(name).well.WELL.value == "Bronn Lodz"


@given(st.lists(st.text("aAäå\"' \t\0—😀#=~\u200b", min_size=1, max_size=3).map(str.strip), max_size=8, unique=True))
def test_no_two_names_become_one_in_las(tmp_path_factory, names):
    names = [name for name in names if name]
    path = tmp_path_factory.mktemp("names") / "out.las"
    picks = Picks.of(np.arange(len(names)), true_dip_deg=10.0, true_azimuth_deg=20.0, class_name=names)
    dipline.write_picks(picks, path, layout="las", well="".join(names))
    assert path.read_bytes().isascii()
    assert len(set(dipline.read_picks(path).class_name)) == len(names)


@pytest.mark.parametrize("layout", ["techlog", "wellcad", "geolog"])
def test_a_vendors_csv_has_a_byte_order_mark_where_excel_needs_one(layout):
    write_project("a.dipline", classes={"åpen sprekk": "fracture", "vein": "fracture"})
    write_project("plain.dipline")
    for command in (f"a.dipline -o a.csv --layout {layout}", f"plain.dipline -o b.csv --layout {layout}"):
        assert run(f"export {command}") == 0
    assert Path("a.csv").read_bytes().startswith(codecs.BOM_UTF8) and Path("b.csv").read_bytes().isascii()
    assert dipline.read_picks("a.csv", angles="true").class_name.tolist() == ["åpen sprekk", "vein"]


def test_our_own_table_has_no_byte_order_mark_to_trip_a_script():
    write_project("a.dipline", well="Brønn")
    assert run("export a.dipline -o out.csv") == 0
    assert Path("out.csv").read_text(encoding="utf-8").startswith("depth_m,")


@vendor_layouts
def test_groups_are_written_only_where_a_name_would_mislead(layout):
    write_project("a.dipline", classes={"open joint": "fracture", "nodule": ""})
    assert "group" not in export(layout)
    for classes in ({"breakout zone": "fracture", "bed": "bedding"}, {"fault?": "", "sprekk": "fracture"}):
        Path("a.dipline").unlink()
        write_project("a.dipline", classes=classes)
        assert export(layout)["group"] == [group or "none" for group in classes.values()]


@pytest.mark.parametrize("workbook", [False, True])
@vendor_layouts
def test_groups_and_flags_survive_a_round_trip(layout, workbook):
    classes = {"breakout zone": "fracture", "major sprekk": "fracture", "fault?": "", "induced-looking": ""}
    write_project("a.dipline", SURVEYED, depths_m=(110, 111, 112, 125), classes=classes)
    name = "out.xlsx" if workbook else VENDOR_TABLES[layout]
    assert run(f"export a.dipline -o {name} --layout {layout}") == 0
    picks = dipline.read_picks(name, angles="true")
    assert dict(zip(picks.class_name, picks.group, strict=True)) == classes
    assert picks.flag.tolist() == ["", "", "", "survey projected"]
