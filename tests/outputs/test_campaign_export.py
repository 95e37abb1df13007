"""One export for all the holes of a folder."""

import csv
import re
from dataclasses import replace
from pathlib import Path

import lasio
import numpy as np
import pytest
from outputs.projects import SURVEYED, VERTICAL, run, write_project
from session.making import GEOMETRY, project_with

import dipline
from dipline.campaign.import_record import TableEntry, route_to, updating
from dipline.formats.tables.collars import read_collars
from dipline.geometry.orientation import Orientation
from dipline.picks.placing import from_traces
from dipline.project import create_project

PICK = from_traces(np.array([[101.0, 0.03, 0.04]]), GEOMETRY, class_name="fault")
DEPTHS_M = {"BH2": [101, 102], "BH10": [103]}


@pytest.fixture(autouse=True)
def _campaign(_in_an_empty_folder):
    Path("site").mkdir()
    write_project("site/one.dipline", depths_m=DEPTHS_M["BH2"], well="BH2")
    write_project("site/BH10.dipline", SURVEYED, DEPTHS_M["BH10"])


@pytest.mark.parametrize("layout", ["dipline", "techlog", "wellcad", "geolog", "ags4", "dips", "leapfrog"])
def test_every_hole_is_named_in_one_file(layout):
    name = "out.ags" if layout == "ags4" else "out.csv"
    for _ in range(2):
        assert run(f"export site -o {name} --layout {layout}") == 0
    assert {well: dipline.read_picks(name, well=well).depth_m.tolist() for well in DEPTHS_M} == DEPTHS_M


def test_ags_takes_the_length_of_its_intervals():
    create_project(
        Path("a.dipline"), project_with(replace(GEOMETRY, orientation=VERTICAL), PICK, reviewed_m=[100, 104])
    )
    assert run("export a.dipline -o a.ags --intervals 2m") == 0
    assert re.findall(r'"([\d.]+)","([\d.]+)","All"', Path("a.ags").read_text()) == [
        ("100.00", "102.00"),
        ("102.00", "104.00"),
    ]


def test_las_takes_a_folder_and_gives_each_hole_its_header(capsys):
    dipline.set_header("site/one.dipline", client="Quarry")
    assert run("export site -o out.las --layout las") == 2 and "holds one hole" in capsys.readouterr().err
    assert run("export site -o . --layout las") == 0
    las = lasio.read("BH2-picks.las")
    assert (las.well.WELL.value, las.well.COMP.value, las.index.tolist()) == ("BH2", "Quarry", [101, 102])
    assert lasio.read("BH10-picks.las").index.tolist() == [103]


def test_a_workbook_has_the_headers_and_python_writes_the_same():
    header = dipline.set_header("site/one.dipline", easting_m=1, northing_m=2, elevation_m=300, client="=Q", site="Pit")
    for _ in range(2):
        assert run("export site -o out.xlsx") == 0
    assert read_collars("out.xlsx")["BH2"] == header
    picks = dipline.Picks.join([dipline.open_project(f"site/{name}.dipline").picks for name in ("BH10", "one")])
    summary = dipline.write_picks(picks, "python.csv", beta_from="top")
    assert run("export site -o out.csv --beta-from top") == 0
    assert Path("python.csv").read_text() == Path("out.csv").read_text()
    assert "Positions for BH10: the collar is not given." in summary.notes


def test_two_holes_of_one_name_are_refused(capsys):
    write_project("site/copy.dipline", well="bh2")
    for options in ("", "--marks"):
        assert run(f"export site -o out.csv {options}") == 2
        assert "same name: bh2, BH2" in capsys.readouterr().err and not Path("out.csv").exists()


def test_holes_that_are_unreadable_empty_or_of_another_north_are_named(capsys):
    Path("site/broken.dipline").write_text("not a project")
    write_project("site/empty.dipline", depths_m=[])
    write_project("site/compass.dipline", Orientation("north", "magnetic", vertical=True))
    write_project("site/unoriented.dipline", Orientation())
    assert run("export site -o out.ags") == 2 and not Path("out.ags").exists()
    assert "2 of 7 picks, in unoriented" in capsys.readouterr().err
    assert run("export site -o out.ags --only-true-dips") == 2
    said = capsys.readouterr().err
    assert "5 picks written" in said and "The export lacks broken.dipline." in said
    assert "No picks were written for empty, unoriented." in said
    assert "true north in BH10, BH2; magnetic north in compass" in said


def test_wall_features_of_every_hole():
    for _ in range(2):
        assert run("export site --marks -o out.csv") == 0
    with Path("out.csv").open() as stream:
        assert [(row["well"], row["kind"]) for row in csv.DictReader(stream)] == [
            ("BH10", "breakout"),
            ("BH2", "breakout"),
        ]
    assert len(dipline.read_wall_features("out.csv", well="BH2")) == 1


def test_an_imported_collar_table_is_never_replaced(capsys):
    collars = Path("site-collar.csv")
    collars.write_text(text := "Hole,Easting,Northing,RL (m)\nBH2,100,200,30\n")
    with updating(Path("site")) as record:
        record.tables[route_to(Path("site"), collars)] = TableEntry(has_collars=True)
    for output in ("site-collar.csv", "site.csv --layout leapfrog"):
        assert run(f"export site --overwrite -o {output}") == 2
        assert "is one of the inputs" in capsys.readouterr().err
    assert collars.read_text() == text
