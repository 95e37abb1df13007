"""The window's menu bar, and the Qt action behind each entry and key."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from dipline.ui.settings import recent_files
from dipline.ui.widgets import menu_text

if TYPE_CHECKING:
    from dipline.ui.actions import Action
    from dipline.ui.well_view import WellView

# An ampersand marks the letter that opens the menu with Alt.
_TITLES = (
    "&File",
    "&Edit",
    "&Image",
    "Pic&ker",
    "&Review",
    "&Picks",
    "&Score",
    "&View",
    "&Layout",
    "&Campaign",
    "&Help",
)


class WindowMenus:
    """The menus are empty until `build`, since the table of actions is slow to import.

    `run` runs an action by its name, and `without` names those to hide.
    """

    def __init__(self, window: QMainWindow, run: Callable[[str], None], without: Collection[str]) -> None:
        self._window, self._run, self.without = window, run, without
        self.actions: dict[str, Action] = {}
        self.qt_actions: dict[str, QAction] = {}
        self.by_title = {title.replace("&", ""): window.menuBar().addMenu(title) for title in _TITLES}

    def build(self, open_path: Callable[[Path], None]) -> None:
        """Fill the menus. `open_path` opens a recent file."""
        from dipline.ui.actions import MENUS

        for title, actions in MENUS.items():
            menu = self.by_title[title]
            for action in actions:
                if action is None:
                    menu.addSeparator()
                    continue
                qt_action = self._add(action)
                if action.listed:
                    menu.addAction(qt_action)
                if action.name == "open" and qt_action.isVisible():
                    recent = menu.addMenu("Open recent")
                    recent.aboutToShow.connect(partial(_list_recent, recent, open_path))

    def add_plugins(self, well_view: "WellView") -> None:
        """Put a project's plugin tracks and panels in the View menu."""
        from dipline.ui.actions import plugin_action

        menu = self.by_title["View"]
        for workspace in well_view.workspaces:
            qt_action = self._add(plugin_action(workspace, well_view.tracks))
            last_separator = [each for each in menu.actions() if each.isSeparator()][-1]
            is_track = workspace.plugin.kind == "tracks"
            menu.insertAction(self.qt_actions["agreement_panel"] if is_track else last_separator, qt_action)
            workspace.dropped.connect(partial(qt_action.setVisible, False))

    def remove_plugins(self) -> None:
        from dipline.ui.actions import ACTIONS

        for name in self.actions.keys() - ACTIONS.keys():
            del self.actions[name]
            qt_action = self.qt_actions.pop(name)
            qt_action.setVisible(False)
            qt_action.deleteLater()

    def refresh(self, well_view: "WellView | None", has_campaign: bool) -> None:
        """Enable and tick each action as what is open allows."""
        for name, action in self.actions.items():
            target = self._window if action.always else well_view
            usable = has_campaign if action.needs_campaign else target is not None
            self.qt_actions[name].setEnabled(usable)
            if action.ticked is not None:
                self.qt_actions[name].setChecked(usable and action.ticked(target))

    def _add(self, action: "Action") -> QAction:
        qt_action = QAction(action.title, self._window)
        self.actions[action.name] = action
        self.qt_actions[action.name] = qt_action
        qt_action.setVisible(action.name not in self.without)
        qt_action.setShortcuts([QKeySequence(key) for key in action.keys])
        qt_action.setCheckable(action.ticked is not None)
        qt_action.setAutoRepeat(action.repeats)
        qt_action.triggered.connect(lambda: self._run(action.name))
        self._window.addAction(qt_action)
        return qt_action


def _list_recent(menu: QMenu, open_path: Callable[[Path], None]) -> None:
    menu.clear()
    for path in recent_files():
        menu.addAction(menu_text(str(path))).triggered.connect(lambda _=False, path=path: open_path(path))
