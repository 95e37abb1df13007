"""Dipline's own panels. Plugins add theirs after these."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from dipline.ui.core_view import CoreView
from dipline.ui.panels.interval_panel import IntervalPanel
from dipline.ui.structure.figures_panel import FiguresPanel
from dipline.ui.structure.panel import StructurePanel
from dipline.ui.view_model import WellViewModel
from dipline.ui.wall_feature_panel import WallFeaturePanel


def own_panels(view_model: WellViewModel, run: Callable[[str], None]) -> dict[str, QWidget]:
    """The panels by title. `run` runs an action by its name."""
    return {
        "Structure": StructurePanel(view_model),
        "Core": CoreView(view_model),
        "Breakouts": WallFeaturePanel(view_model, run),
        "Intervals": IntervalPanel(view_model, run),
        "Figures": FiguresPanel(view_model, run),
    }
