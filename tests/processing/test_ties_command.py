"""Suggested ties, from the command and from Python."""

import numpy as np
import pytest
from processing.made_wells import Rock, Run

import dipline
from dipline.cli import main
from dipline.errors import DiplineError, MissingInformationError

ROCK = Rock(7)
RUN = Run(ROCK, ties=((100, 100.8), (124, 124.5)), step_m=0.02, columns=16)
DEPTH_M = np.arange(95, 130, 0.05)


@pytest.fixture
def project(tmp_path):
    session = RUN.session(tmp_path)
    Run(ROCK, 104, 120, step_m=0.02, columns=16).add_to(session, tmp_path)
    session.document.close()
    return session.document.path


def write_gamma(path, rock=ROCK):
    """Upward, in feet, with semicolons and decimal commas under a title."""
    rows = [f"{depth_m / 0.3048:.4f};{rock.beds(depth_m):.1f}".replace(".", ",") for depth_m in DEPTH_M[::-1]]
    path.write_text("\n".join(["Open-hole logs", "", "Depth;Gamma (API)", *rows]))
    return str(path)


def assert_matched(project, logged_m=(108, 112, 116)):
    geometry = dipline.open_project(project).images[0].geometry
    logged_m = np.array(logged_m, float)
    np.testing.assert_allclose(geometry.depth_at_source_row((logged_m - 100) / 0.02), RUN.true_m(logged_m), atol=0.03)


def test_ties_from_a_curve_in_another_file_are_listed_and_then_applied(project, tmp_path, capsys):
    command = ["ties", str(project), "--image", "IMG", "--curve", "gr", "--to-curve", "gamma", "--to-file"]
    assert main([*command, write_gamma(tmp_path / "gamma.csv")]) == 2
    assert "--depth-unit" in capsys.readouterr().err
    assert main([*command, write_gamma(tmp_path / "other.csv", Rock(8)), "--depth-unit", "ft", "--apply"]) == 1
    assert "No tie is suggested" in capsys.readouterr().err
    assert main([*command, str(tmp_path / "gamma.csv"), "--depth-unit", "ft"]) == 0
    listed = capsys.readouterr().out
    assert "sure" in listed
    assert dipline.open_project(project).images[0].geometry.top_m == 100
    assert main(["process", str(project), "--image", "IMG", "--add", listed.splitlines()[-1]]) == 0
    assert_matched(project)


def test_ties_from_another_image_replace_those_that_were_there(project):
    dipline.set_steps(project, ["match-depths:ties=110m:113m"], image="IMG")
    assert main(["ties", str(project), "--image", "IMG", "--to-image", "IMG (2)", "--search", "2m", "--apply"]) == 0
    assert_matched(project)


def test_suggestions_serve_as_ties_in_python(project, tmp_path):
    path = write_gamma(tmp_path / "gamma.csv")
    with pytest.raises(MissingInformationError):
        dipline.read_curve(path, "gamma")
    with pytest.raises(DiplineError, match="Its curves are: Gamma"):
        dipline.read_curve(path, "density", depth_unit="ft")
    log = dipline.open_project(project).images[0].open()
    ties = dipline.suggest_ties(log, dipline.read_curve(path, "gamma", depth_unit="ft"))
    dipline.set_steps(project, [dipline.steps.MatchDepths(ties=ties, image_only=True)], image="IMG")
    assert_matched(project, np.linspace(ties[0].from_m, ties[-1].from_m, 5))
    np.testing.assert_array_equal(
        dipline.open_project(project).images[0].open().curves[0].depth_m, log.curves[0].depth_m
    )
