"""Edits that mark an interval of the well as reviewed, as poor image, as crushed or as still to do."""

from typing import Literal

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.units import format_length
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


def set_crushed(project: Project, image: WellImage, added_m: Floats, removed_m: Floats) -> Edit:
    """The edit that clears some depths of crushed zones, and marks others, which then follow this image's frame."""
    logged_m = intervals.widened(image.frame.logged_m, image.frame.step_m)
    for top_m, bottom_m in intervals.subtract(added_m, logged_m)[:1].tolist():
        outside = " to ".join(format_length(end_m, image.frame.depth_unit, 2) for end_m in (top_m, bottom_m))
        raise DiplineError(f"A crushed zone lies on the image, and {outside} is outside it.")
    interpretation = project.interpretation
    # Widened, so that rounding leaves no sliver of a zone that is cleared.
    cleared_m = intervals.union(intervals.widened(removed_m), added_m)
    if not len(added_m) and not len(intervals.intersect(project.frames.depths_m(interpretation.crushed), cleared_m)):
        return Edit("")
    kept = project.frames.without_depths(interpretation.crushed, cleared_m)
    verb = "Clear" if not len(added_m) else "Change" if len(removed_m) else "Mark"
    return interpretation.changing(f"{verb} a crushed zone", crushed=with_depths(kept, image, added_m))
