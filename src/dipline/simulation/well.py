"""A whole synthetic well: its geometry, its true picks, and its rows on demand."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.geometry.planes import plane_angles
from dipline.image_log.log import Curve, ImageLog, Values
from dipline.image_log.pyramid import build_pyramid
from dipline.picks import Picks
from dipline.picks.classes import BEDDING, BRIGHT_FRACTURE, DARK_FRACTURE
from dipline.picks.placing import as_reference
from dipline.simulation import features
from dipline.simulation.beds import Beds
from dipline.simulation.borehole import TOP_M, Borehole
from dipline.simulation.noise import Drift
from dipline.simulation.rough import RoughWallImager
from dipline.simulation.tools import INCH_M, TOOLS
from dipline.simulation.wall import WallImager

SHORTEST_M = 0.1
LONGEST_M = 20_000.0
_BREAKOUT_SPACING_M = {"clear": 14, "hard": 14, "massive": 2}
ROCKS = tuple(_BREAKOUT_SPACING_M)
_HORIZONTAL_DEG = 88.0
_GAMMA_SPREAD_M = np.linspace(-0.2, 0.2, 9)


@dataclass(frozen=True, eq=False)
class Chunk:
    """Consecutive rows of the image, with the curves of `Well.CURVES` at the same depths."""

    depth_m: Floats
    values: Values
    curves: Mapping[str, Floats]


class Well:
    """The same arguments give the same well, and a longer one starts with the same rock.

    `picks` holds every bed boundary and fracture in the image, by depth. `marks` holds the breakouts.
    `rock` is clear; hard, which is the same planes logged in poor conditions; or massive, which has no planes.
    """

    IMAGE = "IMG"
    CURVES: Mapping[str, tuple[str, str]] = {
        "GR": ("gAPI", "Gamma ray"),
        "CALI": ("in", "Caliper"),
        "DEVI": ("deg", "Hole deviation"),
        "HAZI": ("deg", "Hole azimuth"),
    }

    def __init__(
        self, length_m: float, seed: int, tool: str = "fmi", horizontal: bool = False, rock: str = "clear"
    ) -> None:
        if not SHORTEST_M <= length_m <= LONGEST_M:
            raise DiplineError(f"A synthetic well is {SHORTEST_M:g} m to {LONGEST_M:g} m long, not {length_m:g} m.")
        if seed < 0:
            raise DiplineError(f"The seed must be 0 or more, not {seed}.")
        if tool not in TOOLS:
            raise DiplineError(f"There is no tool '{tool}'. Choose from {', '.join(TOOLS)}.")
        if rock not in ROCKS:
            raise DiplineError(f"There is no rock '{rock}'. Choose from {', '.join(ROCKS)}.")
        self._rock = rock
        self.tool, self.name = TOOLS[tool], f"Synthetic {tool} {seed}"
        setting, hole, layers, dark, bright, pores, stress, self._wall_random = np.random.default_rng(seed).spawn(8)
        dip_deg, azimuth_deg = setting.uniform(20, 28), setting.uniform(0, 360)
        # A horizontal hole heads up the dip, so that it keeps cutting down through the beds.
        heading = (_HORIZONTAL_DEG, float(round(azimuth_deg + 180) % 360)) if horizontal else (0.0, 0.0)
        self._gamma_noise = Drift.of(setting, 0.35)
        self._borehole = Borehole.drill(hole, self.tool, round(length_m / self.tool.step_m), *heading)
        self._beds = Beds.lay(layers, self._borehole, dip_deg, azimuth_deg)
        self._fractures = [
            *self._fracture_set(dark, features.DARK_SET, azimuth_deg),
            *self._fracture_set(bright, features.BRIGHT_SET, azimuth_deg),
        ]
        self._vugs = features.vugs(pores, self._borehole, self._beds)
        self.marks = tuple(features.breakouts(stress, self._borehole, _BREAKOUT_SPACING_M[rock]))
        self.geometry = self._borehole.geometry
        self.picks = self._true_picks()
        if rock == "massive":
            self._beds, self.picks = self._beds.welded(), self.picks[:0]

    def chunks(self, rows: int = 1024) -> Iterator[Chunk]:
        """The well from the top down, in pieces of at most `rows`."""
        for start in range(0, self.geometry.rows, rows):
            these = np.arange(start, min(start + rows, self.geometry.rows))
            depth_m = TOP_M + these * self.tool.step_m
            curves = {
                "GR": self._gamma_api(depth_m),
                "CALI": self._borehole.caliper_m(depth_m) / INCH_M,
                "DEVI": np.full(len(these), self._borehole.inclination_deg),
                "HAZI": np.full(len(these), self._borehole.azimuth_deg),
            }
            yield Chunk(depth_m, self._wall.rows(these), curves)

    def to_log(self) -> ImageLog:
        """The whole well in memory, which takes up to 0.7 MB a metre."""
        chunks = list(self.chunks())
        depth_m, values = np.concatenate([c.depth_m for c in chunks]), np.concatenate([c.values for c in chunks])
        curves = tuple(
            Curve(name, unit, depth_m, np.concatenate([chunk.curves[name] for chunk in chunks]))
            for name, (unit, _) in self.CURVES.items()
        )
        return ImageLog(
            self.IMAGE,
            values,
            self.geometry,
            kind=self.tool.kind,
            unit=self.tool.unit,
            well=self.name,
            synthetic=True,
            pyramid=build_pyramid(values),
            curves=curves,
        )

    def _fracture_set(
        self, random: np.random.Generator, family: features.SimulatedFractureSet, azimuth_deg: float
    ) -> list[features.Fracture]:
        found = [] if self._rock == "massive" else features.fractures(random, self._borehole, family, azimuth_deg)
        (wear,) = random.spawn(1)
        return [features.weathered(wear, each) for each in found] if self._rock == "hard" else found

    @cached_property
    def _wall(self) -> WallImager:
        rock = self._wall_random, self._borehole, self._beds, self._fractures, self._vugs, self.marks
        return (
            WallImager(*rock) if self._rock == "clear" else RoughWallImager(*rock, with_losses=self._rock == "massive")
        )

    @cached_property
    def _gamma_totals(self) -> Floats:
        """Gamma ray summed along the hole down to each bed's top. The darker beds of a facies hold more clay."""
        beds = self._beds
        usual_api, usual_level = np.array([(facies.gamma_api, facies.level) for facies in beds.facies]).T
        gamma_api = usual_api * (1 + usual_level - (beds.top_level + beds.base_level) / 2)
        return np.append(0, np.cumsum(gamma_api[:-1] * np.diff(beds.depth_m)))

    def _gamma_api(self, depth_m: Floats) -> Floats:
        """The detector averages over some 30 cm of rock."""
        totals = np.interp(depth_m[:, None] + _GAMMA_SPREAD_M, self._beds.depth_m, self._gamma_totals)
        mean_api = (totals[:, 5:] - totals[:, :4]).mean(1) / (_GAMMA_SPREAD_M[5] - _GAMMA_SPREAD_M[0])
        return mean_api + 4 * self._gamma_noise(depth_m)

    def _true_picks(self) -> Picks:
        depths_m, normals, fractures = self._beds.depth_m[1:-1], self._beds.normal[1:-1], self._fractures
        dip_deg, azimuth_deg = plane_angles(np.vstack([normals, *(fracture.normal for fracture in fractures)]))
        picks = Picks.of(
            [*depths_m, *(fracture.depth_m for fracture in fractures)],
            true_dip_deg=dip_deg,
            true_azimuth_deg=azimuth_deg,
            class_name=[BEDDING] * len(depths_m)
            + [DARK_FRACTURE if fracture.contrast < 0 else BRIGHT_FRACTURE for fracture in fractures],
            arcs=[()] * len(depths_m) + [fracture.arcs for fracture in fractures],
        )
        return as_reference(picks.by_depth().changed(id=np.arange(len(picks))), self.geometry)
