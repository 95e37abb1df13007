"""A command replaces its own earlier output of the same kind, and anything else only with --overwrite."""

import os
import shutil
import time
import tracemalloc
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from outputs.projects import VENDOR_TABLES, run, write_project
from session.making import stored_picks

import dipline
from dipline import resources
from dipline.cli import pick_many
from dipline.errors import DiplineError, MissingInformationError
from dipline.files import check_outputs
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.picker.model_files import model_outputs
from dipline.picks import Status

OLD_OUTPUTS = Path(__file__).resolve().with_name("from-0.2.0")
SURVEY = "MD (m),Inclination,Azimuth\n0,0,0\n2000,10,45\n"
GATE = """
[tolerance]
depth = "5cm"
dip = 3
azimuth = 15
[require]
f1 = 0.01
[[well]]
log = "log.las"
reference = "log.picks.csv"
"""
SIMULATE = "simulate --length 0.6m --tool lwd --seed 3 -o"
# Each command with a file that it writes.
WRITERS = {
    "pick log.las -o out.csv": "out.csv",
    "pick log.las -o out.xlsx": "out.xlsx",
    "pick log.las -o .": "log.predictions.csv",
    "export a.dipline -o out.csv": "out.csv",
    "export a.dipline -o out.xlsx": "out.xlsx",
    "export a.dipline -o out.csv --marks": "out.csv",
    "export a.dipline -o out.xlsx --layout geolog": "out.xlsx",
    **{f"export a.dipline -o {name} --layout {layout}": name for layout, name in VENDOR_TABLES.items()},
    "report a.dipline -o out.pdf --to 101m": "out.pdf",
    f"{SIMULATE} out.las": "out.las",
    f"{SIMULATE} out.LAS": "out.picks.csv",
    "gate gate.toml --junit out.xml": "out.xml",
}


@pytest.fixture(autouse=True)
def _inputs(_in_an_empty_folder, monkeypatch, qapp):
    monkeypatch.setattr(pick_many, "call_in_child", lambda work, *given, progress: work(*given, progress))
    shutil.copy(OLD_OUTPUTS / "well.las", "log.las")
    shutil.copy(OLD_OUTPUTS / "well.picks.csv", "log.picks.csv")
    Path("gate.toml").write_text(GATE)
    write_project("a.dipline")


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def refusal(capsys):
    """Runs a command that must be refused and change no file, and gives its message."""

    def refused(command):
        before = files()
        capsys.readouterr()
        assert run(command) == 2
        assert files() == before
        return capsys.readouterr().err

    return refused


@pytest.mark.parametrize(("command", "name"), WRITERS.items())
def test_anothers_file_needs_the_option_and_our_own_does_not(refusal, command, name):
    Path(name).write_text(SURVEY)
    message = refusal(command)
    assert name in message and "--overwrite" in message
    assert run(f"{command} --overwrite") == 0
    assert Path(name).read_bytes() != SURVEY.encode()
    assert run(command) == 0


@pytest.mark.parametrize(("command", "name"), WRITERS.items())
def test_a_project_is_never_replaced_whatever_it_is_called(refusal, command, name):
    write_project(name)
    assert "The project" in refusal(f"{command} --overwrite")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_never_replaced_through_a_link(refusal, link):
    Path("survey.csv").write_text(SURVEY)
    link("survey.csv", "out.csv")
    assert "one of the inputs" in refusal("pick log.las --survey survey.csv -o out.csv --overwrite")
    link("log.las", "out.xml")
    assert "one of the inputs" in refusal("gate gate.toml --junit out.xml --overwrite")


def test_links_cannot_lead_a_file_astray(refusal):
    Path("out.csv").symlink_to("new.dipline")
    assert "is a link" in refusal("export a.dipline -o out.csv --overwrite")
    Path("out.las").write_text("a log")
    Path("out.picks.csv").symlink_to("out.las")
    assert "links to one file" in refusal(f"{SIMULATE} out.las --overwrite")
    assert "a log" in refusal("pick log.las -o out.picks.csv --overwrite")


@pytest.mark.parametrize("name", ["b.las", "B.LAS", "b.dlis", "b.png", "b.npy"])
def test_csv_never_goes_into_a_file_named_like_a_log(refusal, name):
    assert "ends in .csv" in refusal(f"pick log.las -o {name} --overwrite")
    if name.endswith((".dlis", ".png")):  # under these names, export writes the image
        assert "is for a table" in refusal(f"export a.dipline --marks -o {name} --overwrite")
    else:
        for command in ("export a.dipline", "export a.dipline --marks"):
            assert "ends in .csv" in refusal(f"{command} -o {name} --overwrite")


