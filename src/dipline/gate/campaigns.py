"""Which holes of a campaign can judge a model."""

from pathlib import Path
from typing import NamedTuple

from dipline.campaign.folder import open_campaign
from dipline.errors import DiplineError
from dipline.evaluation import Comparison, what_counts
from dipline.picks import Picks
from dipline.project import read_project
from dipline.well import PlacedProject


class ScorableHole(NamedTuple):
    """A project, and whether it is its blind intervals that are scored or its other reviewed depths."""

    path: Path
    name: str
    blind: bool


def scorable_holes(folder: Path, blind: bool | None) -> tuple[list[ScorableHole], list[str]]:
    """The holes with picks to score against, and the names of the rest. With `blind` None, a hole may come twice."""
    holes, left_out = [], []
    for path in open_campaign(folder).project_paths:
        placed = PlacedProject(read_project(path))
        name = placed.project.well_name or path.stem
        kinds = [kind for kind in (True, False) if blind in (None, kind) and _has_truth(placed, kind)]
        holes += [ScorableHole(path, name, kind) for kind in kinds]
        if not kinds:
            left_out.append(name)
    if not holes:
        wanted = "finished blind intervals" if blind else "reviewed depths"
        raise DiplineError(f"No hole in {folder} has picks in {wanted}, so there is nothing to score.")
    return holes, left_out


def _has_truth(placed: PlacedProject, blind: bool) -> bool:
    comparison = Comparison.BLIND if blind else Comparison.ASSISTED
    return len(what_counts(placed, comparison, candidates=Picks.of()).truth.picks) > 0
