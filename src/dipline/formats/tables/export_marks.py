"""Breakouts and drilling-induced fractures, written as our own table."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from dipline.files import check_outputs
from dipline.formats.tables.cells import guarded
from dipline.formats.tables.recognising import MARKS_TABLE
from dipline.formats.tables.writing import OutputColumn, check_table_name, write_grid
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import AS_LOGGED, Orientation
from dipline.picks.wall_features import WallFeature


def write_marks(
    marks: Iterable[WallFeature], path: str | Path, geometry: LogGeometry | None = None, *, overwrite: bool = False
) -> None:
    """Write the marks by depth, as CSV or as a workbook if the name ends in .xlsx.

    Their azimuths are those on the image, which no declination turns. The last two columns say what they count from.
    """
    path = Path(path)
    check_table_name(path, (".csv", ".xlsx"))
    check_outputs({path: MARKS_TABLE}, overwrite=overwrite)
    marks = sorted(marks, key=lambda mark: mark.top_m)
    orientation = geometry.orientation if geometry else Orientation()
    north = {"north": orientation.north or AS_LOGGED, "high-side": "", None: AS_LOGGED}[orientation.oriented_to]
    numbers = [
        OutputColumn(name, "", np.array([getattr(mark, name) for mark in marks], float))
        for name in ("top_m", "bottom_m", "azimuth_deg", "width_deg")
    ]
    columns = [
        OutputColumn("kind", "", [mark.kind for mark in marks]),
        *numbers,
        OutputColumn("note", "", [guarded(mark.note) for mark in marks]),
        OutputColumn("oriented_to", "", [orientation.oriented_to or ""] * len(marks)),
        OutputColumn("north", "", [north] * len(marks)),
    ]
    write_grid(path, columns)
