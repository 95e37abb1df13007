"""How tracks share the width of the screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dipline.plotting.shown_layout import ShownLayout
from dipline.plotting.tracks.depth import DepthPainter, TvdPainter
from dipline.plotting.tracks.image import ImagePainter

# A wrapped log's track of picks is never narrower than the first of these. Unless the user asks for more columns it
# has the second, and other tracks are left out to keep it so.
TIGHT_IMAGE_PX, ROOMY_IMAGE_PX = 140, 210
_WRAPPED_PX_PER_MM = 3


def shared_widths_px(total_px: int, widths_mm: Sequence[float], least_px: Sequence[int]) -> list[int]:
    """Whole widths that add up to `total_px`. They are in proportion, but that none is below its least.

    Where even those do not fit, all are narrowed alike.

    >>> shared_widths_px(400, [10, 30, 60], [80, 20, 20])
    [80, 107, 213]
    """
    wanted, least = np.array(widths_mm, float), np.array(least_px, float)
    if least.sum() >= total_px:
        exact = least * max(total_px, len(least)) / least.sum()
    else:
        at_least = np.zeros(len(wanted), bool)
        while True:
            exact = np.where(at_least, least, wanted * (total_px - least[at_least].sum()) / wanted[~at_least].sum())
            if not (too_narrow := exact < least).any():
                break
            at_least |= too_narrow
    return np.diff(np.cumsum([0, *exact]).round().astype(int)).tolist()


@dataclass(frozen=True)
class WrappedColumn:
    """In a column of a wrapped log, the images take all the width that the other tracks do not need."""

    layout: ShownLayout
    depth_px: int
    gap_px: int

    def fitting(self, numbers: list[int], plugins_px: Mapping[str, int], column_px: int) -> tuple[list[int], list[str]]:
        """Those of some tracks, and of the plugins' tracks, that have room. The picks and one depth track always do."""
        images, depths = self.layout.of_class(ImagePainter), list(self.layout.of_class(DepthPainter))[:1]
        needs_px: dict[int | str, int] = {each: self._least_px(each) for each in numbers if each not in images}
        needs_px.update(plugins_px.items())
        needs_px.update((each, self._least_px(each)) for each in numbers if each in images)
        kept: list[int | str] = [*depths, self.layout.picks_number]
        room_px = column_px - ROOMY_IMAGE_PX - len(depths) * (self.depth_px + self.gap_px)
        for each, needed_px in needs_px.items():
            if each not in kept and needed_px + self.gap_px <= room_px:
                kept.append(each)
                room_px -= needed_px + self.gap_px
        return [number for number in numbers if number in kept], [name for name in plugins_px if name in kept]

    def widths_px(self, numbers: list[int], total_px: int) -> list[int]:
        images = self.layout.of_class(ImagePainter)
        shares = [self.layout.template.tracks[number].width_mm if number in images else 0 for number in numbers]
        return shared_widths_px(total_px, shares, [self._least_px(number) for number in numbers])

    def _least_px(self, number: int) -> int:
        painter = self.layout.painters[number]
        if isinstance(painter, DepthPainter | TvdPainter):
            return self.depth_px
        if isinstance(painter, ImagePainter):
            return TIGHT_IMAGE_PX
        return round(_WRAPPED_PX_PER_MM * self.layout.template.tracks[number].width_mm)
