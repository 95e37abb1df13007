"""The folder of parsed logs.

Each parse writes a folder of its own and ends by adding the manifest. So two processes never write the same file,
and a folder with no manifest is unfinished.
"""

import hashlib
import json
import os
import shutil
import stat
import threading
import time
import traceback
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from dipline.errors import DiplineError
from dipline.files import replacing, user_folder

Manifest = dict[str, Any]

_LAYOUT = 3  # raise it whenever the same file would be parsed into something else
_MANIFEST = "manifest.json"
_DEFAULT_LIMIT_GB = 20.0
_SAMPLES = 64
_SAMPLE_BYTES = 1 << 16
_FLUSH_EVERY_S = 0.2
_FREED_WITHIN_S = 3.0
_RETRY_EVERY_S = 0.05
_JUST_USED_S = 60
_ABANDONED_S = 3600


def fingerprint(path: Path) -> str:
    """Names a file by its content, wherever it lies. A large file is sampled."""
    size = _stat(path).st_size
    digest = hashlib.sha256(str(size).encode())
    try:
        with path.open("rb") as stream:
            if size <= _SAMPLES * _SAMPLE_BYTES:
                digest.update(stream.read())
            else:
                for sample in range(_SAMPLES):
                    stream.seek((size - _SAMPLE_BYTES) * sample // (_SAMPLES - 1))
                    digest.update(stream.read(_SAMPLE_BYTES))
    except OSError as error:
        raise DiplineError(f"Cannot read {path}: {error.strerror or error}.") from error
    return digest.hexdigest()[:32]


def key_of(path: Path, content: str, reader: str) -> str:
    """Changes whenever its reader or the file does, even in a part that its fingerprint, `content`, does not sample."""
    status = _stat(path)
    key_parts = (_LAYOUT, content + reader, str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return hashlib.sha256(ascii(key_parts).encode()).hexdigest()[:24]


def entries(key: str, options: Mapping[str, Any]) -> Iterator[tuple[Path, Manifest]]:
    """The finished parses of a file that agree with these options, each marked as just used.

    A manifest lists only the options that shaped it, so naming the well of a large DLIS does not parse it again.
    """
    for path in _root().glob(f"{key}-*/{_MANIFEST}"):
        try:
            manifest = json.loads(path.read_bytes())
        except (OSError, ValueError):
            continue
        if any(options[name] != value for name, value in manifest["options"].items()):
            continue
        with suppress(OSError):
            os.utime(path)
        yield path.parent, manifest


@contextmanager
def new_entry(key: str) -> Iterator[Path]:
    """An empty folder, which is removed unless the block succeeds."""
    folder = _root() / f"{key}-{uuid.uuid4().hex[:8]}"
    try:
        try:
            trim()
            folder.mkdir(parents=True)
            yield folder
        except BaseException as error:
            _release_files(error)
            remove_unfinished(folder)
            raise
    except OSError as error:
        raise DiplineError(
            f"Cannot write to the cache folder {_root()}: {error.strerror or error}. "
            "Make room there, or set DIPLINE_HOME to a folder that can be written."
        ) from error


def remove_unfinished(folder: Path) -> None:
    """Remove a folder of this process's own. Windows frees the files of a child a moment after it has been ended."""
    deadline = time.monotonic() + _FREED_WITHIN_S
    shutil.rmtree(folder, ignore_errors=True)
    while folder.exists() and time.monotonic() < deadline:
        time.sleep(_RETRY_EVERY_S)
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def flushing(folder: Path) -> Iterator[None]:
    """Keep the disk busy during a parse, so that `finish` has little left to wait for."""
    done = threading.Event()
    errors: list[OSError] = []

    def flush() -> None:
        while not done.wait(_FLUSH_EVERY_S):
            try:
                _flush(folder)
            except OSError as error:  # a failed write is reported only once
                errors.append(error)
                return

    thread = threading.Thread(target=flush, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
    if errors:
        raise errors[0]


def finish(folder: Path, manifest: Manifest) -> None:
    """Keep the manifest's `files`, which reach the disk before the manifest that vouches for them."""
    for path in folder.iterdir():
        if path.name not in manifest["files"]:
            path.unlink()
    _flush(folder)
    with replacing(folder / _MANIFEST) as scratch:
        scratch.write_text(json.dumps(manifest), encoding="ascii")


def trim() -> None:
    """Remove abandoned parses, and the longest unused ones beyond the size limit."""
    room = _limit_bytes()
    folders = []
    for folder in _root().glob("*-*"):
        with suppress(OSError):  # another process is removing it
            files = [file.stat() for file in folder.iterdir()]
            idle_s = time.time() - max(status.st_mtime for status in files or [folder.stat()])
            size = sum(status.st_size for status in files)
            folders.append((idle_s, size, (folder / _MANIFEST).exists(), folder))
    for idle_s, size, finished, folder in sorted(folders):
        room -= size
        over_limit = finished and room < 0 and idle_s > _JUST_USED_S
        abandoned = not finished and idle_s > _ABANDONED_S
        if over_limit or abandoned:
            discard(folder)


def discard(folder: Path) -> None:
    """Safe for a log that is open: POSIX keeps mapped files alive, and Windows refuses to rename their folder."""
    with suppress(OSError):
        shutil.rmtree(folder.rename(folder.with_name(f"old-{uuid.uuid4().hex[:8]}")), ignore_errors=True)


def _release_files(error: BaseException | None) -> None:
    """Drop the arrays that an error's traceback keeps alive, since Windows cannot delete a file that is mapped."""
    while error is not None:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


def _flush(folder: Path) -> None:
    for path in folder.iterdir():
        with path.open("rb+") as stream:
            os.fsync(stream.fileno())


def _root() -> Path:
    return user_folder("cache") / "images"


def _limit_bytes() -> float:
    text = os.environ.get("DIPLINE_CACHE_GB", "")
    try:
        return float(text or _DEFAULT_LIMIT_GB) * 1e9
    except ValueError:
        raise DiplineError(f"DIPLINE_CACHE_GB is '{text}'. Set it to a number of gigabytes.") from None


def _stat(path: Path) -> os.stat_result:
    try:
        status = path.stat()
    except OSError as error:
        raise DiplineError(f"Cannot read {path}: {error.strerror or error}.") from error
    if not stat.S_ISREG(status.st_mode):
        raise DiplineError(f"Cannot read {path}: it is not a file.")
    return status
