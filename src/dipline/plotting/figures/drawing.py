"""What the figures share. They draw on any paint device, and take every size from the painter's font."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from dipline.geometry.arrays import Floats
from dipline.plotting.colours import PAPER, ColourScheme
from dipline.plotting.figures.series import PlaneSeries

MOST_SYMBOLS = 600


class _Symbol(NamedTuple):
    """A regular polygon. `size` makes it look as large as a circle of radius 1."""

    corners: int
    turn_deg: float
    size: float


# Series differ in their symbols as well as in colour.
_SYMBOLS = (
    _Symbol(12, 0, 1.0),
    _Symbol(3, 0, 1.35),
    _Symbol(4, 45, 1.2),
    _Symbol(4, 0, 1.3),
    _Symbol(3, 180, 1.35),
    _Symbol(5, 0, 1.15),
    _Symbol(3, 90, 1.35),
)
CIRCLE, TRIANGLE_UP, SQUARE, DIAMOND, TRIANGLE_DOWN = range(5)


@dataclass(frozen=True)
class PlotTransform:
    """From a plot's own (east, north) to the device: where its origin lies, and how long a length of 1 is."""

    x: float
    y: float
    scale: float

    @classmethod
    def disc_in(cls, rect: QRectF, margin: float) -> Self:
        """The transform whose unit circle is the largest that leaves this margin in the rectangle."""
        radius = min(rect.width(), rect.height()) / 2 - margin
        return cls(rect.center().x(), rect.center().y(), max(radius, 1.0))

    def place(self, points: Floats) -> Floats:
        """[..., (x, y)] on the device, of [..., (east, north)]."""
        places = points * float(self.scale)
        places[..., 0] += self.x
        places[..., 1] = self.y - places[..., 1]
        return places

    def towards(self, azimuth_deg: float, radius: float) -> QPointF:
        """The point at a distance from the origin, along an azimuth."""
        azimuth, reach = math.radians(azimuth_deg), radius * self.scale
        return QPointF(self.x + reach * math.sin(azimuth), self.y - reach * math.cos(azimuth))

    def square(self, radius: float = 1.0) -> QRectF:
        """The square round a circle about the origin."""
        reach = radius * self.scale
        return QRectF(self.x - reach, self.y - reach, 2 * reach, 2 * reach)


def line_height(painter: QPainter) -> float:
    return QFontMetricsF(painter.fontMetrics()).height()


