"""The layering in a simulated patch: its boundaries, the texture that follows them, and which of them get picked."""

from typing import NamedTuple

import torch
from torch import Tensor

from dipline.training.curves import MOST_AMPLITUDE_PX, ROWS
from dipline.training.simulator.conditions import ImagingConditions
from dipline.training.simulator.patch_random import PatchRandom, sample_rows
from dipline.training.simulator.traces import (
    DrawnPlanes,
    amplitude_px,
    draw_arcs,
    rough_paths,
    rows_below,
    slope_factor,
)

_BEDS = 64
_ABOVE_PX = 110  # a steep bed that is centred this far above the patch still shows in it


class Layering(NamedTuple):
    beds: DrawnPlanes
    strata: Tensor
    """For each pixel, the row at which its own layer crosses the axis of the hole."""
    streak_strength: Tensor
    """The strength of the texture along the layers."""
    contrast_of_texture: Tensor
    """The contrast of a boundary that this texture may be taken for."""
    contrast_among_neighbours: Tensor
    """[patches, N]: the contrast that each boundary needs, to be picked beside its neighbours."""


def draw_layering(random: PatchRandom, conditions: ImagingConditions) -> Layering:
    curves = _planes(random, conditions)
    contrast = _contrasts(random, curves)
    amplitude = amplitude_px(curves[:, :1])
    roughness_px = conditions.by_quality(random.log_uniform(0.12, 0.6), random.log_uniform(0.15, 1.4))
    paths = rough_paths(random, conditions, curves, roughness_px * conditions.zoom * (1 + amplitude / 60))
    softness_px = random.log_uniform(0.3, 1.8) * conditions.zoom * random.log_uniform(0.7, 1.5, _BEDS, 1)
    arcs = draw_arcs(random, _BEDS, partial_share=0.06, shortest=0.45)
    unevenness = (1 + random.uniform(0, 0.4) * random.harmonics(_BEDS, 1, 5)).clamp(min=0.1)
    weight = contrast * arcs * unevenness

    # A boundary is a step, a thin layer, or a step with a seam on it.
    is_thin = (random.uniform(0, 1, _BEDS, 1) < random.bernoulli(0.6) * random.uniform(0, 0.8)).float()
    line = is_thin * random.either(0.5, -contrast.sign(), 1.0)
    step = 1 - is_thin + is_thin * random.bernoulli(0.5) * random.uniform(0, 0.5, _BEDS, 1)

    shown = (contrast[..., 0] != 0).nonzero(as_tuple=True)
    patch = shown[0]
    below = rows_below(conditions, paths, shown)
    edge_px = softness_px[shown][..., None] * slope_factor(random, curves[shown]) ** random.uniform(0.1, 1)[patch]
    edge = (below / edge_px).tanh()
    fade = (-below.abs() / random.log_uniform(25, 400)[patch]).exp()
    profile = (line[shown][..., None] * (1 - edge.square())).addcmul(edge * fade, step[shown][..., None] / 2)
    image = torch.zeros_like(conditions.rows).index_add(0, patch, profile * weight[shown][:, None])

    strata = _strata(conditions, curves, paths)
    texture, streak_strength, contrast_of_texture = _lamination(random, conditions, strata, amplitude, contrast)
    blur_px = torch.hypot(softness_px, conditions.blur_down_px)
    # The tool smears a thin layer out, and so weakens it.
    line_as_seen = is_thin * (1.3 * softness_px / blur_px).clamp(max=1)
    strength = contrast.abs() * torch.maximum(step, line_as_seen)
    beds = DrawnPlanes(image + texture, curves, (strength * contrast.sign())[..., 0], arcs)
    among_neighbours = _contrast_among_neighbours(curves, strength, blur_px)
    return Layering(beds, strata, streak_strength, contrast_of_texture, among_neighbours)


def _planes(random: PatchRandom, conditions: ImagingConditions) -> Tensor:
    """[patches, _BEDS, 3]. Some are too steep for the network, as a real log shows them at this scale too."""
    amplitude = random.either(0.45, random.log_uniform(0.7, 20), random.uniform(5, MOST_AMPLITUDE_PX))
    amplitude = random.either(0.1, random.uniform(0.85, 1.8) * MOST_AMPLITUDE_PX, amplitude)
    usual_spacing = random.either(0.12, random.log_uniform(60, 300), random.log_uniform(6, 60) * conditions.zoom.sqrt())
    spacing = usual_spacing * random.log_uniform(0.45, 2.2, _BEDS, 1)
    depth = spacing.cumsum(1) - _ABOVE_PX - random.uniform(0, 1) * spacing[:, :1]
    wander = (random.normal(_BEDS, 2) * spacing.clamp(max=25) * random.log_uniform(0.01, 0.12)).cumsum(1)
    below_unconformity = random.bernoulli(0.15) * (depth > random.uniform(40, ROWS - 40))
    discordance = below_unconformity * random.tilt(random.uniform(3, 20))
    return torch.cat([depth, random.tilt(amplitude) + wander + discordance], -1)


