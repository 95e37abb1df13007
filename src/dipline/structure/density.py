"""Fractures per metre of hole, where the interpreter has finished."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats
from dipline.picks import Picks
from dipline.structure.counting import ROUNDING_M, natural_fractures
from dipline.structure.statistics import terzaghi_weights

# Over less hole than this, or than half a short window, one fracture would read as a swarm.
_LEAST_COUNTED_M = 0.5


@dataclass(frozen=True, eq=False)
class FractureDensity:
    """The sorted depths and the Terzaghi weights of the interpretation's fractures within `spans_m`."""

    spans_m: Floats
    depth_m: Floats
    weights: Floats

    @classmethod
    def of(cls, picks: Picks, spans_m: Floats, chosen: Bools | None = None) -> Self:
        """The density of the `chosen` picks, or else of all the natural fractures."""
        chosen = natural_fractures(picks) if chosen is None else chosen
        rows = np.flatnonzero(chosen & intervals.contains(spans_m, picks.depth_m))
        rows = rows[np.argsort(picks.depth_m[rows], kind="stable")]
        return cls(spans_m, picks.depth_m[rows], terzaghi_weights(picks)[rows])

    def at(self, depth_m: Floats, window_m: float) -> tuple[Floats, Floats]:
        """Fractures per metre (P10), plain and Terzaghi-corrected, in a window centred on each depth.

        Both are NaN outside the spans. A window that reaches out of them is divided by its length within them.
        """
        # A fracture on the join of two windows counts in the lower one, however the depths were rounded.
        ends_m = depth_m + np.array([[-window_m / 2], [window_m / 2]]) - ROUNDING_M
        first, last = np.searchsorted(self.depth_m, ends_m)
        summed_weights = np.append(0.0, self.weights.cumsum())
        above_top_m, above_bottom_m = intervals.length_above_m(self.spans_m, ends_m)
        length_m = above_bottom_m - above_top_m
        long_enough = length_m >= min(_LEAST_COUNTED_M, window_m / 2) - 2 * ROUNDING_M
        length_m = np.where(long_enough & intervals.contains(self.spans_m, depth_m), length_m, np.nan)
        return (last - first) / length_m, (summed_weights[last] - summed_weights[first]) / length_m

    def in_windows(self, edges_m: Floats) -> tuple[Floats, Floats]:
        """The rising edges of some windows with the spans' ends among them, and the plain P10 between each two.

        That is the P10 of all the window's counted length. It is NaN outside the spans, and where too little counts.
        """
        counts = np.diff(np.searchsorted(self.depth_m, edges_m - ROUNDING_M))
        length_m = np.diff(intervals.length_above_m(self.spans_m, edges_m))
        long_enough = length_m >= np.minimum(_LEAST_COUNTED_M, np.diff(edges_m) / 2) - 2 * ROUNDING_M
        per_m = counts / np.where(long_enough, length_m, np.nan)
        cuts_m = np.union1d(edges_m, self.spans_m.clip(edges_m[0], edges_m[-1]))
        window = np.searchsorted(edges_m, cuts_m[:-1], side="right") - 1
        is_counted = intervals.contains(self.spans_m, (cuts_m[:-1] + cuts_m[1:]) / 2)
        return cuts_m, np.where(is_counted, per_m[window], np.nan)
