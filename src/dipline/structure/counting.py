"""Which fractures count, and at which depths. Densities, figures by interval and the spacing of sets all ask here."""

import math
import re
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, true_runs
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import PROJECTION_M
from dipline.picks import Picks
from dipline.picks.attributes import AttributeList
from dipline.picks.classes import BRIGHT_FRACTURE, NEUTRAL_NAMES, PickClass
from dipline.picks.interpreted_well import InterpretedWell

ROUNDING_M = 1e-9
"""A fracture this near above the join of two intervals is on the join, and so counts in the lower one."""

_INDUCED = re.compile(r"induced|drilling|mechanical", re.IGNORECASE)
_CEMENTED = re.compile(r"\b(?:healed|sealed|cemented|vein)", re.IGNORECASE)
_HEALED = re.compile(rf"{_CEMENTED.pattern}|\b(?:resistive|bright)", re.IGNORECASE)
_OPEN = re.compile(r"\b(?:open|part(?:ly|ial)|not\b|non\b)", re.IGNORECASE)
_ORIENTED_STEP_M = 0.1
_MOST_ORIENTED_STEPS = 100_000


def reviewed_depths_m(well: InterpretedWell) -> Floats:
    """[spans, (top_m, bottom_m)]: the logged depths at which the rock has been judged.

    Depths with no image are as poor image. Crushed rock gives a poor image, but such a zone is kept, since leaving it
    out would raise RQD.
    """
    frames = (well.geometry, *well.geometry_by_image.values())
    logged_m = intervals.union(*([each.top_m - each.step_m / 2, each.bottom_m + each.step_m / 2] for each in frames))
    unseen_m = intervals.union(well.poor_m, intervals.intersect(well.unmeasured_m, well.reviewed_m))
    good_m = intervals.subtract(well.reviewed_m, unseen_m)
    return intervals.intersect(intervals.union(good_m, intervals.intersect(well.crushed_m, unseen_m)), logged_m)


def counted_depths_m(well: InterpretedWell, set_name: str = "") -> Floats:
    """[spans, (top_m, bottom_m)]: the reviewed depths less the crushed zones, whose fractures cannot be counted.

    Those of a set can be counted only where true dips are known, and nowhere if the well has no such set.
    """
    counted_m = intervals.subtract(reviewed_depths_m(well), well.crushed_m)
    return intervals.intersect(counted_m, depths_of_set_m(well, set_name)) if set_name else counted_m


def depths_of_set_m(well: InterpretedWell, set_name: str) -> Floats:
    """[spans, (top_m, bottom_m)]: the depths at which a fracture could be told to belong to a set."""
    if set_name.casefold() not in {each.name.casefold() for each in well.sets}:
        return intervals.union()
    oriented_m = oriented_depths_m(well.geometry.orientation)
    return intervals.subtract(oriented_m, intervals.union(well.geometry.unoriented_m))


@lru_cache(maxsize=4)
def oriented_depths_m(orientation: Orientation) -> Floats:
    """[spans, (top_m, bottom_m)]: the depths at which true dips are known, to the nearest 0.1 m."""
    survey = orientation.survey
    if survey is None or survey.is_straight or orientation.vertical:
        return intervals.EVERYWHERE if _has_true_dip(orientation, np.zeros(1)).all() else intervals.union()
    top_m, bottom_m = survey.depth_m[0] - PROJECTION_M, survey.depth_m[-1] + PROJECTION_M
    steps = min(math.ceil((bottom_m - top_m) / _ORIENTED_STEP_M), _MOST_ORIENTED_STEPS)
    edges_m = np.linspace(top_m, bottom_m, steps + 1)
    return edges_m[true_runs(_has_true_dip(orientation, (edges_m[:-1] + edges_m[1:]) / 2))]


def _has_true_dip(orientation: Orientation, depth_m: Floats) -> Bools:
    flat_deg = np.zeros(len(depth_m))
    return np.isfinite(orientation.to_true(depth_m, flat_deg, flat_deg)[0])


def natural_fractures(picks: Picks) -> Bools:
    """Which picks count unless the user chooses classes: the interpreted fractures that drilling did not make."""
    is_fracture = picks.interpreted & (picks.group == "fracture")
    induced_names = {name for name in set(picks.class_name.tolist()) if _INDUCED.search(name)}
    return is_fracture & ~_has_class(picks, induced_names)


def chosen_fractures(well: InterpretedWell, classes: Sequence[str] = ()) -> Bools:
    """Which of the well's picks count: the interpreted ones of these classes, or else the natural fractures."""
    if not classes:
        return natural_fractures(well.picks)
    names = {name for chosen in classes for name in names_of_class(chosen, well.classes)}
    return well.picks.interpreted & _has_class(well.picks, names)


def healed_fractures(well: InterpretedWell, classes: Sequence[str] = ()) -> Bools:
    """Which of the well's picks do not break the rock.

    A pick's logged openness decides. Without one, bright fractures and veins are taken as healed, unless the user has
    chosen the `classes` that count. On an image of unknown polarity, a bright fracture may well be open, so it is not.
    """
    healed_classes = [] if classes else [each for each in well.classes if _is_healed_class(each)]
    healed = _has_class(well.picks, {each.name for each in healed_classes})
    bright_names = {each.name for each in healed_classes if not _CEMENTED.search(each.name)}
    for label in well.unknown_polarity:
        healed &= ~((well.picks.image == label) & _has_class(well.picks, bright_names))
    for openness in filter(_is_openness, well.attribute_lists):
        codes = well.picks.attribute(openness.name)
        meanings = {each.code: each.meaning for each in openness.values}
        for code in set(codes.tolist()) - {""}:
            words = f"{code} {meanings.get(code, '')}"
            healed[codes == code] = _HEALED.search(words) is not None and not _OPEN.search(words)
    return healed


def missing_choice(wells: Sequence[InterpretedWell], classes: Sequence[str], set_name: str) -> list[str]:
    """The chosen set and classes that none of the wells has, each in words such as "class 'vein'"."""
    set_names = {each.name.casefold() for well in wells for each in well.sets}
    missing = [f"set '{set_name}'"] if set_name and set_name.casefold() not in set_names else []
    all_classes = [each for well in wells for each in well.classes]
    return missing + [f"class '{name}'" for name in classes if not names_of_class(name, all_classes)]


def names_of_class(name: str, classes: Sequence[PickClass]) -> set[str]:
    """The names that picks have for the class so called, in any letter case. None if there is no such class.

    A standard class also answers to its first names, so that a template finds it in any well.
    """
    wanted = _electrical_name(name)
    return {each.name for each in classes if wanted in map(_electrical_name, (each.name, each.standard_name))}


def _electrical_name(name: str) -> str:
    """The name in lower case, with "conductive fracture" for "dark fracture" and "resistive" for "bright"."""
    folded = name.casefold()
    return next((electrical for electrical, neutral in NEUTRAL_NAMES.items() if neutral == folded), folded)


def _is_openness(attribute_list: AttributeList) -> bool:
    return attribute_list.ags_heading == "DISC_APOB" or "open" in attribute_list.name.casefold()


def _is_healed_class(pick_class: PickClass) -> bool:
    looks_healed = pick_class.standard_name == BRIGHT_FRACTURE or _HEALED.search(pick_class.name) is not None
    return looks_healed and not _OPEN.search(pick_class.name)


def _has_class(picks: Picks, names: Collection[str]) -> Bools:
    found = np.zeros(len(picks), bool)
    for name in names:
        found |= picks.class_name == name
    return found
