"""From a project to the logs that it was picked on."""

from dataclasses import replace
from pathlib import Path

from dipline.errors import DiplineError
from dipline.formats.logs import LogFile, fingerprint, load_image, scan_log
from dipline.formats.logs.questions import ScanQuestion
from dipline.image_log import ImageLog
from dipline.progress import Progress, no_progress
from dipline.project.log_paths import log_candidates
from dipline.well import ReviewRecord, WellImage
from dipline.well.image_edits import FROM_FIRST_IMAGE, is_regridded


def find_log(project: Path, record: ReviewRecord, image: WellImage, progress: Progress = no_progress) -> LogFile | None:
    """The file that holds an image, if it is where the project expects it."""
    paths = dict.fromkeys(path.resolve() for path in log_candidates(project, record, image.fingerprint))
    found = next((path for path in paths if fingerprint(path) == image.fingerprint), None)
    if found is None:
        return None
    try:
        return scan_log(found, progress, image.options)
    except ScanQuestion as question:
        if list(question.options) != ["columns"]:
            raise
        # A project in format 1 was picked on the first of several depth columns, without being asked.
        return scan_log(found, progress, replace(image.options, columns=question.answers[0].value))


def open_image(image: WellImage, file: LogFile) -> ImageLog:
    """A project's image, in the frame and with the polarity that the project holds for it."""
    frame, channel = image.frame, file.image(image.name)
    if not image.framed:
        raise DiplineError(f"The project does not hold the geometry of {image.label} yet.")
    options = image.options
    if image.sources.get("diameter_m") == FROM_FIRST_IMAGE:
        options = replace(options, diameter_m=frame.hole.diameter_m)
    log = load_image(channel, options)
    if channel.rows != frame.rows and not is_regridded(frame, log.geometry):
        raise DiplineError(f"{file.path.name} has {channel.rows:,} rows, but the project has {frame.rows:,}.")
    frame = frame.with_rows(channel.rows)
    return replace(log, geometry=frame, high_is=image.high_is, high_is_known=image.high_is_known, sources=image.sources)
