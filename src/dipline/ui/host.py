"""What the actions and the project opener need from the main window, so that they need not import it."""

from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QWidget

from dipline.campaign.folder import Campaign
from dipline.ui.campaign.page import CampaignPage
from dipline.ui.tasks import Tasks
from dipline.ui.well_view import WellView


class WellHost(Protocol):
    """A window that shows one project at a time. `MainWindow` is one."""

    tasks: Tasks
    well_view: WellView | None
    campaign_page: CampaignPage | None

    def window(self) -> QWidget:
        """The widget that dialogs belong to."""

    def run_action(self, name: str) -> None: ...

    def open_path(self, path: Path) -> None: ...

    def open_hole(self, path: Path, pick_id: int | None) -> None: ...

    def choose_file(self) -> None: ...

    def open_example(self) -> None: ...

    def show_keys(self) -> None: ...

    def show_well(self, well_view: WellView) -> None: ...

    def close_project(self) -> bool: ...

    def show_campaign(self, campaign: Campaign) -> CampaignPage | None: ...

    def close_campaign(self) -> None: ...
