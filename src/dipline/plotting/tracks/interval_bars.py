"""Tracks with a bar for each interval: RQD, and the other figures by interval."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats, Ints
from dipline.layout.settings import setting
from dipline.picks.interpreted_well import InterpretedWell
from dipline.plotting.colours import translucent
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.counted import (
    NOT_KNOWN,
    SCALE_LIMITS,
    CountedFracturesPainter,
    draw_row_bars,
    fixed_scale_setting,
    round_maximum,
    row_depths_m,
    shade_unknown,
)
from dipline.plotting.tracks.painter import Heading, HeadingScale, LegendLine, ScaleMark, TrackStyle
from dipline.plotting.tracks.transform import TrackTransform
from dipline.structure.interval_figures import INTACT_M, USUAL_LENGTH_M, IntervalFigures, interval_edges_m
from dipline.structure.statistics import TERZAGHI_CAP_DEG
from dipline.structure.thickness import BED_REACH_M
from dipline.units import format_length, in_unit

_LEAST_BAR_HEIGHT_PX = 4
_RQD_COLOUR = "#a3b5d9"
_SPACING_DECADES = 3
_LEAST_SPACING_M = 0.01


class _Bars(NamedTuple):
    """Each interval's value as it is labelled, and where its bar starts and ends, in shares of the track's width."""

    values: Floats
    left: Floats
    right: Floats


@dataclass(frozen=True)
class IntervalBarsPainter(CountedFracturesPainter):
    """A bar covers only the reviewed depths of its interval, and carries its value where there is room."""

    length_m: float | None = setting("Interval", None, limits=(INTACT_M, 1000), empty="1 m, or 5 ft")

    @abstractmethod
    def _bars(self, figures: IntervalFigures) -> _Bars: ...

    @abstractmethod
    def _label(self, value: float) -> str: ...

    @abstractmethod
    def _grid_shares(self) -> Sequence[float]: ...

    @property
    @abstractmethod
    def _colour(self) -> str:
        """That of the bars on paper. Each figure has its own, so that a legend tells them apart."""

    @property
    def _reach_m(self) -> float:
        """How far outside an interval a pick can bear on it."""
        return 0.0

    def figures(self, well: WellSnapshot, transform: TrackTransform) -> IntervalFigures:
        """The figures of the intervals in view, and of some more."""
        length_m = self._length_m(well)

        def work_out(near: InterpretedWell, top_m: float, bottom_m: float) -> IntervalFigures:
            return IntervalFigures(near, interval_edges_m(top_m, bottom_m, length_m), self.classes, self.set_name)

        key = ("intervals", self.classes, self.set_name, length_m)
        return well.worked_out_near(key, (transform.top_m, transform.bottom_m), length_m + self._reach_m, work_out)

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        figures = self.figures(well, transform)
        bars = self._bars(figures)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setClipRect(transform.rect, Qt.ClipOperation.IntersectClip)
        shade_unknown(painter, figures.reviewed_spans_m, transform, style)
        painter.setPen(QPen(QColor(style.colours.grid), style.line_px / 2))
        for share in self._grid_shares():
            painter.drawLine(QLineF(share * transform.width_px, 0, share * transform.width_px, transform.height_px))
        if self._length_m(well) / transform.m_per_px < _LEAST_BAR_HEIGHT_PX:
            _paint_rows(painter, figures, bars, transform, _fill(self._colour, style))
        else:
            self._paint_bars(painter, figures, bars, transform, style)
        painter.restore()

    def _paint_bars(
        self, painter: QPainter, figures: IntervalFigures, bars: _Bars, transform: TrackTransform, style: TrackStyle
    ) -> None:
        rows, top_px, bottom_px = _reviewed_parts(figures, transform)
        known = np.isfinite(bars.values[rows])
        rows, top_px, height_px = rows[known], top_px[known], (bottom_px - top_px)[known]
        left_px, right_px = (share[rows] * (transform.width_px - 1) for share in (bars.left, bars.right))
        boxes = np.column_stack([left_px, top_px, right_px - left_px, height_px]).tolist()
        painter.setPen(QPen(QColor(style.colours.quiet), style.line_px))
        painter.setBrush(_fill(self._colour, style))
        painter.drawRects([QRectF(*box) for box in boxes])

        metrics = QFontMetricsF(painter.fontMetrics())
        seen_top_px, seen_bottom_px = np.clip([top_px, top_px + height_px], 0, transform.height_px)
        has_room = seen_bottom_px - seen_top_px >= 0.9 * metrics.height()
        middles_px = ((seen_top_px + seen_bottom_px) / 2)[has_room].tolist()
        painter.setPen(QColor(style.colours.text))
        patch = translucent(style.colours.background, 200)
        for row, middle_px in zip(rows[has_room].tolist(), middles_px, strict=True):
            text = self._label(bars.values[row])
            box = QRectF(0, 0, metrics.horizontalAdvance(text) + style.tick_px, 0.85 * metrics.height())
            box.moveCenter(QPointF(transform.width_px / 2, middle_px))
            if any(box.left() < end[row] * transform.width_px < box.right() for end in (bars.left, bars.right)):
                painter.fillRect(box, patch)  # or the end of the bar would run through the digits
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def _length_m(self, well: WellSnapshot) -> float:
        return self.length_m or USUAL_LENGTH_M[well.geometry.depth_unit]

    def _heading(self, title: str, marks: Sequence[ScaleMark]) -> Heading:
        return Heading(title, marks, [HeadingScale(self.choice_text)] if self.choice_text else [])

    def _legend(self, well: WellSnapshot, transform: TrackTransform, meaning: str) -> LegendLine:
        unit = well.geometry.depth_unit
        length = format_length(round(self._length_m(well), 4), unit)
        of_choice = f" of {self.choice_text}" if self.choice_text else ""
        entries = [(f"{meaning}{of_choice}", QColor(self._colour))]
        shown_m = intervals.union([transform.top_m, transform.bottom_m])
        unknown_m = intervals.subtract(shown_m, self.figures(well, transform).reviewed_spans_m)
        if intervals.length_m(unknown_m) > 2 * well.geometry.step_m:  # more than the half rows at the log's ends
            entries.append(NOT_KNOWN)
        return LegendLine(f"Intervals of {length}", entries)


@dataclass(frozen=True)
class RqdPainter(IntervalBarsPainter):
    """Televiewer RQD from 0 to 100 %, with lines where Deere's classes meet."""

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        return self._heading("RQD %", [ScaleMark(0, "0"), ScaleMark(transform.width_px - 1, "100")])

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine:
        return self._legend(well, transform, "televiewer RQD")

    @property
    def _colour(self) -> str:
        return _RQD_COLOUR

    def _bars(self, figures: IntervalFigures) -> _Bars:
        return _Bars(figures.rqd_percent, np.zeros(len(figures)), figures.rqd_percent / 100)

    def _label(self, value: float) -> str:
        return f"{value:.0f}"

    def _grid_shares(self) -> Sequence[float]:
        return (0.25, 0.5, 0.75, 0.9)


