"""The tracks with a small stereonet or rose for each interval. Intervals start at multiples of their length."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen

from dipline.geometry.arrays import Bools
from dipline.layout.settings import setting
from dipline.picks import Angles, Picks
from dipline.plotting.colours import ColourScheme
from dipline.plotting.depth_scale import round_step
from dipline.plotting.figures.drawing import PlotTransform, draw_centred, draw_series, scaled_pen
from dipline.plotting.figures.rose import RoseKind, fill_petals, rose_directions_deg
from dipline.plotting.figures.series import PlaneSeries, class_series
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.chosen_picks import DipsPainter, picks_between
from dipline.plotting.tracks.class_marks import symbols_legend
from dipline.plotting.tracks.curve_scales import value_text
from dipline.plotting.tracks.painter import Heading, HeadingScale, LegendLine, TrackStyle
from dipline.plotting.tracks.tadpoles import north_text
from dipline.plotting.tracks.text_lines import condensed, smaller
from dipline.plotting.tracks.transform import TrackTransform
from dipline.plotting.tracks.well_cache import WholeWellCache
from dipline.structure import without_structural_dip
from dipline.structure.projection import Projection, project
from dipline.structure.roses import rose_counts
from dipline.units import in_unit

_CAPTION_LINES = 2
_KEPT_PICTURES = 60
_SLACK = 1e-6
# An automatic interval is at least this many plots long, so that it holds enough picks and a page seldom shrinks it.
_LEAST_PLOT_HEIGHTS = 1.3


class PlottedInterval(NamedTuple):
    """`box` is where its plot and caption go in the track, or None if they are on another page."""

    top_m: float
    bottom_m: float
    box: QRectF | None


@dataclass(frozen=True)
class IntervalPlotPainter(DipsPainter):
    """An interval too short for its plot at the scale in use is joined with the next, and the caption says so."""

    interval_m: float | None = setting("Interval", None, limits=(0.05, 10_000), empty="to suit the scale")
    remove_dip: bool = setting("Remove each zone's structural dip", False)
    _pictures: WholeWellCache[dict[object, QImage]] = field(
        default_factory=WholeWellCache, init=False, compare=False, repr=False
    )

    @abstractmethod
    def draw_plot(
        self, painter: QPainter, box: QRectF, series: Sequence[PlaneSeries], angles: Angles, scheme: ColourScheme
    ) -> None:
        """Draw one interval's planes in a square."""

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        painter.save()
        painter.setClipRect(transform.rect, Qt.ClipOperation.IntersectClip)
        painter.setFont(smaller(painter.font()))
        line_px = QFontMetricsF(painter.font(), painter.device()).height()
        for interval in self.intervals(well, transform, style, _CAPTION_LINES * line_px):
            painter.setPen(QPen(QColor(style.colours.quiet), style.line_px))
            for y_px in (transform.y_of(interval.top_m), transform.y_of(interval.bottom_m)):
                painter.drawLine(QLineF(0, y_px, transform.width_px, y_px))
            if interval.box is not None and style.on_paper:
                self._draw_interval(painter, interval.box, interval, well, style.colours)
            elif interval.box is not None:
                corner = QPointF(0, round(interval.box.top()))
                painter.drawImage(corner, self._picture(painter, interval.box.size(), interval, well, style.colours))
        painter.restore()

    def intervals(
        self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle, caption_px: float
    ) -> list[PlottedInterval]:
        """The intervals that reach into the track. Each plot keeps to the part in view."""
        needed_px = transform.width_px + caption_px
        edges_m = self._edges_m(well, transform, needed_px * transform.m_per_px)
        intervals = []
        for top_m, bottom_m in pairwise(edges_m):
            part = transform.band(top_m, bottom_m)
            box = QRectF(0, 0, transform.width_px, needed_px)
            if style.on_paper:
                box.setHeight(min(part.height(), needed_px))
            box.moveCenter(part.center())
            if box.height() > part.height():  # it scrolls out of view with its interval
                box.moveTop(part.top() if top_m > transform.top_m else part.bottom() - needed_px)
            whole_px = (bottom_m - top_m) / transform.m_per_px
            # Of the pages that share an interval, any with room for the plot has it, and else the larger part.
            has_room = part.height() >= min(needed_px, whole_px / 2) - 1e-6 and part.height() > 1.5 * caption_px
            intervals.append(PlottedInterval(top_m, bottom_m, box if has_room or not style.on_paper else None))
        return intervals

    def planes(self, well: WellSnapshot, top_m: float, bottom_m: float) -> list[PlaneSeries]:
        """The chosen picks of an interval that have a dip of the track's kind, by class."""
        picks = self._picks(well, top_m, bottom_m)
        if self._removes_dip(well):
            picks = without_structural_dip(picks, well.interpretation.zones)
        return class_series(picks, well.classes, self.angles(well))

    def _heading(self, title: str, well: WellSnapshot, *notes: str) -> Heading:
        frame = north_text(well) if self.angles(well) == "true" else "apparent"
        words = [*notes, self.choice_text, "untilted" if self._removes_dip(well) else "", frame]
        return Heading(title, scales=[HeadingScale(text) for text in words if text])

    def _removes_dip(self, well: WellSnapshot) -> bool:
        return self.remove_dip and self.angles(well) == "true" and bool(well.interpretation.zones)

    def _picks(self, well: WellSnapshot, top_m: float, bottom_m: float) -> Picks:
        picks = picks_between(well, top_m, bottom_m)
        return picks.where(self.chosen(picks, well))

    def _edges_m(self, well: WellSnapshot, transform: TrackTransform, least_m: float) -> list[float]:
        """The ends of the intervals in view. Where the log ends, one too short for a plot joins its neighbour."""
        geometry = well.geometry
        length_m, tenth_m = self._length_m(least_m, geometry.depth_unit), 0.1 / in_unit(1.0, geometry.depth_unit)
        top_m = math.floor(geometry.top_m / tenth_m + _SLACK) * tenth_m
        bottom_m = math.ceil(geometry.bottom_m / tenth_m - _SLACK) * tenth_m
        first = max(math.ceil((top_m + least_m) / length_m - _SLACK), math.floor(transform.top_m / length_m) - 1)
        last = min(math.floor((bottom_m - least_m) / length_m + _SLACK), math.ceil(transform.bottom_m / length_m) + 1)
        edges_m = np.array([top_m, *(number * length_m for number in range(first, last + 1)), bottom_m])
        above = np.searchsorted(edges_m, transform.top_m + _SLACK) - 1
        below = np.searchsorted(edges_m, transform.bottom_m - _SLACK)
        return list(edges_m[max(above, 0) : below + 1].tolist())

    def _length_m(self, least_m: float, unit: str) -> float:
        if self.interval_m is not None:
            return self.interval_m * (1 if least_m <= self.interval_m else round_step(least_m / self.interval_m))
        return round_step(_LEAST_PLOT_HEIGHTS * in_unit(least_m, unit)) / in_unit(1.0, unit)

    def _picture(
        self, painter: QPainter, size: QSizeF, interval: PlottedInterval, well: WellSnapshot, scheme: ColourScheme
    ) -> QImage:
        """The plot as pixels, which are kept until the picks are edited."""
        pictures = self._pictures.get(well, dict)
        pixel_ratio = painter.device().devicePixelRatioF()
        key = interval.top_m, interval.bottom_m, size.width(), pixel_ratio, scheme, painter.font().key()
        if key not in pictures:
            if len(pictures) > _KEPT_PICTURES:
                pictures.clear()
            picture = pictures[key] = QImage((size * pixel_ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
            picture.setDevicePixelRatio(pixel_ratio)
            picture.fill(0)
            with QPainter(picture) as on_picture:
                on_picture.setFont(painter.font())
                self._draw_interval(on_picture, QRectF(QPointF(), size), interval, well, scheme)
        return pictures[key]

    def _draw_interval(
        self, painter: QPainter, box: QRectF, interval: PlottedInterval, well: WellSnapshot, scheme: ColourScheme
    ) -> None:
        line_px = QFontMetricsF(painter.font(), painter.device()).height()
        series = self.planes(well, interval.top_m, interval.bottom_m)
        count = sum(len(one.rows) for one in series)
        caption_y_px = box.center().y() - line_px
        if count:
            caption_y_px = box.bottom() - _CAPTION_LINES * line_px
            square = box.adjusted(0, 0, 0, -_CAPTION_LINES * line_px)
            self.draw_plot(painter, square, series, self.angles(well), scheme)
        unit = well.geometry.depth_unit
        top, bottom = (
            value_text(round(in_unit(depth_m, unit), 2), 7) for depth_m in (interval.top_m, interval.bottom_m)
        )
        painter.setPen(QColor(scheme.text if count else scheme.quiet))
        font, caption = painter.font(), (f"{top}–{bottom} {unit}", f"n = {count:,}")
        painter.setFont(condensed(font, box.width() - 2, *caption))
        for number, text in enumerate(caption):
            draw_centred(painter, QPointF(box.center().x(), caption_y_px + (number + 0.4) * line_px), text)
        painter.setFont(font)


@dataclass(frozen=True)
class StereonetPainter(IntervalPlotPainter):
    """Poles on the lower hemisphere, with the symbols that the tadpoles have."""

    projection: Projection = setting("Projection", "equal-area")

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        return self._heading("Poles", well, *(("lower hemi.", self.projection) if style.on_paper else ()))

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine:
        return symbols_legend(self._picks(well, transform.top_m, transform.bottom_m), well.classes)

    def draw_plot(
        self, painter: QPainter, box: QRectF, series: Sequence[PlaneSeries], angles: Angles, scheme: ColourScheme
    ) -> None:
        disc = _draw_frame(painter, box, angles, scheme)
        places = [disc.place(project(one.poles, self.projection)) for one in series]
        draw_series(painter, series, places, float(np.clip(disc.scale / 17, 1.8, 3.2)), scheme)


@dataclass(frozen=True)
class RosePainter(IntervalPlotPainter):
    """A petal's area is in proportion to its count, and the longest reaches the rim."""

    direction: RoseKind = setting("Direction", "dip azimuth")

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        return self._heading(self.direction.capitalize(), well)

    def chosen(self, picks: Picks, well: WellSnapshot) -> Bools:
        """A petal cannot be hollow, as a proposal's pole is, so it counts only the interpretation."""
        return super().chosen(picks, well) & picks.interpreted

    def draw_plot(
        self, painter: QPainter, box: QRectF, series: Sequence[PlaneSeries], angles: Angles, scheme: ColourScheme
    ) -> None:
        axial = self.direction == "strike"
        petals = [(one.colour, rose_counts(rose_directions_deg(one, self.direction), axial)) for one in series]
        fill_petals(painter, _draw_frame(painter, box, angles, scheme), petals)


def _draw_frame(painter: QPainter, box: QRectF, angles: Angles, scheme: ColourScheme) -> PlotTransform:
    """Draw a rim and a cross, with a name for the top only, so that a small plot keeps its size."""
    line_px = QFontMetricsF(painter.font(), painter.device()).height()
    disc = PlotTransform.disc_in(box.adjusted(0, 0.9 * line_px, 0, 0), 0.25 * line_px)
    rim = disc.square()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(scaled_pen(painter, scheme.grid))
    painter.drawLines(
        [QLineF(rim.left(), disc.y, rim.right(), disc.y), QLineF(disc.x, rim.top(), disc.x, rim.bottom())]
    )
    painter.setPen(scaled_pen(painter, scheme.quiet))
    painter.drawEllipse(rim)
    draw_centred(painter, QPointF(disc.x, rim.top() - 0.5 * line_px), "N" if angles == "true" else "0°")
    return disc
