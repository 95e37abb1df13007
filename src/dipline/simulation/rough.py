"""A wall logged in poor conditions: a rough hole, a tool off centre, and faults of the recording."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from dipline.geometry.arrays import Floats, Ints
from dipline.image_log.log import Values
from dipline.picks import WallFeature
from dipline.simulation.beds import Beds
from dipline.simulation.borehole import TOP_M, Borehole
from dipline.simulation.features import Fracture
from dipline.simulation.noise import Drift
from dipline.simulation.wall import WallImager

_TEXTURE_GAIN = 1.6
_SPECKLE_LEVEL = 0.07
_LAMINA_LEVEL = 0.035
_WAVINESS_M = 0.0022
_STAND_OFF_CONTRAST_LOSS = 0.6
_SPIRAL_LEVEL = 0.1
_SPIRAL_PITCH_M = (0.25, 0.7)
_GLITCHES_PER_M = 0.5
_GLITCH_LEVEL = 0.3
_LOSSES_PER_M = 0.35
_SPECKLE_ROWS, _LAMINA_PLACES = 1009, 30011


class RoughWallImager(WallImager):
    """Makes the rows of an image logged in poor conditions.

    `with_losses` adds depths where the tool was stuck or recorded nothing. They would hide true planes.
    """

    def __init__(
        self,
        random: np.random.Generator,
        borehole: Borehole,
        beds: Beds,
        fractures: Sequence[Fracture],
        vugs: Floats,
        breakouts: Sequence[WallFeature],
        with_losses: bool,
    ) -> None:
        super().__init__(random, borehole, beds, fractures, vugs, breakouts)
        tool = borehole.tool
        self._strengths *= _TEXTURE_GAIN
        self._theta = np.radians(borehole.column_deg)
        self._speckle = _SPECKLE_LEVEL * random.standard_normal((_SPECKLE_ROWS, tool.columns), np.float32)
        self._laminae = random.standard_normal(_LAMINA_PLACES)
        if not beds.seam.any():  # rock with no layering
            self._laminae *= 0
        self._laminated = Drift.of(random, 2)
        self._off_centre = Drift.of(random, 6)
        self._far_side = Drift.of(random, 15)
        self._spiralled = Drift.of(random, 5)
        self._waves = [(harmonic, Drift.of(random, 0.5), Drift.of(random, 0.5)) for harmonic in (2, 3, 5)]
        self._pitch_m = random.uniform(*_SPIRAL_PITCH_M)
        glitch_random, loss_random = random.spawn(2)
        self._glitches = np.array(list(_events(glitch_random, borehole, _GLITCHES_PER_M))).reshape(-1, 3)
        self._losses = list(_events(loss_random, borehole, _LOSSES_PER_M)) if with_losses else []

    def _level(self, rows: Ints) -> Values:
        level = self._level_before_losses(rows)
        for depth_m, size, kind in self._losses:
            first = round((depth_m - TOP_M) / self._tool.step_m)
            lost = (rows >= first) & (rows < first + (0.03 + 0.5 * size) / self._tool.step_m)
            if lost.any():
                is_stuck = kind < 0.5
                level[lost] = self._level_before_losses(np.array([first])) if is_stuck else np.nan
        # The electronics go on adding noise while the tool is stuck.
        return level + self._speckle.take(rows, 0, mode="wrap")

    def _level_before_losses(self, rows: Ints) -> Values:
        """[rows, columns]: the level with the spiral of the hole, the stand-off and the glitches."""
        depth_m = TOP_M + rows[:, None] * self._tool.step_m
        level = super()._level(rows)
        spiral = np.cos(self._theta - 2 * np.pi * depth_m / self._pitch_m)
        spiral_strength = _SPIRAL_LEVEL * np.clip(4 * self._spiralled(depth_m), 0, 1)
        level += spiral_strength * spiral - 0.25 * self._stand_off(depth_m)
        near = np.abs(self._glitches[:, 0] - depth_m.mean()) < np.ptp(depth_m) / 2 + self._tool.step_m
        for glitch_m, size, kind in self._glitches[near]:
            # A glitch of the recording lasts one row, and takes no notice of the rock.
            row = round((glitch_m - TOP_M) / self._tool.step_m)
            level[rows == row] += _GLITCH_LEVEL * (0.5 + size) * np.sign(kind - 0.6)
        return level

    def _stand_off(self, depth_m: Floats) -> Floats:
        """[rows, columns] for depths [rows, 1]: 0 where the tool lies on the wall, to 1 where it stands off most."""
        side = (1 + np.cos(self._theta - 4 * self._far_side(depth_m))) / 2
        return side**2 * np.clip(0.6 + 2 * self._off_centre(depth_m), 0, 1)

    def _contrast_share(self, depth_m: Floats) -> Floats:
        return 1 - _STAND_OFF_CONTRAST_LOSS * self._stand_off(depth_m[:, None])

    def _roughness_m(self, depth_m: Floats, mottle: Values) -> Floats:
        """Adds waves round the hole. Those of the second harmonic and up leave the best-fitting plane where it was."""
        down = depth_m[:, None]
        waves = sum(
            cosine_drift(down) * np.cos(harmonic * self._theta) + sine_drift(down) * np.sin(harmonic * self._theta)
            for harmonic, cosine_drift, sine_drift in self._waves
        )
        return 1.5 * super()._roughness_m(depth_m, mottle) + _WAVINESS_M / 0.55 * waves

    def _bedding(self, profile: Values, places: Ints, place: Ints, fine_m: float, depth_m: Floats) -> Values:
        """Adds laminae that run right round the hole, but are too faint beside the beds for anyone to pick."""
        spread = 1.5 * self._tool.blur_m / fine_m
        laminae = gaussian_filter1d(self._laminae.take(places, mode="wrap"), spread, truncate=3)
        laminae *= _LAMINA_LEVEL * np.sqrt(2 * np.sqrt(np.pi) * spread) * (self._laminated(places * fine_m) > 0)
        sharp = profile + laminae
        blurred = gaussian_filter1d(profile, 0.02 / fine_m, truncate=2)
        detail = (sharp - blurred).take(place)
        return (blurred.take(place) + self._contrast_share(depth_m) * detail).astype(np.float32)


def _events(random: np.random.Generator, borehole: Borehole, per_m: float) -> Iterator[tuple[float, float, float]]:
    """Random events down the hole: the depth of each, and two numbers from 0 to 1 that set its size and its kind."""
    depth_m = TOP_M
    while (depth_m := depth_m + random.exponential(1 / per_m)) < borehole.bottom_m:
        yield depth_m, random.random(), random.random()
