from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QLabel, QWidget
from session.making import project_with
from shiboken6 import isValid

from dipline.evaluation.comparison import Comparison
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Picks, Status
from dipline.picks.placing import as_reference
from dipline.project import ProjectFile, create_project
from dipline.scoring import Tolerance, sign
from dipline.session.document import Document
from dipline.session.session import Session
from dipline.ui.details import show_details
from dipline.ui.tasks import Tasks
from dipline.ui.well_view import WellView
from dipline.well import Run
from dipline.well.runs import in_pixels

GEOMETRY = LogGeometry(100.0, 0.025, 1000, Hole(0.2, 0.0))
DEPTHS_M = 101 + np.cumsum(np.random.default_rng(0).uniform(0.3, 0.7, 40))


def planes(depth_m, **columns):
    columns = {"apparent_dip_deg": 30.0, "apparent_azimuth_deg": 100.0, "class_name": ["bedding"] * 40} | columns
    return as_reference(Picks.of(depth_m, **columns), GEOMETRY)


@pytest.fixture
def well_view(qtbot, tmp_path):
    """Forty proposals. The reference shares their ids, lies 1 cm above, lacks three and calls two others faults."""
    ids = np.arange(40)
    proposals = planes(
        DEPTHS_M, prediction_id=ids, confidence=np.linspace(0.56, 0.95, 40), status=Status.PROPOSED.value
    )
    project = project_with(GEOMETRY)
    run = Run(99, 0, "bright", "model", "", 0.5).grown(
        *in_pixels(project.picked_image, np.array([[100.0, 125.0]]), proposals), ids
    )
    create_project(tmp_path / "a.dipline", replace(project, runs=(run,)))
    owner = QWidget()
    tasks = Tasks(owner)
    well_view = WellView(Session(Document(ProjectFile(tmp_path / "a.dipline"))), tasks, lambda name: None)
    moved_m = DEPTHS_M - 0.01 + 0.15 * np.isin(ids, (5, 6, 7))
    well_view.session.add_reference("theirs", planes(moved_m, class_name=["<b>fault"] * 2 + ["bedding"] * 38))
    well_view.view_model.score.compare(Comparison.MODEL_REFERENCE)
    well_view.show()
    view_model = well_view.view_model
    yield well_view
    tasks.cancel_all()
    if isValid(well_view):
        view_model.close()
        well_view.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qtbot.waitUntil(lambda: tasks.idle)


@pytest.fixture
def settle(qtbot, well_view):
    def wait():
        window = show_details(well_view)
        qtbot.waitUntil(lambda: well_view.view_model.score.settled and window.settled, timeout=20_000)
        return window

    return wait


def texts(widget):
    return [label.text() for label in widget.findChildren(QLabel)]


def figures(window, line=0):
    return [cell.text() for cell in window.figures.lines[line]]


def click_cell(qtbot, window, row, column):
    window.tabs.setCurrentWidget(window.classes)
    matrix = window.classes.matrix
    place = matrix.visualRect(matrix.model().index(row, column)).center()
    qtbot.mouseClick(matrix.viewport(), Qt.MouseButton.LeftButton, pos=place)


def listed_ids(well_view):
    return well_view.session.rows.id[well_view.pick_panel.grid.listing.rows].tolist()


def test_shows_the_score_and_the_curves(settle):
    window = settle()
    assert window.title.text() == "Model against the reference"
    assert (figures(window)[:3], figures(window)[8]) == (["37", "3", "3"], "1.00 cm")
    assert (figures(window, 1)[:3], figures(window, 2)[:3]) == (["35", "5", "3"], ["0", "0", "2"])
    assert "1.0 cm deeper than the reference, which suggests a depth shift" in window.figures.suggestions.text()
    curve = window.curves.by_confidence
    assert curve.recall[np.isclose(curve.x, 0.75)] == pytest.approx(21 / 40)
    assert "* below the floor" in window.plots.grid.key.text()
    assert window.width() <= 1100 and window.height() <= 650


