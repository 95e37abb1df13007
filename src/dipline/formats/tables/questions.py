"""What a table leaves open, with the answers that would settle it."""

import re
from collections.abc import Mapping
from typing import Any, Literal, get_args

from dipline.errors import DiplineError, MissingInformationError
from dipline.geometry.orientation import BetaFrom as BetaFrom
from dipline.option_names import option

StatedAngles = Literal["apparent", "true"]
StrikeRule = Literal["right-hand", "left-hand"]
DownIs = Literal["negative", "positive"]

Keywords = Mapping[str, Any]

_LAST_SENTENCE_WITH_OPTION = re.compile(r"(?<=\.) [^.`]*`[a-z_]+=.*")


class TableQuestion(MissingInformationError):
    """A question with a few possible answers, which the window lists beside `topic`.

    `answers` maps each, in words, to the keywords of the reader that give it. The advice names them all,
    unless it is given.
    """

    def __init__(self, problem: str, topic: str, answers: Mapping[str, Keywords], advice: str = "") -> None:
        options = dict.fromkeys(keyword for keywords in answers.values() for keyword in keywords)
        super().__init__(problem, list(options), advice or _advice(answers))
        self.topic = topic
        self.answers = dict(answers)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self.topic, self.answers, self.advice)


def check_choice(keyword: str, value: object, choices: Any) -> None:
    """Refuse a value that is neither None nor one of a Literal's."""
    if value is not None and value not in get_args(choices):
        allowed = " or ".join(option(keyword, choice) for choice in get_args(choices))
        raise DiplineError(f"'{value}' is not a choice. Give {allowed}.")


def without_advice(note: str) -> str:
    """A note without its closing sentence about an option, which is of no use in the window."""
    return _LAST_SENTENCE_WITH_OPTION.sub("", note)


def _advice(answers: Mapping[str, Keywords]) -> str:
    ways = [
        " and ".join(option(keyword, value) for keyword, value in keywords.items())
        + f" ({words[0].lower()}{words[1:]})"
        for words, keywords in answers.items()
    ]
    return f"Give {', or '.join(ways)}."
