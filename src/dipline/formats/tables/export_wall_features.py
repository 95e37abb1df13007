"""Breakouts and drilling-induced fractures, written as our own table."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from dipline.files import check_outputs
from dipline.formats.tables.cells import guarded
from dipline.formats.tables.recognising import PROPOSED_FEATURES_TABLE, WALL_FEATURES_TABLE
from dipline.formats.tables.writing import OutputColumn, check_table_name, write_grid
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import AS_LOGGED, Orientation
from dipline.picks.wall_features import WallFeature


def write_wall_features(
    features: Iterable[WallFeature], path: str | Path, geometry: LogGeometry | None = None, *, overwrite: bool = False
) -> None:
    """Write the wall features by depth, as CSV or as a workbook if the name ends in .xlsx.

    Their azimuths are those on the image, which no declination turns. Two columns say what they count from.
    Proposals alone never replace an interpretation without `overwrite`.
    """
    path = Path(path)
    features = sorted(features, key=lambda feature: feature.top_m)
    only_proposals = bool(features) and not any(feature.interpreted for feature in features)
    check_table_name(path, (".csv", ".xlsx"))
    check_outputs({path: PROPOSED_FEATURES_TABLE if only_proposals else WALL_FEATURES_TABLE}, overwrite=overwrite)
    orientation = geometry.orientation if geometry else Orientation()
    north = {"north": orientation.north or AS_LOGGED, "high-side": "", None: AS_LOGGED}[orientation.oriented_to]

    def numbers(*names: str) -> list[OutputColumn]:
        return [OutputColumn(name, "", np.array([getattr(each, name) for each in features], float)) for name in names]

    columns = [
        OutputColumn("kind", "", [feature.kind for feature in features]),
        *numbers("top_m", "bottom_m", "azimuth_deg", "width_deg"),
        OutputColumn("note", "", [guarded(feature.note) for feature in features]),
        OutputColumn("oriented_to", "", [orientation.oriented_to or ""] * len(features)),
        OutputColumn("north", "", [north] * len(features)),
        *numbers("tilt_deg", "confidence"),
        OutputColumn("status", "", [feature.status.label for feature in features]),
    ]
    write_grid(path, columns)
