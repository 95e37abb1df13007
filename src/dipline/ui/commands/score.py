"""Blind intervals, disagreements and the signed tolerance."""

import numpy as np

from dipline.errors import DiplineError
from dipline.evaluation.comparison import Comparison
from dipline.evaluation.live import Outcome
from dipline.files import check_writable, replacing
from dipline.geometry import intervals
from dipline.picks.placing import traces_of
from dipline.scoring import Agreement, why_unmatched
from dipline.session import blind
from dipline.ui.commands.files import inputs_of
from dipline.ui.details import DetailsWindow
from dipline.ui.dialogs.signing import SigningDialog
from dipline.ui.well_view import WellView
from dipline.ui.widgets import ask, choose_file, choose_output, file_filter

_AGREEMENT_FILES = file_filter("Agreements", [".toml"])


def reserve_blind(well_view: WellView) -> None:
    if well_view.model_run.running:
        raise DiplineError("Stop the model before reserving a blind interval.")
    blind.reserve(
        well_view.session,
        intervals.intersect(intervals.union(well_view.view_model.working_span_m), well_view.session.geometry.logged_m),
    )
    well_view.session.select()


def finish_blind(well_view: WellView) -> None:
    """Finish the blind interval in view or, if there is none, go to the next one."""
    view_model, session = well_view.view_model, well_view.session
    # Only the middle half of the screen counts, so that the next interval is not finished for peeping in at the edge.
    centre_m, quarter_m = view_model.viewport.centre_m, view_model.viewport.length_m / 4
    span_m = blind.unfinished_at(session, centre_m - quarter_m, centre_m + quarter_m)
    if span_m is None:
        if not len(hidden_m := session.placed.hidden_m):
            raise DiplineError("There is no unfinished blind interval.")
        below = hidden_m[hidden_m[:, 0] > view_model.viewport.top_m]
        top_m, bottom_m = (below if len(below) else hidden_m)[0].tolist()
        view_model.viewport.centre_on(min((top_m + bottom_m) / 2, top_m + 1.6 * quarter_m))
        return
    count = int((session.rows_between(*span_m) & session.rows.interpreted).sum())
    question = (
        f"Finish the blind interval from {view_model.span_text(*span_m)}? Your picks there ({count}) are fixed for the "
        "blind score, and the proposals are shown. This cannot be undone."
    )
    if ask(well_view, question, "Finish and reveal", risky=not count):
        blind.finish(session, span_m)
        view_model.score.compare(Comparison.BLIND)


def next_disagreement(well_view: WellView, by: int = 1) -> None:
    view_model, session, live = well_view.view_model, well_view.session, well_view.view_model.score.live
    if live is None or live.pairs is None or not view_model.score.settled:
        return
    stops = sorted(
        (depth_m, outcome, pick_id)
        for outcome in (Outcome.FALSE, Outcome.MISS)
        for depth_m, pick_id in zip(
            *(getattr(live.planes_of(outcome), name).tolist() for name in ("depth_m", "id")), strict=True
        )
    )[::by]
    if not stops:
        view_model.say("There are no disagreements.")
        return
    last = well_view.disagreement
    if not view_model.viewport.gliding and not view_model.viewport.top_m <= last[0] <= view_model.viewport.bottom_m:
        last = (view_model.viewport.top_m if by > 0 else view_model.viewport.bottom_m, 0, 0)
    stop = well_view.disagreement = next((stop for stop in stops if (stop > last if by > 0 else stop < last)), stops[0])
    depth_m, outcome, pick_id = stop
    missed = outcome is Outcome.MISS
    side, others = (live.scored.truth, live.candidates) if missed else (live.candidates, live.scored.truth)
    row = int(np.flatnonzero(side.planes.id == pick_id)[0])
    reason = why_unmatched(side.planes, row, others.planes, live.pairs[0 if missed else 1], live.tolerance)
    theirs = missed and live.scored.comparison in (Comparison.ME_REFERENCE, Comparison.MODEL_REFERENCE)
    session.select(
        []
        if theirs
        else [pick_id]
        if pick_id in session.rows.id
        else session.proposals.reviewers_of(np.array([pick_id]))[:1]
    )
    trace = traces_of(session.on_image(side.picks[[row]]))[0]
    if np.isfinite(trace).all() and (
        session.current_row is None or not np.allclose(trace, session.traces[session.current_row], 0, 1e-6)
    ):
        view_model.spotlight = trace
    view_model.viewport.centre_on(depth_m)
    place = f"{stops[::by].index(stop) + 1} of {len(stops)}"
    view_model.say(f"{'Miss' if missed else 'False pick'} at {view_model.depth_text(depth_m)}: {reason}. ({place})")


def sign(well_view: WellView) -> None:
    session, score = well_view.session, well_view.view_model.score
    dialog = SigningDialog(well_view, well_view.view_model)
    # The tolerance is to be chosen on the rock, so the scores behind the dialog are covered.
    covered = [view for view in (well_view.score_panel, *well_view.findChildren(DetailsWindow)) if view.isVisible()]
    for view in covered:
        view.hide()
    try:
        agreement = dialog.run("Amend" if session.agreement else "Sign", dialog.agreement)
    finally:
        for view in covered:
            view.show()
    if agreement is not None:
        score.exploring = False
        session.agree(agreement)


def export_agreement(well_view: WellView) -> None:
    if (agreement := well_view.session.agreement) is None:
        raise DiplineError("No tolerance is signed yet.")
    suggestion = well_view.session.document.path.with_suffix(".agreement.toml")
    if path := choose_output(well_view, "Export the agreement", suggestion, _AGREEMENT_FILES):
        check_writable(path, inputs_of(well_view))
        with replacing(path) as scratch:
            scratch.write_text(agreement.to_text(), encoding="utf-8")
        well_view.view_model.say(f"The agreement was written to {path}.")


def adopt_agreement(well_view: WellView) -> None:
    if path := choose_file(well_view, "Use a signed agreement", _AGREEMENT_FILES):
        agreement = Agreement.from_file(path)
        if ask(
            well_view, "\n".join([*agreement.describe(), "", "Put it in force here? Undo cannot remove it."]), "Use it"
        ):
            well_view.view_model.score.exploring = False
            well_view.session.agree(agreement)
