"""The page key, one click, blind intervals, wall features and a wrapped log, used together in the real window."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from ui import wells
from ui.driver import LEFT, PLAIN, clicking
from ui.test_one_click import FIRST, hover, look_at_page
from ui.test_view import brightness

from dipline.cli import main
from dipline.geometry import intervals
from dipline.picks import Status, WallFeature
from dipline.picks.placing import from_traces
from dipline.session import blind
from dipline.session.feature_review import add_feature_run
from dipline.ui.commands.picks import set_class
from dipline.ui.tracks import tools
from dipline.well import Run


def propose(app, trace, seen=()):
    session = app.session
    run = Run(session.document.new_id(), 0, session.image.high_is, "Net", "0" * 64, 0.5, "2025-01-02T03:04")
    session.begin_run(run, session.image)
    columns = {"class_name": "bedding", "confidence": 0.9, "status": Status.PROPOSED.value}
    picks = from_traces(trace[None], session.geometry, **columns).changed(arcs=np.fromiter([seen], object))
    session.extend_run(session.geometry.logged_m, picks)
    app.settle()


def test_a_proposal_that_reaches_into_a_blind_interval_is_never_drawn_or_selected_there(opened):
    app, session = opened, opened.session
    trace = wells.trace_of(1000.5, 75, 90)
    blind.reserve(session, intervals.union([1000.65, 1001.2]))
    app.settle()
    inside = np.s_[app.point(0, 1000.66).y() : app.point(0, 1000.95).y(), : app.point(150, 1000.7).x()]
    bare = brightness(app.track)[inside]
    propose(app, trace)
    app.click_at(app.on_trace(trace, 90))
    assert not len(session.selected)
    app.click_at(app.on_trace(trace, 270))
    assert len(session.selected)
    assert (brightness(app.track)[inside] == bare).all()
    session.select()
    for key in "OC":
        app.keys(key)
        hover(app, app.on_trace(trace, 270))
        assert (brightness(app.track)[inside] == bare).all()


def test_the_page_key_shows_a_partial_trace_that_is_off_screen_and_accepts_nothing(opened):
    app, viewport = opened, opened.view_model.viewport
    # Its centre is on the page, but only its trough is drawn, over half a metre further down.
    trace = wells.trace_of(viewport.bottom_m - 0.3, 81, 90)
    propose(app, trace, ((60.0, 120.0),))
    look_at_page(app)
    app.keys("E")
    assert app.session.selection.status.tolist() == [Status.PROPOSED]
    assert not len(app.session.placed.reviewed_m)
    assert app.on_trace(trace, 90)


def test_marking_a_page_says_that_its_breakouts_still_wait(opened):
    app, session = opened, opened.session
    breakout = WallFeature("breakout", 1000.2, 1000.5, 100, 40, confidence=0.9, status=Status.PROPOSED)
    add_feature_run(session, session.image, 0.5, session.geometry.logged_m, [breakout])
    app.keys("R")
    assert "Not accepted: 1 proposed wall feature" in app.status_text
    app.keys("Ctrl+Z")
    look_at_page(app)
    app.keys("E")
    assert "Not accepted: 1 proposed wall feature" in app.status_text
    look_at_page(app)
    app.keys("E")
    assert "wall feature" not in app.status_text


def test_the_page_key_works_at_the_scale_that_a_coarse_log_opens_at(app, tmp_path):
    picture, project = tmp_path / "density.png", tmp_path / "well.dipline"
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (3000, 16), np.uint8)).save(picture)
    options = ["--top", "2000m", "--step", "0.1m", "--diameter", "8.5in", "--to", "2010m"]
    assert main(["pick", str(picture), "-o", str(project), *options]) == 0
    app.open(project, clicking("Show all"))
    viewport = app.view_model.viewport
    assert viewport.scale > 150
    look_at_page(app)
    app.keys("E")
    assert len(app.session.placed.reviewed_m)
    viewport.zoom_to(0.4)
    look_at_page(app)
    app.keys("E")
    assert "Zoom in" in app.status_text


def test_undoing_a_page_goes_back_to_it(opened):
    app, viewport = opened, opened.view_model.viewport
    propose(app, FIRST)
    top_m = viewport.top_m
    look_at_page(app)
    app.keys("E")
    assert viewport.top_m > FIRST[0]
    app.keys("Ctrl+Z")
    assert viewport.top_m == pytest.approx(top_m, abs=wells.STEP_M)


def test_the_caption_of_a_preview_fits_the_narrowest_column(opened, monkeypatch):
    app = opened
    app.keys("W", "O")
    app.view_model.change_display(wrap_columns=app.well_view.tracks.most_columns)
    app.settle()
    app.view_model.viewport.jump_to(wells.TOP_M)
    monkeypatch.setattr(tools.colours, "SHADOW", tools.QColor("black"))
    hover(app, app.on_trace(FIRST, 100) + QPoint(0, 1))
    shades = brightness(app.track)[:, : int(app.track.transform.width_px)]
    caption = shades[(shades == 0).mean(1) > 0.4]
    assert len(caption) > 3 * app.track.fontMetrics().height()
    assert caption[:, -2:].max() == 0


def test_a_class_key_just_after_a_click_is_for_that_click(opened):
    app, session = opened, opened.session
    app.view_model.review.add(wells.trace_of(*wells.PLANES[1]))
    app.keys("O")
    QTest.mouseClick(app.track, LEFT, PLAIN, app.on_trace(FIRST, 100))
    set_class(app.well_view, "4")
    app.settle()
    assert session.rows.class_name.tolist() == ["fault", "bedding"]


def test_the_side_panel_keeps_its_width_when_a_project_is_reopened(opened):
    app = opened
    width_px, path = app.well_view.pick_panel.width(), app.view_model.project_path
    app.keys("Ctrl+W")
    app.open(path)
    assert app.well_view.pick_panel.width() == width_px