def scaled_pen(
    painter: QPainter, colour: str | QColor, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine
) -> QPen:
    """A pen that grows with the font. On an ordinary screen width 1 is just one pixel, which Qt draws much faster."""
    unit = line_height(painter) / 16
    if 0.8 < unit < 1.3:
        unit = 1.0
    return QPen(QColor(colour), width * unit, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def use_fill(painter: QPainter, colour: str) -> None:
    """Fill what is drawn next with a colour, and outline it in a darker shade."""
    painter.setPen(scaled_pen(painter, QColor(colour).darker(170)))
    painter.setBrush(QColor(colour))


def polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def draw_centred(painter: QPainter, at: QPointF, text: str) -> None:
    metrics = QFontMetricsF(painter.fontMetrics())
    painter.drawText(at + QPointF(-metrics.horizontalAdvance(text) / 2, metrics.capHeight() / 2), text)


def draw_compass(painter: QPainter, transform: PlotTransform, scheme: ColourScheme, north: bool) -> None:
    """Draw the rim and its ticks, with the points of the compass only if `north` is known."""
    line = line_height(painter) / transform.scale  # in radii
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(scaled_pen(painter, scheme.quiet))
    painter.drawEllipse(transform.square())
    for azimuth_deg in range(0, 360, 10):
        tick = 0.25 * line if azimuth_deg % 30 == 0 else 0.12 * line
        painter.drawLine(transform.towards(azimuth_deg, 1), transform.towards(azimuth_deg, 1 + tick))
    painter.setPen(QColor(scheme.text))
    names = {0: "N", 90: "E", 180: "S", 270: "W"} if north else {0: "0°", 180: "180°"}
    for azimuth_deg, name in names.items():
        draw_centred(painter, transform.towards(azimuth_deg, 1 + 0.7 * line), name)


def draw_symbols(painter: QPainter, places: Floats, symbol: int, radius: float) -> None:
    """Draw a symbol at each of [places, (x, y)], with the painter's pen and brush."""
    corners, turn_deg, size = _SYMBOLS[symbol % len(_SYMBOLS)]
    angle = np.radians(turn_deg + np.arange(corners) * 360 / corners)
    shape = polygon(radius * size * np.column_stack([np.sin(angle), -np.cos(angle)]))
    for x, y in places.tolist():
        painter.drawConvexPolygon(shape.translated(x, y))


def draw_dots(painter: QPainter, places: Floats, colour: QColor, width: float) -> None:
    """Draw square dots, for thousands of points. Those that would hide each other are drawn once."""
    pen = scaled_pen(painter, colour, width)
    pen.setCapStyle(Qt.PenCapStyle.SquareCap)
    column, row = np.rint(places * 2 / pen.widthF()).T
    _, first_in_cell = np.unique(column * 1e6 + row, return_index=True)
    x, y = np.ascontiguousarray(places[first_in_cell].T)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(pen)
    painter.drawPointsNp(x, y)
    painter.restore()


def draw_series(
    painter: QPainter, series: Sequence[PlaneSeries], places: Sequence[Floats], radius: float, scheme: ColourScheme
) -> None:
    """Draw each series at its places, with the rarest on top and proposals hollow.

    The commonest are drawn as dots, until few enough planes remain for symbols.
    """
    remaining = sum(map(len, places))
    if remaining > MOST_SYMBOLS:
        radius *= 0.7
    for index in sorted(range(len(series)), key=lambda index: -len(places[index])):
        one, own_places = series[index], places[index]
        if remaining > MOST_SYMBOLS:
            draw_dots(painter, own_places, scheme.line(one.colour), 3 if len(own_places) < 1500 else 2)
        else:
            proposed = np.zeros(len(own_places), bool) if one.proposed is None else one.proposed
            painter.setPen(scaled_pen(painter, scheme.line(one.colour)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            draw_symbols(painter, own_places[proposed], one.symbol, radius)
            use_fill(painter, one.colour)
            draw_symbols(painter, own_places[~proposed], one.symbol, radius)
        remaining -= len(own_places)


class _LegendEntry(NamedTuple):
    left: float
    top: float
    text: str


def legend_height(painter: QPainter, width: float, series: Sequence[PlaneSeries], column: bool = False) -> float:
    """The height that `draw_legend` needs at this width."""
    entries = _legend_entries(painter, width, series, column)
    return entries[-1].top + line_height(painter) if entries else 0.0


def draw_legend(
    painter: QPainter, rect: QRectF, series: Sequence[PlaneSeries], scheme: ColourScheme = PAPER, column: bool = False
) -> None:
    """Draw the symbol, name and count of each series from the top left, in lines or in one column."""
    height = line_height(painter)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for one, entry in zip(series, _legend_entries(painter, rect.width(), series, column), strict=True):
        left, top = rect.left() + entry.left, rect.top() + entry.top
        use_fill(painter, one.colour)
        draw_symbols(painter, np.array([[left + 0.4 * height, top + 0.52 * height]]), one.symbol, 0.25 * height)
        painter.setPen(QColor(scheme.text))
        painter.drawText(QPointF(left + height, top + painter.fontMetrics().ascent()), entry.text)
    painter.restore()


def _legend_entries(painter: QPainter, width: float, series: Sequence[PlaneSeries], column: bool) -> list[_LegendEntry]:
    metrics, height = QFontMetricsF(painter.fontMetrics()), line_height(painter)
    entries: list[_LegendEntry] = []
    left = top = 0.0
    for one in series:
        count = f" ({len(one.rows):,})"
        room = width - height - metrics.horizontalAdvance(count)
        text = metrics.elidedText(one.name, Qt.TextElideMode.ElideRight, room) + count
        entry_width = height + metrics.horizontalAdvance(text)
        if entries and (column or left + entry_width > width):
            left, top = 0.0, top + height
        entries.append(_LegendEntry(left, top, text))
        left += entry_width + 0.6 * height
    return entries
