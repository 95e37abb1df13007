"""What is picked out on an image: an interval, the current pick and its tolerance."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import to_traces
from dipline.picks import Picks, Status
from dipline.picks.placing import traces_of
from dipline.plotting import colours
from dipline.plotting.tracks.strokes import PROPOSED_DASHES, REJECTED_DASHES, draw_rails, stroke
from dipline.plotting.tracks.transform import TrackTransform
from dipline.scoring import Tolerance

_DASHES = {Status.PROPOSED: PROPOSED_DASHES, Status.REJECTED: REJECTED_DASHES}


def draw_interval(painter: QPainter, box: QRectF, colour: QColor, caption: str, hatched: bool) -> None:
    """Outline an interval, and name it if it is tall enough."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(colour, 2))
    painter.setBrush(QBrush(colour, Qt.BrushStyle.BDiagPattern) if hatched else Qt.BrushStyle.NoBrush)
    painter.drawRect(box.adjusted(1, 0, -1, 0))
    if box.height() > 24:
        draw_caption(painter, QPointF(box.left() + 4, max(box.top(), 0) + 4), caption)


def draw_caption(painter: QPainter, corner: QPointF, text: str) -> None:
    """Write white on a dark patch, to be read on any rock."""
    metrics = painter.fontMetrics()
    box = QRectF(corner.x(), corner.y(), metrics.horizontalAdvance(text) + 10, metrics.height() + 4)
    painter.fillRect(box, colours.SHADOW)
    painter.setPen(colours.SELECTED)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def draw_highlight(painter: QPainter, transform: TrackTransform, pick: Picks, trace: Floats, colour: QColor) -> None:
    """Draw the selected pick between two white rails that leave its feature in view. It is dotted where unseen."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if pick.arcs[0]:
        stroke(painter, transform.path(trace[None]), colours.SELECTED, (1, 4), "faint")
    path = transform.path(trace[None], pick.arcs.tolist(), 90)
    dashes = _DASHES.get(Status(pick.status[0]), ())
    draw_rails(painter, transform, trace, pick.arcs[0], colours.SELECTED)
    stroke(painter, path, colour, dashes)


def draw_tolerance(painter: QPainter, transform: TrackTransform, pick: Picks, tolerance: Tolerance) -> None:
    """Draw the limits of what would match a pick: its trace moved by the depth window, and tilted by the dip window."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    both_ways = np.array([-1.0, 1.0])
    moved = traces_of(pick) + both_ways[:, None] * np.array([tolerance.depth_m, 0, 0])
    stroke(painter, transform.path(moved), colours.SELECTED, (3, 4), "plain")
    if tolerance.dip_deg is not None:
        dips_deg = pick.apparent_dip_deg + both_ways * tolerance.dip_deg
        tilted = to_traces(pick.depth_m, dips_deg, pick.apparent_azimuth_deg, pick.diameter_m)
        stroke(painter, transform.path(tilted), colours.SPOTLIGHT, weight="plain")
