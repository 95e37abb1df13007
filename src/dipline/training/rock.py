"""What cuts the layers in a simulated patch: fractures, which are labelled, and textures, which are not."""

import torch
from torch import Tensor

from dipline.training.beds import Layering
from dipline.training.curves import MOST_AMPLITUDE_PX, ROWS
from dipline.training.dice import Dice
from dipline.training.traces import Drawn, Look, arcs_of, paths_of, rows_below

_FRACTURES = 12


def fractures(dice: Dice, look: Look, beds: Drawn) -> Drawn:
    n = _FRACTURES
    own = dice.tilt(dice.uniform(0, 1, n, 1) ** 1.1 * MOST_AMPLITUDE_PX * dice.either(0.06, 2.0, 1.1, n, 1))
    family = dice.tilt(dice.uniform(4, MOST_AMPLITUDE_PX)) * dice.uniform(0.8, 1.15, n, 1) + 4 * dice.normal(n, 2)
    tilt = torch.where(dice.uniform(0, 1, n, 1) < dice.uniform(-0.3, 1), family, own)
    depth = dice.uniform(-25, ROWS + 25, n, 1)
    splay = depth.roll(1, 1) + dice.uniform(5, 18, n, 1)
    curves = torch.cat([dice.either(0.12, splay, depth, n, 1), tilt], -1)

    present = (dice.uniform(0, 1, n, 1) < dice.spread(0.1, 0.9)) * dice.chance(0.85) * ~_along_beds(tilt, beds)
    bright = dice.uniform(0, 1, n, 1) < dice.chance(0.6) * dice.uniform(0, 1)
    contrast = present * torch.where(bright, 1.0, -1.0) * dice.spread(0.5, 1.6, n, 1)
    contrast = contrast * look.choose(dice.spread(0.6, 1.4), dice.spread(0.7, 2.6))
    arcs = arcs_of(dice, n, partial=0.5, shortest=0.4)
    broken = (1 + dice.uniform(0, 0.9) * look.choose(0.3, 1.0) * dice.ripple(n, 2, 20)).clamp(0, 1.3)

    shown = (contrast[..., 0] != 0).nonzero(as_tuple=True)
    half_px = look.choose(dice.spread(0.35, 0.9), dice.spread(0.45, 1.7)) * look.zoom * dice.spread(0.6, 1.7, n, 1)
    half_px = half_px * (1 + dice.chance(0.1, n, 1) * dice.uniform(1, 4, n, 1))
    traces = _profiles(dice, look, curves, half_px, shown) * (contrast * arcs * broken)[shown][:, None]
    patch, blank = shown[0][:, None, None].expand_as(traces), torch.zeros_like(look.rows)
    image = blank.scatter_reduce(0, patch, traces, "amax") + blank.scatter_reduce(0, patch, traces, "amin")
    smeared = (half_px / (look.down_px * look.around_px).sqrt()).clamp(max=1)
    return Drawn(image, curves, (contrast * smeared)[..., 0], arcs)


def _along_beds(tilt: Tensor, beds: Drawn) -> Tensor:
    """Such a fracture could not be told from a thin bed."""
    middle = (beds.curves[..., :1] - ROWS / 2).abs().argmin(1, keepdim=True).expand(-1, -1, 3)
    apart_px = (tilt - beds.curves.gather(1, middle)[..., 1:]).norm(dim=-1, keepdim=True)
    return (beds.contrast != 0).any(1)[:, None, None] & (apart_px < 6)


