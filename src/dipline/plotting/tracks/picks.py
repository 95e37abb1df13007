"""Picks and wall features over an image."""

import math
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QImage, QPainter

from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.intervals import SLIVER_M
from dipline.picks import Picks, Status
from dipline.picks.classes import PickClass
from dipline.plotting import colours
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.class_marks import PrintedLine, casing_pen
from dipline.plotting.tracks.strokes import PROPOSED_DASHES, REJECTED_DASHES, Weight, stroke
from dipline.plotting.tracks.transform import TrackTransform

# With more traces than these on screen they are drawn thin, and then as ticks: they would hide the rock, and take long.
_MOST_BOLD = 45
_MOST_PLAIN = 130
MOST_TRACES = 300
_TICK_PX = 12
_MOST_SEGMENTS = 48


class TraceStyle(NamedTuple):
    """`lane` counts from the track's left edge to where the ticks go when there is no room for traces."""

    colour: QColor
    dashes: tuple[int, ...] = ()
    lane: int = 0


REJECTED_TRACE = TraceStyle(colours.REJECTED, REJECTED_DASHES, lane=2)
# Unbroken, so that a proposal on the same feature shows as dashes along it.
REFERENCE_TRACE = TraceStyle(colours.REFERENCE, lane=3)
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


class TraceGroup(NamedTuple):
    """Traces that are drawn alike, and the arcs in which each is seen."""

    traces: Floats
    arcs: list[Arcs]
    style: TraceStyle

    @classmethod
    def of(cls, picks: Picks, traces: Floats, rows: Ints, style: TraceStyle) -> "TraceGroup":
        """Some rows of a table of picks, whose traces are `traces`."""
        return cls(traces.take(rows, 0), picks.arcs[rows].tolist(), style)


def rows_in_view(well: WellSnapshot, transform: TrackTransform) -> Ints:
    """The well's rows whose traces reach into a track's depths."""
    reach_m = well.greatest_amplitude_m + SLIVER_M
    first, stop = well.rows.depth_m.searchsorted((transform.top_m - reach_m, transform.bottom_m + reach_m))
    return first + np.flatnonzero(transform.shows(well.traces[first:stop]))


def groups_by_class(well: WellSnapshot, rows: Ints) -> list[TraceGroup]:
    """Some of the well's rows in their classes' colours, with proposals dashed."""
    groups = []
    for _, colour, of_class in rows_by_class(well, rows):
        proposed = well.rows.status[of_class] == Status.PROPOSED.value
        for chosen, style in ((proposed, TraceStyle(colour, PROPOSED_DASHES, lane=1)), (~proposed, TraceStyle(colour))):
            if chosen.any():
                groups.append(TraceGroup.of(well.rows, well.traces, of_class[chosen], style))
    return groups


def draw_traces(painter: QPainter, transform: TrackTransform, groups: Sequence[TraceGroup], columns: int = 1) -> None:
    """Draw traces on a screen, as heavily as suits their number, so that the rock still shows between them.

    `columns` is how many the log is wrapped into. A narrow column looks crowded sooner.
    """
    count = sum(len(group.traces) for group in groups if group.style is not SELECTED_TRACE)
    own_count = count - sum(len(group.traces) for group in groups if group.style is REFERENCE_TRACE)
    crowding = count * (columns + 1) / 2
    weight: Weight = "bold" if crowding <= _MOST_BOLD else "plain" if crowding <= _MOST_PLAIN else "faint"
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, weight == "bold")
    for traces, seen, style in groups:
        if not len(traces):
            continue
        # A reference gives way first: it must not turn the picks that are under review into ticks.
        if (count if style is REFERENCE_TRACE else own_count) > MOST_TRACES:
            draw_depth_ticks(painter, transform, traces[:, 0], style.lane * (_TICK_PX + 1), _TICK_PX, style.colour)
            continue
        segments = _MOST_SEGMENTS if any(seen) else _enough_segments(traces, transform)
        stroke(painter, transform.path(traces, seen, segments), style.colour, style.dashes, weight)


def print_traces(painter: QPainter, well: WellSnapshot, transform: TrackTransform, rows: Ints) -> None:
    """Draw some of the well's rows on paper, each class in its own line. The closer they lie the finer they are."""
    if not len(rows):
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    width_px = min(max(transform.height_px / len(rows) / 14, 0.6), 1.8)
    paths = []
    for _, line, alike in printed_lines(well, rows):
        paths.append((transform.path(well.traces[alike], well.rows.arcs[alike].tolist(), _MOST_SEGMENTS), line))
    # All the casings first, so that none cuts a line that it crosses.
    for path, _ in paths:
        painter.strokePath(path, casing_pen(width_px))
    for path, line in paths:
        painter.strokePath(path, line.pen(width_px))


def printed_lines(well: WellSnapshot, rows: Ints) -> list[tuple[str, PrintedLine, Ints]]:
    """Some of the well's rows, split by the line that they have on paper, with its name in a legend."""
    numbers = {pick_class.name: number for number, pick_class in enumerate(well.classes)}
    lines = []
    for name, colour, of_class in rows_by_class(well, rows):
        is_proposed = well.rows.status[of_class] == Status.PROPOSED.value
        for proposed in np.unique(is_proposed).tolist():
            line = PrintedLine.of(numbers[name], colour, proposed)
            lines.append((f"{name}, proposed" if proposed else name, line, of_class[is_proposed == proposed]))
    return lines


def _enough_segments(traces: Floats, transform: TrackTransform) -> int:
    """How many straight segments keep within a quarter of a pixel of these traces, up to `_MOST_SEGMENTS`."""
    # A chord of a turn's nth part falls short of a crest by the amplitude times (pi / n)² / 2.
    amplitude_px = np.hypot(traces[:, 1], traces[:, 2]).max() / transform.m_per_px
    needed = math.pi * math.sqrt(2 * amplitude_px)
    return next((count for count in (8, 12, 16, 24, 32) if count >= needed), _MOST_SEGMENTS)


def draw_depth_ticks(
    painter: QPainter, transform: TrackTransform, depth_m: Floats, left_px: float, length_px: int, colour: QColor
) -> None:
    """Draw a short level line in each pair of pixel rows that holds any of the depths."""
    height_px = math.ceil(transform.height_px)
    y_px = transform.ys_of(depth_m).astype(int)
    shades = np.zeros(height_px, np.uint32)
    shades[y_px[(y_px >= 0) & (y_px < height_px)] // 2 * 2] = colour.rgba()
    pixels = shades.repeat(length_px)
    ticks = QImage(pixels.data, length_px, height_px, QImage.Format.Format_ARGB32_Premultiplied)
    painter.drawImage(QPointF(left_px, 0), ticks)
