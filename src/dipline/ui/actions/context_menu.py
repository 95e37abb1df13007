"""The menu of a right-click on the image: those actions of the table that suit what is selected."""

from collections.abc import Mapping

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPixmap
from PySide6.QtWidgets import QMenu

from dipline.ui.commands import picks
from dipline.ui.panels.attribute_menus import add_lists
from dipline.ui.well_view import WellView
from dipline.ui.widgets import menu_text

_VERDICTS = ("accept", "reject")
_FOR_ONE_PICK = ("snap", "arcs", "whole", "delete")
_FOR_SEVERAL_PICKS = ("snap", "delete")
_FOR_A_RANGE = ("accept_trend", "thin", "reviewed", "poor", "to_do")
_FOR_LOGGING_A_RANGE = ("crushed", "not_crushed", "add_interval")
_FOR_THE_ROCK = ("accept_page", "accept_trend", "likely_miss")
_TOOLS = ("one_click", "points", "copy")
_SWATCH_PX = 12


def show_image_menu(well_view: WellView, actions: Mapping[str, QAction], at: QPoint) -> None:
    """Open the menu at a place on the screen. `actions` are the window's, by name."""
    session, menu = well_view.session, QMenu(well_view)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def add_section(*names: str) -> None:
        menu.addActions([actions[name] for name in names])
        menu.addSeparator()

    if len(session.selected):
        menu.addActions([actions[name] for name in _VERDICTS])
        _add_classes(menu.addMenu("Class"), well_view)
        if session.interpretation.attribute_lists:
            add_lists(menu.addMenu("Describe"), well_view.view_model)
        menu.addSeparator()
        add_section(*(_FOR_ONE_PICK if len(session.selected) == 1 else _FOR_SEVERAL_PICKS))
    elif session.selected_feature is not None:
        add_section(*_VERDICTS, "delete")
    add_section(*_TOOLS)
    add_section(*(_FOR_A_RANGE if session.selected_span_m else _FOR_THE_ROCK))
    if session.selected_span_m:
        add_section(*_FOR_LOGGING_A_RANGE)
    add_section("undo")
    menu.popup(at)


def _add_classes(menu: QMenu, well_view: WellView) -> None:
    """Every class of the project, since only some have keys."""
    session = well_view.session
    for pick_class in session.interpretation.classes:
        swatch = QPixmap(_SWATCH_PX, _SWATCH_PX)
        swatch.fill(QColor(pick_class.colour))
        title = menu_text(session.image.class_name(pick_class.name))
        entry = menu.addAction(QIcon(swatch), f"{title}\t{pick_class.key}")
        entry.triggered.connect(lambda _=False, chosen=pick_class: picks.give_class(well_view, chosen))
