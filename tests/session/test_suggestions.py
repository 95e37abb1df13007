from dataclasses import replace

import numpy as np
import pytest
from session.making import GEOMETRY, at, new_session, open_session, trace
from session.striped import DEPTHS_M, IS_DARK, propose, striped_log

from dipline.picks.classes import PickClass
from dipline.session import blind
from dipline.session.review import Review
from dipline.session.suggestions import ReviewSnapshot, Suggester
from dipline.suggestions.evidence import IMAGE_COLUMNS, image_evidence

VEIN = PickClass("vein", "fracture", "#ffffff")
JUDGED = 30


@pytest.fixture(scope="module")
def log():
    return striped_log()


@pytest.fixture
def session(tmp_path):
    session = new_session(tmp_path / "well.dipline")
    yield session
    session.document.close()


def judge(session, count=JUDGED):
    """Reject dark lines, and call bright ones veins."""
    review = Review(session)
    for depth_m, is_dark in zip(DEPTHS_M[:count], IS_DARK, strict=False):
        session.select(at(session, depth_m).id)
        if is_dark:
            review.judge("reject", session.selection)
        else:
            review.reclassify(VEIN)


def suggested(session, log):
    return Suggester().suggest(ReviewSnapshot.of(session, {0: log}), 100.0).by_id


def test_habits_that_only_the_image_shows_are_learned_and_change_nothing(session, log):
    propose(session)
    judge(session)
    before = session.document.project
    by_id = suggested(session, log)
    assert [by_id[key].class_name for key in session.rows.id[JUDGED:]] == [
        None if is_dark else "vein" for is_dark in IS_DARK[JUDGED:]
    ]
    assert len(by_id) == len(DEPTHS_M) - JUDGED
    assert session.document.project is before


def test_a_reopened_project_gives_the_same_suggestions_and_undo_takes_them_away(tmp_path, log):
    session = new_session(tmp_path / "well.dipline")
    propose(session)
    judge(session)
    first = suggested(session, log)
    session.document.close()
    session = open_session(tmp_path / "well.dipline")
    assert suggested(session, log) == first != {}
    for _ in range(20):
        session.undo()
    assert suggested(session, log) == {}
    session.document.close()


def test_a_blind_interval_gets_no_suggestion_and_no_likeness(session, log):
    blind.reserve(session, np.array([[106.0, 108.0]]))
    propose(session)
    judge(session)
    predictions = session.proposals.all_predictions
    hidden = set(predictions.id[(predictions.depth_m > 106) & (predictions.depth_m < 108)].tolist())
    alike = Suggester().most_like(ReviewSnapshot.of(session, {0: log}), session.rows.id[0])
    by_id = suggested(session, log)
    assert hidden and by_id and len(alike)
    assert not hidden & {*by_id, *alike.tolist()}


def test_bulk_accepts_are_no_verdicts(session, log):
    propose(session)
    judge(session, 10)
    Review(session).judge("accept", session.rows[10:70])
    assert Suggester().suggest(ReviewSnapshot.of(session, {0: log}), 100.0).validation.tested == 0


def test_without_the_image_there_are_no_suggestions(session):
    propose(session)
    judge(session)
    assert Suggester().suggest(ReviewSnapshot.of(session, {}), 100.0).by_id == {}


def test_more_like_a_hand_pick_puts_lines_of_its_shade_first(session, log):
    propose(session)
    Review(session).add(trace(DEPTHS_M[IS_DARK][0]))
    ids = Suggester().most_like(ReviewSnapshot.of(session, {0: log}), session.selected[0])
    dark_ids = session.proposals.current.id[IS_DARK][1:]
    assert set(ids[: len(dark_ids)]) == set(dark_ids)


def test_evidence_has_the_sign_of_the_line_and_survives_gaps_and_ends(log):
    traces = GEOMETRY.to_pixel_traces(np.array([trace(depth_m) for depth_m in DEPTHS_M]))
    line = image_evidence(log, traces, [()] * len(traces))[:, IMAGE_COLUMNS.index("line")]
    assert line == pytest.approx(np.where(IS_DARK, -38, 38), abs=6)
    odd = np.array([[0, 3, 4], [2000, 900, 0], [-500, 1, 1], [9000, 1, 1], [500, 3, 4.0]])
    for values in (log.values, np.full_like(log.values, np.nan), np.zeros_like(log.values)):
        assert np.isfinite(image_evidence(replace(log, values=values), odd, [(), (), (), (), ((10, 11),)])).all()
