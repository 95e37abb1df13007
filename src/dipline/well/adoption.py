"""Taking a reference as the interpretation, so that the model can be trained on old wells too."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats, Ints
from dipline.picks import Origin, Picks, Status
from dipline.picks.classes import guess_group
from dipline.picks.placing import traces_of
from dipline.well import verdicts
from dipline.well.classes import classes_by_name, in_classes
from dipline.well.frames import to_pixels, with_depths
from dipline.well.images import WellImage
from dipline.well.interpretation import Edit
from dipline.well.pixels import PixelPicks
from dipline.well.placed import PlacedProject
from dipline.well.references import PlacedReference
from dipline.well.same_feature import close_pairs, feature_reach_m

_UNCLASSED = "unclassed"


def adoption(
    placed: PlacedProject,
    reference: PlacedReference,
    image: WellImage,
    spans_m: Floats,
    new_ids: Callable[[int], Ints],
    groups: Mapping[str, str] | None = None,
) -> Edit:
    """The one edit that adopts a reference at some depths, as picks on an image, and marks those depths as reviewed.

    The proposals there that the reference does not have are rejected. `groups` gives the user's answers for
    `classes_needing_group`.
    """
    interpretation, frames = placed.project.interpretation, placed.frames
    theirs = _in_groups(_adoptable(placed, reference, image, spans_m), groups or {})
    new = in_classes(to_pixels(frames.carry(theirs, frames.first, image), image), interpretation.classes)
    new = new.changed(id=new_ids(len(new)), status=Status.MANUAL, origin=Origin.ADOPTED, confidence=np.nan)

    waiting = placed.undecided
    unwanted = intervals.contains(spans_m, waiting.depth_m) & ~np.isin(
        waiting.id, placed.proposals.same_features(theirs)
    )
    rejection = verdicts.reject(placed.in_pixels(waiting.id[unwanted]))
    adopted_m = intervals.subtract(spans_m, placed.poor_m)
    edit = interpretation.changing(
        "Adopt the reference",
        reviewed=with_depths(interpretation.reviewed, image, adopted_m),
        adopted=with_depths(interpretation.adopted, image, adopted_m),
    )
    return replace(edit, added=PixelPicks.join([rejection.added, new]))


def classes_needing_group(
    placed: PlacedProject, reference: PlacedReference, image: WellImage, spans_m: Floats
) -> list[str]:
    """The new classes that an adoption would add without a group, unless the table has plainly asked for that.

    A class whose name implies a group has none only because its table said "none".
    """
    picks = _adoptable(placed, reference, image, spans_m)
    known = {name.casefold() for name in classes_by_name(placed.project.interpretation.classes)}
    spellings: dict[str, str] = {}
    groups: dict[str, set[str]] = {}
    for name, group in sorted(set(zip(picks.class_name, picks.group, strict=True))):
        if name.casefold() not in known:
            first_spelling = spellings.setdefault(name.casefold(), name)
            groups.setdefault(first_spelling, set()).add(group)
    return [name for name, given in groups.items() if "" in given and (len(given) > 1 or not guess_group(name))]


def _adoptable(placed: PlacedProject, reference: PlacedReference, image: WellImage, spans_m: Floats) -> Picks:
    """The reference's picks that an adoption would add."""
    if len(intervals.intersect(placed.hidden_m, spans_m)):
        raise DiplineError("These depths hold a blind interval. Finish it before adopting a reference there.")
    wanted = intervals.contains(spans_m, reference.picks.depth_m)
    theirs = _with_planes(reference.picks.where(wanted & ~intervals.contains(placed.poor_m, reference.picks.depth_m)))
    return _classed(_not_picked_yet(theirs, placed.picks, image.frame.step_m))


def _in_groups(picks: Picks, groups: Mapping[str, str]) -> Picks:
    """The picks, with the group that is given for their class in any letter case."""
    given = {name.casefold(): group for name, group in groups.items()}
    rows = zip(picks.class_name, picks.group, strict=True)
    return picks.changed(group=[given.get(name.casefold(), group) for name, group in rows])


def _with_planes(picks: Picks) -> Picks:
    """The picks, if each has a plane. Leaving one out would tell a model in training that nothing is there."""
    picks = picks.changed(apparent_azimuth_deg=np.where(picks.apparent_dip_deg == 0, 0.0, picks.apparent_azimuth_deg))
    if (unknown := ~np.isfinite(traces_of(picks)).all(1)).any():
        raise DiplineError(
            f"{int(unknown.sum()):,} of the reference's picks there have no apparent dip on this log, so they cannot "
            "be adopted. True dips need the log's orientation and a survey."
        )
    return picks


def _not_picked_yet(theirs: Picks, mine: Picks, step_m: float) -> Picks:
    """The reference's picks, less one for each of the interpreter's that is the same feature and is not rejected."""
    traces = traces_of(mine.where(mine.status != Status.REJECTED))
    picked: set[int] = set()
    paired_own: set[int] = set()
    for own, other in zip(*close_pairs(traces, traces_of(theirs), feature_reach_m(traces, step_m)), strict=True):
        if own not in paired_own and other not in picked:
            picked.add(other)
            paired_own.add(own)
    return theirs[np.delete(np.arange(len(theirs)), list(picked))]


def _classed(picks: Picks) -> Picks:
    """The picks, each with a class name. Their groups stay: reading the table has guessed those that it left unsaid."""
    return picks.changed(class_name=[name.strip() or _UNCLASSED for name in picks.class_name])
