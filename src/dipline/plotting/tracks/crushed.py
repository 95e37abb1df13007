"""Crushed zones, which are cross-hatched."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from dipline.geometry.arrays import Floats
from dipline.plotting.tracks.class_marks import casing_pen
from dipline.plotting.tracks.painter import TrackStyle
from dipline.plotting.tracks.rock_patterns import CRUSHED, PATTERN_INK, draw_pattern
from dipline.plotting.tracks.transform import TrackTransform

CRUSHED_NAME = "crushed zone"
# In lines of text. Over an image the mesh is open, so that the rock still shows.
_TILE_LINES, _TILE_LINES_OVER_IMAGE = 0.55, 1.2


def draw_crushed(
    painter: QPainter,
    spans_m: Floats,
    transform: TrackTransform,
    width_px: float,
    style: TrackStyle,
    over_image: bool = False,
) -> None:
    """Cross-hatch the spans from the left edge. Each line is dark beside white, to show on any ground."""
    boxes = [column_box(transform, top_m, bottom_m, width_px) for top_m, bottom_m in spans_in_track(spans_m, transform)]
    if not boxes:
        return
    line_px = (1.0 if over_image else 0.6) * style.line_px
    casing, ink = casing_pen(line_px), QPen(PATTERN_INK, line_px)
    tile_px = (_TILE_LINES_OVER_IMAGE if over_image else _TILE_LINES) * painter.fontMetrics().height()
    # A hairline cannot be cased, so on a screen the white one lies a pixel higher.
    draw_pattern(painter, CRUSHED, boxes, tile_px, casing, (not style.on_paper) - transform.y_of(0))
    draw_pattern(painter, CRUSHED, boxes, tile_px, ink, -transform.y_of(0))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (casing, ink):
        painter.setPen(pen)
        painter.drawRects(boxes)


def spans_in_track(spans_m: Floats, transform: TrackTransform) -> Floats:
    """Those of [spans, (top_m, bottom_m)] that reach into the track's depths."""
    return spans_m[(spans_m[:, 1] > transform.top_m) & (spans_m[:, 0] < transform.bottom_m)]


def column_box(transform: TrackTransform, top_m: float, bottom_m: float, width_px: float) -> QRectF:
    """The part of the track between two depths, from its left edge to this width."""
    box = transform.band(top_m, bottom_m)
    box.setWidth(width_px)
    return box
