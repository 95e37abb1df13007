"""Bringing the azimuths of several holes to one north."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from dipline.geometry.hole_path import map_survey
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import AS_LOGGED, Orientation
from dipline.picks.interpreted_well import InterpretedWell

_BY_PREFERENCE = ("true", "grid", "magnetic", AS_LOGGED)


@dataclass(frozen=True)
class NorthChoice:
    """The north to pool in, or "" for the stated north that most holes have.

    `turns_deg` brings in other norths: it says how far east of `north` each of them lies.
    A north is "true", "grid", "magnetic" or "as logged". Where holes have several grids, it is "NAME grid".
    """

    north: str = ""
    turns_deg: Mapping[str, float] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, eq=False)
class PooledNorth:
    """The north that is pooled in. `holes_by_north` has the indices of the wells that count from each north."""

    north: str
    turns_deg: Mapping[str, float]
    holes_by_north: Mapping[str, list[int]]
    several_grids: bool

    @classmethod
    def of(cls, wells: Sequence[InterpretedWell], choice: NorthChoice) -> Self:
        grids = {
            _folded_grid(well)
            for well in wells
            for frame in oriented_frames(well)
            if "grid" in known_turns_deg(frame.orientation)
        }
        several_grids = len(grids) > 1
        holes_by_north: dict[str, list[int]] = {}
        reachable: Counter[str] = Counter()
        for index, well in enumerate(wells):
            turns = [_named_turns_deg(well, frame, several_grids) for frame in oriented_frames(well)]
            for own in dict.fromkeys(next(iter(each)) for each in turns):
                holes_by_north.setdefault(own, []).append(index)
            reachable.update(dict.fromkeys((north for each in turns for north in each), 1))
        stated = sorted((north for north in reachable if north != AS_LOGGED), key=_preference)
        north = choice.north or max(stated, key=reachable.__getitem__, default=AS_LOGGED)
        return cls(north, choice.turns_deg, holes_by_north, several_grids)

    def own_north(self, well: InterpretedWell, frame: LogGeometry) -> str:
        """The north that the true azimuths on one of a well's images count from."""
        return next(iter(_named_turns_deg(well, frame, self.several_grids)))

    def turn_deg(self, well: InterpretedWell, frame: LogGeometry) -> float | None:
        """What to add to the true azimuths on one of a well's images, or None if that is not known."""
        known_deg = _named_turns_deg(well, frame, self.several_grids)
        if self.north in known_deg:
            return known_deg[self.north]
        return next(
            (turn + self.turns_deg[north] for north, turn in known_deg.items() if north in self.turns_deg), None
        )


def known_turns_deg(orientation: Orientation) -> dict[str, float]:
    """What to add to true azimuths to count them from each north that the log allows. Their own north is first."""
    own = orientation.true_azimuth_north
    turns_deg: dict[str, float] = {own: 0.0}
    declination_deg = orientation.declination_deg
    if declination_deg is None:
        return turns_deg
    survey = map_survey(orientation)
    if own == "magnetic" and survey is not None and survey.north is not None:
        turns_deg[survey.north] = declination_deg
    elif own != AS_LOGGED and orientation.oriented_to == "north" and orientation.north == "magnetic":
        turns_deg["magnetic"] = -declination_deg
    return turns_deg


def oriented_frames(well: InterpretedWell) -> list[LogGeometry]:
    """The frames of those of a well's images that give true dips, its own first."""
    others = [frame for frame in well.geometry_by_image.values() if frame is not well.geometry]
    return [frame for frame in (well.geometry, *others) if frame.orientation.lacks is None]


def frames_of_picks(well: InterpretedWell) -> Iterator[tuple[str, LogGeometry]]:
    """The name and frame of each image that the well has picks on."""
    for image in sorted(set(well.picks.image.tolist())):
        yield image, well.geometry_by_image.get(image, well.geometry)


def grid_name(well: InterpretedWell) -> str:
    """The well's grid, without stray spaces."""
    return " ".join(well.header.grid.split())


def _folded_grid(well: InterpretedWell) -> str:
    return grid_name(well).upper()


def _named_turns_deg(well: InterpretedWell, frame: LogGeometry, several_grids: bool) -> dict[str, float]:
    """`known_turns_deg`, with the grid named where it must be: each grid has a north of its own."""
    grid = f"{_folded_grid(well) or 'unnamed'} grid" if several_grids else "grid"
    turns_deg = known_turns_deg(frame.orientation)
    return {grid if north == "grid" else north: turn_deg for north, turn_deg in turns_deg.items()}


def _preference(north: str) -> int:
    return _BY_PREFERENCE.index("grid" if north.endswith("grid") else north)
