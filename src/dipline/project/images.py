"""From a project to the logs that it was picked on."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs import LogFile, fingerprint, scan_log
from dipline.formats.logs.questions import ScanQuestion
from dipline.image_log import ImageLog
from dipline.option_names import option
from dipline.progress import Progress, no_progress
from dipline.project.log_paths import log_candidates
from dipline.well import Project, ReviewRecord, WellImage
from dipline.well.growing import Growth
from dipline.well.processed import WellFiles


def log_path(project: Path, record: ReviewRecord, image: WellImage) -> Path | None:
    """The path of the file that holds an image, if it is where the project expects it."""
    paths = dict.fromkeys(path.resolve() for path in log_candidates(project, record, image.fingerprint))
    return next((path for path in paths if fingerprint(path) == image.fingerprint), None)


def find_log(project: Path, record: ReviewRecord, image: WellImage, progress: Progress = no_progress) -> LogFile | None:
    """The file that holds an image, if it is where the project expects it."""
    found = log_path(project, record, image)
    if found is None:
        return None
    try:
        return scan_log(found, progress, image.options)
    except ScanQuestion as question:
        if list(question.options) != ["columns"]:
            raise
        # A project in format 1 was picked on the first of several depth columns, without being asked.
        return scan_log(found, progress, replace(image.options, columns=question.answers[0].value))


def image_labelled(project: Project, label: str | None) -> WellImage:
    """The image of this name in any letter case or, given None, the only one."""
    images = project.interpretation.images
    if label is None and len(images) == 1:
        return images[0]
    for image in images:
        if label is not None and image.label.casefold() == label.casefold():
            return image
    problem = "The project has several images." if label is None else f"The project has no image named '{label}'."
    advice = f"Choose with {option('image')}: {', '.join(image.label for image in images)}."
    raise MissingInformationError(problem, ["image"], advice)


def project_files(path: Path, project: Project, progress: Progress = no_progress) -> WellFiles:
    """The images of the project at `path`, with their files where it expects them."""

    def file_of(image: WellImage) -> LogFile:
        file = find_log(path, project.record, image, progress)
        if file is None:
            raise DiplineError(f"The file of {image.label} is not where {path.name} expects it, or has changed.")
        return file

    return WellFiles(project.interpretation.images, file_of)


def open_image(
    image: WellImage, file: LogFile, others: WellFiles | None = None, progress: Progress = no_progress
) -> ImageLog:
    """A project's image after its processing steps, with the geometry and polarity that the project holds for it.

    `others`, from `project_files`, are needed if a step names an image of another file.
    """
    return (others or WellFiles.in_one_file([image], file)).open(image, file, progress)


def with_whole_log(path: Path, project: Project, progress: Progress = no_progress) -> Project:
    """A project that was closed while its log was being read, on all of that log. Without the log, it is as it was."""
    image = project.interpretation.images[0]
    with suppress(DiplineError):
        if (file := find_log(path, project.record, image, progress)) is not None:
            return Growth.of(image, file, image.options).carry(project)
    return project
