"""Knowing our own tables again, so that a command replaces no other.

A table is ours if it has our columns in our order and no others, with its numbers as we spell them. Other programs
write the columns of their own layouts too, so those also need a sign that only we leave. When in doubt, it is not ours.
"""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from dipline.files import OutputKind, archive_sizes, read_head
from dipline.formats.las_writer import items_in
from dipline.formats.tables.attribute_columns import COUNT_COLUMN, attribute_titles
from dipline.formats.tables.cells import DECIMALS
from dipline.formats.tables.layouts import LAYOUTS
from dipline.formats.tables.layouts.ags_groups import GROUP_NAMES, WRITTEN_BY
from dipline.formats.tables.layouts.layout_input import PickSource
from dipline.formats.tables.layouts.log_programs import LAS_DEPTH_DESCRIPTION
from dipline.formats.tables.writing import HEADER_SHEET_NAME, SHEET_NAME
from dipline.geometry.orientation import AzimuthNorth
from dipline.structure.interval_figures import COLUMNS as INTERVAL_COLUMNS

_MOST_TEXT_BYTES = 4 * 2**20
_MOST_WORKBOOK_ROWS = 2000
_MOST_WORKBOOK_BYTES = 2**27  # once unpacked
_MOST_SIDE_PART_BYTES = 2**22  # of a part other than the sheet: those are read whole
_MOST_COLUMNS = 100
_OUR_NUMBER = re.compile(rf"-?\d+\.\d{{{DECIMALS}}}")

_SIDE_SHEETS = {HEADER_SHEET_NAME, *(title for layout in LAYOUTS.values() for title in layout.side_tables)}

_LOGGED = "removed_dip_deg?, removed_azimuth_deg?, attribute_count?, alpha_deg?, beta_deg?, beta_from?"
_EXTRAS = (
    "class, group, set_name?, aperture_mm?, quality?, note?, status?, flag?, easting?, northing?, elevation?, "
    f"length_unit, angles, north_reference, {_LOGGED}"
)
_COLLAR_EXTRAS = (
    "length_unit, client?, site?, grid?, depth_datum?, drilled?, logged?, interpreted?, tool?, contractor?, "
    "interpreter?"
)
_SURVEY_EXTRAS = "length_unit, down_is, north_reference"
# The columns that this or an earlier version writes, in order. One that ends in ? is not always there.
_COLUMNS = {
    "dipline": "depth_m, apparent_dip_deg, apparent_azimuth_deg, true_dip_deg, true_azimuth_deg, class, confidence, "
    "status, group, tvd_m, depth_ft?, tvd_ft?, diameter_m, visible_arcs_deg, aperture_mm, quality, note, flag, "
    "unstated_dip_deg?, unstated_azimuth_deg?, hole_inclination_deg, hole_azimuth_deg, oriented_to, north, north_rule, "
    "declination_deg, azimuth_offset_deg, image_sense, investigation_m, well?, image?, origin?, "
    "aperture_source?, electrical_aperture_mm?, electrical_basis?, true_azimuth_north?, source?, "
    f"easting_m?, northing_m?, elevation_m?, set?, {_LOGGED}",
    "techlog": "wellName, datasetName, TDEP, AvgCali, Azimuth, Dip_TRU, HAzi, HDev, Quality, IMAGE_Azimuth, "
    "IMAGE_DipHeight, IMAGE_Dip_APP, Type, TVD?, VisibleArcs?, Aperture?, Notes?, Status?, Group?, Flag?, North?",
    "wellcad": "Feature Depth, Depth, Azimuth, Dip, Aperture, Visible Azimuth Ranges, Type, NOTES, TVD?, Status?, "
    "Group?, Flag?, North?, Well?",
    "geolog": "DEPTH, AWIDTH, AZIMUTH, AZIM_APP, AZI_END, AZI_START, CATEGORY, DEPTH_PLANE, DIA_HOLE, DIP, DIP_APP, "
    "HEIGHT, NOTES, QUALITY, TILT, TVD_PLANE?, VISIBLE_ARCS?, APERTURE?, STATUS?, GROUP?, FLAG?, NORTH?, "
    "WELL?",
    "las": "DEPTH, DPTR, DPAZ, ADIP, AAZI, DEVI, HAZI, ACAL, DIPQ, APERTURE, TVD?, DIPT, ARCS?, STATUS?, GROUP?, "
    "FLAG?, NORTH?",
    "intervals": f"well, {', '.join(INTERVAL_COLUMNS)}, top_ft?, bottom_ft?, classes, set, dip_cap_deg",
    "marks": "kind, top_m, bottom_m, azimuth_deg, width_deg, note, oriented_to?, north?, "
    "tilt_deg?, confidence?, status?, well?",
    "dips": f"Dip, Dip Direction, Quantity, Traverse, Distance, {_EXTRAS.upper()}",
    "dips Collar": f"Traverse, X, Y, Z, Total Depth, {_COLLAR_EXTRAS.upper()}",
    "dips Survey": f"Traverse, Distance, Trend, Plunge, {_SURVEY_EXTRAS.upper()}",
    "leapfrog": f"holeid, depth, dip, azimuth, {_EXTRAS}",
    "leapfrog Collar": f"holeid, x, y, z, maxdepth, {_COLLAR_EXTRAS}",
    "leapfrog Survey": f"holeid, depth, azimuth, dip, {_SURVEY_EXTRAS}",
}
_DEPTH_COLUMNS = {"dipline": "depth_m", "techlog": "tdep", "marks": "top_m", "intervals": "top_m"}
_DEPTH_COLUMNS |= {"dips": "distance", "dips Survey": "distance"}
_DEPTH_COLUMNS |= {"dips Collar": "total depth", "leapfrog Collar": "maxdepth"}
_DESCRIPTIONS: dict[PickSource, str] = {
    "predictions": "a table of predictions",
    "interpretation": "an exported interpretation",
    "simulation": "the true picks of a synthetic well",
}


