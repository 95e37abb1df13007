"""The roles that a table's columns can have, and the names that programs and people give them."""

import re
from dataclasses import dataclass
from typing import Literal

from dipline.formats.delimited.names import DEPTH_KEY, MEASURED_DEPTH_KEY, WELL_KEY, split_name
from dipline.geometry.survey import North

Purpose = Literal["picks", "survey", "marks", "curves", "collars", "intervals"]


@dataclass(frozen=True)
class Role:
    """`patterns` are tried in order against a name in lower case, without its unit, spaces or punctuation."""

    label: str
    patterns: tuple[str, ...]


def _qualified(word: str, qualifier: str) -> str:
    """A pattern for a word with its qualifier before or after it."""
    return f"(?:(?:{qualifier})(?:{word})|(?:{word})(?:{qualifier}))"


_DIRECTION = "(?:azimuth|azimut|azim|azi|azm|az|direction|dirn|dir)"
_AZIMUTH = f"(?:dip)?{_DIRECTION}"
_BEARING = f"(?:{_DIRECTION}|aziazimuth|bearing|brg|trend)"
_DIP = "dip(?:angle|ang|magnitude|amount)?"
_RIGHT_HAND = "rhr|right(?:hand(?:rule)?)?|rh"
_LEFT_HAND = "lhr|left(?:hand(?:rule)?)?|lh"
_STRIKE = f"(?:rhr|lhr)?(?:strike|strk)(?:{_DIRECTION}|angle)?(?:{_RIGHT_HAND}|{_LEFT_HAND})?"
_INCLINATION = "(?:inclination|inclin|incl|inc|deviation|devi|dev|drift|zenith)(?:angle)?"
_APPARENT = "apparent|app"
_TRUE = "true|tru|corrected|corr"
_RAW = "raw|uncorrected|uncorr|measured|original"
_HOLE = "(?:bore|drill)?hole|well|dh|bh"
_FEATURE = "structure|structural|struct|str|feature|fracture|frac|plane|joint|defect|discontinuity|bedding|pick"
_TOP_LINE = "top|toh|topofhole|topofcore|highside"
_BOTTOM_LINE = "bottom|boh|bottomofhole|bottomofcore|lowside"
_NORTH_WORDS: dict[North, str] = {
    "true": "(?:to)?(?:true|geographic)(?:north)?|tn|tru|t",
    "grid": r"(?:to)?grid(?:north)?|gn|(?:utm|mga|amg|nztm|bng)\d*(?:grid)?|g",
    "magnetic": "(?:to)?mag(?:netic|n)?(?:north)?|mn",
}
_APPARENT_AZIMUTH = _qualified(_AZIMUTH, _APPARENT) + "|aazi|dpaa"

_DEPTH_NAMES = (
    MEASURED_DEPTH_KEY,
    f"{DEPTH_KEY}|holedepth|pickdepth",
    _qualified("depth", f"{_FEATURE}|survey|surv|station|mid|at|s"),
    "at|distance|dist",
)
_CLASS = Role(
    "Class",
    (
        "class|classname|category|(?:dip|feature|pick)(?:type|class)|dipt",
        "type|kind|classification",
        f"(?:{_FEATURE}|dip|disc|event|tadpole)(?:type|class|classification|category|code|kind)|typeof(?:{_FEATURE})",
        "structure|feature|defect|discontinuity",
    ),
)
_NOTE = Role("Note", ("notes?", "comments?|remarks?|discrem"))
_WELL = Role(
    "Hole",
    (
        f"{WELL_KEY}|.*(?:hole|well|bore)(?:id|name|number|code)|site(?:id)?|collar(?:id)?|pointid|location|traverse(?:id)?",
    ),
)
_TOP = Role("Top", ("top|topdepth|depthtop|topmd|m?from|depthfrom|fromdepth|disctop",))
_BOTTOM = Role("Bottom", ("(?:bottom|base)(?:depth|md)?|depth(?:bottom|base)|m?to|depthto|todepth|discbase",))
_NORTH_REFERENCE = "(?:north|azimuth|azim|azi)ref(?:erence)?|northtype"
_MARK_SHAPE = {
    "length": Role("Length", ("length|brkh", "height", ".*dipheight")),
    "width": Role("Width", ("awidth|opening|brkw", "width")),
    "arc_start": Role("Arc start", ("azistart",)),
    "arc_end": Role("Arc end", ("aziend",)),
}

