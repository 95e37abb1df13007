"""Column names and their units, as programs and people write them."""

import re
from functools import lru_cache
from typing import NamedTuple

from dipline.units import degrees_per, metres_per

_LONGEST_NAME = 100
_BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")
_WORD = re.compile(r"[°º%]|[^\W_º]+")
_DEGREES_AND_MORE = re.compile(r"[(\[](deg(?:rees)?\b|°)[\s,.]*([a-z][a-z ]*)[)\]]")  # as in "(deg from north)"
_NO_UNIT = ("-", "''", '""')

# Where measured depth is zero: kelly bushing, rotary table, ground, drill floor, sea floor, top of casing.
# Sea level is left out, since a length from there is usually vertical.
_DATUM = r"(?:below|from|b)?(?:r?kb|rt|gl|gs|df|rf|sf|ml|toc|ground(?:level|surface)?|surface|collar|seafloor|rigfloor)"
_ALONG_HOLE = r"(?:md|ah|dh|alonghole|downhole)"
# The depth scales of scientific ocean drilling, which are in metres by definition.
_OCEAN_DRILLING_SCALE = r"(?:wmsf|wsf|wrf|wssf|lsf|lrf|dsf|drf|c?csf[ab]?)"
_UNIT_WITH_DATUM = re.compile(rf"(m|met(?:re|er)s|ft|feet|usft){_ALONG_HOLE}?(?:{_DATUM})?")
_UNIT_WITH_SCALE = re.compile(rf"m {_OCEAN_DRILLING_SCALE}")
_OCEAN_DRILLING_DEPTH = re.compile(rf"depth{_OCEAN_DRILLING_SCALE}")
_UNIT_AS_NAME = re.compile(r"(m|ft)b(?:sf|rf|gl|gs)")

MEASURED_DEPTH_KEY = (
    rf"(?:md|meas(?:ured)?depth(?:md)?|mdepth|depthmd|mddepth|dmea|{_ALONG_HOLE}depth|depth{_ALONG_HOLE})"
    rf"(?:{_DATUM}|msl)?"
)
"""A pattern for the keys that say that a depth is measured along the hole."""
DEPTH_KEY = (
    rf"(?:t?dept?h?|tiefe|teufe|profondeur|profundidade?|diepte|dybde|djup)(?:{_DATUM}|{_OCEAN_DRILLING_SCALE})?"
    rf"|{_UNIT_AS_NAME.pattern}"
)
"""A pattern for the keys of a plain depth."""
WELL_KEY = (
    r"(?:well(?:bore)?|(?:bore|drill)?hole|boring|bore|bh|dh|ddh)(?:name|id|no|nr|number|num|code|ident(?:ifier)?)?"
    r"|uwi|locaid|locationid|bohrung|sondage|sondaje|pozo|boorgat"
)
"""A pattern for the keys of a column that names the well."""

_DEPTH_NAME = re.compile(f"{MEASURED_DEPTH_KEY}|{DEPTH_KEY}")
_WELL_NAME = re.compile(WELL_KEY)


class ColumnName(NamedTuple):
    """`key` is a name in lower case without its unit, spaces or punctuation. `unit` is "" if the name has none."""

    key: str
    unit: str


def plain_unit(text: str) -> str:
    """A unit without the brackets round it or the datum after it. Text that is no unit comes back as it is.

    >>> plain_unit("(ft bgs)"), plain_unit("mRKB"), plain_unit("ohm.m")
    ('ft', 'm', 'ohm.m')
    """
    unit = text.strip("()[]{} ")
    if unit in _NO_UNIT:
        return ""
    first, *others = _WORD.findall(unit.lower()) or [""]
    if _UNIT_WITH_SCALE.fullmatch(f"{first} {''.join(others)}"):
        return "m"
    with_datum = _UNIT_WITH_DATUM.fullmatch(first + "".join(others))
    if with_datum and with_datum[1] != with_datum[0]:
        return with_datum[1]
    return unit


def is_unit(text: str) -> bool:
    """Whether text is a unit of length or angle, or a percent sign, with or without brackets and a datum."""
    unit = plain_unit(text)
    return unit == "%" or metres_per(unit) is not None or degrees_per(unit) is not None


@lru_cache(maxsize=4096)
def split_name(name: str) -> ColumnName:
    """A column's name as a key to match, and the unit of length or angle in it.

    >>> split_name("True Dip (deg)"), split_name("depth_mMDRF")
    (ColumnName(key='truedip', unit='deg'), ColumnName(key='depth', unit='m'))
    """
    name = _DEGREES_AND_MORE.sub(r"\2 (\1)", name[:_LONGEST_NAME].lower())
    bracketed = [found for found in _BRACKETED.finditer(name) if is_unit(found[1])]
    if bracketed:
        words = _WORD.findall(name.replace(bracketed[-1][0], " "))
        return ColumnName("".join(words), plain_unit(bracketed[-1][1]))
    words, unit = _without_last_unit(_WORD.findall(name))
    key = "".join(words)
    if not unit and _OCEAN_DRILLING_DEPTH.fullmatch(key):
        unit = "m"
    if not unit and (only_unit := _UNIT_AS_NAME.fullmatch(key)):
        unit = only_unit[1]
    return ColumnName(key, unit)


def is_depth_name(name: str) -> bool:
    """Whether a column, with or without its unit and datum, is depth along the hole. TVD is not."""
    return _DEPTH_NAME.fullmatch(split_name(name).key) is not None


def is_well_name(name: str) -> bool:
    """Whether a column names the well, as "Well", "Hole ID" and "BHID" do."""
    return _WELL_NAME.fullmatch(split_name(name).key) is not None


def _without_last_unit(words: list[str]) -> tuple[list[str], str]:
    """The words before a unit that ends a name, as in "Depth in ft bgs", and that unit."""
    for start in range(max(1, len(words) - 4), len(words)):
        ending = " ".join(words[start:])
        # A lone "d" or "f" is more often part of a name than a unit.
        if is_unit(ending) and ending not in ("d", "f"):
            before = words[:start]
            if before[-1] == "in" and len(before) > 1:
                before.pop()
            return before, plain_unit(ending)
    return words, ""
