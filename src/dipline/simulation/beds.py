"""The layered rock. Its *level* is the logarithm to base 10 of resistivity in ohm.m."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.planes import pole
from dipline.simulation.borehole import TOP_M, Borehole
from dipline.simulation.noise import Drift

# A boundary with a smaller step than this gets a thin dark seam, so that every one can be seen.
_LEAST_STEP = 0.2
_SEAM_LEVELS = (0.4, 0.7)
_THINNEST_IN_BLURS = 9
_THINNEST_M = 0.025
_PADDING_M = 5.0


@dataclass(frozen=True)
class Facies:
    """`swing` is how far its beds differ in level; `streaks`, `grain` and `mottle` are strengths of texture."""

    level: float
    swing: float
    bed_m: float
    unit_m: float
    tilt_deg: float
    streaks: float
    grain: float
    mottle: float
    gamma_api: float


SHALE = Facies(1.35, 0.16, 0.045, 0.5, 1.0, streaks=0.070, grain=0.024, mottle=0.020, gamma_api=112)
INTERBEDDED = Facies(1.58, 0.24, 0.05, 0.8, 1.5, streaks=0.085, grain=0.028, mottle=0.035, gamma_api=78)
SANDSTONE = Facies(1.80, 0.13, 0.085, 0.7, 5.0, streaks=0.065, grain=0.038, mottle=0.035, gamma_api=42)
LIMESTONE = Facies(2.0, 0.12, 0.19, 0.7, 1.5, streaks=0.040, grain=0.045, mottle=0.080, gamma_api=22)
_FACIES = (SHALE, INTERBEDDED, SANDSTONE, LIMESTONE)


@dataclass(frozen=True, eq=False)
class Beds:
    """Row i is a bed and the plane on top of it. The first and last planes lie far outside the log."""

    depth_m: Floats
    normal: Floats
    top_level: Floats
    base_level: Floats
    seam: Floats
    facies: tuple[Facies, ...]

    @classmethod
    def lay(cls, random: np.random.Generator, borehole: Borehole, dip_deg: float, azimuth_deg: float) -> "Beds":
        dip_drift, azimuth_drift = Drift.of(random, 18), Drift.of(random, 45)
        depth_m, top_level, base_level, tilts, facies = zip(*_succession(random, borehole), strict=True)
        depths_m, tops, bases = np.array(depth_m), np.array(top_level), np.array(base_level)
        wanted = pole(dip_deg + 9 * dip_drift(depths_m), azimuth_deg + 35 * azimuth_drift(depths_m)) + np.array(tilts)
        normals = _without_crossing(depths_m, wanted / np.linalg.norm(wanted, axis=1, keepdims=True), borehole)
        faint = np.append(False, np.abs(tops[1:] - bases[:-1]) < _LEAST_STEP)
        faint[-1] = False
        # The golden ratio spreads the seams' strengths evenly.
        seam = faint * np.interp(np.arange(len(faint)) * 0.618 % 1, (0, 1), _SEAM_LEVELS)
        return cls(depths_m, normals, tops, bases, seam, facies)

    def welded(self) -> "Beds":
        """One limestone with no layering to be seen."""
        level = np.full(len(self.depth_m), LIMESTONE.level)
        facies = (replace(LIMESTONE, streaks=0),) * len(level)
        return replace(self, top_level=level, base_level=level, seam=0 * self.seam, facies=facies)


def _succession(
    random: np.random.Generator, borehole: Borehole
) -> Iterator[tuple[float, float, float, Floats, Facies]]:
    """Each bed's depth, levels at top and base, tilt from the regional dip, and facies."""
    stretch = 2.2 if borehole.inclination_deg else 1.0  # a horizontal hole crosses beds at a slant
    thinnest_m = max(_THINNEST_M, _THINNEST_IN_BLURS * borehole.tool.blur_m)
    depth_m, next_m, side, kind = TOP_M - _PADDING_M, TOP_M, 1, int(random.integers(len(_FACIES)))
    while True:
        kind = (kind + int(random.integers(1, len(_FACIES)))) % len(_FACIES)
        facies = _FACIES[kind]
        unit_ends_m = next_m + stretch * facies.unit_m * random.lognormal(0, 0.45)
        unit_tilt = np.radians(facies.tilt_deg / stretch) * random.uniform(-1.5, 1.5, 3)
        while next_m < unit_ends_m:
            side = -side
            level = facies.level + side * facies.swing * random.uniform(0.2, 1.6)
            grading = facies.swing * random.uniform(-0.4, 0.7)
            tilt = unit_tilt + np.radians(0.9 / stretch) * random.standard_normal(3)
            if depth_m > borehole.bottom_m:
                yield borehole.bottom_m + _PADDING_M, level, level, tilt, facies
                return
            yield depth_m, level - grading, level + grading, tilt, facies
            depth_m = next_m = next_m + stretch * (thinnest_m + 0.6 * facies.bed_m * random.lognormal(0, 0.85))


def _without_crossing(depth_m: Floats, wanted: Floats, borehole: Borehole) -> Floats:
    """Each plane turns from the one above towards its wanted normal, as far as the bed between has room for."""
    normals = wanted.copy()
    radius_m, along = borehole.radius_m(depth_m), borehole.along
    for i in range(1, len(normals)):
        turn = wanted[i] - normals[i - 1]
        room = 0.25 * (depth_m[i] - depth_m[i - 1]) / radius_m[i] * (normals[i - 1] @ along) ** 2
        normal = normals[i - 1] + turn * min(1, room / np.sqrt(turn @ turn))
        normals[i] = normal / np.sqrt(normal @ normal)
    return normals
