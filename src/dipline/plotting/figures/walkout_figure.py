"""The walkout plot: a step down dip for each bed, from the deepest up."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dipline.geometry.arrays import Floats
from dipline.plotting.colours import ColourScheme, translucent
from dipline.plotting.depth_scale import labelled_depths
from dipline.plotting.figures.drawing import (
    CIRCLE,
    SQUARE,
    TRIANGLE_UP,
    PlotTransform,
    draw_centred,
    draw_symbols,
    line_height,
    scaled_pen,
)
from dipline.plotting.figures.figure import ClickTargets, StructureFigure
from dipline.plotting.figures.scope import FigureScope
from dipline.plotting.figures.zones_figure import zone_colour
from dipline.plotting.snapshot import WellSnapshot
from dipline.structure import NO_ZONE, zone_members
from dipline.structure.zones import walkout

_MOST_DOTS = 300
_MOST_WIDE_STEPS = 2000
_DEPTH_LABELS = 8
# Where a label may stand, as (right, down) from its point, best first.
_LABEL_SIDES = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1)])


def walkout_figure(scope: FigureScope) -> StructureFigure:
    plotted = scope.plotted(scope.switches.beds, scope.removed_zones, keep_unzoned=True)
    title = scope.title(f"Walkout of {scope.angles} dip azimuth")
    if not len(plotted.picks):
        return plotted.empty_figure(title, "beds")
    beds = plotted.picks[::-1]
    _, azimuth_deg = beds.angles(scope.angles)
    path = walkout(azimuth_deg)
    zones = zone_members(beds.depth_m, scope.well.interpretation.zones)
    zone_starts = (np.flatnonzero(np.diff(zones)) + 1).tolist()

    def plot(painter: QPainter, rect: QRectF, scheme: ColourScheme) -> ClickTargets:
        height = line_height(painter)
        places = _fitted(path, rect.adjusted(2.5 * height, 1.5 * height, -2.5 * height, -1.5 * height))
        arrow = _draw_north_arrow(painter, rect, places, "N" if scope.angles == "true" else "0°", scheme)
        for start, end in pairwise([0, *zone_starts, len(beds)]):
            colour = QColor(scheme.quiet) if zones[start] == NO_ZONE else scheme.line(zone_colour(zones[start]))
            _draw_leg(painter, places[start : end + 1], colour, dotted=len(beds) <= _MOST_DOTS)
        _draw_depths(painter, rect, [arrow], places, beds.depth_m, scope.well, scheme)
        return ClickTargets(beds.id, places[1:])

    note = f"One step for each of {len(beds):,} beds, from the deepest (■) up."
    if (zones != NO_ZONE).any():
        note += " Coloured by zone."
    return StructureFigure(title, plot, cautions=plotted.cautions, notes=[note], aspect=np.inf)


def _fitted(path: Floats, box: QRectF) -> Floats:
    """The path's places in a box. It has one scale both ways, so that directions stay true."""
    least, most = path.min(0), path.max(0)
    east_steps, north_steps = np.maximum(most - least, 4).tolist()
    scale = max(min(box.width() / east_steps, box.height() / north_steps), 1e-6)
    return PlotTransform(box.center().x(), box.center().y(), scale).place(path - (least + most) / 2)


def _draw_north_arrow(painter: QPainter, rect: QRectF, places: Floats, name: str, scheme: ColourScheme) -> QRectF:
    """Draw the arrow in the top corner that is farther from the walk. Returns the room that it takes."""
    height = line_height(painter)
    y = rect.top() + 1.6 * height
    sides = rect.left() + 0.6 * height, rect.right() - 0.6 * height
    x = max(sides, key=lambda x: np.linalg.norm(places - (x, y), axis=1).min())
    painter.setPen(scaled_pen(painter, scheme.quiet))
    painter.setBrush(QColor(scheme.quiet))
    painter.drawLine(QLineF(x, y, x, y + 1.3 * height))
    draw_symbols(painter, np.array([[x, y]]), TRIANGLE_UP, 0.18 * height)
    draw_centred(painter, QPointF(x, y - 0.8 * height), name)
    return QRectF(x - height / 2, rect.top(), height, 3 * height)


def _draw_leg(painter: QPainter, places: Floats, colour: QColor, dotted: bool) -> None:
    """Draw one zone's part of the walk, leaving out steps too short to see."""
    cells = np.rint(places / 2)
    moved = np.append(True, np.diff(cells, axis=0).any(1))
    moved[-1] = True
    # As one wide line that crosses itself thousands of times, it would take Qt seconds.
    painter.setPen(scaled_pen(painter, colour, 1.6 if moved.sum() < _MOST_WIDE_STEPS else 1))
    painter.drawLines([QLineF(*start, *end) for start, end in pairwise(places[moved].tolist())])
    if dotted:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        draw_symbols(painter, places[1:], CIRCLE, 0.13 * line_height(painter))


def _draw_depths(
    painter: QPainter,
    rect: QRectF,
    taken: list[QRectF],
    places: Floats,
    depth_m: Floats,
    well: WellSnapshot,
    scheme: ColourScheme,
) -> None:
    """Label both ends of the walk and the beds nearest to round depths, wherever a label is clear of `taken`."""
    height = line_height(painter)
    ticks = labelled_depths(depth_m[-1], depth_m[0], _DEPTH_LABELS, well.geometry.depth_unit)
    nearest = [int(np.abs(depth_m - tick.depth_m).argmin()) for tick in ticks]
    for bed in dict.fromkeys([0, len(depth_m) - 1, *nearest]):
        is_start = bed == 0
        place = places[0] if is_start else places[bed + 1]
        text = well.length_text(depth_m[bed], 1)
        boxes = _label_boxes(place, places, painter.fontMetrics().horizontalAdvance(text), height)
        box = next((box for box in boxes if rect.contains(box) and not any(map(box.intersects, taken))), None)
        if box is not None:
            taken.append(box)
            painter.fillRect(box, translucent(scheme.background, 170))
            painter.setPen(QColor(scheme.text))
            draw_centred(painter, box.center(), text)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(scheme.text))
        if is_start:
            draw_symbols(painter, place[None], SQUARE, 0.28 * height)
        elif box is not None:
            draw_symbols(painter, place[None], CIRCLE, 0.15 * height)


def _label_boxes(place: Floats, walk: Floats, width: float, height: float) -> list[QRectF]:
    """The boxes in which a place's label could stand, starting with the one that hides least of the walk."""
    centres = place + _LABEL_SIDES * np.array([width + 0.8 * height, 1.7 * height]) / 2
    half_size = width / 2 + 2, 0.6 * height
    hidden = [(np.abs(walk - centre) < half_size).all(1).sum() for centre in centres]
    return [QRectF(x - width / 2, y - height / 2, width, height) for x, y in centres[np.argsort(hidden, kind="stable")]]
