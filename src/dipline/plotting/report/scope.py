"""The part of a well that a report's tables and figures are of."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats
from dipline.picks import Picks, WallFeature
from dipline.plotting.snapshot import WellSnapshot


@dataclass(frozen=True, eq=False)
class ReportScope:
    """An end that is not given is open, so a steep plane whose centre lies beyond the log still counts."""

    well: WellSnapshot
    from_m: float | None = None
    to_m: float | None = None

    @property
    def span_m(self) -> tuple[float, float]:
        return -np.inf if self.from_m is None else self.from_m, np.inf if self.to_m is None else self.to_m

    def holds(self, depth_m: Floats) -> Bools:
        top_m, bottom_m = self.span_m
        return (depth_m >= top_m) & (depth_m <= bottom_m)

    def within(self, spans_m: Floats) -> Floats:
        """[spans, (top_m, bottom_m)]: some spans, cut to these depths."""
        return np.clip(spans_m[(spans_m[:, 1] > self.span_m[0]) & (spans_m[:, 0] < self.span_m[1])], *self.span_m)

    @cached_property
    def picks(self) -> Picks:
        """The interpretation at these depths."""
        return self.well.interpreted.where(self.holds(self.well.interpreted.depth_m))

    @cached_property
    def wall_features(self) -> tuple[WallFeature, ...]:
        """The breakouts and induced fractures, cut to these depths."""
        top_m, bottom_m = self.span_m
        return tuple(
            replace(feature, top_m=max(feature.top_m, top_m), bottom_m=min(feature.bottom_m, bottom_m))
            for feature in self.well.wall_features
            if feature.bottom_m > top_m and feature.top_m < bottom_m
        )

    @cached_property
    def logged_m(self) -> Floats:
        """[spans, (top_m, bottom_m)]: those of these depths that any image covers."""
        frames = [image.frame for image in self.well.interpretation.images if image.framed] or [self.well.geometry]
        return self.within(intervals.union(*(frame.logged_m for frame in frames)))

    @property
    def logged_span_m(self) -> tuple[float, float]:
        return float(self.logged_m[0, 0]), float(self.logged_m[-1, 1])
