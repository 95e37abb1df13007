"""The plan: collars and hole paths from above, with a rose and a stress direction for each hole."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from dipline.geometry.arrays import Floats
from dipline.plotting.colours import ColourScheme, translucent
from dipline.plotting.depth_scale import labelled_depths, round_step
from dipline.plotting.figures.drawing import (
    CIRCLE,
    TRIANGLE_DOWN,
    TRIANGLE_UP,
    PlotTransform,
    draw_centred,
    draw_symbols,
    line_height,
    polygon,
    scaled_pen,
)
from dipline.plotting.figures.figure import ClickTargets, StructureFigure
from dipline.plotting.holes.plan_names import NamePlacer
from dipline.structure.pooled.plan import CollarPlan, HoleOnPlan
from dipline.structure.roses import SECTOR_DEG, SECTORS
from dipline.wording import counted

_ROSE_COLOUR = "#56b4e9"
_STRESS_COLOUR = "#d55e00"
_LEAST_EXTENT_M = 20.0
_ROSE_RADIUS_IN_LINES = (0.7, 2.8)


@dataclass(frozen=True)
class PlanOptions:
    """`zoom` is 1 where the plan just holds every hole, and `shift_m` is how far east and north the view has moved."""

    roses: bool = True
    stress: bool = True
    names: bool = True
    zoom: float = 1.0
    shift_m: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True, eq=False)
class PlanTargets(ClickTargets):
    """The ids are well indices. `frame` is the map's place, and `fitted_px_per_m` its scale at zoom 1."""

    frame: QRectF | None = None
    fitted_px_per_m: float = 1.0


def plan_figure(plan: CollarPlan, options: PlanOptions | None = None) -> StructureFigure:
    options = options or PlanOptions()
    if not plan.holes:
        message = "No hole has a collar. Give each its easting and northing, in its header or in a collar table."
        return StructureFigure("Plan", message, cautions=plan.cautions)
    title = f"Plan of {counted(len(plan.holes), 'hole')}, {plan.grid or 'grid not stated'}, in metres"
    notes = ["● Collar, with the hole's path."]
    if options.roses and any(hole.fractures for hole in plan.holes):
        notes.append("Roses: Terzaghi-weighted fracture strikes, at the middle of the log, each to its own scale.")
    if options.stress and any(np.isfinite(hole.shmax_deg) for hole in plan.holes):
        notes.append("Arrows: SHmax.")
    plot = partial(_draw_plan, plan.holes, options)
    return StructureFigure(title, plot, cautions=plan.cautions, notes=[*notes, *plan.notes], aspect=np.inf)


def _draw_plan(
    holes: Sequence[HoleOnPlan], options: PlanOptions, painter: QPainter, rect: QRectF, scheme: ColourScheme
) -> PlanTargets:
    line = line_height(painter)
    frame = rect.adjusted(1.3 * line, 0.3 * line, 0, -1.5 * line)
    transform = _fitted(holes, frame, options, line)
    collars = transform.place(np.array([hole.collar_m for hole in holes]))
    middles = transform.place(np.array([hole.middle_m for hole in holes]))
    radius = _rose_radius(middles, line)
    painter.save()
    _draw_coordinates(painter, frame, transform, scheme)
    painter.setClipRect(frame, Qt.ClipOperation.IntersectClip)
    painter.setPen(scaled_pen(painter, scheme.quiet, 1.25))
    for hole in holes:
        painter.drawPolyline(polygon(transform.place(hole.path_m)))
    for hole, (x, y) in zip(holes, middles.tolist(), strict=True):
        if options.roses and hole.fractures:
            _draw_rose(painter, PlotTransform(x, y, radius), hole.strikes, scheme)
    painter.setPen(scaled_pen(painter, scheme.background))
    painter.setBrush(QColor(scheme.text))
    draw_symbols(painter, collars, CIRCLE, 0.23 * line)
    if options.names:
        _draw_names(painter, frame, holes, collars, middles, radius if options.roses else 0, scheme)
    for hole, (x, y) in zip(holes, middles.tolist(), strict=True):
        if options.stress and np.isfinite(hole.shmax_deg):
            _draw_shmax(painter, QPointF(x, y), radius if options.roses else line / 2, hole.shmax_deg, scheme)
    _draw_scale_bar(painter, frame, transform.scale, scheme)
    _draw_north_arrow(painter, frame, scheme)
    painter.restore()
    ids = np.tile([hole.well_index for hole in holes], 2)
    return PlanTargets(ids, np.vstack([collars, middles]), frame=frame, fitted_px_per_m=transform.scale / options.zoom)


