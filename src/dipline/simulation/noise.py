"""Randomness that depends only on the seed and the place, so that any rows can be made without those above them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import gaussian_filter

from dipline.geometry.arrays import Floats

_WAVES = 5


@dataclass(frozen=True, eq=False)
class Drift:
    """A smooth function of depth that wanders between -1 and 1."""

    per_m: Floats
    phase: Floats

    @classmethod
    def of(cls, random: np.random.Generator, wavelength_m: float) -> "Drift":
        wavelengths_m = wavelength_m * random.uniform(0.5, 2, _WAVES)
        return cls(2 * np.pi / wavelengths_m, random.uniform(0, 2 * np.pi, _WAVES))

    def __call__(self, depth_m: ArrayLike) -> Floats:
        return np.sin(np.asarray(depth_m)[..., None] * self.per_m + self.phase).mean(-1)


def sheet(random: np.random.Generator, shape: tuple[int, int], spread: tuple[float, float]) -> NDArray[np.float32]:
    """Noise of deviation 1, smoothed over `spread` rows and columns, that joins up with itself both ways."""
    smooth = gaussian_filter(random.standard_normal(shape, np.float32), spread, mode="wrap", truncate=3)
    return smooth / smooth.std()
