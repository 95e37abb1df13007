"""Tables of lithology, formation tops and comments, by depth."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.delimited import looks_numeric
from dipline.formats.tables.columns import Columns
from dipline.formats.tables.questions import TableQuestion
from dipline.formats.tables.sources import read_tables
from dipline.formats.tables.table import Table, name_lines
from dipline.geometry.arrays import Floats
from dipline.picks.logged_intervals import COLOUR, LONGEST_TEXT, MOST_INTERVALS, IntervalKind, LoggedInterval
from dipline.wording import counted

_TEXT_ROLES = ("lithology", "formation", "description", "note")
_PLURALS: dict[IntervalKind, str] = {"lithology": "lithology interval", "top": "top", "comment": "comment"}
# To the micrometre, so that a depth in feet which ends one row still begins the next.
_DEPTH_DECIMALS = 6


@dataclass(frozen=True)
class IntervalTable:
    """What was read, the notes on how, and the column that had each role."""

    intervals: tuple[LoggedInterval, ...]
    notes: tuple[str, ...]
    columns: Mapping[str, str]

    @property
    def summary(self) -> str:
        """Words such as "12 lithology intervals, 3 tops"."""
        kinds = [interval.kind for interval in self.intervals]
        return ", ".join(counted(kinds.count(kind), noun) for kind, noun in _PLURALS.items() if kind in kinds)


def read_interval_table(
    path: str | Path,
    *,
    depth_unit: str | None = None,
    columns: Mapping[str, str] | None = None,
    well: str | None = None,
) -> IntervalTable:
    """The lithology, tops and comments in a table, in metres. The keywords are as for `read_picks`."""
    return intervals_in_tables(read_tables(Path(path)), depth_unit=depth_unit, columns=columns, well=well)


def intervals_in_tables(
    tables: Sequence[Table],
    *,
    depth_unit: str | None = None,
    columns: Mapping[str, str] | None = None,
    well: str | None = None,
) -> IntervalTable:
    """As `read_interval_table`, for a file that `read_tables` has read."""
    table = Columns(tables, "intervals", depth_unit, columns, well)
    if _top_is_a_name(table):
        table = Columns(tables, "intervals", depth_unit, {"formation": table.names["top"], **(columns or {})}, well)
    if len(table) > MOST_INTERVALS:
        raise DiplineError(
            f"{table.source} has {len(table):,} rows, and the limit for intervals is {MOST_INTERVALS:,}."
        )
    texts = {role: _texts(table, role) for role in _TEXT_ROLES}
    top_m, bottom_m = _depths_m(table)
    has_text = np.array([any(row) for row in zip(*texts.values(), strict=True)], bool)
    table.skip(has_text & np.isnan(top_m), "with no depth")
    table.skip(~has_text & np.isfinite(top_m), "with no text")
    rows = [int(row) for row in np.argsort(top_m, kind="stable") if np.isfinite(top_m[row])]
    found: list[LoggedInterval] = []
    colours = _colours(table)
    for role, kind in _kinds(table).items():
        if kind == "lithology":
            found += _lithology(table, rows, top_m, bottom_m, texts[role], colours)
        elif kind == "top":
            found += _tops(rows, top_m, bottom_m, texts[role], [""] * len(table) if found else colours)
        else:
            ends_m = np.fmax(top_m, bottom_m).tolist()
            written = [row for row in rows if texts[role][row]]
            found += [LoggedInterval(kind, float(top_m[row]), ends_m[row], texts[role][row]) for row in written]
    if not found:
        raise DiplineError(" ".join([f"{table.source} holds no intervals.", *table.notes]))
    found.sort(key=lambda interval: interval.top_m)
    return IntervalTable(tuple(dict.fromkeys(found)), tuple(table.notes), table.names)


def _top_is_a_name(table: Columns) -> bool:
    """Whether a column called "Top" names each top, beside a column of depths."""
    if "top" in table.given or "formation" in table.names or not table.names.keys() >= {"top", "depth"}:
        return False
    return table.has_values("top") and not any(map(looks_numeric, table.texts("top")))


def _texts(table: Columns, role: str) -> list[str]:
    texts = [" ".join(text.split()) for text in table.texts(role)]
    table.refuse(role, [len(text) > LONGEST_TEXT for text in texts], f"is over {LONGEST_TEXT:,} characters long")
    return texts


def _top_role(table: Columns) -> str:
    return "depth" if table.given.get("depth") or "top" not in table.names else "top"


def _depths_m(table: Columns) -> tuple[Floats, Floats]:
    """Each row's top, and its bottom or NaN."""
    top_m = table.depths_m(_top_role(table)).round(_DEPTH_DECIMALS)
    bottom_m = table.depths_m("bottom").round(_DEPTH_DECIMALS)
    table.refuse("bottom", bottom_m < top_m, "lies above its top. Depths are along the hole, and grow downward")
    return top_m, bottom_m


