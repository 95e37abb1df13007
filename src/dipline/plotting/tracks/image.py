"""The track of an unrolled image."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QTransform

from dipline.geometry.arrays import Ints
from dipline.image_log import ImageLog
from dipline.image_log.colour_maps import COLOUR_MAPS, DEFAULT_COLOUR_MAP
from dipline.image_log.render import DisplayStyle
from dipline.layout.settings import setting
from dipline.picks import Status
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.apertures import draw_bands
from dipline.plotting.tracks.image_names import find_image, no_image_text
from dipline.plotting.tracks.painter import Heading, LegendLine, ScaleMark, TrackPainter, TrackStyle
from dipline.plotting.tracks.picks import draw_traces, groups_by_class, print_traces, rows_by_class, rows_in_view
from dipline.plotting.tracks.transform import TrackTransform, quarter_names
from dipline.plotting.tracks.wall_features import WALL_FEATURE_COLOURS, draw_wall_features
from dipline.plotting.unrolled import TileSource, UnrolledWall, opaque_tile, unroll
from dipline.well import WellImage

_CACHED_TILES = 160
_MOST_PRINTED_COLUMNS = 720
# A wide image is narrowed to a multiple of this, so that not every change of width draws its tiles anew.
_COLUMNS_STEP = 32
# On paper, thin lines need a paler ground than on a screen.
_PALED = (96 + np.arange(256) * 159 / 255).astype(np.uint8)


@dataclass(frozen=True)
class ImagePainter(TrackPainter):
    """`with_picks` draws the well's picks and wall features too. The other settings are those of a DisplayStyle."""

    image: str = setting("Image", "", names="image", empty="the one being picked")
    with_picks: bool = setting("Draw the picks", False)
    dynamic: bool = setting("Dynamic normalisation", False)
    window_m: float = setting("Dynamic window", 1.0, limits=(0.05, 100))
    colour_map: str = setting("Colours", DEFAULT_COLOUR_MAP, choices={name: name for name in COLOUR_MAPS})
    contrast: tuple[float, float] | None = setting("Contrast", None, limits=(0, 1), in_dialog=False)
    fill_gaps: bool = setting("Fill pad gaps, hatched", False)

    @cached_property
    def image_style(self) -> DisplayStyle:
        return DisplayStyle(self.dynamic, self.colour_map, self.contrast, self.window_m, self.fill_gaps)

    def image_of(self, well: WellSnapshot) -> WellImage:
        """The image that the track shows. Where the well `lacks` it, that is the one being picked."""
        return find_image(well, self.image) or well.image

    def lacks(self, well: WellSnapshot) -> str:
        return no_image_text(self.image) if find_image(well, self.image) is None else ""

    @cached_property
    def _tiles(self) -> TileSource:
        return lru_cache(_CACHED_TILES)(opaque_tile)

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        names = quarter_names(self.image_of(well).frame)
        marks = [ScaleMark(transform.x_of(90 * quarter), name) for quarter, name in enumerate(names)]
        marks[0] = marks[0]._replace(short_label=names[0].split()[-1])
        if not style.on_paper:
            # The seam is at both edges. "True N" is only "N" on the right, where the next track's label follows.
            marks += [ScaleMark(transform.width_px - 1, mark.label.split()[-1]) for mark in marks if mark.x_px == 0]
        return Heading(self._title(well, style), marks)

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        painter.save()
        painter.setClipRect(transform.rect)
        self._draw_image(painter, well, transform, style)
        if self.with_picks:
            draw_bands(painter, well, transform, _standing_in_view(well, transform), style.on_paper)
            draw = print_traces if style.on_paper else draw_traces
            draw(painter, transform, groups_by_class(well, _standing_in_view(well, transform)))
            draw_wall_features(
                painter, transform, well.wall_features, well.geometry.hole.imaged_diameter_m, line_px=1.5
            )
        painter.restore()

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine | None:
        if not self.with_picks:
            return None
        rows = _standing_in_view(well, transform)
        entries = [(group.name, group.colour) for group in rows_by_class(well, rows)]
        kinds = {feature.kind for feature in well.wall_features}
        entries += [(f"{kind} (box)", colour) for kind, colour in WALL_FEATURE_COLOURS.items() if kind in kinds]
        has_proposals = (well.rows.status[rows] == Status.PROPOSED).any()
        return LegendLine("Picks; proposals are dashed and hollow" if has_proposals else "Picks", entries)

    def _title(self, well: WellSnapshot, style: TrackStyle) -> str:
        image = self.image_of(well)
        if image.id not in well.open_images:
            return "No image"
        parts = [image.label, "dynamic" if self.image_style.dynamic else "static"]
        if self.image_style.fill_gaps:
            parts.append("gaps filled")
        if image.synthetic and not style.on_paper:  # a page says so at its top
            parts.append("synthetic")
        return " · ".join(parts)

    def _draw_image(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        image = well.open_images.get(self.image_of(well).id)
        if image is None:
            return
        pixel_ratio = painter.device().devicePixelRatioF()
        finest_row_m = transform.m_per_px / pixel_ratio / style.image_rows_per_px
        on_screen = math.ceil(transform.width_px * pixel_ratio / _COLUMNS_STEP) * _COLUMNS_STEP
        columns = None if style.on_paper else on_screen
        tiles = opaque_tile if style.on_paper else self._tiles  # a page is never drawn twice
        wall = unroll(image, self.image_style, transform.top_m, transform.bottom_m, finest_row_m, tiles, columns)
        if wall is not None and style.on_paper:
            _draw_resampled(painter, wall, image.log, transform, paled=self.with_picks)
        elif wall is not None:
            _draw_smoothly(painter, wall, image.log, transform)


def _standing_in_view(well: WellSnapshot, transform: TrackTransform) -> Ints:
    rows = rows_in_view(well, transform)
    return rows[well.rows.standing[rows]]


def _draw_smoothly(painter: QPainter, wall: UnrolledWall, log: ImageLog, transform: TrackTransform) -> None:
    """Draw the wall twice, once on each side of the azimuth of its first column."""
    sense = -1 if log.geometry.anticlockwise else 1
    column_px = sense * transform.width_px / wall.columns
    row_px = wall.row_m / transform.m_per_px
    first_column_px = transform.x_of(log.geometry.azimuth_offset_deg)
    # Half of each wrapped column is drawn, so that the two copies overlap.
    source = QRectF(0.5, 0, wall.columns + 1, wall.picture.height())
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    on_device = painter.transform()
    for left_px in (first_column_px, first_column_px - sense * transform.width_px):
        painter.setTransform(QTransform(column_px, 0, 0, row_px, left_px, transform.y_of(wall.top_m)) * on_device)
        painter.drawImage(source.translated(-1, 0), wall.picture, source)
    painter.restore()


def _draw_resampled(
    painter: QPainter, wall: UnrolledWall, log: ImageLog, transform: TrackTransform, paled: bool
) -> None:
    """Draw the wall as one picture that starts at the seam, so that a PDF holds it only once."""
    # At least a column a degree, so that an offset that is no whole number of columns is still honoured.
    count = min(log.columns * math.ceil(360 / log.columns), _MOST_PRINTED_COLUMNS)
    pixels = wall.at_azimuths(log, transform.seam_deg + (np.arange(count) + 0.5) * 360 / count)
    if paled:
        pixels = _PALED.take(pixels)
    picture = QImage(pixels.data, count, len(pixels), QImage.Format.Format_RGB32).copy()
    height_px = len(pixels) * wall.row_m / transform.m_per_px
    painter.drawImage(QRectF(0, transform.y_of(wall.top_m), transform.width_px, height_px), picture)
