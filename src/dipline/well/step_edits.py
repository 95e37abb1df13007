"""Giving an image its processing steps."""

from collections.abc import Sequence
from dataclasses import replace

from dipline.formats.logs import LogFile, load_image
from dipline.image_log import ImageLog, LogOptions
from dipline.processing.step import Step
from dipline.progress import Progress
from dipline.well.frames import check_comparable
from dipline.well.image_edits import image_of
from dipline.well.images import WellImage
from dipline.well.interpretation import Edit
from dipline.well.moving_steps import check_spliced_picks, following_parts
from dipline.well.processed import FileFinder, WellFiles
from dipline.well.project import Project
from dipline.well.twisted_picks import with_twisted_traces


def open_with_steps(file: LogFile, options: LogOptions, steps: Sequence[Step], progress: Progress) -> ImageLog:
    """An image of a file that has no project, after some steps. They may name the file's other images."""
    image = replace(
        image_of(load_image(file.image(options.image), options), file.fingerprint, options), steps=tuple(steps)
    )
    (framed,) = WellFiles.in_one_file([image], file).with_frames()
    return WellFiles.in_one_file([framed], file).open(framed, file, progress)


def started_with_steps(project: Project, file: LogFile, steps: Sequence[Step]) -> Project:
    """A new project, whose only image is in this file, with steps that are there from the start."""
    edit = changing_steps(project, project.interpretation.images[0], steps, lambda image: file)
    return replace(project, interpretation=project.interpretation.after(edit))


def changing_steps(project: Project, image: WellImage, steps: Sequence[Step], file_of: FileFinder) -> Edit:
    """The edit that gives an image these steps in place of its own. It is empty if they are the same.

    Raises DiplineError if a step does not suit the image. Images whose steps name this one get new frames too.
    """
    if tuple(steps) == image.steps:
        return Edit("")
    changed = replace(image, steps=tuple(steps))
    images = [changed if each.id == image.id else each for each in project.interpretation.images]
    framed = WellFiles(images, file_of).with_frames()
    framed = tuple(with_twisted_traces(project, each) if each.id == image.id else each for each in framed)
    check_comparable(framed)
    check_spliced_picks(project, WellFiles(project.interpretation.images, file_of), framed)
    return project.interpretation.changing("Change the processing", images=framed, **following_parts(project, framed))
