"""A survey from a well trace, which has coordinates and no angles."""

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.delimited import split_name
from dipline.formats.tables.columns import Columns
from dipline.formats.tables.questions import DownIs, TableQuestion
from dipline.formats.tables.titles import north_in
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.orientation import north_name
from dipline.geometry.sinusoid import wrap_deg
from dipline.geometry.survey import Survey

# Between closer points, the rounding of the coordinates would show as changes of direction.
_SHORTEST_LEG_M = 5.0
_LONGEST_BEND_M = 30.0
_ROUNDING_M = 0.15
_SHARPEST_BEND_DEG_PER_M = 1 / 3
_MAP_COORDINATE_M = 100_000


def survey_from_coordinates(table: Columns, down_is: DownIs | None) -> Survey:
    """The hole runs straight from point to point, and bends within 15 m of each."""
    depth_m = table.depths_m("depth")
    vertical = "tvd" if "tvd" in table.names else "elevation"
    points_m = np.column_stack([table.extra_depths_m(role) for role in ("north", "east", vertical)])
    whole = np.isfinite(depth_m) & (np.abs(points_m) < 1e9).all(1)
    table.skip(~whole, "with no depth or no coordinates")
    rows = _spaced_rows(depth_m, np.flatnonzero(whole))
    if len(rows) < 2:
        raise DiplineError(f"{table.source} holds no angles, and too few points to work them out from.")
    lengths_m, legs_m = np.diff(depth_m[rows]), np.diff(points_m[rows], axis=0)
    _check_lengths(table, rows, lengths_m, np.linalg.norm(legs_m, axis=1))

    north_m, east_m, down_m = legs_m.T
    down_m = down_m * _downward_sign(table, vertical, points_m[rows, 2], down_is)
    inclination_deg = np.degrees(np.arctan2(np.hypot(north_m, east_m), down_m))
    azimuth_deg = wrap_deg(np.degrees(np.arctan2(east_m, north_m)))
    # Each leg has a station where the bend into it ends, and one where the next begins.
    bend_m = np.minimum(lengths_m, _LONGEST_BEND_M) / 2
    starts_m, ends_m = depth_m[rows[:-1]] + bend_m, depth_m[rows[1:]] - bend_m
    starts_m[0], ends_m[-1] = depth_m[rows[0]], depth_m[rows[-1]]
    station_m, first = np.unique(np.column_stack([starts_m, ends_m]).round(6), return_index=True)
    legs = first // 2

    on_a_map = np.abs(points_m[rows, :2]).max() > _MAP_COORDINATE_M
    north = "grid" if on_a_map else north_in(table.table.titles)
    names = f"'{table.names['east']}' as east, '{table.names['north']}' as north and '{table.names[vertical]}'"
    toward = f", to {north_name(north)}" if north else ""
    table.notes.append(f"{table.source} holds no angles, so they were worked out from {names}{toward}.")
    return Survey(station_m, inclination_deg[legs], azimuth_deg[legs], north=north)


def _spaced_rows(depth_m: Floats, rows: Ints) -> Ints:
    """Rows in order of depth and at least a short leg apart, with the first and the last."""
    rows = rows[np.argsort(depth_m[rows], kind="stable")]
    kept = rows[:1].tolist()
    for row in rows[1:]:
        if depth_m[row] - depth_m[kept[-1]] >= _SHORTEST_LEG_M:
            kept.append(row)
    if len(kept) > 1:
        kept[-1] = rows[-1]
    return np.array(kept, np.int64)


def _check_lengths(table: Columns, rows: Ints, lengths_m: Floats, chords_m: Floats) -> None:
    """Points lie as far apart as their depths, less what a bend cuts off."""
    bend = np.radians(np.minimum(lengths_m * _SHARPEST_BEND_DEG_PER_M, 90))
    shortest_m = lengths_m * np.sinc(bend / (2 * np.pi))
    wrong = (chords_m > 1.005 * lengths_m + _ROUNDING_M) | (chords_m < shortest_m - _ROUNDING_M)
    for at in np.flatnonzero(wrong)[:1]:
        first, second = table.lines[rows[at : at + 2]]
        raise DiplineError(
            f"{table.source} holds no angles, and its coordinates do not fit its depths: lines {first} and {second} "
            f"are {chords_m[at]:.1f} m apart, but {lengths_m[at]:.1f} m along the hole. They may be in other units."
        )


def _downward_sign(table: Columns, role: str, values_m: Floats, down_is: DownIs | None) -> int:
    """+1 if the vertical coordinate grows downward, else −1."""
    name = table.names[role]
    change_m = values_m[1] - values_m[0]
    if role == "tvd":
        return 1 if values_m.max() > 0 else -1
    if "tvd" in split_name(name).key or (change_m < 0 and down_is is None):
        return 1 if change_m >= 0 else -1
    if down_is is None:
        problem = f"{table.source}: '{name}' grows along the hole, so either it is a depth or the hole goes upward."
        answers = {"A depth": {"down_is": "positive"}, "A height": {"down_is": "negative"}}
        raise TableQuestion(problem, f"'{name}' is", answers)
    return 1 if down_is == "positive" else -1
