"""Works the real window by key and mouse, and answers its dialogs."""

import time

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMessageBox

from dipline.geometry.sinusoid import basis

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
PATIENCE_S = 60


def click(parent, text):
    """Click the button whose text starts so."""
    (found,) = [
        each for each in parent.findChildren(QAbstractButton) if each.text().startswith(text) and each.isVisible()
    ]
    assert found.isEnabled(), f"{text} is disabled"
    QTest.mouseClick(found, LEFT, pos=QPoint(8, found.height() // 2))


def retype(field, text):
    field.setFocus()
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_Delete)
    QTest.keyClicks(field, text)


def enter(widget):
    QTest.keyClick(widget, Qt.Key.Key_Return)


def clicking(text):
    return lambda dialog: click(dialog, text)


def filling(*texts):
    """Type into a form's fields in order, and press Enter."""

    def answer(dialog):
        for field, text in zip(dialog.findChildren(QLineEdit), texts, strict=False):
            retype(field, text)
        enter(dialog)

    return answer


def choosing(path):
    def answer(dialog):
        assert isinstance(dialog, QFileDialog)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        enter(field)

    return answer


class Driver:
    def __init__(self, window):
        self.window = window
        self.messages = []
        """The text of every message box that has come up."""
        self.declines_blind_offers = True
        """Whether an offer of blind intervals for a reference is declined, if no answer is expected."""
        self._answers, self._failures, self._handled = [], [], []
        self._timer = QTimer(interval=5)
        self._timer.timeout.connect(self._watch)
        self._timer.start()

    @property
    def well_view(self):
        return self.window.well_view

    @property
    def view_model(self):
        return self.well_view.view_model

    @property
    def session(self):
        return self.well_view.session

    @property
    def track(self):
        return self.well_view.tracks.picks

    @property
    def status_text(self):
        return self.window.status.message.text()

    @property
    def counts(self):
        """TP, FP and FN as the panel shows them."""
        return tuple(int(cell.text().split()[1]) for cell in self.well_view.score_panel.cells.values())

    def expect(self, *answers):
        """What to do with each of the next dialogs. Any other dialog fails the test."""
        self._answers += answers

    def stop(self):
        self._timer.stop()

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition() and not self._failures:
            assert time.monotonic() < deadline, "the window did not get there"
            QApplication.processEvents()
            time.sleep(0.002)
        if self._failures:
            raise self._failures.pop(0)

    def settle(self):
        def quiet():
            QApplication.processEvents()
            self._answer_blind_offer()
            if self._answers or not self.window.tasks.idle:
                return False
            if self.window.campaign_page is not None and not self.window.campaign_page.settled:
                return False
            if self.well_view is None:
                return True
            busy = (
                self.view_model.viewport.gliding
                or self.well_view.model_run.running
                or not self.view_model.score.settled
            )
            autosave = self.session.document.autosave
            return not busy and (autosave.saved or autosave.failure is not None)

        self.wait_until(quiet)
        QApplication.processEvents()

    def keys(self, *names, answers=()):
        self.expect(*answers)
        for name in names:
            self.window.activateWindow()
            self.wait_until(self.window.isActiveWindow)
            combination = QKeySequence(name)[0]
            target = QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            self.settle()

    def menu(self, name, *answers):
        self.expect(*answers)
        self.window.qt_actions[name].trigger()
        self.settle()

    def open(self, path, *answers):
        self.keys("Ctrl+O", answers=[choosing(path), *answers])

    def point(self, azimuth_deg, depth_m):
        point = self.track.transform.point_of(azimuth_deg, depth_m).toPoint()
        assert self.track.rect().contains(point), "that place is not on screen"
        return point

    def on_trace(self, trace, azimuth_deg):
        return self.point(azimuth_deg, float((np.asarray(trace) @ basis(azimuth_deg))[0]))

    def show(self, depth_m):
        self.view_model.viewport.centre_on(depth_m)
        self.settle()

    def click_at(self, point, widget=None, modifiers=PLAIN):
        QTest.mouseClick(widget or self.track, LEFT, modifiers, point)
        self.settle()

    def drag(self, start, end, widget=None):
        widget = widget or self.track
        QTest.mousePress(widget, LEFT, PLAIN, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(widget, point)
        QTest.mouseRelease(widget, LEFT, PLAIN, end)
        self.settle()

    def _answer_blind_offer(self):
        """Answer the bar over the log as if it were a dialog."""
        bar = self.well_view.notices.get("blind") if self.well_view else None
        if bar is None or not bar.isVisible() or QApplication.activeModalWidget() is not None:
            return
        if self._answers:
            self._answers.pop(0)(bar)
        elif self.declines_blind_offers and "the reference picks" in bar.accessibleName():
            click(bar, "Show all")

    def _watch(self):
        dialog = QApplication.activeModalWidget()
        if dialog is not None and dialog.isVisible() and not any(dialog is other for other in self._handled):
            self._handled.append(dialog)
            # Not from this timer, which would stay silent while an answer opened a further dialog.
            QTimer.singleShot(0, lambda: self._answer(dialog))

    def _answer(self, dialog):
        text = dialog.text() if isinstance(dialog, QMessageBox) else dialog.windowTitle()
        if isinstance(dialog, QMessageBox):
            self.messages.append(text)
        try:
            assert self._answers, f"a dialog that was not expected: {text}"
            self._answers.pop(0)(dialog)
            assert not dialog.isVisible(), f"the dialog stayed open: {text}"
        except Exception as failure:
            self._failures.append(failure)
            dialog.reject()
