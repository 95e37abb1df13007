"""Which hole of the tables a log is of."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from dipline.formats.tables.hole_names import name_key, name_words

# What follows the name of a sidetrack, a wedge or a redrill, as in BH1-A and BH1_2.
_MAY_BE_SUFFIX = re.compile(r"[a-z]|(?:w|st)?\d{1,2}")
_LONGEST_FILE_STEM_BYTES = 150
_RESERVED_ON_WINDOWS = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)


@dataclass(frozen=True)
class NameMatch:
    """`hole` is spelled as in a table, or is "". Where it is in doubt, `candidates` are the holes that it may be."""

    hole: str = ""
    candidates: tuple[str, ...] = ()


def without_survey_words(stem: str) -> str:
    """What is left of a survey's file name to tell its hole by.

    >>> without_survey_words("P11-A-02_SURV")
    'p11-a-02'
    """
    return "-".join(word for word in name_words(stem) if not word.startswith(("surv", "dev", "trajec")))


def file_stem_for(hole: str) -> str:
    """A hole's name as part of a file name that every system takes."""
    stem = re.sub(r'[\x00-\x1f<>:"/\\|?*]+', "_", hole)
    stem = stem.encode(errors="replace")[:_LONGEST_FILE_STEM_BYTES].decode(errors="ignore").strip(" .")
    return f"hole-{stem}" if not stem or _RESERVED_ON_WINDOWS.match(stem) else stem


class HoleNames:
    """The names of some holes, to look others up among."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_key: dict[str, dict[str, str]] = {}
        for name in names:
            self._by_key.setdefault(name_key(name), {}).setdefault(name.casefold(), name)

    def named(self, name: str) -> NameMatch:
        """The hole of this name. Separators count only where they tell two holes apart."""
        spellings = self._by_key.get(name_key(name), {})
        if name.casefold() in spellings:
            return NameMatch(spellings[name.casefold()])
        return _one_of(list(spellings.values()))

    def in_file_name(self, stem: str) -> NameMatch:
        """The hole that a file is named after, in whole or in some of its words, as in ATV_BH-01_final."""
        if (whole := self.named(stem)) != NameMatch():
            return whole
        words = name_words(stem)
        found: list[str] = []
        is_doubtful = False
        for start in range(len(words)):
            for stop in range(start + 1, len(words) + 1):
                key = name_key("-".join(words[start:stop]))
                if key in self._by_key:
                    found += self._by_key[key].values()
                    has_suffix = stop < len(words) and _MAY_BE_SUFFIX.fullmatch(words[stop])
                    # A bare number, or one letter, may stand in a file's name for anything.
                    is_doubtful = is_doubtful or bool(has_suffix) or key.isdigit() or len(key) == 1
        holes = list(dict.fromkeys(found))
        return NameMatch(candidates=tuple(holes)) if is_doubtful else _one_of(holes)

    def of_log(self, well: str, stem: str) -> NameMatch:
        """By the well's name in the log, or else by the file's. If the two name different holes, it is in doubt."""
        by_well, by_file = self.named(well) if well else NameMatch(), self.in_file_name(stem)
        if by_well.hole and by_file.hole and by_well != by_file:
            return NameMatch(candidates=(by_well.hole, by_file.hole))
        return by_file if by_well == NameMatch() else by_well


def _one_of(holes: list[str]) -> NameMatch:
    return NameMatch(holes[0]) if len(holes) == 1 else NameMatch(candidates=tuple(holes))
