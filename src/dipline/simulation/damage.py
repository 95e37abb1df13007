"""Varied drilling damage, and what looks like it: keyseats, scratches and the shading of an off-centre probe."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import turn_deg
from dipline.image_log.log import Values
from dipline.picks import WallFeature
from dipline.picks.wall_features import tilt_of_twist_deg
from dipline.simulation.borehole import TOP_M, Borehole
from dipline.simulation.noise import Drift

_MUD_LEVEL = 0.7
_CRACK_LEVEL = 0.7
_DAMAGE_SPACING_M = 1.5
_DECOY_SPACING_M = 2.5
_TIP_M = 0.01


@dataclass(frozen=True, eq=False)
class _Scar:
    """A strip of damaged wall. `strength` is from 0 to 1, and `ragged` how far its edges stray, as a share."""

    outline: WallFeature
    strength: float
    ragged: float
    edges: tuple[Drift, Drift]


class WallDamage:
    """The damage of one hole. `features` are its true breakouts and induced fractures, by depth.

    Without `with_features` it has only the marks that must not be taken for those.
    """

    def __init__(self, random: np.random.Generator, borehole: Borehole, with_features: bool) -> None:
        self._borehole = borehole
        self._diameter_m = borehole.geometry.hole.imaged_diameter_m
        setting, breakouts, induced, decoys = random.spawn(4)
        self._least_stress_deg = 90.0 if borehole.inclination_deg else setting.uniform(0, 180)
        self._off_centre = Drift.of(setting, 8)
        self._probe_side = Drift.of(setting, 20)
        true_scars = [*self._breakouts(breakouts), *self._induced_fractures(induced)] if with_features else []
        self.features = tuple(sorted((scar.outline for scar in true_scars), key=lambda feature: feature.top_m))
        self._scars = [*true_scars, *self._decoys(decoys)]
        self._spans_m = np.array([(scar.outline.top_m, scar.outline.bottom_m) for scar in self._scars]).reshape(-1, 2)

    def darken(self, level: Values, depth_m: Floats, mottle: Values, grain: Values) -> None:
        """Put the damage into some rows of levels, in place."""
        for scar, rows in self._scars_in(depth_m):
            from_centre = self._from_centre(scar, depth_m[rows])
            if scar.outline.kind == "breakout":
                spalled = scar.strength * np.clip(0.5 + 3 * (1 - from_centre + 0.12 * mottle[rows]), 0, 1)
                level[rows] += spalled * (_MUD_LEVEL + 0.06 * grain[rows] - level[rows])
            else:
                opening = scar.strength * (1 + scar.ragged * mottle[rows].clip(-2, 2))
                level[rows] -= _CRACK_LEVEL * opening * np.exp(-(from_centre**2))
        if self._borehole.tool.kind == "acoustic":
            # The beam of an off-centre probe meets the wall at a slant on two opposite sides, and less comes back.
            offset, from_probe = self._probe(depth_m)
            level *= np.exp(-0.5 * (offset * np.sin(from_probe)) ** 2)

    def radius_m(self, depth_m: Floats, mottle: Values, grain: Values) -> Values:
        """[rows, columns]: the distance from the probe to the wall."""
        gauge_m = self._borehole.radius_m(depth_m)[:, None]
        offset, from_probe = self._probe(depth_m)
        shares = 1 + 0.003 * mottle + 0.002 * grain
        for scar, rows in self._scars_in(depth_m):
            from_centre = self._from_centre(scar, depth_m[rows])
            if scar.outline.kind == "breakout":
                depth_share = 0.2 * scar.strength**3 * (1 + 0.15 * mottle[rows])
                shares[rows] += depth_share * np.clip(1 - from_centre**3, 0, 1)
            else:
                shares[rows] += 0.03 * scar.strength * np.exp(-(from_centre**2))
        aside = 0.2 * offset
        shares = np.sqrt(shares**2 - (aside * np.sin(from_probe)) ** 2) - aside * np.cos(from_probe)
        return (gauge_m * shares).astype(np.float32)

    def _probe(self, depth_m: Floats) -> tuple[Floats, Floats]:
        """How far the probe is off centre, from 0 to 1, and each cell's angle from that side in radians."""
        down_m = depth_m[:, None]
        offset = np.clip(0.3 + 1.5 * self._off_centre(down_m), 0, 1)
        return offset, np.radians(self._borehole.column_deg) - 4 * self._probe_side(down_m)

    def _scars_in(self, depth_m: Floats) -> Iterator[tuple[_Scar, slice]]:
        """Each scar that shows at these depths, with its rows."""
        reached_m = self._spans_m + np.array([-3 * _TIP_M, 3 * _TIP_M])
        for number, (start, stop) in enumerate(np.searchsorted(depth_m, reached_m).tolist()):
            if start < stop:
                yield self._scars[number], slice(start, stop)

    def _from_centre(self, scar: _Scar, depth_m: Floats) -> Floats:
        """[rows, columns]: each cell's distance from a scar's centre line, which is 1 on its outline."""
        outline, down_m = scar.outline, depth_m[:, None]
        above_m = outline.middle_m - down_m
        centre_deg = outline.azimuth_deg + outline.twist_deg(self._diameter_m) * above_m / outline.length_m
        left, right = (scar.ragged * edge(down_m) for edge in scar.edges)
        if outline.kind == "breakout":
            half_deg = outline.width_deg / 2 * (1 + left + right)
            centre_deg = centre_deg + outline.width_deg / 2 * (right - left)
            tip_m = min(outline.length_m / 2, self._diameter_m / 3)
        else:
            tool = self._borehole.tool
            half_deg = np.full_like(down_m, max(np.degrees(2.5 * tool.blur_m / self._diameter_m), 300 / tool.columns))
            centre_deg = centre_deg + 12 * left
            tip_m = _TIP_M
        along = np.maximum(np.abs(above_m) - outline.length_m / 2 + tip_m, 0) / tip_m
        return np.hypot(along**2, turn_deg(self._borehole.column_deg, centre_deg) / half_deg)

    def _zones(
        self, random: np.random.Generator, spacing_m: float, shortest_m: float, longest_m: float
    ) -> Iterator[tuple[float, float]]:
        """The top and bottom of zones that follow each other down the hole."""
        bottom_m = TOP_M
        while True:
            top_m = bottom_m + self._diameter_m + random.exponential(spacing_m)
            bottom_m = top_m + shortest_m * (longest_m / shortest_m) ** random.random()
            if bottom_m > self._borehole.bottom_m:
                return
            yield top_m, bottom_m

    def _scar(self, random: np.random.Generator, outline: WallFeature, strength: float, ragged: float) -> _Scar:
        edges = Drift.of(random, self._diameter_m), Drift.of(random, self._diameter_m)
        return _Scar(replace(outline, azimuth_deg=outline.azimuth_deg % 360), strength, ragged, edges)

    def _breakouts(self, random: np.random.Generator) -> Iterator[_Scar]:
        """Pairs from one diameter to 3 m long, whose two sides differ in length, width and strength."""
        for top_m, bottom_m in self._zones(random, _DAMAGE_SPACING_M, self._diameter_m, 3.0):
            azimuth_deg, twist_deg = random.normal(self._least_stress_deg, 8), random.normal(0, 10)
            width_deg, strength = random.uniform(18, 70), random.uniform(0.6, 0.95)
            tilt_deg = tilt_of_twist_deg(twist_deg, max(bottom_m - top_m, 3 * self._diameter_m), self._diameter_m)
            for side_deg in (0, 180):
                short_m = random.uniform(0, min(0.2 * (bottom_m - top_m), self._diameter_m), 2)
                ends_m = float(top_m + short_m[0]), float(bottom_m - short_m[1])
                own_deg, own_width_deg = (
                    azimuth_deg + side_deg + random.normal(0, 4),
                    width_deg * random.uniform(0.8, 1.2),
                )
                outline = WallFeature("breakout", *ends_m, own_deg, own_width_deg, tilt_deg=tilt_deg)
                yield self._scar(random, outline, strength * random.uniform(0.9, 1.05), random.uniform(0.1, 0.4))

    def _induced_fractures(self, random: np.random.Generator) -> Iterator[_Scar]:
        """Pairs of lines along the hole, and stacks of short cracks that lean opposite ways on the two sides."""
        for top_m, bottom_m in self._zones(random, 2 * _DAMAGE_SPACING_M, 3 * self._diameter_m, 3.0):
            azimuth_deg, strength = random.normal(self._least_stress_deg + 90, 6), random.uniform(0.6, 1)
            in_echelon = random.random() < 0.3
            tilt_deg = random.choice([-1, 1]) * random.uniform(15, 30)
            if not in_echelon:
                tilt_deg = tilt_of_twist_deg(random.normal(0, 6), bottom_m - top_m, self._diameter_m)
            count = round((bottom_m - top_m) / self._diameter_m / random.uniform(0.5, 0.8)) if in_echelon else 1
            edges_m = np.linspace(top_m, bottom_m, count + 1).tolist()
            for side in (0, 1):
                own_deg = azimuth_deg + 180 * side + random.normal(0, 3)
                own_tilt_deg = float(-tilt_deg if in_echelon and side else tilt_deg)
                for ends_m in pairwise(edges_m):
                    crack = WallFeature("induced fracture", *ends_m, own_deg, tilt_deg=own_tilt_deg)
                    crack = replace(crack, width_deg=abs(crack.twist_deg(self._diameter_m)))
                    yield self._scar(random, crack, strength, 0.1 if in_echelon else 0.25)

    def _decoys(self, random: np.random.Generator) -> Iterator[_Scar]:
        """Keyseats on one side, and the scratches of one, three or four arms."""
        for ends_m in self._zones(random, _DECOY_SPACING_M, 1.0, 5.0):
            azimuth_deg = 180.0 if self._borehole.inclination_deg else random.uniform(0, 360)
            arms = int(random.choice([0, 0, 1, 3, 4]))
            if not arms:
                keyseat = WallFeature("breakout", *ends_m, azimuth_deg, random.uniform(25, 60))
                yield self._scar(random, keyseat, random.uniform(0.6, 0.95), 0.1)
            tilt_deg = tilt_of_twist_deg(random.normal(0, 20), ends_m[1] - ends_m[0], self._diameter_m)
            strength = random.uniform(0.3, 0.8)
            for arm in range(arms):
                scratch = WallFeature("induced fracture", *ends_m, azimuth_deg + 360 * arm / arms, tilt_deg=tilt_deg)
                yield self._scar(random, scratch, strength * random.uniform(0.8, 1.2), 0.0)
