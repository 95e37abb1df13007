"""The Layout menu."""

from functools import partial

from dipline.layout.files import shipped_names
from dipline.ui.actions.action import Menu, on_well
from dipline.ui.commands import layout

MENU: Menu = [
    *(
        on_well(f"{name}_layout", name.capitalize(), "", partial(layout.use_shipped, name=name))
        for name in sorted(shipped_names(), key=lambda name: name != "review")
    ),
    None,
    on_well("open_template", "Open a template…", "", layout.open_template),
    on_well("save_template", "Save as a template…", "", layout.save_template),
    None,
    on_well("palette", "Palette of tracks", "", layout.toggle_palette, lambda well: not well.track_palette.isHidden()),
    on_well("arrange", "Arrange the tracks…", "Ctrl+Shift+L", layout.arrange),
    on_well("no_panels", "Give the log the whole window", "F11", layout.toggle_panels, layout.has_no_panels),
]
