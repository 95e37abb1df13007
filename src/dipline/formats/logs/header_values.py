"""Values that a log's header states as parameters, each with words that say where it came from."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from dipline.formats.las_items import Item
from dipline.formats.logs.arrays import listing, words
from dipline.formats.logs.channels import ImageChannel
from dipline.image_log.option_table import LogOption
from dipline.units import degrees_per, metres_per

GIVEN = "given"
DEFAULT = "default"
UNSTATED = "the file does not say"

_NULL = re.compile(r"-9999?([.,]\d*)?")
_ORIENTATION_NAMES = ("ORIENT", "ORIENTATION")
_NORTH_NAMES = ("NORTH", "NREF", "NORTHREF", "NORTHREFERENCE", "AZREF", "AZIREF", "AZIMREF", "AZIMUTHREFERENCE")
_DECLINATION_NAMES = ("MDEC", "MDECL", "DECL", "DECLINATION", "MAGDEC", "MAGDECL", "MAGNETICDECLINATION")
_NORTHS = {"true": "t|true|geo|geographic(al)?", "grid": "g|grid", "magnetic": "m|magn?|magnetic"}
_HIGH_SIDE = re.compile(r"high ?side|hs|top of hole|toh")
_DECLINATION = re.compile(
    r"(?P<angle>[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?) *(°|dega?|degrees?)? *(?P<side>e|east|w|west)?"
)


@dataclass(frozen=True)
class SourcedValue:
    """A value and, in words, where it came from. `value` is None when unknown, and `source` then says why.

    The log cannot open while a `required` value is unknown.
    """

    value: Any
    source: str
    required: bool = False

    def unless_given(self, given: Any) -> "SourcedValue":
        """The user's value in place of this one, unless that is None."""
        return self if given is None else SourcedValue(given, GIVEN, self.required)


def parameters_named(image: ImageChannel, names: Sequence[str]) -> list[Item]:
    """The different values that the file gives under any of these names, whatever their case or punctuation."""
    items = {
        (item.value.upper(), item.unit.upper()): item
        for item in image.parameters
        if words(item.name).replace(" ", "").upper() in names and item.value and not _NULL.fullmatch(item.value)
    }
    return list(items.values())


def stated_length(image: ImageChannel, names: Sequence[str], option: LogOption) -> SourcedValue:
    """In metres, if it has a unit and is plausible for the option."""
    items = [_with_unit(item) for item in parameters_named(image, names)]
    if not items:
        return SourcedValue(None, UNSTATED)
    lengths_m = [_number(item.value) * (metres_per(item.unit) or math.nan) for item in items]
    if len(items) > 1 and not all(math.isclose(length_m, lengths_m[0], rel_tol=0.005) for length_m in lengths_m):
        return _several(items)
    if not items[0].unit:
        return SourcedValue(None, f"{_quoted(items[0])}, has no unit")
    if not option.allows(lengths_m[0]):
        return SourcedValue(None, f"{_quoted(items[0])}, is not believable")
    return SourcedValue(round(lengths_m[0], 9), _quoted(items[0]))


def stated_choice(image: ImageChannel, names: Sequence[str], option: LogOption) -> SourcedValue:
    """One of the option's choices, written as it is on the command line."""
    choices = {words(choice): choice for choice in option.choices}
    return _agreed(parameters_named(image, names), lambda item: choices.get(words(item.value)))


def stated_oriented_to(image: ImageChannel) -> SourcedValue:
    """Whether azimuth 0 is "north" or "high-side"."""
    return _agreed(parameters_named(image, _ORIENTATION_NAMES), _oriented_to)


def stated_north(image: ImageChannel) -> SourcedValue:
    """Which north the log counts from: "true", "grid" or "magnetic"."""
    orientations = parameters_named(image, _ORIENTATION_NAMES)
    naming_a_north = [item for item in orientations if _oriented_to(item) == "north" and _north(item)]
    return _agreed([*parameters_named(image, _NORTH_NAMES), *naming_a_north], _north)


def stated_declination(image: ImageChannel) -> SourcedValue:
    """The magnetic declination, in degrees east of true north."""
    return _agreed(parameters_named(image, _DECLINATION_NAMES), _declination_deg)


def stated_angle(image: ImageChannel, names: Sequence[str]) -> SourcedValue:
    """An angle in degrees, which is not a declination."""
    return _agreed(
        parameters_named(image, names), lambda item: None if math.isnan(angle := _number(item.value)) else angle
    )


def _agreed(items: Sequence[Item], meaning_of: Callable[[Item], Any]) -> SourcedValue:
    """What the items mean, if all are understood and mean the same."""
    if not items:
        return SourcedValue(None, UNSTATED)
    meanings = [meaning_of(item) for item in items]
    if None in meanings:
        return SourcedValue(None, f"{_quoted(items[meanings.index(None)])}, is not understood")
    return SourcedValue(meanings[0], _quoted(items[0])) if len(set(meanings)) == 1 else _several(items)


def _oriented_to(item: Item) -> str | None:
    text = words(item.value)
    if _HIGH_SIDE.fullmatch(text):
        return "high-side"
    # A bare TRUE or T may only mean that the image is oriented.
    names_a_north = _north(item) is not None and text not in ("true", "t", "g", "m")
    return "north" if names_a_north or text in ("north", "n") else None


def _north(item: Item) -> str | None:
    text = words(item.value).replace(" ", "")
    for north, spellings in _NORTHS.items():
        if re.fullmatch(f"({spellings})(n|north)?|(n|north)({spellings})", text):
            return north
    return None


def _declination_deg(item: Item) -> float | None:
    """Degrees east. The side may follow the angle, or stand in the description: "declination, west"."""
    written = _DECLINATION.fullmatch(item.value.lower())
    unit = words(item.unit)
    size_deg = 1.0 if unit in ("", "dega") else degrees_per(unit)
    if written is None or size_deg is None:
        return None
    angle_deg, side = _number(written["angle"]) * size_deg, written["side"] or ""
    described = set(words(item.description).split())
    if not side and "west" in described and not described & {"east", "negative", "neg", "minus"} and angle_deg > 0:
        side = "west"
    if abs(angle_deg) > 180 or (side and angle_deg < 0):
        return None
    return -angle_deg if side.startswith("w") else angle_deg


def _with_unit(item: Item) -> Item:
    """Some files write the unit after the value."""
    value, _, unit = item.value.rpartition(" ")
    return item._replace(value=value, unit=unit) if not item.unit and metres_per(unit) else item


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def _several(items: Sequence[Item]) -> SourcedValue:
    values = [f"{item.value[:40]} {item.unit}".rstrip() for item in items]
    return SourcedValue(None, f"the file gives several: {listing(values)}")


def _quoted(item: Item) -> str:
    return f"parameter {item.name}, {item.value[:40]} {item.unit.lower()}".rstrip()
