"""Edits to picks. `rows` are the picks as they are shown, so some may be proposals that the work does not hold yet."""

from dataclasses import replace
from typing import Any

import numpy as np

from dipline.edits.work import Edit
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.sinusoid import separation_m
from dipline.picks import Picks, Status
from dipline.picks.classes import PickClass
from dipline.picks.placing import from_traces, on_traces, traces_of
from dipline.picks.table import NO_PREDICTION

_UNMOVED_M = 1e-6


def accept(rows: Picks, predictions: Picks) -> Edit:
    """Take rows into the interpretation. One that was corrected before it was set aside comes back as edited."""
    rows = rows[~rows.interpreted]
    return _replace("Accept", rows, _taken(rows, predictions))


def reject(rows: Picks) -> Edit:
    rows = rows[rows.status != Status.REJECTED]
    return _replace("Reject", rows, rows.changed(status=Status.REJECTED))


def thin(rows: Picks) -> Edit:
    return _replace("Thin out", rows, rows.changed(status=Status.THINNED))


def delete(rows: Picks) -> Edit:
    """A hand-made pick goes. One of the model's is rejected instead, or it would be proposed again."""
    by_hand = rows.prediction_id == NO_PREDICTION
    rejection = reject(rows[~by_hand])
    return replace(rejection, label=_label("Delete", len(rows)), removed=Picks.join([rejection.removed, rows[by_hand]]))


def reclassify(rows: Picks, pick_class: PickClass, predictions: Picks) -> Edit:
    """Giving a proposal its class accepts it. A pick that was set aside stays so."""
    rows = rows[(rows.class_name != pick_class.name) | (rows.status == Status.PROPOSED)]
    changed = rows.changed(class_name=pick_class.name, group=pick_class.group)
    return _replace("Reclassify", rows, _taken_unless_set_aside(changed, predictions))


def annotate(rows: Picks, predictions: Picks, **columns: Any) -> Edit:
    """Set the arcs, aperture, quality or note."""
    return _replace("Describe", rows, _taken_unless_set_aside(rows.changed(**columns), predictions))


def reshape(rows: Picks, traces: Floats, geometry: LogGeometry, predictions: Picks, verb: str = "Move") -> Edit:
    return _replace(verb, rows, _taken(on_traces(rows, traces, geometry), predictions))


def add(pick_id: int, trace: Floats, geometry: LogGeometry, pick_class: PickClass) -> Edit:
    pick = from_traces(trace[None], geometry, id=pick_id, class_name=pick_class.name, group=pick_class.group)
    return Edit("Add a pick", added=pick)


def _replace(verb: str, rows: Picks, changed: Picks) -> Edit:
    return Edit(_label(verb, len(rows)), removed=rows[rows.status != Status.PROPOSED], added=changed)


def _label(verb: str, count: int) -> str:
    return f"{verb} a pick" if count == 1 else f"{verb} {count:,} picks"


def _taken(rows: Picks, predictions: Picks) -> Picks:
    """The status follows from how each row stands to its prediction. `predictions` are in order of id."""
    status = np.full(len(rows), Status.MANUAL)
    from_model = rows.prediction_id != NO_PREDICTION
    ours = rows[from_model]
    origins = predictions[np.searchsorted(predictions.id, ours.prediction_id)]
    unmoved = separation_m(traces_of(ours), traces_of(origins)) < _UNMOVED_M
    status[from_model] = np.where(unmoved & (ours.class_name == origins.class_name), Status.ACCEPTED, Status.EDITED)
    return rows.changed(status=status)


def _taken_unless_set_aside(rows: Picks, predictions: Picks) -> Picks:
    set_aside = np.isin(rows.status, (Status.REJECTED, Status.THINNED))
    return rows.changed(status=np.where(set_aside, rows.status, _taken(rows, predictions).status))
