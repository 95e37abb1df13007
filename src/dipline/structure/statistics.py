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
    """`cone_deg` is the half-angle of the mean's 95 % confidence cone. What too few planes cannot show is NaN."""

    count: int
    dip_deg: float
    azimuth_deg: float
    kappa: float
    cone_deg: float


def terzaghi_weights(picks: Picks) -> Floats:
    """How many planes each pick stands for, since a hole seldom meets those that lie along it.

    The angle between a pole and the hole is the apparent dip, so this needs no orientation.
    """
    return 1 / np.cos(np.radians(np.minimum(picks.apparent_dip_deg, TERZAGHI_CAP_DEG)))


def mean_pole(poles: Floats, weights: Floats | None = None) -> Floats:
    """The first eigenvector of the orientation tensor."""
    weighted = poles if weights is None else poles * weights[:, None]
    return np.linalg.eigh(weighted.T @ poles)[1][:, -1]


def mean_plane(dip_deg: Floats, azimuth_deg: Floats) -> tuple[float, float]:
    """Dip and azimuth of the mean of the planes that are known; NaN if none is."""
    mean = fisher(dip_deg, azimuth_deg)
    return mean.dip_deg, mean.azimuth_deg


def fisher(dip_deg: Floats, azimuth_deg: Floats) -> FisherStatistics:
    """Poles are first turned to the side of their mean, so that a steep set is not split by the horizon."""
    known = np.isfinite(dip_deg + azimuth_deg)
    poles, count = pole(dip_deg[known], azimuth_deg[known]), int(known.sum())
    if not count:
        return FisherStatistics(0, np.nan, np.nan, np.nan, np.nan)
    mean = mean_pole(poles)
    mean_dip_deg, mean_azimuth_deg = map(float, plane_angles(mean))
    if count == 1:
        return FisherStatistics(1, mean_dip_deg, mean_azimuth_deg, np.nan, np.nan)
    resultant = float(np.linalg.norm(np.where(poles @ mean < 0, -1.0, 1.0) @ poles))
    shortfall = count - resultant
    if shortfall < 1e-12 * count:
        return FisherStatistics(count, mean_dip_deg, mean_azimuth_deg, np.inf, 0.0)
    cosine = 1 - shortfall / resultant * (_OUTSIDE_CONE ** (-1 / (count - 1)) - 1)
    # A cone of 90° about an axis holds every plane.
    cone_deg = float(np.degrees(np.arccos(max(cosine, 0.0))))
    return FisherStatistics(count, mean_dip_deg, mean_azimuth_deg, (count - 1) / shortfall, cone_deg)
