"""Makes the manual's pictures by working the real window on the synthetic example: python tests/screenshots.py

The picture of the report needs pdftoppm, from poppler-utils.
"""

import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from ui.driver import Driver, clicking, enter, retype

from dipline import cli, resources
from dipline.ui.theme import set_dark
from dipline.ui.window import MainWindow

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
GAP_PX = 4


def save(widget, name):
    path = IMAGES / f"{name}.png"
    widget.grab().save(str(path))
    save_small(Image.open(path), path)


def save_small(picture, path):
    picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(path, optimize=True)


def saving(name, then):
    def answer(dialog):
        QApplication.processEvents()
        save(dialog, name)
        then(dialog)

    return answer


def sign(dialog):
    retype(dialog.name, "The interpreter")
    enter(dialog)


def main(folder):
    window = MainWindow()
    window.showNormal()
    window.resize(1366, 740)
    app = Driver(window)
    bare = folder / "no-diameter.las"
    text = resources.EXAMPLE_LOG.read_text(encoding="utf-8")
    bare.write_text(re.sub(r"(?m)^ *(BS|DOI) *\..*\n", "", text).replace("CALI", "TEMP"), encoding="utf-8")
    app.open(bare, saving("import", clicking("Cancel")))

    app.menu("example")
    app.keys("Ctrl+R", answers=[clicking("Show all")])
    app.keys("J", *"AAAAAAAAAA")
    app.menu("sign", saving("signing", sign))
    app.show(1500.85)
    app.wait_until(lambda: app.view_model.score.slow is not None)
    window.status.say("")
    save(window, "review")

    app.keys("Ctrl+Shift+A")
    app.keys("R", answers=[clicking("Accept them")])
    app.menu("density")
    app.view_model.viewport.set_scale(20)
    app.view_model.viewport.jump_to(1500.0)
    app.well_view.docks["Structure"].raise_()
    rest(app, 2)
    save(window, "stereonet")
    app.menu("geotechnical_layout")
    app.keys("F11")
    for key in list(app.well_view.notices):
        app.well_view.notice(key, "")
    rest(app, 1)
    save(window, "layout")
    app.keys("F11", "Ctrl+Z")

    project = app.well_view.session.document.path
    window.close()
    save_report(project, folder)


def save_report(project, folder):
    """The first sheet and the last two, side by side."""
    report = folder / "report.pdf"
    assert cli.main(["report", str(project), "-o", str(report), "--template", "reservoir"]) == 0
    subprocess.run(["pdftoppm", "-png", "-r", "62", report, folder / "page"], check=True)
    log, *_, table, figures = (Image.open(path) for path in sorted(folder.glob("page-*.png")))
    pitch_px = log.width + GAP_PX
    sheet = Image.new("RGB", (3 * pitch_px + GAP_PX, log.height + 2 * GAP_PX), "grey")
    for number, page in enumerate((log, table, figures)):
        sheet.paste(page, (GAP_PX + number * pitch_px, GAP_PX))
    save_small(sheet, IMAGES / "report.png")


def rest(app, seconds):
    """Some views wait for a pause before they redraw."""
    end = time.monotonic() + seconds
    app.wait_until(lambda: time.monotonic() > end)
    app.settle()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    application = QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DIPLINE_HOME"] = scratch
        set_dark(False)
        main(Path(scratch))
