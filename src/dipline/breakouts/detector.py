"""The breakouts and induced fractures of a whole log, found block by block in bounded memory."""

import math
from dataclasses import dataclass

from dipline.breakouts.grid import WallGrid, diameter_rows, read_grid, rows_per_cell
from dipline.breakouts.induced import FINE_SECTORS, induced_strips
from dipline.breakouts.pairs import KEEP_FROM, THRESHOLD
from dipline.breakouts.spalling import CELL_DIAMETERS, SECTORS, breakout_strips
from dipline.breakouts.strips import FeatureStrip, features_of, joined
from dipline.errors import DiplineError
from dipline.image_log import ImageLog
from dipline.picks import WallFeature
from dipline.progress import Progress, no_progress

DETECTOR = "breakout-rules 1"
FEWEST_COLUMNS = 16
_BLOCK_CELLS = 1024
# A block is seen with this much more above and below, which is all the length that adds to a confidence.
_MARGIN_DIAMETERS = 10


@dataclass(frozen=True)
class LogBlocks:
    """A log cut into blocks at fixed rows, so that what is found depends on no order or range."""

    log: ImageLog

    @property
    def cell_rows(self) -> int:
        return rows_per_cell(self.log, CELL_DIAMETERS)

    @property
    def rows(self) -> int:
        """The length of a block."""
        return _BLOCK_CELLS * self.cell_rows

    @property
    def count(self) -> int:
        return math.ceil(len(self.log.values) / self.rows)

    def breakouts(self, block: int) -> list[FeatureStrip]:
        """The breakouts in a block that reach the usual threshold, cut off at its ends."""
        return self._cut_to(block, breakout_strips(self._grid(block, SECTORS), THRESHOLD))

    def strips(self, block: int) -> list[FeatureStrip]:
        """The breakouts and induced fractures in a block, weak ones included, cut off at its ends."""
        breakouts = breakout_strips(self._grid(block, SECTORS), KEEP_FROM)
        sure = [strip for strip in breakouts if strip.confidence >= THRESHOLD]
        return self._cut_to(block, breakouts + induced_strips(self._grid(block, FINE_SECTORS), sure))

    def _grid(self, block: int, most_sectors: int) -> WallGrid:
        margin = round(_MARGIN_DIAMETERS * diameter_rows(self.log))
        top_row, bottom_row = block * self.rows - margin, (block + 1) * self.rows + margin
        return read_grid(self.log, top_row, bottom_row, self.cell_rows, most_sectors)

    def _cut_to(self, block: int, strips: list[FeatureStrip]) -> list[FeatureStrip]:
        parts = (strip.between(block * _BLOCK_CELLS, (block + 1) * _BLOCK_CELLS) for strip in strips)
        return [part for part in parts if len(part.column_deg)]


def find_wall_features(
    log: ImageLog,
    *,
    threshold: float = THRESHOLD,
    from_m: float | None = None,
    to_m: float | None = None,
    progress: Progress = no_progress,
) -> tuple[WallFeature, ...]:
    """The proposed breakouts and induced fractures from a confidence up, by depth.

    They are dark on the image as it is shown: a weak echo, a long travel time, or conductive mud.
    A depth range keeps the whole of each feature that reaches into it.
    """
    if log.columns < FEWEST_COLUMNS:
        raise DiplineError(
            f"Breakouts need an image of at least {FEWEST_COLUMNS} sectors, and {log.name} has {log.columns}."
        )
    geometry, blocks = log.geometry, LogBlocks(log)
    top_m = geometry.top_m if from_m is None else max(from_m, geometry.top_m)
    bottom_m = geometry.bottom_m if to_m is None else min(to_m, geometry.bottom_m)
    first, last = (round(geometry.row_at(depth_m)) // blocks.rows for depth_m in (top_m, bottom_m))
    strips: list[FeatureStrip] = []
    for block in range(first, last + 1):
        strips += blocks.strips(block)
        progress((block + 1 - first) / (last + 1 - first))
    while first > 0 and any(strip.first_cell == first * _BLOCK_CELLS for strip in strips):
        first -= 1
        strips += blocks.strips(first)
    while last + 1 < blocks.count and any(strip.stop_cell == (last + 1) * _BLOCK_CELLS for strip in strips):
        last += 1
        strips += blocks.strips(last)
    sure = (strip for strip in joined(strips, blocks.rows) if strip.confidence >= threshold)
    features = (feature for strip in sure for feature in features_of(strip, geometry))
    within = (feature for feature in features if feature.bottom_m > top_m and feature.top_m < bottom_m)
    return tuple(sorted(within, key=lambda feature: (feature.top_m, feature.azimuth_deg)))
