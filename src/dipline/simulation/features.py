"""What cuts across the beds: fractures, vugs and breakouts."""

from dataclasses import dataclass, replace

import numpy as np

from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.planes import pole
from dipline.picks import Mark
from dipline.simulation.beds import LIMESTONE, Beds
from dipline.simulation.borehole import TOP_M, Borehole
from dipline.simulation.noise import Drift

_STEEPEST_APPARENT_DEG = 80
_PARTIAL_SHARE = 0.3
_SLAB_SHARE = 0.12
_WIDEST_M = 0.016
_CLOSEST_FRACTURES_M = 0.08
_VUGS_PER_M = 70


@dataclass(frozen=True, eq=False)
class Fracture:
    """`contrast` is the change of level along it. `width_m` is as the tool sees it, far wider than the aperture."""

    depth_m: float
    normal: Floats
    contrast: float
    width_m: float
    arcs: Arcs
    texture_row: int


@dataclass(frozen=True)
class SimulatedFractureSet:
    """`turn_deg` is its dip azimuth from that of the beds."""

    dip_deg: float
    turn_deg: float
    per_m: float
    contrast: float


DARK_SET = SimulatedFractureSet(dip_deg=62, turn_deg=145, per_m=1.9, contrast=-0.8)
BRIGHT_SET = SimulatedFractureSet(dip_deg=56, turn_deg=-115, per_m=0.8, contrast=0.62)


def fractures(
    random: np.random.Generator, borehole: Borehole, family: SimulatedFractureSet, bedding_azimuth_deg: float
) -> list[Fracture]:
    """One set, in swarms. Those that run nearly along the hole, or off the log, are left out of the rock."""
    swarms, found, depth_m = Drift.of(random, 7), [], TOP_M
    while (depth_m := depth_m + _CLOSEST_FRACTURES_M + random.exponential(0.5 / family.per_m)) < borehole.bottom_m:
        normal = pole(random.normal(family.dip_deg, 6), random.normal(bedding_azimuth_deg + family.turn_deg, 14))
        start_deg, span_deg = random.integers((0, 150), (360, 270)).tolist()
        fracture = Fracture(
            depth_m,
            normal,
            contrast=family.contrast * random.uniform(0.75, 1.25),
            width_m=borehole.tool.blur_m * random.uniform(1.2, 2.4),
            arcs=((float(start_deg), float(start_deg + span_deg) % 360),) if random.random() < _PARTIAL_SHARE else (),
            texture_row=int(random.integers(1 << 20)),
        )
        room_m = min(depth_m - TOP_M, borehole.bottom_m - depth_m)
        if (
            random.random() < 0.5 + swarms(depth_m)
            and abs(normal @ borehole.along) > np.cos(np.radians(_STEEPEST_APPARENT_DEG))
            and borehole.reach_m(normal) < room_m
        ):
            found.append(fracture)
    return found


def weathered(random: np.random.Generator, fracture: Fracture) -> Fracture:
    """The fracture as poor rock shows it: often faint or partial, and now and then a thick slab."""
    contrast, width_m = fracture.contrast * random.uniform(0.5, 1.1), fracture.width_m
    start_deg, span_deg, partial, thick = random.uniform((0, 160, 0, 0), (360, 280, 1, 1)).tolist()
    if thick < _SLAB_SHARE:
        contrast, width_m = fracture.contrast, min(width_m * (2 + 2 * thick / _SLAB_SHARE), _WIDEST_M)
    arcs = ((start_deg, (start_deg + span_deg) % 360),) if partial < _PARTIAL_SHARE else fracture.arcs
    return replace(fracture, contrast=contrast, width_m=width_m, arcs=arcs)


def vugs(random: np.random.Generator, borehole: Borehole, beds: Beds) -> Floats:
    """[vugs, (depth_m, azimuth_deg, radius_m)] by depth. They lie inside the thicker beds of limestone."""
    found = [np.empty((0, 3))]
    for top_m, base_m, facies in zip(beds.depth_m[1:-2], beds.depth_m[2:-1], beds.facies[1:-2], strict=True):
        if facies is LIMESTONE and base_m - top_m > 0.12:
            count = random.poisson(_VUGS_PER_M * (base_m - top_m) * random.exponential())
            radius_m = np.minimum(random.lognormal(np.log(0.0035), 0.5, count), 0.014) + borehole.tool.blur_m / 2
            depth_m = np.sort(random.uniform(top_m + 0.02, base_m - 0.02, count))
            found.append(np.column_stack([depth_m, random.uniform(0, 360, count), radius_m]))
    return np.concatenate(found)


def breakouts(random: np.random.Generator, borehole: Borehole, spacing_m: float) -> list[Mark]:
    """Pairs on opposite walls: towards the least stress in a vertical hole, and on the sides of a horizontal one."""
    stress_deg = 90.0 if borehole.inclination_deg else random.uniform(0, 180)
    marks: list[Mark] = []
    bottom_m = TOP_M
    while True:
        top_m = bottom_m + 1 + random.exponential(spacing_m)
        bottom_m = top_m + random.uniform(0.4, 1.3)
        if bottom_m > borehole.bottom_m:
            return marks
        azimuth_deg, width_deg = random.normal(stress_deg, 5), random.uniform(28, 48)
        marks += [Mark("breakout", top_m, bottom_m, (azimuth_deg + side) % 360, width_deg) for side in (0, 180)]
