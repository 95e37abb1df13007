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
    def of(cls, candidates: Planes, references: Planes, first: Ints, second: Ints) -> "Residuals":
        columns = (
            candidates.depth_m[first] - references.depth_m[second],
            candidates.dip_deg[first] - references.dip_deg[second],
            azimuth_errors_deg(candidates, references, first, second),
            pole_angle_deg(candidates.poles()[first], references.poles()[second]),
        )
        return cls(*(values[np.isfinite(values)] for values in columns))


def residuals(
    candidates: Planes, references: Planes, tolerance: Tolerance, progress: Progress = no_progress
) -> Residuals:
    """From pairs made by depth alone: under a joint rule the angles would be good by construction."""
    return Residuals.of(candidates, references, *match(candidates, references, tolerance.depth_only, progress))


def mean_size(values: Floats) -> float | None:
    return float(np.abs(values).mean()) if len(values) else None


def share_within(values: Floats, limit: float) -> float | None:
    return float((np.abs(values) <= limit + ROUNDING).mean()) if len(values) else None
