"""Every action, once. Menus, the toolbar, the keys and the list of keys are all made from this table."""

from collections.abc import Iterable

from dipline.picks.classes import PickClass
from dipline.ui.actions import (
    campaign_menu,
    edit_menu,
    file_menu,
    help_menu,
    layout_menu,
    picker_menu,
    picks_menu,
    processing_menu,
    review_menu,
    score_menu,
    view_menu,
)
from dipline.ui.actions.action import Action, Menu, after_reading, plugin_action
from dipline.ui.dialogs.keys import native_key_text

__all__ = ["ACTIONS", "MENUS", "Action", "key_sections", "plugin_action"]

MENUS: dict[str, Menu] = {
    "File": file_menu.MENU,
    "Edit": edit_menu.MENU,
    "Image": [action and after_reading(action) for action in processing_menu.MENU],
    "Picker": [action and after_reading(action) for action in picker_menu.MENU],
    "Review": review_menu.MENU,
    "Picks": picks_menu.MENU,
    "Score": score_menu.MENU,
    "View": view_menu.MENU,
    "Layout": layout_menu.MENU,
    "Campaign": campaign_menu.MENU,
    "Help": help_menu.MENU,
}

ACTIONS = {action.name: action for actions in MENUS.values() for action in actions if action is not None}

# What is done with the mouse or by holding a key, which no menu can run.
_GESTURES = (
    ("Hide all picks", "hold Space"),
    ("Scroll", "wheel"),
    ("Zoom about the cursor", "Ctrl+wheel"),
    ("Select a pick; add one", "click; Ctrl+click"),
    ("Menu for a pick or the rock", "right-click"),
    ("Move a pick in depth", "drag it"),
    ("Change dip and azimuth", "drag ○"),
    ("Select a depth range", "drag on the rock"),
)


def key_sections(classes: Iterable[PickClass]) -> dict[str, list[tuple[str, str]]]:
    """For each menu, the classes and the mouse: what can be done, and with which key."""
    sections = {}
    for menu, actions in MENUS.items():
        keyed = [action for action in actions if action is not None and action.keys and action.title]
        sections[menu] = [(action.title.rstrip("…"), native_key_text(action.keys[0])) for action in keyed]
    sections["Classes"] = [(each.name.capitalize(), each.key) for each in classes if each.key]
    sections["Mouse"] = list(_GESTURES)
    return sections
