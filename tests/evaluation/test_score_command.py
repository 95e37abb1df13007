"""`dipline score` where one side is a project: what is left out, and what it says about that."""

import json
from dataclasses import astuple, replace

import numpy as np
import pytest
from session.making import GEOMETRY, new_session, project_with, trace

from dipline.cli import main
from dipline.evaluation import Comparison, what_counts
from dipline.formats.tables import read_picks
from dipline.geometry import intervals
from dipline.geometry.orientation import Orientation
from dipline.geometry.sinusoid import to_traces
from dipline.geometry.survey import Survey
from dipline.picks import Picks
from dipline.project import create_project
from dipline.scoring import DEFAULT_RULES
from dipline.session import blind
from dipline.session.review import Review


@pytest.fixture
def score(tmp_path, monkeypatch, capsys):
    """The counts under the last rule, or None if the command refuses, and what it says on standard error."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text("depth_m,apparent_dip_deg,apparent_azimuth_deg\n103,40,0\n105,40,0\n")

    def run(*words):
        status = main(["score", *words, "--json"])
        output, errors = capsys.readouterr()
        if status:
            return None, errors
        rule = json.loads(output)["rules"][-1]
        return (rule["tp"], rule["fp"], rule["fn"]), errors

    return run


def planes(depth_m, azimuth_deg=0.0):
    return Picks.of(depth_m, apparent_dip_deg=40.0, apparent_azimuth_deg=azimuth_deg, class_name="bedding")


def test_each_end_of_a_range_replaces_that_end_of_the_table(score, tmp_path):
    create_project(
        tmp_path / "a.dipline", project_with(GEOMETRY, planes([101, 103, 105, 107, 108]), reviewed_m=[100, 110])
    )
    words = "a.dipline", "table.csv", "--depth", "5cm"
    counts, errors = score(*words)
    assert counts == (2, 0, 0)
    assert "Left out 7.90 m of reviewed depths" in errors and "--from and --to" in errors
    assert score(*words, "--from", "100m")[0] == (2, 1, 0)
    assert score(*words, "--to", "107.5m")[0] == (2, 1, 0)
    assert score(*words, "--from", "100m", "--to", "110m")[0] == (2, 3, 0)


def test_alpha_and_beta_are_turned_to_an_image_that_counts_from_north(score, tmp_path):
    """In a hole that heads east, high side lies 90° clockwise of north, so beta 0 from the top is azimuth 90."""
    survey = Survey(np.array([0.0, 200.0]), np.array([30.0, 30.0]), np.array([90.0, 90.0]))
    geometry = replace(GEOMETRY, orientation=Orientation(oriented_to="north", north_rule="projected", survey=survey))
    create_project(tmp_path / "a.dipline", project_with(geometry, planes([103], 90.0), reviewed_m=[100, 110]))
    (tmp_path / "core.csv").write_text("depth_m,alpha,beta\n103,50,0\n")
    assert score("a.dipline", "core.csv", "--beta-from", "top")[0] == (1, 0, 0)
    assert score("core.csv", "a.dipline", "--beta-from", "top")[0] == (1, 0, 0)


def test_true_dips_are_judged_as_the_window_judges_them(score, tmp_path):
    """A hole leans 40° north. A bed that is nearly level may dip any way, but on the image its azimuth is steady."""
    survey = Survey(np.array([0.0, 200.0]), np.array([40.0, 40.0]), np.zeros(2))
    geometry = replace(GEOMETRY, orientation=Orientation(oriented_to="high-side", survey=survey))
    session = new_session(tmp_path / "a.dipline", geometry)
    Review(session).add(to_traces(103.0, 39.0, 0.0, 0.2))
    Review(session).mark_interval(100, 110, "reviewed")
    (tmp_path / "true.csv").write_text("depth_m,true_dip_deg,true_azimuth_deg\n103,1,0\n")
    session.add_reference("true.csv", read_picks(tmp_path / "true.csv"))
    session.document.close()
    assert session.rows[0].true_azimuth_deg == pytest.approx(180)
    in_window = what_counts(session.placed, Comparison.ME_REFERENCE, session.reference).metrics(DEFAULT_RULES[-1])
    assert (
        score("a.dipline", "true.csv")[0] == score("true.csv", "a.dipline")[0] == astuple(in_window.counts) == (1, 0, 0)
    )


def test_blind_intervals_are_scored_only_when_asked_for_and_finished(score, tmp_path):
    session = new_session(tmp_path / "a.dipline")
    blind.reserve(session, intervals.union([102, 104], [106, 107]))
    Review(session).add(trace(103.0))
    blind.finish(session, np.array([102.0, 104.0]))
    Review(session).mark_interval(102, 104, "reviewed")
    session.document.close()
    counts, errors = score("table.csv", "a.dipline", "--depth", "5cm", "--blind")
    assert (counts, errors.splitlines()[0]) == ((1, 0, 0), "Left out 1.00 m of blind intervals that are not finished.")
    counts, errors = score("table.csv", "a.dipline", "--depth", "5cm")
    assert counts is None
    assert "no reviewed depths outside its blind intervals" in errors and "--blind scores" in errors
    assert "Give the table first" in score("a.dipline", "table.csv", "--blind")[1]


def test_a_pick_on_the_edge_between_two_blind_intervals_counts_once(tmp_path):
    session = new_session(tmp_path / "a.dipline")
    blind.reserve(session, intervals.union([102, 104]))
    Review(session).add(trace(103.0))
    for span_m in ([102.0, 103.0], [103.0, 104.0]):
        blind.finish(session, np.array(span_m))
    session.document.close()
    assert what_counts(session.placed, Comparison.BLIND, candidates=Picks.of()).truth.picks.depth_m.tolist() == [103]
