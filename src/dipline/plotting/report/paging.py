"""Which depths go on which page of the composite log."""

import math
from dataclasses import dataclass
from typing import Self

from dipline.errors import DiplineError
from dipline.geometry.log_geometry import LogGeometry
from dipline.plotting.depth_scale import SCALES
from dipline.plotting.report.pages import MM

TRACK_HEIGHT_MM = 240
IMAGE_WIDTH_MM = 47
_USUAL_PAGES, _MOST_PAGES = 100, 5000


def default_scale(geometry: LogGeometry, length_m: float | None = None) -> int:
    """The finest usual scale that suits the log, or `length_m` of it.

    The wall is drawn no taller than its true shape, a row is at most 1 mm high, and there are at most 100 pages.
    """
    length_m = length_m or geometry.rows * geometry.step_m
    for_true_shape = math.pi * geometry.hole.imaged_diameter_m * 1000 / IMAGE_WIDTH_MM
    for_thin_rows = geometry.step_m * 1000
    for_few_pages = length_m * 1000 / TRACK_HEIGHT_MM / _USUAL_PAGES
    least = max(for_true_shape, for_thin_rows, for_few_pages)
    return next((scale for scale in SCALES if scale >= least), SCALES[-1])


@dataclass(frozen=True)
class Paging:
    """The depths of a composite log, and its `scale`: the N of 1:N."""

    scale: int
    top_m: float
    bottom_m: float

    @classmethod
    def of(
        cls, geometry: LogGeometry, scale: int | None, from_m: float | None = None, to_m: float | None = None
    ) -> Self:
        """The paging of the depths asked for, as far as the log has them. By default that is the whole log."""
        if from_m is not None and to_m is not None and from_m >= to_m:
            raise DiplineError(f"The top of the depth range, {from_m:g} m, must lie above its bottom, {to_m:g} m.")
        first_m, last_m = geometry.top_m - geometry.step_m / 2, geometry.bottom_m + geometry.step_m / 2
        top_m = first_m if from_m is None else max(first_m, from_m)
        bottom_m = last_m if to_m is None else min(last_m, to_m)
        if top_m >= bottom_m:
            raise DiplineError(f"Those depths are outside the log, which runs from {first_m:.2f} to {last_m:.2f} m.")
        paging = cls(scale or default_scale(geometry, bottom_m - top_m), top_m, bottom_m)
        if paging.count > _MOST_PAGES:
            raise DiplineError(
                f"At 1:{paging.scale} these depths fill {paging.count:,} pages, and the limit is {_MOST_PAGES:,}. "
                "Choose a coarser scale or fewer depths."
            )
        return paging

    @property
    def m_per_px(self) -> float:
        return self.scale / 1000 / MM

    @property
    def page_m(self) -> float:
        return TRACK_HEIGHT_MM * self.scale / 1000

    @property
    def count(self) -> int:
        return max(math.ceil((self.bottom_m - self.top_m) / self.page_m - 1e-6), 1)

    def span_m(self, page: int) -> tuple[float, float]:
        """The top and bottom of a page, counted from 0."""
        top_m = self.top_m + page * self.page_m
        return top_m, min(top_m + self.page_m, self.bottom_m)
