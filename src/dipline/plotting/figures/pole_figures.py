"""The figures of orientation: the stereonet, the roses and the fracture sets."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPainterPath

from dipline.geometry import intervals
from dipline.plotting.colours import ColourScheme
from dipline.plotting.figures.drawing import PlotTransform, line_height
from dipline.plotting.figures.figure import ClickRegion, ClickTargets, StructureFigure, plane_text
from dipline.plotting.figures.rose import RoseKind, draw_rose, rose_directions_deg
from dipline.plotting.figures.scope import BY_SET, FigureScope, PlottedPicks
from dipline.plotting.figures.set_table import draw_set_table
from dipline.plotting.figures.stereonet import Stereonet, draw_stereonet, hole_axes, series_contours
from dipline.structure import mean_plane, set_statistics
from dipline.structure.projection import project
from dipline.structure.roses import SECTOR_DEG, SECTORS, sector_of

_SET_TABLE_WIDTH_IN_LINES = 25


def stereonet_figure(scope: FigureScope) -> StructureFigure:
    plotted = scope.plotted(scope.switches.show, scope.removed_zones)
    title = scope.title(f"{scope.angles.capitalize()} poles, lower hemisphere, {scope.switches.projection}")
    if not plotted.series:
        return plotted.empty_figure(title, "picks of this kind" if plotted.show else "picks")
    net, notes = _stereonet(plotted), []
    if net.means and plotted.show != BY_SET:
        for one in net.series:
            if one.has_mean and len(one.rows) > 1:
                notes.append(f"+ Mean {one.name} {plane_text(*mean_plane(one.dip_deg, one.azimuth_deg))}.")
    if len(net.hole):
        notes.append("⊙ Hole; blind zone tinted.")
    notes += _contour_notes(net)

    def plot(painter: QPainter, rect: QRectF, scheme: ColourScheme) -> ClickTargets:
        return _pole_targets(plotted, net, draw_stereonet(painter, rect, net, scheme))

    return StructureFigure(title, plot, plotted.series, plotted.cautions, notes)


def roses_figure(scope: FigureScope) -> StructureFigure:
    plotted = scope.plotted(scope.switches.show, scope.removed_zones)
    title = scope.title(f"Roses of {scope.angles} directions")
    if not plotted.series:
        return plotted.empty_figure(title, "picks of this kind" if plotted.show else "picks")

    def plot(painter: QPainter, rect: QRectF, scheme: ColourScheme) -> ClickTargets:
        gap = line_height(painter) / 5
        kinds: tuple[RoseKind, ...] = ("strike", "dip azimuth")
        roses = []
        for kind, box in zip(kinds, _halves(rect), strict=True):
            transform = draw_rose(painter, box.adjusted(gap, 0, -gap, 0), plotted.series, kind, scope.angles, scheme)
            roses.append(_rose_targets(plotted, kind, transform))
        ids = np.concatenate([rose.ids for rose in roses])
        places = np.concatenate([rose.places for rose in roses])
        return ClickTargets(ids, places, [region for rose in roses for region in rose.regions], places_select=False)

    notes = [f"Sectors of {SECTOR_DEG}°, with area in proportion to count."]
    return StructureFigure(title, plot, plotted.series, plotted.cautions, notes, aspect=1.8)


def sets_figure(scope: FigureScope) -> StructureFigure:
    if scope.angles != "true":
        return scope.needs_orientation("Fracture sets", "Sets are made of true dips")
    well, plotted = scope.well, scope.plotted(BY_SET, removed=())
    title = scope.title("Fracture sets, true dips as they lie" if scope.removed_zones else "Fracture sets, true dips")
    if not plotted.series and not well.interpretation.sets:
        return plotted.empty_figure(title, "fractures")
    counted_m = well.counted_m
    if scope.switches.in_view:
        counted_m = intervals.intersect(counted_m, intervals.union(scope.span_m))
    net = _stereonet(plotted)
    statistics = set_statistics(plotted.picks, well.interpretation.sets, counted_m, well.geometry.orientation)

    def plot(painter: QPainter, rect: QRectF, scheme: ColourScheme) -> ClickTargets:
        regions: list[ClickRegion] = []
        if statistics:
            rect, table = _net_and_table(rect, len(statistics), line_height(painter))
            regions = draw_set_table(painter, table, statistics, plotted.picks, well.geometry.depth_unit, scheme)
        return _pole_targets(plotted, net, draw_stereonet(painter, rect, net, scheme), regions)

    notes = ["No sets yet. Press Suggest, or draw round some poles and press Add."]
    if statistics:
        in_no_set = len(plotted.picks) - sum(one.count for one in statistics)
        reviewed = well.length_text(intervals.length_m(counted_m), 1)
        spacing = f"True spacing from {reviewed} reviewed." if len(counted_m) else "Spacing needs reviewed depths."
        notes = [f"{in_no_set:,} in no set. {spacing}"]
    if scope.switches.weighted:
        notes += _contour_notes(net)
    return StructureFigure(title, plot, cautions=plotted.cautions, notes=notes, aspect=np.inf)


def _stereonet(plotted: PlottedPicks) -> Stereonet:
    scope, switches, geometry = plotted.scope, plotted.scope.switches, plotted.scope.well.geometry
    top_m, bottom_m = np.clip(scope.span_m, geometry.top_m, geometry.bottom_m).tolist()
    hole = np.empty((0, 3))
    if switches.hole:
        hole = hole_axes(geometry.orientation, top_m, bottom_m, plotted.removed_zones)
    shows_cones = plotted.show == BY_SET and not plotted.removed_zones
    return Stereonet(
        plotted.series,
        scope.angles,
        switches.projection,
        contours=series_contours(plotted.series, switches.projection) if switches.contours else None,
        hole=hole,
        poles=switches.poles,
        means=switches.means,
        cones=scope.well.interpretation.sets if shows_cones else (),
    )


def _contour_notes(net: Stereonet) -> list[str]:
    if net.contours is None:
        return []
    kind = "Contours" if net.series[0].weights is None else "Weighted contours"
    return [f"{kind} double from 2× uniform; peak {net.contours.peak:.0f}×."]


def _halves(rect: QRectF) -> tuple[QRectF, QRectF]:
    """The rectangle's left and right halves, or its upper and lower ones if it is tall."""
    if rect.width() > 0.8 * rect.height():
        left = rect.adjusted(0, 0, -rect.width() / 2, 0)
        return left, left.translated(left.width(), 0)
    upper = rect.adjusted(0, 0, 0, -rect.height() / 2)
    return upper, upper.translated(0, upper.height())


