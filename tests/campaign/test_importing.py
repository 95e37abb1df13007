"""Importing small drawn logs. Most tests do the child's work in their own process, which is far quicker."""

import math
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from report.making import NEEDS_POPPLER, page_texts

import dipline
from dipline.campaign.importing import CampaignImport
from dipline.campaign.importing.names import HoleNames, NameMatch
from dipline.campaign.importing.worker import ImportWorker
from dipline.campaign.shared import SharedSettings
from dipline.cli import main
from dipline.errors import Cancelled, DiplineError
from dipline.picks.classes import STANDARD_CLASSES, PickClass
from dipline.project import ProjectFile, read_project
from dipline.session.document import Document
from dipline.well_header import WellHeader

STEP_M, DIAMETER_M, APPARENT_DIP_DEG = 0.002, 0.1, 40
COLLARS = """Hole ID,Easting,Northing,RL (m),Image top (m),Step (mm),Diameter (mm),Oriented to
BH-01,1000,2000,50,10,2,100,high side
BH-02,1100,2100,60,30,2,100,high side
"""
SURVEYS = """Hole,Depth (m),Inclination,Azimuth
bh01,0,10,90
bh01,50,10,90
bh02,0,25,200
bh02,50,25,200
"""
GEOMETRY = ["--top", "0m", "--step", "2mm", "--diameter", "100mm"]


def bed(rows=150, seed=0):
    """One dark plane through row 75, deepest at 180°."""
    angle = np.radians((np.arange(90) + 0.5) * 4 - 180)
    trace = 75 + DIAMETER_M / 2 * math.tan(math.radians(APPARENT_DIP_DEG)) * np.cos(angle) / STEP_M
    line = np.exp(-((np.arange(rows)[:, None] - trace) ** 2) / 8)
    return 180 - 120 * line + np.random.default_rng(seed).normal(0, 6, line.shape)


def picture(name, rows=150):
    Image.fromarray(bed(rows, seed=sum(name.encode())).astype(np.uint8)).save(f"logs/{name}.png")


def las(name, well, bit_size_mm, top_m=0.0):
    curves = "".join(f"IMG[{column}]. :\n" for column in range(90))
    rows = (f"{top_m + row * STEP_M:.3f} " + " ".join(f"{v:.0f}" for v in values) for row, values in enumerate(bed()))
    head = f"~V\nVERS. 2.0:\nWRAP. NO:\n~W\nWELL. {well}:\n~P\nBS.mm {bit_size_mm}:\nDOI.mm 0:\n~C\nDEPT.m :\n{curves}"
    Path(f"logs/{name}.las").write_text(head + "~A\n" + "\n".join(rows) + "\n")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DIPLINE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    Path("logs").mkdir()
    monkeypatch.setattr(ImportWorker, "call", lambda _, job, *arguments, progress: job(*arguments, progress=progress))


@pytest.fixture
def _two_holes():
    picture("BH01_atv")
    picture("otv bh_02")
    Path("logs/holes.csv").write_text(COLLARS)
    Path("logs/downhole.csv").write_text(SURVEYS)


def pick(*words, logs="logs"):
    return main(["pick", logs, "--projects", "-o", "out", "--device", "cpu", *words])


def make(*sources, **keywords):
    """The projects, without the model. Returns the questions."""
    importing = CampaignImport(Path("out"))
    return importing.make_projects(importing.add(map(Path, sources or ["logs"]), keywords=keywords))


def frame(hole):
    return read_project(Path(f"out/{hole}.dipline")).interpretation.images[0].frame


def attention():
    return {hole.name: [each.kind for each in hole.attention] for hole in dipline.open_campaign("out").holes()}


def edit_header(hole):
    with closing(Document(ProjectFile(Path(f"out/{hole}.dipline")))) as document:
        interpretation = document.project.interpretation
        document.do(interpretation.changing("Edit", header=WellHeader(hole, client="Mine")))


