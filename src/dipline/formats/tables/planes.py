"""The planes in a pick table, from dip and azimuth, strike and dip, or alpha and beta.

The names of columns can mislead, so each reading is checked against the columns beside it.
"""

import re
from typing import NamedTuple, get_args

import numpy as np

from dipline.formats.delimited import looks_numeric
from dipline.formats.tables.columns import Columns
from dipline.formats.tables.compass import compass_point_deg, split_dip
from dipline.formats.tables.matching import PLANE_ROLES, column_question
from dipline.formats.tables.names import (
    ROLES,
    beta_line_in_name,
    has_role,
    is_bare_azimuth,
    north_in_name,
    strike_rule_in_name,
)
from dipline.formats.tables.questions import BetaFrom, StrikeRule, TableQuestion
from dipline.formats.tables.titles import states_right_hand_rule
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import turn_deg, wrap_deg
from dipline.option_names import option

_BETA_LINES = {line: line for line in get_args(BetaFrom)}
_ROUNDING_DEG = 3.0
_HALF_QUADRANT_DEG = 46.0
_STEADY_DEG = 6.0  # how little a hole's direction changes from one pick to the next
_VARIED_DEG = 10.0
_RIVAL_WORDS = {"dip": re.compile(r"dip(?![ _]?(?:dir|az))"), "azimuth": re.compile(r"azi|azm|\baz\b|dip[ _]?dir")}
_CORRECTED = re.compile(r"^(?!hole|well|bore|tool).*(?<!un)(?:corrected|adjusted|rotated)")
_NO_RIVAL = re.compile(
    r"hole|well|tool|pad|p1|raw|uncorr|orig|meas|mag|app|err|uncert|std|dev|qual|conf|height|start|end|range|pole|count"
    r"|type|class|set|weight|collar|survey|\b[bd]h\b"
)


class PlaneAngles(NamedTuple):
    """A dip and a dip azimuth for each row, NaN where it has none."""

    dip_deg: Floats
    azimuth_deg: Floats


def uses_alpha_and_beta(table: Columns) -> bool:
    """Whether the planes are in the core's angles, because the table has no others or its others are the hole's."""
    if not table.names.keys() >= {"alpha", "beta"}:
        return False
    if table.given.get("alpha") or table.given.get("beta"):
        return not any(table.given.get(dip) for dip, _, _ in PLANE_ROLES.values())
    if table.is_ours:
        return False
    filled = [
        kind
        for kind, (dip, azimuth, strike) in PLANE_ROLES.items()
        if table.has_values(dip) and (table.has_values(azimuth) or table.has_values(strike))
    ]
    if not table.has_values("alpha"):
        return not filled
    if filled != ["unstated"]:
        return not filled
    return _is_the_holes_direction(table)


def alpha_beta_planes(table: Columns, beta_from: BetaFrom | None) -> PlaneAngles:
    """Apparent dips, with azimuths from the high side of the hole."""
    alpha_deg, beta_deg = table.angles_deg("alpha", 0, 90), table.azimuths_deg("beta")
    line = beta_line_in_name(table.names["beta"]) or _BETA_LINES.get(table.stated("beta_from") or "") or beta_from
    if line is None:
        problem = f"{table.source} does not say which line '{table.names['beta']}' counts from."
        answers = {"The top of the hole": {"beta_from": "top"}, "The bottom of the hole": {"beta_from": "bottom"}}
        raise TableQuestion(problem, "Beta counts from", answers)
    table.notes.append(
        f"Read alpha and beta, from the {line} of the hole, as apparent dips with azimuths from its high side."
    )
    return PlaneAngles(90 - alpha_deg, wrap_deg(beta_deg + (180 if line == "bottom" else 0)))


