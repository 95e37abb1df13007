"""What kinds of plane there are."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from dipline.geometry.arrays import Objects

BEDDING = "bedding"
CROSS_BED = "cross-bed"
DARK_FRACTURE = "conductive fracture"
BRIGHT_FRACTURE = "resistive fracture"
NEUTRAL_NAMES = {DARK_FRACTURE: "dark fracture", BRIGHT_FRACTURE: "bright fracture"}
"""What those two classes are called on an image that cannot tell conductive from resistive."""
GROUPS = ("bedding", "fracture")


@dataclass(frozen=True)
class PickClass:
    """`group` is one of GROUPS or "". `key` is a digit from 1 to 9, or "".

    A standard class that the user has renamed keeps its first name, which models know it by, in `renamed_from`.
    """

    name: str
    group: str
    colour: str
    key: str = ""
    renamed_from: str = ""

    @property
    def standard_name(self) -> str:
        """A standard class's first name, and any other class's only one."""
        return self.renamed_from or self.name


# Colours from the Okabe-Ito set, which colour-blind users can tell apart.
STANDARD_CLASSES = (
    PickClass(BEDDING, "bedding", "#00c08b", "1"),
    PickClass(DARK_FRACTURE, "fracture", "#56b4e9", "2"),
    PickClass(BRIGHT_FRACTURE, "fracture", "#e88cc0", "3"),
    PickClass("fault", "fracture", "#d55e00", "4"),
    PickClass("stylolite", "", "#0072b2", "5"),
    PickClass(CROSS_BED, "bedding", "#f0e442", "6"),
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


def names_on_image(shows_conductivity: bool) -> Mapping[str, str]:
    """The classes that go by another name on an image, with those names."""
    return {} if shows_conductivity else NEUTRAL_NAMES


def own_names(classes: Iterable[PickClass]) -> dict[str, str]:
    """The standard classes that the user has renamed, with their new names."""
    return {each.renamed_from: each.name for each in classes if each.renamed_from}


def renamed(class_names: Objects, new_names: Mapping[str, str]) -> Objects:
    """The names with each key of `new_names` replaced by its value."""
    result = class_names.copy()
    for old, new in new_names.items():
        result[class_names == old] = new
    return result
