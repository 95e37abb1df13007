"""Where Dipline keeps files, and how it writes them without leaving half of one or replacing one that matters."""

import os
import re
import shutil
import time
import uuid
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import platformdirs

from dipline.errors import DiplineError, MissingInformationError
from dipline.option_names import option

PROJECT_SUFFIX = ".dipline"

Inputs = Sequence[Path | None]
"""The files that a command reads. None stands for an option that was not given."""

_SCRATCH_NAME = re.compile(r"\.[0-9a-f]{12}\.part(\.[^.]+)?")
_ABANDONED_S = 3600
_HEAD_BYTES = 2**16
_MOST_ARCHIVE_ENTRIES = 5000


@dataclass(frozen=True)
class OutputKind:
    """One kind of file that Dipline writes.

    `description` names it, as in "a table of predictions". `recognises` says whether an existing file is one that
    Dipline wrote. It must read a bounded part of any file, and answer False when in doubt.
    """

    description: str
    recognises: Callable[[Path], bool]


def user_folder(purpose: Literal["cache", "settings", "logs", "projects"]) -> Path:
    """The user's own folder for a purpose, which may not exist yet. DIPLINE_HOME gathers them in one place."""
    if home := os.environ.get("DIPLINE_HOME"):
        return Path(home) / purpose
    folders = platformdirs.PlatformDirs("Dipline", appauthor=False)
    return {
        "cache": folders.user_cache_path,
        "settings": folders.user_config_path,
        "logs": folders.user_log_path,
        "projects": folders.user_documents_path / "Dipline",
    }[purpose]


def is_project(path: Path) -> bool:
    """Whether the name is a project's."""
    return path.suffix.lower() == PROJECT_SUFFIX


def modified_at(path: Path) -> datetime:
    """When a file was last written, in UTC."""
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def file_stamp(path: Path) -> str:
    """Text that changes when a file is written or replaced, or "" if it is not there."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place only if the block succeeds."""
    target = path.resolve()
    _remove_abandoned_scratch(target.parent)
    scratch = target.with_name(f".{uuid.uuid4().hex[:12]}.part{path.suffix}")
    try:
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            with suppress(OSError):  # there is no earlier file, or the disk has no permissions
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            with suppress(OSError):  # it is in its place, or Windows still has it open and it must wait for a sweep
                scratch.unlink()
    except OSError as error:
        raise DiplineError(f"Cannot write {path}: {error.strerror or error}.") from error


def _remove_abandoned_scratch(folder: Path) -> None:
    """Remove what `replacing` left in a process that was killed outright.

    Only age tells that from the work of a live process, which may be on another computer.
    """
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if _SCRATCH_NAME.fullmatch(entry.name):
                with suppress(OSError):
                    status = entry.stat()
                    # A copy that is being made may already have its source's time of writing.
                    if time.time() - max(status.st_mtime, status.st_ctime) > _ABANDONED_S:
                        Path(entry).unlink()


def check_outputs(outputs: Mapping[Path, OutputKind], inputs: Inputs = (), *, overwrite: bool) -> None:
    """Refuse a command's outputs unless each is new, or is Dipline's own earlier output of its kind.

    With `overwrite`, only what `check_writable` refuses is refused.
    """
    targets: dict[str, Path] = {}
    for path in outputs:
        check_writable(path, inputs)
        if (other := targets.setdefault(os.path.realpath(path), path)) != path:
            raise DiplineError(f"Cannot write both {other} and {path}: they are links to one file.")
    if overwrite:
        return
    if problems := [
        f"{path} exists, and Dipline does not recognise it as {kind.description} that it wrote."
        for path, kind in outputs.items()
        if path.exists() and path.stat().st_size and not kind.recognises(path)
    ]:
        them = "it" if len(problems) == 1 else "them"
        advice = f"Nothing was written. Choose another name, or replace {them} with {option('overwrite', True)}."
        raise MissingInformationError(" ".join(problems), ["overwrite"], advice)


def check_writable(path: Path, inputs: Inputs) -> None:
    """Refuse an output that cannot be made, or that is one of `inputs` or a project, under whatever name."""
    if not path.parent.is_dir():
        raise DiplineError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if not path.exists():
        if path.is_symlink():
            raise DiplineError(f"Cannot write {path}: it is a link to a file that is not there.")
        return
    if not path.is_file():
        raise DiplineError(f"Cannot write {path}: it is {'a folder' if path.is_dir() else 'not an ordinary file'}.")
    if any(source is not None and source.exists() and path.samefile(source) for source in inputs):
        raise DiplineError(f"{path} is one of the inputs. Choose another name for the output.")
    if _belongs_to_project(path):
        raise DiplineError(f"The project {path} already exists. Choose another name for the output.")


def _belongs_to_project(path: Path) -> bool:
    """Whether this is a project by its name or its content, or the journal that holds a project's latest edit."""
    names = path.name.lower(), path.resolve().name.lower()
    if any(name.endswith((PROJECT_SUFFIX, f"{PROJECT_SUFFIX}-journal")) for name in names):
        return True
    head = read_head(path, 72)
    application_id = head[68:72]
    return head.startswith(b"SQLite format 3\0") and application_id == b"DIPL"


def read_head(path: Path, count: int = _HEAD_BYTES) -> bytes:
    """At most `count` bytes from the start of a file, and none if it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(count)
    return b""


def read_tail(path: Path, count: int) -> bytes:
    """At most `count` bytes from the end of a file, and none if it cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(max(path.stat().st_size - count, 0))
        return file.read(count)
    return b""


def archive_sizes(path: Path) -> dict[str, int]:
    """The unpacked size of each entry of a zip archive. There are none for another file, or a very long listing."""
    ending = read_tail(path, 22)  # the record that ends an archive with no comment
    entries = int.from_bytes(ending[10:12], "little")
    if not ending.startswith(b"PK\5\6") or entries > _MOST_ARCHIVE_ENTRIES:
        return {}
    with suppress(OSError, ValueError, NotImplementedError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return {entry.filename: entry.file_size for entry in archive.infolist()}
    return {}
