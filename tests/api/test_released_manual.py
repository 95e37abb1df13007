"""What the manual of 0.2.0 shows a program doing still works, word for word."""

import csv
import json
import re
import shlex
import shutil
import subprocess
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from logs.writers import made_up, write_dlis
from plugins.packages import forgetting, install, python

import dipline
from dipline import resources
from dipline.cli import main
from dipline.plugins.registry import _discover, plugin_folder, plugins

ROOT = Path(__file__).resolve().parents[2]
RELEASE = "d57d493"
NO_HISTORY = "the git history, which holds the released manual, is absent"


@cache
def git(*words):
    """What git prints, or nothing without git or the release's commit."""
    if shutil.which("git") is None:
        return ""
    return subprocess.run(["git", *words], cwd=ROOT, capture_output=True, encoding="utf-8").stdout


def released(path):
    return git("show", f"{RELEASE}:{path}")


def released_files(folder):
    return git("ls-tree", "-r", "--name-only", RELEASE, folder).split()


PAGES = {Path(path).stem: released(path) for path in released_files("docs") if path.endswith(".md")}
pytestmark = pytest.mark.skipif(not PAGES, reason=NO_HISTORY)


def blocks(language, page):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.S)


def commands(page):
    """The page's commands in order, whether fenced or indented."""
    return re.findall(r"(?m)^(?:    )?dipline ([a-z].*)$", PAGES[page])


def run(line):
    words = [
        word
        for typed in shlex.split(line, comments=True)
        for word in (sorted(map(str, Path().glob(typed))) if "*" in typed else [typed])
    ]
    return main(words)


def write_well(name, top_m, length_m=1):
    """A short synthetic log that starts at this depth, and its true picks."""
    assert run(f"simulate -o {name} --length {length_m}m") == 0
    head, _, rows = Path(name).read_text().partition("~A")
    title, *lines = rows.splitlines()
    moved = [f"{float(depth) + top_m - 1500:.5f} {rest}" for depth, rest in (line.split(None, 1) for line in lines)]
    head = re.sub(r"(?m)^( *(?:STRT|STOP) *\.\S* +)(\S+)", lambda at: f"{at[1]}{float(at[2]) + top_m - 1500}", head)
    Path(name).write_text("\n".join([f"{head}~A{title}", *moved, ""]))
    picks = dipline.read_picks(Path(name).with_suffix(".picks.csv"))
    return picks.changed(depth_m=picks.depth_m + top_m - 1500)


def write_reviewed_project(log, name, picks):
    """A project whose whole log was picked blind, as a user does it in the window."""
    from dipline.formats.logs import scan_log
    from dipline.image_log import LogOptions
    from dipline.picks.placing import traces_of
    from dipline.project import create_project
    from dipline.project.starting import new_project
    from dipline.well import FinishedBlind
    from dipline.well.frames import along_traces

    project = new_project(Path(name), scan_log(Path(log)), dipline.open_log(log), LogOptions())
    image = project.picked_image
    drawn = along_traces(picks, traces_of(picks), image).changed(id=10 + np.arange(len(picks)))
    spans = {image.id: image.frame.row_at(image.frame.logged_m)}
    project = replace(
        project,
        interpretation=replace(project.interpretation, picks=drawn, reviewed=spans),
        record=replace(project.record, next_id=1000, blind=spans),
        finished_blind=(FinishedBlind(9, spans, {}, drawn),),
    )
    create_project(Path(name), project)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with forgetting():
        yield tmp_path
    _discover.cache_clear()


def prepare(page):
    """Make the files that a page's commands take as given."""
    if page in ("first-well", "simulation"):
        return
    top_m = {"deliverables": 2100, "picker": 4080, "scoring": 4080}.get(page, 1500)
    truth = write_well("well.las", top_m, 4 if page == "gate" else 1)
    if page in ("deliverables", "projects"):
        write_reviewed_project("well.las", "well.dipline", truth)
    if page == "picker":
        Path("logs").mkdir()
        for name in "ab":
            write_dlis(Path(f"logs/{name}.dlis"), made_up())
    if page == "scoring":
        for name in ("picks.csv", "reference.csv"):
            dipline.write_picks(truth, name)
    if page == "gate":
        Path("wells.toml").write_text(blocks("toml", page)[0])
        shutil.copy("well.las", "a.las")
        shutil.copy("well.picks.csv", "a-picks.csv")
        write_reviewed_project("well.las", "b.dipline", truth)
        for name in ("new.onnx", "old.onnx"):
            shutil.copy(resources.MODEL, name)
    if page == "training":
        shutil.copy("well.las", "C.las")
        shutil.copy(resources.MODEL, "mine.onnx")


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_commands(page, folder, qapp):
    prepare(page)
    (folder / "resources").mkdir()
    for line in commands(page):
        if line.startswith("train"):
            continue  # it takes minutes and needs torch; its options are checked below
        assert run(line) == 0, line


def test_every_option_in_the_manual_is_still_in_some_help(capsys):
    for command in ("", "info", "pick", "score", "export", "report", "gate", "simulate", "train", "doctor"):
        with suppress(SystemExit):
            run(f"{command} --help")
    offered = set(re.findall(r"--[a-z-]+", capsys.readouterr().out))
    # The options on the page of timings are those of the benchmarks.
    text = "\n".join(text for page, text in PAGES.items() if page != "performance")
    spans = re.findall(r"(?m)`((?:dipline |--)[^`]*)`|^ *(dipline .*)", text)
    shown = set(re.findall(r"--[a-z-]+", " ".join(map("".join, spans))))
    assert len(shown) > 30
    assert shown - offered == set()


