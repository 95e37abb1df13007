"""What the plots share. They draw on any paint device, and take every size from the painter's font."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPalette, QPen, QPolygonF

from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.planes import pole
from dipline.picks import Angles, Picks
from dipline.picks.classes import PickClass
from dipline.picks.groupings import FractureSet
from dipline.structure import NO_SET, terzaghi_weights

MOST_SYMBOLS = 600
_GREY = "#8a8f98"
# Corners, turn and radius of each symbol, so that series differ in more than colour.
_SYMBOLS = ((12, 0, 1.0), (3, 0, 1.35), (4, 45, 1.2), (4, 0, 1.3), (3, 180, 1.35), (5, 0, 1.15), (3, 90, 1.35))


@dataclass(frozen=True)
class ColourScheme:
    """The default is for paper."""

    paper: str = "#ffffff"
    text: str = "#1c1f24"
    quiet: str = "#626974"
    grid: str = "#d5d8de"
    warning: str = "#a33c00"

    @classmethod
    def of(cls, palette: QPalette) -> Self:
        role = QPalette.ColorRole
        roles = (role.Base, role.Text, role.PlaceholderText, role.Mid, role.BrightText)
        return cls(*(palette.color(QPalette.ColorGroup.Active, role).name() for role in roles))

    def line(self, colour: str) -> QColor:
        """A series' colour, strong enough for a thin line on this paper."""
        return QColor(colour).darker(135) if QColor(self.paper).lightness() > 128 else QColor(colour).lighter(110)


PAPER = ColourScheme()


@dataclass(frozen=True, eq=False)
class PlaneSeries:
    """Planes drawn alike, all with known angles of one kind. `rows` are their rows in the picks they came from."""

    name: str
    colour: str
    symbol: int
    rows: Ints
    dip_deg: Floats
    azimuth_deg: Floats
    weights: Floats | None = None
    proposed: Bools | None = None
    has_mean: bool = True

    @cached_property
    def poles(self) -> Floats:
        return pole(self.dip_deg, self.azimuth_deg)


def class_series(
    picks: Picks,
    classes: Sequence[PickClass],
    angles: Angles,
    weighted: bool = False,
) -> list[PlaneSeries]:
    """One for each class that has picks with such angles. Fractures come in sets, so only beds get a mean plane."""
    groups = [
        (known.name, known.colour, symbol, picks.class_name == known.name, known.group == "bedding")
        for symbol, known in enumerate(classes)
    ]
    others = ("other", _GREY, len(classes), ~np.any([own for *_, own, _ in groups], axis=0), False)
    return _series(picks, angles, weighted, [*groups, others])


def set_series(picks: Picks, sets: Sequence[FractureSet], members: Ints, weighted: bool = False) -> list[PlaneSeries]:
    """One for each set that has members, and one for the fractures in none. Angles are true."""
    groups = [(known.name, known.colour, index + 1, members == index, True) for index, known in enumerate(sets)]
    loose = ("in no set", _GREY, 0, (members == NO_SET) & (picks.group == "fracture"), False)
    return _series(picks, "true", weighted, [*groups, loose])


def _series(
    picks: Picks, angles: Angles, weighted: bool, groups: list[tuple[str, str, int, Bools, bool]]
) -> list[PlaneSeries]:
    dip_deg, azimuth_deg = picks.angles(angles)
    known, weights, proposed = np.isfinite(dip_deg + azimuth_deg), terzaghi_weights(picks), ~picks.interpreted
    return [
        PlaneSeries(
            name,
            colour,
            symbol,
            rows,
            dip_deg[rows],
            azimuth_deg[rows],
            weights[rows] if weighted else None,
            proposed[rows],
            has_mean,
        )
        for name, colour, symbol, own, has_mean in groups
        if len(rows := np.flatnonzero(own & known))
    ]


@dataclass(frozen=True)
class PlotTransform:
    """From a plot's own (east, north) to the device: where its origin lies, and the length of 1."""

    x: float
    y: float
    scale: float

    @classmethod
    def disc_in(cls, rect: QRectF, margin: float) -> Self:
        return cls(rect.center().x(), rect.center().y(), max(min(rect.width(), rect.height()) / 2 - margin, 1.0))

    def place(self, points: Floats) -> Floats:
        return points * np.array([self.scale, -self.scale]) + np.array([self.x, self.y])

    def towards(self, azimuth_deg: float, radius: float) -> QPointF:
        azimuth = np.radians(azimuth_deg)
        return QPointF(*self.place(radius * np.array([np.sin(azimuth), np.cos(azimuth)])))

    def square(self, radius: float = 1.0) -> QRectF:
        reach = radius * self.scale
        return QRectF(self.x - reach, self.y - reach, 2 * reach, 2 * reach)


def line_height(painter: QPainter) -> float:
    return QFontMetricsF(painter.fontMetrics()).height()


