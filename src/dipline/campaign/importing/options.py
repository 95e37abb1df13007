"""A log's options, from what the user has said, the log itself and its hole's rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dipline.campaign.import_record import LogEntry
from dipline.campaign.importing.adding import forget_keywords, rival_keywords
from dipline.campaign.importing.hole_rows import HoleRows
from dipline.campaign.importing.logs import DIRECTION_KEYWORDS, LogFacts
from dipline.geometry.survey import Survey
from dipline.image_log import LogOptions
from dipline.image_log.option_table import LOG_OPTIONS


@dataclass(eq=False)
class HoleLog:
    """One well's log in a file, with its hole's name and rows once they are known."""

    route: str
    path: Path
    entry: LogEntry
    facts: LogFacts
    hole: str
    notes: list[str]
    rows: HoleRows | None = None
    shares_collar_depths: bool = True
    """It does not if its hole has pictures of different heights, which one top and one step cannot describe."""

    @property
    def from_collar(self) -> dict[str, Any]:
        """The keywords that the log lacks and its collar's row gives."""
        if self.rows is None or self.rows.collars is None:
            return {}
        given = self.rows.collars.log_keywords.get(self.rows.collar_name, {})
        wanted = self.facts.lacks if self.shares_collar_depths else self.facts.lacks - {"top_m", "step_m"}
        return {keyword: value for keyword, value in given.items() if keyword in wanted}

    @property
    def collar_direction(self) -> Survey | None:
        """The straight hole that its collar's row gives."""
        if self.rows is None or self.rows.collars is None:
            return None
        return self.rows.collars.surveys.get(self.rows.collar_name)

    def lacks(self, keyword: str) -> bool:
        """Whether neither the log nor the tables give this value."""
        if keyword in DIRECTION_KEYWORDS and self.rows and (self.rows.survey or self.collar_direction):
            return False
        return keyword in self.facts.lacks and keyword not in self.from_collar


def settle_offered(entries: Sequence[LogEntry], logs: Sequence[HoleLog]) -> None:
    """Decide which logs each offered keyword is for. It overrules a log only if none of the others needs it.

    So the diameter that some pictures asked for replaces neither a LAS file's bit size nor an earlier answer.
    """
    offering = [entry for entry in entries if entry.offered]
    placed = {id(log.entry) for log in logs if log.rows is not None}
    # A log that waits for another answer may turn out to be one that lacks the keyword.
    all_are_known = all(id(entry) in placed or entry.state == "failed" for entry in offering)
    lacked, asked_for = set(), set()
    for log in logs:
        for keyword, value in log.entry.offered.items():
            earlier = log.entry.defaults | log.entry.answers
            if log.lacks(keyword):
                lacked.add(keyword)
                if not earlier.keys() & rival_keywords(keyword) or earlier.get(keyword) == value:
                    asked_for.add(keyword)
    for entry in offering:
        offered, entry.offered = entry.offered, {}
        earlier = entry.defaults | entry.answers
        if len(offering) > 1:
            answered = [each for each in offered if earlier.keys() & rival_keywords(each)]
            offered = {each: offered[each] for each in offered if each not in answered or each not in asked_for}
        forget_keywords(entry, offered)
        for keyword, value in offered.items():
            overrules = len(offering) == 1 or (all_are_known and keyword not in lacked and id(entry) in placed)
            (entry.answers if overrules else entry.defaults)[keyword] = value


def options_of(log: HoleLog, of_same_hole: Sequence[HoleLog]) -> tuple[LogOptions, list[str]]:
    """The options to open a log with, and notes on those that came from its collar or were not used."""
    assert log.rows is not None
    entry, from_collar, notes = log.entry, log.from_collar, []
    from_collar = {keyword: value for keyword, value in from_collar.items() if keyword not in entry.answers}
    keywords = {keyword: value for keyword, value in entry.defaults.items() if log.lacks(keyword)}
    if unused := [keyword for keyword in entry.defaults if keyword not in keywords and keyword != "image"]:
        notes.append(f"{log.path.name} has these from its file or the tables, and keeps them: {_titles(unused)}.")
    keywords |= from_collar | entry.answers
    if "diameter_m" in log.facts.lacks and "diameter_m" not in keywords:
        stated_m = {other.facts.diameter_m for other in of_same_hole} - {None}
        if len(stated_m) == 1:
            keywords["diameter_m"] = stated_m.pop()
            notes.append(f"{log.path.name} takes the diameter of its hole's other log.")
    if collars := log.rows.collars:
        if from_collar:
            columns = ", ".join(f"'{collars.column_of[keyword]}'" for keyword in from_collar)
            notes.append(f"{log.path.name} takes {columns} from {collars.path.name}.")
        notes += [why for keyword, why in collars.unread.items() if keyword in log.facts.lacks - keywords.keys()]
    if not any(keywords.get(keyword) is not None for keyword in DIRECTION_KEYWORDS):
        keywords["survey"] = log.rows.survey or (log.collar_direction if "survey" in log.facts.lacks else None)
        if keywords["survey"] is not None and log.rows.survey is None:
            notes.append(f"{log.hole} is taken as straight, in the direction of its collar.")
    keywords["well"] = log.facts.well if log.facts.one_of_several else entry.answers.get("well", log.hole)
    return LogOptions(**keywords), notes


def _titles(keywords: Sequence[str]) -> str:
    titles = ("hole direction" if each in DIRECTION_KEYWORDS else LOG_OPTIONS[each].title.lower() for each in keywords)
    return ", ".join(dict.fromkeys(titles))
