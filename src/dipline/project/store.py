"""Making, reading and holding open a project file.

SQLite's rollback journal is used, not its write-ahead log: once a change is confirmed it is in the one file, which can
then be copied, whatever happens to the program.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from dipline.errors import DiplineError
from dipline.files import replacing
from dipline.project import codec, schema
from dipline.project.contents import Contents

Write = Callable[[sqlite3.Connection], None]

_BUSY_WAIT_S = 5.0


class DamagedProjectError(DiplineError):
    """The file cannot be read as a project."""


class ReadOnlyProjectError(DiplineError):
    """The project can be read, but not changed where it is."""


def create_project(path: Path, contents: Contents) -> None:
    """Write a new project, whole or not at all."""
    if path.exists():
        raise DiplineError(f"{path} already exists. Choose another name.")
    try:
        with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as database:
            database.execute("PRAGMA journal_mode = OFF")
            database.executescript(schema.SCHEMA)
            schema.put_contents(database, contents)
            database.commit()
    except sqlite3.Error as error:
        raise DiplineError(f"Cannot write {path}: {_reason(error)}.") from error


def read_project(path: Path) -> Contents:
    """Read a project, which may be open in a window."""
    with _reading(path) as database:
        if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise ValueError("SQLite's own check failed")
        return schema.get_contents(database)


def fingerprints_in(path: Path) -> set[str]:
    """The files whose images a project holds, without reading the rest."""
    with _reading(path) as database:
        (text,) = database.execute("SELECT value FROM fields WHERE name = 'images'").fetchone()
        return {source.fingerprint for source in codec.field_from_text("images", text)}


class Project:
    """A project that is open for writing. Only one program can have it so."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        # Looking first means that nothing is made beside a file that is not ours to open.
        fingerprints_in(self.path)
        self._lock_path = self.path.with_name(f"{self.path.name}-lock")
        self._lock = self._take_lock()
        try:
            self._database = _connect(self.path)
            self._version = self._data_version()
            self.opened_with = read_project(self.path)
            self._check_writable()
        except BaseException:
            self.close()
            raise

    def write(self, writes: Iterable[Write]) -> None:
        """Make the writes as one transaction, which is on disk when this returns."""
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
            self._database.execute("PRAGMA synchronous = EXTRA")
            self._database.execute("BEGIN IMMEDIATE")
            self._database.execute(f"PRAGMA user_version = {schema.FORMAT_VERSION}")
            self._database.rollback()
        except sqlite3.Error as error:
            raise ReadOnlyProjectError(f"{self.path} cannot be changed: {_reason(error)}.") from error


def _connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=_BUSY_WAIT_S, isolation_level=None, check_same_thread=False)
    database.execute("PRAGMA trusted_schema = OFF")
    return database


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    if not path.is_file():
        raise DiplineError(f"Cannot open {path}: there is no such file.")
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
            yield database
    except (sqlite3.Error, *codec.UNREADABLE) as error:
        if _name(error).startswith(("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_IOERR", "SQLITE_READONLY")):
            raise DiplineError(f"Cannot read {path}: {error}.") from error
        raise DamagedProjectError(
            f"{path} is damaged, or is not a Dipline project. It has not been touched; restore it from a copy."
        ) from error


def _name(error: BaseException) -> str:
    return getattr(error, "sqlite_errorname", "")


def _reason(error: sqlite3.Error) -> str:
    reasons = {
        "SQLITE_FULL": "the disk is full",
        "SQLITE_READONLY_DBMOVED": "the file has been moved or deleted",
        "SQLITE_READONLY": "the file or its folder is read-only",
        "SQLITE_CANTOPEN": "its folder is read-only, full or gone",
        "SQLITE_BUSY": "another program is using it",
        "SQLITE_IOERR": "the disk is full, failing or unplugged",
    }
    return next((reason for name, reason in reasons.items() if _name(error).startswith(name)), str(error))
