"""Dipline's own optional tracks and panels, as plugins."""

from typing import cast

from dipline.plugins import Panel, Track, Workspace
from dipline.ui.commands import view
from dipline.ui.core_view import CoreView
from dipline.ui.structure.panel import StructurePanel
from dipline.ui.tracks.area import Column
from dipline.ui.tracks.curve_track import CurveTrack, shown_curve
from dipline.ui.tracks.density import DensityHeader, DensityTrack
from dipline.ui.tracks.headers import CurveHeader
from dipline.ui.tracks.tadpoles import TadpoleHeader, TadpoleTrack
from dipline.ui.well_view import WellView
from dipline.ui.workspace import PluginWorkspace


def _well_view(workspace: Workspace) -> WellView:
    return cast(PluginWorkspace, workspace).well_view


def _curve(workspace: Workspace) -> Column:
    well_view, view_model = _well_view(workspace), _well_view(workspace).view_model
    return Column(
        CurveHeader(view_model),
        CurveTrack(view_model),
        lambda: shown_curve(view_model) is not None,
        lambda: view.toggle_curve(well_view),
        before_image=True,
    )


def _tadpoles(workspace: Workspace) -> Column:
    well_view = _well_view(workspace)
    track = TadpoleTrack(well_view.view_model)
    return Column(
        TadpoleHeader(track),
        track,
        lambda: well_view.view_model.display.tadpoles,
        lambda: view.toggle(well_view, "tadpoles"),
    )


def _density(workspace: Workspace) -> Column:
    well_view = _well_view(workspace)
    track = DensityTrack(well_view.view_model)
    return Column(
        DensityHeader(track),
        track,
        lambda: well_view.view_model.display.density,
        lambda: view.toggle(well_view, "density"),
    )


CURVE = Track("Curve", _curve)
TADPOLES = Track("Tadpole", _tadpoles)
DENSITY = Track("Fracture density", _density)
STRUCTURE = Panel("Structure", lambda workspace: StructurePanel(_well_view(workspace)))
CORE = Panel("Core", lambda workspace: CoreView(_well_view(workspace).view_model))
