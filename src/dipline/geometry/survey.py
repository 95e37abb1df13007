"""The hole's direction along its length."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.planes import direction
from dipline.geometry.sinusoid import turn_deg, wrap_deg

North = Literal["true", "grid", "magnetic"]

# How far the hole is taken to run straight on beyond the first and last stations.
PROJECTION_M = 10.0
STRAIGHT_REACH_M = 500.0
"""How far from its collar one direction places a hole. It says nothing of the path above a deep well's log."""
# Depths that were rounded in a table still fall on the survey's first and last stations.
_END_SLACK_M = 1e-3
# A stated TVD may be rounded, and may have been worked out by another method.
_TVD_ROUNDING_M = 0.5
_TVD_DRIFT = 0.002


@dataclass(frozen=True, eq=False)
class Survey:
    """One or more stations, at strictly rising depths and with no nulls.

    One station at depth 0 is a straight hole. That gives dips at any depth, but positions only to `STRAIGHT_REACH_M`.
    `tie_m` is a measured depth within the survey and its true vertical depth, or is empty.
    `north` is what the azimuths count from, or None where nothing says.
    `file` is the full path that it was read from, if any, which no output may replace.
    """

    depth_m: Floats
    inclination_deg: Floats
    azimuth_deg: Floats
    tie_m: Floats = field(default_factory=lambda: np.empty(0))
    north: North | None = None
    file: str = field(default="", compare=False)

    @classmethod
    def straight(cls, inclination_deg: float, azimuth_deg: float, north: North | None = None) -> "Survey":
        """A hole that keeps one direction from its collar down."""
        return cls(np.zeros(1), np.array([inclination_deg], float), wrap_deg([azimuth_deg]), north=north)

    @property
    def is_straight(self) -> bool:
        """Whether the only station is the collar."""
        return len(self.depth_m) == 1 and bool(self.depth_m[0] == 0)

    def turned(self, by_deg: float, north: North | None) -> "Survey":
        """The same hole with `by_deg` added to its azimuths, so that they count from `north`."""
        return replace(self, azimuth_deg=wrap_deg(self.azimuth_deg + by_deg), north=north)

    def is_projected(self, depth_m: Floats) -> Bools:
        """Where the hole's direction is that of the first or last station, carried straight on."""
        beyond_m = self._beyond_ends_m(depth_m)
        return (beyond_m > 0) & (beyond_m <= PROJECTION_M)

    def at(self, depth_m: Floats) -> tuple[Floats, Floats]:
        """Inclination and azimuth by minimum curvature; NaN more than `PROJECTION_M` beyond the survey's ends."""
        position = np.interp(depth_m, self.depth_m, np.arange(len(self.depth_m)))
        above = np.nan_to_num(position).astype(int)
        below = np.minimum(above + 1, len(self.depth_m) - 1)
        share = position - above
        along, doglegs = _station_directions(self)
        upper, lower, dogleg = along.take(above, 0), along.take(below, 0), doglegs[above] / np.pi
        # A circular arc turns the tangent evenly. sinc keeps that finite in straight hole.
        weights = [(part * np.sinc(part * dogleg))[..., None] for part in (1 - share, share)]
        north, east, down = np.moveaxis(weights[0] * upper + weights[1] * lower, -1, 0)
        across = np.hypot(north, east)
        azimuth_deg = np.degrees(np.arctan2(east, north))
        if (vertical := across <= 1e-12).any():
            # There the vector has no azimuth, but the stations still say where high side was taken.
            stated_deg = self.azimuth_deg[above] + share * turn_deg(self.azimuth_deg[below], self.azimuth_deg[above])
            azimuth_deg = np.where(vertical, stated_deg, azimuth_deg)
        azimuth_deg = wrap_deg(azimuth_deg)
        inside = self._beyond_ends_m(depth_m) <= PROJECTION_M
        return np.where(inside, np.degrees(np.arctan2(across, down)), np.nan), np.where(inside, azimuth_deg, np.nan)

    def tvd_m(self, depth_m: Floats) -> Floats:
        """True vertical depth below measured depth 0. NaN unless the path above is known, or it is tied in."""
        if self.is_straight or not len(self.tie_m):
            return self.from_collar_m(depth_m)[..., 2]
        tie_depth_m, tie_tvd_m = self.tie_m
        return tie_tvd_m + self.offsets_m(depth_m, tie_depth_m)[..., 2]

    def from_collar_m(self, depth_m: Floats) -> Floats:
        """How far [north, east, down] each depth lies from the collar. NaN where the path between is not known."""
        if self.is_straight:
            depth_m = np.where(depth_m <= STRAIGHT_REACH_M, depth_m, np.nan)
        return self.offsets_m(depth_m, 0.0)

    def offsets_m(self, depth_m: Floats, from_depth_m: float) -> Floats:
        """How far [north, east, down] each depth lies from another, by minimum curvature. NaN beyond the survey."""
        return self._from_first_station_m(depth_m) - self._from_first_station_m(np.array(from_depth_m))

    def tied_to(self, stated_tvd_m: Floats) -> "Survey":
        """Hung from the first station that has a TVD, if that is possible and the others bear it out; else as it is."""
        stated = np.isfinite(stated_tvd_m)
        depth_m, tvd_m = self.depth_m[stated], stated_tvd_m[stated]
        if not stated.any() or not 0 < tvd_m[0] <= depth_m[0] + _TVD_ROUNDING_M:
            return self
        tied = replace(self, tie_m=np.array([depth_m[0], tvd_m[0]]))
        allowed_m = _TVD_ROUNDING_M + _TVD_DRIFT * (depth_m - depth_m[0])
        return tied if (np.abs(tied.tvd_m(depth_m) - tvd_m) <= allowed_m).all() else self

    def _beyond_ends_m(self, depth_m: Floats) -> Floats:
        """How far each depth lies outside the survey; 0 or less within it."""
        if self.is_straight:
            return np.where(np.isfinite(depth_m), 0.0, np.nan)
        return np.maximum(self.depth_m[0] - depth_m, depth_m - self.depth_m[-1]) - _END_SLACK_M

    def _from_first_station_m(self, depth_m: Floats) -> Floats:
        """How far [north, east, down] each depth lies from the first station."""
        above = np.maximum(np.searchsorted(self.depth_m, depth_m, "right") - 1, 0)
        upper = _station_directions(self)[0][above]
        rest_m = _chords_m(depth_m - self.depth_m[above], upper, direction(*self.at(depth_m)))
        return _station_offsets_m(self)[above] + rest_m


@lru_cache(maxsize=4)
def _station_directions(survey: Survey) -> tuple[Floats, Floats]:
    """The hole's unit vector at each station, and the angle in radians that it turns from there to the next."""
    along = direction(survey.inclination_deg, survey.azimuth_deg)
    doglegs = np.arccos(np.clip((along[:-1] * along[1:]).sum(-1), -1, 1))
    return along, np.append(doglegs, 0.0)


@lru_cache(maxsize=2)
def _station_offsets_m(survey: Survey) -> Floats:
    """How far [north, east, down] each station lies from the first."""
    along, _ = _station_directions(survey)
    return np.vstack([np.zeros(3), _chords_m(np.diff(survey.depth_m), along[:-1], along[1:]).cumsum(0)])


def _chords_m(length_m: Floats, upper: Floats, lower: Floats) -> Floats:
    """The vectors from end to end of circular arcs, from the hole's direction at both ends."""
    half_dogleg = np.arccos(np.clip((upper * lower).sum(-1), -1, 1)) / 2
    scale_m = length_m * np.sinc(half_dogleg / np.pi) / np.cos(half_dogleg)
    return scale_m[..., None] * (upper + lower) / 2
