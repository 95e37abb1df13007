"""Dipline's own optional tracks and panels, as plugins."""

from typing import cast

from dipline.plugins import Panel, Track, Workspace
from dipline.ui.commands import seeing
from dipline.ui.core_view import CoreView
from dipline.ui.desk import Desk
from dipline.ui.structure.panel import StructurePanel
from dipline.ui.tracks.area import Column
from dipline.ui.tracks.curve_track import CurveTrack, shown_curve
from dipline.ui.tracks.density import DensityHeader, DensityTrack
from dipline.ui.tracks.headers import CurveHeader
from dipline.ui.tracks.tadpoles import TadpoleHeader, TadpoleTrack
from dipline.ui.workspace import DeskWorkspace


def _desk(workspace: Workspace) -> Desk:
    return cast(DeskWorkspace, workspace).desk


def _curve(workspace: Workspace) -> Column:
    desk, bench = _desk(workspace), _desk(workspace).bench
    return Column(
        CurveHeader(bench),
        CurveTrack(bench),
        lambda: shown_curve(bench) is not None,
        lambda: seeing.toggle_curve(desk),
        before_image=True,
    )


def _tadpoles(workspace: Workspace) -> Column:
    desk = _desk(workspace)
    track = TadpoleTrack(desk.bench)
    return Column(
        TadpoleHeader(track), track, lambda: desk.bench.display.tadpoles, lambda: seeing.toggle(desk, "tadpoles")
    )


def _density(workspace: Workspace) -> Column:
    desk = _desk(workspace)
    track = DensityTrack(desk.bench)
    return Column(
        DensityHeader(track), track, lambda: desk.bench.display.density, lambda: seeing.toggle(desk, "density")
    )


CURVE = Track("Curve", _curve)
TADPOLES = Track("Tadpole", _tadpoles)
DENSITY = Track("Fracture density", _density)
STRUCTURE = Panel("Structure", lambda workspace: StructurePanel(_desk(workspace)))
CORE = Panel("Core", lambda workspace: CoreView(_desk(workspace).bench))
