"""How far paired picks differ."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.planes import pole_angle_deg
from dipline.progress import Progress, no_progress
from dipline.scoring.links import azimuth_errors_deg
from dipline.scoring.matching import match
from dipline.scoring.planes import Planes
from dipline.scoring.tolerance import ROUNDING, Tolerance


@dataclass(frozen=True, eq=False)
class Residuals:
    """Candidate minus reference for each pair, without the values that are unknown or mean nothing."""

    depth_m: Floats
    dip_deg: Floats
    azimuth_deg: Floats
    pole_deg: Floats

    @classmethod
    def of(cls, candidates: Planes, references: Planes, candidate_rows: Ints, reference_rows: Ints) -> "Residuals":
        columns = (
            candidates.depth_m[candidate_rows] - references.depth_m[reference_rows],
            candidates.dip_deg[candidate_rows] - references.dip_deg[reference_rows],
            azimuth_errors_deg(candidates, references, candidate_rows, reference_rows),
            pole_angle_deg(candidates.poles()[candidate_rows], references.poles()[reference_rows]),
        )
        return cls(*(values[np.isfinite(values)] for values in columns))


def residuals(
    candidates: Planes, references: Planes, tolerance: Tolerance, progress: Progress = no_progress
) -> Residuals:
    """The residuals of pairs made by depth alone: under a joint rule the angles would be good by design."""
    return Residuals.of(candidates, references, *match(candidates, references, tolerance.depth_only, progress))


def mean_size(values: Floats) -> float | None:
    """The mean absolute value, or None if there are no values."""
    return float(np.abs(values).mean()) if len(values) else None


def share_within(values: Floats, limit: float) -> float | None:
    """The share of the values, 0 to 1, that are at most `limit` in size. None if there are no values."""
    return float((np.abs(values) <= limit + ROUNDING).mean()) if len(values) else None
