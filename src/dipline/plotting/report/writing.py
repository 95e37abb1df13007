"""A report's pages as a PDF file."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QMarginsF, QSize
from PySide6.QtGui import QGuiApplication, QPageSize, QPainter, QPdfWriter

from dipline.files import replacing
from dipline.plotting.report.margins import maker
from dipline.plotting.report.page import Page
from dipline.plotting.report.paper import DOTS_PER_INCH
from dipline.plotting.report.plan import ReportRequest, plan_report
from dipline.plotting.snapshot import WellSnapshot
from dipline.progress import Progress, no_progress, stage


class WrittenReport(NamedTuple):
    """`scale` is the N of the log's 1:N, or None if there is no one scale. `notes` say what the report lacks.

    `left_out` names the holes of a campaign that have no report in it.
    """

    pages: int
    scale: int | None
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()


class PdfPages:
    """Each page goes to disk as the next is begun, so only one page's pictures are in memory at a time."""

    def __init__(self, pdf: QPdfWriter, painter: QPainter) -> None:
        self._pdf, self._painter = pdf, painter
        self.count = 0

    def add(self, pages: Sequence[Page], progress: Progress = no_progress) -> None:
        for done, page in enumerate(pages):
            progress(done / len(pages))
            points = QSize(*(round(px * 72 / DOTS_PER_INCH) for px in (page.width_px, page.height_px)))
            self._pdf.setPageSize(QPageSize(points, matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch))
            self._pdf.setPageMargins(QMarginsF())
            if self.count:
                self._pdf.newPage()
            elif not self._painter.begin(self._pdf):
                raise OSError("it cannot be opened")
            page.paint(self._painter)
            self.count += 1


def start_without_display() -> None:
    """Start the application that Qt needs for its fonts, unless one is running. It needs no screen."""
    if QGuiApplication.instance() is None:
        # Windows and macOS need no display, and have no fonts off screen.
        platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
        QGuiApplication(["dipline", *platform])


def write_report(
    path: Path, well: WellSnapshot, request: ReportRequest, progress: Progress = no_progress
) -> WrittenReport:
    """Write one hole's report. Any thread may do this."""
    plan = plan_report(well, request, stage(progress, 0, 0.2))
    with writing_pdf(path, plan.title) as pdf:
        pdf.add(plan.pages, stage(progress, 0.2, 1))
    return WrittenReport(pdf.count, plan.scale, plan.notes)


@contextmanager
def writing_pdf(path: Path, title: str) -> Iterator[PdfPages]:
    """A PDF to add pages to. It takes the place of `path` only once it is whole."""
    with replacing(path) as scratch:
        scratch.touch()
        pdf, painter = QPdfWriter(str(scratch)), QPainter()
        pdf.setResolution(DOTS_PER_INCH)
        pdf.setTitle(f"{title}: image log interpretation")
        pdf.setCreator(maker())
        try:
            yield PdfPages(pdf, painter)
        finally:
            if painter.isActive():
                painter.end()
        if not _is_whole(scratch):
            raise OSError("the disk is full, failing or unplugged")


def _is_whole(path: Path) -> bool:
    """Whether all of a PDF reached the disk, since Qt says nothing of a failed write.

    A PDF ends with the place of its index, which any lost byte would move.
    """
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 64, 0))
        if (ending := re.search(rb"startxref\s+(\d+)\s+%%EOF\s*$", file.read())) is None:
            return False
        file.seek(int(ending[1]))
        return file.read(4) == b"xref"
