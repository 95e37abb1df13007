"""A command that is killed, or runs out of disk, leaves nothing behind."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from outputs.projects import run, write_project

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals and limits")
LOG = Path(__file__).resolve().with_name("from-0.2.0") / "well.las"


@pytest.fixture
def start(tmp_path_factory, monkeypatch):
    """Starts a command whose processes each stall once they have written a table, before it is put in its place."""
    marks = tmp_path_factory.mktemp("stalled")
    (marks / "sitecustomize.py").write_text(
        "import os, pathlib, time\n"
        "def stall(path, target, replace=pathlib.Path.replace):\n"
        "    if path.suffix == '.csv':\n"
        "        pathlib.Path(__file__).with_name(f'{os.getpid()}.pid').touch()\n"
        "        for _ in range(2000): time.sleep(0.05)\n"
        "    return replace(path, target)\n"
        "pathlib.Path.replace = stall\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(marks))
    started = []

    def start_stalled(command, processes=1):
        words = [sys.executable, "-m", "dipline", *command.split()]
        started.append(subprocess.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True))
        deadline = time.monotonic() + 100
        while len(stalled := [int(path.stem) for path in marks.glob("*.pid")]) < processes:
            assert started[-1].poll() is None and time.monotonic() < deadline
            time.sleep(0.05)
        assert len(scratch_files()) == processes
        return started[-1], stalled

    yield start_stalled
    for process in started:
        process.kill()
        process.communicate()


def scratch_files():
    return list(Path().rglob("*.part*"))


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_stopped_export_leaves_the_earlier_file_and_no_other(start, name):
    number = getattr(signal, name)
    if signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip("the tests run under nohup")
    write_project("a.dipline")
    Path("out.csv").write_text("earlier")
    process, _ = start("export a.dipline -o out.csv --overwrite")
    process.send_signal(number)
    assert process.communicate(timeout=30)[1] == "dipline: stopped\n"
    assert process.returncode == 128 + number
    assert not scratch_files() and Path("out.csv").read_text() == "earlier"


def test_a_stopped_batch_ends_its_children_before_itself(start):
    for name in ("a.las", "b.las"):
        shutil.copy(LOG, name)
    process, children = start("pick a.las b.las -o tables --device cpu", processes=2)
    process.terminate()
    assert process.wait(30) == 143
    for child in children:
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)
    assert not list(Path("tables").iterdir())


def test_what_sigkill_leaves_is_swept_once_it_is_old(start, monkeypatch):
    write_project("a.dipline")
    process, _ = start("export a.dipline -o out.csv")
    process.kill()
    process.wait()
    [left] = scratch_files()
    os.utime(left, (0, 0))  # as a copy of an old file has
    assert run("export a.dipline -o other.csv") == 0
    assert scratch_files() == [left]
    users = {Path("log.part.csv"), Path(".notes.part"), Path(f"{left.name}.kept")}
    for path in users:
        path.touch()
    later = time.time() + 3700
    monkeypatch.setattr(time, "time", lambda: later)
    assert run("export a.dipline -o other.csv") == 0
    assert set(scratch_files()) == users


@pytest.mark.parametrize(("picks", "room_bytes"), [(2, 100), (2, 4000), (300, 20_000)])
def test_a_workbook_that_does_not_fit_gives_one_line(picks, room_bytes):
    write_project("a.dipline", depths_m=np.linspace(101, 110, picks))
    program = (
        f"import resource, dipline.cli; resource.setrlimit(resource.RLIMIT_FSIZE, ({room_bytes}, {room_bytes})); "
        "raise SystemExit(dipline.cli.main('export a.dipline -o out.xlsx'.split()))"
    )
    result = subprocess.run([sys.executable, "-B", "-c", program], capture_output=True, text=True)
    [line] = result.stderr.splitlines()
    assert result.returncode == 2 and line.startswith("dipline: Cannot write out.xlsx") and "too large" in line
    assert [path.name for path in Path().iterdir()] == ["a.dipline"]
