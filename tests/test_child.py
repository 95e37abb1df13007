import os
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from dipline import open_log
from dipline.child import ChildError, ChildProcess, call_in_child
from dipline.errors import Cancelled, DiplineError, MissingInformationError
from dipline.picker.stream import check_threshold


def test_a_child_keeps_its_state_and_outlives_exceptions_and_printing(tmp_path):
    child = ChildProcess()
    assert child.call(os.getpid) != os.getpid()
    child.call(os.chdir, tmp_path)
    child.call(os.write, 1, b"noise from a library\n")
    with pytest.raises(DiplineError, match="threshold must be"):
        child.call(check_threshold, 7)
    with pytest.raises(FileNotFoundError):
        child.call(os.stat, "absent")
    with pytest.raises(ChildError, match="invalid literal"):
        child.call(int, "x")
    assert os.path.samefile(child.call(os.getcwd), tmp_path)  # noqa: PTH121
    assert child.call(np.negative, np.arange(10**6)).sum() == -499_999_500_000


def test_a_question_arrives_whole(tmp_path):
    np.save(tmp_path / "wall.npy", np.random.default_rng(0).normal(size=(50, 32)))
    with pytest.raises(MissingInformationError) as here:
        open_log(tmp_path / "wall.npy")
    with pytest.raises(MissingInformationError) as there:
        call_in_child(open_log, tmp_path / "wall.npy")
    assert (str(there.value), vars(there.value)) == (str(here.value), vars(here.value))


def test_what_python_prints_as_it_starts_is_ignored(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('Welcome', end='', flush=True)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert call_in_child(abs, -3) == 3


def test_a_crash_and_a_hang_are_errors():
    with pytest.raises(ChildError, match="crashed, with status 9"):
        call_in_child(os._exit, 9)
    child = ChildProcess()
    with pytest.raises(ChildError, match="no answer"):
        child.call(time.sleep, 600, timeout_s=0.3)
    with pytest.raises(ChildError, match="stopped"):
        child.call(abs, 1)


@pytest.mark.parametrize("body", ["pass", "__reduce__ = lambda self: (int, ('no number',))"])
def test_an_answer_that_cannot_be_rebuilt_here_is_an_error_and_leaves_no_thread(tmp_path, monkeypatch, body):
    (tmp_path / "only_there.py").write_text(f"class Thing: {body}")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    earlier = set(threading.enumerate())
    with pytest.raises(ChildError, match="could not be read"):
        ChildProcess().call("only_there:Thing", timeout_s=30)
    for thread in set(threading.enumerate()) - earlier:
        thread.join(10)
        assert not thread.is_alive()


@pytest.fixture
def work(tmp_path, monkeypatch):
    (tmp_path / "endless.py").write_text(
        "import time\n"
        "def work(scratch, progress):\n"
        "    try:\n"
        "        scratch.touch()\n"
        "        progress(0.5)\n"
        "        while True: time.sleep(0.05)\n"
        "    finally:\n"
        "        scratch.unlink()\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    return __import__("endless").work


def test_progress_arrives_and_can_cancel_a_silent_child(work, tmp_path):
    shares = []

    def cancel_on_third_half(share):
        shares.append(share)
        assert share == 0 or (tmp_path / "scratch").exists()
        if shares.count(0.5) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        call_in_child(work, tmp_path / "scratch", progress=cancel_on_third_half)
    assert not (tmp_path / "scratch").exists()


def test_a_child_tidies_up_and_ends_when_its_parent_is_killed(work, tmp_path):
    program = (
        "import os, pathlib, endless, dipline.child as child; "
        "child.call_in_child(endless.work, pathlib.Path('scratch'), progress=lambda share: share and os._exit(7))"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=False).returncode == 7
    deadline = time.monotonic() + 20
    while (tmp_path / "scratch").exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)
