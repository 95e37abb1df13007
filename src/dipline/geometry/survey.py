"""The hole's direction along its length."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.planes import direction
from dipline.geometry.sinusoid import turn_deg, wrap_deg

# Depths that were rounded in a table still fall on the survey's first and last stations.
_END_SLACK_M = 1e-3


@dataclass(frozen=True, eq=False)
class Survey:
    """One or more stations, at strictly rising depths and with no nulls."""

    depth_m: Floats
    inclination_deg: Floats
    azimuth_deg: Floats

    def at(self, depth_m: Floats) -> tuple[Floats, Floats]:
        """Inclination and azimuth by minimum curvature; NaN beyond the survey's ends."""
        position = np.interp(depth_m, self.depth_m, np.arange(len(self.depth_m)))
        above = np.nan_to_num(position).astype(int)
        below = np.minimum(above + 1, len(self.depth_m) - 1)
        share = position - above
        upper, lower = (direction(self.inclination_deg[i], self.azimuth_deg[i]) for i in (above, below))
        dogleg = np.arccos(np.clip((upper * lower).sum(-1), -1, 1)) / np.pi
        # A circular arc turns the tangent evenly. sinc keeps that finite in straight hole.
        weights = [(part * np.sinc(part * dogleg))[..., None] for part in (1 - share, share)]
        north, east, down = np.moveaxis(weights[0] * upper + weights[1] * lower, -1, 0)
        across = np.hypot(north, east)
        # In vertical hole the vector has no azimuth, but the stations still say where high side was taken.
        stated_deg = self.azimuth_deg[above] + share * turn_deg(self.azimuth_deg[below], self.azimuth_deg[above])
        azimuth_deg = wrap_deg(np.where(across > 1e-12, np.degrees(np.arctan2(east, north)), stated_deg))
        inside = (depth_m >= self.depth_m[0] - _END_SLACK_M) & (depth_m <= self.depth_m[-1] + _END_SLACK_M)
        return np.where(inside, np.degrees(np.arctan2(across, down)), np.nan), np.where(inside, azimuth_deg, np.nan)
