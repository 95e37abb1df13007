"""Reading the rest of a large log while the user works on its first part."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QWidget

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs import LogFile, ScanQuestion, scan_log
from dipline.formats.logs.arrays import listing
from dipline.formats.logs.scanning import part_sizes, scan_part
from dipline.image_log import LogOptions
from dipline.image_log.render import Renderer
from dipline.plotting.display import ShownImage
from dipline.progress import Progress
from dipline.project.images import log_path, open_image
from dipline.ui.dialogs.import_dialog import ImportDialog
from dipline.ui.dialogs.scan_question import ask_scan_question
from dipline.ui.image_loader import ImageLoader
from dipline.ui.tasks import Task
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import accepted
from dipline.ui.wording import for_open_log, for_window
from dipline.well import Edit, WellImage
from dipline.well.growing import Growth, channel_of

_LOOK_AGAIN_S = 0.05


@dataclass(frozen=True)
class _Read:
    """A file or a part of it, with the project's image in it, ready to be shown."""

    file: LogFile
    options: LogOptions
    shown: ShownImage

    @classmethod
    def of(cls, image: WellImage, file: LogFile, options: LogOptions) -> "_Read":
        log = open_image(Growth.of(image, file, options).after, file)
        return cls(file, options, ShownImage(log, Renderer(log)))


