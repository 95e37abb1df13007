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
from dipline.plotting.colours import PAPER, TO_DO, ColourScheme, translucent
from dipline.plotting.figures.drawing import (
    CIRCLE,
    MOST_SYMBOLS,
    PlotTransform,
    draw_compass,
    draw_series,
    draw_symbols,
    line_height,
    polygon,
    scaled_pen,
)
from dipline.plotting.figures.series import PlaneSeries
from dipline.structure import NO_ZONE, FisherStatistics, fisher, zone_members
from dipline.structure.contours import Contours, contours_of
from dipline.structure.projection import Projection, circle, project, unproject
from dipline.structure.statistics import BLIND_DEG, mean_pole
from dipline.structure.zones import untilted

HOLE_AMONG_APPARENT = np.array([[0.0, 0.0, 1.0]])
"""Apparent angles are measured from the hole, so among them it is at the centre of the net."""
_HOLE_SAMPLES = 24
_SHADE_PX = 240


@dataclass(frozen=True, eq=False)
class Stereonet:
    """`hole` holds the hole's directions over the depths shown. `cones` are the sets whose cones are outlined."""

    series: Sequence[PlaneSeries]
    angles: Angles
    projection: Projection = "equal-area"
    contours: Contours | None = None
    hole: Floats = field(default_factory=lambda: np.empty((0, 3)))
    poles: bool = True
    means: bool = True
    cones: Sequence[FractureSet] = ()


def series_contours(series: Sequence[PlaneSeries], projection: Projection = "equal-area") -> Contours | None:
    """The density contours of all the series together. With thousands of poles it is too slow for the UI thread."""
    if not series:
        return None
    weights = [np.ones(len(one.rows)) if one.weights is None else one.weights for one in series]
    return contours_of(np.concatenate([one.poles for one in series]), projection, np.concatenate(weights))


def hole_axes(orientation: Orientation, top_m: float, bottom_m: float, removed: Sequence[DipZone] = ()) -> Floats:
    """[samples, 3]: the hole's directions between two depths, turned with the `removed` zones if there are any."""
    if orientation.lacks is not None:
        return HOLE_AMONG_APPARENT
    depth_m = np.linspace(top_m, bottom_m, _HOLE_SAMPLES)
    if removed:
        depth_m = depth_m[zone_members(depth_m, removed) != NO_ZONE]
    axes = untilted(direction(*orientation.hole_direction(depth_m)), depth_m, removed)
    return axes[np.isfinite(axes).all(1)]


def draw_stereonet(painter: QPainter, rect: QRectF, net: Stereonet, scheme: ColourScheme = PAPER) -> PlotTransform:
    """Draw the largest net that fits, without title or legend. Returns where it lies."""
    height = line_height(painter)
    transform = PlotTransform.disc_in(rect, 1.15 * height)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    draw_shading(painter, transform, _best_seen(net), net.contours, scheme)
    draw_net_grid(painter, transform, net.projection, scheme)
    draw_compass(painter, transform, scheme, north=net.angles == "true")
    crowded = sum(len(one.rows) for one in net.series) > MOST_SYMBOLS
    if not crowded:
        draw_contour_lines(painter, transform, net.contours, translucent(QColor(scheme.quiet), 170))
    if net.poles:
        places = [transform.place(project(one.poles, net.projection)) for one in net.series]
        radius = float(np.clip(transform.scale / 42, 0.16 * height, 0.27 * height))
        draw_series(painter, net.series, places, radius, scheme)
    if crowded:
        draw_contour_lines(painter, transform, net.contours, translucent(QColor(scheme.text), 130))
    draw_cones(painter, transform, net.cones, net.projection, scheme)
    for one in net.series:
        if net.means and one.has_mean:
            draw_mean(painter, transform, fisher(one.dip_deg, one.azimuth_deg), one.colour, net.projection, scheme)
    draw_hole(painter, transform, net.hole, net.projection, scheme)
    painter.restore()
    return transform


def draw_cones(
    painter: QPainter,
    transform: PlotTransform,
    sets: Sequence[FractureSet],
    projection: Projection,
    scheme: ColourScheme,
) -> None:
    """Outline the cone of each set."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for each in sets:
        painter.setPen(scaled_pen(painter, scheme.line(each.colour), 1, Qt.PenStyle.DashLine))
        _draw_circle(painter, transform, pole(each.dip_deg, each.azimuth_deg), each.cone_deg, projection)


def _draw_circle(
    painter: QPainter, transform: PlotTransform, axis: Floats, angle_deg: float, projection: Projection
) -> None:
    for arc in circle(axis, angle_deg, projection):
        painter.drawPolyline(polygon(transform.place(arc[::2])))


def draw_net_grid(painter: QPainter, transform: PlotTransform, projection: Projection, scheme: ColourScheme) -> None:
    """Draw a polar grid, with rings where the poles of planes that dip 30° and 60° lie."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(scaled_pen(painter, translucent(QColor(scheme.grid), 200)))
    for dip_deg in (30, 60):
        painter.drawEllipse(transform.square(float(project(direction(dip_deg, 0), projection)[1])))
    for azimuth_deg in (0, 90):
        painter.drawLine(transform.towards(azimuth_deg, -1), transform.towards(azimuth_deg, 1))


