import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel
from ui.driver import click, clicking, enter, filling, retype
from ui.wells import PLANES, STEP_M, trace_of, write_log

from dipline.geometry.sinusoid import basis
from dipline.picks import Status


def statuses(app):
    return [Status(status).label for status in app.session.rows.status]


def plane(app):
    pick = app.session.selection
    return pick.depth_m[0], pick.apparent_dip_deg[0], pick.apparent_azimuth_deg[0]


def draw(app, trace):
    app.show(trace[0])
    app.keys("P")
    for azimuth_deg in (15, 100, 200, 300):
        app.click_at(app.on_trace(trace, azimuth_deg))
    app.keys("Return", "Esc")


def test_the_queue_keeps_the_current_pick_centred_and_comes_back_for_skipped_ones(picked):
    picked.keys("J", "J", "J", "K")
    assert picked.view_model.viewport.centre_m == pytest.approx(PLANES[1][0], abs=STEP_M)
    picked.keys(*"AAAAA")
    assert statuses(picked) == ["proposed", *["accepted"] * 5]
    assert picked.view_model.viewport.centre_m == pytest.approx(PLANES[0][0], abs=STEP_M)


def test_least_certain_first(picked):
    rising = np.sort(picked.session.rows.confidence)
    picked.keys("L")
    for confidence in rising[:3]:
        assert picked.session.selection.confidence[0] == confidence
        picked.keys("X")


def test_a_pick_that_has_been_scrolled_away_is_shown_before_it_is_judged(picked):
    picked.keys("J", "End", "A")
    assert picked.counts == (0, 0, 0)
    picked.keys("A")
    assert picked.counts == (1, 0, 0)


def test_accepting_all_in_view_is_one_step(picked):
    in_view = sum(depth_m < picked.view_model.viewport.bottom_m for depth_m, _, _ in PLANES)
    picked.keys("Shift+A")
    assert 1 < in_view < 6
    assert picked.counts == (in_view, 0, 0)
    picked.keys("Ctrl+Z")
    assert statuses(picked) == ["proposed"] * 6


def test_a_range_dragged_on_the_depth_axis_is_reclassified_and_marked_reviewed(picked):
    viewport = picked.view_model.viewport
    ends = [QPoint(20, round(viewport.y_of(depth_m))) for depth_m in (1000.2, 1001.45)]
    picked.drag(*ends, widget=picked.well_view.tracks.axis)
    picked.keys("4")
    assert picked.session.rows.class_name.tolist().count("fault") == 2
    assert statuses(picked)[:3] == ["edited", "edited", "proposed"]
    picked.keys("R")
    assert picked.session.placed.reviewed_m.ravel() == pytest.approx([1000.2, 1001.45], abs=viewport.m_per_px)


def test_marking_reviewed_asks_for_a_verdict_on_what_is_left(picked):
    picked.keys("Ctrl+Shift+A")
    picked.keys("R", answers=[clicking("Reject them")])
    assert picked.counts == (0, 6, 0)
    picked.keys("Ctrl+Z")
    assert (picked.counts, len(picked.session.placed.reviewed_m)) == ((0, 0, 0), 0)


def test_arrows_nudge_depth_azimuth_and_dip(picked):
    picked.keys("J")
    before = plane(picked)
    picked.keys("Down", "Down", "Right", "Shift+Up", "Shift+Up")
    assert np.subtract(plane(picked), before) == pytest.approx([2 * picked.view_model.viewport.m_per_px, 1, 2])
    assert statuses(picked)[0] == "edited"


@pytest.mark.parametrize("seam_keys", [[], ["]", "]", "]"]])
def test_dragging_the_trough_sets_dip_and_azimuth_and_keeps_the_depth(picked, seam_keys):
    picked.keys("J", "J", *seam_keys)
    depth_m, _, azimuth_deg = plane(picked)
    trough = picked.on_trace(picked.session.traces[1], azimuth_deg)
    picked.drag(trough, picked.on_trace(trace_of(depth_m, 60, 100), 100))
    assert plane(picked) == pytest.approx((depth_m, 60, 100), abs=0.8)
    assert plane(picked)[0] == depth_m


@pytest.mark.parametrize("key", ["Ctrl+Z", "J", "A", "Esc"])
def test_a_key_in_the_middle_of_a_drag_ends_it(picked, key):
    picked.keys("J", "A")
    traces, grip = picked.session.traces, picked.on_trace(trace_of(*PLANES[1]), 10)
    QTest.mousePress(picked.track, Qt.MouseButton.LeftButton, pos=grip)
    QTest.mouseMove(picked.track, grip + QPoint(0, 30))
    picked.keys(key)
    QTest.mouseRelease(picked.track, Qt.MouseButton.LeftButton, pos=grip + QPoint(0, 60))
    assert np.array_equal(picked.session.traces, traces)
    assert statuses(picked)[0] == "accepted"


