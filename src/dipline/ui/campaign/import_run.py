"""Importing logs into a campaign in the background, while holes that are ready can be reviewed."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from dipline.campaign.importing import CampaignImport, ImportQuestion, ImportReport, RunSettings
from dipline.formats.tables import Table
from dipline.formats.tables.sources import read_tables
from dipline.progress import Progress, stage
from dipline.ui.campaign.questions import Answers, ask_import_question, is_about_columns
from dipline.ui.column_dialog import ask_table_options
from dipline.ui.model_run import chosen_device
from dipline.ui.tasks import Task, Tasks
from dipline.wording import counted

_SORTING_SHARE = 0.1


class ImportRun(QObject):
    """Makes the projects, asks what they lack, and runs the model. Questions are asked only while `page` is seen."""

    reported = Signal(object)
    """An ImportReport."""
    finished = Signal(str)
    """A sentence on what was done."""

    def __init__(self, page: QWidget, folder: Path, tasks: Tasks) -> None:
        super().__init__(page)
        self.importing = CampaignImport(folder)
        self._page, self._tasks = page, tasks
        self._task: Task | None = None
        self._queued: list[Path] = []
        self._outcomes: Counter[str] = Counter()
        self._unanswered = 0

    @property
    def running(self) -> bool:
        """Also while a cancelled step winds down, since two must not work on the folder at once."""
        return self._task is not None and self._tasks.holds(self._task)

    def start(self, sources: Sequence[Path] = ()) -> None:
        """Import these logs, tables and folders, and whatever still waits. They queue behind an import that runs."""
        self._queued += sources
        if not self.running:
            self._outcomes.clear()
            self._make_projects([])

    def _start(self, title: str, job: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        self._task = self._tasks.start(title, job, done)

    def _make_projects(self, answered: Sequence[tuple[ImportQuestion, Answers]]) -> None:
        sources, self._queued = self._queued, []

        def make(progress: Progress) -> list[tuple[ImportQuestion, list[Table]]]:
            for question, answers in answered:
                for path, keywords in answers.items():
                    self.importing.answer(question, keywords, [path])
            if sources:
                self.importing.add(sources, progress=stage(progress, 0, _SORTING_SHARE), on_report=self._report)
            making = stage(progress, _SORTING_SHARE, 1)
            questions = self.importing.make_projects(ask_optional=True, progress=making, on_report=self._report)
            return [(each, read_tables(each.files[0]) if is_about_columns(each) else []) for each in questions]

        self._start("Importing", make, self._ask)

    def _ask(self, questions: Sequence[tuple[ImportQuestion, list[Table]]]) -> None:
        answered = []
        for question, tables in questions if self._page.isVisible() else ():
            if (answers := self._answers_to(question, tables)) is not None:
                answered.append((question, answers))
        self._unanswered = sum(len(question.files) for question, _ in questions)
        if answered or self._queued:
            self._make_projects(answered)
        else:
            settings = RunSettings(device=chosen_device())
            run = partial(self.importing.run_model, None, settings, on_report=self._report)
            self._start("Running the model", lambda progress: run(progress=progress), self._finish)

    def _answers_to(self, question: ImportQuestion, tables: list[Table]) -> Answers | None:
        if question.about == "logs" or not is_about_columns(question):
            return ask_import_question(self._page, question)
        keywords = ask_table_options(self._page, self._tasks, question.files[0], tables, question.about, {})
        return None if keywords is None else {question.files[0]: keywords}

    def _finish(self, _: None) -> None:
        if self._queued:
            self._make_projects([])
            return
        made, picked, failed = (self._outcomes[outcome] for outcome in ("made", "picked", "failed"))
        sentences = [f"Made {counted(made, 'project')}, and ran the model on {picked:,}."]
        if failed:
            sentences.append(f"{failed:,} failed: the list of holes says why.")
        if self._unanswered:
            sentences.append(f"An answer is still needed for {counted(self._unanswered, 'file')}.")
        self.finished.emit(" ".join(sentences))

    def _report(self, report: ImportReport) -> None:
        """Called on the import's thread."""
        self._outcomes[report.outcome] += 1
        self._tasks.on_ui_thread(lambda: self.reported.emit(report))