@pytest.mark.usefixtures("_two_holes")
def test_each_hole_gets_its_own_rows_and_a_bad_file_stops_only_itself(capsys):
    Path("logs/BH03.png").write_bytes(b"\x89PNG and then nothing")
    Path("logs/core.csv").write_text("Hole,Depth (m),Dip,Azimuth\nbh01,10.1,70,5\nbh01,10.2,20,175\n")
    assert pick() == 2
    assert "Of 3 logs: 2 picked, 0 already done, 1 failed: " in capsys.readouterr().err
    for hole, top_m, inclination_deg, azimuth_deg, easting_m in (
        ("BH-01", 10, 10, 90, 1000),
        ("BH-02", 30, 25, 200, 1100),
    ):
        project = dipline.open_project(f"out/{hole}.dipline")
        best = project.proposals[int(project.proposals.confidence.argmax())]
        assert best.depth_m == pytest.approx(top_m + 75 * STEP_M, abs=0.003)
        # It dips toward the low side, so the hole's lean adds to its dip.
        assert best.true_dip_deg == pytest.approx(APPARENT_DIP_DEG + inclination_deg, abs=1.5)
        assert best.true_azimuth_deg == pytest.approx((azimuth_deg + 180) % 360, abs=3)
        assert read_project(project.path).interpretation.header.easting_m == easting_m
    assert attention()["BH03.png"] == ["failed import"]

    before = Path("out/BH-01.dipline").read_bytes()
    Path("logs/BH03.png").unlink()
    assert pick() == 0
    assert "0 picked, 2 already done." in capsys.readouterr().err
    assert Path("out/BH-01.dipline").read_bytes() == before
    assert attention() == {"BH-01": ["unknown north"], "BH-02": ["unknown north"]}


def test_like_files_are_asked_once_and_answers_are_kept():
    for name in "AB":
        picture(name)
    (question,) = make()
    assert [path.name for path in question.files] == ["A.png", "B.png"]
    assert question.per_file == ("top_m",)
    assert attention() == {"A.png": ["unfinished import"], "B.png": ["unfinished import"]}
    importing = CampaignImport(Path("out"))
    importing.answer(question, {"step_m": STEP_M, "diameter_m": DIAMETER_M})
    importing.answer(question, {"top_m": 7.0}, question.files[:1])
    assert [each.options for each in importing.make_projects()] == [("top_m",)]
    for _ in range(2):  # the answer for B does not reach A, however often it is given
        assert not make(top_m=20.0)
        assert (frame("A").top_m, frame("B").top_m) == (7, 20)


def test_what_true_dips_need_is_asked_only_once():
    las("a", "A", 100)
    importing = CampaignImport(Path("out"))
    importing.add([Path("logs")])
    (question,) = importing.make_projects(ask_optional=True)
    assert (question.options, question.optional) == ((), ("oriented_to", "north", "vertical"))
    importing.answer(question, {"oriented_to": "north"})
    assert not importing.make_projects(ask_optional=True)
    assert frame("A").orientation.oriented_to == "north"


def test_an_answer_for_pictures_does_not_overrule_a_bit_size():
    picture("A")
    las("b", "B", 216)
    for diameter_m in (0.096, 0.096, 0.076):
        assert not make(top_m=5.0, step_m=STEP_M, diameter_m=diameter_m)
        assert (frame("A").hole.diameter_m, frame("A").top_m) == (diameter_m, 5)
        assert (frame("B").hole.diameter_m, frame("B").top_m) == (pytest.approx(0.216), 0)
    assert not make("logs/b.las", diameter_m=0.2)
    assert not make()
    assert (frame("A").hole.diameter_m, frame("B").hole.diameter_m) == (0.076, 0.2)


def test_logs_of_one_well_share_a_project_unless_their_diameters_differ():
    las("run1", "W 1", 100)
    assert not make()
    las("run2", "w-1", 100, top_m=1.0)
    las("run3", "W1", 76, top_m=2.0)
    assert not make("logs/run2.las", "logs/run3.las")
    CampaignImport(Path("out")).run_model()
    holes = dipline.open_campaign("out").holes()
    assert [(round(hole.logged_m, 3), hole.model_share) for hole in holes] == [(0.596, 1), (0.298, 1)]
    assert [frame(hole.path.stem).hole.diameter_m for hole in holes] == pytest.approx([0.1, 0.076])
    before = [hole.path.read_bytes() for hole in holes]
    assert not make()
    assert [path.read_bytes() for path in dipline.open_campaign("out").project_paths] == before


