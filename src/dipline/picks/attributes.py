"""The lists from which a structure is described, such as its roughness and its infill."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Objects

LONGEST_NAME = 40
LONGEST_MEANING = 200
MOST_LISTS = 40
MOST_VALUES = 500
AGS_HEADINGS = {
    "DISC_RGH": "small-scale roughness",
    "DISC_PLAN": "planarity",
    "DISC_JRC": "joint roughness coefficient",
    "DISC_APP": "surface appearance",
    "DISC_APOB": "aperture observation",
    "DISC_INFM": "infill",
    "DISC_TERM": "termination",
    "DISC_WETH": "wall weathering",
    "DISC_SEEP": "seepage",
}
"""The headings of the AGS group DISC that a list can fill."""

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


def codes_from(attributes: Objects, name: str) -> Objects:
    """For a column of picks' pairs, each pick's code from one list, or ""."""
    rows = attributes.tolist()
    codes = {pairs: dict(pairs).get(name, "") for pairs in set(rows)}
    return np.fromiter(map(codes.__getitem__, rows), object, len(rows))
