"""Holes side by side: each has its reviewed depths, lithology, tadpoles and fracture frequency."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from dipline.geometry.arrays import Floats
from dipline.picks.classes import PickClass
from dipline.picks.interpreted_well import common_unit
from dipline.plotting.colours import ColourScheme, translucent
from dipline.plotting.depth_scale import labelled_depths, round_step
from dipline.plotting.figures.drawing import draw_centred, line_height, scaled_pen
from dipline.plotting.figures.figure import ClickRegion, ClickTargets, StructureFigure, box_path
from dipline.plotting.figures.series import PlaneSeries
from dipline.plotting.holes.hole_column import TADPOLE_ROOM_IN_LINES, ColumnScales, HoleColumn
from dipline.plotting.tracks.rock_patterns import ornaments
from dipline.plotting.tracks.transform import TrackTransform
from dipline.structure.pooled.levels import LevelledHoles
from dipline.structure.pooled.planes import all_classes
from dipline.units import format_length, in_unit
from dipline.wording import counted

AXIS_WIDTH_IN_LINES = 3.4
_WIDEST_COLUMN_IN_LINES = 24
_HEADING_IN_LINES = 3.3


@dataclass(frozen=True)
class ColumnsView:
    """`shown` holes are drawn from the one at place `first`, between two levels."""

    first: int
    shown: int
    top_m: float
    bottom_m: float


@dataclass(frozen=True, eq=False)
class ColumnTargets(ClickTargets):
    """A place is that of a tadpole, and its id is [well index, pick id]. A region is a hole's, with its well index.

    `body` is the part of the figure that spans the view's levels.
    """

    body: QRectF | None = None


@dataclass(frozen=True, eq=False)
class HoleColumns:
    """What is drawn of each hole. It is made once, and then drawn at any view."""

    levelled: LevelledHoles

    @cached_property
    def classes(self) -> tuple[PickClass, ...]:
        return all_classes([hole.well for hole in self.levelled.holes])

    @cached_property
    def columns(self) -> list[HoleColumn]:
        described = (each for hole in self.levelled.holes for each in hole.well.intervals)
        rocks = ornaments(list(dict.fromkeys(each.text for each in described if each.kind == "lithology")))
        return [HoleColumn(hole, self.classes, rocks) for hole in self.levelled.holes]

    @cached_property
    def unit(self) -> str:
        return common_unit([hole.well for hole in self.levelled.holes])

    @property
    def whole_view(self) -> ColumnsView:
        return ColumnsView(0, len(self.levelled.holes), *self.levelled.span_m)

    def figure(self, view: ColumnsView) -> StructureFigure:
        levelled = self.levelled
        axis = "measured depth" if levelled.axis == "depth" else "elevation"
        if not levelled.holes:
            return StructureFigure(f"Holes by {axis}", "No hole can be drawn.", cautions=levelled.cautions)
        columns = self.columns[view.first : view.first + view.shown]
        subject = counted(len(self.columns), "hole").capitalize()
        if len(columns) < len(self.columns):
            subject = f"Holes {view.first + 1} to {view.first + len(columns)} of {len(self.columns)}"
        units_per_m = in_unit(1.0, self.unit)
        window_m = round_step(max((view.bottom_m - view.top_m) * units_per_m / 100, 1)) / units_per_m
        most_per_m = _round_up(levelled.busy_per_m(window_m) / units_per_m) * units_per_m
        scales = ColumnScales(window_m, most_per_m, self.unit)
        notes = [
            "Left edge: reviewed (green), poor (grey) or crushed (orange). Then lithology and, with room, tadpoles.",
            f"Bars: fractures per {self.unit} of reviewed hole, 0 to {most_per_m / units_per_m:g}, "
            f"over {format_length(window_m, self.unit)}.",
        ]

        def plot(painter: QPainter, rect: QRectF, scheme: ColourScheme) -> ClickTargets:
            return self._draw(painter, rect, columns, view, scales, scheme)

        title = f"{subject} by {axis}, in {self.unit}"
        return StructureFigure(title, plot, self._legend(columns), levelled.cautions, notes, aspect=np.inf)

    def _legend(self, columns: list[HoleColumn]) -> list[PlaneSeries]:
        tadpoles = [column.tadpoles for column in columns]
        numbers = np.concatenate([np.empty(0, int), *(each.class_number for each in tadpoles)])
        unused: Floats = np.empty(0)
        return [
            PlaneSeries(each.name, each.colour, number, np.flatnonzero(numbers == number), unused, unused)
            for number, each in enumerate(self.classes)
            if (numbers == number).any()
        ]

    def _draw(
        self,
        painter: QPainter,
        rect: QRectF,
        columns: list[HoleColumn],
        view: ColumnsView,
        scales: ColumnScales,
        scheme: ColourScheme,
    ) -> ColumnTargets:
        line = line_height(painter)
        room = TADPOLE_ROOM_IN_LINES * line
        body = rect.adjusted(AXIS_WIDTH_IN_LINES * line, _HEADING_IN_LINES * line + room, 0, -room)
        body = QRectF(body.toRect())
        if body.isEmpty():
            return ColumnTargets()
        pitch = min(body.width() / max(len(columns), 1), _WIDEST_COLUMN_IN_LINES * line)
        m_per_px = (view.bottom_m - view.top_m) / body.height()
        self._draw_axis(painter, body, pitch * len(columns), view, scheme)
        ids, places, regions = [np.empty((0, 2), np.int64)], [np.empty((0, 2))], []
        name_every = math.ceil(0.85 * line / pitch)
        for place, column in enumerate(columns):
            left = round(body.left() + place * pitch)
            transform = TrackTransform(pitch - min(0.7 * line, pitch / 8), body.height(), view.top_m, m_per_px)
            painter.save()
            painter.translate(left, body.top() - room)
            if place % name_every == 0:
                column.draw_heading(painter, transform.width_px, _HEADING_IN_LINES * line, scales, scheme)
            painter.translate(0, room)
            pick_ids, heads = column.draw(painter, transform, scales, scheme)
            painter.restore()
            well_index = column.hole.well_index
            ids.append(np.column_stack([np.full(len(pick_ids), well_index), pick_ids]))
            places.append(heads + np.array([left, body.top()]))
            regions.append(
                ClickRegion(box_path(QRectF(left, rect.top(), pitch, rect.height())), np.array([well_index]))
            )
        return ColumnTargets(np.vstack(ids), np.vstack(places), regions, body=body)

    def _draw_axis(
        self, painter: QPainter, body: QRectF, width: float, view: ColumnsView, scheme: ColourScheme
    ) -> None:
        """Write round depths or elevations on the left, each with a line across the holes."""
        line = line_height(painter)
        sign = 1 if self.levelled.axis == "depth" else -1
        least_m, most_m = sorted((sign * view.top_m, sign * view.bottom_m))
        for value_m, label in labelled_depths(least_m, most_m, body.height() / (2.6 * line), self.unit):
            y = round(body.top() + (sign * value_m - view.top_m) / (view.bottom_m - view.top_m) * body.height()) + 0.5
            painter.setPen(scaled_pen(painter, translucent(scheme.grid, 150)))
            painter.drawLine(QLineF(body.left() - 0.3 * line, y, body.left() + width, y))
            painter.setPen(QColor(scheme.quiet))
            draw_centred(painter, QPointF(body.left() - (AXIS_WIDTH_IN_LINES / 2 + 0.2) * line, y), label)


def _round_up(frequency: float) -> float:
    return round_step(frequency) if frequency > 0 else 1.0
