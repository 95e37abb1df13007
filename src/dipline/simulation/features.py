"""What cuts across the beds: fractures, vugs and breakouts."""

from dataclasses import dataclass, replace

import numpy as np

from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.planes import pole
from dipline.picks import WallFeature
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
    """One fracture in the rock.

    `contrast` is the change of level along it. `width_m` is as the tool sees it, far wider than the aperture.
    `arcs` is empty if it goes right round. `texture_row` is the row of noise that varies its width and fill.
    """

    depth_m: float
    normal: Floats
    contrast: float
    width_m: float
    arcs: Arcs
    texture_row: int


@dataclass(frozen=True)
class SimulatedFractureSet:
    """The mean plane, frequency and contrast of a set. `turn_deg` is its dip azimuth less that of the beds."""

    dip_deg: float
    turn_deg: float
    per_m: float
    contrast: float


DARK_SET = SimulatedFractureSet(dip_deg=62, turn_deg=145, per_m=1.9, contrast=-0.8)
BRIGHT_SET = SimulatedFractureSet(dip_deg=56, turn_deg=-115, per_m=0.8, contrast=0.62)


def fractures(
    random: np.random.Generator, borehole: Borehole, fracture_set: SimulatedFractureSet, bedding_azimuth_deg: float
) -> list[Fracture]:
    """The fractures of one set, in swarms, by depth. None runs nearly along the hole, or off the log."""
    swarming = Drift.of(random, 7)
    kept: list[Fracture] = []
    depth_m = TOP_M
    while True:
        depth_m = depth_m + _CLOSEST_FRACTURES_M + random.exponential(0.5 / fracture_set.per_m)
        if depth_m >= borehole.bottom_m:
            return kept
        fracture = _random_fracture(random, borehole, fracture_set, bedding_azimuth_deg, depth_m)
        in_swarm = random.random() < 0.5 + swarming(depth_m)
        crosses_hole = abs(fracture.normal @ borehole.axis) > np.cos(np.radians(_STEEPEST_APPARENT_DEG))
        room_m = min(depth_m - TOP_M, borehole.bottom_m - depth_m)
        if in_swarm and crosses_hole and borehole.reach_m(fracture.normal) < room_m:
            kept.append(fracture)


def _random_fracture(
    random: np.random.Generator,
    borehole: Borehole,
    fracture_set: SimulatedFractureSet,
    bedding_azimuth_deg: float,
    depth_m: float,
) -> Fracture:
    # The order of these draws decides which well a seed gives.
    dip_deg = random.normal(fracture_set.dip_deg, 6)
    azimuth_deg = random.normal(bedding_azimuth_deg + fracture_set.turn_deg, 14)
    start_deg, span_deg = random.integers((0, 150), (360, 270)).tolist()
    contrast = fracture_set.contrast * random.uniform(0.75, 1.25)
    width_m = borehole.tool.blur_m * random.uniform(1.2, 2.4)
    is_partial = random.random() < _PARTIAL_SHARE
    texture_row = int(random.integers(1 << 20))
    arc = (float(start_deg), float(start_deg + span_deg) % 360)
    return Fracture(depth_m, pole(dip_deg, azimuth_deg), contrast, width_m, (arc,) if is_partial else (), texture_row)


def weathered(random: np.random.Generator, fracture: Fracture) -> Fracture:
    """The fracture as poor rock shows it: often faint or partial, and now and then a thick slab."""
    contrast = fracture.contrast * random.uniform(0.5, 1.1)
    start_deg, span_deg, partial_draw, slab_draw = random.uniform((0, 160, 0, 0), (360, 280, 1, 1)).tolist()
    width_m = fracture.width_m
    if slab_draw < _SLAB_SHARE:
        contrast = fracture.contrast
        width_m = min(width_m * (2 + 2 * slab_draw / _SLAB_SHARE), _WIDEST_M)
    arcs = fracture.arcs
    if partial_draw < _PARTIAL_SHARE:
        arcs = ((start_deg, (start_deg + span_deg) % 360),)
    return replace(fracture, contrast=contrast, width_m=width_m, arcs=arcs)


def vugs(random: np.random.Generator, borehole: Borehole, beds: Beds) -> Floats:
    """[vugs, (depth_m, azimuth_deg, radius_m)] by depth. They lie inside the thicker beds of limestone."""
    by_bed = [np.empty((0, 3))]
    for top_m, base_m, facies in zip(beds.depth_m[1:-2], beds.depth_m[2:-1], beds.facies[1:-2], strict=True):
        if facies is LIMESTONE and base_m - top_m > 0.12:
            count = random.poisson(_VUGS_PER_M * (base_m - top_m) * random.exponential())
            radius_m = np.minimum(random.lognormal(np.log(0.0035), 0.5, count), 0.014) + borehole.tool.blur_m / 2
            depth_m = np.sort(random.uniform(top_m + 0.02, base_m - 0.02, count))
            by_bed.append(np.column_stack([depth_m, random.uniform(0, 360, count), radius_m]))
    return np.concatenate(by_bed)


def breakouts(random: np.random.Generator, borehole: Borehole, spacing_m: float) -> list[WallFeature]:
    """Breakouts in opposite pairs, by depth: towards the least stress, or on the sides of a horizontal hole."""
    stress_deg = 90.0 if borehole.inclination_deg else random.uniform(0, 180)
    marks: list[WallFeature] = []
    bottom_m = TOP_M
    while True:
        top_m = bottom_m + 1 + random.exponential(spacing_m)
        bottom_m = top_m + random.uniform(0.4, 1.3)
        if bottom_m > borehole.bottom_m:
            return marks
        azimuth_deg, width_deg = random.normal(stress_deg, 5), random.uniform(28, 48)
        marks += [WallFeature("breakout", top_m, bottom_m, (azimuth_deg + side) % 360, width_deg) for side in (0, 180)]