def _fitted(holes: Sequence[HoleOnPlan], frame: QRectF, options: PlanOptions, line: float) -> PlotTransform:
    """From eastings and northings to the device, at one scale for both."""
    points_m = np.vstack([hole.path_m for hole in holes])
    extent_m = np.maximum(np.ptp(points_m, axis=0), _LEAST_EXTENT_M)
    margin = min(4.5 * line, frame.height() / (8 if len(holes) < 20 else 16))
    room = np.maximum(np.array([frame.width(), frame.height()]) - 2 * margin, 1)
    scale = float((room / extent_m).min()) * options.zoom
    east_m, north_m = (points_m.min(0) + points_m.max(0)) / 2 + options.shift_m
    return PlotTransform(frame.center().x() - east_m * scale, frame.center().y() + north_m * scale, scale)


def _rose_radius(middles: Floats, line: float) -> float:
    """As large as lets a typical rose keep clear of its nearest neighbour."""
    from scipy.spatial import KDTree

    distances, _ = KDTree(middles).query(middles, k=[2])
    least, most = _ROSE_RADIUS_IN_LINES
    return float(np.clip(0.42 * np.median(distances), least * line, most * line))


def _draw_coordinates(painter: QPainter, frame: QRectF, transform: PlotTransform, scheme: ColourScheme) -> None:
    """Draw the frame, and a labelled line at round eastings and northings."""
    line = line_height(painter)
    step = 7 * line
    west_m, east_m = ((x - transform.x) / transform.scale for x in (frame.left(), frame.right()))
    south_m, north_m = ((transform.y - y) / transform.scale for y in (frame.bottom(), frame.top()))
    grid_pen = scaled_pen(painter, translucent(scheme.grid, 130))
    for easting_m, label in labelled_depths(west_m, east_m, frame.width() / step, "m"):
        x = transform.x + easting_m * transform.scale
        painter.setPen(grid_pen)
        painter.drawLine(QLineF(x, frame.top(), x, frame.bottom()))
        painter.setPen(QColor(scheme.quiet))
        if frame.left() + 2 * line < x < frame.right() - 2 * line:
            draw_centred(painter, QPointF(x, frame.bottom() + 0.65 * line), f"{label} E")
    for northing_m, label in labelled_depths(south_m, north_m, frame.height() / step, "m"):
        y = transform.y - northing_m * transform.scale
        painter.setPen(grid_pen)
        painter.drawLine(QLineF(frame.left(), y, frame.right(), y))
        if frame.top() + 2 * line < y < frame.bottom() - 2 * line:
            painter.save()
            painter.setPen(QColor(scheme.quiet))
            painter.translate(frame.left() - 0.65 * line, y)
            painter.rotate(-90)
            draw_centred(painter, QPointF(), f"{label} N")
            painter.restore()
    painter.setPen(scaled_pen(painter, scheme.quiet))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(frame)


