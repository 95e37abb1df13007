"""One hole's share of a pool: its planes in the pool's north, and the depths in which they were counted."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import north_name
from dipline.geometry.sinusoid import wrap_deg
from dipline.picks import Picks, Status
from dipline.picks.interpreted_well import InterpretedWell
from dipline.structure.counting import ROUNDING_M, counted_depths_m, natural_fractures, oriented_depths_m
from dipline.structure.pooled.exposure import Exposure, hole_pieces
from dipline.structure.pooled.norths import PooledNorth, frames_of_picks, oriented_frames


@dataclass(frozen=True, eq=False)
class PooledHole:
    """`picks` are those with a true dip, turned to the pool's north. `axes` are the hole's directions where it counts.

    `problem` says why the hole is left out, or is "". `turns_deg` was added to the azimuths of each north in use.
    `without_dip` and `other_north` count the picks that are left out for those reasons.
    """

    well: InterpretedWell
    picks: Picks
    counted: Bools
    axes: Floats
    exposure: Exposure
    problem: str = ""
    turns_deg: Mapping[str, float] = field(default_factory=dict)
    without_dip: int = 0
    other_north: int = 0

    @classmethod
    def of(cls, well: InterpretedWell, north: PooledNorth, unreviewed_too: bool) -> Self:
        frames = oriented_frames(well)
        usable = [(frame, turn_deg) for frame in frames if (turn_deg := north.turn_deg(well, frame)) is not None]
        if not usable:
            problem = f"azimuths from {north_name(north.own_north(well, frames[0]))}" if frames else "no true dips"
            no_axes = np.empty((0, 3))
            return cls(well, Picks.of(), np.zeros(0, bool), no_axes, Exposure.along(no_axes, np.empty(0)), problem)
        picks, has_dip, has_north = _turned_picks(well, north)
        picks = picks.where(has_dip & has_north)
        judged = replace(well, reviewed_m=intervals.EVERYWHERE) if unreviewed_too else well
        oriented_m = intervals.union(*(_oriented_logged_m(frame) for frame, _ in usable))
        spans_m = intervals.intersect(counted_depths_m(judged), oriented_m)
        counted = intervals.contains(intervals.widened(spans_m, ROUNDING_M), picks.depth_m)
        if not unreviewed_too:
            counted &= picks.interpreted
        frame, turn_deg = usable[0]
        axes, lengths_m = hole_pieces(frame.orientation, spans_m, turn_deg)
        exposure = Exposure.along(axes, lengths_m)
        counted &= exposure.length_m > 0
        without_dip, other_north = int((~has_dip).sum()), int((has_dip & ~has_north).sum())
        turns_deg = {north.own_north(well, frame): turn_deg for frame, turn_deg in usable}
        return cls(well, picks, counted, axes, exposure, "", turns_deg, without_dip, other_north)

    @property
    def is_fracture(self) -> Bools:
        """Which picks are natural fractures, or proposals of such."""
        return natural_fractures(self.picks.changed(status=Status.MANUAL.value))

    @cached_property
    def doubtful(self) -> int:
        """How many picks have a true dip that the hole's survey or orientation puts in doubt."""
        flagged_m = self.picks.depth_m[self.picks.flag != ""]
        return int(np.count_nonzero(self.well.geometry.orientation.cautions(flagged_m) != ""))


def _turned_picks(well: InterpretedWell, north: PooledNorth) -> tuple[Picks, Bools, Bools]:
    """The well's picks with their true azimuths turned, which of them have a true dip, and which could be turned."""
    picks = well.picks
    turns_deg = np.full(len(picks), np.nan)
    for image, frame in frames_of_picks(well):
        if (turn_deg := north.turn_deg(well, frame)) is not None:
            turns_deg[picks.image == image] = turn_deg
    has_dip = np.isfinite(picks.true_dip_deg + picks.true_azimuth_deg)
    return picks.changed(true_azimuth_deg=wrap_deg(picks.true_azimuth_deg + turns_deg)), has_dip, np.isfinite(turns_deg)


def _oriented_logged_m(frame: LogGeometry) -> Floats:
    """The depths at which an image gives true dips."""
    logged_m = intervals.widened(frame.logged_m, frame.step_m / 2)
    oriented_m = intervals.intersect(logged_m, oriented_depths_m(frame.orientation))
    return intervals.subtract(oriented_m, intervals.union(frame.unoriented_m))
