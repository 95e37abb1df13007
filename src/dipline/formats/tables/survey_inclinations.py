"""A survey's inclinations from the vertical, whether its table counts from there or from the horizontal."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from dipline.formats.delimited import parse_number, split_name
from dipline.formats.tables.columns import Columns
from dipline.formats.tables.names import has_role
from dipline.formats.tables.questions import DownIs, Keywords, TableQuestion
from dipline.formats.tables.titles import states_angles_from_horizontal, states_angles_from_vertical
from dipline.geometry.arrays import Floats, Ints
from dipline.option_names import option

Convention = Literal["vertical", "negative", "positive"]
"""From the vertical, or from the horizontal with this sign for down."""

_IN_WORDS: dict[Convention, str] = {
    "vertical": "From the vertical",
    "negative": "From the horizontal, negative downward",
    "positive": "From the horizontal, positive downward",
}
_DOWN_IS: dict[str, DownIs] = {"negative": "negative", "positive": "positive"}
_ROUNDING_M = 0.75
# How far TVD or offsets may differ from the angles, as a share of the length.
# Past the first it gets a note, and past the second a question.
_CLOSE_DRIFT = 0.005
_ROUGH_DRIFT = 0.08
# An "inclination" just below zero may be the noise of a vertical hole.
_SURELY_FROM_HORIZONTAL_DEG = -10.0
# Few holes start further from the vertical than this, and many start this far from the horizontal.
_DOUBTED_AT_COLLAR_DEG = 45.0
# No hole that starts near the vertical has built to that angle by this depth.
_NEAR_COLLAR_M = 100.0
# Names that only ever count from the vertical, and the oilfield's names for depth, which go with that habit.
_FROM_VERTICAL_NAME = re.compile("vert|dev|drift|zenith|^inc$")
_OILFIELD_DEPTH_NAME = re.compile(r"(?<![a-z])(?:md|(?:m|ft)?r?kb)(?![a-z])|measured", re.IGNORECASE)
_UPWARD_DEG = 110.0


class _CrossCheck(NamedTuple):
    """A column that says how far the hole has gone down, or sideways, since its first station."""

    role: str
    rows: Ints
    travelled_m: Floats
    sign_unknown: bool


def inclinations_deg(table: Columns, depth_m: Floats, down_is: DownIs | None) -> Floats:
    """Each row's inclination from the vertical. Raises TableQuestion if it is unclear what the angle counts from.

    `depth_m` is all NaN for a table of collars.
    """
    down_is = _DOWN_IS.get(table.stated("down_is") or "", down_is)
    has_inclinations = table.has_values("inclination") or "dip" not in table.names
    role = "inclination" if has_inclinations else "dip"
    angle_deg = table.angles_deg(role, -90, 180 if has_inclinations else 90)
    possible = _possible_conventions(angle_deg)
    if not possible:
        table.refuse(role, angle_deg < 0, "is not between 0 and 180 degrees")
    check = _cross_check(table, depth_m, angle_deg)
    closely, roughly = (
        [
            each
            for each in possible
            if check and _misfit(check, depth_m, _from_vertical_deg(each, angle_deg), drift) is None
        ]
        for drift in (_CLOSE_DRIFT, _ROUGH_DRIFT)
    )
    fitting = closely or roughly

    convention = _stated_convention(table, role, angle_deg, down_is, possible, fitting)
    if convention is None and check and check.role == "tvd" and len(fitting) == 1:
        convention = fitting[0]
    if convention is None:
        problem = (
            f"{table.source} does not say whether a downward hole is negative or positive in '{table.names[role]}'."
        )
        raise _question(table, role, problem, possible, {})

    inclination_deg = _from_vertical_deg(convention, angle_deg)
    # Only a TVD is trusted enough to object on its own: coordinates are often in another unit.
    if check and convention not in fitting and (fitting or check.role == "tvd"):
        row = _misfit(check, depth_m, inclination_deg, _CLOSE_DRIFT) or 0
        problem = f"{table.place(row)}: {table.quoted(check.role, row)} does not fit {table.quoted(role, row)}"
        problem += f", if that counts {_IN_WORDS[convention].lower()}."
        if fitting:
            problem += f" It fits if that counts {_IN_WORDS[fitting[0]].lower()}."
        leave_out = {f"As read; leave out '{table.names[check.role]}'": {"columns": {check.role: ""}}}
        raise _question(table, role, problem, fitting, leave_out)
    if check and check.role == "tvd" and not closely:
        table.notes.append(f"'{table.names['tvd']}' fits the angles only roughly. Vertical depths follow the angles.")
    is_unconfirmed = convention == "vertical" and not fitting
    if is_unconfirmed and _starts_steep(depth_m, angle_deg) and not _says_from_vertical(table):
        name = table.names[role]
        problem = f"{table.source} does not say whether '{name}' counts from the vertical or from the horizontal."
        raise _question(table, role, problem, ["positive", "vertical"], {})
    is_doubtful = is_unconfirmed and has_role(table.names[role], "dip")
    _note_convention(table, role, convention, inclination_deg, is_doubtful)
    return inclination_deg


def _starts_steep(depth_m: Floats, angle_deg: Floats) -> bool:
    """Whether the angle at a collar is likelier a dip: mines and site investigations call a vertical hole's 90."""
    if (angle_deg > 90).any():
        return False
    known = np.isfinite(depth_m + angle_deg)
    if not known.any():
        return bool((angle_deg >= _DOUBTED_AT_COLLAR_DEG).any())
    first = depth_m[known].argmin()
    return bool(depth_m[known][first] <= _NEAR_COLLAR_M and angle_deg[known][first] >= _DOUBTED_AT_COLLAR_DEG)


