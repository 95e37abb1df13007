"""What is drawn over the image: picks, the reference, marks, intervals, and how each pick scored."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from dipline.evaluation.comparison import Comparison
from dipline.evaluation.live import Outcome
from dipline.geometry.arrays import Floats, Ints
from dipline.picks import Picks, Status
from dipline.picks.placing import traces_of
from dipline.plotting import colours
from dipline.plotting.tracks.strokes import (
    PROPOSED_DASHES,
    REFERENCE_DASHES,
    REJECTED_DASHES,
    Weight,
    stroke,
)
from dipline.plotting.tracks.transform import TrackTransform
from dipline.ui.view_model import WellViewModel

GUTTER_PX = 18

# With more traces than these in view they are drawn thin, and then as ticks: they would hide the rock, and take long.
_MOST_BOLD = 45
_MOST_PLAIN = 130
_MOST_TRACES = 300
_TICK_PX = 12
_MOST_SIGNS = 120


def draw_picks(painter: QPainter, view_model: WellViewModel, wall: TrackTransform, only_by_hand: bool) -> None:
    session = view_model.session
    wanted = session.rows.status == Status.MANUAL if only_by_hand else view_model.drawn
    rows = drawn = np.flatnonzero(wanted & wall.shows(session.traces))
    with_reference = view_model.display.reference and not only_by_hand
    theirs = np.flatnonzero(wall.shows(session.reference_traces)) if with_reference else rows[:0]
    lines = _Lines(painter, wall, len(rows) + len(theirs))
    lines.draw(session.reference_rows, session.reference_traces, theirs, colours.REFERENCE, REFERENCE_DASHES, lane=3)
    if not only_by_hand:
        _draw_abandoned_predictions(lines, view_model)
    status = session.rows.status[rows]
    rejected = rows[status == Status.REJECTED]
    lines.draw(session.rows, session.traces, rejected, colours.REJECTED, REJECTED_DASHES, lane=2)
    rows, status = rows[status != Status.REJECTED], status[status != Status.REJECTED]
    class_names = session.rows.class_name[rows]
    in_use = set(class_names)
    for pick_class in session.classes:
        if pick_class.name in in_use:
            own, colour = class_names == pick_class.name, QColor(pick_class.colour)
            proposed = status == Status.PROPOSED
            lines.draw(session.rows, session.traces, rows[own & proposed], colour, PROPOSED_DASHES, lane=1)
            lines.draw(session.rows, session.traces, rows[own & ~proposed], colour, (), lane=0)
    if len(session.selected) > 1:
        lines.draw(session.rows, session.traces, drawn[session.selected_rows[drawn]], colours.SELECTED, (), lane=4)


class _Lines:
    def __init__(self, painter: QPainter, wall: TrackTransform, count: int) -> None:
        self.painter, self.wall, self.count = painter, wall, count
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, count <= _MOST_BOLD)

    def draw(
        self,
        picks: Picks,
        traces: Floats,
        rows: Ints,
        colour: QColor,
        dashes: tuple[int, ...],
        lane: int,
    ) -> None:
        """`lane` says where the ticks go when there is no room for traces."""
        if not len(rows):
            return
        if self.count > _MOST_TRACES:
            left_px = lane * (_TICK_PX + 1)
            self.painter.setPen(QPen(colour, 0))
            self.painter.drawLines(_ticks(self.wall, traces[rows, 0], left_px, left_px + _TICK_PX))
            return
        weight: Weight = "bold" if self.count <= _MOST_BOLD else "plain" if self.count <= _MOST_PLAIN else "faint"
        path = self.wall.path(traces[rows], picks.arcs[rows].tolist(), 24 if weight == "faint" else 48)
        stroke(self.painter, path, colour, dashes, weight)


def _draw_abandoned_predictions(lines: _Lines, view_model: WellViewModel) -> None:
    """A pick dragged out of tolerance leaves a false pick where the model had it."""
    live, session = view_model.score.live, view_model.session
    if live is None or live.scored.comparison is Comparison.ME_REFERENCE or not view_model.display.rejected:
        return
    false = live.planes_of(Outcome.FALSE).id
    moved = false[np.isin(false, session.rows.id[session.rows.status == Status.EDITED])]
    if len(moved):
        current = session.proposals.current
        predictions = session.on_image(current.where(np.isin(current.id, moved)))
        traces = traces_of(predictions)
        rows = np.flatnonzero(lines.wall.shows(traces))
        lines.draw(predictions, traces, rows, colours.REJECTED, REJECTED_DASHES, lane=2)


def _ticks(wall: TrackTransform, depth_m: Floats, left_px: float, right_px: float) -> list[QLineF]:
    """One line for each run of screen rows that hold any of the depths."""
    y_px = ((depth_m - wall.top_m) / wall.m_per_px).astype(int)
    rows = np.flatnonzero(np.bincount(y_px[(y_px >= 0) & (y_px < wall.height_px)] // 2)) * 2
    return [QLineF(left_px, y, right_px, y) for y in rows.tolist()]


def draw_outcomes(painter: QPainter, view_model: WellViewModel, wall: TrackTransform) -> None:
    """In the margin: a dot for a hit, a cross for a false pick and a triangle for a miss."""
    if (live := view_model.score.live) is None:
        return
    bottom_m = wall.top_m + wall.height_px * wall.m_per_px
    depths_m = {outcome: live.planes_of(outcome).depth_m for outcome in colours.OUTCOME_COLOURS}
    depths_m = {outcome: own[(own >= wall.top_m) & (own <= bottom_m)] for outcome, own in depths_m.items()}
    crowded = sum(map(len, depths_m.values())) > _MOST_SIGNS
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not crowded)
    for lane, (outcome, own_m) in enumerate(depths_m.items()):
        colour = colours.OUTCOME_COLOURS[outcome]
        if crowded:
            left_px = wall.width_px + 1 + lane * (GUTTER_PX // 3)
            painter.setPen(QPen(colour, 0))
            painter.drawLines(_ticks(wall, own_m, left_px, left_px + GUTTER_PX // 3 - 2))
            continue
        painter.setPen(Qt.PenStyle.NoPen if outcome is Outcome.HIT else QPen(colour, 2))
        painter.setBrush(colour if outcome is Outcome.HIT else Qt.BrushStyle.NoBrush)
        for depth_m in own_m.tolist():
            _draw_sign(painter, outcome, wall.width_px + GUTTER_PX / 2, wall.y_of(depth_m))


def _draw_sign(painter: QPainter, outcome: Outcome, x: float, y: float) -> None:
    if outcome is Outcome.HIT:
        painter.drawEllipse(QPointF(x, y), 4, 4)
    elif outcome is Outcome.FALSE:
        painter.drawLines([QLineF(x - 4, y - 4, x + 4, y + 4), QLineF(x - 4, y + 4, x + 4, y - 4)])
    else:
        painter.drawPolygon(QPolygonF([QPointF(x, y - 5), QPointF(x + 5, y + 4), QPointF(x - 5, y + 4)]))


def draw_marks(painter: QPainter, view_model: WellViewModel, wall: TrackTransform) -> None:
    """A breakout is a solid box and an induced fracture a dashed one."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    bottom_m = wall.top_m + wall.height_px * wall.m_per_px
    for mark in view_model.session.wall_features:
        if mark.bottom_m > wall.top_m and mark.top_m < bottom_m:
            colour = colours.SELECTED if mark == view_model.session.selected_feature else colours.MARK
            style = Qt.PenStyle.SolidLine if mark.kind == "breakout" else Qt.PenStyle.DashLine
            painter.setPen(QPen(colour, 2, style))
            painter.drawRects(wall.boxes(mark))
