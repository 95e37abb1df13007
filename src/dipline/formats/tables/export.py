"""Picks written for Dipline and for other programs."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path

import numpy as np

from dipline.errors import DiplineError
from dipline.files import replacing
from dipline.formats.tables.cells import number_text
from dipline.formats.tables.columns import counted
from dipline.formats.tables.layouts import LAYOUTS, Column, Export
from dipline.formats.tables.writing import is_workbook, write_grid, write_las_table
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Picks
from dipline.plugins import ExportJob, PickExporter
from dipline.plugins.registry import find, plugins


def write_picks(
    path: str | Path,
    picks: Picks,
    geometry: LogGeometry | None = None,
    *,
    layout: str = "dipline",
    depth_unit: str = "m",
    well: str = "",
) -> None:
    """Write the picks, sorted by depth, with the exporter of this name. Ours write a workbook if it ends in .xlsx."""
    if (plugin := find("exporters", layout)) is None:
        names = ", ".join(each.name for each in plugins("exporters"))
        raise DiplineError(f"There is no layout '{layout}'. Use one of {names}.")
    if depth_unit not in ("m", "ft"):
        raise DiplineError(f"'{depth_unit}' is not a depth unit. Use m or ft.")
    job = ExportJob(picks.by_depth(), geometry, depth_unit, well)
    # Ours leave no half of a file by themselves.
    with plugin.guarded(), nullcontext(Path(path)) if plugin.own else replacing(Path(path)) as target:
        plugin.load().write(target, job)


def _exporter(layout: str) -> PickExporter:
    return PickExporter(LAYOUTS[layout].label, (LAYOUTS[layout].suffix, ".xlsx"), partial(_write, layout))


def _write(layout: str, path: Path, job: ExportJob) -> None:
    chosen = LAYOUTS[layout]
    check_layout(layout, job.picks, job.geometry)
    columns = chosen.columns(Export(job.picks, job.geometry, job.depth_unit, job.well))
    names, units = [column.name for column in columns], [column.unit for column in columns]
    numeric = [isinstance(column.values, np.ndarray) for column in columns]
    rows = list(zip(*(_cells(column, chosen.null) for column in columns), strict=True))
    if layout == "las" and not is_workbook(path):
        write_las_table(path, names, units, rows, numeric, job.well)
    else:
        write_grid(path, [names] if layout == "dipline" else [names, units], rows, numeric)


def _cells(column: Column, null: str) -> list[str]:
    if isinstance(column.values, list):
        return column.values
    return [number_text(value, null) for value in column.values.tolist()]


def check_layout(layout: str, picks: Picks, geometry: LogGeometry | None) -> None:
    """Refuse one of our layouts that needs true dips, for picks that lack them."""
    without = picks[np.isnan(picks.true_dip_deg)]
    if layout not in LAYOUTS or not LAYOUTS[layout].needs_true_dips or not len(without):
        return
    label = LAYOUTS[layout].label
    problem = f"The {label} layout needs true dips, which are unknown for {counted(len(without), 'pick')}"
    lacks = geometry.orientation.lacks if geometry else "the log's orientation and a survey"
    cause = f". Give {lacks}" if lacks else f", first at {without.depth_m[0]:.2f} m ({without.flag[0]}). Correct that"
    raise DiplineError(f"{problem}{cause}, or use the Dipline layout.")


DIPLINE, TECHLOG, WELLCAD, GEOLOG, LAS = map(_exporter, ("dipline", "techlog", "wellcad", "geolog", "las"))
