"""Images of single planes, drawn straight from the formula, for the tests and the accuracy benchmark."""

import itertools
from dataclasses import dataclass

import numpy as np

from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog

TOP_M = 1000.0
SHAPES = ("rising edge", "falling edge", "dark line", "bright line")
DIPS_DEG = (10, 20, 30, 45, 60, 70, 80, 85)
DIAMETERS_M = (0.1556, 0.2159)
STEPS_M = (0.00254, 0.00762)


def draw(geometry, depth_m, dip_deg, azimuth_deg, shape, columns=180):
    """One plane of contrast 1, blurred over 4 mm of wall at right angles to its trace."""
    angle_deg = (np.arange(columns) + 0.5) * 360 / columns
    theta = np.radians(
        geometry.azimuth_offset_deg + (-angle_deg if geometry.anticlockwise else angle_deg) - azimuth_deg
    )
    tangent = np.tan(np.radians(dip_deg))
    trace_m = depth_m + geometry.hole.imaged_diameter_m / 2 * tangent * np.cos(theta)
    rows_m = geometry.top_m + np.arange(geometry.rows)[:, None] * geometry.step_m
    across = (rows_m - trace_m) / np.maximum(0.004 * np.hypot(1, tangent * np.sin(theta)), 0.7 * geometry.step_m)
    profile = np.tanh(across) / 2 if shape.endswith("edge") else np.exp(-(across**2) / 2)
    return profile if shape in ("rising edge", "bright line") else -profile


def log_of(values, geometry, noise=0.1, seed=0, **more):
    noisy = values + noise * np.random.default_rng(seed).normal(size=values.shape)
    return ImageLog("synthetic", noisy.astype(np.float32), geometry, **more)


def geometry_of(length_m, step_m=0.00254, diameter_m=0.2159, **more):
    return LogGeometry(TOP_M, step_m, round(length_m / step_m), Hole(diameter_m), **more)


@dataclass(frozen=True)
class Plane:
    shape: str
    depth_m: float
    dip_deg: float
    azimuth_deg: float
    geometry: LogGeometry
    seed: int

    def log(self, noise=0.1):
        values = draw(self.geometry, self.depth_m, self.dip_deg, self.azimuth_deg, self.shape)
        return log_of(values, self.geometry, noise, self.seed)

    def errors(self, picks):
        """[picks, 3]: rows of depth, degrees of dip and degrees of azimuth."""
        rows = (picks.depth_m - self.depth_m) / self.geometry.step_m
        turn_deg = (picks.apparent_azimuth_deg - self.azimuth_deg + 180) % 360 - 180
        return np.abs(np.column_stack([rows, picks.apparent_dip_deg - self.dip_deg, turn_deg]))

    def hits(self, picks):
        return (self.errors(picks) <= (1, 1, 3)).all(1)


def grid(seed=0):
    """Every shape, dip, quadrant, diameter and step, at a random depth and azimuth, in a shuffled order."""
    rng = np.random.default_rng(seed)
    planes = []
    for shape, dip_deg, quadrant, diameter_m, step_m in itertools.product(
        SHAPES, DIPS_DEG, range(4), DIAMETERS_M, STEPS_M
    ):
        length_m = 1.0 + diameter_m * np.tan(np.radians(dip_deg))
        depth_m = TOP_M + length_m / 2 + rng.uniform(-0.25, 0.25)
        geometry = geometry_of(length_m, step_m, diameter_m)
        planes.append(Plane(shape, depth_m, dip_deg, 90 * (quadrant + rng.random()), geometry, len(planes)))
    return [planes[index] for index in rng.permutation(len(planes))]
