"""A project's list of classes, and how picks from a model or a table fit into it."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import permutations

import numpy as np

from dipline.errors import DiplineError
from dipline.picks.classes import (
    BRIGHT_FRACTURE,
    DARK_FRACTURE,
    NEUTRAL_NAMES,
    STANDARD_CLASSES,
    PickClass,
    own_names,
    renamed,
)
from dipline.well.images import WellImage
from dipline.well.interpretation import Edit, Interpretation
from dipline.well.pixels import PixelPicks

NEW_CLASS_COLOUR = "#bdbdbd"
_STANDARD_GROUPS = {standard.name: standard.group for standard in STANDARD_CLASSES}


def classes_by_name(classes: tuple[PickClass, ...]) -> dict[str, PickClass]:
    """Each class under every name that its picks may go by, in the project's order."""
    by_name = {pick_class.name: pick_class for pick_class in classes}
    for pick_class in classes:
        for name in _names_from_models(pick_class):
            by_name.setdefault(name, pick_class)
    return by_name


def opposite_classes(classes: tuple[PickClass, ...]) -> dict[str, str]:
    """The project's names for dark and bright fractures, each with the other."""
    dark, bright = (own_names(classes).get(name, name) for name in (DARK_FRACTURE, BRIGHT_FRACTURE))
    return {dark: bright, bright: dark}


def with_name(pick_class: PickClass, name: str) -> PickClass:
    """The class under another name. A standard one remembers its first, and either of its first names restores it."""
    if pick_class.standard_name not in _STANDARD_GROUPS:
        return replace(pick_class, name=name)
    if name in _names_from_models(pick_class):
        return replace(pick_class, name=pick_class.standard_name, renamed_from="")
    return replace(pick_class, name=name, renamed_from=pick_class.standard_name)


def _names_from_models(pick_class: PickClass) -> set[str]:
    """What a model or a table may call a class."""
    return {pick_class.standard_name, NEUTRAL_NAMES.get(pick_class.standard_name, pick_class.standard_name)}


def classes_as_named(interpretation: Interpretation, image: WellImage) -> tuple[PickClass, ...]:
    """The classes under the names that picks have for them, `image`'s first. One has two if its images differ."""
    named: dict[str, PickClass] = {}
    for pick_class in interpretation.classes:
        for each in (image, *interpretation.images):
            name = each.class_name(pick_class.name)
            if name not in named:
                named[name] = pick_class if name == pick_class.name else replace(pick_class, name=name)
    return tuple(named.values())


def set_classes(interpretation: Interpretation, classes: tuple[PickClass, ...], new_names: Mapping[str, str]) -> Edit:
    """The edit that replaces the list of classes. Picks follow `new_names`, and take their class's group."""
    check_classes(classes)
    groups = {pick_class.name: pick_class.group for pick_class in classes}
    old = interpretation.picks
    names = renamed(old.class_name, new_names)
    if lost := set(names) - set(groups) - {""}:
        raise DiplineError(f"The class '{min(lost)}' still has picks. Give them another class before removing it.")
    new = old.changed(class_name=names, group=[groups.get(name, "") for name in names])
    differs = (new.class_name != old.class_name) | (new.group != old.group)
    edit = interpretation.changing("Change classes", classes=classes)
    return replace(edit, removed=old.where(differs), added=new.where(differs))


def in_classes(picks: PixelPicks, classes: tuple[PickClass, ...]) -> PixelPicks:
    """The picks, with the project's own spelling and group wherever it has their class."""
    known = {name.casefold(): pick_class for name, pick_class in reversed(classes_by_name(classes).items())}
    for name, group in set(zip(picks.class_name, picks.group, strict=True)):
        ours = known.get(name.casefold())
        if ours is not None and (ours.name, ours.group) != (name, group):
            rows = picks.class_name == name
            class_names = np.where(rows, ours.name, picks.class_name)
            picks = picks.changed(class_name=class_names, group=np.where(rows, ours.group, picks.group))
    return picks


def with_new_classes(interpretation: Interpretation, edit: Edit) -> Edit:
    """The edit, which also adds the classes of its picks that the project does not have yet."""
    classes = edit.after.get("classes", interpretation.classes)
    unknown_names = set(edit.added.class_name.tolist()) - {"", *(pick_class.name for pick_class in classes)}
    if not unknown_names:
        return edit
    known = {name.casefold() for name in classes_by_name(classes)}
    new: dict[str, PickClass] = {}
    for name in sorted(unknown_names):  # of two spellings, the one with capitals comes first
        if name.casefold() not in known:
            group = min(edit.added.group[edit.added.class_name == name])
            new.setdefault(name.casefold(), PickClass(name, group, NEW_CLASS_COLOUR))
    every = (*classes, *(new[key] for key in sorted(new)))
    edit = replace(edit, added=in_classes(edit.added, every))
    if not new:
        return edit
    before = {**edit.before, "classes": interpretation.classes}
    return replace(edit, before=before, after={**edit.after, "classes": every})


def check_classes(classes: tuple[PickClass, ...]) -> None:
    """Raise DiplineError for a list that a project cannot have."""
    names = [pick_class.name.casefold() for pick_class in classes]
    keys = [pick_class.key for pick_class in classes if pick_class.key]
    if "" in names or len(set(names)) < len(names):
        raise DiplineError("Each class needs a name of its own.")
    if len(set(keys)) < len(keys):
        raise DiplineError("Two classes have the same key.")
    for one, other in permutations(classes, 2):
        if (one.renamed_from or other.renamed_from) and one.name.casefold() in _names_from_models(other):
            raise DiplineError(f"The name '{one.name}' is taken: models and tables use it for '{other.name}'.")
    groups = {pick_class.standard_name: pick_class.group for pick_class in classes}
    if any(groups.get(name) != group for name, group in _STANDARD_GROUPS.items()):
        raise DiplineError("The standard classes cannot be removed, and keep their groups.")
