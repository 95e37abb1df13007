"""Statistics of planes. A pole is an axis: it means the same whichever way it points."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.planes import plane_angles, pole
from dipline.picks import Picks

TERZAGHI_CAP_DEG = 85.0
BLIND_DEG = 20.0
"""A plane within this angle of the hole is met a third as often as one across it, or less."""
_OUTSIDE_CONE = 0.05


@dataclass(frozen=True)
class FisherStatistics:
    """The mean of `count` planes, their concentration `kappa`, and the half-angle of the mean's 95 % confidence cone.

    `kappa` and `cone_deg` are NaN for fewer than two planes, and the mean is NaN for none.
    """

    count: int
    dip_deg: float
    azimuth_deg: float
    kappa: float
    cone_deg: float


def terzaghi_weights(picks: Picks) -> Floats:
    """[picks]: how many planes each pick stands for, since a hole seldom meets those that lie along it.

    The angle between a pole and the hole is the apparent dip, so this needs no orientation.
    """
    return 1 / np.cos(np.radians(np.minimum(picks.apparent_dip_deg, TERZAGHI_CAP_DEG)))


def mean_pole(poles: Floats, weights: Floats | None = None) -> Floats:
    """[3]: the mean axis of `poles` [poles, 3], which is the first eigenvector of their orientation tensor."""
    components = np.ascontiguousarray(poles.T)
    weighted = components if weights is None else components * weights
    return np.linalg.eigh(weighted @ components.T).eigenvectors[:, -1]


def mean_plane(dip_deg: Floats, azimuth_deg: Floats) -> tuple[float, float]:
    """Dip and azimuth of the mean of the planes that are known; NaN if none is."""
    mean = fisher(dip_deg, azimuth_deg)
    return mean.dip_deg, mean.azimuth_deg


def fisher(dip_deg: Floats, azimuth_deg: Floats) -> FisherStatistics:
    """The Fisher statistics of the planes whose dip and azimuth are known."""
    known = np.isfinite(dip_deg + azimuth_deg)
    return fisher_of_poles(pole(dip_deg[known], azimuth_deg[known]))


def fisher_of_poles(poles: Floats, weights: Floats | None = None) -> FisherStatistics:
    """The Fisher statistics of `poles` [poles, 3], each of which may have a positive weight."""
    count = len(poles)
    if not count:
        return FisherStatistics(0, np.nan, np.nan, np.nan, np.nan)
    shares = np.full(count, 1 / count) if weights is None else weights / weights.sum()
    mean = mean_pole(poles, weights)
    mean_dip_deg, mean_azimuth_deg = map(float, plane_angles(mean))
    if count == 1:
        return FisherStatistics(1, mean_dip_deg, mean_azimuth_deg, np.nan, np.nan)
    # Poles are turned to the side of their mean, so that a steep set is not split by the horizon.
    cosines = poles @ mean
    resultant = float(np.linalg.norm(np.copysign(shares, cosines) @ poles))
    shortfall = 1 - resultant
    if shortfall < 1e-12:
        return FisherStatistics(count, mean_dip_deg, mean_azimuth_deg, np.inf, 0.0)
    # So many poles of equal weight would fix the mean as well as these do.
    scatter = shares * (1 - np.abs(cosines))
    effective = count if weights is None else max(float(scatter.sum() / (shares @ scatter)), 1.1)
    cosine = 1 - shortfall / resultant * (_OUTSIDE_CONE ** (-1 / (effective - 1)) - 1)
    # A cone of 90° about an axis holds every plane.
    cone_deg = float(np.degrees(np.arccos(max(cosine, 0.0))))
    return FisherStatistics(count, mean_dip_deg, mean_azimuth_deg, (1 - 1 / effective) / shortfall, cone_deg)
