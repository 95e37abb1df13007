"""Importing logs, with their collar tables and surveys, into a campaign.

    importing = CampaignImport(folder)
    importing.add([logs_folder])
    while questions := importing.make_projects(ask_optional=True):
        for question in questions:
            importing.answer(question, ask_the_user(question))
    importing.run_model()

Each step leaves what it has done on disk, so after an interruption the last two go on where they stopped.
All but `answer` and `forget` are slow, and read logs in a child process. Their `progress` may raise Cancelled.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from dipline.campaign.import_record import only_import, read_import_record, route_to, updating
from dipline.campaign.importing.adding import checked_keywords, remember, remember_answer, sort_files
from dipline.campaign.importing.making import ProjectMaker
from dipline.campaign.importing.model_runs import RunSettings
from dipline.campaign.importing.reports import ImportQuestion, ImportReport, OnReport, no_reports
from dipline.campaign.importing.running import ModelRunner
from dipline.campaign.importing.worker import ImportWorker
from dipline.campaign.shared import SharedSettings
from dipline.campaign.shared_file import SHARED_FILE, read_shared, write_shared
from dipline.errors import DiplineError
from dipline.progress import Progress, no_progress

__all__ = ["CampaignImport", "ImportQuestion", "ImportReport", "RunSettings"]


class CampaignImport:
    """The import into one folder. Callbacks come on the caller's thread."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    @property
    def is_unfinished(self) -> bool:
        """Whether logs wait for their projects or for an answer, or projects for the model."""
        record = read_import_record(self.folder)
        has_waiting_logs = any(entry.state in ("waiting", "asked") for entry in record.logs.values())
        pending = (name for name, made in record.projects.items() if made.model_pending)
        return has_waiting_logs or any((self.folder / name).is_file() for name in pending)

    def add(
        self,
        sources: Iterable[Path],
        *,
        survey: Path | None = None,
        collars: Path | None = None,
        keywords: Mapping[str, Any] | None = None,
        steps: Sequence[str] = (),
        progress: Progress = no_progress,
        on_report: OnReport = no_reports,
    ) -> list[Path]:
        """Take in logs, tables and folders of them, and return the logs. The campaign's folder is made if need be.

        Tables are recognised among the files unless they are named. Logs that come without any use the earlier ones,
        and tables that come alone are for all the earlier logs.
        `keywords` are the fields of LogOptions, `down_is`, `max_dogleg_deg` and `coordinate_unit`. One that some of the
        logs lack goes to those alone, and any other overrules them all. `steps` are processing steps as text.
        """
        given = checked_keywords(keywords or {})
        sources = list(sources)
        read_shared(self.folder)  # a faulty one is refused before any work is done
        with closing(ImportWorker()) as worker:
            files = sort_files(sources, survey, collars, worker, progress, on_report)
        if not files.logs and not ((files.surveys or files.collars) and read_import_record(self.folder).logs):
            raise DiplineError(f"There is no log in {', '.join(map(str, sources))}. Folders inside are not searched.")
        try:
            self.folder.mkdir(exist_ok=True)
        except OSError as error:
            raise DiplineError(f"Cannot make the folder {self.folder}: {error.strerror or error}.") from error
        if not (self.folder / SHARED_FILE).exists():
            write_shared(self.folder, SharedSettings())
        with only_import(self.folder), updating(self.folder) as record:
            return remember(self.folder, record, files, given, steps)

    def make_projects(
        self,
        logs: Iterable[Path] | None = None,
        *,
        ask_optional: bool = False,
        progress: Progress = no_progress,
        on_report: OnReport = no_reports,
    ) -> list[ImportQuestion]:
        """Give each hole of these logs, or of all that are waiting, its project. Returns what the others must be told.

        With `ask_optional`, a log also waits until it has been asked for what its true dips need.
        A project can be opened as soon as it is reported. The model has not run on it yet.
        """
        entries = read_import_record(self.folder).logs
        if logs is None:
            routes = [route for route, entry in entries.items() if entry.state in ("waiting", "asked")]
        else:
            routes = [route for path in logs if (route := route_to(self.folder, path)) in entries]
        if not routes:
            return []
        with only_import(self.folder), closing(ImportWorker()) as worker:
            return ProjectMaker(self.folder, worker, ask_optional, on_report).run(routes, progress)

    def answer(
        self, question: ImportQuestion, keywords: Mapping[str, Any], files: Iterable[Path] | None = None
    ) -> None:
        """Keep an answer for all the question's files, or for these of them. Then call `make_projects` again.

        Logs take any keywords of `add`, and the path of a table as "survey" or "collars".
        The question's optional keywords that are left out are not asked for again.
        """
        with updating(self.folder) as record:
            for path in question.files if files is None else files:
                remember_answer(self.folder, record, question, path, keywords)

    def forget(self, files: Iterable[Path]) -> None:
        """Take logs or tables off the import, so that they no longer wait or count as failed. No file is deleted."""
        routes = {route_to(self.folder, path) for path in files}
        with updating(self.folder) as record:
            record.logs = {route: entry for route, entry in record.logs.items() if route not in routes}
            record.tables = {route: entry for route, entry in record.tables.items() if route not in routes}
            for entry in record.logs.values():
                entry.surveys = [route for route in entry.surveys if route not in routes]
                entry.collars = [route for route in entry.collars if route not in routes]

    def run_model(
        self,
        projects: Iterable[Path] | None = None,
        settings: RunSettings | None = None,
        *,
        at_once: int = 1,
        progress: Progress = no_progress,
        on_report: OnReport = no_reports,
    ) -> None:
        """Run the model where none has run, on these of the import's projects or on all that wait for it.

        A project is locked only for the moment of saving. One that a window has open is tried again after each other
        hole. If it is open at the end, it is reported as failed, and goes on waiting.
        `at_once` is the number of child processes.
        """
        made = read_import_record(self.folder).projects
        if projects is None:
            names = [name for name, each in made.items() if each.model_pending]
        else:
            names = [path.name for path in projects if path.name in made]
        if chosen := {name: made[name] for name in names if (self.folder / name).is_file()}:
            runner = ModelRunner(self.folder, chosen, settings or RunSettings(), on_report)
            with only_import(self.folder):
                runner.run(min(at_once, len(chosen)), progress)
