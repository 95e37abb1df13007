"""The figure of stress direction: a rose of breakouts and induced fractures, and their azimuths against depth."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dipline.geometry.arrays import Floats
from dipline.picks import WallFeature
from dipline.plotting.colours import ColourScheme
from dipline.plotting.figures.depth_plot import PlotDepthAxis, draw_depth_axis, draw_strip
from dipline.plotting.figures.drawing import (
    SQUARE,
    TRIANGLE_DOWN,
    TRIANGLE_UP,
    PlotTransform,
    draw_symbols,
    line_height,
    scaled_pen,
    use_fill,
)
from dipline.plotting.figures.figure import ClickTargets, StructureFigure
from dipline.plotting.figures.rose import draw_petals
from dipline.plotting.figures.scope import FigureScope
from dipline.plotting.figures.series import PlaneSeries
from dipline.structure import MeanDirection, StressSummary, stress_summary
from dipline.structure.roses import rose_counts
from dipline.structure.stress import RANK_CAUTION

_KINDS = (("breakout", "#e69f00", SQUARE), ("induced fracture", "#56b4e9", TRIANGLE_UP))


def axis_text(axis: MeanDirection) -> str:
    """Such as "030° ± 12°"."""
    return f"{round(axis.azimuth_deg) % 180:03d}° ± {axis.spread_deg:.0f}°"


def rank_sentences(stress: StressSummary, length_text: Callable[[float, int], str]) -> list[str]:
    """For each kind of mark, its direction and its World Stress Map rank. Then a caution about the ranks."""
    sentences = [
        f"{name} {axis_text(axis)} over {length_text(axis.length_m, 1)} in {axis.zones:,} "
        f"{'zone' if axis.zones == 1 else 'zones'}: rank {axis.rank}."
        for name, axis in (("Breakouts", stress.breakouts), ("Induced fractures", stress.induced))
        if axis is not None
    ]
    return [*sentences, RANK_CAUTION] if sentences else []


def stress_figure(scope: FigureScope) -> StructureFigure:
    well, whole_of = scope.well, _parts_plotted(scope)
    stress = stress_summary(list(whole_of), well.geometry.orientation, well.geometry.unoriented_m)
    title = scope.title(f"Stress direction: SHmax {axis_text(stress.shmax)}" if stress.shmax else "Stress direction")
    cautions = [f"{count:,} left out: {reason}." for reason, count in stress.left_out.items()]
    if not stress.marks:
        message = stress.problem
        if not well.wall_features and scope.angles == "true":
            message += " Ctrl+B proposes some. Or press B or I, and drag on the image."
        return StructureFigure(title, message, cautions=cautions)
    if stress.problem:
        cautions.insert(0, stress.problem)
    series = _series(stress)
    features = tuple(whole_of[part] for part in stress.marks)

    def plot(painter: QPainter, rect: QRectF, scheme: ColourScheme) -> ClickTargets:
        height = line_height(painter)
        rose = QRectF(rect.left(), rect.top(), min(0.6 * rect.width(), rect.height()), rect.height())
        _draw_rose(painter, PlotTransform.disc_in(rose, 1.15 * height), stress, series, scheme)
        beside = rect.adjusted(rose.width() + height / 2, 0, 0, 0)
        axis = draw_depth_axis(painter, beside, scope.span_m, well.geometry.depth_unit, scheme)
        places = _draw_against_depth(painter, axis, stress, series, scheme)
        return ClickTargets(np.arange(len(places)), places, features=features)

    notes = [*rank_sentences(stress, well.length_text), "Length-weighted mean ± standard deviation."]
    return StructureFigure(title, plot, series, cautions, notes, aspect=1.7)


def _parts_plotted(scope: FigureScope) -> dict[WallFeature, WallFeature]:
    """The wall features cut to the depths that are plotted, each with the whole feature."""
    top_m, bottom_m = scope.span_m if scope.switches.in_view else (-np.inf, np.inf)
    return {
        replace(feature, top_m=max(feature.top_m, top_m), bottom_m=min(feature.bottom_m, bottom_m)): feature
        for feature in scope.well.wall_features
        if feature.bottom_m > top_m and feature.top_m < bottom_m
    }


def _series(stress: StressSummary) -> list[PlaneSeries]:
    """A series for each kind of feature, as upright planes that are weighted by their length."""
    lengths_m = np.array([feature.bottom_m - feature.top_m for feature in stress.marks])
    series = []
    for kind, colour, symbol in _KINDS:
        rows = np.flatnonzero([feature.kind == kind for feature in stress.marks])
        if len(rows):
            dip_deg = np.full(len(rows), 90.0)
            series.append(PlaneSeries(kind, colour, symbol, rows, dip_deg, stress.azimuth_deg[rows], lengths_m[rows]))
    return series


def _draw_against_depth(
    painter: QPainter, axis: PlotDepthAxis, stress: StressSummary, series: Sequence[PlaneSeries], scheme: ColourScheme
) -> Floats:
    """Draw each feature as a bar with a symbol at its middle. Returns the symbols' places."""
    draw_strip(painter, axis.rect, "Azimuth", ("0°", "90°", "180°"), scheme)
    x = axis.rect.left() + axis.rect.width() * stress.azimuth_deg / 180
    top, bottom = axis.y_of(np.array([(feature.top_m, feature.bottom_m) for feature in stress.marks])).T
    places = np.column_stack([x, (top + bottom) / 2])
    for one in series:
        painter.setPen(scaled_pen(painter, scheme.line(one.colour), 1.6))
        painter.drawLines([QLineF(x[row], top[row], x[row], bottom[row]) for row in one.rows])
        use_fill(painter, one.colour)
        draw_symbols(painter, places[one.rows], one.symbol, 0.19 * line_height(painter))
    return places


def _draw_rose(
    painter: QPainter, transform: PlotTransform, stress: StressSummary, series: list[PlaneSeries], scheme: ColourScheme
) -> None:
    """Draw the rose, with an arrow pressing in along each end of SHmax from an arc that spans its spread."""
    petals = [(one.colour, rose_counts(one.azimuth_deg, True, one.weights)) for one in series]
    draw_petals(painter, transform, petals, scheme, north=True)
    if (shmax := stress.shmax) is None:
        return
    arrow_length = 0.3 * transform.scale
    for azimuth_deg in (shmax.azimuth_deg, shmax.azimuth_deg + 180):
        painter.setPen(scaled_pen(painter, scheme.text, 2.5))
        # Qt counts sixteenths of a degree, anticlockwise from east.
        start_deg = 90 - azimuth_deg - shmax.spread_deg
        painter.drawArc(transform.square(), round(16 * start_deg), round(16 * 2 * shmax.spread_deg))
        painter.save()
        painter.translate(transform.towards(azimuth_deg, 1))
        painter.rotate(azimuth_deg)
        painter.drawLine(QPointF(0, 0), QPointF(0, arrow_length))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(scheme.text))
        draw_symbols(painter, np.array([[0, arrow_length]]), TRIANGLE_DOWN, 0.35 * line_height(painter))
        painter.restore()
