"""Starting the window, and what happens when something goes wrong in it."""

import ctypes
import logging
import os
import signal
import sys
from collections.abc import Mapping
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any

from dipline import resources
from dipline.errors import DiplineError
from dipline.files import user_folder
from dipline.image_log import LogOptions

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_QT_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)


def run_window(
    path: Path | None, options: LogOptions, reference: Path | None, reference_keywords: Mapping[str, Any]
) -> int:
    check_display()
    from PySide6.QtCore import QTimer

    from dipline.ui.window import MainWindow

    application = make_application()
    sys.excepthook = report_error
    # Every edit is saved as it is made, so Ctrl+C in the terminal may simply end the program.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Worker threads then give way to a key press within a millisecond, not five.
    sys.setswitchinterval(0.001)
    window = MainWindow(lazy=True)
    window.start_page.painted.connect(window.preload)
    window.show()

    def open_given(path: Path) -> None:
        opener = window.opener
        from dipline.ui.opening import OpenRequest

        opener.open(
            OpenRequest(path, options, confirm=False, reference=reference, reference_keywords=reference_keywords)
        )

    if path is not None and path.is_dir():
        QTimer.singleShot(0, lambda: window.open_path(path))
    elif path is not None:
        QTimer.singleShot(0, lambda: open_given(path))
    return application.exec()


def make_application() -> "QApplication":
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from dipline.ui.theme import apply_theme

    application = QApplication(sys.argv[:1])
    application.setApplicationName("Dipline")
    application.setWindowIcon(QIcon(str(resources.ICON)))
    apply_theme()
    return application


_reporting = False


def report_error(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    """A refusal is shown as it stands. Anything else goes to the local log, as a plugin's fault or ours."""
    global _reporting
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from dipline.plugins.registry import blame
    from dipline.ui.widgets import warn

    message = str(error)
    if not isinstance(error, DiplineError):
        logged = _log_error(error)
        if blame(error):
            return
        message = (
            f"Dipline met an unexpected error ({kind.__name__}: {message[:200]}).\n\n"
            f"Each edit is saved as you make it, so your work is safe. {logged}"
        )

    def show() -> None:
        global _reporting
        warn(QApplication.activeWindow(), message)
        _reporting = False

    # Later, and one at a time: the error may have come from painting, which would raise it again behind the dialog.
    if not _reporting:
        _reporting = True
        QTimer.singleShot(0, show)


def _log_error(error: BaseException) -> str:
    path = user_folder("logs") / "dipline.log"
    record = logging.LogRecord(
        "dipline", logging.ERROR, "", 0, "Unexpected error", (), (type(error), error, error.__traceback__)
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8")
    except OSError as problem:
        return f"The details could not be written to {path}: {problem.strerror}."
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    handler.emit(record)
    handler.close()
    return f"The details are in {path}."


def check_display() -> None:
    """On Linux, Qt aborts with a wall of text where it has no screen or lacks a library."""
    widgets = sys.modules.get("PySide6.QtWidgets")
    if sys.platform != "linux" or (widgets and widgets.QApplication.instance()):
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise DiplineError(
            "There is no display to open the window on. The commands work without one: `dipline --help`."
        )
    try:
        from PySide6 import QtWidgets  # noqa: F401
        from PySide6.QtCore import QLibraryInfo

        if platform == "xcb":
            ctypes.CDLL(f"{QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)}/platforms/libqxcb.so")
    except (ImportError, OSError) as error:
        raise DiplineError(
            f"The window needs a system library that is missing ({error}). On Debian or Ubuntu: "
            f"sudo apt install {_QT_PACKAGES}"
        ) from error
