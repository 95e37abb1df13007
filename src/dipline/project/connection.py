"""Connecting to a project's SQLite file, and SQLite's errors in a user's words."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dipline.errors import DiplineError
from dipline.project import schema
from dipline.project.record_text import UNREADABLE

_BUSY_WAIT_S = 5.0
JOURNAL = "-journal"
MOVED = "the file has been moved or deleted"


class DamagedProjectError(DiplineError):
    """The file cannot be read as a project."""


class ReadOnlyProjectError(DiplineError):
    """The project can be read, but not changed where it is."""


def take_lock(path: Path) -> sqlite3.Connection | None:
    """An open transaction on an empty file, or None if another has it. The system ends it if the program dies."""
    lock = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorname == "SQLITE_BUSY":
            return None
        raise
    return lock


def format_version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def connect(path: Path) -> sqlite3.Connection:
    # SQLite would take a relative name that starts with "file:" for a URI.
    database = sqlite3.connect(path.absolute(), timeout=_BUSY_WAIT_S, isolation_level=None, check_same_thread=False)
    database.execute("PRAGMA trusted_schema = OFF")
    return database


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        if not path.is_file():
            raise DiplineError(f"Cannot open {path}: there is no such file.")
    except OSError as error:
        raise DiplineError(f"Cannot open {path}: {error.strerror}.") from error
    with unreadable_as_damaged(path), closing(connect(path)) as database:
        database.execute("BEGIN")
        if database.execute("PRAGMA application_id").fetchone() != (schema.APPLICATION_ID,):
            raise ValueError("another program's file")
        if (version := format_version(database)) > schema.FORMAT_VERSION:
            raise DiplineError(
                f"{path.name} was made by a newer Dipline (format {version}; this one reads up to "
                f"{schema.FORMAT_VERSION}). Upgrade Dipline to open it. The file has not been touched."
            )
        if version < 1 or database.execute("SELECT 1 FROM sqlite_master WHERE type != 'table'").fetchone():
            raise ValueError("not the tables of any format")
        yield database


@contextmanager
def unreadable_as_damaged(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, *UNREADABLE) as error:
        if error_name(error).startswith(("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_IOERR", "SQLITE_READONLY")):
            raise DiplineError(f"Cannot read {path}: {_why_unreadable(error)}.") from error
        raise DamagedProjectError(
            f"{path} is damaged, or is not a Dipline project. It has not been touched; restore it from a copy."
        ) from error


def error_name(error: BaseException) -> str:
    return getattr(error, "sqlite_errorname", "")


def _why_unreadable(error: BaseException) -> str:
    reasons = {
        "SQLITE_BUSY": "another program is using it",
        "SQLITE_CANTOPEN": "permission is denied, or its path is too long",
        "SQLITE_READONLY_ROLLBACK": f"a save was cut short. Copy it with its {JOURNAL} file to a writable folder",
    }
    return reasons.get(error_name(error), str(error))


def why_unwritable(error: sqlite3.Error) -> str:
    reasons = {
        "SQLITE_FULL": "the disk is full",
        "SQLITE_READONLY_DBMOVED": MOVED,
        "SQLITE_READONLY": "the file or its folder is read-only",
        "SQLITE_CANTOPEN": "its folder is read-only, full or gone",
        "SQLITE_BUSY": "another program is using it",
        "SQLITE_IOERR": "the disk is full, failing or unplugged",
    }
    return next((reason for name, reason in reasons.items() if error_name(error).startswith(name)), str(error))
