"""The Review menu."""

from functools import partial

from dipline.ui.actions.action import Menu, key_only, on_model, on_well, repeating
from dipline.ui.commands import by_exception, describing, review, suggestions

MENU: Menu = [
    on_well("accept", "Accept, and go to the next", "A", partial(review.judge, verdict="accept")),
    on_well("reject", "Reject, and go to the next", "X", partial(review.judge, verdict="reject")),
    on_well("accept_in_view", "Accept every proposal in view", "Shift+A", by_exception.accept_in_view),
    on_well("accept_page", "Accept the page, and go to the next", "E", by_exception.accept_page),
    on_well("accept_trend", "Accept the beds that follow the trend", "Ctrl+Shift+T", by_exception.accept_trend),
    on_model("likely_miss", "Next likely miss", "U", by_exception.visit_likely_miss),
    None,
    repeating(on_model("next", "Next pick", "J", partial(review.step, by=1))),
    repeating(on_model("previous", "Previous pick", "K", partial(review.step, by=-1))),
    on_model(
        "order",
        "Least certain first",
        "L",
        review.toggle_order,
        lambda model: model.review.order == "least certain",
    ),
    None,
    on_well("take_suggestion", "Take the suggestion, and go to the next", "Y", suggestions.take),
    on_well(
        "doubt_order", "Least sure suggestion first", "Shift+L", suggestions.toggle_doubt_order, suggestions.is_by_doubt
    ),
    on_well("more_like_this", "More like this one", "M", suggestions.toggle_more_like_this, suggestions.is_by_likeness),
    None,
    on_well("thin", "Thin out bedding…", "Ctrl+T", review.thin_bedding),
    None,
    on_well("reviewed", "Mark the range or view reviewed", "R", partial(review.mark_interval, state="reviewed")),
    on_well("poor", "Mark it as poor image", "Q", partial(review.mark_interval, state="poor image")),
    on_well("to_do", "Mark it as still to do", "Shift+R", partial(review.mark_interval, state="to do")),
    None,
    on_well("crushed", "Mark a crushed zone", "Shift+Q", describing.mark_crushed),
    on_well("not_crushed", "Clear crushed zones from the range or view", "", describing.clear_crushed),
    on_well("add_interval", "Add lithology, a top or a comment…", "Shift+I", describing.add_interval),
    key_only(on_well("edit_interval", "", "", describing.edit_interval)),
    key_only(on_well("remove_intervals", "", "", describing.remove_intervals)),
]
