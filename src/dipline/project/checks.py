"""What must hold between the parts of a project. Each fault is a ValueError.

The same checks guard what is read and what is about to be saved, so that no edit can make a project unreadable.
"""

import math
from dataclasses import replace

import numpy as np

from dipline.edits import Edit, Work
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Picks, Status
from dipline.picks.table import NO_PREDICTION
from dipline.project.contents import Contents

_LARGEST_ID = 2**31


def checked(contents: Contents) -> Contents:
    """The contents, with `next_id` past every id in use."""
    snapshots = (*contents.runs, *contents.blind)
    for snapshot in snapshots:
        _check_geometry(snapshot.geometry)
    for picks in (*(snapshot.picks for snapshot in snapshots), *contents.tables.values()):
        check_picks(picks)
    predictions = Picks.join([run.picks for run in contents.runs])
    _require((np.diff(predictions.id) > 0).all(), "predictions are not in order of id")
    _require((predictions.prediction_id == predictions.id).all(), "a prediction comes from another")
    _require((predictions.status == Status.PROPOSED).all(), "a prediction has a verdict")
    check_picks(Picks.join([done.picks for done in contents.blind]))
    for done in contents.blind:
        check_picks(done.thinned)
    _check_work(contents.work, contents)
    _require(0 <= contents.position <= len(contents.history), "the history is shorter than the work")
    _require(contents.records.identity.isalnum(), "the identity is not fit for a file name")
    ids = [*contents.tables, *(snapshot.id for snapshot in snapshots)]
    ids += [int(picks.id.max(initial=-1)) for picks in (contents.work.picks, *(each.picks for each in snapshots))]
    next_id = max(contents.records.next_id, max(ids) + 1)
    _require(next_id < _LARGEST_ID, "an id is too large")
    return replace(contents, records=replace(contents.records, next_id=next_id))


def check_edit(edit: Edit, contents: Contents) -> None:
    """What a new edit brings, at a cost that hardly depends on the size of the work."""
    _check_work(replace(contents.work, picks=edit.added, marks=edit.marks_added, **edit.after), contents)


def check_change(change: Edit, contents: Contents) -> None:
    """A step of the stored history, as it is about to be applied."""
    _require(np.isin(change.removed.id, contents.work.picks.id).all(), "the step removes a pick that is not there")
    _require((change.added.id < contents.records.next_id).all(), "the step adds a pick whose id is yet to come")
    _check_work(contents.work.after(change), contents)


def _check_work(work: Work, contents: Contents) -> None:
    _check_geometry(work.geometry)
    check_picks(work.picks)
    picks = work.picks
    from_model = picks.prediction_id != NO_PREDICTION
    predicted = np.isin(picks.id, np.concatenate([picks.id[:0], *(run.picks.id for run in contents.runs)]))
    _require((predicted == from_model).all(), "a pick has lost its prediction, or has the id of one")
    _require((picks.prediction_id == picks.id)[from_model].all(), "a pick has another's prediction")
    _require((picks.status != Status.PROPOSED).all(), "a proposal is among the verdicts")
    _require(all(use.table_id in contents.tables for use in work.references), "a reference has lost its table")
    _require(all(math.isfinite(use.shift_m + use.turn_deg) for use in work.references), "a reference has no place")
    places = [mark.top_m + mark.bottom_m + mark.azimuth_deg + mark.width_deg for mark in work.marks]
    _require(np.isfinite(places).all(), "a mark has no place")
    _require(len(work.classes) > 0, "there are no classes")


def check_picks(picks: Picks) -> None:
    _require(np.isfinite(picks.depth_m).all(), "a pick has no depth")
    _require((np.diff(np.sort(picks.id), prepend=-1) > 0).all(), "an id is shared or negative")


def _check_geometry(geometry: LogGeometry) -> None:
    hole = geometry.hole
    sizes = geometry.step_m, geometry.rows, hole.diameter_m, hole.imaged_diameter_m
    placed = math.isfinite(geometry.bottom_m + geometry.azimuth_offset_deg)
    _require(placed and all(0 < size < math.inf for size in sizes), "the geometry is impossible")
    if (caliper := hole.caliper) is not None:
        _require(len(caliper.depth_m) == len(caliper.diameter_m) > 0, "the caliper is cut short")
    if (survey := geometry.orientation.survey) is not None:
        stations = len(survey.depth_m)
        _require(stations == len(survey.inclination_deg) == len(survey.azimuth_deg) > 0, "the survey is cut short")


def _require(holds: bool | np.bool_, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
