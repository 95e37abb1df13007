"""Dipline's own optional tracks and panels. Plugins add theirs after these."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from dipline.ui.core_view import CoreView
from dipline.ui.structure.panel import StructurePanel
from dipline.ui.tracks.base import TrackWidget
from dipline.ui.tracks.column import HeadedTrack, OptionalTrack
from dipline.ui.tracks.curve_track import CurveHeader, CurveTrack, shown_curve
from dipline.ui.tracks.density import DensityHeader, DensityTrack
from dipline.ui.tracks.headers import TrackHeader
from dipline.ui.tracks.tadpoles import TadpoleHeader, TadpoleTrack
from dipline.ui.view_model import WellViewModel
from dipline.ui.wall_feature_panel import WallFeaturePanel

T = TypeVar("T", bound=TrackWidget)


def own_tracks(view_model: WellViewModel) -> dict[str, OptionalTrack]:
    """The tracks by title. A plugin's name is in lower case, so it is never one of these."""

    def maker(header_class: Callable[[T], TrackHeader], track_class: type[T]) -> Callable[[], HeadedTrack]:
        def make() -> HeadedTrack:
            track = track_class(view_model)
            return HeadedTrack(header_class(track), track)

        return make

    return {
        "Curve": OptionalTrack(
            maker(CurveHeader, CurveTrack), lambda: shown_curve(view_model) is not None, before_image=True
        ),
        "Tadpoles": OptionalTrack(maker(TadpoleHeader, TadpoleTrack), lambda: view_model.display.tadpoles),
        "Density": OptionalTrack(maker(DensityHeader, DensityTrack), lambda: view_model.display.density),
    }


def own_panels(view_model: WellViewModel, run: Callable[[str], None]) -> dict[str, QWidget]:
    """The panels by title. `run` runs an action by its name."""
    return {
        "Structure": StructurePanel(view_model),
        "Core": CoreView(view_model),
        "Breakouts": WallFeaturePanel(view_model, run),
    }
