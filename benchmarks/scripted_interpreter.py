"""Runs for review.py, in this clone or in the last release: an interpreter who knows the truth, at the real window.

Its arguments are a log, a pickle of the truth, the route, and a pickle to write the outcome to.
"""

import pickle
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication
from scipy.optimize import linear_sum_assignment

from dipline.geometry.sinusoid import basis, to_angles
from dipline.picks import Status
from dipline.ui.window import MainWindow

PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
CLASS_KEYS = {"bedding": "1", "conductive fracture": "2", "resistive fracture": "3"}
AIM_ERROR_PX = 1.0
MOST_ALTERNATIVES = 2
LOOK_S = 0.2


class Window:
    """The window of either release, with the model run. It counts every key, click and notch of the wheel."""

    def __init__(self, log_path):
        self.actions = Counter()
        self.window = MainWindow()
        self.window.showNormal()
        self.window.resize(1366, 740)
        self.is_old = not hasattr(self.window, "well_view")
        self._answering = QTimer(interval=20, timeout=self._show_all_proposals)
        self._answering.start()
        self.window.open_path(log_path, confirm=False)
        self.wait_until(lambda: self.view is not None and self.model.images and self.window.tasks.idle)
        self.session, self.viewport, self.track = self.view.session, self.model.viewport, self.view.tracks.picks
        self.window.run_action("pick")
        self.wait_until(
            lambda: self._show_all_proposals() or (len(self.session.rows) and not self.view.model_run.running)
        )
        self._answering.stop()
        self.window.activateWindow()
        self.wait_until(self.window.isActiveWindow)
        self.track.setFocus()
        self.window.setUpdatesEnabled(False)  # painting would take most of the time, and changes no count

    @property
    def view(self):
        return self.window.desk if self.is_old else self.window.well_view

    @property
    def model(self):
        return self.view.bench if self.is_old else self.view.view_model

    @property
    def transform(self):
        return self.track.wall if self.is_old else self.track.transform

    def wait_until(self, condition):
        deadline = time.monotonic() + 600
        QApplication.processEvents()
        while not condition():
            assert time.monotonic() < deadline, "the window did not get there"
            time.sleep(0.003)
            QApplication.processEvents()

    def settle(self):
        if self.viewport.gliding:  # waiting for thousands of glides would only take time
            self.viewport.jump_to(self.viewport._glide.endValue())
        self.wait_until(lambda: self.window.tasks.idle)

    def key(self, name):
        self.actions["keys"] += 1
        combination = QKeySequence(name)[0]
        QTest.keyClick(self.track, combination.key(), combination.keyboardModifiers())
        self.settle()

    def click(self, point, modifiers=PLAIN):
        self.actions["clicks"] += 1
        QTest.mouseClick(self.track, Qt.MouseButton.LeftButton, modifiers, point)
        self.settle()

    def scroll_to(self, top_m, bottom_m):
        """Turn the wheel until these depths are on screen, or as nearly as they fit."""
        viewport = self.viewport
        while (top_m < viewport.top_m) != (bottom_m > viewport.bottom_m):
            down, was_m = bottom_m > viewport.bottom_m, viewport.top_m
            self.actions["wheel"] += 1
            at, turn = QPointF(50, 50), QPoint(0, -120 if down else 120)
            wheel = QWheelEvent(
                at, at, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
            )
            QApplication.sendEvent(self.track, wheel)
            self.settle()
            overshot = top_m < viewport.top_m if down else bottom_m > viewport.bottom_m
            if overshot or viewport.top_m == was_m:
                return

    def _show_all_proposals(self):
        for button in (QApplication.activeModalWidget() or self.window).findChildren(QAbstractButton):
            if button.text().startswith("Show all") and button.isVisible():
                button.click()