def test_no_kind_of_table_replaces_another(refusal):
    commands = [
        "pick log.las -o x.picks.csv",
        f"{SIMULATE} x.las",
        "export a.dipline -o x.picks.csv",
        "export a.dipline -o x.picks.csv --marks",
    ]
    for first in commands:
        assert run(f"{first} --overwrite") == 0
        for second in set(commands) - {first}:
            assert "--overwrite" in refusal(second), (first, second)


def test_an_export_replaces_one_in_another_layout(refusal):
    for layout in ("dipline", "techlog", "wellcad", "geolog", "dipline"):
        assert run(f"export a.dipline -o out.csv --layout {layout}") == 0
        assert "--overwrite" in refusal("pick log.las -o out.csv")


def test_an_export_of_proposals_alone_is_still_an_export(refusal):
    assert run("pick log.las -o b.dipline") == 0
    assert run("export b.dipline --include-proposed -o out.csv") == 0
    assert "--overwrite" in refusal("pick log.las -o out.csv")
    assert run("export a.dipline -o out.csv") == 0


def test_one_refused_table_stops_a_whole_folder_before_the_model_is_loaded(refusal, monkeypatch):
    monkeypatch.delattr("dipline.cli.pick.load_model")
    shutil.copy("log.las", "other.las")
    Path("other.predictions.csv").write_text(SURVEY)
    assert "other.predictions.csv" in refusal("pick log.las other.las -o .")


@pytest.mark.parametrize("layout", ["dipline", "techlog", "wellcad", "geolog"])
def test_a_table_that_the_user_has_worked_on_is_theirs(refusal, layout):
    command = f"export a.dipline -o out.csv --layout {layout}"
    assert run(command) == 0
    ours = Path("out.csv").read_text()
    with_a_column = "".join(f"{line},Notes\n" for line in ours.splitlines())
    saved_by_a_spreadsheet = ours.replace(".000000", "")
    for text in (with_a_column, saved_by_a_spreadsheet, f"{ours}checked against core\n"):
        Path("out.csv").write_text(text)
        assert "--overwrite" in refusal(command)


@pytest.mark.parametrize(
    "change",
    [
        lambda book: book.create_sheet("Plots"),
        lambda book: book.active.cell(2, 50, "a remark"),
        lambda book: setattr(book.properties, "lastModifiedBy", "A geologist"),
    ],
)
def test_a_workbook_that_the_user_has_worked_on_is_theirs(refusal, change):
    assert run("export a.dipline -o out.xlsx") == 0
    book = openpyxl.load_workbook("out.xlsx")
    change(book)
    book.save("out.xlsx")
    assert "--overwrite" in refusal("export a.dipline -o out.xlsx")


def test_a_log_or_report_that_has_been_added_to_is_theirs(refusal):
    Path("out.las").write_text(Path("log.las").read_text().replace("~Parameter", "VSH.v/v : Shale\n~Parameter"))
    assert "--overwrite" in refusal(f"{SIMULATE} out.las")
    assert run("report a.dipline -o out.pdf --to 101m") == 0
    with Path("out.pdf").open("ab") as pdf:
        pdf.write(b"xref\n0 0\ntrailer\n<< /Size 40 /Prev 1234 >>\nstartxref\n5678\n%%EOF\n")
    assert "--overwrite" in refusal("report a.dipline -o out.pdf")


@pytest.mark.parametrize(
    ("layout", "name"),
    [
        ("techlog", "lwd/48_19a-C2_picks.csv"),
        ("wellcad", "picks/wellcad-sinusoids.csv"),
        ("geolog", "picks/geolog-sinusoids.csv"),
    ],
)
def test_a_real_table_in_the_same_layout_is_not_ours(refusal, data, layout, name):
    shutil.copy(data / name, "out.csv")
    assert "--overwrite" in refusal(f"export a.dipline -o out.csv --layout {layout}")


@pytest.mark.parametrize("layout", ["dipline", *VENDOR_TABLES])
def test_a_table_with_every_optional_column_is_recognised(layout):
    survey = Survey(np.array([0.0, 100]), np.array([5.0, 5]), np.array([0.0, 0]))
    write_project("b.dipline", Orientation("north", survey=survey), classes={"zone é": "fracture", "x": ""}, well="A")
    geometry = dipline.project.read_project(Path("b.dipline")).picked_image.frame
    picks = stored_picks(Path("b.dipline")).changed(
        arcs=((10.0, 20.0), (40.0, 90.0)),
        note="a\nnote",
        aperture_mm=1.0,
        status=[Status.MANUAL, Status.PROPOSED],
        unstated_dip_deg=1.0,
    )
    for depth_unit in ("ft", "m", "ft"):
        dipline.write_picks(picks, "out.txt", geometry, layout=layout, depth_unit=depth_unit, well="A")


