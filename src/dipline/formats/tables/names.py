"""Column names and units as programs and people write them, and the role that each name stands for."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from dipline.units import metres_per

Purpose = Literal["picks", "survey", "marks"]

_DEGREES = dict.fromkeys(("°", "º", "deg", "degs", "dega", "degree", "degrees", "d"), 1.0)
_DEGREES |= dict.fromkeys(("rad", "radian", "radians"), 180 / math.pi)
_BRACKETED = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_WITH_DATUM = re.compile(r"(m|ft) ?(?:md|r?kb|b?rt|b?gl|b?df)")
_WORD = re.compile(r"[°º%]|[^\W_º]+")


@dataclass(frozen=True)
class Role:
    """`patterns` are tried in order against a name in lower case, without its unit, spaces or punctuation."""

    label: str
    patterns: tuple[str, ...]


_AZIMUTH = "(?:dip)?(?:azimuth|azim|azi|azm|az|direction|dir)"


def _qualified(word: str, qualifier: str) -> str:
    return f"(?:{qualifier}){word}|{word}(?:{qualifier})"


_DEPTH = Role("Depth", ("md|measureddepth|depthmd|mddepth", "depth|dept|tdep|holedepth|pickdepth"))
_CLASS = Role("Class", ("class|classname|category|(?:dip|feature|pick)(?:type|class)|dipt", "type|kind|classification"))
_NOTE = Role("Note", ("notes?", "comments?|remarks?"))
_WELL = Role("Well", ("well|wellname|wellid|holeid|borehole",))
_APPARENT_AZIMUTH = _qualified(_AZIMUTH, "apparent|app") + "|aazi|dpaa"
_MARK_SHAPE = {
    "length": Role("Length", ("length|brkh", "height", ".*dipheight")),
    "width": Role("Width", ("awidth|opening|brkw", "width")),
    "arc_start": Role("Arc start", ("azistart",)),
    "arc_end": Role("Arc end", ("aziend",)),
}

ROLES: dict[Purpose, dict[str, Role]] = {
    "picks": {
        "depth": _DEPTH,
        "plane_depth": Role("Plane's depth", ("depthplane",)),
        "dip": Role("Dip", ("dip|dipangle|dipmagnitude|unstateddip",)),
        "azimuth": Role("Dip azimuth", ("dip(?:azimuth|azim|azi|az|direction|dir)", f"(?:unstated)?{_AZIMUTH}")),
        "apparent_dip": Role(
            "Apparent dip", (_qualified("dip(?:angle)?", "apparent|app") + "|adip|dpap", ".*dip.*app")
        ),
        "apparent_azimuth": Role("Apparent azimuth", (_APPARENT_AZIMUTH,)),
        "true_dip": Role("True dip", (_qualified("dip(?:angle)?", "true|tru") + "|dptr", ".*dip.*tru")),
        "true_azimuth": Role("True azimuth", (_qualified(_AZIMUTH, "true|tru") + "|dpaz",)),
        "class": _CLASS,
        "group": Role("Group", ("group",)),
        "confidence": Role("Confidence", ("confidence|probability",)),
        "status": Role("Status", ("status",)),
        "diameter": Role("Diameter", ("diameter", "diahole|holediameter|avgcali|acal")),
        "arcs": Role("Visible arcs", ("visiblearcs|visibleazimuthranges|arcs",)),
        "aperture": Role("Aperture", ("aperture",)),
        "quality": Role("Quality", ("quality|dipq",)),
        "note": _NOTE,
        "flag": Role("Flag", ("flag",)),
        "well": _WELL,
        **_MARK_SHAPE,
    },
    "survey": {
        "depth": _DEPTH,
        "inclination": Role(
            "Inclination", ("(?:hole)?(?:inclination|incl|inc|deviation|devi|dev)|hdev|sdev|drift", "tilt")
        ),
        "azimuth": Role("Hole azimuth", (f"hazim?|hole{_AZIMUTH}", _AZIMUTH, _qualified(_AZIMUTH, "true|grid|tn|gn"))),
        "tvd": Role("True vertical depth", ("(?:tvd|trueverticaldepth)(?:r?kb|b?rt|b?df)?",)),
        "well": _WELL,
    },
    "marks": {
        "depth": Role("Middle depth", _DEPTH.patterns),
        "top": Role("Top", ("top|topdepth|depthtop|topmd|from|depthfrom",)),
        "bottom": Role("Bottom", ("(?:bottom|base)(?:depth|md)?|depth(?:bottom|base)|to|depthto",)),
        "azimuth": Role("Azimuth", (_APPARENT_AZIMUTH, _AZIMUTH)),
        "class": _CLASS,
        "note": _NOTE,
        "well": _WELL,
        **_MARK_SHAPE,
    },
}
_ANY_ROLE = re.compile("|".join(p for roles in ROLES.values() for role in roles.values() for p in role.patterns))
_LONGEST_NAME = 100


def degrees_per(unit: str) -> float | None:
    return _DEGREES.get(unit.lower().rstrip("."))


def plain_unit(text: str) -> str:
    """A unit without the brackets round it or the datum after it: "(mMD)" is "m"."""
    unit = text.strip("()[] ")
    found = _WITH_DATUM.fullmatch(unit.lower())
    return found[1] if found else "" if unit == "-" else unit


def is_unit(text: str) -> bool:
    unit = plain_unit(text)
    return unit == "%" or metres_per(unit) is not None or degrees_per(unit) is not None


def split_name(name: str) -> tuple[str, str]:
    """The form of a name that patterns are matched to, and the unit in it: "True Dip (deg)" is ("truedip", "deg")."""
    name = name[:_LONGEST_NAME].lower()
    bracketed = [found for found in _BRACKETED.finditer(name) if is_unit(found[1])]
    unit = plain_unit(bracketed[-1][1]) if bracketed else ""
    words = _WORD.findall(name.replace(bracketed[-1][0], " ") if bracketed else name)
    # A lone "d" or "f" is more often part of a name than a unit.
    if not unit and len(words) > 1 and is_unit(words[-1]) and words[-1] not in ("d", "f"):
        unit = plain_unit(words.pop())
        if words[-1] == "in" and len(words) > 1:
            words.pop()
    return "".join(words), unit


def is_known_name(name: str) -> bool:
    return _ANY_ROLE.fullmatch(split_name(name)[0]) is not None