class Interpreter:
    """Judges by the hit rule, and aims with a small error at places where a feature really shows."""

    def __init__(self, window, truth):
        self.window, self.session = window, window.session
        self.traces, self.class_names, self.azimuths_deg = truth["traces"], truth["class_names"], truth["azimuths_deg"]
        self.rule, self.diameter_m = truth["rule"], truth["diameter_m"]
        self.random = np.random.default_rng(0)
        self.tried = set()
        self.outcome = {}

    def hits(self, traces, true_traces):
        """[traces, true traces]: which pairs are within the rule."""
        (dip_deg, azimuth_deg), (true_dip_deg, true_azimuth_deg) = (
            to_angles(each, self.diameter_m) for each in (traces[:, None], true_traces)
        )
        turn_deg = (azimuth_deg - true_azimuth_deg + 180) % 360 - 180
        errors = np.stack([traces[:, :1] - true_traces[:, 0], dip_deg - true_dip_deg, turn_deg], -1)
        return (np.abs(errors) <= self.rule).all(-1)

    def pairs_near(self, top_m, bottom_m):
        """The true plane of each standing pick or proposal near some depths that has one, by its id."""
        session = self.session
        rows = np.flatnonzero(session.rows_between(top_m - 0.5, bottom_m + 0.5) & session.standing)
        true_rows = self.true_between(top_m - 0.6, bottom_m + 0.6)
        traces, true_traces = session.traces[rows], self.traces[true_rows]
        hits = self.hits(traces, true_traces)
        paired = linear_sum_assignment(np.where(hits, np.abs(traces[:, :1] - true_traces[:, 0]), 1e3))
        return {
            session.rows.id[rows[row]]: true_rows[true] for row, true in zip(*paired, strict=True) if hits[row, true]
        }

    def true_between(self, top_m, bottom_m):
        return np.flatnonzero((self.traces[:, 0] >= top_m) & (self.traces[:, 0] <= bottom_m))

    def misses(self, top_m, bottom_m):
        found = set(self.pairs_near(top_m, bottom_m).values())
        return [true for true in self.true_between(top_m, bottom_m) if true not in found | self.tried]

    def is_right(self, trace, true):
        """Within the rule, and nearer to this plane than to any other that it could pass for."""
        hits = np.flatnonzero(self.hits(trace[None], self.traces)[0])
        return true in hits and hits[np.abs(self.traces[hits, 0] - trace[0]).argmin()] == true

    def selected_is_right(self, true):
        row = self.session.current_row
        return row is not None and self.is_right(self.session.traces[row], true)

    def points_on(self, trace, azimuths_deg):
        """Three places spread along the part of a trace that is on screen, after any scrolling that they need."""
        window, depths_m = self.window, trace @ basis(azimuths_deg)
        margin_m = 5 * window.viewport.m_per_px

        def on_screen():
            return (depths_m > window.viewport.top_m + margin_m) & (depths_m < window.viewport.bottom_m - margin_m)

        if on_screen().mean() < 0.6:
            window.scroll_to(depths_m.min() - margin_m, depths_m.max() + margin_m)
        places = np.flatnonzero(on_screen())
        chosen = places[((np.array([1, 0, 2]) + self.random.uniform(0.2, 0.8)) * len(places) / 3).astype(int)]
        points = [window.transform.point_of(azimuths_deg[place], depths_m[place]) for place in chosen]
        return [(point + QPointF(0, self.random.normal(0, AIM_ERROR_PX))).toPoint() for point in points]

    def give_class(self, true):
        if self.session.selection.class_name[0] != self.class_names[true]:
            self.window.key(CLASS_KEYS[self.class_names[true]])

    def judge_selected(self):
        pick = self.session.selection
        true = self.pairs_near(pick.depth_m[0], pick.depth_m[0]).get(pick.id[0])
        if true is not None:
            self.give_class(true)
        self.window.key("X" if true is None else "A")

    def finish_new_pick(self, true):
        """Snap a new pick that is off, and then give it its class, or delete it if it is still off."""
        if not self.selected_is_right(true):
            self.window.key("S")
        if self.selected_is_right(true):
            self.give_class(true)
        else:
            self.window.key("Del")


class OneByOne(Interpreter):
    """A or X for each proposal. Each miss is picked by three points as it goes by, so it seldom needs scrolling."""

    def review(self):
        window, session = self.window, self.session
        window.key("P")
        window.key("J")
        done_m = self.traces[0, 0] - 1
        while True:
            waiting = session.selection[session.selection.status == Status.PROPOSED]
            next_m = waiting.depth_m[0] if len(waiting) else self.traces[-1, 0] + 1
            if misses := self.misses(done_m - 0.05, next_m):
                for true in misses:
                    self.pick_by_points(true)
                window.key("A")  # back to the queue
            if not (session.rows.status == Status.PROPOSED).any():
                break
            self.judge_selected()
            done_m = next_m
        window.key("Ctrl+Shift+A")
        window.key("R")

    def pick_by_points(self, true):
        self.tried.add(true)
        for point in self.points_on(self.traces[true], self.azimuths_deg[true]):
            self.window.click(point)
        self.window.key("Return")
        self.finish_new_pick(true)


