"""The Image menu."""

from dipline.ui.actions.action import Menu, on_well
from dipline.ui.commands import matching, processing

MENU: Menu = [
    on_well("processing", "Processing…", "Ctrl+Shift+P", processing.process_image),
    on_well("match_depths", "Match depths…", "", matching.match_depths),
    on_well("splice_runs", "Splice runs…", "", matching.splice_runs),
    on_well("cross_section", "Cross-section of the hole…", "", processing.show_cross_section),
    on_well("export_image", "Export the image…", "", processing.export_image),
]
