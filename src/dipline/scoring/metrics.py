"""The figures for one rule: counts, chance, uncertainty and errors."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dipline.geometry.arrays import Floats, Ints
from dipline.picks.classes import GROUPS
from dipline.progress import Progress, no_progress, stage
from dipline.scoring.chance import along_m, chance_f1
from dipline.scoring.matching import match
from dipline.scoring.planes import Planes
from dipline.scoring.residuals import Residuals, mean_size, residuals, share_within
from dipline.scoring.tolerance import ROUNDING, Counts, Tolerance

_SHORTEST_BLOCK_M = 1.0
_FEWEST_BLOCKS, _MOST_BLOCKS = 8, 50
_RESAMPLES = 2000


@dataclass(frozen=True)
class Metrics:
    """The score under one tolerance. A figure that is undefined is None.

    The mean absolute error (MAE) in depth is that of the hits. Angle errors are those of pairs made by depth alone.
    `accepted_in_bulk` counts the reference's picks that were accepted together, and so not judged one by one.
    """

    tolerance: Tolerance
    counts: Counts
    chance_f1: float | None
    f1_interval: tuple[float, float] | None
    depth_mae_m: float | None
    dip_mae_deg: float | None
    azimuth_mae_deg: float | None
    pole_mae_deg: float | None
    dip_within_3_deg: float | None
    azimuth_within_15_deg: float | None
    by_group: dict[str, "Metrics"]
    accepted_in_bulk: int | None = None

    @classmethod
    def of_counts(cls, tolerance: Tolerance, counts: Counts, chance_f1: float | None = None) -> "Metrics":
        """A score of which only the counts are known, and perhaps the chance level."""
        return cls(tolerance, counts, chance_f1, None, None, None, None, None, None, None, by_group={})

    @property
    def lift(self) -> float | None:
        """F1 less its chance level."""
        if self.counts.f1 is None or self.chance_f1 is None:
            return None
        return self.counts.f1 - self.chance_f1

    @property
    def no_better_than_chance(self) -> bool:
        """Whether chance reaches the F1, or the low end of its 95 % interval where there is one."""
        if self.counts.f1 is None or self.chance_f1 is None:
            return False
        lowest_f1 = min(self.counts.f1, *self.f1_interval) if self.f1_interval else self.counts.f1
        return lowest_f1 <= self.chance_f1 + ROUNDING

    def as_dict(self) -> dict[str, Any]:
        """The tolerance, the counts and every figure in one flat mapping, ready for JSON."""
        figures = dict(vars(self))
        tolerance = figures.pop("tolerance")
        counts = figures.pop("counts")
        groups = figures.pop("by_group")
        figures["f1_interval"] = list(self.f1_interval) if self.f1_interval else None
        figures["no_better_than_chance"] = self.no_better_than_chance
        if groups:
            figures["by_group"] = {name: metrics.as_dict() for name, metrics in groups.items()}
        ratios = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
        return vars(tolerance) | vars(counts) | ratios | figures


def compute_metrics(
    candidates: Planes, references: Planes, tolerance: Tolerance, spans: Floats, progress: Progress = no_progress
) -> Metrics:
    """The metrics of the picks within `spans`, overall and for each group matched on its own."""
    candidates, references = candidates.within(spans), references.within(spans)
    overall = overall_metrics(candidates, references, tolerance, spans, stage(progress, 0, 0.5))
    if lacks_groups(candidates) or lacks_groups(references):
        # Unclassed picks may be of either group, so they cannot show that the other side's are wrong.
        candidates, references = candidates[:0], references[:0]
    by_group = {}
    for done, group in enumerate(GROUPS):
        own_candidates, own_references = candidates.in_group(group), references.in_group(group)
        holds_every_pick = len(own_candidates) == len(candidates) and len(own_references) == len(references)
        if holds_every_pick and len(candidates) > 0:
            by_group[group] = overall
        else:
            part = stage(progress, 0.5 + done / 4, 0.75 + done / 4)
            by_group[group] = overall_metrics(own_candidates, own_references, tolerance, spans, part)
    return replace(overall, by_group=by_group)


def lacks_groups(side: Planes) -> bool:
    """Whether a side has picks, but none that is classed as bedding or fracture."""
    return len(side) > 0 and bool((side.group == "").all())


def overall_metrics(
    candidates: Planes, references: Planes, tolerance: Tolerance, spans: Floats, progress: Progress
) -> Metrics:
    """The metrics with `by_group` left empty, for sides that are within `spans` already."""
    candidate_rows, reference_rows = match(candidates, references, tolerance, stage(progress, 0, 0.3))
    of_hits = by_depth = Residuals.of(candidates, references, candidate_rows, reference_rows)
    if tolerance != tolerance.depth_only:
        by_depth = residuals(candidates, references, tolerance, stage(progress, 0.3, 0.6))
    return Metrics(
        tolerance=tolerance,
        counts=Counts.of(len(candidate_rows), len(candidates), len(references)),
        chance_f1=chance_f1(candidates, references, tolerance, spans, stage(progress, 0.6, 1)),
        f1_interval=_f1_interval(
            along_m(spans, candidates.depth_m), along_m(spans, references.depth_m), candidate_rows, reference_rows
        ),
        depth_mae_m=mean_size(of_hits.depth_m),
        dip_mae_deg=mean_size(by_depth.dip_deg),
        azimuth_mae_deg=mean_size(by_depth.azimuth_deg),
        pole_mae_deg=mean_size(by_depth.pole_deg),
        dip_within_3_deg=share_within(by_depth.dip_deg, 3),
        azimuth_within_15_deg=share_within(by_depth.azimuth_deg, 15),
        by_group={},
    )


def _f1_interval(
    candidate_m: Floats, reference_m: Floats, candidate_rows: Ints, reference_rows: Ints
) -> tuple[float, float] | None:
    """The 95 % interval of the F1 of these hits, or None if the picks fill too few blocks of depth.

    The bootstrap draws whole blocks, since neighbouring picks succeed and fail together.
    """
    hit_m = reference_m[reference_rows]
    spare_m = np.concatenate([np.delete(candidate_m, candidate_rows), np.delete(reference_m, reference_rows)])
    all_m = np.concatenate([hit_m, spare_m])
    blocks = min(int(np.ptp(all_m) / _SHORTEST_BLOCK_M), _MOST_BLOCKS) if len(all_m) else 0
    edges_m = np.histogram_bin_edges(all_m, max(blocks, 1))
    paired_picks = 2 * np.histogram(hit_m, edges_m)[0]
    spare_picks = np.histogram(spare_m, edges_m)[0]
    filled = np.flatnonzero(paired_picks + spare_picks)
    if len(filled) < _FEWEST_BLOCKS:
        return None
    drawn = filled[np.random.default_rng(0).integers(0, len(filled), (_RESAMPLES, len(filled)))]
    paired = paired_picks[drawn].sum(1)
    spare = spare_picks[drawn].sum(1)
    low, high = np.quantile(paired / (paired + spare), [0.025, 0.975])
    return float(low), float(high)
