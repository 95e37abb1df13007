"""Telling logs, collar tables and surveys apart. Dips and depths that may be picks are never taken for a survey."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from dipline.campaign.folder import natural_order
from dipline.campaign.shared_file import LOGO_FILE, SHARED_FILE
from dipline.errors import DiplineError
from dipline.formats.logs import log_suffixes, scan_log
from dipline.formats.tables.holes import hole_of_each_row
from dipline.formats.tables.matching import lacking, match_columns
from dipline.formats.tables.names import Purpose, has_role
from dipline.formats.tables.recognising import side_table_kind
from dipline.formats.tables.sources import TABLE_SUFFIXES, column_names, read_tables
from dipline.formats.tables.table import Table
from dipline.option_names import option

_SURVEY_TITLE = re.compile(r"surv|deviat|trajec|\.dev$|(?<![a-z])(?:dev|horn)(?![a-z])", re.IGNORECASE)
_COLLAR_TITLE = re.compile(r"collar|(?<![a-z])loca(?![a-z])", re.IGNORECASE)
_PICKS_TITLE = re.compile(r"struct|pick|fract|joint|predictions|breakouts", re.IGNORECASE)
_ROLES_OF_PICKS = ("alpha", "strike", "apparent_dip", "aperture", "confidence")
# An image log may hold the hole's direction too, and has more columns than this unless it has very few sectors.
_MOST_TABLE_COLUMNS = 80


@dataclass(frozen=True)
class FileContents:
    """A file that has neither kind of table, and no reason to be `passed_over`, is taken for a log."""

    has_surveys: bool = False
    has_collars: bool = False
    passed_over: str = ""


def files_in(folder: Path) -> list[Path]:
    """The files directly in a folder that may be logs or tables, in order of name."""
    suffixes = (*log_suffixes(), *TABLE_SUFFIXES)
    try:
        paths = [path for path in folder.iterdir() if path.name.lower().endswith(suffixes) and path.is_file()]
    except OSError as error:
        raise DiplineError(f"Cannot read the folder {folder}: {error.strerror}.") from error
    # Excel marks an open workbook with a file that starts with ~$.
    shown = [path for path in paths if not path.name.startswith((".", "~$")) and path.name != LOGO_FILE]
    return sorted(shown, key=lambda path: (natural_order(path.name), path.name))


def is_named_as_table(path: Path) -> bool:
    """Whether a file's name allows that it is a table. A LAS file is a log unless its name says otherwise."""
    if path.suffix.lower() == ".las":
        return bool(_SURVEY_TITLE.search(path.name))
    return path.suffix.lower() in TABLE_SUFFIXES


def contents_of(path: Path) -> FileContents:
    """What a file holds, by its columns and its name."""
    if _is_exported_side_table(path):
        return FileContents(passed_over="It was exported from this campaign's holes.")
    if not _may_be_table(path) or _has_image(path):
        return FileContents()
    try:
        tables = read_tables(path)
    except DiplineError:
        # Its name still tells what it was meant to be, and reading it again will tell the user what is wrong.
        return FileContents(bool(_SURVEY_TITLE.search(path.name)), bool(_COLLAR_TITLE.search(path.name)))
    contents = FileContents(bool(survey_tables(path, tables)), any(_is_collars(path, table) for table in tables))
    if contents == FileContents() and any(_fits(table, "picks") or _fits(table, "marks") for table in tables):
        advice = f"If it is a survey, give it as {option('survey', path.name)}."
        contents = FileContents(passed_over=f"It seems to hold picks. {advice}")
    return contents


def survey_tables(path: Path, tables: Iterable[Table]) -> list[Table]:
    """Those of a file's tables that are surely surveys."""
    return [table for table in tables if _is_survey(path, table)]


def _is_exported_side_table(path: Path) -> bool:
    """Whether Dipline wrote it beside some picks in a campaign's own folder, where it would rival the real tables."""
    title = path.stem.rpartition("-")[2].capitalize()
    is_named_so = title in ("Collar", "Survey") and path.suffix.lower() == ".csv"
    return is_named_so and path.with_name(SHARED_FILE).is_file() and side_table_kind(title).recognises(path)


def _may_be_table(path: Path) -> bool:
    if _SURVEY_TITLE.search(path.name) or _COLLAR_TITLE.search(path.name):
        return True
    names = column_names(path)
    is_narrow = len(names) <= _MOST_TABLE_COLUMNS or not path.name.lower().endswith((".csv", ".tsv", ".txt"))
    has_directions = any(
        has_role(name, "azimuth", "true_azimuth", "apparent_azimuth", "beta", "strike") for name in names
    )
    heading = Table(path.name, tuple(names), ("",) * len(names), (), ())
    return is_narrow and (has_directions or "easting" in match_columns(heading, "collars"))


def _has_image(path: Path) -> bool:
    try:
        file = scan_log(path)
    except DiplineError:
        return False
    # A bare grid of numbers opens as an image with no depths, and so does a table of unknown columns.
    return any(not image.doubtful and image.depth_unit is not None for image in file.images)


def _is_collars(path: Path, table: Table) -> bool:
    title = table.sheet or path.name
    if _COLLAR_TITLE.search(title) and not _SURVEY_TITLE.search(title):
        return True
    if not {"well", "easting", "northing"} <= match_columns(table, "collars").keys() or _has_planes(table.names):
        return False
    holes = hole_of_each_row(table, {})
    has_stations = _fits(table, "survey") and len(set(holes)) < len(holes)
    return not has_stations and not _PICKS_TITLE.search(title)


def _is_survey(path: Path, table: Table) -> bool:
    title = table.sheet or path.name
    if _is_collars(path, table):
        return False
    if _SURVEY_TITLE.search(title) and not _PICKS_TITLE.search(title):
        return True
    if not _fits(table, "survey") or _PICKS_TITLE.search(title) or _has_planes(table.names):
        return False
    return "dip" not in match_columns(table, "survey")


def _has_planes(names: Sequence[str]) -> bool:
    return any(has_role(name, *_ROLES_OF_PICKS) for name in names)


def _fits(table: Table, purpose: Purpose) -> bool:
    return not lacking(purpose, match_columns(table, purpose))
