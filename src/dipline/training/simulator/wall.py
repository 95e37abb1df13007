"""The marks that drilling and logging leave on a simulated wall. None of them is labelled."""

import torch
from torch import Tensor

from dipline.training.simulator.conditions import ImagingConditions
from dipline.training.simulator.patch_random import PatchRandom, soft_step


def with_wall_marks(random: PatchRandom, conditions: ImagingConditions, image: Tensor) -> Tensor:
    """The image with breakouts, induced fractures, a keyseat, scratches, shading, a spiral, streaks and hum."""
    # The angle from an axis across the hole, which drifts with depth.
    angle = random.theta - random.uniform(0, 7) - random.row * random.normal() * 0.002
    wavy_angle = angle + random.smooth_noise(random.log_uniform(2, 12), 8.0) * random.uniform(0.01, 0.12)
    damaged = soft_step(random.smooth_noise(random.log_uniform(4, 30), 25.0), -random.uniform(-0.5, 1.5))
    breakouts = soft_step(random.log_uniform(0.02, 0.5), wavy_angle.sin().abs(), sharpness=30)
    breakouts = breakouts * damaged * random.bernoulli(0.3)
    en_echelon = _en_echelon_fractures(random, angle)
    faint_marks = _scratches(random) + _shading(random, angle) + _spiral(random)
    induced = en_echelon * damaged * random.bernoulli(0.1)
    keyseat = ((wavy_angle.cos() - 1) / random.log_uniform(0.002, 0.1)).exp() * damaged * random.bernoulli(0.25)
    faint_marks = faint_marks + _level_streaks(random) + _hum(random)

    hidden = breakouts * random.uniform(-0.5, 1.5).clamp(0, 0.9) * conditions.clutter
    faint_marks = faint_marks * conditions.by_quality(random.uniform(0, 0.4), 1.0)
    darkness = random.either(0.2, random.log_uniform(2, 12), random.uniform(0.5, 2.4))
    marks = faint_marks - (breakouts + induced + keyseat) * darkness
    return image * (1 - hidden) + marks * conditions.clutter


def _en_echelon_fractures(random: PatchRandom, angle: Tensor) -> Tensor:
    """Short slanting lines, stacked down two opposite sides of the hole."""
    slanted_rows = random.row + random.uniform(-90, 90) * angle.sin() * angle.cos()
    phase = slanted_rows * random.uniform(0.15, 0.5) + random.smooth_noise(9.0, 9.0)
    lines = torch.sigmoid(phase.cos() * 8 - 6)
    on_two_sides = torch.sigmoid(6 - 14 * angle.sin().abs())
    return lines * on_two_sides


def _scratches(random: PatchRandom) -> Tensor:
    scratches = random.smooth_noise(random.log_uniform(10, 200), random.log_uniform(0.5, 4))
    return scratches * random.bernoulli(0.4) * random.log_uniform(0.03, 0.45)


def _shading(random: PatchRandom, angle: Tensor) -> Tensor:
    """One bright side from an off-centre tool, or two from an oval hole."""
    bright_sides = 1 + random.bernoulli(0.4)
    shading = (angle * bright_sides + random.uniform(0, 7)).cos()
    return shading * random.bernoulli(0.55) * random.log_uniform(0.1, 1.5)


def _spiral(random: PatchRandom) -> Tensor:
    spiral = (random.theta * random.sign() + random.row * random.log_uniform(0.03, 0.9)).cos()
    return spiral * random.bernoulli(0.12) * random.log_uniform(0.08, 0.5)


def _level_streaks(random: PatchRandom) -> Tensor:
    noise = random.smooth_noise(random.log_uniform(0.5, 2), random.log_uniform(15, 80))
    return soft_step(noise, random.uniform(1.8, 3)) * random.bernoulli(0.15) * random.uniform(-0.7, 0.4)


def _hum(random: PatchRandom) -> Tensor:
    """Fine, nearly level ripples from electrical interference."""
    phase = random.row * random.log_uniform(0.9, 2.6)
    phase = phase + random.smooth_noise(25.0, random.log_uniform(4, 60)) * random.uniform(0, 3)
    envelope = random.smooth_noise(20.0, 20.0).sigmoid()
    return phase.cos() * envelope * random.bernoulli(0.12) * random.log_uniform(0.15, 1.2)
