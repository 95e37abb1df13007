"""The Score menu."""

from functools import partial

from dipline.session.references import remove_reference
from dipline.ui.actions.action import Menu, on_model, on_well, repeating
from dipline.ui.commands import reference, score
from dipline.ui.details import show_details

MENU: Menu = [
    on_well("score_details", "Details of the score…", "", show_details),
    repeating(on_model("next_disagreement", "Next disagreement", "N", score.next_disagreement)),
    repeating(
        on_model("previous_disagreement", "Previous disagreement", "Shift+N", partial(score.next_disagreement, by=-1))
    ),
    None,
    on_well("adjust_reference", "Shift, turn or limit the reference…", "", reference.adjust_reference),
    on_well("adopt_reference", "Adopt the reference as my interpretation…", "", reference.adopt_reference),
    on_model("remove_reference", "Remove the reference", "", lambda model: remove_reference(model.session)),
    None,
    on_well("reserve_blind", "Reserve the range or view as blind", "", score.reserve_blind),
    on_well("finish_blind", "Go to or finish a blind interval", "F", score.finish_blind),
    None,
    on_well("sign", "Sign or amend the tolerance…", "", score.sign),
    on_well("export_agreement", "Export the agreement…", "", score.export_agreement),
    on_well("adopt_agreement", "Use an agreement from another well…", "", score.adopt_agreement),
]
