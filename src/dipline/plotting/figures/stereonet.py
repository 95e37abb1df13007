"""The lower-hemisphere stereonet."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import Orientation
from dipline.geometry.planes import direction, pole
from dipline.picks import Angles
from dipline.picks.groupings import DipZone, FractureSet
from dipline.plotting.colours import TO_DO, translucent
from dipline.plotting.figures.drawing import (
    MOST_SYMBOLS,
    PAPER,
    ColourScheme,
    PlaneSeries,
    PlotTransform,
    draw_compass,
    draw_series,
    draw_symbols,
    line_height,
    pen,
    polygon,
)
from dipline.structure import NO_ZONE, fisher, zone_members
from dipline.structure.contours import Contours, contours_of
from dipline.structure.projection import Projection, circle, project, unproject
from dipline.structure.statistics import mean_pole
from dipline.structure.zones import untilted

BLIND_DEG = 20.0
"""A plane within this angle of the hole is met a third as often as one across it, or less."""
_HOLE_SAMPLES = 24
_SHADE_PX = 240


@dataclass(frozen=True, eq=False)
class Stereonet:
    """`hole` holds the hole's directions over the depths shown. `outlines` are sets whose cones are drawn."""

    series: Sequence[PlaneSeries]
    angles: Angles
    projection: Projection = "equal-area"
    contours: Contours | None = None
    hole: Floats = field(default_factory=lambda: np.empty((0, 3)))
    poles: bool = True
    means: bool = True
    outlines: Sequence[FractureSet] = ()


def series_contours(series: Sequence[PlaneSeries], projection: Projection = "equal-area") -> Contours | None:
    """Of all the series together. With thousands of poles this is too slow for the UI thread."""
    if not series:
        return None
    weights = [np.ones(len(one.rows)) if one.weights is None else one.weights for one in series]
    return contours_of(np.concatenate([one.poles for one in series]), projection, np.concatenate(weights))


def hole_axes(orientation: Orientation, top_m: float, bottom_m: float, removed: Sequence[DipZone] = ()) -> Floats:
    """For `Stereonet.hole`. Apparent angles are measured from the hole, so among them it is at the centre."""
    if orientation.lacks is not None:
        return np.array([[0.0, 0.0, 1.0]])
    depth_m = np.linspace(top_m, bottom_m, _HOLE_SAMPLES)
    if removed:
        depth_m = depth_m[zone_members(depth_m, removed) != NO_ZONE]
    axes = untilted(direction(*orientation.hole_direction(depth_m)), depth_m, removed)
    return axes[np.isfinite(axes).all(1)]


def draw_stereonet(painter: QPainter, rect: QRectF, net: Stereonet, ink: ColourScheme = PAPER) -> PlotTransform:
    """The largest net that fits. Title and legend are the caller's."""
    height = line_height(painter)
    frame = PlotTransform.disc_in(rect, 1.15 * height)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _draw_shading(painter, frame, net, ink)
    _draw_grid(painter, frame, net.projection, ink)
    draw_compass(painter, frame, ink, north=net.angles == "true")
    crowded = sum(len(one.rows) for one in net.series) > MOST_SYMBOLS
    if not crowded:
        _draw_contour_lines(painter, frame, net.contours, translucent(QColor(ink.quiet), 170))
    if net.poles:
        places = [frame.place(project(one.poles, net.projection)) for one in net.series]
        radius = float(np.clip(frame.scale / 42, 0.16 * height, 0.27 * height))
        draw_series(painter, net.series, places, radius, ink)
    if crowded:
        _draw_contour_lines(painter, frame, net.contours, translucent(QColor(ink.text), 130))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for outline in net.outlines:
        painter.setPen(pen(painter, ink.line(outline.colour), 1, Qt.PenStyle.DashLine))
        _draw_circle(painter, frame, pole(outline.dip_deg, outline.azimuth_deg), outline.cone_deg, net.projection)
    for one in net.series:
        if net.means and one.has_mean:
            _draw_mean(painter, frame, one, net.projection, ink)
    _draw_hole(painter, frame, net, ink)
    painter.restore()
    return frame


def _draw_circle(
    painter: QPainter, frame: PlotTransform, axis: Floats, angle_deg: float, projection: Projection
) -> None:
    for arc in circle(axis, angle_deg, projection):
        painter.drawPolyline(polygon(frame.place(arc[::2])))