def test_no_key_moves_a_pick_that_is_rejected_or_off_screen(picked):
    traces = picked.session.traces
    picked.keys("J", "X", "K", "Down", "Shift+Up", "S", "J", "End", "Down", "End", "4")
    assert np.array_equal(picked.session.traces, traces)
    assert statuses(picked) == ["rejected", *["proposed"] * 5]


def test_snap_does_not_double_a_pick(picked):
    picked.view_model.review.judge("accept", picked.session.rows)
    draw(picked, trace_of(1001.415, 54, 134))
    before = plane(picked)
    picked.keys("S")
    assert plane(picked) == before
    assert "has a pick" in picked.status_text


def test_points_can_be_clicked_on_the_bare_image(opened):
    clean = opened.well_view.tracks.clean
    opened.keys("P")
    for azimuth_deg in (15, 100, 200, 300):
        depth_m = float((trace_of(*PLANES[0]) @ basis(azimuth_deg))[0])
        opened.click_at(clean.transform.point_of(azimuth_deg, depth_m).toPoint(), clean)
    opened.keys("Return")
    assert plane(opened) == pytest.approx(PLANES[0], abs=1.5)
    assert plane(opened)[0] == pytest.approx(PLANES[0][0], abs=0.003)


def test_a_click_selects_and_changes_nothing(picked):
    picked.click_at(picked.on_trace(trace_of(*PLANES[0]), 200))
    picked.click_at(picked.on_trace(trace_of(*PLANES[1]), 300), modifiers=Qt.KeyboardModifier.ControlModifier)
    assert picked.session.selection.depth_m == pytest.approx([1000.6, 1001.4], abs=STEP_M)
    assert not picked.session.document.can_undo


def test_a_rough_pick_snaps_onto_the_line(opened):
    draw(opened, trace_of(1001.415, 54, 134))
    opened.keys("S")
    depth_m, dip_deg, azimuth_deg = plane(opened)
    assert (depth_m, dip_deg, azimuth_deg) == (
        pytest.approx(1001.4, abs=0.002),
        pytest.approx(50, abs=1),
        pytest.approx(130, abs=2),
    )


def test_points_that_fix_no_plane_add_nothing(opened):
    opened.keys("P")
    for depth_m in (1000.3, 1000.5, 1000.7):
        opened.click_at(opened.point(90, depth_m))
    opened.keys("Return")
    assert len(opened.session.rows) == 0
    assert "three or more points" in opened.status_text


def test_copy_lays_the_neighbours_plane_through_the_cursor(opened):
    draw(opened, trace_of(*PLANES[0]))
    opened.keys("2")
    _, dip_deg, azimuth_deg = plane(opened)
    opened.keys("C")
    opened.click_at(opened.on_trace(trace_of(1000.9, dip_deg, azimuth_deg), 250))
    assert plane(opened) == pytest.approx((1000.9, dip_deg, azimuth_deg), abs=0.003)
    assert opened.session.rows.class_name.tolist() == ["conductive fracture"] * 2


def test_a_trace_takes_several_arcs_and_can_be_made_whole(picked):
    picked.keys("J", "V")
    for start_deg, end_deg in ((30, 90), (300, 200)):
        picked.drag(picked.point(start_deg, 1000.6), picked.point(end_deg, 1000.6))
    assert np.array(picked.session.selection.arcs[0]) == pytest.approx(np.array([(30, 90), (200, 300)]), abs=1.5)
    picked.keys("Shift+V")
    assert picked.session.selection.arcs[0] == ()


def test_breakouts_are_marks_and_stay_out_of_the_score(picked):
    picked.keys("B")
    picked.drag(picked.point(80, 1000.2), picked.point(120, 1000.4))
    (mark,) = picked.session.wall_features
    assert (mark.kind, picked.counts) == ("breakout", (0, 0, 0))
    assert (mark.top_m, mark.bottom_m) == pytest.approx((1000.2, 1000.4), abs=0.003)
    assert (mark.azimuth_deg, mark.width_deg) == pytest.approx((100, 40), abs=1.5)
    picked.keys("Del")
    assert picked.session.wall_features == ()


def test_typing_a_note_runs_no_keys_and_is_kept_when_another_pick_is_clicked(picked):
    picked.keys("J")
    inspector = picked.well_view.pick_panel.inspector
    retype(inspector.aperture, "1,5")
    picked.keys("Return")
    assert picked.track.hasFocus()
    retype(inspector.note, "a <b>x</b> 4")
    grid = picked.well_view.pick_panel.grid
    picked.click_at(QPoint(60, round(3.5 * grid.line_px)), grid.viewport())
    assert (inspector.note.text(), inspector.aperture.text(), picked.track.hasFocus()) == ("", "", True)
    rows = picked.session.rows
    assert (rows.note.tolist()[:2], rows.aperture_mm[0]) == (["a <b>x</b> 4", ""], 1.5)
    assert statuses(picked) == ["accepted", *["proposed"] * 5]


