"""Opening a log or a project in the window."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt

from dipline import resources
from dipline.errors import DiplineError
from dipline.files import is_project, user_folder
from dipline.formats.logs import LogFile, fingerprint, load_image, scan_log
from dipline.formats.logs.questions import ScanQuestion
from dipline.formats.logs.scanning import scan_start
from dipline.formats.tables import TABLE_SUFFIXES
from dipline.image_log import LogOptions
from dipline.progress import Progress
from dipline.project import ProjectFile, project_paths
from dipline.project.connection import DamagedProjectError, ReadOnlyProjectError
from dipline.project.store import ProjectSummary
from dipline.session import blind, opening
from dipline.session.document import Document
from dipline.session.session import Session
from dipline.ui.commands import images, reference
from dipline.ui.dialogs.import_dialog import ImportDialog
from dipline.ui.dialogs.project_choice import ProjectChoiceDialog
from dipline.ui.dialogs.scan_question import ask_scan_question
from dipline.ui.host import WellHost
from dipline.ui.settings import note_recent
from dipline.ui.tasks import Task
from dipline.ui.well_view import WellView
from dipline.ui.widgets import accepted, ask, warn


@dataclass(frozen=True)
class OpenRequest:
    """A log or project to open. With `confirm`, a new log shows its geometry first even if nothing is missing.

    `pick_id` is a pick of the project to select and show.
    """

    path: Path
    options: LogOptions = field(default_factory=LogOptions)
    confirm: bool = True
    reference: Path | None = None
    reference_keywords: Mapping[str, Any] = field(default_factory=dict)
    pick_id: int | None = None


class ProjectOpener:
    """Opens files in the background. The project on screen stays there until the next one is ready."""

    def __init__(self, host: WellHost) -> None:
        self._host = host
        self._window = host.window()
        self._task: Task | None = None

    def open(self, request: OpenRequest) -> None:
        if self._task is not None:
            self._task.cancel()
        if is_project(request.path):
            self._open_project(request.path, request, None)
            return

        def look_for_projects(_: Progress) -> tuple[str, list[ProjectSummary] | DamagedProjectError]:
            key = fingerprint(request.path)
            try:
                return key, project_paths.find_projects(request.path, key, request.options.well)
            except DamagedProjectError as error:
                return key, error

        title = f"Opening {request.path.name}"
        self._task = self._host.tasks.start(title, look_for_projects, lambda found: self._choose(request, *found))

    def _choose(self, request: OpenRequest, key: str, projects: list[ProjectSummary] | DamagedProjectError) -> None:
        """Open the log's project, ask which if it has several, or go on to make one."""
        if isinstance(projects, DamagedProjectError):
            if ask(self._window, str(projects), "Start a new project beside it"):
                self._scan(request)
        elif not projects:
            self._scan(request)
        elif len(projects) == 1:
            self._open_project(projects[0].path, request, key)
        elif (path := ProjectChoiceDialog(self._window, request.path, projects).run()) is not None:
            self._open_project(path, request, key)

    def _scan(self, request: OpenRequest, whole: bool = False) -> None:
        """Read the log or, unless it is wanted `whole`, as much of it as it takes to start work."""
        scan = scan_log if whole else scan_start

        def no_log(error: DiplineError) -> None:
            well_view = self._host.well_view
            if isinstance(error, ScanQuestion) and error.answers:
                if (options := ask_scan_question(self._window, error, request.options)) is not None:
                    self._scan(replace(request, options=options))
            elif well_view is None or request.path.suffix.lower() not in TABLE_SUFFIXES:
                warn(self._window, str(error))
            elif ask(self._window, str(error), "Import it as reference picks"):
                reference.import_reference(well_view, request.path)

        self._task = self._host.tasks.start(
            f"Reading {request.path.name}",
            lambda progress: scan(request.path, progress, request.options),
            lambda file: self._start_project(request, file),
            no_log,
        )

    def _start_project(self, request: OpenRequest, file: LogFile) -> None:
        options = request.options
        if request.confirm or not _is_complete(file, options):
            dialog = ImportDialog(self._window, file, file.images, options, may_rescan=True)
            if not accepted(dialog):
                if dialog.wants_whole_file:
                    self._scan(replace(request, options=dialog.options, confirm=True), whole=True)
                return
            file, options = dialog.file, dialog.options
        beside_log = not file.path.resolve().is_relative_to(resources.FOLDER)
        plain_request = replace(request, options=LogOptions())
        self._task = self._host.tasks.start(
            "Starting the project",
            lambda _: Session(opening.start_project(file, options, beside_log)),
            lambda session: self.show(session, plain_request, file.fingerprint, new=True, file=file),
            dropped=lambda session: session.document.close(),
        )

    def _open_project(self, path: Path, request: OpenRequest, log_fingerprint: str | None) -> None:
        """`log_fingerprint` is that of the request's path, if that is a log."""
        well_view = self._host.well_view
        if well_view is not None and well_view.view_model.project_path == path.resolve():
            if log_fingerprint is not None:
                well_view.session.document.note_path(log_fingerprint, request.path)
                well_view.loader.load()
            well_view.view_model.say(f"{path.name} is open already.")
            return

        def failed(error: DiplineError) -> None:
            if not isinstance(error, ReadOnlyProjectError):
                warn(self._window, str(error))
            elif ask(self._window, f"{error}\n\nWork on a copy in {user_folder('projects')}?", "Work on a copy"):
                self._task = self._host.tasks.start(
                    "Copying the project",
                    lambda _: opening.copy_to_documents(path),
                    lambda copy: self._open_project(copy, request, log_fingerprint),
                )

        self._task = self._host.tasks.start(
            f"Opening {path.name}",
            lambda progress: Session(Document(ProjectFile(path, progress))),
            lambda session: self.show(session, request, log_fingerprint),
            failed,
            dropped=lambda session: session.document.close(),
        )

    def show(
        self,
        session: Session,
        request: OpenRequest,
        log_fingerprint: str | None,
        new: bool = False,
        file: LogFile | None = None,
    ) -> None:
        """Put a project on screen. `file` is its log, if that has just been scanned."""
        host, document = self._host, session.document
        if not host.close_project():
            document.close()
            return
        if session.proposals.runs and not document.record.seen:
            blind.withhold(session, True)
        well_view = WellView(session, host.tasks, host.run_action)
        well_view.blind_offer.before_withheld_proposals()
        session.note_seen()
        if log_fingerprint is not None:
            document.note_path(log_fingerprint, request.path)
        host.show_well(well_view)
        note_recent(document.path)
        if new:
            well_view.view_model.say(f"Your work is saved as you go, in {document.path}. Ctrl+R runs the model.")
            _tell_of_namesake(well_view, request.path)
        if file is not None:
            well_view.loader.take(file)
        well_view.loader.load()
        if (backup := document.autosave.file.backup) is not None:
            well_view.notice(
                "migrated", f"This project is now in a newer format. The old file is kept as {backup.name}."
            )
        if request.options != LogOptions():
            well_view.loader.loaded.connect(
                lambda: well_view.reading.then("Apply the options", lambda: _apply_options(well_view, request.options)),
                Qt.ConnectionType.SingleShotConnection,
            )
        if request.pick_id is not None:
            # Once the images are in, since they choose the first view.
            show_pick = partial(_show_pick, well_view, request.pick_id)
            well_view.loader.loaded.connect(show_pick, Qt.ConnectionType.SingleShotConnection)
        if request.reference is not None:
            read = partial(reference.import_reference, well_view, request.reference, **request.reference_keywords)
            well_view.reading.then(f"Import {request.reference.name}", read)


def _is_complete(file: LogFile, options: LogOptions) -> bool:
    """Whether the image opens with these options, with nothing left to ask."""
    try:
        load_image(file.image(options.image), options)
    except DiplineError:
        return False
    return True


def _show_pick(well_view: WellView, pick_id: int) -> None:
    session = well_view.session
    session.select([pick_id])
    if len(session.selected):
        well_view.view_model.viewport.centre_on(float(session.selection.depth_m[0]))


def _tell_of_namesake(well_view: WellView, log: Path) -> None:
    """Say if a project of this name belongs to another file, so that nobody thinks their picks are gone."""
    usual = project_paths.places_beside(log, "")[0]
    if usual.exists() and usual.resolve() != well_view.view_model.project_path:
        text = f"{usual.name} belongs to another file, or an earlier version of this one, so it was left as it is."
        well_view.notice("namesake", f"{text} To see its picks, open it and locate this log.")


def _apply_options(well_view: WellView, given: LogOptions) -> None:
    try:
        images.apply_options(well_view, given)
    except DiplineError as error:
        warn(well_view, str(error))
