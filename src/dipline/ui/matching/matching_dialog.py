"""What the dialogs for ties and for a splice share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QDialog, QWidget

from dipline.errors import DiplineError
from dipline.processing.step import Step
from dipline.progress import Progress
from dipline.project.images import project_files
from dipline.session.session import Session
from dipline.ui.matching.lanes import ImageLane
from dipline.ui.tasks import Task, Tasks
from dipline.ui.widgets import label
from dipline.ui.wording import for_window
from dipline.well import Edit, WellImage
from dipline.well.processed import WellFiles
from dipline.well.step_edits import changing_steps
from dipline.well.step_places import place_of_splice

T = TypeVar("T")


class MatchingDialog(QDialog):
    """A large dialog that changes the steps of `image`. It works in the background, and reports in `message`."""

    def __init__(self, parent: QWidget, title: str, session: Session, tasks: Tasks, image: WellImage) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        screen = self.screen().availableGeometry()
        self.resize(min(1240, screen.width() - 60), min(900, screen.height() - 90))
        self.session, self.tasks, self.image = session, tasks, image
        self.message = label(wrap=True)
        # Two lines at all times, so that the logs do not jump under the mouse.
        self.message.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self._running: dict[str, Task] = {}

    @property
    def files(self) -> WellFiles:
        return project_files(self.session.document.path, self.session.document.project)

    def say(self, text: str, is_problem: bool = False) -> None:
        self.message.setForegroundRole(QPalette.ColorRole.BrightText if is_problem else QPalette.ColorRole.WindowText)
        self.message.setText(for_window(text))

    def work(
        self,
        title: str,
        job: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[DiplineError], object] | None = None,
    ) -> None:
        """Start a job, in place of any earlier one with this title."""
        self.stop(title)
        self._running[title] = self.tasks.start(title, job, done, failed or (lambda error: self.say(str(error), True)))

    def stop(self, title: str) -> None:
        if title in self._running:
            self._running.pop(title).cancel()

    def apply_steps(self, steps: Sequence[Step]) -> None:
        """Give the image these steps and close, or say why not."""
        project, files = self.session.document.project, self.files

        def finish(edit: Edit) -> None:
            if edit:
                self.session.do(edit)
            QDialog.accept(self)

        image = project.frames[self.image.id]
        self.work("Applying", lambda _: changing_steps(project, image, steps, files.file_of), finish)

    def done(self, result: int) -> None:
        for title in list(self._running):
            self.stop(title)
        super().done(result)


def open_lane(files: WellFiles, image: WellImage, steps: Sequence[Step], progress: Progress) -> ImageLane:
    """An image after these steps, as it is before it is spliced into another."""
    image = replace(image.unprocessed, steps=tuple(steps))
    others = [replace(other, steps=place_of_splice(other.steps, image.label).before) for other in files.images]
    log = replace(files, images=others).open(image, files.file_of(image), progress)
    return ImageLane(replace(log, name=image.label))
