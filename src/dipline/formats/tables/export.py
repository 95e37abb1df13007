"""Picks written for Dipline and for other programs: those of one hole, or of many in one file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from dipline.errors import DiplineError, MissingInformationError
from dipline.files import PROJECT_SUFFIX, Inputs
from dipline.formats.tables.export_files import check_export, layout_plugin, write_export
from dipline.formats.tables.export_summary import ExportSummary, flag_counts, hole_names, listed_flags
from dipline.formats.tables.layouts import LAYOUTS
from dipline.formats.tables.layouts.layout_input import (
    ExportOptions,
    Geometries,
    LayoutInput,
    PickSource,
    by_image,
    usual_geometry,
)
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.option_names import option
from dipline.picks import Picks, Status
from dipline.picks.interpreted_well import InterpretedWell
from dipline.plugins import ExportJob, PickExporter
from dipline.progress import Progress, no_progress
from dipline.well_header import WellHeader
from dipline.wording import counted, first_few

_NO_GEOMETRY = LogGeometry(0.0, 1.0, 1, Hole(np.nan))
# A campaign tells holes of one name apart by their files, which is no name to give a client.
_FILE_AFTER_NAME = re.compile(rf" \(.+{re.escape(PROJECT_SUFFIX)}\)$", re.IGNORECASE)


def write_picks(
    picks: Picks,
    path: str | Path,
    geometry: Geometries = None,
    *,
    well: str | WellHeader = "",
    overwrite: bool = False,
    source: PickSource | None = None,
    **options: Any,
) -> ExportSummary:
    """Write picks that belong to no project. The `options` are the fields of ExportOptions.

    `geometry` is the log's, which tells the hole's direction, vertical depths and the north of the azimuths.
    The source is "predictions" if every pick is a proposal and "interpretation" if not, unless it is given.
    """
    header = WellHeader(well) if isinstance(well, str) else well
    chosen = ExportOptions(source=source or source_of(picks), **options)
    return write_holes([loose_picks(picks, geometry, header, chosen)], Path(path), overwrite=overwrite)


def write_wells(
    wells: Sequence[InterpretedWell],
    path: Path,
    options: ExportOptions,
    inputs: Inputs = (),
    *,
    overwrite: bool = False,
    progress: Progress = no_progress,
) -> ExportSummary:
    """Write the wells' picks to one file, with its side tables. Given a folder, each hole gets its own file there."""
    return write_holes(holes_of(wells, options), path, inputs, overwrite=overwrite, progress=progress)


def write_holes(
    holes: Sequence[LayoutInput],
    path: Path,
    inputs: Inputs = (),
    *,
    overwrite: bool = False,
    progress: Progress = no_progress,
) -> ExportSummary:
    """Write all of an export or none of it. The holes share their options.

    Without `overwrite`, only earlier files of ours from the same source are replaced. `inputs` never are.
    """
    options = holes[0].options
    layout_plugin(options.layout)
    check_distinct_names([hole.well for hole in holes])
    layout = LAYOUTS.get(options.layout)
    remarks = []
    if layout and (layout.side_tables or layout.columns is None) and len(holes) == 1 and not holes[0].well.name:
        well = holes[0].well
        holes = [replace(holes[0], well=replace(well, header=replace(well.header, well=path.stem)))]
        remarks.append(f"The hole has no name, so it is called {path.stem}.")
    check_export(holes, path, inputs, overwrite=overwrite)
    kept = with_picks_for_layout(holes)
    paths = write_export(kept, path, progress)
    if layout:
        remarks += layout.remarks(kept)
    left_out = sum(len(hole.picks) for hole in holes) - sum(len(hole.picks) for hole in kept)
    return ExportSummary.of_holes(kept, left_out, remarks, paths)


def holes_of(wells: Sequence[InterpretedWell], options: ExportOptions) -> list[LayoutInput]:
    return [
        LayoutInput(well, well.picks.by_depth(), well.geometry_by_image or well.geometry, options) for well in wells
    ]


