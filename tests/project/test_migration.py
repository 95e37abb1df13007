"""Projects that Dipline 0.2.0 made open whole, and no moment of migrating one can lose it."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from project.frozen import format_1_project, frozen_project, plain
from session.making import open_session

from dipline.cli import main
from dipline.errors import MissingInformationError
from dipline.evaluation import Comparison, what_counts
from dipline.formats.logs import fingerprint, scan_log
from dipline.picks import Origin
from dipline.project import ProjectFile, project_paths, read_project
from dipline.project.images import find_log, open_image
from dipline.well import PlacedProject, image_edits

SHOWN_BY_0_2_0 = json.loads(Path(__file__).with_name("format-1-two-images.json").read_text(encoding="utf-8"))


def write_two_images(path):
    """The log of the frozen project, byte for byte."""
    depth_m = np.round(1000 + 0.005 * np.arange(1400), 3)
    values = (np.arange(1400)[:, None] * 7 + np.arange(32) * 13) % 97 + 1
    names = [f"IMG[{column}].ohm.m :" for column in range(16)] + [f"AMP[{column}]. :" for column in range(16)]
    header = "~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nNULL. -999.25 :\nWELL. Two images :\n~P\nBS.mm 200 :\n"
    header += "ORIENT. HIGH SIDE :\n~C\nDEPT.m :\nCALI.mm :\n" + "\n".join(names) + "\n~A"
    columns = np.column_stack([depth_m, 200 + 10 * np.sin(depth_m * 3), values])
    with path.open("w", newline="\n") as stream:
        np.savetxt(stream, columns, ["%.3f", "%.1f", *["%d"] * 32], header=header, comments="")
    return path


def write_rounded_depths(path):
    """Rows 2 mm apart, with their depths rounded to the centimetre."""
    rows = [
        f"{100 + 0.002 * row:.2f}," + ",".join(str((row * 7 + n * 13) % 97) for n in range(16)) for row in range(501)
    ]
    path.write_bytes("\n".join(["Depth (m)," + ",".join(f"IMG[{n}]" for n in range(16)), *rows, ""]).encode())
    return path


def version_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def planes(picks):
    return np.column_stack([picks.depth_m, *picks.angles("apparent"), *picks.angles("true")])


def assert_as_shown(session):
    shown, placed = SHOWN_BY_0_2_0["states"][session.document.project.position], session.placed
    picks = placed.picks.sorted_by("id")
    assert [[pick.id, pick.status.label] for pick in picks] == [[row[0], row[-1]] for row in shown["picks"]]
    np.testing.assert_allclose(planes(picks), np.reshape([row[1:6] for row in shown["picks"]], (-1, 5)), 0, 1e-5)
    features = [[each.top_m, each.bottom_m, each.azimuth_deg] for each in placed.wall_features(placed.frames.first)]
    np.testing.assert_allclose(features, shown["features"], 0, 1e-5)
    np.testing.assert_allclose(placed.reviewed_m, np.reshape(shown["reviewed_m"], (-1, 2)), 0, 1e-5)


@pytest.fixture
def two(tmp_path):
    write_two_images(tmp_path / "two.las")
    return frozen_project("format-1-two-images", tmp_path / "two.dipline")


@pytest.mark.parametrize("log_found", [True, False])
def test_every_step_of_the_history_shows_what_the_release_showed(two, log_found):
    if not log_found:
        two.with_suffix(".las").unlink()
    session = open_session(two)
    present = SHOWN_BY_0_2_0["states"][SHOWN_BY_0_2_0["position"]]
    np.testing.assert_allclose(planes(session.proposals.all_predictions), present["predictions"], 0, 1e-5)
    assert set(session.proposals.all_predictions.image) == {"AMP" if log_found else "IMG"}
    for move in (session.undo, session.redo):
        assert_as_shown(session)
        while move():
            assert_as_shown(session)
    assert session.document.project.position == len(SHOWN_BY_0_2_0["states"]) - 1
    session.document.close()


def test_a_migrated_pick_follows_the_image_that_it_was_predicted_on(two):
    project, file = read_project(two), scan_log(two.with_suffix(".las"))
    before, second = PlacedProject(project).picks, project.interpretation.images[1]
    edit = image_edits.correcting_image(project, second, file, replace(second.options, top_m=second.frame.top_m + 0.5))
    after = PlacedProject(replace(project, interpretation=project.interpretation.after(edit))).picks
    moved_m = after.sorted_by("id").depth_m - before.sorted_by("id").depth_m
    assert moved_m == pytest.approx(np.where(before.sorted_by("id").image == "AMP", 0.5, 0))
    assert 0 < moved_m.sum() < 0.5 * len(moved_m)


def test_a_reference_adopted_in_the_release_is_not_scored_against_itself(two):
    placed = PlacedProject(read_project(two))
    reference = placed.reference(placed.project.interpretation.references[0])
    assert (placed.picks.origin == Origin.ADOPTED).any()
    scored = what_counts(placed, Comparison.ME_REFERENCE, reference)
    assert not (scored.candidates.picks.origin == Origin.ADOPTED).any()


def test_an_image_whose_log_was_missing_gets_its_frame_when_it_is_read_again(two):
    log = two.with_suffix(".las").rename(two.with_name("away.las"))
    session = open_session(two)
    second = session.interpretation.images[1]
    session.work_on(second.id)
    assert (second.framed, session.image.label) == (False, "IMG")
    session.do(image_edits.rereading_image(session.document.project, second, scan_log(log)))
    assert (session.image.label, session.geometry.hole.investigation_m) == ("AMP", 0)
    assert open_image(session.image, scan_log(log)).columns == 16
    session.document.close()


def test_a_log_that_the_release_divided_into_other_rows_still_lies_under_its_picks(tmp_path):
    session = open_session(frozen_project("format-1-rounded-depths", tmp_path / "rounded.dipline"))
    file = scan_log(write_rounded_depths(tmp_path / "rounded.csv"))
    assert session.geometry.rows == 101
    session.do(image_edits.rereading_image(session.document.project, session.image, file))
    for top_m in (100.0, 200.0):
        shown = open_image(session.image, file).geometry
        assert (shown.rows, shown.top_m, shown.step_m) == (501, top_m, pytest.approx(0.002))
        assert planes(session.rows)[0, :3] == pytest.approx([top_m + 0.5, 45, 90])
        moved = replace(session.image.options, top_m=200.0)
        session.do(image_edits.correcting_image(session.document.project, session.image, file, moved))
    session.document.close()


def test_a_log_whose_depth_column_was_never_asked_for_is_still_found(tmp_path):
    path = frozen_project("format-1-rounded-depths", tmp_path / "rounded.dipline")
    project, log = read_project(path), write_rounded_depths(tmp_path / "rounded.csv")
    names, *rows = log.read_text().splitlines()
    log.write_text("\n".join([f"{names},MD (m)", *(f"{row},{300 + 0.002 * n:.3f}" for n, row in enumerate(rows))]))
    with pytest.raises(MissingInformationError, match="Several columns"):
        scan_log(log)
    image = replace(project.interpretation.images[0], fingerprint=fingerprint(log))
    record = replace(project.record, paths={image.fingerprint: ["rounded.csv"]})
    assert image_edits.read_again(project, image, find_log(path, record, image)).frame.top_m == 100


@pytest.mark.usefixtures("qapp")
def test_commands_that_only_read_leave_the_file_alone(two, tmp_path):
    before = two.read_bytes(), two.stat().st_mtime_ns
    assert main(["export", str(two), "-o", str(tmp_path / "out.csv")]) == 0
    assert main(["score", str(tmp_path / "out.csv"), str(two), "--blind"]) == 0
    assert main(["report", str(two), "-o", str(tmp_path / "out.pdf")]) == 0
    assert len(project_paths.find_projects(two.with_suffix(".las"), scan_log(two.with_suffix(".las")).fingerprint)) == 1
    assert (two.read_bytes(), two.stat().st_mtime_ns) == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.csv", "out.pdf", "two.dipline", "two.las"]


def test_opening_keeps_the_old_file_and_never_replaces_another_backup(tmp_path):
    path = format_1_project(tmp_path / "a.dipline")
    old = path.read_bytes()
    (tmp_path / "a.dipline-v1").write_bytes(b"an earlier backup")
    for expected in ("a.dipline-v1-2", None):
        with closing(ProjectFile(path)) as file:
            assert (file.backup and file.backup.name) == expected
    assert (version_of(path), (tmp_path / "a.dipline-v1-2").read_bytes()) == (2, old)
    assert (tmp_path / "a.dipline-v1").read_bytes() == b"an earlier backup"


DYING = """
import os, sys
from pathlib import Path
from dipline.project import ProjectFile, migration

