"""The view of stress direction: a rose of drilling damage, and the marks against depth."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dipline.plotting.figures.depth_plot import draw_depth_axis, draw_strip
from dipline.plotting.figures.drawing import ColourScheme, PlaneSeries, PlotTransform, draw_symbols, line_height, pen
from dipline.plotting.figures.figure import ClickTargets, StructureFigure
from dipline.plotting.figures.pole_figures import titled
from dipline.plotting.figures.rose import draw_petals
from dipline.plotting.figures.scope import FigureScope
from dipline.structure import MeanDirection, StressSummary, stress_summary
from dipline.structure.roses import rose_counts

_KINDS = (("breakout", "#e69f00", 2), ("induced fracture", "#56b4e9", 1))


def axis_text(axis: MeanDirection) -> str:
    return f"{round(axis.azimuth_deg) % 180:03d}° ± {axis.spread_deg:.0f}°"


def stress_figure(subject: FigureScope) -> StructureFigure:
    top_m, bottom_m = subject.span_m if subject.switches.in_view else (-np.inf, np.inf)
    whole = {
        replace(mark, top_m=max(mark.top_m, top_m), bottom_m=min(mark.bottom_m, bottom_m)): mark
        for mark in subject.wall_features
        if mark.bottom_m > top_m and mark.top_m < bottom_m
    }
    stress = stress_summary(list(whole), subject.geometry.orientation)
    title = titled(
        subject, f"Stress direction: SHmax {axis_text(stress.shmax)}" if stress.shmax else "Stress direction"
    )
    cautions = [f"{count:,} left out: {reason}." for reason, count in stress.left_out.items()]
    if not stress.marks:
        hint = " Press B or I, and drag on the image." * (not subject.wall_features and subject.angles == "true")
        return StructureFigure(title, stress.problem + hint, cautions=cautions)
    kinds = np.array([mark.kind for mark in stress.marks])
    spans_m = np.array([(mark.top_m, mark.bottom_m) for mark in stress.marks])
    series = [
        PlaneSeries(
            name, colour, symbol, rows, np.full(len(rows), 90.0), stress.azimuth_deg[rows], np.diff(spans_m[rows])[:, 0]
        )
        for name, colour, symbol in _KINDS
        if len(rows := np.flatnonzero(kinds == name))
    ]

    def plot(painter: QPainter, rect: QRectF, ink: ColourScheme) -> ClickTargets:
        height = line_height(painter)
        rose = QRectF(rect.left(), rect.top(), min(0.6 * rect.width(), rect.height()), rect.height())
        _draw_rose(painter, PlotTransform.disc_in(rose, 1.15 * height), stress, series, ink)
        beside = rect.adjusted(rose.width() + height / 2, 0, 0, 0)
        axis = draw_depth_axis(painter, beside, subject.span_m, subject.geometry.depth_unit, ink)
        draw_strip(painter, axis.rect, "Azimuth", ("0°", "90°", "180°"), ink)
        xs, ys = axis.rect.left() + axis.rect.width() * stress.azimuth_deg / 180, axis.y_of(spans_m)
        places = np.column_stack([xs, ys.mean(1)])
        for one in series:
            painter.setPen(pen(painter, ink.line(one.colour), 1.6))
            painter.drawLines([QLineF(xs[row], ys[row, 0], xs[row], ys[row, 1]) for row in one.rows])
            painter.setPen(pen(painter, QColor(one.colour).darker(170)))
            painter.setBrush(QColor(one.colour))
            draw_symbols(painter, places[one.rows], one.symbol, 0.19 * height)
        return ClickTargets(np.arange(len(places)), places, marks=tuple(whole[mark] for mark in stress.marks))

    notes = [
        f"{name} {axis_text(axis)} over {subject.depth_text(axis.length_m)}."
        for name, axis in (("Breakouts", stress.breakouts), ("Induced fractures", stress.induced))
        if axis is not None
    ]
    notes.append("Length-weighted mean ± standard deviation.")
    return StructureFigure(
        title, plot, series, [stress.problem, *cautions] if stress.problem else cautions, notes, aspect=1.7
    )


def _draw_rose(
    painter: QPainter, frame: PlotTransform, stress: StressSummary, series: list[PlaneSeries], ink: ColourScheme
) -> None:
    """Arrows press in along SHmax, from an arc that spans its spread."""
    petals = [(one.colour, rose_counts(one.azimuth_deg, True, one.weights)) for one in series]
    draw_petals(painter, frame, petals, ink, north=True)
    if (shmax := stress.shmax) is None:
        return
    height = line_height(painter)
    for azimuth_deg in (shmax.azimuth_deg, shmax.azimuth_deg + 180):
        painter.setPen(pen(painter, ink.text, 2.5))
        start_deg = 90 - azimuth_deg - shmax.spread_deg
        painter.drawArc(frame.square(), round(16 * start_deg), round(32 * shmax.spread_deg))
        painter.save()
        painter.translate(frame.towards(azimuth_deg, 1))
        painter.rotate(azimuth_deg)
        painter.drawLine(QPointF(0, 0), QPointF(0, 0.3 * frame.scale))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(ink.text))
        draw_symbols(painter, np.array([[0, 0.3 * frame.scale]]), 4, 0.35 * height)
        painter.restore()
