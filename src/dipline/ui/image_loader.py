"""Keeps the images on screen in step with the project's list of them."""

from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from dipline.errors import DiplineError
from dipline.formats.logs import LogFile
from dipline.image_log.render import Renderer
from dipline.plotting.display import ShownImage
from dipline.progress import Progress
from dipline.project.images import find_log, open_image, project_files
from dipline.session.session import Change
from dipline.ui.tasks import Task
from dipline.ui.view_model import WellViewModel
from dipline.well import Project, WellImage
from dipline.well.image_edits import differences, read_again


@dataclass
class _Loaded:
    files: dict[str, LogFile]
    images: dict[int, ShownImage] = field(default_factory=dict)
    lost: dict[str, str] = field(default_factory=dict)
    outdated: dict[int, list[str]] = field(default_factory=dict)


class ImageLoader(QObject):
    loaded = Signal()
    needs_reading = Signal()
    """The project has only the first part of its log, which LogReading shows."""

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self._view_model = view_model
        self._session = view_model.session
        self.files: dict[str, LogFile] = {}
        """The files that have been scanned, by fingerprint."""
        self.lost: dict[str, str] = {}
        """Why a file cannot be shown, by its fingerprint."""
        self.outdated: dict[int, list[str]] = {}
        """By an image's id, the parts of its frame that its file now gives differently."""
        self._shown_for: object = None
        self._task: Task | None = None
        view_model.changed.connect(self._follow)

    def take(self, file: LogFile) -> None:
        """Use a file that has been scanned already, and that the project holds or is about to."""
        self.files[file.fingerprint] = file
        self._session.document.note_path(file.fingerprint, file.path)

    def file_of(self, image: WellImage) -> LogFile:
        """The scanned file of an image. Raises DiplineError if it is lost or still being read."""
        if image.fingerprint not in self.files:
            raise DiplineError(f"That needs the log of {image.label}. Locate it first.")
        return self.files[image.fingerprint]

    def load(self) -> None:
        """Open all the project's images in the background."""
        document = self._session.document
        project, path, loaded = document.project, document.path, _Loaded(dict(self.files))
        self._shown_for = project.interpretation.images
        if self._task is not None:
            self._task.cancel()
        if project.interpretation.images[0].part is not None:
            self.needs_reading.emit()
            return

        def read(progress: Progress) -> _Loaded:
            for image in project.interpretation.images:
                try:
                    _load(project, path, image, loaded, progress)
                except DiplineError as error:
                    loaded.lost[image.fingerprint] = str(error)
            return loaded

        self._task = self._view_model.tasks.start("Opening the image", read, self._show)

    def show_only(self, file: LogFile, shown: ShownImage) -> None:
        """Show the project's one image, which has been opened elsewhere."""
        images = self._shown_for = self._session.interpretation.images
        self._show(_Loaded({file.fingerprint: file}, {images[0].id: shown}))

    def _show(self, loaded: _Loaded) -> None:
        self._view_model.images = loaded.images
        self.lost = loaded.lost
        self.outdated = loaded.outdated
        for file in loaded.files.values():
            self.take(file)
        self.loaded.emit()
        self._view_model.display_changed.emit()

    def _follow(self, change: Change) -> None:
        images = self._session.interpretation.images
        if Change.SETUP in change and images != self._shown_for:
            # Until then, an image in its old frame would put every pick on the wrong rock.
            self._view_model.images = {}
            self._view_model.display_changed.emit()
            self.load()


def _load(project: Project, path: Path, image: WellImage, loaded: _Loaded, progress: Progress) -> None:
    # Scanning again costs little once a file is in the cache, and an edit may have changed how it is parsed.
    if (file := find_log(path, project.record, image, progress)) is None:
        file = loaded.files.get(image.fingerprint)
    if file is None:
        known_paths = project.record.paths.get(image.fingerprint)
        name = Path(known_paths[0] if known_paths else image.name).name
        raise DiplineError(f"{name} has moved or changed.")
    loaded.files[image.fingerprint] = file
    if not image.framed:
        loaded.outdated[image.id] = ["geometry"]
        return
    log = open_image(image, file, project_files(path, project, progress), progress)
    loaded.images[image.id] = ShownImage(log, Renderer(log))
    if differing := differences(image, read_again(project, image, file)):
        loaded.outdated[image.id] = differing
