"""The functions of `dipline`, as a notebook uses them."""

import csv
import json
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

import dipline
from dipline import DiplineError, Picks, Tolerance, resources
from dipline.cli import main
from dipline.formats.tables import read_pick_table
from dipline.simulation import Well

LAYOUTS = ("dipline", "techlog", "wellcad", "geolog", "las")
FORMAT_1 = ("48_19a-C2_image.dipline", "P11-A-02_2100-2400m.dipline")


@pytest.fixture(scope="module")
def log():
    return Well(1.5, seed=3).to_log()


@pytest.fixture(scope="module")
def picks(log):
    return dipline.pick(log)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=FORMAT_1)
def old_project(request, data, tmp_path):
    source = data.parent / "format-1" / request.param
    if not source.exists():
        pytest.skip("the folder format-1 is absent from beside the public test files")
    return Path(shutil.copy(source, tmp_path))


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_names_are_listed_without_loading_anything():
    code = "import sys, dipline; print(*dir(dipline), dipline.__version__); assert 'numpy' not in sys.modules"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"open_project", "pick_at", "write_picks", "Picks", "__version__", version("dipline")} <= set(printed)
    assert not {"import_module", "Any"} & set(printed)
    assert all(hasattr(dipline, name) for name in dir(dipline))


@pytest.mark.parametrize("name", sorted(set(dipline.__all__) - {"DiplineError"}))
def test_each_name_has_an_example(name):
    assert ">>>" in getattr(dipline, name).__doc__


