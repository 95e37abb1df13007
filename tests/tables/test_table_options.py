"""The options for tables work wherever a table is read."""

import json

import numpy as np
import pytest
from PIL import Image

import dipline
from dipline.cli import main
from dipline.errors import DiplineError
from dipline.gate.file import read_gate

SURVEYS = "BHID,Lage,Richtung,Dip\nA,0,10,50\nA,90,10,50\nB,0,118,65\nB,90,118,65\n"
SURVEY_KEYWORDS = {"well": "B", "down_is": "positive", "columns": {"depth": "Lage", "azimuth": "Richtung"}}
SURVEY_OPTIONS = ["--well", "B", "--down-is", "positive", "--columns", "depth=Lage", "--columns", "azimuth=Richtung"]
OURS = "depth_m,apparent_dip_deg,apparent_azimuth_deg\n14.2,35,310\n"
THEIRS = 'Hole,"Lage, m",Alpha,Beta\nA,14.2,55,130\nB,3,4,5\n'


def run(capsys, *words):
    try:
        code = main([str(word) for word in words])
    except SystemExit as stopped:
        code = stopped.code
    return code, *capsys.readouterr()


@pytest.fixture
def picture(tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (40, 32), np.uint8)).save(tmp_path / "hole.png")
    return tmp_path / "hole.png"


def text_image(depth_name):
    names = ",".join(f"AMP[{column}]" for column in range(8))
    return "\n".join([f"{depth_name},{names}", *(f"{50 + row / 100},{row},2,3,4,5,6,7,8" for row in range(6))])


def test_score_gives_each_table_the_options_that_concern_it(saved, capsys):
    command = ["score", saved(OURS, "ours.csv"), saved(THEIRS, "theirs.csv"), "--dip", 1, "--azimuth", 1, "--json"]
    for option, value in {"--columns": "depth=Lage, m", "--well": "A", "--beta-from": "bottom"}.items():
        code, _, message = run(capsys, *command)
        assert code != 0 and option in message and "`" not in message and "enam" not in message
        command += [option, value]
    code, output, _ = run(capsys, *command)
    assert code == 0 and json.loads(output)["rules"][0]["f1"] == 1


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("depth=Lgae", "no column 'Lgae'"),
        ("dpeth=depth_m", "cannot have a 'dpeth' column"),
        ("depth", "not ROLE=NAME"),
        ("depth=a,depth=b", "given twice"),
    ],
)
def test_a_mistake_in_columns_is_refused(saved, capsys, columns, message):
    code, _, said = run(capsys, "score", saved(OURS, "a.csv"), saved(OURS, "b.csv"), "--columns", columns)
    assert code != 0 and message in said


def test_a_survey_on_the_command_line(saved, picture, capsys):
    command = ["info", picture, "--top", "60m", "--step", "2mm", "--diameter", "96mm", "--depth-unit", "m"]
    command += ["--survey", saved(SURVEYS)]
    assert run(capsys, *command)[0] != 0
    code, _, notes = run(capsys, *command, *SURVEY_OPTIONS)
    assert code == 0 and "positive downward" in notes


def test_a_survey_path_in_python(saved, picture):
    geometry = {"top_m": 60, "step_m": 0.002, "diameter_m": 0.096, "depth_unit": "m", "oriented_to": "high-side"}
    log = dipline.open_log(picture, survey=saved(SURVEYS), **geometry, **SURVEY_KEYWORDS)
    true = log.geometry.orientation.to_true(np.array([60.3]), np.array([40.0]), np.array([100.0]))
    assert np.ravel(true) == pytest.approx([49.7, 241.9], abs=0.05)


@pytest.mark.parametrize(("in_image", "in_survey"), [("Lage (m)", "MD (m)"), ("Depth (m)", "Lage (m)")])
def test_columns_may_be_meant_for_the_image_or_for_its_survey(saved, in_image, in_survey):
    image, survey = saved(text_image(in_image), "image.csv"), saved(f"{in_survey},Inc,Azi\n0,25,118\n")
    log = dipline.open_log(image, survey=survey, diameter_m=0.1, columns={"depth": "Lage (m)"})
    assert log.geometry.orientation.survey.inclination_deg.tolist() == [25]
    with pytest.raises(DiplineError, match="Lgae"):
        dipline.open_log(image, survey=survey, diameter_m=0.1, columns={"depth": "Lgae"})


def test_the_keys_of_a_gates_well(saved):
    saved("", "well.las"), saved("", "picks.csv")
    keys = 'beta-from = "top"\nstrike_rule = "left-hand"\ndown-is = "negative"\nmax-dogleg = 50\nangles = "true"'
    gate = saved(f'[tolerance]\ndepth = "5cm"\n[[well]]\nlog = "well.las"\nreference = "picks.csv"\n{keys}', "g.toml")
    assert read_gate(gate).entries[0].table_keywords == {
        "angles": "true",
        "beta_from": "top",
        "strike_rule": "left-hand",
        "down_is": "negative",
        "max_dogleg_deg": 50,
    }
