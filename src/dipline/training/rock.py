"""The rock in a simulated patch: beds and fractures, which are labelled, and textures, which are not."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from dipline.training.curves import MOST_AMPLITUDE_PX, ROWS
from dipline.training.dice import Dice

_BEDS, _FRACTURES = 40, 12


class Drawn(NamedTuple):
    """An image of N planes; their curves; their contrasts, 0 for one that is absent; and [N, COLUMNS], their arcs."""

    image: Tensor
    curves: Tensor
    contrast: Tensor
    arcs: Tensor


def beds(dice: Dice) -> Drawn:
    n = _BEDS
    spacing = dice.spread(9, 90) * dice.spread(0.45, 2.0, n, 1)
    depth = spacing.cumsum(1) - 70 - dice.uniform(0, 1) * spacing[:, :1]
    amplitude = dice.either(0.55, dice.spread(0.5, 20), dice.uniform(5, MOST_AMPLITUDE_PX))
    wander = (dice.normal(n, 2) * spacing.clamp(max=25) * dice.spread(0.01, 0.14)).cumsum(1)
    unconformity = dice.chance(0.2) * (depth > dice.uniform(40, ROWS - 40)) * dice.tilt(dice.uniform(3, 20))
    curves = torch.cat([depth, dice.tilt(amplitude) + wander + unconformity], -1)

    in_packet = (depth - dice.uniform(0, ROWS)).abs() < dice.either(0.25, dice.uniform(20, 120), 1e3)
    alternating = (1 - 2 * (torch.arange(n, device=dice.device) % 2))[:, None] * (2 * dice.chance(0.5) - 1)
    contrast = alternating * (1 - 2 * dice.chance(0.12, n, 1)) * dice.spread(0.3, 1.8, n, 1)
    contrast = contrast * in_packet * dice.chance(0.7)

    below, stretch = _rows_below(dice, curves, dice.spread(0.15, 1.7) * (1 + amplitude / 60))
    softness = (dice.spread(0.3, 2.2) * dice.spread(0.7, 1.5, n, 1))[..., None]
    edge = (below / (softness * stretch ** dice.uniform(0.3, 1)[..., None])).tanh()
    thin = (dice.uniform(0, 1, n, 1) < dice.chance(0.5) * dice.uniform(0, 0.8))[..., None]
    fade = (-below.abs() / dice.spread(25, 400)[..., None]).exp()
    shape = torch.where(thin, 1 - edge.square(), edge * fade / 2)
    arcs = _arcs(dice, n, partial=0.1, shortest=0.45)
    weight = contrast * arcs * (1 + dice.uniform(0, 0.4) * dice.ripple(n, 1, 5)).clamp(min=0.1)
    image = (shape * weight[:, :, None]).sum(1)
    laminae = _laminae(dice, curves[:, 4:5, 1:]) * (contrast != 0).any(1, keepdim=True)
    return Drawn(image + laminae, curves, contrast[..., 0], arcs)


def _laminae(dice: Dice, tilt: Tensor) -> Tensor:
    """Faint lamination follows the beds and is never labelled, as an interpreter leaves it."""
    level = dice.row - tilt @ dice.basis[1:]
    waves = dice.spread(0.35, 1.6, 6, 1, 1) * level[:, None] + dice.uniform(0, 7, 6, 1, 1)
    return waves.sin().sum(1) * dice.smooth(14.0, 14.0).sigmoid() * dice.chance(0.4) * dice.uniform(0, 0.09)


def fractures(dice: Dice, layers: Drawn) -> Drawn:
    n = _FRACTURES
    own = dice.tilt(dice.uniform(0, 1, n, 1) ** 1.3 * MOST_AMPLITUDE_PX * 1.1)
    family = dice.tilt(dice.uniform(4, MOST_AMPLITUDE_PX)) * dice.uniform(0.8, 1.15, n, 1) + 3 * dice.normal(n, 2)
    tilt = torch.where(dice.uniform(0, 1, n, 1) < dice.uniform(-0.3, 1), family, own)
    depth = dice.uniform(-25, ROWS + 25, n, 1)
    splay = depth.roll(1, 1) + dice.uniform(5, 18, n, 1)
    curves = torch.cat([dice.either(0.15, splay, depth, n, 1), tilt], -1)

    present = (dice.uniform(0, 1, n, 1) < dice.spread(0.07, 1)) * dice.chance(0.8) * ~_along_beds(tilt, layers)
    bright = dice.uniform(0, 1, n, 1) < dice.chance(0.4) * dice.uniform(0, 1)
    contrast = present * torch.where(bright, 1.0, -1.0) * dice.spread(0.7, 2.6) * dice.spread(0.5, 1.6, n, 1)
    profile = _fracture_profiles(dice, curves)
    arcs = _arcs(dice, n, partial=0.35, shortest=0.4)
    broken = (1 + dice.uniform(0, 0.9) * dice.ripple(n, 2, 20)).clamp(0, 1.3)
    traces = profile * (contrast * arcs * broken)[:, :, None]
    return Drawn(traces.amax(1).clamp(min=0) + traces.amin(1).clamp(max=0), curves, contrast[..., 0], arcs)


def _along_beds(tilt: Tensor, layers: Drawn) -> Tensor:
    """Such a fracture could not be told from a thin bed."""
    middle = (layers.curves[..., :1] - ROWS / 2).abs().argmin(1, keepdim=True).expand(-1, -1, 3)
    apart_px = (tilt - layers.curves.gather(1, middle)[..., 1:]).norm(dim=-1, keepdim=True)
    return (layers.contrast != 0).any(1)[:, None, None] & (apart_px < 6)


def _fracture_profiles(dice: Dice, curves: Tensor) -> Tensor:
    """[patches, N, ROWS, COLUMNS]: ragged lines of uneven width, some with a halo."""
    n, amplitude = _FRACTURES, curves[..., 1:].norm(dim=-1, keepdim=True)
    height = curves[..., 1:] @ dice.basis[1:] / (amplitude + 1)  # from -1 at the crest to 1 in the trough
    roughness = dice.spread(0.35, 2.2) * dice.spread(0.6, 1.4, n, 1) * (1 + amplitude / 50)
    below, stretch = _rows_below(dice, curves, roughness)
    half = dice.spread(0.45, 1.8) * dice.spread(0.6, 1.7, n, 1)
    half = half * (1 + dice.chance(0.1, n, 1) * dice.uniform(1, 4, n, 1))
    chipped = (height + dice.uniform(-0.3, 0.3, n, 1)).abs().clamp(max=1) ** 4  # thin wedges of rock break off
    half = half * (1 + chipped * dice.chance(0.12, n, 1) * dice.uniform(0.5, 3, n, 1))
    half = (half * (dice.uniform(0.05, 0.55) * dice.ripple(n, 1, 16)).exp()).clamp(max=14)[:, :, None]
    ragged = (dice.smooth(dice.spread(1, 3), dice.spread(1, 3)) * dice.uniform(0, 0.5)).exp()[:, None]
    line = (2.5 * (1 - below.abs() / (half * ragged * stretch ** dice.uniform(0.3, 1)[..., None]))).sigmoid()
    halo = dice.chance(0.2, n, 1)[..., None] * 0.5 * (below / 2).tanh() * (-below.abs() / (5 * stretch)).exp()
    return line + halo * height[:, :, None]


def _rows_below(dice: Dice, curves: Tensor, roughness_px: Tensor) -> tuple[Tensor, Tensor]:
    """Rows below each trace, [patches, N, ROWS, COLUMNS], and the stretch that its slope gives a thickness."""
    exact = curves @ dice.basis
    trace = exact + roughness_px * dice.ripple(curves.shape[1], 2, 14)
    off_centre = dice.chance(0.35) * dice.uniform(0, 0.09) * dice.ripple(1, 2, 3)  # bends every trace alike
    trace = trace + off_centre * curves[..., 1:].norm(dim=-1, keepdim=True)
    return dice.row - trace[:, :, None], (1 + (exact.roll(-1, -1) - exact).square()).sqrt()[:, :, None]


def _arcs(dice: Dice, count: int, partial: float, shortest: float) -> Tensor:
    """1 on the part of the wall where each feature exists."""
    share = dice.either(partial, dice.uniform(shortest, 0.9, count, 1), 1.2, count, 1)
    away = ((dice.theta / (2 * math.pi) - dice.uniform(0, 1, count, 1)) % 1 - 0.5).abs() * 2
    return ((share - away) * 12 + 0.5).clamp(0, 1)


def textured(dice: Dice, layers: Tensor, cracks: Tensor, texture: Tensor) -> Tensor:
    """Beds and fractures together, with grain of strength `texture`, vugs, veins, cleats and patches."""
    grain = dice.fractal() * (dice.uniform(0, 0.5) * layers.clamp(-2, 2)).exp()
    image = layers * (1 - 0.5 * cracks.abs().clamp(max=1)) + cracks + texture * grain + _vugs_and_veins(dice)
    cleats = ((dice.smooth(dice.spread(4, 15), 0.7) - dice.uniform(0.5, 1.5)) * 4).sigmoid() * (layers * 6).sigmoid()
    image = image - cleats * dice.chance(0.08) * dice.uniform(0.3, 1.2)
    return image + dice.smooth(dice.spread(10, 50), dice.spread(10, 50)) * dice.spread(0.02, 0.4)


def _vugs_and_veins(dice: Dice) -> Tensor:
    size = dice.spread(0.8, 6)
    pores = dice.smooth(size * dice.spread(0.4, 1.4), size) + 0.4 * dice.fractal()
    vugs = ((pores - dice.uniform(0.9, 2.8)) * 5).sigmoid() * dice.chance(0.45) * dice.uniform(-2.2, 1.0)
    veins = (-(dice.smooth(dice.spread(4, 14), dice.spread(4, 14)) + 0.12 * dice.fractal()).abs() * 14).exp()
    veins = veins * ((dice.smooth(7.0, 7.0) - dice.uniform(0.5, 1.6)) * 4).sigmoid()
    return vugs + veins * dice.chance(0.3) * dice.uniform(-2, 1.2)
