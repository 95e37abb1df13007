"""The composite log: a layout of tracks, paged at a true depth scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from dipline.errors import DiplineError
from dipline.plotting.colours import PAPER
from dipline.plotting.report.flow import GAP_PX, Flow
from dipline.plotting.report.page import Draw
from dipline.plotting.report.paging import Paging
from dipline.plotting.report.paper import MM
from dipline.plotting.report.text import FINE, TextStyle
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.headings import line_height_px
from dipline.plotting.tracks.layout import LogLayout
from dipline.plotting.tracks.painter import LegendLine, TrackStyle
from dipline.plotting.tracks.transform import TrackTransform

# A long report gets coarser rows, or it would be too large to send.
_FINE_ROW_MM, _COARSE_ROW_MM = 0.12, 0.2
_MOST_FINE_PAGES = 20
_LEAST_POINTS = 6.0
_LEAST_LOG_PX = 45 * MM


@dataclass(frozen=True)
class CompositeLog:
    """A layout, with the depths and the width at which it is printed."""

    well: WellSnapshot
    layout: LogLayout
    paging: Paging
    width_px: float

    @property
    def text_style(self) -> TextStyle:
        """Where the paper squeezes the tracks, their text shrinks with them, as far as it stays legible."""
        share = self.width_px / MM / sum(track.width_mm for track in self.layout.tracks)
        return TextStyle(min(max(share * FINE.points, _LEAST_POINTS), FINE.points))

    @property
    def style(self) -> TrackStyle:
        row_mm = _FINE_ROW_MM if self.paging.usual_pages <= _MOST_FINE_PAGES else _COARSE_ROW_MM
        return TrackStyle(
            PAPER,
            on_paper=True,
            line_px=0.9,
            tick_px=MM,
            interval_bar_px=2 * MM,
            depth_label_spacing_px=12 * MM,
            tadpole_head_px=0.75 * MM if self.paging.scale < 100 else 0.5 * MM,
            image_rows_per_px=1 / (row_mm * MM),
        )

    @property
    def heading_px(self) -> float:
        """The height that the tracks' headings need."""
        lines = self.layout.heading_lines(self.well, self._whole, self.style)
        return lines * line_height_px(self.text_style.metrics()) + MM

    def legend(self) -> list[LegendLine]:
        """The legend of all the depths."""
        return self.layout.legend(self.well, self._whole)

    def sheets(self, spans_m: Sequence[tuple[float, float]]) -> list[tuple[float, Draw]]:
        """For each span of depths, the height of its tracks, and what draws them with their headings over them.

        All get the same scales across. The tracks stand at the bottom of the box that they are given.
        """
        transforms = [self._transform(*span_m) for span_m in spans_m]
        scaled = replace(self, layout=self.layout.scaled_to(self.well, transforms))
        return [(transform.height_px, partial(scaled._draw, transform)) for transform in transforms]

    @property
    def _whole(self) -> TrackTransform:
        return self._transform(self.paging.top_m, self.paging.bottom_m)

    def _transform(self, top_m: float, bottom_m: float) -> TrackTransform:
        m_per_px = self.paging.m_per_px
        return TrackTransform(self.width_px, (bottom_m - top_m) / m_per_px, top_m, m_per_px)

    def _draw(self, transform: TrackTransform, painter: QPainter, box: QRectF) -> None:
        self.text_style.give_to(painter)
        heading_px = box.height() - transform.height_px
        painter.translate(box.left(), box.top() + heading_px)
        self.layout.paint(painter, self.well, transform, self.style, heading_px)


def write_composite(flow: Flow, log: CompositeLog) -> dict[int, tuple[float, float]]:
    """Add the log, from where the page has room. Returns its depths on each page, by the page's place in the flow."""
    heading_px = log.heading_px
    if flow.page_room_px - heading_px < _LEAST_LOG_PX:
        raise DiplineError(f"The tracks' headings leave no room for the log on {flow.paper.title}. Show fewer curves.")
    flow.keep(heading_px + min(log.paging.height_px, _LEAST_LOG_PX))
    unit = log.well.geometry.depth_unit
    spans_m = log.paging.round_spans_m(flow.room_px - heading_px, flow.page_room_px - heading_px, unit)
    spans_by_page: dict[int, tuple[float, float]] = {}
    for span_m, (height_px, draw) in zip(spans_m, log.sheets(spans_m), strict=True):
        if spans_by_page:
            flow.new_page()
        flow.drawing(heading_px + height_px, draw)
        spans_by_page[len(flow.pages) - 1] = span_m
    flow.space(GAP_PX)
    return spans_by_page
