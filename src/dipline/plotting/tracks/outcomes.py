"""How each pick scored, in a margin to the right of the image."""

from collections.abc import Mapping

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from dipline.evaluation.live import Outcome
from dipline.geometry.arrays import Floats
from dipline.plotting.colours import OUTCOME_COLOURS
from dipline.plotting.tracks.picks import draw_depth_ticks
from dipline.plotting.tracks.transform import TrackTransform

MARGIN_PX = 18
_LANE_PX = MARGIN_PX // 3
_MOST_SIGNS = 120


def draw_outcome_signs(painter: QPainter, transform: TrackTransform, depths_m: Mapping[Outcome, Floats]) -> None:
    """Draw a dot for a hit, a cross for a false pick and a triangle for a miss, or ticks if they are crowded."""
    in_view_m = {
        outcome: depth_m[(depth_m >= transform.top_m) & (depth_m <= transform.bottom_m)]
        for outcome, depth_m in depths_m.items()
    }
    crowded = sum(map(len, in_view_m.values())) > _MOST_SIGNS
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not crowded)
    for lane, (outcome, depth_m) in enumerate(in_view_m.items()):
        if crowded:
            left_px = transform.width_px + 1 + lane * _LANE_PX
            draw_depth_ticks(painter, transform, depth_m, left_px, _LANE_PX - 2, OUTCOME_COLOURS[outcome])
        else:
            _draw_signs(painter, outcome, transform.width_px + MARGIN_PX / 2, transform.ys_of(depth_m))


def _draw_signs(painter: QPainter, outcome: Outcome, x: float, y_px: Floats) -> None:
    colour = OUTCOME_COLOURS[outcome]
    painter.setPen(Qt.PenStyle.NoPen if outcome is Outcome.HIT else QPen(colour, 2))
    painter.setBrush(colour if outcome is Outcome.HIT else Qt.BrushStyle.NoBrush)
    for y in y_px.tolist():
        if outcome is Outcome.HIT:
            painter.drawEllipse(QPointF(x, y), 4, 4)
        elif outcome is Outcome.FALSE:
            painter.drawLines([QLineF(x - 4, y - 4, x + 4, y + 4), QLineF(x - 4, y + 4, x + 4, y - 4)])
        else:
            painter.drawPolygon(QPolygonF([QPointF(x, y - 5), QPointF(x + 5, y + 4), QPointF(x - 5, y + 4)]))
