"""What goes to other people: the density curves, and pictures of the views."""

import math
from pathlib import Path

import numpy as np

from dipline.errors import DiplineError
from dipline.files import check_writable
from dipline.formats.las_writer import LasItem, write_curves
from dipline.geometry.log_geometry import LogGeometry
from dipline.structure.density import FractureDensity
from dipline.ui.commands.files import export, inputs_of
from dipline.ui.dialogs.form import Form
from dipline.ui.view_pictures import save_picture
from dipline.ui.well_view import WellView
from dipline.ui.widgets import DropDown, choose_output, file_filter
from dipline.units import in_unit
from dipline.well_header import WellHeader

_DENSITY_STEPS = {"m": 0.1, "ft": 0.5}


def export_density(well_view: WellView) -> None:
    view_model, session = well_view.view_model, well_view.session
    project = session.document.path
    density, geometry, well = (
        well_view.view_model.snapshot().density,
        session.geometry,
        session.document.project.interpretation.header,
    )
    if not len(density.spans_m):
        raise DiplineError("There is no fracture density yet: it is counted only in intervals marked as reviewed.")
    window_m = view_model.layout.density_window_m
    suggestion, kinds = project.with_name(f"{project.stem}-density.las"), file_filter("LAS", [".las"])
    export(
        well_view,
        "the fracture density",
        suggestion,
        kinds,
        lambda path: write_density(path, density, window_m, geometry, well),
    )


def write_density(
    path: Path, density: FractureDensity, window_m: float, geometry: LogGeometry, well: WellHeader
) -> None:
    """Write a LAS file over the whole log, in its depth unit, with nulls where there is no density."""
    unit = geometry.depth_unit
    per_m, step = in_unit(1.0, unit), _DENSITY_STEPS[unit]
    first, last = math.floor(geometry.top_m * per_m / step), math.ceil(geometry.bottom_m * per_m / step)
    depth = step * np.arange(first, last + 1, dtype=np.float64)
    p10, corrected = density.at(depth / per_m, window_m)
    curves = {
        LasItem("DEPT", unit, "", "Measured depth"): depth,
        LasItem("P10", f"1/{unit}", "", "Fractures counted along the hole"): p10 / per_m,
        LasItem("P10C", f"1/{unit}", "", "The same, Terzaghi-corrected"): corrected / per_m,
    }
    if np.isfinite(tvd_m := geometry.orientation.tvd_m(depth / per_m)).any():
        curves[LasItem("TVD", unit, "", "True vertical depth below measured depth 0")] = tvd_m * per_m
    write_curves(
        path, well, curves, step, [LasItem("WIND", unit, f"{window_m * per_m:g}", "Length of the counting window")]
    )


def export_picture(well_view: WellView) -> None:
    widgets = well_view.views()
    form = Form(well_view, "Save a picture", "The view as it is on screen.")
    view = DropDown(((name, name) for name in widgets), focus=True)
    kind = DropDown([("PNG", ".png"), ("SVG, with lines and text that can be edited", ".svg")], focus=True)
    form.rows.addRow("View", view)
    form.rows.addRow("Format", kind)
    if (chosen := form.run("Save…", lambda: (view.value, kind.value))) is None:
        return
    name, suffix = chosen
    project = well_view.view_model.project_path
    suggestion = project.with_name(f"{project.stem}-{'-'.join(name.lower().split())}{suffix}")
    if path := choose_output(well_view, "Save a picture", suggestion, file_filter("Pictures", [suffix])):
        check_writable(path, inputs_of(well_view))
        save_picture(well_view.view_model, widgets[name], path)
