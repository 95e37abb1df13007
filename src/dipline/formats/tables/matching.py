"""Which of a file's tables is meant, and which of its columns plays which role."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from dipline.errors import MissingInformationError
from dipline.formats.delimited import is_blank, split_name
from dipline.formats.tables.compass import compass_point_deg
from dipline.formats.tables.holes import find_hole, hole_of_each_row, hole_question
from dipline.formats.tables.names import ROLES, Purpose, has_role
from dipline.formats.tables.questions import TableQuestion
from dipline.formats.tables.sources import read_tables
from dipline.formats.tables.table import Table
from dipline.formats.tables.titles import is_hole_code
from dipline.option_names import option
from dipline.wording import first_few

PLANE_ROLES = {
    "apparent": ("apparent_dip", "apparent_azimuth", "apparent_strike"),
    "true": ("true_dip", "true_azimuth", "true_strike"),
    "unstated": ("dip", "azimuth", "strike"),
}
"""For each kind of angle, the roles of the dip, its azimuth and the strike."""

# Two candidates for one of these are a question. For any other role the first is taken.
_DECISIVE = {"depth", "plane_depth", "inclination"} | {role for roles in PLANE_ROLES.values() for role in roles}
_DECISIVE |= {"easting", "northing"}
_DECISIVE_WITHOUT_DEPTH = {"top", "bottom"}
_ROWS_SAMPLED = 200
_MOST_ADVISED = 3
_SURVEY_TITLE = re.compile("surv|deviat|trajec", re.IGNORECASE)
_OTHER_TITLE = re.compile("collar|struct|pick|fract|joint|bed", re.IGNORECASE)


def read_table(path: str | Path, purpose: Purpose | None = None) -> Table:
    """The file's table as text. Of several sheets or sections, the first that best fits the purpose, or any purpose."""
    purposes = [purpose] if purpose else [each for each in ROLES if each not in ("curves", "collars", "intervals")]
    return min(read_tables(Path(path)), key=lambda table: min(_misfit(table, each, {}) for each in purposes))


def fitting_tables(tables: Sequence[Table], purpose: Purpose, columns: Mapping[str, str]) -> list[Table]:
    """The tables that have the needed columns, the likeliest first, or else the one that comes nearest."""
    if len(tables) == 1:
        return list(tables)
    misfits = [_misfit(table, purpose, columns) for table in tables]
    fitting = [table for table, misfit in zip(tables, misfits, strict=True) if not any(misfit)]
    fitting.sort(key=lambda table: _is_of_another_kind(table, purpose))
    return fitting or [tables[misfits.index(min(misfits))]]


def choose_table(
    tables: Sequence[Table], purpose: Purpose, columns: Mapping[str, str], well: str | None
) -> tuple[Table, list[str]]:
    """The first table that fits, or the one for `well`, and a note for each other one that would have done."""
    fitting = fitting_tables(tables, purpose, columns)
    if len(fitting) == 1:
        return fitting[0], []
    holes = [_holes_in(table, columns) for table in fitting]
    for table, own_holes in zip(fitting, holes, strict=True):
        if well and find_hole(
            [table.sheet] if _is_of_another_kind(table, purpose) else [*own_holes, table.sheet], well
        ):
            return table, []
    holes = [own for table, own in zip(fitting, holes, strict=True) if own and not _is_of_another_kind(table, purpose)]
    if len(set(map(tuple, holes))) > 1:
        names = list(dict.fromkeys(hole for own_holes in holes for hole in own_holes))
        raise hole_question(f"{fitting[0].source} is one of several, for the holes {first_few(names)}.", names)
    notes = []
    for other in fitting[1:]:
        if (
            purpose == "collars"
            and _is_of_another_kind(other, purpose)
            and not _is_of_another_kind(fitting[0], purpose)
        ):
            continue
        advice = f"{option('well', other.sheet)} reads that." if other.sheet else "Save that on its own to use it."
        notes.append(f"Read {fitting[0].source} and not {other.source}. {advice}")
    return fitting[0], notes


def find_column(names: Sequence[str], wanted: str) -> str | None:
    """The column that a user means, who may leave out its unit or change its case."""
    if wanted in names:
        return wanted
    key = split_name(wanted).key
    alike = [name for name in names if key and split_name(name).key == key]
    same = [name for name in alike if name.casefold() == wanted.casefold()]
    if len(same) == 1:
        return same[0]
    return alike[0] if len(alike) == 1 and not split_name(wanted).unit else None