class _Measure(NamedTuple):
    column: str
    title: str
    meaning: str
    colour: str


_CAP = f"dips capped at {TERZAGHI_CAP_DEG:.0f}°"
_MEASURES = {
    "frequency": _Measure("frequency_per_m", "Freq", "frequency of open fractures", "#f6d9a4"),
    "p10": _Measure("p10_per_m", "P10", "P10", "#b5dcc4"),
    "p10-corrected": _Measure("p10_corrected_per_m", "P10c", f"Terzaghi-corrected P10 ({_CAP})", "#86c2b0"),
    "p21": _Measure("p21_per_m", "P21", f"P21 ({_CAP})", "#e9c3d8"),
    "p32": _Measure("p32_per_m", "P32", f"P32 ({_CAP})", "#bfa8d9"),
    "spacing": _Measure("mean_spacing_m", "Spacing", "mean spacing of open fractures", "#d3d68f"),
    "thickness": _Measure("tst_m", "TST", "true stratigraphic thickness (+ down section)", "#e5ab8f"),
}


@dataclass(frozen=True)
class IntensityPainter(IntervalBarsPainter):
    """One figure by interval, in the log's depth unit. Spacing has a log scale, and thickness has 0 in the middle.

    The right edge is at `fixed_scale`, or else at the `full_scale` that `scaled_to` finds.
    """

    figure: Literal["frequency", "p10", "p10-corrected", "p21", "p32", "spacing", "thickness"] = setting(
        "Figure", "frequency", choices={name: each.meaning for name, each in _MEASURES.items()}
    )
    fixed_scale: float | None = fixed_scale_setting()
    full_scale: float = setting("Full scale", 10.0, limits=SCALE_LIMITS, in_dialog=False)

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        unit, title = well.geometry.depth_unit, _MEASURES[self.figure].title
        left, right = "0", f"{self._right_edge(self._length_m(well), unit):.3g}"
        if self.figure == "spacing":
            left = f"{float(right) / 10**_SPACING_DECADES:.3g}"
        elif self.figure == "thickness":
            left = f"−{right}"
        marks = [ScaleMark(0, left), ScaleMark(transform.width_px - 1, right)]
        return self._heading(f"{title}/{unit}" if self._is_rate else f"{title} {unit}", marks)

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine:
        return self._legend(well, transform, _MEASURES[self.figure].meaning)

    def lacks(self, well: WellSnapshot) -> str:
        if self.figure == "thickness":
            return "The well has no true dips" if well.geometry.orientation.lacks else ""
        return super().lacks(well)

    def scaled_to(self, well: WellSnapshot, transforms: Sequence[TrackTransform]) -> Self:
        if self.fixed_scale is not None or self.figure == "spacing":
            return self
        peak = 0.0
        for transform in transforms:
            figures = self.figures(well, transform)
            in_view = (figures.bottom_m > transform.top_m) & (figures.top_m < transform.bottom_m)
            peak = max(peak, round_maximum(np.abs(self._values(figures)[in_view]), least=1 if self._is_rate else 0.1))
        return self if peak == self.full_scale else replace(self, full_scale=peak)

    @property
    def _colour(self) -> str:
        return _MEASURES[self.figure].colour

    @property
    def _is_rate(self) -> bool:
        return self.figure not in ("spacing", "thickness")

    @property
    def _reach_m(self) -> float:
        return BED_REACH_M if self.figure == "thickness" else 0.0

    def _right_edge(self, length_m: float, unit: str) -> float:
        """The value at the track's right edge, in the log's depth unit."""
        if self.fixed_scale is not None:
            return self.fixed_scale
        if self.figure == "spacing":
            return _LEAST_SPACING_M * 10.0**_SPACING_DECADES
        return min(in_unit(length_m, unit), self.full_scale) if self.figure == "thickness" else self.full_scale

    def _values(self, figures: IntervalFigures) -> Floats:
        values: Floats = getattr(figures, _MEASURES[self.figure].column)
        units_per_m = in_unit(1.0, figures.well.geometry.depth_unit)
        return values / units_per_m if self._is_rate else values * units_per_m

    def _bars(self, figures: IntervalFigures) -> _Bars:
        values, length_m = self._values(figures), float(figures.edges_m[1] - figures.edges_m[0])
        shares = np.clip(values / self._right_edge(length_m, figures.well.geometry.depth_unit), -1, 1)
        if self.figure == "thickness":
            return _Bars(values, 0.5 + np.minimum(shares, 0) / 2, 0.5 + np.maximum(shares, 0) / 2)
        if self.figure == "spacing":
            shares = 1 + np.log10(np.maximum(shares, 10.0**-_SPACING_DECADES)) / _SPACING_DECADES
        return _Bars(values, np.zeros(len(values)), shares)

    def _label(self, value: float) -> str:
        if not self._is_rate:
            return f"{value:z.2f}".replace("-", "−")
        return f"{value:.0f}" if value >= 10 else f"{value:.2g}"

    def _grid_shares(self) -> Sequence[float]:
        return (1 / 3, 2 / 3) if self.figure == "spacing" else (0.5,)