def stated_planes(table: Columns, strike_rule: StrikeRule | None) -> dict[str, PlaneAngles]:
    """The table's "apparent", "true" and "unstated" angles."""
    has_true = "true_dip" in table.names and not table.names.keys().isdisjoint(PLANE_ROLES["true"][1:])
    if not has_true and not table.is_ours:
        _ask_about_rivals(table)
    # A quadrant is a point of the compass, so it belongs to the angles that are nearest to true.
    mapped = next((kind for kind in ("true", "unstated") if PLANE_ROLES[kind][0] in table.names), "apparent")
    planes = {}
    for kind, (dip, _, _) in PLANE_ROLES.items():
        dip_deg = table.angles_deg(dip, 0, 90)
        quadrant_deg = _quadrants_deg(table, dip, with_column=kind == mapped)
        planes[kind] = PlaneAngles(dip_deg, _dip_azimuths_deg(table, kind, dip_deg, quadrant_deg, strike_rule))
    return planes


def _dip_azimuths_deg(
    table: Columns, kind: str, dip_deg: Floats, quadrant_deg: Floats, strike_rule: StrikeRule | None
) -> Floats:
    _, azimuth, strike = PLANE_ROLES[kind]
    # A flat plane has no direction to check, and a vertical one dips both ways.
    quadrant_deg = np.where((dip_deg > 0) & (dip_deg < 90), quadrant_deg, np.nan)
    has_strike = table.has_values(strike) and np.isfinite(dip_deg).any()
    if has_strike and _strike_is_meant(table, kind, dip_deg):
        return _from_strike(table, strike, table.azimuths_deg(strike), dip_deg, quadrant_deg, strike_rule)
    azimuth_deg = table.azimuths_deg(azimuth)
    if azimuth not in table.names or azimuth in table.given:
        return azimuth_deg
    if north_in_name(table.names[azimuth]) is None and not has_strike:
        _ask_if_azimuth_is_the_holes(table, azimuth, dip_deg, azimuth_deg)
    off_deg = np.abs(turn_deg(azimuth_deg, quadrant_deg))
    is_bare = is_bare_azimuth(table.names[azimuth]) and not has_strike
    conflicts = off_deg > (_HALF_QUADRANT_DEG if is_bare else 90)
    if not conflicts.any():
        return azimuth_deg
    name = table.names[azimuth]
    if is_bare and not (np.abs(off_deg - 90) > _HALF_QUADRANT_DEG).any():
        table.notes.append(f"Took '{name}' as the strike, since it lies across the side that each plane dips to.")
        return _from_strike(table, azimuth, azimuth_deg, dip_deg, quadrant_deg, strike_rule)
    row = int(conflicts.argmax())
    problem = f"{table.place(row)}: {table.quoted(azimuth, row)} is not the side that the plane is said to dip to."
    answers = {"The dip direction": {"columns": {azimuth: name}}, "The strike": {"columns": {strike: name}}}
    raise TableQuestion(problem, f"'{name}' is", answers)


def _strike_is_meant(table: Columns, kind: str, dip_deg: Floats) -> bool:
    """Whether to read the strike and not an azimuth beside it. Where the two conflict, that may be a question."""
    _, azimuth, strike = PLANE_ROLES[kind]
    if not table.has_values(azimuth):
        return True
    if azimuth in table.given or strike in table.given:
        return azimuth not in table.given
    azimuth_deg = table.unchecked_deg(azimuth)
    apart_deg = np.abs(turn_deg(azimuth_deg, table.unchecked_deg(strike)))
    conflicts = (np.abs(apart_deg - 90) > _ROUNDING_DEG) & (dip_deg > 0)
    if not conflicts.any():
        return False
    azimuth_name, strike_name = table.names[azimuth], table.names[strike]
    if is_bare_azimuth(azimuth_name) and _has_hole_inclination_alone(table):
        table.notes.append(f"Took '{azimuth_name}' beside '{table.names['hole_inclination']}' as the hole's azimuth.")
        return True
    row = int(conflicts.argmax())
    problem = f"{table.place(row)}: {table.quoted(azimuth, row)} is not at right angles to {table.quoted(strike, row)}."
    answers = {
        f"The strike, '{strike_name}'": {"columns": {strike: strike_name}},
        f"The dip direction, '{azimuth_name}'": {"columns": {azimuth: azimuth_name}},
    }
    raise TableQuestion(problem, "The planes are in", answers)


