"""Edits that reach beyond single picks: intervals, classes and the log's geometry."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from dipline.edits.work import Edit, Source, Work
from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks.classes import STANDARD_CLASSES, PickClass
from dipline.picks.placing import regauged, regauged_depths, regauged_mark

IntervalState = Literal["reviewed", "poor image", "to do"]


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
    if lost := set(names) - set(groups):
        raise DiplineError(f"The class '{min(lost)}' still has picks. Give them another class before removing it.")
    picks = work.picks.changed(class_name=names, group=[groups[name] for name in names])
    differs = (picks.class_name != work.picks.class_name) | (picks.group != work.picks.group)
    return replace(work.changing("Change classes", classes=classes), removed=work.picks[differs], added=picks[differs])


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
    edit = work.changing(
        "Correct the geometry",
        geometry=geometry,
        images=images,
        reviewed_m=regauged_depths(work.reviewed_m, old, geometry),
        poor_m=regauged_depths(work.poor_m, old, geometry),
    )
    return replace(
        edit,
        removed=work.picks,
        added=regauged(work.picks, old, geometry),
        marks_removed=work.marks,
        marks_added=tuple(regauged_mark(mark, old, geometry) for mark in work.marks),
    )
