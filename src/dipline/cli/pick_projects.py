"""`dipline pick --projects`: a campaign, with one project for each well."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from dipline.campaign.importing import CampaignImport, ImportQuestion, ImportReport, RunSettings
from dipline.campaign.importing.adding import TABLE_KEYWORDS
from dipline.campaign.shared_file import read_shared
from dipline.cli.options import progress_line, tell
from dipline.cli.pick_many import Outcome, logs_at_once, sum_up
from dipline.cli.step_options import parsed_steps
from dipline.image_log.option_table import LOG_OPTIONS
from dipline.picker import load_model
from dipline.wording import first_few


def pick_projects(arguments: argparse.Namespace) -> None:
    """Import the logs and run the model, as far as that is still to do. Raises at the end if any file failed."""
    parsed_steps(arguments.process)  # a misspelt step, or a bad model, is refused before any log is read
    at_once = 2
    if not arguments.breakouts:
        model = load_model(arguments.model or read_shared(arguments.output).model, arguments.device)
        tell(model.notes)
        at_once = logs_at_once(model)
    keywords = {name: getattr(arguments, name) for name in (*LOG_OPTIONS, *TABLE_KEYWORDS) if name != "survey"}
    importing, tally = CampaignImport(arguments.output), _Tally()
    with progress_line("Sorting the files") as progress:
        logs = importing.add(
            arguments.logs,
            survey=arguments.survey,
            collars=arguments.collars,
            keywords=keywords,
            steps=arguments.process,
            progress=progress,
            on_report=tally.reports.append,
        )
    with progress_line("Reading the logs") as progress:
        questions = importing.make_projects(logs, progress=progress, on_report=tally.reports.append)
    tally.begin(logs, questions)
    settings = RunSettings(
        arguments.model, arguments.device, arguments.threshold, arguments.from_m, arguments.to_m, arguments.breakouts
    )
    importing.run_model(list(tally.waiting), settings, at_once=at_once, on_report=tally.finish)
    tally.end()


class _Tally:
    """Prints each log's outcome once, with all that was said of it. `waiting` are the projects for the model."""

    def __init__(self) -> None:
        self.reports: list[ImportReport] = []
        self.waiting: dict[Path, ImportReport] = {}
        self._outcomes: dict[Path, Outcome] = {}
        self._logs: dict[Path, None] = {}
        self._failed_tables: list[Path] = []

    def begin(self, logs: Sequence[Path], questions: Sequence[ImportQuestion]) -> None:
        """Tell what became of the files before the model runs."""
        passed_over = {path for report in self.reports if report.outcome == "passed over" for path in report.files}
        self._logs = dict.fromkeys(path for path in logs if path not in passed_over)
        for report in self.reports:
            if report.project is not None:
                self.waiting[report.project] = report
            elif report.files[0] in self._logs:
                self._tell(report.files, "failed", report.notes)
            else:
                self._tell_of_other_file(report)
        reported = {path for report in self.reports for path in report.files}
        for question in questions:
            files = first_few([path.name for path in question.files])
            tell([f"To be answered for {files}:", f"  {question.error}"])
        if unanswered := [path for path in self._logs if path not in reported]:
            self._tell(unanswered, "failed", ["No project is made until that is answered. Answers are kept."])

    def finish(self, report: ImportReport) -> None:
        assert report.project is not None
        earlier = self.waiting.pop(report.project)
        outcomes: dict[str, Outcome] = {"picked": "picked", "failed": "failed"}
        outcome = outcomes.get(report.outcome, "already done")
        ending = {"picked": [f"Written to {_shown(report.project)}."], "failed": []}
        up_to_date = [] if earlier.notes or report.notes else [f"{_shown(report.project)} is up to date."]
        self._tell(earlier.files, outcome, [*earlier.notes, *report.notes, *ending.get(outcome, up_to_date)])

    def end(self) -> None:
        """Sum up. A project that no import made has not been given to the model."""
        for report in list(self.waiting.values()):
            self.finish(ImportReport(report.name, "already done", report.files, project=report.project))
        outcomes = {_shown(path): self._outcomes.get(path, "failed") for path in self._logs}
        sum_up(outcomes, [_shown(path) for path in self._failed_tables])

    def _tell_of_other_file(self, report: ImportReport) -> None:
        (path,) = report.files
        if report.outcome == "failed":
            self._failed_tables.append(path)
        verb = {"failed": "Could not use", "read": "Read the table"}.get(report.outcome, "Passed over")
        tell([f"{verb} {_shown(path)}.", *(f"  {note}" for note in report.notes)])

    def _tell(self, files: Sequence[Path], outcome: Outcome, notes: Sequence[str]) -> None:
        for path in files:
            if path in self._logs and self._outcomes.get(path) != "failed":
                self._outcomes[path] = outcome
        names = ", ".join(str(_shown(path)) for path in files)
        lines = [line for note in notes for line in note.splitlines()]
        tell([f"[{len(self._outcomes)}/{len(self._logs)}] {names}", *(f"  {line}" for line in lines)])


def _shown(path: Path) -> Path:
    """From the working folder, if it lies inside that."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
