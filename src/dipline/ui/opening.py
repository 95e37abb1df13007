"""Opening a log or a project in the window."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt

from dipline import resources
from dipline.errors import DiplineError
from dipline.files import is_project, user_folder
from dipline.formats.logs import LogFile, load_image, scan_log
from dipline.formats.logs.questions import ScanQuestion
from dipline.formats.tables import TABLE_SUFFIXES
from dipline.image_log import LogOptions
from dipline.progress import Progress
from dipline.project import Project, places
from dipline.project.codec import to_text
from dipline.project.store import DamagedProjectError, ReadOnlyProjectError
from dipline.session import opening
from dipline.session.document import Document
from dipline.session.session import Session
from dipline.ui.commands import agreeing, files
from dipline.ui.desk import Desk
from dipline.ui.dialogs.import_dialog import ImportDialog
from dipline.ui.dialogs.scan_question import ask_scan_question
from dipline.ui.settings import note_recent
from dipline.ui.tasks import Task
from dipline.ui.widgets import accepted, ask, warn

if TYPE_CHECKING:
    from dipline.ui.window import MainWindow


@dataclass(frozen=True)
class Request:
    """With `confirm`, a new log shows its geometry first even if nothing is missing."""

    path: Path
    options: LogOptions = field(default_factory=LogOptions)
    confirm: bool = True
    reference: Path | None = None
    reference_keywords: Mapping[str, Any] = field(default_factory=dict)


class Opener:
    """The project on screen stays there until the next one is ready, so a file that will not open costs nothing."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._task: Task | None = None

    def open(self, request: Request) -> None:
        if self._task is not None:
            self._task.cancel()
        if is_project(request.path):
            self._open_project(request.path, request, None)
            return

        def look_for_project(progress: Progress) -> tuple[LogFile, Path | DamagedProjectError | None]:
            file = scan_log(request.path, progress, request.options)
            try:
                return file, places.find_project(file.path, file.fingerprint)
            except DamagedProjectError as error:
                return file, error

        def no_log(error: DiplineError) -> None:
            desk = self._window.desk
            if isinstance(error, ScanQuestion) and error.answers:
                if (options := ask_scan_question(self._window, error, request.options)) is not None:
                    self.open(replace(request, options=options))
            elif desk is None or request.path.suffix.lower() not in TABLE_SUFFIXES:
                warn(self._window, str(error))
            elif ask(self._window, str(error), "Import it as reference picks"):
                files.import_reference(desk, request.path)

        title = f"Reading {request.path.name}"
        self._task = self._window.tasks.start(
            title, look_for_project, lambda found: self._with_log(request, *found), no_log
        )

    def _with_log(self, request: Request, file: LogFile, project: Path | DamagedProjectError | None) -> None:
        if isinstance(project, Path):
            self._open_project(project, request, file)
            return
        if project is not None and not ask(self._window, str(project), "Start a new project beside it"):
            return
        options = request.options
        if request.confirm or not _opens(file, options):
            dialog = ImportDialog(self._window, file, file.images, options, may_rescan=True)
            if not accepted(dialog):
                return
            file, options = dialog.file, dialog.options
        beside_log = not file.path.resolve().is_relative_to(resources.FOLDER)
        plain_request = replace(request, options=LogOptions())
        self._task = self._window.tasks.start(
            "Starting the project",
            lambda _: Session(opening.start_project(file, options, beside_log)),
            lambda session: self.show(session, plain_request, file, new=True),
            dropped=lambda session: session.document.close(),
        )

    def _open_project(self, path: Path, request: Request, file: LogFile | None) -> None:
        if (desk := self._window.desk) is not None and desk.session.document.path == path.resolve():
            if file is not None:
                desk.library.take(file)
                desk.library.load()
            desk.bench.said.emit(f"{path.name} is open already.")
            return

        def failed(error: DiplineError) -> None:
            if not isinstance(error, ReadOnlyProjectError):
                warn(self._window, str(error))
            elif ask(self._window, f"{error}\n\nWork on a copy in {user_folder('projects')}?", "Work on a copy"):
                self._task = self._window.tasks.start(
                    "Copying the project",
                    lambda _: opening.copy_to_documents(path),
                    lambda copy: self._open_project(copy, request, file),
                )

        self._task = self._window.tasks.start(
            f"Opening {path.name}",
            lambda _: Session(Document(Project(path))),
            lambda session: self.show(session, request, file),
            failed,
            dropped=lambda session: session.document.close(),
        )

    def show(self, session: Session, request: Request, file: LogFile | None, new: bool = False) -> None:
        window, document = self._window, session.document
        if not window.close_project():
            document.close()
            return
        desk = Desk(session, window.tasks, window.run_action)
        if session.proposals.runs and not len(document.records.seen_rows):
            agreeing.offer_blind(desk, cancel=None)
        session.note_seen()
        if file is not None:
            desk.library.take(file)
        window.show_desk(desk)
        note_recent(document.path)
        if new:
            desk.bench.said.emit(f"Your work is saved as you go, in {document.path}. Ctrl+R runs the model.")
            _tell_of_namesake(desk, request.path)
        desk.library.load()
        if request.options != LogOptions() and file is not None:
            _apply_options(desk, request.options)
        elif request.options != LogOptions():
            desk.library.loaded.connect(
                lambda: _apply_options(desk, request.options), Qt.ConnectionType.SingleShotConnection
            )
        if request.reference is not None:
            files.import_reference(desk, request.reference, **request.reference_keywords)


def _opens(file: LogFile, options: LogOptions) -> bool:
    try:
        load_image(file.image(options.image), options)
    except DiplineError:
        return False
    return True


def _tell_of_namesake(desk: Desk, log: Path) -> None:
    """Someone whose log was exported again would otherwise think that their picks are gone."""
    usual = places.places_beside(log, "")[0]
    if usual.exists() and usual.resolve() != desk.session.document.path:
        text = f"{usual.name} belongs to another file, or an earlier version of this one, so it was left as it is."
        desk.notice("namesake", f"{text} To see its picks, open it and locate this log.")


def _apply_options(desk: Desk, given: LogOptions) -> None:
    """Options from the command line or a script, for a project that exists: a correction, or another of its images."""
    session, bench = desk.session, desk.bench
    sources = session.work.images
    wanted = (given.image or sources[0].name).casefold()
    index = next((index for index, source in enumerate(sources) if source.name.casefold() == wanted), None)
    said = {each.name: value for each in fields(given) if (value := getattr(given, each.name)) is not None}
    said.pop("image", None)
    if index != 0:
        _correct(desk, 0, {name: said.pop(name) for name in opening.SHARED_OPTIONS if name in said})
    if index is not None:
        _correct(desk, index, said)
    elif (file := desk.library.files.get(sources[0].fingerprint)) is not None:
        files.show_added_image(desk, file, given)
    if given.image:
        bench.change_display(images=bench.display.images | {"picks": len(sources) if index is None else index})


def _correct(desk: Desk, index: int, said: dict[str, Any]) -> None:
    source = desk.session.work.images[index]
    options, file = source.options.corrected(**said), desk.library.files.get(source.fingerprint)
    if file is not None and to_text(options) != to_text(source.options):
        desk.session.do(opening.correcting_image(desk.session.work, index, file, options))
        desk.notice("corrected", "The geometry was corrected as given, and the dips with it. Ctrl+Z undoes that.")
