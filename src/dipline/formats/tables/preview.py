"""A table's rows as they are understood, for the user to check before they are used."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.tables.cells import number_text
from dipline.formats.tables.logged_intervals import IntervalTable, intervals_in_tables
from dipline.formats.tables.matching import choose_table, fitting_tables, match_columns, present_columns
from dipline.formats.tables.names import Purpose
from dipline.formats.tables.picks import PickTable, picks_in_tables
from dipline.formats.tables.questions import TableQuestion
from dipline.formats.tables.surveys import survey_in_tables
from dipline.formats.tables.table import Table
from dipline.formats.tables.wall_features import wall_features_in_tables
from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import north_name
from dipline.wording import counted

PREVIEW_ROWS = 200


@dataclass(frozen=True)
class UnderstoodRows:
    """`cells` has the first rows as text, under each heading. `summary` counts all of them."""

    summary: str = ""
    cells: Mapping[str, Sequence[str]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class TablePreview:
    """One attempt at a file: the `table` that was chosen, its `columns` by role, and its `rows` or the `error`."""

    table: Table
    columns: Mapping[str, str]
    rows: UnderstoodRows
    error: DiplineError | None = None


def preview_table(tables: Sequence[Table], purpose: Purpose, keywords: Mapping[str, Any]) -> TablePreview:
    """Read a file's tables with these keywords of its reader. What stops that is returned, not raised."""
    given = keywords.get("columns") or {}
    table = fitting_tables(tables, purpose, given)[0]
    rows, error = UnderstoodRows(), None
    read_columns: Mapping[str, str] = {}
    try:
        table, _ = choose_table(tables, purpose, given, keywords.get("well"))
        if purpose == "picks":
            pick_table = picks_in_tables(tables, **keywords)
            rows, read_columns = _picks(pick_table), pick_table.columns
            check_angles_are_stated(table.source, pick_table)
        elif purpose == "intervals":
            interval_table = intervals_in_tables(tables, **keywords)
            rows, read_columns = _intervals(interval_table), interval_table.columns
        else:
            rows = _stations(tables, keywords) if purpose == "survey" else _wall_features(tables, keywords)
    except DiplineError as raised:
        error = raised
    return TablePreview(
        table, read_columns or match_columns(table, purpose, present_columns(table, given)), rows, error
    )


def check_angles_are_stated(source: str, table: PickTable) -> None:
    """Ask whether plain dips are true or apparent."""
    if table.picks.has("unstated"):
        answers = {
            "True, from the horizontal": {"angles": "true"},
            "Apparent, as seen on the image": {"angles": "apparent"},
        }
        raise TableQuestion(f"{source} does not say whether its dips are true or apparent.", "Dips are", answers)


def _picks(table: PickTable) -> UnderstoodRows:
    picks = table.picks
    cells = {"Depth, m": _numbers(picks.depth_m, 3)}
    if picks.has("apparent"):
        cells["Apparent dip, °"] = _numbers(picks.apparent_dip_deg)
        heading = "Azimuth from high side, °" if table.from_high_side else "Apparent azimuth, °"
        cells[heading] = _numbers(picks.apparent_azimuth_deg)
    if picks.has("true"):
        cells["True dip, °"] = _numbers(picks.true_dip_deg)
        cells["True dip azimuth, °"] = _numbers(picks.true_azimuth_deg)
    if picks.has("unstated"):
        cells["Dip, °"] = _numbers(picks.unstated_dip_deg)
        cells["Dip azimuth, °"] = _numbers(picks.unstated_azimuth_deg)
    cells["Class"] = picks.class_name[:PREVIEW_ROWS].tolist()
    cells["Group"] = picks.group[:PREVIEW_ROWS].tolist()
    return UnderstoodRows(
        counted(len(picks), "plane") + (f" in {table.well}" if table.well else ""), cells, table.notes
    )


def _stations(tables: Sequence[Table], keywords: Mapping[str, Any]) -> UnderstoodRows:
    survey, notes = survey_in_tables(tables, **keywords)
    cells = {
        "Depth, m": _numbers(survey.depth_m, 2),
        "Inclination from vertical, °": _numbers(survey.inclination_deg, 2),
        "Azimuth, °": _numbers(survey.azimuth_deg, 2),
        "TVD, m": _numbers(survey.tvd_m(survey.depth_m[:PREVIEW_ROWS]), 2),
    }
    summary = counted(len(survey.depth_m), "station") + (f", to {north_name(survey.north)}" if survey.north else "")
    return UnderstoodRows(summary, cells, notes)


def _wall_features(tables: Sequence[Table], keywords: Mapping[str, Any]) -> UnderstoodRows:
    features, notes = wall_features_in_tables(tables, **keywords)
    first = features[:PREVIEW_ROWS]
    cells = {
        "Top, m": _numbers([feature.top_m for feature in first], 3),
        "Bottom, m": _numbers([feature.bottom_m for feature in first], 3),
        "Azimuth, °": _numbers([feature.azimuth_deg for feature in first]),
        "Width, °": _numbers([feature.width_deg for feature in first]),
        "Kind": [str(feature.kind) for feature in first],
    }
    return UnderstoodRows(counted(len(features), "wall feature"), cells, notes)


def _intervals(table: IntervalTable) -> UnderstoodRows:
    first = table.intervals[:PREVIEW_ROWS]
    cells = {
        "From, m": _numbers([interval.top_m for interval in first], 3),
        "To, m": _numbers([interval.bottom_m for interval in first], 3),
        "Kind": [str(interval.kind) for interval in first],
        "Text": [interval.text for interval in first],
    }
    return UnderstoodRows(table.summary, cells, table.notes)


def _numbers(values: Floats | list[float], decimals: int = 1) -> list[str]:
    return [number_text(value, "–", decimals) for value in np.asarray(values)[:PREVIEW_ROWS].tolist()]
