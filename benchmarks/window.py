"""How quickly the window answers on a long synthetic log with many picks.

    xvfb-run -s "-screen 0 1366x768x24" python benchmarks/window.py FOLDER [--rows 667000] [--picks 20000]

FOLDER keeps the generated log and its cache, so that a second run starts at once.
"""

import argparse
import itertools
import os
import sys
import time
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from features.inputs import prepare_project
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dipline.cli import main as command
from dipline.evaluation.live import DEPTH_RULES
from dipline.formats.logs import load_image, scan_log
from dipline.geometry.sinusoid import basis
from dipline.image_log import LogOptions
from dipline.layout import LogTemplate, TrackSpec
from dipline.picks.logged_intervals import LoggedInterval
from dipline.project import create_project
from dipline.scoring import count
from dipline.ui.opening import OpenRequest
from dipline.ui.theme import apply_theme
from dipline.ui.window import MainWindow

STEP_M = 0.00254
TARGET_MS = 16
SCALES = (5, 10, 20, 50, 100, 200, 500, 2000, 10_000)
TWELVE_TRACKS = (
    TrackSpec("depth", 14),
    TrackSpec("intervals", 20),
    TrackSpec("curves", 22, {"curves": [{"name": "gamma"}, {"name": "image mean"}]}),
    TrackSpec("image", 36),
    TrackSpec("image", 44, {"with_picks": True, "dynamic": True}),
    TrackSpec("tadpoles", 26),
    TrackSpec("labels", 32),
    TrackSpec("density", 15),
    TrackSpec("rqd", 15),
    TrackSpec("intensity", 15),
    TrackSpec("stereonet", 22),
    TrackSpec("rose", 22),
)


class PaintCounter(QObject):
    """Counts the frames that were painted while `up_to_date` held."""

    painted = 0

    def __init__(self, up_to_date=lambda: True):
        super().__init__()
        self._up_to_date = up_to_date

    def eventFilter(self, watched, event):
        self.painted += event.type() == QEvent.Type.Paint and self._up_to_date()
        return False


def until(condition):
    while not condition():
        QApplication.processEvents()
        time.sleep(0.0001)  # lets the saving thread run


def rest(seconds):
    end = time.perf_counter() + seconds
    until(lambda: time.perf_counter() > end)


def timed_ms(act, counter, done=lambda: True):
    """From an action until the window has been painted again and `done` holds: by the clock, and in CPU time."""
    painted, start = counter.painted, clocks_ms()
    act()
    until(lambda: counter.painted > painted and done())
    return clocks_ms() - start


def clocks_ms():
    """The CPU time is that of all threads. Other programs disturb it less, but it leaves out waits for the disk."""
    return 1000 * np.array([time.perf_counter(), time.process_time()])


def heading():
    print(f"{'ms':<50}{'median':>8}{'95 %':>8}{f'< {TARGET_MS} ms':>9}{'CPU median':>13}{'95 %':>8}")


def line(name, times_ms):
    (median, cpu_median), (most, cpu_most) = np.percentile(times_ms, [50, 95], axis=0)
    under = np.mean(np.array(times_ms)[:, 0] < TARGET_MS)
    print(f"{name:<50}{median:8.1f}{most:8.1f}{under:9.1%}{cpu_median:13.1f}{cpu_most:8.1f}")


def open_window(request, size=(1366, 740)):
    """The window showing a log, and the seconds that it took to get the first image there."""
    QApplication([])
    sys.setswitchinterval(0.001)
    apply_theme()
    window = MainWindow()
    window.showNormal()
    window.resize(*size)
    rest(0.5)
    start = time.perf_counter()
    window.opener.open(request)
    until(lambda: window.well_view is not None and window.well_view.view_model.images)
    window.well_view.tracks.picks.repaint()
    return window, time.perf_counter() - start


def frames(viewport, counter, middle_m, steps):
    every = []
    for scale in SCALES:
        viewport.set_scale(scale)
        viewport.jump_to(middle_m - 2 * viewport.length_m)
        rest(0.05)
        times_ms = [timed_ms(lambda: viewport.jump_to(viewport.depth_at(15)), counter) for _ in range(steps)]
        line(f"scroll at 1:{viewport.scale:.0f}", times_ms)
        every += times_ms
    line("all scrolling", every)
    viewport.set_scale(5)
    times_ms = []
    for share in (0.2, 0.5, 0.8):
        viewport.jump_to(viewport.geometry.depth_at(share * viewport.geometry.rows))
        for factor in [1.25] * 34 + [0.8] * 34:
            times_ms.append(timed_ms(lambda factor=factor: viewport.zoom_by_wheel(factor), counter))
    line("zoom, 1:5 to the whole log and back", times_ms)
    line("all frames", every + times_ms)


def plain_frames(log, traces, middle_m, size, m_per_px, steps):
    """The usual way in pyqtgraph: the rows in view as an ImageItem, and a curve item for each pick in view."""
    plot = pg.PlotWidget()
    plot.resize(size)
    plot.show()
    image, counter = pg.ImageItem(axisOrder="row-major", autoDownsample=True, colorMap="inferno"), PaintCounter()
    plot.addItem(image)
    plot.viewport().installEventFilter(counter)
    azimuths_deg, length_m, geometry = np.linspace(0, 360, 49), size.height() * m_per_px, log.geometry
    for trace in traces[np.abs(traces[:, 0] - middle_m) < 2 * length_m]:
        plot.addItem(pg.PlotCurveItem(azimuths_deg, trace @ basis(azimuths_deg)))

    # On a short log the steps are shorter, so that there are still rows in view at the last.
    step_m = min(15 * m_per_px, (geometry.bottom_m - middle_m) / (2 * steps))

    def scroll(top_m):
        first = max(round(geometry.row_at(top_m)), 0)
        rows = log.values[first : first + round(length_m / STEP_M)]
        image.setImage(rows, levels=(1, 300), rect=(0, top_m, 360, length_m))
        plot.setRange(xRange=(0, 360), yRange=(top_m, top_m + length_m), padding=0)

    rest(0.2)
    times_ms = [timed_ms(lambda step=step: scroll(middle_m + step * step_m), counter) for step in range(steps)]
    plot.close()
    return times_ms


