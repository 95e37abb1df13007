"""One stereonet of several holes, with its roses and its table of sets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import north_name
from dipline.geometry.planes import pole
from dipline.picks.groupings import FractureSet
from dipline.picks.interpreted_well import common_unit
from dipline.plotting.colours import POOR, ColourScheme, translucent
from dipline.plotting.figures import stereonet as net
from dipline.plotting.figures.drawing import (
    CIRCLE,
    PlotTransform,
    draw_centred,
    draw_compass,
    draw_legend,
    draw_series,
    draw_symbols,
    legend_height,
    line_height,
    scaled_pen,
)
from dipline.plotting.figures.figure import ClickRegion, ClickTargets, StructureFigure
from dipline.plotting.figures.rose import draw_petals
from dipline.plotting.figures.series import PlaneSeries
from dipline.plotting.holes.plan_names import NamePlacer
from dipline.plotting.holes.pole_cloud import draw_pole_cloud
from dipline.plotting.holes.series import ColourBy, pooled_series
from dipline.plotting.holes.set_table import BLIND_SIGN, draw_pooled_set_table
from dipline.structure.pooled.exposure import Exposure, GridPlaces
from dipline.structure.pooled.selection import PooledSelection, names_text
from dipline.structure.pooled.sets import PooledSet, sets_across_holes
from dipline.structure.projection import Projection, project
from dipline.structure.roses import SECTOR_DEG, SECTORS, rose_counts
from dipline.structure.statistics import BLIND_DEG, mean_pole
from dipline.units import in_unit
from dipline.wording import counted

_PANEL_WIDTH_IN_LINES = 29
_MOST_SINGLE_POLES = 5000
# Beyond so many, holes lose their trails, the legend is left out and petals have one colour.
_MOST_HOLES_APART = 12


@dataclass(frozen=True)
class NetOptions:
    """`corrected` weights the contours and roses for sampling bias. The table of sets always is."""

    colour_by: ColourBy = "hole"
    corrected: bool = True
    poles: bool = True
    contours: bool = True
    sets: bool = True
    holes: bool = True
    equal_angle: bool = False

    @property
    def projection(self) -> Projection:
        return "equal-angle" if self.equal_angle else "equal-area"


def pooled_net_figure(
    selection: PooledSelection, sets: Sequence[FractureSet] = (), options: NetOptions | None = None
) -> StructureFigure:
    """The figure, whose click targets have the pool's rows as their ids."""
    options, north = options or NetOptions(), selection.pool.north.north
    north_text = north_name(north)
    subject = f"{len(selection.rows):,} poles from {counted(len(selection.holes), 'hole')}"
    title = f"{subject}, lower hemisphere, {options.projection}, {north_text}"
    if not len(selection.rows):
        message = "No hole has a pick with a true dip yet. Proposals are plotted once they are accepted."
        if len(selection.pool):
            message = "The chosen holes have no pick of the chosen classes."
        return StructureFigure("Poles across holes", message, cautions=selection.cautions)
    series = pooled_series(selection, options.colour_by, tuple(sets))
    plot = _NetPlot(selection, options, series, sets_across_holes(selection, sets))
    cautions = list(selection.cautions)
    if sets and len(selection.pool.north.holes_by_north) > 1:
        cautions.append(f"Sets count from {north_text} here, but from each hole's own north in its log and exports.")
    return StructureFigure(title, plot.draw, cautions=cautions, notes=plot.notes(), aspect=np.inf)


