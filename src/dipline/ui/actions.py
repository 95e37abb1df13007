"""Every action, once. Menus, the toolbar, the keys and the list of keys are all made from this table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from dipline.ui import theme
from dipline.ui.commands import agreeing, deliverables, files, images, reviewing, seeing, teaching
from dipline.ui.desk import Desk
from dipline.ui.details import show_details
from dipline.ui.dialogs.models import ModelsDialog
from dipline.ui.dialogs.plugins import PluginsDialog
from dipline.ui.manual import show_manual
from dipline.ui.tracks import drawing_tools, tools
from dipline.ui.widgets import accepted, menu_text
from dipline.ui.workspace import DeskWorkspace

if TYPE_CHECKING:
    from dipline.ui.window import MainWindow


@dataclass(frozen=True)
class Action:
    """`run` and `ticked` take the desk of the open project, or the window if the action is `always` there."""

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


def _on_desk(
    name: str, title: str, keys: str, run: Callable[[Desk], object], ticked: Callable[[Desk], bool] | None = None
) -> Action:
    return Action(name, title, tuple(keys.split()), run, ticked)


def _on_window(
    name: str,
    title: str,
    keys: str,
    run: Callable[["MainWindow"], object],
    ticked: Callable[["MainWindow"], bool] | None = None,
) -> Action:
    return Action(name, title, tuple(keys.split()), run, ticked, always=True)


def _held(name: str, title: str, keys: str, run: Callable[[Desk], object], listed: bool = True) -> Action:
    return Action(name, title, tuple(keys.split()), run, listed=listed, repeats=True)


def _tool(name: str, title: str, key: str, kind: type[tools.Tool]) -> Action:
    return _on_desk(
        name,
        title,
        key,
        lambda desk: desk.tracks.picks.take_tool(kind),
        lambda desk: type(desk.tracks.picks.tool) is kind,
    )


def _shown(name: str, title: str, keys: str = "") -> Action:
    return _on_desk(
        name, title, keys, partial(seeing.toggle, name=name), lambda desk: getattr(desk.bench.display, name)
    )


def _panel(name: str, title: str, key: str) -> Action:
    run = partial(seeing.toggle_panel, title=key)
    return _on_desk(f"{name}_panel", f"{title} panel", "", run, lambda desk: not desk.docks[key].isHidden())


def plugin_action(workspace: DeskWorkspace) -> Action:
    """Shows and hides a plugin's track or panel. The View menu has it while its project is open."""
    plugin, title = workspace.plugin, menu_text(workspace.title)
    name = plugin.name if plugin.own else f"plugin {plugin.name}"
    if plugin.kind == "panels":
        return _panel(name, title, workspace.dock_key)
    column = workspace.desk.tracks.columns[plugin.name]
    return _on_desk(name, f"{title} track", "", lambda _: column.toggle(), lambda _: column.shown())


