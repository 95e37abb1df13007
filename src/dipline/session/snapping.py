"""Snapping the selected picks to the image: a slow search, and then one edit."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.image_log import ImageLog
from dipline.picker import snap
from dipline.picks import Picks
from dipline.picks.placing import traces_of
from dipline.progress import Progress
from dipline.session.review import Review


@dataclass(frozen=True)
class SnapCounts:
    """How many picks moved, how many had no clear feature near, and how many would have doubled another pick."""

    moved: int
    not_found: int
    already_picked: int


def find_snapped_traces(log: ImageLog, picks: Picks, progress: Progress) -> Floats:
    """The trace of the feature nearest each pick, as [picks, 3], with NaN where there is none."""
    snapped = np.full((len(picks), 3), np.nan)
    for row, rough in enumerate(traces_of(picks)):
        progress(row / len(picks))
        if (trace := snap(log, rough, picks.arcs[row])) is not None:
            snapped[row] = trace
    return snapped


def move_to_snapped_traces(review: Review, picks: Picks, traces: Floats) -> SnapCounts:
    """Lay picks along their traces, except where none was found or another pick lies there already."""
    found = np.isfinite(traces[:, 0])
    free = found & ~review.would_duplicate(picks, traces)
    review.reshape(picks[free], traces[free], "Snap")
    return SnapCounts(moved=int(free.sum()), not_found=int((~found).sum()), already_picked=int((found & ~free).sum()))
