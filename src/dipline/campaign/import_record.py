"""What a campaign remembers of its imports: the files, the answers, the failures and the projects that were made.

A file is named by its route, which is its path from the campaign's folder wherever there is one.
"""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import field

from dipline.errors import DiplineError
from dipline.files import replacing
from dipline.project.connection import take_lock
from dipline.project.image_records import OptionsRecord
from dipline.project.log_paths import files_on_routes, routes_to
from dipline.project.record_text import UNREADABLE, Record, from_text, to_text

IMPORT_FILE = ".dipline-import.json"
LogState = Literal["waiting", "asked", "failed", "imported"]

_UPDATING = threading.Lock()


class LogEntry(Record, omit_defaults=True):
    """A log that was given. `reason` is its failure, or the question that it has `asked`.

    The keywords in `answers` overrule the log, and those in `defaults` only fill what it lacks. Those in `offered`
    become one or the other once the logs have been read. `declined` are options that the user chose to leave open.
    """

    state: LogState = "waiting"
    reason: str = ""
    found_in_folder: bool = False
    answers: dict[str, Any] = field(default_factory=dict)
    defaults: dict[str, Any] = field(default_factory=dict)
    offered: dict[str, Any] = field(default_factory=dict)
    declined: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    surveys: list[str] = field(default_factory=list)
    collars: list[str] = field(default_factory=list)


class TableEntry(Record, omit_defaults=True):
    """A file of surveys, of collars or of both. `reason` says why it could not be read.

    `hole` is the one that a survey was found to be of, if it names none itself.
    """

    has_surveys: bool = False
    has_collars: bool = False
    named: bool = False
    hole: str = ""
    answers: dict[str, Any] = field(default_factory=dict)
    reason: str = ""


class MadeProject(Record):
    """A project that an import made. `logs` holds each log's fingerprint by its route.

    `reason` says why the model could not run on it.
    """

    well: str
    identity: str
    logs: dict[str, str]
    model_pending: bool = True
    reason: str = ""


class ImportRecord(Record):
    """`logs` and `tables` are by route, and `projects` by file name."""

    logs: dict[str, LogEntry] = field(default_factory=dict)
    tables: dict[str, TableEntry] = field(default_factory=dict)
    projects: dict[str, MadeProject] = field(default_factory=dict)


def route_to(folder: Path, file: Path) -> str:
    return routes_to(file, folder / IMPORT_FILE)[0]


def file_at(folder: Path, route: str) -> Path | None:
    """The file that a route leads to, or None if it is not there."""
    found = next(files_on_routes(folder / IMPORT_FILE, [route]), None)
    return found and found.resolve()


def read_import_record(folder: Path) -> ImportRecord:
    """An empty one, if nothing has been imported into the folder."""
    path = folder / IMPORT_FILE
    try:
        record = from_text(path.read_text(encoding="utf-8"), ImportRecord) if path.is_file() else ImportRecord()
        if any(Path(name).name != name for name in record.projects):
            raise ValueError("a project lies outside the folder")
        for entry in record.logs.values():
            msgspec.convert([entry.answers, entry.defaults, entry.offered], list[OptionsRecord])
    except OSError as error:
        raise DiplineError(f"Cannot read {path}: {error.strerror}.") from error
    except UNREADABLE as error:
        raise DiplineError(f"{path} is damaged. Delete it, and import the logs again. No project is lost.") from error
    return record


@contextmanager
def updating(folder: Path) -> Iterator[ImportRecord]:
    """The record, to change in place. It is on disk, whole, when the block ends."""
    with _UPDATING:
        record = read_import_record(folder)
        before = msgspec.to_builtins(record)
        yield record
        if (after := msgspec.to_builtins(record)) != before:
            with replacing(folder / IMPORT_FILE) as scratch:
                scratch.write_text(to_text(after, ImportRecord), encoding="utf-8")


@contextmanager
def only_import(folder: Path) -> Iterator[None]:
    """Keep other imports out of the folder while the block runs."""
    path = folder / f"{IMPORT_FILE}-lock"
    try:
        lock = take_lock(path)
    except sqlite3.Error as error:
        raise DiplineError(f"Cannot import into {folder}: it is read-only, full or gone.") from error
    if lock is None:
        raise DiplineError(f"Another import into {folder} is running. Wait for it to end.")
    try:
        yield
    finally:
        lock.close()
        with suppress(OSError):
            path.unlink()
