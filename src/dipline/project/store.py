"""Making, reading and holding open a project file.

SQLite's rollback journal is used, not its write-ahead log: once a change is confirmed it is in the one file, which can
then be copied, whatever happens to the program.
"""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from dipline.errors import DiplineError
from dipline.files import replacing
from dipline.project import checks, codec, schema
from dipline.project.contents import Contents

Write = Callable[[sqlite3.Connection], None]

_BUSY_WAIT_S = 5.0
_JOURNAL = "-journal"
_LONGEST_NAME_BYTES = 255 - len(_JOURNAL)
_MOVED = "the file has been moved or deleted"


class DamagedProjectError(DiplineError):
    """The file cannot be read as a project."""


class ReadOnlyProjectError(DiplineError):
    """The project can be read, but not changed where it is."""


def create_project(path: Path, contents: Contents) -> None:
    """Write a new project, whole or not at all."""
    if len(os.fsencode(path.name)) > _LONGEST_NAME_BYTES:
        raise DiplineError(f"Cannot write {path}: the name is too long.")
    if os.path.lexists(path):
        raise DiplineError(f"{path} already exists. Choose another name.")
    try:
        with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as database:
            database.execute("PRAGMA journal_mode = OFF")
            database.executescript(schema.SCHEMA)
            schema.put_contents(database, contents)
            database.commit()
            # One left by an earlier project of this name would be played back into the new one.
            path.with_name(path.name + _JOURNAL).unlink(missing_ok=True)
    except sqlite3.Error as error:
        raise DiplineError(f"Cannot write {path}: {_reason(error)}.") from error


def read_project(path: Path) -> Contents:
    """Read a project, which may be open in a window."""
    with _reading(path) as database:
        if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise ValueError("SQLite's own check failed")
        return checks.checked(schema.get_contents(database))


def fingerprints_in(path: Path) -> set[str]:
    """The files whose images a project holds, without reading the rest."""
    with _reading(path) as database:
        return schema.get_fingerprints(database)


class Project:
    """A project that is open for writing. Only one program can have it so."""

    def __init__(self, path: Path) -> None:
        # Looking first means that nothing is made beside a file that is not ours to open.
        fingerprints_in(path)
        self.path = path.resolve()
        self._lock_path = self.path.with_name(f"{self.path.name}-lock")
        self._lock = self._take_lock()
        try:
            self._database = _connect(self.path)
            self._file = _identity(self.path)
            self.opened_with = read_project(self.path)
            self._check_writable()
        except BaseException:
            self.close()
            raise

    def write(self, writes: Iterable[Write]) -> None:
        """Make the writes as one transaction, which is on disk when this returns."""
        # SQLite notices this only once there is something to write, and the window may hold the last copy.
        if _identity(self.path) != self._file:
            raise DiplineError(f"Cannot save to {self.path}: {_MOVED}.")
        try:
            with self._database:
                self._database.execute("BEGIN IMMEDIATE")
                if self._data_version() != self._version:
                    raise DiplineError(f"Cannot save to {self.path}: another program has changed it.")
                for write in writes:
                    write(self._database)
        except sqlite3.Error as error:
            raise DiplineError(f"Cannot save to {self.path}: {_reason(error)}.") from error

    def close(self) -> None:
        if hasattr(self, "_database"):
            self._database.close()
        self._lock.close()
        with suppress(OSError):
            self._lock_path.unlink()

    def _data_version(self) -> int:
        return self._database.execute("PRAGMA data_version").fetchone()[0]

    def _take_lock(self) -> sqlite3.Connection:
        """An open transaction on an empty file beside the project. The system ends it if the program dies."""
        lock = None
        try:
            lock = sqlite3.connect(self._lock_path, timeout=0, isolation_level=None, check_same_thread=False)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if lock is not None:
                lock.close()
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise DiplineError(f"{self.path.name} is open in another Dipline window. Work in that one.") from error
            raise ReadOnlyProjectError(f"{self.path} cannot be changed: {_reason(error)}.") from error
        return lock

    def _check_writable(self) -> None:
        try:
            self._version = self._data_version()
            self._database.execute("PRAGMA synchronous = EXTRA")
            self._database.execute("BEGIN IMMEDIATE")
            self._database.execute(f"PRAGMA user_version = {schema.FORMAT_VERSION}")
            self._database.rollback()
        except sqlite3.Error as error:
            raise ReadOnlyProjectError(f"{self.path} cannot be changed: {_reason(error)}.") from error


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _connect(path: Path) -> sqlite3.Connection:
    # SQLite would take a relative name that starts with "file:" for a URI.
    database = sqlite3.connect(path.absolute(), timeout=_BUSY_WAIT_S, isolation_level=None, check_same_thread=False)
    database.execute("PRAGMA trusted_schema = OFF")
    return database


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        if not path.is_file():
            raise DiplineError(f"Cannot open {path}: there is no such file.")
    except OSError as error:
        raise DiplineError(f"Cannot open {path}: {error.strerror}.") from error
    try:
        with closing(_connect(path)) as database:
            database.execute("BEGIN")
            if database.execute("PRAGMA application_id").fetchone() != (schema.APPLICATION_ID,):
                raise ValueError("another program's file")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > schema.FORMAT_VERSION:
                raise DiplineError(
                    f"{path.name} was made by a newer Dipline (format {version}; this one reads up to "
                    f"{schema.FORMAT_VERSION}). Upgrade Dipline to open it. The file has not been touched."
                )
            if version < 1 or database.execute("SELECT 1 FROM sqlite_master WHERE type != 'table'").fetchone():
                raise ValueError("not the tables of any format")
            yield database
    except (sqlite3.Error, *codec.UNREADABLE) as error:
        if _name(error).startswith(("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_IOERR", "SQLITE_READONLY")):
            raise DiplineError(f"Cannot read {path}: {_why_unreadable(error)}.") from error
        raise DamagedProjectError(
            f"{path} is damaged, or is not a Dipline project. It has not been touched; restore it from a copy."
        ) from error


def _name(error: BaseException) -> str:
    return getattr(error, "sqlite_errorname", "")


def _why_unreadable(error: BaseException) -> str:
    reasons = {
        "SQLITE_BUSY": "another program is using it",
        "SQLITE_CANTOPEN": "permission is denied, or its path is too long",
        "SQLITE_READONLY_ROLLBACK": f"a save was cut short. Copy it with its {_JOURNAL} file to a writable folder",
    }
    return reasons.get(_name(error), str(error))


def _reason(error: sqlite3.Error) -> str:
    reasons = {
        "SQLITE_FULL": "the disk is full",
        "SQLITE_READONLY_DBMOVED": _MOVED,
        "SQLITE_READONLY": "the file or its folder is read-only",
        "SQLITE_CANTOPEN": "its folder is read-only, full or gone",
        "SQLITE_BUSY": "another program is using it",
        "SQLITE_IOERR": "the disk is full, failing or unplugged",
    }
    return next((reason for name, reason in reasons.items() if _name(error).startswith(name)), str(error))
