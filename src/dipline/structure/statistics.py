"""Statistics of planes. A pole is an axis: it means the same whichever way it points."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.planes import plane_angles, pole
from dipline.picks import Picks

TERZAGHI_CAP_DEG = 85.0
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
    weighted = poles if weights is None else poles * weights[:, None]
    return np.linalg.eigh(weighted.T @ poles).eigenvectors[:, -1]


def mean_plane(dip_deg: Floats, azimuth_deg: Floats) -> tuple[float, float]:
    """Dip and azimuth of the mean of the planes that are known; NaN if none is."""
    mean = fisher(dip_deg, azimuth_deg)
    return mean.dip_deg, mean.azimuth_deg


def fisher(dip_deg: Floats, azimuth_deg: Floats) -> FisherStatistics:
    """The Fisher statistics of the planes whose dip and azimuth are known."""
    known = np.isfinite(dip_deg + azimuth_deg)
    poles = pole(dip_deg[known], azimuth_deg[known])
    count = len(poles)
    if not count:
        return FisherStatistics(0, np.nan, np.nan, np.nan, np.nan)
    mean = mean_pole(poles)
    mean_dip_deg, mean_azimuth_deg = map(float, plane_angles(mean))
    if count == 1:
        return FisherStatistics(1, mean_dip_deg, mean_azimuth_deg, np.nan, np.nan)
    # Poles are turned to the side of their mean, so that a steep set is not split by the horizon.
    signs = np.where(poles @ mean < 0, -1.0, 1.0)
    resultant = float(np.linalg.norm(signs @ poles))
    shortfall = count - resultant
    if shortfall < 1e-12 * count:
        return FisherStatistics(count, mean_dip_deg, mean_azimuth_deg, np.inf, 0.0)
    cosine = 1 - shortfall / resultant * (_OUTSIDE_CONE ** (-1 / (count - 1)) - 1)
    # A cone of 90° about an axis holds every plane.
    cone_deg = float(np.degrees(np.arccos(max(cosine, 0.0))))
    return FisherStatistics(count, mean_dip_deg, mean_azimuth_deg, (count - 1) / shortfall, cone_deg)
