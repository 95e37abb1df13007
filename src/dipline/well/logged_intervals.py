"""Edits to a project's intervals of lithology, its tops and its comments."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks.logged_intervals import MOST_INTERVALS, LoggedInterval, check_interval
from dipline.well.interpretation import Edit, Interpretation

CRUSHED = "crushed zone"


class ListedInterval(NamedTuple):
    """A row of a list that has the crushed zones among the intervals. `logged` is None for a crushed zone."""

    top_m: float
    bottom_m: float
    kind: str
    text: str = ""
    logged: LoggedInterval | None = None


def listed_intervals(logged: Iterable[LoggedInterval], crushed_m: Floats) -> list[ListedInterval]:
    """The intervals and the crushed zones, by depth."""
    rows = [ListedInterval(each.top_m, each.bottom_m, each.kind, each.text, each) for each in logged]
    rows += [ListedInterval(top_m, bottom_m, CRUSHED) for top_m, bottom_m in crushed_m.tolist()]
    return sorted(rows, key=lambda row: (row.top_m, row.bottom_m))


def outside_note(logged: Iterable[LoggedInterval], frame: LogGeometry) -> str:
    """A warning if none of the intervals reaches the image, or else ""."""
    if any(each.top_m <= frame.bottom_m and each.bottom_m >= frame.top_m for each in logged):
        return ""
    return "None of them lies on the image: check the table's depth unit and its hole."


def change_intervals(
    interpretation: Interpretation, added: Sequence[LoggedInterval] = (), removed: Iterable[LoggedInterval] = ()
) -> Edit:
    """The edit that takes some intervals away and adds others. None is added twice.

    Lithology that is there already is cut back to make room for new lithology.
    """
    for interval in added:
        check_interval(interval)
    gone = set(removed)
    kept = [interval for interval in interpretation.intervals if interval not in gone]
    every = dict.fromkeys([*_cut_back(kept, added), *added])
    if len(every) > MOST_INTERVALS:
        raise DiplineError(f"That would make {len(every):,} intervals, and a project holds up to {MOST_INTERVALS:,}.")
    after = tuple(sorted(every, key=lambda each: (each.top_m, each.bottom_m, each.kind, each.text)))
    if after == interpretation.intervals:
        return Edit("")
    verb = "Remove" if not added else "Change" if gone else "Add"
    noun = "an interval" if max(len(added), len(gone)) == 1 else "intervals"
    return interpretation.changing(f"{verb} {noun}", intervals=after)


def type_interval(interpretation: Interpretation, new: LoggedInterval, old: LoggedInterval | None = None) -> Edit:
    """The edit that adds an interval, in place of `old` if there is one. All of its kind and text share one colour.

    That is its own colour, if it has one.
    """
    alike = {each for each in interpretation.intervals if (each.kind, each.text) == (new.kind, new.text)}
    colour = new.colour or max((each.colour for each in alike), default="")
    edit = change_intervals(interpretation, [replace(new, colour=colour)], [old] if old else [])
    if not edit:
        return edit
    every = edit.after["intervals"]
    coloured = (
        replace(each, colour=colour) if (each.kind, each.text) == (new.kind, new.text) else each for each in every
    )
    return interpretation.changing(edit.label, intervals=tuple(dict.fromkeys(coloured)))


def of_same_kinds(interpretation: Interpretation, others: Iterable[LoggedInterval]) -> list[LoggedInterval]:
    """The project's intervals that are of a kind among these others."""
    kinds = {interval.kind for interval in others}
    return [interval for interval in interpretation.intervals if interval.kind in kinds]


def _cut_back(kept: Sequence[LoggedInterval], added: Sequence[LoggedInterval]) -> list[LoggedInterval]:
    taken_m = intervals.union([(each.top_m, each.bottom_m) for each in added if each.kind == "lithology"])
    parts = []
    for interval in kept:
        first = taken_m[:, 1].searchsorted(interval.top_m, "right")
        stop = taken_m[:, 0].searchsorted(interval.bottom_m, "left")
        if interval.kind != "lithology" or first >= stop:
            parts.append(interval)
            continue
        left_m = intervals.subtract(intervals.union([interval.top_m, interval.bottom_m]), taken_m[first:stop])
        parts += [replace(interval, top_m=top_m, bottom_m=bottom_m) for top_m, bottom_m in left_m.tolist()]
    return parts
