"""Holes against one vertical axis: measured depth, or elevation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picks.interpreted_well import InterpretedWell
from dipline.progress import Progress, no_progress
from dipline.structure.counting import counted_depths_m
from dipline.structure.density import FractureDensity
from dipline.structure.pooled.plan import chosen_grid, grids_of, other_grid_reason
from dipline.structure.pooled.selection import left_out_sentences
from dipline.structure.positions import positions

VerticalAxis = Literal["depth", "elevation"]
HoleOrder = Literal["name", "easting", "northing"]
_SAMPLES = 400


@dataclass(frozen=True, eq=False)
class LevelledHole:
    """A *level* grows downward: it is the measured depth, or minus the elevation.

    `depth_m` and `level_m` sample the hole from its first logged or described depth to its last.
    """

    well_index: int
    well: InterpretedWell
    depth_m: Floats
    level_m: Floats
    density: FractureDensity

    def level_at(self, depth_m: Floats) -> Floats:
        """The level of each depth, or NaN beyond those sampled."""
        return np.interp(depth_m, self.depth_m, self.level_m, left=np.nan, right=np.nan)

    def depths_between(self, top_level_m: float, bottom_level_m: float) -> tuple[float, float] | None:
        """The first and last depths at which the hole may lie between two levels, or None if it never does."""
        ends_m = np.sort([self.level_m[:-1], self.level_m[1:]], axis=0)
        steps = np.flatnonzero((ends_m[1] >= top_level_m) & (ends_m[0] <= bottom_level_m))
        return (float(self.depth_m[steps[0]]), float(self.depth_m[steps[-1] + 1])) if len(steps) else None


@dataclass(frozen=True, eq=False)
class LevelledHoles:
    """The holes that can be placed on an axis. `cautions` name the others.

    Elevations of different grids may have different datums, so only those of `grid` are placed.
    """

    axis: VerticalAxis
    holes: tuple[LevelledHole, ...]
    grid: str
    grids: tuple[str, ...]
    cautions: tuple[str, ...]
    _busy_per_m: dict[float, float] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        wells: Sequence[InterpretedWell],
        axis: VerticalAxis = "depth",
        order: HoleOrder = "name",
        grid: str | None = None,
        progress: Progress = no_progress,
    ) -> Self:
        """The holes as given, or by rising easting or northing. Those that cannot be so ordered come last."""
        grids = grids_of([well for well in wells if well.header.elevation_m is not None])
        grid = chosen_grid(grids or grids_of(wells), grid)
        holes = []
        not_drawn: dict[str, list[str]] = {}
        cut_short: dict[str, list[str]] = {}
        for index, well in enumerate(wells):
            progress(index / len(wells))
            depth_m = np.linspace(*_extent_m(well), _SAMPLES)
            level_m = depth_m if axis == "depth" else -positions(well, depth_m)[:, 2]
            known = np.isfinite(level_m)
            if axis == "elevation" and (reason := _no_elevation_reason(well, grid, int(known.sum()))):
                not_drawn.setdefault(reason, []).append(well.name)
                continue
            if not known.all():
                cut_short.setdefault("beyond the survey", []).append(well.name)
            density = FractureDensity.of(well.picks, counted_depths_m(well))
            holes.append(LevelledHole(index, well, depth_m[known], level_m[known], density))
        cautions = [*left_out_sentences(not_drawn, "Not drawn"), *left_out_sentences(cut_short, "Cut short")]
        if order != "name":
            holes.sort(key=lambda hole: _coordinate_m(hole.well, order, grid))
            if names := [hole.well.name for hole in holes if np.isinf(_coordinate_m(hole.well, order, grid))]:
                cautions += left_out_sentences({"no collar in this grid": names}, "Put last")
        return cls(axis, tuple(holes), grid, grids, tuple(cautions))

    @property
    def span_m(self) -> tuple[float, float]:
        """The highest and lowest levels of any hole."""
        if not self.holes:
            return 0.0, 1.0
        top_m = min(float(hole.level_m.min()) for hole in self.holes)
        return top_m, max(top_m + 1, *(float(hole.level_m.max()) for hole in self.holes))

    def busy_per_m(self, window_m: float) -> float:
        """The fracture frequency that only one window of this length in a hundred exceeds, in all the holes."""
        if window_m not in self._busy_per_m:
            per_m = np.concatenate([[0.0], *(hole.density.at(hole.depth_m, window_m)[0] for hole in self.holes)])
            self._busy_per_m[window_m] = float(np.nanpercentile(per_m, 99))
        return self._busy_per_m[window_m]


def logged_depths_m(well: InterpretedWell) -> Floats:
    """[spans, (top_m, bottom_m)]: the depths of all the well's images."""
    frames = (well.geometry, *well.geometry_by_image.values())
    return intervals.union(*(intervals.widened(frame.logged_m, frame.step_m / 2) for frame in frames))


def _extent_m(well: InterpretedWell) -> tuple[float, float]:
    described_m = [end_m for each in well.intervals for end_m in (each.top_m, each.bottom_m)]
    depth_m = np.concatenate([logged_depths_m(well).ravel(), described_m, well.picks.depth_m, [well.geometry.top_m]])
    return float(depth_m.min()), float(depth_m.max())


def _no_elevation_reason(well: InterpretedWell, grid: str, known_count: int) -> str:
    if well.header.elevation_m is None:
        return "no collar elevation"
    return other_grid_reason(well, grid) or ("no survey from the collar" if known_count < 2 else "")


def _coordinate_m(well: InterpretedWell, order: HoleOrder, grid: str) -> float:
    coordinate_m = well.header.easting_m if order == "easting" else well.header.northing_m
    return np.inf if coordinate_m is None or other_grid_reason(well, grid) else coordinate_m