def test_picks_are_written_as_the_command_writes_them():
    assert main(["pick", str(resources.EXAMPLE_LOG), "--to", "1501m", "-o", "command.csv"]) == 0
    dipline.write_picks(dipline.pick(dipline.open_log(resources.EXAMPLE_LOG), to_m=1501), "python.csv")
    ours, theirs = ([row | {"image": ""} for row in rows(name)] for name in ("python.csv", "command.csv"))
    assert ours == theirs
    assert ours[0]["hole_inclination_deg"]
    assert ours[0]["well"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_picks_keep_their_geometry_through_slices_and_pickles(log, picks, layout, tmp_path):
    some = pickle.loads(pickle.dumps(Picks.join([picks[3:], picks[:2]])))
    remembered, given, bare = (tmp_path / f"{name}.{'las' if layout == 'las' else 'csv'}" for name in "abc")
    dipline.write_picks(some, remembered, layout=layout)
    dipline.write_picks(some.changed(image=""), given, log, layout=layout)
    assert remembered.read_bytes() == given.read_bytes()
    dipline.write_picks(some.changed(image=""), bare, layout=layout)
    for path in (remembered, bare):
        read = dipline.read_picks(path, angles="true")
        assert read.true_dip_deg == pytest.approx(some.by_depth().true_dip_deg, abs=1e-3)


def test_two_images_of_one_name_keep_their_own_geometry(log, picks):
    turned = replace(log, geometry=replace(log.geometry, azimuth_offset_deg=40.0))
    dipline.write_picks(Picks.join([picks, dipline.pick(turned)]), "both.csv")
    written = {(row["image"], float(row["azimuth_offset_deg"])) for row in rows("both.csv")}
    assert written == {("IMG", 0), ("IMG (2)", 40)}


def test_picks_of_two_wells_are_not_written_as_one(log, picks):
    others = dipline.pick(replace(log, well="B"))
    dipline.write_picks(Picks.join([picks, others]), "both.csv")
    assert [row["well"] for row in rows("both.csv")] == [log.well] * len(picks) + ["B"] * len(others)
    with pytest.raises(DiplineError, match=r"several wells.*`well=`"):
        dipline.write_picks(Picks.join([picks, others, Picks.of(10.0)]), "more.csv")


def test_an_old_project_is_read_untouched_and_written_as_export_writes_it(old_project, tmp_path):
    before = old_project.read_bytes(), old_project.stat().st_mtime_ns
    project = dipline.open_project(old_project)
    assert (old_project.read_bytes(), old_project.stat().st_mtime_ns) == before
    assert list(tmp_path.iterdir()) == [old_project]
    assert len(repr(project)) < 300
    assert main(["export", str(old_project), "-o", "command.csv", "--include-proposed", "--depth-unit", "m"]) == 0
    dipline.write_picks(Picks.join([project.picks, project.proposals]), "python.csv", source="interpretation")
    assert rows("python.csv") == rows("command.csv")
    with pytest.raises(DiplineError):
        dipline.write_picks(project.picks, old_project, overwrite=True)


@pytest.mark.parametrize("old_project", FORMAT_1[:1], indirect=True)
@pytest.mark.parametrize("project_first", [True, False])
def test_a_project_is_scored_as_by_the_command(old_project, project_first, capsys):
    project = dipline.open_project(old_project)
    dipline.write_picks(Picks.join([project.picks[::2], project.proposals]), "table.csv")
    order = 1 if project_first else -1
    assert main(["score", *[str(old_project), "table.csv"][::order], "--json"]) == 0
    result = dipline.score(*[project, dipline.read_picks("table.csv")][::order])
    assert json.loads(json.dumps(result.as_dict()))["rules"] == json.loads(capsys.readouterr().out)["rules"]
    assert result.rules[0].counts.tp


def test_a_projects_image_opens_with_its_geometry_and_says_when_it_is_lost(tmp_path):
    assert main(["simulate", "-o", "well.las", "--length", "1m"]) == 0
    assert main(["pick", "well.las", "--diameter", "10in", "-o", "well.dipline"]) == 0
    project = dipline.open_project("well.dipline")
    (image,) = project.images
    assert image.geometry.hole.diameter_m == pytest.approx(0.254)
    assert dipline.pick(image.open()).true_dip_deg == pytest.approx(project.proposals.true_dip_deg, abs=1e-6)
    with pytest.raises(DiplineError):
        dipline.write_picks(project.proposals, "well.las", layout="las", overwrite=True)
    (tmp_path / "well.las").rename("moved.las")
    with pytest.raises(DiplineError, match="`path=`"):
        image.open()
    assert image.open("moved.las").geometry is image.geometry
    with pytest.raises(DiplineError, match="is not the file"):
        image.open(resources.EXAMPLE_LOG)


def test_an_unfinished_blind_interval_shows_no_proposal(tmp_path):
    from dipline.project import create_project, read_project

    assert main(["pick", str(resources.EXAMPLE_LOG), "--to", "1502m", "-o", "open.dipline"]) == 0
    stored = read_project(tmp_path / "open.dipline")
    image = stored.picked_image
    blind = {image.id: image.frame.row_at(np.array([[1500.0, 1501.0]]))}
    create_project(tmp_path / "blind.dipline", replace(stored, record=replace(stored.record, blind=blind)))
    every, shown = (dipline.open_project(name).proposals.depth_m for name in ("open.dipline", "blind.dipline"))
    assert every.min() < 1501
    assert shown.tolist() == every[every > 1501].tolist()


def test_everything_prints_briefly(log, picks):
    table = read_pick_table(resources.EXAMPLE_PICKS)
    summary = dipline.write_picks(picks, "picks.csv")
    for value in (log, picks, picks[0], table, summary, dipline.score(picks, picks), Well(1, 1)):
        assert len(repr(value)) < 1000
        assert "array(" not in repr(value)
        assert "nan" not in repr(value)


def test_columns_may_be_any_sequence():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"md": [1.0, 2.0], "kind": ["bed", "vein"], "dip": [5, 70]}, index=[7, 9])
    picks = Picks.of(frame.md, class_name=frame.kind, true_dip_deg=frame.dip, true_azimuth_deg=(10, 20))
    assert (picks[frame.dip > 45][0].group, picks[-1].true_azimuth_deg) == ("fracture", 20)


