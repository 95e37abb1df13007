import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from ui import wells

from dipline.cli import main
from dipline.errors import Cancelled, DiplineError
from dipline.formats.logs import scan_log
from dipline.geometry import intervals
from dipline.image_log import LogOptions
from dipline.layout.report_options import ReportOptions
from dipline.picks import Status
from dipline.picks.groupings import DipZone, FractureSet
from dipline.picks.placing import from_traces
from dipline.plotting.report import ReportRequest, write_report
from dipline.plotting.report.paging import Paging
from dipline.plotting.report.paper import MM
from dipline.plotting.snapshot import WellSnapshot
from dipline.scoring import Tolerance, sign
from dipline.session import blind, opening
from dipline.session.drawing import NewPick
from dipline.session.review import Review
from dipline.session.session import Session
from dipline.well import Run
from dipline.well_header import WellHeader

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