def _from_strike(
    table: Columns, role: str, strike_deg: Floats, dip_deg: Floats, quadrant_deg: Floats, given: StrikeRule | None
) -> Floats:
    """Dip azimuths: toward each row's quadrant, else by the rule that the table or the user states."""
    name = table.names[role]
    stated = strike_rule_in_name(name) or ("right-hand" if states_right_hand_rule(table.table.titles) else None)
    rule = stated or given
    # +1 where the plane dips to the right of the strike, and −1 to the left.
    toward_right = np.sin(np.radians(quadrant_deg - strike_deg))
    table.refuse(role, np.abs(toward_right) < 0.1, "runs along the side that the plane is said to dip to")
    side = np.sign(toward_right)
    by_rule = -1 if rule == "left-hand" else 1
    if stated and "quadrant" not in table.given and "quadrant" in table.names and (side == -by_rule).any():
        row = int((side == -by_rule).argmax())
        problem = f"{table.place(row)}: {table.quoted('quadrant', row)} goes against the {stated} rule of '{name}'."
        answers = {
            "The quadrant": {"columns": {"quadrant": table.names["quadrant"]}},
            f"The {stated} rule": {"columns": {"quadrant": ""}},
        }
        raise TableQuestion(problem, "Go by", answers)
    if rule is None and (np.isnan(side) & np.isfinite(strike_deg) & (dip_deg > 0) & (dip_deg < 90)).any():
        problem = f"{table.source} gives strikes in '{name}', and does not say which side of them the planes dip to."
        rules = {
            "Dip direction is strike + 90°": {"strike_rule": "right-hand"},
            "Dip direction is strike − 90°": {"strike_rule": "left-hand"},
        }
        raise TableQuestion(problem, "Strike rule", rules)
    return wrap_deg(strike_deg + 90 * np.where(np.isnan(side), by_rule, side))


def _quadrants_deg(table: Columns, dip_role: str, with_column: bool) -> Floats:
    """The point of the compass that each plane dips toward, from after its dip or from a column. NaN where none."""
    if dip_role not in table.names:
        return np.full(len(table), np.nan)
    dips = table.cells(dip_role)
    after_dip = {cell: split_dip(cell)[1] for cell in dips if cell[-1:].isalpha()}
    if not after_dip and "quadrant" not in table.names:
        return np.full(len(table), np.nan)
    in_column = table.texts("quadrant") if with_column else [""] * len(table)
    points = [after_dip.get(dip) or point for dip, point in zip(dips, in_column, strict=True)]
    azimuths_deg = {point: compass_point_deg(point) for point in set(points)}
    return np.array([azimuths_deg[point] for point in points], float)


def _is_the_holes_direction(table: Columns) -> bool:
    """Whether a plain dip and azimuth beside alpha and beta are the hole's, as a drilling database exports them."""
    if "azimuth" not in table.names or table.given.keys() & PLANE_ROLES["unstated"]:
        return False
    dip_deg, azimuth_deg = table.unchecked_deg("dip"), table.unchecked_deg("azimuth")
    step_deg = max(_usual_step_deg(dip_deg), _usual_step_deg(azimuth_deg))
    core_step_deg = max(_usual_step_deg(table.unchecked_deg(role)) for role in ("alpha", "beta"))
    dip_name, azimuth_name = table.names["dip"], table.names["azimuth"]
    is_bare = is_bare_azimuth(azimuth_name)
    stays_while_planes_vary = step_deg <= _STEADY_DEG and core_step_deg > max(_VARIED_DEG, 4 * step_deg)
    if is_bare and (stays_while_planes_vary or (dip_deg < 0).any()):
        table.notes.append(f"Took '{dip_name}' and '{azimuth_name}' as the direction of the hole.")
        return True
    if not stays_while_planes_vary and (not is_bare or step_deg > 2 * _VARIED_DEG):
        return False
    problem = f"{table.source} has alpha and beta, so '{dip_name}' and '{azimuth_name}' may be the hole's direction."
    answers = {
        "Alpha and beta": {"columns": {"alpha": table.names["alpha"], "beta": table.names["beta"]}},
        f"'{dip_name}' and '{azimuth_name}'": {"columns": {"dip": dip_name, "azimuth": azimuth_name}},
    }
    raise TableQuestion(problem, "The planes are in", answers)


