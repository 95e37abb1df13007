"""How long a stereonet of synthetic poles takes to redraw: python benchmarks/stereonet.py

Each redraw starts from the pick table, and includes the mean plane and the blind
zone. The baseline draws only the poles, one antialiased circle at a time. mplstereonet is timed too if it is installed.
"""

import argparse
import os
import time
from functools import partial
from importlib.util import find_spec

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter

from dipline.geometry.planes import direction, plane_angles, pole
from dipline.picks import Picks
from dipline.picks.classes import STANDARD_CLASSES
from dipline.plotting.figures.series import class_series
from dipline.plotting.figures.stereonet import Stereonet, draw_stereonet, series_contours
from dipline.structure.clusters import suggest_clusters
from dipline.structure.projection import project


def synthetic(count, scatter):
    """Bedding and two fracture sets. A large scatter spreads them over the whole net."""
    rng = np.random.default_rng(0)
    kind = rng.integers(3, size=count)
    means = pole(np.array([15, 85, 60]), np.array([120, 40, 290]))
    dip_deg, azimuth_deg = plane_angles(means[kind] + rng.normal(0, scatter, (count, 3)))
    names = [STANDARD_CLASSES[index].name for index in kind]
    return Picks.of(
        np.arange(count), apparent_dip_deg=dip_deg, true_dip_deg=dip_deg, true_azimuth_deg=azimuth_deg, class_name=names
    )


def painter_on(image):
    image.fill(Qt.GlobalColor.white)
    return QPainter(image)


def redraw(picks, image, contours):
    series = class_series(picks, STANDARD_CLASSES, "true")
    hole = direction(np.linspace(20, 40, 24), 100)
    net = Stereonet(series, "true", contours=series_contours(series) if contours else None, hole=hole)
    with painter_on(image) as painter:
        draw_stereonet(painter, QRectF(image.rect()), net)


def circle_by_circle(picks, image):
    with painter_on(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.GlobalColor.blue)
        for x, y in ((project(pole(*picks.angles("true")), "equal-area") + 1) * image.width() / 2).tolist():
            painter.drawEllipse(QPointF(x, y), 2, 2)


def with_mplstereonet(picks, image, contours):
    import mplstereonet  # noqa: F401
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import StructureFigure

    figure = StructureFigure(figsize=(image.width() / 100,) * 2, dpi=100)
    axes, planes = figure.add_subplot(projection="stereonet"), (picks.true_azimuth_deg - 90, picks.true_dip_deg)
    axes.pole(*planes, markersize=1)
    if contours:
        axes.density_contour(*planes, gridsize=81)
    FigureCanvasAgg(figure).draw()


def median_ms(run, repeats):
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        run()
        seconds.append(time.perf_counter() - start)
    return 1e3 * np.median(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--poles", type=int, default=20_000)
    parser.add_argument("--pixels", type=int, default=400, help="the net's width")
    parser.add_argument("--repeats", type=int, default=9)
    arguments = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QGuiApplication([])
    image = QImage(arguments.pixels, arguments.pixels, QImage.Format.Format_RGB32)
    runs = {
        "Dipline, poles": partial(redraw, contours=False),
        "Dipline, poles and new contours": partial(redraw, contours=True),
        "Baseline, a circle for each pole": circle_by_circle,
    }
    if find_spec("mplstereonet"):
        runs["mplstereonet, poles"] = partial(with_mplstereonet, contours=False)
        runs["mplstereonet, poles and contours"] = partial(with_mplstereonet, contours=True)
    runs["Dipline, suggesting sets"] = lambda picks, image: suggest_clusters(picks)
    fabrics = synthetic(arguments.poles, 0.13), synthetic(arguments.poles, 10)
    print(f"{arguments.poles:,} synthetic poles, {arguments.pixels} px, median ms of {arguments.repeats}")
    print(f"{'':34}{'3 clusters':>12}{'scattered':>12}")
    for name, run in runs.items():
        times_ms = [median_ms(partial(run, picks, image), arguments.repeats) for picks in fabrics]
        print(f"{name:34}" + "".join(f"{ms:12.0f}" for ms in times_ms))
    application.shutdown()


if __name__ == "__main__":
    main()
