"""What an imperfect logging tool does to a simulated patch."""

import math

import torch
from torch import Tensor

from dipline.training.curves import COLUMNS, ROWS
from dipline.training.simulator.conditions import ImagingConditions
from dipline.training.simulator.patch_random import PatchRandom, sample_rows

_MOST_PADS = 8


def with_standoff(random: PatchRandom, image: Tensor) -> Tensor:
    """The image, fainter and less sharp on the side of the hole that is farther from the tool."""
    farness = (1 + (random.theta - random.uniform(0, 7)).cos()) / 2 * random.bernoulli(0.45)
    faint = random.blur(image, random.log_uniform(1, 5), random.log_uniform(1, 5)) * random.uniform(0.3, 1)
    return torch.lerp(image, faint, farness ** random.log_uniform(0.5, 2) * random.uniform(0.5, 1))


def with_stall(random: PatchRandom, image: Tensor) -> tuple[Tensor, Tensor]:
    """The image with one row repeated where the tool was stuck, and 1 on the rows where it was moving."""
    first = random.uniform(0, ROWS).floor()
    end = first + random.log_uniform(6, 150)
    stuck = (random.row > first) * (random.row < end) * random.bernoulli(0.06)
    rows = torch.lerp(random.row, first, stuck)
    return sample_rows(image, rows.expand_as(image)), 1 - stuck


def tool_noise(random: PatchRandom, conditions: ImagingConditions) -> Tensor:
    """An image of speckle and of level stripes."""
    down_px = conditions.blur_down_px * random.uniform(0.3, 1)
    around_px = conditions.blur_around_px * random.uniform(0.4, 1)
    speckle = random.smooth_noise(down_px, around_px)
    stripes = random.normal(ROWS, 1) * random.bernoulli(0.3) * random.log_uniform(0.01, 0.12)
    return speckle * random.log_uniform(0.02, 0.3) * conditions.clutter.sqrt() + stripes * conditions.clutter


def through_pads(random: PatchRandom, conditions: ImagingConditions, image: Tensor) -> tuple[Tensor, Tensor]:
    """The image, and 1 where it was measured. Pads turn with the tool, each with its own depth slip and gain."""
    has_pads = random.bernoulli(0.42)
    pad_count = 4 + 2 * random.uniform(0, 2.99).floor()
    turns = random.uniform(0, 1) + random.row * random.normal() * random.log_uniform(1e-5, 1.5e-3)
    position_in_pads = ((random.theta / (2 * math.pi) + turns) % 1) * pad_count
    pad = position_in_pads.long().clamp(max=_MOST_PADS - 1).flatten(1)

    def for_each_pad() -> Tensor:
        return random.normal(_MOST_PADS).gather(1, pad).view_as(image) * has_pads

    slip, gain = for_each_pad(), for_each_pad()
    slip_px = slip * random.log_uniform(0.05, 1.0) * conditions.by_quality(0.3, 1.0)
    image = sample_rows(image, (random.row + slip_px).clamp(0, ROWS - 1))
    image = image + gain * random.log_uniform(0.01, 0.3) * conditions.clutter

    coverage = conditions.by_quality(random.uniform(0.65, 0.92), random.uniform(0.42, 0.9))
    gaps = has_pads * (position_in_pads % 1 > coverage)
    dead_columns = random.bernoulli(0.15) * random.bernoulli(0.03, 1, COLUMNS)
    has_lost_rows = random.bernoulli(0.1)
    lost_rows = has_lost_rows * ((random.row - random.uniform(-20, ROWS + 20)).abs() < random.log_uniform(1, 90))
    return image, (1 - gaps) * (1 - dead_columns) * (1 - lost_rows)


def with_tone_curve(random: PatchRandom, image: Tensor) -> Tensor:
    """The image, perhaps squashed at both ends of its scale, or with a long bright tail."""
    image = (image - image.mean((1, 2), keepdim=True)) / image.std((1, 2), keepdim=True)
    squashed = (image * random.uniform(0.3, 1.2) + 0.5 * random.normal()).tanh()
    image = random.either(0.6, squashed, image)
    long_tailed = (image * random.uniform(0.2, 0.8)).exp().clamp(max=30)
    return random.either(0.15, long_tailed, image)
