import csv
import json
from dataclasses import replace

import pytest
from breakouts.pictures import OPTIONS, ZONES_M, write_picture

import dipline
from dipline.cli import main
from dipline.evaluation.wall_features import reference_features, score_detector
from dipline.geometry import intervals
from dipline.picks import Status, WallFeature
from dipline.project import ProjectFile
from dipline.session import blind, feature_review
from dipline.session.document import Document
from dipline.session.review import Review
from dipline.session.session import Session


@pytest.fixture
def pick(tmp_path):
    picture = write_picture(tmp_path / "wall.png")
    return lambda name, *more: main(["pick", str(picture), "--breakouts", "-o", str(tmp_path / name), *OPTIONS, *more])


@pytest.fixture
def open_session(pick, tmp_path):
    """Opens a project of proposals, after closing it if it is open."""
    assert pick("well.dipline") == 0
    sessions = []

    def reopen():
        if sessions:
            sessions.pop().document.close()
        sessions.append(Session(Document(ProjectFile(tmp_path / "well.dipline"))))
        return sessions[-1]

    yield reopen
    sessions.pop().document.close()


def statuses(session):
    return [feature.status.label for feature in session.feature_rows]


def judge_pair(session, verdict, number):
    feature_review.judge_features(session, verdict, feature_review.zone_of(session, session.feature_rows[2 * number]))


def test_a_table_of_proposals_is_written_and_scored(pick, tmp_path, capsys):
    assert pick("ours.csv") == 0
    assert pick("ours.csv", "--to", "102.5m") == 0
    rows = list(csv.DictReader((tmp_path / "ours.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["top_m"]) for row in rows] == pytest.approx([100.5, 100.5, 102, 102], abs=0.02)
    assert [float(row["azimuth_deg"]) for row in rows] == pytest.approx([100, 280] * 2, abs=2)
    assert all(0.5 <= float(row["confidence"]) <= 1 and row["status"] == "proposed" for row in rows)
    truth = [WallFeature("breakout", *zone_m, at_deg, 40) for zone_m in ZONES_M for at_deg in (100, 280)]
    dipline.write_wall_features(truth, tmp_path / "truth.csv")
    assert main(["score", "--breakouts", "--json", str(tmp_path / "ours.csv"), str(tmp_path / "truth.csv")]) == 0
    score = json.loads(capsys.readouterr().out)["kinds"]["breakout"]
    assert (score["precision"], score["recall"]) == pytest.approx((1, 0.9 / 1.5), abs=0.03)
    assert pick("truth.csv") != 0
    assert dipline.read_wall_features(tmp_path / "truth.csv") == tuple(truth)


def test_verdicts_survive_reopening_undo_and_redo(open_session, tmp_path):
    session = open_session()
    predicted = session.feature_proposals.current
    assert session.wall_features == ()
    judge_pair(session, "accept", 0)
    judge_pair(session, "reject", 1)
    Review(session).change_feature(replace(session.feature_rows[4], width_deg=25, tilt_deg=2))
    judged = ["accepted", "accepted", "rejected", "rejected", "edited", "proposed"]
    session = open_session()
    assert statuses(session) == judged
    assert (session.wall_features[2].width_deg, session.wall_features[2].tilt_deg) == (25, 2)
    assert session.feature_proposals.current == predicted
    assert main(["export", str(tmp_path / "well.dipline"), "--marks", "-o", str(tmp_path / "marks.csv")]) == 0
    assert [each.tilt_deg for each in dipline.read_wall_features(tmp_path / "marks.csv")] == [0, 0, 2]
    opened = dipline.open_project(tmp_path / "well.dipline")
    assert (len(opened.wall_features), len(opened.wall_feature_proposals)) == (3, 1)
    # The third zone still waits. Of the other two, the first was right.
    score = score_detector(session.placed, against_table=False).breakouts
    assert (score.precision, score.recall) == pytest.approx((0.5 / 0.9, 1), abs=0.02)
    while session.undo():
        pass
    session = open_session()
    assert statuses(session) == ["proposed"] * 6
    while session.redo():
        pass
    assert statuses(session) == judged


def test_no_verdict_is_asked_for_twice(open_session):
    session = open_session()
    judge_pair(session, "reject", 0)
    Review(session).add_features([WallFeature("breakout", 102.0, 102.4, 105, 40)])
    again = session.feature_proposals.current
    feature_review.add_feature_run(session, session.image, 0.5, session.geometry.logged_m, again)
    waiting = [(round(each.top_m), round(each.azimuth_deg, -1)) for each in session.feature_proposals.waiting]
    assert waiting == [(102, 280), (103, 100), (103, 280)]
    session.select(feature=session.feature_rows[-1])
    Review(session).delete()
    assert session.feature_rows[-1].status == Status.REJECTED


def test_a_blind_interval_hides_proposals_and_the_table(open_session):
    session = open_session()
    table = [WallFeature("breakout", *zone_m, 100, 40) for zone_m in ZONES_M]
    feature_review.use_feature_reference(session, "theirs.csv", table)
    blind.reserve(session, intervals.union([101.5, 102.1]))
    session = open_session()
    assert [round(each.top_m, 1) for each in session.feature_rows] == [100.5, 100.5, 103, 103]
    assert reference_features(session.placed, session.image) == (table[0], table[2])
    score = score_detector(session.placed, against_table=True).breakouts
    assert (score.precision, score.recall, score.reference_m) == pytest.approx((0.5, 1, 1.1), abs=0.03)
    blind.finish(session, session.placed.hidden_m[0])
    assert len(session.feature_rows) == 6
    session.undo()
    assert open_session().interpretation.feature_reference is None
