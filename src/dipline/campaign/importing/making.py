"""From the waiting logs to their projects, or to the questions that they have."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from pathlib import Path

from dipline.campaign.folder import natural_order
from dipline.campaign.import_record import LogState, file_at, read_import_record, updating
from dipline.campaign.importing.hole_rows import ImportTables, Unanswered
from dipline.campaign.importing.logs import LogFacts, ReadyLog, build_projects, check_log, examine_log
from dipline.campaign.importing.options import HoleLog, options_of, settle_offered
from dipline.campaign.importing.placing import PlacedHole, ProjectPlaces
from dipline.campaign.importing.reports import ImportOutcome, ImportQuestion, ImportReport, OnReport
from dipline.campaign.importing.tables import COLUMN_ROLES
from dipline.campaign.importing.worker import ImportWorker
from dipline.campaign.shared_file import read_shared
from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs.frames import NO_IMAGE
from dipline.formats.logs.questions import ImageQuestion, ScanQuestion
from dipline.formats.tables.hole_names import name_key
from dipline.formats.tables.sources import TABLE_SUFFIXES
from dipline.option_names import option
from dipline.progress import Progress, stage

_READING_SHARE = 0.8
_PAPERWORK_SUFFIXES = set(TABLE_SUFFIXES) - {".las"}


class ProjectMaker:
    """One pass over some logs of the record. It works on a copy, and saves the entries that it has dealt with."""

    def __init__(self, folder: Path, worker: ImportWorker, ask_optional: bool, on_report: OnReport) -> None:
        self._folder, self._worker, self._ask_optional, self._on_report = folder, worker, ask_optional, on_report
        self._shared = read_shared(folder)
        self._record = read_import_record(folder)
        self._questions: dict[Hashable, ImportQuestion] = {}
        self._read: list[str] = []
        self._stopped: set[str] = set()
        self._tables = ImportTables(folder, self._record, list(self._record.logs.values()))

    def run(self, routes: Sequence[str], progress: Progress) -> list[ImportQuestion]:
        """Make the projects of these logs, and return the questions of those that must wait."""
        logs = self._named_logs(routes, stage(progress, 0, _READING_SHARE))
        logs += self._named_logs(self._logs_made_with(logs), stage(progress, _READING_SHARE, _READING_SHARE))
        holes: dict[str, list[HoleLog]] = defaultdict(list)
        # The model runs on a hole's first image, and travel time shows it the least.
        for log in sorted(logs, key=lambda log: (log.facts.is_travel_time, natural_order(log.path.name), log.route)):
            holes[self._tables.hole_key(log.hole, log.entry)].append(log)
        known_holes = [made.well for made in self._record.projects.values()]
        self._tables.place_unnamed_surveys(
            {log.path: each[0].hole for each in holes.values() for log in each}, known_holes
        )
        self._report_tables([route for route in routes if route in self._record.logs])
        self._find_rows(list(holes.values()))
        settle_offered([self._record.logs[route] for route in self._read if route in self._record.logs], logs)
        self._save(self._read)
        places = ProjectPlaces(self._folder, {log.route for log in logs} - self._stopped)
        making = stage(progress, _READING_SHARE, 1)
        for done, hole_logs in enumerate(holes.values()):
            self._make_hole(hole_logs, places, stage(making, done / len(holes), (done + 1) / len(holes)))
            if stopped := self._stopped.intersection(log.route for log in hole_logs):
                self._save(stopped)
        self._save(self._read)
        return list(self._questions.values())

    def _report_tables(self, routes: Sequence[str]) -> None:
        entries = [self._record.logs[route] for route in routes]
        used = dict.fromkeys(route for entry in entries for route in (*entry.collars, *entry.surveys))
        with updating(self._folder) as record:
            for route in used.keys() & record.tables.keys():
                record.tables[route].reason = self._tables.failures.get(route, "")
        for route in used:
            path = file_at(self._folder, route) or Path(route)
            if route in self._tables.failures:
                self._on_report(ImportReport(path.name, "failed", (path,), (self._tables.failures[route],)))
            elif route in self._tables.collars:
                self._on_report(ImportReport(path.name, "read", (path,), self._tables.collars[route].notes))
            elif route in self._tables.surveys:
                self._on_report(ImportReport(path.name, "read", (path,)))

    def _named_logs(self, routes: Sequence[str], progress: Progress) -> list[HoleLog]:
        """Read the logs, and find which hole each is of."""
        logs = []
        for done, route in enumerate(routes):
            self._read.append(route)
            entry, path = self._record.logs[route], file_at(self._folder, route)
            if path is None:
                self._fail(route, f"There is no file {(self._folder / route).resolve()}.")
                continue
            for facts in self._facts(route, path, stage(progress, done / len(routes), (done + 1) / len(routes))):
                try:
                    logs.append(HoleLog(route, path, entry, facts, *self._tables.hole_of(path, entry, facts)))
                except Unanswered as unanswered:
                    self._ask(
                        route, unanswered.question, likeness=(path,) if unanswered.question.about == "logs" else ()
                    )
        return logs

    def _facts(self, route: str, path: Path, progress: Progress) -> list[LogFacts]:
        entry = self._record.logs[route]
        try:
            return self._worker.call(
                examine_log, path, entry.defaults | entry.offered | entry.answers, progress=progress
            )
        except MissingInformationError as error:
            self._ask(route, ImportQuestion("logs", (path,), error), (path.suffix.lower(),))
        except DiplineError as error:
            if entry.found_in_folder and path.suffix.lower() in _PAPERWORK_SUFFIXES and NO_IMAGE in str(error):
                del self._record.logs[route]
                self._on_report(ImportReport(path.name, "passed over", (path,), (str(error),)))
            else:
                self._fail(route, str(error))
        return []

    def _logs_made_with(self, logs: Sequence[HoleLog]) -> list[str]:
        """The other logs of these holes' earlier projects, which a project that is made again must keep."""
        keys, routes = {name_key(log.hole) for log in logs}, {log.route for log in logs}
        others = []
        for made in self._record.projects.values():
            if name_key(made.well) in keys or not routes.isdisjoint(made.logs):
                others += [route for route in made.logs if route in self._record.logs and file_at(self._folder, route)]
        already = set(self._read)
        return [route for route in dict.fromkeys(others) if route not in already]

    def _find_rows(self, holes: Sequence[Sequence[HoleLog]]) -> None:
        for logs in holes:
            heights = {log.facts.rows for log in logs if "top_m" in log.facts.lacks}
            for log in logs:
                log.hole, log.shares_collar_depths = logs[0].hole, len(heights) <= 1
                try:
                    log.rows = self._tables.rows_of(log.hole, log.path, log.entry)
                except Unanswered as unanswered:
                    self._ask(log.route, unanswered.question)
                except DiplineError as error:
                    self._fail(log.route, str(error))

    def _make_hole(self, logs: Sequence[HoleLog], places: ProjectPlaces, progress: Progress) -> None:
        checked = {log: self._ready(log, logs, progress) for log in logs if log.rows is not None}
        ready = {log: each for log, each in checked.items() if each is not None}
        if any(log not in ready and log.entry.state == "asked" for log in logs):
            self._hold_back(list(ready))
            return
        if not ready:
            return
        first = next(iter(ready))
        assert first.rows is not None
        header = replace(first.rows.header, well=first.hole)
        unplaced = {log.route: log for log in ready}
        try:
            arguments = self._folder, list(ready.values()), header, self._shared
            for number, built in enumerate(self._worker.call(build_projects, *arguments, progress=progress)):
                built.of_shared_file = any(unplaced[route].facts.one_of_several for route in built.logs)
                placed = places.place(built, header, is_further=number > 0)
                own = [unplaced.pop(route) for route in built.logs]
                notes = [*first.rows.notes, *(note for log in own for note in log.notes), *built.notes]
                self._report_placed(placed, own, notes if placed.is_new else [])
        except DiplineError as error:
            for route in unplaced:
                self._fail(route, str(error))

    def _report_placed(self, placed: PlacedHole, logs: Sequence[HoleLog], notes: Sequence[str]) -> None:
        for log in logs:
            if log.route in placed.left_out:
                self._fail(log.route, f"{placed.path.name} does not hold it. {placed.notes[0]}")
            elif log.route not in self._stopped:  # another well of its file may have been
                log.entry.state, log.entry.reason = "imported", ""
        if files := tuple(log.path for log in logs if log.route not in placed.left_out):
            outcome: ImportOutcome = "made" if placed.is_new else "kept"
            self._on_report(ImportReport(logs[0].hole, outcome, files, (*notes, *placed.notes), placed.path))

    def _ready(self, log: HoleLog, of_same_hole: Sequence[HoleLog], progress: Progress) -> ReadyLog | None:
        """The log with its options, or None if it has failed or has a question."""
        options, notes = options_of(log, of_same_hole)
        log.notes += notes
        ready = ReadyLog(log.route, log.path, options, tuple(log.entry.steps))
        try:
            check = self._worker.call(check_log, ready, progress=progress)
        except DiplineError as error:
            self._fail(log.route, " ".join([str(error), *notes]))
            return None
        unasked = tuple(keyword for keyword in check.optional if keyword not in log.entry.declined)
        optional = unasked if self._ask_optional else ()
        if check.question is not None:
            question = _with_collar_advice(check.question, log)
        elif optional:
            question = MissingInformationError(f"True dips need {check.true_dips_need}.", [])
        else:
            if check.true_dips_need:
                log.notes.append(f"For true dips, {log.path.name} still needs {check.true_dips_need}.")
            return ready
        self._ask(log.route, ImportQuestion("logs", (log.path,), question, optional), log.facts.likeness)
        return None

    def _hold_back(self, logs: Sequence[HoleLog]) -> None:
        """A hole is made once, with all its logs, so these wait for the answer that another needs."""
        for log in logs:
            log.entry.state, log.entry.reason = "asked", f"It waits for another log of {log.hole}."

    def _ask(self, route: str, question: ImportQuestion, likeness: tuple[object, ...] = ()) -> None:
        self._stop(route, "asked", question.error.problem)
        table = question.files if question.about != "logs" else ()
        key = question.about, table, likeness, question.options, question.optional, question.choices
        if earlier := self._questions.get(key):
            question = earlier.also_for(question.files[0], question.error)
        self._questions[key] = question

    def _fail(self, route: str, reason: str) -> None:
        self._stop(route, "failed", reason)
        path = file_at(self._folder, route) or (self._folder / route).resolve()
        self._on_report(ImportReport(path.name, "failed", (path,), (reason,)))

    def _stop(self, route: str, state: LogState, reason: str) -> None:
        entry = self._record.logs[route]
        entry.state, entry.reason = state, reason
        self._stopped.add(route)

    def _save(self, routes: Collection[str]) -> None:
        with updating(self._folder) as record:
            for route in routes:
                if route in self._record.logs:
                    record.logs[route] = self._record.logs[route]
                else:
                    record.logs.pop(route, None)
            for route, owner in self._tables.unnamed_owners.items():
                if owner and route in record.tables:
                    record.tables[route].hole = owner


def _with_collar_advice(error: MissingInformationError, log: HoleLog) -> MissingInformationError:
    """The question, with how each hole can have its own answer, or why its collar's column did not give one."""
    if isinstance(error, ScanQuestion | ImageQuestion):  # these list their answers
        return error
    assert log.rows is not None
    unread = log.rows.collars.unread if log.rows.collars else {}
    problems = [error.problem, *(unread[keyword] for keyword in error.options if keyword in unread)]
    advice = [error.advice]
    if "top_m" in error.options and not log.shares_collar_depths:
        advice.append(f"{log.hole} has pictures of different heights, so import each alone with its own depths.")
    elif roles := {COLUMN_ROLES[keyword]: "NAME" for keyword in error.options if keyword in COLUMN_ROLES}:
        advice.append(f"Each hole can have its own from the collar table, as with {option('columns', roles)}.")
    return MissingInformationError(" ".join(problems), error.options, " ".join(advice))
