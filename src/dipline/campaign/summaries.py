"""Each project's summary, kept as JSON in the user's cache for as long as nothing that it came from has changed."""

import hashlib
import json
import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec

from dipline.campaign.holes import Attention, HoleSummary, summarise_hole
from dipline.campaign.shared import SharedSettings
from dipline.child import ChildError, ChildProcess
from dipline.errors import DiplineError
from dipline.files import file_stamp, user_folder
from dipline.progress import Progress
from dipline.project import read_project
from dipline.project.log_paths import files_on_routes
from dipline.project.record_text import UNREADABLE, Record
from dipline.project.store import project_stamp

_LAYOUT = 3  # raise it whenever the same project would get another summary
# A child process takes as long to start as this many projects take to read.
_PROJECTS_PER_CHILD = 30
_MOST_CHILDREN = 3
_UNUSED_FOR_S = 90 * 86400


class _Kept(Record):
    """`logs` holds each image's routes by its label, and `log_stamps` what was on them."""

    key: str
    logs: dict[str, list[str]]
    log_stamps: list[str]
    summary: HoleSummary


def summaries(paths: Sequence[Path], shared: SharedSettings, progress: Progress) -> list[HoleSummary]:
    """A summary of each project, or of why it cannot be read."""
    shared_key = _shared_key(shared)
    known = {path: _kept_summary(path, shared_key) for path in paths}
    missing = [path for path in paths if known[path] is None]
    if missing:
        _remove_unused()
    with _children_helping(missing, shared):
        for done, path in enumerate(missing):
            progress(done / len(missing))
            known[path] = _kept_summary(path, shared_key) or _new_summary(path, shared, shared_key)
    return [summary for summary in known.values() if summary is not None]


def _kept_summary(path: Path, shared_key: str) -> HoleSummary | None:
    with suppress(OSError, DiplineError, *UNREADABLE):
        kept = msgspec.convert(json.loads(_entry(path).read_bytes()), _Kept, dec_hook=lambda _type, _text: path)
        if kept.key == f"{shared_key} {project_stamp(path)}" and kept.log_stamps == _log_stamps(path, kept.logs):
            return kept.summary
    return None


def _new_summary(path: Path, shared: SharedSettings, shared_key: str) -> HoleSummary:
    try:
        stamp = project_stamp(path)  # taken first, so that a save meanwhile outdates the entry
        project = read_project(path)
    except DiplineError as error:
        return HoleSummary.of_problem(path, path.stem, "damaged project", str(error))
    logs = {image.label: project.record.paths.get(image.fingerprint, []) for image in project.interpretation.images}
    log_stamps = _log_stamps(path, logs)
    summary = summarise_hole(path, project, shared)
    if lost := [label for label, stamps in zip(logs, log_stamps, strict=True) if not stamps]:
        summary = summary.needing(Attention("missing log", f"The file of {' and '.join(lost)} is not where it was."))
    kept = _Kept(f"{shared_key} {stamp}", logs, log_stamps, summary)
    # Half an entry fails to parse and is worked out again, so it needs none of the care that a user's file does.
    with suppress(OSError):
        _entry(path).parent.mkdir(parents=True, exist_ok=True)
        _entry(path).write_text(json.dumps(msgspec.to_builtins(kept, enc_hook=str)), encoding="utf-8")
    return summary


def _log_stamps(path: Path, logs: dict[str, list[str]]) -> list[str]:
    return [", ".join(map(file_stamp, files_on_routes(path, routes))) for routes in logs.values()]


def _shared_key(shared: SharedSettings) -> str:
    parts = _LAYOUT, _version(), replace(shared, model=None), shared.model and shared.model.name, shared.model_sha256
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


@cache
def _version() -> str:
    return version("dipline")


def _entry(path: Path) -> Path:
    return _root() / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:32]}.json"


def _root() -> Path:
    return user_folder("cache") / "holes"


def _remove_unused() -> None:
    with suppress(OSError), os.scandir(_root()) as entries:
        for entry in entries:
            if time.time() - entry.stat().st_mtime > _UNUSED_FOR_S:
                Path(entry).unlink()


@contextmanager
def _children_helping(paths: Sequence[Path], shared: SharedSettings) -> Iterator[None]:
    """While the block works down a long list, other cores fill the cache from its end. Nothing waits for them."""
    count = min(len(paths) // _PROJECTS_PER_CHILD, (os.cpu_count() or 1) - 1, _MOST_CHILDREN)

    def help_with(child: ChildProcess, share: Sequence[Path]) -> None:
        with suppress(ChildError, DiplineError, OSError):
            child.call(_fill_cache, share, shared)

    with ExitStack() as children:
        with suppress(ChildError):
            for number in range(count):
                child = ChildProcess()
                children.callback(child.close)
                threading.Thread(target=help_with, args=(child, paths[::-1][number::count]), daemon=True).start()
        yield


def _fill_cache(paths: Sequence[Path], shared: SharedSettings) -> None:
    shared_key = _shared_key(shared)
    for path in paths:
        if _kept_summary(path, shared_key) is not None:
            return  # the parent has come this far
        _new_summary(path, shared, shared_key)
