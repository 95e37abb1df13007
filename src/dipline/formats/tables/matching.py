"""Which column plays which role."""

import re
from collections.abc import Mapping
from pathlib import Path

from dipline.errors import MissingInformationError
from dipline.formats.delimited import split_name
from dipline.formats.tables.names import ROLES, Purpose
from dipline.formats.tables.sources import read_tables
from dipline.formats.tables.table import Table

ANGLE_PAIRS = {
    "apparent": ("apparent_dip", "apparent_azimuth"),
    "true": ("true_dip", "true_azimuth"),
    "unstated": ("dip", "azimuth"),
}
# Two candidates for one of these are a question. For any other role the first is taken.
_DECISIVE = {"depth", "plane_depth", "top", "bottom", "inclination"} | {r for p in ANGLE_PAIRS.values() for r in p}


def read_table(path: str | Path, purpose: Purpose | None = None) -> Table:
    """The file's table as text. Of several sheets or sections, the first that best fits the purpose, or any purpose."""
    purposes = [purpose] if purpose else list(ROLES)
    return min(read_tables(Path(path)), key=lambda table: min(_misfit(table, each, {}) for each in purposes))


def choose_table(tables: list[Table], purpose: Purpose, columns: Mapping[str, str]) -> tuple[Table, list[str]]:
    """The first table that fits best, and a note for each other one that would have done."""
    misfits = [_misfit(table, purpose, columns) for table in tables]
    best = tables[misfits.index(min(misfits))]
    others = [table for table, misfit in zip(tables, misfits, strict=True) if not any(misfit) and table is not best]
    return best, [f"Read {best.source} and not {table.source}. Save that on its own to use it." for table in others]


def match_columns(table: Table, purpose: Purpose, columns: Mapping[str, str] | None = None) -> dict[str, str]:
    """Role to column name, where that is clear. `columns` overrules the names; "" there leaves a role unfilled."""
    return {role: names[0] for role, names in _candidates(table, purpose, columns or {}).items() if len(names) == 1}


def lacking(purpose: Purpose, matched: Mapping[str, str]) -> list[str]:
    """The roles still to be filled before the table can be read."""
    if purpose == "survey":
        needed = ["depth", "inclination", "azimuth"]
    elif purpose == "marks":
        needed = ["top", "bottom"] if "depth" not in matched and matched.keys() & {"top", "bottom"} else ["depth"]
        needed.append("azimuth")
    else:
        nearest = max(reversed(ANGLE_PAIRS.values()), key=lambda pair: sum(role in matched for role in pair))
        needed = ["depth", *nearest]
    return [role for role in needed if role not in matched]


def settled_columns(table: Table, purpose: Purpose, columns: Mapping[str, str]) -> dict[str, str]:
    """As `match_columns`, but whatever is missing or could be read two ways is a question."""
    roles = ROLES[purpose]
    for role, name in columns.items():
        if role not in roles:
            raise _question(table, f"cannot have a '{role}' column; the roles are {', '.join(roles)}")
        if name and name not in table.names:
            raise _question(table, f"has no column '{name}'")
    for role, names in _candidates(table, purpose, columns).items():
        if len(names) > 1:
            raise _question(table, f"has more than one column for {roles[role].label.lower()}: {', '.join(names)}")
    matched = match_columns(table, purpose, columns)
    if missing := lacking(purpose, matched):
        raise _question(table, "has no column for " + " or ".join(roles[role].label.lower() for role in missing))
    return matched


def _question(table: Table, problem: str) -> MissingInformationError:
    names = ", ".join(name[:40] for name in table.names[:20]) + (", …" if len(table.names) > 20 else "")
    advice = "Rename the columns, or choose them in the window."
    return MissingInformationError(f"{table.source} {problem}. Its columns are: {names}. {advice}", ["columns"])


def _misfit(table: Table, purpose: Purpose, columns: Mapping[str, str]) -> tuple[int, int, bool]:
    absent = sum(name not in table.names for name in columns.values() if name)
    return absent, len(lacking(purpose, match_columns(table, purpose, columns))), not table.rows


def _candidates(table: Table, purpose: Purpose, columns: Mapping[str, str]) -> dict[str, list[str]]:
    keys = {name: split_name(name)[0] for name in table.names if name not in columns.values()}
    found = {}
    for role, described in ROLES[purpose].items():
        hits = ([name for name, key in keys.items() if re.fullmatch(pattern, key)] for pattern in described.patterns)
        names = next(filter(None, hits), [])
        units = {table.units[table.names.index(name)] for name in names}
        one_in_several_units = len({keys[name] for name in names}) == 1 and len(units - {""}) == len(names)
        if names and role not in columns:
            found[role] = names[:1] if one_in_several_units or role not in _DECISIVE else names
    if purpose == "picks":
        _pair_angles(found, keys, columns)
    return found | {role: [name] for role, name in columns.items() if name}


def _pair_angles(found: dict[str, list[str]], keys: Mapping[str, str], columns: Mapping[str, str]) -> None:
    """Settle what a bare "Azimuth" or "Dip" means from the columns beside it."""

    def is_open(role: str) -> bool:
        return role not in found and role not in columns

    def move(role: str, to: str) -> None:
        if role in found and is_open(to):
            found[to] = found.pop(role)

    apparent = keys[found["apparent_dip"][0]] if "apparent_dip" in found else ""
    # Techlog: <image>_Dip_APP goes with <image>_Azimuth.
    images = {name: key.removesuffix("azimuth") for name, key in keys.items() if key.endswith("azimuth")}
    beside = [name for name, image in images.items() if image not in ("", "dip") and apparent.startswith(image)]
    if beside and is_open("apparent_azimuth"):
        found["apparent_azimuth"] = [max(beside, key=len)]
    # Geolog: DIP and AZIMUTH beside DIP_APP and AZIM_APP.
    if apparent and "apparent_azimuth" in found and "azimuth" in found and is_open("true_azimuth"):
        move("dip", "true_dip")
    if is_open("dip"):
        if "true_dip" in found:
            move("azimuth", "true_azimuth")
        elif apparent and not apparent.endswith("app"):  # Techlog's and Geolog's bare azimuth is the true one
            move("azimuth", "apparent_azimuth")