def _says_from_vertical(table: Columns) -> bool:
    """Whether the user, a title or the columns' names settle that the inclination counts from the vertical."""
    if "inclination" in table.given or "dip" in table.names or states_angles_from_vertical(table.table.titles):
        return True
    if _FROM_VERTICAL_NAME.search(split_name(table.names["inclination"]).key):
        return True
    return _OILFIELD_DEPTH_NAME.search(table.names.get("depth", "")) is not None


def _possible_conventions(angle_deg: Floats) -> list[Convention]:
    """Those that the angles' range allows. The first is the one that makes the hole go down."""
    if (angle_deg > 90).any():
        return [] if (angle_deg < 0).any() else ["vertical"]
    return ["negative", "positive"] if (angle_deg < 0).any() else ["positive", "negative", "vertical"]


def _stated_convention(
    table: Columns,
    role: str,
    angle_deg: Floats,
    down_is: DownIs | None,
    possible: list[Convention],
    fitting: list[Convention],
) -> Convention | None:
    """What the user, the column's name or its signs say. A title can put the name in doubt."""
    # One option may serve many files, so it gives way to a column that plainly counts from the vertical.
    plainly_vertical = role == "inclination" and (fitting == ["vertical"] or "dip" in table.names)
    if down_is in possible and not (plainly_vertical and "vertical" in possible):
        return down_is
    doubted = states_angles_from_horizontal(table.table.titles) and len(possible) > 1
    settled = plainly_vertical or "inclination" in table.given
    if role == "inclination" and "vertical" in possible and (settled or not doubted):
        return "vertical"
    known_deg = angle_deg[np.isfinite(angle_deg)]
    if not len(known_deg):
        return "negative"
    below_deg = _SURELY_FROM_HORIZONTAL_DEG if role == "inclination" else 0
    if known_deg.max() <= 0 and known_deg.min() < below_deg and _is_mostly_negative(table, role):
        return "positive" if fitting == ["positive"] else "negative"
    return None


def _is_mostly_negative(table: Columns, role: str) -> bool:
    """Over all the table's holes. One negative hole among positive ones goes upward."""
    numbers = [number.value for number in map(parse_number, table.table.cells(table.names[role])) if number]
    return sum(value < 0 for value in numbers) > sum(value > 0 for value in numbers)


def _from_vertical_deg(convention: Convention, angle_deg: Floats) -> Floats:
    if convention == "vertical":
        return angle_deg
    return 90 + angle_deg if convention == "negative" else 90 - angle_deg


def _cross_check(table: Columns, depth_m: Floats, angle_deg: Floats) -> _CrossCheck | None:
    """The table's TVD, elevation or offsets. One that never changes is the collar's, or was never worked out."""
    for role in ("tvd", "elevation", "north"):
        values_m = table.lengths_m(role)
        east_m = table.lengths_m("east") if role == "north" else np.zeros(len(table))
        rows = np.flatnonzero(np.isfinite(depth_m + angle_deg + values_m + east_m))
        rows = rows[np.argsort(depth_m[rows], kind="stable")]
        if role == "north":
            travelled_m = np.hypot(np.diff(values_m[rows]), np.diff(east_m[rows])).cumsum()
        else:
            travelled_m = np.diff(values_m[rows]).cumsum()
        if travelled_m.any():
            # Programs differ over the sign of an elevation or a subsea depth, and some write TVD negative too.
            sign_unknown = role == "elevation" or (role == "tvd" and values_m[rows].max() <= 0)
            return _CrossCheck(role, rows, travelled_m, sign_unknown)
    return None


def _misfit(check: _CrossCheck, depth_m: Floats, inclination_deg: Floats, drift: float) -> int | None:
    """The first row where the cross-check rules these inclinations out, by any method of working out a hole's path."""
    steps_m = np.diff(depth_m[check.rows])
    inclination = np.radians(inclination_deg[check.rows])
    share = np.sin(inclination) if check.role == "north" else np.cos(inclination)
    least_m = (steps_m * np.minimum(share[:-1], share[1:])).cumsum()
    most_m = (steps_m * np.maximum(share[:-1], share[1:])).cumsum()
    travelled_m = check.travelled_m
    if check.sign_unknown and travelled_m[-1] * (least_m[-1] + most_m[-1]) < 0:
        travelled_m = -travelled_m
    slack_m = _ROUNDING_M + drift * steps_m.cumsum()
    outside = (travelled_m < least_m - slack_m) | (travelled_m > most_m + slack_m)
    return int(check.rows[1:][outside.argmax()]) if outside.any() else None


def _question(
    table: Columns, role: str, problem: str, conventions: list[Convention], other_answers: Mapping[str, Keywords]
) -> TableQuestion:
    name = table.names[role]
    answers: dict[str, Keywords] = {
        _IN_WORDS[each]: {"columns": {"inclination": name}} if each == "vertical" else {"down_is": each}
        for each in conventions
    }
    return TableQuestion(problem, f"'{name}' counts", {**answers, **other_answers})


def _note_convention(
    table: Columns, role: str, convention: Convention, inclination_deg: Floats, is_doubtful: bool
) -> None:
    name = table.names[role]
    known_deg = inclination_deg[np.isfinite(inclination_deg)]
    goes_upward = len(known_deg) > 0 and known_deg.min() > (_UPWARD_DEG if convention == "vertical" else 90)
    note = f"Read '{name}' {_IN_WORDS[convention].lower()}."
    if goes_upward:
        table.notes.append(f"{note} The hole goes upward.")
    elif convention != "vertical":
        table.notes.append(note)
    elif is_doubtful:
        table.notes.append(f"{note} If it counts from the horizontal, give {option('down_is', 'positive')}.")
