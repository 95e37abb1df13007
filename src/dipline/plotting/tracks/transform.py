"""Between the wall of the hole and the pixels of an image track."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from dipline.geometry import arcs
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import north_label
from dipline.geometry.sinusoid import basis
from dipline.picks import WallFeature

_THINNEST_MARK_PX = 4.0


@dataclass(frozen=True, eq=False)
class TrackTransform:
    """A track at one moment. Traces going in and coming out are on the image `image_id`."""

    width_px: float
    height_px: float
    top_m: float
    m_per_px: float
    seam_deg: float
    image_id: int

    def x_of(self, azimuth_deg: float) -> float:
        return (azimuth_deg - self.seam_deg) % 360 / 360 * self.width_px

    def y_of(self, depth_m: float) -> float:
        return (depth_m - self.top_m) / self.m_per_px

    def point_of(self, azimuth_deg: float, depth_m: float) -> QPointF:
        return QPointF(self.x_of(azimuth_deg), self.y_of(depth_m))

    def azimuth_at(self, point: QPointF) -> float:
        return (self.seam_deg + point.x() / self.width_px * 360) % 360

    def depth_at(self, point: QPointF) -> float:
        return self.top_m + point.y() * self.m_per_px

    def shows(self, traces: Floats) -> Bools:
        half_m = self.height_px * self.m_per_px / 2
        beyond_m = np.abs(traces[:, 0] - (self.top_m + half_m)) - half_m
        return (beyond_m <= 0) | (beyond_m**2 <= traces[:, 1] ** 2 + traces[:, 2] ** 2)

    def distances_px(self, traces: Floats, point: QPointF) -> Floats:
        """How far a point is from each trace, measured across the line."""
        x_px = point.x() + np.arange(-8, 9)
        y_px = self._y_px(traces, self.seam_deg + x_px / self.width_px * 360) - point.y()
        # A steep trace may pass the point's height between two samples.
        crossing = np.pad(y_px[:, 1:] * y_px[:, :-1] < 0, ((0, 0), (0, 1)))
        return np.hypot(x_px - point.x(), np.where(crossing, 0, y_px)).min(1)

    def path(self, traces: Floats, seen: Sequence[arcs.Arcs] = (), segments: int = 72) -> QPainterPath:
        """One path for many traces, each cut to its arcs in `seen`."""
        return _joined(*self._points(traces, seen, segments))

    def parallels(self, trace: Floats, seen: arcs.Arcs, offsets_px: Floats) -> QPainterPath:
        """Lines that keep these distances from one trace, measured across it."""
        x_px, y_px, onward = self._points(trace[None], [seen], 90)
        heading = np.arctan2(np.gradient(y_px[0]), np.gradient(x_px))
        across_px = offsets_px[:, None]
        return _joined(x_px - across_px * np.sin(heading), y_px + across_px * np.cos(heading), onward)

    def boxes(self, mark: WallFeature) -> list[QRectF]:
        """A mark that crosses the seam shows at both edges."""
        width_px = max(mark.width_deg / 360 * self.width_px, _THINNEST_MARK_PX)
        top_px, bottom_px = (
            min(max(self.y_of(end_m), -9), self.height_px + 9) for end_m in (mark.top_m, mark.bottom_m)
        )
        box = QRectF(self.x_of(mark.azimuth_deg) - width_px / 2, top_px, width_px, bottom_px - top_px)
        copies = (box.translated(shift * self.width_px, 0) for shift in (-1, 0, 1))
        return [copy for copy in copies if copy.right() > 0 and copy.left() < self.width_px]

    def _points(self, traces: Floats, seen: Sequence[arcs.Arcs], segments: int) -> tuple[Floats, Floats, Bools]:
        """Across and down the screen, and whether each point is joined to the next."""
        share = np.arange(segments + 1) / segments
        azimuth_deg = self.seam_deg + 360 * share
        y_px = self._y_px(traces, azimuth_deg)
        onward = np.ones(y_px.shape, bool)
        for row, own in enumerate(seen):
            if own:
                onward[row] = arcs.covers(own, azimuth_deg + 180 / segments)
        onward[:, -1] = False
        return share * self.width_px, y_px, onward

    def _y_px(self, traces: Floats, azimuth_deg: Floats) -> Floats:
        return (traces @ basis(azimuth_deg) - self.top_m) / self.m_per_px


def quarter_names(geometry: LogGeometry) -> tuple[str, ...]:
    """What azimuths 0, 90, 180 and 270 are called on this log."""
    north = north_label(geometry.orientation.north)
    named = {"north": (north, "E", "S", "W"), "high-side": ("Top", "Right", "Bottom", "Left")}
    return named.get(geometry.orientation.oriented_to or "", ("0°", "90°", "180°", "270°"))


def _joined(x_px: Floats, y_px: Floats, onward: Bools) -> QPainterPath:
    return arrayToQPath(*(each.ravel() for each in np.broadcast_arrays(x_px, y_px, onward)), False)
