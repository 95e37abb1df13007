"""Projects to report on, and their PDFs as poppler reads them."""

import re
import shutil
import subprocess
import time

import numpy as np
import pytest
from ui import wells

from dipline.cli import main
from dipline.geometry import intervals
from dipline.picks import Status
from dipline.picks.placing import from_traces
from dipline.well import Run

TRACES = np.array([wells.trace_of(*plane) for plane in wells.PLANES])
HASH = "0123456789abcdef" * 4
NEEDS_POPPLER = pytest.mark.skipif(shutil.which("pdftoppm") is None, reason="poppler-utils is not installed")


def propose(session):
    geometry, everywhere_m = session.geometry, intervals.union([1000, 1007])
    run = Run(session.document.new_id(), 0, session.image.high_is, "Net 7", HASH, 0.5, "2025-01-02T03:04")
    session.begin_run(run, session.image)
    columns = {"class_name": "conductive fracture", "confidence": 0.9, "status": Status.PROPOSED.value}
    session.extend_run(everywhere_m, from_traces(TRACES, geometry, **columns))


def report(session, *options):
    autosave, pdf = session.document.autosave, session.document.path.with_name("out.pdf")
    while not autosave.saved:
        assert autosave.failure is None
        time.sleep(0.005)
    assert main(["report", str(session.document.path), "-o", str(pdf), *options]) == 0
    return pdf


def text_of(pdf):
    return " ".join(subprocess.check_output(["pdftotext", "-layout", pdf, "-"], text=True).split())


def page_texts(pdf):
    pages = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], text=True).split("\f")[:-1]
    return [" ".join(page.split()) for page in pages]


def page_sizes(pdf):
    """The width and height of each page, in points."""
    listing = subprocess.check_output(["pdfinfo", "-l", "9999", pdf], text=True)
    return [(float(width), float(height)) for width, height in re.findall(r"size: +([\d.]+) x ([\d.]+) pts", listing)]


def words_of(pdf):
    """Each word with its page, and its left, top, right and bottom in mm."""
    pages = subprocess.check_output(["pdftotext", "-bbox", pdf, "-"], text=True).split("<page")[1:]
    pattern = r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<'
    return [
        (word, page, *(float(points) * 25.4 / 72 for points in box))
        for page, text in enumerate(pages)
        for *box, word in re.findall(pattern, text)
    ]
