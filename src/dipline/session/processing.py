"""Changing the processing of a project that no window has open."""

from collections.abc import Sequence

from dipline.processing.step import Step
from dipline.project.images import project_files
from dipline.session.document import Document
from dipline.well import WellImage
from dipline.well.step_edits import changing_steps


def set_image_steps(document: Document, image: WellImage, steps: Sequence[Step]) -> None:
    """Give an image these steps in place of its own, as one edit that can be undone."""
    files = project_files(document.path, document.project)
    if edit := changing_steps(document.project, image, steps, files.file_of):
        document.do(edit)
