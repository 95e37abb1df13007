"""The depth tracks: measured depth, with a bar that shows the state of each interval, and true vertical depth."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QPainter, QPen

from dipline.geometry.arrays import Floats
from dipline.plotting import colours
from dipline.plotting.depth_scale import DepthTick, depth_ticks
from dipline.plotting.paths import path_through
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.painter import Heading, LegendLine, TrackPainter, TrackStyle
from dipline.plotting.tracks.transform import TrackTransform
from dipline.units import in_unit
from dipline.well import PlacedProject

_TOP_LABEL_TICKS = 4
"""The height that a label at a sheet's top needs, in lengths of a tick."""


class IntervalState(NamedTuple):
    """The depths that are in one state. Its brush differs from the others' in pattern as well as in colour."""

    name: str
    spans_m: Floats
    brush: QBrush


def interval_states(placed: PlacedProject) -> list[IntervalState]:
    return [
        IntervalState("reviewed", placed.reviewed_m, QBrush(colours.REVIEWED)),
        IntervalState("poor image", placed.poor_m, QBrush(colours.POOR, Qt.BrushStyle.Dense4Pattern)),
        IntervalState(
            "blind, not finished", placed.unfinished_blind_m, QBrush(colours.BLIND, Qt.BrushStyle.Dense2Pattern)
        ),
    ]


@dataclass(frozen=True)
class DepthPainter(TrackPainter):
    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        return Heading(f"MD, {well.geometry.depth_unit}")

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        _draw_interval_bar(painter, well, transform, style)
        painter.setPen(QPen(QColor(style.colours.text), style.line_px))
        right_px = transform.width_px
        ticks = _ticks(well, transform, style)
        y_px = transform.ys_of(np.array([tick.depth_m for tick in ticks]))
        lengths_px = np.array([2 * style.tick_px if tick.label else style.tick_px for tick in ticks])
        x_px = right_px - np.outer(lengths_px, (1, 0))
        painter.strokePath(path_through(x_px, y_px[:, None], np.array([True, False])), painter.pen())
        _draw_labels(painter, transform, style, _labelled(well, transform, style), right_px - 2 * style.tick_px - 2)

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine:
        states = [state for state in interval_states(well.placed) if len(state.spans_m)]
        return LegendLine("Left margin", [(state.name, state.brush.color()) for state in states])


@dataclass(frozen=True)
class TvdPainter(TrackPainter):
    """The true vertical depth at each measured depth that `DepthPainter` labels."""

    def lacks(self, well: WellSnapshot) -> str:
        geometry = well.geometry
        tvd_m = geometry.orientation.tvd_m(np.linspace(geometry.top_m, geometry.bottom_m, 33))
        return "" if np.isfinite(tvd_m).any() else "The well has no true vertical depths"

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        return Heading(f"TVD, {well.geometry.depth_unit}")

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        geometry = well.geometry
        depth_m = np.array([tick.depth_m for tick in _labelled(well, transform, style)])
        tvd_m = geometry.orientation.tvd_m(depth_m)
        painter.setPen(QColor(style.colours.quiet))
        known = np.flatnonzero(np.isfinite(tvd_m))
        ticks = [DepthTick(depth_m[row], f"{in_unit(tvd_m[row], geometry.depth_unit):.2f}") for row in known]
        _draw_labels(painter, transform, style, ticks, transform.width_px - style.tick_px)


def _ticks(well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> list[DepthTick]:
    spacing_m = style.depth_label_spacing_px * transform.m_per_px
    return depth_ticks(transform.top_m, transform.bottom_m, spacing_m, well.geometry.depth_unit)


def _labelled(well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> list[DepthTick]:
    """The depths that get a label. A sheet's top is one of them, unless a round depth lies just below it."""
    ticks = [tick for tick in _ticks(well, transform, style) if tick.label]
    if not style.on_paper or (ticks and transform.y_of(ticks[0].depth_m) < _TOP_LABEL_TICKS * style.tick_px):
        return ticks
    top = round(in_unit(transform.top_m, well.geometry.depth_unit), 2)
    decimals = len(ticks[0].label.partition(".")[2]) if ticks else 0
    label = max(f"{top:.{decimals}f}", f"{top:.2f}".rstrip("0").rstrip("."), key=len)
    return [DepthTick(transform.top_m, label), *ticks]


def _draw_interval_bar(painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
    for state in interval_states(well.placed):
        if not len(state.spans_m):
            continue
        tops_m, bottoms_m = state.spans_m.T
        in_view = (bottoms_m > transform.top_m) & (tops_m < transform.bottom_m)
        brush = QBrush(state.brush.color()) if style.on_paper else state.brush
        for top_m, bottom_m in state.spans_m[in_view].tolist():
            band = transform.band(top_m, bottom_m)
            band.setWidth(style.interval_bar_px)
            painter.fillRect(band, brush)


def _draw_labels(
    painter: QPainter, transform: TrackTransform, style: TrackStyle, ticks: Sequence[DepthTick], right_px: float
) -> None:
    """Write the ticks' labels, but for those that the track's ends would cut. On paper, the top one moves down."""
    metrics = QFontMetricsF(painter.font(), painter.device())
    half_height_px = metrics.capHeight() / 2
    # Digits are all one width, so one label of each length is measured.
    by_length = {len(tick.label): tick.label for tick in ticks}
    widths_px = {length: metrics.horizontalAdvance(label) for length, label in by_length.items()}
    for tick in ticks:
        y_px = transform.y_of(tick.depth_m)
        if style.on_paper:
            y_px = max(y_px, half_height_px + style.tick_px / 2)
        if half_height_px + 1 < y_px < transform.height_px - half_height_px - 1:
            left_px = right_px - widths_px[len(tick.label)]
            painter.drawText(QPointF(left_px, y_px + half_height_px), tick.label)
