"""An import's collar tables and surveys, each read once and parted by hole."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from dipline.campaign.importing.names import HoleNames
from dipline.campaign.importing.sorting import survey_tables
from dipline.errors import DiplineError
from dipline.formats.tables.collars import read_collar_table
from dipline.formats.tables.columns import Columns
from dipline.formats.tables.hole_names import name_key
from dipline.formats.tables.holes import hole_of_each_row
from dipline.formats.tables.matching import fitting_tables, given_columns
from dipline.formats.tables.sources import read_tables
from dipline.formats.tables.surveys import survey_in_tables
from dipline.formats.tables.table import Table, name_lines
from dipline.formats.tables.titles import depth_unit_in, is_hole_code, north_of
from dipline.geometry.survey import Survey

COLUMN_ROLES = {
    "top_m": "top",
    "step_m": "step",
    "diameter_m": "diameter",
    "oriented_to": "oriented_to",
    "north": "image_north",
    "declination_deg": "declination",
}
"""The keywords of a log that a collar table can give, with the role of each one's column."""

_ORIENTED_TO = {"north": "north", "n": "north", "highside": "high-side", "hs": "high-side"}


class Collars:
    """`headers`, `surveys` and `log_keywords` are by the hole's name as the table spells it.

    `unread` says, for a keyword of COLUMN_ROLES, why its column was of no use.
    """

    def __init__(self, path: Path, keywords: Mapping[str, Any]) -> None:
        self.path = path
        read = read_collar_table(path, **keywords)
        self.headers, self.surveys, self.notes = read.headers, read.surveys, read.notes
        self.names = HoleNames(self.headers)
        self.log_keywords: dict[str, dict[str, Any]] = defaultdict(dict)
        self.unread: dict[str, str] = {}
        table = Columns(read_tables(path), "collars", keywords.get("depth_unit"), keywords.get("columns"), None)
        self.column_of = {keyword: table.names[role] for keyword, role in COLUMN_ROLES.items() if role in table.names}
        for keyword, column in self.column_of.items():
            try:
                values = _column_values(table, COLUMN_ROLES[keyword], keywords.get("depth_unit"))
            except DiplineError as error:
                self.unread[keyword] = f"The column '{column}' was not used. {error}"
                continue
            for hole, value in zip(table.texts("well"), values, strict=True):
                if value is not None:
                    self.log_keywords[hole][keyword] = value


def _column_values(table: Columns, role: str, depth_unit: str | None) -> list[Any]:
    """The value in each row, or None for a blank."""
    if role in ("oriented_to", "image_north"):
        texts = table.texts(role)
        words = [_ORIENTED_TO.get(name_key(text)) if role == "oriented_to" else north_of([text]) for text in texts]
        allowed = "north or high side" if role == "oriented_to" else "true, grid or magnetic"
        table.refuse(
            role, [bool(text) and not word for text, word in zip(texts, words, strict=True)], f"is not {allowed}"
        )
        return words
    if role == "declination":
        values = table.angles_deg(role, -180, 180)
    else:
        # A step or a diameter is seldom in the unit of the depths, so it must have its own.
        unit = table.unit("total_depth") or depth_unit_in(table.table.titles) or depth_unit
        lengths_m = table.scaled_m(role, unit if role == "top" else None)
        if lengths_m is None:
            raise DiplineError(f"{table.source} does not give its unit.")
        values = lengths_m
    return [None if np.isnan(value) else float(f"{value:.12g}") for value in values.tolist()]


class Surveys:
    """The stations in a file, by hole. A hole's are checked only when it asks for them, so a fault stops no other.

    `holes` lists their names. A table that names no hole is of the hole "", and only its file's name can tell which.
    """

    def __init__(self, path: Path, keywords: Mapping[str, Any]) -> None:
        self.path, self._keywords = path, keywords
        columns = keywords.get("columns") or {}
        tables = read_tables(path)
        self._by_hole: dict[str, Table] = {}
        for table in fitting_tables(survey_tables(path, tables) or tables, "survey", columns):
            for hole, own in _parted(table, columns).items():
                self._by_hole.setdefault(hole, own)
        self.holes = list(self._by_hole)
        self.names = HoleNames(filter(None, self.holes))

    def survey_of(self, hole: str) -> tuple[Survey, tuple[str, ...]]:
        """The survey of one of `holes`, and notes on how it was read."""
        survey, notes = survey_in_tables([self._by_hole[hole]], **self._keywords)
        return replace(survey, file=str(self.path)), notes


def _parted(table: Table, columns: Mapping[str, str]) -> dict[str, Table]:
    """A table for each hole. Rows with no name are left out, unless no row has one."""
    holes = hole_of_each_row(table, given_columns(table, "survey", columns))
    if not any(holes):
        return {table.sheet if is_hole_code(table.sheet) else "": table}
    if nameless := [line for line, hole in zip(table.lines, holes, strict=True) if not hole]:
        table = replace(table, notes=(*table.notes, f"{table.source} names no hole on {name_lines(nameless)}."))
    spellings: dict[str, str] = {}
    rows_by_hole = defaultdict(list)
    for row, hole in enumerate(holes):
        rows_by_hole[spellings.setdefault(hole.casefold(), hole)].append(row)
    return {
        hole: replace(table, rows=[table.rows[at] for at in rows], lines=[table.lines[at] for at in rows], blocks=())
        for hole, rows in rows_by_hole.items()
        if hole
    }
