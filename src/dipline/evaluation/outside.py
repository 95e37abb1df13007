"""Scoring a project with picks from outside it, as `score` and the gate do."""

from dipline.errors import DiplineError
from dipline.evaluation.comparison import Comparison, ScoredPicks, what_counts
from dipline.geometry import intervals
from dipline.option_names import option
from dipline.picks import Picks
from dipline.well import PlacedProject
from dipline.well.references import PlacedReference


def against_project(candidates: Picks, placed: PlacedProject, blind: bool) -> tuple[ScoredPicks, list[str]]:
    """What counts when picks of a project's picked image are scored against it, and notes on what is left out."""
    comparison = Comparison.BLIND if blind else Comparison.ASSISTED
    scored = what_counts(placed, comparison, candidates=candidates, on=placed.project.picked_image)
    notes = []
    if not blind and len(placed.blind_m):
        notes.append(f"Blind intervals are left out of an assisted score; {option('blind', True)} scores them.")
    if not len(scored.allowed_m):
        lacking = "finished blind interval" if blind else "reviewed depths"
        raise DiplineError(" ".join([f"The project has no {lacking} to score.", *notes]))
    return scored, notes


def project_against(
    placed: PlacedProject, reference: Picks | PlacedProject, ranged: bool
) -> tuple[ScoredPicks, list[str]]:
    """What counts when a project's interpretation is scored against a table or another project, and notes on that.

    A table covers its first to its last pick, unless the score is `ranged` by depths that the user has given.
    """
    if isinstance(reference, Picks):
        truth = PlacedReference.of_table(reference, intervals.EVERYWHERE if ranged else None)
    else:
        picks = reference.frames.carry(reference.picks, reference.frames.first, reference.project.picked_image)
        truth = PlacedReference.of_table(picks, reference.reviewed_m)
    scored = what_counts(placed, Comparison.ME_REFERENCE, truth, on=placed.project.picked_image)
    notes = []
    if adopted_m := intervals.length_m(placed.adopted_m):
        notes.append(f"Left out {adopted_m:.2f} m where the interpretation was adopted from a reference.")
    if not len(placed.reviewed_m):
        raise DiplineError(
            "The project has no reviewed depths, and is scored only within those. "
            "Mark an interval as reviewed in the window, or score an exported table."
        )
    if not len(scored.allowed_m):
        raise DiplineError(
            " ".join(["The two have no reviewed depths in common, so there is nothing to score.", *notes])
        )
    return scored, notes
