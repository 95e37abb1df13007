"""Keeps the images on screen in step with the project's list of them."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from dipline.edits import Work
from dipline.errors import DiplineError
from dipline.formats.logs import LogFile
from dipline.image_log.render import Renderer
from dipline.progress import Progress
from dipline.project.images import find_log, project_image
from dipline.session.session import Change
from dipline.ui.bench import Bench
from dipline.ui.display import ShownImage
from dipline.ui.tasks import Task

_Loaded = tuple[dict[str, LogFile], dict[int, ShownImage], dict[str, str]]


class Library(QObject):
    loaded = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._bench = bench
        self.files: dict[str, LogFile] = {}
        self.lost: dict[str, str] = {}
        """Why a file cannot be shown, by its fingerprint."""
        self._shown_for: object = None
        self._task: Task | None = None
        bench.changed.connect(self._follow)

    def take(self, file: LogFile) -> None:
        """A file that has been scanned already, and that the project holds or is about to."""
        self.files[file.fingerprint] = file
        self._bench.session.document.note_path(file.fingerprint, file.path)

    def load(self) -> None:
        document = self._bench.session.document
        work, path, records, files = document.work, document.path, document.records, dict(self.files)
        self._shown_for = work.images
        if self._task is not None:
            self._task.cancel()

        def read(progress: Progress) -> _Loaded:
            images, lost = {}, {}
            for index, source in enumerate(work.images):
                key = source.fingerprint
                try:
                    if (file := files.get(key) or find_log(path, records, key, progress)) is None:
                        name = Path(next(iter(records.paths.get(key, [])), source.name)).name
                        raise DiplineError(f"{name} has moved or changed.")
                    files[key] = file
                    images[index] = _shown(work, index, file)
                except DiplineError as error:
                    lost[key] = str(error)
            return files, images, lost

        self._task = self._bench.tasks.start("Opening the image", read, self._show)

    def _show(self, loaded: _Loaded) -> None:
        files, self._bench.images, self.lost = loaded
        for file in files.values():
            self.take(file)
        self.loaded.emit()
        self._bench.display_changed.emit()

    def _follow(self, change: Change) -> None:
        if Change.SETUP in change and self._bench.session.work.images != self._shown_for:
            # Until then, an image under its old geometry would put every pick on the wrong rock.
            self._bench.images = {}
            self._bench.display_changed.emit()
            self.load()


def _shown(work: Work, index: int, file: LogFile) -> ShownImage:
    log = project_image(work, index, file)
    return ShownImage(log, Renderer(log))
