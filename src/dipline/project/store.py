"""Making, reading and holding open a project file.

SQLite's rollback journal is used, not its write-ahead log: once a change is confirmed it is in the one file, which can
then be copied, whatever happens to the program.
"""

import filecmp
import os
import shutil
import sqlite3
import uuid
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from dipline.errors import DiplineError
from dipline.files import file_stamp, modified_at, replacing
from dipline.progress import Progress, no_progress
from dipline.project import checks, format_1, schema
from dipline.project.connection import (
    JOURNAL,
    MOVED,
    ReadOnlyProjectError,
    connect,
    error_name,
    format_version,
    reading,
    take_lock,
    unreadable_as_damaged,
    why_unwritable,
)
from dipline.well import Project

Write = Callable[[sqlite3.Connection], None]

_LONGEST_NAME_BYTES = 255 - len(JOURNAL)
_CHANGED = "another program has changed it"


@dataclass(frozen=True)
class ProjectSummary:
    """Enough of a project to choose among several. Format 1 has no time of its last edit, so it gives its file's.

    `well_option` is the well that the user named for its first image, which may be one of several in that file.
    """

    path: Path
    fingerprints: set[str]
    well_option: str | None
    pick_count: int
    last_edited: datetime


def create_project(path: Path, project: Project) -> None:
    """Write a new project, whole or not at all."""
    if len(os.fsencode(path.name)) > _LONGEST_NAME_BYTES:
        raise DiplineError(f"Cannot write {path}: the name is too long.")
    if os.path.lexists(path):
        raise DiplineError(f"{path} already exists, and a project is never replaced. Choose another name.")
    _write_whole(path, project)


def read_project(path: Path, with_history: bool = False, progress: Progress = no_progress) -> Project:
    """A project of any format, which may be open in a window. Its file is left as it is.

    `with_history` is for going on with the work. Otherwise a log that was not read to its end is read now.
    """
    project = _stored_project(path, with_history, progress)
    if with_history or project.interpretation.images[0].part is None:
        return project
    from dipline.project.images import with_whole_log  # it loads the readers of logs

    return with_whole_log(path, project, progress)


def _stored_project(path: Path, with_history: bool, progress: Progress) -> Project:
    with reading(path) as database:
        if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise ValueError("SQLite's own check failed")
        if format_version(database) == schema.FORMAT_VERSION:
            return checks.checked(schema.get_project(database, with_history))
        old = format_1.get_project(database)
    from dipline.project import migration  # it loads the readers of logs

    # This may read the logs, which takes too long to hold the file for.
    with unreadable_as_damaged(path):
        return checks.checked(migration.migrated(old, path, with_history, progress))


def summarise_project(path: Path) -> ProjectSummary:
    """What tells a project from others, without reading the rest."""
    with reading(path) as database:
        (pick_count,) = database.execute("SELECT count(*) FROM picks WHERE owner = -1").fetchone()
        if format_version(database) == schema.FORMAT_VERSION:
            images, edited = (
                schema.get_image_files(database),
                schema.get_parts(database, ["last_edited"])["last_edited"],
            )
        else:
            images, edited = format_1.get_image_files(database), ""
        last_edited = datetime.fromisoformat(edited).astimezone(UTC) if edited else modified_at(path)
        return ProjectSummary(
            path, {image.fingerprint for image in images}, images[0].options.well, pick_count, last_edited
        )


def project_stamp(path: Path) -> str:
    """Text that changes whenever a project does. It is for keeping what was worked out from it, and reads little.

    The revision follows every save, even within the clock's tick. The rest follows damage, and format 1.
    """
    with reading(path) as database:
        revision = schema.get_revision(database) if format_version(database) == schema.FORMAT_VERSION else ""
        return f"{revision} {file_stamp(path)}"


