"""Picks and wall features over an image."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.geometry.arrays import Floats, Ints
from dipline.picks import Picks, Status
from dipline.picks.classes import PickClass
from dipline.plotting import colours
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.strokes import PROPOSED_DASHES, REFERENCE_DASHES, REJECTED_DASHES, Weight, stroke
from dipline.plotting.tracks.transform import TrackTransform

# With more traces than these on screen they are drawn thin, and then as ticks: they would hide the rock, and take long.
_MOST_BOLD = 45
_MOST_PLAIN = 130
MOST_TRACES = 300
_TICK_PX = 12


class TraceStyle(NamedTuple):
    """`lane` counts from the track's left edge to where the ticks go when there is no room for traces."""

    colour: QColor
    dashes: tuple[int, ...] = ()
    lane: int = 0


REJECTED_TRACE = TraceStyle(colours.REJECTED, REJECTED_DASHES, lane=2)
REFERENCE_TRACE = TraceStyle(colours.REFERENCE, REFERENCE_DASHES, lane=3)
SELECTED_TRACE = TraceStyle(colours.SELECTED, lane=4)


class ClassRows(NamedTuple):
    name: str
    colour: QColor
    rows: Ints


def rows_by_class(well: WellSnapshot, rows: Ints) -> list[ClassRows]:
    """Some of the well's rows, split by class, in the project's order. Those of no known class go with the first."""
    numbers = class_numbers(well.rows.class_name[rows].tolist(), well.classes)
    groups = []
    for number in np.flatnonzero(np.bincount(numbers)).tolist():
        pick_class = well.classes[number]
        groups.append(ClassRows(pick_class.name, QColor(pick_class.colour), rows[numbers == number]))
    return groups


def class_numbers(names: Sequence[str], classes: Sequence[PickClass]) -> Ints:
    """The place of each name among the classes, or 0 if it has none."""
    places = {pick_class.name: place for place, pick_class in enumerate(classes)}
    return np.fromiter(map(places.get, names, repeat(0)), np.int64, len(names))


class TracePen:
    """Draws traces as heavily as suits their `count` in the track, so that the rock still shows between them."""

    def __init__(self, painter: QPainter, transform: TrackTransform, count: int, on_paper: bool = False) -> None:
        self._painter, self._transform, self._count, self._on_paper = painter, transform, count, on_paper
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, count <= _MOST_BOLD)

    def draw_by_class(self, well: WellSnapshot, rows: Ints) -> None:
        """Draw some of the well's rows in their classes' colours, with proposals dashed."""
        for group in rows_by_class(well, rows):
            proposed = well.rows.status[group.rows] == Status.PROPOSED
            self.draw(well.rows, well.traces, group.rows[proposed], TraceStyle(group.colour, PROPOSED_DASHES, lane=1))
            self.draw(well.rows, well.traces, group.rows[~proposed], TraceStyle(group.colour))

    def draw(self, picks: Picks, traces: Floats, rows: Ints, style: TraceStyle) -> None:
        """Draw some rows of a table of picks, whose traces are `traces`."""
        if not len(rows):
            return
        painter, transform = self._painter, self._transform
        if self._on_paper:
            spacing_px = transform.height_px / self._count
            width_px = min(max(spacing_px / 9, 0.6), 1.8)
            line = Qt.PenStyle.DashLine if style.dashes else Qt.PenStyle.SolidLine
            path = transform.path(traces[rows], picks.arcs[rows].tolist(), 48)
            painter.strokePath(path, QPen(style.colour, width_px, line))
        elif self._count > MOST_TRACES:
            draw_depth_ticks(painter, transform, traces[rows, 0], style.lane * (_TICK_PX + 1), _TICK_PX, style.colour)
        else:
            segments = 24 if self._weight == "faint" else 48
            path = transform.path(traces[rows], picks.arcs[rows].tolist(), segments)
            stroke(painter, path, style.colour, style.dashes, self._weight)

    @property
    def _weight(self) -> Weight:
        if self._count <= _MOST_BOLD:
            return "bold"
        return "plain" if self._count <= _MOST_PLAIN else "faint"


def draw_depth_ticks(
    painter: QPainter, transform: TrackTransform, depth_m: Floats, left_px: float, length_px: float, colour: QColor
) -> None:
    """Draw a short level line in each pair of pixel rows that holds any of the depths."""
    y_px = transform.ys_of(depth_m).astype(int)
    y_px = y_px[(y_px >= 0) & (y_px < transform.height_px)]
    pairs = np.flatnonzero(np.bincount(y_px // 2))
    painter.setPen(QPen(colour, 0))
    painter.drawLines([QLineF(left_px, y, left_px + length_px, y) for y in (2 * pairs).tolist()])