def _fill(colour: str, style: TrackStyle) -> QColor:
    """A fill on which the text can be read."""
    return QColor(colour) if style.colours.is_light else QColor(colour).darker(220)


def _reviewed_parts(figures: IntervalFigures, transform: TrackTransform) -> tuple[Ints, Floats, Floats]:
    """The reviewed parts of the intervals in view: the interval of each, and its top and bottom in pixels."""
    first, last = figures.edges_m.searchsorted([transform.top_m, transform.bottom_m])
    edges_m = figures.edges_m[max(first - 1, 0) : last + 1]
    cuts_m = np.unique(np.append(edges_m, figures.reviewed_spans_m.clip(edges_m[0], edges_m[-1])))
    middle_m = (cuts_m[:-1] + cuts_m[1:]) / 2
    kept = intervals.contains_sorted(figures.reviewed_spans_m, middle_m) & (np.diff(cuts_m) > intervals.SLIVER_M)
    # Far outside the track, a bar's ends would be more than Qt can hold.
    cuts_px = transform.ys_of(cuts_m).clip(-10, transform.height_px + 10)
    return figures.row_at(middle_m[kept]), cuts_px[:-1][kept], cuts_px[1:][kept]


def _paint_rows(
    painter: QPainter, figures: IntervalFigures, bars: _Bars, transform: TrackTransform, fill: QColor
) -> None:
    """Paint intervals that are too thin for outlines. A row of pixels that holds several shows their mean."""
    depth_m = row_depths_m(transform)
    half_row_m = (depth_m[1] - depth_m[0]) / 2 - intervals.SLIVER_M
    first, last = figures.row_at(depth_m - half_row_m), figures.row_at(depth_m + half_row_m)
    known = np.isfinite(bars.values)

    def summed(values: Floats) -> Floats:
        above = np.append(0.0, np.where(known, values, 0).cumsum())
        return above[last + 1] - above[first]

    counts = summed(np.ones(len(figures)))
    counts[(counts == 0) | ~intervals.contains_sorted(figures.reviewed_spans_m, depth_m)] = np.nan
    draw_row_bars(painter, transform.rect, summed(bars.right) / counts, fill, summed(bars.left) / counts)
