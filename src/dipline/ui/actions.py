"""Every action, once. Menus, the toolbar, the keys and the list of keys are all made from this table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from dipline.picks.classes import PickClass
from dipline.session.references import remove_reference
from dipline.ui import theme
from dipline.ui.commands import deliverables, edit, files, images, picker, picks, reference, review, score, train, view
from dipline.ui.details import show_details
from dipline.ui.dialogs.keys import native_key_text
from dipline.ui.dialogs.models import ModelsDialog
from dipline.ui.dialogs.plugins import PluginsDialog
from dipline.ui.host import WellHost
from dipline.ui.manual import show_manual
from dipline.ui.tracks import drawing_tools, tools
from dipline.ui.tracks.area import TrackArea
from dipline.ui.tracks.curve_track import shown_curve
from dipline.ui.view_model import WellViewModel
from dipline.ui.well_view import WellView
from dipline.ui.widgets import accepted, menu_text
from dipline.ui.workspace import PluginWorkspace


@dataclass(frozen=True)
class Action:
    """A menu entry or key. `run` and `ticked` take the window if it is `always` available, or else the WellView."""

    name: str
    title: str
    keys: tuple[str, ...]
    run: Callable[[Any], object]
    ticked: Callable[[Any], bool] | None = None
    always: bool = False
    listed: bool = True
    """Whether it is in its menu. One that is not works by key alone."""
    repeats: bool = False
    """Whether holding its key runs it again and again."""


def _on_well(
    name: str,
    title: str,
    keys: str,
    run: Callable[[WellView], object],
    ticked: Callable[[WellView], bool] | None = None,
) -> Action:
    return Action(name, title, tuple(keys.split()), run, ticked)


def _on_window(
    name: str,
    title: str,
    keys: str,
    run: Callable[[WellHost], object],
    ticked: Callable[[WellHost], bool] | None = None,
) -> Action:
    return Action(name, title, tuple(keys.split()), run, ticked, always=True)


def _on_model(
    name: str,
    title: str,
    keys: str,
    run: Callable[[WellViewModel], object],
    ticked: Callable[[WellViewModel], bool] | None = None,
) -> Action:
    """An action that needs no widget, and so is given only the view model."""
    action = _on_well(name, title, keys, lambda well_view: run(well_view.view_model))
    if ticked is None:
        return action
    return replace(action, ticked=lambda well_view: ticked(well_view.view_model))


def _repeating(action: Action) -> Action:
    return replace(action, repeats=True)


def _key_only(action: Action) -> Action:
    return replace(action, listed=False)


def _tool(name: str, title: str, key: str, kind: type[tools.MouseTool]) -> Action:
    return _on_well(
        name,
        title,
        key,
        lambda well_view: well_view.tracks.picks.take_tool(kind),
        lambda well_view: type(well_view.tool) is kind,
    )


def _shown(name: str, title: str, keys: str = "") -> Action:
    """Turns the display's switch of this name on and off."""
    return _on_model(name, title, keys, partial(view.toggle, name=name), lambda model: getattr(model.display, name))


def _panel(name: str, title: str, key: str) -> Action:
    run = partial(view.toggle_panel, title=key)
    return _on_well(f"{name}_panel", f"{title} panel", "", run, lambda well_view: not well_view.docks[key].isHidden())


def plugin_action(workspace: PluginWorkspace, tracks: TrackArea) -> Action:
    """Shows and hides a plugin's track or panel. The View menu has it while its project is open."""
    plugin, title = workspace.plugin, menu_text(workspace.title)
    name = f"plugin {plugin.name}"
    if plugin.kind == "panels":
        return _panel(name, title, workspace.dock_key)
    column = tracks.columns[plugin.name]
    return _on_well(name, f"{title} track", "", lambda _: column.toggle(), lambda _: column.shown())


