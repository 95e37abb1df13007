"""Checks of a survey's stations against what a hole can do, and against the table's own offsets."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dipline.formats.delimited import split_name
from dipline.formats.tables.columns import Columns
from dipline.formats.tables.questions import TableQuestion
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.planes import direction
from dipline.geometry.sinusoid import turn_deg
from dipline.option_names import option

_DOGLEG_LENGTH_M = 30.0
# A smaller turn between close stations is noise, or a short-radius curve.
_SMALLEST_DOUBTED_TURN_DEG = 20.0
_LARGEST_TURN_DEG = 100.0
_SHORTEST_CHECKED_OFFSET_M = 5.0
# Offsets may count from another north than the azimuths do.
_LARGEST_NORTH_DIFFERENCE_DEG = 35.0
_FEWEST_STATIONS_OF_A_HOLE = 3
# Two surveys of one hole usually agree more closely than this.
_ANOTHER_HOLE_DEG = 2.0


class Stations(NamedTuple):
    """Stations in order of depth. `rows` says which row of the table each is."""

    rows: Ints
    depth_m: Floats
    inclination_deg: Floats
    azimuth_deg: Floats

    @classmethod
    def of(cls, depth_m: Floats, inclination_deg: Floats, azimuth_deg: Floats) -> "Stations":
        """The rows that have all three values."""
        rows = np.flatnonzero(np.isfinite(depth_m + inclination_deg + azimuth_deg))
        rows = rows[np.argsort(depth_m[rows], kind="stable")]
        return cls(rows, depth_m[rows], inclination_deg[rows], azimuth_deg[rows])

    def where(self, kept: Bools) -> "Stations":
        return Stations(self.rows[kept], self.depth_m[kept], self.inclination_deg[kept], self.azimuth_deg[kept])

    def turns_deg(self) -> Floats:
        """The angle that the hole turns through from each station to the next."""
        chords = np.linalg.norm(np.diff(direction(self.inclination_deg, self.azimuth_deg), axis=0), axis=1)
        return np.degrees(2 * np.arcsin(np.minimum(chords / 2, 1)))

    def too_sharp(self, max_dogleg_deg: float) -> Bools:
        """For each station but the last, whether the turn to the next is more than a hole can make."""
        allowed_deg = max_dogleg_deg * np.diff(self.depth_m) / _DOGLEG_LENGTH_M
        return self.turns_deg() > np.maximum(allowed_deg, _SMALLEST_DOUBTED_TURN_DEG)


def ask_if_names_are_swapped(table: Columns, depth_m: Floats, max_dogleg_deg: float) -> None:
    """Ask where the hole is impossible as the columns are named, and ordinary with the two exchanged."""
    if "inclination" not in table.names or table.given.keys() >= {"inclination", "azimuth"}:
        return
    inclination_deg, azimuth_deg = table.unchecked_deg("inclination"), table.unchecked_deg("azimuth")
    if (inclination_deg < 0).any() or not np.isfinite(depth_m + inclination_deg + azimuth_deg).any():
        return
    as_named = Stations.of(depth_m, inclination_deg, azimuth_deg)
    swapped = Stations.of(depth_m, azimuth_deg, inclination_deg)
    is_ordinary = ((swapped.inclination_deg >= 0) & (swapped.inclination_deg <= _LARGEST_TURN_DEG)).all()
    if not is_ordinary or swapped.too_sharp(max_dogleg_deg).any() or (inclination_deg > 360).any():
        return
    impossible = as_named.too_sharp(max_dogleg_deg) | (as_named.turns_deg() > _LARGEST_TURN_DEG)
    impossible &= np.diff(as_named.depth_m) > 0
    names = {role: table.names[role] for role in ("inclination", "azimuth")}
    answers = {"The two are swapped": {"columns": {"inclination": names["azimuth"], "azimuth": names["inclination"]}}}
    if impossible.any():
        problem = _turn_in_words(table, as_named, int(impossible.argmax()))
        answers["They are as named"] = {"columns": names}
    elif (inclination_deg > 180).any():
        row = int((inclination_deg > 180).argmax())
        problem = f"{table.place(row)}: {table.quoted('inclination', row)} is not between 0 and 180 degrees."
    else:
        return
    problem += f" '{names['inclination']}' and '{names['azimuth']}' may be swapped."
    raise TableQuestion(problem, "Inclination and azimuth", answers)


def ask_if_holes_are_mixed(table: Columns, stations: Stations) -> None:
    """Ask where the depths start again and lead another way, since sorting would weave two holes into one."""
    if "well" in table.given:
        return
    as_written = np.argsort(stations.rows)
    runs = np.split(as_written, np.flatnonzero(np.diff(stations.depth_m[as_written]) < 0) + 1)
    if min(map(len, runs)) < _FEWEST_STATIONS_OF_A_HOLE:
        return
    along = direction(stations.inclination_deg, stations.azimuth_deg)
    for earlier, later in pairwise(runs):
        earlier_m = stations.depth_m[earlier]
        shared = later[(stations.depth_m[later] >= earlier_m[0]) & (stations.depth_m[later] <= earlier_m[-1])]
        expected = np.column_stack([np.interp(stations.depth_m[shared], earlier_m, axis) for axis in along[earlier].T])
        apart_deg = np.degrees(np.linalg.norm(along[shared] - expected, axis=1))
        if len(shared) > 1 and np.median(apart_deg) > _ANOTHER_HOLE_DEG:
            problem = (
                f"{table.place(stations.rows[later[0]])}: the depths start again, and the hole points "
                f"{np.median(apart_deg):.0f}° away from where it did. The table may hold two holes or two surveys."
            )
            advice = f"Save each by itself. If all the rows are of one hole, give {option('columns', {'well': ''})}."
            raise TableQuestion(problem, "Holes", {"All rows are of one hole": {"columns": {"well": ""}}}, advice)


def check_doglegs(table: Columns, stations: Stations, max_dogleg_deg: float) -> None:
    too_sharp = stations.too_sharp(max_dogleg_deg)
    if too_sharp.any():
        doglegs_deg = stations.turns_deg() * _DOGLEG_LENGTH_M / np.maximum(np.diff(stations.depth_m), 1e-9)
        needed_deg = math.floor(doglegs_deg[too_sharp].max()) + 1
        problem = _turn_in_words(table, stations, int(too_sharp.argmax()))
        problem += " One of the two stations is probably wrong, and should be corrected or removed."
        raise TableQuestion(problem, "The turn", {"The hole does turn so sharply": {"max_dogleg_deg": needed_deg}})


def check_offsets(table: Columns, stations: Stations) -> None:
    """Ask where the north and east columns lead another way than the azimuths do."""
    if not table.names.keys() >= {"north", "east"} or split_name(table.names["north"]).key in ("y", "ycoord"):
        return  # X is north on some national grids, and a mine's grid may point anywhere.
    stated_m = np.column_stack([table.lengths_m("north"), table.lengths_m("east")])[stations.rows]
    known = np.isfinite(stated_m).all(1)
    along = direction(stations.inclination_deg, stations.azimuth_deg)[:, :2]
    steps_m = np.diff(stations.depth_m)[:, None] * (along[:-1] + along[1:]) / 2
    worked_m = np.vstack([[0, 0], steps_m.cumsum(0)])
    if known.sum() < 2:
        return
    stated_m, worked_m = stated_m[known], worked_m[known] - worked_m[known][0]
    far = int(np.hypot(*worked_m.T).argmax())
    (north_m, east_m), (worked_north_m, worked_east_m) = stated_m[far] - stated_m[0], worked_m[far]
    if min(math.hypot(north_m, east_m), math.hypot(worked_north_m, worked_east_m)) < _SHORTEST_CHECKED_OFFSET_M:
        return
    stated_deg = np.degrees(np.arctan2(east_m, north_m)) % 360
    worked_deg = np.degrees(np.arctan2(worked_east_m, worked_north_m)) % 360
    if abs(turn_deg(stated_deg, worked_deg)) > _LARGEST_NORTH_DIFFERENCE_DEG:
        row = stations.rows[known][far]
        problem = (
            f"{table.place(row)}: '{table.names['north']}' and '{table.names['east']}' put the hole toward "
            f"{stated_deg:03.0f}°, but '{table.names['azimuth']}' leads it toward {worked_deg:03.0f}°."
        )
        answers = {"The azimuths": {"columns": {"north": "", "east": ""}}}
        if table.names.keys() & {"tvd", "elevation"}:
            answers["The coordinates"] = {"columns": {"inclination": "", "dip": "", "azimuth": ""}}
        raise TableQuestion(problem, "Go by", answers)


def _turn_in_words(table: Columns, stations: Stations, at: int) -> str:
    first, second = table.lines[stations.rows[at : at + 2]]
    length_m = stations.depth_m[at + 1] - stations.depth_m[at]
    turned_deg = stations.turns_deg()[at]
    return f"{table.source}, lines {first} and {second}: the hole turns {turned_deg:.0f}° in {length_m:.4g} m."
