"""The report's parts, in order, as one file."""

import re
import sys
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import QEventLoop, QMarginsF
from PySide6.QtGui import QFontDatabase, QGuiApplication, QPageSize, QPainter, QPdfWriter

from dipline.errors import DiplineError
from dipline.files import replacing
from dipline.plotting.display import Display
from dipline.plotting.report.agreement import write_agreement, write_models
from dipline.plotting.report.composite import composite_layout, write_composite
from dipline.plotting.report.geology import write_structure
from dipline.plotting.report.pages import DOTS_PER_INCH, ReportPages
from dipline.plotting.report.paging import Paging
from dipline.plotting.report.summary import Summary
from dipline.plotting.report.well import write_counts, write_header
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.layout import LogLayout
from dipline.progress import Progress, no_progress, stage


def start_without_display() -> None:
    """Start the application that Qt needs for its fonts, unless one is running. It needs no screen."""
    if QGuiApplication.instance() is None:
        # Windows and macOS need no display, and have no fonts off screen.
        platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
        QGuiApplication(["dipline", *platform])


def write_report(
    path: Path,
    well: WellSnapshot,
    display: Display,
    paging: Paging,
    include_proposed: bool = False,
    progress: Progress = no_progress,
) -> int:
    """Write the PDF, and return its number of pages. Each goes to disk as it is finished, and any thread may do this.

    The images have the styles in `display`. With `include_proposed`, the composite log draws undecided proposals too.
    """
    if not QFontDatabase.families():
        raise DiplineError("The report needs a font, and none is installed. On Debian or Ubuntu: fonts-dejavu-core.")
    # Laying out text starts timers, which need an event dispatcher. A Python thread has none until it makes a loop.
    QEventLoop()
    well = well.as_delivered(include_proposed)
    with replacing(path) as scratch:
        scratch.touch()
        pages = _write_pages(scratch, well, composite_layout(well, display, paging), paging, progress)
        if not _is_whole(scratch):
            raise OSError("the disk is full, failing or unplugged")
    return pages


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


def _write_pages(path: Path, well: WellSnapshot, layout: LogLayout, paging: Paging, progress: Progress) -> int:
    pdf, maker = QPdfWriter(str(path)), f"Dipline {version('dipline')}"
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setPageMargins(QMarginsF())
    pdf.setResolution(DOTS_PER_INCH)
    pdf.setTitle(f"{well.name}: image log interpretation")
    pdf.setCreator(maker)
    caution = "Synthetic data" if well.image.synthetic else ""
    foot = f"{maker} · {datetime.now(UTC):%Y-%m-%d %H:%M} UTC · {well.path.name}"
    with QPainter(pdf) as painter:
        pages = ReportPages(pdf, painter, well.name, caution, foot)
        _write_summary(pages, well, stage(progress, 0, 0.2))
        write_composite(pages, well, layout, paging, stage(progress, 0.2, 1))
    return pages.count


def _write_summary(pages: ReportPages, well: WellSnapshot, progress: Progress) -> None:
    summary = Summary(pages)
    write_header(summary, well)
    write_counts(summary, well)
    progress(0.1)
    write_structure(summary, well)
    write_agreement(summary, well, stage(progress, 0.2, 0.9))
    write_models(summary, well)
    summary.write()