@pytest.mark.usefixtures("_two_holes")
def test_a_corrected_table_reaches_only_the_holes_that_nobody_has_worked_on(capsys):
    assert not make()
    edit_header("BH-01")
    Path("logs/downhole.csv").write_text(SURVEYS.replace(",90", ",95").replace(",200", ",205"))
    assert pick() == 0
    assert "BH-01.dipline differs from what these files and options give" in capsys.readouterr().err
    assert [frame(hole).orientation.survey.azimuth_deg[0] for hole in ("BH-01", "BH-02")] == [90, 205]
    edited = read_project(Path("out/BH-01.dipline"), with_history=True)
    assert (edited.interpretation.header.client, len(edited.history), len(edited.runs)) == ("Mine", 1, 1)


@pytest.mark.usefixtures("_two_holes")
def test_a_hole_keeps_its_survey_when_the_table_has_gone():
    assert not make()
    Path("logs/downhole.csv").unlink()
    assert not make()
    assert frame("BH-01").orientation.survey.azimuth_deg[0] == 90


def test_a_project_that_was_made_another_way_is_never_replaced():
    picture("A")
    Path("out").mkdir()
    assert main(["pick", "logs/A.png", "-o", "out/mine.dipline", *GEOMETRY]) == 0
    before = Path("out/mine.dipline").read_bytes()
    assert pick(*GEOMETRY, "--diameter", "76mm") == 0
    assert [path.read_bytes() for path in Path("out").glob("*.dipline")] == [before]


@pytest.mark.usefixtures("_two_holes")
def test_an_open_project_waits_for_its_run_and_a_cancelled_import_goes_on():
    assert not make()
    importing, reports = CampaignImport(Path("out")), []

    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        importing.run_model(progress=cancel)
    assert all("unfinished import" in kinds for kinds in attention().values())
    with closing(ProjectFile(Path("out/BH-01.dipline"))):
        importing.run_model(on_report=reports.append)
    assert importing.is_unfinished
    importing.run_model(on_report=reports.append)
    assert [(each.name, each.outcome) for each in reports] == [
        ("BH-02", "picked"),
        ("BH-01", "failed"),
        ("BH-01", "picked"),
    ]
    assert not importing.is_unfinished


@pytest.mark.usefixtures("_two_holes")
def test_an_export_in_the_campaigns_folder_does_not_rival_its_tables():
    importing = ["pick", "logs", "--projects", "-o", "logs"]
    assert main(importing) == 0
    assert main(["export", "logs", "-o", "logs/all.csv", "--layout", "leapfrog", "--include-proposed"]) == 0
    assert main(importing) == 0


def test_the_question_of_which_image_lists_them():
    curves = "".join(f"{name}[{column}]. :\n" for name in ("AMP", "TT") for column in range(16))
    rows = "".join(f"{row / 10} " + " ".join(f"{value:.0f}" for value in bed()[row, :32]) + "\n" for row in range(40))
    Path("logs/BH1.las").write_text(f"~V\nVERS. 2.0:\nWRAP. NO:\n~C\nDEPT.m :\n{curves}~A\n{rows}")
    (question,) = make()
    assert question.error.names == ("AMP", "TT")


@NEEDS_POPPLER
@pytest.mark.parametrize("template", [[], ["--template", "geotechnical"]])
def test_a_report_names_the_run_whose_image_it_does_not_show(qapp, template):
    las("upper", "BH1", 100)
    las("lower", "BH1", 100, top_m=1.0)
    assert main(["pick", "logs", "--projects", "-o", "out"]) == 0
    assert main(["report", "out/BH1.dipline", "-o", "out.pdf", *template]) == 0
    assert re.search(r"The image of (-?0|1)\.\d+\D+[01]\.3\d* m is not shown", page_texts(Path("out.pdf"))[0])