_COLLAR = r"collar|(?:bore|drill)?hole|bh|surface|nat|local|grid|mine|final|actual|(?:utm|mga|amg|nztm|bng|osgb)\d*"


def _coordinate(label: str, words: str, *others: str) -> Role:
    """A collar's coordinate, with or without the name of its grid."""
    word = f"(?:{words})(?:coord(?:inate)?s?)?"
    return Role(label, (f"{word}|coord(?:{words})", _qualified(word, _COLLAR), *others))


ROLES: dict[Purpose, dict[str, Role]] = {
    "picks": {
        "depth": Role("Depth", _DEPTH_NAMES),
        "plane_depth": Role("Plane's depth", ("depthplane",)),
        "top": _TOP,
        "bottom": _BOTTOM,
        "dip": Role(
            "Dip", (_qualified(_DIP, _FEATURE), f"{_DIP}(?:fromhorizontal)?|unstateddip", _qualified(_DIP, _RAW))
        ),
        "azimuth": Role(
            "Dip azimuth",
            (
                _qualified(_AZIMUTH, _FEATURE),
                f"dip{_DIRECTION}(?:n|fromnorth)?|ddir|ddr|directionofdip",
                f"(?:unstated)?{_AZIMUTH}",
                _qualified(_AZIMUTH, _RAW),
            ),
        ),
        "strike": Role("Strike", (f"(?:{_FEATURE})?{_STRIKE}",)),
        "apparent_dip": Role("Apparent dip", (_qualified(_DIP, _APPARENT) + "|adip|dpap", ".*dip.*app")),
        "apparent_azimuth": Role("Apparent azimuth", (_APPARENT_AZIMUTH,)),
        "apparent_strike": Role("Apparent strike", (_qualified(_STRIKE, _APPARENT),)),
        "true_dip": Role(
            "True dip", (_qualified(_DIP, _TRUE) + "|dptr|tdip|discdip", f"(?!dip{_DIRECTION}).*dip.*tru")
        ),
        "true_azimuth": Role("True azimuth", (_qualified(_AZIMUTH, f"{_TRUE}|truenorth|tn") + "|dpaz|tazi|discdir",)),
        "true_strike": Role("True strike", (_qualified(_STRIKE, _TRUE),)),
        "quadrant": Role("Dip quadrant", ("(?:dip)?(?:quadrant|quad)|dip(?:sense|side|towards?)",)),
        "alpha": Role("Alpha", (f"(?:{_FEATURE}|core)?(?:alpha|alfa|α)(?:angle)?",)),
        "beta": Role("Beta", (f"(?:{_FEATURE}|core)?(?:beta|β)(?:angle)?(?:from)?(?:{_TOP_LINE}|{_BOTTOM_LINE})?",)),
        "hole_inclination": Role(
            "Hole inclination", (f"(?:{_HOLE})?(?:{_INCLINATION}|tilt|plunge)|hdev|sdev|(?:{_HOLE})dip",)
        ),
        "hole_azimuth": Role("Hole azimuth", (f"hazim?|(?:{_HOLE}){_BEARING}",)),
        "north_reference": Role("North", ("trueazimuthnorth", f"north|{_NORTH_REFERENCE}")),
        "class": _CLASS,
        "group": Role("Group", ("group",)),
        "confidence": Role("Confidence", ("confidence|probability",)),
        "status": Role("Status", ("status",)),
        "diameter": Role("Diameter", ("diameter", "diahole|holediameter|avgcali|acal")),
        "arcs": Role("Visible arcs", ("visiblearcs|visibleazimuthranges|arcs",)),
        "aperture": Role("Aperture", ("aperture", "discapt")),
        "aperture_source": Role("Aperture's source", ("aperturesource",)),
        "electrical_aperture": Role("Electrical aperture", ("electricalaperture",)),
        "electrical_basis": Role("Electrical aperture's basis", ("electricalbasis",)),
        "quality": Role("Quality", ("quality|dipq",)),
        "note": _NOTE,
        "flag": Role("Flag", ("flag",)),
        "well": _WELL,
        **_MARK_SHAPE,
    },
    "survey": {
        "depth": Role("Depth", (*_DEPTH_NAMES, "station")),
        "inclination": Role(
            "Inclination",
            (f"(?:{_HOLE}|survey)?{_INCLINATION}(?:fromvert(?:ical)?)?|hdev|sdev|dipfromvertical", "tilt"),
        ),
        "dip": Role(
            "Dip",
            (
                f"(?:{_HOLE}|survey|collar|s)?(?:{_DIP}|plunge)|(?:{_INCLINATION}|dip|angle)fromhoriz(?:ontal)?|hornincl",
            ),
        ),
        "azimuth": Role(
            "Hole azimuth",
            (
                _qualified(f"(?:{_HOLE})?{_BEARING}", _NORTH_WORDS["true"]),
                _qualified(f"(?:{_HOLE})?{_BEARING}", _NORTH_WORDS["grid"]),
                _qualified(_BEARING, "corrected|corr|final"),
                f"hazim?|(?:{_HOLE}|survey|collar|s){_BEARING}|hornornt",
                f"{_BEARING}|{_AZIMUTH}",
                _qualified(f"(?:{_HOLE})?{_BEARING}", _NORTH_WORDS["magnetic"]),
            ),
        ),
        "tvd": Role("TVD", ("(?:tvd|tvdepth|(?:true)?vert(?:ical)?depth)(?:r?kb|b?rt|b?df|b?gl)?",)),
        "elevation": Role(
            "Elevation", ("z|zcoord(?:inate)?|rl|elev|elevation", "tvd(?:ss|msl|nap)|sstvd|subsea(?:depth)?")
        ),
        "north": Role(
            "North", ("ns|dy|dn|(?:north|ns|y)offset|northsouth|localnorth", "north|northing", "y|ycoord(?:inate)?")
        ),
        "east": Role("East", ("ew|dx|de|(?:east|ew|x)offset|eastwest|localeast", "east|easting", "x|xcoord(?:inate)?")),
        "north_reference": Role("North reference", (_NORTH_REFERENCE,)),
        "note": _NOTE,
        "well": _WELL,
    },
    "marks": {
        "depth": Role("Middle depth", _DEPTH_NAMES),
        "top": _TOP,
        "bottom": _BOTTOM,
        "azimuth": Role("Azimuth", (_APPARENT_AZIMUTH, _AZIMUTH)),
        "class": _CLASS,
        "note": _NOTE,
        "well": _WELL,
        **_MARK_SHAPE,
        "tilt": Role("Tilt", ("tilt|brkt",)),
    },
    "curves": {"depth": Role("Depth", _DEPTH_NAMES), "well": _WELL},
    "intervals": {
        "top": Role("From", (*_TOP.patterns, "(?:md|interval|geol|lith|litho)(?:top|from)|frommd|start(?:depth)?")),
        "bottom": Role(
            "To", (*_BOTTOM.patterns, "(?:md|interval|geol|lith|litho)(?:base|bottom|to)|tomd|end(?:depth)?")
        ),
        "depth": Role("Single depth", _DEPTH_NAMES),
        "lithology": Role(
            "Lithology",
            ("lith(?:o|ology)?(?:1|name)?|rock(?:type|name)?", "(?:litho?|lithology|rock)code1?|geology|facies"),
        ),
        "formation": Role(
            "Formation",
            ("(?:formation|fm|surface|marker|horizon)(?:top|name)?|topname|strat(?:igraphy|unit)?|geolform|geolgeol",),
        ),
        "description": Role("Description", ("(?:geol|lith|litho|lithology|rock)?desc(?:r|ription)?",)),
        "note": Role("Comment", _NOTE.patterns),
        "well": _WELL,
    },
}
# Compiling this takes 20 ms, so it waits for its first use.
_ANY_ROLE = "|".join(p for roles in ROLES.values() for role in roles.values() for p in role.patterns)
# Added afterwards, since words such as "Client" and "Date" stand in titles, and must not mark a row as the header.
ROLES["intervals"]["colour"] = Role("Colour", ("colou?r|rgb|hex",))
ROLES["collars"] = {
    "well": Role("Hole", (WELL_KEY, *_WELL.patterns, "id|name")),
    "easting": _coordinate("Easting", "eastings?|east|x|e", "rechtswert|locanate|localocx|eastings?.+"),
    "northing": _coordinate("Northing", "northings?|north|y|n", "hochwert|locanatn|localocy|northings?.+"),
    "elevation": _coordinate(
        "Elevation",
        "elevation|elev|rl|z",
        "(?:ground|reduced)?level|(?:loca)?gl|localocz|groundelevation|height|(?:elevation|elev|rl).+",
    ),
    "total_depth": Role(
        "Total depth",
        ("(?:max(?:imum)?|total|final|end|eoh|hole|drilled)(?:depth|length)|eoh|td|locafdep", "depth|length"),
    ),
    **{role: ROLES["survey"][role] for role in ("inclination", "dip", "azimuth", "north_reference")},
    "grid": Role("Grid", ("grid(?:id|name)?|crs|epsg|coord(?:inate)?sys(?:tem)?|projection",)),
    "datum": Role("Depth datum", ("depth(?:datum|reference)|collardatum",)),
    "client": Role("Client", ("client|operator",)),
    "site": Role("Site", ("site(?:name)?", "project(?:name)?|prospect|field")),
    "drilled": Role("Drilled", ("(?:date)?(?:drilled|completed|finished)|(?:drill(?:ed|ing)?|end|completion)date",)),
    "logged": Role("Logged", ("(?:date)?logged|log(?:ged|ging)?date",)),
    "interpreted": Role("Interpreted", ("(?:date)?interpreted",)),
    "tool": Role("Tool", ("tool|probe|sonde",)),
    "contractor": Role("Contractor", ("(?:logging)?contractor",)),
    "interpreter": Role("Interpreter", ("interpreter|interpretedby",)),
    # What a campaign's import gives a log that does not say so itself.
    "top": Role("Image's top", ("(?:image|log|picture)(?:top|start|from)(?:depth)?", "top|topdepth|depthtop")),
    "step": Role("Image's step", ("(?:image|log|picture|depth|row)?step",)),
    "diameter": Role("Hole diameter", ("(?:(?:bore|drill)?hole|bit)?dia(?:m|meter)?|(?:hole|bit)size",)),
    "oriented_to": Role("Image's azimuth 0", ("(?:image|log)?orientedto|(?:image|log)(?:orientation|reference)",)),
    "image_north": Role("Image's north", ("(?:image|log)north",)),
    "declination": Role("Declination", ("(?:mag(?:netic)?)?declination|magdec",)),
}