class ProjectFile:
    """A project that is open for writing. Only one program can have it so.

    One in an older format is migrated first, and `backup` then names the old file.
    """

    def __init__(self, path: Path, progress: Progress = no_progress) -> None:
        # Looking first means that nothing is made beside a file that is not ours to open.
        summarise_project(path)
        self.path = path.resolve()
        self.backup: Path | None = None
        self._lock_path = self.path.with_name(f"{self.path.name}-lock")
        self._lock = self._take_lock()
        try:
            self._connect()
            if format_version(self._database) < schema.FORMAT_VERSION:
                self._migrate(progress)
            self._revisions = {self._stored_revision()}
            self.opened_with = read_project(self.path, with_history=True)
        except BaseException:
            self.close()
            raise

    def write(self, writes: Iterable[Write]) -> None:
        """Make the writes as one transaction, which is on disk when this returns.

        With no writes, it only checks that the file still holds what was last saved.
        """
        # SQLite notices this only once there is something to write, and the window may hold the last copy.
        if (identity := _identity(self.path)) != self._file:
            raise DiplineError(f"Cannot save to {self.path}: {MOVED if identity is None else _CHANGED}.")
        revision = None
        try:
            with self._database:
                self._database.execute("BEGIN IMMEDIATE")
                self._check_unchanged()
                if writes := list(writes):
                    for write in writes:
                        write(self._database)
                    schema.put_parts(self._database, {"revision": uuid.uuid4().hex})
                    revision = schema.get_revision(self._database)
                    # A commit that reports an error may still have been made, so either revision is ours.
                    self._revisions.add(revision)
        except sqlite3.Error as error:
            raise DiplineError(f"Cannot save to {self.path}: {why_unwritable(error)}.") from error
        if revision is not None:
            self._revisions = {revision}

    def close(self) -> None:
        if hasattr(self, "_database"):
            self._database.close()
        self._lock.close()
        with suppress(OSError):
            self._lock_path.unlink()

    def _connect(self) -> None:
        self._database = connect(self.path)
        self._file = _identity(self.path)
        try:
            self._data_version = _data_version(self._database)
            self._database.execute("PRAGMA synchronous = EXTRA")
            # Without this, macOS confirms a write that is still in the drive's cache. Other systems ignore it.
            self._database.execute("PRAGMA fullfsync = ON")
            self._database.execute("BEGIN IMMEDIATE")
            self._database.execute(f"PRAGMA user_version = {schema.FORMAT_VERSION}")
            self._database.rollback()
        except sqlite3.Error as error:
            raise ReadOnlyProjectError(f"{self.path} cannot be changed: {why_unwritable(error)}.") from error

    def _migrate(self, progress: Progress) -> None:
        """Replace the file by one in today's format. At every moment the path holds a whole project."""
        version = format_version(self._database)
        project = read_project(self.path, with_history=True, progress=progress)
        # Only another Dipline could change the file meanwhile, and the lock keeps those out.
        self._database.close()
        self.backup = _backed_up(self.path, version)
        _write_whole(self.path, project)
        self._connect()

    def _check_unchanged(self) -> None:
        """Refuse to write to a file that another program has changed, or has put a copy over."""
        if _data_version(self._database) != self._data_version or self._stored_revision() not in self._revisions:
            raise DiplineError(f"Cannot save to {self.path}: {_CHANGED}.")

    def _stored_revision(self) -> str:
        """The token of the last save, as the disk has it.

        A copy with as many saves behind it looks unchanged to an open connection, which answers from its cache.
        """
        with closing(connect(self.path)) as fresh:
            try:
                return schema.get_revision(fresh)
            except sqlite3.DatabaseError as error:
                if error_name(error).startswith(("SQLITE_ERROR", "SQLITE_NOTADB", "SQLITE_CORRUPT")):
                    return "not a project of this format"
                raise

    def _take_lock(self) -> sqlite3.Connection:
        try:
            lock = take_lock(self._lock_path)
        except sqlite3.Error as error:
            raise ReadOnlyProjectError(f"{self.path} cannot be changed: {why_unwritable(error)}.") from error
        if lock is None:
            raise DiplineError(f"{self.path.name} is open in another Dipline window. Work in that one.")
        return lock


def _write_whole(path: Path, project: Project) -> None:
    try:
        with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as database:
            database.execute("PRAGMA journal_mode = OFF")
            database.execute("PRAGMA fullfsync = ON")
            database.executescript(schema.SCHEMA)
            schema.put_project(database, project)
            schema.put_parts(database, {"revision": uuid.uuid4().hex})
            database.commit()
            # One left by an earlier project of this name would be played back into the new one.
            path.with_name(path.name + JOURNAL).unlink(missing_ok=True)
    except sqlite3.Error as error:
        raise DiplineError(f"Cannot write {path}: {why_unwritable(error)}.") from error


def _backed_up(path: Path, version: int) -> Path:
    """The name of a copy of the file. An earlier backup is kept, and is used if it is the same."""
    for number in count(1):
        backup = path.with_name(f"{path.name}-v{version}" + (f"-{number}" if number > 1 else ""))
        if not os.path.lexists(backup):
            with replacing(backup) as scratch:
                shutil.copy2(path, scratch)
            break
        if filecmp.cmp(path, backup, shallow=False):
            break
    return backup


def _data_version(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA data_version").fetchone()[0]


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
