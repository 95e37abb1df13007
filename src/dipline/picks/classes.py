"""What kinds of plane there are."""

import re
from dataclasses import dataclass
from functools import lru_cache

BEDDING = "bedding"
DARK_FRACTURE = "conductive fracture"
BRIGHT_FRACTURE = "resistive fracture"
GROUPS = ("bedding", "fracture")


@dataclass(frozen=True)
class PickClass:
    """`group` is one of GROUPS or "". `key` is a digit from 1 to 9, or ""."""

    name: str
    group: str
    colour: str
    key: str = ""


# Colours from the Okabe-Ito set, which colour-blind users can tell apart.
STANDARD_CLASSES = (
    PickClass(BEDDING, "bedding", "#00c08b", "1"),
    PickClass(DARK_FRACTURE, "fracture", "#56b4e9", "2"),
    PickClass(BRIGHT_FRACTURE, "fracture", "#e88cc0", "3"),
    PickClass("fault", "fracture", "#d55e00", "4"),
    PickClass("stylolite", "", "#0072b2", "5"),
    PickClass("cross-bed", "bedding", "#f0e442", "6"),
)

_GROUP_WORDS = {
    "fracture": re.compile(r"frac|fault|joint|vein"),
    "bedding": re.compile(r"(?<![a-z])(?:cross|x)?bed|lamina"),
}


@lru_cache(maxsize=1024)
def guess_group(class_name: str) -> str:
    """The group that a class name from another program implies, or "". Drilling damage is not a natural fracture."""
    name = class_name.lower()
    if "induced" in name:
        return ""
    return next((group for group, words in _GROUP_WORDS.items() if words.search(name)), "")


def shown_name(class_name: str, electrical: bool) -> str:
    """Only an electrical image can say conductive or resistive."""
    neutral = {DARK_FRACTURE: "dark fracture", BRIGHT_FRACTURE: "bright fracture"}
    return class_name if electrical else neutral.get(class_name, class_name)
