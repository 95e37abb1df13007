from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication
from session.making import GEOMETRY, new_session, run_model
from ui.driver import enter, retype

from dipline.errors import DiplineError
from dipline.ui.dialogs.form import Form
from dipline.ui.well_view import WellView
from dipline.ui.wording import for_window


@pytest.mark.parametrize(
    ("message", "in_feet"),
    [
        ("first at 304.80 m: no survey", "first at 1000.00 ft: no survey"),
        ("The top, 3048 m, must lie above -30.48 m.", "The top, 10000.0 ft, must lie above -100.00 ft."),
        ("between 3.048 and 6.096 m", "between 10.000 and 20.000 ft"),
        ("The log's range is 1,524.0 m. It's long.", "The log's range is 5000.0 ft. It's long."),
        ("'12 m' is not in “run 3 m”", None),
        ("5 mm, 3 cm, 4 more, 2 m/s, 1 m.las, 304.800 m (1000.00 ft), P11-2 m", None),
    ],
)
def test_metres_in_a_message_become_feet(message, in_feet):
    assert for_window(message, "ft") == (in_feet or message)
    assert for_window(message) == message


@pytest.fixture
def in_feet(app, tmp_path):
    session = new_session(tmp_path / "well.dipline", replace(GEOMETRY, depth_unit="ft"))
    run_model(session, [101.0, 102.0, 103.0])
    app.window.show_well(WellView(session, app.window.tasks, app.window.run_action))
    return app


def test_messages_of_a_project_in_feet_are_in_feet_and_whole(in_feet):
    long = "Something went wrong at 304.80 m, and this sentence says at length what to do about it. " * 4
    in_feet.view_model.say(long)
    whole = in_feet.window.status.whole_message
    assert whole.isVisible() and "1000.00 ft" in whole.text()
    assert whole.height() >= whole.heightForWidth(whole.width())
    in_feet.view_model.say("Short.")
    assert not whole.isVisible()

    in_feet.expect(enter)
    in_feet.window.tasks.failed.emit(long)
    assert "1000.00 ft" in in_feet.messages[-1]

    def refuse():
        raise DiplineError(long)

    def look(form):
        form.accept()
        QApplication.processEvents()
        assert "1000.00 ft" in form.problem.text()
        assert form.problem.height() >= form.problem.heightForWidth(form.problem.width())
        form.reject()

    in_feet.expect(look)
    form = Form(in_feet.well_view, "A form")
    form.text_field("Depth")
    form.run("Keep", refuse)
    in_feet.settle()


def test_the_panel_counts_bulk_accepts_and_a_standard_class_takes_a_new_name(in_feet):
    session, panel = in_feet.session, in_feet.well_view.score_panel
    in_feet.view_model.review.judge("accept", session.rows[:2])
    in_feet.settle()
    assert panel.in_bulk.isVisible() and "2 accepted in bulk" in panel.in_bulk.text()
    for typed, name in (("foliation", "foliation"), ("", "bedding")):

        def rename(dialog, typed=typed):
            retype(dialog.lines[0].name, typed)
            enter(dialog)

        in_feet.menu("classes", rename)
        assert set(session.rows.class_name) == {name}
