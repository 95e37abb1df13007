"""Where a log's project is kept, and where a project's logs are."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dipline.errors import DiplineError
from dipline.files import PROJECT_SUFFIX, user_folder
from dipline.project.contents import Records
from dipline.project.store import DamagedProjectError, fingerprints_in

# Leaves room, within a file system's 255, for what is added to a project's name.
_LONGEST_STEM_BYTES = 200


def places_beside(log: Path, fingerprint: str) -> list[Path]:
    """The second is for a log that shares its name with another, or with an earlier version of itself."""
    return [log.with_name(f"{_stem(log)}{PROJECT_SUFFIX}"), log.with_name(_distinct_name(log, fingerprint))]


def place_in_documents(log: Path, fingerprint: str) -> Path:
    return user_folder("projects") / _distinct_name(log, fingerprint)


def find_project(log: Path, fingerprint: str) -> Path | None:
    """The project that was made for this log. A damaged one is reported, unless a sound one has taken its place."""
    damage = None
    # Documents come first: a project is there only if the one beside the log could not be changed.
    usual = place_in_documents(log, fingerprint), *reversed(places_beside(log, fingerprint))
    for path in (path for place in usual for path in _with_successors(place)):
        try:
            if fingerprint in fingerprints_in(path):
                return path
        except DamagedProjectError as error:
            damage = error
    if damage is not None:
        raise damage
    return None


def note_move(old: Path, new: Path) -> None:
    """Kept with the user's settings, since the old project may be the very file that cannot be written."""
    with suppress(OSError):
        _move_note(old).parent.mkdir(parents=True, exist_ok=True)
        _move_note(old).write_bytes(os.fsencode(new.resolve()))


def make_documents_folder() -> None:
    try:
        user_folder("projects").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DiplineError(f"Cannot make the folder {user_folder('projects')}: {error.strerror}.") from error


def routes_to(log: Path, project: Path) -> list[str]:
    """What a project stores to find its log again: the relative path, then the full one."""
    routes = [log.resolve().as_posix()]
    with suppress(ValueError):  # no relative path leads to another Windows drive
        routes.insert(0, Path(os.path.relpath(log.resolve(), project.resolve().parent)).as_posix())
    return routes


def log_candidates(project: Path, records: Records, fingerprint: str) -> Iterator[Path]:
    """Files that may be the log: at its stored paths, or under its name beside the project."""
    routes = records.paths.get(fingerprint, [])
    for route in (*routes, *(route.rsplit("/", 1)[-1] for route in routes[:1])):
        # A project from someone else must not make Windows call a server.
        if not route.replace("\\", "/").startswith("//") and os.path.isfile(project.parent / route):  # noqa: PTH113
            yield project.parent / route


def _with_successors(place: Path) -> list[Path]:
    """The place and the files in which its work went on, the one last worked in first."""
    chain = [place]
    with suppress(OSError):
        while (successor := Path(os.fsdecode(_move_note(chain[-1]).read_bytes()))) not in chain:
            chain.append(successor)
    return sorted(filter(os.path.isfile, chain), key=os.path.getmtime)[::-1]


def _move_note(project: Path) -> Path:
    return user_folder("settings") / "moved" / hashlib.sha256(os.fsencode(project.resolve())).hexdigest()[:32]


def _distinct_name(log: Path, fingerprint: str) -> str:
    return f"{_stem(log)}-{fingerprint[:8]}{PROJECT_SUFFIX}"


def _stem(log: Path) -> str:
    return log.stem.encode(errors="replace")[:_LONGEST_STEM_BYTES].decode(errors="ignore")
