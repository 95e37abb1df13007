"""Fractures per metre of hole, where the interpreter has finished."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Picks
from dipline.structure.statistics import terzaghi_weights

# Over less hole than this, or than half a short window, one fracture would read as a swarm.
_LEAST_COUNTED_M = 0.5
_ROUNDING_M = 1e-9


def counted_spans_m(geometry: LogGeometry, reviewed_m: Floats, poor_m: Floats) -> Floats:
    """[spans, (top_m, bottom_m)]: the depths that are logged, reviewed and not poor, where fractures can be counted."""
    logged_m = intervals.union([geometry.top_m - geometry.step_m / 2, geometry.bottom_m + geometry.step_m / 2])
    return intervals.subtract(intervals.intersect(reviewed_m, logged_m), poor_m)


@dataclass(frozen=True, eq=False)
class FractureDensity:
    """The sorted depths and the Terzaghi weights of the interpretation's fractures within `spans_m`."""

    spans_m: Floats
    depth_m: Floats
    weights: Floats

    @classmethod
    def of(cls, picks: Picks, spans_m: Floats) -> Self:
        rows = np.flatnonzero(picks.interpreted & intervals.contains(spans_m, picks.depth_m))
        rows = rows[picks.group[rows] == "fracture"]
        rows = rows[np.argsort(picks.depth_m[rows], kind="stable")]
        return cls(spans_m, picks.depth_m[rows], terzaghi_weights(picks)[rows])

    def at(self, depth_m: Floats, window_m: float) -> tuple[Floats, Floats]:
        """Fractures per metre (P10), plain and Terzaghi-corrected, in a window centred on each depth.

        Both are NaN outside the spans. A window that reaches out of them is divided by its length within them.
        """
        if not len(self.spans_m):
            return np.full(len(depth_m), np.nan), np.full(len(depth_m), np.nan)
        # A fracture on the join of two windows counts in the lower one, however the depths were rounded.
        ends_m = depth_m + np.array([[-window_m / 2], [window_m / 2]]) - _ROUNDING_M
        first, last = np.searchsorted(self.depth_m, ends_m)
        summed_weights = np.append(0.0, self.weights.cumsum())
        length_m = self._counted_length_m(ends_m)
        long_enough = length_m >= min(_LEAST_COUNTED_M, window_m / 2) - 2 * _ROUNDING_M
        length_m = np.where(long_enough & intervals.contains(self.spans_m, depth_m), length_m, np.nan)
        return (last - first) / length_m, (summed_weights[last] - summed_weights[first]) / length_m

    def _counted_length_m(self, ends_m: Floats) -> Floats:
        """[windows]: how much of each window lies within the spans. `ends_m` is [(top, bottom), windows]."""
        summed_lengths_m = np.append(0.0, np.diff(self.spans_m).cumsum())
        # A span's bottom and the next one's top have the same length of spans above them.
        length_above_edge_m = summed_lengths_m.repeat(2)[1:-1]
        above_top_m, above_bottom_m = np.interp(ends_m, self.spans_m.ravel(), length_above_edge_m)
        return above_bottom_m - above_top_m