def _kinds(table: Columns) -> dict[str, IntervalKind]:
    """The kind of interval that each column of text gives."""
    usual: dict[str, IntervalKind] = {"lithology": "lithology", "formation": "top", "note": "comment"}
    kinds = {role: kind for role, kind in usual.items() if table.has_values(role)}
    if not table.has_values("description"):
        return kinds or _ask_kind(table, [name for name in table.unused_names() if _holds_words(table, name)])
    if "lithology" not in kinds and table.has_values("bottom"):
        return {"description": "lithology", **kinds}
    if kinds.keys() <= {"note"}:
        return _ask_kind(table, [table.names["description"]])
    return {**kinds, "description": "comment"}


def _holds_words(table: Columns, name: str) -> bool:
    return any(cell and not looks_numeric(cell) for cell in table.cells_under(name))


def _ask_kind(table: Columns, names: Sequence[str]) -> dict[str, IntervalKind]:
    if not names:
        raise DiplineError(f"{table.source} has no text beside its depths.")
    roles = {"Lithology": "lithology", "Tops": "formation", "Comments": "note"}
    answers = {f"{words} in '{name}'": {"columns": {role: name}} for name in names[:3] for words, role in roles.items()}
    raise TableQuestion(f"{table.source} does not say whether it lists lithology, tops or comments.", "It has", answers)


def _colours(table: Columns) -> list[str]:
    """Colours such as #c8a064. A rock's own colour, such as "dark grey", is none."""
    return [text.lower() if re.fullmatch(COLOUR, text) else "" for text in table.texts("colour")]


def _lithology(
    table: Columns, rows: list[int], top_m: Floats, bottom_m: Floats, texts: list[str], colours: list[str]
) -> list[LoggedInterval]:
    """A row with no bottom runs down to the next row."""
    deeper_m = np.append(np.unique(top_m[rows]), np.nan)
    next_top_m = deeper_m[deeper_m[:-1].searchsorted(np.nan_to_num(top_m), "right")]
    written = np.array([bool(text) for text in texts], bool) & np.isfinite(top_m)
    if open_ended := int((written & np.isnan(bottom_m) & np.isfinite(next_top_m)).sum()):
        table.notes.append(f"Took {counted(open_ended, 'row')} of lithology with no bottom to end at the next depth.")
    ends_m = np.where(np.isnan(bottom_m), next_top_m, bottom_m)
    table.skip(written & ~(ends_m > top_m), "of lithology with no bottom or no length")
    rows = [row for row in rows if written[row] and ends_m[row] > top_m[row]]
    if overlapping := [int(table.lines[lower]) for upper, lower in pairwise(rows) if top_m[lower] < ends_m[upper]]:
        table.notes.append(f"Some lithology overlaps the row above it ({name_lines(overlapping)}).")
    return [
        LoggedInterval("lithology", float(top_m[row]), float(ends_m[row]), texts[row], colours[row]) for row in rows
    ]


def _tops(
    rows: list[int], top_m: Floats, bottom_m: Floats, texts: list[str], colours: list[str]
) -> list[LoggedInterval]:
    """A table of ranges repeats a formation on each of its rows. Its top is the first of them."""
    tops: list[LoggedInterval] = []
    has_ranges = bool(np.isfinite(bottom_m).any())
    for row in rows:
        goes_on = has_ranges and bool(tops) and tops[-1].text == texts[row]
        if texts[row] and not goes_on:
            tops.append(LoggedInterval("top", float(top_m[row]), float(top_m[row]), texts[row], colours[row]))
    return tops
