"""Works the window of this release or the last, answers its dialogs, and watches for stalls of its UI thread."""

import shutil
import sys
import time
from pathlib import Path
from unittest.mock import MagicMock

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QTabBar

from features import own_now_s

_PATIENCE_S = 300
_DIALOG_PATIENCE_S = 30
_NAMES_IN_LAST_RELEASE = {
    "save_as": "save_elsewhere",
    "import_wall_features": "import_marks",
    "export_wall_features": "export_marks",
}


def _print_unless_offscreen_remark(_kind, _context, text):
    if not text.startswith("This plugin does not support"):
        print(text, file=sys.stderr)


class WindowDriver:
    """A dialog is accepted as it comes up, after the `fill` that was given. A file dialog is not shown at all."""

    def __init__(self):
        from dipline.ui import app, widgets
        from dipline.ui.window import MainWindow

        qInstallMessageHandler(_print_unless_offscreen_remark)
        self._application = app.make_application()
        sys.setswitchinterval(0.001)
        self._problems = []
        sys.excepthook = lambda _kind, error, _traceback: self._problems.append(repr(error))
        self._file_dialog = widgets.QFileDialog = MagicMock()
        self._file_dialog.return_value.exec.return_value = 1
        self._fill, self._answered = None, []
        self._kept_in_cache = set(Path("home/cache/images").iterdir())
        self.watch_afresh()
        self._heart = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._beat)
        self._heart.start()
        self.window = MainWindow(lazy=True)
        self.window.showNormal()
        self.window.resize(1366, 740)
        self.window.preload()
        self.until_idle()

    @property
    def view(self):
        return self.window.well_view if hasattr(self.window, "well_view") else self.window.desk

    @property
    def model(self):
        return self.view.view_model if hasattr(self.view, "view_model") else self.view.bench

    @property
    def campaign_page(self):
        return getattr(self.window, "campaign_page", None)

    @property
    def session(self):
        return self.view.session

    def do(self, *actions, file=None, fill=None):
        """Run actions by name, each until the window has answered."""
        self._fill = fill
        if file is not None:
            self._file_dialog.getOpenFileName.return_value = str(Path(file).absolute()), ""
            self._file_dialog.return_value.selectedFiles.return_value = [str(Path(file).absolute())]
        for action in actions:
            self.window.run_action(action if action in self.window.qt_actions else _NAMES_IN_LAST_RELEASE[action])
            self.until_answered()
        if file is not None:
            self.until(lambda: Path(file).exists() or self._is_idle())
            assert Path(file).exists(), f"{file} was not written"

    def press(self, key):
        """Press a key, named as in `Qt.Key`, over the picks' track."""
        QTest.keyClick(self.view.tracks.picks, Qt.Key[f"Key_{key}"])
        self.until_answered()

    def open_campaign(self, name):
        """Open a folder, until its holes are listed."""
        self._fill = None
        self.window.open_path(Path(name).absolute())
        self.until(lambda: self.campaign_page.contents.holes)

    def open(self, name):
        """Open a file, until there is rock on screen."""
        self._fill = None
        self.window.open_path(Path(name).absolute())
        self.until(lambda: self.view is not None and self.model.images)
        self.view.tracks.picks.repaint()

    def forget(self, name):
        """Close the project, and make it as if this log had never been opened."""
        self.close()
        for project in Path().glob(f"{Path(name).stem}*.dipline"):
            project.unlink()
        for entry in set(Path("home/cache/images").iterdir()) - self._kept_in_cache:
            shutil.rmtree(entry)
        with Path(name).open("rb") as stream:  # from memory, so that the disk's speed does not count
            while stream.read(1 << 24):
                pass

    def close(self):
        self.window.close_project()
        if self.campaign_page is not None:
            self.window.close_campaign()
        self.until_idle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as the event loop would

    def start_afresh(self):
        """Open a new copy of the project, at 1:10 on the first of its proposals."""
        self.close()

        shutil.rmtree("out", ignore_errors=True)
        Path("out").mkdir()
        shutil.copy("well.dipline", "copy.dipline")
        self.open("copy.dipline")
        geometry, viewport = self.session.geometry, self.model.viewport
        viewport.set_scale(10)
        viewport.jump_to(geometry.depth_at(0.6 * geometry.rows))
        self.view.docks["Picks"].raise_()
        self.window.activateWindow()
        self.view.take_keys()
        self.until(self.view.tracks.picks.hasFocus)
        self.do("next")
        self.until_idle()

    def click(self, across, down):
        """Click the picks' track, at these shares of its width and height."""
        track = self.view.tracks.picks
        QTest.mouseClick(track, Qt.MouseButton.LeftButton, pos=self._point(across, down))
        self.until_answered()

    def drag(self, start, end):
        track = self.view.tracks.picks
        QTest.mousePress(track, Qt.MouseButton.LeftButton, pos=self._point(*start))
        QTest.mouseMove(track, self._point(*end))
        QTest.mouseRelease(track, Qt.MouseButton.LeftButton, pos=self._point(*end))
        self.until_answered()

    def drag_header(self, start, end):
        """Drag from one point of the headers to another. Each is a track's number and a share of its width."""
        headers = self.view.tracks.headers
        header = headers[start[0]]
        first, last = (
            header.mapFromGlobal(headers[number].mapToGlobal(QPoint(int(share * headers[number].width()), 10)))
            for number, share in (start, end)
        )
        QTest.mousePress(header, Qt.MouseButton.LeftButton, pos=first)
        QTest.mouseMove(header, last)
        QTest.mouseRelease(header, Qt.MouseButton.LeftButton, pos=last)
        self.until_answered()

    def show_panel(self, title):
        self.view.docks[title].show()
        self.view.docks[title].raise_()
        self.until_idle()

    def visit_tabs(self, parent):
        """Show each page of the tabs in a widget."""
        for tabs in parent.findChildren(QTabBar):
            for index in range(tabs.count()):
                tabs.setCurrentIndex(index)
                self.until_idle()

    def other_windows(self):
        return [each for each in QApplication.topLevelWidgets() if each.isVisible() and each is not self.window]

    def until_answered(self):
        """Until the work that the status bar shows is done, and the project is saved, scored and painted."""

        def answered():
            if self.window.tasks.shown:
                return False
            if self.view is None:
                return True
            return self.session.document.autosave.saved and self.model.score.settled and not self.view.model_run.running

        self.until(answered)

    def until_idle(self):
        """Until the work in the background is done too."""
        self.until_answered()
        self.until(self._is_idle)

    def until(self, condition):
        deadline = time.perf_counter() + _PATIENCE_S
        QApplication.processEvents()
        while not self._problems and not condition():
            if time.perf_counter() > deadline:
                raise TimeoutError("the window did not get there")
            time.sleep(0.001)
            QApplication.processEvents()
        QApplication.processEvents()
        self._beat()
        if self._problems:
            problems, self._problems = self._problems, []
            raise RuntimeError(problems[0])

    def watch_afresh(self):
        self.stall_s, self._beat_at = 0.0, own_now_s()

    def _is_idle(self):
        is_gliding = self.view is not None and self.model.viewport.gliding
        return self.window.tasks.idle and not is_gliding and (self.campaign_page is None or self.campaign_page.settled)

    def _point(self, across, down):
        track = self.view.tracks.picks
        return QPoint(round(across * track.width()), round(down * track.height()))

    def _beat(self):
        now = own_now_s()
        self.stall_s, self._beat_at = max(self.stall_s, now - self._beat_at), now
        dialog = QApplication.activeModalWidget()
        if dialog is not None and not any(dialog is other for other in self._answered):
            self._answered.append(dialog)
            # Not from this timer, which would stay silent while an answer opened a further dialog.
            QTimer.singleShot(0, lambda: self._answer(dialog))

    def _answer(self, dialog):
        if isinstance(dialog, QMessageBox):
            answers = [each for each in dialog.buttons() if dialog.buttonRole(each) == dialog.ButtonRole.AcceptRole]
            if not answers:
                self._problems.append(dialog.text())
            (answers or dialog.buttons())[0].click()
            return
        try:
            if self._fill is not None:
                self._fill(dialog)
            QApplication.processEvents()
            self._beat()
            if dialog.isVisible():
                dialog.accept()
                given_up_at = time.perf_counter() + _DIALOG_PATIENCE_S
                self.until(lambda: not dialog.isVisible() or time.perf_counter() > given_up_at)
        finally:
            if dialog.isVisible():
                self._problems.append(f"{dialog.windowTitle()} stayed open")
                dialog.reject()
