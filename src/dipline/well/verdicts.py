"""Edits to picks. The `picks` that they take may include proposals, which the interpretation does not hold yet.

`predictions` are those of all runs, in order of id.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from dipline.geometry.arrays import Bools, Objects
from dipline.geometry.sinusoid import separation_m
from dipline.picks import Origin, Status
from dipline.picks.classes import PickClass
from dipline.picks.status import is_standing
from dipline.well.apertures import without_walls
from dipline.well.interpretation import Edit
from dipline.well.pick_attributes import with_logged_codes
from dipline.well.pixels import PixelPicks

_UNMOVED_ROWS = 1e-4


def accept(picks: PixelPicks, predictions: PixelPicks, in_bulk: bool) -> Edit:
    """Take picks into the interpretation. One that was corrected before it was set aside comes back as edited."""
    picks = picks.where(~picks.interpreted)
    return _replacing("Accept", picks, _taken(picks, predictions, in_bulk))


def reject(picks: PixelPicks) -> Edit:
    picks = picks.where(picks.status != Status.REJECTED)
    return _replacing("Reject", picks, picks.changed(status=Status.REJECTED))


def thin(picks: PixelPicks) -> Edit:
    return _replacing("Thin out", picks, picks.changed(status=Status.THINNED))


def delete(picks: PixelPicks) -> Edit:
    """A hand-made pick goes. One of the model's is rejected instead, or it would be proposed again."""
    rejection = reject(picks.where(picks.from_model))
    removed = PixelPicks.join([rejection.removed, picks.where(~picks.from_model)])
    return replace(rejection, label=_label("Delete", len(picks)), removed=removed)


def reclassify(picks: PixelPicks, pick_class: PickClass, predictions: PixelPicks) -> Edit:
    """Giving a proposal its class accepts it. A pick that was set aside stays so."""
    picks = picks.where((picks.class_name != pick_class.name) | (picks.status == Status.PROPOSED))
    changed = picks.changed(class_name=pick_class.name, group=pick_class.group)
    return _replacing("Reclassify", picks, taken_unless_set_aside(changed, predictions))


def annotate(picks: PixelPicks, predictions: PixelPicks, **columns: Any) -> Edit:
    """Set the column arcs, aperture, quality or note. A typed aperture, even an empty one, replaces any other."""
    described = (without_walls(picks) if "aperture_mm" in columns else picks).changed(**columns)
    return _replacing("Describe", picks, taken_unless_set_aside(described, predictions))


def describe(picks: PixelPicks, predictions: PixelPicks, codes: Objects) -> Edit:
    """Give each pick its (list name, code) pairs. A proposal that is given any is accepted as it is."""
    described = with_logged_codes(picks, codes)
    changes = described.attributes != picks.attributes
    return _replacing("Describe", picks.where(changes), taken_unless_set_aside(described.where(changes), predictions))


def reshape(picks: PixelPicks, moved: PixelPicks, predictions: PixelPicks, verb: str) -> Edit:
    """Replace picks by the same ones on other curves. One that was adopted is then the interpreter's own."""
    moved = moved.changed(origin=np.where(moved.origin == Origin.ADOPTED, Origin.DRAWN, moved.origin))
    return _replacing(verb, picks, _taken(moved, predictions, in_bulk=len(picks) > 1))


def taken_unless_set_aside(picks: PixelPicks, predictions: PixelPicks) -> PixelPicks:
    """The picks with their status and origin brought up to date. Rejected and thinned ones keep theirs."""
    set_aside = ~is_standing(picks.status)
    taken = _taken(picks, predictions, in_bulk=len(picks) > 1)
    return picks.changed(
        status=np.where(set_aside, picks.status, taken.status), origin=np.where(set_aside, picks.origin, taken.origin)
    )


def _replacing(verb: str, picks: PixelPicks, changed: PixelPicks) -> Edit:
    return Edit(_label(verb, len(picks)), removed=picks.where(picks.status != Status.PROPOSED), added=changed)


def _label(verb: str, count: int) -> str:
    return f"{verb} a pick" if count == 1 else f"{verb} {count:,} picks"


def _taken(picks: PixelPicks, predictions: PixelPicks, in_bulk: bool) -> PixelPicks:
    """The picks as part of the interpretation. Status and origin follow from how each stands to its prediction."""
    as_predicted = _as_predicted(picks, predictions)
    corrected = picks.from_model & ~as_predicted
    status = np.select([as_predicted, corrected], [Status.ACCEPTED, Status.EDITED], Status.MANUAL)
    newly_accepted = as_predicted & (picks.status != Status.ACCEPTED)
    accepted = Origin.ACCEPTED_IN_BULK if in_bulk else Origin.ACCEPTED_SINGLY
    origin = np.select([newly_accepted, corrected], [accepted, Origin.CORRECTED], picks.origin)
    return picks.changed(status=status, origin=origin)


def _as_predicted(picks: PixelPicks, predictions: PixelPicks) -> Bools:
    """Which picks have the image, the curve and the class that the model gave them."""
    known = np.isin(picks.id, predictions.id)
    ours = picks.where(known)
    theirs = predictions.with_ids(ours.id)
    unmoved = separation_m(ours.pixel_traces, theirs.pixel_traces) < _UNMOVED_ROWS
    as_predicted = np.zeros(len(picks), bool)
    as_predicted[known] = unmoved & (ours.image_id == theirs.image_id) & (ours.class_name == theirs.class_name)
    return as_predicted
