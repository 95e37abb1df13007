"""Working on the first part of a log while the rest is read."""

import threading
import time

import numpy as np
import pytest
from logs.writers import Sample, write_dlis
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from ui import wells
from ui.driver import choosing, click, clicking, enter

import dipline
from dipline.aperture.electrical import ElectricalConstants, ExcessConductance
from dipline.files import user_folder
from dipline.formats.logs import scan_log, scanning
from dipline.ui import log_reading, plane_search
from dipline.ui.plane_search import find_planes
from dipline.well import Edit
from dipline.well.apertures import with_electrical, with_walls

PLANE = wells.PLANES[-1]


@pytest.fixture
def rest(app, monkeypatch):
    """Logs open by their first half or so, and the rest is held back until this is called."""
    may_finish = threading.Event()

    def held_scan(path, progress, options, in_child):
        while not may_finish.wait(0.01):
            progress(0.5)
        return scan_log(path, progress, options)

    def settle_but_for_reading():
        app.wait_until(lambda: not app._answers and app.well_view and app.view_model.images)
        QApplication.processEvents()

    def finish():
        vars(app).pop("settle", None)
        may_finish.set()
        app.settle()

    monkeypatch.setattr(scanning, "_PART_BYTES", (600_000,))
    monkeypatch.setattr(scanning, "_LARGEST_PART_SHARE", 1)
    monkeypatch.setattr(log_reading, "scan_log", held_scan)
    app.settle = settle_but_for_reading
    finish.may_finish = may_finish
    return finish


def upward_log(path, change=lambda rows: rows):
    """The known planes, logged upward. `change` takes and gives the lines of data."""
    header, data = wells.write_log(path).read_text().split("~A\n")
    path.write_text(header + "~A\n" + "\n".join(change(data.splitlines()[::-1])) + "\n")
    return path


def pick_by_hand(app, plane=PLANE):
    app.view_model.viewport.zoom_to(0.001)
    app.view_model.viewport.jump_to(plane[0] - 0.2)
    app.keys("P")
    for azimuth_deg in (40, 160, 280):
        app.click_at(app.on_trace(wells.trace_of(*plane), azimuth_deg))
    app.keys("Return", "Esc")


def planes(picks):
    return np.column_stack([picks.depth_m, picks.apparent_dip_deg, picks.apparent_azimuth_deg])


def assert_is_the_plane(picks, plane=PLANE):
    assert (np.abs(planes(picks) - plane) <= (0.002, 1, 2)).all() and len(picks) == 1


def bar(app):
    return app.well_view.notices["notes"].accessibleName()


def with_depths(rows, depth_of):
    return [f"{depth_of(float(depth)):.4f} {values}" for depth, values in (row.split(" ", 1) for row in rows)]


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (lambda rows: rows, "Logged upward"),
        (lambda rows: rows[:900] + rows[950:], "skips depths"),
        (lambda rows: rows[:600] + with_depths(rows[600:], lambda depth: 1004 - 0.7 * (1004 - depth)), "resampled"),
    ],
)
def test_work_on_the_first_part_stays_on_its_rock(app, rest, tmp_path, change, note):
    app.open(upward_log(tmp_path / "well.las", change), enter)
    assert app.session.geometry.top_m > 1004 and "You can pick from" in bar(app)
    pick_by_hand(app)
    app.keys("B")
    app.drag(app.point(80, 1005.5), app.point(120, 1005.7))
    app.keys("Esc", "Esc")
    app.view_model.review.mark_interval(1005.45, 1005.75, "reviewed", "accept")
    before, feature = planes(app.session.rows), app.session.wall_features[0]
    top_m = app.view_model.viewport.top_m
    rest()
    assert app.session.geometry.top_m < 1001.3 and note in bar(app)
    assert app.view_model.viewport.top_m == top_m

    def assert_all_is_as_it_was():
        assert planes(app.session.rows) == pytest.approx(before, abs=1e-6)
        now = app.session.wall_features[0]
        assert (now.top_m, now.bottom_m) == pytest.approx((feature.top_m, feature.bottom_m), abs=1e-6)
        assert app.session.placed.reviewed_m.ravel() == pytest.approx([1005.45, 1005.75], abs=1e-6)

    assert_all_is_as_it_was()
    assert_is_the_plane(app.session.rows)
    log = app.view_model.image_in("picks").log
    assert log.values[round(log.geometry.row_at(PLANE[0])), round((PLANE[2] + 90) / 360 * wells.COLUMNS)] < 70
    app.keys("Ctrl+W")
    app.open(tmp_path / "well.dipline")
    assert_all_is_as_it_was()
    app.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert not len(app.session.rows) and not app.session.document.can_undo
    app.keys("Ctrl+Shift+Z", "Ctrl+Shift+Z", "Ctrl+Shift+Z")
    assert_all_is_as_it_was()


def test_widths_that_were_measured_on_the_first_part_stay(app, rest, tmp_path):
    def finer_above(rows):
        return rows[:600] + with_depths(rows[600:], lambda depth: 1004 - 0.7 * (1004 - depth))

    app.open(upward_log(tmp_path / "well.las", finer_above), enter)
    pick_by_hand(app)
    session = app.session
    before = session.placed.in_pixels(session.rows.id)
    fracture = before.changed(class_name="dark fracture", group="fracture")
    measured = session.rows.changed(aperture_mm=12.0, aperture_source="measured")
    walled = with_walls(fracture, measured, session.geometry)
    constants = ElectricalConstants(rm_ohmm=0.1)
    both = with_electrical(walled, [ExcessConductance(2.0, 50.0)], constants, session.geometry)
    session.do(Edit("Measure", removed=before, added=both))
    widths_mm = 12.0, session.rows.electrical_aperture_mm[0]
    rest()
    session.undo()
    session.redo()
    assert (session.rows.aperture_mm[0], session.rows.electrical_aperture_mm[0]) == pytest.approx(widths_mm)