class ByException(Interpreter):
    """The beds on trend at once, and then page by page: reject what is wrong, click each miss, and accept the page.

    With `judges_the_queue`, each proposal that the trend leaves also gets a verdict of its own.
    """

    judges_the_queue = False

    def review(self):
        from dipline.ui.commands.by_exception import page_end_m

        window, session = self.window, self.session
        self.outcome.update(preview_ms=[], actions_for_a_miss=[])
        window.key("Ctrl+Shift+T")
        self.outcome["on_trend"] = session.rows.where(session.rows.interpreted)
        window.key("O")
        while "whole log is reviewed" not in window.window.status.message.text():
            top_m, end_m = window.viewport.top_m, page_end_m(window.viewport)
            self.correct(top_m, end_m)
            for true in self.misses(top_m, end_m):
                self.pick_with_one_click(true)
            # Back, if a miss or a verdict has moved the view off the top of the page.
            window.scroll_to(max(top_m, session.geometry.top_m), max(top_m, session.geometry.top_m))
            if page_end_m(window.viewport) <= end_m + 1e-6:
                window.wait_until(lambda: window.viewport.still_s > LOOK_S)
                window.key("E")

    def correct(self, top_m, end_m):
        session = self.session
        on_page = session.rows.where(session.rows_between(top_m, end_m) & session.standing)
        for pick in on_page:
            true = self.pairs_near(top_m, end_m).get(pick.id)
            is_queued = self.judges_the_queue and pick.status == Status.PROPOSED
            is_wrong = true is None or pick.class_name != self.class_names[true]
            if (is_queued or is_wrong) and self.select(pick):
                self.judge_selected()

    def select(self, pick):
        """Click on a trace, at up to three places if other traces are in the way."""
        window, session = self.window, self.session
        for attempt in range(3):
            (rows,) = np.nonzero(session.rows.id == pick.id)
            if not len(rows) or session.selected.tolist() == [pick.id]:
                break
            start_deg, end_deg = pick.arcs[0] if pick.arcs else (0, 360)
            azimuths_deg = start_deg + np.linspace(0, (end_deg - start_deg) % 360 or 360, 90, endpoint=False)
            point = self.points_on(session.traces[rows[0]], azimuths_deg)[attempt]
            if (offer := self.preview_at(point)) is not None and offer.picked_id is not None:
                window.click(point)
        return session.selected.tolist() == [pick.id]

    def preview_at(self, point):
        window, tool = self.window, self.window.view.tool
        # On its way, the pointer starts the preparation of the page.
        QTest.mouseMove(window.track, point + QPoint(0, 20 if point.y() < 40 else -20))
        window.settle()
        started = time.perf_counter()
        QTest.mouseMove(window.track, point)
        window.settle()
        self.outcome["preview_ms"].append(1000 * (time.perf_counter() - started))
        return tool.offer

    def pick_with_one_click(self, true):
        window, tool = self.window, self.window.view.tool
        self.tried.add(true)
        before = window.actions.total()
        points = self.points_on(self.traces[true], self.azimuths_deg[true])
        if self.session.current_row is not None and self.session.selection.status[0] == Status.MANUAL:
            last_trace = self.session.traces[self.session.current_row]
            if window.transform.distances_px(last_trace[None], QPointF(points[0]))[0] < 8:
                window.key("Return")  # or the click would move the last pick
        self.preview_at(points[0])
        for _ in range(MOST_ALTERNATIVES):
            if tool.offer is not None and (
                tool.offer.picked_id is not None or not self.is_right(tool.offer.trace, true)
            ):
                window.key("Z")
        if tool.offer is not None and tool.offer.picked_id is None:
            window.click(points[0])
            for point in points[1:]:
                if not self.selected_is_right(true):
                    window.click(point, SHIFT)
        else:
            window.key("P")
            for point in points:
                window.click(point)
            window.key("Return")
            window.key("O")
        self.finish_new_pick(true)
        self.outcome["actions_for_a_miss"].append(window.actions.total() - before)


class ThroughTheQueue(ByException):
    judges_the_queue = True


def main():
    log_path, truth_path, route, outcome_path = sys.argv[1:]
    application = QApplication([])
    window = Window(Path(log_path))
    kind = {"one by one": OneByOne, "by exception": ByException, "through the queue": ThroughTheQueue}[route]
    interpreter = kind(window, pickle.loads(Path(truth_path).read_bytes()))
    proposals = len(window.session.rows)
    interpreter.review()
    rows = window.session.rows
    assert not (rows.status == Status.PROPOSED).any(), "proposals were left"
    outcome = interpreter.outcome | {"actions": window.actions, "proposals": proposals}
    outcome["traces"] = window.session.traces[window.session.standing]
    Path(outcome_path).write_bytes(pickle.dumps(outcome))
    window.window.close()
    application.quit()


if __name__ == "__main__":
    main()