@pytest.mark.parametrize(
    ("page", "number"), [(page, number) for page in PAGES for number in range(len(blocks("python", page)))]
)
def test_python(page, number, folder, closing_windows):
    code = blocks("python", page)[number]
    if "to_pandas" in code and not find_spec("pandas"):
        pytest.skip("pandas is not installed")
    assert run("simulate -o well.las --length 1m") == 0
    write_dlis(folder / "well.dlis", made_up(name="FMI_DYN"))
    Path("survey.csv").write_text("MD (m),Inclination,Azimuth\n0,0,0\n2000,10,45\n")
    shutil.copy(resources.MODEL, "exported.onnx")
    book = openpyxl.Workbook()
    for row in (["Depth", "Dip", "Azimuth"], [5000, 30, 120]):
        book.active.append(row)
    book.save("dips.xlsx")
    exec(code, {"dipline": dipline, "values": np.random.default_rng(0).random((300, 64))})


def test_the_reader_and_picker_of_the_plugins_page(folder):
    install("\n".join(blocks("python", "plugins")), readers={"npz": "READER"}, pickers={"darkest": "DarkestRow"})
    values = np.random.default_rng(0).uniform(1, 2, (400, 32))
    values[300] = 0
    np.savez("run.npz", image=values, depth_ft=1000 + 0.01 * np.arange(400), bit_in=8.5)
    log = dipline.open_log("run.npz", investigation_m=0)
    (picker,) = (plugin.load()() for plugin in plugins("pickers") if plugin.name == "darkest")
    (block,) = picker.propose(log, lambda: 0.0)
    assert block.picks.depth_m == pytest.approx([1003 * 0.3048])


def test_the_example_plugin(folder, qtbot):
    example = "examples/dipline-geotech"
    for path in released_files(example):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(released(path), encoding="utf-8")
    assert python("-m", "hatchling", "build", "-t", "wheel", "-d", plugin_folder(), cwd=example).returncode == 0
    _discover.cache_clear()
    truth = write_well("well.las", 1500)
    write_reviewed_project("well.las", "well.dipline", truth)
    assert run("export well.dipline -o strikes.csv --layout strike") == 0
    strikes_deg = [float(row[1]) for row in list(csv.reader(Path("strikes.csv").read_text().splitlines()))[1:]]
    assert strikes_deg == pytest.approx((truth.true_azimuth_deg - 90) % 360, abs=0.06)

    from PySide6.QtWidgets import QLabel

    from dipline.ui.opening import OpenRequest
    from dipline.ui.window import MainWindow

    window = MainWindow()
    window.show()
    window.opener.open(OpenRequest(folder / "well.dipline"))

    def shows_rqd():
        return any(label.text().startswith("RQD ") for label in window.findChildren(QLabel))

    qtbot.waitUntil(shows_rqd, timeout=30_000)
    window.grab()
    window.close()
    problems = [plugin.problem for kind in ("tracks", "panels") for plugin in plugins(kind) if plugin.name == "rqd"]
    assert problems == [None, None]


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


def names_in_first_column(page, heading):
    """The names in backticks in the first column of the tables under a heading."""
    section = re.search(rf"(?ms)^#+ {heading}\n(.*?)(?=^## |^### Layouts|\Z)", PAGES[page])[1]
    names = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\| ([^|]*)\|", section))))
    assert names
    return names


def test_the_keys_of_a_score(folder, capsys):
    assert run(f"score '{resources.EXAMPLE_PICKS}' '{resources.EXAMPLE_PICKS}' --json") == 0
    printed = json.loads(capsys.readouterr().out)
    top_level = {"angles", "rules", "offsets", "notes", "sentences"}
    assert names_in_first_column("scoring", "The JSON") | top_level <= keys_in(printed)
    picks = dipline.read_picks(resources.EXAMPLE_PICKS)
    result = dipline.score(picks, picks, dipline.Tolerance(0.05, 3, 15))
    assert (result.angles, len(result.rules), result.as_dict().keys()) == (printed["angles"], 1, printed.keys())


def test_the_keys_of_the_gate(folder, capsys):
    prepare("gate")
    assert run("gate wells.toml --model new.onnx --against old.onnx --json") == 0
    section = re.search(r"(?s)## The JSON\n(.*?)\n## ", PAGES["gate"])[1]
    shown = set(re.findall(r"`(\w+)`", section)) - {"null", "true"}
    assert shown - keys_in(json.loads(capsys.readouterr().out)) == set()


def test_the_columns_of_a_pick_table(folder):
    picks = dipline.Picks.of([10.0], unstated_dip_deg=30, unstated_azimuth_deg=90)
    dipline.write_picks(picks, "picks.csv", depth_unit="ft")
    header = Path("picks.csv").read_text(encoding="utf-8-sig").splitlines()[0].split(",")
    assert names_in_first_column("tables", "Dipline's layout") <= set(header)
    assert header[:3] == ["depth_m", "apparent_dip_deg", "apparent_azimuth_deg"]
