"""The views of bedding against depth: the walkout plot and the zones of structural dip."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dipline.geometry.arrays import Floats
from dipline.picks.groupings import DipZone
from dipline.plotting.colours import translucent
from dipline.plotting.figures.depth_plot import PlotDepthAxis, draw_depth_axis, draw_strip, round_depths
from dipline.plotting.figures.drawing import (
    ColourScheme,
    PlotTransform,
    draw_centred,
    draw_series,
    draw_symbols,
    line_height,
    pen,
)
from dipline.plotting.figures.figure import ClickRegion, ClickTargets, StructureFigure, box_path, plane_text
from dipline.plotting.figures.pole_figures import needs_orientation, titled
from dipline.plotting.figures.scope import FigureScope, PlottedPicks
from dipline.structure import NO_ZONE, zone_members
from dipline.structure.zones import walkout
from dipline.units import in_unit

_ZONE_COLOURS = ("#56b4e9", "#e69f00", "#cc79a7")
_MOST_DOTS = 300
_DEPTH_LABELS = 8


def _no_beds(plotted: PlottedPicks, title: str) -> StructureFigure:
    return StructureFigure(title, plotted.empty_text("beds"), cautions=plotted.cautions)


def _zone_colour(index: int) -> str:
    return _ZONE_COLOURS[index % len(_ZONE_COLOURS)]


def walkout_figure(subject: FigureScope) -> StructureFigure:
    plotted = subject.plotted(subject.switches.beds, subject.removed, keep_unzoned=True)
    title = titled(subject, f"Walkout of {subject.angles} dip azimuth")
    if not len(plotted.picks):
        return _no_beds(plotted, title)
    beds = plotted.picks[::-1]
    path, zones = walkout(beds.angles(subject.angles)[1]), zone_members(beds.depth_m, subject.zones)

    def plot(painter: QPainter, rect: QRectF, ink: ColourScheme) -> ClickTargets:
        height = line_height(painter)
        places = _fitted(path, rect.adjusted(2.5 * height, 1.5 * height, -2.5 * height, -1.5 * height))
        north = _draw_north(painter, rect, places, "N" if subject.angles == "true" else "0°", ink)
        for start, end in pairwise([0, *(np.flatnonzero(np.diff(zones)) + 1).tolist(), len(beds)]):
            colour = QColor(ink.quiet) if zones[start] == NO_ZONE else ink.line(_zone_colour(zones[start]))
            _draw_leg(painter, places[start : end + 1], colour, dotted=len(beds) <= _MOST_DOTS)
        _draw_depths(painter, rect, [north], places, beds.depth_m, subject, ink)
        return ClickTargets(beds.id, places[1:])

    notes = [f"One step for each of {len(beds):,} beds, from the deepest (■) up."]
    notes += ["Coloured by zone."] * bool((zones != NO_ZONE).any())
    return StructureFigure(title, plot, cautions=plotted.cautions, notes=[" ".join(notes)], aspect=np.inf)


def _fitted(path: Floats, box: QRectF) -> Floats:
    """At one scale both ways, so that directions stay true."""
    least, most = path.min(0), path.max(0)
    scale = max(float((np.array([box.width(), box.height()]) / np.maximum(most - least, 4)).min()), 1e-6)
    return PlotTransform(box.center().x(), box.center().y(), scale).place(path - (least + most) / 2)


def _draw_north(painter: QPainter, rect: QRectF, places: Floats, name: str, ink: ColourScheme) -> QRectF:
    """In the top corner that the walk keeps away from. Returns the room it takes."""
    height = line_height(painter)
    y = rect.top() + 1.6 * height
    sides = rect.left() + 0.6 * height, rect.right() - 0.6 * height
    x = max(sides, key=lambda x: np.hypot(*(places - (x, y)).T).min())
    painter.setPen(pen(painter, ink.quiet))
    painter.setBrush(QColor(ink.quiet))
    painter.drawLine(QLineF(x, y, x, y + 1.3 * height))
    draw_symbols(painter, np.array([[x, y]]), 1, 0.18 * height)
    draw_centred(painter, QPointF(x, y - 0.8 * height), name)
    return QRectF(x - height / 2, rect.top(), height, 3 * height)


def _draw_leg(painter: QPainter, places: Floats, colour: QColor, dotted: bool) -> None:
    moved = np.append(True, np.diff(np.rint(places / 2), axis=0).any(1))
    moved[-1] = True
    # As one wide line that crosses itself thousands of times, it would take Qt seconds.
    painter.setPen(pen(painter, colour, 1.6 if moved.sum() < 2000 else 1))
    painter.drawLines([QLineF(*start, *end) for start, end in pairwise(places[moved].tolist())])
    if dotted:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        draw_symbols(painter, places[1:], 0, 0.13 * line_height(painter))


def _draw_depths(
    painter: QPainter,
    rect: QRectF,
    taken: list[QRectF],
    places: Floats,
    depth_m: Floats,
    subject: FigureScope,
    ink: ColourScheme,
) -> None:
    """Both ends, and the beds nearest to round depths, each labelled on the side where least is in the way."""
    height, unit = line_height(painter), subject.geometry.depth_unit
    rounded_m = round_depths(in_unit(depth_m[-1], unit), in_unit(depth_m[0], unit), _DEPTH_LABELS) / in_unit(1, unit)
    nearest = [int(np.abs(depth_m - wanted_m).argmin()) for wanted_m in rounded_m]
    for row in dict.fromkeys([0, len(depth_m) - 1, *nearest]):
        text, at = subject.depth_text(depth_m[row]), places[row + 1 if row else 0]
        width = painter.fontMetrics().horizontalAdvance(text)
        reach = np.array([width + 0.8 * height, 1.7 * height]) / 2
        centres = at + reach * np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1)])
        in_the_way = [(np.abs(places - centre) < (width / 2 + 2, height * 0.6)).all(1).sum() for centre in centres]
        boxes = [
            QRectF(x - width / 2, y - height / 2, width, height)
            for x, y in centres[np.argsort(in_the_way, kind="stable")]
        ]
        box = next((box for box in boxes if rect.contains(box) and not any(map(box.intersects, taken))), None)
        if box is not None:
            taken.append(box)
            painter.fillRect(box, translucent(QColor(ink.paper), 170))
            painter.setPen(QColor(ink.text))
            draw_centred(painter, box.center(), text)
        if box is not None or not row:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(ink.text))
            draw_symbols(painter, at[None], 0 if row else 2, (0.15 if row else 0.28) * height)


def zones_figure(subject: FigureScope) -> StructureFigure:
    if subject.angles != "true":
        return needs_orientation(subject, "Zones of structural dip", "Structural dip is taken from true dips")
    plotted, zones = subject.plotted(subject.switches.beds, subject.removed, keep_unzoned=True), subject.zones
    title, beds = titled(subject, "True bedding dip and its zones"), plotted.picks
    if not len(beds) and not zones:
        return _no_beds(plotted, title)
    steepest_deg = next(limit for limit in (15, 30, 45, 60, 90) if beds.true_dip_deg.max(initial=0) <= limit)
    if not plotted.removed:
        steepest_deg = next(limit for limit in (steepest_deg, 90) if all(zone.dip_deg <= limit for zone in zones))

    def plot(painter: QPainter, rect: QRectF, ink: ColourScheme) -> ClickTargets:
        axis = draw_depth_axis(painter, rect, subject.span_m, subject.geometry.depth_unit, ink)
        gap, named = line_height(painter) / 2, painter.fontMetrics().horizontalAdvance("00°/000°") * 1.25
        width = (axis.rect.width() - named - gap) / 2
        dips = QRectF(axis.rect.left(), axis.rect.top(), width, axis.rect.height())
        azimuths = dips.translated(width + gap, 0)
        draw_strip(painter, dips, "Dip", [f"{steepest_deg * third // 3}°" for third in range(4)], ink)
        draw_strip(painter, azimuths, "Dip azimuth", "NESWN", ink)
        painter.setPen(QColor(ink.text))
        draw_centred(painter, QPointF(axis.rect.right() - named / 2, axis.rect.top() - 2.9 * gap), "Zone")

        def xs_of(dip_deg: Floats | float, azimuth_deg: Floats | float) -> Floats:
            return np.array([dips.left() + width * dip_deg / steepest_deg, azimuths.left() + width * azimuth_deg / 360])

        regions = []
        for index, zone in enumerate(zones):
            if band := _draw_zone(painter, axis, zone, _zone_colour(index), named, ink):
                inside = (beds.depth_m >= zone.top_m) & (beds.depth_m <= zone.bottom_m)
                regions.append(ClickRegion(box_path(band), beds.id[inside], zone))
        places = np.stack(np.broadcast_arrays(xs_of(*beds.angles("true")), axis.y_of(beds.depth_m)), -1)
        for strip in places:
            draw_series(painter, plotted.series, [strip[one.rows] for one in plotted.series], 0.34 * gap, ink)
        painter.setPen(pen(painter, ink.text))
        for zone in () if plotted.removed else zones:
            if band := axis.band(zone.top_m, zone.bottom_m):
                painter.drawLines(
                    [QLineF(x, band.top(), x, band.bottom()) for x in xs_of(zone.dip_deg, zone.azimuth_deg)]
                )
        return ClickTargets(np.tile(beds.id, 2), places.reshape(-1, 2), regions, depth_axis=axis)

    notes = [] if zones else ["No zones yet. Drag down over some beds and press Add."]
    cautions = plotted.cautions if plotted.removed else [*plotted.cautions, *subject.zone_cautions]
    return StructureFigure(title, plot, plotted.series if len(plotted.series) > 1 else (), cautions, notes, np.inf)


def _draw_zone(
    painter: QPainter, axis: PlotDepthAxis, zone: DipZone, colour: str, named: float, ink: ColourScheme
) -> QRectF | None:
    band = axis.band(zone.top_m, zone.bottom_m)
    if band.isEmpty():
        return None
    label = band.adjusted(band.width() - named, 0, 0, 0)
    painter.fillRect(band, translucent(QColor(colour), 34))
    painter.fillRect(label, translucent(QColor(colour), 60))
    if band.height() > 0.8 * line_height(painter):
        painter.setPen(QColor(ink.text))
        draw_centred(painter, label.center(), plane_text(zone.dip_deg, zone.azimuth_deg))
    return band
