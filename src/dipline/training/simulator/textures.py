"""What simulated rock holds besides planes. None of it is labelled."""

from torch import Tensor

from dipline.training.simulator.beds import Layering
from dipline.training.simulator.conditions import ImagingConditions
from dipline.training.simulator.patch_random import PatchRandom, sample_rows, soft_step


def textured_rock(
    random: PatchRandom, conditions: ImagingConditions, layers: Layering, fractures: Tensor, grain_strength: Tensor
) -> Tensor:
    """The images of the beds and the fractures together, with grain, vugs, veins, cleats, folds and mottling."""
    beds = layers.beds.image
    grain = random.fractal_noise() * (random.uniform(0, 0.5) * beds.clamp(-2, 2)).exp()
    hidden_by_fractures = random.uniform(0, 0.6) * fractures.abs().clamp(max=1)
    image = beds * (1 - hidden_by_fractures) + fractures + grain_strength * grain

    cleats = soft_step(random.smooth_noise(random.log_uniform(4, 15), 0.7), random.uniform(0.5, 1.5))
    cleats = cleats * soft_step(beds, 0, sharpness=6)
    folds = _folds(random) * (layers.beds.contrast == 0).all(1)[:, None, None]
    mottling = random.smooth_noise(random.log_uniform(10, 50), random.log_uniform(10, 50))
    mottling = mottling * random.log_uniform(0.02, 0.4)
    marks = _vugs(random, conditions, layers.strata) + _veins(random)
    marks = marks - cleats * random.bernoulli(0.08) * random.uniform(0.3, 1.2)
    return image + (marks + folds + mottling) * conditions.clutter


def _folds(random: PatchRandom) -> Tensor:
    """Bands that follow the contours of a smooth surface."""
    surface = random.smooth_noise(random.log_uniform(15, 40), random.log_uniform(8, 14))
    bands = (surface * random.log_uniform(3, 12)).sin()
    return bands * random.bernoulli(0.1) * random.uniform(0.15, 0.6)


def _vugs(random: PatchRandom, conditions: ImagingConditions, strata: Tensor) -> Tensor:
    """Spots, of which some are drawn out along the layers and crowd in a few of them."""
    size_px = random.log_uniform(0.7, 4) * conditions.zoom
    porosity = random.smooth_noise(size_px * random.log_uniform(0.4, 1.4), size_px)
    porosity = porosity + random.uniform(0.1, 0.4) * random.fractal_noise()
    crowding = random.bernoulli(0.5) * random.uniform(0, 0.8)
    porosity = porosity + crowding * (random.smooth_noise(random.log_uniform(8, 40), 200.0) - 0.5)
    porosity = random.either(0.5, sample_rows(porosity, strata), porosity)
    vugs = soft_step(porosity, random.uniform(1.0, 2.9), sharpness=5)
    return vugs * random.bernoulli(0.55) * random.uniform(-2.6, 1.0)


def _veins(random: PatchRandom) -> Tensor:
    """Short winding lines: pieces of the zero contour of smooth noise."""
    surface = random.smooth_noise(random.log_uniform(4, 14), random.log_uniform(4, 14)) + 0.12 * random.fractal_noise()
    contour = (-surface.abs() * 14).exp()
    pieces = soft_step(random.smooth_noise(7.0, 7.0), random.uniform(0.5, 1.6))
    return contour * pieces * random.bernoulli(0.25) * random.uniform(-2, 1.2)
