"""The commands under a shell that expands no wildcards, and whose pipes are not UTF-8: any on Windows."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from outputs.projects import run, write_project

from dipline.cli import pick_many

LOG = Path(__file__).resolve().with_name("from-0.2.0") / "well.las"


def redirect(monkeypatch, name, encoding, terminal=False):
    buffer = io.BytesIO()
    buffer.isatty = lambda: terminal
    monkeypatch.setattr(sys, name, io.TextIOWrapper(buffer, encoding=encoding))
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    return buffer


def test_pipes_get_utf_8(monkeypatch):
    out, err = redirect(monkeypatch, "stdout", "cp1252"), redirect(monkeypatch, "stderr", "cp1252")
    shutil.copy(LOG, "Łódź ▸.las")
    assert run("info 'Łódź ▸.las'") == 0
    assert run("info Łomża.las") == 2
    assert "Łódź ▸.las".encode() in out.getvalue()
    assert "Łomża.las".encode() in err.getvalue()


@pytest.mark.parametrize("terminal", [True, False])
def test_a_terminal_or_a_chosen_encoding_is_kept_and_gets_escapes(monkeypatch, terminal):
    out = redirect(monkeypatch, "stdout", "latin-1", terminal)
    if not terminal:
        monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    shutil.copy(LOG, "Łódź.las")
    assert run("info Łódź.las") == 0
    assert b"\\u0141\xf3d\\u017a.las" in out.getvalue()


def test_a_command_runs_with_no_console(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    shutil.copy(LOG, "a.las")
    assert run("info a.las") == 0
    sys.stdout.close()
    sys.stderr.close()


def test_a_reader_that_stops_early_causes_no_complaint(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([sys.executable, "-m", "dipline", "info", LOG], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (130, b"")


def test_wildcards_give_what_a_shell_would(monkeypatch):
    monkeypatch.setattr(pick_many, "call_in_child", lambda work, *given, progress: work(*given, progress))
    Path("logs [1]").mkdir()
    for name in ("a1.las", "a2.las", "b.las", ".a3.las"):
        shutil.copy(LOG, Path("logs [1]", name))
    assert run("pick 'logs [1]/*a?.las' 'logs [1]/a1.las' -o tables") == 0
    assert sorted(path.name for path in Path("tables").glob("*.csv")) == ["a1.predictions.csv", "a2.predictions.csv"]


def test_a_wildcard_for_one_file_must_match_one(capsys):
    assert run("export *.dipline -o out.csv") == 2
    assert "No file matches *.dipline." in capsys.readouterr().err
    write_project("a.dipline")
    assert run("export *.dipline -o out.csv") == 0
    write_project("b.dipline")
    assert run("export *.dipline -o out.csv") == 2
    assert "matches 2 files" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="no name on Windows has a star")
def test_a_name_with_a_star_and_an_output_are_no_patterns():
    write_project("*.dipline")
    write_project("a.dipline")
    Path("kept.csv").write_text("mine")
    assert run("export *.dipline -o *.csv --overwrite") == 0
    assert Path("kept.csv").read_text() == "mine"
