"""How each pick scored, in a margin to the right of the image."""

from collections.abc import Mapping
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPen, QPolygonF

from dipline.evaluation.live import Outcome
from dipline.geometry.arrays import Floats
from dipline.plotting.colours import OUTCOME_COLOURS
from dipline.plotting.tracks.picks import draw_depth_ticks
from dipline.plotting.tracks.transform import TrackTransform

_SIGN_PX = 11
MARGIN_PX = 2 * _SIGN_PX
# A false pick and a miss are often one feature at one depth, so misses have a lane of their own.
_SIGN_LEFT_PX = {Outcome.HIT: 0, Outcome.FALSE: 0, Outcome.MISS: _SIGN_PX}
_TICK_LANE_PX = MARGIN_PX // 3
_MOST_SIGNS = 120


def draw_outcome_signs(painter: QPainter, transform: TrackTransform, depths_m: Mapping[Outcome, Floats]) -> None:
    """Draw a dot for a hit, a cross for a false pick and a triangle for a miss, or ticks if they are crowded.

    Each outcome's depths must rise.
    """
    ends_m = transform.top_m, transform.bottom_m
    in_view_m = {outcome: depth_m[slice(*depth_m.searchsorted(ends_m))] for outcome, depth_m in depths_m.items()}
    crowded = sum(map(len, in_view_m.values())) > _MOST_SIGNS
    for lane, (outcome, depth_m) in enumerate(in_view_m.items()):
        if not len(depth_m):
            continue
        if crowded:
            left_px = transform.width_px + 1 + lane * _TICK_LANE_PX
            draw_depth_ticks(painter, transform, depth_m, left_px, _TICK_LANE_PX - 2, OUTCOME_COLOURS[outcome])
            continue
        sign = _sign(outcome, painter.device().devicePixelRatioF())
        left_px = transform.width_px + _SIGN_LEFT_PX[outcome]
        for top_px in (transform.ys_of(depth_m) - _SIGN_PX / 2).tolist():
            painter.drawImage(QPointF(left_px, top_px), sign)


@lru_cache(maxsize=12)
def _sign(outcome: Outcome, pixel_ratio: float) -> QImage:
    """A picture of the sign, which is several times quicker to draw than its shape."""
    side = round(_SIGN_PX * pixel_ratio)
    sign = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    sign.setDevicePixelRatio(pixel_ratio)
    sign.fill(0)
    colour = OUTCOME_COLOURS[outcome]
    with QPainter(sign) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(_SIGN_PX / 2, _SIGN_PX / 2)
        painter.setPen(Qt.PenStyle.NoPen if outcome is Outcome.HIT else QPen(colour, 1.8))
        if outcome is Outcome.HIT:
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(0.5, 0), 4, 4)
        elif outcome is Outcome.FALSE:
            painter.drawLines([QLineF(-3, -3.5, 4, 3.5), QLineF(-3, 3.5, 4, -3.5)])
        else:
            painter.drawPolygon(QPolygonF([QPointF(0, -4.5), QPointF(4.5, 4), QPointF(-4.5, 4)]))
    return sign
