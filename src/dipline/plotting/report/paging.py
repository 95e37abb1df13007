"""Which depths go on which page of the composite log."""

import math
from dataclasses import dataclass
from typing import Self

from dipline.errors import DiplineError
from dipline.geometry.log_geometry import LogGeometry
from dipline.plotting.depth_scale import SCALES
from dipline.plotting.report.paper import MM

TRACK_HEIGHT_MM = 240
IMAGE_WIDTH_MM = 47
_USUAL_PAGES, _MOST_PAGES = 100, 5000


def default_scale(geometry: LogGeometry, length_m: float | None = None) -> int:
    """The finest that leaves the wall no taller than its true shape, the rows unseen, and the pages not too many."""
    true_shape = math.pi * geometry.hole.imaged_diameter_m * 1000 / IMAGE_WIDTH_MM
    few_pages = (length_m or geometry.rows * geometry.step_m) * 1000 / TRACK_HEIGHT_MM / _USUAL_PAGES
    return next((scale for scale in SCALES if scale >= max(true_shape, geometry.step_m * 1000, few_pages)), SCALES[-1])


@dataclass(frozen=True)
class Paging:
    """`scale` is the N of 1:N."""

    scale: int
    top_m: float
    bottom_m: float

    @classmethod
    def of(
        cls, geometry: LogGeometry, scale: int | None, from_m: float | None = None, to_m: float | None = None
    ) -> Self:
        if from_m is not None and to_m is not None and from_m >= to_m:
            raise DiplineError(f"The top of the depth range, {from_m:g} m, must lie above its bottom, {to_m:g} m.")
        first_m, last_m = geometry.top_m - geometry.step_m / 2, geometry.bottom_m + geometry.step_m / 2
        top_m, bottom_m = (
            max(first_m, first_m if from_m is None else from_m),
            min(last_m, last_m if to_m is None else to_m),
        )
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
        top_m = self.top_m + page * self.page_m
        return top_m, min(top_m + self.page_m, self.bottom_m)