@dataclass(frozen=True, eq=False)
class _NetPlot:
    selection: PooledSelection
    options: NetOptions
    series: list[PlaneSeries]
    sets: list[PooledSet]

    @property
    def _unit(self) -> str:
        return common_unit([hole.well for hole in self.selection.holes.values()])

    def notes(self) -> list[str]:
        selection, options = self.selection, self.options
        shown = [each.name for each in selection.pool.classes if each.name in selection.shown_class_names]
        notes = [f"Classes: {names_text(shown)}."]
        length = f"{in_unit(selection.exposure.length_m, self._unit):,.0f} {self._unit}"
        depths = "logged" if selection.pool.unreviewed_too else "reviewed"
        if options.corrected:
            notes.append(f"Corrected for sampling bias over {length} {depths}.")
        else:
            notes.append("Contours and roses are not corrected for sampling bias.")
        if options.colour_by == "hole" and len(self.series) > _MOST_HOLES_APART:
            notes.append("Each hole has its own colour.")
        if options.contours and (contours := selection.contours(options.projection, options.corrected)):
            notes.append(f"Contours double from 2× uniform; peak {contours.peak:.0f}×.")
        if options.holes:
            notes += ["○ A hole's direction.", _blind_zone_text(selection.exposure)]
        if any(one.in_blind_zone for one in self.sets):
            notes.append(f"{BLIND_SIGN} In the blind zone, so its true spacing may be closer.")
        return notes

    def draw(self, painter: QPainter, rect: QRectF, scheme: ColourScheme) -> ClickTargets:
        net_box, panel = _net_and_panel(rect, line_height(painter), len(self.sets))
        places = self._draw_net(painter, net_box, scheme)
        regions = self._draw_panel(painter, panel, scheme)
        return ClickTargets(self.selection.rows, places, regions, places_select=self.options.poles)

    def _draw_net(self, painter: QPainter, rect: QRectF, scheme: ColourScheme) -> Floats:
        """Draw the net, and return the places of its poles."""
        selection, options, projection = self.selection, self.options, self.options.projection
        line = line_height(painter)
        transform = PlotTransform.disc_in(rect, 1.15 * line)
        contours = selection.contours(projection, options.corrected) if options.contours else None
        best_seen = None
        if options.holes and selection.exposure.has_blind_zone:
            best_seen = _shading_places(projection).read(selection.exposure.best_seen)
        is_cloud = options.poles and len(selection.rows) > _MOST_SINGLE_POLES
        painter.save()
        net.draw_shading(painter, transform, best_seen, None if is_cloud else contours, scheme)
        net.draw_net_grid(painter, transform, projection, scheme)
        draw_compass(painter, transform, scheme, north=True)
        points = project(selection.poles, projection)
        places = transform.place(points)
        if is_cloud:
            draw_pole_cloud(painter, transform, points, self.series)
        elif options.poles:
            draw_series(painter, self.series, [places[one.rows] for one in self.series], 0.24 * line, scheme)
        net.draw_contour_lines(painter, transform, contours, translucent(scheme.text, 255 if is_cloud else 120))
        if options.sets:
            self._draw_sets(painter, transform, scheme)
        if options.holes:
            self._draw_holes(painter, transform, scheme)
        painter.restore()
        return places

    def _set_ink(self, scheme: ColourScheme) -> str | None:
        """The one colour of all sets where the poles' colours mean something else, or None."""
        return None if self.options.colour_by == "set" else scheme.quiet

    def _draw_sets(self, painter: QPainter, transform: PlotTransform, scheme: ColourScheme) -> None:
        """Draw each set's cone and mean, with its name beside the mean pole."""
        projection, line = self.options.projection, line_height(painter)
        for one in self.sets:
            colour = self._set_ink(scheme) or one.fracture_set.colour
            net.draw_cones(painter, transform, [replace(one.fracture_set, colour=colour)], projection, scheme)
            net.draw_mean(painter, transform, one, colour, projection, scheme)
        for one in self.sets:
            plane = one if one.count > 1 else one.fracture_set
            x, y = transform.place(project(pole(plane.dip_deg, plane.azimuth_deg), projection)).tolist()
            name = painter.fontMetrics().elidedText(one.fracture_set.name, Qt.TextElideMode.ElideRight, round(7 * line))
            box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(name) + 0.4 * line, line)
            box.moveCenter(QPointF(x, y + 1.3 * line * (1 if y < transform.y else -1)))
            painter.fillRect(box, translucent(scheme.background, 150))
            painter.setPen(QColor(scheme.text))
            draw_centred(painter, box.center(), name)

    def _draw_holes(self, painter: QPainter, transform: PlotTransform, scheme: ColourScheme) -> None:
        projection = self.options.projection
        holes = [hole for hole in self.selection.holes.values() if len(hole.axes)]
        if len(holes) <= _MOST_HOLES_APART:
            for hole in holes:
                net.draw_hole(painter, transform, hole.axes, projection, scheme)
            means = np.array([mean_pole(hole.axes) for hole in holes]).reshape(-1, 3)
            names = [hole.well.name for hole in holes]
            _name_holes(painter, transform, names, transform.place(project(means, projection)), scheme)
            return
        middles = np.array([hole.axes[len(hole.axes) // 2] for hole in holes])
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(scaled_pen(painter, scheme.warning))
        draw_symbols(painter, transform.place(project(middles, projection)), CIRCLE, 0.2 * line_height(painter))

    def _draw_panel(self, painter: QPainter, rect: QRectF, scheme: ColourScheme) -> list[ClickRegion]:
        """Draw the table, the legend and the roses from the top down, and return the table's rows."""
        line = line_height(painter)
        regions = []
        if self.sets:
            table = QRectF(rect.left(), rect.top(), rect.width(), (len(self.sets) + 1) * 1.2 * line)
            with_symbols = self.options.colour_by == "set"  # otherwise the same symbols stand for holes or classes
            regions = draw_pooled_set_table(painter, table, self.sets, self._unit, scheme, with_symbols)
            rect = rect.adjusted(0, table.height() + 0.7 * line, 0, 0)
        is_crowded = self.options.colour_by == "hole" and len(self.series) > _MOST_HOLES_APART
        legend = [] if is_crowded else self.series
        draw_legend(painter, rect, legend, scheme)
        rect = rect.adjusted(0, legend_height(painter, rect.width(), legend) + 0.5 * line, 0, 0)
        if rect.height() > 6 * line:
            self._draw_roses(painter, rect, is_crowded, scheme)
        return regions

    def _draw_roses(self, painter: QPainter, rect: QRectF, in_one_colour: bool, scheme: ColourScheme) -> None:
        line = line_height(painter)
        weights = self.selection.weights_per_m if self.options.corrected else np.ones(len(self.selection.rows))
        dips = [(one.colour, rose_counts(one.azimuth_deg, False, weights.take(one.rows))) for one in self.series]
        if in_one_colour:
            dips = [(POOR.name(), np.sum([counts for _, counts in dips], axis=0))]
        middles_deg = (np.arange(SECTORS) + 0.5) * SECTOR_DEG
        strikes = [(colour, rose_counts(middles_deg - 90, True, counts)) for colour, counts in dips]
        box = QRectF(rect.left(), rect.top(), rect.width() / 2, min(rect.height() - line, rect.width() / 2))
        for name, petals in (("Strike", strikes), ("Dip azimuth", dips)):
            rim = draw_petals(painter, PlotTransform.disc_in(box, 1.35 * line), petals, scheme, north=True)
            caption = f"{name}, rim {100 * rim / weights.sum():.0f} %" if rim else name
            painter.setPen(QColor(scheme.text))
            draw_centred(painter, QPointF(box.center().x(), box.bottom() + line / 2), caption)
            box.translate(box.width(), 0)


def _name_holes(
    painter: QPainter, transform: PlotTransform, names: Sequence[str], places: Floats, scheme: ColourScheme
) -> None:
    """Name each hole's direction that stands clear of the others. Parallel holes would only hide the poles."""
    line = line_height(painter)
    placer = NamePlacer(places, transform.square(), line)
    painter.setPen(QColor(scheme.warning))
    for index, name in enumerate(names):
        place = placer.place(index, painter.fontMetrics().horizontalAdvance(name), 0.15 * line, below_first=True)
        if place is not None and place.leader is None:
            draw_centred(painter, place.box.center(), name)


@cache
def _shading_places(projection: Projection) -> GridPlaces:
    return GridPlaces.of(net.shading_axes(projection))


def _net_and_panel(rect: QRectF, line: float, set_count: int) -> tuple[QRectF, QRectF]:
    """The room for the net and for the rest, which goes beside it or below it, wherever it leaves the net larger."""
    width = min(_PANEL_WIDTH_IN_LINES * line, rect.width())
    height = (1.2 * set_count + 17) * line
    if rect.width() - width - line > rect.height() - height:
        side = min(rect.height(), rect.width() - width - line)
        width = min(rect.width() - side - line, 1.35 * width)
        left = rect.left() + (rect.width() - side - width - line) / 2
        panel = QRectF(left + side + line, rect.top() + line / 2, width, rect.height() - line / 2)
        return QRectF(left, rect.top(), side, rect.height()), panel
    side = min(rect.width(), rect.height() - height)
    panel = QRectF(rect.center().x() - width / 2, rect.top() + side, width, rect.height() - side)
    return QRectF(rect.left(), rect.top(), rect.width(), side), panel


def _blind_zone_text(exposure: Exposure) -> str:
    if not exposure.has_blind_zone:
        return "No blind zone."
    but = f", apart from {exposure.short_holes:,} too short to rule a set out" if exposure.short_holes else ""
    return f"Blind zone tinted: planes within {BLIND_DEG:.0f}° of every hole{but}."
