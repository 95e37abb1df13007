"""The layering in a simulated patch: its boundaries, the texture that follows them, and which of them get picked."""

from typing import NamedTuple

import torch
from torch import Tensor

from dipline.training.curves import MOST_AMPLITUDE_PX, ROWS
from dipline.training.dice import Dice
from dipline.training.traces import Drawn, Look, arcs_of, paths_of, rows_below

_BEDS = 64
_ABOVE_PX = 110  # a steep bed that is centred this far above the patch still shows in it


class Layering(NamedTuple):
    """`strata` is, for each pixel, the row at which its own layer crosses the axis of the hole.

    `streaks` is the strength of the texture along the layers, and `floor` the contrast that it may be taken for.
    `rival` is the contrast that each boundary needs, to be picked beside its neighbours.
    """

    beds: Drawn
    strata: Tensor
    streaks: Tensor
    floor: Tensor
    rival: Tensor


def layering(dice: Dice, look: Look) -> Layering:
    curves = _planes(dice, look)
    contrast, amplitude = _contrasts(dice, curves), curves[:, :1, 1:].norm(dim=-1, keepdim=True)
    roughness_px = look.choose(dice.spread(0.12, 0.6), dice.spread(0.15, 1.4)) * look.zoom * (1 + amplitude / 60)
    paths = paths_of(dice, look, curves, roughness_px)
    softness = dice.spread(0.3, 1.8) * look.zoom * dice.spread(0.7, 1.5, _BEDS, 1)
    arcs = arcs_of(dice, _BEDS, partial=0.06, shortest=0.45)
    weight = contrast * arcs * (1 + dice.uniform(0, 0.4) * dice.ripple(_BEDS, 1, 5)).clamp(min=0.1)
    # A boundary is a step, a thin layer, or a step with a seam on it.
    thin = (dice.uniform(0, 1, _BEDS, 1) < dice.chance(0.6) * dice.uniform(0, 0.8)).float()
    line = thin * dice.either(0.5, -contrast.sign(), 1.0)
    step = 1 - thin + thin * dice.chance(0.5) * dice.uniform(0, 0.5, _BEDS, 1)

    patch, bed = shown = (contrast[..., 0] != 0).nonzero(as_tuple=True)
    below, stretch = rows_below(look, curves, paths, shown)
    edge = (below / (softness[shown][..., None] * stretch ** dice.uniform(0.1, 1)[patch])).tanh()
    fade = (-below.abs() / dice.spread(25, 400)[patch]).exp()
    shape = (line[shown][..., None] * (1 - edge.square())).addcmul(edge * fade, step[shown][..., None] / 2)
    image = torch.zeros_like(look.rows).index_add(0, patch, shape * weight[patch, bed, None])

    strata = _strata(look, curves, paths)
    texture, streaks, floor = _lamination(dice, look, strata, amplitude, contrast)
    blur_px = torch.hypot(softness, look.down_px)
    # The tool smears a thin layer out, and so weakens it.
    strength = contrast.abs() * torch.maximum(step, thin * (1.3 * softness / blur_px).clamp(max=1))
    drawn = Drawn(image + texture, curves, (strength * contrast.sign())[..., 0], arcs)
    return Layering(drawn, strata, streaks, floor, _rivals(curves, strength, blur_px))


def _planes(dice: Dice, look: Look) -> Tensor:
    """Some are too steep for the network. A real log shows them at this scale all the same."""
    amplitude = dice.either(0.45, dice.spread(0.7, 20), dice.uniform(5, MOST_AMPLITUDE_PX))
    amplitude = dice.either(0.1, dice.uniform(0.85, 1.8) * MOST_AMPLITUDE_PX, amplitude)
    usual = dice.either(0.12, dice.spread(60, 300), dice.spread(6, 60) * look.zoom.sqrt())
    spacing = usual * dice.spread(0.45, 2.2, _BEDS, 1)
    depth = spacing.cumsum(1) - _ABOVE_PX - dice.uniform(0, 1) * spacing[:, :1]
    wander = (dice.normal(_BEDS, 2) * spacing.clamp(max=25) * dice.spread(0.01, 0.12)).cumsum(1)
    unconformity = dice.chance(0.15) * (depth > dice.uniform(40, ROWS - 40)) * dice.tilt(dice.uniform(3, 20))
    return torch.cat([depth, dice.tilt(amplitude) + wander + unconformity], -1)


