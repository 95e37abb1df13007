"""How the hole and the tool show all the rock in a simulated patch."""

from typing import NamedTuple

import torch
from torch import Tensor

from dipline.training.simulator.patch_random import PatchRandom


class ImagingConditions(NamedTuple):
    is_good_log: Tensor
    """True for a good log of plain rock, in which faint features can be found and must be."""
    zoom: Tensor
    """Above 1 in a small hole, where the same rock spans more pixels."""
    clutter: Tensor
    """Scales all that is not a plane. It is usually 1, and near 0 for a clean image."""
    blur_down_px: Tensor
    blur_around_px: Tensor
    rows: Tensor
    """Each pixel's row, shifted by the roughness of the wall."""

    def by_quality(self, good: Tensor | float, poor: Tensor | float) -> Tensor:
        return torch.where(self.is_good_log, good, poor)


def draw_conditions(random: PatchRandom) -> ImagingConditions:
    zoom = random.either(0.35, random.log_uniform(1, 2.5), 1.0)
    clutter = random.either(0.07, random.log_uniform(0.01, 0.5), 1.0)
    is_good_log = random.bernoulli(0.55) > 0

    is_coarse = random.bernoulli(0.25) > 0  # tools that log while drilling see few sectors
    coarse_around_px = torch.where(is_good_log, random.log_uniform(0.8, 2), random.log_uniform(1, 4))
    around_px = torch.where(is_coarse, coarse_around_px, random.log_uniform(0.2, 0.8) * zoom.sqrt())
    down_px = torch.where(is_coarse, random.log_uniform(0.5, 2.2), random.log_uniform(0.2, 0.7) * zoom)

    bumps = random.smooth_noise(random.log_uniform(0.8, 3) * zoom, random.log_uniform(0.8, 3) * zoom)
    bumps = bumps * random.bernoulli(0.6) * random.uniform(0, 0.5) * zoom * clutter
    return ImagingConditions(is_good_log, zoom, clutter, down_px, around_px, random.row + bumps)
