"""Giving verdicts, moving through the queue, and marking depths as reviewed."""

from typing import Literal

from PySide6.QtWidgets import QCheckBox

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.session import pages
from dipline.session.review import Verdict
from dipline.ui.commands import by_exception
from dipline.ui.commands.wall_features import judge_feature, step_feature
from dipline.ui.dialogs.form import Form
from dipline.ui.view_model import WellViewModel
from dipline.ui.well_view import WellView
from dipline.ui.widgets import ask
from dipline.units import parse_length_m
from dipline.well.interval_edits import IntervalState

_SHORTEST_THINNING_M = 0.01


def judge(well_view: WellView, verdict: Verdict) -> None:
    """Judge the selection and go on."""
    view_model, session = well_view.view_model, well_view.session
    if well_view.reveal_selected_pick() or judge_feature(view_model, verdict):
        return
    count = len(session.selected)
    is_likely_miss = session.selected.tolist() == [session.revealed_id]
    view_model.review.judge(verdict, session.selection)
    if count > 1:
        view_model.say(f"{count:,} picks {verdict}ed.")
    elif is_likely_miss:
        by_exception.visit_likely_miss(view_model)
    elif count and view_model.review.order == "depth" and pages.is_next_page(session, view_model.viewport.top_m):
        by_exception.stay_on_page(view_model)
    elif view_model.review.to_next_proposal(view_model.viewport.top_m):
        view_model.centre_selection()
    else:
        view_model.say("Every proposal has a verdict. U visits likely misses; E marks the page as reviewed.")


def step(view_model: WellViewModel, by: Literal[1, -1]) -> None:
    """Select the next or previous pick in the queue."""
    if view_model.session.selected_feature is not None:
        step_feature(view_model, by)
        return
    from_m = view_model.viewport.top_m if by > 0 else view_model.viewport.bottom_m
    if view_model.review.step(by, view_model.drawn, from_m):
        view_model.centre_selection()
    else:
        view_model.say("That is the last pick." if by > 0 else "That is the first pick.")


def toggle_order(view_model: WellViewModel) -> None:
    review = view_model.review
    review.order = "depth" if review.order == "least certain" else "least certain"
    view_model.session.select()
    review.to_next_proposal(view_model.viewport.top_m)
    view_model.centre_selection()


def mark_interval(well_view: WellView, state: IntervalState) -> None:
    """Give the selected range, or the view, a state. Marking it reviewed asks about proposals with no verdict."""
    view_model = well_view.view_model
    review, span_m = view_model.review, view_model.working_span_m
    the_rest: Verdict = "reject"
    if state == "reviewed":
        review.check_not_blind(*span_m)
        if waiting := len(review.undecided_between(*span_m)):
            question = f"From {view_model.span_text(*span_m)}, proposals still without a verdict: {waiting:,}."
            answer = ask(well_view, question, "Reject them", "Accept them", risky=True)
            if answer is None:
                return
            the_rest = "reject" if answer == "Reject them" else "accept"
    poor_m = intervals.intersect(view_model.session.placed.poor_m, intervals.union(span_m))
    keep_poor = state == "reviewed" and len(poor_m) > 0
    review.mark_interval(*span_m, state, the_rest, keep_poor)
    view_model.session.select()
    features = by_exception.features_left_text(view_model.session, *span_m) if state == "reviewed" else ""
    kept = ", apart from poor image, which Shift+R clears" if keep_poor else ""
    view_model.say(f"{view_model.span_text(*span_m)} marked as {state}{kept}. {features}".strip())


def thin_bedding(well_view: WellView) -> None:
    view_model, geometry = well_view.view_model, well_view.session.geometry
    span_m = well_view.session.selected_span_m or (geometry.top_m, geometry.bottom_m)
    form = Form(
        well_view,
        "Thin out bedding",
        f"From {view_model.span_text(*span_m)}, keep the bed nearest the mean dip in each length. The others count "
        "neither for nor against the model. The table lists them as thinned, and A brings one back.",
    )
    field = form.text_field("One bed per", "1 ft" if geometry.depth_unit == "ft" else "0.25 m")
    spare = QCheckBox("Keep every bed that I drew or corrected")
    spare.setChecked(True)
    form.rows.addRow("", spare)

    def length_m() -> float:
        if (value_m := parse_length_m(field.text())) < _SHORTEST_THINNING_M:
            raise DiplineError("The length must be at least 1 cm.")
        return value_m

    if (every_m := form.run("Thin out", length_m)) is not None:
        count = view_model.review.thin(*span_m, every_m, spare_own=spare.isChecked())
        view_model.say(f"{count:,} beds thinned out.")
        well_view.session.select()
