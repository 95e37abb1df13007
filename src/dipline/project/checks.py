"""What must hold between the parts of a project. Each fault is a ValueError.

The same checks guard what is read and what is about to be saved, so that no edit can make a project unreadable.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from dipline.errors import DiplineError
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Origin, Picks, Status
from dipline.well import Edit, Interpretation, PixelFeature, PixelPicks, Project

_LARGEST_ID = 2**31


def checked(project: Project) -> Project:
    """The project, with `next_id` past every id in use."""
    interpretation, record = project.interpretation, project.record
    _check_interpretation(interpretation, project)
    for image in record.removed_images:
        _check_frame(image.frame)
    for table in project.tables.values():
        check_table(table)
    predictions = PixelPicks.join([run.predictions for run in project.runs])
    blind_picks = PixelPicks.join([done.picks for done in project.finished_blind])
    for picks in (predictions, blind_picks):
        check_picks(picks)
        _check_images(np.unique(picks.image_id).tolist(), interpretation, project)
    _require((np.diff(predictions.id) > 0).all(), "predictions are not in order of id")
    _require((predictions.status == Status.PROPOSED).all(), "a prediction has a verdict")
    _require((predictions.origin == Origin.PREDICTED).all(), "a prediction comes from no model")
    predicted_features = [feature for run in project.feature_runs for feature in run.predictions]
    check_features(predicted_features)
    marked_on = [*record.blind, *record.seen, *(run.image_id for run in project.runs)]
    marked_on += [run.image_id for run in project.feature_runs] + [each.image_id for each in predicted_features]
    marked_on += [image_id for done in project.finished_blind for image_id in (*done.spans, *done.poor)]
    _check_images(marked_on, interpretation, project)
    _require(0 <= project.position <= len(project.history), "the history is shorter than the work")
    _require(record.identity.isalnum(), "the identity is not fit for a file name")

    ids = [*project.tables, *(run.id for run in project.runs), *(done.id for done in project.finished_blind)]
    ids += [feature.id for feature in (*interpretation.features, *predicted_features)]
    ids += [run.id for run in project.feature_runs]
    ids += [int(picks.id.max(initial=-1)) for picks in (interpretation.picks, predictions, blind_picks)]
    next_id = max(record.next_id, max(ids) + 1)
    _require(next_id < _LARGEST_ID, "an id is too large")
    return replace(project, record=replace(record, next_id=next_id))


def check_edit(edit: Edit, project: Project) -> None:
    """Check what a new edit brings, at a cost that hardly depends on the size of the project."""
    brought = replace(project.interpretation, picks=edit.added, features=edit.features_added, **edit.after)
    _check_interpretation(brought, project)


def check_step(change: Edit, project: Project) -> None:
    """Check a step of the stored history, as it is about to be applied."""
    present = project.interpretation.picks.id
    _require(np.isin(change.removed.id, present).all(), "the step removes a pick that is not there")
    _require((change.added.id < project.record.next_id).all(), "the step adds a pick whose id is yet to come")
    _check_interpretation(project.interpretation.after(change), project)


def check_picks(picks: PixelPicks) -> None:
    _require(np.isfinite(picks.row + picks.a + picks.b).all(), "a pick has no place on its image")
    _check_ids(picks.id)


def check_features(features: Iterable[PixelFeature]) -> None:
    places = [each.top_row + each.bottom_row + each.column_deg + each.width_deg + each.twist_deg for each in features]
    _require(np.isfinite(places).all(), "a wall feature has no place")


def check_table(picks: Picks) -> None:
    _require(np.isfinite(picks.depth_m).all(), "a pick has no depth")
    _check_ids(picks.id)


def _check_interpretation(interpretation: Interpretation, project: Project) -> None:
    picks, features, references = interpretation.picks, interpretation.features, interpretation.references
    _require(len(interpretation.images) > 0, "there is no image")
    _check_ids([image.id for image in interpretation.images])
    for image in interpretation.images:
        _check_frame(image.frame)
    check_picks(picks)
    predicted = np.isin(picks.id, np.concatenate([picks.id[:0], *(run.predictions.id for run in project.runs)]))
    _require((predicted == picks.from_model).all(), "a pick has lost its prediction, or has the id of one")
    _require((picks.status != Status.PROPOSED).all(), "a proposal is among the verdicts")
    _require(all(use.table_id in project.tables for use in references), "a reference has lost its table")
    _require(all(math.isfinite(use.shift_m + use.turn_deg) for use in references), "a reference has no place")
    check_features(features)
    _require(all(each.status != Status.PROPOSED for each in features), "a proposal is among the verdicts")
    _require(len(interpretation.classes) > 0, "there are no classes")
    image_ids = [*np.unique(picks.image_id).tolist(), *(feature.image_id for feature in features)]
    image_ids += [reference.image_id for reference in references]
    image_ids += [interpretation.feature_reference.image_id] if interpretation.feature_reference else []
    image_ids += [*interpretation.reviewed, *interpretation.poor, *interpretation.adopted, *interpretation.crushed]
    _check_images(image_ids, interpretation, project)


def _check_images(image_ids: Iterable[int], interpretation: Interpretation, project: Project) -> None:
    known = {image.id for image in (*interpretation.images, *project.record.removed_images)}
    _require(known.issuperset(image_ids), "something lies on an image that is not there")


def _check_ids(ids: ArrayLike) -> None:
    _require((np.diff(np.sort(ids), prepend=-1) > 0).all(), "an id is shared or negative")


def _check_frame(frame: LogGeometry) -> None:
    hole = frame.hole
    sizes = frame.step_m, frame.rows, hole.diameter_m, hole.imaged_diameter_m
    placed = math.isfinite(frame.bottom_m + frame.azimuth_offset_deg)
    _require(placed and all(0 < size < math.inf for size in sizes), "the geometry is impossible")
    for curve in (hole.caliper, hole.bit_sizes):
        _require(curve is None or len(curve.depth_m) == len(curve.diameter_m) > 0, "the caliper is cut short")
    if (survey := frame.orientation.survey) is not None:
        stations = len(survey.depth_m)
        _require(stations == len(survey.inclination_deg) == len(survey.azimuth_deg) > 0, "the survey is cut short")


def _require(holds: bool | np.bool_, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


@contextmanager
def refusing_faults() -> Iterator[None]:
    """Turn what these checks raise into a message for the user, where they run before a change is made."""
    try:
        yield
    except ValueError as fault:
        raise DiplineError(f"Nothing was changed, because {fault}.") from fault
