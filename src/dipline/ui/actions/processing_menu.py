"""The Image menu."""

from dipline.ui.actions.action import Menu, on_well
from dipline.ui.commands import processing

MENU: Menu = [
    on_well("cross_section", "Cross-section of the hole…", "", processing.show_cross_section),
    on_well("export_image", "Export the image…", "", processing.export_image),
]
