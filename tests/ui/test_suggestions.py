import numpy as np
import pytest
from session.making import new_session
from session.striped import IS_DARK, propose, striped_log
from ui.test_one_click import look_at_page

from dipline.image_log.render import Renderer
from dipline.picks import Origin, Status
from dipline.plotting.display import ShownImage
from dipline.ui.well_view import WellView


@pytest.fixture
def striped(app, tmp_path):
    session, log = new_session(tmp_path / "well.dipline"), striped_log()
    propose(session)
    session.note_seen()
    well_view = WellView(session, app.window.tasks, app.window.run_action)
    well_view.view_model.images[0] = ShownImage(log, Renderer(log))
    app.window.show_well(well_view)
    return app


def learned(app):
    app.wait_until(lambda: app.well_view.suggestions.settled)
    return app.well_view.pick_panel.suggestion


def test_y_waits_for_a_habit_then_takes_its_suggestion(striped):
    session, review = striped.session, striped.view_model.review
    striped.keys("J", "Y")
    assert "no suggestions yet" in striped.status_text
    assert not len(session.interpretation.picks) and not learned(striped).isVisible()
    for row in range(30):
        session.select([session.rows.id[row]])
        if IS_DARK[row]:
            review.judge("reject", session.selection)
        else:
            review.reclassify(session.pick_class("fault"))
    striped.keys("J")
    for row in range(30, 34):
        assert learned(striped).verdict.text().startswith("Y: reject" if IS_DARK[row] else "Y: accept as fault")
        striped.keys("Y")
    taken = session.rows[30:34]
    assert (taken.status == Status.REJECTED).tolist() == IS_DARK[30:34].tolist()
    assert set(taken.class_name[taken.interpreted]) == {"fault"}
    assert session.document.project.position == 34

    learned(striped)
    shares = {key: each.share for key, each in striped.well_view.suggestions.latest.by_id.items()}
    striped.keys("Shift+L")
    assert shares[session.selected[0]] == min(shares.values())

    # The habit agrees with the model on no proposal at all.
    learned(striped)
    look_at_page(striped)
    striped.keys("E")
    count = session.document.project.interpretation.picks.origin.tolist().count(Origin.ACCEPTED_IN_BULK)
    assert f"accepted, {count} against a suggestion" in striped.status_text


def test_m_brings_up_the_like_until_it_is_pressed_again(striped):
    session = striped.session
    session.select([session.rows.id[IS_DARK.argmax()]])
    striped.keys("M", "A", "A", "A")
    accepted = session.rows.status == Status.ACCEPTED
    assert (accepted.sum(), np.all(IS_DARK[accepted])) == (3, True)
    striped.keys("M")
    assert striped.view_model.review.order == "depth"


def test_learning_waits_for_the_end_of_a_run_unless_a_verdict_is_given(picked, monkeypatch):
    well_view, was_running = picked.well_view, []
    run = well_view.model_run
    monkeypatch.setattr(well_view.suggestions, "learn_soon", lambda: was_running.append(run.running))
    picked.keys("Ctrl+R")
    assert was_running == [False]

    run.start()
    picked.view_model.review.judge("accept", picked.session.rows[:1])
    picked.settle()
    assert was_running == [False, True, False]
