"""Text, tables and drawings flow over the pages with nothing lost, doubled or overlapped."""

import random
import re
import shutil
import subprocess
from itertools import count

import pytest
from PySide6.QtCore import Qt

from dipline.plotting.report.flow import FOOT_PX, Flow
from dipline.plotting.report.paper import DOTS_PER_INCH, MM, PAPERS
from dipline.plotting.report.tables import table_columns
from dipline.plotting.report.text import PLAIN
from dipline.plotting.report.writing import writing_pdf

pytestmark = pytest.mark.skipif(shutil.which("pdftotext") is None, reason="poppler-utils is not installed")


def add_random_parts(flow, rng):
    """Every word is a letter for its kind of part, and a number. Returns how many there are."""
    numbers = count()

    def words(letter, most):
        return " ".join(f"{letter}{next(numbers)}" for _ in range(rng.randint(1, most)))

    def add_drawing():
        top, bottom = words("d", 1), words("d", 1)

        def draw(painter, box):
            PLAIN.give_to(painter)
            painter.drawText(box, Qt.AlignmentFlag.AlignTop, top)
            painter.drawText(box, Qt.AlignmentFlag.AlignBottom, bottom)

        flow.drawing(rng.uniform(15, 90) * MM, draw)

    for _ in range(40):
        if rng.random() < 0.5:
            flow.heading(words("h", 1))
        kind = rng.choice(["text", "facts", "table", "drawing"])
        if kind == "text":
            flow.text(words("t", 200))
        elif kind == "facts":
            flow.facts([(words("f", 1), words("f", 40)) for _ in range(rng.randint(1, 5))])
        elif kind == "table":
            flow.table(table_columns(["A", "B"]), [[words("c", 20), words("c", 1)] for _ in range(rng.randint(1, 25))])
        else:
            add_drawing()
    return next(numbers)


@pytest.mark.parametrize("seed", range(8))
def test_every_word_is_printed_once_in_its_place(qapp, tmp_path, seed):
    flow = Flow(PAPERS["a4"], 17 * MM)
    word_count = add_random_parts(flow, random.Random(seed))
    with writing_pdf(tmp_path / "out.pdf", "") as pdf:
        pdf.add(flow.finish())
    found = {}
    pages = subprocess.check_output(["pdftotext", "-bbox", tmp_path / "out.pdf", "-"], text=True).split("<page")[1:]
    for page, text in enumerate(pages):
        for top, bottom, letter, number in re.findall(r'yMin="(.*?)".*yMax="(.*?)">([a-z])(\d+)<', text):
            top_px, bottom_px = (float(points) * DOTS_PER_INCH / 72 for points in (top, bottom))
            assert int(number) not in found and 16 * MM < top_px < bottom_px < 298 * MM - FOOT_PX
            found[int(number)] = letter, page, top_px, bottom_px
    assert sorted(found) == list(range(word_count))
    for number in range(word_count - 1):
        letter, page, _, bottom_px = found[number]
        next_letter, next_page, next_top_px, _ = found[number + 1]
        if letter != next_letter:
            assert (page, bottom_px) < (next_page, next_top_px + 1)
        if letter == "h" and next_letter != "d":
            assert page == next_page
