"""One hole has one diameter, so a caliper that a step measures on one image serves the dips of them all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dipline.geometry.hole import Caliper
from dipline.processing.centralising import CaliperFromTravelTime
from dipline.well.images import WellImage
from dipline.well.other_runs import with_frame


def with_shared_calipers(images: Sequence[WellImage]) -> tuple[WellImage, ...]:
    """The images, each with the calipers that the others measure."""
    return tuple(with_shared_caliper(image, images) for image in images)


def with_shared_caliper(image: WellImage, images: Sequence[WellImage]) -> WellImage:
    """The image with the calipers that others measure, unless it measures its own. One from its own file goes first."""
    if _measures_caliper(image):
        return image
    for other in sorted(filter(_measures_caliper, images), key=lambda other: other.fingerprint == image.fingerprint):
        caliper = _laid_over(image.frame.hole.caliper, _at_depths_of(image, other))
        image = with_frame(image, replace(image.frame, hole=replace(image.frame.hole, caliper=caliper)))
    return image


def _measures_caliper(image: WellImage) -> bool:
    return any(isinstance(step, CaliperFromTravelTime) for step in image.steps)


def _at_depths_of(image: WellImage, other: WellImage) -> Caliper:
    """The other image's caliper. Images of one file show the same rock at one logged depth, whatever their ties."""
    ours, theirs, caliper = image.frame, other.frame, other.frame.hole.caliper
    assert caliper is not None
    if image.fingerprint != other.fingerprint:
        return caliper
    logged_m = theirs.on_source_rows.depth_at(theirs.source_row_at(caliper.depth_m))
    return replace(caliper, depth_m=ours.depth_at_source_row(ours.on_source_rows.row_at(logged_m)))


def _laid_over(old: Caliper | None, new: Caliper) -> Caliper:
    """The new caliper, going on with the old one above and below it."""
    if old is None:
        return new
    above, below = old.depth_m < new.depth_m[0], old.depth_m > new.depth_m[-1]
    depth_m = np.concatenate([old.depth_m[above], new.depth_m, old.depth_m[below]])
    return Caliper(depth_m, np.concatenate([old.diameter_m[above], new.diameter_m, old.diameter_m[below]]))
