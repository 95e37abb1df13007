"""The main window: the start page, and the one campaign and one project that are open.

The start page needs little, so all that works on a project is imported where it is used, or by `preload`.
"""

import gc
from collections.abc import Collection
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from dipline import resources
from dipline.errors import DiplineError
from dipline.files import PROJECT_SUFFIX
from dipline.ui.menus import WindowMenus
from dipline.ui.settings import note_recent, settings
from dipline.ui.start_page import StartPage
from dipline.ui.status_bar import StatusBar
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import accepted, ask, choose_file, file_filter, warn

if TYPE_CHECKING:
    from dipline.campaign.folder import Campaign
    from dipline.session.document import Document
    from dipline.ui.campaign.page import CampaignPage
    from dipline.ui.opening import ProjectOpener
    from dipline.ui.well_view import WellView

_PRELOADED = ("dipline.ui.actions", "dipline.ui.opening", "dipline.ui.toolbar")


class MainWindow(QMainWindow):
    """A `lazy` window has no actions until `preload` is done or one is needed. `without` names actions to hide."""

    def __init__(self, lazy: bool = False, without: Collection[str] = ()) -> None:
        super().__init__()
        self.well_view: WellView | None = None
        self.campaign_page: CampaignPage | None = None
        self.tasks: Tasks = Tasks(self)
        self.tasks.failed.connect(lambda text: warn(self.well_view or self, text))
        self.menus = WindowMenus(self, self.run_action, without)
        self.qt_actions = self.menus.qt_actions
        self.start_page = StartPage(self.run_action, self.open_path)
        self.start_page.key_coming.connect(self.equip)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self.setCentralWidget(self._pages)
        self.status = StatusBar(self.tasks)
        self.setStatusBar(self.status)
        for menu in self.menus.by_title.values():
            menu.aboutToShow.connect(self.equip)
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize() * 0.9)
        if (geometry := settings().value("window")) is None or not self.restoreGeometry(geometry):
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self._refresh()
        if not lazy:
            self.equip()

    @cached_property
    def opener(self) -> "ProjectOpener":
        self.equip()
        from dipline.ui.opening import ProjectOpener

        return ProjectOpener(self)

    def preload(self) -> None:
        """Import the rest of the window in the background, while the user reads the start page."""
        if self.menus.actions:
            self._preload_plots()
        else:
            self.tasks.start("", lambda _: _import_the_rest(), lambda _: self._finish_preloading())

    def equip(self) -> None:
        """Make the actions if that is still to do, and bring them up to date."""
        if not self.menus.actions:
            self.tasks.join()  # two threads must not import the same modules at once
            self.menus.build(self.open_path)
        self._refresh()

    def run_action(self, name: str) -> None:
        self.tasks.give_way()
        if not self.menus.actions:
            self.equip()
        action = self.menus.actions[name]
        if self.well_view is not None and not action.always:
            self.status.say(self.well_view.tool.hint)
        try:
            action.run(self if action.always else self.well_view)
        except DiplineError as error:
            warn(self.well_view or self, str(error))
        if action.ticked is not None:
            self._refresh()
        self._show_title()

    def open_path(self, path: Path, confirm: bool = True) -> None:
        opener = self.opener
        from dipline.ui.commands.campaign import open_folder
        from dipline.ui.opening import OpenRequest

        if path.is_dir():
            open_folder(self, path)
        else:
            opener.open(OpenRequest(path, confirm=confirm))

    def open_hole(self, path: Path, pick_id: int | None) -> None:
        from dipline.ui.opening import OpenRequest

        self.opener.open(OpenRequest(path, pick_id=pick_id))

    def open_example(self) -> None:
        self.open_path(resources.EXAMPLE_LOG, confirm=False)

    def choose_file(self) -> None:
        from dipline.formats.logs import log_suffixes

        kinds = file_filter("Image logs and projects", [PROJECT_SUFFIX, *log_suffixes()])
        if path := choose_file(self, "Open a log or project", kinds):
            self.open_path(path)

    def show_keys(self) -> None:
        from dipline.picks.classes import STANDARD_CLASSES
        from dipline.ui.actions import key_sections
        from dipline.ui.dialogs.keys import KeysDialog

        classes = self.well_view.session.classes if self.well_view else STANDARD_CLASSES
        accepted(KeysDialog(self, key_sections(classes)))

    def show_well(self, well_view: "WellView") -> None:
        self.equip()
        from dipline.ui.actions.context_menu import show_image_menu
        from dipline.ui.toolbar import Toolbar

        self.well_view = well_view
        self.menus.add_plugins(well_view)
        self.toolbar = Toolbar(well_view.view_model, well_view.model_run, self.qt_actions)
        well_view.addToolBar(Qt.ToolBarArea.TopToolBarArea, self.toolbar)
        self._pages.setCurrentIndex(self._pages.addWidget(well_view))
        self.status.follow(well_view)
        well_view.tracks.picks.tool_changed.connect(self._refresh)
        well_view.loader.loaded.connect(self._refresh)
        well_view.view_model.menu_wanted.connect(partial(show_image_menu, well_view, self.qt_actions))
        self._join_campaign(well_view)
        well_view.take_keys()
        self._refresh()

    def show_campaign(self, campaign: "Campaign") -> "CampaignPage | None":
        """Close the open project and show the campaign's holes. Returns None if the user would rather stay."""
        if not self.close_project():
            return None
        page = self._page_of(campaign)
        self._pages.setCurrentWidget(page)
        note_recent(campaign.folder)
        self._refresh()
        return page

    def close_campaign(self) -> None:
        """Stop its import, which can go on later. A hole that is open stays so."""
        if (page := self.campaign_page) is not None:
            self.campaign_page = None
            page.tasks.stop()
            self.status.follow_campaign(None)
            self._pages.removeWidget(page)
            page.hole_buttons.hide()
            page.hole_buttons.deleteLater()
            page.deleteLater()
            self._pages.setCurrentWidget(self.well_view or self.start_page)
            self.start_page.refresh()
            self._refresh()

    def close_project(self) -> bool:
        """Close the open project. Returns False if the user would rather stay, because some edits are not saved."""
        if (well_view := self.well_view) is None:
            return True
        well_view.take_keys()
        well_view.model_run.stop()
        well_view.view_model.remember_view()
        if not self._saved_or_given_up(well_view.session.document):
            return False
        self.tasks.cancel_all()
        settings().setValue("layout", well_view.saveState())
        self.menus.remove_plugins()
        well_view.close_plugins()
        well_view.suggestions.stop()
        self.well_view = None
        self.status.follow(None)
        well_view.view_model.close()
        self._pages.setCurrentWidget(self.campaign_page or self.start_page)
        self._pages.removeWidget(well_view)
        well_view.deleteLater()
        self.start_page.refresh()
        self._refresh()
        return True

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.close_project())
        if event.isAccepted():
            settings().setValue("window", self.saveGeometry())
            self.close_campaign()
            self.tasks.stop()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        QTimer.singleShot(0, lambda: self._take_dropped(paths))

    def _take_dropped(self, paths: list[Path]) -> None:
        self.equip()
        from dipline.ui.commands.campaign import take_dropped

        take_dropped(self, paths)

    def _page_of(self, campaign: "Campaign") -> "CampaignPage":
        """The campaign's page, made in place of another campaign's if need be."""
        from dipline.ui.campaign.page import CampaignPage

        if self.campaign_page is None or self.campaign_page.campaign.folder != campaign.folder:
            self.close_campaign()
            self.campaign_page = CampaignPage(campaign, self.run_action, lambda: self.well_view)
            self.campaign_page.hole_wanted.connect(self.open_hole)
            self.campaign_page.said.connect(self.status.say)
            self.status.follow_campaign(self.campaign_page.tasks)
            self._pages.addWidget(self.campaign_page)
            self.menuBar().setCornerWidget(self.campaign_page.hole_buttons)
        return self.campaign_page

    def _join_campaign(self, well_view: "WellView") -> None:
        """A hole that is opened by itself brings its campaign along, unless another is open."""
        from dipline.campaign.folder import campaign_of

        campaign = None if "holes" in self.menus.without else campaign_of(well_view.view_model.project_path)
        if campaign is not None and self.campaign_page is None:
            self._page_of(campaign)
        if self.campaign_page is not None and self.campaign_page.open_hole is well_view:
            self.campaign_page.follow(well_view)

    def _finish_preloading(self) -> None:
        self.equip()
        self._preload_plots()

    def _preload_plots(self) -> None:
        """pyqtgraph takes half a second to import. Only two dialogs need it, so nothing waits for it."""
        self.tasks.start("", lambda _: import_module("pyqtgraph"), lambda _: None)

    def _saved_or_given_up(self, document: "Document") -> bool:
        """Wait until the edits are saved, asking what to do if they cannot be. Returns False if the user cancels."""
        while True:
            autosave = document.autosave
            autosave.submit()
            if autosave.wait():
                return True
            question = f"Your latest edits are not saved. {autosave.failure}"
            answer = ask(self, question, "Save As…", "Try again", "Lose those edits")
            if answer == "Save As…":
                self.run_action("save_as")
            elif answer != "Try again":
                return answer is not None

    def _refresh(self) -> None:
        self.menus.refresh(self.well_view, self.campaign_page is not None)
        if self.campaign_page is not None:
            self.campaign_page.hole_buttons.setVisible(self.campaign_page.open_hole is not None)
        self._show_title()

    def _show_title(self) -> None:
        parts = []
        if self.well_view is not None:
            document = self.well_view.session.document
            parts = list(dict.fromkeys([document.path.stem, document.project.well_name]))
        elif self.campaign_page is not None:
            parts = [self.campaign_page.campaign.name]
        self.setWindowTitle(" · ".join(part for part in (*parts, "Dipline") if part))


def _import_the_rest() -> None:
    # Modules stay for good, so looking through them for garbage, now or later, only costs time.
    gc.disable()
    try:
        for name in _PRELOADED:
            import_module(name)
        gc.freeze()
    finally:
        gc.enable()
