"""Finding a log's project and a project's log."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from project.test_failures import found_project, ordinary_folder, posix  # noqa: F401
from session.making import open_session, trace

from dipline.cli import main
from dipline.errors import DiplineError
from dipline.files import user_folder
from dipline.formats.logs import scan_log
from dipline.image_log import LogOptions
from dipline.progress import no_progress
from dipline.project import project_paths, read_project
from dipline.project.connection import DamagedProjectError
from dipline.project.images import find_log
from dipline.session import opening
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.well.image_edits import relinking

OPTIONS = LogOptions(diameter_m=0.2, investigation_m=0.0)


def write_log(path, seed=0, rows=200):
    values = np.random.default_rng(seed).integers(1, 99, (rows, 16))
    header = ",".join(["depth (m)", *(f"IMG[{column}]" for column in range(16))])
    lines = [",".join([f"{100 + row / 100:.2f}", *map(str, cells)]) for row, cells in enumerate(values)]
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join([header, *lines]))
    return scan_log(path)


def picked(file):
    session = Session(opening.start_project(file, OPTIONS))
    Review(session).add(trace(101.0))
    session.document.close()
    return session.document.path


def log_of(project):
    contents = read_project(project)
    file = find_log(project, contents.record, contents.picked_image, no_progress)
    return file and file.path


@pytest.fixture
def file(tmp_path):
    return write_log(tmp_path / "run 1" / "well #1.csv")


def test_a_log_finds_its_project_and_a_changed_log_gets_another(file):
    project = picked(file)
    assert project == file.path.with_name("well #1.dipline")
    changed = write_log(file.path, seed=1)
    assert log_of(project) is None
    assert found_project(changed.path, changed.fingerprint) is None
    second = picked(changed)
    assert second.name == f"well #1-{changed.fingerprint[:8]}.dipline"
    assert found_project(changed.path, changed.fingerprint) == second
    assert found_project(file.path, file.fingerprint) == project


def test_a_project_finds_its_log_when_both_move_or_it_alone(file, tmp_path):
    project = picked(file)
    shutil.copy(project, tmp_path / "alone.dipline")
    assert log_of(tmp_path / "alone.dipline") == file.path
    folder = project.parent.rename(tmp_path / "stick")
    assert log_of(folder / project.name) == folder / file.path.name
    assert log_of(tmp_path / "alone.dipline") is None


def test_moving_the_work_keeps_the_way_to_the_log(file, tmp_path):
    document = opening.start_project(file, OPTIONS)
    document.save_as(tmp_path / "new.dipline")
    document.close()
    assert read_project(document.path).record.paths[file.fingerprint][0] == "run 1/well #1.csv"


def test_a_log_opens_the_project_in_which_its_work_went_on(file, tmp_path, monkeypatch):
    document = opening.start_project(file, OPTIONS)
    first, second, third = document.path, tmp_path / "second.dipline", tmp_path / "third.dipline"
    document.save_as(second)
    document.save_as(third)
    document.close()
    for order in ((first, second, third), (second, third, first)):
        for minute, path in enumerate(order):
            monkeypatch.setattr(
                "dipline.session.document.time_now", lambda minute=minute: f"2099-01-01T00:0{minute}:00+00:00"
            )
            session = open_session(path)
            Review(session).add(trace(101.0))
            session.document.close()
        assert [found.path for found in project_paths.find_projects(file.path, file.fingerprint)] == list(order[::-1])
    first.unlink()
    assert found_project(file.path, file.fingerprint) == third


def test_picks_export_without_the_log(file, tmp_path):
    project = picked(file)
    assert main(["export", str(project), "-o", str(file.path)]) == 2
    file.path.unlink()
    assert log_of(project) is None
    assert main(["export", str(project), "-o", str(tmp_path / "out.csv")]) == 0
    assert "101.0" in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_another_copy_of_a_lost_log_must_cover_the_same_depths(file, tmp_path):
    project = read_project(picked(file))
    fresh, short = write_log(tmp_path / "fresh.csv", seed=1), write_log(tmp_path / "short.csv", rows=150)
    assert relinking(project, file.fingerprint, fresh).after["images"][0].fingerprint == fresh.fingerprint
    with pytest.raises(DiplineError, match="differs in its depths"):
        relinking(project, file.fingerprint, short)


def test_a_damaged_project_is_reported_until_a_new_one_stands_beside_it(file):
    project = picked(file)
    project.write_bytes(damaged := project.read_bytes()[:5000])
    with pytest.raises(DamagedProjectError):
        found_project(file.path, file.fingerprint)
    assert picked(file) == found_project(file.path, file.fingerprint) != project
    assert project.read_bytes() == damaged


@posix
def test_a_log_in_a_read_only_folder_gets_its_project_in_the_documents(file, request):
    picked(file)  # as the present user, so that everything is imported
    text, folder = file.path.read_text(), request.getfixturevalue("ordinary_folder")
    (folder / "well.csv").write_text(text)
    folder.chmod(0o555)
    file = scan_log(folder / "well.csv")
    project = picked(file)
    assert project.parent == user_folder("projects")
    assert found_project(file.path, file.fingerprint) == project
    assert log_of(project) == file.path


def test_looking_at_a_stale_copy_does_not_make_it_the_latest(file, monkeypatch):
    project = picked(file)
    stale = Path(shutil.copy(project, project.with_name("last week.dipline")))
    monkeypatch.setattr("dipline.session.document.time_now", lambda: "2099-01-01T00:00:00+00:00")
    worked, viewed = open_session(project), open_session(stale)
    Review(worked).add(trace(101.5))
    worked.document.close()
    monkeypatch.setattr("dipline.session.document.time_now", lambda: "2099-01-02T00:00:00+00:00")
    viewed.note_seen()
    viewed.document.set_record(view={"top_m": 101.0})
    viewed.document.close()
    found = project_paths.find_projects(file.path, file.fingerprint)
    assert [(each.path, each.pick_count) for each in found] == [(project, 2), (stale, 1)]
    assert found[0].last_edited.isoformat() == "2099-01-01T00:00:00+00:00"
