"""What the titles and comments round a table say about it."""

import re
from collections.abc import Iterable

from dipline.geometry.survey import North
from dipline.units import metres_per

_LONGEST_TITLE = 300
_WELL_TITLE = re.compile(
    r"(?:well ?bore|well|(?:bore|drill)? ?hole|boring|bhid|dhid)(?:[ _]?(?:name|id|number|no\b\.?))?"
    r"(?:\s*[:=]\s*(?P<labelled>[^\t]+)|\t(?P<next_cell>[^\t]+)| +(?P<bare>(?:[^\s\d]+ )?[^\s,;]*\d[^\s,;]*|[a-z]$))",
    re.IGNORECASE,
)
_WELL_IN_PROSE = re.compile(r"(?<!end of )\b(?:well|(?:bore|drill) ?hole|hole):? ([a-z]+[-_]?\d[\w/-]*)", re.IGNORECASE)
# Where spaces part the cells, a report's next label or its page number runs on after the name.
_RUN_ON = re.compile(r"(.*?\d\S*) (?=[a-z]{3})(?:.*:|page\b).*", re.IGNORECASE)
_NOT_A_NAME = re.compile(r"(?:depth|size|diameter|dip|azimuth|length|type|datum|head|at|td|is|to)\b", re.IGNORECASE)
_HOLE_CODE = re.compile(
    r"(?!(?:page|run|set|zone|pass|sheet|table|tabelle|feuil|hoja|blad|ark|part|unit|section|box|rev|day|leg)[ _-]?\d)"
    r"\d{0,4}[a-z]{1,10}[-_ /]?\d[\w/.-]{0,12}",
    re.IGNORECASE,
)
_DEPTH_UNIT = re.compile(
    r"(?:\b(?:depths?|lengths?|md)\b(?: \([^()]*\))?(?: and \w+)?(?: are| is)?(?: given| measured)? in"
    r"|(?:^|\b(?:depth|length) )units?\s*[:=\t])\s*(m|met(?:re|er)s|ft|feet|usft)\b",
    re.IGNORECASE,
)
_NORTH = re.compile(
    r"\b(?:(?:north|azimuth|azim|azi)[ _]?ref(?:erence)?\W*(?:is )?(true|grid|magnetic)\b"
    r"|azimuths?(?: are| is)?(?: given| referenced| relative| corrected)? (?:to|in|from) (true|grid|magnetic) north)",
    re.IGNORECASE,
)
_NORTH_CELLS: dict[str, North] = {"true": "true", "tn": "true", "grid": "grid", "gn": "grid"}
_NORTH_CELLS |= {"magnetic": "magnetic", "mag": "magnetic", "mn": "magnetic"}
_ANGLE_COUNTS_FROM = r"\b(?:inc|incl|inclinations?|dips?|angles?)\b[^;\t]{0,40}\b(?:from|below|to) (?:the )?"
_FROM_HORIZONTAL = re.compile(f"{_ANGLE_COUNTS_FROM}horizontal", re.IGNORECASE)
_FROM_VERTICAL = re.compile(f"{_ANGLE_COUNTS_FROM}vertical", re.IGNORECASE)
_RIGHT_HAND_RULE = re.compile(r"\brhr\b|(?<!british )\bright[ -]hand(?:ed)? rule", re.IGNORECASE)


def title_text(cells: Iterable[str], between: str = "\t") -> str:
    """A row's filled cells as one line, without a comment mark."""
    return between.join(filter(None, cells))[:_LONGEST_TITLE].lstrip("#/ \t")


def well_in_title(title: str) -> str:
    """The name in a title such as "Hole QX-04" or "WELL NAME: 15/9-F-1", or ""."""
    found = _WELL_TITLE.match(title)
    if not found:
        in_prose = _WELL_IN_PROSE.search(title)
        return in_prose[1] if in_prose else ""
    name = _RUN_ON.sub(r"\1", found["labelled"] or found["next_cell"] or found["bare"])
    name = re.sub(r"\s*\(?\b(?:continued|cont'?d?)\b\.?\)?$", "", name, flags=re.IGNORECASE)
    return "" if _NOT_A_NAME.match(name) else name.strip("'\" :")


def is_hole_code(text: str) -> bool:
    """Whether text has the form of a hole's name, as "QX-04" and "22DD013" have and "Page 2" has not."""
    return _HOLE_CODE.fullmatch(text) is not None


def depth_unit_in(titles: Iterable[str]) -> str | None:
    """The unit in a title such as "lengths in metres", unless another title disagrees."""
    units = {metres_per(unit): unit for title in titles for unit in _DEPTH_UNIT.findall(title)}
    return units.popitem()[1] if len(units) == 1 else None


def north_in(titles: Iterable[str]) -> North | None:
    """The north in a title such as "North Reference: Grid", unless another title disagrees."""
    return north_of(labelled or in_prose for title in titles for labelled, in_prose in _NORTH.findall(title))


def north_of(words: Iterable[str]) -> North | None:
    """The north that all these words name, as "True", "TN" and "true north" do."""
    norths = {_NORTH_CELLS.get(word.lower().removesuffix("north").strip()) for word in set(words) if word}
    return norths.pop() if len(norths) == 1 else None


def states_right_hand_rule(titles: Iterable[str]) -> bool:
    return any(map(_RIGHT_HAND_RULE.search, titles))


def states_angles_from_horizontal(titles: Iterable[str]) -> bool:
    """Whether a title says something like "Inclination is measured from the horizontal"."""
    return any(map(_FROM_HORIZONTAL.search, titles))


def states_angles_from_vertical(titles: Iterable[str]) -> bool:
    """Whether a title says something like "Inclination from vertical"."""
    return any(map(_FROM_VERTICAL.search, titles))
