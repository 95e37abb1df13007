"""The Edit menu."""

from dipline.ui.actions.action import Menu, on_model, on_well, repeating
from dipline.ui.commands import edit

MENU: Menu = [
    repeating(on_well("undo", "Undo", "Ctrl+Z", edit.undo)),
    repeating(on_model("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", edit.redo)),
    None,
    on_well(
        "select_listed",
        "Select all that the table lists",
        "Ctrl+A",
        lambda well_view: well_view.pick_panel.select_listed(),
    ),
    on_well("select_range", "Select a depth range…", "Ctrl+D", edit.select_range),
    on_model("select_log", "Select the whole log", "Ctrl+Shift+A", edit.select_whole_log),
    on_well("escape", "Put down the tool, or select nothing", "Esc", edit.escape),
    None,
    on_well("delete", "Delete", "Del", edit.delete),
    None,
    on_well("columns", "Columns of the pick table…", "", edit.choose_columns),
]
