"""An ordinary log, such as gamma ray, beside the image."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter, QPen

from dipline.image_log import Curve
from dipline.plotting import colours
from dipline.plotting.tracks.strokes import polyline
from dipline.ui.tracks.base import TrackWidget
from dipline.ui.view_model import WellViewModel

_MARGIN_PX = 3


def curves_of(view_model: WellViewModel) -> dict[str, Curve]:
    return {curve.name: curve for image in view_model.images.values() for curve in image.log.curves}


def shown_curve(view_model: WellViewModel) -> Curve | None:
    return curves_of(view_model).get(view_model.display.curve or "")


@lru_cache(maxsize=4)
def curve_range(curve: Curve) -> tuple[float, float]:
    values = curve.values[:: len(curve.values) // 20_000 + 1]
    if not np.isfinite(values).any():
        return 0.0, 1.0
    low, high = np.percentile(values[np.isfinite(values)], [0.5, 99.5]).tolist()
    margin = 0.05 * (high - low) or 1.0
    return low - margin, high + margin


class CurveTrack(TrackWidget):
    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self.setFixedWidth(76)

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), self.palette().base())
        painter.setPen(self.palette().mid().color())
        painter.drawLine(QLineF(self.width() / 2, 0, self.width() / 2, self.height()))
        if (curve := shown_curve(self.view_model)) is None:
            return
        first, last = np.searchsorted(curve.depth_m, [self.viewport.top_m, self.viewport.bottom_m])
        part = slice(max(first - 1, 0), last + 1)
        depth_m, values = curve.depth_m[part], curve.values[part]
        if (group := len(values) // self.height()) > 2:
            # The least and greatest of each screen row keep the spikes.
            starts = np.arange(0, len(values), group)
            values = np.column_stack([np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)]).ravel()
            depth_m = depth_m[starts].repeat(2)
        low, high = curve_range(curve)
        x_px = _MARGIN_PX + ((values - low) / (high - low)).clip(0, 1) * (self.width() - 2 * _MARGIN_PX)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, group <= 2)
        painter.setPen(QPen(colours.REVIEWED, 0))
        painter.drawPath(polyline(x_px, (depth_m - self.viewport.top_m) / self.viewport.m_per_px, np.isfinite(x_px)))
