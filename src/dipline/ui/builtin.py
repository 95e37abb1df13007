"""Dipline's own optional tracks and panels. Plugins add theirs after these."""

from PySide6.QtWidgets import QWidget

from dipline.ui.core_view import CoreView
from dipline.ui.structure.panel import StructurePanel
from dipline.ui.tracks.area import OptionalTrack
from dipline.ui.tracks.curve_track import CurveHeader, CurveTrack, shown_curve
from dipline.ui.tracks.density import DensityHeader, DensityTrack
from dipline.ui.tracks.tadpoles import TadpoleHeader, TadpoleTrack
from dipline.ui.view_model import WellViewModel


def own_tracks(view_model: WellViewModel) -> dict[str, OptionalTrack]:
    """The tracks by title. A plugin's name is in lower case, so it is never one of these."""
    curve, tadpoles, density = CurveTrack(view_model), TadpoleTrack(view_model), DensityTrack(view_model)
    return {
        "Curve": OptionalTrack(
            CurveHeader(curve), curve, lambda: shown_curve(view_model) is not None, before_image=True
        ),
        "Tadpoles": OptionalTrack(TadpoleHeader(tadpoles), tadpoles, lambda: view_model.display.tadpoles),
        "Density": OptionalTrack(DensityHeader(density), density, lambda: view_model.display.density),
    }


def own_panels(view_model: WellViewModel) -> dict[str, QWidget]:
    """The panels by title."""
    return {"Structure": StructurePanel(view_model), "Core": CoreView(view_model)}
