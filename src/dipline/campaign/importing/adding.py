"""Taking files into the import's record, with the keywords that were given for them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from dipline.campaign.import_record import ImportRecord, LogEntry, TableEntry, file_at, route_to
from dipline.campaign.importing.logs import DIRECTION_KEYWORDS, READING_KEYWORDS
from dipline.campaign.importing.reports import ImportQuestion, ImportReport, OnReport
from dipline.campaign.importing.sorting import FileContents, contents_of, files_in, is_named_as_table
from dipline.campaign.importing.worker import ImportWorker
from dipline.errors import ArgumentError, DiplineError
from dipline.formats.tables.keywords import keywords_for
from dipline.formats.tables.matching import find_column
from dipline.formats.tables.names import ROLES, Purpose
from dipline.formats.tables.sources import column_names
from dipline.image_log.option_table import LOG_OPTIONS
from dipline.option_names import option
from dipline.progress import Progress, stage
from dipline.project.image_records import OptionsRecord

TABLE_KEYWORDS = ("down_is", "max_dogleg_deg", "coordinate_unit")


@dataclass
class SortedFiles:
    """`logs` says of each whether it was only found in a folder. `named` are the tables that the user named as such."""

    logs: dict[Path, bool] = field(default_factory=dict)
    surveys: list[Path] = field(default_factory=list)
    collars: list[Path] = field(default_factory=list)
    named: list[Path] = field(default_factory=list)


def sort_files(
    sources: Iterable[Path],
    survey: Path | None,
    collars: Path | None,
    worker: ImportWorker,
    progress: Progress,
    on_report: OnReport,
) -> SortedFiles:
    """The logs and tables among some files and folders. A table that is named sets aside those that are found."""
    in_folder: dict[Path, bool] = {}
    for source in sources:
        for path in files_in(source) if source.is_dir() else [source]:
            in_folder[path.resolve()] = in_folder.get(path.resolve(), True) and source.is_dir()
    files = SortedFiles()
    for table, kind in ((survey, files.surveys), (collars, files.collars)):
        if table is not None:
            if not table.is_file():
                raise DiplineError(f"There is no file {table}.")
            kind.append(table.resolve())
            files.named.append(table.resolve())
    for done, path in enumerate(in_folder):
        contents = _contents(path, worker, stage(progress, done / len(in_folder), (done + 1) / len(in_folder)))
        if contents.has_surveys and survey is None:
            files.surveys.append(path)
        if contents.has_collars and collars is None:
            files.collars.append(path)
        if path in (*files.surveys, *files.collars):
            continue
        if contents == FileContents():
            files.logs[path] = in_folder[path]
        else:
            reason = contents.passed_over or "Another table was named in its place."
            on_report(ImportReport(path.name, "passed over", (path,), (reason,)))
    return files


def _contents(path: Path, worker: ImportWorker, progress: Progress) -> FileContents:
    if not is_named_as_table(path) or not path.is_file():
        return FileContents()
    try:
        return worker.call(_contents_in_child, path, progress=progress)
    except DiplineError:  # it fails again as a log, and is reported then
        return FileContents()


def _contents_in_child(path: Path, progress: Progress) -> FileContents:
    return contents_of(path)


def checked_keywords(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that have a value. One that no log or table takes, or that cannot be right, is refused."""
    plain = {keyword: value.item() if isinstance(value, np.generic) else value for keyword, value in keywords.items()}
    given = {keyword: value for keyword, value in plain.items() if value is not None}
    for keyword, value in given.items():
        if keyword == "survey" or keyword not in (*LOG_OPTIONS, *TABLE_KEYWORDS):
            raise ArgumentError(f"An import does not take {option(keyword)} here.")
        if keyword in LOG_OPTIONS:
            try:
                msgspec.convert({keyword: value}, OptionsRecord)
            except msgspec.ValidationError as error:
                raise ArgumentError(f"{option(keyword)} cannot be {value!r}.") from error
            LOG_OPTIONS[keyword].check(value, "given")
    return given


def remember(
    folder: Path, record: ImportRecord, files: SortedFiles, keywords: Mapping[str, Any], steps: Sequence[str]
) -> list[Path]:
    """Put the files in the record, as waiting. Returns the logs, which for tables alone are all the earlier ones."""
    logs = files.logs
    if not logs:
        earlier = ((file_at(folder, route), entry) for route, entry in record.logs.items())
        logs = {path: entry.found_in_folder for path, entry in earlier if path is not None}
    known = {route: entry for route, entry in record.tables.items() if file_at(folder, route)}
    surveys, collars = ([route_to(folder, path) for path in paths] for paths in (files.surveys, files.collars))
    used: dict[str, None] = {}
    for path, found_in_folder in logs.items():
        entry = record.logs.setdefault(route_to(folder, path), LogEntry())
        entry.state, entry.reason, entry.found_in_folder = "waiting", "", found_in_folder
        entry.steps = list(steps) or entry.steps
        entry.surveys = [route for route in entry.surveys if route in known]
        entry.collars = [route for route in entry.collars if route in known]
        entry.surveys = surveys or entry.surveys or [route for route in known if known[route].has_surveys]
        entry.collars = collars or entry.collars or [route for route in known if known[route].has_collars]
        if any(path in files.named for path in files.surveys):
            forget_keywords(entry, DIRECTION_KEYWORDS)
        _offer(entry, path, keywords)
        used |= dict.fromkeys([*entry.surveys, *entry.collars])
    record.tables = known
    for route in (*surveys, *collars):
        table = record.tables.setdefault(route, TableEntry())
        table.has_surveys, table.has_collars = (
            table.has_surveys or route in surveys,
            table.has_collars or route in collars,
        )
        if file_at(folder, route) in files.named:
            table.named, table.hole = True, ""
    tables = {file: known[route] for route in used if route in known and (file := file_at(folder, route))}
    _check_columns(keywords.get("columns", {}), [*tables, *logs])
    for path, table in tables.items():
        table.answers = merged(table.answers, _table_keywords(path, keywords))
    return list(logs)


