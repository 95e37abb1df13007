"""What the window's switches, selection and live score put over the image."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QRegion

from dipline.evaluation.comparison import Comparison
from dipline.evaluation.live import Outcome
from dipline.geometry.arrays import Ints
from dipline.picks import Status
from dipline.picks.placing import traces_of
from dipline.plotting.colours import OUTCOME_COLOURS
from dipline.plotting.tracks.apertures import draw_bands
from dipline.plotting.tracks.outcomes import draw_outcome_signs
from dipline.plotting.tracks.picks import (
    REFERENCE_TRACE,
    REJECTED_TRACE,
    SELECTED_TRACE,
    TraceGroup,
    draw_traces,
    groups_by_class,
    rows_in_view,
)
from dipline.plotting.tracks.transform import TrackTransform
from dipline.session.session import Session
from dipline.ui.view_model import WellViewModel


class TraceLayer:
    """The traces over one column's image.

    While a wrapped log is still it keeps their picture, since an edit or the mouse leaves most columns as they were.
    """

    def __init__(self, view_model: WellViewModel, only_by_hand: bool) -> None:
        """`only_by_hand` is for blind intervals."""
        self._view_model, self._only_by_hand = view_model, only_by_hand
        self._last_transform: TrackTransform | None = None
        self._picture = QImage()
        self._picture_key: object = None

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        _draw_bands(painter, self._view_model, transform, self._only_by_hand)
        groups = _trace_groups(self._view_model, transform, self._only_by_hand)
        columns, pixel_ratio = self._view_model.viewport.columns, painter.device().devicePixelRatioF()
        scrolled, self._last_transform = transform != self._last_transform, transform
        if columns == 1 or scrolled or painter.paintEngine().type() != QPaintEngine.Type.Raster:
            draw_traces(painter, transform, groups, columns)
            return
        key = transform, pixel_ratio, columns, [(group.traces.tobytes(), group.arcs, group.style) for group in groups]
        if key != self._picture_key:
            size = (transform.rect.size() * pixel_ratio).toSize()
            self._picture, self._picture_key = QImage(size, QImage.Format.Format_ARGB32_Premultiplied), key
            self._picture.setDevicePixelRatio(pixel_ratio)
            self._picture.fill(0)
            with QPainter(self._picture) as on_picture:
                draw_traces(on_picture, transform, groups, columns)
        painter.drawImage(0, 0, self._picture)


def blind_region(session: Session, transform: TrackTransform) -> QRegion:
    """The part of a track in which the model's traces are hidden."""
    region = QRegion()
    for top_m, bottom_m in session.placed.hidden_m.tolist():
        region += transform.band(top_m, bottom_m).toRect()
    return region


@contextmanager
def kept_out_of_blind(
    painter: QPainter, session: Session, transform: TrackTransform, is_models: bool
) -> Iterator[None]:
    """Meanwhile nothing is painted in a blind interval, if what is painted follows a plane of the model's."""
    painter.save()
    if is_models and len(session.placed.hidden_m):
        outside = QRegion(transform.rect.toRect()) - blind_region(session, transform)
        painter.setClipRegion(outside & painter.clipRegion() if painter.hasClipping() else outside)
    try:
        yield
    finally:
        painter.restore()


def draw_outcomes(painter: QPainter, view_model: WellViewModel, transform: TrackTransform) -> None:
    """Draw the live score's hits, false picks and misses in the margin."""
    if (live := view_model.score.live) is not None:
        draw_outcome_signs(painter, transform, {outcome: live.depths_of(outcome) for outcome in OUTCOME_COLOURS})


def _draw_bands(painter: QPainter, view_model: WellViewModel, transform: TrackTransform, only_by_hand: bool) -> None:
    session, well = view_model.session, view_model.snapshot()
    rows = rows_in_view(well, transform)
    wanted = session.rows.unaided if only_by_hand else view_model.drawn
    draw_bands(painter, well, transform, rows[wanted[rows] & session.standing[rows]])


def _trace_groups(view_model: WellViewModel, transform: TrackTransform, only_by_hand: bool) -> list[TraceGroup]:
    """From the bottom up: the reference, then the rejected, standing and selected picks.

    A single selected pick is left out. It is drawn between rails instead, so that its feature can be seen.
    """
    session, well = view_model.session, view_model.snapshot()
    wanted = session.rows.unaided & session.standing if only_by_hand else view_model.drawn
    rows = rows_in_view(well, transform)
    rows = rows[wanted[rows]]
    if len(session.selected) == 1:
        rows = rows[session.rows.id[rows] != session.selected[0]]
    groups = []
    if view_model.display.reference and not only_by_hand and len(session.reference_rows):
        reference_rows = np.flatnonzero(transform.shows(session.reference_traces))
        groups.append(TraceGroup.of(session.reference_rows, session.reference_traces, reference_rows, REFERENCE_TRACE))
    if view_model.display.rejected and not only_by_hand:
        groups += _abandoned_predictions(view_model, transform)
    rejected = session.rows.status[rows] == Status.REJECTED.value
    groups.append(TraceGroup.of(session.rows, session.traces, rows[rejected], REJECTED_TRACE))
    groups += groups_by_class(well, rows[~rejected])
    if len(session.selected) > 1:
        groups.append(TraceGroup.of(session.rows, session.traces, rows[session.selected_rows[rows]], SELECTED_TRACE))
    return groups


def _abandoned_predictions(view_model: WellViewModel, transform: TrackTransform) -> list[TraceGroup]:
    """Each prediction whose pick was dragged out of tolerance. It is drawn as rejected, since it counts as false."""
    moved_ids, session = _moved_ids(view_model), view_model.session
    if not len(moved_ids):
        return []
    every = session.proposals.all_predictions
    predictions = session.on_image(every[every.id.searchsorted(moved_ids)])
    traces = traces_of(predictions)
    return [TraceGroup.of(predictions, traces, np.flatnonzero(transform.shows(traces)), REJECTED_TRACE)]


def _moved_ids(view_model: WellViewModel) -> Ints:
    """The ids of the false predictions that have been edited."""
    score, rows = view_model.score, view_model.session.rows
    # A score that is still being worked out may be of predictions that have since gone.
    if score.live is None or not score.settled or score.live.scored.comparison is Comparison.ME_REFERENCE:
        return rows.id[:0]
    edited_ids = rows.id[rows.status == Status.EDITED.value]
    if not len(edited_ids):
        return edited_ids
    false_ids = score.live.ids_of(Outcome.FALSE)
    return false_ids[np.isin(false_ids, edited_ids)]
