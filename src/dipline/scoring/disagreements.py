"""Which picks disagree, and why."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from dipline.geometry.arrays import Ints, Objects
from dipline.progress import Progress, no_progress
from dipline.scoring.links import allowed, azimuth_errors_deg
from dipline.scoring.matching import match
from dipline.scoring.planes import Planes
from dipline.scoring.tolerance import ROUNDING, Tolerance

# Further off in depth than both of these, a pick is taken for another feature.
_NEAR_WINDOWS, _NEAR_M = 3, 0.15


@dataclass(frozen=True)
class ConfusionCell:
    """The picks in one cell of a confusion matrix. Where both lists are filled, they pair up in order."""

    candidate_ids: list[int] = field(default_factory=list)
    reference_ids: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return max(len(self.candidate_ids), len(self.reference_ids))


def confusion(
    candidates: Planes,
    candidate_classes: Objects,
    references: Planes,
    reference_classes: Objects,
    tolerance: Tolerance,
    progress: Progress = no_progress,
) -> dict[tuple[str | None, str | None], ConfusionCell]:
    """The cells that hold picks, by candidate class and reference class. None stands for no partner.

    Pairs are made without regard to group, or no confusion between groups could show.
    """
    first, second = match(candidates, references, replace(tolerance, same_group=False), progress)
    candidate_partners, reference_partners = np.full(len(candidates), None), np.full(len(references), None)
    candidate_partners[first], reference_partners[second] = reference_classes[second], candidate_classes[first]
    cells: dict[tuple[str | None, str | None], ConfusionCell] = defaultdict(ConfusionCell)
    for row, pick_id in enumerate(candidates.id.tolist()):
        cells[candidate_classes[row], candidate_partners[row]].candidate_ids.append(pick_id)
    for row in np.concatenate([second, np.delete(np.arange(len(references)), second)]).tolist():
        cells[reference_partners[row], reference_classes[row]].reference_ids.append(int(references.id[row]))
    return dict(cells)


def why_unmatched(side: Planes, row: int, others: Planes, paired_ids: Ints, tolerance: Tolerance) -> str:
    """Why an unmatched pick of either side is unmatched, such as "dip off by 4°".

    `paired_ids` are those of `others` that have a partner already.
    """
    near = others[np.abs(others.depth_m - side.depth_m[row]) <= max(_NEAR_WINDOWS * tolerance.depth_m, _NEAR_M)]
    own, rows = np.full(len(near), row), np.arange(len(near))
    axes = [
        ("depth", 100 * np.abs(near.depth_m - side.depth_m[row]), 100 * tolerance.depth_m, " cm"),
        ("dip", np.abs(near.dip_deg - side.dip_deg[row]), tolerance.dip_deg, "°"),
        ("azimuth", np.abs(azimuth_errors_deg(side, near, own, rows)), tolerance.azimuth_deg, "°"),
    ]
    strains = np.nan_to_num([errors / (limit or np.inf) for _, errors, limit, _ in axes])
    # One that is off in depth and far off in angle is not the same feature.
    akin = ~np.isin(near.id, paired_ids) & ((strains[0] <= 1 + ROUNDING) | (strains[1:] <= 2).all(0))
    if not akin.any():
        return (
            "its partner is taken by another pick" if allowed(side, near, own, rows, tolerance).any() else "no partner"
        )
    other = rows[akin][strains.sum(0)[akin].argmin()]
    reasons = [
        f"{name} off by {_above(errors[other], limit)}{unit}"
        for name, errors, limit, unit in axes
        if limit is not None and errors[other] > limit + 100 * ROUNDING
    ]
    if tolerance.same_group and near.group[other] != side.group[row]:
        reasons.append("another group")
    return ", ".join(reasons) or "just outside the tolerance"


def _above(error: float, limit: float) -> str:
    """One decimal, or as many as show that the error is above the limit."""
    return f"{next(shown for digits in range(1, 12) if (shown := round(error, digits)) > limit + ROUNDING):.10g}"
