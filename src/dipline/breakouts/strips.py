"""Strips of damaged wall, row by row, and the wall features that describe them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.sinusoid import turn_deg
from dipline.picks import Status, WallFeature
from dipline.picks.wall_features import WallFeatureKind, tilt_of_twist_deg

_JOINING_DEG = 15.0
# A strip that strays further than this from a straight line, as a root mean square, is described in two halves.
_STRAIGHT_DEG = 6.0
_SHORTEST_HALF_DIAMETERS = 5.0


@dataclass(frozen=True, eq=False)
class FeatureStrip:
    """One side of a pair. Its arrays have a value for each cell of `cell_rows` rows of the log, from `first_cell`.

    `column_deg` is the column angle of its centre line, which runs on past the seam.
    """

    kind: WallFeatureKind
    first_cell: int
    cell_rows: int
    column_deg: Floats
    width_deg: Floats
    confidence: float

    @property
    def stop_cell(self) -> int:
        return self.first_cell + len(self.column_deg)

    def covers(self, column_deg: Floats, margin_deg: float) -> Bools:
        """[cells, columns]: which of these column angles lie in the strip, or within a margin of it."""
        away_deg = np.abs(column_deg - self.column_deg[:, None] % 360)
        return np.minimum(away_deg, 360 - away_deg) <= self.width_deg[:, None] / 2 + margin_deg

    def between(self, first_cell: int, stop_cell: int) -> "FeatureStrip":
        """The part in these cells, which may be empty."""
        part = slice(max(first_cell - self.first_cell, 0), max(stop_cell - self.first_cell, 0))
        first_cell = max(first_cell, self.first_cell)
        return replace(self, first_cell=first_cell, column_deg=self.column_deg[part], width_deg=self.width_deg[part])


def joined(strips: Iterable[FeatureStrip], block_rows: int) -> list[FeatureStrip]:
    """The strips, with those that were cut at the end of a block made whole again."""
    whole: list[FeatureStrip] = []
    cut_off: dict[tuple[WallFeatureKind, int], list[int]] = {}
    for strip in sorted(strips, key=lambda strip: strip.first_cell * strip.cell_rows):
        above = cut_off.get((strip.kind, strip.first_cell), [])
        turns_deg = [abs(turn_deg(strip.column_deg[0], whole[place].column_deg[-1])) for place in above]
        if min(turns_deg, default=np.inf) <= _JOINING_DEG:
            place = above.pop(int(np.argmin(turns_deg)))
            whole[place] = _followed_by(whole[place], strip)
        else:
            place = len(whole)
            whole.append(strip)
        if strip.stop_cell * strip.cell_rows % block_rows == 0:
            cut_off.setdefault((strip.kind, strip.stop_cell), []).append(place)
    return whole


def _followed_by(upper: FeatureStrip, lower: FeatureStrip) -> FeatureStrip:
    turns_deg = 360 * round((upper.column_deg[-1] - lower.column_deg[0]) / 360)
    return replace(
        upper,
        column_deg=np.append(upper.column_deg, lower.column_deg + turns_deg),
        width_deg=np.append(upper.width_deg, lower.width_deg),
        confidence=max(upper.confidence, lower.confidence),
    )


def straight_line(values: Floats) -> tuple[float, float]:
    """The least-squares line through evenly spaced values: its value in the middle, and its rise in each step."""
    steps = np.arange(len(values)) - (len(values) - 1) / 2
    return float(values.mean()), float(steps @ values / max(steps @ steps, 1e-9))


def features_of(strip: FeatureStrip, geometry: LogGeometry) -> Iterator[WallFeature]:
    """The proposal that outlines a strip, or several if it wanders."""
    cells, diameter_m = len(strip.column_deg), geometry.hole.imaged_diameter_m
    top_m = max(geometry.depth_at(strip.first_cell * strip.cell_rows - 0.5), geometry.top_m)
    bottom_m = min(geometry.depth_at(strip.stop_cell * strip.cell_rows - 0.5), geometry.bottom_m)
    middle_deg, deg_per_cell = straight_line(strip.column_deg)
    stray_deg = np.std(strip.column_deg - deg_per_cell * np.arange(cells))
    if stray_deg > _STRAIGHT_DEG and bottom_m - top_m > 2 * _SHORTEST_HALF_DIAMETERS * diameter_m:
        middle_cell = strip.first_cell + cells // 2
        yield from features_of(strip.between(strip.first_cell, middle_cell), geometry)
        yield from features_of(strip.between(middle_cell, strip.stop_cell), geometry)
        return
    twist_deg = deg_per_cell * cells * (1 if geometry.anticlockwise else -1)
    width_deg = float(np.median(strip.width_deg)) if strip.kind == "breakout" else abs(twist_deg)
    yield WallFeature(
        strip.kind,
        top_m,
        bottom_m,
        round(float(geometry.azimuth_at(middle_deg)), 1) % 360,
        round(width_deg, 1),
        tilt_deg=round(tilt_of_twist_deg(twist_deg, bottom_m - top_m, diameter_m), 2),
        confidence=round(strip.confidence, 3),
        status=Status.PROPOSED,
    )
