"""The rules for taking in, adjusting and removing a reference."""

from dataclasses import replace
from typing import Literal

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.orientation import Orientation
from dipline.geometry.planes import pole, pole_angle_deg
from dipline.picks import Picks
from dipline.session.session import Session
from dipline.well import Reference
from dipline.well.references import covered_range_m

_SAME_ORIENTATION_DEG = 3.0
_SAME_SHIFT_M = 1e-6


def dip_disagreement_deg(picks: Picks, orientation: Orientation) -> float | None:
    """The median angle between a table's true dips and those that its apparent dips give on this log.

    Returns None if they agree, or if no row has both. They disagree when the table was picked on an image that is
    oriented in another way.
    """
    from_apparent = orientation.to_true(picks.depth_m, *picks.angles("apparent"))
    angles_deg = pole_angle_deg(pole(*from_apparent), pole(*picks.angles("true")))
    angles_deg = angles_deg[np.isfinite(angles_deg)]
    if not len(angles_deg):
        return None
    median_deg = float(np.median(angles_deg))
    return median_deg if median_deg >= _SAME_ORIENTATION_DEG else None


def keeping_only(picks: Picks, angles: Literal["true", "apparent"]) -> Picks:
    """The picks without their other kind of dip. Arcs are in apparent azimuths, so they go with those."""
    if angles == "true":
        return picks.changed(apparent_dip_deg=np.nan, apparent_azimuth_deg=np.nan, arcs=())
    return picks.changed(true_dip_deg=np.nan, true_azimuth_deg=np.nan)


def adjusted_reference(
    session: Session, shift_m: float, turn_deg: float, top_m: float | None = None, bottom_m: float | None = None
) -> Reference:
    """The reference in use with another shift, turn and scored range. An end that is None is the table's own."""
    table, reference = session.reference, session.reference_in_use
    assert table is not None and reference is not None
    extra_shift_m = shift_m - reference.shift_m
    if abs(extra_shift_m) > _SAME_SHIFT_M and len(session.placed.hidden_m):
        raise DiplineError("Finish the blind intervals first: a shift would bring their picks into view.")
    is_limited = top_m is not None or bottom_m is not None
    table_top_m, table_bottom_m = covered_range_m(table.picks)
    if top_m is None:
        top_m = table_top_m + extra_shift_m
    if bottom_m is None:
        bottom_m = table_bottom_m + extra_shift_m
    if top_m >= bottom_m:
        raise DiplineError("The range must run downward.")
    return replace(reference, shift_m=shift_m, turn_deg=turn_deg, range_m=(top_m, bottom_m) if is_limited else None)


def replace_reference(session: Session, adjusted: Reference) -> None:
    """Put an adjusted reference in place of the one in use, as one edit."""
    in_use, interpretation = session.reference_in_use, session.interpretation
    if adjusted != in_use:
        references = tuple(adjusted if other == in_use else other for other in interpretation.references)
        session.do(interpretation.changing("Adjust the reference", references=references))


def remove_reference(session: Session) -> None:
    """Remove the reference in use, if there is one."""
    if session.reference is not None:
        kept = tuple(other for other in session.interpretation.references if other != session.reference_in_use)
        session.do(session.interpretation.changing("Remove the reference", references=kept))


def adoptable_spans_m(session: Session, working_span_m: tuple[float, float]) -> list[tuple[float, float]]:
    """The ranges that may be adopted: the part of the reference in `working_span_m`, if any, then all of it."""
    table, reference = session.reference, session.reference_in_use
    if table is None or reference is None or not len(table.spans_m):
        raise DiplineError("There is no reference to adopt. Import a table of picks first.")
    top_m = max(float(table.spans_m[0, 0]), session.geometry.top_m)
    bottom_m = min(float(table.spans_m[-1, 1]), session.geometry.bottom_m)
    if top_m >= bottom_m:
        raise DiplineError(f"{reference.name} lies at other depths than this log.")
    part_top_m = max(top_m, working_span_m[0])
    part_bottom_m = min(bottom_m, working_span_m[1])
    if part_top_m >= part_bottom_m:
        return [(top_m, bottom_m)]
    return [(part_top_m, part_bottom_m), (top_m, bottom_m)]