@pytest.mark.skipif(os.name != "posix", reason="it needs SIGKILL")
@pytest.mark.usefixtures("_two_holes")
def test_an_import_that_is_killed_goes_on_in_real_child_processes():
    script = (
        "import os, pathlib, signal; from dipline.campaign.importing import CampaignImport\n"
        "importing = CampaignImport(pathlib.Path('out'))\n"
        "importing.make_projects(on_report=lambda report: report.project and os.kill(os.getpid(), signal.SIGKILL))"
    )
    CampaignImport(Path("out")).add([Path("logs")])
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -signal.SIGKILL
    assert attention() == {"BH-01": ["unfinished import", "unknown north"], "otv bh_02.png": ["unfinished import"]}
    assert pick() == 0
    assert [hole.model_share for hole in dipline.open_campaign("out").holes()] == [1, 1]


@pytest.mark.usefixtures("_two_holes")
def test_a_moved_campaign_and_a_copied_project_still_open():
    Path("out").mkdir()
    vein = PickClass("vein", "fracture", "#123456", "7")
    dipline.open_campaign("out").set_shared(SharedSettings((*STANDARD_CLASSES, vein)))
    assert not make()
    Path("moved").mkdir()
    for folder in ("logs", "out"):
        shutil.move(folder, "moved")
    os.chdir("moved")
    before = Path("out/BH-01.dipline").read_bytes()
    assert not make()
    assert Path("out/BH-01.dipline").read_bytes() == before
    assert vein in read_project(Path(shutil.copy("out/BH-01.dipline", "alone.dipline"))).interpretation.classes


@pytest.mark.usefixtures("_two_holes")
def test_a_fault_in_one_holes_stations_stops_only_that_hole():
    Path("logs/downhole.csv").write_text(SURVEYS.replace("bh02,50,25", "bh02,50,steep"))
    picture("BH09")
    (question,) = make()
    assert [path.name for path in question.files] == ["BH09.png"]
    holes = {hole.name: hole for hole in dipline.open_campaign("out").holes()}
    assert not holes["BH-01"].problem
    assert "line 5" in holes["otv bh_02.png"].problem


def test_a_survey_that_names_no_hole_is_not_given_to_every_hole(capsys):
    for name in ("BH1", "BH2"):
        picture(name)
    for name in ("BH2_survey", "some survey"):
        Path(f"logs/{name}.csv").write_text("MD (m),INC,AZI\n0,10,90\n50,10,90\n")
    assert not make(top_m=0.0, step_m=STEP_M, diameter_m=DIAMETER_M)
    assert [frame(hole).orientation.survey is None for hole in ("BH1", "BH2")] == [True, False]
    assert attention()["some survey.csv"] == ["failed import"]


@pytest.mark.parametrize(
    ("well", "stem", "expected"),
    [
        ("", "bh_1", NameMatch("BH1")),
        ("", "ATV_BH-10_final", NameMatch("BH10")),
        ("", "BH100", NameMatch()),
        ("", "BH1A", NameMatch()),
        ("", "BH1_2", NameMatch(candidates=("BH1",))),
        ("", "BH1 and BH10", NameMatch(candidates=("BH1", "BH10"))),
        ("", "48_19a-C2_image", NameMatch("48/19a-C2")),
        ("", "dd 5", NameMatch(candidates=("DD-5", "DD_5"))),
        ("dd_5", "log", NameMatch("DD_5")),
        ("BH1", "BH10", NameMatch(candidates=("BH1", "BH10"))),
        ("", "A\u030as-1_atv", NameMatch("Ås 1")),
        ("unknown", "BH10", NameMatch("BH10")),
    ],
)
def test_names(well, stem, expected):
    assert HoleNames(["BH1", "BH10", "BH12", "48/19a-C2", "DD-5", "DD_5", "Ås 1"]).of_log(well, stem) == expected


@given(st.sets(st.integers(0, 200), min_size=2), st.integers(0, 200), st.sampled_from(["", "-", "_", " "]))
def test_a_numbered_hole_matches_only_its_own_number(numbers, wanted, separator):
    match = HoleNames(f"BH-{number}" for number in numbers).of_log("", f"otv_bh{separator}{wanted}_raw")
    assert match == NameMatch(f"BH-{wanted}" if wanted in numbers else "")


def test_nothing_is_made_from_an_empty_folder():
    with pytest.raises(DiplineError, match="There is no log in logs"):
        make()
    assert not Path("out").exists()
