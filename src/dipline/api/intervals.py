"""`dipline.interval_table` and `dipline.write_intervals`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from numpy.typing import NDArray

from dipline.api.projects import OpenedProject, placed_project
from dipline.arguments import checked
from dipline.campaign.exported_wells import campaign_wells
from dipline.files import Inputs
from dipline.formats.tables.export_intervals import (
    IntervalChoice,
    IntervalSummary,
    interval_columns,
    write_interval_table,
)
from dipline.picks.interpreted_well import InterpretedWell
from dipline.project import read_project
from dipline.project.log_paths import project_inputs
from dipline.well import PlacedProject


@checked()
def interval_table(
    project: str | Path | OpenedProject,
    intervals_m: float = 1.0,
    *,
    classes: Sequence[str] = (),
    set_name: str = "",
    by: Literal["class", "set"] | None = None,
) -> dict[str, NDArray[Any]]:
    """RQD, fracture frequency, spacing and intensity, and bed thickness, as arrays by column name.

    `project` may also be a campaign's folder. Intervals start at multiples of `intervals_m`, and unreviewed ones hold
    NaN. All natural fractures count, unless `classes` names those that do. `set_name` keeps one set, and `by` gives
    each class or set its own rows. `pandas.DataFrame` takes the result as it is.

    >>> import dipline
    >>> from dipline.cli import main
    >>> main(["pick", str(dipline.resources.EXAMPLE_LOG), "--to", "1501m", "-o", "hole.dipline"])
    0
    >>> table = interval_table("hole.dipline", 0.5)
    >>> table["top_m"][:2], table["rqd_percent"][:2]
    (array([1500. , 1500.5]), array([nan, nan]))
    """
    wells, _ = _wells_and_inputs(project)
    return interval_columns(wells, IntervalChoice(intervals_m, _names(classes), set_name, by))


@checked()
def write_intervals(
    project: str | Path | OpenedProject,
    path: str | Path,
    intervals_m: float = 1.0,
    *,
    classes: Sequence[str] = (),
    set_name: str = "",
    by: Literal["class", "set"] | None = None,
    depth_unit: Literal["m", "ft"] | None = None,
    overwrite: bool = False,
) -> IntervalSummary:
    """Write `interval_table` as CSV, or as a workbook if the name ends in .xlsx. Returns its length, and notes.

    Depths are also in feet if `depth_unit`, or else a log, is. Without `overwrite`, only an earlier interval table is
    replaced.

    >>> import dipline
    >>> from dipline.cli import main
    >>> main(["pick", str(dipline.resources.EXAMPLE_LOG), "--to", "1501m", "-o", "hole.dipline"])
    0
    >>> write_intervals("hole.dipline", "intervals.csv", 50).written
    1
    """
    wells, inputs = _wells_and_inputs(project)
    choice = IntervalChoice(intervals_m, _names(classes), set_name, by)
    return write_interval_table(wells, Path(path), choice, depth_unit=depth_unit, inputs=inputs, overwrite=overwrite)


def _names(classes: Sequence[str]) -> tuple[str, ...]:
    return (classes,) if isinstance(classes, str) else tuple(classes)


def _wells_and_inputs(project: str | Path | OpenedProject) -> tuple[list[InterpretedWell], Inputs]:
    """The wells of a project or a campaign, and the files that no output may replace."""
    if isinstance(project, OpenedProject):
        path, placed = project.path, placed_project(project)
    elif (path := Path(project)).is_dir():
        read = campaign_wells(path)
        read.check_complete()
        return read.wells, read.inputs
    else:
        placed = PlacedProject(read_project(path))
    return [placed.interpreted_well(path.stem)], project_inputs(path, placed.project.record)
