"""Changing the header of a project that is not open."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

from dipline.arguments import refuse_keyword, refuse_value
from dipline.errors import MissingInformationError
from dipline.formats.logo import read_logo
from dipline.formats.tables.collars import read_collars
from dipline.formats.tables.holes import find_hole
from dipline.option_names import option
from dipline.session.document import editing_project
from dipline.well.header_edits import changing_header
from dipline.well_header import HEADER_LABELS, LENGTH_FIELDS, NUMBER_FIELDS, WellHeader
from dipline.wording import first_few


def change_header(project: Path, fields: Mapping[str, Any], collars: Path | None, **table_keywords: Any) -> WellHeader:
    """Take the hole's row of a collar table, if one is given, and then `fields`, as one edit. Returns the header.

    `fields` are the keywords of `dipline.set_header`, and `table_keywords` those of `read_collars`.
    """
    changes = dict(_change(keyword, value) for keyword, value in fields.items())
    with editing_project(project) as document:
        header = document.project.interpretation.header
        if collars is not None:
            rows = read_collars(collars, **table_keywords)
            header = header.updated(_own_row(rows, changes.get("well") or header.well or project.stem))
        if edit := changing_header(document.project.interpretation, replace(header, **changes)):
            document.do(edit)
        return document.project.interpretation.header


def _change(keyword: str, value: Any) -> tuple[str, Any]:
    """The header's field for a keyword, and its new value."""
    if keyword == "logo":
        if value is not None and not isinstance(value, str | Path):
            refuse_value(keyword, value, "a picture's file")
        return "logo_png", read_logo(Path(value)) if value else ""
    if keyword not in HEADER_LABELS:
        refuse_keyword("set_header", keyword, [*HEADER_LABELS, "logo"])
    if keyword in NUMBER_FIELDS:
        if value is not None and not isinstance(value, Real):
            refuse_value(keyword, value, "a number of metres" if keyword in LENGTH_FIELDS else "a number of degrees")
        return keyword, value
    if value is not None and not isinstance(value, str):
        refuse_value(keyword, value, "text")
    return keyword, value or ""


def _own_row(rows: Mapping[str, WellHeader], well: str) -> WellHeader:
    if (name := find_hole(list(rows), well)) is None:
        problem = f"The collar table has no hole '{well}'. Its holes are {first_few(list(rows), most=8)}."
        raise MissingInformationError(problem, ["well"], f"Give this hole one of those names with {option('well')}.")
    return rows[name]
