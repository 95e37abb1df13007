"""The lists from which a structure is described, such as its roughness and its infill."""

from collections.abc import Mapping
from dataclasses import dataclass

LoggedCodes = tuple[tuple[str, str], ...]
"""How one pick is described: (list name, code) pairs, in order of name. No code is empty."""


@dataclass(frozen=True)
class AttributeValue:
    """`code` is the short text that a pick holds and a log prints."""

    code: str
    meaning: str = ""


@dataclass(frozen=True)
class AttributeList:
    """`name` also heads the attribute's column. `ags_heading` is where AGS puts it, such as "DISC_RGH", or ""."""

    name: str
    values: tuple[AttributeValue, ...]
    ags_heading: str = ""


def with_codes(pairs: LoggedCodes, codes: Mapping[str, str]) -> LoggedCodes:
    """A pick's pairs with other codes from some lists, by name. "" takes a code away."""
    return tuple(sorted((name, code) for name, code in (dict(pairs) | dict(codes)).items() if code))
