"""Several holes on one map: their collars, paths, fracture strikes and stress directions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.hole_path import is_beyond_straight_reach, path_north
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import AS_LOGGED
from dipline.picks.interpreted_well import InterpretedWell
from dipline.progress import Progress, no_progress
from dipline.structure.counting import natural_fractures
from dipline.structure.pooled.norths import frames_of_picks, grid_name, known_turns_deg, oriented_frames
from dipline.structure.pooled.selection import left_out_sentences, names_text
from dipline.structure.positions import hole_orientation, logged_span_m, position_notes, positions, true_to_grid_deg
from dipline.structure.roses import rose_counts
from dipline.structure.statistics import terzaghi_weights
from dipline.structure.stress import stress_summary

_PATH_POINTS = 60
_NORTH_NOTES = {
    "true": "No grid is named, so true north is taken for the grid's",
    AS_LOGGED: "A survey's or image's unstated north is taken for the grid's",
}


@dataclass(frozen=True, eq=False)
class HoleOnPlan:
    """Places are (easting_m, northing_m). `path_m` is [points, 2] from the collar, as far as it is known.

    `middle_m` is the middle of the logged depths, or else the collar. `strikes` are the Terzaghi-weighted natural
    fractures in each sector of a rose. `shmax_deg` is NaN where there is no stress direction.
    """

    well_index: int
    name: str
    path_m: Floats
    middle_m: Floats
    strikes: Floats
    fractures: int
    shmax_deg: float

    @property
    def collar_m(self) -> Floats:
        return self.path_m[0].copy()


@dataclass(frozen=True, eq=False)
class CollarPlan:
    """The holes whose collars are in `grid`. `grids` lists all that have collars, the commonest first.

    `cautions` name the holes that are not drawn, or not wholly, and `notes` those that rest on an assumption.
    """

    holes: tuple[HoleOnPlan, ...]
    grid: str
    grids: tuple[str, ...]
    cautions: tuple[str, ...]
    notes: tuple[str, ...]

    @classmethod
    def of(cls, wells: Sequence[InterpretedWell], grid: str | None = None, progress: Progress = no_progress) -> Self:
        """The plan of one grid, which is the commonest unless it is named."""
        grids = grids_of([well for well in wells if _has_collar(well)])
        grid = chosen_grid(grids, grid)
        holes, norths = [], {}
        not_drawn: dict[str, list[str]] = {}
        no_path: dict[str, list[str]] = {}
        no_rose: dict[str, list[str]] = {}
        for index, well in enumerate(wells):
            progress(index / len(wells))
            if reason := (other_grid_reason(well, grid) if _has_collar(well) else "no collar"):
                not_drawn.setdefault(reason, []).append(well.name)
                continue
            holes.append(hole := _on_plan(index, well))
            if len(hole.path_m) == 1:
                reason = (position_notes(well) or ["the survey is too short"])[-1]
                no_path.setdefault(reason, []).append(well.name)
            frames = oriented_frames(well)
            if reason := _no_rose_reason(well, frames):
                no_rose.setdefault(reason, []).append(well.name)
            norths[well.name] = {_map_north(frame) for frame in frames} | {path_north(hole_orientation(well))}
            if well.header.grid or well.header.convergence_deg is not None:
                norths[well.name].discard("true")
        cautions = (
            *left_out_sentences(not_drawn, "Not drawn"),
            *left_out_sentences(no_path, "No path"),
            *left_out_sentences(no_rose, "No rose or stress"),
        )
        notes = [
            f"{phrase}: {names_text(names)}."
            for north, phrase in _NORTH_NOTES.items()
            if (names := [name for name, own in norths.items() if north in own])
        ]
        return cls(tuple(holes), grid, grids, cautions, tuple(notes))


def grids_of(wells: Sequence[InterpretedWell]) -> tuple[str, ...]:
    """The wells' grids, the commonest first. Names that differ only in letter case are one grid."""
    spellings: dict[str, str] = {}
    counts = Counter(spellings.setdefault(grid_name(well).casefold(), grid_name(well)) for well in wells)
    return tuple(name for name, _ in counts.most_common())


def chosen_grid(grids: Sequence[str], wanted: str | None) -> str:
    """The wanted grid if it is among `grids`, and else the first of them."""
    return wanted if wanted is not None and wanted in grids else next(iter(grids), "")


def other_grid_reason(well: InterpretedWell, grid: str) -> str:
    """Why the well's collar cannot be placed in a grid, or "" if it can."""
    own = grid_name(well)
    if own.casefold() == grid.casefold():
        return ""
    return f"in the grid {own}" if own else "grid not stated"


def _has_collar(well: InterpretedWell) -> bool:
    return bool(np.isfinite(positions(well, np.zeros(1))[0, :2]).all())


def _map_north(frame: LogGeometry) -> str | None:
    """The north of an image's true azimuths that a map can use. No map is drawn to magnetic north."""
    return next((north for north in known_turns_deg(frame.orientation) if north != "magnetic"), None)


def _map_turn_deg(well: InterpretedWell, frame: LogGeometry) -> float | None:
    """What to add to an image's true azimuths to draw them on the map, or None if that is not known."""
    if (north := _map_north(frame)) is None:
        return None
    turn_deg = known_turns_deg(frame.orientation)[north] + (true_to_grid_deg(well.header) if north == "true" else 0)
    return None if np.isnan(turn_deg) else turn_deg


def _no_rose_reason(well: InterpretedWell, frames: Sequence[LogGeometry]) -> str:
    """Why the azimuths on some of a well's oriented images cannot be drawn on the map, or "" if all can."""
    if not frames:
        return "no true dips"
    if any(_map_north(frame) is None for frame in frames):
        return "magnetic north"
    if any(_map_turn_deg(well, frame) is None for frame in frames):
        return "true north, and no grid convergence in the header"
    return ""


def _on_plan(index: int, well: InterpretedWell) -> HoleOnPlan:
    frame, picks = well.geometry, well.picks
    bottom_m = max(
        well.header.total_depth_m or 0, *(each.bottom_m for each in (frame, *well.geometry_by_image.values()))
    )
    depth_m = np.append(np.linspace(0, bottom_m, _PATH_POINTS), (frame.top_m + frame.bottom_m) / 2)
    places_m = positions(well, depth_m)[:, :2]
    known = np.isfinite(places_m.sum(1))
    if is_beyond_straight_reach(hole_orientation(well), logged_span_m(well)[0]):
        known[1:] = False  # the direction is that of the log, and the top of the hole may go another way
    middle_m = places_m[-1 if known[-1] else 0]
    strike_deg = np.full(len(picks), np.nan)
    for image, own_frame in frames_of_picks(well):
        if (turn_deg := _map_turn_deg(well, own_frame)) is not None:
            strike_deg = np.where(picks.image == image, picks.true_azimuth_deg + turn_deg - 90, strike_deg)
    used = natural_fractures(picks) & np.isfinite(strike_deg)
    strikes = rose_counts(strike_deg[used], True, terzaghi_weights(picks)[used])
    shmax = stress_summary(well.wall_features, frame.orientation, frame.unoriented_m).shmax
    turn_deg = _map_turn_deg(well, frame)
    shmax_deg = np.nan if shmax is None or turn_deg is None else (shmax.azimuth_deg + turn_deg) % 180
    return HoleOnPlan(index, well.name, places_m[:-1][known[:-1]], middle_m, strikes, int(used.sum()), shmax_deg)
