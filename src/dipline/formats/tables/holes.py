"""Which hole each row of a table belongs to, and taking one hole from several."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from dipline.formats.delimited import is_blank, is_unit
from dipline.formats.tables.cells import unguarded
from dipline.formats.tables.hole_names import name_key
from dipline.formats.tables.names import has_role
from dipline.formats.tables.questions import Keywords, TableQuestion
from dipline.formats.tables.table import Table
from dipline.formats.tables.titles import is_hole_code
from dipline.option_names import option
from dipline.wording import first_few

_DRILLING_PREFIX = re.compile(r"\d*[a-z]*(?:bh|dh|dd|rc|mw)[-_ ]?\d", re.IGNORECASE)


def hole_of_each_row(table: Table, columns: Mapping[str, str]) -> list[str]:
    """A name for each row, from a column or else the title above it. It is "" where neither says."""
    if "well" in columns:
        names = [columns["well"]] if columns["well"] else []
    else:
        names = [name for name in table.names if has_role(name, "well") and name not in columns.values()]
        names = [name for name in names if name not in table.attribute_titles]
        names = [name for name in names if not is_unit(table.unit(name))]  # "Hole (in)" is its size
    holes_by_column = [holes for name in names if any(holes := _filled_down(table.cells(name)))]
    if not holes_by_column:
        return [""] * len(table.rows) if "well" in columns else _from_titles(table)
    if len(holes_by_column) == 1:
        return holes_by_column[0]
    finest = max(holes_by_column, key=lambda holes: len(set(holes)))
    # Ocean drilling names a hole by its site and a letter, in two columns.
    combined = list(zip(*holes_by_column, strict=True))
    return [" ".join(parts) for parts in combined] if len(set(combined)) > len(set(finest)) else finest


def choose_hole(table: Table, holes: Sequence[str], well: str | None) -> str:
    """The one of these holes that is meant: the only one, or the one that `well` names. Otherwise it is a question."""
    names = list({hole.casefold(): hole for hole in holes}.values())
    if len(names) <= 1:
        return names[0] if names else ""
    if well and (found := find_hole(names, well)):
        return found
    source, named = table.source, [name for name in names if name]
    listed = first_few(named, most=8) + (", and rows with no hole's name" if "" in names else "")
    problem = f"{source} has no hole '{well}'. Its holes are {listed}." if well else f"{source} mixes wells: {listed}."
    may_be_one = any(start > 0 for start, _ in table.blocks) or not all(map(is_hole_code, named))
    raise hole_question(problem, named, may_be_one)


def hole_question(problem: str, holes: Sequence[str], may_be_one: bool = False) -> TableQuestion:
    """A choice of hole. `may_be_one` also offers to take all the rows."""
    answers: dict[str, Keywords] = {hole: {"well": hole} for hole in holes}
    advice = f"Choose one, as with {option('well', holes[0])}."
    if may_be_one:
        answers["All rows are of one hole"] = {"columns": {"well": ""}}
        advice += f" If all the rows are of one hole, give {option('columns', {'well': ''})}."
    return TableQuestion(problem, "Hole", answers, advice)


def ask_if_codes_name_holes(source: str, name: str, cells: Sequence[str], depths: Sequence[float]) -> None:
    """Ask about a column whose codes each fill one run of rows, if they look like holes' or the depths start again."""
    runs = [(code, len(list(rows))) for code, rows in groupby(cells)]
    codes = [code for code, _ in runs]
    starts = np.cumsum([length for _, length in runs])[:-1]
    are_runs = len(set(codes)) == len(codes) < len(cells) and all(map(is_hole_code, codes))
    goes_up = len(depths) > 1 and np.mean(np.diff(depths) < 0) > 0.5
    restarts = not goes_up and any(depths[start] <= depths[start - 1] for start in starts)
    if are_runs and len(codes) > 1 and (restarts or all(map(_DRILLING_PREFIX.match, codes))):
        problem = f"{source} may mix wells, since '{name}' changes from one run of rows to the next "
        answers = {
            f"'{name}' names the hole": {"columns": {"well": name}},
            "All rows are of one hole": {"columns": {"well": ""}},
        }
        raise TableQuestion(f"{problem}({first_few(codes)}).", "Holes", answers)


def find_hole(holes: Sequence[str], well: str) -> str | None:
    """The hole of that name. Case, spaces and punctuation count only where they tell two holes apart."""
    for simplified in (str.casefold, name_key):
        found = {hole.casefold(): hole for hole in holes if simplified(hole) == simplified(well)}
        if len(found) == 1:
            return found.popitem()[1]
    return None


def _filled_down(cells: list[str]) -> list[str]:
    """Reports name a hole on its first row alone, and so does a merged cell."""
    names = {cell: "" if is_blank(cell) else unguarded(cell) for cell in dict.fromkeys(cells)}
    named = [name for name in names.values() if name]
    current = named[0] if len(named) == 1 else ""
    holes = []
    for cell in cells:
        current = names[cell] or current
        holes.append(current)
    return holes


def _from_titles(table: Table) -> list[str]:
    holes: list[str] = []
    current = ""
    for start, name in (*table.blocks, (len(table.rows), "")):
        holes += [current] * (start - len(holes))
        current = name
    if holes and not holes[0] and table.blocks:
        return [hole or "(first)" for hole in holes]
    return holes
