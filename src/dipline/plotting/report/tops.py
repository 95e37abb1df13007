"""The table of formation tops, each with the figures of the rock below it."""

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.intervals import SLIVER_M
from dipline.layout.report_options import ReportOptions
from dipline.plotting.report.flow import Flow
from dipline.plotting.report.scope import ReportScope
from dipline.plotting.report.tables import FilledColumn, TableColumn, number_cells
from dipline.structure.interval_figures import IntervalFigures
from dipline.structure.positions import hole_orientation, positions
from dipline.units import in_unit


def write_tops(flow: Flow, scope: ReportScope, options: ReportOptions) -> None:
    """Add a row for each top at the report's depths. A well with none gets no table."""
    well, (top_m, bottom_m) = scope.well.interpreted_well, scope.span_m
    tops = [each for each in well.intervals if each.kind == "top" and top_m <= each.top_m <= bottom_m]
    if not tops:
        return
    tops.sort(key=lambda each: each.top_m)
    depth_m = np.array([each.top_m for each in tops])
    end_m = min(scope.logged_span_m[1] + well.geometry.step_m, bottom_m)  # past the whole of the last row
    edges_m = np.append(np.unique(depth_m), max(end_m, depth_m[-1] + SLIVER_M))
    figures, rows = IntervalFigures(well, edges_m), edges_m.searchsorted(depth_m)
    unit = well.geometry.depth_unit
    per_m = in_unit(1.0, unit)

    def column(title: str, values: Floats, decimals: int = 2) -> FilledColumn:
        return TableColumn(title, True), number_cells(values, decimals)

    columns = [
        (TableColumn("Formation"), [each.text for each in tops]),
        column(f"MD ({unit})", depth_m * per_m),
        column(f"TVD ({unit})", hole_orientation(well).tvd_m(depth_m) * per_m),
        column(f"Elevation ({unit})", positions(well, depth_m)[:, 2] * per_m),
        column(f"Reviewed ({unit})", figures.reviewed_m[rows] * per_m),
        column("All fractures", figures.fractures[rows], 0),
        column(f"P10 (per {unit})", figures.p10_per_m[rows] / per_m),
    ]
    if "thickness" in options.figures:
        columns.append(column(f"TST ({unit})", figures.tst_m[rows] * per_m))
    key = [("Reviewed", "Figures are of the reviewed depths down to the next top, or to the end of the log.")]
    flow.keyed_table("Tops", key, columns)
