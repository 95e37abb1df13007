"""Keeping the interpretation right when a step that moves pixels is added, changed or removed."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.pixel_moves import ZeroTurn
from dipline.picks import LoggedInterval
from dipline.processing.centralising import Centralise
from dipline.processing.crop import Crop
from dipline.processing.depth_matching import MatchDepths
from dipline.processing.orienting import OrientByBearing, TurnTo
from dipline.well.images import WellImage
from dipline.well.interpretation import FeatureReference, Reference
from dipline.well.other_runs import splice_of, steps_after_splice
from dipline.well.processed import WellFiles
from dipline.well.project import Project

_Table = TypeVar("_Table", Reference, FeatureReference)
_MOVING_STEPS = Centralise, Crop, MatchDepths, OrientByBearing, TurnTo


def following_parts(project: Project, images: Sequence[WellImage]) -> dict[str, Any]:
    """The parts of the interpretation that are not held in pixels, as they must be once it has these images."""
    interpretation, old = project.interpretation, project.picked_image.frame
    by_id = {image.id: image for image in images}
    new = by_id[project.picked_image.id].frame
    zones = tuple(
        replace(zone, top_m=new.same_rows_m(zone.top_m, old), bottom_m=new.same_rows_m(zone.bottom_m, old))
        for zone in interpretation.zones
    )
    logged = tuple(
        _on_its_rock(each, project.frames[each.image_id].frame, by_id[each.image_id].frame)
        if each.image_id is not None and each.image_id in by_id
        else each
        for each in interpretation.intervals
    )
    references = tuple(
        _keeping_its_zero(each, project.frames[each.image_id], by_id[each.image_id])
        for each in interpretation.references
    )
    parts: dict[str, Any] = {"zones": zones, "references": references, "intervals": logged}
    if (table := interpretation.feature_reference) is not None:
        parts["feature_reference"] = _keeping_its_zero(table, project.frames[table.image_id], by_id[table.image_id])
    return {name: part for name, part in parts.items() if part != getattr(interpretation, name)}


def check_spliced_picks(project: Project, before: WellFiles, images: Sequence[WellImage]) -> None:
    """Refuse to move either side of a splice under picks that were made on the part that came from the other run.

    Those are held on the spliced image, so they would follow its steps and not the run's.
    """
    for run, new_run in zip(before.images, images, strict=True):
        for later in steps_after_splice(new_run, images):
            cuts_sides = isinstance(later, Crop) and (later.left_columns or later.right_columns)
            if cuts_sides or isinstance(later, OrientByBearing):
                raise DiplineError(
                    f"“{later.title}” must come before the splice of {run.label}, on each run by itself."
                )
        old_splice, new_splice = splice_of(run, before.images), splice_of(new_run, images)
        if old_splice is None or new_splice is None:
            continue
        (host, step), (new_host, new_step) = old_splice, new_splice
        old_moves = _placing(host), _placing(run), step.turn_deg
        if old_moves == (_placing(new_host), _placing(new_run), new_step.turn_deg):
            continue
        frame = before.lazy(host).geometry
        on_host = [project.interpretation.picks, *(each.predictions for each in project.runs)]
        rows = [picks.row[picks.image_id == host.id] for picks in on_host]
        features = [
            *project.interpretation.features,
            *(each for run in project.feature_runs for each in run.predictions),
        ]
        rows.append(np.array([each.top_row for each in features if each.image_id == host.id]))
        depth_m = frame.depth_at_source_row(np.concatenate(rows))
        taken_m = step.taken_m(frame, before.lazy(run).geometry)
        if intervals.contains(taken_m, depth_m).any():
            raise DiplineError(
                f"{host.label} has picks or proposals on the part that is spliced in from {run.label}, and they would "
                f"not follow that change. Add a step to {host.label} after the splice instead. Or remove the "
                "splice first, which leaves them where they are."
            )


def _placing(image: WellImage) -> list[object]:
    """All that decides the depths and azimuths of an image's pixels."""
    source = image.unprocessed.frame
    moving = [step for step in image.steps if isinstance(step, _MOVING_STEPS)]
    return [source.top_m, source.step_m, source.azimuth_offset_deg, source.anticlockwise, *moving]


def _on_its_rock(interval: LoggedInterval, old: LogGeometry, new: LogGeometry) -> LoggedInterval:
    """An interval at the depths that its rows have now. An end beyond the image was not read from it, and stays."""

    def moved_m(depth_m: float) -> float:
        if not old.top_m - old.step_m <= depth_m <= old.bottom_m + old.step_m:
            return depth_m
        now_m = float(new.same_rows_m(depth_m, old))
        return depth_m if math.isclose(now_m, depth_m, abs_tol=1e-9) else round(now_m, 9)

    top_m, bottom_m = moved_m(interval.top_m), moved_m(interval.bottom_m)
    if top_m >= bottom_m and interval.top_m < interval.bottom_m:  # one end moved past the other, which stayed
        return interval
    return replace(interval, top_m=top_m, bottom_m=bottom_m)


def _keeping_its_zero(reference: _Table, old: WellImage, new: WellImage) -> _Table:
    """A table's apparent azimuths go on counting from what they did, when its image is turned or turned back."""
    if _is_turned(old) == _is_turned(new):
        return reference
    then, now = old.frame.orientation, new.frame.orientation
    if reference.oriented_to is None:
        return replace(reference, oriented_to=then.oriented_to, north_rule=then.north_rule)
    if (reference.oriented_to, reference.north_rule) == (now.oriented_to, now.north_rule):
        return replace(reference, oriented_to=None, north_rule=None)
    return reference


def _is_turned(image: WellImage) -> bool:
    return any(isinstance(move, ZeroTurn) for move in image.frame.moves)
