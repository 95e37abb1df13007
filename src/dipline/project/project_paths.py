"""Where a log's projects are kept."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from dipline.errors import DiplineError
from dipline.files import PROJECT_SUFFIX, is_project, user_folder
from dipline.project.connection import DamagedProjectError
from dipline.project.store import ProjectSummary, summarise_project

# Leaves room, within a file system's 255, for what is added to a project's name.
_LONGEST_STEM_BYTES = 200


def places_beside(log: Path, fingerprint: str) -> list[Path]:
    """Where a log's project may go. The second is for a log whose name another log has taken."""
    return [log.with_name(f"{_stem(log)}{PROJECT_SUFFIX}"), log.with_name(_distinct_name(log, fingerprint))]


def place_in_documents(log: Path, fingerprint: str) -> Path:
    return user_folder("projects") / _distinct_name(log, fingerprint)


def find_projects(log: Path, fingerprint: str, well: str | None = None) -> list[ProjectSummary]:
    """The projects that hold this log, the one last edited first. With a `well`, those made for another are left out.

    They are looked for in the log's folder, in the user's documents, and wherever Save As has put them.
    A damaged one in the log's own place is reported, unless there is a sound one.
    """
    usual = [place_in_documents(log, fingerprint), *places_beside(log, fingerprint)]
    found: dict[Path, ProjectSummary] = {}
    damage = None
    for place in dict.fromkeys([*usual, *_projects_in(log.parent)]):
        for path in _with_successors(place):
            try:
                summary = summarise_project(path)
            except DiplineError as error:
                if place not in usual:  # it may be any well's
                    continue
                if not isinstance(error, DamagedProjectError):
                    raise
                damage = error
            else:
                other_well = well and summary.well_option and summary.well_option.casefold() != well.casefold()
                if fingerprint in summary.fingerprints and not other_well:
                    found.setdefault(path.resolve(), summary)
    if damage is not None and not found:
        raise damage
    return sorted(found.values(), key=lambda summary: summary.last_edited, reverse=True)


def record_save_as(old: Path, new: Path) -> None:
    """Record a project's new path after Save As. It is kept with the settings, since the old file may be unwritable."""
    with suppress(OSError):
        _save_as_record(old).parent.mkdir(parents=True, exist_ok=True)
        _save_as_record(old).write_bytes(os.fsencode(new.resolve()))


def make_documents_folder() -> None:
    try:
        user_folder("projects").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DiplineError(f"Cannot make the folder {user_folder('projects')}: {error.strerror}.") from error


def _projects_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if is_project(path) and not path.name.startswith("."))
    except OSError:
        return []


def _with_successors(place: Path) -> list[Path]:
    """Those that exist, of a project and the files that Save As has made of it."""
    chain = [place]
    with suppress(OSError):
        while (successor := Path(os.fsdecode(_save_as_record(chain[-1]).read_bytes()))) not in chain:
            chain.append(successor)
    return list(filter(os.path.isfile, chain))


def _save_as_record(project: Path) -> Path:
    return user_folder("settings") / "moved" / hashlib.sha256(os.fsencode(project.resolve())).hexdigest()[:32]


def _distinct_name(log: Path, fingerprint: str) -> str:
    return f"{_stem(log)}-{fingerprint[:8]}{PROJECT_SUFFIX}"


def _stem(log: Path) -> str:
    return log.stem.encode(errors="replace")[:_LONGEST_STEM_BYTES].decode(errors="ignore")
