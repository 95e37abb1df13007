"""The layered rock. Its *level* is the logarithm to base 10 of resistivity in ohm.m."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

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
    """A kind of rock.

    `level` is its mean and `level_spread` how far its beds differ. `bed_m` and `unit_m` are the usual thicknesses of
    a bed and of a run of beds. `streaks`, `grain` and `mottle` are strengths of texture, in levels.
    """

    level: float
    level_spread: float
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


class _Bed(NamedTuple):
    """`tilt` [3] is added to the pole of the regional dip."""

    depth_m: float
    top_level: float
    base_level: float
    tilt: Floats
    facies: Facies


@dataclass(frozen=True, eq=False)
class Beds:
    """Row i is a bed and the plane on top of it. The first and last planes lie far outside the log.

    `normal` is [beds, 3]. `seam` is the drop in level along each plane, or 0 where it has no dark seam.
    """

    depth_m: Floats
    normal: Floats
    top_level: Floats
    base_level: Floats
    seam: Floats
    facies: tuple[Facies, ...]

    @classmethod
    def generate(cls, random: np.random.Generator, borehole: Borehole, dip_deg: float, azimuth_deg: float) -> "Beds":
        """Random beds along the hole, whose dip wanders about this regional dip."""
        dip_drift = Drift.of(random, 18)
        azimuth_drift = Drift.of(random, 45)
        beds = list(_succession(random, borehole))
        depth_m = np.array([bed.depth_m for bed in beds])
        top_level = np.array([bed.top_level for bed in beds])
        base_level = np.array([bed.base_level for bed in beds])
        regional = pole(dip_deg + 9 * dip_drift(depth_m), azimuth_deg + 35 * azimuth_drift(depth_m))
        tilted = regional + np.array([bed.tilt for bed in beds])
        normals = _without_crossing(depth_m, tilted / np.linalg.norm(tilted, axis=1, keepdims=True), borehole)
        faint = np.append(False, np.abs(top_level[1:] - base_level[:-1]) < _LEAST_STEP)
        faint[-1] = False
        # The golden ratio spreads the seams' strengths evenly.
        strengths = np.interp(np.arange(len(beds)) * 0.618 % 1, (0, 1), _SEAM_LEVELS)
        seam = np.where(faint, strengths, 0.0)
        return cls(depth_m, normals, top_level, base_level, seam, tuple(bed.facies for bed in beds))

    def without_layering(self) -> "Beds":
        """The same planes in one even limestone, so that none of them shows."""
        level = np.full(len(self.depth_m), LIMESTONE.level)
        facies = (replace(LIMESTONE, streaks=0),) * len(level)
        return replace(self, top_level=level, base_level=level, seam=np.zeros_like(self.seam), facies=facies)


def _succession(random: np.random.Generator, borehole: Borehole) -> Iterator[_Bed]:
    """Beds from above the log to below it, in runs of one facies. They are bright and dark by turns."""
    slant = 2.2 if borehole.inclination_deg else 1.0  # a horizontal hole stays in each bed for longer
    thinnest_m = max(_THINNEST_M, _THINNEST_IN_BLURS * borehole.tool.blur_m)
    depth_m = TOP_M - _PADDING_M
    next_m = TOP_M
    side = 1
    kind = int(random.integers(len(_FACIES)))
    while True:
        kind = (kind + int(random.integers(1, len(_FACIES)))) % len(_FACIES)
        facies = _FACIES[kind]
        unit_ends_m = next_m + slant * facies.unit_m * random.lognormal(0, 0.45)
        unit_tilt = np.radians(facies.tilt_deg / slant) * random.uniform(-1.5, 1.5, 3)
        while next_m < unit_ends_m:
            side = -side
            level = facies.level + side * facies.level_spread * random.uniform(0.2, 1.6)
            grading = facies.level_spread * random.uniform(-0.4, 0.7)
            tilt = unit_tilt + np.radians(0.9 / slant) * random.standard_normal(3)
            if depth_m > borehole.bottom_m:
                yield _Bed(borehole.bottom_m + _PADDING_M, level, level, tilt, facies)
                return
            yield _Bed(depth_m, level - grading, level + grading, tilt, facies)
            thickness_m = thinnest_m + 0.6 * facies.bed_m * random.lognormal(0, 0.85)
            next_m += slant * thickness_m
            depth_m = next_m


def _without_crossing(depth_m: Floats, wanted: Floats, borehole: Borehole) -> Floats:
    """[planes, 3]: normals near the wanted ones, such that no two planes cross within the hole.

    Each turns from the one above towards its wanted normal, as far as the bed between has room for.
    """
    normals = wanted.copy()
    radius_m = borehole.radius_m(depth_m)
    axis = borehole.axis
    for i in range(1, len(normals)):
        turn = wanted[i] - normals[i - 1]
        room = 0.25 * (depth_m[i] - depth_m[i - 1]) / radius_m[i] * (normals[i - 1] @ axis) ** 2
        normal = normals[i - 1] + turn * min(1, room / np.sqrt(turn @ turn))
        normals[i] = normal / np.sqrt(normal @ normal)
    return normals