def remember_answer(
    folder: Path, record: ImportRecord, question: ImportQuestion, path: Path, keywords: Mapping[str, Any]
) -> None:
    """Put the answer for one of a question's files in the record."""
    survey, collars = keywords.get("survey"), keywords.get("collars")
    given = checked_keywords({**keywords, "survey": None, "collars": None})
    route = route_to(folder, path)
    if question.about != "logs":
        record.tables[route].answers = merged(record.tables[route].answers, given)
        return
    entry = record.logs[route]
    for_log = {keyword: value for keyword, value in given.items() if keyword in LOG_OPTIONS and keyword != "columns"}
    if "columns" in question.options and "columns" in given:
        for_log["columns"] = given.pop("columns")
    # Whatever is not for the log is for its tables, such as the collar's column that holds each picture's top.
    tables = SortedFiles(
        {path: entry.found_in_folder}, *([Path(each).resolve()] if each else [] for each in (survey, collars))
    )
    tables.named = [*tables.surveys, *tables.collars]
    remember(folder, record, tables, {keyword: given[keyword] for keyword in given.keys() - for_log.keys()}, ())
    forget_keywords(entry, for_log)
    entry.answers = merged(entry.answers, for_log)
    entry.declined = list(dict.fromkeys([*entry.declined, *question.optional]))


def merged(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """Keywords laid over others. The roles in `columns` add up."""
    columns = {**earlier.get("columns", {}), **later.get("columns", {})}
    return {**earlier, **later, **({"columns": columns} if columns else {})}


def rival_keywords(keyword: str) -> set[str]:
    """The keyword, and those that it replaces. A hole is either vertical or has a direction."""
    if keyword == "vertical":
        return set(DIRECTION_KEYWORDS)
    return {keyword, "vertical"} if keyword in DIRECTION_KEYWORDS else {keyword}


def forget_keywords(entry: LogEntry, keywords: Iterable[str]) -> None:
    """Drop what was said before of these, and of their rivals."""
    gone = {rival for keyword in keywords for rival in rival_keywords(keyword)}
    for kept in (entry.answers, entry.defaults, entry.offered):
        for keyword in gone:
            kept.pop(keyword, None)


def table_keywords(entry: TableEntry, path: Path, purpose: Purpose) -> dict[str, Any]:
    """Those of a file's answers that its surveys, or its collars, take."""
    keywords = keywords_for(path, purpose, entry.answers)
    columns = {role: name for role, name in keywords.get("columns", {}).items() if role in ROLES[purpose]}
    return keywords | {"columns": columns}


def _offer(entry: LogEntry, path: Path, keywords: Mapping[str, Any]) -> None:
    own = {keyword: value for keyword, value in keywords.items() if keyword in LOG_OPTIONS and keyword != "columns"}
    depth_column = keywords.get("columns", {}).get("depth")
    if depth_column and find_column(column_names(path), depth_column):
        own["columns"] = {"depth": depth_column}
    replaced = {rival for keyword in own for rival in rival_keywords(keyword)}
    entry.offered = {keyword: value for keyword, value in entry.offered.items() if keyword not in replaced}
    for keyword, value in own.items():
        (entry.answers if keyword in READING_KEYWORDS else entry.offered)[keyword] = value


def _table_keywords(path: Path, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """A table takes the roles for which it has the columns."""
    own = {keyword: keywords[keyword] for keyword in ("depth_unit", *TABLE_KEYWORDS) if keyword in keywords}
    if columns := keywords.get("columns"):
        names = column_names(path)
        own["columns"] = {role: name for role, name in columns.items() if not name or find_column(names, name)}
    return own


def _check_columns(columns: Mapping[str, str], paths: Sequence[Path]) -> None:
    roles = {**ROLES["survey"], **ROLES["collars"]}
    for role, name in columns.items():
        if role not in roles:
            raise DiplineError(f"There is no role '{role}'. The roles in {option('columns')} are {', '.join(roles)}.")
        if name and not any(find_column(column_names(path), name) for path in paths):
            raise DiplineError(f"No log or table of this import has the column '{name}'.")
