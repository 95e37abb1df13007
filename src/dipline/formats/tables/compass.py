"""Directions that are written with the letters of the compass."""

import re

from dipline.formats.delimited import parse_number

_POINTS = ["N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW"]
_POINT_DEG = {point: 22.5 * at for at, point in enumerate(_POINTS)}
_BEARING = re.compile(r"([NS]) ?(\d[^A-Z]{0,15}?) ?([EW])", re.IGNORECASE | re.ASCII)
_DIP_WITH_POINT = re.compile(r"(.*[\d'′’\"″”]) ?[°º]? ?([NSEW]{1,3})", re.IGNORECASE)


def compass_point_deg(cell: str) -> float | None:
    """The azimuth of a point such as "SW" or "north-east", or None for other text."""
    letters = re.sub(r"(N)ORTH|(S)OUTH|(E)AST|(W)EST|[ -]", r"\1\2\3\4", cell[:30].upper())
    return _POINT_DEG.get(letters)


def bearing_deg(cell: str) -> float | None:
    """The azimuth of a quadrant bearing, or None for other text.

    >>> bearing_deg("S25E")
    155.0
    """
    found = _BEARING.fullmatch(cell)
    angle = parse_number(found[2]) if found else None
    if not found or angle is None or angle.unit not in ("", "°", "º") or not angle.value <= 90:
        return None
    angle_deg = angle.value
    from_north_deg = angle_deg if found[1].upper() == "N" else 180 - angle_deg
    return from_north_deg if found[3].upper() == "E" else (360 - from_north_deg) % 360


def split_dip(cell: str) -> tuple[str, str]:
    """A dip such as "35 SE" as its number and its point of the compass, which is "" if it has none."""
    found = _DIP_WITH_POINT.fullmatch(cell) if len(cell) < 30 and cell[-1:].isalpha() else None
    return (found[1], found[2]) if found and found[2].upper() in _POINT_DEG else (cell, "")
