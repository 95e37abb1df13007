import json

import numpy as np
import pytest
from picker.models import saved, tiny_model
from picker.planes import TOP_M, draw, geometry_of
from PIL import Image

from dipline import read_picks
from dipline.cli import main, pick_many
from dipline.project import read_project
from dipline.well import PlacedProject

GEOMETRY = ["--top", "1000m", "--step", "2.54mm", "--diameter", "8.5in"]


def picture(path, dip_deg=50):
    values = draw(geometry_of(1), TOP_M + 0.5, dip_deg, 130, "dark line")
    values += np.random.default_rng(0).normal(0, 0.1, values.shape)
    path.parent.mkdir(exist_ok=True)
    Image.fromarray((180 + 100 * values).clip(0, 255).astype(np.uint8)).save(path)
    return str(path)


def test_one_log_gives_one_table_and_names_the_device(tmp_path, capsys):
    out = tmp_path / "out.csv"
    assert main(["pick", picture(tmp_path / "a.png"), "-o", str(out), "--device", "cpu", *GEOMETRY]) == 0
    picks = read_picks(out)
    assert picks.depth_m == pytest.approx([TOP_M + 0.5], abs=0.002)
    assert picks.apparent_dip_deg == pytest.approx([50], abs=0.3)
    said = capsys.readouterr()
    assert said.out == ""
    assert "on CPU" in said.err


def test_several_logs_go_to_a_folder_past_a_bad_one_without_replacing_each_other(tmp_path, capsys):
    (tmp_path / "bad.png").write_text("not a picture")
    first, second = picture(tmp_path / "one" / "run.png", 30), picture(tmp_path / "two" / "RUN.png", 60)
    assert main(["pick", first, str(tmp_path / "bad.png"), second, "-o", str(tmp_path / "out"), *GEOMETRY]) == 2
    assert "2 picked, 0 already done, 1 failed" in capsys.readouterr().err
    dips = {path.name: read_picks(path).apparent_dip_deg.round().tolist() for path in tmp_path.glob("out/*.csv")}
    assert dips == {"one-run.png.predictions.csv": [30], "two-RUN.png.predictions.csv": [60]}


def test_a_project_keeps_the_weaker_predictions_and_is_never_replaced(tmp_path, capsys):
    out = tmp_path / "a.dipline"
    words = ["pick", picture(tmp_path / "a.png"), "-o", str(out), "--to", "1000.9m", *GEOMETRY]
    assert main([*words, "--threshold", "0.99"]) == 0
    assert ": 0 picks" in capsys.readouterr().err
    contents = read_project(out)
    (run,) = contents.runs
    assert (run.threshold, run.model_name, len(contents.interpretation.picks)) == (0.99, "Dipline picker 2.0", 0)
    assert PlacedProject(contents).proposals.covered_m.tolist() == [[1000, 1000.9]]
    assert PlacedProject(contents).proposals.all_predictions.apparent_dip_deg == pytest.approx([50], abs=0.3)
    assert next(iter(contents.record.paths.values()))[0] == "a.png"
    before = out.read_bytes()
    assert main(words) == 2
    assert "already exists" in capsys.readouterr().err
    assert out.read_bytes() == before


def test_a_table_is_kept_only_while_everything_that_made_it_is_the_same(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(pick_many, "call_in_child", lambda work, *given, progress: work(*given, progress))
    log, table = tmp_path / "a.png", tmp_path / "out" / "a.predictions.csv"
    table.parent.mkdir()
    model, survey = saved(tiny_model(), tmp_path), tmp_path / "survey.csv"
    survey.write_text("MD (m),INC,AZI\n0,0,0\n2000,10,50\n")
    words = ["pick", picture(log), "-o", str(table.parent), "--model", str(model), *GEOMETRY]

    def is_picked_once():
        said = []
        for _ in range(2):
            assert main(words) == 0
            said.append(capsys.readouterr().err.splitlines()[-1].split(": ")[1])
        return said == ["1 picked, 0 already done.", "0 picked, 1 already done."]

    assert is_picked_once()
    for change in (
        lambda: picture(log, 20),
        lambda: saved(tiny_model(curves=[[[30, 2, 1]]]), tmp_path),
        lambda: words.extend(["--threshold", "0.3"]),
        lambda: words.extend(["--from", "1000.2m"]),
        lambda: words.extend(["--to", "1000.8m"]),
        lambda: words.extend(["--diameter", "6in"]),
        lambda: words.extend(["--survey", str(survey), "--oriented-to", "high-side"]),
        lambda: survey.write_text("MD (m),INC,AZI\n0,0,0\n2000,10,60\n"),
        lambda: table.write_bytes(table.read_bytes() + b"\r\n"),
        table.unlink,
    ):
        change()
        assert is_picked_once()
    log.unlink()
    assert main(words) == 2
    assert "left from an earlier run" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-o", "a.png", *GEOMETRY], "one of the inputs"),
        (["-o", "out.csv", *GEOMETRY[:4]], "--diameter"),
        (["-o", "out.csv", "--threshold", "50", *GEOMETRY], "threshold"),
        (["-o", "out.csv", "--from", "10m", "--to", "20m", *GEOMETRY], "outside the log"),
        (["-o", "out.csv", "--model", "a.png", *GEOMETRY], "not a model"),
        (["a.png", "-o", "out.csv", *GEOMETRY], "need a folder"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    picture(tmp_path / "a.png")
    before = (tmp_path / "a.png").read_bytes()
    assert main(["pick", "a.png", *words]) == 2
    assert cause in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a.png": before}


def test_the_real_well_keeps_its_score(data, tmp_path, capsys):
    out, well = str(tmp_path / "c2.csv"), str(data / "lwd" / "48_19a-C2")
    geometry = ["--diameter", "8.5in", "--investigation", "0.5in", "--oriented-to", "high-side"]
    assert main(["pick", f"{well}_image.csv", *geometry, "-o", out]) == 0
    assert main(["score", out, f"{well}_picks.csv", "--from", "13380ft", "--to", "13428ft", "--json"]) == 0
    joint = json.loads(capsys.readouterr().out)["rules"][-1]
    assert (joint["depth_m"], joint["dip_deg"], joint["azimuth_deg"]) == (0.05, 3, 15)
    assert joint["f1"] >= 0.34
