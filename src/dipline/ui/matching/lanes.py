"""An image or a curve, drawn in a lane at whichever depths it is asked for."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from dipline.geometry.arrays import Floats
from dipline.image_log import Curve, ImageLog
from dipline.image_log.render import TILE_ROWS, DisplayStyle, Renderer
from dipline.plotting.colours import GAP

_KEPT_TILES = 16
_LONGEST_BRIDGE_M = 0.7
_CURVE_MARGIN_PX = 4


@dataclass(eq=False)
class ImageLane:
    """Making one reads a sample of the image, so do that off the UI thread. Azimuth 0 is at its left edge."""

    log: ImageLog

    def __post_init__(self) -> None:
        self.renderer = Renderer(self.log)
        self._tile = lru_cache(_KEPT_TILES)(lambda factor, index: self.renderer.tile(DisplayStyle(), factor, index))

    @property
    def ends_m(self) -> tuple[float, float]:
        return self.log.geometry.top_m, self.log.geometry.bottom_m

    def paint(self, painter: QPainter, box: QRect, depth_m: Floats, ink: QColor) -> None:
        """`depth_m` is the log's own depth at each row of pixels in the box."""
        geometry, columns = self.log.geometry, self.log.columns
        rows = np.rint(geometry.row_at(depth_m)).astype(int)
        inside = np.flatnonzero((rows >= 0) & (rows < geometry.rows))
        if not len(inside):
            return
        factor = 2 ** int(np.log2(max(np.ptp(rows) / len(rows), 1)))
        tiles, tile_rows = np.divmod(rows[inside] // factor, TILE_ROWS)
        angle_deg = geometry.column_angle_at((np.arange(box.width()) + 0.5) * 360 / box.width())
        shown_columns = (angle_deg / 360 * columns).astype(int) % columns
        pixels = np.zeros((len(depth_m), box.width(), 4), np.uint8)
        for index in np.unique(tiles).tolist():
            pixels[inside[tiles == index]] = self._tile(factor, index)[tile_rows[tiles == index]][:, shown_columns]
        painter.fillRect(box.left(), box.top() + int(inside[0]), box.width(), int(np.ptp(inside)) + 1, GAP)
        painter.drawImage(box.topLeft(), QImage(pixels.data, box.width(), len(pixels), QImage.Format.Format_RGBA8888))


@dataclass(eq=False)
class CurveLane:
    """The curve fills the lane's width with what is on show, since only its shape matters here."""

    log: Curve

    def __post_init__(self) -> None:
        measured = np.isfinite(self.log.values)
        self._depth_m, self._values = self.log.depth_m[measured], self.log.values[measured]
        usual_m = np.median(np.diff(self._depth_m)) if measured.sum() > 1 else 0.0
        self._longest_bridge_m = max(_LONGEST_BRIDGE_M, 3 * usual_m)

    @property
    def ends_m(self) -> tuple[float, float]:
        depth_m = self._depth_m if len(self._depth_m) else np.zeros(1)
        return float(depth_m[0]), float(depth_m[-1])

    def paint(self, painter: QPainter, box: QRect, depth_m: Floats, ink: QColor) -> None:
        """`depth_m` is the log's own depth at each row of pixels in the box."""
        if len(self._depth_m) < 2:
            return
        values = np.interp(depth_m, self._depth_m, self._values, left=np.nan, right=np.nan)
        below = np.searchsorted(self._depth_m, depth_m).clip(1, len(self._depth_m) - 1)
        values[self._depth_m[below] - self._depth_m[below - 1] > self._longest_bridge_m] = np.nan
        shown = np.flatnonzero(np.isfinite(values))
        if not len(shown):
            return
        low, high = np.percentile(values[shown], [0.5, 99.5])
        shares = np.clip((values - low) / (high - low or 1), 0, 1)
        x_px = box.left() + _CURVE_MARGIN_PX + shares * (box.width() - 2 * _CURVE_MARGIN_PX)
        painter.setPen(QPen(ink, 1))
        for piece in np.split(shown, np.flatnonzero(np.diff(shown) > 1) + 1):
            painter.drawPolyline([QPointF(x_px[y], box.top() + y + 0.5) for y in piece.tolist()])


Lane = ImageLane | CurveLane
