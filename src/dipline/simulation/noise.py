"""Randomness that depends only on the seed and the place, so that any rows can be made without those above them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter

from dipline.geometry.arrays import Floats
from dipline.image_log.log import Values
from dipline.simulation.tools import SimulatedTool

_WAVES = 5
# Primes, so that the three textures come back into step only after thousands of kilometres.
_STREAK_ROWS, _GRAIN_ROWS, _MOTTLE_ROWS = 2999, 1499, 2003


@dataclass(frozen=True, eq=False)
class Drift:
    """A smooth function of depth that wanders between -1 and 1."""

    radians_per_m: Floats
    phase: Floats

    @classmethod
    def of(cls, random: np.random.Generator, wavelength_m: float) -> "Drift":
        """A sum of random waves, from half to twice this wavelength."""
        wavelengths_m = wavelength_m * random.uniform(0.5, 2, _WAVES)
        return cls(2 * np.pi / wavelengths_m, random.uniform(0, 2 * np.pi, _WAVES))

    def __call__(self, depth_m: ArrayLike) -> Floats:
        return np.sin(np.asarray(depth_m)[..., None] * self.radians_per_m + self.phase).mean(-1)


def textures(random: np.random.Generator, tool: SimulatedTool, column_m: float) -> tuple[Values, Values, Values]:
    """Three sheets of noise, [rows, columns]: streaks, grain and mottle. Each tiles, and has a deviation near 1.

    A streak dies out within some 30° of the hole, so that none can be taken for a plane.
    """

    def sheet(rows: int, along_m: float, round_m: float) -> Values:
        spread = (along_m / tool.step_m, round_m / column_m)
        white = random.standard_normal((rows, tool.columns), np.float32)
        smooth = gaussian_filter(white, spread, mode="wrap", truncate=3)
        return smooth / smooth.std()

    blur_m = tool.blur_m
    degree_m = column_m * tool.columns / 360
    laminae = sheet(_STREAK_ROWS, blur_m, 7 * degree_m)
    lenses = sheet(_STREAK_ROWS, 2.6 * blur_m, 10 * degree_m)
    wisps = _spots(sheet(_STREAK_ROWS, blur_m, 4.5 * degree_m), 1.7)
    streaks = 0.75 * laminae + 0.6 * lenses - 2 * wisps
    specks = sheet(_GRAIN_ROWS, 1.3 * blur_m, 1.7 * blur_m)
    sand = sheet(_GRAIN_ROWS, 0.7 * blur_m, 0.8 * blur_m)
    grain = sand + 6 * _spots(specks, 2.5) - 9 * _spots(-specks, 2.1)
    clots = sheet(_MOTTLE_ROWS, 0.003 + blur_m / 2, 0.004)
    patches = sheet(_MOTTLE_ROWS, 0.01, 0.015)
    mottle = 0.7 * (clots + patches)
    return streaks, grain, mottle


def _spots(noise: Values, above: float) -> Values:
    """How far the noise exceeds a threshold, which is 0 but for scattered spots."""
    return np.maximum(noise - above, 0)
