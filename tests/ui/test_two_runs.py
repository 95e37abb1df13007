"""A hole that was logged in two runs, at different depths."""

import pytest
from report.making import NEEDS_POPPLER, report, text_of
from ui import wells
from ui.driver import choosing, enter

from dipline.ui.commands.by_exception import LEAST_LOOK_S


@pytest.fixture
def two_runs(picked, tmp_path):
    """The deeper run is on show, and the other's proposals wait."""
    picked.menu("add_file", choosing(wells.write_log(tmp_path / "deeper.las", deeper_m=4)), enter)
    picked.view_model.show_image("picks", 1)
    picked.settle()
    return picked


def test_the_last_page_of_one_run_points_to_the_other(two_runs):
    app = two_runs
    while "Ctrl+E exports" not in app.status_text:
        app.wait_until(lambda: app.view_model.viewport.still_s > LEAST_LOOK_S)
        app.keys("E")
    above_m = [depth_m for depth_m, _, _ in wells.PLANES if depth_m < 1004]
    assert app.session.placed.undecided.depth_m == pytest.approx(above_m, abs=wells.STEP_M)
    assert "has other depths" in app.status_text
    assert "whole log" not in app.status_text


@NEEDS_POPPLER
def test_a_report_names_the_run_that_it_does_not_show(two_runs):
    text = text_of(report(two_runs.session, "--template", "geotechnical", "--parts", "title,log"))
    assert "The image of 1007.00 to 1011.00 m is not shown here" in text
