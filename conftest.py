"""What the tests and the examples in docstrings share."""

import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

_SOURCE = Path(__file__).parent / "src"


def pytest_ignore_collect(collection_path):
    """Import only the modules that have examples. Others may need torch, or start the program."""
    if collection_path.suffix == ".py" and collection_path.is_relative_to(_SOURCE):
        return ">>>" not in collection_path.read_text(encoding="utf-8") or None
    return None


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """Keep tests out of the user's cache, settings and documents."""
    monkeypatch.setenv("DIPLINE_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(autouse=True)
def _setting_of_examples(request, monkeypatch):
    """An example writes its files in an empty folder, and a window that it opens is closed."""
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(request.getfixturevalue("tmp_path"))
        if request.node.name.endswith(".review"):
            request.getfixturevalue("closing_windows")


@pytest.fixture
def closing_windows(qapp):
    """Close each main window once it shows a project, as a user would."""
    from PySide6.QtCore import QTimer

    from dipline.ui.window import MainWindow

    def close_when_open():
        for window in qapp.topLevelWidgets():
            if isinstance(window, MainWindow) and window.well_view is not None:
                window.close()

    timer = QTimer(interval=50)
    timer.timeout.connect(close_when_open)
    timer.start()
    yield
    timer.stop()
