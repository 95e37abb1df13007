"""What simulated beds and fractures share: how a plane's trace strays from its sinusoid, and where it exists."""

import math
from typing import NamedTuple

from torch import Tensor

from dipline.training.simulator.conditions import ImagingConditions
from dipline.training.simulator.patch_random import PatchRandom


class DrawnPlanes(NamedTuple):
    """An image, and the N planes that each patch has room for."""

    image: Tensor
    curves: Tensor
    """[patches, N, 3]"""
    contrast: Tensor
    """[patches, N]: as the tool sees it. It is negative for a dark plane, and 0 for one that is absent."""
    arcs: Tensor
    """[patches, N, COLUMNS]: 1 where the plane exists."""


def amplitude_px(curves: Tensor) -> Tensor:
    """[patches, N, 1]"""
    return curves[..., 1:].norm(dim=-1, keepdim=True)


def rough_paths(random: PatchRandom, conditions: ImagingConditions, curves: Tensor, roughness_px: Tensor) -> Tensor:
    """[patches, N, COLUMNS]: the row of each trace. Neighbours may share some of their roughness."""
    own = random.harmonics(curves.shape[1], 2, 14)
    shared = random.harmonics(1, 2, 6)
    mixing_rad = random.uniform(0, math.pi / 2) * random.bernoulli(0.6)
    wiggle_px = roughness_px * (own * mixing_rad.cos() + shared * mixing_rad.sin())
    # An off-centre tool bends every trace alike, in proportion to its amplitude.
    off_centre = random.bernoulli(0.35) * random.uniform(0, 0.09) * conditions.by_quality(0.35, 1.0)
    bend_px = off_centre * random.harmonics(1, 2, 3) * amplitude_px(curves)
    return curves @ random.row_basis + wiggle_px + bend_px


def rows_below(conditions: ImagingConditions, paths: Tensor, shown: tuple[Tensor, ...]) -> Tensor:
    """[shown, ROWS, COLUMNS]: how far each pixel lies below each trace. `shown` indexes (patch, plane)."""
    return conditions.rows[shown[0]] - paths[shown][:, None]


def slope_factor(random: PatchRandom, curves: Tensor) -> Tensor:
    """[curves, 1, COLUMNS]: how many rows a band of unit thickness covers, where it follows each curve."""
    slope = curves @ random.slope_basis
    return (1 + slope.square()).sqrt()[:, None]


def draw_arcs(random: PatchRandom, count: int, partial_share: float, shortest: float) -> Tensor:
    """[patches, count, COLUMNS]: 1 where each plane exists. A partial one covers at least `shortest` of the wall."""
    length = random.either(partial_share, random.uniform(shortest, 0.9, count, 1), 1.2, count, 1)
    turns = (random.theta / (2 * math.pi) - random.uniform(0, 1, count, 1)) % 1
    from_centre = (turns - 0.5).abs() * 2
    return ((length - from_centre) * 12 + 0.5).clamp(0, 1)
