"""The Help menu."""

from dipline.ui.actions.action import Menu, on_window
from dipline.ui.dialogs.plugins import PluginsDialog
from dipline.ui.manual import show_manual
from dipline.ui.widgets import accepted

MENU: Menu = [
    on_window("manual", "Manual", "F1", lambda host: show_manual(host.window())),
    on_window("keys", "Keys", "?", lambda host: host.show_keys()),
    on_window("plugins", "Plugins…", "", lambda host: accepted(PluginsDialog(host.window()))),
]
