"""The structure panel: its views and switches, and when they are drawn again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from dipline.errors import DiplineError
from dipline.picks.groupings import DipZone, FractureSet
from dipline.plotting.figures.figure import StructureFigure
from dipline.plotting.figures.pole_figures import roses_figure, sets_figure, stereonet_figure
from dipline.plotting.figures.render_target import RenderedFigure
from dipline.plotting.figures.scope import BY_SET, FigureScope, Switches
from dipline.plotting.figures.section_figure import has_section, section_figure
from dipline.plotting.figures.stress_figure import stress_figure
from dipline.plotting.figures.walkout_figure import walkout_figure
from dipline.plotting.figures.zones_figure import zones_figure
from dipline.session import groupings
from dipline.session.session import Change
from dipline.ui.structure import grouping
from dipline.ui.structure.canvas import FigureCanvas
from dipline.ui.tasks import Task
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import DropDown, button, row, warn

_SOON_MS = 60
_PAUSE_MS = 350
_MANY_ROWS = 2000
_OPTIONS = {
    "poles": "Poles",
    "contours": "Density contours",
    "means": "Mean planes",
    "hole": "Hole and blind zone",
    "equal_angle": "Equal-angle projection",
    "weighted": "Weight for sampling bias (Terzaghi)",
    "remove_dip": "Remove structural dip",
    "true_scale": "No vertical exaggeration",
}
_NET_OPTIONS = ("poles", "contours", "means", "hole", "equal_angle", "weighted")


@dataclass(frozen=True)
class FigureView:
    """`chooses` names the switch that the drop-down list sets."""

    figure: Callable[[FigureScope], StructureFigure]
    chooses: str = ""
    options: tuple[str, ...] = ()


VIEWS = {
    "Stereonet": FigureView(stereonet_figure, "show", (*_NET_OPTIONS, "remove_dip")),
    "Roses": FigureView(roses_figure, "show", ("weighted", "remove_dip")),
    "Sets": FigureView(sets_figure, "", _NET_OPTIONS),
    "Walkout": FigureView(walkout_figure, "beds", ("remove_dip",)),
    "Zones": FigureView(zones_figure, "beds"),
    "Stress": FigureView(stress_figure),
    "Section": FigureView(section_figure, "", ("true_scale",)),
}


class StructurePanel(QWidget):
    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self._session = view_model.session
        self.canvas = FigureCanvas(view_model)
        self.tabs = {title: self._tab(title) for title in VIEWS}
        self.which = DropDown(chosen=lambda value: self.switch(**{VIEWS[self.switches.view].chooses: value})).narrow(7)
        self.in_view = self._tick("In view", "in_view", "Plot only the depths on screen")
        self.proposals = self._tick("Proposals", "proposals", "Add the proposals that have no verdict yet")
        self.remove_dip = self._tick("Remove dip", "remove_dip", "Show picks with their zone's dip taken out")
        self.options = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.options.setText("Show  ")
        self.options.setMenu(QMenu(self))
        self.options.menu().aboutToShow.connect(self._list_options)
        runs = {"Suggest": self._suggest, "Add…": self._add, "Edit…": self._edit, "Remove": self._remove}
        self.buttons = {title: button(title, partial(self._attempt, run)) for title, run in runs.items()}
        self._lay_out()
        self._task: Task | None = None
        self._stale, self._seen = True, self._settings()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._start)
        self.canvas.chosen_changed.connect(self._show_controls)
        self.canvas.opened.connect(self._edit)
        view_model.changed.connect(self._on_change)
        view_model.display_changed.connect(self._on_display)
        view_model.viewport.changed.connect(self._on_scroll)
        self._show_controls()

    @property
    def switches(self) -> Switches:
        """The stored switches, with the default in place of any choice that the project no longer offers."""
        stored = dict(self._view_model.display.structure)
        offered = {"view": list(VIEWS)}
        for name in ("show", "beds"):
            offered[name] = [value for _, value in self._choices(name)]
        for name, values in offered.items():
            if stored.get(name) not in values:
                stored[name] = values[0]
        return Switches.from_plain(stored)

    @property
    def settled(self) -> bool:
        return not self._stale and self._task is None

    def switch(self, **values: Any) -> None:
        if "remove_dip" in values:
            self._view_model.set_removing_dip(values.pop("remove_dip"))
        if values:
            self._view_model.change_display(structure=self._view_model.display.structure | values)

    def picture_widget(self) -> QWidget:
        """The view now showing, brought up to date first."""
        if not self.settled:
            self._drop_task()
            self._stale = False
            self.canvas.show_rendered(self._renderer()())
        return self.canvas

    def paintEvent(self, event: QPaintEvent) -> None:
        """A dock that comes out from behind another tab gets no show event, but it is painted."""
        if self._stale and not self._timer.isActive():
            self._timer.start(0)

    @property
    def _on_screen(self) -> bool:
        return not self.visibleRegion().isEmpty()

    def _tab(self, title: str) -> QToolButton:
        """A button that acts as a tab. A real tab bar pads its titles too much for all of them to fit the dock."""
        tab = QToolButton(autoRaise=True)
        tab.setText(title)
        tab.setCheckable(True)
        tab.setAutoExclusive(True)
        tab.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        tab.setMinimumWidth(self.fontMetrics().horizontalAdvance(title) + 10)
        tab.clicked.connect(lambda: self.switch(view=title))
        return tab

    def _tick(self, title: str, name: str, tip: str) -> QCheckBox:
        box = QCheckBox(title)
        box.setToolTip(tip)
        box.clicked.connect(lambda ticked: self.switch(**{name: ticked}))
        return box

    def _lay_out(self) -> None:
        for control in (*self.tabs.values(), self.in_view, self.proposals, self.remove_dip, self.options):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for each in self.buttons.values():
            each.setMinimumWidth(self.fontMetrics().horizontalAdvance(each.text()) + 14)
        self.which.setMaximumWidth(16 * self.fontMetrics().height())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 2, 6, 2)
        layout.setSpacing(4)
        tabs = row(*self.tabs.values())
        tabs.setSpacing(0)
        layout.addLayout(tabs)
        switches = row(self.which, self.in_view, self.proposals, None, self.options)
        switches.setStretch(0, 100)
        layout.addLayout(switches)
        layout.addWidget(self.canvas, 1)
        layout.addLayout(row(*self.buttons.values(), None, self.remove_dip))

    def _choices(self, name: str) -> list[tuple[str, str]]:
        """The titles and values of the drop-down list, for the switch "show" or "beds"."""
        classes = self._session.classes
        if name == "beds":
            choices = [("All beds", "group:bedding")]
            classes = tuple(each for each in classes if each.group == "bedding")
        else:
            choices = [("All picks", ""), ("All beds", "group:bedding"), ("All fractures", "group:fracture")]
            if self._session.interpretation.sets and self._oriented:
                choices.append(("Fractures by set", BY_SET))
        return [*choices, *((each.name, f"class:{each.name}") for each in classes)]

    @property
    def _oriented(self) -> bool:
        return self._session.geometry.orientation.lacks is None

    def _show_controls(self) -> None:
        switches = self.switches
        view = VIEWS[switches.view]
        self.tabs[switches.view].setChecked(True)
        self.tabs["Section"].setVisible(switches.view == "Section" or has_section(self._view_model.snapshot()))
        self.which.setVisible(bool(view.chooses))
        if view.chooses:
            self.which.set_items(self._choices(view.chooses))
            self.which.value = getattr(switches, view.chooses)
        self.in_view.setChecked(switches.in_view)
        self.proposals.setChecked(switches.proposals)
        self.proposals.setVisible(switches.view != "Stress")
        self.options.setVisible(bool(view.options))
        for title, each in self.buttons.items():
            each.setVisible(switches.view == "Sets" or (switches.view == "Zones" and title != "Suggest"))
            each.setEnabled(self._oriented and (title in ("Suggest", "Add…") or self.canvas.chosen is not None))
        self.remove_dip.setVisible(switches.view == "Zones")
        self.remove_dip.setChecked(self._view_model.removes_dip)
        self.remove_dip.setEnabled(self._can_remove_dip)

    @property
    def _can_remove_dip(self) -> bool:
        has_zones = bool(self._session.interpretation.zones)
        return self._view_model.removes_dip or (has_zones and self._oriented)

    def _list_options(self) -> None:
        menu, ticks = self.options.menu(), vars(self.switches) | {"remove_dip": self._view_model.removes_dip}
        menu.clear()
        for name in VIEWS[self.switches.view].options:
            action = menu.addAction(_OPTIONS[name])
            action.setCheckable(True)
            action.setChecked(ticks[name])
            action.setEnabled(name != "remove_dip" or self._can_remove_dip)
            action.triggered.connect(lambda ticked, name=name: self.switch(**{name: ticked}))

    def _attempt(self, run: Callable[[], object]) -> None:
        try:
            run()
        except DiplineError as error:
            warn(self, str(error))

    def _suggest(self) -> None:
        grouping.suggest_sets(self._view_model, self.canvas.scope(self.switches).plotted(BY_SET, removed=()).lying)

    def _add(self) -> None:
        session = self._session
        if self.switches.view == "Sets":
            grouping.edit_set(self, session, groupings.set_round_selection(session))
        else:
            grouping.edit_zone(self, session, groupings.suggested_zone_span_m(session, self._view_model.working_span_m))

    def _edit(self) -> None:
        chosen = self.canvas.chosen
        if isinstance(chosen, FractureSet):
            grouping.edit_set(self, self._session, chosen)
        elif isinstance(chosen, DipZone):
            grouping.edit_zone(self, self._session, (chosen.top_m, chosen.bottom_m), chosen)

    def _remove(self) -> None:
        if self.canvas.chosen is not None:
            groupings.remove_grouping(self._session, self.canvas.chosen)

    def _settings(self) -> tuple[object, ...]:
        display = self._view_model.display
        return (
            display.structure,
            self._view_model.removes_dip,
            self._view_model.image_in("picks") is None,
            display.image_id,
        )

    def _on_change(self, change: Change) -> None:
        if Change.SETUP in change:
            self._show_controls()
        if change & (Change.PICKS | Change.SETUP):
            self._outdate()

    def _on_scroll(self) -> None:
        if self._view_model.display.structure.get("in_view"):
            self._outdate()

    def _on_display(self) -> None:
        if (settings := self._settings()) != self._seen:
            self._seen, self._stale = settings, True
            self._drop_task()
            self.canvas.choose(None)
            self._show_controls()
            self._start()

    def _outdate(self) -> None:
        """A small project is redrawn as it changes. A large one waits for a pause, to leave the keys their speed."""
        self._stale = True
        if not self._on_screen:
            return
        if len(self._session.rows) > _MANY_ROWS:
            self._timer.start(_PAUSE_MS)
        elif not self._timer.isActive():
            self._timer.start(_SOON_MS)

    def _renderer(self) -> Callable[[], RenderedFigure]:
        """A function that draws the figure as it stands now, and that may run on another thread."""
        scope, target = self.canvas.scope(self.switches), self.canvas.target
        return lambda: target.render(VIEWS[scope.switches.view].figure(scope))

    def _start(self) -> None:
        if self._stale and self._on_screen and (self._task is None or self._task.cancelled):
            self._stale = False
            render = self._renderer()
            self._task = self._view_model.tasks.start("", lambda _: render(), self._finish)

    def _finish(self, figure: RenderedFigure) -> None:
        self._task = None
        self.canvas.show_rendered(figure)
        if not self._timer.isActive():
            self._start()

    def _drop_task(self) -> None:
        if self._task is not None:
            self._task.cancel()
            self._task = None
