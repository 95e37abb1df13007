import json
from functools import cache

import onnx
import pytest

import dipline
from dipline import resources
from dipline.cli import main
from dipline.formats.tables import write_picks
from dipline.picker import load_model

_load_once = cache(load_model)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """A synthetic well, and what the shipped model picks in it."""
    folder = tmp_path_factory.mktemp("wells")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DIPLINE_HOME", str(folder / "home"))
        main(["simulate", "-o", str(folder / "a.las"), "--length", "4m", "--tool", "lwd", "--seed", "3"])
        main(["pick", str(folder / "a.las"), "-o", str(folder / "picked.csv")])
    return folder


@pytest.fixture
def picked(folder):
    return dipline.read_picks(folder / "picked.csv")


@pytest.fixture
def table(folder, tmp_path):
    def write(picks, name="reference.csv"):
        write_picks(picks, tmp_path / name, dipline.open_log(folder / "a.las").geometry)
        return name

    return write


@pytest.fixture
def model(tmp_path):
    """The shipped model with other metadata."""

    def write(**metadata):
        changed = onnx.load(resources.MODEL)
        said = {entry.key: entry.value for entry in changed.metadata_props}
        onnx.helper.set_model_props(changed, said | {f"dipline.{key}": json.dumps(v) for key, v in metadata.items()})
        onnx.save(changed, tmp_path / "other.onnx")
        return tmp_path / "other.onnx"

    return write


@pytest.fixture
def gate(folder, tmp_path, capsys, monkeypatch):
    """Runs a gate file that lies beside copies of the well, from another folder. Gives status, output and errors."""
    monkeypatch.setattr("dipline.cli.gate.load_model", _load_once)
    for name in ("a.las", "a.picks.csv", "picked.csv"):
        (tmp_path / name).write_bytes((folder / name).read_bytes())

    def run(text, *options):
        (tmp_path / "gate.toml").write_text(text, encoding="utf-8")
        capsys.readouterr()
        status = main(["gate", str(tmp_path / "gate.toml"), *map(str, options)])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in options and out else out, err

    return run