def test_a_run_follows_on_by_itself_in_a_dlis(app, rest, tmp_path):
    sample = Sample(wells.wall()[1], wells.TOP_M, wells.STEP_M, wells.DIAMETER_M, investigation_m=0, unit="")
    app.open(write_dlis(tmp_path / "well.dlis", sample), enter)
    app.keys("Ctrl+R")
    assert "Then comes: Run the model" in bar(app) and not app.well_view.model_run.running
    app.expect(clicking("Show all"))
    rest()
    assert app.session.rows.depth_m == pytest.approx([plane[0] for plane in wells.PLANES], abs=wells.STEP_M)
    assert "damaged" not in bar(app)


def test_stopping_and_closing_lose_nothing_and_leave_nothing(app, rest, tmp_path):
    app.open(upward_log(tmp_path / "well.las"), enter)
    pick_by_hand(app)
    app.keys("Down", "Ctrl+Z")
    click(app.window.status, "Cancel")
    app.wait_until(lambda: app.window.tasks.idle)
    assert "Reading was stopped" in bar(app) and not list((user_folder("cache") / "images").iterdir())
    app.settle()
    click(app.well_view, "Read the rest")
    app.window.close_project()
    rest()
    project = dipline.open_project(tmp_path / "well.dipline")
    assert_is_the_plane(project.picks)
    with pytest.raises(dipline.DiplineError, match="let the reading finish"):
        dipline.set_steps(tmp_path / "well.dipline", ["repair"])
    app.open(tmp_path / "well.las")
    assert app.session.geometry.rows == wells.ROWS
    assert_is_the_plane(app.session.rows)
    depth_m = app.session.rows.depth_m
    app.keys("Ctrl+Shift+Z")
    assert 0 < app.session.rows.depth_m - depth_m < 0.02


def test_a_file_that_is_bad_further_on_keeps_the_picks_for_its_repaired_copy(app, rest, tmp_path):
    app.open(upward_log(tmp_path / "well.las", lambda rows: [*rows[:1000], "1002 oops", *rows[1000:]]), enter)
    pick_by_hand(app)
    rest()
    assert "has 2 values" in bar(app) and "Your picks there are saved" in bar(app)
    assert_is_the_plane(dipline.open_project(tmp_path / "well.dipline").picks)
    app.menu("geometry", clicking("OK"))
    assert "needs the whole log" in app.messages[-1]
    other = upward_log(tmp_path / "other.las", lambda rows: with_depths(rows, lambda depth: depth + 50))
    app.menu("locate", choosing(other), clicking("OK"))
    assert "differs in its depths" in app.messages[-1]
    app.menu("locate", choosing(upward_log(tmp_path / "repaired.las")), clicking("Use it"))
    assert app.session.geometry.rows == wells.ROWS
    assert_is_the_plane(app.session.rows)


def test_depths_that_turn_out_to_count_below_zero_turn_the_picks_over(app, rest, tmp_path):
    app.open(upward_log(tmp_path / "well.las", lambda rows: with_depths(rows, lambda depth: depth - 1004)), enter)
    pick_by_hand(app, (PLANE[0] - 1004, *PLANE[1:]))
    rest()
    app.expect(lambda dialog: (QTest.keyClick(dialog.answer, Qt.Key.Key_Down), click(dialog, "Continue")))
    click(app.well_view, "Answer")
    app.settle()
    assert_is_the_plane(app.session.rows, (1004 - PLANE[0], PLANE[1], PLANE[2] - 180))


def test_the_log_does_not_grow_under_a_dialog(app, rest, tmp_path):
    app.open(upward_log(tmp_path / "well.las"), enter)

    def keep_open(dialog):
        rest.may_finish.set()
        app.wait_until(lambda: not app.window.tasks.shown)
        assert app.session.geometry.rows < wells.ROWS
        dialog.reject()

    app.menu("classes", keep_open)
    app.wait_until(lambda: app.session.geometry.rows == wells.ROWS)


def test_a_click_that_is_still_being_searched_is_not_lost(app, rest, tmp_path, monkeypatch):
    def find_once_all_is_read(request, model):
        rest.may_finish.set()
        while any(task.title not in ("", "Finding the plane") for task in app.window.tasks.running):
            time.sleep(0.01)
        return find_planes(request, model)

    app.open(upward_log(tmp_path / "well.las"), enter)
    app.view_model.viewport.zoom_to(0.001)
    app.view_model.viewport.jump_to(PLANE[0] - 0.2)
    app.keys("O")
    monkeypatch.setattr(plane_search, "find_planes", find_once_all_is_read)
    app.click_at(app.on_trace(wells.trace_of(*PLANE), 100))
    rest()
    assert app.session.rows.depth_m == pytest.approx([PLANE[0]], abs=wells.STEP_M)
    app.click_at(app.on_trace(wells.trace_of(*PLANE), 250))
    assert app.session.rows.depth_m == pytest.approx([PLANE[0]], abs=wells.STEP_M)


def test_the_user_can_have_it_all_read_first(app, rest, tmp_path):
    def check_whole(dialog):
        assert dialog.editors["top_m"].text() == "1000 m"
        enter(dialog)

    app.open(upward_log(tmp_path / "well.las"), clicking("Read it all first"), check_whole)
    assert app.session.geometry.rows == wells.ROWS