# None is a separator.
MENUS: dict[str, list[Action | None]] = {
    "File": [
        _on_window("open", "Open a log or project…", "Ctrl+O", lambda host: host.choose_file()),
        _on_window("example", "Open the synthetic example", "", lambda host: host.open_example()),
        None,
        _on_well("geometry", "Geometry…", "Ctrl+I", images.correct_geometry),
        _on_well(
            "add_image", "Add another image of this file…", "", partial(images.add_image, from_another_file=False)
        ),
        _on_well("add_file", "Add an image from another file…", "", partial(images.add_image, from_another_file=True)),
        Action("reread", "Read the geometry from the file again", (), images.read_geometry_again, listed=False),
        _on_well("locate", "Locate the log…", "", images.locate_log),
        None,
        _on_well("import_reference", "Import reference picks…", "Ctrl+Shift+O", reference.import_reference),
        _on_well("import_wall_features", "Import breakouts and induced fractures…", "", files.import_wall_features),
        _on_well("export", "Export picks…", "Ctrl+E", files.export_picks),
        _on_well("export_wall_features", "Export breakouts and induced fractures…", "", files.export_wall_features),
        _on_well("export_density", "Export fracture density…", "", deliverables.export_density),
        _on_well("export_picture", "Save a view as a picture…", "", deliverables.export_picture),
        _on_well("report", "Write the report…", "Ctrl+P", deliverables.export_report),
        None,
        _on_well("save_as", "Save As…", "Ctrl+Shift+S", files.save_as),
        _on_window("close", "Close the project", "Ctrl+W", lambda host: host.close_project()),
        _on_window("quit", "Quit", "Ctrl+Q", lambda host: host.window().close()),
    ],
    "Edit": [
        _repeating(_on_well("undo", "Undo", "Ctrl+Z", edit.undo)),
        _repeating(_on_model("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", edit.redo)),
        None,
        _on_well(
            "select_listed",
            "Select all that the table lists",
            "Ctrl+A",
            lambda well_view: well_view.pick_panel.select_listed(),
        ),
        _on_well("select_range", "Select a depth range…", "Ctrl+D", edit.select_range),
        _on_model("select_log", "Select the whole log", "Ctrl+Shift+A", edit.select_whole_log),
        _on_well("escape", "Put down the tool, or select nothing", "Esc", edit.escape),
        None,
        _on_well("delete", "Delete", "Del", edit.delete),
    ],
    "Picker": [
        _on_well("pick", "Run the model, or stop it", "Ctrl+R", picker.run_model),
        _on_well("train", "Train the model on my reviewed depths…", "", train.train_model),
        _on_window("models", "Models…", "", lambda host: accepted(ModelsDialog(host.window(), host.tasks))),
    ],
    "Review": [
        _on_well("accept", "Accept, and go to the next", "A", partial(review.judge, verdict="accept")),
        _on_well("reject", "Reject, and go to the next", "X", partial(review.judge, verdict="reject")),
        _on_model("accept_in_view", "Accept every proposal in view", "Shift+A", review.accept_in_view),
        _repeating(_on_model("next", "Next pick", "J", partial(review.step, by=1))),
        _repeating(_on_model("previous", "Previous pick", "K", partial(review.step, by=-1))),
        _on_model(
            "order",
            "Least certain first",
            "L",
            review.toggle_order,
            lambda model: model.review.order != "depth",
        ),
        _on_well("thin", "Thin out bedding…", "Ctrl+T", review.thin_bedding),
        None,
        _on_well("reviewed", "Mark the range or view reviewed", "R", partial(review.mark_interval, state="reviewed")),
        _on_well("poor", "Mark it as poor image", "Q", partial(review.mark_interval, state="poor image")),
        _on_well("to_do", "Mark it as still to do", "Shift+R", partial(review.mark_interval, state="to do")),
    ],
    "Picks": [
        _tool("points", "Pick by three or more points", "P", drawing_tools.PointsTool),
        Action(
            "finish",
            "Finish the points",
            ("Return", "Enter"),
            lambda well_view: well_view.tracks.picks.finish(),
            listed=False,
        ),
        _key_only(_repeating(_on_well("take_back", "Take back the last point", "Backspace", edit.take_back_point))),
        _tool("copy", "Copy the nearest plane to the cursor", "C", drawing_tools.CopyTool),
        _on_well("snap", "Snap to the image", "S", picks.snap_selection),
        _tool("arcs", "Mark where a trace is seen", "V", drawing_tools.ArcTool),
        _on_model("whole", "Make the trace whole", "Shift+V", picks.make_whole),
        None,
        _tool("breakout", "Mark breakouts", "B", drawing_tools.BreakoutTool),
        _tool("induced", "Mark induced fractures", "I", drawing_tools.InducedTool),
        None,
        _repeating(_on_well("up", "Nudge up", "Up", partial(picks.nudge_depth, by=-1))),
        _repeating(_on_well("down", "Nudge down", "Down", partial(picks.nudge_depth, by=1))),
        _repeating(_on_well("left", "Turn left", "Left", partial(picks.nudge_azimuth, by=-1))),
        _repeating(_on_well("right", "Turn right", "Right", partial(picks.nudge_azimuth, by=1))),
        _repeating(_on_well("steeper", "Steeper", "Shift+Up Shift+Right", partial(picks.nudge_dip, by=1))),
        _repeating(_on_well("gentler", "Gentler", "Shift+Down Shift+Left", partial(picks.nudge_dip, by=-1))),
        None,
        *(Action(f"class_{key}", "", (key,), partial(picks.set_class, key=key), listed=False) for key in "123456789"),
        _on_well("classes", "Classes…", "", picks.edit_classes),
    ],
    "Score": [
        _on_well("score_details", "Details of the score…", "", show_details),
        _repeating(_on_model("next_disagreement", "Next disagreement", "N", score.next_disagreement)),
        _repeating(
            _on_model(
                "previous_disagreement", "Previous disagreement", "Shift+N", partial(score.next_disagreement, by=-1)
            )
        ),
        None,
        _on_well("adjust_reference", "Shift, turn or limit the reference…", "", reference.adjust_reference),
        _on_well("adopt_reference", "Adopt the reference as my interpretation…", "", reference.adopt_reference),
        _on_model("remove_reference", "Remove the reference", "", lambda model: remove_reference(model.session)),
        None,
        _on_well("reserve_blind", "Reserve the range or view as blind", "", score.reserve_blind),
        _on_well("finish_blind", "Go to or finish a blind interval", "F", score.finish_blind),
        None,
        _on_well("sign", "Sign or amend the tolerance…", "", score.sign),
        _on_well("export_agreement", "Export the agreement…", "", score.export_agreement),
        _on_well("adopt_agreement", "Use an agreement from another well…", "", score.adopt_agreement),
    ],
    "View": [
        _on_well("go_to", "Go to depth…", "G Ctrl+G", view.go_to_depth),
        _key_only(_repeating(_on_model("page_down", "Page down", "PgDown", partial(view.page, by=1)))),
        _key_only(_repeating(_on_model("page_up", "Page up", "PgUp", partial(view.page, by=-1)))),
        _key_only(_repeating(_on_model("top", "Top of the log", "Home", partial(view.go_to_end, bottom=False)))),
        _key_only(_repeating(_on_model("bottom", "Bottom of the log", "End", partial(view.go_to_end, bottom=True)))),
        _repeating(_on_model("zoom_in", "Zoom in", "+ =", partial(view.zoom, by=1))),
        _repeating(_on_model("zoom_out", "Zoom out", "-", partial(view.zoom, by=-1))),
        _on_model("whole_log", "Show the whole log", "0", view.show_whole_log),
        _repeating(_on_model("seam_right", "Turn the seam clockwise", "]", partial(view.turn_seam, by=1))),
        _repeating(_on_model("seam_left", "Turn the seam back", "[", partial(view.turn_seam, by=-1))),
        None,
        _on_model(
            "dynamic",
            "Dynamic normalisation",
            "D",
            view.toggle_dynamic,
            lambda model: model.display.looks["picks"].dynamic,
        ),
        _on_well("contrast", "Contrast…", "H", view.set_contrast),
        _on_model(
            "fill_gaps",
            "Fill pad gaps, hatched",
            "",
            view.toggle_gap_filling,
            lambda model: model.display.looks["picks"].fill_gaps,
        ),
        None,
        _shown("tolerance_window", "Tolerance round the selected pick", "T"),
        _shown("rejected", "Rejected picks"),
        _shown("reference", "Reference picks"),
        _shown("clean_track", "Clean image track"),
        _on_model("curve", "Curve track", "", view.toggle_curve, lambda model: shown_curve(model) is not None),
        _shown("tadpoles", "Tadpole track"),
        _shown("density", "Fracture density track"),
        _panel("agreement", "Agreement", "Agreement"),
        _panel("picks", "Picks", "Picks"),
        _panel("structure", "Structure", "Structure"),
        _panel("core", "Core", "Core"),
        None,
        _on_window("dark", "Dark theme", "", lambda _: theme.set_dark(not theme.is_dark()), lambda _: theme.is_dark()),
    ],
    "Help": [
        _on_window("manual", "Manual", "F1", lambda host: show_manual(host.window())),
        _on_window("keys", "Keys", "?", lambda host: host.show_keys()),
        _on_window("plugins", "Plugins…", "", lambda host: accepted(PluginsDialog(host.window()))),
    ],
}

ACTIONS = {action.name: action for actions in MENUS.values() for action in actions if action is not None}

# What is done with the mouse or by holding a key, which no menu can run.
_GESTURES = (
    ("Hide all picks", "hold Space"),
    ("Scroll", "wheel"),
    ("Zoom about the cursor", "Ctrl+wheel"),
    ("Select a pick; add one", "click; Ctrl+click"),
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
