"""The commands of the Campaign menu."""

from collections.abc import Sequence
from pathlib import Path

from dipline.campaign.folder import is_campaign, next_with_work, open_campaign
from dipline.campaign.holes import HoleSummary
from dipline.campaign.shared_file import SHARED_FILE
from dipline.errors import DiplineError
from dipline.files import is_project
from dipline.formats.logs import log_suffixes
from dipline.formats.tables import TABLE_SUFFIXES
from dipline.ui.campaign.page import CampaignPage
from dipline.ui.commands.interval_figures import export_campaign_intervals
from dipline.ui.holes_export import export_wells
from dipline.ui.host import WellHost
from dipline.ui.report.campaign import report_campaign
from dipline.ui.widgets import ask, choose_file, choose_files, choose_folder, file_filter


def choose_campaign(host: WellHost) -> None:
    if folder := choose_folder(host.window(), "Open a campaign, a folder of logs or an empty folder"):
        open_folder(host, folder)


def open_folder(host: WellHost, folder: Path) -> None:
    """Show a folder as a campaign. If it is not one yet and holds logs, offer to import them."""
    campaign, logs = open_campaign(folder), []
    if not (folder / SHARED_FILE).is_file() and _holds_logs(folder):
        question = f"Import the logs in {campaign.name}? Each hole gets a project there, and the model runs on them."
        answer = ask(host.window(), question, "Import", *(["Only open its projects"] if is_campaign(folder) else []))
        if answer is None:
            return
        logs = [folder] if answer == "Import" else []
    if (page := host.show_campaign(campaign)) is not None and logs:
        page.importing.start(logs)


def take_dropped(host: WellHost, paths: Sequence[Path]) -> None:
    """Add dropped logs, tables or folders to the campaign on screen. With none, they start one where they are."""
    first, page = paths[0], host.campaign_page
    is_one_campaign = len(paths) == 1 and (first / SHARED_FILE).is_file()
    if page is not None and page.isVisible() and not is_one_campaign and not is_project(first):
        page.importing.start(paths)
    elif len(paths) == 1 or is_project(first):
        host.open_path(first)
    else:
        campaign = open_campaign(first.parent)
        question = f"Import these as a campaign? Each hole gets a project in {campaign.folder}."
        if ask(host.window(), question, "Import") and (page := host.show_campaign(campaign)):
            page.importing.start(paths)


def add_logs(host: WellHost) -> None:
    page = _page(host)
    kinds = file_filter("Logs, collars and surveys", dict.fromkeys([*log_suffixes(), *TABLE_SUFFIXES]))
    if (paths := choose_files(host.window(), "Add logs to the campaign", kinds)) and host.show_campaign(page.campaign):
        page.importing.start(paths)


def show_holes(host: WellHost) -> None:
    host.show_campaign(_page(host).campaign)


def to_next_hole(host: WellHost) -> None:
    """Open the next hole with work left: after the one on screen, or from the list's cursor on."""
    page = _page(host)
    on_screen = page.open_hole.view_model.project_path if page.open_hole else None
    in_list = page.list.current.path if page.list.current and on_screen is None else None

    def go(holes: list[HoleSummary]) -> None:
        under_cursor = next((hole for hole in holes if hole.path == in_list and hole.has_work), None)
        if hole := under_cursor or next_with_work(holes, on_screen or in_list):
            host.open_hole(hole.path, None)
        else:
            page.said.emit("No other hole has work left." if on_screen else "No hole has work left.")

    page.tasks.start("", page.campaign.holes, go)


def share(host: WellHost) -> None:
    _page(host).sharing.share_from_hole()


def apply_shared(host: WellHost) -> None:
    _page(host).sharing.compare()


def choose_model(host: WellHost) -> None:
    page = _page(host)
    model = page.campaign.shared.model
    question = f"This campaign's model is {model.name if model else 'the shipped one'}."
    answer = ask(host.window(), question, "Choose a file…", *(["Use the shipped model"] if model else []))
    if answer == "Use the shipped model":
        page.sharing.choose_model(None)
    elif answer and (path := choose_file(host.window(), "Choose a model", file_filter("ONNX models", [".onnx"]))):
        page.sharing.choose_model(path)


def export_campaign(host: WellHost) -> None:
    page = _saved_page(host)
    export_wells(host.window(), page.tasks, page.campaign.folder)


def export_intervals(host: WellHost) -> None:
    page = _saved_page(host)
    export_campaign_intervals(host.window(), page.tasks, page.campaign.folder)


def write_report(host: WellHost) -> None:
    page = _saved_page(host)
    report_campaign(host.window(), page.tasks, page.campaign.folder)


def _page(host: WellHost) -> CampaignPage:
    if host.campaign_page is None:
        raise DiplineError("No campaign is open. Choose Campaign ▸ Open a folder, or drop a folder on the window.")
    return host.campaign_page


def _saved_page(host: WellHost) -> CampaignPage:
    """The page, once the open hole's edits are on disk, from where the campaign reads them."""
    page = _page(host)
    if page.open_hole is not None and not page.open_hole.session.document.autosave.wait():
        raise DiplineError("This hole's latest edits are not saved, so they would be left out.")
    return page


def _holds_logs(folder: Path) -> bool:
    suffixes = set(log_suffixes())
    try:
        return any(path.suffix.lower() in suffixes for path in folder.iterdir())
    except OSError as error:
        raise DiplineError(f"Cannot read the folder {folder}: {error.strerror}.") from error
