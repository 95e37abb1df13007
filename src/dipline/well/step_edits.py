"""The edit that changes an image's processing steps."""

from collections.abc import Sequence
from dataclasses import replace

from dipline.processing.step import Step
from dipline.well.frames import check_comparable
from dipline.well.images import WellImage
from dipline.well.interpretation import Edit
from dipline.well.moving_steps import check_spliced_picks, following_parts
from dipline.well.processed import FileFinder, WellFiles
from dipline.well.project import Project


def changing_steps(project: Project, image: WellImage, steps: Sequence[Step], file_of: FileFinder) -> Edit:
    """The edit that gives an image these steps in place of its own. It is empty if they are the same.

    Raises DiplineError if a step does not suit the image. Images whose steps name this one get new frames too.
    """
    if tuple(steps) == image.steps:
        return Edit("")
    changed = replace(image, steps=tuple(steps))
    images = [changed if each.id == image.id else each for each in project.interpretation.images]
    framed = WellFiles(images, file_of).with_frames()
    check_comparable(framed)
    check_spliced_picks(project, WellFiles(project.interpretation.images, file_of), framed)
    return project.interpretation.changing("Change the processing", images=framed, **following_parts(project, framed))
