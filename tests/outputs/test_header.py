"""The well's header: from a log, by command and from Python, and into exported images."""

import base64
import io
from dataclasses import replace
from pathlib import Path

import lasio
import numpy as np
import pytest
from dlisio import dlis
from outputs.projects import run, write_project
from PIL import Image

import dipline
from dipline.errors import DiplineError
from dipline.project import ProjectFile
from dipline.session.document import Document
from dipline.well_header import WellHeader

HEADER = WellHeader(
    *("BH 7", "Quarry, Ltd", "North pit", 512300.125, 6100200.375, -12.5, "UTM 32N", "ground level", 120.0),
    *("2026-03-01", "03/04/2026", "2026-05-06", "OBI40", "Logs Inc", "A. Smith"),
)


def log_with(*lines):
    curves = "".join(f"IMG[{column}]. :\n" for column in range(16))
    rows = "".join(f"{100 + row / 100} {' '.join(map(str, range(row, row + 16)))}\n" for row in range(20))
    items = "".join(f"{line} :\n" if ":" not in line else f"{line}\n" for line in lines)
    Path("log.las").write_text(
        f"~V\nVERS. 2.0 :\n~W\nNULL. -777 :\nBS.mm 96 :\n{items}~C\nDEPT.m :\n{curves}~A\n{rows}"
    )
    return dipline.open_log("log.las", investigation_m=0.0)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["WELL. A-1", "COMP. Oil Co", "FLD. UNKNOWN", "LOC. Block 7"], WellHeader("A-1", "Oil Co", "Block 7")),
        (
            ["X.m 512300.5", "Y.m 6100200", "TDD.ft 1000"],
            WellHeader("", "", "", 512300.5, 6100200, total_depth_m=304.8),
        ),
        (["X. 512300.5", "Y.m -777", "TDD.m -999.25", "EREF.m 12,345"], WellHeader()),
        (["X.m 0", "Y.m 0", "TDD.m 0", "EGL.m 20"], WellHeader()),
        (["LMF. K.B.", "EKB.ft 100", "EGL.ft 80"], WellHeader(datum="K.B.", elevation_m=30.48)),
        (["EPD.m 20", "APD.m 4.5"], WellHeader(elevation_m=24.5)),
        (["DATE. 03/04/2026"], WellHeader(logged="03/04/2026")),
        (["DATE. 03/04/2026 : Log date {MM/DD/YYYY}"], WellHeader(logged="2026-03-04")),
        (["DATE.DD/MM/YYYY03/04/2026"], WellHeader(logged="2026-04-03")),
    ],
)
def test_a_log_fills_the_header_only_with_what_it_plainly_says(lines, expected):
    assert log_with(*lines).header == expected


def test_a_new_project_starts_with_its_logs_header():
    log_with("WELL. A-1", "SRVC. Logs Inc")
    assert run("pick log.las --breakouts --investigation 0m -o a.dipline") == 0
    assert dipline.open_project("a.dipline").header == WellHeader("A-1", contractor="Logs Inc")


@pytest.mark.parametrize("name", ["out.las", "out.dlis", "out.png"])
def test_an_exported_image_carries_the_header(name):
    dipline.write_image(replace(log_with(), well=HEADER.well, stated_header=HEADER), name)
    assert dipline.open_log(name).header == HEADER
    if name == "out.las":
        well = lasio.read(name).well
        assert (well.COMP.value, well.Y.value, well.Y.unit) == ("Quarry, Ltd", 6100200.375, "m")
    if name == "out.dlis":
        with dlis.load(name) as (file,):
            assert (file.origins[0].company, file.origins[0].field_name) == ("Quarry, Ltd", "North pit")


def test_the_command_changes_the_header_as_one_edit(capsys):
    write_project("a.dipline", well="bh7")
    Path("collars.csv").write_text("Hole,X (m),Y (m),Z (m)\nBH-6,100,200,3\nBH-7,4000,5000,60\n")
    Image.fromarray(np.full((2000, 3000), 32896, np.uint16)).save("logo.png")
    assert run("header a.dipline --collars collars.csv --elevation 100ft --logged '31 Mar 2026' --logo logo.png") == 0
    assert "30.480 m" in capsys.readouterr().out
    header = dipline.open_project("a.dipline").header
    assert replace(header, logo_png="") == WellHeader("BH-7", "", "", 4000, 5000, 30.48, logged="2026-03-31")
    logo = Image.open(io.BytesIO(base64.b64decode(header.logo_png)))
    assert (logo.format, logo.size, logo.getpixel((9, 9))) == ("PNG", (540, 360), (128, 128, 128, 255))
    assert run("header a.dipline --easting '' --logo ''") == 0
    assert dipline.open_project("a.dipline").header == replace(header, easting_m=None, logo_png="")
    document = Document(ProjectFile(Path("a.dipline")))
    document.undo()
    document.close()
    assert dipline.open_project("a.dipline").header == header


@pytest.mark.parametrize(
    "fields",
    [{"easting_m": "12"}, {"easting_m": np.nan}, {"total_depth_m": -1}, {"clint": "x"}, {"logo": "a.dipline"}],
)
def test_a_bad_value_changes_nothing(fields):
    write_project("a.dipline")
    with pytest.raises(DiplineError):
        dipline.set_header("a.dipline", site="Pit", **fields)
    assert dipline.open_project("a.dipline").header == WellHeader()


def test_a_header_that_cannot_be_saved_is_an_error(monkeypatch):
    write_project("full.dipline")

    def fail(*_):
        raise DiplineError("The disk is full.")

    monkeypatch.setattr(ProjectFile, "write", fail)
    with pytest.raises(DiplineError, match="The disk is full"):
        dipline.set_header("full.dipline", client="Quarry Ltd")