ARRAY = {"top_m": 0, "step_m": 0.01, "diameter_m": 0.2, "investigation_m": 0}
MISTAKES = [
    ("diameter_m", lambda log, picks: dipline.open_log(resources.EXAMPLE_LOG, diameter=0.2)),
    ("diameter_m", lambda log, picks: dipline.open_log(resources.EXAMPLE_LOG, diameter_m="8.5in")),
    ("diameter_m", lambda log, picks: dipline.open_log(resources.EXAMPLE_LOG, diameter_m=8.5)),
    ("oriented_to", lambda log, picks: dipline.open_log(resources.EXAMPLE_LOG, oriented_to="up")),
    ("vertical", lambda log, picks: dipline.open_log(resources.EXAMPLE_LOG, vertical="no")),
    ("down_is", lambda log, picks: dipline.open_log(resources.EXAMPLE_LOG, down_is="negative")),
    ("columns", lambda log, picks: dipline.open_log(resources.EXAMPLE_LOG, columns=["MD"])),
    ("path", lambda log, picks: dipline.open_project(None)),
    ("log", lambda log, picks: dipline.pick("well.las")),
    ("threshold", lambda log, picks: dipline.pick(log, treshold=0.5)),
    ("threshold", lambda log, picks: dipline.pick(log, threshold=50)),
    ("device", lambda log, picks: dipline.pick(log, device="cuda")),
    ("from_m", lambda log, picks: dipline.pick(log, from_m=1501, to_m=1500)),
    ("to_m", lambda log, picks: dipline.pick(log, to_m=10)),
    ("depth_m", lambda log, picks: dipline.pick_at(log, 10, 0)),
    ("azimuth_deg", lambda log, picks: dipline.pick_at(log, 1501, np.nan)),
    ("depth_unit", lambda log, picks: dipline.read_picks(resources.EXAMPLE_PICKS, depth_unit="yards")),
    ("angles", lambda log, picks: read_pick_table(resources.EXAMPLE_PICKS, angle="true")),
    ("picks", lambda log, picks: dipline.write_picks("out.csv", picks)),
    ("layout", lambda log, picks: dipline.write_picks(picks, "out.csv", layout="petrel")),
    ("geometry", lambda log, picks: dipline.write_picks(picks, "out.csv", "well.las")),
    ("tolerance", lambda log, picks: dipline.score(picks, picks, 0.05)),
    ("reference", lambda log, picks: dipline.score(picks, "reference.csv")),
    ("spans", lambda log, picks: dipline.score(picks, picks, spans=[1, 2, 3])),
    ("blind", lambda log, picks: dipline.score(picks, picks, blind=True)),
    ("depth_m", lambda log, picks: Tolerance("5cm")),
    ("dip_deg", lambda log, picks: Tolerance(0.05, dip=3)),
    ("true_dip_deg", lambda log, picks: Picks.of([1], true_dip=[3])),
    ("true_dip_deg", lambda log, picks: Picks.of([1], true_dip_deg=["steep"])),
    ("true_dip_deg", lambda log, picks: Picks.of([1], true_dip_deg=[3, 4])),
    ("seed", lambda log, picks: Well(1, seed=1.5)),
    ("tool", lambda log, picks: Well(1, 1, tool="ubi")),
    ("high_is", lambda log, picks: dipline.review(np.ones((50, 16)), **ARRAY, high_is="black")),
]


@pytest.mark.parametrize(("keyword", "mistake"), MISTAKES, ids=[keyword for keyword, _ in MISTAKES])
def test_a_mistake_names_the_keyword(log, picks, keyword, mistake):
    with pytest.raises(DiplineError, match=f"`{keyword}=") as raised:
        mistake(log, picks)
    assert "--" not in str(raised.value)


def test_numpy_numbers_are_numbers(log):
    assert len(dipline.pick(log, threshold=np.float32(0.5), to_m=np.int64(1501), from_m=np.array(1500.0)))


def test_write_picks_never_replaces_the_log_or_survey_that_the_picks_came_from(tmp_path):
    log_path, survey_path = Path(shutil.copy(resources.EXAMPLE_LOG, tmp_path)), tmp_path / "survey.csv"
    survey_path.write_text("MD (m),Inc,Azi\n0,2,40\n2000,2,40\n")
    log = dipline.open_log(log_path, survey=survey_path)
    picks = dipline.pick(log, to_m=log.geometry.top_m + 1)
    with pytest.raises(DiplineError, match="one of the inputs"):
        dipline.write_picks(picks, log_path, layout="las", overwrite=True)
    with pytest.raises(DiplineError, match="one of the inputs"):
        dipline.write_picks(Picks.of([1500.5]), survey_path, log, overwrite=True)
