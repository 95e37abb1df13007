"""Text, tables and drawings flow over the pages with nothing lost, doubled or overlapped."""

import random
import re
import shutil
import subprocess
from itertools import count

import pytest
from PySide6.QtCore import QMarginsF, Qt
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from dipline.plotting.report.pages import BODY, DOTS_PER_INCH, MM, PLAIN, ReportPages
from dipline.plotting.report.summary import Summary

pytestmark = pytest.mark.skipif(shutil.which("pdftotext") is None, reason="poppler-utils is not installed")


def add_random_parts(summary, rng):
    """Every word is a letter for its kind of part, and a number. Returns how many there are."""
    numbers = count()

    def words(letter, most):
        return " ".join(f"{letter}{next(numbers)}" for _ in range(rng.randint(1, most)))

    def add_drawing():
        top, bottom = words("d", 1), words("d", 1)

        def draw(box):
            summary.pages.use(PLAIN)
            summary.pages.painter.drawText(box, Qt.AlignmentFlag.AlignTop, top)
            summary.pages.painter.drawText(box, Qt.AlignmentFlag.AlignBottom, bottom)

        summary.drawing(rng.uniform(15, 90) * MM, draw)

    for _ in range(40):
        if rng.random() < 0.5:
            summary.heading(words("h", 1))
        kind = rng.choice(["text", "facts", "table", "drawing"])
        if kind == "text":
            summary.text(words("t", 200))
        elif kind == "facts":
            summary.facts([(words("f", 1), words("f", 40)) for _ in range(rng.randint(1, 5))])
        elif kind == "table":
            summary.table(["A", "B"], [3, 1], [[words("c", 20), words("c", 1)] for _ in range(rng.randint(1, 25))])
        else:
            add_drawing()
    return next(numbers)


@pytest.mark.parametrize("seed", range(8))
def test_every_word_is_printed_once_in_its_place(qapp, tmp_path, seed):
    pdf = QPdfWriter(str(tmp_path / "out.pdf"))
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setPageMargins(QMarginsF())
    pdf.setResolution(DOTS_PER_INCH)
    with QPainter(pdf) as painter:
        summary = Summary(ReportPages(pdf, painter, "", "", ""))
        word_count = add_random_parts(summary, random.Random(seed))
        summary.write()
    found = {}
    pages = subprocess.check_output(["pdftotext", "-bbox", tmp_path / "out.pdf", "-"], text=True).split("<page")[1:]
    for page, text in enumerate(pages):
        for top, bottom, letter, number in re.findall(r'yMin="(.*?)".*yMax="(.*?)">([a-z])(\d+)<', text):
            top_px, bottom_px = (float(points) * DOTS_PER_INCH / 72 for points in (top, bottom))
            assert int(number) not in found and BODY.top() - MM < top_px < bottom_px < BODY.bottom() + MM
            found[int(number)] = letter, page, top_px, bottom_px
    assert sorted(found) == list(range(word_count))
    for number in range(word_count - 1):
        letter, page, _, bottom_px = found[number]
        next_letter, next_page, next_top_px, _ = found[number + 1]
        if letter != next_letter:
            assert (page, bottom_px) < (next_page, next_top_px + 1)
        if letter == "h" and next_letter != "d":
            assert page == next_page
