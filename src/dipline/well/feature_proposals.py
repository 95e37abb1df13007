"""Which proposed wall features are on offer, and the edits that give them a verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picks import Status, WallFeature
from dipline.scoring.wall_features import covered_shares
from dipline.well.images import WellImage
from dipline.well.interpretation import Edit
from dipline.well.pixels import PixelFeature
from dipline.well.placed import PlacedProject
from dipline.well.project import Project

# A proposal has had its verdict once this much of it lies on features that have one.
_REVIEWED_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class FeatureProposals:
    """The predicted wall features of a project by depth, with their azimuths on one image.

    A prediction is `current` until a later run covers its middle, and unless it reaches into an unfinished blind
    interval. It is `undecided` until it, or another feature in its place, has a verdict, unless it lies in poor image.
    Both hold every confidence. `threshold` is that of the latest run, and `covered_m` the depths of all runs.
    """

    current: tuple[WallFeature, ...]
    undecided: tuple[WallFeature, ...]
    threshold: float
    covered_m: Floats

    @classmethod
    def of(cls, placed: PlacedProject, on: WellImage) -> "FeatureProposals":
        runs = placed.project.feature_runs_in_use
        latest: list[WallFeature] = []
        covered_m = intervals.union()
        for run in reversed(runs):
            latest += _centred_outside(placed.features_on(run.predictions, on), covered_m)
            covered_m = intervals.union(covered_m, placed.frames.depths_m({run.image_id: run.rows}))
        current = outside_blind(sorted(latest, key=lambda each: (each.top_m, each.id)), placed)
        judged = placed.features_on(placed.project.interpretation.features, on) if current else ()
        judged_ids = {feature.id for feature in judged}
        others = [feature for feature in current if feature.id not in judged_ids]
        shares = covered_shares(others, judged)
        undecided = [feature for feature, share in zip(others, shares, strict=True) if share < _REVIEWED_SHARE]
        threshold = runs[-1].threshold if runs else 1.0
        return cls(current, _centred_outside(undecided, placed.poor_m), threshold, covered_m)

    @property
    def counted(self) -> tuple[WallFeature, ...]:
        """The current predictions that reach the threshold."""
        return from_confidence(self.current, self.threshold)

    @property
    def waiting(self) -> tuple[WallFeature, ...]:
        """The undecided predictions that reach the threshold."""
        return from_confidence(self.undecided, self.threshold)


def from_confidence(features: Iterable[WallFeature], least: float) -> tuple[WallFeature, ...]:
    return tuple(feature for feature in features if (feature.confidence or 0.0) >= least)


def outside_blind(features: Sequence[WallFeature], placed: PlacedProject) -> tuple[WallFeature, ...]:
    """The features that do not reach into an unfinished blind interval."""
    tops_m, bottoms_m = placed.hidden_m.T
    begun = tops_m.searchsorted([feature.bottom_m for feature in features], "left")
    ended = bottoms_m.searchsorted([feature.top_m for feature in features], "right")
    return tuple(feature for feature, is_clear in zip(features, begun <= ended, strict=True) if is_clear)


def _centred_outside(features: Sequence[WallFeature], spans_m: Floats) -> tuple[WallFeature, ...]:
    inside = intervals.contains(spans_m, np.array([feature.middle_m for feature in features]))
    return tuple(feature for feature, is_inside in zip(features, inside, strict=True) if not is_inside)


def accept_features(project: Project, ids: Iterable[int]) -> Edit:
    """Take features into the interpretation. One that was corrected before it was rejected comes back as edited."""
    predictions = _predictions(project)
    features = [each for each in _with_ids(project, ids) if each.status in (Status.PROPOSED, Status.REJECTED)]
    return _replacing("Accept", project, [_taken(feature, predictions) for feature in features])


def reject_features(project: Project, ids: Iterable[int]) -> Edit:
    features = [each for each in _with_ids(project, ids) if each.status != Status.REJECTED]
    return _replacing("Reject", project, [replace(feature, status=Status.REJECTED) for feature in features])


def delete_feature(project: Project, feature_id: int) -> Edit:
    """A hand-made feature goes. One of the detector's is rejected instead, or it would be proposed again."""
    if feature_id in _predictions(project):
        return reject_features(project, [feature_id])
    (feature,) = _with_ids(project, [feature_id])
    return Edit(f"Delete the {feature.kind}", features_removed=(feature,))


def change_feature(project: Project, changed: PixelFeature) -> Edit:
    """Replace the feature that has this one's id. That takes it into the interpretation."""
    edit = _replacing("Change", project, [_taken(changed, _predictions(project))])
    return replace(edit, label=f"Change the {changed.kind}")


def _predictions(project: Project) -> dict[int, PixelFeature]:
    return {feature.id: feature for run in project.feature_runs for feature in run.predictions}


def _with_ids(project: Project, ids: Iterable[int]) -> list[PixelFeature]:
    """Each feature as the interpretation has it, or else as it was predicted."""
    known = _predictions(project) | {feature.id: feature for feature in project.interpretation.features}
    return [known[key] for key in ids]


def _taken(feature: PixelFeature, predictions: dict[int, PixelFeature]) -> PixelFeature:
    """The feature with the status that follows from how it stands to its prediction."""
    if (prediction := predictions.get(feature.id)) is None:
        return replace(feature, status=Status.MANUAL)
    is_unmoved = feature.image_id == prediction.image_id and np.allclose(_place(feature), _place(prediction), 0, 1e-2)
    return replace(feature, status=Status.ACCEPTED if is_unmoved else Status.EDITED)


def _place(feature: PixelFeature) -> tuple[float, ...]:
    return feature.top_row, feature.bottom_row, feature.column_deg, feature.width_deg, feature.twist_deg


def _replacing(verb: str, project: Project, features: Sequence[PixelFeature]) -> Edit:
    ids = {feature.id for feature in features}
    stored = tuple(feature for feature in project.interpretation.features if feature.id in ids)
    what = "a wall feature" if len(features) == 1 else f"{len(features):,} wall features"
    return Edit(f"{verb} {what}", features_removed=stored, features_added=tuple(features))
