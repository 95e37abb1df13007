"""The fractures in a simulated patch."""

import torch
from torch import Tensor

from dipline.training.curves import MOST_AMPLITUDE_PX, ROWS
from dipline.training.simulator.conditions import ImagingConditions
from dipline.training.simulator.patch_random import PatchRandom
from dipline.training.simulator.traces import (
    DrawnPlanes,
    amplitude_px,
    draw_arcs,
    rough_paths,
    rows_below,
    slope_factor,
)

_FRACTURES = 12
_EACH = (_FRACTURES, 1)  # the shape of a draw for each fracture


def draw_fractures(random: PatchRandom, conditions: ImagingConditions, beds: DrawnPlanes) -> DrawnPlanes:
    curves = _planes(random)
    present = (random.uniform(0, 1, *_EACH) < random.log_uniform(0.1, 0.9)) * random.bernoulli(0.85)
    present = present * ~_is_along_beds(curves, beds)
    is_bright = random.uniform(0, 1, *_EACH) < random.bernoulli(0.6) * random.uniform(0, 1)
    contrast = present * torch.where(is_bright, 1.0, -1.0) * random.log_uniform(0.5, 1.6, *_EACH)
    contrast = contrast * conditions.by_quality(random.log_uniform(0.6, 1.4), random.log_uniform(0.7, 2.6))
    arcs = draw_arcs(random, _FRACTURES, partial_share=0.5, shortest=0.4)
    variation = random.uniform(0, 0.9) * conditions.by_quality(0.3, 1.0)
    unevenness = (1 + variation * random.harmonics(_FRACTURES, 2, 20)).clamp(0, 1.3)

    half_width_px = conditions.by_quality(random.log_uniform(0.35, 0.9), random.log_uniform(0.45, 1.7))
    half_width_px = half_width_px * conditions.zoom * random.log_uniform(0.6, 1.7, *_EACH)
    half_width_px = half_width_px * (1 + random.bernoulli(0.1, *_EACH) * random.uniform(1, 4, *_EACH))

    shown = (contrast[..., 0] != 0).nonzero(as_tuple=True)
    lines = _profiles(random, conditions, curves, half_width_px, shown) * (contrast * arcs * unevenness)[shown][:, None]
    # Where fractures of one shade cross, the stronger shows: they do not add up.
    patch = shown[0][:, None, None].expand_as(lines)
    blank = torch.zeros_like(conditions.rows)
    image = blank.scatter_reduce(0, patch, lines, "amax") + blank.scatter_reduce(0, patch, lines, "amin")
    blur_px = (conditions.blur_down_px * conditions.blur_around_px).sqrt()
    contrast_as_seen = contrast * (half_width_px / blur_px).clamp(max=1)
    return DrawnPlanes(image, curves, contrast_as_seen[..., 0], arcs)


def _planes(random: PatchRandom) -> Tensor:
    """[patches, _FRACTURES, 3]. Some belong to one set, and some splay from another fracture."""
    amplitude = random.uniform(0, 1, *_EACH) ** 1.1 * MOST_AMPLITUDE_PX * random.either(0.06, 2.0, 1.1, *_EACH)
    own_tilt = random.tilt(amplitude)
    set_tilt = random.tilt(random.uniform(4, MOST_AMPLITUDE_PX)) * random.uniform(0.8, 1.15, *_EACH)
    set_tilt = set_tilt + 4 * random.normal(_FRACTURES, 2)
    in_set = random.uniform(0, 1, *_EACH) < random.uniform(-0.3, 1)
    depth = random.uniform(-25, ROWS + 25, *_EACH)
    splay_depth = depth.roll(1, 1) + random.uniform(5, 18, *_EACH)
    return torch.cat([random.either(0.12, splay_depth, depth, *_EACH), torch.where(in_set, set_tilt, own_tilt)], -1)


def _is_along_beds(curves: Tensor, beds: DrawnPlanes) -> Tensor:
    """Which fractures lie parallel to the beds, and so could not be told from a thin bed."""
    middle_bed = (beds.curves[..., :1] - ROWS / 2).abs().argmin(1, keepdim=True).expand(-1, -1, 3)
    apart_px = amplitude_px(curves - beds.curves.gather(1, middle_bed))
    has_beds = (beds.contrast != 0).any(1)[:, None, None]
    return has_beds & (apart_px < 6)


def _profiles(
    random: PatchRandom, conditions: ImagingConditions, curves: Tensor, half_width_px: Tensor, shown: tuple[Tensor, ...]
) -> Tensor:
    """[shown, ROWS, COLUMNS]: ragged lines of uneven width, some with a halo."""
    patch = shown[0]
    amplitude = amplitude_px(curves)
    height = curves[..., 1:] @ random.row_basis[1:] / (amplitude + 1)  # from -1 at the crest to 1 in the trough
    roughness_px = conditions.by_quality(random.log_uniform(0.15, 0.7) * conditions.zoom, random.log_uniform(0.35, 2.4))
    roughness_px = roughness_px * random.log_uniform(0.6, 1.4, *_EACH) * (1 + amplitude / 50)
    below = rows_below(conditions, rough_paths(random, conditions, curves, roughness_px), shown)
    steepness = slope_factor(random, curves[shown])

    # Thin wedges of rock break off at the crest and in the trough.
    chipped = (height + random.uniform(-0.3, 0.3, *_EACH)).abs().clamp(max=1) ** 4
    half_px = half_width_px * (1 + chipped * random.bernoulli(0.12, *_EACH) * random.uniform(0.5, 3, *_EACH))
    pinch_and_swell = (random.uniform(0.05, 0.55) * random.harmonics(_FRACTURES, 1, 16)).exp()
    half_px = (half_px * pinch_and_swell).clamp(max=14)[shown][:, None]
    raggedness = random.smooth_noise(random.log_uniform(1, 3), random.log_uniform(1, 3)) * random.uniform(0, 0.5)
    half_rows = half_px * raggedness.exp()[patch] * steepness ** random.uniform(0.3, 1.2).clamp(max=1)[patch]

    half_widths_away = below.abs() / half_rows
    core = (2.5 * (1 - half_widths_away.clamp(max=20))).sigmoid()
    skirt = random.uniform(0, 0.25)[patch] / (1 + (half_widths_away / 2).square()) ** 2
    has_halo = random.bernoulli(0.15, *_EACH)[shown][..., None]
    halo = has_halo * (below / 2).tanh() * (-below.abs() / (5 * steepness)).exp()
    return core + skirt + halo * height[shown][:, None] / 2