def _draw_rose(painter: QPainter, transform: PlotTransform, counts: Floats, scheme: ColourScheme) -> None:
    """Draw a small rose as one outline. The area of a petal shows its count."""
    painter.setPen(scaled_pen(painter, scheme.grid))
    painter.setBrush(translucent(scheme.background, 150))
    painter.drawEllipse(transform.square())
    edges = np.radians(SECTOR_DEG * (np.arange(SECTORS)[:, None] + np.arange(2))).ravel()
    reach = np.sqrt(counts / counts.max()).repeat(2)
    painter.setPen(scaled_pen(painter, QColor(_ROSE_COLOUR).darker(150)))
    painter.setBrush(QColor(_ROSE_COLOUR))
    painter.drawPolygon(polygon(transform.place(reach[:, None] * np.column_stack([np.sin(edges), np.cos(edges)]))))


def _draw_shmax(painter: QPainter, centre: QPointF, radius: float, azimuth_deg: float, scheme: ColourScheme) -> None:
    """Draw an arrow that presses in on the rose from each end of SHmax."""
    line = line_height(painter)
    head = float(np.clip(radius / 4, 0.2 * line, 0.3 * line))
    for end_deg in (azimuth_deg, azimuth_deg + 180):
        painter.save()
        painter.translate(centre)
        painter.rotate(end_deg)
        painter.setPen(scaled_pen(painter, scheme.line(_STRESS_COLOUR), 2))
        painter.drawLine(QLineF(0, -radius - head, 0, -radius - 4 * head))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(scheme.line(_STRESS_COLOUR))
        draw_symbols(painter, np.array([[0, -radius - head]]), TRIANGLE_DOWN, head)
        painter.restore()


def _draw_names(
    painter: QPainter,
    frame: QRectF,
    holes: Sequence[HoleOnPlan],
    collars: Floats,
    middles: Floats,
    radius: float,
    scheme: ColourScheme,
) -> None:
    """Write each name by its collar, on the side away from its rose. One that finds no room is left out."""
    line, metrics = line_height(painter), QFontMetricsF(painter.fontMetrics())
    placer = NamePlacer(collars, frame, line)
    dotted = scaled_pen(painter, scheme.text)
    dotted.setStyle(Qt.PenStyle.DotLine)  # a solid line is a hole's path
    for index, hole in enumerate(holes):
        collar, to_rose = collars[index], middles[index] - collars[index]
        if not frame.contains(*collar):
            continue
        clear = max(radius - float(np.hypot(*to_rose)), 0) if hole.fractures else 0
        width = metrics.horizontalAdvance(hole.name) + 0.2 * line
        if (place := placer.place(index, width, clear, below_first=to_rose[1] < -1)) is None:
            continue
        painter.setPen(dotted)
        if place.leader is not None:
            painter.drawLine(place.leader)
        painter.fillRect(place.box, translucent(scheme.background, 150))
        draw_centred(painter, place.box.center(), hole.name)


def _draw_scale_bar(painter: QPainter, frame: QRectF, px_per_m: float, scheme: ColourScheme) -> None:
    line = line_height(painter)
    length_m = round_step(4 * line / px_per_m)
    bar = QRectF(frame.left() + line, frame.bottom() - line, length_m * px_per_m, 0.3 * line)
    painter.fillRect(bar.adjusted(-line / 2, -1.3 * line, line / 2, line / 3), translucent(scheme.background, 200))
    painter.setPen(scaled_pen(painter, scheme.text))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(bar)
    painter.fillRect(bar.adjusted(0, 0, -bar.width() / 2, 0), QColor(scheme.text))
    draw_centred(painter, QPointF(bar.center().x(), bar.top() - 0.65 * line), f"{length_m:,.10g} m")


def _draw_north_arrow(painter: QPainter, frame: QRectF, scheme: ColourScheme) -> None:
    line = line_height(painter)
    x, top = frame.right() - 1.8 * line, frame.top() + 0.9 * line
    painter.setPen(scaled_pen(painter, scheme.text, 1.5))
    draw_centred(painter, QPointF(x, top), "Grid N")
    painter.drawLine(QLineF(x, top + 1.3 * line, x, top + 3.2 * line))
    painter.setBrush(QColor(scheme.text))
    draw_symbols(painter, np.array([[x, top + 1.3 * line]]), TRIANGLE_UP, 0.33 * line)
