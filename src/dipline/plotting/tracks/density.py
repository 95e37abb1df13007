"""Fracture density."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from dipline.geometry.arrays import Floats
from dipline.plotting.colours import translucent
from dipline.plotting.tracks.strokes import polyline
from dipline.session.session import Session
from dipline.structure.density import FractureDensity, counted_spans_m

P10 = QColor("#7d8fb3")
CORRECTED = QColor("#d55e00")
_MOST_COLUMNS = 200


def density_of(session: Session, rows: slice = slice(None)) -> FractureDensity:
    placed = session.placed
    return FractureDensity.of(session.rows[rows], counted_spans_m(session.geometry, placed.reviewed_m, placed.poor_m))


def full_scale(values: Floats) -> float:
    """A round number that holds them all."""
    peak = np.fmax.reduce(values, initial=1.0)
    power = 10 ** math.floor(math.log10(peak))
    return next(size * power for size in (1, 2, 4, 6, 8, 10) if size * power >= peak - 1e-6)


def draw_density(painter: QPainter, box: QRectF, shares: tuple[Floats, Floats], grid: QColor, line_px: float) -> None:
    """`shares` are P10 and the corrected curve as shares of the box's width, in even steps down it."""
    p10, corrected = (np.minimum(share, 1) for share in shares)
    known, step_px = np.isfinite(p10), box.height() / len(p10)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    # Grey tells "not known" from "none".
    for first, last in np.flatnonzero(np.diff(~known, prepend=False, append=False)).reshape(-1, 2).tolist():
        blank = QRectF(box.left(), box.top() + first * step_px, box.width(), (last - first) * step_px)
        painter.fillRect(blank, translucent(grid, 150))
    columns = min(round(box.width() / step_px), _MOST_COLUMNS)
    filled = (np.arange(0.5, columns, dtype=np.float32) < (p10 * columns).astype(np.float32)[:, None]).view(np.uint8)
    bars = QImage(filled.data, columns, len(p10), columns, QImage.Format.Format_Indexed8)
    bars.setColorTable([0, P10.rgba()])
    painter.drawImage(box, bars)
    painter.setPen(QPen(grid, line_px / 2))
    painter.drawLine(QLineF(box.center().x(), box.top(), box.center().x(), box.bottom()))
    y_px = box.top() + (np.arange(len(p10)) + 0.5) * step_px
    painter.strokePath(polyline(box.left() + corrected * (box.width() - 1), y_px, known), QPen(CORRECTED, line_px))
