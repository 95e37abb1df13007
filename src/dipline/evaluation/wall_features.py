"""What a score of breakouts and induced fractures counts. The window, `dipline score` and Python all ask here."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picks import WallFeature
from dipline.scoring.wall_features import DEFAULT_AZIMUTH_DEG, WallFeatureScore, score_wall_features
from dipline.well import PlacedProject, WellImage
from dipline.well.feature_proposals import FeatureProposals, outside_blind
from dipline.well.references import turn_since_import_deg

Side = Sequence[WallFeature] | PlacedProject
"""A table of wall features, or a project that stands for its interpretation."""


def score_detector(placed: PlacedProject, against_table: bool) -> WallFeatureScore:
    """The detector's proposals against a project's interpretation, or against its imported table."""
    image = placed.project.picked_image
    proposals = FeatureProposals.of(placed, image)
    if against_table:
        truth = reference_features(placed, image)
        spans_m = intervals.subtract(_extent_m(truth), _not_readable_m(placed))
        where = "Scored from the table's first feature to its last, outside poor image and blind intervals."
    else:
        truth, spans_m = placed.wall_features(image), judged_depths_m(placed)
        where = "Scored in reviewed depths and along judged features, where no proposal waits. Seeing them flatters it."
    return score_wall_features(
        proposals.counted, truth, intervals.intersect(spans_m, proposals.covered_m), notes=[where]
    )


def reference_features(
    placed: PlacedProject, on: WellImage, span_m: tuple[float, float] = (-np.inf, np.inf)
) -> tuple[WallFeature, ...]:
    """The rows of the project's imported table that reach into some depths, with their azimuths on an image.

    Those that reach into an unfinished blind interval are left out.
    """
    if (reference := placed.project.interpretation.feature_reference) is None:
        return ()
    features = [
        WallFeature(**vars(row)) for row in reference.features if row.bottom_m > span_m[0] and row.top_m < span_m[1]
    ]
    middle_m = np.array([feature.middle_m for feature in features])
    own = placed.frames[reference.image_id]
    turn_deg = turn_since_import_deg(reference, own.frame, middle_m) + placed.frames.turn_deg(own, on, middle_m)
    turned = [
        replace(each, azimuth_deg=(each.azimuth_deg + by) % 360)
        for each, by in zip(features, turn_deg.tolist(), strict=True)
    ]
    return outside_blind(turned, placed)


def judged_depths_m(placed: PlacedProject) -> Floats:
    """Where a project's wall features are complete: reviewed depths and those of judged features, if none waits."""
    image = placed.project.picked_image
    judged = placed.features_on(placed.project.interpretation.features, image)
    waiting = FeatureProposals.of(placed, image).waiting
    spans_m = intervals.union(placed.reviewed_m, _depths_m(judged))
    return intervals.subtract(spans_m, intervals.union(_depths_m(waiting), _not_readable_m(placed)))


def score_features(
    candidates: Side,
    reference: Side,
    azimuth_deg: float = DEFAULT_AZIMUTH_DEG,
    from_m: float | None = None,
    to_m: float | None = None,
) -> WallFeatureScore:
    """One table or project against another.

    A reference table covers its first to its last feature. `from_m` and `to_m` each replace one of those ends.
    """
    if not 0 < azimuth_deg <= 90:
        raise DiplineError(f"The tolerance in azimuth must be above 0° and at most 90°, not {azimuth_deg:g}°.")
    ours, theirs = (
        side.wall_features(side.project.picked_image) if isinstance(side, PlacedProject) else side
        for side in (candidates, reference)
    )
    notes = []
    spans_m = intervals.union([-np.inf if from_m is None else from_m, np.inf if to_m is None else to_m])
    if not isinstance(reference, PlacedProject):
        if not theirs and None in (from_m, to_m):
            raise DiplineError("The reference has no breakouts or induced fractures. Give the depths that it covers.")
        top_m = min(each.top_m for each in theirs) if from_m is None else from_m
        bottom_m = max(each.bottom_m for each in theirs) if to_m is None else to_m
        spans_m = intervals.union([top_m, bottom_m])
        notes.append(f"The reference is taken to be complete from {top_m:.2f} to {bottom_m:.2f} m.")
    projects = [side for side in (candidates, reference) if isinstance(side, PlacedProject)]
    for project in projects:
        spans_m = intervals.intersect(spans_m, judged_depths_m(project))
    if projects:
        notes.append("A project counts in its reviewed depths and along its judged features, where no proposal waits.")
    if not len(spans_m):
        raise DiplineError(" ".join(["There are no depths to score.", *notes]))
    return score_wall_features(ours, theirs, spans_m, azimuth_deg, notes)


def _depths_m(features: Sequence[WallFeature]) -> Floats:
    return intervals.union([(feature.top_m, feature.bottom_m) for feature in features])


def _extent_m(features: Sequence[WallFeature]) -> Floats:
    """From the top of the first feature to the bottom of the last."""
    depths_m = _depths_m(features)
    return intervals.union([depths_m.min(), depths_m.max()]) if len(depths_m) else depths_m


def _not_readable_m(placed: PlacedProject) -> Floats:
    """Poor image, unfinished blind intervals, and the rest of each proposal or table row that those hide."""
    if not len(placed.hidden_m):
        return placed.poor_m
    image, reference = placed.project.picked_image, placed.project.interpretation.feature_reference
    rows = [WallFeature(**vars(row)) for row in (reference.features if reference else ())]
    for run in placed.project.feature_runs_in_use:
        rows += placed.features_on(run.predictions, image)
    hidden = set(rows) - set(outside_blind(rows, placed))
    return intervals.union(placed.poor_m, placed.hidden_m, _depths_m(list(hidden)))
