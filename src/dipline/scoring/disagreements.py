"""Which picks disagree, and why."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from dipline.geometry.arrays import Floats, Ints, Objects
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
    candidate_rows, reference_rows = match(candidates, references, replace(tolerance, same_group=False), progress)
    # The class of each pick's partner.
    candidate_partners = np.full(len(candidates), None)
    candidate_partners[candidate_rows] = reference_classes[reference_rows]
    reference_partners = np.full(len(references), None)
    reference_partners[reference_rows] = candidate_classes[candidate_rows]
    cells: dict[tuple[str | None, str | None], ConfusionCell] = defaultdict(ConfusionCell)
    for row, pick_id in enumerate(candidates.id.tolist()):
        cells[candidate_classes[row], candidate_partners[row]].candidate_ids.append(pick_id)
    unpaired_rows = np.delete(np.arange(len(references)), reference_rows)
    for row in np.concatenate([reference_rows, unpaired_rows]).tolist():
        cells[reference_partners[row], reference_classes[row]].reference_ids.append(int(references.id[row]))
    return dict(cells)


class _Differences(NamedTuple):
    """How far each nearby pick is from an unmatched one in depth, dip or azimuth, and the tolerance for that."""

    name: str
    sizes: Floats
    limit: float | None
    unit: str


def why_unmatched(side: Planes, row: int, others: Planes, paired_ids: Ints, tolerance: Tolerance) -> str:
    """Why an unmatched pick of either side is unmatched, such as "dip off by 4°".

    `paired_ids` are those of `others` that have a partner already.
    """
    reach_m = max(_NEAR_WINDOWS * tolerance.depth_m, _NEAR_M)
    near = others[np.abs(others.depth_m - side.depth_m[row]) <= reach_m]
    own_rows = np.full(len(near), row)
    near_rows = np.arange(len(near))
    azimuth_errors = np.abs(azimuth_errors_deg(side, near, own_rows, near_rows))
    differences = [
        _Differences("depth", 100 * np.abs(near.depth_m - side.depth_m[row]), 100 * tolerance.depth_m, " cm"),
        _Differences("dip", np.abs(near.dip_deg - side.dip_deg[row]), tolerance.dip_deg, "°"),
        _Differences("azimuth", azimuth_errors, tolerance.azimuth_deg, "°"),
    ]
    # [(depth, dip, azimuth), near picks], in multiples of the tolerance.
    relative = np.nan_to_num([each.sizes / (each.limit or np.inf) for each in differences])
    close_in_depth = relative[0] <= 1 + ROUNDING
    close_in_angles = (relative[1:] <= 2).all(0)
    may_be_same_feature = ~np.isin(near.id, paired_ids) & (close_in_depth | close_in_angles)
    if not may_be_same_feature.any():
        has_taken_partner = allowed(side, near, own_rows, near_rows, tolerance).any()
        return "its partner is taken by another pick" if has_taken_partner else "no partner"
    closest = np.where(may_be_same_feature, relative.sum(0), np.inf).argmin()
    reasons = [
        f"{name} off by {_format_above(sizes[closest], limit)}{unit}"
        for name, sizes, limit, unit in differences
        if limit is not None and sizes[closest] > limit + 100 * ROUNDING
    ]
    if tolerance.same_group and near.group[closest] != side.group[row]:
        reasons.append("another group")
    return ", ".join(reasons) or "just outside the tolerance"


def _format_above(error: float, limit: float) -> str:
    """The error with one decimal, or with as many as show that it is above the limit."""
    for decimals in range(1, 12):
        shown = round(error, decimals)
        if shown > limit + ROUNDING:
            break
    return f"{shown:.10g}"
