import shutil

import pytest
from ui import wells

from dipline.formats.logs import scan_log
from dipline.image_log import LogOptions
from dipline.session import opening
from dipline.session.session import Session


@pytest.fixture(scope="module")
def written_log(tmp_path_factory):
    return wells.write_log(tmp_path_factory.mktemp("log") / "well.las")


@pytest.fixture
def start(written_log, tmp_path):
    """Start a project. It stays open for writing, as in a window, while its report is made."""
    sessions = []

    def started(**options):
        log = shutil.copy(written_log, tmp_path / "well.las")
        sessions.append(Session(opening.start_project(scan_log(log), LogOptions(**options))))
        return sessions[-1]

    yield started
    for session in sessions:
        session.document.close()
