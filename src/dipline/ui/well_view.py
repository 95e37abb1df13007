"""Everything on screen for one project: the tracks, the panels beside them and the notices above."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QPalette, QShowEvent
from PySide6.QtWidgets import QDockWidget, QFrame, QMainWindow, QSizePolicy, QTabBar, QTabWidget, QVBoxLayout, QWidget

from dipline.plotting.tracks.layout import notes_on
from dipline.plugins.registry import Plugin, plugins
from dipline.session.session import Change, Session
from dipline.session.ungrouped import UngroupedClasses
from dipline.ui.blind_offer import BlindOffer
from dipline.ui.builtin import own_panels
from dipline.ui.image_loader import ImageLoader
from dipline.ui.layout.header_mouse import HeaderMouse
from dipline.ui.layout.palette import TrackPalette
from dipline.ui.list_offer import offer_lists
from dipline.ui.live_suggestions import SuggestionKeeper
from dipline.ui.log_reading import LogReading
from dipline.ui.model_run import ModelRun
from dipline.ui.panels.describing_bar import DescribingBar
from dipline.ui.panels.pick_table import PickPanel
from dipline.ui.panels.score_panel import ScorePanel
from dipline.ui.settings import settings
from dipline.ui.structure.panel import StructurePanel
from dipline.ui.tasks import Tasks
from dipline.ui.tracks.area import TrackArea
from dipline.ui.tracks.column import OptionalTrack
from dipline.ui.tracks.tools import MouseTool
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import DEPTH_UNIT, button, label, menu_text, row
from dipline.ui.wording import for_open_log, for_window
from dipline.ui.workspace import PluginWorkspace


class WellView(QMainWindow):
    """`run` runs an action of `dipline.ui.actions` by its name."""

    def __init__(self, session: Session, tasks: Tasks, run: Callable[[str], None]) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.run_action = run
        self.setProperty(DEPTH_UNIT, session.geometry.depth_unit)
        self.view_model = view_model = WellViewModel(session, tasks, self)
        self.loader, self.model_run = ImageLoader(view_model), ModelRun(view_model)
        self.reading = LogReading(self, view_model, self.loader, self.notice, run)
        self.blind_offer = BlindOffer(view_model, self.notice)
        self.tracks = TrackArea(view_model)
        self.header_mouse = HeaderMouse(self.tracks, view_model)
        self.track_palette = TrackPalette(view_model, self.header_mouse.marks)
        self.score_panel = ScorePanel(view_model, lambda: run("sign"), lambda: run("score_details"))
        self.suggestions = SuggestionKeeper(view_model, self.model_run)
        self.pick_panel = PickPanel(view_model, self.suggestions)
        self.describing_bar = DescribingBar(view_model, self.tracks.picks, self.reveal_selected_pick)
        self.describing_bar.toggled.connect(self.pick_panel.grid.show_describing)
        offer_lists(view_model, self.notice, run)
        self.docks: dict[str, QDockWidget] = {}
        self.panels_put_away: QByteArray | None = None
        """How the panels stood when they were last all hidden at once."""
        self.workspaces: list[PluginWorkspace] = []
        """One for each track and panel plugin that has started."""
        self.imported: list[Path] = []
        """The tables that were read, which no export may replace."""
        self.notices: dict[str, QFrame] = {}
        self.ungrouped = UngroupedClasses(session)
        self._has_first_view = view_model.has_saved_view
        self._has_panel_width = False
        self._lay_out()
        self.score_panel.outcome_clicked.connect(self.pick_panel.list_outcome)
        for typed in (self.score_panel.dials.typed, self.pick_panel.typed):
            typed.connect(self.take_keys)
        self.tracks.picks.installEventFilter(self)
        self.loader.loaded.connect(self._on_images)
        self.loader.loaded.connect(self.suggestions.learn_soon)
        view_model.saving_changed.connect(self._on_saving)
        view_model.changed.connect(self._on_change)
        view_model.display_changed.connect(self._drop_stale_layout_notice)
        self.tracks.add_button.clicked.connect(lambda: run("palette"))
        view_model.score.refresh()

    @property
    def session(self) -> Session:
        return self.view_model.session

    @property
    def tool(self) -> MouseTool:
        """The tool in hand."""
        return self.tracks.picks.tool

    @property
    def structure(self) -> StructurePanel:
        return cast(StructurePanel, self.docks["Structure"].widget())

    @property
    def core(self) -> QWidget:
        return self.docks["Core"].widget()

    def close_plugins(self) -> None:
        while self.workspaces:
            self.workspaces.pop().close()

    def views(self) -> dict[str, QWidget]:
        """What is on screen and can be saved as a picture."""
        views = {"Tracks": self.tracks, "Structure": self.structure, "Core": self.core}
        shown = {name: view for name, view in views.items() if not view.visibleRegion().isEmpty()}
        if "Structure" in shown:
            shown["Structure"] = self.structure.picture_widget()
        return shown

    def take_keys(self) -> None:
        """Give the keyboard back to the image. A field that was being typed in is kept as it loses it."""
        self.tracks.picks.setFocus()

    def reveal_selected_pick(self) -> bool:
        """Scroll to the selected pick if it is off screen, and return whether it was.

        A command then does nothing more, so that no key changes a pick that the user cannot see.
        """
        row = self.session.current_row
        if row is None or self.view_model.viewport.gliding:
            return False
        if self.tracks.shows(self.session.traces[row]):
            return False
        self.view_model.centre_selection()
        return True

    def notice(self, key: str, text: str, **buttons: Callable[[], object]) -> None:
        """Show a bar above the tracks, in place of the last with this key. With no text, only take that one down."""
        if old := self.notices.pop(key, None):
            old.hide()
            old.deleteLater()
        if text:
            bar = self.notices[key] = QFrame()
            bar.setAutoFillBackground(True)
            bar.setBackgroundRole(QPalette.ColorRole.ToolTipBase)
            bar.setAccessibleName(text)
            message = label(for_window(text, self.session.geometry.depth_unit), wrap=True)
            message.setForegroundRole(QPalette.ColorRole.ToolTipText)
            buttons = buttons or {"Close": lambda: self.notice(key, "")}
            layout = row(message, *(button(title, run) for title, run in buttons.items()), grow=0)
            layout.setContentsMargins(8, 3, 6, 3)
            bar.setLayout(layout)
            self._column.insertWidget(0, bar)
            bar.show()

    def tell_of_layout(self) -> None:
        """Say what this well lacks for the layout's tracks."""
        self.notice("layout", self._layout_notes())

    def acknowledge_ungrouped(self, class_names: Iterable[str]) -> None:
        """Stop saying that these classes have no group."""
        self.ungrouped.acknowledge(class_names)
        self._tell_of_ungrouped()

    def showEvent(self, event: QShowEvent) -> None:
        """Give the panels their first width. Until now there was no room for it."""
        super().showEvent(event)
        if self._has_panel_width:
            return
        self._has_panel_width = True
        if not self._restore_layout():
            self.resizeDocks([self.docks["Picks"]], [self.pick_panel.sizeHint().width()], Qt.Orientation.Horizontal)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Holding Space hides the picks. An action cannot do this, since it never hears the key come up."""
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self.view_model.hide_picks(event.type() != QEvent.Type.KeyRelease)
        elif event.type() == QEvent.Type.FocusOut:
            self.view_model.hide_picks(False)
        return False

    def _lay_out(self) -> None:
        centre = QWidget()
        self._column = QVBoxLayout(centre)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(2)
        self._column.addWidget(self.track_palette)
        self.track_palette.hide()
        self._column.addWidget(self.tracks, 1)
        self._column.addWidget(self.describing_bar)
        self.setCentralWidget(centre)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        policy.setRetainSizeWhenHidden(True)
        self.score_panel.setSizePolicy(policy)
        self._add_dock("Agreement", "Agreement", self.score_panel)
        self._add_dock("Picks", "Picks", self.pick_panel)
        for title, panel in own_panels(self.view_model, self.run_action).items():
            self._add_dock(title, title, panel)
        for plugin in plugins("tracks", "panels"):
            self._start(plugin)
        tabbed = list(self.docks.values())[1:]
        for first, second in pairwise(tabbed):
            self.tabifyDockWidget(first, second)
        for dock in self.docks.values():
            dock.setTitleBarWidget(QWidget())  # its tab names it, or the comparison that it shows
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.docks["Picks"].raise_()
        self.resizeDocks([self.docks["Agreement"], self.docks["Picks"]], [1, 10_000], Qt.Orientation.Vertical)
        self._restore_layout()

    def _restore_layout(self) -> bool:
        """Put the panels as the user last left them, and return whether that is known."""
        layout = settings().value("layout")
        is_restored = layout is not None and self.restoreState(layout)
        self.style_tabs()
        return is_restored

    def style_tabs(self) -> None:
        """Call it after the panels are restored, for which Qt makes new tab bars."""
        small = self.font()
        small.setPointSizeF(0.9 * small.pointSizeF())  # so that every tab's title fits on a laptop's screen
        for tabs in self.findChildren(QTabBar):
            tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            tabs.setFont(small)
            tabs.setElideMode(Qt.TextElideMode.ElideNone)  # with a plugin's tabs, scrolling beats "Pi…"

    def _add_dock(self, key: str, title: str, panel: QWidget) -> None:
        dock = self.docks[key] = QDockWidget(menu_text(title), self)
        dock.setObjectName(key)
        # A floating panel would be another window, where the keys do not work.
        dock.setFeatures(dock.features() & ~QDockWidget.DockWidgetFeature.DockWidgetFloatable)
        dock.setWidget(panel)
        self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)

    def _start(self, plugin: Plugin) -> None:
        workspace = PluginWorkspace(self.view_model, self.loader, plugin)
        if plugin.kind == "tracks" and (track := workspace.make(OptionalTrack)):
            self.tracks.add_track(plugin.name, track)
        elif plugin.kind == "panels" and (panel := workspace.make(QWidget)) is not None:
            self._add_dock(workspace.dock_key, workspace.title, panel)
        else:
            self._name_set_aside()
            return
        workspace.dropped.connect(partial(self._drop, workspace))
        self.workspaces.append(workspace)

    def _drop(self, workspace: PluginWorkspace) -> None:
        if workspace.plugin.kind == "panels":
            self.removeDockWidget(self.docks[workspace.dock_key])
        self.view_model.display_changed.emit()
        self._name_set_aside()

    def _name_set_aside(self) -> None:
        self.notice("plugins", " ".join(f"{each.refusal}." for each in plugins("tracks", "panels") if each.problem))

    def _on_change(self, change: Change) -> None:
        if Change.SETUP in change:
            self.setProperty(DEPTH_UNIT, self.session.geometry.depth_unit)
            self._tell_of_ungrouped()

    def _layout_notes(self) -> str:
        layout = self.view_model.layout
        return layout.problem or " ".join(notes_on(layout.template, layout.painters, self.view_model.snapshot()))

    def _drop_stale_layout_notice(self) -> None:
        if "layout" in self.notices and self.notices["layout"].accessibleName() != self._layout_notes():
            self.notice("layout", "")

    def _tell_of_ungrouped(self) -> None:
        names = self.ungrouped.names
        if not names:
            self.notice("ungrouped", "")
            return
        quoted = ", ".join(f"'{name}'" for name in names)
        if len(names) == 1:
            start = f"The new class {quoted} has no group, so its picks"
        else:
            start = f"The new classes {quoted} have no group, so their picks"
        text = f"{start} count in neither fracture density nor structural dip."
        buttons = {"Classes…": lambda: self.run_action("classes"), "Close": lambda: self.acknowledge_ungrouped(names)}
        self.notice("ungrouped", text, **buttons)

    def _on_images(self) -> None:
        lost = " ".join(self.loader.lost.values())
        text = f"{lost} Picks and exports work without the image." if lost else ""
        self.notice("lost", text, **{"Locate the log…": lambda: self.run_action("locate")})
        self._tell_of_outdated()
        if self.view_model.layout.problem:
            self.tell_of_layout()
        if not self._has_first_view and (image := self.view_model.image_in("picks")) is not None:
            self._has_first_view = True
            self.tell_of_layout()
            first_m = image.log.geometry.depth_at(image.renderer.first_data_row - 0.5)
            self.view_model.viewport.first_view(first_m, self.tracks.picks.transform.width_px)
            self.notice("notes", for_open_log(" ".join(image.log.notes)))

    def _tell_of_outdated(self) -> None:
        """Say if a file now gives another frame than the project holds, which stays until the user agrees."""
        frames = self.session.placed.frames
        parts = [f"the {' and '.join(what)} of {frames[key].label}" for key, what in self.loader.outdated.items()]
        text = f"Dipline now reads {', and '.join(parts)} differently. Your dips and classes keep the older reading."
        buttons = {
            "Use the new reading": lambda: self.run_action("reread"),
            "Close": lambda: self.notice("outdated", ""),
        }
        self.notice("outdated", text if parts else "", **buttons)

    def _on_saving(self) -> None:
        autosave = self.session.document.autosave
        if not autosave.failure:
            self.notice("saving", "")
            return
        text = f"Your latest edits are NOT SAVED. {autosave.failure} They are kept while this window is open."
        if "saving" not in self.notices or self.notices["saving"].accessibleName() != text:
            buttons: dict[str, Callable[[], object]] = {
                "Try again": autosave.submit,
                "Save As…": lambda: self.run_action("save_as"),
            }
            self.notice("saving", text, **buttons)
