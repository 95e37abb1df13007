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
_Asked = tuple[ImportQuestion, list[Table]]
"""A question, with its file's tables if it is about their columns."""


class ImportRun(QObject):
    """Makes the projects, asks what they lack, and runs the model.

    Questions wait until `page` is seen, and a hole's run until the hole is closed. Call `go_on` when either may be so.
    `open_path` gives the project that is on screen, if one is.
    """

    reported = Signal(object)
    """An ImportReport."""
    questions_put_off = Signal()
    finished = Signal(str)
    """A sentence on what was done."""

    def __init__(self, page: QWidget, folder: Path, tasks: Tasks, open_path: Callable[[], Path | None]) -> None:
        super().__init__(page)
        self.importing = CampaignImport(folder)
        self._page, self._tasks, self._open_path = page, tasks, open_path
        self._task: Task | None = None
        self._queued: list[Path] = []
        self._outcomes: Counter[str] = Counter()
        self._unanswered = 0
        self._put_off: Sequence[_Asked] = ()
        self._answered: list[tuple[ImportQuestion, Answers]] = []
        self._asking = False
        self._held_open: set[Path] = set()

    @property
    def running(self) -> bool:
        """Also while a cancelled step winds down, since two must not work on the folder at once."""
        return self._task is not None and self._tasks.holds(self._task)

    @property
    def busy(self) -> bool:
        """Whether it is running, or has a question on screen."""
        return self.running or self._asking

    @property
    def has_questions(self) -> bool:
        """Whether questions came up while the page was out of sight."""
        return bool(self._put_off)

    def go_on(self) -> None:
        """Ask what was put off, and run the model on the holes that were open when their turn came."""
        if self._asking:
            return
        if self._put_off and self._page.isVisible():
            self._ask_or_put_off(self._put_off)
        if not self.running and self._has_more:
            self.start()

    @property
    def _has_more(self) -> bool:
        return bool(self._queued or self._answered or self._held_open - {self._open_path()})

    def start(self, sources: Sequence[Path] = ()) -> None:
        """Import these logs, tables and folders, and whatever still waits. They queue behind an import that runs."""
        self._queued += sources
        if not self.running:
            self._outcomes.clear()
            self._make_projects()

    def _start(self, title: str, job: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        self._task = self._tasks.start(title, job, done)

    def _make_projects(self) -> None:
        sources, self._queued = self._queued, []
        answered, self._answered = self._answered, []
        self._put_off = ()  # they come up again
        self._held_open.clear()

        def make(progress: Progress) -> list[_Asked]:
            for question, answers in answered:
                for path, keywords in answers.items():
                    self.importing.answer(question, keywords, [path])
            if sources:
                self.importing.add(sources, progress=stage(progress, 0, _SORTING_SHARE), on_report=self._report)
            making = stage(progress, _SORTING_SHARE, 1)
            questions = self.importing.make_projects(ask_optional=True, progress=making, on_report=self._report)
            return [(each, read_tables(each.files[0]) if is_about_columns(each) else []) for each in questions]

        self._start("Importing", make, self._ask)

    def _ask(self, questions: Sequence[_Asked]) -> None:
        self._unanswered = sum(len(question.files) for question, _ in questions)
        self._ask_or_put_off(questions)
        if self._answered or self._queued:
            self._make_projects()
        else:
            settings = RunSettings(device=chosen_device())
            run = partial(self.importing.run_model, None, settings, on_report=self._report)
            self._start("Running the model", lambda progress: run(progress=progress), self._finish)

    def _ask_or_put_off(self, questions: Sequence[_Asked]) -> None:
        if questions and not self._page.isVisible():
            self._put_off = questions
            self.questions_put_off.emit()
            return
        self._put_off, self._asking = (), True
        try:
            for question, tables in questions:
                self._ask_for_each_file(question, tables)
        finally:
            self._asking = False

    def _ask_for_each_file(self, question: ImportQuestion, tables: list[Table]) -> None:
        """Files that are unticked come at once, since the user has their answer in mind and would give it to any."""
        left: ImportQuestion | None = question
        while left is not None and (answers := self._answers_to(left, tables)) is not None:
            self._answered.append((left, answers))
            left = left.without(answers)

    def _answers_to(self, question: ImportQuestion, tables: list[Table]) -> Answers | None:
        if question.about == "logs" or not is_about_columns(question):
            return ask_import_question(self._page, question)
        keywords = ask_table_options(self._page, self._tasks, question.files[0], tables, question.about, {})
        return None if keywords is None else {question.files[0]: keywords}

    def _finish(self, _: None) -> None:
        if self._asking:  # `go_on` takes over when the user has answered
            return
        if self._has_more:
            self._make_projects()
            return
        made, picked, failed = (self._outcomes[outcome] for outcome in ("made", "picked", "failed"))
        sentences = [f"Made {counted(made, 'project')}, and ran the model on {picked:,}."]
        if failed:
            sentences.append(f"{failed:,} failed: the list of holes says why.")
        if self._held_open:
            sentences.append("The open hole gets its proposals when you leave it.")
        if self._unanswered:
            sentences.append(f"An answer is still needed for {counted(self._unanswered, 'file')}.")
        self.finished.emit(" ".join(sentences))

    def _report(self, report: ImportReport) -> None:
        """Called on the import's thread."""
        self._tasks.on_ui_thread(lambda: self._take_report(report))

    def _take_report(self, report: ImportReport) -> None:
        if report.outcome == "failed" and report.project is not None and report.project == self._open_path():
            self._held_open.add(report.project)
        else:
            self._outcomes[report.outcome] += 1
            self.reported.emit(report)
