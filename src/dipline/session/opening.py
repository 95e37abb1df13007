"""Starting a log's project, and copying a project that cannot be changed where it is."""

import re
from dataclasses import replace
from pathlib import Path

from dipline.campaign.saving import started_with_shared
from dipline.campaign.shared_file import read_shared
from dipline.errors import DiplineError
from dipline.formats.logs import LogFile, load_image
from dipline.image_log import LogOptions
from dipline.project import ProjectFile, create_project, project_paths, read_project
from dipline.project.log_paths import rerouted
from dipline.project.starting import new_project
from dipline.session.document import Document


def start_project(file: LogFile, options: LogOptions, beside_log: bool = True) -> Document:
    """Make a log's project beside it or, where that cannot be done, in the user's documents.

    If the log lies in a campaign's folder, the project starts with what that shares.
    """
    log = load_image(file.image(options.image), options)
    shared = read_shared(file.path.parent)

    def start_at(path: Path) -> Document:
        create_project(path, started_with_shared(new_project(path, file, log, options), shared))
        return Document(ProjectFile(path))

    named = file.path
    if options.well and any(path.exists() for path in project_paths.places_beside(file.path, file.fingerprint)):
        # A table of several wells gives each its own project.
        named = file.path.with_stem(file.path.stem + "-" + re.sub(r"\W+", "-", options.well))
    free = [path for path in project_paths.places_beside(named, file.fingerprint) if beside_log and not path.exists()]
    if free:
        try:
            return start_at(free[0])
        except DiplineError:
            if free[0].exists():
                raise
    project_paths.make_documents_folder()
    return start_at(project_paths.place_in_documents(named, file.fingerprint))


def copy_to_documents(path: Path) -> Path:
    """A copy of a read-only project, where opening its log will find it. An earlier copy is kept and used."""
    project = read_project(path, with_history=True)
    record, fingerprint = project.record, project.interpretation.images[0].fingerprint
    routes = record.paths.get(fingerprint) or [path.name]
    copy = project_paths.place_in_documents(Path(routes[0]), fingerprint)
    if copy.exists() and read_project(copy).record.identity != record.identity:
        # That is another interpretation of the same log.
        copy = project_paths.place_in_documents(path, record.identity)
    if not copy.exists():
        project_paths.make_documents_folder()
        create_project(copy, replace(project, record=rerouted(record, path, copy)))
    return copy
