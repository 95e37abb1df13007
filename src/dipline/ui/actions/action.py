"""What an action is, and the ways to make one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from dipline.ui.commands import view
from dipline.ui.host import WellHost
from dipline.ui.tracks import tools
from dipline.ui.tracks.area import TrackArea
from dipline.ui.view_model import WellViewModel
from dipline.ui.well_view import WellView
from dipline.ui.widgets import menu_text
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
    needs_campaign: bool = False


def on_well(
    name: str,
    title: str,
    keys: str,
    run: Callable[[WellView], object],
    ticked: Callable[[WellView], bool] | None = None,
) -> Action:
    return Action(name, title, tuple(keys.split()), run, ticked)


def on_window(
    name: str,
    title: str,
    keys: str,
    run: Callable[[WellHost], object],
    ticked: Callable[[WellHost], bool] | None = None,
) -> Action:
    return Action(name, title, tuple(keys.split()), run, ticked, always=True)


def on_campaign(name: str, title: str, keys: str, run: Callable[[WellHost], object]) -> Action:
    """An action of the window that can be used while a campaign is open."""
    return replace(on_window(name, title, keys, run), needs_campaign=True)


def on_model(
    name: str,
    title: str,
    keys: str,
    run: Callable[[WellViewModel], object],
    ticked: Callable[[WellViewModel], bool] | None = None,
) -> Action:
    """An action that needs no widget, and so is given only the view model."""
    action = on_well(name, title, keys, lambda well_view: run(well_view.view_model))
    if ticked is None:
        return action
    return replace(action, ticked=lambda well_view: ticked(well_view.view_model))


def after_reading(action: Action) -> Action:
    """The action for what needs the whole log. While that is being read, it is put off until it has been."""
    if action.always:
        return action

    def run(well_view: WellView) -> None:
        well_view.reading.then(action.title.rstrip("…").split(",")[0], lambda: action.run(well_view))

    return replace(action, run=run)


def repeating(action: Action) -> Action:
    return replace(action, repeats=True)


def key_only(action: Action) -> Action:
    return replace(action, listed=False)


def tool_action(name: str, title: str, key: str, kind: type[tools.MouseTool]) -> Action:
    return on_well(
        name,
        title,
        key,
        lambda well_view: well_view.tracks.picks.take_tool(kind),
        lambda well_view: type(well_view.tool) is kind,
    )


def switch_action(name: str, title: str, keys: str = "") -> Action:
    """Turns the display's switch of this name on and off."""
    return on_model(name, title, keys, partial(view.toggle, name=name), lambda model: getattr(model.display, name))


def panel_action(name: str, title: str, key: str) -> Action:
    run = partial(view.toggle_panel, title=key)
    return on_well(f"{name}_panel", f"{title} panel", "", run, lambda well_view: not well_view.docks[key].isHidden())


def plugin_action(workspace: PluginWorkspace, tracks: TrackArea) -> Action:
    """Shows and hides a plugin's track or panel. The View menu has it while its project is open."""
    plugin, title = workspace.plugin, menu_text(workspace.title)
    name = f"plugin {plugin.name}"
    if plugin.kind == "panels":
        return panel_action(name, title, workspace.dock_key)
    track = tracks.optional[plugin.name]
    return on_well(name, f"{title} track", "", lambda _: track.toggle(), lambda _: track.shown())


Menu = list[Action | None]
"""None is a separator."""