def pen(painter: QPainter, colour: str | QColor, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """Width 1 is a pixel on an ordinary screen, where it also draws many times faster than a wider line."""
    unit = line_height(painter) / 16
    unit = 1.0 if 0.8 < unit < 1.3 else unit
    return QPen(QColor(colour), width * unit, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def draw_centred(painter: QPainter, at: QPointF, text: str) -> None:
    metrics = QFontMetricsF(painter.fontMetrics())
    painter.drawText(at + QPointF(-metrics.horizontalAdvance(text) / 2, metrics.capHeight() / 2), text)


def draw_compass(painter: QPainter, frame: PlotTransform, ink: ColourScheme, north: bool) -> None:
    """The rim, its ticks, and names that claim north only where it is known."""
    height = line_height(painter)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(painter, ink.quiet))
    painter.drawEllipse(frame.square())
    for azimuth_deg in range(0, 360, 10):
        tick = height * (0.12 if azimuth_deg % 30 else 0.25) / frame.scale
        painter.drawLine(frame.towards(azimuth_deg, 1), frame.towards(azimuth_deg, 1 + tick))
    painter.setPen(QColor(ink.text))
    for quarter, name in enumerate("NESW" if north else ("0°", "", "180°", "")):
        draw_centred(painter, frame.towards(90 * quarter, 1 + 0.7 * height / frame.scale), name)


def draw_symbols(painter: QPainter, places: Floats, symbol: int, radius: float) -> None:
    corners, turn_deg, size = _SYMBOLS[symbol % len(_SYMBOLS)]
    angle = np.radians(turn_deg + np.arange(corners) * 360 / corners)
    shape = polygon(radius * size * np.column_stack([np.sin(angle), -np.cos(angle)]))
    for x, y in places.tolist():
        painter.drawConvexPolygon(shape.translated(x, y))


def draw_dots(painter: QPainter, places: Floats, colour: QColor, width: float) -> None:
    """Square dots, for thousands of points. Those that would hide each other are drawn once."""
    dot = pen(painter, colour, width)
    dot.setCapStyle(Qt.PenCapStyle.SquareCap)
    cells = np.rint(places * 2 / dot.widthF())
    kept = places[np.unique(cells[:, 0] * 1e6 + cells[:, 1], return_index=True)[1]]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(dot)
    painter.drawPointsNp(*np.ascontiguousarray(kept.T))
    painter.restore()


def draw_series(
    painter: QPainter, series: Sequence[PlaneSeries], places: Sequence[Floats], radius: float, ink: ColourScheme
) -> None:
    """Symbols, hollow for proposals, or dots where there are too many for those. The rarest series go on top."""
    left = sum(map(len, places))
    radius *= 0.7 if left > MOST_SYMBOLS else 1
    for one, own in sorted(zip(series, places, strict=True), key=lambda pair: -len(pair[1])):
        crowded, left = left > MOST_SYMBOLS, left - len(own)
        if crowded:
            draw_dots(painter, own, ink.line(one.colour), 3 if len(own) < 1500 else 2)
            continue
        proposed = np.zeros(len(own), bool) if one.proposed is None else one.proposed
        painter.setPen(pen(painter, ink.line(one.colour)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        draw_symbols(painter, own[proposed], one.symbol, radius)
        painter.setPen(pen(painter, QColor(one.colour).darker(170)))
        painter.setBrush(QColor(one.colour))
        draw_symbols(painter, own[~proposed], one.symbol, radius)


def legend_places(
    painter: QPainter, width: float, series: Sequence[PlaneSeries], column: bool = False
) -> list[tuple[float, float, str]]:
    """Each entry's left, top and text, flowing in lines of this width."""
    metrics, height = QFontMetricsF(painter.fontMetrics()), line_height(painter)
    places, x, y = [], 0.0, 0.0
    for one in series:
        count = f" ({len(one.rows):,})"
        room = width - height - metrics.horizontalAdvance(count)
        text = metrics.elidedText(one.name, Qt.TextElideMode.ElideRight, room) + count
        reach = height + metrics.horizontalAdvance(text)
        if x and (column or x + reach > width):
            x, y = 0.0, y + height
        places.append((x, y, text))
        x += reach + 0.6 * height
    return places


def draw_legend(
    painter: QPainter, rect: QRectF, series: Sequence[PlaneSeries], ink: ColourScheme = PAPER, column: bool = False
) -> float:
    """Symbol, name and count of each series, from the top left. Returns the height used."""
    height, places = line_height(painter), legend_places(painter, rect.width(), series, column)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for one, (x, y, text) in zip(series, places, strict=True):
        left, top = rect.left() + x, rect.top() + y
        painter.setPen(pen(painter, QColor(one.colour).darker(170)))
        painter.setBrush(QColor(one.colour))
        draw_symbols(painter, np.array([[left + 0.4 * height, top + 0.52 * height]]), one.symbol, 0.25 * height)
        painter.setPen(QColor(ink.text))
        painter.drawText(QPointF(left + height, top + painter.fontMetrics().ascent()), text)
    painter.restore()
    return places[-1][1] + height if places else 0.0
