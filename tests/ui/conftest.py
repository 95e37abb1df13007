import shutil
from copy import deepcopy
from functools import cache

import pytest
from PySide6.QtCore import QCoreApplication, Qt
from ui import wells
from ui.driver import Driver, clicking, enter

from dipline.picker import model
from dipline.picker.cpu import CpuSession
from dipline.ui.theme import apply_theme
from dipline.ui.window import MainWindow


@pytest.fixture
def app(qapp):
    """The window on a field laptop's screen, with a driver at the keys."""
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    apply_theme()
    window = MainWindow()
    window.showNormal()
    window.resize(1366, 740)
    driver = Driver(window)
    yield driver
    window.close()
    driver.stop()
    window.deleteLater()


@pytest.fixture(scope="session")
def _written_log(tmp_path_factory):
    return wells.write_log(tmp_path_factory.mktemp("log") / "well.las")


@pytest.fixture
def log(_written_log, tmp_path):
    return shutil.copy(_written_log, tmp_path / "well.las")


@pytest.fixture
def opened(app, log):
    app.open(log, enter)
    app.view_model.viewport.zoom_to(0.0025)
    app.view_model.viewport.jump_to(wells.TOP_M)
    return app


class RememberingSession(CpuSession):
    """The real network, run once on each distinct tile."""

    def __init__(self, content, file_name):
        self._detections = {}
        super().__init__(content, file_name)

    def run(self, image):
        tile = image.tobytes()
        if tile not in self._detections:
            self._detections[tile] = super().run(image)
        return deepcopy(self._detections[tile])


_shared_session = cache(RememberingSession)


@pytest.fixture
def picked(opened, monkeypatch):
    # Many tests start by picking this same log, and the network is the slow part.
    monkeypatch.setattr(model, "CpuSession", _shared_session)
    opened.keys("Ctrl+R", answers=[clicking("Show all")])
    assert opened.session.rows.depth_m == pytest.approx([plane[0] for plane in wells.PLANES], abs=wells.STEP_M)
    return opened