def given_columns(table: Table, purpose: Purpose, columns: Mapping[str, str]) -> dict[str, str]:
    """The user's `columns` with the table's own spellings. A role or a name that does not exist is a question."""
    given: dict[str, str] = {}
    for role, wanted in columns.items():
        if role not in ROLES[purpose]:
            problem = f"{table.source} cannot have a '{role}' column."
            raise MissingInformationError(
                problem, ["columns"], f"The roles in {option('columns')} are {', '.join(ROLES[purpose])}."
            )
        name = find_column(table.names, wanted) if wanted else ""
        if name is None:
            raise _unmatched(table, f"has no column '{wanted}'", [role])
        if name and name in given.values():
            raise _unmatched(table, f"cannot have '{name}' in two roles", [role])
        given[role] = name
    return given


def match_columns(table: Table, purpose: Purpose, columns: Mapping[str, str] | None = None) -> dict[str, str]:
    """Role to column name, where that is clear. `columns` overrules the names; "" there leaves a role unfilled."""
    return {role: names[0] for role, names in _candidates(table, purpose, columns or {}).items() if len(names) == 1}


def lacking(purpose: Purpose, matched: Mapping[str, str]) -> list[str]:
    """The roles still to be filled before the table can be read."""
    has = matched.keys()
    if purpose == "curves":
        return [] if "depth" in has else ["depth"]
    if purpose == "intervals":
        return [] if has & {"top", "depth"} else ["top"]
    if purpose == "collars":
        has_only_directions = "azimuth" in has and not has & {"easting", "northing"}
        return [
            role for role in (["well"] if has_only_directions else ["well", "easting", "northing"]) if role not in has
        ]
    has_interval = "depth" not in has and has & {"top", "bottom"} and purpose != "survey"
    needed = ["top", "bottom"] if has_interval and (purpose == "marks" or has >= {"top", "bottom"}) else ["depth"]
    if purpose == "marks":
        needed.append("azimuth")
    elif purpose == "survey":
        has_coordinates = has >= {"north", "east"} and has & {"tvd", "elevation"}
        if has & {"inclination", "dip", "azimuth"} or not has_coordinates:
            needed += ["dip" if "dip" in has else "inclination", "azimuth"]
    else:
        pairs = [(dip, strike if strike in has else azimuth) for dip, azimuth, strike in reversed(PLANE_ROLES.values())]
        needed += max([*pairs, ("alpha", "beta")], key=lambda pair: sum(role in has for role in pair))
    return [role for role in needed if role not in has]


def settled_columns(table: Table, purpose: Purpose, columns: Mapping[str, str]) -> dict[str, str]:
    """As `match_columns`, but whatever is missing or could be read two ways is a question."""
    roles = ROLES[purpose]
    for role, names in _candidates(table, purpose, columns).items():
        if len(names) > 1:
            label = roles[role].label
            problem = f"{table.source} has more than one column for {label.lower()}: {first_few(names)}."
            raise column_question(problem, label, role, names)
    matched = match_columns(table, purpose, columns)
    if missing := lacking(purpose, matched):
        labels = " or ".join(roles[role].label.lower() for role in missing)
        raise _unmatched(table, f"has no column that is known as {labels}", missing)
    return matched


def column_question(problem: str, topic: str, role: str, names: Sequence[str]) -> TableQuestion:
    """A choice among columns for one role."""
    answers = {name: {"columns": {role: name}} for name in names}
    ways = " or ".join(option("columns", {role: name}) for name in names[:_MOST_ADVISED])
    return TableQuestion(problem, topic, answers, f"Choose one, as with {ways}.")


def _unmatched(table: Table, problem: str, roles: Sequence[str]) -> MissingInformationError:
    advice = f"Its columns are: {first_few(table.names, most=20)}. "
    advice += f"Say which is which with {option('columns', dict.fromkeys(roles, 'NAME'))}."
    if "inclination" in roles:
        as_dip = option("columns", {"dip": "NAME"})
        advice += f" An inclination counts from the vertical. For an angle from the horizontal, give {as_dip}."
    return MissingInformationError(f"{table.source} {problem}.", ["columns"], advice)


def _is_of_another_kind(table: Table, purpose: Purpose) -> bool:
    """Collars, surveys and structures all have a depth, a dip and an azimuth, and often share a workbook."""
    if purpose == "collars":
        return "collar" not in table.sheet.lower()
    if purpose != "survey":
        return _SURVEY_TITLE.search(table.sheet) is not None or "collar" in table.sheet.lower()
    if _SURVEY_TITLE.search(table.sheet):
        return False
    has_planes = any(has_role(name, "class", "alpha", "strike") for name in table.names)
    has_inclinations = any(has_role(name, "inclination") for name in table.names)
    return _OTHER_TITLE.search(table.sheet) is not None or (has_planes and not has_inclinations)


def _holes_in(table: Table, columns: Mapping[str, str]) -> list[str]:
    holes = sorted(set(hole_of_each_row(table, present_columns(table, columns))) - {""})
    return holes or ([table.sheet] if is_hole_code(table.sheet) else [])


