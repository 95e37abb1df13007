"""Starting a log's project, and copying a project that cannot be changed where it is."""

import re
from dataclasses import replace
from pathlib import Path

from dipline.errors import DiplineError
from dipline.formats.logs import LogFile, load_image
from dipline.image_log import ImageLog, LogOptions
from dipline.project import ProjectFile, create_project, project_paths, read_project
from dipline.project.log_paths import rerouted, routes_to, with_survey_paths
from dipline.session.document import Document
from dipline.well import Interpretation, Project, ReviewRecord
from dipline.well.growing import part_of
from dipline.well.image_edits import image_of
from dipline.well.project import time_now


def new_project(path: Path, file: LogFile, log: ImageLog, options: LogOptions) -> Project:
    """A project with one image and no picks, which is to be saved at `path`."""
    image = replace(image_of(log, file.fingerprint, options), part=part_of(file, file.image(log.name)))
    interpretation = Interpretation((image,), header=log.header)
    record = ReviewRecord(paths={file.fingerprint: routes_to(file.path, path)}, last_edited=time_now())
    return Project(interpretation, replace(record, paths=with_survey_paths(record, interpretation.images, path)))


def start_project(file: LogFile, options: LogOptions, beside_log: bool = True) -> Document:
    """Make a log's project beside it or, where that cannot be done, in the user's documents."""
    log = load_image(file.image(options.image), options)

    def start_at(path: Path) -> Document:
        create_project(path, new_project(path, file, log, options))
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
