"""Ties and splices in the window."""

import numpy as np
import pytest
from processing.made_wells import Rock, Run
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from ui.driver import choosing, click, clicking, retype

ROCK = Rock(3, bottom_m=116)
SMALL = {"step_m": 0.02, "columns": 24}


@pytest.fixture
def two_runs(app, tmp_path):
    session = Run(ROCK, 100, 110, **SMALL).session(tmp_path)
    second = Run(ROCK, 103, 116, ties=((105, 105.4),), spin_deg=lambda depth_m: 0 * depth_m + 30, **SMALL)
    second.add_to(session, tmp_path)
    session.document.close()
    app.open(session.document.path)
    return app


def wait(app):
    app.wait_until(lambda: app.window.tasks.idle)


def test_ties_are_clicked_dragged_typed_refused_removed_and_undone(two_runs):
    app = two_runs

    def answer(dialog):
        wait(app)
        canvas, table = dialog.canvas, dialog.table
        canvas.show_depth(105, 6)

        def point(lane, depth_m):
            return QPoint(canvas.box(lane).center().x(), round(canvas.y_of(depth_m)))

        for lane, depth_m in ((0, 104), (1, 103.6), (1, 106), (0, 106.2)):
            app.click_at(point(lane, depth_m), canvas)
        app.drag(point(1, 106), point(1, 105.8), canvas)
        pairs = [(tie.from_m, tie.to_m) for tie in dialog.draft.ties]
        np.testing.assert_allclose(pairs, [(104, 103.6), (106.2, 105.8)], atol=0.02)
        table.item(1, 1).setText("103")
        assert "meet or cross" in dialog.message.text()
        click(dialog, "Apply")
        wait(app)
        assert dialog.isVisible()
        QTest.keyClick(dialog, Qt.Key.Key_Delete)
        table.item(0, 0).setText("104")
        table.item(0, 1).setText("340 ft")
        table.item(0, 1).setText("deep")
        assert "not a length" in dialog.message.text()
        click(dialog, "Apply")
        wait(app)

    app.menu("match_depths", answer)
    assert app.session.geometry.top_m == pytest.approx(99.632)
    assert app.view_model.images[0].log.geometry.top_m == pytest.approx(99.632)

    def remove_all(dialog):
        wait(app)
        dialog.table.selectAll()
        click(dialog, "Remove")
        click(dialog, "Apply")
        wait(app)

    app.menu("match_depths", remove_all)
    assert app.session.image.steps == ()
    app.keys("Ctrl+Z")
    assert app.session.geometry.top_m == pytest.approx(99.632)


def test_suggestions_from_a_file_of_curves_count_only_once_accepted(two_runs, tmp_path):
    app, depth_m = two_runs, np.arange(96, 115, 0.02)
    table = np.column_stack([depth_m + 1.5, depth_m % 3, ROCK.beds(depth_m)])
    np.savetxt(tmp_path / "logs.csv", table, "%.4f", ",", header="Depth,Tension,GR", comments="")

    def answer(dialog):
        wait(app)
        app.expect(choosing(tmp_path / "logs.csv"), clicking("Metres"))
        click(dialog, "Curves from a file")
        app.settle()
        click(dialog, "Suggest ties")
        wait(app)
        click(dialog, "Apply")
        assert "No tie is ticked" in dialog.message.text()
        dialog.table.item(0, 0).setCheckState(Qt.CheckState.Checked)
        click(dialog, "Apply")
        wait(app)

    app.menu("match_depths", answer)
    (step,) = app.session.image.steps
    assert len(step.ties) == 1
    assert app.session.geometry.top_m == pytest.approx(101.5, abs=0.03)


def test_a_run_is_matched_and_spliced(two_runs):
    app = two_runs

    def match(dialog):
        wait(app)
        click(dialog, "Suggest ties")
        wait(app)
        click(dialog, "Accept all")
        click(dialog, "Apply")
        wait(app)

    def splice(dialog):
        wait(app)
        assert "same rock 0.40 m higher" in dialog.message.text()
        app.expect(match)
        click(dialog, "Match the run's depths")
        wait(app)
        retype(dialog.cut, "107.5")
        QTest.keyClick(dialog.cut, Qt.Key.Key_Return)
        wait(app)
        assert "Below 107.50 m this is IMG (2)" in dialog.message.text()
        click(dialog, "Splice")
        wait(app)

    app.menu("splice_runs", splice)
    assert app.view_model.images[0].log.geometry.bottom_m == pytest.approx(116.4, abs=0.03)
    assert app.session.interpretation.images[1].frame.azimuth_offset_deg == pytest.approx(30, abs=1)

    def remove(dialog):
        click(dialog, "Remove this splice")
        wait(app)

    app.menu("splice_runs", remove)
    assert app.session.geometry.bottom_m == pytest.approx(110)
