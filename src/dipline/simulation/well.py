"""A whole synthetic well: its geometry, its true picks, and its rows on demand."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dipline.arguments import checked, refuse_value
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
from dipline.simulation.damage import WallDamage
from dipline.simulation.noise import Drift
from dipline.simulation.rough import RoughWallImager
from dipline.simulation.tools import INCH_M, TOOLS
from dipline.simulation.wall import WallImager

SHORTEST_M = 0.1
LONGEST_M = 20_000.0
_BREAKOUT_SPACING_M = {"clear": 14, "hard": 14, "massive": 2}
ROCKS = tuple(_BREAKOUT_SPACING_M)
DAMAGES = ("plain", "varied", "decoys")
_HORIZONTAL_DEG = 88.0
_GAMMA_SPREAD_M = np.linspace(-0.2, 0.2, 9)


@dataclass(frozen=True, eq=False)
class Chunk:
    """Consecutive rows of the image, with the curves of `Well.CURVES` at the same depths."""

    depth_m: Floats
    values: Values
    curves: Mapping[str, Floats]


class Well:
    """A synthetic well with known picks.

    The same arguments give the same well, and a longer one starts with the same rock.
    `picks` holds every bed boundary and fracture in the image, by depth. `marks` holds the wall features.
    `rock` is clear; hard, which is the same planes logged in poor conditions; or massive, which has no planes.
    `damage` is plain, a few simple breakouts; decoys, which are keyseats, scratches and an off-centre probe; or
    varied, which adds ragged breakouts and induced fractures to the decoys.
    `tool` is fmi, cmi, televiewer or lwd. Depths are in metres from 1500 m down, and angles in degrees.

    >>> well = Well(length_m=2, seed=1, tool="lwd")
    >>> well.to_log().geometry.top_m, well.picks.has("true")
    (1500.0, True)
    """

    IMAGE = "IMG"
    CURVES: Mapping[str, tuple[str, str]] = {
        "GR": ("gAPI", "Gamma ray"),
        "CALI": ("in", "Caliper"),
        "DEVI": ("deg", "Hole deviation"),
        "HAZI": ("deg", "Hole azimuth"),
    }

    @checked()
    def __init__(
        self,
        length_m: float,
        seed: int,
        tool: str = "fmi",
        horizontal: bool = False,
        rock: str = "clear",
        damage: str = "plain",
    ) -> None:
        if not SHORTEST_M <= length_m <= LONGEST_M:
            refuse_value("length_m", length_m, f"from {SHORTEST_M:g} m to {LONGEST_M:g} m long")
        if seed < 0:
            refuse_value("seed", seed, "0 or more")
        if tool not in TOOLS:
            refuse_value("tool", tool, f"one of {', '.join(TOOLS)}")
        if rock not in ROCKS:
            refuse_value("rock", rock, f"one of {', '.join(ROCKS)}")
        if damage not in DAMAGES:
            refuse_value("damage", damage, f"one of {', '.join(DAMAGES)}")
        self._rock = rock
        self.tool = TOOLS[tool]
        self.name = f"Synthetic {tool} {seed}"
        # Each part has a generator of its own, so that a well's length changes none of the others' draws.
        setting, hole, layers, dark, bright, pores, stress, self._wall_random = np.random.default_rng(seed).spawn(8)
        dip_deg = setting.uniform(20, 28)
        azimuth_deg = setting.uniform(0, 360)
        self._gamma_noise = Drift.of(setting, 0.35)
        inclination_deg = _HORIZONTAL_DEG if horizontal else 0.0
        # A horizontal hole heads up the dip, so that it keeps cutting down through the beds.
        hole_azimuth_deg = float(round(azimuth_deg + 180) % 360) if horizontal else 0.0
        rows = round(length_m / self.tool.step_m)
        self._borehole = Borehole.drill(hole, self.tool, rows, inclination_deg, hole_azimuth_deg)
        self._beds = Beds.generate(layers, self._borehole, dip_deg, azimuth_deg)
        self._fractures = [
            *self._fracture_set(dark, features.DARK_SET, azimuth_deg),
            *self._fracture_set(bright, features.BRIGHT_SET, azimuth_deg),
        ]
        self._vugs = features.vugs(pores, self._borehole, self._beds)
        self._damage = None if damage == "plain" else WallDamage(stress, self._borehole, damage == "varied")
        if self._damage is None:
            self.marks = tuple(features.breakouts(stress, self._borehole, _BREAKOUT_SPACING_M[rock]))
        else:
            self.marks = self._damage.features
        self.geometry = self._borehole.geometry
        self.picks = self._true_picks()
        if rock == "massive":
            self._beds = self._beds.without_layering()
            self.picks = self.picks[:0]

    def __repr__(self) -> str:
        depths = f"{self.geometry.top_m:.2f} to {self.geometry.bottom_m:.2f} m"
        return f"{self.name}, {depths}, planes: {len(self.picks):,}, breakout marks: {len(self.marks):,}"

    def chunks(self, rows: int = 1024) -> Iterator[Chunk]:
        """The well from the top down, in pieces of at most `rows`."""
        for start in range(0, self.geometry.rows, rows):
            row_numbers = np.arange(start, min(start + rows, self.geometry.rows))
            depth_m = TOP_M + row_numbers * self.tool.step_m
            curves = {
                "GR": self._gamma_api(depth_m),
                "CALI": self._borehole.caliper_m(depth_m) / INCH_M,
                "DEVI": np.full(len(row_numbers), self._borehole.inclination_deg),
                "HAZI": np.full(len(row_numbers), self._borehole.azimuth_deg),
            }
            yield Chunk(depth_m, self._wall.rows(row_numbers), curves)

    def to_log(self) -> ImageLog:
        """The whole well in memory, which takes up to 0.7 MB a metre."""
        chunks = list(self.chunks())
        depth_m = np.concatenate([chunk.depth_m for chunk in chunks])
        values = np.concatenate([chunk.values for chunk in chunks])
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

    def to_radius_log(self) -> ImageLog:
        """The distance from the probe to the wall in millimetres, as a televiewer's travel time gives it."""
        if self._damage is None:
            refuse_value("damage", "plain", "varied or decoys for an image of the radius")
        radius_mm = 1000 * self._wall.radii_m(np.arange(self.geometry.rows))
        return ImageLog(
            "RADIUS", radius_mm, self.geometry, "acoustic", "dark", unit="mm", well=self.name, synthetic=True
        )

    def _fracture_set(
        self, random: np.random.Generator, fracture_set: features.SimulatedFractureSet, azimuth_deg: float
    ) -> list[features.Fracture]:
        if self._rock == "massive":
            return []
        fractures = features.fractures(random, self._borehole, fracture_set, azimuth_deg)
        if self._rock == "clear":
            return fractures
        (weathering,) = random.spawn(1)
        return [features.weathered(weathering, fracture) for fracture in fractures]

    @cached_property
    def _wall(self) -> WallImager:
        plain_breakouts = self.marks if self._damage is None else ()
        parts = self._wall_random, self._borehole, self._beds, self._fractures, self._vugs, plain_breakouts
        wall = (
            WallImager(*parts)
            if self._rock == "clear"
            else RoughWallImager(*parts, with_losses=self._rock == "massive")
        )
        wall.damage = self._damage
        return wall

    @cached_property
    def _gamma_totals(self) -> Floats:
        """Gamma ray summed along the hole down to each bed's top. The darker beds of a facies hold more clay."""
        beds = self._beds
        usual_api, usual_level = np.array([(facies.gamma_api, facies.level) for facies in beds.facies]).T
        gamma_api = usual_api * (1 + usual_level - (beds.top_level + beds.base_level) / 2)
        return np.append(0, np.cumsum(gamma_api[:-1] * np.diff(beds.depth_m)))

    def _gamma_api(self, depth_m: Floats) -> Floats:
        """The gamma ray at each depth, averaged over some 30 cm of rock as a detector does."""
        totals = np.interp(depth_m[:, None] + _GAMMA_SPREAD_M, self._beds.depth_m, self._gamma_totals)
        mean_api = (totals[:, 5:] - totals[:, :4]).mean(1) / (_GAMMA_SPREAD_M[5] - _GAMMA_SPREAD_M[0])
        return mean_api + 4 * self._gamma_noise(depth_m)

    def _true_picks(self) -> Picks:
        """Every bed boundary and fracture within the log, numbered by depth."""
        bed_depths_m = self._beds.depth_m[1:-1]
        bed_count = len(bed_depths_m)
        fractures = self._fractures
        normals = np.vstack([self._beds.normal[1:-1], *(fracture.normal for fracture in fractures)])
        dip_deg, azimuth_deg = plane_angles(normals)
        fracture_classes = [DARK_FRACTURE if fracture.contrast < 0 else BRIGHT_FRACTURE for fracture in fractures]
        picks = Picks.of(
            [*bed_depths_m, *(fracture.depth_m for fracture in fractures)],
            true_dip_deg=dip_deg,
            true_azimuth_deg=azimuth_deg,
            class_name=[BEDDING] * bed_count + fracture_classes,
            arcs=[()] * bed_count + [fracture.arcs for fracture in fractures],
        )
        return as_reference(picks.by_depth().changed(id=np.arange(len(picks))), self.geometry)