def loose_picks(picks: Picks, geometry: Geometries, header: WellHeader, options: ExportOptions) -> LayoutInput:
    """Picks that belong to no project, as a hole to export."""
    well = InterpretedWell(header, picks, usual_geometry(picks, geometry) or _NO_GEOMETRY, by_image(geometry))
    return LayoutInput(well, picks.by_depth(), geometry, options)


def source_of(picks: Picks) -> PickSource:
    return "predictions" if (picks.status == Status.PROPOSED).all() else "interpretation"


def usual_layout(path: Path) -> str:
    """The layout of an export that names none."""
    return "ags4" if path.suffix.lower() == ".ags" else "dipline"


def check_distinct_names(wells: Sequence[InterpretedWell]) -> None:
    """Refuse holes that a reader of the export would take for one."""
    names = [_FILE_AFTER_NAME.sub("", well.name).strip().casefold() for well in wells]
    counts = Counter(names)
    if alike := [well.name or "(no name)" for well, name in zip(wells, names, strict=True) if counts[name] > 1]:
        raise DiplineError(
            f"Some holes have the same name: {first_few(alike, most=10)}. Give each its own in the well's header."
        )


def check_has_picks(wells: Sequence[InterpretedWell], advice: str) -> None:
    """Refuse a campaign in which no hole has a pick. `advice` says how to ask for the proposals."""
    if not any(len(well.picks) for well in wells):
        raise DiplineError(f"There is nothing to export: no hole has a pick. Review some proposals, or {advice}.")


def with_picks_for_layout(holes: Sequence[LayoutInput]) -> list[LayoutInput]:
    """The holes with the picks to write. Where the layout needs true dips that some lack, this asks what to do."""
    options = holes[0].options
    lacking = [np.isnan(hole.picks.true_dip_deg) for hole in holes]
    count, total = sum(int(rows.sum()) for rows in lacking), sum(map(len, lacking))
    needs_true_dips = options.layout in LAYOUTS and LAYOUTS[options.layout].needs_true_dips
    if not count or not (needs_true_dips or options.only_true_dips):
        return list(holes)
    if options.only_true_dips and count < total:
        return [replace(hole, picks=hole.picks.where(~rows)) for hole, rows in zip(holes, lacking, strict=True)]
    without = [replace(hole, picks=hole.picks[rows]) for hole, rows in zip(holes, lacking, strict=True) if rows.any()]
    true_dips = f"The {LAYOUTS[options.layout].label} layout needs true dips, which" if needs_true_dips else "True dips"
    problem = f"{true_dips} are unknown for {count:,} of {counted(total, 'pick')}"
    reasons = flag_counts(flag for hole in without for flag in hole.picks.flag)
    if len(holes) > 1:
        problem += f", in {hole_names(without)}"
    elif reasons:
        problem += f", first at {without[0].picks.depth_m.min():.2f} m"
    if reasons:
        problem += f": {listed_flags(reasons)}"
    if count < total:
        advice = f"Leave them out with {option('only_true_dips', True)}, or use the Dipline layout."
        raise MissingInformationError(f"{problem}.", ["only_true_dips"], advice)
    usual = usual_geometry(without[0].picks, without[0].geometry)
    lacks = usual.orientation.lacks if usual else "the log's orientation and a survey"
    remedy = f"Give {lacks}" if lacks else "Correct that"
    raise DiplineError(f"{problem}. {remedy}, or write them all in the Dipline layout.")


def _exporter(layout: str) -> PickExporter:
    """One of our layouts, as the list of exporters holds it."""
    return PickExporter(LAYOUTS[layout].label, LAYOUTS[layout].suffixes, partial(_write_job, layout))


def _write_job(layout: str, path: Path, job: ExportJob) -> None:
    write_picks(job.picks, path, job.geometry, layout=layout, depth_unit=job.depth_unit, well=job.well)


DIPLINE, TECHLOG, WELLCAD, GEOLOG, LAS, AGS4, DIPS, LEAPFROG = map(_exporter, LAYOUTS)
