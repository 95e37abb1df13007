"""Deviation surveys."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.tables.columns import Columns, counted
from dipline.geometry.planes import direction
from dipline.geometry.survey import Survey

# Stations at one depth that point closer than this are the same station, rounded differently.
_SAME_DIRECTION_DEG = 0.05


def read_survey(
    path: str | Path, *, depth_unit: str | None = None, columns: Mapping[str, str] | None = None
) -> tuple[Survey, tuple[str, ...]]:
    """The survey in a CSV, xlsx or LAS table, and notes on what was dropped or changed."""
    table = Columns(path, "survey", depth_unit, columns)
    depth_m, inclination_deg = table.depths_m("depth"), table.angles_deg("inclination", 0, 180)
    azimuth_deg = table.azimuths_deg("azimuth")
    # A vertical station often has no azimuth, and needs none.
    azimuth_deg = np.where(inclination_deg == 0, np.nan_to_num(azimuth_deg), azimuth_deg)
    whole = np.isfinite(depth_m + inclination_deg + azimuth_deg)
    table.skip(~whole, "with no depth, inclination or azimuth")
    if not whole.any():
        raise DiplineError(f"{table.source} has no station with a depth, an inclination and an azimuth.")

    steps_m = np.diff(depth_m[whole])
    if (steps_m > 0).any() and (steps_m < 0).any():
        table.notes.append("The stations were out of order, and have been sorted by depth.")
    order = np.flatnonzero(whole)[np.argsort(depth_m[whole], kind="stable")]
    repeated = np.diff(depth_m[order]) == 0
    apart = np.linalg.norm(np.diff(direction(inclination_deg[order], azimuth_deg[order]), axis=0), axis=1)
    for at in np.flatnonzero(repeated & (np.degrees(apart) > _SAME_DIRECTION_DEG))[:1]:
        first, second = table.lines[order[at : at + 2]]
        raise DiplineError(f"{table.source}, lines {first} and {second}: two directions at one depth. Remove one.")
    if repeated.any():
        table.notes.append(f"Dropped {counted(int(repeated.sum()), 'repeated station')}.")
    kept = order[np.append(True, ~repeated)]
    survey = Survey(depth_m[kept], inclination_deg[kept], azimuth_deg[kept])
    if np.isnan(survey.tvd_m(survey.depth_m[:1])).all():
        stated_m = table.extra_depths_m("tvd")[kept]
        survey = survey.tied_to(stated_m)
        if np.isfinite(stated_m).any() and not len(survey.tie_m):
            table.notes.append("The TVD column does not fit the stations, so there are no true vertical depths.")
    return survey, tuple(table.notes)
