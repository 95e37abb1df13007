import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel
from ui.driver import clicking, enter, filling
from ui.wells import PLANES, trace_of

from dipline.evaluation.comparison import Comparison
from dipline.evaluation.live import Outcome
from dipline.files import user_folder
from dipline.image_log import LogOptions
from dipline.picks import Picks
from dipline.plotting.colours import OUTCOME_COLOURS
from dipline.ui import theme
from dipline.ui.actions import ACTIONS
from dipline.ui.app import report_error
from dipline.ui.opening import OpenRequest
from dipline.ui.window import MainWindow


def brightness(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
    return np.array(image.constBits()).reshape(image.height(), -1)[:, : image.width()].astype(float)


def wheel(widget, y_px, notches, modifiers=Qt.KeyboardModifier.NoModifier):
    at = QPointF(50, y_px)
    turn = QPoint(0, 120 * notches)
    event = QWheelEvent(at, at, QPoint(), turn, Qt.MouseButton.NoButton, modifiers, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(widget, event)


@pytest.mark.parametrize("seam_deg", [0, 135])
@pytest.mark.parametrize(("offset_deg", "anticlockwise"), [(0, False), (70, False), (70, True)])
def test_the_rock_is_drawn_where_the_formula_puts_it(app, log, offset_deg, anticlockwise, seam_deg):
    options = LogOptions(azimuth_offset_deg=offset_deg, anticlockwise=anticlockwise)
    app.window.opener.open(OpenRequest(log, options, confirm=False))
    app.settle()
    depth_m, dip_deg, column_deg = PLANES[1]
    app.view_model.change_display(seam_deg=seam_deg)
    app.view_model.viewport.zoom_to(0.001)
    app.show(depth_m)
    track = app.well_view.tracks.clean
    shades = brightness(track)
    darkness = np.maximum(0.3 * np.median(shades) - shades, 0)
    y_px = (darkness * (np.arange(track.height())[:, None] + 0.5)).sum(0) / darkness.sum(0)
    azimuth = np.radians(seam_deg + 360 * (np.arange(track.width()) + 0.5) / track.width())
    design = np.column_stack([np.ones_like(azimuth), np.cos(azimuth), np.sin(azimuth)])
    drawn = np.linalg.lstsq(design, app.view_model.viewport.top_m + y_px * 0.001, rcond=None)[0]
    expected = trace_of(depth_m, dip_deg, offset_deg + (-column_deg if anticlockwise else column_deg))
    assert drawn == pytest.approx(expected, abs=0.0015)


def test_the_wheel_scrolls_and_zooms_about_the_cursor(opened):
    viewport = opened.view_model.viewport
    wheel(opened.track, 100, -3)
    opened.settle()
    assert viewport.top_m > 1000.3
    under_cursor_m, m_per_px = viewport.depth_at(100), viewport.m_per_px
    wheel(opened.track, 100, 2, Qt.KeyboardModifier.ControlModifier)
    assert viewport.m_per_px < 0.7 * m_per_px
    assert viewport.depth_at(100) == pytest.approx(under_cursor_m, abs=1e-9)


def test_the_curve_track_shows_gamma_ray(opened):
    opened.menu("curve")
    track = opened.well_view.tracks.headers[1].track
    darkest_px = brightness(track)[:, track.width() // 2 + 2 :].argmin(1) + track.width() // 2 + 2
    # GR is 50 + 20 sin(depth), which peaks at 1000.597 m.
    assert opened.view_model.viewport.depth_at(np.flatnonzero(darkest_px == darkest_px.max()).mean()) == pytest.approx(
        1000.597, abs=0.05
    )


def test_go_to_depth_takes_another_unit(opened):
    opened.keys("G", answers=[filling("3294 ft")])
    assert opened.view_model.viewport.centre_m == pytest.approx(3294 * 0.3048)


def test_the_strip_jumps_to_its_place_in_the_well(opened):
    strip = opened.well_view.tracks.strip
    opened.click_at(QPoint(10, strip.height() * 3 // 4), strip)
    assert opened.view_model.viewport.centre_m == pytest.approx(1000 + 0.75 * 7, abs=0.02)


def test_the_status_bar_reads_the_wall_under_the_cursor(opened):
    QTest.mouseMove(opened.track, opened.on_trace(trace_of(*PLANES[0]), 40))
    opened.settle()
    depth, _, azimuth, value, unit = opened.window.status.pointer.text().split()
    assert (float(depth), azimuth, unit) == (pytest.approx(1000.67, abs=0.003), "40°", "ohm.m")
    assert float(value) < 65
    opened.view_model.viewport.jump_to(opened.view_model.viewport.top_m + 1)
    opened.well_view.tracks.settle()
    assert float(opened.window.status.pointer.text().split()[0]) == pytest.approx(1001.67, abs=0.003)


def test_contrast_follows_the_histogram_and_cancel_restores_it(opened):
    before = brightness(opened.track).mean()

    def darken(dialog):
        dialog.region.setRegion((0.9, 1.0))
        assert brightness(opened.track).mean() < before - 30
        clicking("Cancel")(dialog)

    opened.keys("H", answers=[darken])
    assert brightness(opened.track).mean() == before


def test_the_theme_is_switched_and_remembered(opened):
    was_dark = theme.is_dark()
    opened.menu("dark")
    assert theme.is_dark() != was_dark
    assert (QColor(opened.window.palette().window().color()).lightness() < 128) != was_dark


def test_no_key_has_two_actions_and_the_sheet_lists_each(opened):
    keys = [QKeySequence(key).toString() for action in ACTIONS.values() for key in action.keys]
    assert all(keys)
    assert len(set(keys)) == len(keys)

    def read(dialog):
        texts = {each.text() for each in dialog.findChildren(QLabel)}
        assert {action.title.rstrip("…") for action in ACTIONS.values() if action.keys and action.title} <= texts
        assert dialog.height() < 730
        assert dialog.width() < 1366
        dialog.reject()

    opened.keys("?", answers=[read])


def test_the_window_fits_a_field_laptop_and_gives_the_image_most_of_it(picked):
    assert (picked.window.width(), picked.window.height()) == (1366, 740)
    assert picked.well_view.tracks.clean.width() + picked.track.width() > 1366 / 2


def test_an_unexpected_error_is_shown_and_logged_and_the_work_stays(picked):
    picked.keys("J", "A")
    picked.expect(enter)
    try:
        raise ZeroDivisionError("<b>oops</b>")
    except ZeroDivisionError:
        report_error(*sys.exc_info())
    picked.settle()
    assert "ZeroDivisionError: <b>oops</b>" in picked.messages[-1]
    assert "test_an_unexpected_error" in (user_folder("logs") / "dipline.log").read_text(encoding="utf-8")
    picked.keys("A")
    assert picked.counts == (2, 0, 0)


def test_a_shortcut_works_before_the_menus_have_been_loaded(qapp):
    window = MainWindow(lazy=True)
    window.show()
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Q, Qt.KeyboardModifier.ControlModifier)
    assert not window.isVisible()


def colours_of(widget):
    """[rows, columns, RGB]."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3].astype(int)


def test_the_selected_picks_feature_stays_in_view(opened):
    bare = colours_of(opened.track)
    opened.view_model.review.add(trace_of(*PLANES[0]))
    assert opened.session.current_row is not None
    covered = np.abs(colours_of(opened.track) - bare).max(2) > 30
    points = [opened.on_trace(trace_of(*PLANES[0]), azimuth_deg) for azimuth_deg in range(2, 358)]
    across = np.array([covered[point.y() - 12 : point.y() + 13, point.x()] for point in points])
    assert across[:, 7:18].mean() < 0.15
    assert across[:, :5].any(1).mean() > 0.9 and across[:, -5:].any(1).mean() > 0.9


def test_a_reference_has_tadpoles_and_its_miss_is_clear_of_the_false_pick(app, log):
    app.window.opener.open(OpenRequest(log, LogOptions(vertical=True), confirm=False))
    app.settle()
    viewport, tadpoles = app.view_model.viewport, app.well_view.tracks.tadpoles
    viewport.zoom_to(0.0025)
    viewport.jump_to(1000)
    app.view_model.review.add(trace_of(1000.6, 20, 40))
    app.session.add_reference("core", Picks.of([1000.6], true_dip_deg=60, true_azimuth_deg=90))
    app.view_model.score.compare(Comparison.ME_REFERENCE)
    app.settle()
    assert app.counts == (0, 1, 1)
    margin = colours_of(app.track)[:, -app.track.margin_px :]
    crosses_x, triangles_x = (
        np.flatnonzero((np.abs(margin - OUTCOME_COLOURS[outcome].getRgb()[:3]).max(2) < 40).any(0))
        for outcome in (Outcome.FALSE, Outcome.MISS)
    )
    assert crosses_x.max() < triangles_x.min()

    shown = colours_of(tadpoles)
    app.menu("reference")
    y_px, x_px = np.nonzero((shown != colours_of(tadpoles)).any(2))
    (sixty_px,) = [mark.x_px for mark in tadpoles.heading().marks if mark.label == "60"]
    assert y_px.mean() == pytest.approx(0.6 / 0.0025, abs=1.5)
    assert 5 < sixty_px - x_px.min() < 9 < 12 < x_px.max() - sixty_px, "a head at 60°, and a tail to the east"