def _contrasts(random: PatchRandom, curves: Tensor) -> Tensor:
    """[patches, _BEDS, 1], with 0 for a plane that is absent. In laminated rock most are faint beside a few."""
    depth = curves[..., :1]
    in_packet = (depth - random.uniform(0, ROWS)).abs() < random.either(0.2, random.uniform(20, 120), 1e3)
    in_reach = (depth - ROWS / 2).abs() < ROWS / 2 + amplitude_px(curves) + 20
    alternating = 1 - 2 * (torch.arange(_BEDS, device=random.device) % 2)
    sign = alternating[:, None] * random.sign()
    size = random.log_uniform(0.4, 1.8, _BEDS, 1) * random.either(0.05, random.uniform(1, 3, _BEDS, 1), 1.0, _BEDS, 1)
    is_lamina = random.uniform(0, 1, _BEDS, 1) < random.bernoulli(0.3) * random.uniform(0.3, 0.8)
    size = torch.where(is_lamina, random.log_uniform(0.06, 0.4, _BEDS, 1), size)
    sign = sign * random.either(0.12, -1.0, 1.0, _BEDS, 1)
    is_layered = random.bernoulli(0.78)
    return sign * size * in_packet * in_reach * is_layered


def _strata(conditions: ImagingConditions, curves: Tensor, paths: Tensor) -> Tensor:
    """`Layering.strata`. Each column is stretched evenly between the planes. Where two cross, the upper one holds."""
    tops = paths.cummax(1).values.transpose(1, 2).contiguous()
    rows = conditions.rows.transpose(1, 2).contiguous()
    lower = torch.searchsorted(tops, rows).clamp(1, _BEDS - 1)
    upper = lower - 1
    above, below = tops.gather(2, upper), tops.gather(2, lower)
    share = ((rows - above) / (below - above).clamp(min=0.1)).clamp(0, 1)
    offsets = curves[..., 0][:, None] - tops
    return (rows + torch.lerp(offsets.gather(2, upper), offsets.gather(2, lower), share)).transpose(1, 2)


def _lamination(
    random: PatchRandom, conditions: ImagingConditions, strata: Tensor, amplitude: Tensor, contrast: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """An image of what nobody picks: streaks that die out within part of the wall, and faint laminae right round it.

    With it come `Layering.streak_strength` and `Layering.contrast_of_texture`.
    """
    has_beds = (contrast != 0).any(1, keepdim=True)
    has_fabric = has_beds | (random.bernoulli(0.25) > 0)
    thickness_px = random.log_uniform(0.35, 1.6) * conditions.zoom * (1 + amplitude / 200)
    length_px = random.log_uniform(1.5, 7)
    streaks = random.smooth_noise(thickness_px, length_px)
    streaks = streaks + random.uniform(0, 1) * random.smooth_noise(2.6 * thickness_px, 1.4 * length_px)
    wisps = (random.smooth_noise(thickness_px, 0.7 * length_px) - 1.6).clamp(min=0) * random.uniform(-3, 0.5)
    in_good_log = random.bernoulli(0.85) * random.log_uniform(0.1, 0.4)
    in_poor_log = random.bernoulli(0.55) * random.log_uniform(0.05, 0.4)
    streak_strength = conditions.by_quality(in_good_log, in_poor_log) * has_fabric * conditions.clutter
    lamina_strength = has_beds * random.bernoulli(0.4) * random.uniform(0, 0.1) * conditions.clutter
    laminae = random.smooth_noise(1.2 * thickness_px, 200.0)
    flat_texture = (streaks + wisps) * streak_strength + laminae * lamina_strength
    patchiness = (0.35 * random.smooth_noise(random.log_uniform(10, 60), 40.0)).exp()
    # Round the whole wall a streak's pattern recurs about 36 / length_px times, which averages it down.
    contrast_of_texture = torch.hypot(0.75 * streak_strength * length_px.sqrt(), 4.5 * lamina_strength)
    return sample_rows(flat_texture * patchiness, strata), streak_strength, contrast_of_texture


def _contrast_among_neighbours(curves: Tensor, strength: Tensor, blur_px: Tensor) -> Tensor:
    """An interpreter takes the strongest of boundaries that the tool runs together, and no lamina beside a bold one."""
    apart_px = (curves[..., :1] - curves[..., 0][:, None]).abs()
    overshadowed = 0.26 * (-apart_px / 80).exp()
    run_together = (1.5 * (-(apart_px / (4 * blur_px)).square()).exp()).clamp(max=1)
    share_needed = torch.maximum(overshadowed, run_together) * (apart_px > 0)
    return (share_needed * strength.transpose(1, 2)).amax(-1)
