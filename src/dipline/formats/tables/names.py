"""Column names and units as programs and people write them, and the role that each name stands for."""

import re
from dataclasses import dataclass
from typing import Literal

from dipline.formats.delimited.names import DEPTH_KEY, MEASURED_DEPTH_KEY, WELL_KEY, split_name

Purpose = Literal["picks", "survey", "marks"]


@dataclass(frozen=True)
class Role:
    """`patterns` are tried in order against a name in lower case, without its unit, spaces or punctuation."""

    label: str
    patterns: tuple[str, ...]


_AZIMUTH = "(?:dip)?(?:azimuth|azim|azi|azm|az|direction|dir)"


def _qualified(word: str, qualifier: str) -> str:
    return f"(?:{qualifier}){word}|{word}(?:{qualifier})"


_DEPTH = Role("Depth", (MEASURED_DEPTH_KEY, f"{DEPTH_KEY}|holedepth|pickdepth"))
_CLASS = Role("Class", ("class|classname|category|(?:dip|feature|pick)(?:type|class)|dipt", "type|kind|classification"))
_NOTE = Role("Note", ("notes?", "comments?|remarks?"))
_WELL = Role("Well", (WELL_KEY,))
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


def is_known_name(name: str) -> bool:
    return _ANY_ROLE.fullmatch(split_name(name)[0]) is not None
