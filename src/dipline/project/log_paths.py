"""How a project finds its logs again."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dipline.files import user_folder
from dipline.well import ReviewRecord, WellImage

# After //?/ or //./, a path may go on to name any server.
_NOT_SERVERS = ("?", ".", "")


def routes_to(log: Path, project: Path) -> list[str]:
    """What a project stores to find its log again: the relative path, then the full one.

    If the user's log is on a file server, their projects may look on that server from now on.
    """
    routes = [log.resolve().as_posix()]
    _remember_server(routes[0])
    with suppress(ValueError):  # no relative path leads to another Windows drive
        routes.insert(0, Path(os.path.relpath(log.resolve(), project.resolve().parent)).as_posix())
    return routes


def with_survey_paths(record: ReviewRecord, images: Iterable[WellImage], project: Path) -> dict[str, list[str]]:
    """The record's paths, and those of the files that these images' surveys were read from."""
    paths = dict(record.paths)
    for image in images:
        if (survey := image.options.survey) and survey.file:
            routes = routes_to(Path(survey.file), project)
            if routes not in paths.values():
                paths[f"survey {len(paths)}"] = routes  # a new key, since entries are never removed
    return paths


def log_candidates(project: Path, record: ReviewRecord, fingerprint: str) -> Iterator[Path]:
    """Files that may be the log: at its stored paths, or under its name beside the project."""
    return files_on_routes(project, record.paths.get(fingerprint, []))


def files_on_routes(project: Path, routes: list[str]) -> Iterator[Path]:
    """The files that exist at the paths from `routes_to`, or under that name beside the project."""
    for route in (*routes, *(route.rsplit("/", 1)[-1] for route in routes[:1])):
        if _may_follow(route, project) and os.path.isfile(project.parent / route):  # noqa: PTH113
            yield project.parent / route


def project_inputs(project: Path, record: ReviewRecord) -> list[Path]:
    """The project and every file that may be one of its logs or surveys. No output may replace these."""
    return [project, *(log for fingerprint in record.paths for log in log_candidates(project, record, fingerprint))]


def rerouted(record: ReviewRecord, old_project: Path, new_project: Path) -> ReviewRecord:
    """The record for a copy of a project in another folder."""
    paths = dict(record.paths)
    for fingerprint in paths:
        if log := next(log_candidates(old_project, record, fingerprint), None):
            paths[fingerprint] = routes_to(log, new_project)
    return replace(record, paths=paths)


def _may_follow(route: str, project: Path) -> bool:
    """Whether a stored path is local, or on a server that the user already works on.

    Windows signs in to any server that a path names, so a project from someone else must not choose one.
    """
    server = _server_of(route)
    if server is None:
        return True
    if server in _NOT_SERVERS:
        return False
    return server == _server_of(project.resolve().as_posix()) or _server_record(server).exists()


def _server_of(route: str) -> str | None:
    """The server in //server/share/file, which is also what a mapped drive resolves to. None for a local path."""
    match = re.match(r"//([^/]*)", route.replace("\\", "/"))
    return match[1].lower() if match else None


def _remember_server(route: str) -> None:
    if server := _server_of(route):
        with suppress(OSError):
            _server_record(server).parent.mkdir(parents=True, exist_ok=True)
            _server_record(server).touch()


def _server_record(server: str) -> Path:
    return user_folder("settings") / "servers" / hashlib.sha256(server.encode(errors="replace")).hexdigest()[:32]
