"""Steps in the commands."""

import json

import numpy as np
import pytest
from processing.made_images import picture_project, rock

import dipline
from dipline.cli import main
from dipline.processing.registry import STEPS
from dipline.processing.step_text import parse_step, step_text

GEOMETRY = ["--top", "10m", "--step", "5mm", "--diameter", "0.1m"]


@pytest.fixture
def project(tmp_path):
    document, _ = picture_project(tmp_path, rock(rows=300) + 30 * (np.arange(90) % 2))
    document.close()
    return str(document.path)


def test_a_chain_is_changed_listed_and_exported(project, tmp_path, capsys):
    assert main(["process", project, "--add", "repair", "--add", "remove-stripes:window=3ft"]) == 0
    assert main(["process", project, "--remove", "1", "--add", "crop:top-rows=20"]) == 0
    capsys.readouterr()
    assert main(["process", project]) == 0
    assert capsys.readouterr().out == "wall\n  1. remove-stripes:window=0.9144m\n  2. crop:top-rows=20\n"
    out = str(tmp_path / "out.las")
    assert main(["export", project, "--image", "WALL", "--process", "crop:bottom-rows=30", "-o", out]) == 0
    (image,), back = dipline.open_project(project).images, dipline.open_log(out)
    np.testing.assert_array_equal(back.values, image.open().values[:-30])
    assert back.geometry.top_m == pytest.approx(10.1)
    assert len(image.steps) == 2
    dipline.set_steps(project, [])
    assert dipline.open_project(project).images[0].open().values.shape == (300, 90)


def test_pick_and_info_see_the_processed_image(project, tmp_path, capsys):
    log, steps = str(tmp_path / "wall.png"), ["--process", "remove-stripes", "--process", "crop:top-rows=100"]
    assert main(["info", log, *GEOMETRY, *steps, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["processed"]["top_m"] == pytest.approx(10.5)
    for name in ("new.dipline", "picks.csv"):
        assert main(["pick", log, *GEOMETRY, *steps, "-o", str(tmp_path / name)]) == 0
    made = dipline.open_project(tmp_path / "new.dipline")
    assert [step.name for step in made.images[0].steps] == ["remove-stripes", "crop"]
    assert made.proposals.depth_m.min() > 10.45
    np.testing.assert_allclose(made.proposals.depth_m, dipline.read_picks(tmp_path / "picks.csv").depth_m, atol=1e-3)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("sharpen", "no step named 'sharpen'"),
        ("remove-stripes:width=2m", "It takes window"),
        ("remove-stripes:window=2", "not a length"),
        ("remove-stripes:window=2mm", "remove-stripes:window=… is 0.002 m"),
        ("radius:fluid-speed-m-s=1,480", "thousands"),
        ("radius", "radius:probe-radius=…"),
        ("caliper:travel-time=TT", "no image named 'TT'"),
    ],
)
def test_a_bad_step_is_refused_in_the_words_of_the_command_and_changes_nothing(project, capsys, step, message):
    assert main(["process", project, "--add", "repair", "--add", step]) == 2
    assert message in capsys.readouterr().err
    assert dipline.open_project(project).images[0].steps == ()


@pytest.mark.parametrize(
    "text",
    [
        "match-depths:ties=-1m:-0.9m+100m:100.25m",
        "splice:run=run 2, repeat,side=below,keep-levels=yes",
        "caliper:time-unit=0.1us,probe-radius=0m,travel-time=TT",
    ],
)
def test_a_step_is_written_as_it_is_read(text):
    assert step_text(parse_step(text)) == text


def test_the_help_lists_every_step(capsys):
    with pytest.raises(SystemExit):
        main(["process", "--help"])
    listed = capsys.readouterr().out
    assert all(f"  {name}: " in listed for name in STEPS)
