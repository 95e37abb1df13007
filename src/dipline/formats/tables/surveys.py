"""Deviation surveys."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.tables.columns import Columns
from dipline.formats.tables.names import has_role, north_in_name
from dipline.formats.tables.questions import DownIs, check_choice
from dipline.formats.tables.sources import read_tables
from dipline.formats.tables.survey_checks import (
    Stations,
    ask_if_holes_are_mixed,
    ask_if_names_are_swapped,
    check_doglegs,
    check_offsets,
)
from dipline.formats.tables.survey_inclinations import inclinations_deg
from dipline.formats.tables.table import Table
from dipline.formats.tables.titles import north_in, north_of
from dipline.formats.tables.well_traces import survey_from_coordinates
from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import north_name
from dipline.geometry.survey import PROJECTION_M, North, Survey
from dipline.option_names import option
from dipline.wording import counted

MAX_DOGLEG_DEG = 30.0
"""The sharpest turn in 30 m that is believed unless the user allows more."""

# Stations at one depth that point closer than this are the same station, rounded differently.
_SAME_DIRECTION_DEG = 0.05
# What marks the step from the collar to the next station as a gap in the survey. The drift is a share of its length.
_LEAST_GAP_M = 300.0
_GAP_DRIFT = 0.005
_LARGEST_TURN_IN_GAP_DEG = 30.0
_FEWEST_STATIONS_BELOW_GAP = 5


def read_survey(
    path: str | Path,
    *,
    depth_unit: str | None = None,
    columns: Mapping[str, str] | None = None,
    well: str | None = None,
    down_is: DownIs | None = None,
    max_dogleg_deg: float | None = None,
) -> tuple[Survey, tuple[str, ...]]:
    """The survey in a table of text, a workbook or LAS, and notes on what was dropped or changed.

    `depth_unit`, `columns` and `well` are as for `read_picks`. `down_is` says that the hole's angle counts from the
    horizontal, and whether it is "negative" or "positive" in a downward hole.
    `max_dogleg_deg` is the sharpest turn in 30 m to believe.
    """
    survey, notes = survey_in_tables(
        read_tables(Path(path)),
        depth_unit=depth_unit,
        columns=columns,
        well=well,
        down_is=down_is,
        max_dogleg_deg=max_dogleg_deg,
    )
    return replace(survey, file=str(Path(path).resolve())), notes


def survey_in_tables(
    tables: Sequence[Table],
    *,
    depth_unit: str | None = None,
    columns: Mapping[str, str] | None = None,
    well: str | None = None,
    down_is: DownIs | None = None,
    max_dogleg_deg: float | None = None,
) -> tuple[Survey, tuple[str, ...]]:
    """As `read_survey`, for a file that `read_tables` has read."""
    check_choice("down_is", down_is, DownIs)
    if max_dogleg_deg is not None and not max_dogleg_deg > 0:
        raise DiplineError(f"{option('max_dogleg_deg')} must be above 0.")
    table = Columns(tables, "survey", depth_unit, columns, well)
    if "azimuth" not in table.names:
        return survey_from_coordinates(table, down_is), tuple(table.notes)

    depth_m = table.depths_m("depth")
    ask_if_names_are_swapped(table, depth_m, max_dogleg_deg or MAX_DOGLEG_DEG)
    azimuth_deg = table.azimuths_deg("azimuth")
    inclination_deg = inclinations_deg(table, depth_m, down_is)
    # A vertical station often has no azimuth, and needs none.
    azimuth_deg = np.where(inclination_deg % 180 == 0, np.nan_to_num(azimuth_deg), azimuth_deg)
    stations = _distinct_stations(table, depth_m, inclination_deg, azimuth_deg)
    ask_if_holes_are_mixed(table, stations)
    check_doglegs(table, stations, max_dogleg_deg or MAX_DOGLEG_DEG)
    check_offsets(table, stations)

    stations = _without_lone_collar(table, stations)
    survey = Survey(stations.depth_m, stations.inclination_deg, stations.azimuth_deg)
    if np.isnan(survey.tvd_m(survey.depth_m[:1])).all() or survey.depth_m[0] > 0:
        survey = _tied_in(table, survey, table.extra_depths_m("tvd")[stations.rows])
    return replace(survey, north=stated_north(table)), tuple(table.notes)


def _distinct_stations(table: Columns, depth_m: Floats, inclination_deg: Floats, azimuth_deg: Floats) -> Stations:
    """The rows that are whole, by depth, and each depth once."""
    whole = np.isfinite(depth_m + inclination_deg + azimuth_deg)
    table.skip(~whole, "with no depth, inclination or azimuth")
    if not whole.any():
        raise DiplineError(f"{table.source} has no station with a depth, an inclination and an azimuth.")
    steps_m = np.diff(depth_m[whole])
    if (steps_m > 0).any() and (steps_m < 0).any():
        table.notes.append("The stations were out of order, and have been sorted by depth.")
    stations = Stations.of(depth_m, inclination_deg, azimuth_deg)
    repeated = np.diff(stations.depth_m) == 0
    for at in np.flatnonzero(repeated & (stations.turns_deg() > _SAME_DIRECTION_DEG))[:1]:
        first, second = table.lines[stations.rows[at : at + 2]]
        raise DiplineError(f"{table.source}, lines {first} and {second}: two directions at one depth. Remove one.")
    if repeated.any():
        table.notes.append(f"Dropped {counted(int(repeated.sum()), 'repeated station')}.")
    is_first = np.append(True, ~repeated)
    return stations.where(is_first)


def _without_lone_collar(table: Columns, stations: Stations) -> Stations:
    """Less a first row at the surface that was left on a survey cut to deeper depths.

    One arc across the gap would put the hole hundreds of metres from where it is.
    """
    steps_m = np.diff(stations.depth_m)
    if len(steps_m) < 2 or stations.depth_m[0] > PROJECTION_M or steps_m[0] < _LEAST_GAP_M:
        return stations
    stated_m = table.lengths_m("tvd")[stations.rows[1]]
    if stated_m > 0:
        arc = Survey(stations.depth_m[:2], stations.inclination_deg[:2], stations.azimuth_deg[:2])
        is_cut = abs(arc.tvd_m(stations.depth_m[1:2])[0] - stated_m) > _GAP_DRIFT * steps_m[0]
    else:
        is_dense_below = len(steps_m) > _FEWEST_STATIONS_BELOW_GAP and steps_m[0] > 10 * np.median(steps_m[1:])
        is_cut = is_dense_below and stations.turns_deg()[0] > _LARGEST_TURN_IN_GAP_DEG
    if not is_cut:
        return stations
    table.notes.append(
        f"The path from the surface to the station on line {table.lines[stations.rows[1]]} is not surveyed, "
        "so the survey starts there."
    )
    return stations.where(np.arange(len(stations.rows)) > 0)


def _tied_in(table: Columns, survey: Survey, stated_tvd_m: Floats) -> Survey:
    tied = survey.tied_to(stated_tvd_m)
    if np.isfinite(stated_tvd_m).any() and np.isnan(tied.tvd_m(tied.depth_m[:1])).all():
        table.notes.append("The TVD column does not fit the stations, so there are no true vertical depths.")
    return tied


def stated_north(table: Columns) -> North | None:
    """The north that the azimuths count from, if the table says. A note says which, and names any other azimuths."""
    name = table.names["azimuth"]
    north = north_in_name(name) or north_of(table.texts("north_reference")) or north_in(table.table.titles)
    others = [other for other in table.unused_names() if has_role(other, "azimuth")]
    note = f"Took the hole's azimuths from '{name}'" + (f", to {north_name(north)}." if north else ".")
    if others and "azimuth" not in table.given:
        table.notes.append(f"{note} For the others, give {option('columns', {'azimuth': others[0]})}.")
    elif north:
        table.notes.append(note)
    return north
