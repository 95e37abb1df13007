"""How much of each orientation of plane some holes were able to meet."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.orientation import Orientation
from dipline.geometry.planes import direction
from dipline.structure.projection import project, unproject
from dipline.structure.statistics import BLIND_DEG, TERZAGHI_CAP_DEG

_NODES = 101
_SAMPLES = 400
# Directions that round to the same multiple of this are taken together. It is about a degree.
_DIRECTION_STEP = 0.02
# A hole with less than this counted cannot show that a set is absent, so it lifts no part of the blind zone.
_LEAST_SEEING_M = 5.0


@dataclass(frozen=True, eq=False)
class Exposure:
    """`length_m` of hole, seen from each pole of a grid over the equal-area net.

    `across_m` is the hole's length measured along that pole: it meets planes of spacing s about across_m / s times.
    `best_seen` is the cosine of the least angle between the pole and the hole. It leaves out `short_holes`.
    """

    length_m: float
    across_m: Floats
    best_seen: Floats
    short_holes: int = 0

    @classmethod
    def along(cls, axes: Floats, lengths_m: Floats) -> Self:
        """The exposure of pieces of hole with the directions `axes` [pieces, 3]."""
        cosines = np.abs(_node_poles() @ axes.T)
        return cls(float(lengths_m.sum()), cosines @ lengths_m, cosines.max(-1, initial=0))

    @classmethod
    def total(cls, parts: Sequence[Self]) -> Self:
        """The exposure of several holes together."""
        least_m = min(_LEAST_SEEING_M, max((part.length_m for part in parts), default=0))
        across_m, best_seen = np.zeros((2, _NODES, _NODES))
        for part in parts:
            across_m += part.across_m
            if part.length_m >= least_m:
                np.maximum(best_seen, part.best_seen, out=best_seen)
        short_holes = sum(0 < part.length_m < least_m for part in parts)
        return cls(sum(part.length_m for part in parts), across_m, best_seen, short_holes)

    def weights_per_m(self, places: "GridPlaces") -> Floats:
        """What one plane at each place adds to the number of planes per metre, measured across them.

        In the blind zone it is capped, as the Terzaghi weight of one hole is. Elsewhere some hole has a good view, and
        a cap would let many holes that lie along a set hide it.
        """
        return 1 / places.read(self._capped_across_m)

    @property
    def has_blind_zone(self) -> bool:
        return bool(self.length_m and _is_blind(self.best_seen).any())

    def is_blind_to(self, poles: Floats) -> Bools:
        """Which planes lie within BLIND_DEG of every hole."""
        return _is_blind(GridPlaces.of(poles).read(self.best_seen))

    @cached_property
    def _capped_across_m(self) -> Floats:
        least_m = self.length_m * np.cos(np.radians(TERZAGHI_CAP_DEG))
        return np.where(_is_blind(self.best_seen), np.maximum(self.across_m, least_m), self.across_m)


@dataclass(frozen=True, eq=False)
class GridPlaces:
    """Where poles lie among the nodes of an exposure: the node above and left of each, and how far past it they are."""

    node: Ints
    right: Floats
    down: Floats

    @classmethod
    def of(cls, poles: Floats) -> Self:
        east, north = np.moveaxis(project(poles, "equal-area"), -1, 0)
        column, row = (1 + east) * (_NODES - 1) / 2, (1 - north) * (_NODES - 1) / 2
        left, above = column.astype(int).clip(0, _NODES - 2), row.astype(int).clip(0, _NODES - 2)
        return cls(above * _NODES + left, column - left, row - above)

    def summed(self, rows: Ints, values: Floats) -> Floats:
        """A grid whose nodes each hold the sum of the values at their nearest places, among `rows`."""
        return np.bincount(self._nearest_node.take(rows), values, _NODES**2).astype(np.float64).reshape(_NODES, _NODES)

    @cached_property
    def _nearest_node(self) -> Ints:
        return self.node + (self.right > 0.5) + _NODES * (self.down > 0.5)

    def read(self, grid: Floats) -> Floats:
        """The grid's value at each place, interpolated between four nodes."""
        values = grid.ravel()
        upper, upper_right, lower, lower_right = (values[step:].take(self.node) for step in (0, 1, _NODES, _NODES + 1))
        upper += (upper_right - upper) * self.right
        lower += (lower_right - lower) * self.right
        return upper + (lower - upper) * self.down


def hole_pieces(orientation: Orientation, spans_m: Floats, turn_deg: float = 0.0) -> tuple[Floats, Floats]:
    """The directions [pieces, 3] that a hole takes within some depths, and its length in each.

    `turn_deg` is added to its azimuths. Its direction must be known at all those depths.
    """
    if not len(spans_m):
        return np.empty((0, 3)), np.empty(0)
    piece_m = intervals.length_m(spans_m) / _SAMPLES
    edges_m = spans_m.ravel()
    depth_m = np.interp((np.arange(_SAMPLES) + 0.5) * piece_m, intervals.length_above_m(spans_m, edges_m), edges_m)
    inclination_deg, azimuth_deg = orientation.hole_direction(depth_m)
    axes = direction(inclination_deg, azimuth_deg + turn_deg)
    axes = axes[np.isfinite(axes).all(1)]
    _, piece = np.unique(np.rint(axes / _DIRECTION_STEP).astype(int), axis=0, return_inverse=True)
    sums = np.column_stack([np.bincount(piece, component) for component in axes.T])
    return sums / np.linalg.norm(sums, axis=1, keepdims=True), np.bincount(piece).astype(np.float64) * piece_m


def _is_blind(best_seen: Floats) -> Bools:
    return np.less(best_seen, np.sin(np.radians(BLIND_DEG)))


@cache
def _node_poles() -> Floats:
    """[rows, columns, 3], from the north-west corner of the net's square."""
    steps = np.linspace(-1, 1, _NODES)
    return unproject(np.stack(np.meshgrid(steps, -steps), -1), "equal-area")
