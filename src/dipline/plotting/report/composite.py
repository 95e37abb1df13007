"""The composite log: a layout of tracks, paged at a true depth scale."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from dipline.plotting.colours import PAPER
from dipline.plotting.display import Display, Slot
from dipline.plotting.report.pages import BODY, MM, RIGHT, SMALL, STRONG, ReportPages, TextStyle
from dipline.plotting.report.paging import IMAGE_WIDTH_MM, Paging
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.density import DensityPainter
from dipline.plotting.tracks.depth import DepthPainter, TvdPainter
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.layout import LayoutTrack, LogLayout
from dipline.plotting.tracks.painter import LegendLine, TrackStyle
from dipline.plotting.tracks.tadpoles import TadpolePainter
from dipline.plotting.tracks.transform import TrackTransform
from dipline.progress import Progress

_TRACKS_TOP_PX = 32 * MM
_HEADING_PX = 9 * MM
_LEGEND_LINE_PX = 3.5 * MM
_TRACK_TEXT = TextStyle(7)
_LEGEND_TEXT = TextStyle(6.5)
# A long report gets coarser rows, or it would be too large to send.
_FINE_ROW_MM, _COARSE_ROW_MM = 0.12, 0.2
_MOST_FINE_PAGES = 20


def composite_layout(well: WellSnapshot, display: Display, paging: Paging) -> LogLayout:
    """Depth, TVD if it is known, the image bare and with its picks, tadpoles and fracture density."""

    def image_track(slot: Slot) -> LayoutTrack:
        image_style = display.looks[slot]
        if display.images[slot] != display.images["picks"]:
            image_style = replace(image_style, contrast=None)  # it was set for another image
        painter = ImagePainter(with_picks=slot == "picks", **vars(image_style))
        return LayoutTrack(painter, IMAGE_WIDTH_MM - 1, gap_mm=1)

    tvd_m = well.geometry.orientation.tvd_m(np.linspace(paging.top_m, paging.bottom_m, 2001))
    has_tvd = np.isfinite(tvd_m).any()
    tracks = [LayoutTrack(DepthPainter(), 19)]
    if has_tvd:
        tracks.append(LayoutTrack(TvdPainter(), 15))
    tracks += [
        image_track("clean"),
        image_track("picks"),
        LayoutTrack(TadpolePainter(), 38 if has_tvd else 53, gap_mm=1),
        LayoutTrack(DensityPainter(display.density_window_m), 19),
    ]
    return LogLayout(tuple(tracks))


def write_composite(
    pages: ReportPages, well: WellSnapshot, layout: LogLayout, paging: Paging, progress: Progress
) -> None:
    """Write the layout on as many new pages as the depths need. Only one page's image is in memory at a time."""
    transforms = [_page_transform(paging, page) for page in range(paging.count)]
    layout, style = layout.scaled_to(well, transforms), _paper_style(paging)
    for page, transform in enumerate(transforms):
        progress(page / paging.count)
        pages.new_page()
        title = QRectF(BODY.left(), 15 * MM, BODY.width(), 5 * MM)
        pages.label(title, f"Composite log, {well.span_text(*paging.span_m(page))}", STRONG)
        pages.label(title, f"Scale 1:{paging.scale} on A4 at 100 % · sheet {page + 1} of {paging.count}", SMALL, RIGHT)

        pages.use(_TRACK_TEXT)
        pages.painter.save()
        pages.painter.translate(BODY.left(), _TRACKS_TOP_PX)
        layout.paint(pages.painter, well, transform, style, _HEADING_PX)
        pages.painter.restore()

        box = QRectF(BODY.left(), _TRACKS_TOP_PX + transform.height_px + 1.5 * MM, BODY.width(), _LEGEND_LINE_PX)
        for line in layout.legend(well, transform):
            _write_legend_line(pages, box, line)
            box.translate(0, _LEGEND_LINE_PX)


def _page_transform(paging: Paging, page: int) -> TrackTransform:
    top_m, bottom_m = paging.span_m(page)
    return TrackTransform(BODY.width(), (bottom_m - top_m) / paging.m_per_px, top_m, paging.m_per_px)


def _paper_style(paging: Paging) -> TrackStyle:
    row_mm = _FINE_ROW_MM if paging.count <= _MOST_FINE_PAGES else _COARSE_ROW_MM
    return TrackStyle(
        PAPER,
        on_paper=True,
        line_px=0.9,
        tick_px=MM,
        interval_bar_px=2 * MM,
        depth_label_spacing_px=12 * MM,
        tadpole_head_px=0.75 * MM if paging.scale < 100 else 0.5 * MM,
        image_rows_per_px=1 / (row_mm * MM),
    )


def _write_legend_line(pages: ReportPages, box: QRectF, line: LegendLine) -> None:
    """Write the named colours on one line. All the names are cut short alike if they do not fit."""
    metrics = pages.use(_LEGEND_TEXT)
    pages.label(box, f"{line.title}:", replace(_LEGEND_TEXT, colour=PAPER.quiet))
    left_px = box.left() + metrics.horizontalAdvance(line.title) + 3 * MM
    widths_px = [metrics.horizontalAdvance(name) + MM for name, _ in line.entries]
    swatch_and_gaps_px = 6 * MM
    room_px = box.right() - left_px - swatch_and_gaps_px * len(line.entries)
    share = min(room_px / sum(widths_px), 1)
    for (name, colour), width_px in zip(line.entries, widths_px, strict=True):
        pages.painter.fillRect(QRectF(left_px, box.center().y() - MM, 3 * MM, 2 * MM), colour)
        pages.label(QRectF(left_px + 4 * MM, box.top(), share * width_px, box.height()), name, _LEGEND_TEXT)
        left_px += share * width_px + swatch_and_gaps_px
