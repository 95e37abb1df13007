"""The wall as a tool sees it. Each row depends only on its own depth, however the rows are cut into chunks."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from dipline.geometry.arcs import covers
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.sinusoid import turn_deg
from dipline.image_log.log import Values
from dipline.picks import WallFeature
from dipline.simulation.beds import Beds
from dipline.simulation.borehole import TOP_M, Borehole
from dipline.simulation.damage import WallDamage
from dipline.simulation.features import Fracture
from dipline.simulation.noise import Drift, textures

_PROFILE_PER_ROW = 6
_FEATURE_MARGIN_M = 0.1
_ROUGHNESS_M = 0.0014
_FADE_DEG = 8
_LEVEL_RANGE = (0.0, 3.5)
_ECHO_MV_PER_LEVEL = 1000  # rock that is tight and resistive is also hard


class WallImager:
    """Makes the rows of an image from the rock. It works in levels: logarithms to base 10 of resistivity in ohm.m.

    `vugs` and `breakouts` must be sorted by depth.
    """

    def __init__(
        self,
        random: np.random.Generator,
        borehole: Borehole,
        beds: Beds,
        fractures: Sequence[Fracture],
        vugs: Floats,
        breakouts: Sequence[WallFeature],
    ) -> None:
        self._borehole = borehole
        self._tool = borehole.tool
        self._beds = beds
        self._fractures = sorted(fractures, key=lambda fracture: fracture.depth_m)
        self._vugs = vugs
        self._breakouts = breakouts
        self.damage: WallDamage | None = None
        self._bed_reach_m = float(borehole.reach_m(beds.normal).max())
        self._strengths = np.array(
            [(facies.streaks, facies.grain, facies.mottle) for facies in beds.facies], np.float32
        )
        self._fracture_m = np.array([fracture.depth_m for fracture in self._fractures])
        self._fracture_reach_m = max((float(borehole.reach_m(fracture.normal)) for fracture in fractures), default=0)
        self._vug_m = vugs[:, 0].copy()
        self._breakout_m = np.array([mark.top_m for mark in breakouts])
        self._breakout_reach_m = max((mark.bottom_m - mark.top_m for mark in breakouts), default=0)
        self._column_m = 2 * np.pi * float(borehole.radius_m(TOP_M)) / self._tool.columns
        self._streaks, self._grain, self._mottle = textures(random, self._tool, self._column_m)
        self._pads = self._pad_response(random)
        self._turning = Drift.of(random, 22)
        self._first_turn = random.uniform(0, 1)

    def rows(self, rows: Ints) -> Values:
        """[rows, columns] for consecutive row numbers, in the tool's unit. NaN between the pads."""
        level = np.clip(self._level(rows), *_LEVEL_RANGE)
        if self._tool.kind == "acoustic":
            return level * _ECHO_MV_PER_LEVEL
        return np.exp(level * np.float32(np.log(10)))

    def radii_m(self, rows: Ints) -> Values:
        """[rows, columns]: the distance from the probe to a wall that has `damage`."""
        assert self.damage is not None
        mottle, grain = (texture.take(rows, 0, mode="wrap") for texture in (self._mottle, self._grain))
        return self.damage.radius_m(TOP_M + rows * self._tool.step_m, mottle, grain)

    def _level(self, rows: Ints) -> Values:
        """[rows, columns]: the level of the beds and all that cuts them, as the pads read it."""
        depth_m = TOP_M + rows * self._tool.step_m
        mottle = self._mottle.take(rows, 0, mode="wrap")
        grain = self._grain.take(rows, 0, mode="wrap")
        level, strata_m = self._layers(depth_m, mottle, grain)
        self._add_vugs(level, depth_m, strata_m, mottle)
        for fracture in self._fractures[_near(self._fracture_m, depth_m, self._fracture_reach_m)]:
            self._add_fracture(level, depth_m, fracture, mottle, grain)
        for mark in self._breakouts[_near(self._breakout_m, depth_m, self._breakout_reach_m)]:
            self._add_breakout(level, depth_m, mark, mottle, grain)
        if self.damage is not None:
            self.damage.darken(level, depth_m, mottle, grain)
        turns = self._first_turn + 0.35 * self._turning(depth_m) + (depth_m - TOP_M) / 90
        level += self._pads.take((turns * self._tool.columns).astype(np.int64), 0, mode="wrap")
        return level

    def _contrast_share(self, depth_m: Floats) -> Floats:
        """The share of a feature's contrast that reaches the tool, in each cell."""
        return np.ones((len(depth_m), 1))

    def _roughness_m(self, depth_m: Floats, mottle: Values) -> Floats | Values:
        """How far each cell's rock lies off its plane."""
        return mottle * _ROUGHNESS_M

    def _bedding(self, profile: Values, places: Ints, place: Ints, fine_m: float, depth_m: Floats) -> Values:
        """Each cell's level, given its `place` in a profile that is sampled at `places` times `fine_m`."""
        return profile.take(place)

    def _pad_response(self, random: np.random.Generator) -> Values:
        """[turn, column]: each button's error of level, and NaN between the pads, for every way the tool can face."""
        azimuth_deg = self._borehole.column_deg
        response = np.full(self._tool.columns, np.nan)
        for arc in self._tool.pads_deg:
            response[covers((arc,), azimuth_deg)] = random.normal(0, 0.015)
        response += random.normal(0, 0.011, len(response))
        if self._tool.kind == "acoustic":
            response += 0.07 * np.cos(np.radians(azimuth_deg))  # the probe is off centre
        return np.stack([np.roll(response, turn) for turn in range(len(response))]).astype(np.float32)

    def _layers(self, depth_m: Floats, mottle: Values, grain: Values) -> tuple[Values, Floats]:
        """Two [rows, columns]: the beds' level, and the depth at which each cell's layer crosses the hole's axis."""
        beds = self._beds
        near = _near(beds.depth_m, depth_m, self._bed_reach_m)
        near = slice(near.start - 1, near.stop + 1)
        traces_m = self._borehole.traces_m(beds.depth_m[near], beds.normal[near])
        strata_m = np.stack([np.interp(depth_m, trace_m, beds.depth_m[near]) for trace_m in traces_m.T]).T.copy()
        strata_m += self._roughness_m(depth_m, mottle)
        fine_m = self._tool.step_m / _PROFILE_PER_ROW
        # The rock is sampled once along the axis, in fine steps. Each cell then looks up its own place in that profile.
        place = (strata_m * (1 / fine_m)).astype(np.int64)
        margin = int(_FEATURE_MARGIN_M / fine_m)
        places = np.arange(place.min() - margin, place.max() + margin)
        profile, bed = self._profile((places + 0.5) * fine_m, fine_m)
        place -= places[0]
        streak_rows = places // _PROFILE_PER_ROW % len(self._streaks) * self._tool.columns
        streaks = self._streaks.take(streak_rows.take(place) + np.arange(self._tool.columns))
        level = self._bedding(profile, places, place, fine_m, depth_m)
        for strength, texture in zip(self._strengths[bed].T, (streaks, grain, mottle), strict=True):
            level += strength.take(place) * texture
        return level, strata_m

    def _profile(self, depth_m: Floats, step_m: float) -> tuple[Values, Ints]:
        """The level along the hole's axis as the tool blurs it, and the bed at each depth."""
        beds = self._beds
        bed = np.searchsorted(beds.depth_m, depth_m) - 1
        below_top_m, above_base_m = depth_m - beds.depth_m[bed], beds.depth_m[bed + 1] - depth_m
        share = below_top_m / (below_top_m + above_base_m)
        level = beds.top_level[bed] + share * (beds.base_level[bed] - beds.top_level[bed])
        blur_m = self._tool.blur_m * (2 if self._borehole.inclination_deg else 1)  # beds at a slant are drawn out
        for seam, away_m in ((beds.seam[bed], below_top_m), (beds.seam[bed + 1], above_base_m)):
            level -= seam * np.exp(-0.5 * (away_m / (1.2 * blur_m)) ** 2)
        return gaussian_filter1d(level, blur_m / step_m, truncate=3).astype(np.float32), bed

    def _add_fracture(self, level: Values, depth_m: Floats, fracture: Fracture, mottle: Values, grain: Values) -> None:
        azimuth_deg = self._borehole.column_deg
        trace_m = self._borehole.traces_m(np.array([fracture.depth_m]), fracture.normal[None])[0]
        rows = _between(depth_m, trace_m.min(), trace_m.max())
        # Two rows of noise vary the width and the fill round the hole.
        swell, fill = self._mottle.take(fracture.texture_row + np.array([0, 100]), 0, mode="wrap")
        # The tool blurs along the wall, so a trace is as wide on its steep limbs as at its crest.
        slant = np.hypot(1, (np.roll(trace_m, -1) - np.roll(trace_m, 1)) / (2 * self._column_m))
        away_m = (depth_m[rows, None] - trace_m) / slant + self._roughness_m(depth_m[rows], 0.7 * mottle[rows])
        width_m = fracture.width_m * np.exp(0.25 * swell + 0.12 * grain[rows].clip(-2, 2))
        strength = fracture.contrast * (1 + 0.2 * fill.clip(-2, 2))
        for start_deg, end_deg in fracture.arcs:
            half_deg = (end_deg - start_deg) % 360 / 2
            inside_deg = half_deg - np.abs(turn_deg(azimuth_deg, start_deg + half_deg))
            strength = strength * np.clip(0.5 + inside_deg / (2 * _FADE_DEG), 0, 1)
        strength = strength * self._contrast_share(depth_m[rows])
        core = _bump(away_m / (2.2 * width_m))
        halo = _bump(away_m / (6 * width_m))
        level[rows] += strength * (0.8 * core + 0.2 * halo)

    def _add_vugs(self, level: Values, depth_m: Floats, strata_m: Floats, mottle: Values) -> None:
        for stratum_m, azimuth_deg, radius_m in self._vugs[_near(self._vug_m, depth_m, self._bed_reach_m)]:
            centre = azimuth_deg / 360 * self._tool.columns
            half = int(2.6 * radius_m / self._column_m) + 1
            columns = np.arange(int(centre) - half, int(centre) + half + 1)
            round_m = (columns + 0.5 - centre) * self._column_m
            columns %= self._tool.columns
            (rows,) = np.nonzero(np.abs(strata_m[:, columns[half]] - stratum_m) < 2.6 * radius_m)
            patch = np.ix_(rows, columns)
            away = np.hypot(strata_m[patch] - stratum_m, round_m / 1.25) / radius_m + 0.3 * mottle[patch]
            level[patch] -= 0.85 * np.clip(1.7 - 1.1 * away, 0, 1)

    def _add_breakout(self, level: Values, depth_m: Floats, mark: WallFeature, mottle: Values, grain: Values) -> None:
        rows = _between(depth_m, mark.top_m, mark.bottom_m)
        along = (2 * depth_m[rows, None] - mark.top_m - mark.bottom_m) / (mark.bottom_m - mark.top_m)
        across = 2 * turn_deg(self._borehole.column_deg, mark.azimuth_deg) / mark.width_deg
        from_centre = np.sqrt(along**6 + across**2)  # 1 on the outline
        spalled = np.clip(0.5 + 2 * (1 - from_centre + 0.14 * mottle[rows]), 0, 0.85)
        # The pad hangs in mud there, and sees little of the rock.
        level[rows] += spalled * (0.85 + 0.06 * grain[rows] - level[rows])


def _bump(away: Floats) -> Floats:
    """A bell that is 1 at 0, and exactly 0 beyond 1."""
    inside = np.maximum(1 - away * away, 0)
    return inside * inside * inside


def _near(feature_m: Floats, depth_m: Floats, reach_m: float) -> slice:
    """The slice of the sorted `feature_m` that may show in the rows at `depth_m`."""
    return _between(feature_m, depth_m[0] - reach_m, depth_m[-1] + reach_m)


def _between(depth_m: Floats, top_m: float, bottom_m: float) -> slice:
    """The slice of the sorted `depth_m` from top to bottom, with a margin for the features' own width."""
    return slice(*np.searchsorted(depth_m, [top_m - _FEATURE_MARGIN_M, bottom_m + _FEATURE_MARGIN_M]))
