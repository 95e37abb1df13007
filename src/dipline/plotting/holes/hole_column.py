"""One hole's column among holes side by side."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.orientation import north_label
from dipline.picks import Angles
from dipline.picks.classes import PickClass
from dipline.plotting import colours
from dipline.plotting.colours import ColourScheme, translucent
from dipline.plotting.figures.drawing import draw_centred, line_height, scaled_pen
from dipline.plotting.paths import path_through
from dipline.plotting.tracks.logged_intervals import ornament_for
from dipline.plotting.tracks.painter import TrackStyle
from dipline.plotting.tracks.tadpoles import DipScale, Tadpoles, draw_tadpoles
from dipline.plotting.tracks.transform import TrackTransform
from dipline.structure.pooled.levels import LevelledHole, logged_depths_m
from dipline.structure.pooled.norths import frames_of_picks
from dipline.units import in_unit

TADPOLE_ROOM_IN_LINES = 0.8
"""How far a tadpole at the end of the view may reach beyond it."""
_FREQUENCY_COLOUR = "#56b4e9"
_LEAST_FOR_TADPOLES_IN_LINES = 5.5


class ColumnScales(NamedTuple):
    """Fractures are counted in windows of `window_m`, and their track is `most_per_m` wide."""

    window_m: float
    most_per_m: float
    unit: str


class _Strips(NamedTuple):
    """Where each strip of a column ends, from its left edge. A narrow column has no room for tadpoles."""

    reviewed: float
    lithology: float
    tadpoles: float
    frequency: float

    @classmethod
    def of(cls, width: float, line: float, has_lithology: bool) -> "_Strips":
        reviewed = min(0.3 * line, width / 6)
        lithology = reviewed + (min(1.05 * line, width / 4) if has_lithology else 0)
        if width < _LEAST_FOR_TADPOLES_IN_LINES * line:
            return cls(reviewed, lithology, lithology, width)
        return cls(reviewed, round(lithology), round(lithology + 0.7 * (width - lithology)), width)


@dataclass(frozen=True, eq=False)
class HoleColumn:
    """Its painter's origin is the top left corner of the column, below the heading.

    `classes`, and the `ornaments` of the lithologies, are those of all the holes.
    """

    hole: LevelledHole
    classes: tuple[PickClass, ...]
    ornaments: dict[str, tuple[str, str]]

    @cached_property
    def angles(self) -> Angles:
        return "true" if self.hole.well.picks.has("true") else "apparent"

    @cached_property
    def tadpoles(self) -> Tadpoles:
        """With levels in place of depths. Picks that count from another north than the heading's are left out."""
        well = self.hole.well
        every = Tadpoles.of(well.picks, self.classes, self.angles)
        every = replace(every, depth_m=self.hole.level_at(every.depth_m))
        drawn = np.isfinite(every.dip_deg + every.depth_m)
        for image, frame in frames_of_picks(well):
            if self.angles == "true" and north_label(frame.orientation.true_azimuth_north) != self._north:
                drawn &= well.picks.image != image
        return every[np.flatnonzero(drawn)]

    @cached_property
    def _north(self) -> str:
        """The north of the well's own image if that gives true dips, and else of the first image that does."""
        well = self.hole.well
        orientations = [frame.orientation for frame in (well.geometry, *well.geometry_by_image.values())]
        return north_label(next((each.true_azimuth_north for each in orientations if each.lacks is None), None))

    def draw_heading(
        self, painter: QPainter, width: float, height: float, scales: ColumnScales, scheme: ColourScheme
    ) -> None:
        line, name = line_height(painter), self.hole.well.name
        strips = self._strips(width, line)
        metrics = painter.fontMetrics()
        painter.setPen(QColor(scheme.text))
        if width < 3 * line:
            painter.save()
            painter.translate(width / 2, -0.2 * line)
            painter.rotate(-90)
            short_name = metrics.elidedText(name, Qt.TextElideMode.ElideLeft, round(height))
            painter.drawText(QPointF(0, metrics.capHeight() / 2), short_name)
            painter.restore()
            return
        short_name = metrics.elidedText(name, Qt.TextElideMode.ElideLeft, round(width))
        draw_centred(painter, QPointF(width / 2, -2.5 * line), short_name)
        painter.setPen(QColor(scheme.quiet))
        most = f"{scales.most_per_m / in_unit(1.0, scales.unit):g}/{scales.unit}"
        if metrics.horizontalAdvance(most) <= strips.frequency - strips.tadpoles:
            painter.drawText(QRectF(0, -line, width, line), Qt.AlignmentFlag.AlignRight, most)
        if strips.tadpoles > strips.lithology:
            ends_px = strips.lithology + self._dip_scale(strips, line, None, scheme).x_of(np.array([0.0, 90.0]))
            for x, label in zip(ends_px.tolist(), ("0", "90°"), strict=True):
                draw_centred(painter, QPointF(x, -line / 2), label)
            is_true = self.angles == "true"
            painter.setPen(QColor(scheme.quiet if is_true else scheme.warning))
            if len(self.hole.well.picks):
                draw_centred(painter, QPointF(width / 2, -1.5 * line), self._north if is_true else "Apparent dip")

    def draw(
        self, painter: QPainter, transform: TrackTransform, scales: ColumnScales, scheme: ColourScheme
    ) -> tuple[Ints, Floats]:
        """Draw the column, and return the ids and places of the tadpoles in it."""
        line = line_height(painter)
        strips = self._strips(transform.width_px, line)
        scale = self._dip_scale(strips, line, transform, scheme)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.save()
        painter.setClipRect(transform.rect, Qt.ClipOperation.IntersectClip)
        self._draw_strips(painter, transform, strips, scales, scheme)
        if strips.tadpoles > strips.lithology:
            painter.setPen(scaled_pen(painter, translucent(scheme.grid, 170)))
            grid_px = (strips.lithology + scale.x_of(np.arange(0.0, 91, 30))).tolist()
            painter.drawLines([QLineF(x, 0, x, transform.height_px) for x in grid_px])
        painter.restore()
        if strips.tadpoles == strips.lithology:
            return np.empty(0, np.int64), np.empty((0, 2))
        painter.translate(strips.lithology, 0)
        level_m = self.tadpoles.depth_m
        in_view = self.tadpoles[np.flatnonzero((level_m >= transform.top_m) & (level_m <= transform.bottom_m))]
        draw_tadpoles(painter, scale, in_view, self.classes)
        return in_view.id, scale.heads_px(in_view) + np.array([strips.lithology, 0])

    def _draw_strips(
        self, painter: QPainter, transform: TrackTransform, strips: _Strips, scales: ColumnScales, scheme: ColourScheme
    ) -> None:
        """Draw all that lies behind the tadpoles."""
        well = self.hole.well
        for band in self._bands(transform, logged_depths_m(well), 0, strips.tadpoles):
            painter.fillRect(band, translucent(scheme.grid, 60))
        for spans_m, colour in (
            (well.reviewed_m, colours.REVIEWED),
            (well.poor_m, colours.POOR),
            (well.crushed_m, colours.TO_DO),
        ):
            for band in self._bands(transform, spans_m, 0, strips.reviewed):
                painter.fillRect(band, colour)
        self._draw_lithology(painter, transform, strips, scheme)
        self._draw_frequency(painter, transform, strips, scales, scheme)
        self._draw_tops(painter, transform, strips, scheme)

    def _strips(self, width: float, line: float) -> _Strips:
        return _Strips.of(width, line, any(each.kind == "lithology" for each in self.hole.well.intervals))

    def _dip_scale(
        self, strips: _Strips, line: float, transform: TrackTransform | None, scheme: ColourScheme
    ) -> DipScale:
        transform = replace(transform or TrackTransform(0, 0, 0, 1), width_px=strips.tadpoles - strips.lithology)
        return DipScale(transform, TrackStyle(scheme, tadpole_head_px=0.18 * line))

    def _bands(self, transform: TrackTransform, spans_m: Floats, left: float, right: float) -> list[QRectF]:
        """The rectangle of each span of depths. It is empty where that is out of view."""
        hole = self.hole
        bands = []
        for top_m, bottom_m in spans_m.clip(hole.depth_m[0], hole.depth_m[-1]).tolist():
            # A hole that turns up again reaches beyond the levels of a span's ends.
            inside_m = hole.level_m[slice(*hole.depth_m.searchsorted((top_m, bottom_m)))]
            level_m = np.append(inside_m, hole.level_at(np.array([top_m, bottom_m])))
            band = transform.band(float(level_m.min()), float(level_m.max()))
            bands.append(QRectF(left, band.top(), right - left, band.height()))
        return bands

    def _draw_lithology(
        self, painter: QPainter, transform: TrackTransform, strips: _Strips, scheme: ColourScheme
    ) -> None:
        line = line_height(painter)
        units = [each for each in self.hole.well.intervals if each.kind == "lithology"]
        spans_m = np.array([(each.top_m, each.bottom_m) for each in units]).reshape(-1, 2)
        for each, band in zip(units, self._bands(transform, spans_m, strips.reviewed, strips.lithology), strict=True):
            fill = QColor(ornament_for(each, self.ornaments)[1])
            painter.fillRect(band, fill)
            if band.width() > 0.8 * line and band.height() > 2 * line:
                painter.save()
                painter.translate(band.center())
                painter.rotate(-90)
                painter.setPen(QColor("#000000" if fill.lightness() > 110 else "#ffffff"))
                text = painter.fontMetrics().elidedText(
                    each.text, Qt.TextElideMode.ElideRight, round(band.height()) - 2
                )
                draw_centred(painter, QPointF(), text)
                painter.restore()

    def _draw_tops(self, painter: QPainter, transform: TrackTransform, strips: _Strips, scheme: ColourScheme) -> None:
        line = line_height(painter)
        painter.setPen(scaled_pen(painter, scheme.text))
        for each in self.hole.well.intervals:
            y = float(transform.ys_of(self.hole.level_at(np.array([each.top_m])))[0])
            if each.kind == "top" and -line < y < transform.height_px:
                painter.drawLine(QLineF(0, y, strips.frequency, y))
                if strips.tadpoles > strips.lithology:
                    painter.drawText(QPointF(strips.lithology + 0.2 * line, y + 0.85 * line), each.text)

    def _draw_frequency(
        self, painter: QPainter, transform: TrackTransform, strips: _Strips, scales: ColumnScales, scheme: ColourScheme
    ) -> None:
        """Fill a bar for each window of reviewed hole. Windows start at multiples of their length."""
        hole = self.hole
        if (ends_m := hole.depths_between(transform.top_m, transform.bottom_m)) is None:
            return
        first, stop = np.floor(ends_m[0] / scales.window_m), np.ceil(ends_m[1] / scales.window_m)
        edges_m, per_m = hole.density.in_windows(np.arange(first, stop + 1) * scales.window_m)
        y_px = transform.ys_of(hole.level_at(edges_m.clip(hole.depth_m[0], hole.depth_m[-1])))
        # Depths with no frequency get no ground either, so that they are not taken for unfractured rock.
        ground = np.isfinite(per_m).astype(float), translucent(scheme.grid, 60)
        bars = np.minimum(np.nan_to_num(per_m) / scales.most_per_m, 1), translucent(scheme.line(_FREQUENCY_COLOUR), 190)
        for shares, colour in (ground, bars):
            reach_px = shares * (strips.frequency - strips.tadpoles)
            # Down the bars' ends, and back along their base.
            path = path_through(strips.tadpoles + np.r_[0, reach_px.repeat(2), 0], y_px.repeat(2))
            path.setFillRule(Qt.FillRule.WindingFill)
            painter.fillPath(path, colour)
