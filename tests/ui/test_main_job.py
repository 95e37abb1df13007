"""From opening a log to exporting its picks, by key and mouse alone."""

import csv

import pytest
from PySide6.QtCore import QPoint
from ui.driver import choosing, clicking, enter
from ui.wells import PLANES, STEP_M, trace_of


def test_open_pick_review_and_export(app, log, tmp_path):
    app.open(log, enter)
    assert (len(app.session.rows), app.counts) == (0, (0, 0, 0))

    app.keys("Ctrl+R", answers=[clicking("Show all")])
    assert (len(app.session.rows), app.counts) == (6, (0, 0, 0))
    assert app.window.status.device.text() == app.well_view.model_run.model.device

    app.keys("J", "A")
    assert app.counts == (1, 0, 0)
    app.keys("X")
    assert app.counts == (1, 1, 0)
    app.keys("A")
    assert app.counts == (2, 1, 0)
    assert app.window.status.reviewed.text() == "3 of 6 reviewed"

    # The fourth is dragged 12 cm down, out of the 5 cm window: one false pick and one miss.
    grip = app.on_trace(trace_of(*PLANES[3]), 10)
    app.drag(grip, grip + QPoint(0, round(0.12 / app.view_model.viewport.m_per_px)))
    assert app.counts == (2, 2, 1)

    app.show(1003.7)
    app.keys("P")
    for azimuth_deg in (20, 140, 260):
        app.click_at(app.on_trace(trace_of(1003.7, 30, 180), azimuth_deg))
    app.keys("Return")
    assert app.counts == (2, 2, 2)

    app.keys("Ctrl+Z")
    assert app.counts == (2, 2, 1)
    app.keys("Ctrl+Z")
    assert app.counts == (2, 1, 0)
    app.keys("Ctrl+Shift+Z", "Ctrl+Shift+Z")
    assert app.counts == (2, 2, 2)
    assert app.window.status.saved.text() == "saved"

    app.keys("Ctrl+E", answers=[enter, choosing(tmp_path / "out.csv")])
    with (tmp_path / "out.csv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    assert [row["status"] for row in rows] == ["accepted", "accepted", "edited", "manual"]
    expected = [PLANES[0], PLANES[2], (1003.12, 55, 310), (1003.7, 30, 180)]
    for row, (depth_m, dip_deg, azimuth_deg) in zip(rows, expected, strict=True):
        assert float(row["depth_m"]) == pytest.approx(depth_m, abs=STEP_M)
        assert float(row["apparent_dip_deg"]) == pytest.approx(dip_deg, abs=1.5)
        assert float(row["apparent_azimuth_deg"]) == pytest.approx(azimuth_deg, abs=3)
        assert row["true_dip_deg"] == ""


def test_the_example_opens_with_one_click_and_says_that_it_is_synthetic(app):
    clicking("Try the synthetic")(app.window.start_page)
    app.settle()
    assert app.view_model.image_in("picks").log.synthetic
    assert "synthetic" in app.window.windowTitle().lower()
    assert not app.well_view.notices
