"""The log wrapped into columns. Places on screen are worked out here from the scale, apart from the tracks."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from ui.test_view import brightness
from ui.wells import PLANES, TOP_M, trace_of

from dipline.geometry.sinusoid import basis

M_PER_PX = 0.002
BREAK_M = PLANES[1][0]


@pytest.fixture
def wrapped(opened):
    """Three columns, of which the first ends in the middle of the second plane."""
    opened.view_model.change_display(wrapped=True, wrap_columns=3)
    opened.settle()
    opened.view_model.viewport.zoom_to(M_PER_PX)
    opened.view_model.viewport.jump_to(BREAK_M - opened.track.height() * M_PER_PX)
    return opened


def place(app, azimuth_deg, depth_m):
    """The image track that shows a place on the wall, and the place in it."""
    column, y_px = divmod(round((depth_m - app.view_model.viewport.top_m) / M_PER_PX), app.track.height())
    track = app.well_view.tracks.columns[column].picks
    return track, QPoint(round(azimuth_deg / 360 * (track.width() - track.margin_px)), y_px)


def on_plane(app, plane, azimuth_deg):
    return place(app, azimuth_deg, float((trace_of(*plane) @ basis(azimuth_deg))[0]))


def click(app, track, point):
    app.click_at(point, track)


def drag(app, start, end):
    (track, from_point), (other, to_point) = start, end
    app.drag(from_point, track.mapFromGlobal(other.mapToGlobal(to_point)), track)


def test_a_wide_window_shows_five_times_the_depth_and_can_shrink_again(opened):
    viewport, tracks = opened.view_model.viewport, opened.well_view.tracks
    opened.window.resize(1920, 740)
    opened.settle()
    top_m, length_m = viewport.top_m, viewport.length_m
    opened.keys("W")
    assert viewport.length_m == pytest.approx(5 * length_m)
    assert sum(column.picks.isVisible() for column in tracks.columns) == 5
    opened.window.resize(1200, 740)
    opened.settle()
    assert opened.window.width() == 1200
    assert 1 < viewport.columns == sum(column.picks.isVisible() for column in tracks.columns) < 5
    assert opened.track.width() >= 210 and viewport.columns == 2
    opened.keys("Shift+W")
    assert viewport.columns == 3
    opened.keys("Shift+W")
    assert viewport.columns == 2
    viewport.jump_to(top_m)
    opened.keys("W")
    assert (viewport.top_m, viewport.length_m) == pytest.approx((top_m, length_m))
    assert tracks.clean.isVisible()


def test_a_plane_that_crosses_a_columns_end_is_drawn_picked_and_selected_in_both(wrapped):
    places = [on_plane(wrapped, PLANES[1], azimuth_deg) for azimuth_deg in (130, 280, 340, 90)]
    assert [track.column for track, _ in places] == [1, 0, 0, 1]
    for track, point in places:
        shades = brightness(track)
        assert shades[point.y(), point.x()] < 0.5 * np.median(shades)
    bare = [brightness(track)[point.y() - 1 : point.y() + 2, point.x()] for track, point in places]
    wrapped.keys("P")
    for each in places:
        click(wrapped, *each)
    wrapped.keys("Return", "P")
    pick = wrapped.session.rows
    assert pick.depth_m == pytest.approx([BREAK_M], abs=0.003)
    assert (pick.apparent_dip_deg[0], pick.apparent_azimuth_deg[0]) == pytest.approx(PLANES[1][1:], abs=1.5)
    for (track, point), before in zip(places, bare, strict=True):
        wrapped.session.select()
        assert brightness(track)[point.y() - 1 : point.y() + 2, point.x()].max() > before.max() + 40
        click(wrapped, track, point)
        assert wrapped.session.selected.tolist() == pick.id.tolist()
        assert wrapped.track.hasFocus()


def test_drags_carry_on_into_the_next_column(wrapped):
    columns = wrapped.well_view.tracks.columns
    (_, start), (_, end) = place(wrapped, 0, 1001.0), place(wrapped, 90, 1003.0)
    drag(wrapped, (columns[0].axis, start + QPoint(20, 0)), (columns[2].picks, end))
    assert wrapped.session.selected_span_m == pytest.approx((1001.0, 1003.0), abs=M_PER_PX)

    wrapped.view_model.review.add(trace_of(1001.2, 20, 0))
    wrapped.settle()
    drag(wrapped, place(wrapped, 90, 1001.2), place(wrapped, 90, 1001.6))
    assert wrapped.session.rows.depth_m == pytest.approx([1001.6], abs=2 * M_PER_PX)
    # Past the image's edge and onto the next depth track is still the same column.
    track, point = place(wrapped, 90, 1001.6)
    wrapped.drag(point, QPoint(track.width() + 20, point.y() + 50), track)
    assert wrapped.session.rows.depth_m == pytest.approx([1001.7], abs=2 * M_PER_PX)


def test_the_pointer_and_the_wheel_know_their_column(wrapped):
    track, point = place(wrapped, 180, 1003.0)
    told = []
    wrapped.track.pointed.connect(told.append)
    QTest.mouseMove(track, point)
    wrapped.wait_until(lambda: any(told))
    assert float(told[-1].split()[0]) == pytest.approx(1003.0, abs=M_PER_PX)
    at, no_button = QPointF(point), Qt.MouseButton.NoButton
    control, no_phase = Qt.KeyboardModifier.ControlModifier, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(track, QWheelEvent(at, at, QPoint(), QPoint(0, 240), no_button, control, no_phase, False))
    assert wrapped.view_model.viewport.m_per_px < 0.7 * M_PER_PX
    assert track.transform.depth_at(at) == pytest.approx(1003.0, abs=M_PER_PX)


def test_the_page_keeps_still_until_the_selection_leaves_it_and_turns_with_no_gap(wrapped):
    viewport = wrapped.view_model.viewport
    for plane in PLANES:
        wrapped.view_model.review.add(trace_of(*plane))
    wrapped.session.select()
    top_m, bottom_m = viewport.top_m, viewport.bottom_m
    wrapped.keys("J", "J", "J", "J")
    assert (viewport.top_m, wrapped.session.selection.depth_m[0]) == pytest.approx((top_m, PLANES[3][0]))
    assert not wrapped.well_view.reveal_selected_pick()
    wrapped.keys("J")
    assert top_m < viewport.top_m < PLANES[4][0] < viewport.bottom_m
    viewport.zoom_to(M_PER_PX / 2)
    viewport.jump_to(TOP_M)
    bottom_m = viewport.bottom_m
    wrapped.keys("PgDown")
    assert bottom_m - 0.2 * wrapped.track.height() * viewport.m_per_px < viewport.top_m < bottom_m


def test_a_breakout_is_boxed_across_a_columns_end(wrapped):
    wrapped.keys("B")
    drag(wrapped, place(wrapped, 90, 1001.2), place(wrapped, 150, 1001.7))
    (feature,) = wrapped.session.wall_features
    assert (feature.top_m, feature.bottom_m) == pytest.approx((1001.2, 1001.7), abs=M_PER_PX)
    assert (feature.azimuth_deg, feature.width_deg) == pytest.approx((120, 60), abs=2)


def test_a_column_that_keeps_its_picture_still_follows_edits(wrapped):
    track, _ = on_plane(wrapped, PLANES[3], 0)
    brightness(track)
    bare = brightness(track)
    wrapped.view_model.review.add(trace_of(*PLANES[3]))
    wrapped.session.select()
    image = np.s_[:, : -track.margin_px]
    as_bed = brightness(track)[image]
    assert (as_bed != bare[image]).any()
    wrapped.session.select(wrapped.session.rows.id)
    wrapped.view_model.review.reclassify(wrapped.session.pick_class("cross-bed"))
    wrapped.session.select()
    assert (brightness(track)[image] != as_bed).any()
    wrapped.keys("Ctrl+Z", "Ctrl+Z")
    assert (brightness(track) == bare).all()


def test_a_project_opens_as_it_was_wrapped(wrapped):
    path, viewport = wrapped.view_model.project_path, wrapped.view_model.viewport
    top_m = viewport.top_m
    wrapped.keys("Ctrl+W")
    wrapped.open(path)
    viewport = wrapped.view_model.viewport
    assert viewport.columns == 3
    assert viewport.top_m == pytest.approx(top_m)
