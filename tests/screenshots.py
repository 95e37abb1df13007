"""Makes the manual's pictures by working the real window on synthetic wells: python tests/screenshots.py

The pictures of the report need pdftoppm, from poppler-utils.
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

import dipline
from dipline import cli, resources
from dipline.picks import LoggedInterval, Picks
from dipline.ui.theme import set_dark
from dipline.ui.window import MainWindow

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
GAP_PX = 4
LOG_WIDTH_PX, LOG_HEIGHT_PX = 1400, 879
DESCRIPTIONS = {
    "dark fracture": {"roughness": "Ro", "planarity": "Pl", "infill": "Cn", "openness": "Op"},
    "bright fracture": {"roughness": "Sm", "planarity": "Pl", "infill": "Ca", "openness": "He"},
}
LITHOLOGY = [
    LoggedInterval("lithology", 1500.0, 1500.57, "Strong, pale grey, thinly bedded LIMESTONE"),
    LoggedInterval("lithology", 1500.57, 1501.55, "Weak, dark grey MUDSTONE"),
    LoggedInterval("lithology", 1501.55, 1502.0, "Strong, pale grey LIMESTONE"),
]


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
    televiewer = review_televiewer_log(app, folder)
    window.close()
    save_report(project, folder)
    describe(televiewer)
    save_log(televiewer, folder)


def review_televiewer_log(app, folder):
    """Returns the project of a synthetic televiewer well, in which the model's proposals are accepted."""
    log = folder / "televiewer.las"
    assert cli.main(["simulate", "-o", str(log), "--tool", "televiewer", "--length", "2m", "--seed", "4"]) == 0
    app.open(log, clicking("Open"))
    app.keys("Ctrl+R")
    app.keys("Ctrl+Shift+A")
    app.keys("R", answers=[clicking("Accept them")])
    return app.well_view.session.document.path


def describe(project):
    picks = dipline.open_project(project).picks
    described = []
    for class_name, codes in DESCRIPTIONS.items():
        fractures = picks[picks.class_name == class_name]
        for name, code in codes.items():
            fractures = fractures.with_attribute(name, code)
        described.append(fractures)
    dipline.describe(project, lists="geotechnical", picks=Picks.join(described), intervals=LITHOLOGY)
    dipline.set_header(project, well="Synthetic hole", tool="Simulated televiewer", logo=resources.ICON)


def save_log(project, folder):
    """The top of the geotechnical log, on continuous paper."""
    report = folder / "log.pdf"
    options = ["--template", "geotechnical", "--paper", "continuous"]
    assert cli.main(["report", str(project), "-o", str(report), *options]) == 0
    subprocess.run(["pdftoppm", "-png", "-r", "300", "-H", "3000", "-singlefile", report, folder / "log"], check=True)
    sheet = Image.open(folder / "log.png")
    side_px, top_px = 118, 83  # all but 2 mm of the margins
    width_px = sheet.width - 2 * side_px
    box = (side_px, top_px, side_px + width_px, top_px + width_px * LOG_HEIGHT_PX / LOG_WIDTH_PX)
    save_small(sheet.resize((LOG_WIDTH_PX, LOG_HEIGHT_PX), Image.Resampling.LANCZOS, box), IMAGES / "log.png")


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
