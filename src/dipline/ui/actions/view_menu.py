"""The View menu."""

from functools import partial

from dipline.ui import theme
from dipline.ui.actions.action import (
    Action,
    Menu,
    key_only,
    on_model,
    on_well,
    on_window,
    panel_action,
    repeating,
    switch_action,
)
from dipline.ui.commands import layout, view


def _tracks_action(name: str, title: str, kind: str) -> Action:
    """Adds a track of a kind to the layout, or removes those that it has."""
    run = partial(layout.toggle_tracks, kind=kind)
    return on_model(name, title, "", run, lambda model: bool(layout.shown_of_kind(model, kind)))


MENU: Menu = [
    on_well("go_to", "Go to depth…", "G Ctrl+G", view.go_to_depth),
    key_only(repeating(on_model("page_down", "Page down", "PgDown", partial(view.page, by=1)))),
    key_only(repeating(on_model("page_up", "Page up", "PgUp", partial(view.page, by=-1)))),
    key_only(repeating(on_model("top", "Top of the log", "Home", partial(view.go_to_end, bottom=False)))),
    key_only(repeating(on_model("bottom", "Bottom of the log", "End", partial(view.go_to_end, bottom=True)))),
    repeating(on_model("zoom_in", "Zoom in", "+ =", partial(view.zoom, by=1))),
    repeating(on_model("zoom_out", "Zoom out", "-", partial(view.zoom, by=-1))),
    on_model("whole_log", "Show the whole log", "0", view.show_whole_log),
    on_well("wrap", "Wrap into columns", "W", view.toggle_wrapping, lambda well: well.view_model.display.wrapped),
    on_well("column_count", "Change the number of columns", "Shift+W", view.step_column_count),
    repeating(on_model("seam_right", "Turn the seam clockwise", "]", partial(view.turn_seam, by=1))),
    repeating(on_model("seam_left", "Turn the seam back", "[", partial(view.turn_seam, by=-1))),
    None,
    on_model(
        "dynamic",
        "Dynamic normalisation",
        "D",
        view.toggle_dynamic,
        lambda model: model.image_style.dynamic,
    ),
    on_well("contrast", "Contrast…", "H", view.set_contrast),
    on_model(
        "fill_gaps",
        "Fill pad gaps, hatched",
        "",
        view.toggle_gap_filling,
        lambda model: model.image_style.fill_gaps,
    ),
    None,
    switch_action("tolerance_window", "Tolerance round the selected pick", "T"),
    switch_action("rejected", "Rejected picks"),
    switch_action("reference", "Reference picks"),
    _tracks_action("clean_track", "Clean image track", "image"),
    _tracks_action("curve", "Curve track", "curves"),
    _tracks_action("tadpoles", "Tadpole track", "tadpoles"),
    _tracks_action("density", "Fracture density track", "density"),
    panel_action("agreement", "Agreement", "Agreement"),
    panel_action("picks", "Picks", "Picks"),
    panel_action("structure", "Structure", "Structure"),
    panel_action("core", "Core", "Core"),
    panel_action("breakouts", "Breakouts", "Breakouts"),
    panel_action("intervals", "Intervals", "Intervals"),
    panel_action("figures", "Figures", "Figures"),
    None,
    on_window("dark", "Dark theme", "", lambda _: theme.set_dark(not theme.is_dark()), lambda _: theme.is_dark()),
]