def _ask_if_azimuth_is_the_holes(table: Columns, role: str, dip_deg: Floats, azimuth_deg: Floats) -> None:
    name = table.names[role]
    if not is_bare_azimuth(name) or not _has_hole_inclination_alone(table) or "apparent_azimuth" in table.names:
        return
    of_planes_deg = azimuth_deg[np.isfinite(dip_deg)]
    if len(of_planes_deg) and _usual_step_deg(of_planes_deg) <= _STEADY_DEG / 2:
        beside = table.names["hole_inclination"]
        problem = f"{table.source}: '{name}' beside '{beside}' hardly changes, so it may be the hole's azimuth."
        raise column_question(problem, "Dip azimuth", role, [name, *_numeric_names(table, table.unused_names())])


def _has_hole_inclination_alone(table: Columns) -> bool:
    """Whether the table has the hole's inclination, and no azimuth that is plainly the hole's."""
    return "hole_azimuth" not in table.names and table.has_values("hole_inclination")


def _ask_about_rivals(table: Columns) -> None:
    """A plain dip or azimuth is not taken on trust where another column may be a better one, as "Dip (rotated)"."""
    rivals = {role: names for role in _RIVAL_WORDS if (names := _rivals_of(table, role))}
    if not rivals:
        return
    role, names = next(iter(rivals.items()))
    label = ROLES["picks"][role].label
    problem = f"{table.source} has '{names[0]}' beside '{table.names[role]}', and either may be the {label.lower()}."
    if [len(names) for names in rivals.values()] != [1, 1]:
        raise column_question(problem, label, role, [*names, table.names[role]])
    pairs = [{role: names[0] for role, names in rivals.items()}, {role: table.names[role] for role in rivals}]
    answers = {f"'{pair['dip']}' and '{pair['azimuth']}'": {"columns": pair} for pair in pairs}
    advice = f"Give {option('columns', pairs[0])} or {option('columns', pairs[1])}."
    raise TableQuestion(problem, "The planes are in", answers, advice)


def _rivals_of(table: Columns, role: str) -> list[str]:
    if role not in table.names or role in table.given or has_role(table.names[role], "true_azimuth"):
        return []
    rivals = [table.names["true_dip"]] if role == "dip" and "true_dip" in table.names else []
    for name in table.unused_names():
        words = name.lower()
        may_be_better = _CORRECTED.search(words) or not _NO_RIVAL.search(words)
        if may_be_better and _RIVAL_WORDS[role].search(words) and not has_role(name, role, "strike"):
            rivals.append(name)
    return _numeric_names(table, rivals)


def _numeric_names(table: Columns, names: list[str]) -> list[str]:
    return [name for name in names if any(map(looks_numeric, table.cells_under(name)))]


def _usual_step_deg(angles_deg: Floats) -> float:
    """The change from one row to the next that three in four stay within; 0 for fewer than two rows."""
    known_deg = angles_deg[np.isfinite(angles_deg)]
    steps_deg = np.abs(turn_deg(known_deg[1:], known_deg[:-1]))
    return float(np.quantile(steps_deg, 0.75)) if len(steps_deg) else 0.0
