"""Edits that reach beyond single picks: intervals, classes and the log's geometry."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from dipline.edits.work import Edit, Source, Work
from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Picks
from dipline.picks.classes import STANDARD_CLASSES, PickClass
from dipline.picks.placing import regauged, regauged_depths, regauged_mark

IntervalState = Literal["reviewed", "poor image", "to do"]
_NEW_CLASS_COLOUR = "#bdbdbd"


def mark_interval(work: Work, top_m: float, bottom_m: float, state: IntervalState) -> Edit:
    span = intervals.union([top_m, bottom_m])
    reviewed_m, poor_m = (
        intervals.union(spans, span) if state == own else intervals.subtract(spans, span)
        for spans, own in ((work.reviewed_m, "reviewed"), (work.poor_m, "poor image"))
    )
    return work.changing(f"Mark as {state}", reviewed_m=reviewed_m, poor_m=poor_m)


def set_classes(work: Work, classes: tuple[PickClass, ...], renamed: Mapping[str, str]) -> Edit:
    """Replace the list of classes. Picks follow `renamed`, old name to new, and take their class's group."""
    _check_classes(classes)
    groups = {pick_class.name: pick_class.group for pick_class in classes}
    names = np.array([renamed.get(name, name) for name in work.picks.class_name], object)
    if lost := set(names) - set(groups) - {""}:
        raise DiplineError(f"The class '{min(lost)}' still has picks. Give them another class before removing it.")
    picks = work.picks.changed(class_name=names, group=[groups.get(name, "") for name in names])
    differs = (picks.class_name != work.picks.class_name) | (picks.group != work.picks.group)
    return replace(work.changing("Change classes", classes=classes), removed=work.picks[differs], added=picks[differs])


def in_classes(picks: Picks, classes: tuple[PickClass, ...]) -> Picks:
    """A model names a class only. Where the project has that class, its spelling and group hold."""
    known = {pick_class.name.casefold(): pick_class for pick_class in classes}
    for name, group in set(zip(picks.class_name, picks.group, strict=True)):
        if (ours := known.get(name.casefold())) and (ours.name, ours.group) != (name, group):
            rows = picks.class_name == name
            picks = picks.changed(
                class_name=np.where(rows, ours.name, picks.class_name), group=np.where(rows, ours.group, picks.group)
            )
    return picks


def with_new_classes(work: Work, edit: Edit) -> Edit:
    """A class that only a model knows joins the project in the same step as the first verdict on it."""
    classes = edit.after.get("classes", work.classes)
    known = {"", *(pick_class.name.casefold() for pick_class in classes)}
    # Of two spellings the later one here wins, which is the one with capitals.
    named = sorted(set(zip(edit.added.class_name, edit.added.group, strict=True)), reverse=True)
    new = {name.casefold(): PickClass(name, group, _NEW_CLASS_COLOUR) for name, group in named}
    if not (more := tuple(pick_class for key, pick_class in sorted(new.items()) if key not in known)):
        return edit
    before, after = {**edit.before, "classes": work.classes}, {**edit.after, "classes": classes + more}
    return replace(edit, added=in_classes(edit.added, classes + more), before=before, after=after)


def _check_classes(classes: tuple[PickClass, ...]) -> None:
    names = [pick_class.name.casefold() for pick_class in classes]
    keys = [pick_class.key for pick_class in classes if pick_class.key]
    if "" in names or len(set(names)) < len(names):
        raise DiplineError("Each class needs a name of its own.")
    if len(set(keys)) < len(keys):
        raise DiplineError("Two classes have the same key.")
    if not {(c.name, c.group) for c in STANDARD_CLASSES} <= {(c.name, c.group) for c in classes}:
        raise DiplineError("The standard classes keep their names and groups.")


def correct_geometry(work: Work, geometry: LogGeometry, images: tuple[Source, ...]) -> Edit:
    """All our own work stays where it is on the image, and its depths and dips are worked out again."""
    old = work.geometry
    zone_ends_m = regauged_depths(np.array([(zone.top_m, zone.bottom_m) for zone in work.zones]), old, geometry)
    edit = work.changing(
        "Correct the geometry",
        geometry=geometry,
        images=images,
        reviewed_m=regauged_depths(work.reviewed_m, old, geometry),
        poor_m=regauged_depths(work.poor_m, old, geometry),
        zones=tuple(
            replace(zone, top_m=top_m, bottom_m=bottom_m)
            for zone, (top_m, bottom_m) in zip(work.zones, zone_ends_m.tolist(), strict=True)
        ),
    )
    return replace(
        edit,
        removed=work.picks,
        added=regauged(work.picks, old, geometry),
        marks_removed=work.marks,
        marks_added=tuple(regauged_mark(mark, old, geometry) for mark in work.marks),
    )