OLD_WRITERS = {
    "predictions.csv": "pick log.las -o {}",
    "interpretation.csv": "export a.dipline -o {}",
    "marks.csv": "export a.dipline --marks -o {}",
    "techlog.csv": "export a.dipline --layout techlog -o {}",
    "geolog.xlsx": "export a.dipline --layout geolog -o {}",
    "dips.las": "export a.dipline --layout las -o {}",
    "well.las": SIMULATE + " {}",
}


@pytest.mark.parametrize("name", OLD_WRITERS)
def test_an_output_of_the_last_release_is_replaced_by_its_own_command_alone(refusal, name):
    shutil.copytree(OLD_OUTPUTS, ".", dirs_exist_ok=True)
    exports = {"interpretation.csv", "techlog.csv", "geolog.xlsx", "dips.las"}
    for other in OLD_WRITERS.keys() - (exports if name in exports else {name}):
        refusal(OLD_WRITERS[name].format(other))
    refusal(OLD_WRITERS[name].format("well.picks.csv"))
    assert run(OLD_WRITERS[name].format(name)) == 0


def test_an_older_table_that_could_be_anothers_is_kept(refusal):
    shutil.copytree(OLD_OUTPUTS, ".", dirs_exist_ok=True)
    assert "--overwrite" in refusal("export a.dipline --layout wellcad -o wellcad.csv")
    shutil.copy("well.picks.csv", "alone.picks.csv")
    assert "--overwrite" in refusal(f"{SIMULATE} alone.las")
    shutil.copy("interpretation.csv", "well.picks.csv")
    assert "well.picks.csv" in refusal(f"{SIMULATE} well.las")


@pytest.mark.parametrize("start", [b"", b"PK\3\4", b"~Version\n", b"%PDF-1.4\n", b'depth_m,"'])
def test_a_huge_binary_file_is_refused_quickly_and_in_little_memory(capsys, start):
    commands = {command: name for command, name in WRITERS.items() if not command.startswith("report")}
    for name in set(commands.values()):
        with Path(name).open("wb") as file:
            file.write(start + np.random.default_rng(0).bytes(10_000))
            file.truncate(2**28)  # sparse, where the system allows
    assert all(run(command) == 2 for command in commands)
    tracemalloc.start()
    began_s = time.process_time()
    assert all(run(command) == 2 for command in commands)
    took_s, (_, peak_bytes) = time.process_time() - began_s, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert took_s < 10 and peak_bytes < 100e6
    assert capsys.readouterr().err.count("--overwrite") == 2 * len(commands)


def test_python_follows_the_same_rule():
    predictions = dipline.pick(dipline.open_log("log.las"))
    interpretation = predictions.changed(status=Status.ACCEPTED)
    for layout in ("dipline", "techlog"):
        for _ in range(2):
            dipline.write_picks(interpretation, layout, layout=layout)
        with pytest.raises(MissingInformationError, match="`overwrite=True`"):
            dipline.write_picks(predictions, layout, layout=layout)
        for overwrite in (True, False):
            dipline.write_picks(predictions, layout, layout=layout, overwrite=overwrite)
        assert set(dipline.read_picks(layout).status) == {Status.PROPOSED}
    with pytest.raises(DiplineError, match="The project"):
        dipline.write_picks(predictions, "a.dipline", overwrite=True)


def test_a_models_files_are_known_each_by_its_own_kind():
    shutil.copy(resources.MODEL, "m.onnx")
    shutil.copy(resources.MODEL.with_name("picker-weights.npz"), "m-weights.npz")
    outputs = model_outputs(Path("m.onnx"))
    check_outputs(outputs, overwrite=False)
    shutil.move("m-weights.npz", "m-checkpoint.npz")
    np.savez("m-weights.npz", image=np.zeros(3))
    Path("m.onnx").write_bytes(resources.MODEL.read_bytes()[:100_000])
    Path("m-card.md").write_text("# Model card: my own notes\n")
    with pytest.raises(MissingInformationError) as refused:
        check_outputs(outputs, overwrite=False)
    assert all(str(path) in refused.value.problem for path in outputs)
