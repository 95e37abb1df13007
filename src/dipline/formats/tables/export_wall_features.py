"""Breakouts and drilling-induced fractures, written as our own table."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from dipline.files import check_outputs
from dipline.formats.tables.cells import guarded
from dipline.formats.tables.recognising import WALL_FEATURES_TABLE
from dipline.formats.tables.writing import OutputColumn, check_table_name, write_grid
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import AS_LOGGED, Orientation
from dipline.picks.wall_features import WallFeature


def write_wall_features(
    features: Iterable[WallFeature], path: str | Path, geometry: LogGeometry | None = None, *, overwrite: bool = False
) -> None:
    """Write the wall features by depth, as CSV or as a workbook if the name ends in .xlsx.

    Their azimuths are those on the image, which no declination turns. The last two columns say what they count from.
    """
    path = Path(path)
    check_table_name(path, (".csv", ".xlsx"))
    check_outputs({path: WALL_FEATURES_TABLE}, overwrite=overwrite)
    features = sorted(features, key=lambda feature: feature.top_m)
    orientation = geometry.orientation if geometry else Orientation()
    north = {"north": orientation.north or AS_LOGGED, "high-side": "", None: AS_LOGGED}[orientation.oriented_to]
    numbers = [
        OutputColumn(name, "", np.array([getattr(feature, name) for feature in features], float))
        for name in ("top_m", "bottom_m", "azimuth_deg", "width_deg")
    ]
    columns = [
        OutputColumn("kind", "", [feature.kind for feature in features]),
        *numbers,
        OutputColumn("note", "", [guarded(feature.note) for feature in features]),
        OutputColumn("oriented_to", "", [orientation.oriented_to or ""] * len(features)),
        OutputColumn("north", "", [north] * len(features)),
    ]
    write_grid(path, columns)
