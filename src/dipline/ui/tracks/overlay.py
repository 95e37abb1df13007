"""What the window's switches, selection and live score put over the image."""

import numpy as np
from PySide6.QtGui import QPainter

from dipline.evaluation.comparison import Comparison
from dipline.evaluation.live import Outcome
from dipline.picks import Status
from dipline.picks.placing import traces_of
from dipline.plotting.colours import OUTCOME_COLOURS
from dipline.plotting.tracks.outcomes import draw_outcome_signs
from dipline.plotting.tracks.picks import REFERENCE_TRACE, REJECTED_TRACE, SELECTED_TRACE, TracePen
from dipline.plotting.tracks.transform import TrackTransform
from dipline.ui.view_model import WellViewModel


def draw_picks(painter: QPainter, view_model: WellViewModel, transform: TrackTransform, only_by_hand: bool) -> None:
    """Draw the reference, then the rejected, standing and selected picks. `only_by_hand` is for blind intervals."""
    session = view_model.session
    wanted = session.rows.unaided & session.standing if only_by_hand else view_model.drawn
    rows = np.flatnonzero(wanted & transform.shows(session.traces))
    reference_rows = np.empty(0, np.intp)
    if view_model.display.reference and not only_by_hand:
        reference_rows = np.flatnonzero(transform.shows(session.reference_traces))
    pen = TracePen(painter, transform, len(rows) + len(reference_rows))
    pen.draw(session.reference_rows, session.reference_traces, reference_rows, REFERENCE_TRACE)
    if view_model.display.rejected and not only_by_hand:
        _draw_abandoned_predictions(pen, view_model, transform)
    rejected = session.rows.status[rows] == Status.REJECTED
    pen.draw(session.rows, session.traces, rows[rejected], REJECTED_TRACE)
    pen.draw_by_class(view_model.snapshot(), rows[~rejected])
    if len(session.selected) > 1:
        pen.draw(session.rows, session.traces, rows[session.selected_rows[rows]], SELECTED_TRACE)


def draw_outcomes(painter: QPainter, view_model: WellViewModel, transform: TrackTransform) -> None:
    """Draw the live score's hits, false picks and misses in the margin."""
    if (live := view_model.score.live) is not None:
        depths_m = {outcome: live.planes_of(outcome).depth_m for outcome in OUTCOME_COLOURS}
        draw_outcome_signs(painter, transform, depths_m)


def _draw_abandoned_predictions(pen: TracePen, view_model: WellViewModel, transform: TrackTransform) -> None:
    """Draw as rejected each prediction whose pick was dragged out of tolerance, since the score counts it as false."""
    live, session = view_model.score.live, view_model.session
    if live is None or live.scored.comparison is Comparison.ME_REFERENCE:
        return
    false_ids = live.planes_of(Outcome.FALSE).id
    edited_ids = session.rows.id[session.rows.status == Status.EDITED]
    moved_ids = false_ids[np.isin(false_ids, edited_ids)]
    if len(moved_ids):
        current = session.proposals.current
        predictions = session.on_image(current.where(np.isin(current.id, moved_ids)))
        traces = traces_of(predictions)
        pen.draw(predictions, traces, np.flatnonzero(transform.shows(traces)), REJECTED_TRACE)
