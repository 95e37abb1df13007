"""Finding a hole's rows in an import's tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dipline.campaign.import_record import ImportRecord, LogEntry, file_at
from dipline.campaign.importing.adding import table_keywords
from dipline.campaign.importing.logs import LogFacts
from dipline.campaign.importing.names import HoleNames, NameMatch, without_survey_words
from dipline.campaign.importing.reports import ImportQuestion
from dipline.campaign.importing.tables import Collars, Surveys
from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.tables.hole_names import name_key
from dipline.geometry.survey import Survey
from dipline.option_names import option
from dipline.well_header import WellHeader
from dipline.wording import first_few


class Unanswered(Exception):
    """A hole must wait for an answer."""

    def __init__(self, question: ImportQuestion) -> None:
        self.question = question


@dataclass
class HoleRows:
    """What the tables say of one hole. `collars` is the table that has its row, under the name `collar_name`."""

    header: WellHeader
    survey: Survey | None = None
    collars: Collars | None = None
    collar_name: str = ""
    notes: list[str] = field(default_factory=list)


class ImportTables:
    """The tables at some routes. `failures` says why each of those that could not be read is left out."""

    def __init__(self, folder: Path, record: ImportRecord, entries: Sequence[LogEntry]) -> None:
        self.collars: dict[str, Collars] = {}
        self.surveys: dict[str, Surveys] = {}
        self.failures: dict[str, str] = {}
        self._questions: dict[str, ImportQuestion] = {}
        self._folder, self._record = folder, record
        self._names: dict[tuple[str, ...], HoleNames] = {}
        self.unnamed_owners: dict[str, str] = {}
        """By route, the hole of each survey that names none, or "" if it fits no log."""
        for route in dict.fromkeys(route for entry in entries for route in entry.collars):
            self._read(route, is_survey=False)
        for route in dict.fromkeys(route for entry in entries for route in entry.surveys):
            self._read(route, is_survey=True)

    def hole_of(self, path: Path, entry: LogEntry, facts: LogFacts) -> tuple[str, list[str]]:
        """The name of a log's hole, as a table spells it if one has it, and notes. Raises Unanswered if in doubt."""
        for route in (*entry.collars, *entry.surveys):
            if route in self._questions:
                raise Unanswered(self._questions[route])
        names = self._names_for(entry)
        if told := entry.answers.get("well") or (facts.well if facts.one_of_several else ""):
            match, own_name = names.named(told), told
        else:
            match, own_name = names.of_log(facts.well, path.stem), facts.well or path.stem
        if match.candidates:
            problem = f"{path.name} may be of {' or of '.join(match.candidates[:8])}, and its name does not settle it."
            advice = f"Import it alone, with its hole's name, as in {option('well', match.candidates[0])}."
            error = MissingInformationError(problem, ["well"], advice)
            raise Unanswered(ImportQuestion("logs", (path,), error, choices=match.candidates))
        if match.hole and facts.well and not told and not names.named(facts.well).hole:
            return match.hole, [f"{path.name} calls its well {facts.well}, and is taken for {match.hole} by its name."]
        return match.hole or own_name, []

    def hole_key(self, hole: str, entry: LogEntry) -> str:
        """The same for the logs of one hole. Two spellings are two holes only if the tables have both."""
        return hole if self._names_for(entry).named(hole).hole else name_key(hole)

    def place_unnamed_surveys(self, hole_by_log: Mapping[Path, str], earlier_holes: Sequence[str]) -> None:
        """Give each survey that names no hole to the one that its file is named after, or as whose log it is named.

        One that the user named goes to the only hole, if there is just one.
        """
        holes = set(hole_by_log.values())
        with_collars = [name for collars in self.collars.values() for name in collars.headers]
        names = HoleNames([*hole_by_log.values(), *earlier_holes, *with_collars])
        for route, surveys in self.surveys.items():
            if "" not in surveys.holes:
                continue
            table = self._record.tables[route]
            owner = table.hole or names.in_file_name(surveys.path.stem).hole
            if not owner:
                own_name = HoleNames([without_survey_words(surveys.path.stem)])
                alike = {hole for log, hole in hole_by_log.items() if own_name.in_file_name(log.stem).hole}
                owners = alike or (holes if table.named else set())
                owner = min(owners) if len(owners) == 1 else ""
            self.unnamed_owners[route] = owner
            if not owner and holes and not self._questions:
                self.failures[route] = (
                    f"{surveys.path.name} names no hole, and is not named after one. "
                    f"Import its hole's log alone, with {option('survey', surveys.path.name)}."
                )

    def rows_of(self, hole: str, path: Path, entry: LogEntry) -> HoleRows:
        """Raises Unanswered for a question, and DiplineError if the hole's stations cannot be right."""
        rows = HoleRows(WellHeader(hole))
        in_collars = {route: self.collars[route].names.named(hole) for route in entry.collars if route in self.collars}
        if found := self._only(in_collars, "collars", hole, path):
            route, rows.collar_name = found
            rows.collars = self.collars[route]
            rows.header = rows.collars.headers[rows.collar_name]
        elif in_collars:
            rows.notes.append(f"{hole} has no row in {self._listed(in_collars)}.")
        in_surveys = {route: self._stations_name(route, hole) for route in entry.surveys if route in self.surveys}
        if found := self._only(in_surveys, "survey", hole, path):
            route, name = found
            surveys = self.surveys[route]
            try:
                rows.survey, notes = surveys.survey_of(name if name in surveys.holes else "")
            except MissingInformationError as error:
                raise Unanswered(ImportQuestion("survey", (surveys.path,), error)) from error
            rows.notes += notes
        elif of_named_holes := [route for route in in_surveys if route not in self.unnamed_owners]:
            rows.notes.append(f"{hole} has no stations in {self._listed(of_named_holes)}.")
        return rows

    def _read(self, route: str, is_survey: bool) -> None:
        path = file_at(self._folder, route)
        if path is None or route not in self._record.tables:
            self.failures[route] = f"There is no file {route}."
            return
        keywords = table_keywords(self._record.tables[route], path, "survey" if is_survey else "collars")
        try:
            if is_survey:
                self.surveys[route] = Surveys(path, keywords)
            else:
                self.collars[route] = Collars(path, keywords)
        except MissingInformationError as error:
            self._questions[route] = ImportQuestion("survey" if is_survey else "collars", (path,), error)
        except DiplineError as error:
            self.failures[route] = str(error)

    def _names_for(self, entry: LogEntry) -> HoleNames:
        """The holes of a log's tables. A survey's other spelling of a collar's name is no second hole."""
        routes = (*entry.collars, "", *entry.surveys)
        if routes not in self._names:
            names = [name for route in entry.collars if route in self.collars for name in self.collars[route].headers]
            of_collars = HoleNames(names)
            surveyed = (name for route in entry.surveys if route in self.surveys for name in self.surveys[route].holes)
            names += [name for name in surveyed if name and of_collars.named(name) == NameMatch()]
            self._names[routes] = HoleNames(names)
        return self._names[routes]

    def _stations_name(self, route: str, hole: str) -> NameMatch:
        if self.unnamed_owners.get(route) == hole:
            return NameMatch(hole)
        return self.surveys[route].names.named(hole)

    def _only(self, matches: dict[str, NameMatch], keyword: str, hole: str, path: Path) -> tuple[str, str] | None:
        """The route of the one table that has the hole, and the hole's name there."""
        for route, match in matches.items():
            if match.candidates:
                raise DiplineError(f"{hole} may be {' or '.join(match.candidates)} in {Path(route).name}.")
        found = {route: match.hole for route, match in matches.items() if match.hole}
        if len(found) > 1:
            choices = tuple(str(file_at(self._folder, route)) for route in found)
            advice = f"Choose one, as with {option(keyword, choices[0])}."
            error = MissingInformationError(f"{hole} has rows in each of {self._listed(found)}.", [keyword], advice)
            raise Unanswered(ImportQuestion("logs", (path,), error, choices=choices))
        return next(iter(found.items()), None)

    @staticmethod
    def _listed(routes: Iterable[str]) -> str:
        return first_few([Path(route).name for route in routes])
