"""Reviewing by exception: a page or a trend at once, and then the likely misses."""

import numpy as np

from dipline.geometry import intervals
from dipline.picks import Picks
from dipline.plotting.tracks.picks import MOST_TRACES
from dipline.session import pages
from dipline.session.session import Session
from dipline.ui.view_model import WellViewModel
from dipline.ui.viewport import Viewport
from dipline.ui.well_view import WellView
from dipline.wording import counted

# The foot of a page comes again at the head of the next, so that every trace is seen whole on one or across both.
_OVERLAP_SHARE = 0.15
# A page that has been on screen for less than this was not looked at: the key has bounced, or was pressed twice.
LEAST_LOOK_S = 0.15
_COARSEST_SCALE = 100
_MOST_ROWS_PER_PX = 2


def accept_in_view(well_view: WellView) -> None:
    """Accept the proposals on screen. Just after a page key, that is the page that it leads to."""
    view_model, viewport = well_view.view_model, well_view.view_model.viewport
    viewport.land()
    well_view.tracks.repaint()
    waiting = pages.waiting_between(view_model.session, viewport.top_m, viewport.bottom_m)
    view_model.review.judge("accept", waiting, in_bulk=True)
    view_model.say(f"{counted(len(waiting), 'proposal')} accepted.")


def accept_page(well_view: WellView) -> None:
    """Accept the proposals on the page, mark it reviewed, and go to the next depths that are still to do."""
    view_model, session, viewport = well_view.view_model, well_view.session, well_view.view_model.viewport
    if reason := _why_not_seen(well_view):
        view_model.say(f"Nothing was accepted. {reason}")
        return
    end_m = page_end_m(viewport)
    waiting = pages.waiting_between(session, viewport.top_m, end_m)
    if _show_partial_off_screen(view_model, waiting):
        view_model.say("Nothing was accepted. This partial trace was off screen: A accepts it, X rejects it.")
        return
    against = _count_against_suggestions(well_view, waiting)
    accepted = f"{counted(pages.accept_page(session, viewport.top_m, end_m), 'proposal')} accepted"
    accepted += f", {against:,} against a suggestion (Ctrl+Z undoes it)." if against else "."
    if (top_m := pages.next_page_top_m(session, viewport.top_m, end_m)) is None:
        session.select()
        rest = "Only blind intervals are left." if len(session.placed.hidden_m) else "The whole log is reviewed."
        rest = features_left_text(session, -np.inf, np.inf) or _other_run_text(session) or rest
        view_model.say(f"{accepted} {rest} U visits likely misses; Ctrl+E exports.")
        return
    session.select(pages.waiting_between(session, top_m, top_m + _page_length_m(viewport)).id[:1])
    going = "Then press E again." if top_m > viewport.top_m else "These depths were skipped."
    advice = features_left_text(session, viewport.top_m, end_m)
    viewport.glide_to(top_m)
    view_model.say(f"{accepted} {advice or 'Correct what is wrong, and pick what is missed with O.'} {going}")


def features_left_text(session: Session, top_m: float, bottom_m: float) -> str:
    """A sentence on the wall features that still wait between two depths, or "" if none does."""
    count = pages.features_waiting_between(session, top_m, bottom_m)
    return f"Not accepted: {counted(count, 'proposed wall feature')}. See the Breakouts tab." if count else ""


def page_end_m(viewport: Viewport) -> float:
    """The depth down to which the page on screen would be accepted."""
    shows_the_end = viewport.bottom_m >= viewport.geometry.bottom_m
    return viewport.bottom_m + viewport.geometry.step_m if shows_the_end else viewport.top_m + _page_length_m(viewport)


def stay_on_page(view_model: WellViewModel) -> None:
    """After a verdict, select the next proposal of this page, if it has one, and keep the view still."""
    session, viewport = view_model.session, view_model.viewport
    waiting = pages.waiting_between(session, viewport.top_m, page_end_m(viewport))
    below = waiting.where(waiting.depth_m >= session.selection.depth_m.min(initial=np.inf))
    session.select((below if len(below) else waiting).id[:1])
    if not len(waiting):
        view_model.say("No proposal is left on this page. E marks it reviewed; A goes to the next proposal.")


