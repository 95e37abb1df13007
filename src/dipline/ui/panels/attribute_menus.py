"""Menus that give the selected picks a value from an attribute list."""

from functools import partial

from PySide6.QtWidgets import QMenu

from dipline.picks.attributes import AttributeList
from dipline.session.describing import shared_codes
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import menu_text


def add_values(menu: QMenu, view_model: WellViewModel, listed: AttributeList) -> None:
    """An entry for each of a list's values, and one for none. That of the selection is ticked."""
    own = shared_codes(view_model.session.selection).get(listed.name)
    entries = [
        (f"{menu_text(value.meaning or value.code)}\t{menu_text(value.code)}", value.code) for value in listed.values
    ]
    for title, code in [*entries, ("not described", "")]:
        action = menu.addAction(title)
        action.setCheckable(bool(code))
        action.setChecked(code == own)
        action.triggered.connect(partial(_give, view_model, listed.name, code))


def add_lists(menu: QMenu, view_model: WellViewModel) -> None:
    """A menu within this one for each of the project's lists."""
    for listed in view_model.session.interpretation.attribute_lists:
        add_values(menu.addMenu(menu_text(listed.name)), view_model, listed)


def _give(view_model: WellViewModel, name: str, code: str, _is_ticked: bool = False) -> None:
    view_model.review.describe(view_model.session.selection, {name: code})
