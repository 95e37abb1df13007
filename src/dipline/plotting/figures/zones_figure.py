"""Bedding dip and azimuth against depth, with the zones of structural dip."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from dipline.geometry.arrays import Floats
from dipline.picks.groupings import DipZone
from dipline.plotting.colours import ColourScheme, translucent
from dipline.plotting.figures.depth_plot import draw_depth_axis, draw_strip
from dipline.plotting.figures.drawing import draw_centred, draw_series, line_height, scaled_pen
from dipline.plotting.figures.figure import ClickRegion, ClickTargets, StructureFigure, box_path, plane_text
from dipline.plotting.figures.scope import FigureScope, PlottedPicks

_ZONE_COLOURS = ("#56b4e9", "#e69f00", "#cc79a7")


def zone_colour(number: int) -> str:
    return _ZONE_COLOURS[number % len(_ZONE_COLOURS)]


def zones_figure(scope: FigureScope) -> StructureFigure:
    if scope.angles != "true":
        return scope.needs_orientation("Zones of structural dip", "Structural dip is taken from true dips")
    plotted = scope.plotted(scope.switches.beds, scope.removed_zones, keep_unzoned=True)
    zones, title = scope.well.interpretation.zones, scope.title("True bedding dip and its zones")
    if not len(plotted.picks) and not zones:
        return plotted.empty_figure(title, "beds")
    legend = plotted.series if len(plotted.series) > 1 else ()
    cautions = plotted.cautions if plotted.removed_zones else [*plotted.cautions, *scope.zone_cautions]
    notes = [] if zones else ["No zones yet. Drag down over some beds and press Add."]
    return StructureFigure(title, partial(_draw_zones_plot, plotted), legend, cautions, notes, aspect=np.inf)


@dataclass(frozen=True)
class _Strips:
    """The strip of dips, from 0 to `steepest_deg`, and the strip of azimuths beside it."""

    dips: QRectF
    azimuths: QRectF
    steepest_deg: int

    def xs_of(self, dip_deg: Floats | float, azimuth_deg: Floats | float) -> Floats:
        """[(in the dips' strip, in the azimuths'), ...]."""
        dip_x = self.dips.left() + self.dips.width() * dip_deg / self.steepest_deg
        azimuth_x = self.azimuths.left() + self.azimuths.width() * azimuth_deg / 360
        return np.array([dip_x, azimuth_x])


def _draw_zones_plot(plotted: PlottedPicks, painter: QPainter, rect: QRectF, scheme: ColourScheme) -> ClickTargets:
    well, beds, height = plotted.scope.well, plotted.picks, line_height(painter)
    axis = draw_depth_axis(painter, rect, plotted.scope.span_m, well.geometry.depth_unit, scheme)
    label_width = painter.fontMetrics().horizontalAdvance("00°/000°") * 1.25
    strips = _draw_strips(painter, axis.rect, label_width, _steepest_deg(plotted), scheme)

    regions = []
    for number, zone in enumerate(well.interpretation.zones):
        band = axis.band(zone.top_m, zone.bottom_m)
        if not band.isEmpty():
            _draw_zone(painter, band, zone, zone_colour(number), label_width, scheme)
            inside = (beds.depth_m >= zone.top_m) & (beds.depth_m <= zone.bottom_m)
            regions.append(ClickRegion(box_path(band), beds.id[inside], zone))

    y = axis.y_of(beds.depth_m)
    places = [np.column_stack([x, y]) for x in strips.xs_of(*beds.angles("true"))]
    for in_strip in places:
        draw_series(painter, plotted.series, [in_strip[one.rows] for one in plotted.series], 0.17 * height, scheme)

    if not plotted.removed_zones:
        painter.setPen(scaled_pen(painter, scheme.text))
        for zone in well.interpretation.zones:
            band = axis.band(zone.top_m, zone.bottom_m)
            if not band.isEmpty():
                xs = strips.xs_of(zone.dip_deg, zone.azimuth_deg)
                painter.drawLines([QLineF(x, band.top(), x, band.bottom()) for x in xs])
    return ClickTargets(np.tile(beds.id, 2), np.concatenate(places), regions, depth_axis=axis)


def _steepest_deg(plotted: PlottedPicks) -> int:
    """The end of a dip scale that holds the beds, and the zones' own dips where those are drawn."""
    steepest_deg = plotted.picks.true_dip_deg.max(initial=0)
    if not plotted.removed_zones:
        steepest_deg = max([steepest_deg, *(zone.dip_deg for zone in plotted.scope.well.interpretation.zones)])
    return next((limit for limit in (15, 30, 45, 60) if steepest_deg <= limit), 90)


def _draw_strips(
    painter: QPainter, rect: QRectF, label_width: float, steepest_deg: int, scheme: ColourScheme
) -> _Strips:
    """Draw the two empty strips, and the title of the column of zones to their right."""
    height = line_height(painter)
    gap = height / 2
    dips = QRectF(rect.left(), rect.top(), (rect.width() - label_width - gap) / 2, rect.height())
    azimuths = dips.translated(dips.width() + gap, 0)
    draw_strip(painter, dips, "Dip", [f"{steepest_deg * third // 3}°" for third in range(4)], scheme)
    draw_strip(painter, azimuths, "Dip azimuth", "NESWN", scheme)
    painter.setPen(QColor(scheme.text))
    draw_centred(painter, QPointF(rect.right() - label_width / 2, rect.top() - 1.45 * height), "Zone")
    return _Strips(dips, azimuths, steepest_deg)


def _draw_zone(
    painter: QPainter, band: QRectF, zone: DipZone, colour: str, label_width: float, scheme: ColourScheme
) -> None:
    label = band.adjusted(band.width() - label_width, 0, 0, 0)
    painter.fillRect(band, translucent(colour, 34))
    painter.fillRect(label, translucent(colour, 60))
    if band.height() > 0.8 * line_height(painter):
        painter.setPen(QColor(scheme.text))
        draw_centred(painter, label.center(), plane_text(zone.dip_deg, zone.azimuth_deg))
