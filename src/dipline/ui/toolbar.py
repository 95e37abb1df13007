"""The toolbar of an open project."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSlider, QToolBar

from dipline.image_log.colour_maps import COLOUR_MAPS
from dipline.picker import KEEP_FROM
from dipline.plotting.depth_scale import SCALES
from dipline.session.session import Change
from dipline.ui.icons import icon
from dipline.ui.model_run import ModelRun
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import DropDown, button, label
from dipline.units import format_length
from dipline.well import Reference

_MOST_CONFIDENT_PERCENT = 95


class Toolbar(QToolBar):
    def __init__(self, view_model: WellViewModel, model_run: ModelRun, actions: Mapping[str, QAction]) -> None:
        super().__init__("Toolbar")
        self._view_model = view_model
        self._model_run = model_run
        self._actions = actions
        self.setObjectName("toolbar")
        self._iconed: list[str] = []
        self._shows_stop = False
        self.setMovable(False)
        self.setIconSize(QSize(18, 18))
        self.toggleViewAction().setVisible(False)
        if (layout := self.layout()) is not None:
            layout.setSpacing(4)
        self._add(open="", undo="", redo="")
        self.addSeparator()
        self._add(pick="Pick")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.slider.setRange(round(100 * KEEP_FROM), _MOST_CONFIDENT_PERCENT)
        self.slider.setFixedWidth(110)
        self.slider.setToolTip("Show proposals from this confidence up. The score stays at the run's threshold.")
        self.slider.valueChanged.connect(self._show_from)
        self._confidence = label()
        self.addWidget(self.slider)
        self.addWidget(self._confidence)
        self.addSeparator()
        self._add(one_click="One click", points="Points", copy="Copy", snap="Snap")
        self.addSeparator()
        self.normalisation = DropDown(
            [("Static", False), ("Dynamic", True)], lambda on: view_model.change_style(dynamic=on)
        )
        self.colour_map = DropDown(((name.capitalize(), name) for name in COLOUR_MAPS), self._set_colour_map)
        self.scale = DropDown(chosen=view_model.viewport.set_scale)
        self.scale.setMinimumContentsLength(6)
        self.reference = DropDown(chosen=view_model.session.use_reference).narrow(10)
        self.colour_map.narrow(7)
        for widget in (self.normalisation, self.colour_map, self.scale):
            self.addWidget(widget)
        self.addSeparator()
        self._add(export="", keys="")
        adjust = button("Adjust…", actions["adjust_reference"].trigger)
        self._reference_parts = [
            self.addSeparator(),
            *map(self.addWidget, (label("Reference"), self.reference, adjust)),
        ]
        view_model.changed.connect(self._follow)
        for signal in (view_model.display_changed, model_run.changed):
            signal.connect(self._refresh)
        view_model.viewport.changed.connect(self._show_scale)
        self._refresh()
        self._show_scale()
        self._draw_icons()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._draw_icons()

    def _add(self, **texts: str) -> None:
        """Add actions by name, each with the icon of that name. One with no text shows only its icon."""
        for name, text in texts.items():
            action = self._actions[name]
            action.setIconText(text)
            action.setToolTip(f"{action.text().rstrip('…')} ({action.shortcut().toString()})")
            action.setIconVisibleInMenu(False)
            action.setPriority(QAction.Priority.NormalPriority if text else QAction.Priority.LowPriority)
            self.addAction(action)
            self._iconed.append(name)

    def _draw_icons(self) -> None:
        colour = self.palette().buttonText().color().name()
        for name in self._iconed:
            self._actions[name].setIcon(icon("stop" if name == "pick" and self._shows_stop else name, colour))

    def _follow(self, change: Change) -> None:
        if Change.SETUP in change or self.slider.value() != round(100 * self._view_model.session.shown_from):
            self._refresh()

    def _show_from(self, percent: int) -> None:
        self._view_model.session.show_from(percent / 100)
        self._refresh()

    def _set_colour_map(self, name: str) -> None:
        self._view_model.change_every_style(colour_map=name)

    def _refresh(self) -> None:
        view_model, session = self._view_model, self._view_model.session
        if self._shows_stop != self._model_run.running:
            self._shows_stop = self._model_run.running
            self._actions["pick"].setIconText("Stop" if self._shows_stop else "Pick")
            self._draw_icons()
        self.slider.blockSignals(True)
        self.slider.setValue(round(100 * session.shown_from))
        self.slider.blockSignals(False)
        self._confidence.setText(f"Confidence ≥ {session.shown_from:.2f}")
        style = view_model.image_style
        self.normalisation.value, self.colour_map.value = style.dynamic, style.colour_map
        self.colour_map.setEnabled(any(image.log.colours is None for image in view_model.images.values()))
        unit = session.geometry.depth_unit
        items = [(_reference_title(each, unit), each.table_id) for each in session.interpretation.references]
        self.reference.set_items(items)
        self.reference.value = view_model.reference_table_id
        for part in self._reference_parts:
            part.setVisible(bool(items))
        # On a laptop there is no room for both the reference and the buttons' words.
        styles = Qt.ToolButtonStyle
        self.setToolButtonStyle(styles.ToolButtonIconOnly if items else styles.ToolButtonTextBesideIcon)

    def _show_scale(self) -> None:
        scale = round(self._view_model.viewport.scale, 1)
        self.scale.set_items(
            (f"1:{each:.0f}" if each >= 5 else f"1:{each:g}", each) for each in sorted({*SCALES, scale})
        )
        self.scale.value = scale


def _reference_title(reference: Reference, depth_unit: str) -> str:
    """Its name, after any shift and turn, which must stay in view when a long name is cut short."""
    parts = []
    if reference.shift_m:
        parts.append(f"shifted {format_length(round(reference.shift_m, 6), depth_unit)}")
    if reference.turn_deg:
        parts.append(f"turned {reference.turn_deg:g}°")
    return ", ".join([*parts, reference.name])