def _profiles(dice: Dice, look: Look, curves: Tensor, half_px: Tensor, shown: tuple[Tensor, ...]) -> Tensor:
    """[shown, ROWS, COLUMNS]: ragged lines of uneven width, some with a halo."""
    n, amplitude, patch = _FRACTURES, curves[..., 1:].norm(dim=-1, keepdim=True), shown[0]
    height = curves[..., 1:] @ dice.basis[1:] / (amplitude + 1)  # from -1 at the crest to 1 in the trough
    roughness = look.choose(dice.spread(0.15, 0.7) * look.zoom, dice.spread(0.35, 2.4))
    roughness = roughness * dice.spread(0.6, 1.4, n, 1) * (1 + amplitude / 50)
    below, stretch = rows_below(look, curves, paths_of(dice, look, curves, roughness), shown)
    chipped = (height + dice.uniform(-0.3, 0.3, n, 1)).abs().clamp(max=1) ** 4  # thin wedges of rock break off
    half = half_px * (1 + chipped * dice.chance(0.12, n, 1) * dice.uniform(0.5, 3, n, 1))
    half = (half * (dice.uniform(0.05, 0.55) * dice.ripple(n, 1, 16)).exp()).clamp(max=14)[shown][:, None]
    ragged = (dice.smooth(dice.spread(1, 3), dice.spread(1, 3)) * dice.uniform(0, 0.5)).exp()[patch]
    away = below.abs() / (half * ragged * stretch ** dice.uniform(0.3, 1.2).clamp(max=1)[patch])
    line = (2.5 * (1 - away.clamp(max=20))).sigmoid() + dice.uniform(0, 0.25)[patch] / (1 + (away / 2).square()) ** 2
    halo = dice.chance(0.15, n, 1)[shown][..., None] * (below / 2).tanh() * (-below.abs() / (5 * stretch)).exp()
    return line + halo * height[shown][:, None] / 2


def textured(dice: Dice, look: Look, layers: Layering, cracks: Tensor, texture: Tensor) -> Tensor:
    """Beds and fractures together, with grain of strength `texture`, vugs, veins, cleats, folds and patches."""
    beds = layers.beds.image
    grain = dice.fractal() * (dice.uniform(0, 0.5) * beds.clamp(-2, 2)).exp()
    image = beds * (1 - dice.uniform(0, 0.6) * cracks.abs().clamp(max=1)) + cracks + texture * grain
    cleats = ((dice.smooth(dice.spread(4, 15), 0.7) - dice.uniform(0.5, 1.5)) * 4).sigmoid() * (beds * 6).sigmoid()
    folds = (dice.smooth(dice.spread(15, 40), dice.spread(8, 14)) * dice.spread(3, 12)).sin()
    folds = folds * dice.chance(0.1) * dice.uniform(0.15, 0.6) * (layers.beds.contrast == 0).all(1)[:, None, None]
    patches = dice.smooth(dice.spread(10, 50), dice.spread(10, 50)) * dice.spread(0.02, 0.4)
    marks = _vugs(dice, look, layers.strata) + _veins(dice) - cleats * dice.chance(0.08) * dice.uniform(0.3, 1.2)
    return image + (marks + folds + patches) * look.dirt


def _vugs(dice: Dice, look: Look, strata: Tensor) -> Tensor:
    """Some are drawn out along the layers, and crowd in a few of them."""
    size = dice.spread(0.7, 4) * look.zoom
    pores = dice.smooth(size * dice.spread(0.4, 1.4), size) + dice.uniform(0.1, 0.4) * dice.fractal()
    pores = pores + dice.chance(0.5) * dice.uniform(0, 0.8) * (dice.smooth(dice.spread(8, 40), 200.0) - 0.5)
    pores = dice.either(0.5, dice.along(pores, strata), pores)
    return ((pores - dice.uniform(1.0, 2.9)) * 5).sigmoid() * dice.chance(0.55) * dice.uniform(-2.6, 1.0)


def _veins(dice: Dice) -> Tensor:
    veins = (-(dice.smooth(dice.spread(4, 14), dice.spread(4, 14)) + 0.12 * dice.fractal()).abs() * 14).exp()
    veins = veins * ((dice.smooth(7.0, 7.0) - dice.uniform(0.5, 1.6)) * 4).sigmoid()
    return veins * dice.chance(0.25) * dice.uniform(-2, 1.2)
