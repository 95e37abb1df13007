"""Where Dipline keeps files, and how it writes them without leaving half of one or replacing one that matters."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import platformdirs

from dipline.errors import DiplineError

PROJECT_SUFFIX = ".dipline"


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
    return path.suffix.lower() == PROJECT_SUFFIX


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place only if the block succeeds."""
    target = path.resolve()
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
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise DiplineError(f"Cannot write {path}: {error.strerror or error}.") from error


def check_output(path: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that cannot be made, or that is one of `inputs` or an existing project."""
    if not path.parent.is_dir():
        raise DiplineError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if not path.exists():
        return
    if not path.is_file():
        raise DiplineError(f"Cannot write {path}: it is {'a folder' if path.is_dir() else 'not an ordinary file'}.")
    if any(source is not None and source.exists() and path.samefile(source) for source in inputs):
        raise DiplineError(f"{path} is one of the inputs. Choose another name for the output.")
    if is_project(path):
        raise DiplineError(f"The project {path} already exists. Choose another name for the output.")
