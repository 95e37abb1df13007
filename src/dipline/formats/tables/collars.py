"""Collar tables: a row for each hole, with where it starts and perhaps which way it goes."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.dates import iso_date
from dipline.formats.tables.columns import COLLAR_LENGTH_ROLES, Columns
from dipline.formats.tables.questions import DownIs, TableQuestion, check_choice
from dipline.formats.tables.sources import read_tables
from dipline.formats.tables.survey_inclinations import inclinations_deg
from dipline.formats.tables.surveys import stated_north
from dipline.geometry.arrays import Floats
from dipline.geometry.survey import Survey
from dipline.option_names import option
from dipline.units import metres_per
from dipline.well_header import DATE_FIELDS, WellHeader
from dipline.wording import counted

_TEXT_ROLES = ("well", "grid", "datum", "client", "site", "tool", "contractor", "interpreter")


@dataclass(frozen=True)
class CollarTable:
    """`headers` and `surveys` are by the hole's name as the table spells it, which `holes.find_hole` matches.

    A hole has a straight survey if its row gives a dip and an azimuth. `notes` say how the table was read.
    """

    headers: dict[str, WellHeader]
    surveys: dict[str, Survey]
    notes: tuple[str, ...]


def read_collars(
    path: str | Path,
    *,
    depth_unit: str | None = None,
    coordinate_unit: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> dict[str, WellHeader]:
    """Each hole's header by its name, from a collar table. The keywords are those of `read_collar_table`.

    >>> _ = Path("collars.csv").write_text("Hole ID;Easting;Northing;RL (m)\\nBH1;512300,5;6100200;87,2\\n")
    >>> read_collars("collars.csv")["BH1"].easting_m
    512300.5
    """
    table = _collar_columns(path, depth_unit, coordinate_unit, columns)
    return {header.well: header for header in _headers(table, depth_unit, coordinate_unit) if header.well}


def read_collar_table(
    path: str | Path,
    *,
    depth_unit: str | None = None,
    coordinate_unit: str | None = None,
    columns: Mapping[str, str] | None = None,
    down_is: DownIs | None = None,
) -> CollarTable:
    """The headers and straight surveys in a table of text, a workbook or AGS.

    `depth_unit`, `columns` and `down_is` are as for `read_survey`. `coordinate_unit` is that of the coordinates, where
    the table gives none and its depths are not in metres.
    """
    check_choice("down_is", down_is, DownIs)
    table = _collar_columns(path, depth_unit, coordinate_unit, columns)
    headers = _headers(table, depth_unit, coordinate_unit)
    surveys = _straight_surveys(table, down_is, Path(path))
    return CollarTable(
        {header.well: header for header in headers if header.well},
        {header.well: survey for header, survey in zip(headers, surveys, strict=True) if header.well and survey},
        tuple(table.notes),
    )


def _collar_columns(
    path: str | Path, depth_unit: str | None, coordinate_unit: str | None, columns: Mapping[str, str] | None
) -> Columns:
    if coordinate_unit is not None and metres_per(coordinate_unit) is None:
        raise DiplineError(f"'{coordinate_unit}' is not a length unit. Give {option('coordinate_unit', 'm')} or ft.")
    table = Columns(read_tables(Path(path)), "collars", depth_unit, columns, None)
    if table.names.get("site") == table.names["well"]:
        del table.names["site"]
    return table


def _headers(table: Columns, depth_unit: str | None, coordinate_unit: str | None) -> list[WellHeader]:
    """A header for each row."""
    fields: dict[str, list[Any]] = {role: table.texts(role) for role in _TEXT_ROLES}
    fields |= {role: [iso_date(text) for text in table.texts(role)] for role in DATE_FIELDS}
    _check_names(table, fields["well"])
    lengths_m = _lengths_m(table, depth_unit, coordinate_unit)
    _check_coordinates(table, lengths_m["easting"], lengths_m["northing"])
    table.refuse("total_depth", lengths_m["total_depth"] < 0, "is not a depth")
    for role, values_m in lengths_m.items():
        fields[f"{role}_m"] = [None if np.isnan(value_m) else value_m for value_m in values_m.tolist()]
    return [WellHeader(**{name: values[row] for name, values in fields.items()}) for row in range(len(table))]


def _check_names(table: Columns, names: list[str]) -> None:
    if not any(names):
        raise DiplineError(f"{table.source} has no row with a hole's name under '{table.names['well']}'.")
    table.skip(np.array([not name for name in names]), "with no hole's name")
    first_rows: dict[str, int] = {}
    for row, name in enumerate(names):
        if name and (first := first_rows.setdefault(name.casefold(), row)) != row:
            lines = f"lines {table.lines[first]} and {table.lines[row]}"
            raise DiplineError(f"{table.source}, {lines}: two different rows for {name}. Remove one.")


def _lengths_m(table: Columns, depth_unit: str | None, coordinate_unit: str | None) -> dict[str, Floats]:
    """The coordinates and total depths. Holes drilled in feet are often mapped in metres, so feet never carry over."""
    stated = {role: table.unit(role) for role in COLLAR_LENGTH_ROLES if metres_per(table.unit(role))}
    coordinate_unit = table.stated("length_unit") or coordinate_unit
    depth_unit = stated.get("total_depth") or table.stated_length_unit or depth_unit
    all_in_metres = {metres_per(unit) for unit in (*stated.values(), depth_unit) if unit} == {1.0}
    metres = "m" if all_in_metres else None
    map_unit = stated.get("easting") or stated.get("northing") or coordinate_unit or metres
    same_unit = map_unit if map_unit and depth_unit and metres_per(map_unit) == metres_per(depth_unit) else None
    defaults = {
        "total_depth": depth_unit or metres,
        "easting": map_unit,
        "northing": map_unit,
        "elevation": coordinate_unit or same_unit or metres,
    }
    lengths_m = {}
    for role, default in defaults.items():
        values_m = table.scaled_m(role, default)
        if values_m is None:
            unit = table.unit(role)
            if unit:
                raise DiplineError(f"{table.source}: '{table.names[role]}' must be a length, and is in '{unit}'.")
            keyword = "depth_unit" if role == "total_depth" or not (depth_unit or stated) else "coordinate_unit"
            answers = {"Metres": {keyword: "m"}, "Feet": {keyword: "ft"}}
            problem = f"{table.source} does not give the unit of '{table.names[role]}'."
            raise TableQuestion(problem, "Depths are in" if keyword == "depth_unit" else "Coordinates are in", answers)
        lengths_m[role] = values_m
    return lengths_m


def _check_coordinates(table: Columns, easting_m: Floats, northing_m: Floats) -> None:
    collars_m = np.column_stack([easting_m, northing_m])
    collars_m = collars_m[np.isfinite(collars_m).all(1)]
    if at_origin := int((collars_m == 0).all(1).sum()):
        table.notes.append(f"{counted(at_origin, 'collar')} at easting 0 and northing 0 may not have been surveyed.")
    if len(collars_m) < 2 or "easting" in table.given:
        return
    if (np.abs(collars_m) <= 180).all() and 0 < np.ptp(collars_m, axis=0).max() < 0.5:
        names = {role: table.names[role] for role in ("easting", "northing")}
        problem = (
            f"{table.source}: '{names['easting']}' and '{names['northing']}' look like longitude and latitude, "
            "and collars must be on a map grid."
        )
        raise TableQuestion(problem, "The coordinates", {"They are lengths on a grid": {"columns": names}})


def _straight_surveys(table: Columns, down_is: DownIs | None, path: Path) -> list[Survey | None]:
    """For each row, the straight hole that its dip and azimuth give."""
    if not table.has_values("inclination") and not table.has_values("dip"):
        return [None] * len(table)
    inclination_deg = inclinations_deg(table, np.full(len(table), np.nan), down_is)
    azimuth_deg = table.azimuths_deg("azimuth")
    azimuth_deg = np.where(inclination_deg % 180 == 0, np.nan_to_num(azimuth_deg), azimuth_deg)
    north = stated_north(table) if "azimuth" in table.names else None
    return [
        Survey(np.zeros(1), inclination_deg[[row]], azimuth_deg[[row]], north=north, file=str(path.resolve()))
        if is_whole
        else None
        for row, is_whole in enumerate(np.isfinite(inclination_deg + azimuth_deg))
    ]
