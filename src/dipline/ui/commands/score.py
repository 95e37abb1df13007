"""Blind intervals, disagreements and the signed tolerance."""

from typing import Literal

from dipline.errors import DiplineError
from dipline.evaluation.comparison import Comparison
from dipline.evaluation.live import Outcome
from dipline.files import check_writable, replacing
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.scoring import Agreement
from dipline.session import blind, disagreements
from dipline.session.disagreements import DisagreementPlace
from dipline.ui.commands.files import inputs_of
from dipline.ui.details import DetailsWindow
from dipline.ui.dialogs.signing import SigningDialog
from dipline.ui.view_model import WellViewModel
from dipline.ui.viewport import Viewport
from dipline.ui.well_view import WellView
from dipline.ui.widgets import ask, choose_file, choose_output, file_filter

_AGREEMENT_FILES = file_filter("Agreements", [".toml"])


def reserve_blind(well_view: WellView) -> None:
    if well_view.model_run.running:
        raise DiplineError("Stop the model before reserving a blind interval.")
    session = well_view.session
    span_m = intervals.union(well_view.view_model.working_span_m)
    blind.reserve(session, intervals.intersect(span_m, session.geometry.logged_m))
    session.select()


def finish_blind(well_view: WellView) -> None:
    """Finish the blind interval in view or, if there is none, go to the next one."""
    view_model, session = well_view.view_model, well_view.session
    viewport = view_model.viewport
    # Only the middle half of the screen counts, so that the next interval is not finished for peeping in at the edge.
    quarter_m = viewport.length_m / 4
    span_m = blind.unfinished_at(session, viewport.centre_m - quarter_m, viewport.centre_m + quarter_m)
    if span_m is None:
        _go_to_next_blind(viewport, session.placed.hidden_m)
        return
    count = int((session.rows_between(*span_m) & session.rows.interpreted).sum())
    question = (
        f"Finish the blind interval from {view_model.span_text(*span_m)}? Your picks there ({count}) are fixed for the "
        "blind score, and the proposals are shown. This cannot be undone."
    )
    if ask(well_view, question, "Finish and reveal", risky=not count):
        blind.finish(session, span_m)
        view_model.score.compare(Comparison.BLIND)


def _go_to_next_blind(viewport: Viewport, hidden_m: Floats) -> None:
    """Centre the next unfinished interval or, if it is long, show it from its top."""
    if not len(hidden_m):
        raise DiplineError("There is no unfinished blind interval.")
    below_m = hidden_m[hidden_m[:, 0] > viewport.top_m]
    next_m = below_m[0] if len(below_m) else hidden_m[0]
    top_m, bottom_m = next_m.tolist()
    viewport.centre_on(min((top_m + bottom_m) / 2, top_m + 0.4 * viewport.length_m))


def next_disagreement(view_model: WellViewModel, by: Literal[1, -1] = 1) -> None:
    """Go to the next or previous false pick or miss, and say why it is one."""
    live, viewport = view_model.score.live, view_model.viewport
    if live is None or live.pairs is None or not view_model.score.settled:
        return
    places = disagreements.disagreements_by_depth(live)
    if not places:
        view_model.say("There are no disagreements.")
        return
    last = view_model.last_disagreement
    scrolled_away = not viewport.gliding and not viewport.top_m <= last.depth_m <= viewport.bottom_m
    if scrolled_away:
        last = DisagreementPlace(viewport.top_m if by > 0 else viewport.bottom_m)
    place = disagreements.next_place(places, last, by)
    view_model.last_disagreement = place
    view_model.spotlight = disagreements.select_disagreement(view_model.session, live, place)
    viewport.centre_on(place.depth_m)
    kind = "Miss" if place.outcome is Outcome.MISS else "False pick"
    reason = disagreements.why_it_disagrees(live, place)
    position = f"{places.index(place) + 1} of {len(places)}"
    view_model.say(f"{kind} at {view_model.depth_text(place.depth_m)}: {reason}. ({position})")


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
    suggestion = well_view.view_model.project_path.with_suffix(".agreement.toml")
    if path := choose_output(well_view, "Export the agreement", suggestion, _AGREEMENT_FILES):
        check_writable(path, inputs_of(well_view))
        with replacing(path) as scratch:
            scratch.write_text(agreement.to_text(), encoding="utf-8")
        well_view.view_model.say(f"The agreement was written to {path}.")


def adopt_agreement(well_view: WellView) -> None:
    if path := choose_file(well_view, "Use a signed agreement", _AGREEMENT_FILES):
        agreement = Agreement.from_file(path)
        question = "\n".join([*agreement.describe(), "", "Put it in force here? Undo cannot remove it."])
        if ask(well_view, question, "Use it"):
            well_view.view_model.score.exploring = False
            well_view.session.agree(agreement)