def _net_and_table(rect: QRectF, set_count: int, line: float) -> tuple[QRectF, QRectF]:
    """The room for the net and for the table of sets, which goes wherever it leaves the net larger."""
    table_width, table_height = _SET_TABLE_WIDTH_IN_LINES * line, (set_count + 1) * 1.15 * line
    if rect.width() - table_width - line > rect.height() - table_height:
        net = rect.adjusted(0, 0, -table_width - line, 0)
        return net, QRectF(net.right() + line, rect.top() + line, table_width, table_height)
    return rect.adjusted(0, 0, 0, -table_height), rect.adjusted(0, rect.height() - table_height, 0, 0)


def _pole_targets(
    plotted: PlottedPicks, net: Stereonet, transform: PlotTransform, regions: Sequence[ClickRegion] = ()
) -> ClickTargets:
    if not net.series:
        return ClickTargets(regions=regions)
    poles = np.concatenate([one.poles for one in net.series])
    return ClickTargets(plotted.ids_by_series, transform.place(project(poles, net.projection)), regions)


def _rose_targets(plotted: PlottedPicks, kind: RoseKind, transform: PlotTransform) -> ClickTargets:
    """Each sector as a region, and each pick's place on the rim. A strike has two."""
    ids = plotted.ids_by_series
    azimuth_deg = np.concatenate([rose_directions_deg(one, kind) for one in plotted.series])
    if kind == "strike":
        ids, azimuth_deg = np.tile(ids, 2), np.append(azimuth_deg, azimuth_deg + 180)
    sectors, regions = sector_of(azimuth_deg), []
    for sector in range(SECTORS):
        shape = QPainterPath(transform.square().center())
        shape.arcTo(transform.square(), 90 - sector * SECTOR_DEG, -SECTOR_DEG)
        regions.append(ClickRegion(shape, ids[sectors == sector]))
    azimuth = np.radians(azimuth_deg)
    return ClickTargets(ids, transform.place(np.column_stack([np.sin(azimuth), np.cos(azimuth)])), regions)
