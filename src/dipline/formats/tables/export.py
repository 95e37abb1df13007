"""Picks written for Dipline and for other programs."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from dipline.errors import DiplineError, MissingInformationError
from dipline.files import Inputs, OutputKind, check_outputs, check_writable, replacing
from dipline.formats.las_writer import LasItem, distinct_las_texts
from dipline.formats.tables.export_layouts import LAYOUTS, Geometries, LayoutInput, PickSource, usual_geometry
from dipline.formats.tables.recognising import pick_table_kind
from dipline.formats.tables.writing import check_table_name, is_workbook, write_grid, write_las_table
from dipline.geometry.orientation import AS_LOGGED, AzimuthNorth
from dipline.option_names import option
from dipline.picks import Picks, Status
from dipline.plugins import ExportJob, PickExporter
from dipline.plugins.registry import Plugin, find, plugins
from dipline.well_header import WellHeader


@dataclass(frozen=True)
class ExportSummary:
    """What was written. `flags` counts the picks with each flag, and `north` is None where no dip is a true one."""

    written: int
    left_out: int
    flagged: int
    flags: Mapping[str, int]
    north: AzimuthNorth | None

    @classmethod
    def of(cls, picks: Picks, geometry: Geometries, left_out: int = 0) -> "ExportSummary":
        flagged = int((picks.flag != "").sum())
        return cls(
            len(picks),
            left_out,
            flagged,
            _flag_counts(picks),
            _north_of(picks, geometry) if picks.has("true") else None,
        )

    def __repr__(self) -> str:
        return " ".join([f"{_count_of_picks(self.written)} written.", *self.notes])

    @property
    def notes(self) -> list[str]:
        """Sentences on what the reader of the table must know."""
        notes = []
        if self.left_out:
            notes.append(f"Left out {_count_of_picks(self.left_out)} with no true dip.")
        if self.flagged:
            notes.append(f"{_count_of_picks(self.flagged)} flagged: {_listed(self.flags)}.")
        if self.north == AS_LOGGED:
            notes.append("Azimuths are as logged: which north they count from is not known.")
        elif self.north in ("grid", "magnetic"):
            notes.append(f"Azimuths count from {self.north} north.")
        return notes


def write_picks(
    picks: Picks,
    path: str | Path,
    geometry: Geometries = None,
    *,
    layout: str = "dipline",
    depth_unit: str = "m",
    well: str = "",
    only_true_dips: bool = False,
    overwrite: bool = False,
    source: PickSource | None = None,
) -> ExportSummary:
    """Write the picks by depth, as a workbook if the name ends in .xlsx, and return a summary of what was written.

    `geometry` is the log's, which tells the hole's direction, vertical depths and the north of the azimuths.
    For a project's picks it is that project's `geometry_by_image`.
    `layout` is "dipline", "techlog", "wellcad", "geolog", "las" or a plugin's. `only_true_dips` leaves out the picks
    that have no true dip. Without `overwrite`, only an earlier table of ours with the same layout and `source` is
    replaced. The source is "predictions" if every pick is a proposal and "interpretation" if not, unless it is given.
    """
    path = Path(path)
    plugin = _plugin(layout)
    if depth_unit not in ("m", "ft"):
        raise DiplineError(f"'{depth_unit}' is not a depth unit. Use m or ft.")
    source = source or _source_of(picks)
    check_pick_output(path, layout, source, overwrite=overwrite)
    kept = picks_for_layout(layout, picks, geometry, only_true_dips).by_depth()
    if layout in LAYOUTS:
        _write_layout(layout, path, LayoutInput(kept, geometry, depth_unit, well, source))
    else:
        with plugin.guarded(), replacing(path) as scratch:
            plugin.load().write(scratch, ExportJob(kept, usual_geometry(kept, geometry), depth_unit, well))
    return ExportSummary.of(kept, geometry, left_out=len(picks) - len(kept))


def check_pick_output(path: Path, layout: str, source: PickSource, inputs: Inputs = (), *, overwrite: bool) -> None:
    """Refuse a path that `write_picks` would refuse, or that is one of `inputs`."""
    if layout in LAYOUTS:
        kind, suffixes = pick_table_kind(layout, source), (LAYOUTS[layout].suffix, ".xlsx")
    else:
        kind = OutputKind(f"a table in the {layout} layout", recognises=lambda _: False)
        suffixes = _plugin(layout).load().suffixes
    check_writable(path, inputs)
    check_table_name(path, suffixes)
    check_outputs({path: kind}, overwrite=overwrite)


def picks_for_layout(layout: str, picks: Picks, geometry: Geometries, only_true_dips: bool) -> Picks:
    """The picks to write. Where the layout needs true dips and some have none, this asks for `only_true_dips`."""
    lacking = np.isnan(picks.true_dip_deg)
    needs_true_dips = layout in LAYOUTS and LAYOUTS[layout].needs_true_dips
    if not lacking.any() or not (needs_true_dips or only_true_dips):
        return picks
    if only_true_dips and not lacking.all():
        return picks[~lacking]
    without = picks[lacking]
    true_dips = f"The {LAYOUTS[layout].label} layout needs true dips, which" if needs_true_dips else "True dips"
    problem = f"{true_dips} are unknown for {len(without):,} of {_count_of_picks(len(picks))}"
    if reasons := _flag_counts(without):
        problem += f", first at {without.depth_m.min():.2f} m: {_listed(reasons)}"
    if not lacking.all():
        advice = f"Leave them out with {option('only_true_dips', True)}, or use the Dipline layout."
        raise MissingInformationError(f"{problem}.", ["only_true_dips"], advice)
    usual = usual_geometry(picks, geometry)
    lacks = usual.orientation.lacks if usual else "the log's orientation and a survey"
    remedy = f"Give {lacks}" if lacks else "Correct that"
    raise DiplineError(f"{problem}. {remedy}, or write them all in the Dipline layout.")


def _plugin(layout: str) -> Plugin:
    if (plugin := find("exporters", layout)) is None:
        names = ", ".join(each.name for each in plugins("exporters"))
        raise DiplineError(f"There is no layout '{layout}'. Use one of {names}.")
    return plugin


def _north_of(picks: Picks, geometry: Geometries) -> AzimuthNorth:
    """The north that the true azimuths count from. A project flags any pick for which it is another."""
    usual = usual_geometry(picks, geometry)
    return usual.orientation.true_azimuth_north if usual else AS_LOGGED


def _source_of(picks: Picks) -> PickSource:
    return "predictions" if (picks.status == Status.PROPOSED).all() else "interpretation"


def _flag_counts(picks: Picks) -> dict[str, int]:
    counts = Counter(flag for flags in picks.flag if flags for flag in flags.split("; "))
    return dict(counts.most_common())


def _listed(flags: Mapping[str, int]) -> str:
    return ", ".join(f"{flag} ({count:,})" for flag, count in flags.items())


def _count_of_picks(count: int) -> str:
    return "1 pick" if count == 1 else f"{count:,} picks"


def _write_layout(layout: str, path: Path, table: LayoutInput) -> None:
    chosen = LAYOUTS[layout]
    if layout != "las" or is_workbook(path):
        write_grid(path, chosen.columns(table), for_vendor=layout != "dipline", null=chosen.null)
        return
    # Named before the columns are made, since the name as written decides whether a group is needed.
    ascii_names = distinct_las_texts(table.picks.class_name)
    picks = table.picks.changed(class_name=[ascii_names[name] for name in table.picks.class_name])
    north = LasItem("NORTH", "", _north_of(picks, table.geometry).upper(), "North that true azimuths count from")
    write_las_table(path, chosen.columns(replace(table, picks=picks)), WellHeader(table.well), [north])


def _exporter(layout: str) -> PickExporter:
    """One of our layouts, as the list of exporters holds it."""
    return PickExporter(LAYOUTS[layout].label, (LAYOUTS[layout].suffix, ".xlsx"), partial(_write_job, layout))


def _write_job(layout: str, path: Path, job: ExportJob) -> None:
    write_picks(job.picks, path, job.geometry, layout=layout, depth_unit=job.depth_unit, well=job.well)


DIPLINE, TECHLOG, WELLCAD, GEOLOG, LAS = map(_exporter, ("dipline", "techlog", "wellcad", "geolog", "las"))
