"""The Picks menu."""

from functools import partial

from dipline.ui.actions.action import Action, Menu, key_only, on_model, on_well, repeating, tool_action
from dipline.ui.commands import apertures, describing, edit, picks
from dipline.ui.panels.pick_columns import chosen_beta_from
from dipline.ui.tracks import drawing_tools, wall_feature_tools
from dipline.ui.tracks.aperture_tool import ApertureTool
from dipline.ui.tracks.one_click_tool import OneClickTool

MENU: Menu = [
    tool_action("one_click", "Pick with one click", "O", OneClickTool),
    on_well("next_plane", "Try the next plane through the point", "Z", picks.next_plane),
    tool_action("points", "Pick by three or more points", "P", drawing_tools.PointsTool),
    Action(
        "finish",
        "Finish the points",
        ("Return", "Enter"),
        lambda well_view: well_view.tracks.picks.finish(),
        listed=False,
    ),
    key_only(repeating(on_well("take_back", "Take back the last point", "Backspace", edit.take_back_point))),
    tool_action("copy", "Copy the nearest plane to the cursor", "C", drawing_tools.CopyTool),
    on_well("snap", "Snap to the image", "S", picks.snap_selection),
    tool_action("arcs", "Mark where a trace is seen", "V", drawing_tools.ArcTool),
    on_model("whole", "Make the trace whole", "Shift+V", picks.make_whole),
    None,
    tool_action("walls", "Drag a fracture's walls", "Shift+D", ApertureTool),
    on_well("apertures", "Measure apertures", "Shift+M", apertures.measure),
    on_well("electrical_apertures", "Electrical aperture…", "", apertures.electrical),
    None,
    tool_action("breakout", "Mark breakouts", "B", wall_feature_tools.BreakoutTool),
    tool_action("induced", "Mark induced fractures", "I", wall_feature_tools.InducedTool),
    None,
    repeating(on_well("up", "Nudge up", "Up", partial(picks.nudge_depth, by=-1))),
    repeating(on_well("down", "Nudge down", "Down", partial(picks.nudge_depth, by=1))),
    repeating(on_well("left", "Turn left", "Left", partial(picks.nudge_azimuth, by=-1))),
    repeating(on_well("right", "Turn right", "Right", partial(picks.nudge_azimuth, by=1))),
    repeating(on_well("steeper", "Steeper", "Shift+Up Shift+Right", partial(picks.nudge_dip, by=1))),
    repeating(on_well("gentler", "Gentler", "Shift+Down Shift+Left", partial(picks.nudge_dip, by=-1))),
    None,
    *(Action(f"class_{key}", "", (key,), partial(picks.set_class, key=key), listed=False) for key in "123456789"),
    on_well("classes", "Classes…", "", picks.edit_classes),
    None,
    on_well("describe", "Describe fractures, or stop", "Shift+F", describing.toggle_describing),
    on_well("attribute_lists", "Attribute lists…", "", describing.edit_lists),
    on_well(
        "beta_from_top",
        "Count beta from the top of the hole",
        "",
        describing.toggle_beta_line,
        lambda _: chosen_beta_from() == "top",
    ),
]