def _draw_grid(painter: QPainter, frame: PlotTransform, projection: Projection, ink: ColourScheme) -> None:
    """A polar net: poles are read by their distance from the centre, with rings at dips of 30° and 60°."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(painter, translucent(QColor(ink.grid), 200)))
    for dip_deg in (30, 60):
        painter.drawEllipse(frame.square(float(project(direction(dip_deg, 0), projection)[1])))
    for azimuth_deg in (0, 90):
        painter.drawLine(frame.towards(azimuth_deg, -1), frame.towards(azimuth_deg, 1))


def _draw_shading(painter: QPainter, frame: PlotTransform, net: Stereonet, ink: ColourScheme) -> None:
    painter.save()
    disc = QPainterPath()
    disc.addEllipse(frame.square())
    painter.setClipPath(disc, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    if len(net.hole):
        steps = (np.arange(_SHADE_PX) + 0.5) * 2 / _SHADE_PX - 1
        axes = unproject(np.stack(np.meshgrid(steps, -steps), -1), net.projection)
        # Blind at every depth shown: what one part of a curved hole misses, another may meet.
        best_seen = np.zeros(axes.shape[:2])
        for axis in np.unique(net.hole.round(2), axis=0):
            np.maximum(best_seen, np.abs(axes @ axis), out=best_seen)
        inside = np.clip((np.sin(np.radians(BLIND_DEG)) - best_seen) * _SHADE_PX / 3 + 0.5, 0, 1)
        painter.drawImage(frame.square(), _wash(TO_DO, 0.14 * inside))
    if net.contours is not None:
        grid = net.contours.grid
        shade = _wash(QColor(ink.quiet), 0.45 * np.minimum(grid / net.contours.peak, 1) ** 0.7)
        painter.drawImage(frame.square(len(grid) / (len(grid) - 1)), shade)
    painter.restore()


def _wash(colour: QColor, opacity: Floats) -> QImage:
    pixels = (opacity * 255).astype(np.uint32) << 24 | np.uint32(colour.rgb() & 0xFFFFFF)
    return QImage(pixels.tobytes(), opacity.shape[1], opacity.shape[0], QImage.Format.Format_ARGB32).copy()


def _draw_contour_lines(painter: QPainter, frame: PlotTransform, contours: Contours | None, colour: QColor) -> None:
    if contours is not None and len(contours.lines):
        line = pen(painter, colour)
        line.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.setPen(line)
        painter.drawLines([QLineF(*ends) for ends in frame.place(contours.lines).reshape(-1, 4).tolist()])


def _draw_mean(
    painter: QPainter, frame: PlotTransform, series: PlaneSeries, projection: Projection, ink: ColourScheme
) -> None:
    """The mean plane as a great circle, and its pole inside its confidence cone."""
    mean = fisher(series.dip_deg, series.azimuth_deg)
    if mean.count < 2:
        return
    axis = pole(mean.dip_deg, mean.azimuth_deg)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(painter, ink.line(series.colour), 1.6))
    _draw_circle(painter, frame, axis, 90, projection)
    painter.setPen(pen(painter, ink.text))
    if mean.cone_deg < 90:
        _draw_circle(painter, frame, axis, mean.cone_deg, projection)
    at, arm = QPointF(*frame.place(project(axis, projection))), 0.33 * line_height(painter)
    for colour, width in ((ink.paper, 3.5), (ink.text, 1.5)):
        painter.setPen(pen(painter, colour, width))
        painter.drawLines([QLineF(at - reach, at + reach) for reach in (QPointF(arm, 0), QPointF(0, arm))])


def _draw_hole(painter: QPainter, frame: PlotTransform, net: Stereonet, ink: ColourScheme) -> None:
    """A ringed dot at the hole's mean direction, and a trail of dots where it turns."""
    if not len(net.hole):
        return
    height = line_height(painter)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(ink.warning))
    mean = frame.place(project(mean_pole(net.hole), net.projection))
    draw_symbols(painter, np.vstack([frame.place(project(net.hole, net.projection)), mean]), 0, 0.09 * height)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(painter, ink.warning, 1.5))
    painter.drawEllipse(QPointF(*mean), 0.33 * height, 0.33 * height)
