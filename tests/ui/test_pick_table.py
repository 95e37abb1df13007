import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from ui.driver import LEFT, PLAIN, retype
from ui.wells import write_log

from dipline.image_log import LogOptions
from dipline.picks.groupings import FractureSet
from dipline.ui.opening import OpenRequest
from dipline.ui.panels.pick_columns import COLUMNS

COLUMN = {column.name: column for column in COLUMNS}


def grid_of(app):
    return app.well_view.pick_panel.grid


def shown(app):
    return [column.name for column in grid_of(app).table_layout.columns]


def tick(app, *choices):
    for action in grid_of(app).columns_menu().actions():
        if action.text() in choices:
            action.trigger()


def double_click(app, line, name):
    grid = grid_of(app)
    QTest.mouseDClick(grid.viewport(), LEFT, PLAIN, grid.cell_box(line, COLUMN[name]).center())
    app.settle()


def type_in(app, line, name, text, key="Return"):
    double_click(app, line, name)
    retype(grid_of(app).editor, text)
    app.keys(key)
    assert app.track.hasFocus()


@pytest.fixture
def inclined(app, tmp_path):
    """A hole that leans 30° to the east, imaged from its high side, with one hand pick."""
    log = write_log(tmp_path / "inclined.las")
    options = LogOptions(oriented_to="high-side", inclination_deg=30.0, hole_azimuth_deg=90.0)
    app.window.opener.open(OpenRequest(log, options, confirm=False))
    app.settle()
    app.view_model.review.add(np.array([1001.0, 0.03, 0.04]))
    return app


def test_a_typed_true_plane_gives_the_apparent_one_of_an_inclined_hole(inclined):
    type_in(inclined, 0, "true_azimuth_deg", "90")
    type_in(inclined, 0, "true_dip_deg", "20,0°")
    pick = inclined.session.rows[0]
    assert (pick.depth_m, pick.true_dip_deg, pick.true_azimuth_deg) == pytest.approx((1001, 20, 90))
    # The plane dips the way that the hole leans, so the two angles add up.
    assert pick.apparent_dip_deg == pytest.approx(50)
    type_in(inclined, 0, "true_dip_deg", "60")
    assert "runs along the hole" in inclined.status_text
    inclined.keys("Ctrl+Z")
    assert inclined.session.rows[0].true_dip_deg != pytest.approx(20)


def test_what_is_dropped_refused_or_not_typed_changes_nothing(inclined):
    before = inclined.session.interpretation
    type_in(inclined, 0, "apparent_dip_deg", "10", key="Esc")
    for name, text, reason in [
        ("apparent_dip_deg", "95", "from 0 to 90"),
        ("apparent_azimuth_deg", "nan", "from 0 to 360"),
        ("depth_m", "10010", "outside the log"),
        ("depth_m", "", "not a length"),
    ]:
        type_in(inclined, 0, name, text)
        assert reason in inclined.status_text
    double_click(inclined, 0, "true_dip_deg")
    inclined.keys("Return")
    assert inclined.session.interpretation is before


def test_columns_are_chosen_kept_and_typed_in(inclined):
    tick(inclined, "Aperture", "Set", "Apparent angles", "Confidence")
    type_in(inclined, 0, "aperture_mm", "2.5")
    type_in(inclined, 0, "depth_m", "1002.5")
    double_click(inclined, 0, "class_name")
    menu = QApplication.activePopupWidget()
    next(action for action in menu.actions() if action.text() == "fault").trigger()
    menu.close()
    session, pick = inclined.session, inclined.session.rows[0]
    joints = FractureSet("Joints", "#000000", pick.true_dip_deg, pick.true_azimuth_deg, 10.0)
    session.do(session.interpretation.changing("Add a set", sets=(joints,)))
    path = inclined.view_model.project_path
    inclined.keys("Ctrl+W")
    inclined.open(path)
    assert shown(inclined)[1:] == [
        *("depth_m", "true_dip_deg", "true_azimuth_deg", "class_name", "set", "aperture_mm", "status")
    ]
    texts = [COLUMN[name].texts(inclined.view_model, np.array([0]))[0] for name in ("depth_m", "set", "aperture_mm")]
    assert texts == ["1002.500", "Joints", "2.5"]


def test_true_angles_are_left_out_until_the_log_can_give_them(opened):
    assert "true_dip_deg" not in shown(opened)
    assert grid_of(opened).horizontalScrollBar().maximum() == 0
