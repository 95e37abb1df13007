"""Where an image's rows and columns lie in the hole."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from dipline.geometry import arcs, intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.hole import Hole
from dipline.geometry.orientation import Orientation
from dipline.geometry.sinusoid import wrap_deg

DepthUnit = Literal["m", "ft"]
_OneOrMany = TypeVar("_OneOrMany", float, Floats)


@dataclass(frozen=True)
class LogGeometry:
    """All that turns a curve on the image into a plane, so that picks can be worked on without the image.

    Row i is centred on `top_m` + i·`step_m`. Column j of W is centred on the *column angle* 360·(j + 0.5)/W, which lies
    at azimuth `azimuth_offset_deg` plus that angle, or minus it if `anticlockwise`.
    A *pixel trace* is (row, a, b) in rows against column angle: a curve as it lies on the stored image.
    """

    top_m: float
    step_m: float
    rows: int
    hole: Hole
    orientation: Orientation = field(default_factory=Orientation)
    azimuth_offset_deg: float = 0.0
    anticlockwise: bool = False
    resolution_m: float | None = None
    depth_unit: DepthUnit = "m"

    @property
    def bottom_m(self) -> float:
        """The depth of the last row."""
        return self.top_m + (self.rows - 1) * self.step_m

    @property
    def logged_m(self) -> Floats:
        """From the first row to the last, as a set of depths."""
        return intervals.union([self.top_m, self.bottom_m])

    @property
    def floor_m(self) -> float:
        """The finest depth difference that the log can show."""
        return max(self.step_m, self.resolution_m or 0.0)

    def row_at(self, depth_m: _OneOrMany) -> _OneOrMany:
        return (depth_m - self.top_m) / self.step_m

    def depth_at(self, row: _OneOrMany) -> _OneOrMany:
        return self.top_m + row * self.step_m

    def same_rows_m(self, depth_m: _OneOrMany, earlier: "LogGeometry") -> _OneOrMany:
        """The depths now of the rows that lay at `depth_m` under an earlier geometry of the same image."""
        if (earlier.top_m, earlier.step_m) == (self.top_m, self.step_m):
            return depth_m
        return self.depth_at(earlier.row_at(depth_m))

    def with_rows(self, rows: int) -> "LogGeometry":
        """The same depths, divided into another number of rows."""
        if rows == self.rows:
            return self
        return replace(self, rows=rows, step_m=(self.bottom_m - self.top_m) / (rows - 1))

    def azimuth_at(self, column_angle_deg: ArrayLike) -> Floats:
        return wrap_deg(self.azimuth_offset_deg + self._sense * np.asarray(column_angle_deg))

    def column_angle_at(self, azimuth_deg: ArrayLike) -> Floats:
        return wrap_deg(self._sense * (np.asarray(azimuth_deg) - self.azimuth_offset_deg))

    def from_pixel_traces(self, pixel_traces: Floats) -> Floats:
        return pixel_traces @ self._turn * self.step_m + np.array([self.top_m, 0, 0])

    def to_pixel_traces(self, traces: Floats) -> Floats:
        return (traces - np.array([self.top_m, 0, 0])) @ self._turn.T / self.step_m

    def from_column_arcs(self, column_arcs: arcs.Arcs) -> arcs.Arcs:
        return arcs.turned(column_arcs, self.azimuth_offset_deg, self.anticlockwise)

    def to_column_arcs(self, azimuth_arcs: arcs.Arcs) -> arcs.Arcs:
        return arcs.turned(azimuth_arcs, -self._sense * self.azimuth_offset_deg, self.anticlockwise)

    @property
    def _sense(self) -> int:
        return -1 if self.anticlockwise else 1

    @property
    def _turn(self) -> Floats:
        offset = np.radians(self.azimuth_offset_deg)
        cos, sin = np.cos(offset), np.sin(offset)
        return np.array([[1, 0, 0], [0, cos, sin], [0, -self._sense * sin, self._sense * cos]])