def present_columns(table: Table, columns: Mapping[str, str]) -> dict[str, str]:
    """The part of `columns` that this table has, in its own spellings."""
    found = {role: wanted and find_column(table.names, wanted) for role, wanted in columns.items()}
    return {role: name for role, name in found.items() if name is not None}


def _misfit(table: Table, purpose: Purpose, columns: Mapping[str, str]) -> tuple[int, int, bool]:
    present = present_columns(table, columns)
    missing = lacking(purpose, match_columns(table, purpose, present))
    return len(columns) - len(present), len(missing), not table.rows


def _candidates(table: Table, purpose: Purpose, columns: Mapping[str, str]) -> dict[str, list[str]]:
    taken = {*columns.values(), *table.attribute_titles}
    keys = {name: split_name(name).key for name in table.names if name not in taken}
    found: dict[str, list[str]] = {}
    if purpose == "picks" and (in_letters := _directions_in_letters(table, keys)) and "quadrant" not in columns:
        found["quadrant"] = in_letters[:1]
        keys = {name: key for name, key in keys.items() if name not in in_letters}
    for role, described in ROLES[purpose].items():
        ranks = [[name for name, key in keys.items() if re.fullmatch(pattern, key)] for pattern in described.patterns]
        ranks = [names for names in ranks if names]
        if not ranks or role in columns or role in found:
            continue
        # A database exports every column that it has, filled or not.
        filled = ([name for name in names if not _is_empty(table, name)] for names in ranks)
        names = next(filter(None, filled), ranks[0]) if role in _DECISIVE and sum(map(len, ranks)) > 1 else ranks[0]
        units = {table.unit(name) for name in names}
        one_in_several_units = len({keys[name] for name in names}) == 1 and len(units - {""}) == len(names)
        decisive = role in _DECISIVE or (role in _DECISIVE_WITHOUT_DEPTH and "depth" not in found)
        found[role] = names if decisive and not one_in_several_units else names[:1]
    if purpose == "picks":
        _pair_angles(found, keys, columns)
    elif purpose in ("survey", "collars") and columns.get("dip") and "inclination" not in columns:
        found.pop("inclination", None)
    elif purpose in ("survey", "collars") and columns.get("inclination"):
        found.pop("dip", None)
    return found | {role: [name] for role, name in columns.items() if name}


def _is_empty(table: Table, name: str) -> bool:
    return all(map(is_blank, table.cells(name)))


def _directions_in_letters(table: Table, keys: Mapping[str, str]) -> list[str]:
    """The columns that are named as a dip direction and hold points of the compass, such as SW."""
    names = []
    for name, key in keys.items():
        if any(re.fullmatch(pattern, key) for pattern in ROLES["picks"]["azimuth"].patterns):
            at = table.names.index(name)
            cells = [row[at] for row in table.rows[:_ROWS_SAMPLED] if not is_blank(row[at])]
            if cells and all(compass_point_deg(cell) is not None for cell in cells):
                names.append(name)
    return names


def _pair_angles(found: dict[str, list[str]], keys: Mapping[str, str], columns: Mapping[str, str]) -> None:
    """Settle what a bare "Azimuth", "Strike" or "Dip" means from the columns beside it."""

    def has(role: str) -> bool:
        return role in found or bool(columns.get(role))

    def is_open(role: str) -> bool:
        return role not in found and role not in columns

    def move(role: str, to: str) -> None:
        if role in found and to not in columns:
            found[to] = found.pop(role)

    apparent = keys[found["apparent_dip"][0]] if "apparent_dip" in found else ""
    # Techlog: <image>_Dip_APP goes with <image>_Azimuth.
    images = {name: key.removesuffix("azimuth") for name, key in keys.items() if key.endswith("azimuth")}
    beside = [name for name, image in images.items() if image not in ("", "dip") and apparent.startswith(image)]
    if beside and is_open("apparent_azimuth"):
        found["apparent_azimuth"] = [max(beside, key=len)]
    # Geolog: DIP and AZIMUTH beside DIP_APP and AZIM_APP.
    has_second_azimuth = "true_azimuth" in found or ("azimuth" in found and is_open("true_azimuth"))
    if apparent and "apparent_azimuth" in found and has_second_azimuth and is_open("true_dip"):
        move("dip", "true_dip")
    if has("dip") and not has("true_dip"):
        # Beside a plain dip, "true" speaks of north. It does not say that the dip is from the horizontal.
        move("true_azimuth", "azimuth")
        move("true_strike", "strike")
    elif not has("dip"):
        # Techlog's and Geolog's bare azimuth is the true one, whatever other dips they have.
        takes_bare = has("apparent_dip") and not apparent.endswith("app")
        kind = "true" if has("true_dip") else "apparent" if takes_bare else None
        for role in ("azimuth", "strike"):
            if kind and is_open(f"{kind}_{role}"):
                move(role, f"{kind}_{role}")
