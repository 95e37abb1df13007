"""A log's new project."""

from dataclasses import replace
from pathlib import Path

from dipline.formats.logs import LogFile
from dipline.image_log import ImageLog, LogOptions
from dipline.project.log_paths import routes_to, with_survey_paths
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
