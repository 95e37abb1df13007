"""Breakouts and drilling-induced fractures, written as our own table."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from dipline.files import Inputs, check_outputs
from dipline.formats.tables.cells import guarded
from dipline.formats.tables.export import check_distinct_names
from dipline.formats.tables.recognising import PROPOSED_FEATURES_TABLE, WALL_FEATURES_TABLE
from dipline.formats.tables.writing import OutputColumn, check_table_name, stacked, write_grid
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import AS_LOGGED, Orientation
from dipline.picks.interpreted_well import InterpretedWell
from dipline.picks.wall_features import WallFeature
from dipline.well_header import WellHeader
from dipline.wording import first_few

_SUFFIXES = (".csv", ".xlsx")


def write_wall_features(
    features: Iterable[WallFeature],
    path: str | Path,
    geometry: LogGeometry | None = None,
    header: WellHeader | None = None,
    *,
    overwrite: bool = False,
) -> None:
    """Write the wall features by depth, as CSV or as a workbook if the name ends in .xlsx.

    Their azimuths are those on the image, which no declination turns. Two columns say what they count from.
    Proposals alone never replace an interpretation without `overwrite`.
    """
    features = list(features)
    header = header or WellHeader()
    only_proposals = bool(features) and not any(feature.interpreted for feature in features)
    check_table_name(Path(path), _SUFFIXES)
    check_outputs({Path(path): PROPOSED_FEATURES_TABLE if only_proposals else WALL_FEATURES_TABLE}, overwrite=overwrite)
    write_grid(Path(path), stacked([_columns(features, geometry, header.well)]), [header])


def write_wells_wall_features(
    wells: Sequence[InterpretedWell], path: Path, inputs: Inputs = (), *, overwrite: bool = False
) -> list[str]:
    """As `write_wall_features`, for those of some wells in one table. Returns notes on how the holes differ."""
    check_distinct_names(wells)
    check_table_name(path, _SUFFIXES)
    check_outputs({path: WALL_FEATURES_TABLE}, inputs, overwrite=overwrite)
    columns = stacked([_columns(well.wall_features, well.geometry, well.name) for well in wells])
    write_grid(path, columns, [well.header for well in wells])
    empty = [well.name for well in wells if not well.wall_features]
    notes = [f"There are none in {first_few(empty, most=100)}."] if empty else []
    if len({_counted_from(well.geometry) for well in wells if well.wall_features}) > 1:
        notes.append("The holes' azimuths count from different things, as 'oriented_to' and 'north' say of each row.")
    return notes


def _counted_from(geometry: LogGeometry | None) -> tuple[str, str]:
    """What an image is oriented to, and which north that is."""
    orientation = geometry.orientation if geometry else Orientation()
    norths = {"north": orientation.north or AS_LOGGED, "high-side": "", None: AS_LOGGED}
    return orientation.oriented_to or "", norths[orientation.oriented_to]


def _columns(features: Sequence[WallFeature], geometry: LogGeometry | None, well: str) -> list[OutputColumn]:
    features = sorted(features, key=lambda feature: feature.top_m)
    oriented_to, north = _counted_from(geometry)

    def numbers(*names: str) -> list[OutputColumn]:
        return [OutputColumn(name, "", np.array([getattr(each, name) for each in features], float)) for name in names]

    return [
        OutputColumn("kind", "", [feature.kind for feature in features]),
        *numbers("top_m", "bottom_m", "azimuth_deg", "width_deg"),
        OutputColumn("note", "", [guarded(feature.note) for feature in features]),
        OutputColumn("oriented_to", "", [oriented_to] * len(features)),
        OutputColumn("north", "", [north] * len(features)),
        *numbers("tilt_deg", "confidence"),
        OutputColumn("status", "", [feature.status.label for feature in features]),
        OutputColumn("well", "", [guarded(well)] * len(features)).if_filled(),
    ]
