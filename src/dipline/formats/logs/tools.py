"""What an image's name, unit and description tell of the tool that measured it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dipline.formats.las import Item
from dipline.formats.logs.arrays import words
from dipline.image_log import HighIs, ImageKind

_INCH_M = 0.0254
_FMI = re.compile(r"\b(fmi|fbst)")
_ELECTRICAL = re.compile(r"\b(fmi|fms|cmi|xrmi|emi|obmi|ngi|gvr|rab|microresistivity|electrical)\b")
_ACOUSTIC = re.compile(r"\b(acoustic|ultrasonic|atv|abi\d*|bhtv|ubi|cbil|amplitude|ampl?|awbk|awcn)\b")
_OPTICAL = re.compile(r"\b(optical|optv|otv|obi\d*)\b")
# What is measured: its units, the words for it, the kind of image, and how its high values are drawn.
_QUANTITIES: tuple[tuple[str, str, str, ImageKind, HighIs], ...] = (
    ("resistivity", r"(ohm|ω)s? ?m?", r"\b(\w*resistivity|res)\b", "electrical", "bright"),
    ("conductivity", r"m?(s|mhos?|siemens) m|m?mhos?", r"\b(\w*conductivity|cond)\b", "electrical", "dark"),
    ("travel time", r"[uµμ]s(ec)?", r"\b((travel|transit) ?time|tt|ttbk)\b", "acoustic", "dark"),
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


def recognise(image: Item, parameters: Sequence[Item], coloured: bool, picture: bool) -> Tool:
    if picture or coloured:
        name = "a picture" if picture else "an optical image"
        return Tool("optical" if coloured else "other", "bright", "as the picture shows it", name, 0.0)
    text = words(f"{image.name} {image.description}")
    tool = _by_quantity(words(image.unit), text) or _by_name(text)
    if tool.kind in ("acoustic", "optical"):
        return replace(tool, name=f"an {tool.kind} image", investigation_m=0.0)
    named_tools = words(" ".join(item.value for item in parameters if item.name.upper() == "TOOL"))
    if tool.kind == "electrical" and _FMI.search(f"{text} {named_tools}"):
        return replace(tool, name="recognised tool FMI", investigation_m=0.39 * _INCH_M, resolution_m=0.2 * _INCH_M)
    return tool


def _by_quantity(unit: str, text: str) -> Tool | None:
    for quantity, units, _, kind, high_is in _QUANTITIES:
        if re.fullmatch(units, unit):
            return Tool(kind, high_is, f"{quantity}, by its unit")
    named = [
        Tool(kind, high_is, f"{quantity}, by its name")
        for quantity, _, names, kind, high_is in _QUANTITIES
        if re.search(names, text)
    ]
    return named[0] if len(named) == 1 else None


def _by_name(text: str) -> Tool:
    if _FMI.search(text):
        return Tool("electrical", "dark", "usual for FMI, which measures conductivity; the file does not say")
    if _ELECTRICAL.search(text):
        return Tool("electrical")
    if _OPTICAL.search(text):
        return Tool("optical", "bright", "brightness, by its name")
    return Tool("acoustic", "bright", "acoustic amplitude, by its name") if _ACOUSTIC.search(text) else Tool()
