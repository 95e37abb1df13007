"""Between depths and azimuths on the wall of the hole, and the pixels of a track."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from dipline.geometry import arcs
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import north_label
from dipline.geometry.sinusoid import basis
from dipline.plotting.paths import path_through


@dataclass(frozen=True)
class TrackTransform:
    """A track's size and the depths in it. Pixels count from its top left corner.

    On an image track, `seam_deg` is the azimuth at the left edge, and traces are those on the image `image_id`.
    """

    width_px: float
    height_px: float
    top_m: float
    m_per_px: float
    seam_deg: float = 0.0
    image_id: int = 0

    @property
    def bottom_m(self) -> float:
        return self.top_m + self.height_px * self.m_per_px

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width_px, self.height_px)

    def x_of(self, azimuth_deg: float) -> float:
        return (azimuth_deg - self.seam_deg) % 360 / 360 * self.width_px

    def y_of(self, depth_m: float) -> float:
        return (depth_m - self.top_m) / self.m_per_px

    def ys_of(self, depth_m: Floats) -> Floats:
        return (depth_m - self.top_m) / self.m_per_px

    def point_of(self, azimuth_deg: float, depth_m: float) -> QPointF:
        return QPointF(self.x_of(azimuth_deg), self.y_of(depth_m))

    def azimuth_at(self, point: QPointF) -> float:
        return (self.seam_deg + point.x() / self.width_px * 360) % 360

    def depth_at(self, point: QPointF) -> float:
        return self.top_m + point.y() * self.m_per_px

    def band(self, top_m: float, bottom_m: float) -> QRectF:
        """The part of the track between two depths. It is empty if they lie outside."""
        top_px = max(self.y_of(top_m), 0)
        bottom_px = min(self.y_of(bottom_m), self.height_px)
        return QRectF(0, top_px, self.width_px, max(bottom_px - top_px, 0))

    def shows(self, traces: Floats) -> Bools:
        """Which of the traces, [traces, (depth_m, a_m, b_m)], reach into the track's depths."""
        half_length_m = self.height_px * self.m_per_px / 2
        outside_by_m = np.abs(traces[:, 0] - (self.top_m + half_length_m)) - half_length_m
        squared_amplitude = traces[:, 1] ** 2 + traces[:, 2] ** 2
        return (outside_by_m <= 0) | (outside_by_m**2 <= squared_amplitude)

    def distances_px(self, traces: Floats, point: QPointF) -> Floats:
        """How far a point is from each trace, measured across the line."""
        right_px = np.arange(-8, 9)
        azimuth_deg = self.seam_deg + (point.x() + right_px) / self.width_px * 360
        down_px = self.ys_of(traces @ basis(azimuth_deg)) - point.y()
        # A steep trace may pass the point's height between two samples.
        crossing = np.pad(down_px[:, 1:] * down_px[:, :-1] < 0, ((0, 0), (0, 1)))
        return np.hypot(right_px, np.where(crossing, 0, down_px)).min(1)

    def path(self, traces: Floats, seen: Sequence[arcs.Arcs] = (), segments: int = 72) -> QPainterPath:
        """One path for many traces, each cut to its arcs in `seen`."""
        return path_through(*self._points(traces, seen, segments))

    def parallels(self, trace: Floats, seen: arcs.Arcs, offsets_px: Floats) -> QPainterPath:
        """Lines that keep these distances from one trace, measured across it."""
        x_px, y_px, joins_next = self._points(trace[None], [seen], 90)
        _, _, quarter_turn_on = _samples(self.seam_deg + 90, 90)
        # A sinusoid's slope is its own height a quarter of a turn further on.
        down_px_per_radian = trace[1:] @ quarter_turn_on[1:] / self.m_per_px
        heading = np.arctan2(down_px_per_radian, self.width_px / (2 * np.pi))
        across_px = offsets_px[:, None]
        return path_through(x_px - across_px * np.sin(heading), y_px + across_px * np.cos(heading), joins_next)

    def _points(self, traces: Floats, seen: Sequence[arcs.Arcs], segments: int) -> tuple[Floats, Floats, Bools]:
        """x as [points], and y and whether each point joins the next as [traces, points]."""
        share, azimuth_deg, round_the_hole = _samples(self.seam_deg, segments)
        y_px = self.ys_of(traces @ round_the_hole)
        joins_next = np.ones(y_px.shape, bool)
        for row, seen_arcs in enumerate(seen):
            if seen_arcs:
                joins_next[row] = arcs.covers(seen_arcs, azimuth_deg + 180 / segments)
        joins_next[:, -1] = False
        return share * self.width_px, y_px, joins_next


@lru_cache(maxsize=32)
def _samples(seam_deg: float, segments: int) -> tuple[Floats, Floats, Floats]:
    """Even places across a track: their shares of its width, their azimuths, and the `basis` of those."""
    share = np.arange(segments + 1) / segments
    azimuth_deg = seam_deg + 360 * share
    return share, azimuth_deg, basis(azimuth_deg)


def quarter_names(geometry: LogGeometry) -> tuple[str, ...]:
    """What azimuths 0, 90, 180 and 270 are called on this log."""
    orientation = geometry.orientation
    if orientation.oriented_to == "north":
        return north_label(orientation.north), "E", "S", "W"
    if orientation.oriented_to == "high-side":
        return "Top", "Right", "Bottom", "Left"
    return "0°", "90°", "180°", "270°"
