"""What an image's name, unit and description tell of the tool that measured it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, cast, get_args

from dipline.formats.las_items import Item
from dipline.formats.logs.arrays import words
from dipline.image_log import HighIs, ImageKind

_INCH_M = 0.0254
_FMI = re.compile(r"\b(fmi|fbst)")
_OTHER_ELECTRICAL_TOOL = re.compile(r"\b(fms|cmi|xrmi|emi|obmi|ngi|gvr|rab)\b")
_ELECTRICAL = re.compile(rf"{_FMI.pattern}|{_OTHER_ELECTRICAL_TOOL.pattern}|\b(microresistivity|electrical)\b")
_ACOUSTIC = re.compile(r"\b(acoustic|ultrasonic|atv|abi\d*|bhtv|ubi|cbil|amplitude|ampl?)\b")
_AMPLITUDE_CHANNEL = re.compile(r"\b(awbk|awcn|bhta\d*)\b")
_OPTICAL = re.compile(r"\b(optical|optv|otv|obi\d*)\b")


class _Quantity(NamedTuple):
    """What an image measures: patterns for its units and its names, and how such an image is drawn."""

    name: str
    units: str
    words: str
    kind: ImageKind
    high_is: HighIs


_QUANTITIES = (
    _Quantity("resistivity", r"(ohm|ω)s? ?m?", r"\b(\w*resistivity|res)\b", "electrical", "bright"),
    _Quantity("conductivity", r"m?(s|mhos?|siemens) m|m?mhos?", r"\b(\w*conductivity|cond)\b", "electrical", "dark"),
    _Quantity("travel time", r"[uµμ]s(ec)?", r"\b((travel|transit) ?time|tt|ttbk|bhtt\d*)\b", "acoustic", "dark"),
)


@dataclass(frozen=True)
class Tool:
    """None is unknown. `why_high_is` and `name` are worded for the user."""

    kind: ImageKind = "other"
    high_is: HighIs | None = None
    why_high_is: str = ""
    name: str = ""
    investigation_m: float | None = None
    resolution_m: float | None = None


_FMI_IMAGE = Tool("electrical", "dark", "usual for FMI, which measures conductivity; the file does not say")
_AMPLITUDE_IMAGE = Tool("acoustic", "bright", "acoustic amplitude, by its name")


def recognise(image: Item, parameters: Sequence[Item], coloured: bool, picture: bool) -> Tool:
    """The tool behind an image. Its unit counts most, then its name, then the tool's rule, and its description last."""
    exported_kinds = [
        item.value for item in parameters if item.name == "IMAGEKIND" and item.value in get_args(ImageKind)
    ]
    if exported_kinds:
        return Tool(cast(ImageKind, exported_kinds[0]))
    if picture or coloured:
        name = "a picture" if picture else "an optical image"
        return Tool("optical" if coloured else "other", "bright", "as the picture shows it", name, 0.0)
    name, description = words(image.name), words(image.description)
    named_tools = words(" ".join(item.value for item in parameters if item.name.upper() == "TOOL"))
    mentions_fmi = bool(_FMI.search(f"{name} {description} {named_tools}"))
    tool = _by_unit(words(image.unit)) or _by_quantity(name, "name") or _by_channel(name)
    if tool is None:
        tool = _by_quantity(description, "description") or _by_tool_name(name) or _by_tool_name(description) or Tool()
        # Exports describe FMI's conductivity images as "resistivity".
        of_another_tool = _OTHER_ELECTRICAL_TOOL.search(name)
        if mentions_fmi and tool.kind == "electrical" and tool.high_is != "dark" and not of_another_tool:
            tool = _FMI_IMAGE
    if tool.kind in ("acoustic", "optical"):
        return replace(tool, name=f"an {tool.kind} image", investigation_m=0.0)
    if tool.kind == "electrical" and mentions_fmi:
        return replace(tool, name="recognised tool FMI", investigation_m=0.39 * _INCH_M, resolution_m=0.2 * _INCH_M)
    return tool


def _by_unit(unit: str) -> Tool | None:
    for quantity in _QUANTITIES:
        if re.fullmatch(quantity.units, unit):
            return Tool(quantity.kind, quantity.high_is, f"{quantity.name}, by its unit")
    return None


def _by_quantity(text: str, what_text_is: str) -> Tool | None:
    """The one quantity that the text names."""
    named = [quantity for quantity in _QUANTITIES if re.search(quantity.words, text)]
    if len(named) != 1:
        return None
    return Tool(named[0].kind, named[0].high_is, f"{named[0].name}, by its {what_text_is}")


def _by_channel(name: str) -> Tool | None:
    """The rule for a channel whose name belongs to one tool."""
    if _FMI.search(name):
        return _FMI_IMAGE
    return _AMPLITUDE_IMAGE if _AMPLITUDE_CHANNEL.search(name) else None


def _by_tool_name(text: str) -> Tool | None:
    if _ELECTRICAL.search(text):
        return Tool("electrical")
    if _OPTICAL.search(text):
        return Tool("optical", "bright", "brightness, by its name")
    return _AMPLITUDE_IMAGE if _ACOUSTIC.search(text) or _AMPLITUDE_CHANNEL.search(text) else None
