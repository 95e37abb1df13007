"""Where an image's rows and columns lie in the hole."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from dipline.geometry import arcs, intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.hole import Hole
from dipline.geometry.orientation import Orientation
from dipline.geometry.pixel_moves import PixelMove
from dipline.geometry.sinusoid import wrap_deg

DepthUnit = Literal["m", "ft"]
_OneOrMany = TypeVar("_OneOrMany", float, Floats)


@dataclass(frozen=True)
class LogGeometry:
    """All that turns a curve on the image into a plane, so that picks can be worked on without the image.

    Row i is centred on `top_m` + i·`step_m`. Column j of W is centred on the *column angle* 360·(j + 0.5)/W, which lies
    at azimuth `azimuth_offset_deg` plus that angle, or minus it if `anticlockwise`.
    A *pixel trace* is (row, a, b) in rows against column angle: a curve as it lies on the image.

    Where processing has moved the pixels, all this describes the processed image. `moves` lead to it from the image
    in the file, whose top, step and rows are `source_axis`. A project holds its picks in that *source's* pixels, so
    they follow. `unoriented_m` are [top, bottom] depths at which a step could not orient the image.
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
    moves: tuple[PixelMove, ...] = field(default=(), repr=False)
    source_axis: tuple[float, float, int] | None = field(default=None, repr=False)
    unoriented_m: tuple[tuple[float, float], ...] = field(default=(), repr=False)

    @property
    def on_source_rows(self) -> "LogGeometry":
        """The geometry with the rows and depths that the source has. Its hole and orientation stay as they are."""
        if self.source_axis is None:
            return self
        top_m, step_m, rows = self.source_axis
        return replace(self, top_m=top_m, step_m=step_m, rows=rows, moves=(), source_axis=None)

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
        if (earlier.top_m, earlier.step_m, earlier.moves) == (self.top_m, self.step_m, self.moves):
            return depth_m
        return self.depth_at_source_row(earlier.source_row_at(depth_m))

    def moved(self, move: PixelMove, **changes: Any) -> "LogGeometry":
        """The geometry after one more move of the pixels, with the fields that it changes."""
        source_axis = self.source_axis or (self.top_m, self.step_m, self.rows)
        return replace(self, moves=(*self.moves, move), source_axis=source_axis, **changes)

    def with_unoriented(self, spans_m: Floats) -> "LogGeometry":
        """The geometry with more depths at which the image could not be oriented."""
        return replace(self, unoriented_m=tuple(map(tuple, intervals.union(self.unoriented_m, spans_m).tolist())))

    def source_row_at(self, depth_m: _OneOrMany) -> _OneOrMany:
        """The row of the source that has come to lie at each depth."""
        rows: Any = self.row_at(depth_m)
        for move in reversed(self.moves):
            rows = move.rows_back(rows)
        return cast(_OneOrMany, rows)

    def depth_at_source_row(self, row: _OneOrMany) -> _OneOrMany:
        """The depth at which each row of the source has come to lie."""
        rows: Any = row
        for move in self.moves:
            rows = move.rows(rows)
        return cast(_OneOrMany, self.depth_at(rows))

    def to_source_traces(self, traces: Floats) -> Floats:
        """[picks, 3] traces in metres, as pixel traces on the source."""
        pixel_traces = self.to_pixel_traces(traces)
        for move in reversed(self.moves):
            pixel_traces = move.traces_back(pixel_traces)
        return pixel_traces

    def from_source_traces(self, source_traces: Floats) -> Floats:
        """[picks, 3] pixel traces on the source, as traces in metres."""
        for move in self.moves:
            source_traces = move.traces(source_traces)
        return self.from_pixel_traces(source_traces)

    def moved_angles_deg(self, source_angle_deg: Floats, source_traces: Floats) -> Floats:
        """Where a column angle of the source, on each of its pixel traces, has come to lie."""
        for move in self.moves:
            source_angle_deg = move.angles_deg(source_angle_deg, source_traces)
            source_traces = move.traces(source_traces)
        return source_angle_deg

    def source_angles_deg(self, column_angle_deg: Floats, source_traces: Floats) -> Floats:
        """The inverse of `moved_angles_deg`."""
        for move, traces in reversed(self.stages(source_traces)):
            column_angle_deg = move.angles_back_deg(column_angle_deg, traces)
        return column_angle_deg

    def stages(self, source_traces: Floats) -> list[tuple[PixelMove, Floats]]:
        """Each move in order, with the pixel traces as they lie just before it."""
        stages = []
        for move in self.moves:
            stages.append((move, source_traces))
            source_traces = move.traces(source_traces)
        return stages

    @property
    def widening(self) -> float:
        """The factor by which a width round the hole has grown since the source."""
        return math.prod(move.widening for move in self.moves)

    def with_rows(self, rows: int) -> "LogGeometry":
        """The same depths, divided into another number of rows."""
        if rows == self.rows:
            return self
        return replace(self, rows=rows, step_m=(self.bottom_m - self.top_m) / (rows - 1))

    def azimuth_at(self, column_angle_deg: ArrayLike) -> Floats:
        return wrap_deg(self.azimuth_offset_deg + self.sense * np.asarray(column_angle_deg))

    def column_angle_at(self, azimuth_deg: ArrayLike) -> Floats:
        return wrap_deg(self.sense * (np.asarray(azimuth_deg) - self.azimuth_offset_deg))

    def from_pixel_traces(self, pixel_traces: Floats) -> Floats:
        return pixel_traces @ self._turn * self.step_m + np.array([self.top_m, 0, 0])

    def to_pixel_traces(self, traces: Floats) -> Floats:
        return (traces - np.array([self.top_m, 0, 0])) @ self._turn.T / self.step_m

    def from_column_arcs(self, column_arcs: arcs.Arcs) -> arcs.Arcs:
        return arcs.turned(column_arcs, self.azimuth_offset_deg, self.anticlockwise)

    def to_column_arcs(self, azimuth_arcs: arcs.Arcs) -> arcs.Arcs:
        return arcs.turned(azimuth_arcs, -self.sense * self.azimuth_offset_deg, self.anticlockwise)

    @property
    def sense(self) -> int:
        """1 where azimuths rise with the columns, and -1 where they fall."""
        return -1 if self.anticlockwise else 1

    @property
    def _turn(self) -> Floats:
        offset = np.radians(self.azimuth_offset_deg)
        cos, sin = np.cos(offset), np.sin(offset)
        return np.array([[1, 0, 0], [0, cos, sin], [0, -self.sense * sin, self.sense * cos]])
