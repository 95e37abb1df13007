"""Reviewing proposed breakouts and induced fractures, a pair at a time."""

from collections.abc import Sequence
from typing import Literal

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picks import Status, WallFeature
from dipline.session.review import Verdict
from dipline.session.session import Session
from dipline.well import WellImage
from dipline.well.feature_proposals import accept_features, reject_features
from dipline.well.interpretation import FeatureReference, ReferenceFeature
from dipline.well.runs import new_feature_run


def add_feature_run(
    session: Session, image: WellImage, threshold: float, spans_m: Floats, proposals: Sequence[WallFeature]
) -> None:
    """Record what the detector found on an image. `image` has the frame that the detector was given."""
    document = session.document
    with document.autosave.together():
        first_id = int(document.new_ids(1 + len(proposals))[0])
        document.add_feature_run(new_feature_run(first_id, image, threshold, spans_m, proposals))
    session.record_changed()


def zone_of(session: Session, feature: WallFeature) -> list[WallFeature]:
    """A proposal with those that were found with it: the far side of the hole, or the rest of a stack of cracks.

    A feature that has a verdict stands alone.
    """
    if feature.status != Status.PROPOSED:
        return [feature]
    likeness = feature.kind, feature.confidence, feature.status
    alike = [each for each in session.feature_rows if (each.kind, each.confidence, each.status) == likeness]
    margin_m = 0.0 if feature.kind == "breakout" else session.geometry.hole.imaged_diameter_m
    spans_m = intervals.union([(each.top_m - margin_m, each.bottom_m + margin_m) for each in alike])
    for top_m, bottom_m in spans_m.tolist():
        if top_m <= feature.middle_m <= bottom_m:
            return [each for each in alike if top_m <= each.middle_m <= bottom_m]
    return [feature]


def judge_features(session: Session, verdict: Verdict, features: Sequence[WallFeature]) -> None:
    edit = accept_features if verdict == "accept" else reject_features
    session.do(edit(session.document.project, [feature.id for feature in features]))


def select_next_proposal(session: Session, from_m: float, least_certain_first: bool = False) -> bool:
    """Select the first proposal that reaches below a depth, or else any that was skipped. False if there is none."""
    waiting = [feature for feature in session.feature_rows if feature.status == Status.PROPOSED]
    if not waiting:
        return False
    if least_certain_first:
        session.select(feature=min(waiting, key=lambda feature: feature.confidence or 0.0))
    else:
        session.select(feature=next((feature for feature in waiting if feature.bottom_m > from_m), waiting[0]))
    return True


def step_feature(session: Session, by: Literal[1, -1], among: Sequence[WallFeature]) -> bool:
    """Select the one of these features that follows or precedes the selected one. False if there is none."""
    assert session.selected_feature is not None
    place = session.selected_feature.top_m, session.selected_feature.id
    onward = [each for each in among if ((each.top_m, each.id) > place if by > 0 else (each.top_m, each.id) < place)]
    if onward:
        session.select(feature=onward[0 if by > 0 else -1])
    return bool(onward)


def use_feature_reference(session: Session, name: str, features: Sequence[WallFeature]) -> None:
    """Score against this table from now on. Its azimuths are those on the image being worked on."""
    rows = tuple(
        ReferenceFeature(each.kind, each.top_m, each.bottom_m, each.azimuth_deg, each.width_deg, each.tilt_deg)
        for each in features
    )
    reference = FeatureReference(name, session.image.id, rows)
    session.do(session.interpretation.changing("Add a table of wall features", feature_reference=reference))


def drop_feature_reference(session: Session) -> None:
    session.do(session.interpretation.changing("Remove the table of wall features", feature_reference=None))
