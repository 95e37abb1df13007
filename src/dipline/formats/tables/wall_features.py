"""Tables of breakouts and drilling-induced fractures."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import get_args

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.delimited import split_name
from dipline.formats.tables.classes import mark_kind, read_classes
from dipline.formats.tables.columns import Columns
from dipline.formats.tables.sources import read_tables
from dipline.formats.tables.table import Table
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.orientation import Orientation, north_name
from dipline.geometry.sinusoid import turn_deg
from dipline.geometry.survey import North
from dipline.picks.wall_features import WallFeature, WallFeatureKind
from dipline.units import degrees_per, metres_per


def read_wall_features(
    path: str | Path,
    *,
    depth_unit: str | None = None,
    columns: Mapping[str, str] | None = None,
    well: str | None = None,
    onto: Orientation | None = None,
) -> tuple[tuple[WallFeature, ...], tuple[str, ...]]:
    """The wall features in our own table, Geolog's sticks or WellCAD's breakouts, and notes on what was skipped.

    The keywords are as for `read_picks`. `onto` is the orientation of the image that they are for: a table whose
    azimuths are stated to count from something else is refused.
    """
    tables = read_tables(Path(path))
    return wall_features_in_tables(tables, depth_unit=depth_unit, columns=columns, well=well, onto=onto)


def wall_features_in_tables(
    tables: Sequence[Table],
    *,
    depth_unit: str | None = None,
    columns: Mapping[str, str] | None = None,
    well: str | None = None,
    onto: Orientation | None = None,
) -> tuple[tuple[WallFeature, ...], tuple[str, ...]]:
    """As `read_wall_features`, for a file that `read_tables` has read."""
    table = Columns(tables, "marks", depth_unit, columns, well)
    if onto is not None:
        _check_same_zero(table, onto)
    classes = read_classes(table)
    # WellCAD's breakout log needs no class to say what its rows are.
    unclassed: WallFeatureKind | None = (
        "breakout" if split_name(table.names.get("width", "")).key == "opening" else None
    )
    kinds = [mark_kind(name) if name else unclassed for name in classes]
    table.skip(np.array([kind is None for kind in kinds], bool), "not classed as breakout or induced fracture")
    return wall_features_in(table, kinds, table.depths_m("depth"), table.azimuths_deg("azimuth")), tuple(table.notes)


def wall_features_in(
    table: Columns, kinds: Sequence[WallFeatureKind | None], middle_m: Floats, azimuth_deg: Floats
) -> tuple[WallFeature, ...]:
    """A wall feature for each row that has a kind, a depth and an azimuth."""
    wanted: Bools = np.array([kind is not None for kind in kinds], bool)
    if not wanted.any():
        return ()
    half_m = np.nan_to_num(table.extras("length", metres_per), posinf=0, neginf=0) / 2
    ends_m = np.array([table.depths_m("top"), table.depths_m("bottom")])
    top_m, bottom_m = np.sort(np.where(np.isnan(ends_m).any(0), [middle_m - half_m, middle_m + half_m], ends_m), axis=0)
    # Geolog gives an induced fracture the azimuths of its two tips and no width.
    tips_deg = np.abs(turn_deg(table.azimuths_deg("arc_end"), table.azimuths_deg("arc_start")))
    width_deg = table.extras("width", degrees_per, "deg")
    table.refuse("width", wanted & ((width_deg < 0) | (width_deg > 360)), "is not between 0 and 360 degrees")
    width_deg = np.nan_to_num(np.where(np.isnan(width_deg), tips_deg, width_deg))
    placed = np.isfinite(top_m + azimuth_deg)
    table.skip(wanted & ~placed, "of drilling damage with no depth or azimuth")
    tilt_deg = _tilts_deg(table, wanted)
    numbers = np.column_stack([top_m, bottom_m, azimuth_deg, width_deg, tilt_deg]).tolist()
    rows = zip(kinds, numbers, table.texts("note"), placed, strict=True)
    return tuple(
        WallFeature(kind, top, bottom, azi, width, note, tilt_deg=tilt)
        for kind, (top, bottom, azi, width, tilt), note, ok in rows
        if kind and ok
    )


def _check_same_zero(table: Columns, image: Orientation) -> None:
    """Refuse a table whose azimuths count from another line than the image's, since they would land on other rock."""
    oriented_to, north = table.stated("oriented_to"), table.stated("north")
    if {oriented_to, image.oriented_to} == {"north", "high-side"}:
        theirs, ours = str(oriented_to), str(image.oriented_to)
    elif oriented_to == image.oriented_to == "north" and north in get_args(North) and image.north not in (None, north):
        theirs, ours = north_name(north), north_name(image.north)
    else:
        return
    raise DiplineError(
        f"The azimuths in {table.source} count from {theirs}, and this image's from {ours}. "
        "Import it while working on an image that is oriented as the table is."
    )


def _tilts_deg(table: Columns, wanted: Bools) -> Floats:
    """Each row's tilt, or 0. In a table of planes, a column of that name has been taken for the hole's."""
    beside_planes = split_name(table.names.get("hole_inclination", "")).key == "tilt"
    role = "hole_inclination" if beside_planes else "tilt"
    if role not in table.names:
        return np.zeros(len(wanted))
    tilt_deg = np.nan_to_num(table.extras(role, degrees_per, "deg"))
    table.refuse(role, wanted & (np.abs(tilt_deg) >= 90), "is not between -90 and 90 degrees")
    return tilt_deg
