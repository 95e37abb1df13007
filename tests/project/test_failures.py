"""Each way in which a disk or another program can get in the way: a clear message, and nothing lost."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from session.making import (
    GEOMETRY,
    begin_run,
    new_session,
    open_session,
    project_with,
    run_model,
    stored_picks,
    trace,
    well_image,
)

from dipline.errors import DiplineError
from dipline.picks.placing import from_traces
from dipline.project import ProjectFile, create_project, project_paths, read_project
from dipline.project.connection import DamagedProjectError, ReadOnlyProjectError
from dipline.session import autosave as autosaving
from dipline.session.opening import copy_to_documents
from dipline.session.review import Review

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions, limits and open-file rules")
NOBODY = 65534


def add(session, *depths_m):
    for depth_m in depths_m:
        Review(session).add(trace(depth_m))
    return session.document.autosave.wait()


def stored(path):
    return stored_picks(path).depth_m.tolist()


def found_project(log, fingerprint):
    return next((project.path for project in project_paths.find_projects(log, fingerprint)), None)


def closed_project(path, *depths_m):
    session = new_session(path)
    add(session, *depths_m)
    session.document.close()
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "well.dipline"


@pytest.fixture
def session(path):
    session = new_session(path)
    add(session, 101.0)
    yield session
    session.document.close()


@pytest.fixture
def ordinary_folder(monkeypatch):
    """The test runs as a user whom permissions bind, which root is not."""
    was = os.geteuid()
    folder = Path(tempfile.mkdtemp())
    closed_project(folder / "imports-done.dipline", 101.0).unlink()
    monkeypatch.setenv("DIPLINE_HOME", str(folder / "home"))
    (folder / "logs").mkdir()
    if was == 0:
        for each in (folder, folder / "logs"):
            os.chown(each, NOBODY, NOBODY)
        os.seteuid(NOBODY)
    yield folder / "logs"
    os.seteuid(was)
    (folder / "logs").chmod(0o700)
    shutil.rmtree(folder)


@contextmanager
def files_limited_to(size):
    import resource

    handler, limits = signal.signal(signal.SIGXFSZ, signal.SIG_IGN), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_project_at_rest_is_one_file_and_a_copy_made_while_open_is_whole(session, path, tmp_path_factory):
    copy = Path(shutil.copy(path, tmp_path_factory.mktemp("stick")))
    session.document.close()
    assert list(path.parent.iterdir()) == [path]
    assert stored(copy) == [101.0]
    assert list(copy.parent.iterdir()) == [copy]


@pytest.mark.parametrize(
    "stem",
    [
        "a well",
        "48#19a %20&c",
        "Brønn 井戸 🪨",
        "it's",
        pytest.param("why?mode=ro", marks=posix),
        pytest.param("file:x", marks=posix),
        pytest.param("x" * 239, marks=posix),
    ],
)
def test_odd_names_work(tmp_path, monkeypatch, stem):
    monkeypatch.chdir(tmp_path)
    path = closed_project(Path(f"{stem}.dipline"), 101.0)
    assert stored(path) == [101.0]
    assert os.listdir() == [path.name]  # noqa: PTH208


@pytest.mark.parametrize("length", [240, 300])
def test_a_name_with_no_room_for_its_journal_is_refused(tmp_path, length):
    path = tmp_path / f"{'x' * length}.dipline"
    with pytest.raises(DiplineError, match="too long"):
        new_session(path)
    with pytest.raises(DiplineError, match="Cannot open"):
        ProjectFile(path)


@posix
def test_a_log_with_the_longest_name_gets_a_project(tmp_path):
    log = tmp_path / f"{'井' * 83}.las"
    assert found_project(log, well_image().fingerprint) is None
    for place in project_paths.places_beside(log, well_image().fingerprint):
        closed_project(place, 101.0)
        assert place in [project.path for project in project_paths.find_projects(log, well_image().fingerprint)]


def test_an_existing_file_is_never_replaced(session, path):
    with pytest.raises(DiplineError, match="already exists"):
        create_project(path, project_with(GEOMETRY))
    with pytest.raises(DiplineError, match="already exists"):
        session.document.save_as(path)
    assert add(session, 102.0)
    assert stored(path) == [101.0, 102.0]


def test_a_journal_left_by_a_deleted_project_does_not_reach_a_new_one(path):
    closed_project(path, 101.0)
    journal = path.with_name(f"{path.name}-journal")
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript("PRAGMA synchronous = OFF; BEGIN; DELETE FROM picks; DELETE FROM parts")
        left = journal.read_bytes()
    path.unlink()
    journal.write_bytes(left)
    assert stored(closed_project(path, 102.0)) == [102.0]


def test_a_newer_format_is_refused_untouched(path):
    with closing(sqlite3.connect(closed_project(path, 101.0))) as database:
        database.execute("PRAGMA user_version = 3")
    before = path.read_bytes(), path.stat().st_mtime_ns
    for opening in (ProjectFile, read_project, copy_to_documents, lambda _: found_project(path, "0")):
        with pytest.raises(DiplineError, match=r"newer Dipline \(format 3"):
            opening(path)
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("content", [b"", b"depth,dip\n1,2\n", "another program's database"])
def test_other_files_are_refused_untouched(path, content):
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        with closing(sqlite3.connect(path)) as database:
            database.execute("CREATE TABLE fields (name, value)")
    before = path.read_bytes()
    with pytest.raises(DamagedProjectError, match="damaged, or is not a Dipline project"):
        ProjectFile(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_second_opener_is_refused_but_can_read(session, path):
    script = (
        "import sys, pathlib; from dipline.project import *; path = pathlib.Path(sys.argv[1]);"
        "print(len(read_project(path).interpretation.picks)); ProjectFile(path)"
    )
    with pytest.raises(DiplineError, match="open in another Dipline window"):
        ProjectFile(path)
    # That refusal, in this very process, must not have dropped the lock.
    other = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert other.stdout.strip() == "1"
    assert "well.dipline is open in another Dipline window" in other.stderr
    assert add(session, 102.0)
    session.document.close()
    ProjectFile(path).close()


def test_a_change_by_another_program_is_not_written_over(session, path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM picks")
    assert not add(session, 102.0)
    assert "another program has changed it" in session.document.autosave.failure
    session.document.save_as(path.with_name("new.dipline"))
    assert (stored(path), stored(session.document.path)) == ([], [101.0, 102.0])


@pytest.mark.parametrize(
    ("name", "in_old", "in_new"), [("new.dipline", [101.0], [101.0, 102.0]), ("no/new", [101.0, 102.0], None)]
)
def test_an_edit_made_during_save_as_goes_to_whichever_file_is_in_use_after_it(session, path, name, in_old, in_new):
    document, may_go_on = session.document, Event()
    document.autosave.submit(lambda _: may_go_on.wait())
    moved = document.start_save_as(path.parent / name)
    Review(session).add(trace(102.0))
    may_go_on.set()
    assert document.autosave.wait() and stored(path) == in_old
    assert stored(document.path) == in_new if in_new else isinstance(moved.exception(), DiplineError)


@posix
@pytest.mark.parametrize("name", ["well.dipline", "new.dipline"])
def test_a_project_deleted_while_open_is_saved_again_from_memory(session, path, name):
    path.unlink()
    autosave = session.document.autosave
    autosave.submit()
    assert not autosave.wait(), "closing must warn even with no new edit"
    assert not add(session, 102.0)
    assert "moved or deleted" in autosave.failure
    session.document.save_as(path.with_name(name))
    assert add(session, 103.0)
    session.document.close()
    assert [each.name for each in path.parent.iterdir()] == [name]
    reopened = open_session(path.with_name(name))
    assert sorted(reopened.rows.depth_m) == [101.0, 102.0, 103.0]
    assert [reopened.undo().label for _ in range(3)] == ["Add a pick"] * 3
    reopened.document.close()


@posix
def test_saving_resumes_by_itself_when_a_moved_project_comes_back(session, path, monkeypatch):

    monkeypatch.setattr(autosaving, "_LOOK_AGAIN_S", 0.01)
    moved, autosave, saved = path.rename(path.with_name("moved.dipline")), session.document.autosave, Event()
    assert not add(session, 102.0)
    assert stored(moved) == [101.0]
    autosave.on_change = lambda: autosave.saved and saved.set()
    moved.rename(path)
    assert saved.wait(20)
    assert stored(path) == [101.0, 102.0]


def test_a_full_disk_keeps_the_edits_until_there_is_room(session, path):
    database, autosave = session.document.autosave.file._database, session.document.autosave
    database.execute("PRAGMA max_page_count = 1")
    run_model(session, [102 + row / 100 for row in range(400)])
    Review(session).judge("accept", session.rows)
    assert not autosave.wait()
    assert autosave.failure.endswith("the disk is full.")
    assert stored(path) == [101.0]
    database.execute("PRAGMA max_page_count = 1000000")
    assert add(session, 109.0)
    assert len(stored(path)) == 402


@posix
def test_when_writes_fail_part_way_the_file_stays_sound_and_the_work_can_move(session, path):
    new = path.with_name("new.dipline")
    with files_limited_to(path.stat().st_size + 100):
        run_model(session, [102 + row / 100 for row in range(400)])
        Review(session).judge("accept", session.rows)
        saved = session.document.autosave.wait()
        with pytest.raises(DiplineError, match=r"Cannot write .*the disk is full"):
            session.document.save_as(new)
        left = stored(path), sorted(each.name for each in path.parent.iterdir())
        failure = session.document.autosave.failure
    assert not saved
    assert "the disk is full" in failure
    assert left == ([101.0], ["well.dipline", "well.dipline-lock"])
    session.document.save_as(new)
    assert len(stored(new)) == 401


@posix
@pytest.mark.parametrize("locked", ["folder", "file"])
def test_a_read_only_project_can_be_read_and_worked_on_as_a_copy(ordinary_folder, locked):
    path = closed_project(ordinary_folder / "well.dipline", 101.0)
    before = path.read_bytes()
    (path if locked == "file" else ordinary_folder).chmod(0o555)
    with pytest.raises(ReadOnlyProjectError, match="read-only"):
        ProjectFile(path)
    session = open_session(copy_to_documents(path))
    assert add(session, 102.0)
    session.document.close()
    assert stored(copy_to_documents(path)) == [101.0, 102.0]
    assert path.read_bytes() == before
    assert list(ordinary_folder.iterdir()) == [path]


def test_a_copy_of_one_interpretation_is_not_taken_for_anothers(tmp_path):
    for name, depth_m in (("hers", 101.0), ("his", 102.0)):
        (tmp_path / name).mkdir()
        assert stored(copy_to_documents(closed_project(tmp_path / name / "well.dipline", depth_m))) == [depth_m]


@posix
def test_a_folder_that_turns_read_only_loses_nothing(ordinary_folder):
    session = new_session(ordinary_folder / "well.dipline")
    ordinary_folder.chmod(0o555)
    assert not add(session, 101.0)
    assert "read-only" in session.document.autosave.failure
    with pytest.raises(DiplineError, match=r"Cannot write .*read-only"):
        session.document.save_as(ordinary_folder / "new.dipline")
    ordinary_folder.chmod(0o755)
    session.document.close()
    assert stored(session.document.path) == [101.0]


@posix
def test_a_project_that_may_not_be_read_is_not_called_damaged(ordinary_folder):
    path = closed_project(ordinary_folder / "well.dipline")
    for each in (path, ordinary_folder):
        each.chmod(0)
        with pytest.raises(DiplineError, match=r"(?i)permission"):
            ProjectFile(path)


def test_writes_can_be_repeated_after_a_commit_that_seemed_to_fail(session, path):
    project, autosave, batches = session.document.autosave.file, session.document.autosave, []
    write = project.write
    project.write = lambda batch: (write(batch), batches.append(batch))
    run_model(session, [102.0, 103.0])
    Review(session).judge("accept", session.rows)
    assert autosave.wait()
    write([each for batch in batches for each in batch])
    assert stored(path) == [101.0, 102.0, 103.0]


def test_saving_outlives_a_failing_listener_and_half_a_character(session, path):
    session.document.autosave.on_change = lambda: 1 / 0
    assert add(session, 102.0)
    Review(session).annotate(session.rows, note="a\ud83d\x00b")
    assert add(session, 103.0)
    assert stored_picks(path).note.tolist() == ["a?\x00b", "a?\x00b", ""]


def test_an_edit_after_closing_is_not_called_saved(session):
    session.document.close()
    assert not add(session, 102.0)
    assert "closed" in session.document.autosave.failure


@pytest.mark.parametrize("edits_after", [True, False])
def test_a_copy_with_as_many_saves_written_over_an_open_project_is_noticed(path, monkeypatch, edits_after):
    """As a sync service may do it: into the same file, so that only its content changes."""
    other = Path(shutil.copy(closed_project(path, 101.0), path.with_name("other.dipline")))
    monkeypatch.setattr(autosaving, "_LOOK_AGAIN_S", 60 if edits_after else 0.01)
    ours, theirs = open_session(path), open_session(other)
    assert add(ours, 102.0) and add(theirs, 108.0)
    theirs.document.close()
    assert path.read_bytes()[24:28] == other.read_bytes()[24:28]  # SQLite's count of changes
    noticed, autosave = Event(), ours.document.autosave
    autosave.on_change = lambda: autosave.failure and noticed.set()
    with autosave.together():
        autosave.wait()
        path.write_bytes(other.read_bytes())
    if edits_after:
        assert not add(ours, 103.0)
    assert noticed.wait(20)
    assert "another program has changed it" in autosave.failure
    ours.document.save_as(path.with_name("ours.dipline"))
    ours.document.close()
    assert stored(path) == [101.0, 108.0]
    assert stored(ours.document.path) == [101.0, 102.0, 103.0][: 2 + edits_after]


def test_nudges_of_many_picks_take_little_room(session, path):
    rng, count, nudges = np.random.default_rng(0), 2000, 10
    traces = np.column_stack([np.linspace(100.1, 109.9, count), rng.normal(0, 0.05, (count, 2))])
    begin_run(session)
    session.extend_run(GEOMETRY.logged_m, from_traces(traces, GEOMETRY, class_name="bedding", confidence=0.9))
    session.select(session.rows.id)
    review = Review(session)
    review.nudge(depth_m=0.001)
    assert session.document.autosave.wait()
    size, before = path.stat().st_size, session.rows
    for _ in range(nudges):
        review.nudge(dip_deg=0.5)
    session.document.close()
    assert (path.stat().st_size - size) / (count * nudges) < 25  # bytes for each pick moved
    reopened = open_session(path)
    assert reopened.rows.apparent_dip_deg == pytest.approx(before.apparent_dip_deg + 5, abs=1e-4)
    for _ in range(nudges):
        reopened.undo()
    assert np.array_equal(reopened.rows.apparent_dip_deg, before.apparent_dip_deg)
    reopened.document.close()
