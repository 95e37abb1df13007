"""How a project finds its logs again."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dipline.well import ReviewRecord, WellImage


def routes_to(log: Path, project: Path) -> list[str]:
    """What a project stores to find its log again: the relative path, then the full one."""
    routes = [log.resolve().as_posix()]
    with suppress(ValueError):  # no relative path leads to another Windows drive
        routes.insert(0, Path(os.path.relpath(log.resolve(), project.resolve().parent)).as_posix())
    return routes


def with_survey_paths(record: ReviewRecord, images: Iterable[WellImage], project: Path) -> dict[str, list[str]]:
    """The record's paths, and those of the files that these images' surveys were read from."""
    files = [Path(survey.file) for image in images if (survey := image.options.survey) and survey.file]
    return {**record.paths, **{f"survey {file.name}": routes_to(file, project) for file in files}}


def log_candidates(project: Path, record: ReviewRecord, fingerprint: str) -> Iterator[Path]:
    """Files that may be the log: at its stored paths, or under its name beside the project."""
    routes = record.paths.get(fingerprint, [])
    for route in (*routes, *(route.rsplit("/", 1)[-1] for route in routes[:1])):
        # A project from someone else must not make Windows call a server.
        if not route.replace("\\", "/").startswith("//") and os.path.isfile(project.parent / route):  # noqa: PTH113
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
