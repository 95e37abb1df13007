"""What the steps that move one image mean for the well's other images."""

from collections.abc import Sequence
from dataclasses import replace

from dipline.geometry.log_geometry import LogGeometry
from dipline.processing.depth_matching import FollowTies, MatchDepths
from dipline.processing.splicing import Splice
from dipline.processing.step import Step
from dipline.well.images import FROM_FIRST_IMAGE, WellImage


def has_own_caliper(image: WellImage, first: WellImage) -> bool:
    """Whether an image's caliper was logged with it, and so shares its errors of depth."""
    return image.fingerprint == first.fingerprint


def has_own_survey(image: WellImage, first: WellImage) -> bool:
    """Whether an image's survey comes from curves that were logged with it."""
    if image.sources.get("survey") == FROM_FIRST_IMAGE:
        return image.fingerprint == first.fingerprint and first.options.survey is None
    return image.options.survey is None


def frame_before_steps(image: WellImage, first: WellImage) -> LogGeometry:
    """An image's frame without its steps. What it borrows from another run lies where that run's ties have put it."""
    frame = image.unprocessed.frame
    if image.fingerprint == first.fingerprint:
        return frame
    borrows_survey = image.sources.get("survey") == FROM_FIRST_IMAGE and has_own_survey(first, first)
    for step in first.steps:
        if isinstance(step, MatchDepths) and not step.image_only:
            orientation = step.moved_survey(frame.orientation) if borrows_survey else frame.orientation
            frame = replace(frame, hole=step.moved_hole(frame.hole), orientation=orientation)
    return frame


def with_frame(image: WellImage, frame: LogGeometry) -> WellImage:
    """The image with the frame that its own steps, and those of others, give it."""
    source = image.unprocessed
    if frame is source.frame and not image.steps:
        return source
    return replace(image, source_frame=source.frame, frame=frame)


def steps_after_splice(run: WellImage, images: Sequence[WellImage]) -> tuple[Step, ...]:
    """The steps that come after a run has been spliced into an image, and after that has been into another."""
    steps: list[Step] = []
    for _ in images:
        if (found := splice_of(run, images)) is None:
            break
        host, _step = found
        run = next(image for image in images if image.id == host.id)
        steps += run.steps[len(host.steps) + 1 :]
    return tuple(steps)


def with_later_ties(run: WellImage, images: Sequence[WellImage]) -> WellImage:
    """A run with the ties that are made after it is spliced in, which its own picks must follow too."""
    later = [FollowTies(**vars(step)) for step in steps_after_splice(run, images) if isinstance(step, MatchDepths)]
    return replace(run, steps=(*run.steps, *later)) if later else run


def splice_of(run: WellImage, images: Sequence[WellImage]) -> tuple[WellImage, Splice] | None:
    """The step that splices a run into another image, and that image with only the steps before it."""
    for image in images:
        for at, step in enumerate(image.steps):
            if isinstance(step, Splice) and step.run.casefold() == run.label.casefold():
                return replace(image, steps=image.steps[:at]), step
    return None
