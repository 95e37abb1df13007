"""The class and the group of each row of a pick table."""

import re
from functools import lru_cache

from dipline.formats.delimited import is_blank, parse_number
from dipline.formats.tables.columns import Columns
from dipline.formats.tables.matching import column_question
from dipline.formats.tables.names import has_role
from dipline.option_names import option
from dipline.picks.classes import GROUPS, STANDARD_CLASSES, guess_group
from dipline.picks.wall_features import WallFeatureKind
from dipline.wording import first_few

_STANDARD_GROUPS = {standard.name: standard.group for standard in STANDARD_CLASSES}
_NO_GROUP = "none"
_MARK_WORDS: dict[WallFeatureKind, re.Pattern[str]] = {
    "breakout": re.compile(r"break[ _-]?out|^bo$"),
    "induced fracture": re.compile(r"induced|(?<![a-z])di?tfs?(?![a-z])|(?<![a-z])difs?(?![a-z])"),
}
_NEVER_A_CLASS = re.compile(r"dataset|colou?r|date|time|image|shape|logge|interpreter|file|project", re.IGNORECASE)


@lru_cache(maxsize=1024)
def mark_kind(class_name: str) -> WallFeatureKind | None:
    """The kind of drilling damage that a class names, or None for a plane."""
    return next((kind for kind, words in _MARK_WORDS.items() if words.search(class_name.lower())), None)


def read_classes(table: Columns) -> list[str]:
    """Each row's class as it is written, except that the standard ones are in lower case."""
    if "class" not in table.given and table.names.get("class") != "class" and not table.is_ours:
        _choose_class_column(table)
    return [name.lower() if name.lower() in _STANDARD_GROUPS else name for name in table.texts("class")]


def stated_groups(table: Columns) -> list[str | None]:
    """Each row's group: "" for "none", and None where it is not said.

    A column of groups is believed only if it holds nothing but ours. In our own table a blank there means none.
    """
    cells = [cell.lower() for cell in table.cells("group")]
    words = {cell for cell in set(cells) if cell == _NO_GROUP or not is_blank(cell)}
    if "group" not in table.names or not words <= {_NO_GROUP, *GROUPS}:
        return [None] * len(table)
    unsaid = "" if "status" in table.names or words & set(GROUPS) else None
    return [cell if cell in GROUPS else "" if cell == _NO_GROUP else unsaid for cell in cells]


def groups_of(classes: list[str], stated: list[str | None]) -> list[str]:
    """The stated groups, and for the other rows the group that the class implies."""
    return [
        guess_group(name) if group is None else group or _STANDARD_GROUPS.get(name, "")
        for name, group in zip(classes, stated, strict=True)
    ]


def _choose_class_column(table: Columns) -> None:
    """Where the names do not settle which column is the class, its words do. Any that is passed over gets a note."""
    named = table.names.get("class")
    others = [name for name in table.unused_names() if _could_be_classes(table, name)]
    if not named and _notes_are_classes(table):
        others.append(table.names["note"])
    if named and (_holds_class_words(table, named) or table.has_values("group")):
        others = [name for name in others if has_role(name, "class")]
    else:
        telling = [name for name in others if _holds_class_words(table, name)]
        if named and table.has_values("class") and telling:
            problem = f"{table.source} has '{telling[0]}' beside '{named}', and either may be the class."
            raise column_question(problem, "Class", "class", [*telling, named])
        if len(telling) > 1:
            problem = f"{table.source} has more than one column that may be the class: {first_few(telling)}."
            raise column_question(problem, "Class", "class", telling)
        if telling:
            table.names["class"] = telling[0]
            table.notes.append(f"Took the classes from '{telling[0]}'.")
            return
        if named and table.has_values("class"):
            others = [name for name in others if has_role(name, "class")]
    if others:
        quoted = first_few([f"'{name}'" for name in others])
        table.notes.append(
            f"Left out {quoted}. To take classes from there, give {option('columns', {'class': others[0]})}."
        )


def _could_be_classes(table: Columns, name: str) -> bool:
    if _NEVER_A_CLASS.search(name) or has_role(name, "well", "note"):
        return False
    cells = set(table.cells_under(name))
    if has_role(name, "class"):
        return not all(map(is_blank, cells))
    return any(parse_number(cell) is None for cell in cells)


def _notes_are_classes(table: Columns) -> bool:
    notes = table.texts("note")
    return sum(bool(guess_group(note) or mark_kind(note)) for note in notes) > 0.75 * len(notes)


def _holds_class_words(table: Columns, name: str) -> bool:
    return any(guess_group(cell) or mark_kind(cell) for cell in set(table.cells_under(name)))