def edits(window, counter, middle_m, presses):
    well_view, keys = window.well_view, [Qt.Key.Key_A, Qt.Key.Key_A, Qt.Key.Key_Down, Qt.Key.Key_4, Qt.Key.Key_X]
    well_view.view_model.viewport.set_scale(10)
    well_view.view_model.viewport.jump_to(middle_m + 1)
    well_view.session.select()
    window.activateWindow()
    until(window.isActiveWindow)
    QTest.keyClick(well_view.tracks.picks, Qt.Key.Key_J)
    document, times_ms = well_view.session.document, []
    first = document.project.position

    def done():
        return document.autosave.saved and well_view.view_model.score.settled and window.status.saved.text() == "saved"

    for press in range(presses):
        # A hurried reviewer and a slower one, whose next key meets the chance level being worked out.
        rest(0.15 if press % 2 else 0.3)
        times_ms.append(
            timed_ms(lambda press=press: QTest.keyClick(well_view.tracks.picks, keys[press % 5]), counter, done)
        )
    assert document.project.position - first == presses, "the keys made no edits"
    line("key to saved, rescored and repainted", times_ms)


def show_twelve_tracks(well_view):
    """Use a full layout, with a lithology for every five metres."""
    session = well_view.session
    tops_m = np.arange(session.geometry.top_m, session.geometry.bottom_m, 5).tolist()
    rocks = itertools.cycle(("sandstone", "shale", "limestone"))
    intervals = tuple(LoggedInterval("lithology", top_m, top_m + 5, next(rocks)) for top_m in tops_m)
    session.do(session.interpretation.changing("Log the lithology", intervals=intervals))
    well_view.view_model.edit_layout("Choose a layout", LogTemplate("twelve", TWELVE_TRACKS))
    until(lambda: well_view.view_model.score.settled and well_view.view_model.score.slow is not None)
    assert len(well_view.tracks.headers) == 12, "the well left some tracks out"


def plain_edits(well_view, folder):
    live, times_ms = well_view.view_model.score.live, []
    for _ in range(5):
        start = clocks_ms()
        for rule in (live.tolerance, *DEPTH_RULES):
            count(live.scored.candidates.planes, live.scored.truth.planes, rule)
        create_project(folder / "copy.dipline", well_view.session.document.project)
        times_ms.append(clocks_ms() - start)
        (folder / "copy.dipline").unlink()
    line("baseline: match afresh and save it all", times_ms)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=667_000)
    parser.add_argument("--picks", type=int, default=20_000)
    parser.add_argument("--steps", type=int, default=100, help="frames at each scale, and key presses")
    parser.add_argument("--width", type=int, default=1366, help="of the window, which needs 1600 for five columns")
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    os.environ["DIPLINE_HOME"] = str(arguments.folder / "home")
    log_path = arguments.folder / f"well-{arguments.rows}.las"
    if not log_path.exists():
        command(["simulate", "-o", str(log_path), "--length", f"{arguments.rows * STEP_M}m", "--compact"])
    middle_m = prepare_project(log_path, arguments.picks)

    window, opening_s = open_window(OpenRequest(log_path, confirm=False), (arguments.width, 740))
    print(f"Synthetic log of {arguments.rows:,} x 360 with {arguments.picks:,} picks, on {QApplication.platformName()}")
    print(f"second opening, to first image: {opening_s:.2f} s\n")

    view_model = window.well_view.view_model
    counter = PaintCounter(lambda: view_model.score.settled)
    window.run_action("curve")
    window.well_view.tracks.picks.installEventFilter(counter)
    until(lambda: view_model.score.slow is not None)
    heading()
    frames(view_model.viewport, counter, middle_m, arguments.steps)
    edits(window, counter, middle_m, arguments.steps)
    window.run_action("wrap")
    print(f"\nWrapped into {view_model.viewport.columns} columns")
    frames(view_model.viewport, counter, middle_m, arguments.steps)
    edits(window, counter, (middle_m + view_model.session.geometry.bottom_m) / 2, arguments.steps)
    window.run_action("wrap")
    show_twelve_tracks(window.well_view)
    print("\nTwelve tracks")
    frames(view_model.viewport, counter, middle_m, arguments.steps)
    edits(window, counter, (3 * middle_m + view_model.session.geometry.bottom_m) / 4, arguments.steps)
    print()
    plain_edits(window.well_view, arguments.folder)
    log = load_image(scan_log(log_path).image(None), LogOptions())
    for scale in (10, 200):
        view_model.viewport.set_scale(scale)
        size, m_per_px = window.well_view.tracks.picks.size(), view_model.viewport.m_per_px
        line(
            f"baseline: one pyqtgraph track at 1:{scale}",
            plain_frames(log, view_model.session.traces, middle_m, size, m_per_px, 20),
        )
    window.close()


if __name__ == "__main__":
    main()