path, left = Path(sys.argv[1]), int(sys.argv[2])

def die_in_time(event, arguments):
    global left
    if event in ("open", "os.rename", "os.remove", "sqlite3.connect") and path.parent.name in str(arguments[0]):
        if (left := left - 1) < 0:
            os._exit(9)

sys.addaudithook(die_in_time)
ProjectFile(path).close()
"""


def test_a_kill_before_any_step_of_migration_loses_nothing(tmp_path):
    """The process dies, with no cleaning up, just before each time that it opens, renames or removes a file."""
    original = format_1_project(tmp_path / "original.dipline")
    expected, versions_left = plain(read_project(original).interpretation), set()
    for steps in count():
        folder = tmp_path / f"killed-after-{steps}"
        folder.mkdir()
        path = Path(shutil.copy(original, folder / "a.dipline"))
        status = subprocess.run([sys.executable, "-c", DYING, path, str(steps)]).returncode
        assert status in (0, 9)
        versions_left.add(version := version_of(path))
        assert (path if version == 1 else folder / "a.dipline-v1").read_bytes() == original.read_bytes()
        session = open_session(path)
        assert plain(session.interpretation) == expected
        assert len(list(iter(session.undo, None))) == 13
        session.document.close()
        assert [each.name for each in folder.glob("a.dipline-v1*")] == ["a.dipline-v1"]
        if status == 0:
            break
    assert (versions_left, steps > 10) == ({1, 2}, True)


@pytest.mark.parametrize("name", ["48_19a-C2_image", "P11-A-02_2100-2400m"])
def test_projects_from_the_real_window_keep_every_stored_dip(data, tmp_path, name):
    source = data.parent / "format-1" / f"{name}.dipline"
    if not source.exists():
        pytest.skip("the folder format-1 is absent from beside the public test files")
    path = Path(shutil.copyfile(source, tmp_path / source.name))
    columns = "id, depth_m, apparent_dip_deg, apparent_azimuth_deg, true_dip_deg, true_azimuth_deg"
    with closing(sqlite3.connect(path)) as database:
        own = database.execute(f"SELECT {columns} FROM picks WHERE owner = -1 ORDER BY id").fetchall()
        predicted = database.execute(f"SELECT {columns} FROM picks WHERE status = 'proposed' ORDER BY id").fetchall()
        (steps,) = database.execute("SELECT count(*) FROM history").fetchone()
    session = open_session(path)
    for picks, rows in ((session.placed.picks.sorted_by("id"), own), (session.proposals.all_predictions, predicted)):
        stored, found = np.array(rows, float).reshape(-1, 6), np.column_stack([picks.id, planes(picks)])
        # Picks just beyond the survey had no true dip, and now have one.
        np.testing.assert_allclose(np.where(np.isnan(stored), np.nan, found), stored, 0, 1e-6)
    assert len(list(iter(session.undo, None))) == steps
    assert len(session.interpretation.picks) == 0
    session.document.close()