def _contrasts(dice: Dice, curves: Tensor) -> Tensor:
    """0 for a plane that is absent. In laminated rock most are faint beside a few."""
    depth, amplitude = curves[..., :1], curves[..., 1:].norm(dim=-1, keepdim=True)
    in_packet = (depth - dice.uniform(0, ROWS)).abs() < dice.either(0.2, dice.uniform(20, 120), 1e3)
    in_reach = (depth - ROWS / 2).abs() < ROWS / 2 + amplitude + 20
    sign = (1 - 2 * (torch.arange(_BEDS, device=dice.device) % 2))[:, None] * (2 * dice.chance(0.5) - 1)
    size = dice.spread(0.4, 1.8, _BEDS, 1) * dice.either(0.05, dice.uniform(1, 3, _BEDS, 1), 1.0, _BEDS, 1)
    is_lamina = dice.uniform(0, 1, _BEDS, 1) < dice.chance(0.3) * dice.uniform(0.3, 0.8)
    size = torch.where(is_lamina, dice.spread(0.06, 0.4, _BEDS, 1), size)
    return sign * (1 - 2 * dice.chance(0.12, _BEDS, 1)) * size * in_packet * in_reach * dice.chance(0.78)


def _strata(look: Look, curves: Tensor, paths: Tensor) -> Tensor:
    """Each column is stretched evenly between the planes. Where two planes cross, the upper one holds."""
    tops, rows = paths.cummax(1).values.transpose(1, 2).contiguous(), look.rows.transpose(1, 2).contiguous()
    lower = torch.searchsorted(tops, rows).clamp(1, _BEDS - 1)
    offsets = curves[..., 0][:, None] - tops
    above, below = tops.gather(2, lower - 1), tops.gather(2, lower)
    share = ((rows - above) / (below - above).clamp(min=0.1)).clamp(0, 1)
    return (rows + torch.lerp(offsets.gather(2, lower - 1), offsets.gather(2, lower), share)).transpose(1, 2)


def _lamination(
    dice: Dice, look: Look, strata: Tensor, amplitude_px: Tensor, contrast: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Streaks that die out within part of the wall, and faint laminae that run right round it. Nobody picks either."""
    layered = (contrast != 0).any(1, keepdim=True) | (dice.chance(0.25) > 0)
    thickness_px, length_px = dice.spread(0.35, 1.6) * look.zoom * (1 + amplitude_px / 200), dice.spread(1.5, 7)
    sheet = dice.smooth(thickness_px, length_px) + dice.uniform(0, 1) * dice.smooth(2.6 * thickness_px, 1.4 * length_px)
    wisps = (dice.smooth(thickness_px, 0.7 * length_px) - 1.6).clamp(min=0) * dice.uniform(-3, 0.5)
    streaks = look.choose(dice.chance(0.85) * dice.spread(0.1, 0.4), dice.chance(0.55) * dice.spread(0.05, 0.4))
    streaks = streaks * layered * look.dirt
    laminae = (contrast != 0).any(1, keepdim=True) * dice.chance(0.4) * dice.uniform(0, 0.1) * look.dirt
    sheet = (sheet + wisps) * streaks + dice.smooth(1.2 * thickness_px, 200.0) * laminae
    patchy = (0.35 * dice.smooth(dice.spread(10, 60), 40.0)).exp()
    # Round the whole wall a streak's pattern recurs about 36 / length_px times, which averages it down.
    return dice.along(sheet * patchy, strata), streaks, torch.hypot(0.75 * streaks * length_px.sqrt(), 4.5 * laminae)


def _rivals(curves: Tensor, strength: Tensor, blur_px: Tensor) -> Tensor:
    """An interpreter takes the strongest of boundaries that the tool runs together, and no lamina beside a bold one."""
    apart_px = (curves[..., :1] - curves[..., 0][:, None]).abs()
    share = torch.maximum(
        0.26 * (-apart_px / 80).exp(), (1.5 * (-(apart_px / (4 * blur_px)).square()).exp()).clamp(max=1)
    )
    return (share * (apart_px > 0) * strength.transpose(1, 2)).amax(-1)
