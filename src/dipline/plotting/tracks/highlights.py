"""What is picked out on an image: an interval, the current pick and its tolerance."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen

from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import amplitudes_m, to_traces
from dipline.picks import Picks
from dipline.picks.placing import traces_of
from dipline.plotting import colours
from dipline.plotting.tracks.strokes import RAILS_PX, draw_rails, stroke
from dipline.plotting.tracks.transform import TrackTransform
from dipline.scoring import Tolerance

_SPARSE_DOTS = (3, 9)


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
    """Draw the selected pick as sparse dots, which leave its feature in view, with white rails where it is seen."""
    if transform.shows(trace[None])[0]:
        draw_rails(painter, transform, trace, pick.arcs[0], colours.SELECTED)
        stroke(painter, transform.path(trace[None]), colour, _SPARSE_DOTS)


def draw_tolerance(
    painter: QPainter, transform: TrackTransform, pick: Picks, tolerance: Tolerance, between_rails: bool = True
) -> None:
    """Draw the limits of what would match a pick: its trace moved by the depth window, and tilted by the dip window.

    Unless `between_rails`, what lies close to the trace is left out, since it would cover the feature.
    """
    if not _limits_reach(transform, pick, tolerance):
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    both_ways = np.array([-1.0, 1.0])
    trace = traces_of(pick)
    least_m = 0 if between_rails else RAILS_PX * transform.m_per_px
    moved = trace + both_ways[:, None] * np.array([tolerance.depth_m, 0, 0])
    if tolerance.depth_m > least_m and transform.shows(moved).any():
        stroke(painter, transform.path(moved), colours.SELECTED, (3, 4), "plain")
    if tolerance.dip_deg is None:
        return
    dips_deg = pick.apparent_dip_deg + both_ways * tolerance.dip_deg
    tilted = to_traces(pick.depth_m, dips_deg, pick.apparent_azimuth_deg, pick.diameter_m)
    apart_m = amplitudes_m(tilted - trace)
    shown = np.flatnonzero((apart_m > least_m) & transform.shows(tilted))
    if len(shown):
        # The traces part as a cosine does, from the crest and from the trough.
        half_widths_deg = np.degrees(np.arccos(least_m / apart_m[shown]))
        ends_deg = pick.apparent_azimuth_deg[0] + np.array([0, 180])
        seen = [tuple((end - half, end + half) for end in ends_deg) for half in half_widths_deg]
        stroke(painter, transform.path(tilted[shown], seen), colours.SPOTLIGHT, weight="plain")


def _limits_reach(transform: TrackTransform, pick: Picks, tolerance: Tolerance) -> bool:
    """Whether the limits round a pick may reach into a track. In most columns of a wrapped log they do not."""
    steepest_deg = min(float(pick.apparent_dip_deg[0]) + (tolerance.dip_deg or 0), 90)
    reach_m = float(pick.diameter_m[0]) / 2 * math.tan(math.radians(steepest_deg)) + tolerance.depth_m
    return transform.top_m - reach_m <= float(pick.depth_m[0]) <= transform.bottom_m + reach_m
