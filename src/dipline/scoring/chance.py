"""What a score would be by luck."""

from dataclasses import replace

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.progress import Progress, no_progress
from dipline.scoring.matching import count
from dipline.scoring.planes import Planes
from dipline.scoring.tolerance import ROUNDING, Tolerance

SLIDES = 20
LEAST_SLIDE_M = 1.0
SHORTEST_M = 3.0
# Scored depths count for this share of the picks' extent beyond the outermost picks, and no further.
_MARGIN = 0.05


def chance_f1(
    candidates: Planes, references: Planes, tolerance: Tolerance, spans: Floats, progress: Progress = no_progress
) -> float | None:
    """The mean F1 of the candidates slid along the scored depths, joined end to end and wrapping round.

    Only picks within `spans` count. None with no picks, or under 3 m.
    """
    candidates, references = candidates.within(spans), references.within(spans)
    spans = picked_part(spans, candidates, references)
    length_m = intervals.length_m(spans)
    if length_m < SHORTEST_M - ROUNDING:
        return None
    candidates = _on_joined_spans(candidates, spans)
    references = _on_joined_spans(references, spans)
    scores = []
    for done, slide_m in enumerate(np.linspace(LEAST_SLIDE_M, length_m - LEAST_SLIDE_M, SLIDES)):
        progress(done / SLIDES)
        slid = replace(candidates, depth_m=(candidates.depth_m + slide_m) % length_m)
        scores.append(count(slid, references, tolerance).f1 or 0.0)
    return float(np.mean(scores))


def _on_joined_spans(side: Planes, spans: Floats) -> Planes:
    """The picks in depth order, with their depths measured along the spans joined end to end."""
    return replace(side, depth_m=along_m(spans, side.depth_m))[np.argsort(side.depth_m)]


def extent(candidates: Planes, references: Planes) -> Floats:
    """[1, (top_m, bottom_m)]: from the shallowest pick of either side to the deepest. Empty with no picks."""
    depth_m = np.concatenate([candidates.depth_m, references.depth_m])
    return np.array([[depth_m.min(), depth_m.max()]]) if len(depth_m) else np.empty((0, 2))


def picked_part(spans: Floats, candidates: Planes, references: Planes) -> Floats:
    """The spans without their empty ends, where slid picks would meet nothing and make luck look small."""
    picked = extent(candidates, references)
    with_margin = picked + np.diff(picked) * [-_MARGIN, _MARGIN]
    return intervals.intersect(spans, intervals.union(with_margin))


def along_m(spans: Floats, depth_m: Floats) -> Floats:
    """Where depths within the spans lie once the spans are joined end to end, from 0."""
    lengths_m = spans[:, 1] - spans[:, 0]
    span = np.searchsorted(spans[:, 0], depth_m, "right") - 1
    length_above_m = np.cumsum(lengths_m) - lengths_m
    return depth_m - spans[span, 0] + length_above_m[span]
