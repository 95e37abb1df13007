"""A project that was read from a file, as the window last showed it."""

from pathlib import Path
from typing import NamedTuple

from dipline.errors import DiplineError
from dipline.image_log.render import Renderer
from dipline.plotting.display import Display, ShownImage
from dipline.plotting.snapshot import WellSnapshot
from dipline.progress import Progress, no_progress
from dipline.project.images import find_log, open_image, project_files
from dipline.well import Project, WellImage


class LastView(NamedTuple):
    """`image_problem` says why an image could not be opened, and is empty if all could."""

    well: WellSnapshot
    image_problem: str

    @property
    def notes(self) -> tuple[str, ...]:
        """What a report of it will lack."""
        lack = "lacks that image" if self.well.open_images else "has no image"
        return (f"{self.image_problem} The report {lack}.",) if self.image_problem else ()


def open_last_view(
    path: Path, project: Project, progress: Progress = no_progress, all_images: bool = False
) -> LastView:
    """The well on the image that was last worked on. It takes no lock and changes nothing.

    Only that image is opened, unless `all_images` are asked for.
    """
    usual_id = project.picked_image.id
    stored = project.record.view.get("display", {"image_id": usual_id})
    display, images = Display.from_plain(stored), project.interpretation.images
    image = next((each for each in images if each.id == display.image_id and each.framed), images[0])
    wanted = [each for each in images if each.id == image.id or (all_images and each.framed)]
    open_images, problems = {}, []
    for each in wanted:
        try:
            open_images[each.id] = _open(path, project, each, progress)
        except DiplineError as error:
            problems.append(f"{each.label}: {error}" if len(wanted) > 1 else str(error))
    return LastView(WellSnapshot.of_project(path, project, image, open_images), " ".join(problems))


def _open(path: Path, project: Project, image: WellImage, progress: Progress) -> ShownImage:
    file = find_log(path, project.record, image, progress)
    if file is None:
        raise DiplineError("The log has moved or changed.")
    log = open_image(image, file, project_files(path, project, progress), progress)
    return ShownImage(log, Renderer(log))
