"""The views of orientation: the stereonet, the roses and the fracture sets."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from dipline.geometry import intervals
from dipline.geometry.orientation import north_name
from dipline.picks import Picks
from dipline.plotting.figures.drawing import ColourScheme, PlotTransform, draw_symbols, line_height, pen
from dipline.plotting.figures.figure import ClickRegion, ClickTargets, StructureFigure, box_path, plane_text
from dipline.plotting.figures.rose import RoseKind, draw_rose, rose_directions_deg
from dipline.plotting.figures.scope import BY_SET, FigureScope, PlottedPicks
from dipline.plotting.figures.stereonet import Stereonet, draw_stereonet, hole_axes, series_contours
from dipline.structure import SetStatistics, mean_plane, set_members, set_statistics
from dipline.structure.density import counted_spans_m
from dipline.structure.projection import project
from dipline.structure.roses import SECTOR_DEG, SECTORS, sector_of
from dipline.units import in_unit

_SET_COLUMNS = (
    ("n", "00,000"),
    ("Dip/azi", "  00°/000°"),
    ("κ", "0,000"),
    ("α95", "  00.0°"),
    ("Spacing", " 0.000 m "),
)


def titled(subject: FigureScope, title: str) -> str:
    """The title with the north that true azimuths count from, and the depths if only some are plotted."""
    if subject.angles == "true":
        title += f", {north_name(subject.geometry.orientation.true_azimuth_north)}"
    return f"{title}, {subject.span_text}" if subject.switches.in_view else title


def needs_orientation(subject: FigureScope, title: str, need: str) -> StructureFigure:
    lacks = subject.geometry.orientation.lacks
    return StructureFigure(title, f"{need}, and this log's are apparent. Under File, Geometry, give {lacks}.")


def stereonet_figure(subject: FigureScope) -> StructureFigure:
    switches, plotted = subject.switches, subject.plotted(subject.switches.show, subject.removed)
    title = titled(subject, f"{subject.angles.capitalize()} poles, lower hemisphere, {switches.projection}")
    if not plotted.series:
        return StructureFigure(
            title, plotted.empty_text("picks" + " of this kind" * bool(plotted.show)), cautions=plotted.cautions
        )
    net, notes = _net(plotted), []
    for one in net.series:
        if net.means and one.has_mean and len(one.rows) > 1 and plotted.show != BY_SET:
            notes.append(f"+ Mean {one.name} {plane_text(*mean_plane(one.dip_deg, one.azimuth_deg))}.")
    if len(net.hole):
        notes.append("⊙ Hole; blind zone tinted.")
    notes += _contour_notes(net)
    return StructureFigure(
        title,
        lambda painter, rect, ink: _pole_hits(plotted, net, draw_stereonet(painter, rect, net, ink)),
        plotted.series,
        plotted.cautions,
        notes,
    )


def _contour_notes(net: Stereonet) -> list[str]:
    if net.contours is None:
        return []
    kind = "Contours" if net.series[0].weights is None else "Weighted contours"
    return [f"{kind} double from 2× uniform; peak {net.contours.peak:.0f}×."]


def _net(plotted: PlottedPicks) -> Stereonet:
    subject, switches, geometry = plotted.subject, plotted.subject.switches, plotted.subject.geometry
    span_m = np.clip(subject.span_m, geometry.top_m, geometry.bottom_m).tolist()
    return Stereonet(
        plotted.series,
        subject.angles,
        switches.projection,
        series_contours(plotted.series, switches.projection) if switches.contours else None,
        hole_axes(geometry.orientation, span_m[0], span_m[1], plotted.removed) if switches.hole else np.empty((0, 3)),
        switches.poles,
        switches.means,
        subject.sets if plotted.show == BY_SET and not plotted.removed else (),
    )


def _pole_hits(
    plotted: PlottedPicks, net: Stereonet, frame: PlotTransform, regions: Sequence[ClickRegion] = ()
) -> ClickTargets:
    if not net.series:
        return ClickTargets(regions=regions)
    ids = plotted.picks.id[np.concatenate([one.rows for one in net.series])]
    return ClickTargets(
        ids, frame.place(project(np.concatenate([one.poles for one in net.series]), net.projection)), regions
    )


def roses_figure(subject: FigureScope) -> StructureFigure:
    plotted = subject.plotted(subject.switches.show, subject.removed)
    title = titled(subject, f"Roses of {subject.angles} directions")
    if not plotted.series:
        return StructureFigure(
            title, plotted.empty_text("picks" + " of this kind" * bool(plotted.show)), cautions=plotted.cautions
        )

    def plot(painter: QPainter, rect: QRectF, ink: ColourScheme) -> ClickTargets:
        across = rect.width() > 0.8 * rect.height()
        first = rect.adjusted(0, 0, -rect.width() / 2 * across, -rect.height() / 2 * (not across))
        second = first.translated(first.width() * across, first.height() * (not across))
        boxes: dict[RoseKind, QRectF] = {"strike": first, "dip azimuth": second}
        gap = line_height(painter) / 5
        parts = [
            _rose_hits(
                plotted,
                kind,
                draw_rose(painter, box.adjusted(gap, 0, -gap, 0), plotted.series, kind, subject.angles, ink),
            )
            for kind, box in boxes.items()
        ]
        ids, places = np.concatenate([part.ids for part in parts]), np.concatenate([part.places for part in parts])
        return ClickTargets(ids, places, [region for part in parts for region in part.regions], pointable=False)

    notes = [f"Sectors of {SECTOR_DEG}°, with area in proportion to count."]
    return StructureFigure(title, plot, plotted.series, plotted.cautions, notes, aspect=1.8)


def _rose_hits(plotted: PlottedPicks, kind: RoseKind, frame: PlotTransform) -> ClickTargets:
    ids = plotted.picks.id[np.concatenate([one.rows for one in plotted.series])]
    azimuth_deg = np.concatenate([rose_directions_deg(one, kind) for one in plotted.series])
    if kind == "strike":
        ids, azimuth_deg = np.tile(ids, 2), np.append(azimuth_deg, azimuth_deg + 180)
    sectors, regions = sector_of(azimuth_deg), []
    for sector in range(SECTORS):
        shape = QPainterPath(frame.square().center())
        shape.arcTo(frame.square(), 90 - sector * SECTOR_DEG, -SECTOR_DEG)
        regions.append(ClickRegion(shape, ids[sectors == sector]))
    azimuth = np.radians(azimuth_deg)
    return ClickTargets(ids, frame.place(np.column_stack([np.sin(azimuth), np.cos(azimuth)])), regions)


def sets_figure(subject: FigureScope) -> StructureFigure:
    if subject.angles != "true":
        return needs_orientation(subject, "Fracture sets", "Sets are made of true dips")
    plotted = subject.plotted(BY_SET, removed=())
    title = titled(subject, "Fracture sets, true dips" + " as they lie" * bool(subject.removed))
    if not plotted.series and not subject.sets:
        return StructureFigure(title, plotted.empty_text("fractures"), cautions=plotted.cautions)
    reviewed_m = counted_spans_m(subject.geometry, subject.reviewed_m, subject.poor_m)
    if subject.switches.in_view:
        reviewed_m = intervals.intersect(reviewed_m, intervals.union(subject.span_m))
    net, found = _net(plotted), set_statistics(plotted.picks, subject.sets, reviewed_m, subject.geometry.orientation)

    def plot(painter: QPainter, rect: QRectF, ink: ColourScheme) -> ClickTargets:
        if not found:
            return _pole_hits(plotted, net, draw_stereonet(painter, rect, net, ink))
        height = line_height(painter)
        table = rect.adjusted(0, rect.height() - (len(found) + 1) * 1.15 * height, 0, 0)
        disc = rect.adjusted(0, 0, 0, -table.height())
        if rect.width() - 26 * height > disc.height():
            disc = rect.adjusted(0, 0, -26 * height, 0)
            table = QRectF(disc.right() + height, rect.top() + height, 25 * height, table.height())
        regions = _draw_set_table(painter, table, found, plotted.picks, subject.geometry.depth_unit, ink)
        return _pole_hits(plotted, net, draw_stereonet(painter, disc, net, ink), regions)

    if not found:
        notes = ["No sets yet. Press Suggest, or draw round some poles and press Add."]
    else:
        loose = len(plotted.picks) - sum(one.count for one in found)
        reviewed = subject.depth_text(intervals.length_m(reviewed_m))
        spacing = f"True spacing from {reviewed} reviewed." if len(reviewed_m) else "Spacing needs reviewed depths."
        notes = [f"{loose:,} in no set. {spacing}"]
    notes += _contour_notes(net) * subject.switches.weighted
    return StructureFigure(title, plot, cautions=plotted.cautions, notes=notes, aspect=np.inf)


def set_texts(one: SetStatistics, unit: str) -> tuple[str, ...]:
    """Count, mean plane, κ, cone and spacing."""
    spacing = in_unit(one.spacing_m, unit)
    return (
        f"{one.count:,}",
        plane_text(one.dip_deg, one.azimuth_deg),
        "–" if np.isnan(one.kappa) else ">999" if one.kappa > 999 else f"{one.kappa:.0f}",
        "–" if np.isnan(one.cone_deg) else f"{one.cone_deg:.1f}°",
        "–" if np.isnan(spacing) else f"{spacing:.{3 if spacing < 0.1 else 2 if spacing < 10 else 1}f} {unit}",
    )


def _draw_set_table(
    painter: QPainter, rect: QRectF, found: Sequence[SetStatistics], picks: Picks, unit: str, ink: ColourScheme
) -> list[ClickRegion]:
    height, metrics, members = (
        line_height(painter),
        painter.fontMetrics(),
        set_members(picks, [s.fracture_set for s in found]),
    )
    widths = [metrics.horizontalAdvance(widest) + 0.2 * height for _, widest in _SET_COLUMNS]
    rights = (rect.right() - 0.2 * height - sum(widths) + np.cumsum(widths)).tolist()
    step, middle = rect.height() / (len(found) + 1), Qt.AlignmentFlag.AlignVCenter

    def write(line: int, name: str, texts: Sequence[str], colour: str) -> QRectF:
        box = QRectF(rect.left(), rect.top() + line * step, rect.width(), step)
        painter.setPen(QColor(colour))
        for right, text in zip(rights, texts, strict=True):
            painter.drawText(box.adjusted(0, 0, right - box.right(), 0), Qt.AlignmentFlag.AlignRight | middle, text)
        room = rights[0] - metrics.horizontalAdvance(texts[0]) - box.left() - 1.5 * height
        name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(room))
        painter.drawText(box.adjusted(1.1 * height, 0, 0, 0), middle, name)
        return box

    heading = write(0, "Set", [title for title, _ in _SET_COLUMNS], ink.quiet)
    painter.setPen(pen(painter, ink.grid))
    painter.drawLine(QLineF(heading.bottomLeft(), heading.bottomRight()))
    regions = []
    for index, one in enumerate(found):
        box = write(index + 1, one.fracture_set.name, set_texts(one, unit), ink.text)
        painter.setPen(pen(painter, QColor(one.fracture_set.colour).darker(170)))
        painter.setBrush(QColor(one.fracture_set.colour))
        draw_symbols(painter, np.array([[box.left() + height / 2, box.center().y()]]), index + 1, height / 4)
        regions.append(ClickRegion(box_path(box), picks.id[members == index], one.fracture_set))
    return regions
