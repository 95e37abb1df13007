"""Simulated patches with exact labels: rock, as a damaged hole and an imperfect tool would show it."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from dipline.training.batch import Batch
from dipline.training.curves import CLASSES, COLUMNS, MOST_AMPLITUDE_PX, ROWS, SECTORS
from dipline.training.simulator import tool
from dipline.training.simulator.beds import Layering, draw_layering
from dipline.training.simulator.conditions import draw_conditions
from dipline.training.simulator.fractures import draw_fractures
from dipline.training.simulator.patch_random import PatchRandom
from dipline.training.simulator.textures import textured_rock
from dipline.training.simulator.traces import DrawnPlanes
from dipline.training.simulator.wall import with_wall_marks

LEAST_VISIBLE_SHARE = 0.3

_STEEPEST_LABEL_PX = 1.15 * MOST_AMPLITUDE_PX
_DOUBTFUL = 0.7  # a plane with this share of the contrast that it needs counts neither way


def simulate(patches: int, seed: int, device: str = "cpu") -> Batch:
    """A batch of labelled patches. The same arguments give the same batch: on a GPU, to within rounding."""
    random = PatchRandom(patches, seed, device)
    conditions = draw_conditions(random)
    layers = draw_layering(random, conditions)
    fractures = draw_fractures(random, conditions, layers.beds)
    grain_strength = conditions.by_quality(random.log_uniform(0.05, 0.25), random.log_uniform(0.04, 0.55))
    grain_strength = grain_strength * conditions.clutter

    image = textured_rock(random, conditions, layers, fractures.image, grain_strength)
    image = tool.with_standoff(random, image)
    image = with_wall_marks(random, conditions, image)
    image = random.blur(image, conditions.blur_down_px, conditions.blur_around_px)
    image, moving = tool.with_stall(random, image)
    image = image + tool.tool_noise(random, conditions)
    image, measured = tool.through_pads(random, conditions, image)
    toned = tool.with_tone_curve(random, image)
    image = conditions.by_quality(random.either(0.3, toned, image), toned)

    curves = torch.cat([layers.beds.curves, fractures.curves], 1)
    arcs = torch.cat([layers.beds.arcs, fractures.arcs], 1)
    exists = functional.avg_pool1d(arcs, COLUMNS // SECTORS) > 0.5
    visible = exists & on_logged_rows(curves, measured * moving, random.row_basis)
    boldness = _boldness(layers, fractures, grain_strength)
    in_reach = curves[..., 1:].norm(dim=-1) < _STEEPEST_LABEL_PX
    labelled = (boldness >= 1) & in_reach & (visible.float().mean(-1) > LEAST_VISIBLE_SHARE)
    return Batch(
        standardise(image, measured),
        curves,
        _kinds(layers.beds, fractures),
        labelled,
        excused=~labelled & (boldness > _DOUBTFUL) & visible.any(-1),
        visible=visible,
        judged_rows=torch.ones(patches, ROWS, dtype=torch.bool, device=device),
        judged_amplitudes_px=torch.tensor([0, math.inf], device=device).expand(patches, 2),
    )


def _boldness(layers: Layering, fractures: DrawnPlanes, grain_strength: Tensor) -> Tensor:
    """[patches, N]: each plane's contrast, as a share of what it needs to be labelled."""
    grain = 0.9 * grain_strength
    bed_needs = torch.maximum(torch.hypot(grain, layers.contrast_of_texture)[..., 0], layers.contrast_among_neighbours)
    fracture_needs = torch.hypot(grain, layers.streak_strength)[..., 0]
    return torch.cat([layers.beds.contrast.abs() / bed_needs, fractures.contrast.abs() / fracture_needs], 1)


def _kinds(beds: DrawnPlanes, fractures: DrawnPlanes) -> Tensor:
    """[patches, N, classes], in the order of CLASSES: bedding, dark fracture, bright fracture."""
    fracture_class = torch.where(fractures.contrast > 0, 2, 1)
    classes = torch.cat([torch.zeros_like(beds.contrast).long(), fracture_class], 1)
    return functional.one_hot(classes, len(CLASSES)).bool()


def on_logged_rows(curves: Tensor, measured: Tensor, basis: Tensor) -> Tensor:
    """[patches, N, SECTORS]: where each curve lies within the patch, on a row of which something was measured."""
    width = COLUMNS // SECTORS
    path = curves @ basis[:, width // 2 :: width]
    rows = path.long().clamp(0, ROWS - 1)
    logged = measured.amax(2).gather(1, rows.flatten(1)).view_as(path) > 0
    return logged & (path > -1) & (path < ROWS)


def standardise(value: Tensor, measured: Tensor) -> Tensor:
    """The network's input, as the picker makes it from a tile, for a batch on any device."""
    count = measured.sum((1, 2), keepdim=True).clamp(min=1)
    mean = (value * measured).sum((1, 2), keepdim=True) / count
    centred = (value - mean) * measured
    spread = centred.abs().sum((1, 2), keepdim=True) / count
    return torch.stack([(centred / (spread + 1e-4)).asinh(), measured], 1)
