"""The report's parts, in order, as one file."""

import re
import sys
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QMarginsF
from PySide6.QtGui import QFontDatabase, QGuiApplication, QPageSize, QPainter, QPdfWriter

from dipline.errors import DiplineError
from dipline.files import replacing
from dipline.plotting.report.agreement import write_agreement, write_models
from dipline.plotting.report.composite import Composite
from dipline.plotting.report.geology import write_structure
from dipline.plotting.report.paging import Paging
from dipline.plotting.report.paper import DOTS_AN_INCH, Paper
from dipline.plotting.report.subject import Subject
from dipline.plotting.report.well import write_counts, write_header
from dipline.progress import Progress, no_progress, stage


def start_without_display() -> None:
    """Qt needs an application for its fonts. Windows and macOS give it those with no window on screen."""
    if QGuiApplication.instance() is None:
        QGuiApplication(["dipline", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])


def write_report(path: Path, subject: Subject, paging: Paging, progress: Progress = no_progress) -> int:
    """Returns the number of pages. Each goes to disk as it is finished, and any thread may write them."""
    if not QFontDatabase.families():
        raise DiplineError("The report needs a font, and none is installed. On Debian or Ubuntu: fonts-dejavu-core.")
    with replacing(path) as scratch:
        scratch.touch()
        pages = _write_pages(scratch, subject, paging, progress)
        if not _is_whole(scratch):
            raise OSError("the disk is full, failing or unplugged")
    return pages


def _is_whole(path: Path) -> bool:
    """Qt says nothing of a failed write. A PDF ends with the place of its index, which any lost byte would move."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 64, 0))
        if (ending := re.search(rb"startxref\s+(\d+)\s+%%EOF\s*$", file.read())) is None:
            return False
        file.seek(int(ending[1]))
        return file.read(4) == b"xref"


def _write_pages(path: Path, subject: Subject, paging: Paging, progress: Progress) -> int:
    pdf, maker = QPdfWriter(str(path)), f"Dipline {version('dipline')}"
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setPageMargins(QMarginsF())
    pdf.setResolution(DOTS_AN_INCH)
    pdf.setTitle(f"{subject.well}: image log interpretation")
    pdf.setCreator(maker)
    foot = f"{maker} · {datetime.now(UTC):%Y-%m-%d %H:%M} UTC · {subject.path.name}"
    with QPainter(pdf) as painter:
        paper = Paper(pdf, painter, subject.well, "Synthetic data" * subject.synthetic, foot)
        paper.new_page()
        write_header(paper, subject)
        write_counts(paper, subject)
        progress(0.02)
        write_structure(paper, subject)
        write_agreement(paper, subject, stage(progress, 0.05, 0.2))
        write_models(paper, subject)
        Composite(paper, subject, paging).write(stage(progress, 0.2, 1))
    return paper.pages
