"""Very many poles as a cloud of fine dots."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from dipline.geometry.arrays import Floats, Ints
from dipline.plotting.figures.drawing import PlotTransform, line_height
from dipline.plotting.figures.series import PlaneSeries

_FAINTEST = 0.55
# With fewer poles than this, dots are twice as wide.
_MANY = 30_000


def draw_pole_cloud(painter: QPainter, transform: PlotTransform, points: Floats, series: Sequence[PlaneSeries]) -> None:
    """Draw the series' rows of `points` [points, (east, north)].

    A dot is stronger the more poles it holds. It has the colour of one of them, drawn by lot, so that no series hides
    another.
    """
    dot = line_height(painter) / 16 * (1 if len(points) > _MANY else 2)
    width = max(round(2 * transform.scale / dot), 1)
    column = ((1 + points[:, 0]) * (width / 2)).astype(np.intp).clip(0, width - 1)
    row = ((1 - points[:, 1]) * (width / 2)).astype(np.intp).clip(0, width - 1)
    cells = row * width + column
    colours = np.zeros(len(points), np.uint32)
    for one in series:
        colours[one.rows] = QColor(one.colour).rgb() & 0xFFFFFF
    order = _shuffled(len(points))
    pixels = np.zeros(width * width, np.uint32)
    pixels[cells.take(order)] = colours.take(order)
    counts = np.bincount(cells, minlength=len(pixels))
    # The poles of a typical dot, as a pole sees it, give full strength.
    full = max(float(counts.take(cells).mean()), 1.5)
    strength = _FAINTEST + (1 - _FAINTEST) * np.log(np.arange(1, counts.max() + 1)) / np.log(full)
    alphas = np.append(0, 255 * np.minimum(strength, 1)).astype(np.uint32) << 24
    pixels |= alphas.take(counts)
    painter.drawImage(transform.square(), QImage(pixels.data, width, width, QImage.Format.Format_ARGB32).copy())


@lru_cache(maxsize=1)
def _shuffled(count: int) -> Ints:
    return np.random.default_rng(0).permutation(count)
