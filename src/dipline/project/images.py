"""From a project to the images that it was picked on."""

from dataclasses import replace
from pathlib import Path

from dipline.edits import Work
from dipline.errors import DiplineError
from dipline.formats.logs import LogFile, fingerprint, load_image, scan_log
from dipline.image_log import ImageLog
from dipline.progress import Progress
from dipline.project import places
from dipline.project.contents import Records


def find_log(project: Path, records: Records, wanted: str, progress: Progress) -> LogFile | None:
    """The file with this fingerprint, if it is where the project expects it."""
    paths = dict.fromkeys(path.resolve() for path in places.log_candidates(project, records, wanted))
    found = next((path for path in paths if fingerprint(path) == wanted), None)
    return None if found is None else scan_log(found, progress)


def project_image(work: Work, index: int, file: LogFile) -> ImageLog:
    """One of a project's images, under the project's own geometry."""
    source, first = work.images[index], work.geometry
    options = source.options if index == 0 else replace(source.options, diameter_m=first.hole.diameter_m)
    log = load_image(file.image(source.name), options)
    if index == 0:
        if log.geometry.rows != first.rows:
            raise DiplineError(f"{file.path.name} has {log.geometry.rows:,} rows, but the project has {first.rows:,}.")
        return replace(log, geometry=first)
    hole = replace(first.hole, investigation_m=log.geometry.hole.investigation_m)
    return replace(log, geometry=replace(log.geometry, hole=hole, orientation=first.orientation))
