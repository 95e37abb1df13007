"""Handing a command's options to the tables that it reads.

A command has one set of options for all its files: a log, its survey, a reference. Each table takes what concerns it.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from dipline.formats.tables.matching import find_column
from dipline.formats.tables.names import ROLES, Purpose
from dipline.formats.tables.sources import column_names
from dipline.formats.tables.surveys import read_survey
from dipline.geometry.survey import Survey

_SHARED_KEYWORDS = ("depth_unit", "well", "columns")
_SURVEY_ONLY_KEYWORDS = ("down_is", "max_dogleg_deg")
_KEYWORDS: dict[Purpose, tuple[str, ...]] = {
    "picks": (*_SHARED_KEYWORDS, "angles", "beta_from", "strike_rule"),
    "survey": (*_SHARED_KEYWORDS, *_SURVEY_ONLY_KEYWORDS),
    "marks": _SHARED_KEYWORDS,
    "collars": ("depth_unit", "coordinate_unit", "columns", "down_is"),
}


def keywords_for(
    path: Path, purpose: Purpose, given: Mapping[str, Any], other_files: Iterable[Path | None] = ()
) -> dict[str, Any]:
    """Those of the `given` options that the reader of this table takes.

    A role in `columns` is left out if it is meant for one of the `other_files`. One that suits no file stays in,
    so that the reader refuses it.
    """
    keywords = {keyword: given[keyword] for keyword in _KEYWORDS[purpose] if given.get(keyword) is not None}
    others = [other for other in other_files if other is not None and other != path]
    if not keywords.get("columns") or not others:
        return keywords
    own_names = column_names(path)
    names_of_others = [column_names(other) for other in others]

    def is_for_another(role: str, name: str) -> bool:
        if not any(role in roles for roles in ROLES.values()):
            return False
        if role in ROLES[purpose] and (not name or find_column(own_names, name)):
            return False
        return any(find_column(names, name) if name else names for names in names_of_others)

    columns = {role: name for role, name in keywords["columns"].items() if not is_for_another(role, name)}
    return keywords | {"columns": columns}


def read_given_survey(
    path: str | Path, given: Mapping[str, Any], other_files: Iterable[Path | None] = ()
) -> tuple[Survey, tuple[str, ...]]:
    """The survey in a file and its notes, read with whichever of the `given` options concern it."""
    return read_survey(path, **keywords_for(Path(path), "survey", given, other_files))


def with_survey_read(given: Mapping[str, Any], log: Path | None = None) -> tuple[dict[str, Any], tuple[str, ...]]:
    """A log's keywords with their "survey" path read, and without those that only served for that. Then the notes."""
    survey, notes = read_given_survey(given["survey"], given, [log])
    others = {keyword: value for keyword, value in given.items() if keyword not in _SURVEY_ONLY_KEYWORDS}
    return others | {"survey": survey}, notes