def is_known_name(name: str) -> bool:
    """Whether a name has a role in any kind of table."""
    return re.fullmatch(_ANY_ROLE, split_name(name).key) is not None or halves_of_name(name) is not None


def halves_of_name(name: str) -> tuple[str, str] | None:
    """The two angles in a name such as "Dip/Direction" or "Strike / Dip", or None for another name."""
    if name.count("/") != 1:
        return None
    first, second = map(str.strip, name.split("/"))
    angles = ("dip", "true_dip", "apparent_dip", "alpha", "inclination")
    return (first, second) if has_role(first, *angles) or has_role(second, *angles) else None


def has_role(name: str, *roles: str) -> bool:
    """Whether a name suits one of these roles, in any kind of table but collars, where "ID" or "Name" is a hole's."""
    kinds = [known for purpose, known in ROLES.items() if purpose != "collars"]
    patterns = [pattern for known in kinds for role in roles if role in known for pattern in known[role].patterns]
    return any(re.fullmatch(pattern, split_name(name).key) for pattern in patterns)


def is_bare_azimuth(name: str) -> bool:
    """Whether a name, such as "Azimuth", fails to say whose direction it is."""
    return re.fullmatch(_DIRECTION, split_name(name).key) is not None


def north_in_name(name: str) -> North | None:
    """The north that an azimuth's name states, as "AZIM_TN" and "UTM Azimuth" do."""
    key = split_name(name).key
    azimuth = f"(?:{_HOLE}|dip)?{_BEARING}"
    return next((north for north, words in _NORTH_WORDS.items() if re.fullmatch(_qualified(azimuth, words), key)), None)


def strike_rule_in_name(name: str) -> Literal["right-hand", "left-hand"] | None:
    key = split_name(name).key
    if re.search("rhr|right|rh$", key):
        return "right-hand"
    return "left-hand" if re.search("lhr|left|lh$", key) else None


def beta_line_in_name(name: str) -> Literal["top", "bottom"] | None:
    key = split_name(name).key
    if re.search(f"(?:{_TOP_LINE})$", key):
        return "top"
    return "bottom" if re.search(f"(?:{_BOTTOM_LINE})$", key) else None