class LogReading(QObject):
    """Scans the whole file and, beside that, ever larger parts of it. The project follows each as it arrives.

    `notice` is that of the WellView, `parent`, and `run` runs one of its actions.
    """

    def __init__(
        self,
        parent: QWidget,
        view_model: WellViewModel,
        loader: ImageLoader,
        notice: Callable[..., None],
        run: Callable[[str], None],
    ) -> None:
        super().__init__(parent)
        self._widget, self._view_model, self._loader, self._run = parent, view_model, loader, run
        self._session = view_model.session
        # One bar says all of this and then the log's notes, so that the image does not jump under the mouse.
        self._tell = partial(notice, "notes")
        self._whole: Task | None = None
        self._part: Task | None = None
        self._options = self._image.options
        self._scanned: LogFile | None = None
        self._tell_again: Callable[[], None] = self._tell_of_reading
        self._has_failed = False
        self._waiting: dict[str, Callable[[], object]] = {}
        loader.needs_reading.connect(self.start)
        view_model.tasks.changed.connect(self._follow_cancelling)

    @property
    def _image(self) -> WellImage:
        return self._session.interpretation.images[0]

    def then(self, title: str, call: Callable[[], object]) -> None:
        """Call now or, if the log is still being read, once it has been. Asking again takes the request back."""
        if self._image.part is None or self._has_failed:
            call()
            return
        if self._waiting.pop(title, None) is None:
            self._waiting[title] = call
        self.start()

    def start(self, options: LogOptions | None = None) -> None:
        """Read the file, unless that is under way. `options` answer what the rest of it has left open."""
        if self._whole is None:
            self._stop()
            self._has_failed = False
            self._options = options or self._options
            self._read_whole(self._options)
            self._read_next_part()
        self._tell_of_reading()

    def use_copy(self, file: LogFile) -> None:
        """Go on with this whole file, which stands in for the project's own."""
        self._stop()
        image = self._image
        self._whole = self._view_model.tasks.start(
            "Opening the image", lambda _: _Read.of(image, file, image.options), self._take, self._fail
        )

    def _read_whole(self, options: LogOptions) -> None:
        document, image = self._session.document, self._image
        project_path, record = document.path, document.record

        def read(progress: Progress) -> _Read:
            if (path := log_path(project_path, record, image)) is None:
                raise DiplineError("The log has moved or changed.")
            self._scanned = scan_log(path, progress, options, in_child=True)
            return _Read.of(image, self._scanned, options)

        self._whole = self._view_model.tasks.start("Reading the rest of the log", read, self._take, self._fail)

    def _read_next_part(self) -> None:
        """Show the part that the project is on, if it is not on screen yet, or else read the next."""
        document, image = self._session.document, self._image
        assert image.part is not None
        project_path, record = document.path, document.record
        is_shown = bool(self._view_model.images)
        at_hand = None if is_shown else self._loader.files.get(image.fingerprint)
        least_bytes = image.part.size_bytes + 1 if is_shown else image.part.size_bytes

        def read(progress: Progress) -> _Read | None:
            if at_hand is not None:
                return _Read.of(image, at_hand, image.options)
            path = log_path(project_path, record, image)
            sizes = [size for size in part_sizes(path, image.options) if size >= least_bytes] if path else []
            if path is None or not sizes:
                return None
            return _Read.of(image, scan_part(path, progress, image.options, sizes[0], in_child=True), image.options)

        # A fault in a part is also in the whole file, whose scan reports it.
        self._part = self._view_model.tasks.start("", read, self._take, lambda _: None)

    def _take(self, read: _Read | None) -> None:
        if read is None or self._image.part is None:
            return
        if self._edit_may_be_under_way():
            later = self._view_model.tasks.start("", lambda _: time.sleep(_LOOK_AGAIN_S), lambda _: self._take(read))
            if read.file.first_bytes is None:
                self._whole = later
            else:
                self._part = later
            return
        self._grow(read)
        if read.file.first_bytes is None:
            self._finish(read)
        elif self._whole is not None:
            self._read_next_part()
            self._tell_of_reading()
        else:
            self._tell_again()

    def _edit_may_be_under_way(self) -> bool:
        """A dialog, a drag or a search for a clicked plane may hold an edit that is counted in the present rows."""
        has_other_task = any(task not in (self._whole, self._part) for task in self._view_model.tasks.running)
        is_dragging = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        return has_other_task or is_dragging or QApplication.activeModalWidget() is not None

    def _grow(self, read: _Read) -> None:
        session, viewport = self._session, self._view_model.viewport
        growth = Growth.of(self._image, read.file, read.options)
        session.document.grow(growth)
        centre_m = growth.depth_m(viewport.centre_m)
        viewport.geometry = growth.after.frame
        if abs(centre_m - viewport.centre_m) > viewport.m_per_px:
            viewport.jump_to(centre_m - viewport.length_m / 2)
        session.placed.follow_edit(session.document.project, Edit("", after={"images": (growth.after,)}))
        self._loader.show_only(read.file, read.shown)
        session.record_changed()
        viewport.changed.emit()

    def _finish(self, read: _Read) -> None:
        self._stop()
        waiting, self._waiting = self._waiting, {}
        sentences = [f"{read.file.path.name} has been read: {self._depths_text()}."]
        if others := [each.name for each in read.file.images if each.name != self._image.name and not each.doubtful]:
            sentences.append(f"It also holds {listing(others)}: see File ▸ Add another image of this file.")
        self._tell(" ".join([*sentences, for_open_log(" ".join(read.shown.log.notes))]).strip())
        for call in waiting.values():
            self._view_model.tasks.on_ui_thread(call)

    def _stop(self) -> None:
        tasks, self._whole, self._part = (self._whole, self._part), None, None
        for task in tasks:
            if task is not None:
                task.cancel()

    def _follow_cancelling(self) -> None:
        if self._whole is not None and self._whole.cancelled:
            self._stop()
            self._waiting.clear()
            self._tell_of_end("Reading was stopped.", {"Read the rest": lambda: self.start()})

    def _fail(self, error: DiplineError) -> None:
        self._whole, self._has_failed = None, True
        self._waiting.clear()
        if isinstance(error, MissingInformationError):
            self._tell_of_end(for_window(error.problem), {"Answer…": partial(self._answer, error)})
        else:
            buttons = {"Try again": lambda: self.start(), "Locate the log…": lambda: self._run("locate")}
            self._tell_of_end(for_window(str(error)), buttons)

    def _answer(self, question: MissingInformationError) -> None:
        image, options = self._image, None
        if isinstance(question, ScanQuestion):
            options = ask_scan_question(self._widget, question, self._options)
        elif (file := self._scanned) is not None:
            dialog = ImportDialog(self._widget, file, [channel_of(image, file)], self._options, "Apply")
            options = dialog.options if accepted(dialog) else None
        if options is not None:
            self.start(options)

    def _tell_of_reading(self) -> None:
        text = f"You can pick from {self._depths_text()} while the rest of the log is read."
        if self._waiting:
            text += f" Then comes: {'; '.join(self._waiting)}."
        self._tell(text, Stop=self._cancel)

    def _cancel(self) -> None:
        if self._whole is not None:
            self._whole.cancel()
            self._view_model.tasks.changed.emit()

    def _tell_of_end(self, reason: str, buttons: dict[str, Callable[[], None]]) -> None:
        def tell() -> None:
            self._tell(f"{reason} The project has only {self._depths_text()}. Your picks there are saved.", **buttons)

        self._tell_again = tell
        tell()

    def _depths_text(self) -> str:
        return self._view_model.span_text(self._image.frame.top_m, self._image.frame.bottom_m)
