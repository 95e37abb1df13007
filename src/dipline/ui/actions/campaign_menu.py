"""The Campaign menu."""

from dipline.ui.actions.action import Menu, on_campaign, on_window
from dipline.ui.commands import campaign

MENU: Menu = [
    on_window("open_folder", "Open a folder…", "", campaign.choose_campaign),
    on_campaign("add_logs", "Add logs, collars or surveys…", "", campaign.add_logs),
    None,
    on_campaign("holes", "List of holes", "F2", campaign.show_holes),
    on_campaign("next_hole", "Next hole with work left", "F3", campaign.to_next_hole),
    None,
    on_campaign("share", "Share this hole's settings…", "", campaign.share),
    on_campaign("apply_shared", "Apply the campaign's settings…", "", campaign.apply_shared),
    on_campaign("campaign_model", "The campaign's model…", "", campaign.choose_model),
    None,
    on_campaign("export_campaign", "Export all holes…", "", campaign.export_campaign),
    on_campaign("campaign_intervals", "Export figures by interval…", "", campaign.export_intervals),
    on_campaign("report_campaign", "Report on all holes…", "", campaign.write_report),
    None,
    on_campaign("close_campaign", "Close the campaign", "", lambda host: host.close_campaign()),
]