@dataclass(frozen=True)
class _FirstRows:
    """The start of a table. `whole` says that it has no more rows, and `signed` that the file's format names us."""

    names: list[str]
    rows: list[list[str]]
    whole: bool
    signed: bool

    def has(self, name: str) -> bool:
        return name in map(str.lower, self.names)

    def values(self, name: str) -> set[str]:
        """The different cells of a column, named in lower case. There are none if the table lacks it."""
        if not self.has(name):
            return set()
        index = [each.lower() for each in self.names].index(name)
        return {row[index] for row in self.rows}


def pick_table_kind(layout: str, source: PickSource) -> OutputKind:
    """What a table of picks in one of our layouts may replace. An export may replace one in any layout."""
    layouts = list(LAYOUTS) if source == "interpretation" else [layout]
    return OutputKind(_DESCRIPTIONS[source], lambda path: any(_is_pick_table(each, source, path) for each in layouts))


def side_table_kind(title: str) -> OutputKind:
    """What the collar or survey table beside an export may replace."""
    layouts = [f"{name} {title}" for name, layout in LAYOUTS.items() if title in layout.side_tables]
    return OutputKind(f"a {title.lower()} table", lambda path: any(_read_if_ours(path, each) for each in layouts))


def _is_our_ags(source: PickSource, path: Path) -> bool:
    """Whether we wrote it from this source, and nobody has added a group since."""
    text = read_head(path, _MOST_TEXT_BYTES).decode("latin-1")
    is_signed = f'"{WRITTEN_BY}"' in text and f'"Source: {source}"' in text
    return is_signed and set(re.findall(r'^"GROUP","(\w+)"', text, re.MULTILINE)) <= set(GROUP_NAMES)


def _is_pick_table(layout: str, source: PickSource, path: Path) -> bool:
    if layout == "ags4":
        return _is_our_ags(source, path)
    table = _read_if_ours(path, layout)
    if table is None:
        return False
    if layout != "dipline":
        # These do not record their source, and proposals alone may also be an interpretation that is not yet begun.
        return _is_signed(table) and (source != "predictions" or _holds_only_proposals(table))
    if table.has("source") or not table.rows:
        unreviewed = source != "predictions" or table.values("status") <= {"proposed"}
        return table.values("source") <= {source} and unreviewed
    return _source_of_older_table(table, path) == source


def _is_signed(table: _FirstRows) -> bool:
    """Whether a table in another program's layout has something that only we put there."""
    has_our_north = table.has("north") and table.values("north") <= set(get_args(AzimuthNorth))
    return table.signed or has_our_north or table.has("beta_from") or table.values("datasetname") == {"Dipline"}


def _holds_only_proposals(table: _FirstRows) -> bool:
    return table.whole and (not table.rows or table.values("status") == {"proposed"})


def _source_of_older_table(table: _FirstRows, path: Path) -> PickSource | None:
    """The source of a table from 0.2.0, which has no such column. Only its exports name the well."""
    statuses = table.values("status")
    if table.has("well") or not (statuses == {"proposed"} or _could_be_true_picks(table)):
        return "interpretation"
    if not table.whole:
        return None
    if statuses == {"proposed"}:
        return "predictions"
    return "simulation" if _lies_in_synthetic_well(table, path) else None


def _could_be_true_picks(table: _FirstRows) -> bool:
    has_entries = any(table.values(name) != {""} for name in ("note", "quality"))
    return table.values("status") == {"manual"} and "" not in table.values("true_dip_deg") and not has_entries


def _lies_in_synthetic_well(table: _FirstRows, path: Path) -> bool:
    """Whether the log that `dipline simulate` would have written beside this table is there, and spans its depths."""
    head = read_head(path.with_name(path.name.removesuffix(".picks.csv") + ".las"))
    if "SYNTHETIC" not in (item.mnemonic for item in items_in(head, "Parameter")):
        return False
    well = {item.mnemonic: item.value for item in items_in(head, "Well")}
    try:
        return all(float(well["STRT"]) <= float(depth_m) <= float(well["STOP"]) for depth_m in table.values("depth_m"))
    except (KeyError, ValueError):
        return False


