"""The depths and the scale of the composite log, and which depths go on which page."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from dipline.errors import DiplineError
from dipline.geometry.log_geometry import LogGeometry
from dipline.layout.report_options import ReportOptions
from dipline.plotting.depth_scale import SCALES
from dipline.plotting.report.paper import MM
from dipline.units import in_unit

TRACK_HEIGHT_MM = 240
"""How much log a usual page holds."""
IMAGE_WIDTH_MM = 47
_USUAL_PAGES, _MOST_PAGES = 100, 5000
_MOST_UNUSED_MM = 20
_SLIVER_MM = 1.5


def default_scale(geometry: LogGeometry, length_m: float, image_width_mm: float = IMAGE_WIDTH_MM) -> int:
    """The finest usual scale that suits `length_m` of a log.

    The wall is drawn no taller than its true shape, a row is at most 1 mm high, and there are at most 100 pages.
    """
    for_true_shape = math.pi * geometry.hole.imaged_diameter_m * 1000 / image_width_mm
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
        cls,
        geometry: LogGeometry,
        logged_m: tuple[float, float],
        options: ReportOptions,
        image_width_mm: float = IMAGE_WIDTH_MM,
    ) -> Self:
        """The paging of the depths asked for, as far as they lie between the two of `logged_m`."""
        first_m, last_m = logged_m
        top_m = first_m if options.from_m is None else max(first_m, options.from_m)
        bottom_m = last_m if options.to_m is None else min(last_m, options.to_m)
        if top_m >= bottom_m:
            raise DiplineError(f"Those depths are outside the log, which runs from {first_m:.2f} to {last_m:.2f} m.")
        paging = cls(options.scale or default_scale(geometry, bottom_m - top_m, image_width_mm), top_m, bottom_m)
        if paging.usual_pages > _MOST_PAGES and "log" in options.parts:
            raise DiplineError(
                f"At 1:{paging.scale} these depths fill {paging.usual_pages:,} pages of A4, and the limit is "
                f"{_MOST_PAGES:,}. Choose a coarser scale or fewer depths."
            )
        return paging

    @property
    def m_per_px(self) -> float:
        return self.scale / 1000 / MM

    @property
    def height_px(self) -> float:
        return (self.bottom_m - self.top_m) / self.m_per_px

    @property
    def usual_pages(self) -> int:
        """How many pages of A4 the log would fill."""
        return math.ceil(self.height_px / MM / TRACK_HEIGHT_MM - 1e-6)

    def even_spans_m(self, room_px: float) -> list[tuple[float, float]]:
        """The top and bottom of each page, where all but the last are filled."""
        page_m = room_px * self.m_per_px
        count = max(math.ceil((self.bottom_m - self.top_m) / page_m - 1e-6), 1)
        return list(pairwise([*(self.top_m + page * page_m for page in range(count)), self.bottom_m]))

    def round_spans_m(self, first_room_px: float, room_px: float, unit: str) -> list[tuple[float, float]]:
        """The top and bottom of each page, where pages break at round depths. The first page may have less room."""
        breaks_m, page_m = [self.top_m], first_room_px * self.m_per_px
        # The half row by which a log overhangs a round depth must not get a page to itself.
        last_break_m = self.bottom_m - _SLIVER_MM * MM * self.m_per_px
        while self.bottom_m - breaks_m[-1] > page_m:
            deepest_m = min(breaks_m[-1] + page_m, last_break_m)
            breaks_m.append(_roundest_m(deepest_m - _MOST_UNUSED_MM * MM * self.m_per_px, deepest_m, unit))
            page_m = room_px * self.m_per_px
        return list(pairwise([*breaks_m, self.bottom_m]))


def _roundest_m(top_m: float, bottom_m: float, unit: str) -> float:
    """The depth between two others that is the roundest number of a unit."""
    units_per_m = in_unit(1.0, unit)
    steps_m = (size * 10.0**power / units_per_m for power in range(3, -5, -1) for size in (5, 1))
    depths_m = (math.floor(bottom_m / step_m + 1e-9) * step_m for step_m in steps_m)
    return next(depth_m for depth_m in depths_m if depth_m >= top_m)
