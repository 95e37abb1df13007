"""A window for one project, in a program that is not Dipline."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QPalette
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from dipline.errors import DiplineError
from dipline.evaluation.live import Outcome
from dipline.formats.logs import LogFile
from dipline.plotting import colours
from dipline.session.session import Session
from dipline.ui.actions import campaign_menu
from dipline.ui.app import make_application, report_error
from dipline.ui.opening import OpenRequest
from dipline.ui.window import MainWindow

_OURS = "madeByDipline"
_SIGNAL_POLL_MS = 200


@contextmanager
def application() -> Iterator[bool]:
    """Yields whether the QApplication is a host's, which is left as it is. One of our own is kept for the next call."""
    running = QApplication.instance()
    if running is None:
        running = make_application()
        running.setProperty(_OURS, True)
    if not isinstance(running, QApplication):
        raise DiplineError("This program runs Qt without widgets, so it cannot show a window.")
    if not running.property(_OURS):
        yield True
        return
    usual = sys.excepthook
    sys.excepthook = report_error
    try:
        yield False
    finally:
        sys.excepthook = usual


def show_until_closed(session: Session, request: OpenRequest, file: LogFile, in_qt_host: bool) -> None:
    window, loop = ReviewWindow(in_qt_host), QEventLoop()
    window.closed.connect(loop.quit)
    try:
        window.opener.show(session, request, file.fingerprint, new=not session.document.can_undo)
        window.show()
        with _interrupt_closing(window, enabled=not in_qt_host):
            if window.isVisible():
                loop.exec()
    finally:
        # The loop also ends when the host quits.
        if not window.close():
            session.document.close()
        window.deleteLater()
        QApplication.sendPostedEvents(window, QEvent.Type.DeferredDelete)


class ReviewWindow(MainWindow):
    """The main window, which stays on its one project, whose picks the caller is waiting for."""

    closed = Signal()

    def __init__(self, in_qt_host: bool) -> None:
        self._in_qt_host = in_qt_host
        hidden_actions = ["open", "example", "close", *(action.name for action in campaign_menu.MENU if action)]
        if in_qt_host:
            hidden_actions.append("dark")  # the theme is the host's to choose
        super().__init__(without=hidden_actions)
        self.setAcceptDrops(False)
        self.menus.by_title["Campaign"].menuAction().setVisible(False)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.qt_actions["quit"].setText("Close, and return the picks")
        self._colour_warnings(self)

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        if event.isAccepted():
            self.closed.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowBlocked:
            for dialog in self.findChildren(QDialog):
                self._colour_warnings(dialog)
        return super().event(event)

    def _colour_warnings(self, window: QWidget) -> None:
        """Give BrightText, in which warnings are written, a colour. Most hosts' palettes make it white."""
        if self._in_qt_host:
            palette = window.palette()
            palette.setColor(QPalette.ColorRole.BrightText, colours.OUTCOME_COLOURS[Outcome.FALSE])
            window.setPalette(palette)


@contextmanager
def _interrupt_closing(window: MainWindow, enabled: bool) -> Iterator[None]:
    """Ctrl+C, or a notebook's stop button, closes the window. As an exception it could cut an edit in half."""
    if not enabled:
        yield
        return
    usual = signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window, window.close))
    # Python handles a signal only while it runs.
    timer = QTimer(interval=_SIGNAL_POLL_MS)
    timer.timeout.connect(lambda: None)
    timer.start()
    try:
        yield
    finally:
        timer.stop()
        signal.signal(signal.SIGINT, signal.SIG_DFL if usual is None else usual)
