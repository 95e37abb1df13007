"""A project has one score, whatever the order in which its picks were made."""

import json

import numpy as np
import pytest
from session.making import GEOMETRY, new_session, predictions, run_model, shown, trace

import dipline
from dipline.cli import main
from dipline.evaluation import Comparison, what_counts
from dipline.evaluation.live import STARTING_TOLERANCE, Scorer
from dipline.geometry import intervals
from dipline.picks import Status
from dipline.scoring import Counts
from dipline.session import blind
from dipline.session.review import Review


@pytest.fixture
def session(tmp_path):
    session = new_session(tmp_path / "well.dipline")
    yield session
    session.document.close()


def in_panel(session, comparison, while_reviewing=False):
    scored = what_counts(session.placed, comparison, session.reference, while_reviewing=while_reviewing)
    return Scorer().score(scored, STARTING_TOLERANCE).counts[STARTING_TOLERANCE]


def test_predictions_near_thinned_beds_are_excused_by_the_panel_and_the_command_alike(session, tmp_path, capsys):
    review = Review(session)
    blind.reserve(session, intervals.union([102, 104]))
    for depth_m in (102.2, 102.5, 102.8):
        review.add(trace(depth_m))
    assert review.thin(102, 104, 1.0) == 2
    kept = session.rows.interpreted
    depths_m = session.rows.depth_m + np.where(kept, 0, 0.04)
    run_model(session, depths_m)
    blind.finish(session, np.array([102.0, 104.0]))
    assert in_panel(session, Comparison.BLIND) == Counts(1, 0, 0)
    dipline.write_picks(predictions(depths_m), tmp_path / "model.csv", GEOMETRY)
    assert session.document.autosave.wait()
    assert main(["score", str(tmp_path / "model.csv"), str(session.document.path), "--blind", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rules"][2]["f1"] == 1


def test_an_adopted_reference_is_not_scored_against_itself(session, tmp_path, capsys):
    theirs, review = predictions([101, 102, 103, 106, 107]).changed(status=Status.MANUAL), Review(session)
    session.add_reference("theirs.csv", theirs)
    review.adopt_reference(100, 105)
    assert len(session.placed.interpreted) == 3
    assert in_panel(session, Comparison.ME_REFERENCE).f1 is None
    dipline.write_picks(theirs, tmp_path / "theirs.csv", GEOMETRY)
    assert session.document.autosave.wait()
    assert main(["score", str(session.document.path), str(tmp_path / "theirs.csv")]) == 2
    assert "adopted from a reference" in capsys.readouterr().err
    review.add(trace(106))
    review.mark_interval(105, 110, "reviewed")
    assert in_panel(session, Comparison.ME_REFERENCE) == Counts(1, 0, 1)


@pytest.mark.parametrize("drawn_first", [True, False])
def test_six_planes_are_six_hits_and_six_picks_in_either_order(session, drawn_first):
    review, depths_m = Review(session), np.arange(101.0, 107.0)

    def draw():
        for depth_m in depths_m:
            review.add(trace(depth_m + 0.004))

    for step in (draw, lambda: run_model(session, depths_m))[:: 1 if drawn_first else -1]:
        step()
    assert in_panel(session, Comparison.ASSISTED, while_reviewing=True) == Counts(6, 0, 0)
    review.mark_interval(100, 110, "reviewed", "accept")
    assert [status for _, status in shown(session)] == ["manual"] * 6
    assert in_panel(session, Comparison.ASSISTED) == Counts(6, 0, 0)


def test_a_pick_knows_how_it_came_to_be(session):
    review = Review(session)
    run_model(session, [101, 102, 103, 104, 105])
    review.judge("accept", session.rows[:1])
    review.judge("accept", session.rows[1:3])
    review.reshape(session.rows[2:3], trace(103.1)[None])
    review.judge("reject", session.rows[3:4])
    review.mark_interval(104.5, 105.5, "reviewed", "accept")
    review.add(trace(106))
    session.add_reference("theirs.csv", predictions([108]))
    review.adopt_reference(107, 109)
    assert [pick.origin.label for pick in session.rows] == [
        "accepted singly",
        "accepted in bulk",
        "corrected",
        "predicted",
        "accepted in bulk",
        "drawn",
        "adopted",
    ]