def _read_if_ours(path: Path, layout: str) -> _FirstRows | None:
    """The table's first rows, without any row of units, if it has the columns of this layout as we write them."""
    head = read_head(path)
    header_rows = 2 if layout in LAYOUTS and LAYOUTS[layout].has_units_row else 1
    if head.startswith(b"PK"):
        table = _read_workbook(path, header_rows)
    elif head.startswith(b"~Version"):
        table = _read_las(path, head)
    else:
        table = _read_csv(path, header_rows)
    if table is None or not _are_our_columns(table.names, layout):
        return None
    if any(len(row) != len(table.names) for row in table.rows):
        return None
    if table.rows and (table.values(COUNT_COLUMN) or {"0"}) != {str(len(attribute_titles(table.names)))}:
        return None
    # A table that was typed in, or saved again by a spreadsheet, has other decimals.
    depths = table.values(_DEPTH_COLUMNS.get(layout, "depth"))
    return table if table.signed or all(map(_OUR_NUMBER.fullmatch, depths)) else None


def _are_our_columns(names: Sequence[str], layout: str) -> bool:
    names = names[: len(names) - len(attribute_titles(names))]
    ours = _COLUMNS[layout].split(", ")
    expected = [name.removesuffix("?") for name in ours if not name.endswith("?") or name.removesuffix("?") in names]
    return list(names) == expected


def _read_csv(path: Path, header_rows: int) -> _FirstRows | None:
    content = read_head(path, _MOST_TEXT_BYTES)
    whole = len(content) < _MOST_TEXT_BYTES
    try:
        text = io.StringIO(content.decode("utf-8-sig", "replace"), newline="")
        rows = [row for row in csv.reader(text) if row]
    except csv.Error:
        return None
    if not whole:
        del rows[-1:]  # cut short
    return _FirstRows(rows[0], rows[header_rows:], whole, signed=False) if rows else None


def _read_las(path: Path, head: bytes) -> _FirstRows | None:
    curves = items_in(head, "Curve")
    if not curves or curves[0].description != LAS_DEPTH_DESCRIPTION:
        return None
    content = read_head(path, _MOST_TEXT_BYTES)
    whole = len(content) < _MOST_TEXT_BYTES
    lines = content.decode("latin-1").partition("~ASCII")[2].strip().split("\n")
    if not whole:
        lines.pop()  # cut short
    rows = [[cell.strip('"') for cell in re.findall(r'"[^"]*"|\S+', line)] for line in lines if line]
    return _FirstRows([curve.mnemonic for curve in curves], rows, whole, signed=True)


def _read_workbook(path: Path, header_rows: int) -> _FirstRows | None:
    import openpyxl  # slow to load, and most tables are text

    if not _is_small_workbook(path):
        return None
    try:
        with path.open("rb") as stream:
            book = openpyxl.load_workbook(stream, read_only=True)
            # A spreadsheet program that saves the workbook again records who did so.
            first, *others = book.sheetnames
            if first != SHEET_NAME or not set(others) <= _SIDE_SHEETS or book.properties.lastModifiedBy:
                return None
            cells = book[SHEET_NAME].iter_rows(max_row=_MOST_WORKBOOK_ROWS, max_col=_MOST_COLUMNS, values_only=True)
            rows = [["" if cell is None else str(cell) for cell in row] for row in cells]
    except Exception:  # openpyxl has no one type of error for a damaged file
        return None
    whole = len(rows) < _MOST_WORKBOOK_ROWS
    width = max((index + 1 for row in rows for index, cell in enumerate(row) if cell), default=0)
    rows = [row[:width] for row in rows]
    return _FirstRows(rows[0], rows[header_rows:], whole, signed=True) if rows else None


def _is_small_workbook(path: Path) -> bool:
    sizes = archive_sizes(path)
    sheet_bytes = sum(sizes.pop(name) for name in list(sizes) if name.startswith("xl/worksheets/"))
    return 0 < sheet_bytes <= _MOST_WORKBOOK_BYTES and sum(sizes.values()) <= _MOST_SIDE_PART_BYTES


def _is_table_of_proposed_features(path: Path) -> bool:
    table = _read_if_ours(path, "marks")
    return table is not None and table.has("status") and _holds_only_proposals(table)


PROPOSED_FEATURES_TABLE = OutputKind("a table of proposed wall features", _is_table_of_proposed_features)
WALL_FEATURES_TABLE = OutputKind("a table of wall features", lambda path: _read_if_ours(path, "marks") is not None)
INTERVAL_TABLE = OutputKind("an interval table", lambda path: _read_if_ours(path, "intervals") is not None)