def accept_trend(well_view: WellView) -> None:
    """Accept the beds that follow their neighbours, in the selected range or the whole log, and go to the rest."""
    view_model, session = well_view.view_model, well_view.session
    if well_view.model_run.running:
        view_model.say("The model is still picking, so the trend is not known yet.")
        return
    span_m = session.selected_span_m or (-np.inf, np.inf)
    count = view_model.review.accept_trend(*span_m)
    left = pages.waiting_between(session, *span_m)
    beds = int(np.count_nonzero(left.group == "bedding"))
    session.select(left.id[:1])
    if not _shows_selection(view_model):
        view_model.centre_selection()
    done = f"{counted(count, 'bed')} on trend accepted in bulk." if count else "No proposed bed follows a trend."
    view_model.say(
        f"{done} Left to judge: {counted(beds, 'doubtful bed')} and {counted(len(left) - beds, 'other plane')}."
    )


def visit_likely_miss(view_model: WellViewModel) -> None:
    session = view_model.session
    if not session.proposals.runs:
        view_model.say("Likely misses come from the model. Ctrl+R runs it.")
    elif left := view_model.review.miss_tour.to_next():
        view_model.centre_selection()
        confidence = session.selection.confidence[0]
        view_model.say(f"Likely miss at confidence {confidence:.2f}, {left - 1:,} more. A accepts, X rejects, U skips.")
    else:
        view_model.say("There are no more likely misses. O picks what the model has not seen at all.")


def _count_against_suggestions(well_view: WellView, waiting: Picks) -> int:
    """How many of these proposals the interpreter's habits would reject, or give another class."""
    by_id = well_view.suggestions.latest.by_id
    proposed = zip(waiting.id.tolist(), waiting.class_name.tolist(), strict=True)
    return sum(key in by_id and by_id[key].class_name != class_name for key, class_name in proposed)


def _show_partial_off_screen(view_model: WellViewModel, waiting: Picks) -> bool:
    """Go to the first of these proposals that has no drawn part on screen, and return whether there is one."""
    viewport = view_model.viewport
    partial = waiting.where(waiting.arcs.astype(bool))
    drawn_m = pages.nearest_drawn_m(partial, viewport.centre_m)
    off_screen = np.flatnonzero((drawn_m < viewport.top_m) | (drawn_m > viewport.bottom_m))
    if len(off_screen):
        view_model.session.select(partial.id[off_screen[:1]])
        viewport.centre_on(float(drawn_m[off_screen[0]]))
    return bool(len(off_screen))


def _shows_selection(view_model: WellViewModel) -> bool:
    viewport, session = view_model.viewport, view_model.session
    return bool((session.rows_between(viewport.top_m, viewport.bottom_m) & session.selected_rows).any())


def _page_length_m(viewport: Viewport) -> float:
    return viewport.length_m - _OVERLAP_SHARE * viewport.column_length_m


def _other_run_text(session: Session) -> str:
    """A sentence on another image with proposals that wait beyond this one's depths, or ""."""
    waiting = session.placed.undecided
    beyond_m = waiting.depth_m[~intervals.contains(session.geometry.logged_m, waiting.depth_m)]
    for image in session.interpretation.images:
        if image.framed and intervals.contains(image.frame.logged_m, beyond_m).any():
            return f"This image is done, but {image.label} has other depths: choose it in the image's header."
    return ""


def _why_not_seen(well_view: WellView) -> str:
    """Why the interpreter cannot have checked the page on screen, or "" if they can."""
    view_model, session, viewport = well_view.view_model, well_view.session, well_view.view_model.viewport
    page_m = intervals.intersect(intervals.union([viewport.top_m, viewport.bottom_m]), session.geometry.logged_m)
    unpicked_m = intervals.length_m(intervals.subtract(page_m, session.proposals.covered_m))
    columns = well_view.tracks.picks.in_each_column[: viewport.columns]
    if viewport.still_s < LEAST_LOOK_S:
        return "This page has only just come on screen."
    if view_model.image_in("picks") is None:
        return "The image is not on screen."
    if view_model.picks_hidden:
        return "The picks are hidden."
    if session.placed.is_withheld:
        return "The proposals are hidden until you answer the question above the image."
    if well_view.tool.unfinished:
        return "Finish the pick that you are drawing, or press Esc."
    if well_view.model_run.running and unpicked_m > session.geometry.step_m:
        return "The model has not finished this page."
    crowded = any(
        np.count_nonzero(view_model.drawn & each.transform.shows(session.traces)) > MOST_TRACES for each in columns
    )
    # A log with rows a decimetre apart is read at 1:200 or more, and shows nothing further when zoomed in.
    drops_rows = viewport.m_per_px > _MOST_ROWS_PER_PX * session.geometry.step_m
    if crowded or (drops_rows and round(viewport.scale) > _COARSEST_SCALE):
        return "Zoom in until each trace can be seen."
    return ""
