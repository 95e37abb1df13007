"""Scoring a project with picks from outside it, as `score` and the gate do."""

import numpy as np

from dipline.errors import DiplineError
from dipline.evaluation.comparison import Comparison, ScoredPicks, what_counts
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import turn_deg
from dipline.option_names import option
from dipline.picks import Picks
from dipline.picks.placing import as_reference
from dipline.well import PlacedProject
from dipline.well.references import PlacedReference, covered_range_m

# Less than this is not worth a note.
_NOTABLE_M = 0.005
# Azimuths that differ by less differ by the rounding of a table.
_SAME_AZIMUTH_DEG = 0.5


def on_picked_image(table: Picks, placed: PlacedProject) -> Picks:
    """A table's picks with their apparent azimuths on the project's picked image.

    An export gives each pick the apparent azimuth of its own image. A row is turned if its true dip shows that it
    comes from another of the project's images. All other rows are taken to be on the picked image. True dips gain
    their apparent ones, as a reference does in the window, so that both compare the same kind.
    """
    frames, picked = placed.frames, placed.project.picked_image
    azimuth_deg = table.apparent_azimuth_deg
    for image in placed.project.interpretation.images:
        if image.id != picked.id and image.framed:
            _, expected_deg = image.frame.orientation.to_apparent(table.depth_m, *table.angles("true"))
            from_there = np.abs(turn_deg(table.apparent_azimuth_deg, expected_deg)) < _SAME_AZIMUTH_DEG
            azimuth_deg = np.where(from_there, frames.carry(table, image, picked).apparent_azimuth_deg, azimuth_deg)
    return as_reference(table.changed(apparent_azimuth_deg=azimuth_deg), picked.frame)


def compare_picks_to_project(
    candidates: Picks, placed: PlacedProject, blind: bool, blind_option: str
) -> tuple[ScoredPicks, list[str]]:
    """What counts when picks on a project's picked image are scored against it, and notes on what is left out.

    `blind_option` is how the user asks for the blind score, for the messages.
    """
    comparison = Comparison.BLIND if blind else Comparison.ASSISTED
    scored = what_counts(placed, comparison, candidates=candidates, on=placed.project.picked_image)
    notes = []
    if not blind and placed.project.finished_blind:
        notes.append(f"Blind intervals are left out of an assisted score; {blind_option} scores the finished ones.")
    if unfinished_m := intervals.length_m(placed.hidden_m):
        notes.append(f"Left out {unfinished_m:.2f} m of blind intervals that are not finished.")
    if not len(scored.allowed_m):
        raise DiplineError(" ".join([_why_no_depths(placed, blind), *notes]))
    return scored, notes


def _why_no_depths(placed: PlacedProject, blind: bool) -> str:
    if blind and placed.project.finished_blind:
        return "The project's finished blind intervals are all poor image, so there is nothing to score."
    if blind:
        return "The project has no finished blind interval to score."
    if len(placed.reviewed_m):
        return "The project has no reviewed depths outside its blind intervals."
    return "The project has no reviewed depths to score. Mark an interval as reviewed in the window."


def compare_project_to_reference(
    placed: PlacedProject, reference: Picks | PlacedProject, from_m: float | None = None, to_m: float | None = None
) -> tuple[ScoredPicks, list[str]]:
    """What counts when a project's interpretation is scored against a table or another project, and notes on that.

    A table covers its first to its last pick. `from_m` and `to_m` each take the place of one of those ends.
    """
    if not len(placed.reviewed_m):
        raise DiplineError(
            "The project has no reviewed depths, and is scored only within those. "
            "Mark an interval as reviewed in the window, or score an exported table."
        )
    notes = []
    if isinstance(reference, Picks):
        truth, uncovered_m = _table_as_reference(reference, from_m, to_m)
        if (left_out_m := intervals.length_m(intervals.intersect(placed.reviewed_m, uncovered_m))) > _NOTABLE_M:
            notes.append(
                f"Left out {left_out_m:.2f} m of reviewed depths beyond the table's first and last picks. "
                f"If it is complete there too, give its range with {option('from_m')} and {option('to_m')}."
            )
    else:
        truth = _project_as_reference(reference)
    if adopted_m := intervals.length_m(placed.adopted_m):
        notes.append(f"Left out {adopted_m:.2f} m where the interpretation was adopted from a reference.")
    scored = what_counts(placed, Comparison.ME_REFERENCE, truth, on=placed.project.picked_image)
    if not len(scored.allowed_m):
        problem = "The two have no reviewed depths in common, so there is nothing to score."
        raise DiplineError(" ".join([problem, *notes]))
    return scored, notes


def _table_as_reference(table: Picks, from_m: float | None, to_m: float | None) -> tuple[PlacedReference, Floats]:
    """The table as the truth, and the depths that are left out only because it has no picks so far up or down."""
    top_m, bottom_m = covered_range_m(PlacedReference.of_table(table).picks)
    # The caller cuts the score to the ends that were given.
    covered_m = intervals.union([top_m if from_m is None else -np.inf, bottom_m if to_m is None else np.inf])
    return PlacedReference.of_table(table, covered_m), intervals.complement(covered_m)


def _project_as_reference(placed: PlacedProject) -> PlacedReference:
    picks = placed.frames.carry(placed.picks, placed.frames.first, placed.project.picked_image)
    return PlacedReference.of_table(picks, intervals.subtract(placed.reviewed_m, intervals.widened(placed.poor_m)))
