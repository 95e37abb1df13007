"""What simulated beds and fractures share: how a plane's trace strays from its sinusoid, and where it exists."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from dipline.training.curves import COLUMNS, slope_basis
from dipline.training.dice import Dice


class Drawn(NamedTuple):
    """An image of N planes; their curves; the contrasts that the tool sees, 0 if absent; [N, COLUMNS], their arcs."""

    image: Tensor
    curves: Tensor
    contrast: Tensor
    arcs: Tensor


class Look(NamedTuple):
    """How the hole and the tool show all the rock in a patch.

    `calm` is true for a good log of plain rock, in which faint features can be found and must be.
    `zoom` is above 1 in a small hole, where the same rock spans more pixels. `dirt` is near 0 for a clean image.
    `down_px` and `around_px` are the tool's blur. `rows` is each pixel's row, shifted by the roughness of the wall.
    """

    calm: Tensor
    zoom: Tensor
    dirt: Tensor
    down_px: Tensor
    around_px: Tensor
    rows: Tensor

    def choose(self, calm: Tensor | float, wild: Tensor | float) -> Tensor:
        return torch.where(self.calm, calm, wild)


def look_of(dice: Dice) -> Look:
    zoom, dirt = dice.either(0.35, dice.spread(1, 2.5), 1.0), dice.either(0.07, dice.spread(0.01, 0.5), 1.0)
    calm = dice.chance(0.55) > 0
    coarse = dice.chance(0.25) > 0  # tools that log while drilling see few sectors
    around_px = dice.spread(0.8, 2).where(calm, dice.spread(1, 4)).where(coarse, dice.spread(0.2, 0.8) * zoom.sqrt())
    down_px = dice.spread(0.5, 2.2).where(coarse, dice.spread(0.2, 0.7) * zoom)
    bumps = dice.smooth(dice.spread(0.8, 3) * zoom, dice.spread(0.8, 3) * zoom) * dice.chance(0.6)
    return Look(calm, zoom, dirt, down_px, around_px, dice.row + bumps * dice.uniform(0, 0.5) * zoom * dirt)


def paths_of(dice: Dice, look: Look, curves: Tensor, roughness_px: Tensor) -> Tensor:
    """[patches, N, COLUMNS]: the row of each trace. Neighbours may be rough alike."""
    own, shared = dice.ripple(curves.shape[1], 2, 14), dice.ripple(1, 2, 6)
    alike = dice.uniform(0, math.pi / 2) * dice.chance(0.6)
    off_centre = (
        dice.chance(0.35) * dice.uniform(0, 0.09) * look.choose(0.35, 1.0) * dice.ripple(1, 2, 3)
    )  # bends every trace alike
    strays = roughness_px * (own * alike.cos() + shared * alike.sin())
    return curves @ dice.basis + strays + off_centre * curves[..., 1:].norm(dim=-1, keepdim=True)


def rows_below(look: Look, curves: Tensor, paths: Tensor, shown: tuple[Tensor, ...]) -> tuple[Tensor, Tensor]:
    """[shown, ROWS, COLUMNS]: rows below each trace, and the stretch that its slope gives a thickness."""
    slope = curves[shown] @ slope_basis(COLUMNS).to(curves.device)
    return look.rows[shown[0]] - paths[shown][:, None], (1 + slope.square()).sqrt()[:, None]


def arcs_of(dice: Dice, count: int, partial: float, shortest: float) -> Tensor:
    """1 on the part of the wall where each feature exists."""
    share = dice.either(partial, dice.uniform(shortest, 0.9, count, 1), 1.2, count, 1)
    away = ((dice.theta / (2 * math.pi) - dice.uniform(0, 1, count, 1)) % 1 - 0.5).abs() * 2
    return ((share - away) * 12 + 0.5).clamp(0, 1)
