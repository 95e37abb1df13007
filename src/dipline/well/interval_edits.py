"""Edits that mark an interval of the well as reviewed, as poor image or as still to do."""

from typing import Literal

from dipline.geometry.arrays import Floats
from dipline.well.frames import with_depths
from dipline.well.images import WellImage
from dipline.well.interpretation import Edit
from dipline.well.project import Project

IntervalState = Literal["reviewed", "poor image", "to do"]


def mark_interval(project: Project, image: WellImage, spans_m: Floats, state: IntervalState) -> Edit:
    """The edit that gives some depths a state, in place of the one they had. They then follow this image's frame."""
    interpretation, frames = project.interpretation, project.frames
    reviewed = frames.without_depths(interpretation.reviewed, spans_m)
    poor = frames.without_depths(interpretation.poor, spans_m)
    if state == "reviewed":
        reviewed = with_depths(reviewed, image, spans_m)
    elif state == "poor image":
        poor = with_depths(poor, image, spans_m)
    return interpretation.changing(f"Mark as {state}", reviewed=reviewed, poor=poor)
