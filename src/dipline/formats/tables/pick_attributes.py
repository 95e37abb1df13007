"""How a pick table describes its structures: roughness, infill and the like."""

import re
from collections.abc import Sequence

from dipline.formats.delimited import is_blank, split_name
from dipline.formats.tables.attribute_columns import attribute_name
from dipline.formats.tables.cells import unguarded
from dipline.formats.tables.columns import Columns
from dipline.picks.attributes import LONGEST_NAME, MOST_VALUES, AttributeList, LoggedCodes, with_codes

# For each AGS heading, the usual name of its list, and a pattern for what other tables call its column.
_USUAL_LISTS = {
    "DISC_RGH": ("roughness", "roughness|rough"),
    "DISC_PLAN": ("planarity", "planarity"),
    "DISC_INFM": ("infill", "infill(?:ing)?|filling"),
    "DISC_WETH": ("weathering", "weathering"),
    "DISC_APOB": ("openness", "openness"),
    "DISC_JRC": ("JRC", "jrc"),
    "DISC_APP": ("appearance", "appearance"),
    "DISC_TERM": ("termination", "termination"),
    "DISC_SEEP": ("seepage", "seepage"),
}
_WHOSE = "joint|defect|fracture|structure|discontinuity|surface|wall"
_WHAT = "type|code|class|grade|material"


def attributes_and_notes(table: Columns, lists: Sequence[AttributeList]) -> tuple[list[LoggedCodes], list[str]]:
    """Each row's attributes, as they are written, and its note. `lists` are a project's own.

    Free text cannot be a list's value, so it joins the note.
    """
    notes = table.texts("note")
    names = {
        title: attribute_name(title) for title in table.table.attribute_titles if title not in table.names.values()
    }
    values = {name: list(map(unguarded, table.cells_under(title))) for title, name in names.items()}
    for title in table.unused_names():
        known = _list_for(title, lists)
        if known is None or known.name.casefold() in map(str.casefold, values):
            continue
        texts = _texts(table.cells_under(title))
        free_texts = _free_texts(set(texts) - {""}, known)
        values[known.name] = ["" if text in free_texts else text for text in texts]
        if free_texts:
            table.notes.append(f"Put the free text under '{title}' into the notes.")
            for row, text in enumerate(texts):
                if text in free_texts:
                    notes[row] = f"{notes[row]}; {known.name}: {text}".removeprefix("; ")
    if not values:
        return [()] * len(table), notes
    rows = list(zip(*values.values(), strict=True))
    codes = {row: with_codes((), dict(zip(values, row, strict=True))) for row in set(rows)}
    return [codes[row] for row in rows], notes


def _list_for(title: str, lists: Sequence[AttributeList]) -> AttributeList | None:
    """The list that a column is named for: one of these, or else a usual one, which then has no values."""
    key = split_name(title).key
    for each in lists:
        if split_name(each.name).key == key:
            return each
    for heading, (name, pattern) in _USUAL_LISTS.items():
        if title.upper() == heading or re.fullmatch(f"(?:{_WHOSE})?(?:{pattern})(?:{_WHAT})?", key):
            own = (each for each in lists if each.ags_heading == heading or each.name.casefold() == name.casefold())
            return next(own, AttributeList(name, ()))
    return None


def _texts(cells: list[str]) -> list[str]:
    """The cells on one line, with "" for a blank. "None" is a value here, as of infill."""
    texts = {cell: " ".join(unguarded(cell).split()) for cell in set(cells)}
    texts |= {cell: "" for cell in texts if is_blank(cell) and cell.lower() != "none"}
    return [texts[cell] for cell in cells]


def _free_texts(texts: set[str], known: AttributeList) -> set[str]:
    """Those that the list does not have and could not take: the long ones, or all if they are too many."""
    listed = {text.casefold() for value in known.values for text in (value.code, value.meaning)}
    new = {text for text in texts if text.casefold() not in listed}
    if len(known.values) + len(new) > MOST_VALUES:
        return new
    return {text for text in new if len(text) > LONGEST_NAME or not text.isprintable()}
