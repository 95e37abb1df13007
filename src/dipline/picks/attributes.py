"""The lists from which a structure is described, such as its roughness and its infill."""

from dataclasses import dataclass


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