# None is a separator.
MENUS: dict[str, list[Action | None]] = {
    "File": [
        _on_window("open", "Open a log or project…", "Ctrl+O", lambda window: window.choose_file()),
        _on_window("example", "Open the synthetic example", "", lambda window: window.open_example()),
        None,
        _on_desk("geometry", "Geometry…", "Ctrl+I", images.correct_geometry),
        _on_desk(
            "add_image", "Add another image of this file…", "", partial(images.add_image, from_another_file=False)
        ),
        _on_desk("add_file", "Add an image from another file…", "", partial(images.add_image, from_another_file=True)),
        Action("reread", "Read the geometry from the file again", (), images.read_geometry_again, listed=False),
        _on_desk("locate", "Locate the log…", "", images.locate_log),
        None,
        _on_desk("import_reference", "Import reference picks…", "Ctrl+Shift+O", files.import_reference),
        _on_desk("import_marks", "Import breakouts and induced fractures…", "", files.import_marks),
        _on_desk("export", "Export picks…", "Ctrl+E", files.export_picks),
        _on_desk("export_marks", "Export breakouts and induced fractures…", "", files.export_marks),
        _on_desk("export_density", "Export fracture density…", "", deliverables.export_density),
        _on_desk(
            "export_picture",
            "Save a view as a picture…",
            "",
            lambda desk: deliverables.export_picture(desk, desk.views()),
        ),
        _on_desk("report", "Write the report…", "Ctrl+P", deliverables.export_report),
        None,
        _on_desk("save_as", "Save As…", "Ctrl+Shift+S", files.save_as),
        _on_window("close", "Close the project", "Ctrl+W", lambda window: window.close_project()),
        _on_window("quit", "Quit", "Ctrl+Q", lambda window: window.close()),
    ],
    "Edit": [
        _held("undo", "Undo", "Ctrl+Z", reviewing.undo),
        _held("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", partial(reviewing.undo, again=True)),
        None,
        _on_desk(
            "select_listed", "Select all that the table lists", "Ctrl+A", lambda desk: desk.pick_panel.select_listed()
        ),
        _on_desk("select_range", "Select a depth range…", "Ctrl+D", reviewing.select_range),
        _on_desk("select_log", "Select the whole log", "Ctrl+Shift+A", reviewing.select_whole_log),
        _on_desk("escape", "Put down the tool, or select nothing", "Esc", reviewing.escape),
        None,
        _on_desk("delete", "Delete", "Del", reviewing.delete),
    ],
    "Review": [
        _on_desk("pick", "Run the model, or stop it", "Ctrl+R", agreeing.run_model),
        _on_desk("teach", "Teach the model my reviewed depths…", "", teaching.teach_model),
        _on_window("models", "Models…", "", lambda window: accepted(ModelsDialog(window, window.tasks))),
        None,
        _on_desk("accept", "Accept, and go to the next", "A", partial(reviewing.judge, verdict="accept")),
        _on_desk("reject", "Reject, and go to the next", "X", partial(reviewing.judge, verdict="reject")),
        _on_desk("accept_in_view", "Accept every proposal in view", "Shift+A", reviewing.accept_in_view),
        _held("next", "Next pick", "J", partial(reviewing.step, by=1)),
        _held("previous", "Previous pick", "K", partial(reviewing.step, by=-1)),
        _on_desk(
            "order", "Least certain first", "L", reviewing.toggle_order, lambda desk: desk.bench.review.order != "depth"
        ),
        _on_desk("thin", "Thin out bedding…", "Ctrl+T", reviewing.thin_bedding),
        None,
        _on_desk(
            "reviewed", "Mark the range or view reviewed", "R", partial(reviewing.mark_interval, state="reviewed")
        ),
        _on_desk("poor", "Mark it as poor image", "Q", partial(reviewing.mark_interval, state="poor image")),
        _on_desk("to_do", "Mark it as still to do", "Shift+R", partial(reviewing.mark_interval, state="to do")),
    ],
    "Picks": [
        _tool("points", "Pick by three or more points", "P", drawing_tools.PointsTool),
        Action(
            "finish", "Finish the points", ("Return", "Enter"), lambda desk: desk.tracks.picks.finish(), listed=False
        ),
        _held("take_back", "Take back the last point", "Backspace", reviewing.take_back_point, listed=False),
        _tool("copy", "Copy the nearest plane to the cursor", "C", drawing_tools.CopyTool),
        _on_desk("snap", "Snap to the image", "S", reviewing.snap_selection),
        _tool("arcs", "Mark where a trace is seen", "V", drawing_tools.ArcTool),
        _on_desk("whole", "Make the trace whole", "Shift+V", reviewing.make_whole),
        None,
        _tool("breakout", "Mark breakouts", "B", drawing_tools.BreakoutTool),
        _tool("induced", "Mark induced fractures", "I", drawing_tools.InducedTool),
        None,
        _held("up", "Nudge up", "Up", partial(reviewing.nudge_depth, by=-1)),
        _held("down", "Nudge down", "Down", partial(reviewing.nudge_depth, by=1)),
        _held("left", "Turn left", "Left", partial(reviewing.nudge_azimuth, by=-1)),
        _held("right", "Turn right", "Right", partial(reviewing.nudge_azimuth, by=1)),
        _held("steeper", "Steeper", "Shift+Up Shift+Right", partial(reviewing.nudge_dip, by=1)),
        _held("gentler", "Gentler", "Shift+Down Shift+Left", partial(reviewing.nudge_dip, by=-1)),
        None,
        *(
            Action(f"class_{key}", "", (key,), partial(reviewing.set_class, key=key), listed=False)
            for key in "123456789"
        ),
        _on_desk("classes", "Classes…", "", reviewing.edit_classes),
    ],
    "Score": [
        _on_desk("score_details", "Details of the score…", "", show_details),
        _held("next_disagreement", "Next disagreement", "N", agreeing.next_disagreement),
        _held("previous_disagreement", "Previous disagreement", "Shift+N", partial(agreeing.next_disagreement, by=-1)),
        None,
        _on_desk("adjust_reference", "Shift, turn or limit the reference…", "", files.adjust_reference),
        _on_desk("adopt_reference", "Adopt the reference as my interpretation…", "", teaching.adopt_reference),
        _on_desk("remove_reference", "Remove the reference", "", files.remove_reference),
        None,
        _on_desk("reserve_blind", "Reserve the range or view as blind", "", agreeing.reserve_blind),
        _on_desk("finish_blind", "Go to or finish a blind interval", "F", agreeing.finish_blind),
        None,
        _on_desk("sign", "Sign or amend the tolerance…", "", agreeing.sign),
        _on_desk("export_agreement", "Export the agreement…", "", agreeing.export_agreement),
        _on_desk("adopt_agreement", "Use an agreement from another well…", "", agreeing.adopt_agreement),
    ],
    "View": [
        _on_desk("go_to", "Go to depth…", "G Ctrl+G", seeing.go_to_depth),
        _held("page_down", "Page down", "PgDown", partial(seeing.page, by=1), listed=False),
        _held("page_up", "Page up", "PgUp", partial(seeing.page, by=-1), listed=False),
        _held("top", "Top of the log", "Home", partial(seeing.go_to_end, bottom=False), listed=False),
        _held("bottom", "Bottom of the log", "End", partial(seeing.go_to_end, bottom=True), listed=False),
        _held("zoom_in", "Zoom in", "+ =", partial(seeing.zoom, by=1)),
        _held("zoom_out", "Zoom out", "-", partial(seeing.zoom, by=-1)),
        _on_desk("whole_log", "Show the whole log", "0", seeing.show_whole_log),
        _held("seam_right", "Turn the seam clockwise", "]", partial(seeing.turn_seam, by=1)),
        _held("seam_left", "Turn the seam back", "[", partial(seeing.turn_seam, by=-1)),
        None,
        _on_desk(
            "dynamic",
            "Dynamic normalisation",
            "D",
            seeing.toggle_dynamic,
            lambda desk: desk.bench.display.looks["picks"].dynamic,
        ),
        _on_desk("contrast", "Contrast…", "H", seeing.set_contrast),
        _on_desk(
            "fill_gaps",
            "Fill pad gaps, hatched",
            "",
            seeing.toggle_gap_filling,
            lambda desk: desk.bench.display.looks["picks"].fill_gaps,
        ),
        None,
        _shown("tolerance_window", "Tolerance round the selected pick", "T"),
        _shown("rejected", "Rejected picks"),
        _shown("reference", "Reference picks"),
        _shown("clean_track", "Clean image track"),
        _panel("agreement", "Agreement", "Agreement"),
        _panel("picks", "Picks", "Picks"),
        None,
        _on_window("dark", "Dark theme", "", lambda _: theme.set_dark(not theme.is_dark()), lambda _: theme.is_dark()),
    ],
    "Help": [
        _on_window("manual", "Manual", "F1", show_manual),
        _on_window("keys", "Keys", "?", lambda window: window.show_keys()),
        _on_window("plugins", "Plugins…", "", lambda window: accepted(PluginsDialog(window))),
    ],
}

ACTIONS = {action.name: action for actions in MENUS.values() for action in actions if action is not None}

# What is done with the mouse or by holding a key, which no menu can run.
GESTURES = (
    ("Hide all picks", "hold Space"),
    ("Scroll", "wheel"),
    ("Zoom about the cursor", "Ctrl+wheel"),
    ("Select a pick; add one", "click; Ctrl+click"),
    ("Move a pick in depth", "drag it"),
    ("Change dip and azimuth", "drag ○"),
    ("Select a depth range", "drag on the rock"),
)
