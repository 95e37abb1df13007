"""Several wells' scores as one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dipline.scoring.metrics import Metrics
from dipline.scoring.tolerance import Counts


def pooled(scores: Sequence[Metrics]) -> Metrics:
    """Counts are summed and chance is averaged; errors and intervals are left out. All must be under one hit rule."""
    counts = Counts(
        tp=sum(each.counts.tp for each in scores),
        fp=sum(each.counts.fp for each in scores),
        fn=sum(each.counts.fn for each in scores),
    )
    by_group = {group: pooled([each.by_group[group] for each in scores]) for group in scores[0].by_group}
    in_bulk = [each.accepted_in_bulk for each in scores if each.accepted_in_bulk is not None]
    metrics = Metrics.of_counts(scores[0].tolerance, counts, _mean_chance(scores))
    return replace(metrics, by_group=by_group, accepted_in_bulk=sum(in_bulk) if in_bulk else None)


def _mean_chance(scores: Sequence[Metrics]) -> float | None:
    """Each well weighs as its picks do in F1. None if a well with picks has no chance level."""
    picked = [each for each in scores if each.counts.f1 is not None]
    chances = [each.chance_f1 for each in picked if each.chance_f1 is not None]
    if not picked or len(chances) < len(picked):
        return None
    weights = [2 * each.counts.tp + each.counts.fp + each.counts.fn for each in picked]
    return float(np.average(chances, weights=weights))