def shading_axes(projection: Projection) -> Floats:
    """[rows, columns, 3]: the direction at each pixel of the blind zone's tint."""
    steps = (np.arange(_SHADE_PX) + 0.5) * 2 / _SHADE_PX - 1
    return unproject(np.stack(np.meshgrid(steps, -steps), -1), projection)


def _best_seen(net: Stereonet) -> Floats | None:
    if not len(net.hole):
        return None
    axes = shading_axes(net.projection)
    # Blind at every depth shown: what one part of a curved hole misses, another may meet.
    best_seen = np.zeros(axes.shape[:2])
    for axis in np.unique(net.hole.round(2), axis=0):
        np.maximum(best_seen, np.abs(axes @ axis), out=best_seen)
    return best_seen


def draw_shading(
    painter: QPainter,
    transform: PlotTransform,
    best_seen: Floats | None,
    contours: Contours | None,
    scheme: ColourScheme,
) -> None:
    """Tint the blind zone, and shade the net by the density of its poles.

    `best_seen` is the cosine of the least angle between each of `shading_axes` and the hole.
    """
    painter.save()
    disc = QPainterPath()
    disc.addEllipse(transform.square())
    painter.setClipPath(disc, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    if best_seen is not None:
        inside = np.clip((np.sin(np.radians(BLIND_DEG)) - best_seen) * _SHADE_PX / 3 + 0.5, 0, 1)
        painter.drawImage(transform.square(), _tint(TO_DO, 0.14 * inside))
    if contours is not None:
        grid = contours.grid
        shade = _tint(QColor(scheme.quiet), 0.45 * np.minimum(grid / contours.peak, 1) ** 0.7)
        painter.drawImage(transform.square(len(grid) / (len(grid) - 1)), shade)
    painter.restore()


def _tint(colour: QColor, opacity: Floats) -> QImage:
    """An image of one colour, with an opacity from 0 to 1 at each pixel."""
    alpha = (opacity * 255).astype(np.uint32)
    pixels = alpha << 24 | np.uint32(colour.rgb() & 0xFFFFFF)
    return QImage(pixels.tobytes(), opacity.shape[1], opacity.shape[0], QImage.Format.Format_ARGB32).copy()


def draw_contour_lines(painter: QPainter, transform: PlotTransform, contours: Contours | None, colour: QColor) -> None:
    if contours is not None and len(contours.lines):
        line = scaled_pen(painter, colour)
        line.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.setPen(line)
        painter.drawLines([QLineF(*ends) for ends in transform.place(contours.lines).reshape(-1, 4).tolist()])


def draw_mean(
    painter: QPainter,
    transform: PlotTransform,
    mean: FisherStatistics,
    colour: str,
    projection: Projection,
    scheme: ColourScheme,
) -> None:
    """Draw the mean plane as a great circle, and its pole inside its confidence cone."""
    if mean.count < 2:
        return
    axis = pole(mean.dip_deg, mean.azimuth_deg)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(scaled_pen(painter, scheme.line(colour), 1.6))
    _draw_circle(painter, transform, axis, 90, projection)
    painter.setPen(scaled_pen(painter, scheme.text))
    if mean.cone_deg < 90:
        _draw_circle(painter, transform, axis, mean.cone_deg, projection)
    at, arm = QPointF(*transform.place(project(axis, projection))), 0.33 * line_height(painter)
    for colour, width in ((scheme.background, 3.5), (scheme.text, 1.5)):
        painter.setPen(scaled_pen(painter, colour, width))
        painter.drawLines([QLineF(at - reach, at + reach) for reach in (QPointF(arm, 0), QPointF(0, arm))])


def draw_hole(
    painter: QPainter, transform: PlotTransform, axes: Floats, projection: Projection, scheme: ColourScheme
) -> None:
    """Draw a ringed dot at the hole's mean direction, and a trail of dots where it turns."""
    if not len(axes):
        return
    height = line_height(painter)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(scheme.warning))
    mean = transform.place(project(mean_pole(axes), projection))
    draw_symbols(painter, np.vstack([transform.place(project(axes, projection)), mean]), CIRCLE, 0.09 * height)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(scaled_pen(painter, scheme.warning, 1.5))
    painter.drawEllipse(QPointF(*mean), 0.33 * height, 0.33 * height)