def test_follows_edits_and_the_comparison(well_view, settle):
    window = settle()
    well_view.view_model.score.compare(Comparison.ASSISTED)
    assert "nothing to compare" in settle().message.text() and window.message.isVisible()
    well_view.view_model.review.judge("accept", well_view.session.rows[:4])
    well_view.view_model.review.judge("reject", well_view.session.rows[4:5])
    assert figures(settle())[:3] == ["4", "1", "0"]
    assert "assisted" in window.title.text() and "flatters" in window.caution.text()
    assert "a reference or a blind interval" in window.plots.by_confidence.message.text()


def test_a_cell_lists_our_rows_and_never_takes_a_references_id_for_one(qtbot, well_view, settle):
    window = settle()
    matrix, listed = window.classes.matrix, window.classes.listed
    assert [matrix.horizontalHeaderItem(column).text() for column in range(3)] == ["bedding", "<b>fault", "no partner"]
    click_cell(qtbot, window, 0, 1)
    assert (listed_ids(well_view), listed.whose) == ([0, 1], ["reference", "model"] * 2)
    click_cell(qtbot, window, 1, 0)
    assert listed_ids(well_view) == [0, 1]
    assert listed.picks.depth_m == pytest.approx(DEPTHS_M[5:8] + 0.14)
    view = window.classes.list
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(listed.index(2, 1)).center())
    qtbot.waitUntil(lambda: well_view.view_model.viewport.centre_m == pytest.approx(DEPTHS_M[7] + 0.14))
    assert not len(well_view.session.selected)


def test_shows_the_signed_history_and_marks_other_tolerances(well_view, settle):
    well_view.view_model.review.mark_interval(100, float(DEPTHS_M[9]) + 0.2, "reviewed", "accept")
    well_view.view_model.review.judge("accept", well_view.session.rows[10:])
    first = sign("Signer", Tolerance(0.05, 3), 0.025, scores_seen=False)
    well_view.session.agree(first.amend("Signer", Tolerance(0.15, 3), 0.025, "<i>washout"))
    well_view.view_model.score.compare(Comparison.ME_REFERENCE)
    well_view.view_model.score.explore(True)
    well_view.view_model.score.set_dials(Tolerance(0.005, 3))
    window = settle()
    assert "below the floor" in window.rule.text()
    for words in ("Not the signed tolerance", "was loosened", "No better than chance"):
        assert words in window.caution.text()
    shown = texts(window.history.widget())
    after = {name: shown[shown.index(name) + 2 :][:3] for name in ("5 cm, 3°", "15 cm, 3°, in force")}
    assert after == {"5 cm, 3°": ["7", "3", "3"], "15 cm, 3°, in force": ["10", "0", "0"]}
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in window.history.findChildren(QLabel))


def test_a_rule_that_cannot_be_applied_says_why(well_view, settle):
    table = well_view.session.reference.picks
    well_view.session.add_reference("theirs", table.changed(apparent_dip_deg=np.nan))
    window = settle()
    assert window.message.isVisible() and "no apparent dip" in window.message.text()
    well_view.view_model.score.set_dials(replace(well_view.view_model.score.dials, dip_deg=None, azimuth_deg=None))
    assert figures(settle())[:3] == ["37", "3", "3"]
    assert "cannot judge" in window.plots.grid.message.text()


def test_stops_hides_scores_for_signing_and_closes_with_the_desk(qtbot, well_view, settle):
    settle()
    well_view.view_model.score.set_dials(Tolerance(0.005))
    qtbot.waitUntil(lambda: well_view.view_model.score.settled)
    window = show_details(well_view)
    window.stop.click()
    qtbot.waitUntil(lambda: well_view.view_model.score.slow is not None)
    assert window.again.isVisible() and window.rule.text().startswith("5 cm")
    window.again.click()
    assert figures(settle())[0] == "0"
    well_view.score_panel.hide()
    assert not window.figures.isVisible()
    well_view.score_panel.show()
    assert window.figures.isVisible()
    well_view.view_model.close()
    well_view.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not isValid(window)
