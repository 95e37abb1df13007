"""One click, the page key and the right-click menu, in the real window."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from ui import wells

from dipline.geometry import intervals
from dipline.picker import Model
from dipline.picks import Origin, Status
from dipline.session import blind
from dipline.ui.commands.by_exception import LEAST_LOOK_S

SHIFT = Qt.KeyboardModifier.ShiftModifier
FIRST = wells.trace_of(*wells.PLANES[0])


def hover(app, point):
    QTest.mouseMove(app.track, point + QPoint(1, 0))
    QTest.mouseMove(app.track, point)
    app.settle()


def look_at_page(app):
    app.wait_until(lambda: app.view_model.viewport.still_s > LEAST_LOOK_S)


def test_one_click_takes_the_preview_and_three_make_a_hand_pick(picked):
    app, session = picked, picked.session
    session.select(session.rows.id[:1])
    app.keys("X", "Home", "O")
    hover(app, app.on_trace(FIRST, 100))
    previewed = app.well_view.tool.offer
    assert previewed.trace == pytest.approx(FIRST, abs=0.004)
    assert not session.rows.interpreted.any()

    app.click_at(app.on_trace(FIRST, 100))
    assert session.traces[session.current_row] == pytest.approx(previewed.trace)
    assert (session.selection[0].origin, session.selection[0].group) == (Origin.MODEL_AIDED, "fracture")
    app.keys("4")
    app.click_at(app.on_trace(FIRST, 220))
    assert session.traces[session.current_row] == pytest.approx(FIRST, abs=0.004)
    off_the_feature = app.on_trace(FIRST, 340) + QPoint(0, 12)
    app.click_at(off_the_feature, modifiers=SHIFT)
    (pick,) = session.placed.interpreted
    assert (pick.origin, pick.class_name) == (Origin.DRAWN, "fault")
    assert app.on_trace(session.traces[session.current_row], 340).y() == pytest.approx(off_the_feature.y(), abs=1)


def test_a_click_on_a_proposal_selects_it_and_a_drag_does_nothing(picked):
    app, session = picked, picked.session
    app.keys("O")
    app.click_at(app.on_trace(FIRST, 100))
    assert session.selection.depth_m == pytest.approx([FIRST[0]], abs=0.005)
    app.drag(app.on_trace(FIRST, 200), app.on_trace(FIRST, 200) + QPoint(0, 30))
    assert not len(session.placed.picks)


@pytest.mark.parametrize("is_blind", [True, False])
def test_the_model_does_not_help_where_it_is_hidden_or_has_not_run(opened, monkeypatch, is_blind):
    app, session = opened, opened.session
    if is_blind:
        blind.reserve(session, intervals.union([1000, 1004]))
        app.keys("Ctrl+R")
        app.keys("Home")
    runs, threads = [], set()
    monkeypatch.setattr(Model, "run", lambda *_: runs.append(1))
    monkeypatch.setattr(np.linalg, "solve", noting_thread(np.linalg.solve, threads))
    app.keys("O")
    for plane in wells.PLANES[:2]:
        app.show(plane[0])
        app.click_at(app.on_trace(wells.trace_of(*plane), 100))
    picks = session.placed.interpreted
    assert picks.apparent_dip_deg == pytest.approx([35, 50], abs=1)
    assert set(picks.origin) == {Origin.DRAWN}
    assert not runs
    assert threads
    assert threading.main_thread() not in threads


def noting_thread(function, threads):
    def noted(*arguments):
        threads.add(threading.current_thread())
        return function(*arguments)

    return noted


def test_the_page_key_acts_only_on_what_has_been_on_screen(picked):
    app, session, viewport = picked, picked.session, picked.view_model.viewport
    app.view_model.hide_picks(True)
    look_at_page(app)
    app.keys("E")
    assert not len(session.placed.reviewed_m)
    app.view_model.hide_picks(False)
    bottom_m = viewport.bottom_m
    for _ in range(2):
        app.window.run_action("accept_page")
    app.settle()
    assert session.placed.reviewed_m[-1, 1] <= bottom_m
    assert viewport.top_m == pytest.approx(session.placed.reviewed_m[-1, 1])

    top_m = viewport.top_m
    while len(session.selected):
        app.keys("X")
        assert viewport.top_m == top_m
    rejected = np.count_nonzero(session.rows.status == Status.REJECTED)
    while "whole log" not in app.status_text:
        look_at_page(app)
        app.keys("E")
    assert session.placed.reviewed_m == pytest.approx(session.geometry.logged_m, abs=wells.STEP_M)
    assert list(session.placed.interpreted.origin) == [Origin.ACCEPTED_IN_BULK] * (len(wells.PLANES) - rejected)


def test_accepting_the_view_just_after_page_down_takes_the_new_page(picked):
    app, viewport = picked, picked.view_model.viewport
    app.window.run_action("page_down")
    app.window.run_action("accept_in_view")
    app.settle()
    in_view = app.session.rows_between(viewport.top_m, viewport.bottom_m)
    assert in_view.any()
    assert app.session.rows.interpreted.tolist() == in_view.tolist()


def test_a_right_click_selects_a_pick_and_offers_its_actions(picked):
    app = picked
    QTest.mouseClick(app.track, Qt.MouseButton.RightButton, pos=app.on_trace(FIRST, 100))
    menu = QApplication.activePopupWidget()
    assert app.window.qt_actions["reject"] in menu.actions()
    (classes,) = [entry.menu() for entry in menu.actions() if entry.menu()]
    next(entry for entry in classes.actions() if entry.text().startswith("fault")).trigger()
    menu.close()
    (pick,) = app.session.placed.interpreted
    assert (pick.class_name, pick.depth_m) == ("fault", pytest.approx(FIRST[0], abs=0.005))