def test_the_inspector_says_how_a_pick_came_to_be(picked):
    origin = picked.well_view.pick_panel.inspector.origin
    picked.keys("J")
    assert origin.text() == "Proposed by the model"
    picked.keys("A", "K")
    assert origin.text() == "Proposed, then accepted singly"
    picked.keys("Down")
    assert origin.text() == "Proposed, then corrected by hand"
    picked.keys("Esc")
    assert origin.text() == ""


def test_the_inspector_names_a_picks_image_when_there_are_several(app, tmp_path):
    app.open(write_log(tmp_path / "two.las", second_image=True), enter)
    origin = app.well_view.pick_panel.inspector.origin
    app.view_model.review.add(trace_of(*PLANES[0]))
    assert origin.text() == "Drawn by hand"
    app.menu("add_image", enter)
    app.view_model.show_image("picks", app.session.interpretation.images[1].id)
    assert origin.text() == "Drawn by hand · on IMG"
    app.view_model.review.add(trace_of(*PLANES[1]))
    assert origin.text() == "Drawn by hand · on AMP"


def test_the_table_follows_the_image_and_selects_by_filter(picked):
    panel = picked.well_view.pick_panel
    picked.click_at(QPoint(60, round(4.5 * panel.grid.line_px)), panel.grid.viewport())
    assert picked.view_model.viewport.centre_m == pytest.approx(PLANES[2][0], abs=STEP_M)
    picked.keys("X", "X", "A")
    click(picked.well_view.score_panel, "FP")
    assert picked.session.rows.depth_m[panel.grid.listing.rows] == pytest.approx([1002.2, 1003.0], abs=STEP_M)
    picked.keys("Ctrl+A", "A")
    assert picked.counts == (3, 0, 0)


def test_a_class_of_ones_own_gets_a_key(picked):
    def add_vein(dialog):
        click(dialog, "Add a class")
        retype(dialog.lines[-1].name, "vein")
        dialog.lines[-1].group.value = "fracture"
        enter(dialog)

    picked.menu("classes", add_vein)
    picked.keys("J", "7")
    assert (picked.session.selection.class_name[0], picked.session.selection.group[0]) == ("vein", "fracture")


def test_thinning_leaves_one_bed_per_length_and_the_score_alone(picked):
    picked.keys("Ctrl+A", "1", "Esc")
    picked.keys("Ctrl+T", answers=[filling("100 m")])
    assert statuses(picked) == ["edited"] * 6

    def without_sparing(dialog):
        click(dialog, "Keep every bed")
        filling("100 m")(dialog)

    picked.keys("Ctrl+T", answers=[without_sparing])
    assert statuses(picked).count("thinned") == 5
    assert picked.counts == (1, 0, 0)


def test_running_again_touches_no_verdict(picked):
    picked.keys("J", "A", "X", "Ctrl+R")
    assert statuses(picked) == ["accepted", "rejected", *["proposed"] * 4]
    assert picked.counts == (1, 1, 0)


def test_the_slider_hides_and_reveals_without_a_new_run(picked):
    picked.window.toolbar.slider.setValue(95)
    assert len(picked.session.rows) == (picked.session.proposals.current.confidence >= 0.95).sum() < 6
    picked.window.toolbar.slider.setValue(20)
    assert len(picked.session.rows) == len(picked.session.proposals.current) >= 6


def test_holding_space_shows_the_bare_image(picked):
    with_picks = picked.track.grab().toImage()
    QTest.keyPress(picked.track, Qt.Key.Key_Space)
    assert picked.track.grab().toImage() != with_picks
    QTest.keyRelease(picked.track, Qt.Key.Key_Space)
    assert picked.track.grab().toImage() == with_picks


def test_an_acoustic_image_has_no_conductive_fracture_among_its_classes_or_keys(app, tmp_path):
    app.open(write_log(tmp_path / "two.las", second_image=True), enter)
    app.menu("add_image", enter)
    app.view_model.show_image("picks", 1)
    classes, shown = app.session.interpretation.classes, []

    def read_names(dialog):
        shown.extend(line.name.text() for line in dialog.lines)
        click(dialog, "Keep")

    app.menu("classes", read_names)
    assert shown[1:3] == ["dark fracture", "bright fracture"]
    assert app.session.interpretation.classes == classes

    def read_keys(dialog):
        assert "Dark fracture" in [each.text() for each in dialog.findChildren(QLabel)]
        dialog.reject()

    app.menu("keys", read_keys)
