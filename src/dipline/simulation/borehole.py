"""A straight hole through the rock, in north-east-down axes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dipline.geometry.arrays import Floats
from dipline.geometry.hole import Caliper, Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.simulation.noise import Drift
from dipline.simulation.tools import SimulatedTool

TOP_M = 1500.0
_CALIPER_STEP_M = 0.5
_MOST_OVERGAUGE = 0.03


@dataclass(frozen=True, eq=False)
class Borehole:
    """Depth is measured along the hole. The wall lies at the caliper's radius plus the depth of investigation."""

    tool: SimulatedTool
    rows: int
    inclination_deg: float
    azimuth_deg: float
    caliper: Caliper

    @classmethod
    def drill(
        cls, random: np.random.Generator, tool: SimulatedTool, rows: int, inclination_deg: float, azimuth_deg: float
    ) -> "Borehole":
        """A hole of this many image rows, whose diameter wanders a little above the bit size."""
        depth_m = TOP_M + _CALIPER_STEP_M * np.arange(int(rows * tool.step_m / _CALIPER_STEP_M) + 2)
        overgauge = _MOST_OVERGAUGE * (1 + Drift.of(random, 25)(depth_m)) / 2
        return cls(tool, rows, inclination_deg, azimuth_deg, Caliper(depth_m, tool.bit_size_m * (1 + overgauge)))

    @property
    def bottom_m(self) -> float:
        return TOP_M + (self.rows - 1) * self.tool.step_m

    @property
    def geometry(self) -> LogGeometry:
        if self.inclination_deg == 0:
            orientation = Orientation("north", "true", north_rule="projected", vertical=True)
        else:
            ends_m = np.array([TOP_M, self.bottom_m])
            survey = Survey(ends_m, np.full(2, self.inclination_deg), np.full(2, self.azimuth_deg), north="true")
            orientation = Orientation("high-side", "true", survey=survey)
        hole = Hole(self.tool.bit_size_m, self.tool.investigation_m, self.caliper)
        return LogGeometry(TOP_M, self.tool.step_m, self.rows, hole, orientation)

    @property
    def axis(self) -> Floats:
        """[3]: the unit vector that points down the hole."""
        inclination, azimuth = np.radians([self.inclination_deg, self.azimuth_deg])
        across = np.sin(inclination)
        return np.array([across * np.cos(azimuth), across * np.sin(azimuth), np.cos(inclination)])

    @property
    def column_deg(self) -> Floats:
        """[columns]: the azimuth of each column's centre."""
        return 360 * (np.arange(self.tool.columns) + 0.5) / self.tool.columns

    def caliper_m(self, depth_m: ArrayLike) -> Floats:
        return np.interp(np.asarray(depth_m, float), self.caliper.depth_m, self.caliper.diameter_m)

    def radius_m(self, depth_m: ArrayLike) -> Floats:
        """The radius at which the tool sees the rock."""
        return self.caliper_m(depth_m) / 2 + self.tool.investigation_m

    def traces_m(self, depth_m: Floats, normals: Floats) -> Floats:
        """[planes, columns]: the depths at which the wall meets planes that cross the hole's axis at `depth_m`."""
        axis = self.axis
        # The direction of azimuth 0 on the image, at right angles to the axis.
        zero = np.array([1.0, 0, 0]) if self.inclination_deg == 0 else np.array([0, 0, -1.0])  # north, or up
        zero -= (zero @ axis) * axis
        zero /= np.linalg.norm(zero)
        theta = np.radians(self.column_deg)[:, None]
        outward = np.cos(theta) * zero + np.sin(theta) * np.cross(axis, zero)
        # A point u along the axis and r outward lies in the plane where u·(n·axis) + r·(n·outward) = 0.
        slope = -(normals[:, None] * outward).sum(-1) / (normals * axis).sum(-1)[:, None]
        return depth_m[:, None] + self.radius_m(depth_m)[:, None] * slope

    def reach_m(self, normals: Floats) -> Floats:
        """At most how far above and below its own depth each plane meets the wall."""
        widest_m = self.tool.bit_size_m * (1 + _MOST_OVERGAUGE) / 2 + self.tool.investigation_m
        cosine = np.abs(normals @ self.axis)
        return widest_m * np.sqrt(np.maximum(1 - cosine**2, 0)) / cosine
