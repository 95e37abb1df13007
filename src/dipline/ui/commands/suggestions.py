"""Taking a suggestion, and ordering the queue by doubt or by likeness."""

from functools import partial

import numpy as np

from dipline.geometry.arrays import Ints
from dipline.suggestions.learning import FEWEST_VERDICTS
from dipline.ui.commands.review import judge
from dipline.ui.live_suggestions import values_of
from dipline.ui.view_model import WellViewModel
from dipline.ui.well_view import WellView

_SILENT = (
    f"There are no suggestions yet. They need {FEWEST_VERDICTS} single verdicts or more, and must foretell those "
    "better than the model does."
)


def take(well_view: WellView) -> None:
    """Give the selected proposal its suggested verdict, and go on."""
    view_model, suggestions = well_view.view_model, well_view.suggestions
    suggestion = suggestions.of_selection
    if suggestion is None:
        view_model.say("There is no suggestion for this selection." if suggestions.latest.by_id else _SILENT)
    elif not well_view.reveal_selected_pick():
        if suggestion.class_name and suggestion.class_name != well_view.session.selection.class_name[0]:
            # Giving a proposal a class accepts it, so this is still one step of undo.
            view_model.review.reclassify(well_view.session.pick_class(suggestion.class_name))
        judge(well_view, "reject" if suggestion.class_name is None else "accept")


def is_by_doubt(well_view: WellView) -> bool:
    review = well_view.view_model.review
    return review.order == "priority" and review.priority == well_view.suggestions.doubt


def toggle_doubt_order(well_view: WellView) -> None:
    view_model, review = well_view.view_model, well_view.view_model.review
    if is_by_doubt(well_view):
        _back_to_depth(view_model)
    elif not well_view.suggestions.latest.by_id:
        view_model.say(_SILENT)
    else:
        review.order, review.priority = "priority", well_view.suggestions.doubt
        _go_on(view_model)
        view_model.say("The least sure suggestions come first. Shift+L goes back to the order of depth.")


def is_by_likeness(well_view: WellView) -> bool:
    review = well_view.view_model.review
    return review.order == "priority" and isinstance(review.priority, partial) and review.priority.func is values_of


def toggle_more_like_this(well_view: WellView) -> None:
    """Put the proposals that are most like the selected pick first in the queue, or go back to the order of depth."""
    view_model, session = well_view.view_model, well_view.session
    if is_by_likeness(well_view):
        _back_to_depth(view_model)
        return
    if len(session.selected) != 1 or view_model.image_in("picks") is None:
        view_model.say("Select one pick on the image first.")
        return
    pick, snapshot, suggester = session.selection[0], well_view.suggestions.snapshot(), well_view.suggestions.suggester

    def order_queue(ids: Ints) -> None:
        if not len(ids):
            view_model.say("No other proposal is waiting. The slider shows weaker ones.")
            return
        priority_by_id = np.full(ids.max() + 1, np.nan)
        priority_by_id[ids] = -np.arange(len(ids))
        view_model.review.order, view_model.review.priority = "priority", partial(values_of, priority_by_id)
        # If the user has gone on meanwhile, moving the selection would send their next key to another pick.
        if session.selected.tolist() == [pick.id]:
            _go_on(view_model)
        where = view_model.depth_text(pick.depth_m, 2)
        view_model.say(f"Proposals like the pick at {where} come first. M goes back to the order of depth.")

    view_model.tasks.start("Comparing", lambda progress: suggester.most_like(snapshot, pick.id, progress), order_queue)


def _go_on(view_model: WellViewModel) -> None:
    view_model.review.to_next_proposal(view_model.viewport.top_m)
    view_model.centre_selection()


def _back_to_depth(view_model: WellViewModel) -> None:
    view_model.review.order = "depth"
    view_model.say("The proposals come in order of depth.")
